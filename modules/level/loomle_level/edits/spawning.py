"""Placing actors, and adding components to them."""

from typing import Any

from loomle_core.api import (
    INT,
    OBJECT,
    ComponentTail,
    Export,
    Guid,
    Opaque,
    Package,
    PatchRequest,
    PropertyType,
    SalError,
    array,
    editing,
    enum,
    property_types,
    uasset,
)
from loomle_level.edits import new_files, placing, timelines
from loomle_level.edits.outliner import set_label
from loomle_level.edits.owned_objects import copy_own_events, copy_owned
from loomle_level.edits.rules import NOT_CREATED, note_construction, note_geometry, refusal, why_built, why_fixed
from loomle_level.edits.session import ACTOR_ORDER, COMPONENT_ORDER
from loomle_level.model import descriptors
from loomle_level.model.actors import METHODS, Actor, Component, source_of
from loomle_level.model.classes import ACTOR, DEFAULT_SUBOBJECT, ENGINE, SCENE_COMPONENT, ActorClass, Part
from loomle_level.model.external_files import ACTORS
from loomle_level.model.level import Level
from loomle_level.model.transforms import IDENTITY

Patch = PatchRequest[Any]
OBJECTS = array(OBJECT)
_INLINE_EVENT = PropertyType("MulticastInlineDelegateProperty")
_CREATED = "BlueprintCreatedComponents"
_METHOD = enum(f"{ENGINE}EComponentCreationMethod")
# Their descriptors have fields of their own, which Unreal would read past the end of a plain one.
_OWN_DESCRIPTORS = ("WaterBody", "WaterZone", "PartitionActor")
_GUESSED_EXTENT = (100.0, 100.0, 100.0)
_BINDING_OVERRIDES = "/Script/MovieScene.MovieSceneBindingOverrides"  # real ones store nothing after their tags
_EDITOR_ONLY = ("ArrowComponent", "BillboardComponent")
_CAPTURE_PREVIEWS = {
    "drawradius0": "PreviewInfluenceRadius",
    "drawbox0": "PreviewInfluenceBox",
    "drawbox1": "PreviewCaptureBox",
    "captureoffset": "CaptureOffsetComponent",
}
_NOT_PLACED = {
    "Brush": "it needs a brush shape; `invoke` Duplicate on a volume of this class, and scale the copy",
    "WorldSettings": "a map has exactly one",
    "LevelInstance": "only the Editor can load the level that it shows",
    **dict.fromkeys(
        ("GameModeBase", "GameStateBase", "PlayerState", "Controller", "HUD", "GameSession", "PlayerCameraManager"),
        "the game spawns it",
    ),
}
# The Editor saves a second pointer to these lights, which their class inherits.
_LIGHTS = ("PointLight", "SpotLight", "DirectionalLight", "RectLight")


def why_not_placed(cls: ActorClass) -> str | None:
    if why := why_built(cls.names) or next((why for name, why in _NOT_PLACED.items() if name in cls.names), None):
        return why
    if not cls.ancestors or cls.reflection.is_a(cls.path, ACTOR) is False:
        return "it is not an actor class"
    if cls.ancestors[0].is_abstract:
        return "it is abstract"
    if not cls.native_path:
        return "a Blueprint that it derives from is missing"
    if not cls.has_known_parts:
        return "its components are not known; `invoke` Duplicate on a placed one, or place a Blueprint of it"
    if cls.reflection.is_a(cls.path, ACTOR) is None and cls.root is None:
        return "it is not known to be an actor class"
    return None


def has_own_descriptor(cls: ActorClass) -> bool:
    return any(name.startswith(_OWN_DESCRIPTORS) for name in cls.names)


