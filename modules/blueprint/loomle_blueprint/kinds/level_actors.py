"""The nodes of a Level Blueprint that refer to an actor of its level."""

from functools import cached_property

from loomle_blueprint.kinds.base import NodeKind, Undeclared
from loomle_blueprint.kinds.events import BoundEvent
from loomle_blueprint.kinds.pin_specs import Label, PinSpec, gives
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.wire_types import object_of
from loomle_core.api import OBJECT, Export, fold, uasset

_AFTER_DISPATCHERS = ("InstanceComponents", "BlueprintCreatedComponents")


def _actor(kind: NodeKind, name: str) -> Export:
    level = kind.blueprint.export.outer
    if level and (actor := kind.graph.package.child(level, name)):
        return actor
    raise Undeclared(f"the actor {name} is not saved in this level's own file")


def _label(kind: NodeKind, name: str) -> str:
    try:
        return str(_actor(kind, name).properties.get("ActorLabel") or name)
    except Undeclared:
        return name


class Literal(NodeKind):
    """`member` is the actor's object name."""

    classes = ("K2Node_Literal",)

    def read_spec(self) -> NodeSpec:
        return NodeSpec(self.node.class_name, member=self.name_of("ObjectRef"))

    def title(self) -> str:
        return _label(self, self.spec.member)

    def declare(self) -> list[PinSpec]:
        # The pin keeps its name when the actor gets another label.
        name = self.existing.pins[0].name if self.existing and self.existing.pins else self.title()
        return [gives(name, object_of(_actor(self, self.spec.member).class_path), label=Label(self.title()))]

    def create(self) -> None:
        self.store("ObjectRef", OBJECT, _actor(self, self.spec.member))


class ActorBoundEvent(BoundEvent):
    """`scope` is the actor's object name."""

    classes = ("K2Node_ActorBoundEvent",)

    def read_scope(self) -> str:
        return self.name_of("EventOwner")

    @cached_property
    def source_class(self) -> str:
        return _actor(self, self.spec.scope).class_path

    @property
    def source_title(self) -> str:
        return _label(self, self.spec.scope)

    def why_not(self) -> str | None:
        return super().why_not() or (None if self.existing else self._why_not_bound())

    def _why_not_bound(self) -> str | None:
        dispatcher = self.dispatcher
        if not self._script_actor:
            return "the map has no actor for its Level Blueprint, so save it once in the Editor"
        if not dispatcher.compiled:
            return f"the actor cannot be bound to {dispatcher.name} until Unreal has compiled its Blueprint"
        is_native = dispatcher.owner.startswith("/Script/")
        if is_native and dispatcher.type.kind != "sparsedelegate" and not dispatcher.declared:
            return f"only a header says how the actor stores {dispatcher.name}, so add it in the Editor"
        return None

    @property
    def _script_actor(self) -> Export | None:
        level = self.blueprint.export.outer
        found = level.properties.get("LevelScriptActor") if isinstance(level, Export) else None
        return found if isinstance(found, Export) else None

    def create(self) -> None:
        """The actor itself stores whom to call: the level's class has no binding for it."""
        super().create()
        actor, dispatcher = _actor(self, self.spec.scope), self.dispatcher
        self.store("EventOwner", OBJECT, actor)
        if (tag := actor.properties.tag(dispatcher.name)) is None:
            type = self.reflection.property_type(dispatcher.type, actor.package)
            actor.properties.set(dispatcher.name, type, [], before=_AFTER_DISPATCHERS)
            tag = actor.properties.tag(dispatcher.name)
            assert tag
            tag.guid = dispatcher.guid or None
        # An actor can keep the binding of an event that is gone, and two would call this one twice.
        function = self.get("CustomFunctionName")
        others = [each for each in tag.value if fold(each.function) != fold(function)]
        tag.value[:] = [*others, uasset.Delegate(self._script_actor, function)]

    def dismantle(self) -> None:
        actor, function = self.get("EventOwner"), fold(self.get("CustomFunctionName", "None"))
        if isinstance(actor, Export) and (tag := actor.properties.tag(self.spec.member)):
            tag.value[:] = [each for each in tag.value if fold(each.function) != function]
            if not tag.value:
                actor.properties.remove(tag.name)
