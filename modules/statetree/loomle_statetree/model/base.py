"""What all views share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from loomle_core.api import InstancedStruct, Properties, PropertyBag, SetValue

if TYPE_CHECKING:
    from loomle_statetree.model.tree import Tree


class View:
    """Two views are equal when they look at the same stored object, wherever it has moved."""

    def __init__(self, tree: Tree, raw: Any) -> None:
        self.tree = tree
        self.raw = raw

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and isinstance(other, View) and other.raw is self.raw

    def __hash__(self) -> int:
        return id(self.raw)


def entry(stored: object) -> str:
    """An enum value without its enum's name."""
    return str(stored).rpartition("::")[2]


def structs_in(value: Any, type_name: str, path: tuple[str | int, ...] = ()) -> Iterator[tuple[Any, Properties]]:
    """Each struct of one type inside a value, after the path that leads to it."""
    if isinstance(value, InstancedStruct):
        yield from structs_in(value.value, type_name, path)
    elif isinstance(value, PropertyBag):
        yield from structs_in(value.values, type_name, path)
    elif isinstance(value, Properties):
        for tag in value:
            is_list = isinstance(tag.value, list | SetValue) and tag.type.name != "StructProperty"
            held = (tag.type.element if is_list and tag.type.params else tag.type).type_name
            for at, each in enumerate(tag.value if is_list else [tag.value]):
                place = (*path, tag.name, at) if is_list else (*path, tag.name)
                if held == type_name and isinstance(each, Properties):
                    yield place, each
                else:
                    yield from structs_in(each, type_name, place)