class Spawner:
    """Makes the objects of one Patch. What a class needs is worked out once for each package."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self._first: dict[tuple[Package, str], tuple[Any, Any]] = {}
        self._tails: dict[str, Export | None] = {}
        self._imported: set[tuple[Package, str]] = set()
        self._neighbour: descriptors.Descriptor | None = None

    def place(self, patch: Patch, cls: ActorClass, label: str) -> Actor:
        class_name = uasset.short_name(cls.path)
        if why := why_not_placed(cls):
            raise SalError(NOT_CREATED, f"A {class_name} cannot be placed: {why}.")
        actor = self.spawn(patch, cls)
        set_label(patch, actor, label)
        if cls.path == ACTOR:
            root = self.add_component(patch, actor, SCENE_COMPONENT, "DefaultSceneRoot").export
            root.properties.set("bVisualizeComponent", property_types.BOOL, True, before="CreationMethod")
        elif (own := actor.root) and own.source == "scs":
            # Unreal puts a Blueprint's root where the actor is, and keeps only its template's scale.
            moved = [part for part in ("location", "rotation") if getattr(own.relative, part) != IDENTITY.location]
            placing.store_transform(patch, own, dict.fromkeys(moved, IDENTITY.location))
        note_construction(patch, actor)
        note_geometry(patch, actor)
        patch.opened.editing.reshaped.add(actor)
        return actor

    def spawn(self, patch: Patch, cls: ActorClass, name: str = "") -> Actor:
        level, class_name = self.level, uasset.short_name(cls.path)
        level.actors  # noqa: B018 (listed before the new one exists)
        if level.is_external:
            export = self._in_new_file(cls, class_name)
        else:
            name = name or level.package.unique_name(level.export, class_name)
            export = level.workspace.add_object(level.export, name, cls.path, **self.tail_for(cls))
        self.add_parts(export, cls)
        uasset.give_actor_guid(export)
        actor = Actor(level, export.name, export.package.name if level.is_external else "")
        patch.opened.editing.enlist(actor)
        return actor

    def tail_for(self, cls: ActorClass) -> dict[str, Any]:
        """For `add_object`, which decides by itself when this is empty."""
        like = self.level.settings.export.tail if self.level.settings else ComponentTail()
        return _plain_tail(cls, like) or self._tail_of_relative(cls)

    def _tail_of_relative(self, cls: ActorClass) -> dict[str, Any]:
        """A saved actor of the same C++ class shows what that class stores after its properties."""
        if cls.native_path not in self._tails:
            level = self.level
            saved = level.workspace.state(level.package.name).saved
            exports = (saved.package if saved else level.package).source.exports
            placed = (each for each in exports if each.outer and each.outer.name == level.export.name and each.cls)
            found = [each for each in placed if level.class_of(each.class_path).native_path == cls.native_path]
            self._tails[cls.native_path] = found[0] if found and all(map(_is_blank, found)) else None
        relative = self._tails[cls.native_path]
        return {"tail": uasset.deep_copy(relative.tail)} if relative else {}

    def _in_new_file(self, cls: ActorClass, class_name: str) -> Export:
        if has_own_descriptor(cls):
            message = f"Only the Editor can describe a new {class_name} to World Partition."
            raise SalError(NOT_CREATED, message, suggestion="Place it in the Editor.")
        like = self._neighbour = self._neighbour or new_files.newest_descriptor(self.level)
        name = new_files.external_name(class_name)
        export = new_files.add_external_object(
            self.level, ACTORS, name, cls.path, like.release, **_plain_tail(cls, ComponentTail())
        )
        descriptor = descriptors.new_descriptor(like, cls.blueprint_path, cls.native_path, _GUESSED_EXTENT)
        export.package.registry[0].tags = {
            "ActorLabel": "",
            descriptors.TAG: descriptors.descriptor_text(descriptor),
            descriptors.CLASS_TAG: cls.native_path,
        }
        return export

    def _add(self, outer: Export, name: str, class_path: str, flags: int, template: Export | None = None) -> Export:
        package = outer.package
        if first := self._first.get((package, class_path)):
            export = package.add_export(name, first[0], outer, flags=flags)
            export.tail = uasset.deep_copy(first[1])
            return export
        # A template that the same release saved shows what a class that nothing else describes stores.
        is_shown = template and template.package.version.engine == package.version.engine
        is_shown = is_shown and not class_path.startswith(ENGINE)
        tail = {"tail": package.copy_value(template.tail)} if template and is_shown and _is_blank(template) else {}
        if template and template.tail and template.tail == _no_instances(template, template.package):
            tail = {"tail": empty} if (empty := _no_instances(template, package)) else {}
        if class_path == _BINDING_OVERRIDES:
            tail = {"tail": None}
        export = self.level.workspace.add_object(outer, name, class_path, flags, **tail)
        if not isinstance(export.tail, Opaque):
            self._first[package, class_path] = export.cls, uasset.deep_copy(export.tail)
        return export

    def add_parts(self, actor: Export, cls: ActorClass) -> None:
        """Give it the components of its class that it lacks, and attach them all as the class does."""
        package, made = actor.package, {}
        if not package.children(actor):
            for default in cls.default_objects[:1]:
                copy_owned(self.level.workspace, default, actor)
        for key, part in cls.parts.items():
            made[key] = package.child(actor, part.name) or self._add_part(actor, part, cls)
        for key, part in cls.parts.items():
            component, parent = made[key], made.get(part.parent.casefold())
            if parent and (part.source == "scs" or "AttachParent" not in component.properties):
                editing.store_tag(component, "AttachParent", OBJECT, parent, order=COMPONENT_ORDER)
                socket = part.socket != "None" and part.socket
                editing.store_tag(component, "AttachSocketName", property_types.NAME, socket, order=COMPONENT_ORDER)
            is_light = part.name == "LightComponent0" and not cls.names.isdisjoint(_LIGHTS)
            for holder in dict.fromkeys([*part.holders, *["LightComponent"] * is_light]):
                editing.store_tag(actor, holder, OBJECT, component, order=(holder, *ACTOR_ORDER))
        if "ReflectionCapture" in cls.names and (capture := made.get("newreflectioncomponent")):
            _complete_capture(capture, made)
        for template in timelines.templates_of(cls):
            if not package.child(actor, template.properties["VariableName"]):
                self._add_timeline(actor, template)
        listed = [made[key] for key, part in cls.parts.items() if part.source == "scs"]
        scripted = [each for each in package.children(actor) if source_of(each) == "script"]
        listed += dict.fromkeys([*(it for it in actor.properties.get(_CREATED, ()) if it in scripted), *scripted])
        editing.store_tag(actor, _CREATED, OBJECTS, listed)
        _bind_events(actor, cls)
        if (package, cls.path) not in self._imported:
            self._imported.add((package, cls.path))
            _import_archetypes(package, cls)

    def _add_part(self, actor: Export, part: Part, cls: ActorClass) -> Export:
        flags = DEFAULT_SUBOBJECT | Export.TRANSACTIONAL if part.source == "native" else 0
        component = self._add(actor, part.name, part.class_path, flags, next(iter(part.templates), None))
        _set_load_flags(component, part)
        for template in part.templates[:1]:
            copy_owned(self.level.workspace, template, component)
            copy_own_events(template, component)
        if part.source == "scs":
            component.properties.set("UCSSerializationIndex", INT, 0)
            component.properties.set("bNetAddressable", property_types.BOOL, True)
            component.properties.set("CreationMethod", _METHOD, f"EComponentCreationMethod::{METHODS['scs']}")
        if not cls.generated:
            self._give_light_values(component)
        return component

    def _add_timeline(self, actor: Export, template: Export) -> None:
        name = template.properties["VariableName"]
        component = self._add(actor, name, f"{ENGINE}TimelineComponent", 0)
        timelines.store_timeline(template, component, actor)
        component.properties.set("bNetAddressable", property_types.BOOL, True)
        component.properties.set("CreationMethod", _METHOD, f"EComponentCreationMethod::{METHODS['script']}")
        actor.properties.set(name, OBJECT, component, before="RootComponent")

    def _give_light_values(self, component: Export) -> None:
        """What the Editor gives a light that is dragged in."""
        is_a, path, store = self.level.workspace.reflection.is_a, component.class_path, component.properties.set
        if "Light" not in path or not is_a(path, f"{ENGINE}LightComponentBase"):
            return
        is_local = is_a(path, f"{ENGINE}LocalLightComponent")
        if is_local:
            store("IntensityUnits", enum(f"{ENGINE}ELightUnits"), "ELightUnits::Candelas", before=COMPONENT_ORDER)
        store("LightGuid", property_types.GUID, Guid.new(f"light {component.name}"), before=COMPONENT_ORDER)
        if is_local:
            store("Intensity", property_types.FLOAT, 8.0, before=COMPONENT_ORDER)

    def add_component(self, patch: Patch, to: Actor | Component, class_path: str, name: str) -> Component:
        actor, session = to if isinstance(to, Actor) else to.actor, patch.opened.editing
        if why := why_fixed(to):
            raise refusal(to, why)
        owner, reflection = session.open(actor), self.level.workspace.reflection
        if owner.package.child(owner, name) or reflection.property(actor.class_path, name):
            message = f"{actor.label} already has something named `{name}`."
            raise SalError(NOT_CREATED, message, suggestion="A new component takes its binding's name. Use another.")
        is_scene, parent = reflection.is_a(class_path, SCENE_COMPONENT), to.root if isinstance(to, Actor) else to
        if isinstance(to, Component) and not (is_scene and reflection.is_a(to.class_path, SCENE_COMPONENT)):
            raise SalError(NOT_CREATED, "Only a scene component can be attached, and only to another.")
        export, component = self._add(owner, name, class_path, Export.TRANSACTIONAL), Component(actor, name)
        export.entry.not_for_server = export.class_name == "TextRenderComponent"
        export.properties.set("CreationMethod", _METHOD, f"EComponentCreationMethod::{METHODS['instance']}")
        listed = [*owner.properties.get("InstanceComponents", ()), export]
        editing.store_tag(owner, "InstanceComponents", OBJECTS, listed, order=ACTOR_ORDER)
        self._give_light_values(export)
        if is_scene and parent:
            editing.store_tag(export, "AttachParent", OBJECT, parent.export, order=COMPONENT_ORDER)
            placing.require_mobility(component, parent)
            patch.opened.editing.reshaped.add(actor)
        elif is_scene:
            editing.store_tag(owner, "RootComponent", OBJECT, export, order=ACTOR_ORDER)
        session.has_changed_actors = True
        return component


def _plain_tail(cls: ActorClass, like: object) -> dict[str, Any]:
    """Of the engine's actors, only those that the Editor builds save more after their properties than any does."""
    is_plain = cls.native_path.startswith((ENGINE, "/Script/Niagara.")) and not isinstance(like, Opaque)
    return {"tail": uasset.deep_copy(like)} if is_plain else {}


