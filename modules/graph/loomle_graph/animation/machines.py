"""Adding and linking state machines, states and transitions."""

from loomle_blueprint.api import Graph, Node, NodeKinds, animation, wiring
from loomle_core.api import OBJECT, Export, Guid, Pin, PinType, SalError, fold, matching, property_types, sal
from loomle_graph.animation import forms
from loomle_graph.animation.building import new_graph, new_node, new_pose_node, require_extension, store
from loomle_graph.animation.spelling import letters
from loomle_graph.edits.editing import Patch

INVALID = "validation.field_value_invalid"

_NOT_IN_NAMES = set("\"',.:|&!~\n\r\t@#(){}[]=;^%$`")
_LONGEST_NAME = 100


def add_machine(kinds: NodeKinds, graph: Graph, name: str, at: tuple[int, int]) -> Node:
    node = new_pose_node(kinds, graph, animation.MACHINE, at)
    _require_free_name(node, name)
    machine = new_graph(node, "AnimationStateMachineGraph", "AnimationStateMachineSchema", name)
    entry = new_node(machine, animation.ENTRY)
    entry.pins.append(Pin(entry.export, "Entry", Pin.OUTPUT, PinType("exec"), Guid.new("Entry")))
    store(machine.export, "EntryNode", OBJECT, entry.export)
    store(machine.export, "OwnerAnimGraphNode", OBJECT, node.export)
    require_extension(graph.blueprint, f"{forms.MODULE}.AnimBlueprintExtension_StateMachine")
    return node


def add_state(kinds: NodeKinds, machine: Graph, class_name: str, name: str, at: tuple[int, int]) -> Node:
    """A state, a conduit or an alias."""
    node = _with_pins(new_node(machine, class_name, at))
    _require_free_name(node, name)
    if class_name == animation.ALIAS:
        rename(node, name)
    elif class_name == animation.CONDUIT:
        add_rule(kinds, node, name)
    else:
        graph = new_graph(node, "AnimationStateGraph", "AnimationStateGraphSchema", name)
        store(graph.export, "MyResultNode", OBJECT, new_pose_node(kinds, graph, forms.STATE_RESULT).export)
    return node


