"""Nodes that the player's input drives."""

from typing import ClassVar

from loomle_blueprint.kinds.base import NodeField, NodeKind, Undeclared, switch
from loomle_blueprint.kinds.display_names import words
from loomle_blueprint.kinds.event_index import EventIndex
from loomle_blueprint.kinds.events import InEventGraph, event_pins
from loomle_blueprint.kinds.pin_specs import TARGET, PinSpec, gives, takes
from loomle_blueprint.kinds.records import MEMBER_REFERENCE
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.wire_types import (
    ACTOR_PATH,
    BOOLEAN,
    DOUBLE,
    KEY_PATH,
    SINGLE,
    VECTOR_PATH,
    WireType,
    enum_of,
    object_of,
    struct_of,
)
from loomle_blueprint.model import Node
from loomle_core.api import OBJECT, Pin, Properties, SalError, property_types, struct

_ACTION_CLASS = "/Script/EnhancedInput.InputAction"
_ACTION_VALUES = {
    "Boolean": BOOLEAN,
    "Axis1D": DOUBLE,
    "Axis2D": struct_of("/Script/CoreUObject.Vector2D"),
    "Axis3D": struct_of(VECTOR_PATH),
}
_BINDING = (switch("bConsumeInput", True), switch("bExecuteWhenPaused"), switch("bOverrideParentBinding", True))
_MODIFIERS = (switch("bControl"), switch("bAlt"), switch("bShift"), switch("bCommand"))


def _key_pins(kind: NodeKind) -> list[PinSpec]:
    key = gives("Key", struct_of(KEY_PATH))
    return [gives("Pressed"), gives("Released"), key.zeroed() if kind.release >= (4, 23) else key]


class ActionNode(NodeKind):
    """`owner` is the path of the Input Action asset."""

    module = "/Script/InputBlueprintNodes"
    owner_property = "InputAction"

    def title(self) -> str:
        return f"{self.label} {self.owner_name}"

    def value_pin(self, name: str) -> PinSpec:
        try:
            action = self.workspace.read(self.spec.owner.partition(".")[0]).find(self.spec.owner)
        except SalError:
            action = None
        if action is None:
            raise Undeclared(f"the Input Action {self.spec.owner} cannot be read")
        value_type = str(action.properties.get("ValueType", "Boolean")).rpartition("::")[2]
        return gives(name, _ACTION_VALUES.get(value_type, BOOLEAN))

    def create(self) -> None:
        self.store("InputAction", OBJECT, self.node.package.import_object(self.spec.owner, _ACTION_CLASS))


class EnhancedInputAction(ActionNode, InEventGraph):
    classes = ("K2Node_EnhancedInputAction",)
    label = "EnhancedInputAction"

    def declare(self) -> list[PinSpec]:
        return [
            gives("Triggered"),
            *(gives(name, flags=Pin.ADVANCED) for name in ("Started", "Ongoing", "Canceled", "Completed")),
            self.value_pin("ActionValue").zeroed(),
            *(gives(name, DOUBLE, flags=Pin.ADVANCED) for name in ("ElapsedSeconds", "TriggeredSeconds")),
            gives("InputAction", object_of(_ACTION_CLASS), flags=Pin.ADVANCED * (self.release >= (5, 3)))._replace(
                default=self.spec.owner
            ),
        ]

    def twin(self) -> Node | None:
        return EventIndex(self.blueprint).find(self.spec.owner)


class GetInputActionValue(ActionNode):
    classes = ("K2Node_GetInputActionValue",)
    label = "Get"

    def declare(self) -> list[PinSpec]:
        return [self.value_pin("ReturnValue")]


class NamedInput(InEventGraph):
    """`member` is the name of the mapping in the project's input settings."""

    named_by: ClassVar[str]

    def read_spec(self) -> NodeSpec:
        return NodeSpec(self.node.class_name, member=self.get(self.named_by, "None"))

    def title(self) -> str:
        return f"{self.label} {self.spec.member}"

    def create(self) -> None:
        self.store(self.named_by, property_types.NAME, self.spec.member)


class InputAction(NamedInput):
    classes = ("K2Node_InputAction",)
    label, named_by = "InputAction", "InputActionName"
    own_fields = _BINDING
    saved = (named_by, *(each.name for each in _BINDING))

    def declare(self) -> list[PinSpec]:
        return _key_pins(self)


class InputAxisEvent(NamedInput):
    classes = ("K2Node_InputAxisEvent",)
    label, named_by = "InputAxis", "InputAxisName"
    own_fields = _BINDING
    saved = (named_by, *(each.name for each in _BINDING), "EventReference", "CustomFunctionName")

    def declare(self) -> list[PinSpec]:
        return [
            *event_pins(self.own_class, self.get("CustomFunctionName", "None")),
            gives("AxisValue", SINGLE).zeroed(),
        ]

    def create(self) -> None:
        super().create()
        self.store("EventReference", MEMBER_REFERENCE, self.records.member("", "/Script/Engine"))
        name = EventIndex(self.blueprint).free_name(f"InpAxisEvt_{self.spec.member}_{self.spec.kind}")
        self.store("CustomFunctionName", property_types.NAME, name)


