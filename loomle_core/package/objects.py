"""The objects that a package holds (exports) and those it refers to (imports)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from .errors import PackageError
from .pins import Pin, UserPin
from .properties import Properties
from .tails import NodeTail, Tail
from .values import NO_GUID, Guid

if TYPE_CHECKING:
    from .model import Package


def _path_below(outer: Object, name: str) -> str:
    """A colon follows the top-level object; every other step is a dot."""
    above = outer.outer
    top_level = above is None if isinstance(outer, Export) else isinstance(above, Import) and above.outer is None
    return f"{outer.path}{':' if top_level else '.'}{name}"


@dataclass(slots=True, eq=False, repr=False)
class Import:
    """An object of another package, or that package itself when `outer` is None."""

    name: str
    outer: Ref
    class_package: str
    class_name: str
    package_name: str = "None"
    optional: bool = False
    keep: bool = False  # write a new import even if nothing refers to it, as the Editor does with archetypes

    @property
    def path(self) -> str:
        return self.name if self.outer is None else _path_below(self.outer, self.name)

    @property
    def class_path(self) -> str:
        return f"{self.class_package}.{self.class_name}"

    def __repr__(self) -> str:
        return f"<Import {self.path}>"


@dataclass(slots=True)
class ExportEntry:
    """A row of the export table as stored. The fields from `forced` to `generate_public_hash` may be edited."""

    class_index: int = 0
    super_index: int = 0
    template_index: int = 0
    outer_index: int = 0
    name: str = "None"
    flags: int = 0
    size: int = 0
    offset: int = 0
    forced: bool = False
    not_for_client: bool = False
    not_for_server: bool = False
    package_guid: Guid = NO_GUID
    inherited_instance: bool = False
    package_flags: int = 0
    not_always_loaded: bool = False
    is_asset: bool = False
    generate_public_hash: bool = False
    preload: bytes = b"\xff\xff\xff\xff" + bytes(16)
    script_start: int = 0
    script_end: int = 0


@dataclass(slots=True)
class Body:
    """An export's decoded bytes. While `tail_start` is not None, the tail is still to be decoded from there."""

    properties: Properties
    tail: Tail = None
    guid: Guid | None = None
    control: bytes = b"\0"
    import_info: str | None = None  # JSON that asset import data stores ahead of its properties
    tagged: bool = True  # a few classes store no property list at all
    tail_start: int | None = None


class Export:
    """An object stored in the package. Its properties and its tail are each decoded on first use."""

    PUBLIC: ClassVar[int] = 0x1
    STANDALONE: ClassVar[int] = 0x2
    TRANSACTIONAL: ClassVar[int] = 0x8
    DEFAULT_OBJECT: ClassVar[int] = 0x10
    ARCHETYPE: ClassVar[int] = 0x20

    __slots__ = ("_body", "_cls", "_name", "_outer", "entry", "flags", "package", "super", "template")

    def __init__(self, package: Package, entry: ExportEntry, body: Body | None = None) -> None:
        self.package = package
        self.entry = entry
        self.flags = entry.flags
        self._cls: Ref = None
        self.super: Ref = None
        self.template: Ref = None
        self._name = entry.name
        self._outer: Ref = None
        self._body = body

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self.package.move(self, self._outer, name)

    @property
    def outer(self) -> Ref:
        """None for a top-level object."""
        return self._outer

    @outer.setter
    def outer(self, outer: Ref) -> None:
        self.package.move(self, outer, self._name)

    @property
    def cls(self) -> Ref:
        return self._cls

    @cls.setter
    def cls(self, cls: Ref) -> None:
        if cls is not self._cls:
            self._cls = cls
            vars(self.package).pop("_by_class", None)

    @property
    def path(self) -> str:
        return f"{self.package.name}.{self._name}" if self._outer is None else _path_below(self._outer, self._name)

    @property
    def class_name(self) -> str:
        return "Class" if self._cls is None else self._cls.name

    @property
    def class_path(self) -> str:
        return "/Script/CoreUObject.Class" if self._cls is None else self._cls.path

    @property
    def is_decoded(self) -> bool:
        return self._body is not None

    @property
    def to_read(self) -> Export:
        """Itself or, if a draft has not touched it, its original. Never keep or change what that holds.

        What a draft decodes is encoded again on writing, and the original is often decoded already.
        """
        return self if self._body is not None else self.package.originals.get(self, self)

    @property
    def body(self) -> Body:
        if self._body is None:
            legacy = self.package.legacy
            self._body = legacy.read(self) if legacy else self.package.source.read_properties(self)
        return self._body

    @property
    def whole_body(self) -> Body:
        body = self._body or self.body
        if body.tail_start is not None:
            self.package.source.read_tail(self, body)
        return body

    @property
    def properties(self) -> Properties:
        return (self._body or self.body).properties

    @properties.setter
    def properties(self, properties: Properties) -> None:
        self.body.properties = properties

    @property
    def tail(self) -> Tail:
        body = self._body
        return (self.whole_body if body is None or body.tail_start is not None else body).tail

    @tail.setter
    def tail(self, tail: Tail) -> None:
        self.body.tail, self.body.tail_start = tail, None

    @property
    def is_node(self) -> bool:
        return isinstance(self.tail, NodeTail)

    @property
    def pins(self) -> list[Pin]:
        """A graph node's pins, split sub-pins included. Empty for any other object."""
        tail = self.tail
        return tail.pins if isinstance(tail, NodeTail) else []

    @pins.setter
    def pins(self, pins: list[Pin]) -> None:
        self._node_tail().pins = pins

    @property
    def user_pins(self) -> list[UserPin]:
        """The parameters that the author added. Empty for a class that has none."""
        tail = self.tail
        return tail.user_pins if isinstance(tail, NodeTail) and tail.user_pins is not None else []

    @user_pins.setter
    def user_pins(self, pins: list[UserPin]) -> None:
        self._node_tail().user_pins = pins

    def pin(self, id: Guid) -> Pin | None:
        raw = id.raw
        for pin in self.pins:
            if pin.id.raw == raw:
                return pin
        return None

    def _node_tail(self) -> NodeTail:
        if self.tail is None:
            self.tail = NodeTail()
        if not isinstance(self.tail, NodeTail):
            raise PackageError("invalid_value", f"{self.path} is not a graph node, so it cannot have pins.")
        return self.tail

    def __repr__(self) -> str:
        return f"<Export {self.path}>"


Object: TypeAlias = Import | Export
Ref: TypeAlias = Import | Export | None
