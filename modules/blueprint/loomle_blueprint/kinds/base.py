"""The kind that all others derive from."""

import re
from collections.abc import Iterator
from typing import ClassVar

from loomle_blueprint.kinds.names import words
from loomle_blueprint.model import Blueprint, Graph, MemberReference, Node, blueprint_behind, lineage
from loomle_blueprint.model.graphs import is_graph
from loomle_core.api import Workspace

_CLASS_PREFIX = re.compile(r"^\w*?Node_")


class NodeKind:
    """One node, with the behaviour of its class. As it stands, it serves every class that has no kind of its own."""

    classes: ClassVar[tuple[str, ...]] = ()
    """The node classes that it describes, by short name."""
    label: ClassVar[str] = ""
    """The title, where all its nodes have the same."""

    def __init__(self, node: Node, workspace: Workspace) -> None:
        self.node = node
        self.workspace = workspace

    def title(self) -> str:
        """What the Editor calls the node in lists."""
        return self.label or words(_CLASS_PREFIX.sub("", self.node.class_name))

    def destination(self) -> Graph | None:
        """The graph that the node leads to, which may be in another asset."""
        inner = next(filter(is_graph, self.node.package.children(self.node.export)), None)
        return Graph(inner, self.node.blueprint) if inner else None

    def name_of(self, property_name: str) -> str:
        """The name of the object that one of the node's properties refers to."""
        return str(ref.name) if (ref := self.node.get(property_name)) else "None"

    def owners(self, member: MemberReference) -> Iterator[Blueprint]:
        """The Blueprints that may declare a member, nearest first."""
        start = self.node.blueprint if member.is_self else blueprint_behind(self.workspace, member.parent)
        return lineage(self.workspace, start)
