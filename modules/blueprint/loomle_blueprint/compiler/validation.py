"""Running every compile rule over a Blueprint."""

from dataclasses import dataclass, field

from loomle_blueprint.compiler import COMPILE_RULES, Message
from loomle_blueprint.compiler.declarations import check_declarations
from loomle_blueprint.compiler.flow import Flow, is_conduit
from loomle_blueprint.compiler.nodes import NodeValidator
from loomle_blueprint.compiler.wires import check_cycles, check_events, check_links
from loomle_blueprint.kinds import NodeKinds
from loomle_blueprint.model import Blueprint, Graph, Node
from loomle_core.api import Workspace

OLDEST_VALIDATED = (4, 8)  # the nodes of older files are not read


@dataclass
class CompileReport:
    """Each node but comments, reroutes and the ends of collapsed graphs is checked, unchecked or pruned."""

    messages: list[Message] = field(default_factory=list)
    checked: list[Node] = field(default_factory=list)
    unchecked: dict[Node, str] = field(default_factory=dict)
    """With the fact that is lacking."""
    pruned: list[Node] = field(default_factory=list)

    @property
    def errors(self) -> list[Message]:
        return [each for each in self.messages if each.severity == "error"]


def validate_blueprint(workspace: Workspace, blueprint: Blueprint) -> CompileReport:
    report, kinds = CompileReport(), NodeKinds(workspace)
    graphs = [graph for graph in blueprint.graphs if not graph.is_leftover]
    scripts = [graph for graph in graphs if _is_script(graph)]
    flow, live = Flow(blueprint, scripts), list[Node]()
    for graph in graphs:
        is_script, is_k2 = graph in scripts, graph.is_k2
        for node in graph.nodes:
            if node.class_name == "EdGraphNode_Comment" or (is_script and is_conduit(node.export)):
                continue
            if not is_script or not (is_k2 or node.class_name.startswith("K2Node")):
                report.unchecked[node] = "it is not Blueprint script"
            else:
                (live if node.export in flow.live else report.pruned).append(node)

    validators = {node.export: NodeValidator(kinds, node) for node in live}
    for each in validators.values():
        report.messages += [*each.messages, *check_links(each, validators)]
        if each.unknowns:
            report.unchecked[each.node] = each.unknowns[0]
        else:
            report.checked.append(each.node)
    report.messages += [*check_cycles(validators), *check_events(blueprint, live)]
    report.messages += (
        check_declarations(workspace, blueprint) if blueprint.package.version.engine >= OLDEST_VALIDATED else ()
    )
    report.messages += [each for rule in workspace.extensions(COMPILE_RULES) for each in rule(workspace, blueprint)]
    report.messages.sort(key=lambda each: each.severity != "error")
    return report


def _is_script(graph: Graph) -> bool:
    """Animation graphs count: ordinary nodes feed their poses and transitions."""
    is_readable = graph.package.version.engine >= OLDEST_VALIDATED
    return is_readable and (graph.is_k2 or graph.type == "GT_Animation")
