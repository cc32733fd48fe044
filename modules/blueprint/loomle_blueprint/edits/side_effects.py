"""What a Patch did to nodes that it did not name: they no longer run, or read something else.

It is judged once, when the Patch ends, so a later statement can mend what an earlier one cut.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from loomle_blueprint.compiler.flow import far_ends, is_pure
from loomle_blueprint.edits.parent_calls import PARENT_CALL
from loomle_blueprint.kinds import NodeKinds, WireType
from loomle_blueprint.model import Node, is_exec, linked_pins
from loomle_blueprint.wiring.edit import name_of
from loomle_blueprint.wiring.values import is_same_value, shown_value
from loomle_core.api import Export, Package, PatchRequest, Pin, PinRef, SalError, sal

CODE = "validation.changes_other_nodes"

# They can start execution by themselves: a Timeline may play on its own, and a collapsed graph may hold events.
_SELF_STARTING = ("K2Node_Timeline", "K2Node_Composite")
_MOST_LISTED = 30


@dataclass
class NamedPins:
    """The inputs whose change a Patch spelled out."""

    given: set[PinRef] = field(default_factory=set)
    """It gave them a link or a value."""
    cut: set[PinRef] = field(default_factory=set)
    """It took a link from them with `disconnect` or `break`."""
    forced: set[PinRef] = field(default_factory=set)
    """A statement with `force: true` changed them."""
    before_force: set[tuple[PinRef, object]] | None = None
    """While such statements run: the inputs that had changed before them, each with its state."""


def note_rewritten(package: Package, nodes: Iterable[Export]) -> None:
    """Say that the Patch spells out all the inputs of these nodes of a draft, as a `code` statement does."""
    package.memo.setdefault(note_rewritten, set()).update(nodes)


def note_statement(patch: PatchRequest[Any], named: NamedPins, statement: object) -> None:
    """Keep `force` to what its own statement does. Call it from `prepare`."""
    if _is_forced(statement) == (named.before_force is not None):
        return
    now = {state for each in _comparisons(patch, named) for state in each.changed_inputs()}
    if named.before_force is None:
        named.before_force = now
    else:
        named.forced.update(ref for ref, _ in now - named.before_force)
        named.before_force = None


def require_no_side_effects(patch: PatchRequest[Any], named: NamedPins) -> None:
    """Refuse the Patch, or warn of what its statements with `force: true` did. Call it from `conclude`."""
    note_statement(patch, named, None)
    found = [effect for each in _comparisons(patch, named) for effect in each.side_effects()]
    if places := [place for ref, place in found if ref not in named.forced]:
        advice = "First link, set or `break` those pins, or remove those nodes. `insert` puts a node into a link."
        unforced = (each for each in patch.statements if isinstance(each, sal.Form) and not _is_forced(each))
        if lines := list(filter(None, (_forced_line(patch, each) for each in unforced))):
            way = "force each statement that does this, as" if lines[1:] else "go ahead regardless"
            advice += f" Or {way} with: {lines[0]}"
        message = f"This would stop other nodes from running, or change what they read, in {len(places)} place(s)."
        raise SalError(CODE, message, matches=listed(places), suggestion=advice)
    if found:
        message = f"Forced: {len(found)} other node(s) stop or read something else."
        patch.out.warn(CODE, message, matches=listed(place for _, place in found))


def _is_forced(statement: object) -> bool:
    return isinstance(statement, sal.Form) and statement.kind == "invoke" and statement["args"].get("force") is True


def _comparisons(patch: PatchRequest[Any], named: NamedPins) -> list["_Comparison"]:
    return [_Comparison(patch, each, named) for each in list(patch.workspace.drafts.values())]


def listed(places: Iterable[str]) -> list[str]:
    """The distinct places, cut short for an error's `matches`."""
    return sal.first_few(list(dict.fromkeys(places)), _MOST_LISTED)


def _forced_line(patch: PatchRequest[Any], statement: sal.Form) -> str | None:
    target, operation, arguments = statement.get("target"), statement.get("operation"), statement.get("args", {})
    if statement.kind == "remove":
        operation = "Remove"
    elif statement.kind == "set" and str(target.path[-1]).lower() == "type":
        target = type(target)(target.object, target.path[:-1]) if target.path[1:] else target.object
        operation = "ChangeParameter" if patch.declarations.domain.name == "graph" else "Retype"
        arguments = {"type": statement["value"]}
    edits = patch.declarations.edits
    if not operation or not any(edit.name == operation and "force" in edit.parameters for edit in edits):
        return None
    given = ", ".join(f"{name}: {sal.format_expr(value)}" for name, value in (arguments | {"force": True}).items())
    return f"invoke {sal.format_expr(target)} {operation}({given})"


