"""An export's bytes: its properties, then the tail that its class adds."""

from functools import lru_cache
from typing import Any

from ..level_tails import BuiltData
from ..objects import Body, Export
from ..properties import Properties
from ..tails import (
    BlueprintTail,
    BodySetupTail,
    BoolPropertyTail,
    ClassTail,
    ComponentTail,
    DataTableTail,
    DefaultObjectTail,
    EnumTail,
    FunctionTail,
    ImplementedInterface,
    MeshLod,
    MetadataTable,
    NodeTail,
    PropertyTail,
    RedirectorTail,
    StaticMeshComponentTail,
    StringTableEntry,
    StringTableTail,
    StructField,
    StructTail,
    Tail,
)  # fmt: skip
from ..values import Opaque
from ..versions import Dialect
from . import tags
from .bytecode import bytecode
from .layout import (
    BOOL,
    GUID,
    I32,
    I64,
    NAME,
    REF,
    STR,
    U8,
    U16,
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
    when,
)  # fmt: skip
from .levels import LEVEL_TAILS, is_empty_foliage, level_tail
from .pins import has_pin_objects, node_tail
from .property_values import OPAQUE
from .stream import Mismatch, Reader, Writer

ANNOTATIONS = mapping(NAME, STR)
_OBJECT_GUID = optional(GUID)
_NO_COLOURS = fixed("B", "(None,)[{0}]", "0")
_NET_FUNCTION = 0x40


def _types(names: str) -> frozenset[str]:
    return frozenset(f"{name}Property" for name in names.split())


_CLASS_FIELDS = _types("Class SoftClass ClassPtr")
_TARGET_FIELDS = _CLASS_FIELDS | _types(
    "Byte Enum Object ObjectPtr SoftObject WeakObject LazyObject Interface Struct Delegate "
    "MulticastDelegate MulticastInlineDelegate MulticastSparseDelegate"
)
_WRAPPER_FIELDS = _types("Enum Array Set Optional")

_PLAIN_FIELDS = _types("Int Int8 Int16 Int64 UInt16 UInt32 UInt64 Float Double Name Str Text")

_USER_PIN_NODES = frozenset(
    f"K2Node_{name}"
    for name in (
        "ActorBoundEvent",
        "ComponentBoundEvent",
        "Composite",
        "CustomEvent",
        "Event",
        "FunctionEntry",
        "FunctionResult",
        "GeneratedBoundEvent",
        "InputAxisEvent",
        "InputAxisKeyEvent",
        "InputVectorAxisEvent",
        "MacroInstance",
        "MathExpression",
        "Tunnel",
        "WidgetAnimationEvent",
    )
)


@lru_cache(maxsize=256)
def _field(d: Dialect) -> Codec:
    inner = nested(lambda: _field(d))
    return record(
        StructField,
        ("type", NAME),
        ("name", NAME),
        ("object_flags", U32),
        ("metadata", optional(ANNOTATIONS)),
        ("array_dim", I32),
        ("element_size", I32),
        ("flags", U64),
        ("rep_index", U16),
        ("rep_notify", NAME),
        ("rep_condition", U8),
        ("bool_layout", when(lambda field: field.type == "BoolProperty", fixed("6s"))),
        ("target", when(lambda field: field.type in _TARGET_FIELDS, REF)),
        ("meta_class", when(lambda field: field.type in _CLASS_FIELDS, REF)),
        ("inner", when(lambda field: field.type in _WRAPPER_FIELDS, converted(sequence(inner), list, tuple))),
        ("inner", when(lambda field: field.type == "MapProperty", converted(sequence(inner, inner), list, tuple))),
        ("field_class", when(lambda field: field.type == "FieldPathProperty", NAME)),
    )


