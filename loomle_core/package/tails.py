"""What an export stores after its properties. Most classes store nothing, and their tail is None."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from .level_tails import BuiltData, LevelTail, ModelTail, PolysTail, WorldTail
from .pins import Pin, UserPin
from .properties import Properties
from .values import NO_GUID, Guid, Opaque

if TYPE_CHECKING:
    from .objects import Ref


@dataclass(slots=True)
class NodeTail:
    """`user_pins` and `purity` (of a cast: 0 pure, 1 impure) are None in classes that do not store them."""

    pins: list[Pin] = field(default_factory=list)
    user_pins: list[UserPin] | None = None
    purity: int | None = None
    rest: Opaque | None = None


@dataclass(slots=True)
class StructField:
    """A declaration. `target` is its class, struct, enum or signature; `inner` its element, or key and value."""

    type: str
    name: str = "None"
    object_flags: int = 1
    metadata: dict[str, str] | None = None
    array_dim: int = 1
    element_size: int = 0
    flags: int = 0
    rep_index: int = 0
    rep_notify: str = "None"
    rep_condition: int = 0
    target: Ref = None
    meta_class: Ref = None
    inner: list[StructField] = field(default_factory=list)
    bool_layout: bytes = b"\x01\x00\x01\xff\x01\x01"
    field_class: str = "None"


@dataclass(slots=True)
class PropertyTail:
    """Before 4.25 a declaration is an export. `refs` are what it has of `target`, `meta_class` and `inner`."""

    array_dim: int = 1
    flags: int = 0
    rep_notify: str = "None"
    rep_condition: int = 0
    refs: list[Ref] = field(default_factory=list)
    next: Ref = field(default=None, kw_only=True)  # only as stored before 4.18


@dataclass(slots=True)
class BoolPropertyTail(PropertyTail):
    bool_layout: bytes = b"\x01\x01"


@dataclass(slots=True)
class Bytecode:
    """Compiled script, cut into plain bytes and the Refs and Names between them."""

    size_in_memory: int = 0
    parts: list[Any] = field(default_factory=list)


@dataclass(slots=True)
class StructTail:
    """A script struct, or a user-defined one with its `defaults`. Before 4.25 the members are exports in `children`."""

    HAS_INSTANCED_REFERENCE: ClassVar[int] = 4  # among a struct's `flags`; a class and a function have others

    super: Ref = None
    children: list[Ref] = field(default_factory=list)
    fields: list[StructField] = field(default_factory=list)
    bytecode: Bytecode = field(default_factory=Bytecode)
    flags: int = 0
    defaults: Properties | None = None
    next: Ref = field(default=None, kw_only=True)  # only as stored before 4.18


@dataclass(slots=True)
class FunctionTail(StructTail):
    rep_offset: int = 0
    event_graph: Ref = None
    event_graph_offset: int = 0


@dataclass(slots=True)
class ImplementedInterface:
    interface: Ref = None
    offset: int = 0
    in_blueprint: bool = True


@dataclass(slots=True)
class ClassTail(StructTail):
    functions: list[tuple[str, Ref]] = field(default_factory=list)
    within: Ref = None
    config: str = "Engine"
    generated_by: Ref = None
    interfaces: list[ImplementedInterface] = field(default_factory=list)
    force_script_order: bool = False
    reserved: str = "None"
    cooked: bool = False
    default_object: Ref = None


@dataclass(slots=True)
class BlueprintTail:
    """Up to 4.21."""

    class_is_authoritative: bool = True


@dataclass(slots=True)
class EnumTail:
    entries: list[tuple[str, int]] = field(default_factory=list)
    form: int = 1
    underlying_type: int = 0


@dataclass(slots=True)
class DefaultObjectTail:
    sparse_struct: Ref = None
    sparse_data: Properties | None = None


@dataclass(slots=True)
class ComponentTail:
    """`modified` lists (owner, name, Guid) of properties that a construction script changed."""

    modified: list[tuple[Ref, str, Guid]] = field(default_factory=list)


@dataclass(slots=True)
class MeshLod:
    """One LOD of a placed mesh. `build_data` finds its lightmap, and is unique in the map."""

    flags: bytes = bytes(2)
    build_data: Guid = NO_GUID


@dataclass(slots=True)
class StaticMeshComponentTail(ComponentTail):
    has_mesh_paint_texture: bool = False
    lods: list[MeshLod] = field(default_factory=list)


@dataclass(slots=True)
class BodySetupTail:
    guid: Guid = NO_GUID
    cooked: bool = False


@dataclass(slots=True)
class DataTableTail:
    """The rows, in order: a name, and the members of the table's RowStruct."""

    rows: list[tuple[str, Properties]] = field(default_factory=list)


@dataclass(slots=True)
class StringTableEntry:
    key: str = ""
    source: str = ""


@dataclass(slots=True)
class StringTableTail:
    """`metadata` has the annotations of entries, by key."""

    namespace: str = ""
    entries: list[StringTableEntry] = field(default_factory=list)
    metadata: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(slots=True)
class RedirectorTail:
    destination: Ref = None


@dataclass(slots=True)
class MetadataTable:
    """Editor annotations. An owner is a SoftPath from 5.6 on, and a Ref before; `Package.metadata` hides that."""

    objects: list[tuple[Any, dict[str, str]]] = field(default_factory=list)
    root: dict[str, str] = field(default_factory=dict)


Tail = (
    NodeTail
    | PropertyTail
    | StructTail
    | BlueprintTail
    | EnumTail
    | DefaultObjectTail
    | ComponentTail
    | BodySetupTail
    | DataTableTail
    | StringTableTail
    | RedirectorTail
    | MetadataTable
    | WorldTail
    | LevelTail
    | ModelTail
    | PolysTail
    | BuiltData
    | Opaque
    | None
)
