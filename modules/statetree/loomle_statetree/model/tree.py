"""A whole StateTree: its lists, and who stands where."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

from loomle_core.api import Export, Guid, Package, Properties
from loomle_statetree.model.bags import Bag, Parameter
from loomle_statetree.model.base import structs_in
from loomle_statetree.model.bindings import Binding
from loomle_statetree.model.context import Context, contexts_of
from loomle_statetree.model.views import Link, Listed, Node, State, Transition

T = TypeVar("T")
Item: TypeAlias = State | Node | Transition | Parameter
Subject: TypeAlias = Item | Bag | Context

TREE_SLOTS = {"RootParameters": "parameter", "Evaluators": "evaluator", "GlobalTasks": "task", "SubTrees": "state"}
STATE_SLOTS = {
    "Parameters": "parameter",
    "EnterConditions": "condition",
    "Tasks": "task",
    "SingleTask": "task",
    "Considerations": "consideration",
    "Transitions": "transition",
    "Children": "state",
}
_KINDS = TREE_SLOTS | STATE_SLOTS | {"Conditions": "condition", "PropertyFunction": "function"}


@dataclass(frozen=True)
class Slot:
    """A list that things are added to, such as a State's `Tasks`."""

    noun = "list"

    tree: Tree
    owner: Tree | State | Transition | Binding
    name: str

    @property
    def kind(self) -> str:
        return _KINDS[self.name]

    @property
    def state(self) -> State | None:
        """The State that it belongs to. None for the tree's own lists."""
        owner: object = self.owner
        if isinstance(owner, Binding):
            owner = self.tree.consumer(owner)
        return owner if isinstance(owner, State) else owner.slot.state if isinstance(owner, Listed | Bag) else None

    @property
    def bag(self) -> Bag:
        return self.owner.bag if isinstance(self.owner, State) else self.tree.bag

    @property
    def items(self) -> list[Any]:
        if isinstance(self.owner, Binding):
            return list(filter(None, [self.owner.function]))
        if self.kind == "parameter":
            return self.bag.parameters
        view = {"state": State, "transition": Transition}.get(self.kind, Node)
        return [view(self.tree, each) for each in self.raw_items]

    @property
    def raw_items(self) -> list[Any]:
        """What is stored for each State, node or transition."""
        stored = None if isinstance(self.owner, Binding) else self.owner.stored.get(self.name)
        if self.name == "SingleTask":  # many States save one that has only an id
            return [stored] if stored and Node(self.tree, stored).struct else []
        wanted = Export if self.kind == "state" else Properties
        return [each for each in stored or () if isinstance(each, wanted)]


class Index:
    """One walk of a tree. A State that is listed twice counts once, so a damaged tree can still be read."""

    def __init__(self, tree: Tree) -> None:
        self.places: dict[Listed, tuple[Slot, int]] = {}
        self.ids: dict[Listed | Bag, Guid] = {}
        self.owners: dict[Guid, Subject] = {each.stored_id: each for each in tree.contexts}
        """By stored id."""
        self._name(tree.bag, "root")
        functions = [Slot(tree, each, "PropertyFunction") for each in tree.bindings if each.function]
        self.is_in_order = True
        """False once something was appended to a list. `places` then has it last."""
        self.enter(self._rows([*tree.slots(tree), *functions]))

    def enter(self, rows: Iterator[Any]) -> None:
        """Each (slot, position, item), and all that is inside it."""
        pending = [rows]
        while pending:
            if (row := next(pending[-1], None)) is None:
                pending.pop()
                continue
            slot, at, item = row
            if item not in self.places:
                self.places[item] = slot, at
                above = self.ids[slot.owner] if isinstance(slot.owner, Listed) else ""
                # With the content in it, an outdated stand-in names nothing, and not a neighbour.
                content = (item.trigger, item.link.raw.get("ID")) if isinstance(item, Transition) else ""
                self._name(item, f"{above}/{slot.name}/{at}/{content}")
                if isinstance(item, State):
                    self._name(item.bag, f"{self.ids[item]}/Parameters")
                pending.append(self._rows(slot.tree.slots(item)))

    @staticmethod
    def _rows(slots: list[Slot]) -> Iterator[Any]:
        return ((slot, *row) for slot in slots if slot.kind != "parameter" for row in enumerate(slot.items))

    def _name(self, subject: Any, seed: str) -> None:
        id = subject.stored_id
        if id and id not in self.owners:
            self.owners[id] = subject
        else:
            id = Guid(hashlib.blake2b(seed.encode(), digest_size=16).digest())
        self.ids[subject] = id


