"""Each structural rule holds in the corpus, and is noticed when broken."""

from dataclasses import replace

import pytest

from loomle_blueprint.checks import check_blueprint
from loomle_blueprint.model import blueprint_in, is_exec, linked_pins, named
from loomle_core.api import Guid, Opaque, Package, PackageError, PinRef, PinType, property_types, uasset
from tests.blueprint.workshop import HERO
from tests.shared import CORPUS, needs_shared
from tests.support import installed_plugins


def nodes(bp, *classes):
    return [node for graph in bp.graphs for node in graph.nodes if not classes or node.class_name in classes]


def pins(bp, keep):
    return [pin for node in nodes(bp) for pin in node.pins if keep(pin)]


def exec_outputs(bp):
    return pins(bp, lambda pin: is_exec(pin) and pin.is_output and pin.links)


def link(a, b):
    a.links.append(b.ref)
    b.links.append(a.ref)


def copy_property(name, source, destination):
    destination.properties[name] = source.get(name)


def own_variable_node(bp):
    gets = nodes(bp, "K2Node_VariableGet")
    return next(node for node in gets if named(bp.variables, node.reference("VariableReference").name))


def local_variable_node(bp):
    uses = (node.reference("VariableReference") for node in nodes(bp, "K2Node_VariableGet"))
    return next(each for each in uses if each.scope and each.guid)


def two_results(bp):
    return next(found for graph in bp.graphs if len(found := graph.nodes_of("K2Node_FunctionResult")) > 1)


def move_event_into_function(bp):
    bp.listed_graphs("FunctionGraphs")[0].get("Nodes").append(nodes(bp, "K2Node_Event")[0].export)


def data_input(bp):
    return pins(bp, lambda pin: not is_exec(pin) and not pin.is_output and not pin.links)[-1]


def link_exec_to_data(bp):
    source = exec_outputs(bp)[0]
    linked_pins(source)[0].type = PinType("int")


def drop(graph, class_name):
    graph.get("Nodes").remove(graph.nodes_of(class_name)[0].export)


BREAKS = {
    "class_name": lambda bp: setattr(bp.generated_class, "name", "Other_C"),
    "class_parent": lambda bp: setattr(bp.generated_class, "super", None),
    "class_generated_by": lambda bp: setattr(bp.generated_class.tail, "generated_by", None),
    "class_default_object": lambda bp: setattr(bp.generated_class.tail, "default_object", bp.export),
    "class_timelines": lambda bp: bp.get("Timelines").clear(),
    "variable_name": lambda bp: bp.variables[1].record.set(
        "VarName", property_types.NAME, bp.variables[0].name.upper()
    ),
    "variable_guid": lambda bp: bp.variables[1].record.__setitem__("VarGuid", bp.variables[0].guid),
    "variable_node": lambda bp: (
        own_variable_node(bp).get("VariableReference").set("MemberName", property_types.NAME, "X")
    ),
    "variable_node_type": lambda bp: setattr(own_variable_node(bp).pins[0], "type", PinType("text")),
    "local_variable": lambda bp: local_variable_node(bp).record.set("MemberName", property_types.NAME, "Gone"),
    "unreadable": lambda bp: bp.variables[0].record.__setitem__("VarType", Opaque(b"")),
    "dispatcher_pair": lambda bp: bp.get("DelegateSignatureGraphs").pop(),
    "event_name": lambda bp: copy_property("CustomFunctionName", *nodes(bp, "K2Node_CustomEvent")[:2]),
    "graph_listing": lambda bp: bp.get("FunctionGraphs").append(bp.get("UbergraphPages")[0]),
    "graph_guid": lambda bp: copy_property("GraphGuid", *bp.graphs[:2]),
    "node_listing": lambda bp: bp.graphs[0].get("Nodes").append(None),
    "node_guid": lambda bp: copy_property("NodeGuid", *nodes(bp)[:2]),
    "macro_tunnels": lambda bp: drop(named(bp.graphs, "Twice"), "K2Node_Tunnel"),
    "function_entry": lambda bp: drop(bp.listed_graphs("FunctionGraphs")[0], "K2Node_FunctionEntry"),
    "function_event": move_event_into_function,
    "function_results": lambda bp: two_results(bp)[0].export.user_pins.append(uasset.UserPin("X", PinType("int"))),
    "parameter_pin": lambda bp: bp.graphs[1].entry.export.user_pins.append(uasset.UserPin("X", PinType("int"))),
    "pin_id": lambda bp: (pin := data_input(bp)).node.pins.append(replace(pin, name="Other")),
    "pin_name": lambda bp: (pin := data_input(bp)).node.pins.append(replace(pin, id=Guid.new())),
    "pin_owner": lambda bp: setattr(data_input(bp), "node", bp.export),
    "link_dangling": lambda bp: data_input(bp).links.append(PinRef(nodes(bp)[0].export, Guid.new())),
    "link_one_sided": lambda bp: exec_outputs(bp)[0].links.clear(),
    "link_repeated": lambda bp: link(pin := exec_outputs(bp)[0], linked_pins(pin)[0]),
    "link_count": lambda bp: link(exec_outputs(bp)[0], linked_pins(exec_outputs(bp)[3])[0]),
    "link_direction": lambda bp: setattr(exec_outputs(bp)[0], "direction", 0),
    "link_kind": link_exec_to_data,
    "link_wildcard": lambda bp: setattr(exec_outputs(bp)[0], "type", PinType("wildcard")),
    "split_pins": lambda bp: pins(bp, lambda pin: pin.sub_pins)[0].sub_pins.pop(),
    "split_parent": lambda bp: setattr(pins(bp, lambda pin: pin.sub_pins)[0], "flags", 0),
    "component_tree": lambda bp: bp.construction_script.properties["AllNodes"].pop(),
    "default_root": lambda bp: bp.construction_script.properties.remove("DefaultSceneRootNode"),
    "component_guid": lambda bp: copy_property("VariableGuid", *bp.components[:2]),
    "component_name": lambda bp: bp.variables[0].record.set("VarName", property_types.NAME, "camera"),
    "component_template": lambda bp: copy_property("ComponentClass", *bp.components[:2]),
    "component_parent": lambda bp: named(bp.components, "Camera").properties.set(
        "ParentComponentOrVariableName", property_types.NAME, "A"
    ),
}


@pytest.mark.parametrize("rule", BREAKS)
def test_a_broken_rule_is_found(workshop_session, rule):
    bp = blueprint_in(workshop_session.saved(HERO))
    assert list(check_blueprint(None, bp.package)) == []
    BREAKS[rule](bp)
    assert f"blueprint.{rule}" in {finding.code for finding in check_blueprint(None, bp.package)}


@needs_shared
def test_the_corpus_breaks_no_rule():
    findings, read = [], 0
    for file in (*CORPUS.rglob("*.uasset"), *CORPUS.rglob("*.umap")):
        try:
            package = Package.from_bytes(file.read_bytes(), f"/Game/{file.stem}")
        except PackageError:
            continue
        read += 1
        findings += check_blueprint(None, package)
    assert read > 2000
    # One event of an old file has its OutputDelegate pin twice, as the Editor saved it.
    assert [(each.code, each.is_leftover) for each in findings] == [("blueprint.pin_name", True)]


def test_the_rules_guard_every_patch():
    assert check_blueprint in [check.run for check in installed_plugins().checks if check.structural]
