"""Parameters, and the property bags that hold them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from loomle_core.api import NO_GUID, BagProperty, Export, Guid, Properties, PropertyBag, Tag, Type
from loomle_statetree.model.base import View

if TYPE_CHECKING:
    from loomle_statetree.model.tree import Slot, Tree
    from loomle_statetree.model.views import State

_KINDS = "none bool byte int int64 float double name string text enum struct object softobject class softclass"
VALUE_KINDS = _KINDS.split()
"""By type byte. Those after these differ between releases."""
CONTAINER_KINDS = ("", "array", "set")


class Bag(View):
    """The parameters of a State, or with no `state` the tree's own."""

    noun = "list of parameters"
    raw: Export

    def __init__(self, tree: Tree, holder: Export, state: State | None = None) -> None:
        super().__init__(tree, holder)
        self.state = state

    @property
    def is_flat(self) -> bool:
        """From 5.6 the editor data holds bag and id itself. An old `RootParameters` beside them is outdated."""
        stored = self.raw.properties
        is_new = "RootParametersGuid" in stored or ("RootParameters" not in stored and self.tree.release >= (5, 6))
        return self.state is None and is_new

    @property
    def record(self) -> Properties:
        return self.raw.properties.get("Parameters" if self.state else "RootParameters") or Properties()

    @property
    def content(self) -> PropertyBag:
        found = self.raw.properties.get("RootParameterPropertyBag") if self.is_flat else self.record.get("Parameters")
        return found if isinstance(found, PropertyBag) else PropertyBag()

    @property
    def stored_id(self) -> Guid:
        found = self.raw.properties.get("RootParametersGuid") if self.is_flat else self.record.get("ID")
        return found or NO_GUID

    @property
    def id(self) -> str:
        return str(self.tree.index.ids[self])

    @property
    def exists(self) -> bool:
        return self.state is None or self.state.exists

    @property
    def is_fixed(self) -> bool:
        """Its layout is a copy of the linked tree's or Subtree's."""
        return bool(self.state and self.record.get("bFixedLayout"))

    @property
    def overrides(self) -> list[Guid]:
        return list(self.record.get("PropertyOverrides", ())) if self.state else []

    @property
    def parameters(self) -> list[Parameter]:
        return [Parameter(self, each) for each in self.content.descriptors]

    @property
    def slot(self) -> Slot:
        return self.tree.slot(self.state, "Parameters") if self.state else self.tree.slot(self.tree, "RootParameters")


class Parameter(View):
    noun = "parameter"
    raw: BagProperty

    def __init__(self, bag: Bag, descriptor: BagProperty) -> None:
        super().__init__(bag.tree, descriptor)
        self.bag = bag

    @property
    def name(self) -> str:
        return self.raw.name

    @property
    def id(self) -> str:
        return str(self.raw.id)

    @property
    def type(self) -> Type:
        return type_of(self.raw)

    @property
    def value(self) -> Tag | None:
        values = self.bag.content.values
        return values.tag(self.name) if values else None

    @property
    def exists(self) -> bool:
        return self.bag.exists and self in self.bag.parameters

    @property
    def slot(self) -> Slot:
        return self.bag.slot

    @property
    def position(self) -> int:
        return self.bag.parameters.index(self)


def type_of(descriptor: BagProperty) -> Type:
    kind = VALUE_KINDS[descriptor.value_type] if 0 < descriptor.value_type < len(VALUE_KINDS) else "unknown"
    found = Type(kind, descriptor.type_object.path if descriptor.type_object else "")
    for container in reversed(descriptor.containers):
        found = Type(CONTAINER_KINDS[container], "", (found,)) if container in (1, 2) else Type("unknown")
    return found
