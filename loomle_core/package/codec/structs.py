"""Structs that have a serializer of their own."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ..properties import Properties, Tag
from ..property_types import BINARY_STRUCTS, PropertyType, struct
from ..values import BagProperty, InstancedStruct, InstancedStructContainer, Opaque, PropertyBag
from ..versions import NEWEST_UE5, Dialect
from . import property_values, tags
from .layout import (
    BLOB,
    BOOL,
    F32,
    F64,
    GUID,
    I32,
    NAME,
    REF,
    STR,
    U8,
    U32,
    U64,
    ZERO,
    Codec,
    Member,
    array,
    converted,
    fixed,
    gated,
    mapping,
    nested,
    optional,
    read_many,
    record,
    sequence,
    sized,
    when,
)  # fmt: skip
from .pins import pin_type
from .stream import Mismatch, Reader, Writer
from .text import soft_path

GAMEPLAY_TAG = "/Script/GameplayTags.GameplayTag"
_OLD_INSTANCED_HEADER = b"\xab\xab\xab\xab\0"
_SINGLE_CONTAINER = {(): 0, (1,): 1}

# These announce a serializer (tag flag 0x08) that then stores an ordinary property list.
_FLAGGED_YET_TAGGED = frozenset(
    name.lower()
    for name in (
        "AnimNotifyEvent",
        "ConstraintInstance",
        "FontOutlineSettings",
        "GameplayEffectModifierMagnitude",
        "PostProcessSettings",
        "StateTreeInstanceData",
        "StateTreeReference",
        "StateTreeStateLink",
    )
)
_FLAGGED_FROM_5_7 = ("alphablend", "inputalphaboolblend")


def _binary(d: Dialect, members: dict[str, PropertyType]) -> Codec:
    layout = [(name, kind, property_values.value_codec(d, kind)) for name, kind in members.items()]

    def write(w: Writer, value: Any) -> None:
        if len(value) != len(members) or not all(name in value for name in members):
            raise Mismatch(f"this struct is stored whole, so it needs exactly {', '.join(members)}")
        for name, _, codec in layout:
            codec.write(w, value[name])

    return Codec(lambda r: Properties([Tag(name, kind, codec.read(r)) for name, kind, codec in layout]), write)


def _searchable(codec: Codec, entries: Callable[[Any], list[tuple[Any, str]]]) -> Codec:
    def write(w: Writer, value: Any) -> None:
        codec.write(w, value)
        w.searchable.update(entry for entry in entries(value) if entry[0] and entry[1] != "None")

    return Codec(codec.read, write)


def _instance_value(d: Dialect, target: Any) -> Codec:
    """The sized value of an instanced struct. One that does not fit its type stays opaque."""
    return _sized_struct(d, "" if target is None else target.path)


@lru_cache(maxsize=4096)
def _sized_struct(d: Dialect, path: str) -> Codec:
    codec = nested(lambda: struct_codec(d, struct(path), False))

    def read(r: Reader) -> Any:
        if r.pos == r.end:
            return None
        value = tags.attempt(r, codec.read, r.end)
        return property_values.OPAQUE.read(r) if value is tags.NO_FIT else value

    def write(w: Writer, value: Any) -> None:
        if value is not None:
            (property_values.OPAQUE if isinstance(value, Opaque) else codec).write(w, value)

    return sized(Codec(read, write))


def _instanced_struct(d: Dialect) -> Codec:
    header = b"" if "bare_instanced_struct" in d else _OLD_INSTANCED_HEADER

    def read(r: Reader) -> InstancedStruct:
        if r.take(len(header)) != header:
            raise Mismatch("an instanced struct lacks its header")
        target = REF.read(r)
        return InstancedStruct(target, _instance_value(d, target).read(r))

    def write(w: Writer, instance: InstancedStruct) -> None:
        w.out += header
        REF.write(w, instance.struct)
        _instance_value(d, instance.struct).write(w, instance.value)

    return gated(Codec(read, write), "bare_instanced_struct")


def _instanced_container(d: Dialect) -> Codec:
    head = sequence(U8, array(REF))

    def read(r: Reader) -> InstancedStructContainer:
        version, targets = head.read(r)
        items = [InstancedStruct(target, _instance_value(d, target).read(r)) for target in targets]
        return InstancedStructContainer(items, version)

    def write(w: Writer, container: InstancedStructContainer) -> None:
        head.write(w, (container.version, [item.struct for item in container.items]))
        for item in container.items:
            _instance_value(d, item.struct).write(w, item.value)

    return Codec(read, write)


def _write_short_list(w: Writer, values: list[int]) -> None:
    w.out += bytes([len(values), *values])


def _bag(d: Dialect, overridable: bool = False) -> Codec:
    if "bag_nested_containers" in d:
        containers = Codec(lambda r: read_many(r, U8.read, U8.read(r)), _write_short_list)
    else:
        containers = converted(U8, lambda kind: [kind] if kind else [], lambda kinds: _SINGLE_CONTAINER[tuple(kinds)])
    descriptor = record(
        BagProperty,
        ("type_object", REF),
        ("id", GUID),
        ("name", NAME),
        ("value_type", U8),
        ("containers", containers, "bag_containers" in d),
        ("metadata", optional(mapping(NAME, STR))),
        ("meta_class", when(lambda found: found.metadata is not None, REF), "bag_meta_class" in d),
        ("flags", U64, "bag_flags" in d),
        ("key_type", U8, "bag_keys" in d),
        ("key_type_object", REF, "bag_keys" in d),
    )
    content = optional(sequence(array(descriptor), sized(tags.properties(d))))
    layout = record(
        dict, ("version", U8, "bag_containers" not in d), ("content", content), ("overridden", array(GUID), overridable)
    )

    def load(found: dict[str, Any]) -> PropertyBag:
        descriptors, values = found["content"] or ([], None)
        return PropertyBag(descriptors, values, found.get("version", 0), found.get("overridden", []))

    def dump(bag: PropertyBag) -> dict[str, Any]:
        content = (bag.descriptors, bag.values or Properties()) if bag.descriptors or bag.values is not None else None
        return {"version": bag.version, "content": content, "overridden": bag.overridden}

    return gated(converted(layout, load, dump), "bag_containers")


# Before 4.25 a channel is a property list, which has an array of these.
_LONE_KEY = record(
    dict,
    ("Value", F32),
    ("InterpMode", U8),
    ("TangentMode", U8),
    ("ArriveTangent", F32),
    ("LeaveTangent", F32),
    ("TangentWeightMode", U8),
    ("ArriveTangentWeight", F32),
    ("LeaveTangentWeight", F32),
)


def _channel(d: Dialect, number: Codec) -> Codec:
    key = record(
        dict,
        ("Value", number),
        *((name, F32) for name in ("ArriveTangent", "LeaveTangent", "ArriveTangentWeight", "LeaveTangentWeight")),
        ("TangentWeightMode", U8),
        ("padding", fixed("3s")),
        ("InterpMode", U8),
        ("TangentMode", U8),
        ("end_padding", fixed("2s")),
    )
    layout = record(
        dict,
        ("PreInfinityExtrap", U8),
        ("PostInfinityExtrap", U8),
        ("time_size", I32),
        ("Times", array(I32)),
        ("key_size", I32),
        ("Values", array(key)),
        ("DefaultValue", number),
        ("bHasDefaultValue", BOOL),
        ("TickResolution", sequence(I32, I32)),
        ("bShowCurve", BOOL, "show_curve" in d),
    )
    return gated(layout, "show_curve", "channel_keys")


def _per_platform(value: Codec) -> Codec:
    return record(dict, ("_", ZERO), ("Default", value), ("PerPlatform", mapping(NAME, value)))


def _niagara_variable(d: Dialect, *more: Member) -> Codec:
    return record(dict, ("Name", NAME), ("TypeDef", tags.properties(d)), *more)


def _material_input(*constant: Codec) -> Codec:
    masks = [(name, I32) for name in ("Mask", "MaskR", "MaskG", "MaskB", "MaskA")]
    rest: list[Member] = [("UseConstant", U32), ("Constant", sequence(*constant))] if constant else []
    return record(dict, ("Expression", REF), ("OutputIndex", I32), ("InputName", NAME), *masks, *rest)


_CUSTOM: dict[str, Callable[[Dialect], Codec]] = {
    "guid": lambda d: GUID,
    "softobjectpath": soft_path,
    "softclasspath": soft_path,
    "stringassetreference": soft_path,
    "stringclassreference": soft_path,
    "gameplaytagcontainer": lambda d: _searchable(array(NAME), lambda names: [(GAMEPLAY_TAG, n) for n in names]),
    "edgraphpintype": pin_type,
    "instancedstruct": _instanced_struct,
    "instancedstructcontainer": _instanced_container,
    "instancedpropertybag": _bag,
    "instancedoverridablepropertybag": lambda d: _bag(d, overridable=True),
    "moviesceneframerange": lambda d: record(
        dict, ("LowerKind", U8), ("Lower", I32), ("UpperKind", U8), ("Upper", I32)
    ),
    "moviescenefloatvalue": lambda d: _LONE_KEY,
    "moviescenefloatchannel": lambda d: _channel(d, F32),
    "moviescenedoublechannel": lambda d: _channel(d, F64),
    "fontdata": lambda d: converted(sequence(ZERO, tags.properties(d)), lambda both: both[1], lambda it: (0, it)),
    "perplatformint": lambda d: _per_platform(I32),
    "perplatformfloat": lambda d: _per_platform(F32),
    "perplatformbool": lambda d: _per_platform(BOOL),
    "perplatformframerate": lambda d: _per_platform(sequence(I32, I32)),
    "niagaravariablebase": _niagara_variable,
    "niagaravariable": lambda d: _niagara_variable(d, ("VarData", BLOB)),
    "niagaravariablewithoffset": lambda d: _niagara_variable(d, ("Offset", I32)),
    "expressioninput": lambda d: _material_input(),
    "materialattributesinput": lambda d: _material_input(),
    "scalarmaterialinput": lambda d: _material_input(F32),
    "vectormaterialinput": lambda d: _material_input(F32, F32, F32),
}


def _engine_name(kind: PropertyType) -> str:
    """A struct's lower-case name; empty for a user-defined one, which may well be called Box or Color."""
    path = kind.type_path
    user_defined = len(kind.params) > 1 or (path.startswith("/") and not path.startswith("/Script/"))
    return "" if user_defined else kind.type_name.lower()


