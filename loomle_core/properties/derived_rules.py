"""Values that Unreal derives from others. A rule writes the companion, or refuses and names the property to set."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from struct import pack, unpack
from typing import TYPE_CHECKING, Any, NamedTuple

from loomle_core.contract.extensions import ExtensionPoint
from loomle_core.package import (
    BOOL,
    FLOAT,
    NAME,
    OBJECT,
    Export,
    Import,
    Properties,
    PropertyType,
    Tag,
    export_text,
    get_path,
)
from loomle_core.package.property_types import byte_enum
from loomle_core.package.versions import Release
from loomle_core.project.new_objects import kind_of
from loomle_core.reflection.model import Property
from loomle_core.reflection.saved_classes import saved_classes
from loomle_core.sal.diagnostics import SalError, did_you_mean

if TYPE_CHECKING:
    from loomle_core.properties.values import Values


class Change(NamedTuple):
    """One property of `values`, just written. `old` and `new` are what the object itself stores, or None."""

    values: Values
    member: Property
    old: Any
    new: Any

    def write(self, name: str, type: PropertyType, value: Any) -> None:
        """Store a companion, or with None drop it."""
        order = self.values.order
        if value is None:
            self.values.stored.remove(name)
        else:
            self.values.stored.set(name, type, value, before=order[order.index(name) + 1 :] if name in order else ())

    def imply(self, name: str, value: Any) -> None:
        """Set the property without which Unreal ignores this one, or with None reset it."""
        if other := self.values.find_exact(name):
            self.values.clear(other) if value is None else self.values.assign(other, (), value)

    def refusal(self, message: str, suggestion: str | None) -> SalError:
        return SalError(self.values.invalid_code, message, suggestion=suggestion)


class Rule(NamedTuple):
    name: str
    """A property, or a struct that the property is or holds."""
    follow: Callable[[Change], None] | None = None
    instead: str = ""
    """What to set in its place. The property is then refused."""
    owner: str = ""
    """The class that it must belong to, where the name does not settle that."""
    since: Release = (4, 0)
    saved_as: tuple[str, ...] = ()
    """The properties that take its value, where Unreal saves one value under other names."""


PROPERTY_RULES: ExtensionPoint[Rule] = ExtensionPoint("core.property_rules")
"""A plugin's rules. They hold in every Domain that writes the property."""

_PROFILE, _CUSTOM = "CollisionProfileName", "Custom"
_FROM_PROFILE = ("ObjectType", "CollisionEnabled", "CollisionResponses")
_ENGINE_PROFILES = (
    "NoCollision BlockAll OverlapAll BlockAllDynamic OverlapAllDynamic IgnoreOnlyPawn OverlapOnlyPawn Pawn Spectator "
    "CharacterMesh PhysicsActor Destructible InvisibleWall InvisibleWallDynamic Trigger Ragdoll Vehicle UI Custom"
)
_ENGINE_CHANNELS = "WorldStatic WorldDynamic Pawn Visibility Camera PhysicsBody Vehicle Destructible"
_UNNAMED_CHANNEL = re.compile(r"(Engine|Game)TraceChannel\d+")


def _collision(change: Change) -> None:
    """On load, a profile overrides the three members that it stands for."""
    values, old, new = change.values, change.old or Properties(), change.new or Properties()
    edited = [name for name in _FROM_PROFILE if name in new and new.get(name) != old.get(name)]
    for channel in sorted(_channels(new) - _channels(old)):
        _require_channel(change, channel)
    profile = new.get(_PROFILE)
    if profile != old.get(_PROFILE):
        if profile:
            profile = new[_PROFILE] = _known_profile(change, profile)
        if profile != _CUSTOM and not edited:
            new.tags[:] = [tag for tag in new if tag.name not in _FROM_PROFILE]
        elif not profile:
            new.set(_PROFILE, NAME, _CUSTOM, before="CollisionResponses")
        elif profile != _CUSTOM:  # as in a value copied from a real file, which may well agree with the profile
            message = f"Unreal takes `{edited[0]}` from the profile {profile} on load."
            hint = f'To keep other values than the profile has, set `{_PROFILE}` to "Custom".'
            values.request.out.warn("validation.value_overridden", message, suggestion=hint)
    elif not edited:
        return
    elif profile not in (None, _CUSTOM) and not any(name in old for name in _FROM_PROFILE):
        message = f"The profile {profile} overrides `{edited[0]}` on load, and the file does not hold its other values."
        hint = f'Choose another `{_PROFILE}`, or set it to "Custom" and then set {", ".join(_FROM_PROFILE)}.'
        raise change.refusal(message, hint)
    elif profile or not any(tag.value.get(_PROFILE) == _CUSTOM for tag in values.inherited(change.member).certain):
        new.set(_PROFILE, NAME, _CUSTOM, before="CollisionResponses")
    # A StaticMeshActor's component takes its mesh's collision until told not to.
    switch = values.find_exact("bUseDefaultCollision")
    if _PROFILE in new and (
        (switch and values.effective(switch).value) or (values.outer and values.outer.name == "StaticMeshComponent0")
    ):
        change.write("bUseDefaultCollision", BOOL, False)


