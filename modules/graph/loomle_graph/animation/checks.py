"""What Unreal's compiler says about state machines and players."""

from collections.abc import Iterator

from loomle_blueprint.api import Blueprint, Graph, Message, Node, animation
from loomle_core.api import Workspace, objects
from loomle_graph.animation import forms, machines
from loomle_graph.animation.settings import AUTOMATIC


def check_animation(workspace: Workspace, blueprint: Blueprint) -> Iterator[Message]:
    if blueprint.export.class_name != "AnimBlueprint" or blueprint.package.version.engine < (4, 15):
        return
    for graph in (each for each in blueprint.graphs if not each.is_leftover):
        if graph.animation_role == "machine":
            yield from check_machine(graph)
        elif graph.animation_role == "pose" and blueprint.get("TargetSkeleton"):
            yield from _check_players(graph)


def check_machine(machine: Graph) -> Iterator[Message]:
    if machines.first_state(machine) is None:
        text = f"{machine.name} has no first state, so it plays nothing. Set `entry` on one."
        yield Message("no_entry_state", text, machines.entry_node(machine), severity="warning")
    for node in machine.nodes_of(animation.TRANSITION, animation.CONDUIT):
        rule = animation.bound_graph(node.export)
        if rule and not node.get(AUTOMATIC) and is_never_true(Graph(rule, machine.blueprint)):
            yield Message("never_taken", "It is never taken. Give it a `rule`.", node, severity="warning")
        if rule and node.class_name == animation.TRANSITION:
            yield from _check_timed_players(node, Graph(rule, machine.blueprint))
    for alias in machine.nodes_of(animation.ALIAS):
        if animation.linked_nodes(alias.export, False) and not machines.is_single(alias):
            yield Message("alias_entered", "A transition enters it, so it must stand for exactly one state.", alias)


def _check_timed_players(transition: Node, rule: Graph) -> Iterator[Message]:
    """The compiler finds a Transition Rule Getter's player among those of the state that it has just compiled."""
    state = animation.ends(transition.export)[0]
    if state is None or transition.get("bSharedRules"):
        return
    for getter in rule.nodes_of(forms.RULE_GETTER, forms.GETTER):
        player = getter.get("AssociatedAnimAssetPlayerNode") or getter.get("SourceNode")
        is_used = (
            player and player.class_name in animation.ASSET_MEMBERS and animation.linked_nodes(getter.export, True)
        )
        if is_used and player not in machines.players_in(state):
            text = f"Its rule times a player that {animation.state_name(state)} does not play. Set `rule` again."
            is_fatal = getter.class_name == forms.RULE_GETTER
            yield Message("timed_player", text, transition, severity="error" if is_fatal else "warning")


def is_never_true(rule: Graph) -> bool:
    pins = [pin for node in rule.nodes_of(*animation.RESULTS) for pin in node.pins]
    return not any(pin.links or pin.default_value.lower() == "true" or animation.bindings(pin.node) for pin in pins)


def _check_players(graph: Graph) -> Iterator[Message]:
    for player in graph.nodes_of(*animation.ASSET_MEMBERS):
        has_pin = objects.named(player.pins, animation.ASSET_MEMBERS[player.class_name])
        has_function = any(
            player.get(each) for each in ("InitialUpdateFunction", "BecomeRelevantFunction", "UpdateFunction")
        )
        if not (animation.played_asset(player.export) or has_pin or has_function) and animation.linked_nodes(
            player.export, True
        ):
            yield Message("no_animation", "It plays nothing. Set its `animation`.", player, severity="warning")
