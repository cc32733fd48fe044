"""What decides whether some nodes mean the same inside a function as outside one."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from loomle_blueprint.kinds import NodeKind, NodeKinds, Undeclared
from loomle_blueprint.kinds.macros import MacroInstance
from loomle_blueprint.model import Graph, Node, is_exec, linked_pins
from loomle_core.api import Export, Pin, SalError, fold

_REMEMBERING = ("K2Node_MultiGate", "K2Node_DoOnceMultiInput", "K2Node_TemporaryVariable")
_REMEMBERING_MACROS = ("doonce", "do n", "flipflop", "gate")
_STATELESS_LIBRARIES = ("KismetMathLibrary", "KismetStringLibrary", "KismetTextLibrary")


def refusal(kinds: NodeKinds, node: Node, problem: str, hint: str | None = None) -> SalError:
    message = f"{kinds.of(node).title()} (@{node.id[:8]}) {problem}."
    return SalError("validation.restructure_invalid", message, suggestion=hint)


def exec_outputs(node: Export) -> list[Pin]:
    return [pin for pin in node.pins if pin.is_output and is_exec(pin) and not pin.flags & Pin.ORPHANED]


class End(NamedTuple):
    """An exec output where execution leaves some nodes, or stops."""

    pin: Pin
    is_last: bool
    """Nothing of these nodes runs after it, as a later output of a Sequence or the rest of a loop would."""


def ends_from(kinds: NodeKinds, start: Pin, inside: Collection[Export]) -> Iterator[End]:
    """Follow execution from an exec input for as long as it stays inside."""
    pending, seen = [(start.node, True)], set()
    while pending:
        if (state := pending.pop()) in seen:
            continue
        seen.add(state)
        node, is_last = state
        outputs = exec_outputs(node)
        resuming = _resuming(kinds.of_pin(outputs[0]), outputs) if outputs else []
        for pin in outputs:
            ends_here = is_last and all(pin is not each for each in resuming)
            following = [each.node for each in linked_pins(pin) if each.node in inside]
            pending += [(each, ends_here) for each in following]
            if not following:
                yield End(pin, ends_here)


def _resuming(kind: NodeKind, outputs: list[Pin]) -> list[Pin]:
    """The outputs after which the node goes on to another."""
    if kind.node.class_name == "K2Node_ExecutionSequence":
        last = next((pin for pin in reversed(outputs) if pin.links), outputs[0])
        return [pin for pin in outputs if pin is not last]
    is_opaque = kind.node.class_name == "K2Node_Composite" or (isinstance(kind, MacroInstance) and kind.destination())
    if is_opaque and not kind.spec.owner.startswith("/Engine/") and len(outputs) > 1:
        return outputs
    return [pin for pin in outputs if fold(pin.name).replace(" ", "") == "loopbody"]


def why_not_in_function(kinds: NodeKinds, node: Node, entered: frozenset[Graph] = frozenset()) -> str | None:
    """Why the node would act otherwise in a function, which returns at once and forgets everything."""
    kind = kinds.of(node)
    names = {fold(pin.name) for pin in node.pins}
    if "latentinfo" in names or (len(exec_outputs(node.export)) > 1 and _waits(kind)):
        return "is latent, and a function cannot wait"
    is_standard = isinstance(kind, MacroInstance) and kind.spec.owner.startswith("/Engine/")
    if node.class_name in _REMEMBERING or (is_standard and fold(kind.spec.member) in _REMEMBERING_MACROS):
        return "keeps state between runs, which a function forgets"
    if is_standard or node.class_name not in ("K2Node_MacroInstance", "K2Node_Composite"):
        return None
    inner = kind.destination()
    if inner is None:
        return "leads to a graph that cannot be read"
    problems = (why_not_in_function(kinds, each, entered | {inner}) for each in inner.nodes if inner not in entered)
    return next((f"holds a node that {each}" for each in problems if each), None)


def _waits(kind: NodeKind) -> bool:
    is_task = "ProxyFactoryClass" in kind.node.properties or hasattr(kind, "factory")
    others = ("K2Node_LoadAsset", "K2Node_Timeline", "K2Node_PlayAnimation")
    return is_task or not kind.is_known or kind.node.class_name.startswith(others)


def why_misplaced(kinds: NodeKinds, node: Node) -> str | None:
    """Why a node that was put into a graph cannot be there."""
    try:
        return kinds.of(node).why_not()
    except Undeclared as error:
        return str(error) if error.missing else None


def is_changed_through(pin: Pin) -> bool:
    """Whether an input's node writes to the variable that is wired into it."""
    is_array_edit = pin.node.class_name == "K2Node_CallArrayFunction" and pin.name == "TargetArray"
    is_written = pin.type.is_reference and (not pin.type.is_const or bool(pin.type.container))
    return bool(exec_outputs(pin.node)) and (is_array_edit or is_written)


