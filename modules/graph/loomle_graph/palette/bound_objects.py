"""The components, Widgets and level actors whose events a graph can handle, and which it can make calls on."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from loomle_blueprint.api import Graph, display_names
from loomle_core.api import Export, fold, reflected
from loomle_graph.palette.actions import DELEGATE, DISPATCHERS, EXEC, Action, is_readable, member_actions
from loomle_graph.palette.common_members import COMMON_MEMBERS

_ACTOR = "/Script/Engine.Actor"
_ROLES = {"/Script/Engine.ActorComponent": "component", "/Script/UMG.Widget": "widget"}


class BoundObject(NamedTuple):
    role: str
    """component, widget, actor, or variable for one that holds an actor."""
    name: str
    class_path: str
    source: reflected.Property | Export
    """The variable that holds it, or the actor."""

    @property
    def label(self) -> str:
        return (
            str(self.source.properties.get("ActorLabel", self.name)) if isinstance(self.source, Export) else self.name
        )


class BoundObjects:
    def __init__(self, reflection: reflected.Reflection, graph: Graph, own: str) -> None:
        self._reflection = reflection
        self._blueprint = graph.blueprint
        self._own = own

    def variables(self) -> Iterator[BoundObject]:
        return filter(None, map(self._bound, self._reflection.properties(self._own)))

    def actors(self) -> Iterator[BoundObject]:
        """Those in the map's own file. World Partition keeps most actors in files of their own."""
        level = self._blueprint.export.outer
        if self._blueprint.type == "BPTYPE_LevelScript" and isinstance(level, Export):
            for actor in level.package.children(level):
                if "ActorLabel" in actor.properties and actor.cls is not self._blueprint.generated_class:
                    yield BoundObject("actor", actor.name, actor.class_path, actor)

    def named(self, name: str) -> BoundObject | None:
        variable = self._reflection.property(self._own, name)
        if bound := variable and self._bound(variable):
            return bound
        actors = list(self.actors())
        by_label = (actor for actor in actors if fold(actor.label) == fold(name))
        return next((actor for actor in actors if fold(actor.name) == fold(name)), None) or next(by_label, None)

    def events(self, bound: BoundObject) -> Iterator[Action]:
        for member in self._reflection.properties(bound.class_path):
            if member.type.kind in DISPATCHERS:
                yield from self._event(bound, member)

    def calls(self, bound: BoundObject) -> Iterator[Action]:
        if bound.role == "actor":
            yield actor_action(bound)
        for function in self._reflection.functions(bound.class_path):
            yield from _call(bound, function)

    def actions_named(self, bound: BoundObject, name: str) -> Iterator[Action]:
        if (member := self._reflection.property(bound.class_path, name)) and member.type.kind in DISPATCHERS:
            yield from self._event(bound, member)
        if function := self._reflection.function(bound.class_path, name):
            yield from _call(bound, function)

    def _bound(self, variable: reflected.Property) -> BoundObject | None:
        if variable.type.kind != "object" or variable.role == "timeline" or not is_readable(variable):
            return None
        if variable.role == "variable":
            are_actors = all(self._reflection.is_a(each, _ACTOR) for each in (self._own, variable.type.target))
            is_bound = are_actors and _is_set_before_construction(variable)
            return BoundObject("variable", variable.name, variable.type.target, variable) if is_bound else None
        by_class = (name for base, name in _ROLES.items() if self._reflection.is_a(variable.type.target, base))
        role = variable.role if variable.role in _ROLES.values() else next(by_class, None)
        return BoundObject(role, variable.name, variable.type.target, variable) if role else None

    def _event(self, bound: BoundObject, member: reflected.Property) -> Iterator[Action]:
        if member.flags & reflected.CPF.BlueprintAssignable and not member.is_deprecated:
            label = f"{member.meta.get('DisplayName') or display_names.words(member.name)} ({bound.label})"
            weight = COMMON_MEMBERS.get(f"{member.owner.rpartition('.')[2]}.{member.name}", (0, ""))[0]
            gives = (EXEC, DELEGATE)
            verb = "on_actor" if bound.role == "actor" else "on"
            yield Action(verb, label, member.owner, member.name, member, "", "event", weight, (), gives, bound.name)


def _is_set_before_construction(variable: reflected.Property) -> bool:
    """Unreal binds these events once, so they never fire for an actor that a graph assigns later."""
    return bool(variable.flags & reflected.CPF.Edit and not variable.flags & reflected.CPF.DisableEditOnInstance)


def animation_events(graph: Graph) -> Iterator[Action]:
    for animation in graph.blueprint.exports("Animations"):
        for name in ("Started", "Finished"):
            label = f"Animation {name} ({animation.name})"
            yield Action("on_animation", label, "", name, None, "", "event", 0, (), (EXEC, DELEGATE), animation.name)


def actor_action(actor: BoundObject) -> Action:
    gives = (reflected.Type("object", actor.class_path),)
    return Action("actor", f"Reference to {actor.label}", "", actor.name, None, "", "get", 40, (), gives)


def _call(bound: BoundObject, function: reflected.Function) -> Iterator[Action]:
    for action in () if function.is_static else member_actions(function):
        if action.verb == "call":
            yield replace(action, verb="call_on", label=f"{action.label} ({bound.label})", bound=bound.name)
