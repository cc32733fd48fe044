"""Resolving wildcard pins from their links, and making them wildcards again when no link or value is left."""

from collections.abc import Collection

from loomle_blueprint.kinds import NodeKind, NodeKinds, PinSpec, WireType
from loomle_blueprint.kinds.flow import Knot
from loomle_blueprint.kinds.pin_specs import VALUE, WHOLE
from loomle_blueprint.model import Node, is_exec, linked_pins
from loomle_blueprint.wiring.edit import Edit, name_of
from loomle_blueprint.wiring.pin_types import type_of
from loomle_blueprint.wiring.rules import ALLOWED, Verdict, compare, refused
from loomle_blueprint.wiring.values import Value, has_value, start_value
from loomle_core.api import Export, Pin, PinType

_GATHERING = ("K2Node_MakeArray", "K2Node_MakeSet", "K2Node_Select")


def declaration(kinds: NodeKinds, pin: Pin) -> PinSpec | None:
    """The declaration of a wildcard pin, resolved or not. None for any other pin."""
    return next((declared for each, declared in kinds.of_pin(pin).ties() if each is pin), None)


def judge_shape(kind: NodeKind, declared: PinSpec, other: WireType) -> Verdict:
    """Whether a wildcard could become the type of another pin."""
    if declared.tie != WHOLE and declared.type.container != other.container:
        wanted = ("a single value", "an array", "a set", "a map")[declared.type.container]
        return refused(f"{declared.name} is {wanted}, and {other} is not")
    if not other.is_wildcard and not kind.admits(other):
        return refused(f"{declared.name} cannot be {'execution' if other.category == 'exec' else other}")
    return ALLOWED


def judge_open(kinds: NodeKinds, source: Pin, destination: Pin) -> Verdict:
    """Check a link with an unresolved wildcard at one end or both."""
    given, wanted = type_of(source), type_of(destination)
    for pin, own, other in ((destination, wanted, given), (source, given, wanted)):
        if not own.is_wildcard:
            continue
        kind = kinds.of_pin(pin)
        declared = declaration(kinds, pin)
        if declared is None and kind.graph.root.listed_in != "MacroGraphs":
            return Verdict("undecidable", f"it is not known how {kind.title()} resolves its wildcard {name_of(pin)}")
        declared = declared or PinSpec(pin.name, pin.is_output, own, tie="" if own.container else WHOLE)
        is_open_knot = other.is_wildcard and not other.container
        if not is_open_knot and (verdict := judge_shape(kind, declared._replace(type=own), other)) != ALLOWED:
            return verdict
    if given.value and wanted.value:  # one half of a map may be resolved already
        for one, other in ((given.element, wanted.element), (given.value, wanted.value)):
            if (
                not (one.is_wildcard or other.is_wildcard)
                and compare(kinds.workspace.reflection, one, other) != ALLOWED
            ):
                return refused(f"{given} is not {wanted}")
    return ALLOWED


def resolve(edit: Edit, source: Pin, destination: Pin) -> list[Pin]:
    """After a new link: give each wildcard that it reaches the type from the other end. Returns those pins."""
    resolved = []
    pending = [(destination, source), (source, destination)]
    while pending:
        pin, far_end = pending.pop(0)
        own, learned = WireType.of(pin.type), type_of(far_end)
        # A reroute node shows the type of what feeds it, even when it has one.
        if pin.node.class_name in Knot.classes and far_end.type.subcategory == "self":
            learned = WireType.of(far_end.type)
        is_fed = pin.node.class_name in Knot.classes and not pin.is_output and not learned.is_wildcard
        if own.is_wildcard or (is_fed and own[:5] != learned[:5]):
            for changed in adopt(edit, pin, learned):
                pending += [(other, changed) for other in linked_pins(changed) if other is not far_end]
                resolved.append(changed)
    return resolved


def widens(kinds: NodeKinds, source: Pin, destination: Pin) -> bool:
    """Whether a node that gathers objects can take the more general class of a new one."""
    given, wanted, reflection = type_of(source), type_of(destination), kinds.workspace.reflection
    if destination.node.class_name not in _GATHERING or compare(reflection, wanted, given) != ALLOWED:
        return False
    ties = kinds.of_pin(destination).ties()
    tie = next((declared.tie for pin, declared in ties if pin is destination), None)
    outputs = (pin for pin, declared in ties if pin.is_output and declared.tie == tie)
    takers = (type_of(other).element for pin in outputs for other in linked_pins(pin))
    return tie not in (None, VALUE) and all(compare(reflection, given.element, each) == ALLOWED for each in takers)


def widen(edit: Edit, source: Pin, destination: Pin) -> None:
    _adopt_keeping_values(edit, destination, type_of(source))


def _adopt_keeping_values(edit: Edit, pin: Pin, learned: WireType) -> None:
    values = [(each, Value(each.default_value, each.default_object)) for each in pin.node.pins if each.default_object]
    adopt(edit, pin, learned, again=True)
    for each, value in values:
        value.store(each)


