"""The objects and records of an animation, as each release of the Editor saves them."""

from typing import Any

from loomle_blueprint.api import OBJECTS
from loomle_core.api import (
    INT,
    OBJECT,
    Export,
    Guid,
    MapValue,
    Object,
    Package,
    Properties,
    PropertyType,
    SoftPath,
    Text,
    array,
    byte_enum,
    editing,
    enum,
    map_of,
    property_types,
    struct,
    uasset,
)
from loomle_widget.model.animations import EXCLUSIVE, TICKS_PER_SECOND, FrameRange, Key, usual_tangents
from loomle_widget.model.track_kinds import ANIMATABLE, EARLY_RELEASES, VISIBILITY, ChannelTag, TrackKind

BOOL, GUID, NAME, STR = property_types.BOOL, property_types.GUID, property_types.NAME, property_types.STR

_SCENE, _CORE = "/Script/MovieScene.", "/Script/CoreUObject."
ANIMATION_CLASS = "/Script/UMG.WidgetAnimation"
TARGETS = array(struct("/Script/UMG.WidgetAnimationBinding"))
POSSESSABLES = array(struct(f"{_SCENE}MovieScenePossessable"))
OBJECT_BINDINGS = array(struct(f"{_SCENE}MovieSceneBinding"))
FRAME_RANGE = struct(f"{_SCENE}MovieSceneFrameRange")
TRANSFORM_MASK = struct("/Script/UMG.MovieScene2DTransformMask")
_FLOAT_CHANNEL, _BYTE_CHANNEL = struct(f"{_SCENE}MovieSceneFloatChannel"), struct(f"{_SCENE}MovieSceneByteChannel")

_FRAME = struct(f"{_CORE}FrameNumber")
_SEQUENCER_VERSION = "7B5AE74CD2704C10A95857980B212A5A"
_EVALUATION_VERSION = "A462B7EAF4994E3A99C1EC1F8224E1B2"
_DEFAULT_SUBOBJECT = 0x40008
_CONSTANT_EXTRAPOLATION = 4
_EMPTY_CHANNEL = {
    **dict.fromkeys(("PreInfinityExtrap", "PostInfinityExtrap"), _CONSTANT_EXTRAPOLATION),
    "time_size": 4,
    "key_size": 28,
    "TickResolution": (TICKS_PER_SECOND, 1),
    "bShowCurve": False,
    "DefaultValue": 0.0,
    "bHasDefaultValue": False,
}
_VIEW = {"ViewStart": -0.5000016666666667, "ViewEnd": 5.500018333333333}


def new_animation(blueprint: Export, name: str) -> Export:
    package, release = blueprint.package, blueprint.package.version.engine
    # Without these versions, Unreal would take the animation for an old one, and convert it.
    if release in EARLY_RELEASES:
        uasset.list_custom_version(package, _SEQUENCER_VERSION, EARLY_RELEASES[release])
    else:
        package.version = package.version.with_streams({"Seq", "Rel5"} if release >= (5, 0) else {"Seq"})
    uasset.list_custom_version(package, _EVALUATION_VERSION, 4 if release >= (4, 26) else 2)
    animation = _add(name, ANIMATION_CLASS, blueprint)
    scene = _add(name, f"{_SCENE}MovieScene", animation)
    animation.properties = Properties.of(MovieScene=(OBJECT, scene))
    label(animation)
    view = _VIEW | {key.replace("View", "Work"): value for key, value in _VIEW.items()}
    scene.properties = Properties.of(
        PlaybackRange=(FRAME_RANGE, FrameRange(UpperKind=EXCLUSIVE, Upper=1)._asdict()),
        DisplayRate=_struct(f"{_CORE}FrameRate", Numerator=(INT, 20)),
        EditorData=_struct(f"{_SCENE}MovieSceneEditorData", **{k: (property_types.DOUBLE, v) for k, v in view.items()}),
    )
    if release >= (4, 26):
        groups = _add_default("NodeGroupCollection", f"{_SCENE}MovieSceneNodeGroupCollection", scene)
        scene.properties.set("NodeGroupCollection", OBJECT, groups)
    sign(scene, animation)
    return animation


def label(animation: Export) -> None:
    if animation.package.version.engine > (4, 20):
        animation.properties.set("DisplayLabel", STR, animation.name, before="Signature")