class _Comparison:
    """A draft's nodes against their originals. Only a node that the Patch decoded can differ."""

    def __init__(self, patch: PatchRequest[Any], draft: Package, named: NamedPins) -> None:
        self._patch, self._draft, self._named = patch, draft, named
        self._kinds = NodeKinds(patch.workspace)
        # What follows a link that was cut by name counts as running: that it stops is what the Patch said.
        starts = {ref.node for ref in named.cut if (pin := ref.pin) and is_exec(pin)}
        self._before, self._after = _Execution(), _Execution(starts)

    def side_effects(self) -> Iterator[tuple[PinRef, str]]:
        for node, old, new in self._inputs():
            compare = self._execution_change if is_exec(old) else self._input_change
            if change := compare(node, old, new):
                yield PinRef(node, old.id), change
        for node in self._nodes():
            if _is_enabled(old_node := self._draft.originals[node]) and not _is_enabled(node):
                yield from self._after_disabling(node) if self._before.runs(old_node) else ()

    def changed_inputs(self) -> Iterator[tuple[PinRef, object]]:
        for node, old, new in self._inputs():
            if (state := new and self._state(new)) != self._state(old):
                yield PinRef(node, old.id), state

    def _nodes(self) -> list[Export]:
        originals, rewritten = self._draft.originals, self._draft.memo.get(note_rewritten, ())
        decoded = (each for each in self._draft.exports if each.is_decoded and each in originals)
        return [each for each in decoded if each.is_node and each not in rewritten]

    def _inputs(self) -> Iterator[tuple[Export, Pin, Pin | None]]:
        for node in self._nodes():
            pins = {pin.id: pin for pin in node.pins}
            yield from ((node, old, pins.get(old.id)) for old in self._draft.originals[node].pins if not old.is_output)

    def _state(self, pin: Pin) -> object:
        links = frozenset(self._key(link) for link in pin.links if link)
        return links or (WireType.of(pin.type)[:5], shown_value(pin))

    @cached_property
    def _survivors(self) -> dict[Export, Export]:
        """The draft's objects, by their originals."""
        return {old: each for each in self._draft.exports if (old := self._draft.originals.get(each))}

    def _place(self, pin: Pin, change: str) -> str:
        node = self._survivors.get(pin.node, pin.node)
        holder = Node.holding(node.pins[0] if node.pins else pin)
        return f"{self._draft.name}, {holder.graph.name}: {self._title(holder)} {change}"

    def _after_disabling(self, node: Export) -> Iterator[tuple[PinRef, str]]:
        """To switch an event off is to stop its chain. A Branch, or a node that is read, is another matter."""
        for output in (pin for pin in node.pins if pin.is_output and pin.links):
            title = self._title(Node.holding(output))
            for pin in linked_pins(output):
                if not is_exec(pin):
                    if self._after.runs(pin.node):
                        yield pin.ref, self._place(pin, f"would no longer read {title} at {name_of(pin)}")
                elif not any(map(is_exec, (each for each in node.pins if not each.is_output))):
                    self._note_if_unreached(pin)
                elif not _passes_on(node):
                    yield pin.ref, self._place(pin, f"would no longer run after {title}")

    def _note_if_unreached(self, pin: Pin) -> None:
        if not any(map(_Execution().fires, linked_pins(pin))):
            name = f"{self._title(Node.holding(pin))}/{pin.name}"
            self._patch.effect(f"no execution reaches {name} now", f"no execution would reach {name}")

    def _title(self, node: Node) -> str:
        return f"{self._kinds.of(node).title()} @{node.id}"

    def _keys(self, pins: list[Pin]) -> set[object]:
        return {self._key(pin.ref) for pin in pins}

    def _key(self, ref: PinRef) -> object:
        return self._draft.originals.get(ref.node, ref.node), ref.id

    def _lost_sources(self, old: Pin, new: Pin | None) -> list[Pin]:
        kept = {self._key(link) for link in new.links if link} if new else set()
        return [pin for link in old.links if link and self._key(link) not in kept and (pin := link.pin)]

    def _execution_change(self, node: Export, old: Pin, new: Pin | None) -> str | None:
        lost = [source for source in self._lost_sources(old, new) if self._before.fires(source)]
        if not lost:
            return None
        if new and new.ref in self._named.cut:
            self._note_if_unreached(new)
        reached, seen = [old], {old.node}
        for pin in reached:
            if not (missed := self._missed(pin, lost)):
                continue
            if not self._only_leads_on(pin.node, missed):
                return self._place(pin, f"would no longer run after {self._title(Node.holding(missed[0]))}")
            exits = (each for each in pin.node.pins if each.is_output and is_exec(each))
            following = [each for exit in exits for each in linked_pins(exit) if each.node not in seen]
            reached += following
            seen.update(each.node for each in following)
        return None

    def _missed(self, old: Pin, lost: list[Pin]) -> list[Pin]:
        """Those of the lost exits that no longer lead to an input, unless the Patch removed, cut or relinked it."""
        node = self._survivors.get(old.node)
        if node is None or PinRef(node, old.id) in self._named.cut:
            return []
        if (new := node.pin(old.id)) is None:
            return lost
        known = self._keys(linked_pins(old))
        if any(self._key(each.ref) not in known and self._after.fires(each) for each in linked_pins(new)):
            return []
        behind = self._keys(_exits_leading_to(new))
        return [source for source in lost if self._key(source.ref) not in behind]

    def _only_leads_on(self, node: Export, lost: list[Pin]) -> bool:
        """Nothing is lost with a reroute, nor with a Parent call whose event is gone: the parent then handles it."""
        if node.class_name == PARENT_CALL:
            return all(each.node.class_name == "K2Node_Event" and each.node not in self._survivors for each in lost)
        return node.class_name == "K2Node_Knot"

    def _input_change(self, node: Export, old: Pin, new: Pin | None) -> str | None:
        if not self._differs(node, old, new):
            return None
        ref = PinRef(node, old.id)
        if ref in self._named.given or ref in self._named.cut:
            return None
        if not (self._before.runs(old.node) and self._after.runs(node)):
            return None
        sources = far_ends(old)
        read = self._title(Node.holding(sources[0])) if sources else f"the value {shown_value(old)}"
        return self._place(old, f"would no longer read {read} at {name_of(old)}")

    def _differs(self, node: Export, old: Pin, new: Pin | None) -> bool:
        if new is None:
            # An input that is gone is not read any more, but the struct that it was a part of still is.
            has_content = bool(old.links) or _has_own_value(old)
            return has_content and old.parent is not None and node.pin(_whole(old).id) is not None
        if old.links:
            return bool(self._lost_sources(old, new)) and self._keys(far_ends(old)) != self._keys(far_ends(new))
        is_retyped = WireType.of(old.type)[:5] != WireType.of(new.type)[:5]
        return is_retyped and _has_own_value(old) and not is_same_value(shown_value(old), shown_value(new))