def fit_taker(edit: Edit, source: Pin, destination: Pin) -> None:
    """Give a Make Array node the exact type of the pin that takes its result, whichever was linked first."""
    if source.node.class_name != "K2Node_MakeArray" or len(source.links) != 1:
        return
    given, wanted = WireType.of(source.type), type_of(destination)
    if given.is_wildcard or wanted.is_wildcard:
        return
    if given.category == wanted.category == "object" and given.target != wanted.target:
        _adopt_keeping_values(edit, source, wanted)
    source.type.is_const, source.type.is_reference = wanted.is_const, wanted.is_reference


def follow(edit: Edit, pin: Pin, far_end: Pin) -> list[Pin]:
    """After the pin at the other end of its link changed type: change a wildcard with it. Returns what changed."""
    own, learned, declared = WireType.of(pin.type), type_of(far_end), declaration(edit.kinds, pin)
    if declared is None or own[:5] == learned[:5] or learned.is_wildcard:
        return []
    kind, reflection = edit.kinds.of_pin(pin), edit.kinds.workspace.reflection
    holds = compare(reflection, *((own, learned) if pin.is_output else (learned, own))) == ALLOWED
    leads = not pin.is_output and (isinstance(kind, Knot) or own.container)
    is_plain = not any(each.sub_pins or has_value(kind, each, tied) for each, tied in kind.ties() if not each.links)
    if (leads or not holds) and is_plain and judge_shape(kind, declared, learned) == ALLOWED:
        return adopt(edit, pin, learned, again=True)
    return []


def adopt(edit: Edit, pin: Pin, learned: WireType, again: bool = False) -> list[Pin]:
    kind = edit.kinds.of_pin(pin)
    ties = kind.ties()
    tie = next((declared.tie for each, declared in ties if each is pin), None)
    if not tie:
        return []
    parts = {tie: learned.element} | ({VALUE: learned.value} if learned.value else {})
    parts = {name: part for name, part in parts.items() if part.category != "wildcard"}
    changed = []
    for each, declared in ties:
        old = new = WireType.of(each.type)
        if declared.tie == tie == WHOLE:
            new = learned if isinstance(kind, Knot) else _qualified(learned, declared.type)
        elif declared.tie in parts and (again or old.category == "wildcard"):
            new = old.holding(parts[declared.tie])
            if each is pin and pin.is_output and pin.node.class_name in _GATHERING:
                new = _qualified(new, learned)
        if declared.tie != WHOLE and old.container == PinType.MAP and old.value and (again or old.value.is_wildcard):
            new = new._replace(value=parts.get(VALUE, old.value))
        if new != old:
            _retype(edit, kind, each, declared._replace(type=new))
            changed.append(each)
    if changed and not learned.is_wildcard:
        kind.note_resolved(learned)
    return changed


def _qualified(kind: WireType, like: WireType) -> WireType:
    return kind._replace(is_reference=like.is_reference, is_const=like.is_const)


def _retype(edit: Edit, kind: NodeKind, pin: Pin, declared: PinSpec) -> None:
    pin.type = kind.records.pin_type(declared.type)
    if not pin.is_output and not isinstance(kind, Knot):
        start_value(kind, pin, kind.started(declared))
    edit.touch(pin)


def release(edit: Edit, pin: Pin) -> None:
    """After a link or a value is gone, reset to wildcards the pins whose type nothing else decides."""
    for kind, ties in _unconstrained(edit.kinds, pin):
        for each, declared in ties:
            if WireType.of(each.type) != declared.type:
                _retype(edit, kind, each, declared)
        kind.note_resolved(None)


def retypable_end(kinds: NodeKinds, source: Pin, destination: Pin) -> Pin | None:
    """The end of a new link that could start over as a wildcard, once the link or value that it replaces is gone."""
    for pin, other in ((destination, source), (source, destination)):
        declared = declaration(kinds, pin)
        if declared and judge_shape(kinds.of_pin(pin), declared, type_of(other)) == ALLOWED:
            free = _unconstrained(kinds, pin, replaced=[destination])
            if free and all(kind.node.export is not other.node for kind, _ in free):
                return pin
    return None


def _unconstrained(
    kinds: NodeKinds, start: Pin, replaced: Collection[Pin] = ()
) -> list[tuple[NodeKind, list[tuple[Pin, PinSpec]]]]:
    """The nodes whose wildcards are linked with this one, unless a typed pin, a value or a split holds their type."""
    if is_exec(start) and start.node.class_name not in Knot.classes:
        return []
    found: dict[Export, tuple[NodeKind, list[tuple[Pin, PinSpec]]]] = {}
    pending = [start]
    while pending:
        pin = pending.pop()
        is_new = pin.node not in found
        if is_new:
            kind = kinds.of(Node.holding(pin))
            found[pin.node] = kind, kind.ties()
        kind, ties = found[pin.node]
        tie = next((declared.tie for each, declared in ties if each is pin), None)
        if tie is None:
            return []
        if kind.resolves_pins_apart:
            ties[:] = [pair for pair in ties if pair[1].tie == tie]
        if not is_new:
            continue
        for each, declared in ties:
            if any(each is gone for gone in replaced):
                continue
            if each.sub_pins or (not each.links and has_value(kind, each, declared)):
                return []
            pending += [other for other in linked_pins(each) if all(other is not gone for gone in replaced)]
    return list(found.values())
