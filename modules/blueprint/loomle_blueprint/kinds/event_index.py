"""An index of a Blueprint's event nodes, so that adding one need not search its graphs."""

from collections.abc import Iterator

from loomle_blueprint.model import Blueprint, Node, named
from loomle_core.api import Export, fold


class EventIndex:
    """Kept with the package. An entry is checked when it is found, so only new and renamed events need `note`."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        memo = blueprint.package.memo
        if (key := (EventIndex, blueprint.export)) not in memo:
            classes = {each.class_name for each in blueprint.package.exports_of(_may_be_event)}
            nodes = (node for graph in blueprint.graphs if not graph.is_leftover for node in graph.nodes_of(*classes))
            memo[key] = {name: node for node in sorted(nodes, key=lambda each: each.is_enabled) for name in _keys(node)}
        self._events: dict[str, Node] = memo[key]

    def note(self, node: Node) -> None:
        self._events.update(dict.fromkeys(_keys(node), node))

    def find(self, name: str) -> Node | None:
        """By function name, by `Component.Dispatcher`, or by the path of an Input Action."""
        node = self._events.get(fold(name))
        return node if node and node.exists and fold(name) in _keys(node) else None

    def is_free(self, name: str) -> bool:
        """Whether no event, graph, variable, component or Timeline has this name."""
        blueprint = self.blueprint
        member = blueprint.declaration(name) or blueprint.component(name)
        is_graph = isinstance(blueprint.package.child(blueprint.export, name), Export)
        return not (self.find(name) or is_graph or member or named(blueprint.timelines, name))

    def free_name(self, base: str) -> str:
        memo, key = self.blueprint.package.memo, (EventIndex, base)
        while not self.is_free(name := f"{base}_{memo.setdefault(key, 0)}"):
            memo[key] += 1
        return name


def _may_be_event(class_name: str) -> bool:
    return "Event" in class_name or class_name == "K2Node_EnhancedInputAction"


def _keys(node: Node) -> Iterator[str]:
    kind = node.class_name
    if kind == "K2Node_Event":
        yield fold(node.reference("EventReference").name)
    elif kind == "K2Node_ComponentBoundEvent":
        yield fold(f"{node.get('ComponentPropertyName')}.{node.get('DelegatePropertyName')}")
    elif kind == "K2Node_ActorBoundEvent" and (actor := node.get("EventOwner")):
        yield fold(f"{actor.name}.{node.get('DelegatePropertyName')}")
    elif kind == "K2Node_WidgetAnimationEvent":
        yield fold(f"{node.get('AnimationPropertyName')}.{node.get('Action', 'Started').rpartition(':')[2]}")
    elif kind == "K2Node_EnhancedInputAction" and (action := node.get("InputAction")):
        yield fold(action.path)
    if "Event" in kind and (name := node.get("CustomFunctionName")):
        yield fold(name)