class Tree:
    """Call `forget` after changing what is listed where, or an id. The functions in `edits` do."""

    def __init__(self, asset: Export, editor_data: Export) -> None:
        self.asset = asset
        self.editor_data = editor_data
        self.package = asset.package
        self.release = self.package.version.engine

    @property
    def stored(self) -> Properties:
        return self.editor_data.properties

    @property
    def schema(self) -> Export | None:
        found = self.stored.get("Schema")
        return found if isinstance(found, Export) else None

    @property
    def schema_class(self) -> str:
        return self.schema.class_path if self.schema else ""

    @property
    def contexts(self) -> list[Context]:
        return contexts_of(self.schema, self.asset)

    @property
    def compiled_hash(self) -> int:
        """Zero when the tree has no compiled data."""
        return int(self.asset.properties.get("LastCompiledEditorDataHash", 0))

    @property
    def bag(self) -> Bag:
        return Bag(self, self.editor_data)

    @property
    def bindings(self) -> list[Binding]:
        holder = self.stored.get("EditorBindings") or Properties()
        return [Binding(self, each) for each in holder.get("PropertyBindings", ())]

    @cached_property
    def index(self) -> Index:
        return Index(self)

    def forget(self) -> None:
        self.__dict__.pop("index", None)

    def note_appended(self, slot: Slot, at: int, item: Listed) -> None:
        """In place of `forget`, for a new item with an id of its own at the end of a list. Nothing else has moved."""
        if "index" in self.__dict__:
            self.index.enter(iter([(slot, at, item)]))
            self.index.is_in_order = False

    @property
    def listed(self) -> Iterable[Listed]:
        """Every State, Node and Transition, depth first."""
        if not self.index.is_in_order:
            self.forget()
        return self.index.places

    def slot(self, owner: Tree | State | Transition, name: str) -> Slot:
        return Slot(self, owner, name)

    def slots(self, owner: object) -> list[Slot]:
        """The lists of the tree, a State or a transition, in reading order."""
        if isinstance(owner, Tree | State):
            return [Slot(self, owner, name) for name in (TREE_SLOTS if owner is self else STATE_SLOTS)]
        return [Slot(self, owner, "Conditions")] if isinstance(owner, Transition) else []

    def all(self, kind: type[T]) -> list[T]:
        """Every State, Node or Transition, depth first."""
        return [each for each in self.listed if isinstance(each, kind)]

    @property
    def roots(self) -> list[State]:
        return self.slot(self, "SubTrees").items

    @property
    def bags(self) -> list[Bag]:
        return [self.bag, *(each.bag for each in self.all(State))]

    @property
    def parameters(self) -> list[Parameter]:
        return [each for bag in self.bags for each in bag.parameters]

    def consumer(self, binding: Binding) -> Subject | None:
        """The node or bag that a binding feeds, past any property functions."""
        owner = binding.target.owner
        for _ in self.index.places:  # bounded, since a damaged tree can hold a loop
            if not (isinstance(owner, Node) and isinstance(holder := owner.slot.owner, Binding)):
                return owner
            owner = holder.target.owner
        return None

    def links(self) -> Iterator[tuple[Item, tuple[str | int, ...], Link]]:
        """Every State link, after the object and the member that hold it."""
        for each in self.listed:
            if isinstance(each, Node):
                yield from ((each, path, link) for path, link in each.links())
            elif isinstance(each, State | Transition) and each.link:
                yield each, ("LinkedSubtree" if isinstance(each, State) else "State",), each.link
        for parameter in self.parameters:
            values = Properties(filter(None, [parameter.value]))
            for path, stored in structs_in(values, "StateTreeStateLink"):
                yield parameter, ("Value", *path[1:]), Link(self, stored)


def tree_in(package: Package) -> Tree | None:
    asset = next((each for each in package.children(None) if each.class_name.endswith("StateTree")), package.asset)
    if asset is None or not any(each.class_name.endswith("EditorData") for each in package.children(asset)):
        return None
    editor_data = asset.properties.get("EditorData")
    is_tree = isinstance(editor_data, Export) and "StateTree" in editor_data.class_name
    return Tree(asset, editor_data) if is_tree else None
