"""`references to`, with one graph as the local scope."""

from loomle_blueprint.model import Component, Graph, Node, Variable
from loomle_blueprint.references import ABOUT, member_named, references_to
from loomle_core.api import Operations, QueryRequest, Site, show_site
from loomle_graph.opened import OpenGraph

operations = Operations()


@operations.collection("references", ABOUT, show=show_site, on=(OpenGraph, Node, Variable, Component, Graph))
def references(query: QueryRequest[OpenGraph], subject: OpenGraph | Node | Variable | Component | Graph) -> list[Site]:
    graph = query.opened.graph
    member = member_named(query, graph.blueprint, graph if isinstance(subject, OpenGraph) else subject)
    return references_to(query, member, graph.blueprint, graph)
