"""What `outline` shows of state machines and pose nodes."""

import re
from collections.abc import Iterator

from loomle_blueprint.api import Graph, Node, NodeKinds, animation
from loomle_core.api import Name, Properties, StableRef, drawing, sal
from loomle_graph.animation import forms, machines
from loomle_graph.animation.rule_reading import rule_text
from loomle_graph.animation.settings import AUTOMATIC, FUNCTIONS, NOTIFIES, SETTINGS
from loomle_graph.model.node_graph import BlueprintGraph

_TAGS = {
    animation.STATE: "state",
    animation.CONDUIT: "conduit",
    animation.ALIAS: "alias",
    animation.TRANSITION: "transition",
}


class PoseGraph(BlueprintGraph):
    def title(self, node: Node) -> str:
        """A player's asset is among its fields."""
        asset = animation.played_asset(node.export)
        return asset.name if asset else super().title(node)

    def fields(self, node: Node) -> dict[str, object]:
        return details(self._kinds, node) | super().fields(node)


def machine_outline(kinds: NodeKinds, machine: Graph) -> Iterator[drawing.OutlineEntry]:
    """The first state leads. Each is followed by the transitions that leave it, in the order that they are tried."""
    graph, first = BlueprintGraph(machine, kinds), machines.first_state(machine)
    ordered: dict[Node, None] = {}
    for state in sorted(
        machine.nodes_of(*animation.STATES), key=lambda each: (each.export is not first, each.location)
    ):
        leaving = (Node(each, machine.blueprint) for each in animation.linked_nodes(state.export, True))
        ordered |= dict.fromkeys([state, *sorted(leaving, key=lambda each: each.get("PriorityOrder", 1))])
    ordered |= dict.fromkeys(each for each in machine.nodes if each.class_name != animation.ENTRY)
    for node in ordered:
        is_transition = node.class_name == animation.TRANSITION
        title, id = graph.title(node), graph.id_of(node)
        alias = re.sub("_+", "_", sal.alias_for(machines.transition_alias(node) if is_transition else title))
        fields = {
            "id": StableRef((id,)),
            "name": None if is_transition or alias == title else title,
            **details(kinds, node),
            **graph.fields(node),
        }
        shown = {name: value for name, value in fields.items() if value is not None}
        layout: dict[str, object] = {"at": node.location, "size": node.size}
        yield drawing.OutlineEntry(id, alias, _TAGS.get(node.class_name) or graph.tag(node), shown, layout, [])


def details(kinds: NodeKinds, node: Node) -> dict[str, object]:
    """What the node does, under the names that `set` takes. Defaults are left out."""
    found: dict[str, object] = {}
    inner = animation.bound_graph(node.export) if node.class_name in _TAGS else None
    if node.class_name == animation.TRANSITION:
        found["from"], found["to"] = map(animation.state_name, animation.ends(node.export))
    elif node.class_name in animation.STATES and machines.first_state(node.graph) is node.export:
        found["entry"] = True
    if node.class_name == animation.ALIAS:
        found["states"] = list(map(animation.state_name, node.get("AliasedStateNodes", ()))) or None
    elif inner and node.class_name == animation.STATE:
        graph = Graph(inner, node.blueprint)
        found |= _contents(kinds, graph)
        for result in graph.nodes_of(forms.STATE_RESULT):
            found |= {name: result.reference(name).name for name in FUNCTIONS if name in result.properties}
    elif inner:
        rule = rule_text(kinds, Graph(inner, node.blueprint))
        found["rule"] = None if rule == "False" and node.get(AUTOMATIC) else rule
    if asset := animation.played_asset(node.export):
        found["animation"] = _path(asset.path)
    members = node.get("Node") if node.class_name in forms.SETTINGS else None
    members = Properties([*(members or ()), *node.get("SyncGroup", ())])  # Unreal 4 keeps the group beside `Node`
    for stored, settings in ((node.properties, SETTINGS), (members, forms.SETTINGS)):
        found |= {each.name: _shown(stored.get(each.name)) for each in settings.get(node.class_name, ())}
    for name in NOTIFIES.get(node.class_name, ()):
        found[name] = (node.get(name) or Properties()).get("NotifyName")
    if node.class_name == animation.TRANSITION:
        profile = (node.get("BlendProfileWrapper") or node.properties).get("BlendProfile")
        curve = node.get("CustomBlendCurve")
        found |= {"CustomBlendCurve": curve and _path(curve.path), "BlendProfile": profile and profile.name}
        found |= {name: node.get(name) for name in ("SharedRulesName", "SharedCrossfadeName")}
    found["bound"] = {pin: ".".join(path) for pin, path in animation.bindings(node.export).items()} or None
    return {name: value for name, value in found.items() if value is not None}


def _contents(kinds: NodeKinds, graph: Graph) -> dict[str, object]:
    """The asset of a state's only player, and else all that it takes a pose from."""
    sources = [node for node in graph.nodes if _is_pose_source(node)]
    assets = [animation.played_asset(node.export) for node in sources]
    if len(assets) == 1 and assets[0]:
        return {"animation": _path(assets[0].path)}
    names = (asset.name if asset else kinds.of(node).title() for node, asset in zip(sources, assets, strict=True))
    return {"plays": list(dict.fromkeys(names))}


def _is_pose_source(node: Node) -> bool:
    poses = [pin for pin in node.pins if animation.is_pose(pin)]
    is_used = any(pin.is_output and pin.links for pin in poses)
    return is_used and (all(pin.is_output for pin in poses) or node.class_name in animation.ASSET_MEMBERS)


def _path(path: str) -> str:
    return path.partition(".")[0]


def _shown(value: object) -> object:
    if isinstance(value, float):
        return float(f"{value:.6g}")
    return Name(value.rpartition("::")[2]) if isinstance(value, str) and "::" in value else value