def evaluated_with(pin: Pin) -> Iterator[Export]:
    """From an output, the nodes that compute it; from an input, those that use it. Both stop at impure ones."""
    pending, seen = [pin.node], set()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            onward = (
                [] if any(map(is_exec, node.pins)) else [each for each in node.pins if each.is_output != pin.is_output]
            )
            pending += [other.node for each in onward for other in linked_pins(each)]


def run_after(kinds: NodeKinds, starts: list[Export], inside: Collection[Export]) -> set[Export]:
    """The nodes inside that may run after one of `starts`. Beside a loop or a Sequence, any may."""
    if any(_resuming(kinds.of_pin(pins[0]), pins) for pins in map(exec_outputs, inside) if pins):
        return set(inside)
    found, pending = set[Export](), list(starts)
    while pending:
        following = {other.node for pin in exec_outputs(pending.pop()) for other in linked_pins(pin)}
        pending += (new := [each for each in following - found if each in inside])
        found.update(new)
    return found


def goes_stale(kinds: NodeKinds, source: Pin, destinations: list[Pin], inside: Collection[Export]) -> bool:
    """Whether an input comes from the nodes themselves, or reads a variable that they change before they use it."""
    sources = list(evaluated_with(source))
    read = _variables_in(sources, "K2Node_VariableGet")
    writers = [each for each in inside if read & _variables_in([each], "K2Node_VariableSet")]
    if not any(map(is_changed_through, destinations)):  # otherwise it is passed by reference
        writers += [each for each in inside if read & _changed_in_place(each)]
    users = {user for pin in destinations for user in evaluated_with(pin)}
    return any(each in inside for each in sources) or bool(writers and users & run_after(kinds, writers, inside))


def _changed_in_place(node: Export) -> set[str]:
    givers = (other for pin in node.pins if not pin.is_output and is_changed_through(pin) for other in linked_pins(pin))
    return _variables_in([each for pin in givers for each in evaluated_with(pin)], "K2Node_VariableGet")


def _variables_in(nodes: list[Export], class_name: str) -> set[str]:
    used = (each.properties["VariableReference"] for each in nodes if each.class_name == class_name)
    return {fold(each.get("MemberName", "")) for each in used}


def is_read_later(source: Pin, destinations: list[Pin], exits: list[Pin]) -> bool:
    """Whether a pure value that can change is used by any but the node that runs right after `exits`, and only then."""
    if not any(map(_reads_state, evaluated_with(source))):
        return False
    entered = (pin for each in exits for pin in linked_pins(each))
    only_next = {
        pin.node
        for pin in entered
        if pin.node.class_name not in ("K2Node_MacroInstance", "K2Node_Composite")  # a loop reads it again
        and all(any(other is each for each in exits) for other in linked_pins(pin))
    }
    users = (user for pin in destinations for user in evaluated_with(pin))
    return any(any(map(is_exec, each.pins)) and each not in only_next for each in users)


def _reads_state(node: Export) -> bool:
    if any(map(is_exec, node.pins)):
        return False
    called = node.properties.get("FunctionReference")
    if called is None:
        return node.class_name == "K2Node_VariableGet"
    library = called.get("MemberParent")
    return not library or library.name not in _STATELESS_LIBRARIES or "Random" in called.get("MemberName", "")
