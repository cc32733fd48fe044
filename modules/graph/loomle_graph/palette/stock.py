"""The offers of the whole project. They are kept between requests, since making them takes longer than a search."""

from collections.abc import Iterator

from loomle_core.api import Definition, Reflection, Type, Workspace, short_name
from loomle_graph.palette.offers import EXEC, WILDCARD, Offer, offers_of
from loomle_graph.palette.samples import sample_offers

SUBSYSTEM = "/Script/Engine.Subsystem"
_INPUT_ACTION = "/Script/EnhancedInput.InputAction"
_made: dict[str, tuple[Definition, list[Offer]]] = {}


def project_offers(workspace: Workspace) -> list[Offer]:
    reflection = workspace.reflection
    native = reflection.cached("graph.offers", lambda: list(_native(reflection)))
    return reflection.cached("graph.offers", lambda: [*_authored(workspace), *native], authored=True)


def _offers_of(definition: Definition) -> list[Offer]:
    """Reflection hands out the same Definition for as long as its type is unchanged."""
    known = _made.get(definition.path)
    if known is None or known[0] is not definition:
        known = _made[definition.path] = definition, offers_of(definition)
    return known[1]


def _native(reflection: Reflection) -> Iterator[Offer]:
    for definition in reflection.native_definitions():
        yield from _offers_of(definition)
    for heading in reflection.subclasses(SUBSYSTEM):
        if heading.path.startswith("/Script/") and (subsystem := reflection.get(heading.path)):
            yield from subsystem_offers(reflection, subsystem)


def _authored(workspace: Workspace) -> Iterator[Offer]:
    reflection = workspace.reflection
    for definition in reflection.authored_definitions():
        yield from _offers_of(definition)
    for path in input_actions(workspace):
        yield from input_offers(path)
    yield from sample_offers(workspace)


def subsystem_offers(reflection: Reflection, subsystem: Definition) -> Iterator[Offer]:
    if not subsystem.is_abstract and subsystem.path != SUBSYSTEM:
        gives = (Type("object", subsystem.path),)
        yield Offer("subsystem", f"Get {subsystem.name}", subsystem.path, "", None, "Subsystems", "", 8, (), gives)
        if reflection.is_a(subsystem.path, "/Script/Engine.LocalPlayerSubsystem"):
            label, takes = f"Get {subsystem.name} (of a Player)", (Type("object", "/Script/Engine.PlayerController"),)
            yield Offer("player_subsystem", label, subsystem.path, "", None, "Subsystems", "", 6, takes, gives)


def input_actions(workspace: Workspace) -> list[str]:
    unsaved = (workspace.read(name).asset for name in workspace.unsaved())
    new = [asset.path for asset in unsaved if asset and asset.class_path == _INPUT_ACTION]
    return list(dict.fromkeys([*(each.path for each in workspace.index.assets([_INPUT_ACTION])), *new]))


def input_offers(path: str) -> Iterator[Offer]:
    name = short_name(path)
    yield Offer("input", f"EnhancedInputAction {name}", path, "", None, "Input", "event", 14, (), (EXEC, WILDCARD))
    yield Offer("input_value", f"Get {name}", path, "", None, "Input", "value", 0, (), (WILDCARD,))
