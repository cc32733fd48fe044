"""Adding and removing top-level graphs. The caller applies the name rule and updates any uses."""

from loomle_blueprint.edits.storage import append, store, take_out
from loomle_blueprint.model import Blueprint, Graph, Node
from loomle_core.api import (
    BOOL,
    FUNC,
    GUID,
    INT,
    NAME,
    OBJECT,
    Export,
    Guid,
    Pin,
    PinType,
    Properties,
    SoftPath,
    fold,
    struct,
)

_K2_SCHEMA = "/Script/BlueprintGraph.EdGraphSchema_K2"
_FUNCTION_FLAGS = FUNC.BlueprintCallable | FUNC.BlueprintEvent | FUNC.Public


def add_graph(blueprint: Blueprint, name: str, list_name: str | None, **flags: bool) -> Graph:
    """An empty graph. `flags` are those that differ from the default, such as `bAllowDeletion=False`."""
    package = blueprint.package
    # Other assets import a library's macros.
    public = Export.PUBLIC if blueprint.type == "BPTYPE_MacroLibrary" else 0
    properties = Properties.of(
        Schema=(OBJECT, package.import_object(_K2_SCHEMA)),
        **{flag: (BOOL, value) for flag, value in flags.items()},
        GraphGuid=(GUID, Guid.new()),
    )
    export = package.add_export(
        name, "/Script/Engine.EdGraph", blueprint.export, flags=Export.TRANSACTIONAL | public, properties=properties
    )
    if list_name:
        append(blueprint.export, list_name, export)
    return Graph(export, blueprint)


def add_event_graph(blueprint: Blueprint, name: str) -> Graph:
    return add_graph(blueprint, name, "UbergraphPages")


def add_function(blueprint: Blueprint, name: str) -> Graph:
    graph = add_graph(blueprint, name, "FunctionGraphs")
    is_library = blueprint.type == "BPTYPE_FunctionLibrary"
    entry = _add_entry(graph, _FUNCTION_FLAGS | FUNC.Static * is_library)
    if is_library:
        context = PinType("object", subcategory_object=blueprint.package.import_object("/Script/CoreUObject.Object"))
        entry.pins.append(Pin(entry.export, "__WorldContext", Pin.OUTPUT, context, flags=Pin.HIDDEN))
    return graph


def add_signature(blueprint: Blueprint, name: str) -> Graph:
    """The graph that holds a dispatcher's parameters."""
    graph = add_graph(blueprint, name, "DelegateSignatureGraphs", bEditable=False)
    _add_entry(graph, _FUNCTION_FLAGS)
    return graph


def add_macro(blueprint: Blueprint, name: str) -> Graph:
    graph = add_graph(blueprint, name, "MacroGraphs")
    _add_node(graph, "K2Node_Tunnel", Properties.of(bCanHaveOutputs=(BOOL, True)))
    _add_node(graph, "K2Node_Tunnel", Properties.of(bCanHaveInputs=(BOOL, True), NodePosX=(INT, 240)))
    return graph


def remove_graph(graph: Graph) -> None:
    """The graph and all inside it. Remove its nodes first where they own something outside it, as Timelines do."""
    blueprint, package = graph.blueprint, graph.package
    if list_name := graph.listed_in:
        for interface in blueprint.interfaces:
            interface.record["Graphs"] = [each for each in interface.record["Graphs"] if each is not graph.export]
        take_out(blueprint.export, list_name, graph.export)
    gone = {fold(package.soft_path(each).subpath) for each in package.subtree(graph.export)}
    if tag := blueprint.properties.tag("LastEditedDocuments"):
        open_tabs = [each for each in tag.value if fold(each.get("EditedObjectPath", SoftPath()).subpath) not in gone]
        store(blueprint.export, tag.name, tag.type, open_tabs)
    package.remove_export(graph.export)


def _add_entry(graph: Graph, flags: int) -> Node:
    reference = struct("/Script/Engine.MemberReference"), Properties.of(MemberName=(NAME, graph.name))
    properties = Properties.of(ExtraFlags=(INT, flags), FunctionReference=reference, bIsEditable=(BOOL, True))
    entry = _add_node(graph, "K2Node_FunctionEntry", properties)
    entry.pins.append(Pin(entry.export, "then", Pin.OUTPUT, PinType("exec")))
    return entry


def _add_node(graph: Graph, class_name: str, properties: Properties) -> Node:
    properties.set("NodeGuid", GUID, Guid.new())
    name = graph.package.unique_name(graph.export, class_name)
    export = graph.package.add_export(name, f"/Script/BlueprintGraph.{class_name}", graph.export, properties=properties)
    append(graph.export, "Nodes", export)
    return Node(export, graph.blueprint)
