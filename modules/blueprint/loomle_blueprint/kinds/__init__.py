"""What depends on a node's class. Each class is described in one place, a subclass of `NodeKind`.

A plugin adds or replaces kinds by returning its subclasses from `loomle_extensions` for `NODE_KINDS.name`.
`loomle_blueprint.wiring` makes, links and rebuilds nodes from these descriptions.
"""

from loomle_blueprint.kinds import (
    animation,
    assets,
    assignments,
    calls,
    components,
    containers,
    delegates,
    easing,
    events,
    flow,
    inputs,
    level_actors,
    macros,
    objects,
    operators,
    read_only,
    structs,
    switches,
    tasks,
    timelines,
    variables,
    widget_animations,
)
from loomle_blueprint.kinds.base import NodeField, NodeKind, Undeclared
from loomle_blueprint.kinds.pin_specs import PinSpec
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.wire_types import WireType
from loomle_blueprint.model import Graph, Node
from loomle_core.api import Export, ExtensionPoint, Pin, Workspace

__all__ = ["NODE_KINDS", "NodeField", "NodeKind", "NodeKinds", "NodeSpec", "PinSpec", "Undeclared", "WireType"]

NODE_KINDS: ExtensionPoint[type[NodeKind]] = ExtensionPoint("blueprint.node_kinds")

_MODULES = (
    *(animation, widget_animations),
    *(calls, containers, delegates, events, flow, inputs, level_actors, macros, objects, operators),
    *(assets, assignments, components, easing, read_only, structs, switches, tasks, timelines, variables),
)
_BUILT_IN = {
    name: kind
    for module in _MODULES
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, NodeKind)
    for name in vars(kind).get("classes", ())
}


def template_of(kinds: "NodeKinds", node: Node) -> Export | None:
    """The object that holds the values of an Add Component node's component."""
    kind = kinds.of(node) if node.class_name in components.AddComponent.classes else None
    return kind.template if isinstance(kind, components.AddComponent) else None


class NodeKinds:
    """The built-in kinds and those of plugins, for one request."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.classes = _BUILT_IN | {name: kind for kind in workspace.extensions(NODE_KINDS) for name in kind.classes}

    def of(self, node: Node) -> NodeKind:
        return self.classes.get(node.class_name, NodeKind)(self.workspace, node.graph, node)

    def of_pin(self, pin: Pin) -> NodeKind:
        return self.of(Node.holding(pin))

    def preview(self, spec: NodeSpec, graph: Graph) -> NodeKind:
        """A node as it would be in this graph. Asking for its title and pins changes nothing."""
        return self.classes.get(spec.kind, NodeKind)(self.workspace, graph, spec)
