"""Nodes that play a Widget's animation and wait for it."""

from loomle_blueprint.kinds.base import NodeKind
from loomle_blueprint.kinds.event_index import EventIndex
from loomle_blueprint.kinds.events import InEventGraph, event_pins
from loomle_blueprint.kinds.pin_specs import EXECUTE, THEN, Label, PinSpec, gives, takes
from loomle_blueprint.kinds.records import MEMBER_REFERENCE
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.wire_types import INTEGER, SINGLE, enum_of, object_of, struct_of
from loomle_blueprint.model import Node, named
from loomle_core.api import OBJECT, enum, property_types

_ACTION = "EWidgetAnimationEvent"


class PlayAnimation(NodeKind):
    """From 5.6 a second class takes its place, which gives a handle instead of the player."""

    classes = ("K2Node_PlayAnimation", "K2Node_PlayAnimation2")
    module = "/Script/UMGEditor"
    label = "Play Animation with Finished event"

    def read_spec(self) -> NodeSpec:
        return NodeSpec(self.classes[0])

    @property
    def class_path(self) -> str:
        return self.existing.class_path if self.existing else f"{self.module}.{self.classes[self.release >= (5, 6)]}"

    def declare(self) -> list[PinSpec]:
        player, handle = object_of("/Script/UMG.UMGSequencePlayer"), struct_of("/Script/UMG.WidgetAnimationHandle")
        return [
            EXECUTE,
            THEN,
            gives("Result", handle if self.class_path.endswith(self.classes[1]) else player),
            gives("Finished", label=Label("Finished")),
            takes("Widget", object_of("/Script/UMG.UserWidget")),
            takes("InAnimation", object_of("/Script/UMG.WidgetAnimation")),
            takes("StartAtTime", SINGLE).starting_at("0.000000"),
            takes("NumLoopsToPlay", INTEGER).starting_at("1"),
            takes("PlayMode", enum_of("/Script/UMG.EUMGSequencePlayMode")).starting_at("Forward"),
            takes("PlaybackSpeed", SINGLE).starting_at("1.000000"),
        ]

    def why_not(self) -> str | None:
        if self.workspace.engine_version < (5, 1):
            return "Loomle writes it for Unreal 5.1 and later. Use PlayAnimation and the animation's Finished event"
        return "a task works only in an event graph or a macro" if self.graph.type == "GT_Function" else None


class WidgetAnimationEvent(InEventGraph):
    """`scope` is an animation of the Blueprint itself, and `member` is Started or Finished."""

    classes = ("K2Node_WidgetAnimationEvent",)
    module = "/Script/UMGEditor"
    saved = ("Action", "AnimationPropertyName", "SourceWidgetBlueprint", "EventReference", "CustomFunctionName")

    def read_spec(self) -> NodeSpec:
        action = str(self.get("Action", "Started")).rpartition(":")[2]
        return NodeSpec(self.node.class_name, member=action, scope=self.get("AnimationPropertyName", "None"))

    def title(self) -> str:
        return f"Animation {self.spec.member} ({self.spec.scope})"

    def declare(self) -> list[PinSpec]:
        return event_pins(self.own_class, self.get("CustomFunctionName", "None"))

    def why_not(self) -> str | None:
        if not named(self.blueprint.exports("Animations"), self.spec.scope):
            return f"{self.blueprint.name} has no animation {self.spec.scope}"
        return super().why_not()

    def twin(self) -> Node | None:
        return EventIndex(self.blueprint).find(f"{self.spec.scope}.{self.spec.member}")

    def create(self) -> None:
        self.store("Action", enum(f"/Script/UMG.{_ACTION}"), f"{_ACTION}::{self.spec.member}", f"{_ACTION}::Started")
        self.store("AnimationPropertyName", property_types.NAME, self.spec.scope)
        self.store("SourceWidgetBlueprint", OBJECT, self.blueprint.export)
        self.store("EventReference", MEMBER_REFERENCE, self.records.member("", "/Script/UMG"))
        name = EventIndex(self.blueprint).free_name(f"WidgetAnimationEvt_{self.spec.scope}_{self.spec.kind}")
        self.store("CustomFunctionName", property_types.NAME, name)