def _collision_settings(change: Change) -> str:
    return str(change.values.reflection.config_section("Engine", "/Script/Engine.CollisionProfile"))


def _channels(body: Properties) -> set[str]:
    responses = body.get("CollisionResponses", Properties()).get("ResponseArray", ())
    return {each["Channel"] for each in responses if "Channel" in each}


def _require_channel(change: Change, name: str) -> None:
    """A response names its channel, and Unreal drops one whose name it does not know."""
    declared = " ".join(re.findall(r"\([^()]*(?:Channel\s*=\s*ECC_|OldName)[^()]*\)", _collision_settings(change)))
    known = _ENGINE_CHANNELS.split() + re.findall(r'\b(?:Old)?Name\s*=\s*"?([^",)]+)', declared)
    if name.lower() not in map(str.lower, known) and not _UNNAMED_CHANNEL.fullmatch(name):
        hint = did_you_mean(name.removeprefix("ECC_"), known) or "Declare it under Project Settings, Collision."
        raise change.refusal(f"The project has no collision channel `{name}`.", hint)


def _known_profile(change: Change, name: str) -> str:
    known = _ENGINE_PROFILES.split() + re.findall(r'\(\s*(?:Old)?Name\s*=\s*"?([^",)]+)', _collision_settings(change))
    if found := next((each for each in known if each.lower() == name.lower()), None):
        return found
    hint = did_you_mean(name, known) or "Declare it under Project Settings, Collision."
    raise change.refusal(f"The project has no collision profile `{name}`.", hint)


def _single(number: float) -> float:
    return float(unpack("f", pack("f", number))[0])


def _floor_z(change: Change) -> None:
    """Unreal works the angle out from Z on load."""
    change.write("WalkableFloorZ", FLOAT, None if change.new is None else _single(math.cos(math.radians(change.new))))


def _draw_distance(change: Change) -> None:
    """The renderer reads the cached distance, which loading can lower but never raises."""
    change.write("CachedMaxDrawDistance", FLOAT, change.new)


def _needs(name: str, value: Any) -> Callable[[Change], None]:
    """For a value that Unreal uses only while another property is `value`."""
    return lambda change: change.imply(name, None if change.new is None else value)


def _single_animation(change: Change) -> None:
    """An Animation Blueprint that is in use is not turned off unasked."""
    values, animation = change.values, (change.new or Properties()).get("AnimToPlay")
    if not animation or animation is (change.old or Properties()).get("AnimToPlay"):
        return
    if not values.effective("AnimClass").value:
        change.imply("AnimationMode", "AnimationSingleNode")
    elif not str(values.effective("AnimationMode").value).endswith("AnimationSingleNode"):
        message = "`AnimToPlay` is ignored while `AnimClass` animates the mesh."
        hint = "To play it instead, set `AnimationMode` to AnimationSingleNode."
        values.request.out.warn("validation.value_overridden", message, suggestion=hint)


def _cine_view(change: Change) -> None:
    """A cine camera works these out from its lens and sensor on load, so only the value that follows is kept."""
    values, name = change.values, change.member.name
    filmback = values.effective("Filmback").value or Properties()
    width, height = filmback.get("SensorWidth", 23.76), filmback.get("SensorHeight", 13.365)
    focal_length = values.effective("CurrentFocalLength").value or 35
    if name == "FieldOfView":
        derived, source = math.degrees(2 * math.atan2(width, 2 * focal_length)), "CurrentFocalLength"
    else:
        derived, source = width / height if height else 0, "Filmback"
    if change.new is not None and not math.isclose(change.new, derived, rel_tol=1e-3):
        raise change.refusal(f"Unreal derives a cine camera's `{name}` on load, as {derived:.4g}.", f"Set `{source}`.")


_REBUILD_SPLINE = "Edit the spline in the Editor, or in a construction script with SetSplinePoints and SetClosedLoop."