def _whole(part: Pin) -> Pin:
    seen = {id(part)}
    while (parent := part.parent and part.parent.pin) and id(parent) not in seen:
        seen.add(id(part := parent))
    return part


def _has_own_value(pin: Pin) -> bool:
    text = shown_value(pin)
    is_shown = bool(text) and not pin.flags & Pin.HIDDEN
    return is_shown and not is_same_value(text, pin.autogenerated_default)


def _passes_on(node: Export) -> bool:
    """Execution goes straight through a disabled node, unless it starts or branches there."""
    if _is_enabled(node):
        return True
    sides = [pin.is_output for pin in node.pins if is_exec(pin)]
    return sides.count(True) == 1 and False in sides


def _is_enabled(node: Export) -> bool:
    return not str(node.properties.get("EnabledState", "")).endswith("Disabled")


def _exits_into(node: Export) -> Iterator[Pin]:
    return (other for pin in node.pins if is_exec(pin) and not pin.is_output for other in linked_pins(pin))


def _exits_leading_to(pin: Pin) -> list[Pin]:
    found, seen = linked_pins(pin), set()
    for each in found:
        if each.node not in seen and _passes_on(each.node):
            seen.add(each.node)
            found += _exits_into(each.node)
    return found


class _Execution:
    """Whether a node runs, found by walking back to an event. That reads far fewer nodes than the whole graph has."""

    def __init__(self, starts: Collection[Export] = ()) -> None:
        self._known = dict.fromkeys(starts, True)

    def fires(self, exit: Pin) -> bool:
        return _passes_on(exit.node) and self._is_reached(exit.node)

    def runs(self, node: Export) -> bool:
        return _is_enabled(node) and self._is_reached(node)

    def _is_reached(self, start: Export) -> bool:
        came_from: dict[Export, Export | None] = {start: None}
        pending = [start]
        while pending:
            node = pending.pop()
            if self._known.get(node) or _needs_no_cause(node):
                step: Export | None = node
                while step:
                    self._known[step], step = True, came_from[step]
                return True
            for cause in () if node in self._known else _causes(node):
                if cause not in came_from:
                    came_from[cause] = node
                    pending.append(cause)
        self._known |= dict.fromkeys(came_from, False)
        return False


def _needs_no_cause(node: Export) -> bool:
    if is_pure(node):
        return not any(pin.is_output for pin in node.pins)  # the result of a pose graph or of a pure macro
    return node.class_name in _SELF_STARTING or all(pin.is_output for pin in node.pins if is_exec(pin))


def _causes(node: Export) -> Iterator[Export]:
    """The nodes that make this one run. A pure node runs when it is read."""
    if is_pure(node):
        readers = (other.node for pin in node.pins if pin.is_output for other in linked_pins(pin))
        return filter(_is_enabled, readers)
    return filter(_passes_on, (pin.node for pin in _exits_into(node)))