def add_transition(edit: wiring.Edit, source: Node, target: Node) -> Node:
    (left, top), (right, bottom) = source.location, target.location
    node = new_node(source.graph, animation.TRANSITION, ((left + right) // 2, (top + bottom) // 2))
    add_rule(edit.kinds, _with_pins(node, Pin.HIDDEN))
    join(edit, node, source, is_target=False)
    join(edit, node, target, is_target=True)
    return node


def add_rule(kinds: NodeKinds, owner: Node, name: str = "Transition") -> Graph:
    schema = "AnimationConduitGraphSchema" if owner.class_name == animation.CONDUIT else "AnimationTransitionSchema"
    graph = new_graph(owner, "AnimationTransitionGraph", schema, name)
    store(graph.export, "MyResultNode", OBJECT, new_pose_node(kinds, graph, forms.RULE_RESULT).export)
    return graph


def _with_pins(node: Node, flags: int = 0) -> Node:
    for direction, name in enumerate(("In", "Out")):
        node.pins.append(Pin(node.export, name, direction, PinType("Transition"), Guid.new(name), flags=flags))
    return node


def _pin(node: Node, is_output: bool) -> Pin:
    return next(pin for pin in node.pins if pin.is_output == is_output)


def join(edit: wiring.Edit, transition: Node, state: Node, *, is_target: bool) -> None:
    """Attach one end of a transition to a state."""
    if animation.ends(transition.export)[not is_target] is state.export:
        raise SalError(INVALID, "No real file shows a transition from a state to itself. Add it in the Editor.")
    own = _pin(transition, is_target)
    edit.unlink_all(own)
    edit.link(*((own, _pin(state, False)) if is_target else (_pin(state, True), own)))


def is_single(alias: Node) -> bool:
    return not alias.get("bGlobalAlias") and len(list(alias.get("AliasedStateNodes", ()))) == 1


def entry_node(machine: Graph) -> Node | None:
    """The graph's `EntryNode` may name one that was deleted."""
    return next(iter(machine.nodes_of(animation.ENTRY)), None)


def first_state(machine: Graph) -> Export | None:
    entry = entry_node(machine)
    return next(iter(animation.linked_nodes(entry.export, True)), None) if entry else None


def start_in(edit: wiring.Edit, state: Node) -> None:
    owner, entry = state.graph.get("OwnerAnimGraphNode"), entry_node(state.graph)
    settings = owner.properties.get("Node") if owner else None
    if state.class_name == animation.ALIAS or entry is None:
        raise SalError(INVALID, "A machine cannot start in an alias." if entry else "This machine has no entry node.")
    if state.class_name == animation.CONDUIT and not (settings and settings.get("bAllowConduitEntryStates")):
        hint = "From Unreal 5 on, set `bAllowConduitEntryStates` on the machine's node first."
        raise SalError(INVALID, "This machine cannot start in a conduit.", suggestion=hint)
    edit.unlink_all(entry.pins[0])
    edit.link(entry.pins[0], _pin(state, False))


def inner_graph(node: Node) -> Graph:
    if graph := animation.bound_graph(node.export):
        return Graph(graph, node.blueprint)
    raise SalError(
        "capability.operation_unavailable", "It has lost its graph.", suggestion="Remove it and add it again."
    )


def result_pin(graph: Graph) -> Pin:
    """The input that a state's pose, or a rule's answer, goes to."""
    pins = (pin for node in graph.nodes_of(*animation.RESULTS) for pin in node.pins)
    if pin := next(pins, None):
        return pin
    raise SalError(
        "capability.operation_unavailable", f"{graph.title} has no result pin.", suggestion="Use the Editor."
    )


def rename(node: Node, name: str) -> None:
    _require_free_name(node, name)
    if node.class_name == animation.ALIAS:
        store(node.export, "StateAliasName", property_types.STR, name)
    else:
        node.package.move(inner_graph(node).export, node.export, name)


def _require_free_name(node: Node, name: str) -> None:
    if not name.strip() or len(name) > _LONGEST_NAME or _NOT_IN_NAMES & set(name):
        message = f"A name has 1 to {_LONGEST_NAME} characters: letters, digits, spaces and `_ - / +`."
        raise SalError(INVALID, message)
    is_machine = node.class_name == animation.MACHINE
    peers = node.package.exports_of(animation.MACHINE.__eq__) if is_machine else states(node.graph)
    taken = {fold(animation.state_name(each)) for each in peers if each is not node.export}
    if fold(name) in taken or fold(name) == "none":
        raise SalError(INVALID, f"The name `{name}` is taken.", suggestion="Give another `name`.")


def states(machine: Graph) -> list[Export]:
    return [each.export for each in machine.nodes_of(*animation.STATES)]


def players_in(state: Export) -> list[Export]:
    """The linked ones. The compiler drops the others."""
    inside = (each for each in state.package.subtree(state) if each.class_name in animation.ASSET_MEMBERS)
    return [each for each in inside if animation.linked_nodes(each, True)]


def state_given(patch: Patch, value: sal.Expr) -> Node:
    """A state of the open machine, from a reference or its name."""
    given, machine = patch.plain(value), patch.opened.graph
    found = node_called(machine, given) if isinstance(given, str) else given
    if isinstance(found, Node) and found.class_name in animation.STATES:
        return found
    names = list(map(animation.state_name, states(machine)))
    raise SalError(
        "resolution.object_not_found",
        f"{machine.name} has no state {sal.format_expr(value)}.",
        supported=names,
        suggestion=matching.did_you_mean(given, names) if isinstance(given, str) else None,
    )


def node_called(machine: Graph, name: str) -> Node | None:
    """A state by its name, or a transition as `Idle_to_Run`, if only one joins the two."""
    by_name = {animation.state_name(each.export): each for each in machine.nodes_of(*animation.STATES)}
    for spelling in (fold, letters):
        if len(found := [node for each, node in by_name.items() if spelling(each) == spelling(name)]) == 1:
            return found[0]
    transitions = machine.nodes_of(animation.TRANSITION)
    found = [each for each in transitions if letters(transition_alias(each)) == letters(name)]
    if found[1:]:
        ids = [f"@{each.id[:8]}" for each in found]
        message = f"{len(found)} transitions are called {name}."
        raise SalError("resolution.identity_conflict", message, matches=ids, suggestion="Name one by its id.")
    return found[0] if found else entry_node(machine) if fold(name) == "entry" else None


def transition_alias(transition: Node) -> str:
    return " to ".join(map(animation.state_name, animation.ends(transition.export)))
