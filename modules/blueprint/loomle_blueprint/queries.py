"""The Blueprint Domain's reads."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from loomle_blueprint.model import Component, Graph, Node, Variable, named
from loomle_blueprint.model.inherited import Configurable
from loomle_blueprint.opened import OpenBlueprint, graph_of
from loomle_blueprint.printing import Printer
from loomle_blueprint.targets import hand_off_to_graph
from loomle_core.api import Column, Operations, QueryRequest, pin_type_text, short_name

Query: TypeAlias = QueryRequest[OpenBlueprint]

operations = Operations()


def _printer(query: Query) -> Printer:
    return Printer(query.out, query.opened.blueprint)


def _header(query: Query, full: bool = False) -> Printer:
    printer = _printer(query)
    printer.header(query.workspace.is_unsaved(printer.blueprint.package.name), full)
    return printer


@operations.query("target", "Class Settings and interfaces.", details=["schema"])
def target(query: Query, opened: OpenBlueprint) -> None:
    _header(query, full=True)
    query.write_schema(opened)


@operations.query("summary", "The parent class, and counts.")
def summary(query: Query, opened: OpenBlueprint) -> None:
    _header(query)
    for name in ("variables", "dispatchers", "graphs", "components"):
        query.out.comment(f"{name}: {len(getattr(opened.blueprint, name))}")


# Collections


def _columns(type_of: Callable[[Any], str]) -> dict[str, Column]:
    getters: dict[str, Callable[[Any], str]] = {"name": lambda item: item.name, "id": lambda item: item.id}
    return {name: Column(get, orders=True) for name, get in (getters | {"type": type_of}).items()}


def _matching(query: Query, variables: Iterable[Variable]) -> Iterable[Variable]:
    _header(query)
    return (v for v in variables if query.matches(v.name, pin_type_text(v.type), v.friendly_name, v.category))


@operations.collection(
    "variables",
    "Member variables. Their default values are in the class Domain.",
    show=lambda query, variable: _printer(query).variable(variable),
    columns=_columns(lambda variable: pin_type_text(variable.type)),
)
def variables(query: Query, opened: OpenBlueprint) -> Iterable[Variable]:
    return _matching(query, opened.blueprint.variables)


@operations.collection(
    "dispatchers",
    "Event dispatchers.",
    show=lambda query, dispatcher: _printer(query).variable(dispatcher),
    columns=_columns(lambda dispatcher: pin_type_text(dispatcher.type)),
)
def dispatchers(query: Query, opened: OpenBlueprint) -> Iterable[Variable]:
    return _matching(query, opened.blueprint.dispatchers)


@operations.collection(
    "graphs",
    "Every graph, nested ones included.",
    show=lambda query, graph: _printer(query).graph(graph),
    columns=_columns(lambda graph: graph.type),
)
def graphs(query: Query, opened: OpenBlueprint) -> Iterable[Graph]:
    _header(query)
    return (each for each in opened.blueprint.graphs if query.matches(each.name, each.type, each.schema))


@operations.collection(
    "components",
    "The Blueprint's own components, under their parents, and the names of inherited ones.",
    show=lambda query, component: _printer(query).component(component),
    columns=_columns(lambda component: component.class_path),
)
def components(query: Query, opened: OpenBlueprint) -> Iterable[Component]:
    _header(query)
    inherited = [each for each in opened.all_inherited() if query.matches(each.name, each.class_path)]
    if listed := ", ".join(f"{each.name} ({short_name(each.class_path)})" for each in inherited):
        query.out.comment(f"inherited or instanced, for `component <name>` and `set`: {listed}")
    return (each for each in opened.blueprint.components if query.matches(each.name, each.class_path, each.category))


# One object, by id or by name


@operations.query(
    "object",
    "One object. A local variable is `@graph/variable`.",
    on=(Variable, Graph, Component, Node),
    details=["schema"],
)
def exact(query: Query, subject: Variable | Graph | Configurable | Node) -> None:
    printer = _header(query)
    printer.subject(query, subject)
    for local in subject.local_variables if isinstance(subject, Graph) else ():
        printer.variable(local)
    if graph := graph_of(subject):
        hand_off_to_graph(query.out, "edit_graph", graph)
    query.write_schema(subject, more=["Edit nodes in the graph Domain."] if isinstance(subject, Node) else [])


@operations.query("variable", "One variable.", details=["schema"])
def variable(query: Query, opened: OpenBlueprint) -> None:
    exact(query, query.pick(opened.blueprint.variables, lambda each: each.name))


@operations.query("dispatcher", "One dispatcher and its signature graph.", details=["schema"])
def dispatcher(query: Query, opened: OpenBlueprint) -> None:
    exact(query, query.pick(opened.blueprint.dispatchers, lambda each: each.name))


@operations.query("graph", "One graph, and its Target in the graph Domain.", details=["schema"])
def graph(query: Query, opened: OpenBlueprint) -> None:
    exact(query, query.pick(opened.blueprint.graphs, lambda each: each.name))


@operations.query("component", "One component, own or inherited, with what differs from its class.", details=["schema"])
def component(query: Query, opened: OpenBlueprint) -> None:
    name, own = query.statement["name"], opened.blueprint.components
    inherited = None if named(own, name) else opened.inherited(name)
    everything: list[Configurable] = [*own, *([] if inherited or named(own, name) else opened.all_inherited())]
    exact(query, inherited or query.pick(everything, lambda each: each.name))
