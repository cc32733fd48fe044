"""What a function's entry node says about it: purity, access and texts. The caller updates its calls."""

from loomle_blueprint.model import Graph, Node
from loomle_blueprint.model.storage import store
from loomle_core.api import INT, Properties, PropertyType, Text, editing, property_types, reflected, struct

ACCESS = {"Public": reflected.FUNC.Public, "Protected": reflected.FUNC.Protected, "Private": reflected.FUNC.Private}
TEXTS = ("ToolTip", "Category", "Keywords", "CompactNodeTitle")

_METADATA = struct("/Script/BlueprintGraph.KismetUserDeclaredFunctionMetadata")
_METADATA_ORDER = (
    "ToolTip",
    "Category",
    "Keywords",
    "CompactNodeTitle",
    "InstanceTitleColor",
    "DeprecationMessage",
    "bIsDeprecated",
    "bCallInEditor",
    "bThreadSafe",
    "HasLatentFunctions",
    "MetaDataMap",
)


def declarer(graph: Graph) -> Node | None:
    """The node that declares a function or macro. None for an override, whose parent does."""
    if graph.listed_in == "MacroGraphs":
        return next((each for each in graph.nodes_of("K2Node_Tunnel") if each.get("bCanHaveOutputs")), None)
    entry = graph.entry if graph.listed_in == "FunctionGraphs" else None
    return entry if entry and entry.get("bIsEditable") else None


def why_flags_are_fixed(graph: Graph) -> str | None:
    if graph.why_read_only:
        return graph.why_read_only
    if graph.listed_in != "FunctionGraphs" or not declarer(graph):
        return "it is not a function that this Blueprint declares"
    return "an interface's functions are public and impure" if graph.blueprint.type == "BPTYPE_Interface" else None


def details(graph: Graph) -> tuple[bool, str, str]:
    """Whether it is pure, its access and its category."""
    node = declarer(graph)
    flags, metadata = (node.get("ExtraFlags", 0), node.get("MetaData", Properties())) if node else (0, Properties())
    access = next((name for name, bit in ACCESS.items() if flags & bit), "Public")
    category = str(metadata.get("Category", ""))
    return bool(flags & reflected.FUNC.BlueprintPure), access, "" if category == "Default" else category


def set_pure(graph: Graph, pure: bool) -> bool:
    return _set_flags(graph, reflected.FUNC.BlueprintPure, reflected.FUNC.BlueprintPure * pure)


def set_const(graph: Graph, const: bool) -> bool:
    return _set_flags(graph, reflected.FUNC.Const, reflected.FUNC.Const * const)


def set_access(graph: Graph, access: str) -> bool:
    return access != details(graph)[1] and _set_flags(graph, sum(ACCESS.values()), ACCESS[access])


def text_of(graph: Graph, name: str) -> str:
    """One of `TEXTS`."""
    return details(graph)[2] if name == "Category" else str(_metadata(graph).get(name, ""))


def set_text(graph: Graph, name: str, text: str) -> bool:
    text = "" if (name, text) == ("Category", "Default") else text
    if text == text_of(graph, name):
        return False
    return _set_metadata(graph, name, property_types.TEXT, Text.localized(text) if text else None)


def is_called_in_editor(graph: Graph) -> bool:
    return bool(_metadata(graph).get("bCallInEditor"))


def set_call_in_editor(graph: Graph, on: bool) -> bool:
    return on != is_called_in_editor(graph) and _set_metadata(graph, "bCallInEditor", property_types.BOOL, on or None)


def _metadata(graph: Graph) -> Properties:
    node = declarer(graph)
    return (node and node.get("MetaData")) or Properties()


def _set_metadata(graph: Graph, name: str, type: PropertyType, value: object) -> bool:
    if (node := declarer(graph)) is None:
        return False
    metadata = _metadata(graph)
    editing.store_tag(metadata, name, type, value, None, _METADATA_ORDER)
    store(node.export, "MetaData", _METADATA, metadata)
    return True


def _set_flags(graph: Graph, mask: int, bits: int) -> bool:
    assert graph.entry
    old: int = graph.entry.get("ExtraFlags", 0)
    store(graph.entry.export, "ExtraFlags", INT, old & ~mask | bits)
    return old & mask != bits
