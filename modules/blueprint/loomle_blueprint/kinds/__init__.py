"""What depends on a node's class. Each class is described in one place, a subclass of `NodeKind`.

A plugin adds or replaces kinds by returning its subclasses from `loomle_extensions` for `NODE_KINDS.name`.
"""

from loomle_blueprint.kinds import calls, data, events, flow, objects, read_only
from loomle_blueprint.kinds.base import NodeKind
from loomle_blueprint.model import Node
from loomle_core.api import ExtensionPoint, Workspace

__all__ = ["NODE_KINDS", "NodeKind", "NodeKinds"]

NODE_KINDS: ExtensionPoint[type[NodeKind]] = ExtensionPoint("blueprint.node_kinds")

_BUILT_IN = {
    name: kind
    for module in (calls, data, events, flow, objects, read_only)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, NodeKind)
    for name in kind.classes
}


class NodeKinds:
    """The built-in kinds and those of plugins, for one request."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._kinds = _BUILT_IN | {name: kind for kind in workspace.extensions(NODE_KINDS) for name in kind.classes}

    def of(self, node: Node) -> NodeKind:
        return self._kinds.get(node.class_name, NodeKind)(node, self._workspace)
