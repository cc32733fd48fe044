"""Nodes where execution enters or leaves a graph."""

from typing import ClassVar

from loomle_blueprint.kinds.base import NodeKind
from loomle_blueprint.kinds.names import function_title, words
from loomle_core.api import Properties


class Event(NodeKind):
    classes = ("K2Node_Event",)

    def title(self) -> str:
        name = self.node.reference("EventReference").name
        return f"Event {function_title(name)}" if name != "None" else str(self.node.get("CustomFunctionName", "Event"))


class CustomEvent(NodeKind):
    classes = ("K2Node_CustomEvent",)

    def title(self) -> str:
        return str(self.node.get("CustomFunctionName", "Custom Event"))


class ComponentBoundEvent(NodeKind):
    classes = ("K2Node_ComponentBoundEvent",)

    def title(self) -> str:
        return f"{words(self.node.get('DelegatePropertyName', 'None'))} ({self.node.get('ComponentPropertyName')})"


class ActorBoundEvent(NodeKind):
    classes = ("K2Node_ActorBoundEvent",)

    def title(self) -> str:
        return f"{words(self.node.get('DelegatePropertyName', 'None'))} ({self.name_of('EventOwner')})"


class EnhancedInputAction(NodeKind):
    classes = ("K2Node_EnhancedInputAction",)

    def title(self) -> str:
        return f"EnhancedInputAction {self.name_of('InputAction')}"


class InputAction(NodeKind):
    classes = ("K2Node_InputAction",)

    def title(self) -> str:
        return f"InputAction {self.node.get('InputActionName')}"


class InputAxisEvent(NodeKind):
    classes = ("K2Node_InputAxisEvent",)

    def title(self) -> str:
        return f"InputAxis {self.node.get('InputAxisName')}"


class InputKey(NodeKind):
    classes: ClassVar[tuple[str, ...]] = ("K2Node_InputKey", "K2Node_InputAxisKeyEvent", "K2Node_InputVectorAxisEvent")

    def title(self) -> str:
        key = self.node.get("InputKey") or self.node.get("AxisKey") or Properties()
        return words(key.get("KeyName", "None"))


class InputDebugKey(InputKey):
    classes = ("K2Node_InputDebugKey",)

    def title(self) -> str:
        return f"Debug Key {super().title()}"


class FunctionEntry(NodeKind):
    classes = ("K2Node_FunctionEntry",)

    def title(self) -> str:
        return function_title(self.node.graph.name)


class FunctionResult(NodeKind):
    classes = ("K2Node_FunctionResult",)
    label = "Return Node"


class Tunnel(NodeKind):
    classes = ("K2Node_Tunnel",)

    def title(self) -> str:
        return "Inputs" if self.node.get("bCanHaveOutputs") else "Outputs"