def _property(d: Dialect, cls: type) -> Codec:
    def read_refs(r: Reader) -> list[Any]:
        return read_many(r, REF.read, (r.end - r.pos) // 4)

    def write_refs(w: Writer, refs: list[Any]) -> None:
        for ref in refs:
            REF.write(w, ref)

    layout = record(
        cls,
        ("next", REF, "child_list" not in d),
        ("array_dim", I32),
        ("flags", U64),
        ("rep_notify", NAME),
        ("rep_condition", U8, "property_condition" in d),
        ("bool_layout", fixed("2s")) if cls is BoolPropertyTail else ("refs", Codec(read_refs, write_refs)),
    )
    return gated(layout, "property_condition")


def _struct(d: Dialect, cls: type, *more: Member) -> Codec:
    first_child = converted(REF, lambda child: [child] if child else [], lambda found: found[0] if found else None)
    layout = record(
        cls,
        ("next", REF, "child_list" not in d),
        ("super", REF),
        ("children", array(REF) if "child_list" in d else first_child),
        ("fields", array(_field(d)), "fields" in d),
        ("bytecode", bytecode(d)),
        *more,
    )
    return gated(layout, "child_list", "fields")


def _string_table() -> Codec:
    entries = array(record(StringTableEntry, ("key", STR), ("source", STR)))
    layout = record(StringTableTail, ("namespace", STR), ("entries", entries), ("metadata", mapping(STR, ANNOTATIONS)))

    def write(w: Writer, table: StringTableTail) -> None:
        layout.write(w, table)
        w.texts.update((table.namespace, each.key, each.source) for each in table.entries)

    return Codec(layout.read, write)


@lru_cache(maxsize=2048)
def _tail(d: Dialect, cls: type) -> Codec:
    members: Member = ("modified", array(sequence(REF, NAME, GUID)), "component_members" in d)
    if cls is NodeTail:
        return node_tail(d)
    if cls is ClassTail:
        interface = record(ImplementedInterface, ("interface", REF), ("offset", I32), ("in_blueprint", BOOL))
        return _struct(
            d,
            cls,
            ("functions", array(sequence(NAME, REF))),
            ("flags", U32),
            ("within", REF),
            ("config", NAME),
            ("generated_by", REF),
            ("interfaces", array(interface)),
            ("force_script_order", BOOL),
            ("reserved", NAME),
            ("cooked", BOOL),
            ("default_object", REF),
        )
    if cls is FunctionTail:
        offset = when(lambda function: function.flags & _NET_FUNCTION, U16)
        return _struct(
            d, cls, ("flags", U32), ("rep_offset", offset), ("event_graph", REF), ("event_graph_offset", I32)
        )
    if cls is StructTail:
        defaults = Codec(
            lambda r: tags.properties(d).read(r) if r.pos < r.end else None,
            lambda w, value: None if value is None else tags.properties(d).write(w, value),
        )
        return _struct(d, cls, ("flags", U32), ("defaults", defaults))
    if cls in (PropertyTail, BoolPropertyTail):
        return _property(d, cls)
    if cls is BlueprintTail:
        return record(cls, ("class_is_authoritative", BOOL))
    if cls is EnumTail:
        entries = array(sequence(NAME, I64 if "wide_enum_values" in d else U8))
        layout = record(cls, ("entries", entries), ("form", U8), ("underlying_type", U8, "enum_underlying_type" in d))
        return gated(layout, "wide_enum_values", "enum_underlying_type")
    if cls is DefaultObjectTail:
        data = when(lambda tail: tail.sparse_struct, tags.properties(d))
        layout = record(cls, ("sparse_struct", REF, "sparse_data" in d), ("sparse_data", data))
        return gated(layout, "sparse_data")
    if cls is ComponentTail:
        return gated(record(cls, members), "component_members")
    if cls is StaticMeshComponentTail:
        # A LOD with painted vertices does not fit, and stays opaque.
        lod = record(MeshLod, ("flags", fixed("2s")), ("build_data", GUID), ("_", _NO_COLOURS), ("_", ZERO))
        layout = record(cls, members, ("lods", array(lod)), ("has_mesh_paint_texture", BOOL, "mesh_paint" in d))
        return gated(layout, "component_members", "mesh_paint")
    if cls is BodySetupTail:
        return record(cls, ("guid", GUID), ("cooked", BOOL))
    if cls is DataTableTail:
        return record(cls, ("rows", array(sequence(NAME, tags.properties(d)))))
    if cls is StringTableTail:
        return _string_table()
    if cls is RedirectorTail:
        return record(cls, ("destination", REF))
    if cls is MetadataTable:
        root = ("root", ANNOTATIONS, d.ue4 > 505 or "root_metadata" in d)
        return record(cls, ("objects", array(sequence(REF, ANNOTATIONS))), root)
    if cls in LEVEL_TAILS.values():
        return level_tail(d, cls)
    if cls is Opaque:
        return OPAQUE
    raise Mismatch(f"{cls.__name__} is not a tail")


_TAILS: dict[str, type] = {
    "BodySetup": BodySetupTail,
    "DataTable": DataTableTail,
    "DelegateFunction": FunctionTail,
    "EdGraphNode_Comment": NodeTail,
    "Enum": EnumTail,
    "Function": FunctionTail,
    "MetaData": MetadataTable,
    "ObjectRedirector": RedirectorTail,
    "ScriptStruct": StructTail,
    "SkeletalBodySetup": BodySetupTail,
    "SplineMeshComponent": StaticMeshComponentTail,
    "StaticMeshComponent": StaticMeshComponentTail,
    "StringTable": StringTableTail,
    "UserDefinedEnum": EnumTail,
    "UserDefinedStruct": StructTail,
    **LEVEL_TAILS,
}
_PROPERTY_TAILS: dict[str, type] = {
    "BoolProperty": BoolPropertyTail,
    **dict.fromkeys((*_PLAIN_FIELDS, *_TARGET_FIELDS, *_WRAPPER_FIELDS, "MapProperty"), PropertyTail),
}


def _tail_class(class_name: str, flags: int) -> type | None:
    """The tail that a class name implies. The file does not give the native class hierarchy."""
    if flags & Export.DEFAULT_OBJECT:
        return DefaultObjectTail
    if class_name in _PROPERTY_TAILS:
        return _PROPERTY_TAILS[class_name]
    if class_name.startswith("K2Node"):
        return NodeTail
    if class_name.endswith("GeneratedClass"):
        return ClassTail
    return _TAILS.get(class_name, ComponentTail if class_name.endswith("Component") else None)


def new_tail(d: Dialect, class_name: str, flags: int) -> Tail:
    cls = _tail_class(class_name, flags)
    tail: Tail = cls() if cls else None
    if isinstance(tail, NodeTail):
        tail.user_pins = [] if class_name in _USER_PIN_NODES else None
        is_cast = class_name in ("K2Node_DynamicCast", "K2Node_ClassDynamicCast")
        tail.purity = 1 if is_cast and "cast_purity" in d else None
    elif isinstance(tail, StructTail) and class_name == "UserDefinedStruct":
        tail.defaults = Properties()
    return tail


def read_properties(d: Dialect, r: Reader, class_name: str, flags: int) -> Body:
    is_import_data = class_name.endswith("ImportData") and d.ue4 >= 464 and not flags & Export.DEFAULT_OBJECT
    import_info = STR.read(r) if is_import_data and r.data[4:5] in (b"[", b"{") else None
    control = r.take(1) if d.ue5 >= 1011 else b"\0"
    if control not in (b"\0", b"\2"):
        raise Mismatch("the control byte is unknown")
    control += r.take(control[0] // 2)
    body = Body(tags.properties(d).read(r), control=control, import_info=import_info)
    if not flags & Export.DEFAULT_OBJECT:
        body.guid = _OBJECT_GUID.read(r)
    body.tail_start = r.pos
    return body


def read_tail(d: Dialect, r: Reader, class_name: str, flags: int, properties: Properties) -> Any:
    """Raises on a graph node whose pins do not decode: an empty pin list would be a wrong answer."""
    cls = BuiltData if is_empty_foliage(class_name, r) else _tail_class(class_name, flags)
    if cls is NodeTail or (cls is None and (r.pos < r.end or has_pin_objects(d)) and "NodeGuid" in properties):
        return node_tail(d).read(r)
    if r.pos == r.end:
        return None
    if class_name.endswith("Blueprint") and d.ue4 < 518:
        cls = BlueprintTail
    if class_name.startswith("MaterialInstance"):  # its zeros would fit a component's tail
        return OPAQUE.read(r)
    # A component's class may have any name, so the bytes decide.
    for candidate in (ComponentTail, StaticMeshComponentTail) if cls in (None, ComponentTail) else (cls,):
        tail = tags.attempt(r, _tail(d, candidate).read, r.end)
        if tail is not tags.NO_FIT:
            return tail
    return OPAQUE.read(r)


def write_properties(d: Dialect, w: Writer, body: Body, flags: int) -> None:
    if not body.tagged:
        if body.properties:
            raise Mismatch("its class stores no properties")
        return
    if body.import_info is not None:
        STR.write(w, body.import_info)
    w.script_start = len(w.out)
    if d.ue5 >= 1011:
        w.out += body.control
    tags.properties(d).write(w, body.properties)
    w.script_end = len(w.out)
    if not flags & Export.DEFAULT_OBJECT:
        _OBJECT_GUID.write(w, body.guid)


def write_tail(d: Dialect, w: Writer, tail: Tail) -> None:
    if tail is not None:
        cls: type = type(tail)
        _tail(d, cls).write(w, tail)
