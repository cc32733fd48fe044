"""Checking whether two pins can be linked."""

from loomle_blueprint.kinds import NodeKind, NodeKinds, PinSpec, Undeclared, WireType
from loomle_blueprint.kinds.calls import CallFunction
from loomle_blueprint.kinds.containers import Select
from loomle_blueprint.kinds.delegates import DispatcherNode
from loomle_blueprint.kinds.operators import PromotableOperator
from loomle_blueprint.kinds.pin_specs import OPERAND
from loomle_blueprint.model import animation, is_exec
from loomle_blueprint.wiring import promotion, wildcards
from loomle_blueprint.wiring.edit import name_of
from loomle_blueprint.wiring.pin_types import concrete, type_of
from loomle_blueprint.wiring.rules import ALLOWED, Verdict, compare, conversion, refused
from loomle_blueprint.wiring.saved_links import is_proven_by_saved_link
from loomle_blueprint.wiring.signatures import compare_signatures
from loomle_core.api import Pin, PinType


def judge(kinds: NodeKinds, source: Pin, destination: Pin) -> Verdict:
    """What `connect` would do, given that wildcards resolve and operators change their types. Changes nothing."""
    if problem := _why_not_linkable(source, destination):
        return problem
    verdict = judge_as_typed(kinds, source, destination)
    if verdict == ALLOWED or is_exec(source) or is_exec(destination):
        return verdict
    if promotion.plan_link(kinds, source, destination) or _takes_as_index(kinds, destination, type_of(source)):
        return ALLOWED
    if wildcards.widens(kinds, source, destination):
        return ALLOWED
    if verdict.state != "refused":
        return verdict
    if through := conversion(kinds.workspace.reflection, type_of(source), type_of(destination)):
        return Verdict("converted", conversion=through)
    if wildcards.retypable_end(kinds, source, destination):
        return ALLOWED
    if not verdict.advice and any(wildcards.declaration(kinds, each) for each in (source, destination)):
        return verdict._replace(advice="A wildcard keeps its type until its node's other links and values are gone.")
    return verdict


def judge_as_typed(kinds: NodeKinds, source: Pin, destination: Pin) -> Verdict:
    """Whether two pins can be linked directly, with the types they have now. This is the test of an existing link."""
    given, wanted = type_of(source), type_of(destination)
    if given.is_wildcard or wanted.is_wildcard:
        return wildcards.judge_open(kinds, source, destination)
    if given.category == wanted.category == "delegate":
        verdict = compare_signatures(kinds, source, wanted)
    else:
        is_each = given.container == PinType.ARRAY and not wanted.container and takes_many_targets(kinds, destination)
        verdict = compare(kinds.workspace.reflection, given.element if is_each else given, wanted)
    return ALLOWED if verdict.state == "undecidable" and is_proven_by_saved_link(source, destination) else verdict


def takes_many_targets(kinds: NodeKinds, pin: Pin) -> bool:
    """Whether this is the Target of a call, or of a dispatcher node, that runs once for each object wired in."""
    if pin.name != "self" or pin.is_output:
        return False
    kind = kinds.of_pin(pin)
    try:
        return isinstance(kind, DispatcherNode) or (isinstance(kind, CallFunction) and kind.takes_many_targets)
    except Undeclared:
        return all(is_exec(each) for each in kind.node.pins if each.is_output)


def fits(kinds: NodeKinds, pin: Pin, future: NodeKind, declared: PinSpec) -> Verdict:
    """The verdict on linking a pin to one of `future.pins()`, for a node that is yet to be made."""
    if declared.is_hidden or declared.is_output == pin.is_output:
        return refused("it is hidden, or on the same side")
    known, reflection = type_of(pin), kinds.workspace.reflection
    if declared.tie == OPERAND and isinstance(future, PromotableOperator) and not known.is_wildcard:
        inputs, results = ({}, [known]) if declared.is_output else ({declared.name: known}, [])
        planned = promotion.plan(future, inputs, results)
        return ALLOWED if planned else refused(f"{future.spec.member} is not defined for {known}")
    if declared.type.is_wildcard:
        return wildcards.judge_shape(future, declared, known)
    if known.is_wildcard:
        tied = wildcards.declaration(kinds, pin)
        return wildcards.judge_shape(kinds.of_pin(pin), tied, declared.type) if tied else refused("it has no type")
    other = concrete(declared.type, future.own_class)
    given, wanted = (known, other) if pin.is_output else (other, known)
    verdict = compare(reflection, given, wanted)
    through = verdict.state == "refused" and conversion(reflection, given, wanted)
    return Verdict("converted", conversion=through) if through else verdict


def _why_not_linkable(source: Pin, destination: Pin) -> Verdict | None:
    if source.is_output == destination.is_output:
        return refused(f"both are {'outputs' if source.is_output else 'inputs'}")
    if not source.is_output:
        return refused("a link goes from an output to an input", "Swap the two pins.")
    if source.node is destination.node:
        return refused("both are on one node")
    if source.node.outer is not destination.node.outer:
        return refused("they are in different graphs")
    scripted = (
        pin.node.class_name.startswith("K2Node") and pin.node.class_name != "K2Node_Knot"
        for pin in (source, destination)
    )
    if (animation.is_pose(source) or animation.is_pose(destination)) and any(scripted):
        return refused("a pose goes only from one animation node to another")
    if animation.is_pose(source) and animation.feeds(destination.node, source.node):
        return refused("the pose would flow in a circle")
    for pin in (source, destination):
        if pin.sub_pins:
            return refused(f"{name_of(pin)} is split", "Link its parts, or recombine it.")
        if pin.flags & Pin.ORPHANED:
            return refused(f"{name_of(pin)} no longer exists in its node's declaration")
        if pin.flags & Pin.NOT_CONNECTABLE:
            return refused(f"{name_of(pin)} takes no links")
        if pin.flags & Pin.HIDDEN and not pin.links and not _is_self_to_own_variable(source, destination):
            return refused(f"{name_of(pin)} is hidden", _HIDDEN_TARGET if pin.name == "self" else "")
    return None


def _is_self_to_own_variable(source: Pin, destination: Pin) -> bool:
    """The Editor makes this needless link when a variable's node is dragged out of Self."""
    is_variable = destination.node.class_name in ("K2Node_VariableGet", "K2Node_VariableSet")
    return source.node.class_name == "K2Node_Self" and is_variable and destination.name == "self"


_HIDDEN_TARGET = "This node is static or works on self. For another object, take the entry that has a Target pin."


def _takes_as_index(kinds: NodeKinds, pin: Pin, kind: WireType) -> bool:
    is_index = pin.name == "Index" and not kind.container and kind.category in ("bool", "byte", "int")
    return is_index and isinstance(kinds.of_pin(pin), Select)
