"""What a Patch of an animation graph must leave true, and what it warns of."""

from loomle_blueprint.api import Graph, Node, animation, side_effects
from loomle_core.api import Export, SalError
from loomle_graph.animation import machines, sharing
from loomle_graph.animation.checks import check_machine
from loomle_graph.animation.settings import AUTOMATIC
from loomle_graph.edits.editing import Patch

_IGNORED = "validation.value_overridden"
_INERTIAL = ("AnimGraphNode_Inertialization", "AnimGraphNode_DeadBlending")


def conclude(patch: Patch, graph: Graph) -> None:
    owner = graph.export.outer
    if graph.animation_role == "machine":
        _conclude_machine(patch, graph)
    elif isinstance(owner, Export) and owner.class_name == animation.TRANSITION:
        transition = Node(owner, graph.blueprint)
        if transition.get(AUTOMATIC):
            patch.out.warn(_IGNORED, f"This rule is not used while its transition has {AUTOMATIC}.")
        if sharers := sharing.rule_sharers(transition):
            patch.effect(f"this rule is shared by {len(sharers) + 1} transitions")


def _conclude_machine(patch: Patch, machine: Graph) -> None:
    entry, touched = machines.entry_node(machine), set(patch.touched)
    before = machine.package.originals.get(entry.export) if entry else None
    if (
        before
        and animation.linked_nodes(before, True)
        and machines.states(machine)
        and not machines.first_state(machine)
    ):
        message = f"This would leave {machine.name} without a first state, so that it plays nothing."
        raise SalError(side_effects.CODE, message, suggestion="Add a line such as `set g.Idle.entry = true`.")
    for fault in check_machine(machine):
        if fault.node in touched and fault.node and fault.node.class_name != animation.ENTRY:
            text = f"{patch.opened.kinds.of(fault.node).title()}: {fault.text}"
            if fault.severity == "error":
                raise SalError(machines.INVALID, text)
            patch.out.warn(_IGNORED, text)
    for node in filter(touched.__contains__, machine.nodes_of(animation.TRANSITION)):
        if node.get("CustomBlendCurve") and not str(node.get("BlendMode")).endswith("Custom"):
            patch.out.warn(_IGNORED, "A CustomBlendCurve is used only with `BlendMode: Custom`.")
        if str(node.get("LogicType")).endswith("Inertialization") and not node.package.exports_of(
            _INERTIAL.__contains__
        ):
            message = "The pose snaps unless an Inertialization node follows this machine, and this Blueprint has none."
            patch.out.warn(_IGNORED, message)