def target_records(package: Package, name: str, cls: Object, is_root: bool) -> list[Properties]:
    """An entry each for `AnimationBindings`, `Possessables` and `ObjectBindings`."""
    release, guid = package.version.engine, Guid.new(f"target {name}")
    target = Properties.of(
        WidgetName=(NAME, name),
        SlotWidgetName=(NAME, "None"),
        AnimationGuid=(GUID, guid),
        bIsRootWidget=(BOOL, is_root),
    )
    possessable = Properties.of(
        Tags=(array(NAME), []),
        Guid=(GUID, guid),
        Name=(STR, name),
        PossessedObjectClass=(OBJECT, cls),
        ParentGuid=(GUID, uasset.NO_GUID),
    )
    binding = Properties.of(
        ObjectGuid=(GUID, guid), BindingName=(STR, name), Tracks=(OBJECTS, []), SortingOrder=(INT, -1)
    )
    if release >= (5, 0):
        possessable.set("PossessedObjectClass", property_types.SOFT_OBJECT, SoftPath.parse(cls.path))
        no_id = {"Guid": (GUID, uasset.NO_GUID), "SequenceID": (INT, 0), "ResolveParentIndex": (INT, -1)}
        possessable.set("SpawnableObjectBindingID", *_struct(f"{_SCENE}MovieSceneObjectBindingID", **no_id))
    if release >= (5, 3):
        (target if release >= (5, 5) else possessable).set("DynamicBinding", *_no_dynamic_binding(), before="Guid")
    if release >= (5, 7):
        binding.remove("BindingName")
        binding.set("Decorations", OBJECTS, [])
    return [target, possessable, binding]


def _no_dynamic_binding() -> tuple[PropertyType, Properties]:
    return _struct(
        f"{_SCENE}MovieSceneDynamicBinding",
        Function=(OBJECT, None),
        ResolveParamsProperty=(PropertyType("FieldPathProperty"), uasset.FieldPath()),
        PayloadVariables=(map_of(NAME, struct(f"{_SCENE}MovieSceneDynamicBindingPayloadVariable")), MapValue()),
        ResolveParamsPinName=(NAME, "None"),
        WeakEndpoint=(OBJECT, None),
    )


def new_track(scene: Export, name: str, declarer: str) -> Export:
    """With one section that has no keys. `declarer` is the class that has the property `name`."""
    package, release, (kind, title, _) = scene.package, scene.package.version.engine, ANIMATABLE[name]
    track = _add(package.unique_name(scene, f"{kind.stem}Track"), kind.track_class, scene)
    section, stored = _add(f"{kind.stem}Section_0", kind.section_class, track), track.properties
    if kind is VISIBILITY:
        stored.set("Enum", OBJECT, _visibility_enum(package))
    if release < (5, 6):
        stored.set("UniqueTrackName", NAME, name)
    if release >= (4, 26):
        names = {"PropertyName": (NAME, name), "PropertyPath": (NAME, name), "bCanUseClassLookup": (BOOL, True)}
        stored.set("PropertyBinding", *_struct(f"{_SCENE}MovieScenePropertyBinding", **names))
    else:
        stored.set("PropertyName", NAME, name)
        stored.set("PropertyPath", STR, name)
    stored.set("Sections", OBJECTS, [section])
    key, flags = f"{uasset.short_name(declarer)}:{name}", 8 if release >= (5, 5) else 0
    stored.set("DisplayName", property_types.TEXT, Text.localized(title, "UObjectDisplayNames", key, flags))
    easing = {}
    for end in ("EaseIn", "EaseOut"):
        function = _add_default(f"{end}Function", f"{_SCENE}MovieSceneBuiltInEasingFunction", section)
        function.flags |= Export.PUBLIC
        easing[end] = (PropertyType("InterfaceProperty"), function)
    section.properties.set("Easing", *_struct(f"{_SCENE}MovieSceneEasingSettings", **easing))
    return track


def store_completion_mode(section: Export, mode: str | None) -> None:
    if mode is None:
        section.properties.remove("EvalOptions")
        return
    stored = enum(f"{_SCENE}EMovieSceneCompletionMode"), f"EMovieSceneCompletionMode::{mode}"
    options = _struct(f"{_SCENE}MovieSceneSectionEvalOptions", CompletionMode=stored)
    section.properties.set("EvalOptions", *options, before=("Easing", "SectionRange", "Signature"))


def new_channel(package: Package, kind: TrackKind, place: ChannelTag) -> uasset.Tag:
    """Without keys."""
    if kind is VISIBILITY:
        return uasset.Tag(place.name, _BYTE_CHANNEL, Properties.of(Enum=(OBJECT, _visibility_enum(package))))
    tag = uasset.Tag(place.name, _FLOAT_CHANNEL, dict(_EMPTY_CHANNEL), place.place)
    if package.version.engine < (4, 25):
        tag.value, tag.form = Properties(), tag.form._replace(tagged=True)
    return tag


