"""Rules for the class, its variables, dispatchers and events."""

from collections import Counter
from collections.abc import Iterator, Sequence

from loomle_blueprint.checks.findings import fault, repeats
from loomle_blueprint.model import Blueprint, Graph, Node, Variable, named
from loomle_core.api import Export, Finding, PinType, fold

_EVENTS = ("K2Node_Event", "K2Node_CustomEvent", "K2Node_ComponentBoundEvent")


def check_class(blueprint: Blueprint) -> Iterator[Finding]:
    cls = blueprint.generated_class
    if cls is None or fold(cls.name) != fold(f"{blueprint.name}_C"):
        yield fault("class_name", blueprint.export, f"The generated class must be named {blueprint.name}_C.")
    if cls is None:
        return
    if cls.super is not blueprint.parent_class:
        yield fault("class_parent", cls, "The generated class does not derive from ParentClass.")
    if tail := blueprint.class_tail:
        if tail.generated_by is not blueprint.export:
            yield fault("class_generated_by", cls, "The class does not name its Blueprint as its source.")
        if not isinstance(tail.default_object, Export) or tail.default_object.cls is not cls:
            yield fault("class_default_object", cls, "The default object is not of the generated class.")
    # The Editor can leave a null where a Timeline was deleted.
    if any(set(cls.properties.get("Timelines", ())) ^ set(blueprint.get("Timelines", ()))):
        yield fault("class_timelines", cls, "The class and the Blueprint list different Timelines.")


def check_variables(blueprint: Blueprint) -> Iterator[Finding]:
    for each in repeats(blueprint.declarations, lambda each: fold(each.name)):
        yield fault("variable_name", blueprint.export, f"Two variables are named {each.name}.")
    for each in repeats(blueprint.declarations, lambda each: each.guid):
        yield fault("variable_guid", blueprint.export, f"{each.name} has the Guid of another variable.")
    records = Counter(fold(each.name) for each in blueprint.dispatchers)
    graphs = Counter(fold(each.name) for each in blueprint.listed_graphs("DelegateSignatureGraphs"))
    for name in (records - graphs) + (graphs - records):
        yield fault("dispatcher_pair", blueprint.export, f"The dispatcher {name} lacks its variable or its graph.")


def check_events(graphs: Sequence[Graph]) -> Iterator[Finding]:
    def name_of(node: Node) -> str:
        own = node.get("CustomFunctionName") if not node.get("bOverrideFunction") else None
        return str(own or node.reference("EventReference").name)

    events = (node for graph in graphs for node in graph.nodes_of(*_EVENTS) if node.is_enabled)
    for node in repeats(events, lambda node: fold(name_of(node))):
        yield fault("event_name", node.export, f"The event {name_of(node)} is implemented twice.")


def check_variable_nodes(blueprint: Blueprint, graphs: Sequence[Graph]) -> Iterator[Finding]:
    members = blueprint.declarations
    by_guid, by_name = {each.guid: each for each in members}, {fold(each.name): each for each in members}
    for graph in graphs:
        local_variables = {fold(each.name): each for each in graph.root.local_variables}
        for node in graph.nodes_of("K2Node_VariableGet", "K2Node_VariableSet"):
            used = node.reference("VariableReference")
            variable: Variable | None = None
            if used.scope and used.guid:
                # By name: the nodes of a duplicated function keep the Guids of the original's locals.
                if (variable := local_variables.get(fold(used.name))) is None:
                    yield fault("local_variable", node.export, f"{graph.root.name} has no local variable {used.name}.")
            elif used.is_self and used.guid:
                # In neither table, it is a parent's variable or a widget.
                variable = by_guid.get(used.guid) or by_name.get(fold(used.name))
            if variable is None:
                continue
            pin = named(node.pins, used.name)
            if not used.scope and (used.guid, fold(used.name)) != (variable.guid, fold(variable.name)):
                yield fault("variable_node", node.export, f"Its name or Guid is not that of {variable.name}.")
            elif pin is None or _shape(pin.type) != _shape(variable.type):
                yield fault("variable_node_type", node.export, f"It has no pin of the type of {variable.name}.")


def _shape(pin_type: PinType) -> tuple[object, ...]:
    return pin_type.category.lower(), pin_type.subcategory_object, pin_type.container
