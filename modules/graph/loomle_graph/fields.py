"""The fields of a graph's objects, for `with schema`."""

from collections.abc import Iterator

from loomle_blueprint.kinds.flow import TimelineNode
from loomle_blueprint.model import Component, Node, NodePin, Variable
from loomle_core.api import Field, Operations, Request
from loomle_graph import timelines
from loomle_graph.opened import OpenGraph
from loomle_graph.printing import field_tags

operations = Operations()


@operations.fields(on=(OpenGraph, Variable, Component))
def own_fields(request: Request[OpenGraph], subject: object) -> Iterator[Field]:
    return map(Field, ("id", "name", "type"))


@operations.fields(on=Node)
def node_fields(request: Request[OpenGraph], node: Node) -> Iterator[Field]:
    settings = timelines.SETTINGS if isinstance(request.opened.kinds.of(node), TimelineNode) else ()
    saved = (tag.name for tag in field_tags(node))
    return map(Field, dict.fromkeys(("id", "type", "graph", "at", "size", *settings, *saved, "NodeComment")))


@operations.fields(on=NodePin)
def pin_fields(request: Request[OpenGraph], pin: NodePin) -> Iterator[Field]:
    return map(Field, ("id", "type", "direction", "PinName", "DefaultValue", "DefaultObject", "DefaultTextValue"))