def _spline_curves(change: Change) -> None:
    """Unreal builds the table of distances when a spline is edited, and not when it is loaded."""
    old, new = change.old or Properties(), change.new or Properties()
    if (
        "Position" in new
        and new["Position"] != old.get("Position")
        and new.get("ReparamTable") == old.get("ReparamTable")
    ):
        raise change.refusal(
            "A spline's `ReparamTable` follows its points, and only Unreal can build it.", _REBUILD_SPLINE
        )


def _spline_loop(change: Change) -> None:
    curves = change.values.effective("SplineCurves").value or Properties()
    if bool(change.values.effective(change.member).value) != curves.get("Position", Properties()).get(
        "bIsLooped", False
    ):
        raise change.refusal(
            "Opening or closing a spline changes its curves, which only Unreal can build.", _REBUILD_SPLINE
        )


def _cue_name(change: Change) -> None:
    name = change.new.get("TagName") if change.new else None
    change.write("GameplayCueName", NAME, name)


def _child_actor(change: Change) -> None:
    """The child is spawned from a template of its class."""
    values, component = change.values, change.values.outer
    if component is None or component.properties is not values.stored:
        raise SalError(values.read_only_code, "`ChildActorClass` needs a component that can hold the child's template.")
    stale = values.stored.get("ChildActorTemplate")
    change.write("ChildActorTemplate", OBJECT, None)
    if isinstance(stale, Export) and stale.outer is component:
        component.package.remove_export(stale)
    if change.new:
        flags = component.flags & Export.PUBLIC | Export.TRANSACTIONAL | Export.ARCHETYPE
        name = f"{component.name}_{change.new.name}_CAT"
        change.write("ChildActorTemplate", OBJECT, values.workspace.add_object(component, name, change.new.path, flags))


class _Struct(NamedTuple):
    path: tuple[str, ...]
    old: Properties
    new: Properties


def _structs(name: str, tag: Tag, old: Any, above: tuple[str, ...] = ()) -> Iterator[_Struct]:
    """The structs of one type in a value, each as it was and as it is."""
    if isinstance(tag.value, Properties):
        path, old = (*above, tag.name), old if isinstance(old, Properties) else Properties()
        if tag.type.type_name == name:
            yield _Struct(path, old, tag.value)
        for inner in list(tag.value):
            yield from _structs(name, inner, old.get(inner.name), path)


def _changed_structs(change: Change, name: str) -> Iterator[_Struct]:
    tag = change.values.stored.tag(change.member.name)
    return _structs(name, tag, change.old) if tag else iter(())


# The colours of these styles, but not their brushes' tints, start out inherited from the Widget around them.
_INHERITING_STYLES = ("CheckBoxStyle", "EditableTextBoxStyle", "EditableTextStyle", "TextBlockStyle")
_TEXT_COLOUR = re.compile("Foreground|^ColorAndOpacity$")


def _colours(change: Change) -> None:
    """A colour shows only while its rule is `UseColor_Specified`."""
    values, member = change.values, change.member
    is_style = member.type.target_name in _INHERITING_STYLES and values.reflection.is_a(values.owner, _WIDGET)
    for path, old, new in _changed_structs(change, "SlateColor"):
        rule = new.get("ColorUseRule")
        if new.get("SpecifiedColor") in (None, old.get("SpecifiedColor")) or rule != old.get("ColorUseRule"):
            continue
        if rule is None and (inherited := get_path(values.inherited(member).likely, (*path, "ColorUseRule"))):
            rule = inherited.value
        if not rule.endswith("Specified") if rule else is_style and _TEXT_COLOUR.search(path[-1]):
            values.assign(member, (*path[1:], "ColorUseRule"), "UseColor_Specified")


_AFTER_IMAGE_TYPE = ("ImageSize", "Margin", "ResourceObject")


def _brushes(change: Change) -> None:
    """Picking a texture sets a brush's size, and from 5.4 its type. A size that somebody chose stays."""
    values = change.values
    for _, old, new in _changed_structs(change, "SlateBrush"):
        image = new.get("ResourceObject")
        if not isinstance(image, Import) or image is old.get("ResourceObject") or "Texture" not in image.class_name:
            continue
        if values.context.release >= (5, 4) and "ImageType" not in new:
            kind = byte_enum("/Script/SlateCore.ESlateBrushImageType")
            new.set("ImageType", kind, "ESlateBrushImageType::FullColor", before=_AFTER_IMAGE_TYPE)
        stored, member = new.get("ImageSize"), values.of_struct("/Script/SlateCore.SlateBrush").find("ImageSize")
        is_chosen = stored and [tag.value for tag in stored] != _size_of(values, old.get("ResourceObject"))
        if member and not is_chosen and (size := _size_of(values, image)):
            brush = values.of_struct("/Script/SlateCore.SlateBrush")
            brush.stored = new
            brush.assign(member, (), {"X": size[0], "Y": size[1]})