def _no_instances(component: Export, package: Package) -> Opaque | None:
    return uasset.empty_instances(component.class_path, package.version.engine)


def _is_blank(template: Export) -> bool:
    return not (isinstance(template.tail, Opaque) and any(template.tail.data))


def _set_load_flags(component: Export, part: Part) -> None:
    entry = component.entry
    entry.inherited_instance = part.source == "native" and component.package.version.engine >= (5, 1)
    if part.templates:
        like = part.templates[0].entry
        entry.not_for_client, entry.not_for_server = like.not_for_client, like.not_for_server
    else:
        is_editor_only = component.class_name in _EDITOR_ONLY if part.is_editor_only is None else part.is_editor_only
        entry.not_for_client = is_editor_only
        entry.not_for_server = entry.not_for_client or component.class_name == "TextRenderComponent"


def _complete_capture(capture: Export, parts: dict[str, Export]) -> None:
    capture.entry.not_for_server = True
    for name, holder in _CAPTURE_PREVIEWS.items():
        if name in parts:
            capture.properties.setdefault(holder, OBJECT, parts[name], before=COMPONENT_ORDER)
    capture.properties.setdefault("MapBuildDataId", property_types.GUID, Guid.new("capture"), before=COMPONENT_ORDER)


def _bind_events(actor: Export, cls: ActorClass) -> None:
    """A placed component holds the events, such as an overlap, that its compiled Blueprint handles."""
    for holder, event, function in cls.bound_events:
        component = actor.properties.get(holder)
        if not isinstance(component, Export):
            continue
        bound, handler = component.properties.get(event, []), uasset.Delegate(actor, function)
        if (type := _event_type(cls, component, event)) and handler not in bound:
            editing.store_tag(component, event, type, [*bound, handler], order=(event, *COMPONENT_ORDER))