class KeyNode(NodeKind):
    """`member` is the name of the key."""

    def read_spec(self) -> NodeSpec:
        key = self.get("InputKey") or self.get("AxisKey") or Properties()
        return NodeSpec(self.node.class_name, member=key.get("KeyName", "None"))

    def title(self) -> str:
        return f"{self.label} {words(self.spec.member)}".strip()


class InputKey(KeyNode, InEventGraph):
    classes: ClassVar[tuple[str, ...]] = ("K2Node_InputKey",)
    own_fields: ClassVar[tuple[NodeField, ...]] = (*_BINDING, *_MODIFIERS)
    saved = ("InputKey", *(each.name for each in own_fields))

    def declare(self) -> list[PinSpec]:
        return _key_pins(self)

    def create(self) -> None:
        self.store("InputKey", struct(KEY_PATH), Properties.of(KeyName=(property_types.NAME, self.spec.member)))


class InputAxisKeyEvent(KeyNode, InEventGraph):
    """Fires every frame with the value of a mouse axis, stick or trigger."""

    classes = ("K2Node_InputAxisKeyEvent", "K2Node_InputVectorAxisEvent")
    own_fields = _BINDING
    saved = ("AxisKey", *(each.name for each in _BINDING), "EventReference", "CustomFunctionName")

    def declare(self) -> list[PinSpec]:
        value = struct_of(VECTOR_PATH) if self.spec.kind == "K2Node_InputVectorAxisEvent" else SINGLE
        return [*event_pins(self.own_class, self.get("CustomFunctionName", "None")), gives("AxisValue", value).zeroed()]

    def create(self) -> None:
        self.store("AxisKey", struct(KEY_PATH), Properties.of(KeyName=(property_types.NAME, self.spec.member)))
        self.store("EventReference", MEMBER_REFERENCE, self.records.member("", "/Script/Engine"))
        name = EventIndex(self.blueprint).free_name(f"InpAxisKeyEvt_{self.spec.member}_{self.spec.kind}")
        self.store("CustomFunctionName", property_types.NAME, name)


class InputDebugKey(InputKey):
    classes = ("K2Node_InputDebugKey",)
    module = "/Script/InputBlueprintNodes"
    label = "Debug Key"
    own_fields = (_BINDING[1], *_MODIFIERS)

    def declare(self) -> list[PinSpec]:
        value = gives("ActionValue", struct_of("/Script/EnhancedInput.InputActionValue"))
        return super().declare() + [value] * (self.release >= (5, 1))


class InputTouch(InEventGraph):
    classes = ("K2Node_InputTouch",)
    label = "InputTouch"
    own_fields = _BINDING
    saved = tuple(each.name for each in _BINDING)
    layout = (
        *map(gives, ("Pressed", "Released", "Moved")),
        gives("Location", struct_of(VECTOR_PATH)),
        gives("FingerIndex", enum_of("/Script/InputCore.ETouchIndex")),
    )


class GetInputAxisValue(NodeKind):
    """`member` is the name of the axis mapping."""

    classes: ClassVar[tuple[str, ...]] = ("K2Node_GetInputAxisValue",)
    own_fields = _BINDING[:2]
    saved = (
        *("InputAxisName", "InputAxisKey", *(each.name for each in own_fields)),
        *("bDefaultsToPureFunc", "bIsPureFunc", "bIsConstFunc", "FunctionReference"),
    )
    axis: ClassVar[PinSpec] = takes("InputAxisName", WireType("name"))

    def read_spec(self) -> NodeSpec:
        axis = self.get(self.axis.name, "None")
        return NodeSpec(self.node.class_name, member=axis if isinstance(axis, str) else axis.get("KeyName", "None"))

    def title(self) -> str:
        return f"Get {self.spec.member}"

    def declare(self) -> list[PinSpec]:
        axis = self.axis._replace(type=self.axis.type._replace(is_const=True), default=self.spec.member)
        return [
            takes("self", object_of(ACTOR_PATH), label=TARGET, flags=Pin.HIDDEN | Pin.NOT_CONNECTABLE),
            axis._replace(flags=Pin.HIDDEN, autogenerated="None" * (axis.type.category == "name")),
            gives("ReturnValue", SINGLE).zeroed(),
        ]

    def why_not(self) -> str | None:
        return "only an actor has input" if self.reflection.is_a(self.own_class, ACTOR_PATH) is False else None

    def store_axis(self) -> None:
        self.store(self.axis.name, property_types.NAME, self.spec.member)

    def create(self) -> None:
        self.store_axis()
        for flag in ("bDefaultsToPureFunc",) if self.release >= (5, 5) else ("bIsPureFunc", "bIsConstFunc"):
            self.store(flag, property_types.BOOL, True)
        function = self.spec.kind.removeprefix("K2Node_")
        self.store("FunctionReference", MEMBER_REFERENCE, self.records.member(function, on_self=True))


class GetInputAxisKeyValue(GetInputAxisValue):
    """`member` is the name of the key."""

    classes = ("K2Node_GetInputAxisKeyValue",)
    axis = takes("InputAxisKey", struct_of(KEY_PATH))

    def store_axis(self) -> None:
        self.store(self.axis.name, struct(KEY_PATH), Properties.of(KeyName=(property_types.NAME, self.spec.member)))
