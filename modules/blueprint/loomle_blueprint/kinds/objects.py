"""Nodes that cast, create or fetch objects."""

from loomle_blueprint.kinds.base import NodeKind
from loomle_blueprint.kinds.names import class_title, words
from loomle_blueprint.model import named


class DynamicCast(NodeKind):
    classes = ("K2Node_DynamicCast",)

    def title(self) -> str:
        return f"Cast To {class_title(self.name_of('TargetType'))}"


class ClassDynamicCast(DynamicCast):
    classes = ("K2Node_ClassDynamicCast",)

    def title(self) -> str:
        return f"{super().title()} Class"


class SpawnActor(NodeKind):
    classes = ("K2Node_SpawnActorFromClass",)

    def title(self) -> str:
        pin = named(self.node.pins, "Class")
        if pin and pin.default_object and not pin.links:
            return f"SpawnActor {words(class_title(pin.default_object.name))}"
        return "SpawnActor"


class CreateWidget(NodeKind):
    classes = ("K2Node_CreateWidget",)
    label = "Create Widget"


class GetSubsystem(NodeKind):
    classes = (
        "K2Node_GetSubsystem",
        "K2Node_GetSubsystemFromPC",
        "K2Node_GetEngineSubsystem",
        "K2Node_GetEditorSubsystem",
    )

    def title(self) -> str:
        return f"Get {class_title(self.name_of('CustomClass'))}"


class AddComponent(NodeKind):
    classes = ("K2Node_AddComponent",)

    def title(self) -> str:
        return f"Add {words(class_title(self.name_of('TemplateType')))}"


class ConstructObject(NodeKind):
    classes = ("K2Node_GenericCreateObject",)
    label = "Construct Object from Class"


class LoadAsset(NodeKind):
    classes = ("K2Node_LoadAsset",)
    label = "Async Load Asset"


class LoadAssetClass(NodeKind):
    classes = ("K2Node_LoadAssetClass",)
    label = "Async Load Class Asset"