def _event_type(cls: ActorClass, component: Export, event: str) -> PropertyType | None:
    """A node does not show whether its event is sparse. Outside the engine's own classes, real ones are not."""
    find = cls.reflection.property
    member = find(component.class_path, event)
    if not (member and (member.declared or member.role)):
        member = find(f"{ENGINE}PrimitiveComponent", event) or member
    if member and (member.type.kind == "sparsedelegate" or member.declared or member.role):
        return cls.reflection.property_type(member.type, component.package) if member.compiled else None
    is_gone = not member and cls.reflection.is_complete(component.class_path)
    return None if is_gone or component.class_path.startswith(ENGINE) else _INLINE_EVENT


def _import_archetypes(package: Package, cls: ActorClass) -> None:
    """Nothing points to them, but they must be loaded before the actor is."""
    home, _, class_name = cls.path.rpartition(".")
    default = f"{home}.Default__{class_name}"
    package.import_object(default, cls.path, keep=True)
    for part in cls.parts.values():
        if part.source == "scs":
            template = part.templates[0]
            outer = template.outer.class_path if template.outer else ""
            package.import_object(template.path, part.class_path, outer, keep=True)
        elif not cls.generated or (part.templates and part.templates[0].outer is cls.default_objects[0]):
            package.import_object(f"{default}:{part.name}", part.class_path, cls.path, keep=True)
