"""Writing tags where the Editor has them, and leaving out the lists that it leaves out."""

from collections.abc import Sequence
from typing import Any

from loomle_core.api import OBJECT, Export, PropertyType, array

OBJECTS = array(OBJECT)

_SAVED_ORDERS = {
    "Blueprint": """ParentClass BlueprintType bRunConstructionScriptOnDrag bRunConstructionScriptInSequencer
        bGenerateConstClass bGenerateAbstractClass bDeprecate ShouldCookPropertyGuidsValue CompileMode
        BlueprintDisplayName BlueprintDescription BlueprintNamespace BlueprintCategory HideCategories ImportedNamespaces
        BlueprintSystemVersion SimpleConstructionScript UbergraphPages FunctionGraphs DelegateSignatureGraphs
        MacroGraphs ComponentTemplates Timelines ComponentClassOverrides InheritableComponentHandler NewVariables
        GeneratedVariables CategorySorting ImplementedInterfaces LastEditedDocuments Breakpoints
        ComponentTemplateNameIndex Extensions ThumbnailInfo GeneratedClass bLegacyNeedToPurgeSkelRefs BlueprintGuid""",
    "GeneratedClass": """NumReplicatedProperties DynamicBindingObjects ComponentTemplates Timelines
        ComponentClassOverrides SimpleConstructionScript InheritableComponentHandler UberGraphFunction PropertyGuids""",
    "Graph": "Schema Nodes bEditable bAllowDeletion bAllowRenaming SubGraphs GraphGuid InterfaceGuid",
    "K2Node_FunctionEntry": """CustomGeneratedFunctionName MetaData LocalVariables bEnforceConstCorrectness ExtraFlags
        FunctionReference bIsEditable NodePosX NodePosY ErrorType NodeGuid""",
    "K2Node_Tunnel": "MetaData NodePosX NodePosY ErrorType NodeGuid",
    "K2Node_FunctionResult": "bIsEditable NodePosX NodePosY ErrorType NodeGuid",
    "TimelineTemplate": """TimelineLength LengthMode bAutoPlay bLoop bReplicated bIgnoreTimeDilation EventTracks
        FloatTracks VectorTracks LinearColorTracks MetaDataArray TimelineGuid TimelineTickGroup VariableName
        DirectionPropertyName UpdateFunctionName FinishedFunctionName TrackDisplayOrder""",
    "SimpleConstructionScript": "RootNodes AllNodes DefaultSceneRootNode",
    "SCS_Node": """ComponentClass ComponentTemplate CategoryName AttachToName ParentComponentOrVariableName
        ParentComponentOwnerClassName bIsParentComponentNative ChildNodes MetaDataArray VariableGuid
        InternalVariableName""",
}


def saved_after(owner: Export, name: str) -> Sequence[str]:
    """The properties that the Editor saves after this one."""
    order = next((names for kind, names in _SAVED_ORDERS.items() if owner.class_name.endswith(kind)), "").split()
    return order[order.index(name) + 1 :] if name in order else ()


def store(owner: Export, name: str, type: PropertyType, value: Any) -> None:
    """Write a property whose default is empty, false or zero. Such a value has no tag."""
    if not value:
        owner.properties.remove(name)
    elif name in owner.properties:
        owner.properties[name] = value
    else:
        owner.properties.set(name, type, value, before=saved_after(owner, name))


def append(owner: Export, name: str, item: Any, type: PropertyType = OBJECTS) -> None:
    store(owner, name, type, [*owner.properties.get(name, ()), item])


def take_out(owner: Export, name: str, item: Any) -> None:
    store(owner, name, OBJECTS, [each for each in owner.properties.get(name, ()) if each is not item])


def reorder(owner: Export, name: str, item: Any, anchor: Any, after: bool) -> None:
    items = [each for each in owner.properties[name] if each is not item]
    items.insert(next(place for place, each in enumerate(items) if each is anchor) + after, item)
    owner.properties[name] = items
