"""Implementing a function that a parent or an interface declares."""

from itertools import pairwise

from loomle_blueprint.edits.graphs import add_graph
from loomle_blueprint.edits.parent_calls import PARENT_CALL, keep_parent
from loomle_blueprint.kinds import NodeKinds, NodeSpec
from loomle_blueprint.model import Blueprint, Graph, Interface, Node, is_exec, linked_pins, named
from loomle_blueprint.model.storage import store
from loomle_blueprint.wiring import Edit, connect, remove_node, spawn
from loomle_core.api import INT, Pin, SalError, Workspace, property_types, reflected

_ROW_HEIGHT = 208


def can_be_event(function: reflected.Function) -> bool:
    needs_graph = (
        function.flags & (reflected.FUNC.Const | reflected.FUNC.Static | reflected.FUNC.BlueprintPure)
        or "ForceAsFunction" in function.meta
    )
    return not needs_graph and not any(each.is_output for each in function.parameters)


def add_event(workspace: Workspace, page: Graph, function: reflected.Function) -> Node:
    """Add an event node below everything that the event graph holds."""
    bottom = max((node.location[1] + (node.size or (0, _ROW_HEIGHT))[1] for node in page.nodes), default=-_ROW_HEIGHT)
    spec = NodeSpec("K2Node_Event", function.owner, function.name)
    edit = Edit(NodeKinds(workspace))
    event = spawn(edit, spec, page, (0, (bottom + _ROW_HEIGHT) // 16 * 16))
    keep_parent(edit, event)
    return event


def is_placeholder(event: Node) -> bool:
    """Whether it is a disabled event that the Editor placed, with at most its own parent call after it."""
    nodes = {event, *_linked_to(event)}
    is_alone = all(_linked_to(node) <= nodes and (node == event or node.class_name == PARENT_CALL) for node in nodes)
    return is_alone and not any(node.is_enabled or node.get("bUserSetEnabledState") for node in nodes)


def remove_placeholder(workspace: Workspace, event: Node) -> None:
    edit = Edit(NodeKinds(workspace))
    for node in (*_linked_to(event), event):
        remove_node(edit, node)


def _linked_to(node: Node) -> set[Node]:
    return {Node.holding(other) for pin in node.pins for other in linked_pins(pin)}


def add_override(
    workspace: Workspace, blueprint: Blueprint, function: reflected.Function, interface: Interface | None = None
) -> Graph:
    """Add a graph that calls the parent's version, if there is one, so that nothing behaves differently yet."""
    if function.flags & reflected.FUNC.Net and can_be_event(function):
        message = f"{function.name} is replicated, so it can only be an event."
        raise SalError("capability.operation_unavailable", message)
    if interface:
        graph = add_graph(blueprint, function.name, None, bAllowDeletion=False)
        store(graph.export, "InterfaceGuid", property_types.GUID, function.guid)
        interface.record["Graphs"].append(graph.export)
    else:
        graph = add_graph(blueprint, function.name, "FunctionGraphs")
    edit = Edit(NodeKinds(workspace))
    chain = [spawn(edit, NodeSpec("K2Node_FunctionEntry", function.owner, function.name), graph, (0, 0))]
    store(chain[0].export, "ExtraFlags", INT, function.flags & (reflected.FUNC.Const | reflected.FUNC.BlueprintPure))
    if not interface and _is_implemented_above(workspace, blueprint, function):
        chain.append(spawn(edit, NodeSpec(PARENT_CALL, function.owner, function.name), graph, (320, 0)))
    if any(each.is_output for each in function.parameters):
        chain.append(spawn(edit, NodeSpec("K2Node_FunctionResult"), graph, (320 * len(chain), 0)))
    running = [node for node in chain if any(map(is_exec, node.pins))]
    for before, after in pairwise(running):
        connect(edit, _pins(before, True, True)[0], _pins(after, False, True)[0])
    for before, after in pairwise(chain):
        for output in _pins(before, True, False):
            if taker := named(_pins(after, False, False), output.name):
                connect(edit, output, taker)
    return graph


def _pins(node: Node, outputs: bool, execution: bool) -> list[Pin]:
    return [pin for pin in node.pins if (pin.is_output, is_exec(pin)) == (outputs, execution)]


def _is_implemented_above(workspace: Workspace, blueprint: Blueprint, function: reflected.Function) -> bool:
    parents = workspace.reflection.ancestors(blueprint.parent_class.path) if blueprint.parent_class else []
    scripted = any(not each.is_native and named(each.functions, function.name) for each in parents)
    # Only a header tells a native event with a body from one without, and calling the latter does no harm.
    may_be_native = function.owner.startswith("/Script/") and function.origin.source != "header"
    return scripted or may_be_native or bool(function.flags & reflected.FUNC.Native)
