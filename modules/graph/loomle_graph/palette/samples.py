"""Nodes whose pins come from C++ that Loomle does not know. A new one is a copy of one that the project has saved."""

from collections.abc import Iterator
from contextlib import suppress

from loomle_blueprint.kinds import NodeKinds
from loomle_blueprint.model import Node, blueprint_in
from loomle_core.api import PackageError, SalError, Workspace, from_pin_type
from loomle_graph.palette.offers import Offer
from loomle_graph.palette.recipes import BUILT_CLASSES

_NEVER = {"K2Node_FunctionEntry", "K2Node_Tunnel", "K2Node_Composite", "K2Node_MathExpression"}


def sample_offers(workspace: Workspace) -> Iterator[Offer]:
    """One for each class and title, from the first Blueprint that has such a node."""
    reflection = workspace.reflection
    found: dict[str, tuple[object, list[Offer]]] = reflection.cached("graph.samples", dict)
    offered = set()
    for key, listed in sorted(reflection.assets.listing().items()):
        name = listed.heading.path.partition(".")[0]
        if listed.heading.kind != "class" or reflection.assets.is_engine_content(name):
            continue
        if key not in found or found[key][0] != listed.stamp:
            found[key] = listed.stamp, []
            with suppress(SalError, PackageError):
                found[key][1].extend(_offers_in(workspace, name))
            workspace.release(name)
        for offer in found[key][1]:
            if (offer.keywords, offer.label) not in offered:
                offered.add((offer.keywords, offer.label))
                yield offer


def _offers_in(workspace: Workspace, name: str) -> Iterator[Offer]:
    kinds = NodeKinds(workspace)
    for node in sorted(_samples(workspace, name), key=lambda node: len(node.pins)):
        yield sample_offer(kinds, node)


def _samples(workspace: Workspace, name: str) -> Iterator[Node]:
    package = workspace.read(name)
    classes = {each.class_name for each in package.exports if "K2Node" in each.class_name} - BUILT_CLASSES - _NEVER
    if classes and (blueprint := blueprint_in(package)):
        for graph in blueprint.graphs:
            yield from graph.nodes_of(*classes) if graph.is_k2 else ()


def find_sample(workspace: Workspace, name: str, id: str) -> Node | None:
    if len(id) < 8 or not workspace.exists(name):
        return None
    return next((node for node in _samples(workspace, name) if node.id.startswith(id.lower())), None)


def sample_offer(kinds: NodeKinds, node: Node) -> Offer:
    takes, gives = (tuple(from_pin_type(pin.type) for pin in node.pins if pin.direction == side) for side in (0, 1))
    label, keywords = kinds.of(node).title(), node.class_name.casefold().replace("_", "")
    return Offer("copy", label, node.package.name, node.id[:8], None, "Copies", keywords, 4, takes, gives)