def _size_of(values: Values, image: object) -> list[float] | None:
    if isinstance(image, Import) and values.workspace.exists(name := image.path.partition(".")[0]):
        with suppress(SalError):
            for record in values.workspace.read(name).registry:
                if found := re.match(r"(\d+)x(\d+)", record.tags.get("Dimensions", "")):
                    return [float(found[1]), float(found[2])]
    return None


def _combined_tags(change: Change) -> None:
    for _, old, new in _changed_structs(change, "InheritedTagContainer"):
        tag = new.tag("Added") or new.tag("Removed") or old.tag("Added")
        if tag and any(new.get(name) != old.get(name) for name in ("Added", "Removed")):
            gone = {*old.get("Added", ()), *new.get("Removed", ())}
            kept = [name for name in old.get("CombinedTags", ()) if name not in gone]
            new.set("CombinedTags", tag.type, list(dict.fromkeys([*kept, *new.get("Added", ())])), before="Added")


_MOVED_TO_COMPONENTS = {
    "AssetTags": "InheritableGameplayEffectTags",
    "TargetTags": "InheritableOwnedTagsContainer",
    "BlockAbilityTags": "InheritableBlockedAbilityTagsContainer",
    "TargetTagRequirements": "OngoingTagRequirements ApplicationTagRequirements RemovalTagRequirements",
    "RemoveOther": "RemoveGameplayEffectsWithTags RemoveGameplayEffectQuery",
    "Immunity": "GrantedApplicationImmunityTags GrantedApplicationImmunityQuery",
    "AdditionalEffects": "ConditionalGameplayEffects PrematureExpirationEffectClasses RoutineExpirationEffectClasses",
    "Abilities": "GrantedAbilities",
    "ChanceToApply": "ChanceToApplyToTarget",
    "CustomCanApply": "ApplicationRequirements",
}
_EFFECT = "/Script/GameplayAbilities.GameplayEffect"
_MOVEMENT, _CHILD_ACTOR = "/Script/Engine.CharacterMovementComponent", "/Script/Engine.ChildActorComponent"
_WIDGET, _CINE_CAMERA = "/Script/UMG.Widget", "/Script/CinematicCamera.CineCameraComponent"
_NAV_MOVEMENT, _PRIMITIVE, _SHAPE, _SKELETAL, _SKINNED, _SKY_LIGHT, _SPLINE = (
    f"/Script/Engine.{name}Component"
    for name in ("NavMovement", "Primitive", "Shape", "SkeletalMesh", "SkinnedMesh", "SkyLight", "Spline")
)
_MESH_NAMES, _SHOWN_MESH = ("SkeletalMesh", "SkinnedAsset"), "SkeletalMeshAsset"
_MOVED_TO_NAV_PROPERTIES = (
    "FixedPathBrakingDistance bUpdateNavAgentWithOwnersCollision bUseAccelerationForPaths "
    "bUseFixedBrakingDistanceForPaths bStopMovementAbortPaths"
)
_STATIC_CUE, _ACTOR_CUE = (f"/Script/GameplayAbilities.GameplayCueNotify_{kind}" for kind in ("Static", "Actor"))
_TELLING_PROPERTY = {
    _EFFECT: "GEComponents",
    _MOVEMENT: "WalkableFloorZ",
    _CHILD_ACTOR: "ChildActorTemplate",
    _STATIC_CUE: "GameplayCueName",
    _ACTOR_CUE: "GameplayCueName",
    _SKINNED: "SkinnedAsset",
}