def store_keys(package: Package, kind: TrackKind, channel: uasset.Tag, keys: list[Key]) -> None:
    """The channel keeps all but its keys."""
    if kind is VISIBILITY:
        _store_lists(
            channel.value, keys, uasset.Tag("Values", array(property_types.BYTE), [int(k.value) for k in keys])
        )
        return
    values = [usual_tangents(keys, at) | key.shape | {"Value": key.value} for at, key in enumerate(keys)]
    if isinstance(channel.value, dict):
        padded = [each | {"padding": bytes(3), "end_padding": bytes(2)} for each in values]
        channel.value = channel.value | {"Times": [key.time for key in keys], "Values": padded}
        return
    tag = uasset.Tag("Values", array(struct(f"{_SCENE}MovieSceneFloatValue")), values)
    if package.version.engine == (4, 20):
        tag.value, tag.form = list(map(_tagged_key, values)), tag.form._replace(tagged=True)
    _store_lists(channel.value, keys, tag)


def _store_lists(channel: Properties, keys: list[Key], values: uasset.Tag) -> None:
    times = uasset.Tag("Times", array(_FRAME), [Properties.binary(_FRAME, key.time) for key in keys])
    kept = [tag for tag in channel if tag.name not in ("Times", "Values")]
    # A number's channel begins with what happens outside its keys. A byte's has its default between the two lists.
    first = [tag for tag in kept if tag.name.endswith("InfinityExtrap")]
    between = [tag for tag in kept if tag.name.endswith("DefaultValue") and values.type.element.name == "ByteProperty"]
    channel.tags[:] = [*first, times, *between, values, *(tag for tag in kept if tag not in (*first, *between))]


def _tagged_key(key: dict[str, Any]) -> Properties:
    def member(name: str) -> tuple[PropertyType, Any]:
        entries = editing.curves.MODES.get(name)
        return (
            (byte_enum(f"/Script/Engine.ERichCurve{name}"), entries[key[name]])
            if entries
            else (property_types.FLOAT, key[name])
        )

    tangent = ("ArriveTangent", "LeaveTangent", "TangentWeightMode", "ArriveTangentWeight", "LeaveTangentWeight")
    return Properties.of(
        **{name: member(name) for name in ("Value", "InterpMode", "TangentMode")},
        Tangent=_struct(f"{_SCENE}MovieSceneTangentData", **{name: member(name) for name in tangent}),
    )


def sign(*changed: Export) -> None:
    """A new signature makes Unreal drop what it has cached of an object."""
    for each in changed:
        each.properties.set("Signature", GUID, Guid.new(f"signature {each.path}"))


def sign_track(track: Export, section: Export, played: FrameRange) -> None:
    """With the evaluation field, which says when the section plays."""
    sign(section, track)
    if track.package.version.engine < (4, 26):
        return
    entry = Properties.of(
        Section=(OBJECT, section),
        Range=_struct(f"{_CORE}FrameNumberRange", LowerBound=_bound(*played[:2]), UpperBound=_bound(*played[2:])),
        ForcedTime=(_FRAME, Properties.binary(_FRAME, -(2**31))),
        Flags=(enum(f"{_SCENE}ESectionEvaluationFlags"), "ESectionEvaluationFlags::None"),
        LegacySortOrder=(property_types.INT16, 0),
    )
    entries = array(struct(f"{_SCENE}MovieSceneTrackEvaluationFieldEntry")), [entry]
    stored, later = track.properties, ("SortingOrder", "Signature")
    stored.set("EvaluationFieldGuid", GUID, stored["Signature"], before=("EvaluationField", *later))
    stored.set("EvaluationField", *_struct(f"{_SCENE}MovieSceneTrackEvaluationField", Entries=entries), before=later)


def _bound(kind: int, tick: int) -> tuple[PropertyType, Properties]:
    name = f"ERangeBoundTypes::{('Exclusive', 'Inclusive', 'Open')[kind]}"
    value = _FRAME, Properties.binary(_FRAME, tick)
    return _struct(f"{_CORE}FrameNumberRangeBound", Type=(byte_enum(f"{_CORE}ERangeBoundTypes"), name), Value=value)


def _struct(path: str, /, **members: tuple[PropertyType, Any]) -> tuple[PropertyType, Properties]:
    return struct(path), Properties.of(**members)


def _visibility_enum(package: Package) -> Object:
    return package.import_object("/Script/UMG.ESlateVisibility", f"{_CORE}Enum")


def _add(name: str, class_path: str, outer: Export) -> Export:
    export = outer.package.add_export(name, class_path, outer)
    export.entry.not_for_client = export.entry.not_for_server = outer.package.version.engine < (4, 26)
    return export


def _add_default(name: str, class_path: str, outer: Export) -> Export:
    """A subobject that the outer's class makes itself. The Editor imports its archetype."""
    export, package = _add(name, class_path, outer), outer.package
    export.flags, export.entry.inherited_instance = _DEFAULT_SUBOBJECT, package.version.engine >= (5, 1)
    archetype = f"{outer.class_path.replace('.', '.Default__')}:{name}"
    package.import_object(archetype, class_path, outer.class_path, keep=True)
    return export