@lru_cache(maxsize=4096)
def has_serializer(kind: PropertyType, ue5: int = NEWEST_UE5) -> bool:
    """Whether a new tag of this type gets flag 0x08."""
    if kind.name != "StructProperty":
        return any(has_serializer(param, ue5) for param in kind.params)
    name = _engine_name(kind)
    if name in _FLAGGED_FROM_5_7:
        return ue5 >= 1018
    return name in BINARY_STRUCTS or name in _CUSTOM or name in _FLAGGED_YET_TAGGED


@lru_cache(maxsize=4096)
def struct_codec(d: Dialect, kind: PropertyType, tagged: bool) -> Codec:
    name = _engine_name(kind)
    if name in BINARY_STRUCTS and not tagged:
        return _binary(d, BINARY_STRUCTS[name])
    if name in _CUSTOM and not tagged:
        return _CUSTOM[name](d)
    listed = tags.properties(d)
    match name:
        case "gameplaytag":
            return _searchable(listed, lambda value: [(GAMEPLAY_TAG, value.get("TagName", "None"))])
        case "datatablerowhandle":
            return _searchable(listed, lambda value: [(value.get("DataTable"), value.get("RowName", "None"))])
        case "statetreeinstancedata":
            return gated(listed, "instance_storage")
    return listed