RULES = [
    Rule("BodyInstance", _collision),
    Rule("SlateBrush", _brushes),
    Rule("SlateColor", _colours),
    Rule("InheritedTagContainer", _combined_tags),
    *(Rule(name, owner=_SKINNED, since=(5, 1), saved_as=_MESH_NAMES) for name in (*_MESH_NAMES, _SHOWN_MESH)),
    Rule("AnimationData", _single_animation, owner=_SKELETAL),
    Rule("LDMaxDrawDistance", _draw_distance, owner=_PRIMITIVE),
    Rule("AreaClassOverride", _needs("bUseSystemDefaultObstacleAreaClass", False), owner=_SHAPE),
    Rule("Cubemap", _needs("SourceType", "SLS_SpecifiedCubemap"), owner=_SKY_LIGHT),
    Rule("GlobalGravityZ", _needs("bGlobalGravitySet", True), owner="/Script/Engine.WorldSettings"),
    Rule("SplineCurves", _spline_curves, owner=_SPLINE),
    Rule("bClosedLoop", _spline_loop, owner=_SPLINE),
    Rule("FieldOfView", _cine_view, owner=_CINE_CAMERA),
    Rule("AspectRatio", _cine_view, owner=_CINE_CAMERA),
    *(
        Rule(name, instead=f"`NavMovementProperties.{name}`", owner=_NAV_MOVEMENT, since=(5, 5))
        for name in _MOVED_TO_NAV_PROPERTIES.split()
    ),
    Rule("WalkableFloorAngle", _floor_z, owner=_MOVEMENT),
    Rule("WalkableFloorZ", instead="`WalkableFloorAngle`", owner=_MOVEMENT),
    Rule("ChildActorClass", _child_actor, owner=_CHILD_ACTOR),
    Rule("GameplayCueTag", _cue_name, owner=_STATIC_CUE),
    Rule("GameplayCueTag", _cue_name, owner=_ACTOR_CUE),
    Rule("GameplayCueName", instead="`GameplayCueTag`", owner=_STATIC_CUE),
    Rule("GameplayCueName", instead="`GameplayCueTag`", owner=_ACTOR_CUE),
    *(
        Rule(name, instead=f"a {kind}GameplayEffectComponent in `GEComponents`", owner=_EFFECT, since=(5, 3))
        for kind, names in _MOVED_TO_COMPONENTS.items()
        for name in names.split()
    ),
]
_NESTED = ("SlateBrush", "SlateColor", "InheritedTagContainer")
_RULE_NAMES = {rule.name for rule in RULES}


def _rules_for(values: Values, member: Property) -> Iterator[Rule]:
    own = RULES if member.type.kind == "struct" or member.name in _RULE_NAMES else ()
    for rule in (*own, *values.workspace.extensions(PROPERTY_RULES)):
        is_named = rule.name == (member.name if rule.owner else member.type.target_name)
        is_meant = is_named or (rule.name in _NESTED and member.type.kind == "struct")
        is_current = is_meant and values.context.release >= rule.since
        if is_current and (not rule.owner or _is_a(values, rule.owner)):
            yield rule


def _is_a(values: Values, owner: str) -> bool:
    """Without its header, a C++ class has no known parent, and only its saved properties tell what it is."""
    known = values.reflection.is_a(values.owner, owner)
    return bool(values.find_exact(_TELLING_PROPERTY.get(owner, ""))) if known is None else known


def why_derived(values: Values, member: Property) -> str | None:
    rule = next((rule for rule in _rules_for(values, member) if rule.instead), None)
    return rule and f"Unreal derives it, so set {rule.instead}"


def saved_as(values: Values, member: Property) -> list[Property]:
    """The properties to write for one that Unreal saves under other names. Empty for any other."""
    names = [name for rule in _rules_for(values, member) for name in rule.saved_as]
    if names and values.is_class_default:  # a default object saves its transient properties too
        names.append(_SHOWN_MESH)
    return [found for name in names if (found := values.find(name))]


def follow(values: Values, member: Property, old: Any) -> None:
    """Write the companions of a property that has just changed, and the registry tags that repeat any of them."""
    for rule in _rules_for(values, member):
        if rule.follow:
            rule.follow(Change(values, member, old, values.stored.get(member.name)))
    if values.package and (values.is_class_default or (values.outer and values.outer.entry.is_asset)):
        kind = kind_of(values.workspace, values.owner, Export.DEFAULT_OBJECT if values.is_class_default else 0)
        names = {member.name, "GameplayCueName"} if member.name == "GameplayCueTag" else {member.name}
        is_cue = any("GameplayCueName" in record.tags for record in values.package.registry[:1])
        for name in names & saved_classes().mirrored(kind.lineage).union(["GameplayCueName"] * is_cue):
            known = values.find(name)
            tag = values.stored.tag(name) or (values.effective(known).tags.tag(name) if known else None)
            for record in values.package.registry[:1]:
                if tag:
                    record.tags[name] = export_text(tag.value, tag.type).strip('"')
                else:
                    record.tags.pop(name, None)
