"""Rules for pins and links."""

from collections.abc import Iterator

from loomle_blueprint.checks.findings import fault, repeats
from loomle_blueprint.model import Graph, is_exec
from loomle_core.api import Export, Finding, Pin, PinRef, fold

Pins = dict[tuple[Export, bytes], Pin]


def check_pins(graph: Graph) -> Iterator[Finding]:
    nodes, in_macro = graph.exports("Nodes"), graph.root.listed_in == "MacroGraphs"
    pins: Pins = {(node, pin.id.raw): pin for node in nodes for pin in node.pins}
    for node in nodes:
        for pin in repeats(node.pins, lambda each: each.id.raw):
            yield fault("pin_id", node, f"{pin.name} has the id of another pin.")
        current = (pin for pin in node.pins if not pin.flags & Pin.ORPHANED)
        for pin in repeats(current, lambda each: (fold(each.name), each.direction)):
            yield fault("pin_name", node, f"Two pins on one side are named {pin.name}.")
        for pin in node.pins:
            if pin.node is not node:
                yield fault("pin_owner", node, f"{pin.name} names another node as its owner.")
            if pin.links:
                yield from _check_links(pin, pins, in_macro)
            if pin.sub_pins or pin.parent:
                yield from _check_split(pin, pins)


def _find(ref: PinRef | None, pins: Pins) -> Pin | None:
    return pins.get((ref.node, ref.id.raw)) if ref else None


def _is_wildcard(pin: Pin | None) -> bool:
    return pin is not None and fold(pin.type.category) == "wildcard"


def _check_links(pin: Pin, pins: Pins, in_macro: bool) -> Iterator[Finding]:
    node, execution = pin.node, is_exec(pin)
    if len(pin.links) > 1:
        if len(set(pin.links)) < len(pin.links):
            yield fault("link_repeated", node, f"{pin.name} has the same link twice.")
        elif execution == pin.is_output and (execution or fold(pin.name) != "self"):
            yield fault("link_count", node, f"{pin.name} can have only one link.")
    # A macro gets its types where it is used, and wildcards that are linked only to each other have none yet.
    if not in_macro and _is_wildcard(pin) and not all(_is_wildcard(_find(link, pins)) for link in pin.links):
        yield fault("link_wildcard", node, f"{pin.name} is linked, but its type is unresolved.")
    for link in pin.links:
        if (other := _find(link, pins)) is None:
            yield fault("link_dangling", node, f"{pin.name} is linked to a pin that is not in this graph.")
        elif pin.ref not in other.links:
            yield fault("link_one_sided", node, f"{pin.name} is linked to {other.name}, which does not link back.")
        elif other.direction == pin.direction or other.node is node:
            yield fault("link_direction", node, f"{pin.name} must be linked to the opposite side of another node.")
        elif is_exec(other) != execution:
            yield fault("link_kind", node, f"The link of {pin.name} and {other.name} joins execution with data.")


def _check_split(pin: Pin, pins: Pins) -> Iterator[Finding]:
    parent, children = _find(pin.parent, pins), [_find(ref, pins) for ref in pin.sub_pins]
    disowned = pin.parent and not (parent and pin.ref in parent.sub_pins)
    if disowned or not all(child and child.parent == pin.ref for child in children):
        yield fault("split_pins", pin.node, f"{pin.name} and its parent or parts do not point at each other.")
    if children and (pin.links or not pin.flags & Pin.HIDDEN):
        yield fault("split_parent", pin.node, f"{pin.name} is split, so it must be hidden and unlinked.")
