"""Bindings as they are stored."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from loomle_core.api import NO_GUID, Guid, InstancedStruct, Properties, Ref
from loomle_statetree.model.base import View
from loomle_statetree.model.views import Node

if TYPE_CHECKING:
    from loomle_statetree.model.tree import Subject


class Segment(NamedTuple):
    name: str
    element: int = -1
    instance: Ref = None
    """The class or struct of the value that the path goes on through, where that is not the declared one."""
    access: str = "Unset"


class Path(View):
    """One end of a binding. It holds names, so a rename must reach it."""

    raw: Properties

    @property
    def struct_id(self) -> Guid:
        found: Guid = self.raw.get("StructID", NO_GUID)
        return found

    @property
    def owner(self) -> Subject | None:
        """A Node, Bag or Context. None also for the ids that the engine derives for events and a node's settings."""
        return self.tree.index.owners.get(self.struct_id)

    @property
    def segments(self) -> list[Segment]:
        if "Path" in self.raw:
            return [Segment(name) for name in self.raw["Path"]]
        stored = self.raw.get("Segments", ())
        return [
            Segment(each.get("Name", ""), each.get("ArrayIndex", -1), each.get("InstanceStruct")) for each in stored
        ]

    @property
    def key(self) -> tuple[object, ...]:
        return key_of(self.struct_id, self.segments)

    def rename(self, at: int, name: str) -> None:
        if "Path" in self.raw:
            self.raw["Path"][at] = name
        else:
            self.raw["Segments"][at]["Name"] = name
            self.raw["Segments"][at].remove("DisplayName")


class Binding(View):
    noun = "binding"
    raw: Properties

    @property
    def source(self) -> Path:
        return Path(self.tree, self.raw.get("SourcePropertyPath") or self.raw.get("SourcePath") or Properties())

    @property
    def target(self) -> Path:
        return Path(self.tree, self.raw.get("TargetPropertyPath") or self.raw.get("TargetPath") or Properties())

    @property
    def is_output(self) -> bool:
        """Data flows from its target, a node's output, to its source."""
        return bool(self.raw.get("bIsOutputBinding"))

    @property
    def function(self) -> Node | None:
        found = self.raw.get("PropertyFunctionNode")
        is_set = isinstance(found, InstancedStruct) and isinstance(found.value, Properties)
        return Node(self.tree, found.value) if is_set else None


def key_of(struct_id: Guid, segments: list[Segment]) -> tuple[object, ...]:
    return struct_id, *((each.name.lower(), each.element) for each in segments)
