"""Nodes that call a function, a macro or a dispatcher."""

from typing import ClassVar

from loomle_blueprint.kinds.base import NodeKind
from loomle_blueprint.kinds.names import function_title, words
from loomle_blueprint.model import Graph, MemberReference, blueprint_behind, named
from loomle_core.api import Properties, fold


class CallFunction(NodeKind):
    classes: ClassVar[tuple[str, ...]] = (
        "K2Node_CallFunction",
        "K2Node_CallArrayFunction",
        "K2Node_CallDataTableFunction",
        "K2Node_CallMaterialParameterCollectionFunction",
        "K2Node_CommutativeAssociativeBinaryOperator",
        "K2Node_PromotableOperator",
    )

    @property
    def function(self) -> MemberReference:
        return self.node.reference("FunctionReference")

    def title(self) -> str:
        return function_title(self.function.name)

    def destination(self) -> Graph | None:
        name = fold(self.function.name)
        for blueprint in self.owners(self.function):
            for graph in blueprint.graphs:
                if graph.entry and fold(graph.name) == name:
                    return graph
                if any(
                    fold(each.get("CustomFunctionName", "")) == name for each in graph.nodes_of("K2Node_CustomEvent")
                ):
                    return graph
        return None


class CallParentFunction(CallFunction):
    classes = ("K2Node_CallParentFunction",)

    def title(self) -> str:
        return f"Parent: {super().title()}"


class Message(CallFunction):
    classes = ("K2Node_Message",)


class AsyncAction(NodeKind):
    classes = ("K2Node_AsyncAction", "K2Node_LatentAbilityCall", "K2Node_LatentGameplayTaskCall")

    def title(self) -> str:
        return function_title(self.node.get("ProxyFactoryFunctionName", self.node.class_name))


class MacroInstance(NodeKind):
    classes = ("K2Node_MacroInstance",)

    @property
    def macro(self) -> Properties:
        return self.node.get("MacroGraphReference") or Properties()

    def title(self) -> str:
        graph = self.macro.get("MacroGraph")
        return words(graph.name) if graph else "Macro instance"

    def destination(self) -> Graph | None:
        graph = self.macro.get("MacroGraph")
        library = blueprint_behind(self.workspace, graph)
        return named(library.listed_graphs("MacroGraphs"), graph.name) if library else None


class DispatcherNode(NodeKind):
    """Its label comes before the name of the dispatcher."""

    @property
    def dispatcher(self) -> MemberReference:
        return self.node.reference("DelegateReference")

    def title(self) -> str:
        return f"{self.label} {words(self.dispatcher.name)}"

    def destination(self) -> Graph | None:
        found = (named(each.dispatchers, self.dispatcher.name) for each in self.owners(self.dispatcher))
        return next((each.signature for each in found if each), None)


class CallDelegate(DispatcherNode):
    classes = ("K2Node_CallDelegate",)
    label = "Call"


class AddDelegate(DispatcherNode):
    classes = ("K2Node_AddDelegate",)
    label = "Bind Event to"


class AssignDelegate(DispatcherNode):
    classes = ("K2Node_AssignDelegate",)
    label = "Assign"


class RemoveDelegate(DispatcherNode):
    classes = ("K2Node_RemoveDelegate",)
    label = "Unbind Event from"


class ClearDelegate(DispatcherNode):
    classes = ("K2Node_ClearDelegate",)
    label = "Unbind all Events from"


class CreateDelegate(NodeKind):
    classes = ("K2Node_CreateDelegate",)
    label = "Create Event"


class AIMoveTo(NodeKind):
    classes = ("K2Node_AIMoveTo",)
    label = "AI MoveTo"
