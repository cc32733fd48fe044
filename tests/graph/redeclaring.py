"""Making again the nodes that come only with something larger: a function, macro, collapsed graph or Timeline.

The larger thing is taken out with the package API, so that its callers stay, and is then declared anew in SAL.
"""

import json
import re

from loomle_blueprint.edits import functions, timelines
from loomle_blueprint.edits.graphs import remove_graph
from loomle_blueprint.edits.signatures import Side
from loomle_blueprint.kinds import NodeKinds
from loomle_blueprint.model import Graph, Node, blueprint_in
from loomle_blueprint.targets import blueprint_target, graph_target
from loomle_blueprint.wiring import Edit, remove_node
from loomle_core.api import SalError, editing, export_text, pin_type_text, reflected, sal
from loomle_core.sal.model import Local
from tests.blueprint.editing import add
from tests.blueprint.masks import describe
from tests.graph.leftovers import differences_but_leftovers
from tests.graph.recreation import pin_lines, require_writable, run

say = json.dumps
_GUID = re.compile("[0-9a-f]{32}")


def redeclared(session, name, node):
    """What differs once the node is made again."""
    try:
        if node.class_name == "K2Node_FunctionEntry" and node.graph.name == "UserConstructionScript":
            return _of_new_blueprint(session, node)
        with session.workspace(patching=True) as workspace:
            draft = workspace.edit(name)
            old = Node(draft.find(node.export.path), blueprint_in(draft))
            is_collapsed = node.class_name == "K2Node_Composite" or node.graph.parent
            make = _timeline if node.class_name == "K2Node_Timeline" else _collapsed if is_collapsed else _graph
            return _compare(workspace, node, make(session, workspace, node, old))
    except (SalError, AssertionError) as error:
        return [("refused", "", str(error), None)]


def _compare(workspace, original, made):
    require_writable(workspace, made)
    return differences_but_leftovers(original, *(_in_full(NodeKinds(workspace), each) for each in (original, made)))


def _in_full(kinds, node):
    """With its parameters, and a Timeline's template and curves."""
    found = describe(node)
    own = found["properties"]
    for key in own.keys() & {"BoundGraph", "InputSinkNode", "OutputSourceNode"}:
        end = node.get(key)  # by what it is: objects are numbered as they come
        own[key] = end.name if key == "BoundGraph" else (end.class_name, end.properties.get("bCanHaveOutputs"))
    if "LocalVariables" in own:
        own["LocalVariables"] = _GUID.sub("", own["LocalVariables"])
    own["parameters"] = str(
        [(each.name, pin_type_text(each.type), each.default_value) for each in node.export.user_pins]
    ).lower()
    if node.class_name == "K2Node_Timeline":
        timeline = kinds.of(node).timeline
        own["settings"] = {name: timeline.get(name) for name in timelines.SETTINGS}
        for place, track in enumerate(timeline.displayed_tracks):
            keys = {name: [_key(key) for key in keys] for name, keys in track.channels.items()}
            own[f"track {place}"] = track.name, track.list_name, track.curve.path if track.is_external else keys
    return found


def _key(key):
    return {tag.name: round(tag.value, 4) if isinstance(tag.value, float) else tag.value for tag in key}


def _of_new_blueprint(session, entry):
    """A construction script comes with its Blueprint."""
    assert entry.blueprint.parent_class, "Its Blueprint has no parent."
    parent = entry.blueprint.parent_class.path
    path = "/Game/MadeAgain"
    asset = f"target {{domain: asset, path: {say(path)}}}"
    session.patch(asset, f'create {{palette: "asset.blueprint", ParentClass: {say(parent)}}}')
    try:
        with session.workspace(patching=True) as workspace:
            graph = blueprint_in(workspace.edit(path)).graph_named(entry.graph.name)
            assert graph, "Its parent is no actor."
            if lines := _locals(entry.graph, f"@{graph.id}"):
                run(session, workspace, blueprint_target(graph.blueprint), lines)
            return _compare(workspace, entry, graph.entry)
    finally:
        session.patch(asset, "discard")


def _graph(session, workspace, node, old):
    graph, blueprint, gone = node.graph, old.blueprint, old.graph
    remove_graph(workspace, gone)
    if graph.listed_in == "DelegateSignatureGraphs":
        blueprint.declaration(graph.name).delete()
        lines = [add("t.Again", "dispatcher"), f"set t.Again.VarName = {say(graph.name)}"]
    elif functions.declarer(graph):
        kind = "macro" if graph.listed_in == "MacroGraphs" else "function"
        lines = [add("Again", f"graph.{kind}"), f"set Again.name = {say(graph.name)}", *_details(graph)]
    else:
        lines = [f"invoke t ImplementFunction(function: {say(graph.name)}, asFunction: true)"]
    run(session, workspace, blueprint_target(blueprint), lines)
    made = blueprint.graph_named(graph.name)
    assert made, "It has another name."
    for instance in blueprint.package.exports_of("K2Node_MacroInstance".__eq__):
        if (reference := instance.properties.get("MacroGraphReference", {})).get("MacroGraph") is gone.export:
            reference["MacroGraph"], reference["GraphGuid"] = made.export, made.guid
    if lines := _locals(graph, f"@{made.id}"):
        run(session, workspace, blueprint_target(blueprint), lines)
    return _with_parameters(session, workspace, graph, made, Side.at(node).is_output)


def _details(graph):
    is_pure, access, _ = functions.details(graph)
    is_const = functions.declarer(graph).get("ExtraFlags", 0) & reflected.FUNC.Const
    given = {
        "Pure": is_pure,
        "Const": bool(is_const),
        "Access": access != "Public" and access,
        "CallInEditor": functions.is_called_in_editor(graph),
    }
    given |= {name: functions.text_of(graph, name) for name in functions.TEXTS}
    return [f"set Again.{name} = {say(value)}" for name, value in given.items() if value]


def _locals(graph, ref):
    lines = []
    for number, each in enumerate(graph.local_variables):
        lines += [f'Again{number} = {{palette: "blueprint.local_variable", type: {say(pin_type_text(each.type))}}}']
        lines += [f"add Again{number} to {ref}", f"set Again{number}.VarName = {say(each.name)}"]
        given = {"FriendlyName": each.friendly_name, "Category": each.category}
        given |= {
            "DefaultValue": each.record.get("DefaultValue", ""),
            "PropertyFlags": str(each.record["PropertyFlags"]),
        }
        lines += [f"set Again{number}.{name} = {say(value)}" for name, value in given.items() if value]
        pairs = (
            f"{{DataKey: {say(entry['DataKey'])}, DataValue: {say(entry['DataValue'])}}}"
            for entry in each.record["MetaDataArray"]
        )
        lines.append(f"set Again{number}.MetaDataArray = [{', '.join(pairs)}]")
    return lines


def _with_parameters(session, workspace, graph, made, is_output):
    lines = []
    for side, word in ((False, "Input"), (True, "Output")):
        for number, each in enumerate(Side(graph, side).parameters):
            given = f"name: {say(each.name)}, type: {say(pin_type_text(each.type))}, force: true"
            lines.append(f"invoke t Add{word}Parameter({given}) as {word}{number}")
            if each.default_value:
                lines.append(f"set {word}{number}.DefaultValue = {say(each.default_value)}")
    if lines:
        run(session, workspace, graph_target(made), lines)
    return Side(made, is_output).nodes[0]


def _collapsed(session, workspace, node, old):
    """A new collapsed graph is made of some node, here a comment."""
    is_tunnel = node.class_name == "K2Node_Tunnel"
    outer, gone = (Side(each.graph).outer_node if is_tunnel else each for each in (node, old))
    inner, around = Graph(outer.get("BoundGraph"), node.blueprint), gone.graph
    remove_node(Edit(NodeKinds(workspace)), gone)
    lines = [
        'c = {palette: "comment"}',
        "add c",
        f'invoke t Collapse(nodes: [c], name: {say(inner.name)}, into: "graph") as x',
    ]
    made = run(session, workspace, graph_target(around), lines).subject(Local("x"))
    end = _with_parameters(
        session, workspace, inner, Graph(made.get("BoundGraph"), made.blueprint), is_tunnel and Side.at(node).is_output
    )
    if lines := pin_lines(NodeKinds(workspace).of(outer), "@"):
        run(session, workspace, graph_target(around), [], [each.replace("@.", f"@{made.id}/") for each in lines])
    return end if is_tunnel else made


def _timeline(session, workspace, node, old):
    kind, graph = NodeKinds(workspace).of(node), old.graph
    remove_node(Edit(NodeKinds(workspace)), old)
    timeline = kind.timeline
    lines = [f'x = {{palette: "timeline", TimelineName: {say(timeline.name)}}}', "add x"]
    tags = (timeline.properties.tag(name) for name in timelines.SETTINGS)
    lines += [f"set x.{tag.name} = {say(export_text(tag.value, tag.type))}" for tag in tags if tag]
    for track in timeline.displayed_tracks:
        named = f"TrackName: {say(track.name)}"
        lines.append(f"invoke x Add{track.list_name.removesuffix('s')}({named})")
        if track.is_external:
            lines.append(f"invoke x UseExternalCurve({named}, Curve: {say(track.curve.path)})")
        for channel, keys in track.channels.items():
            where = named + f", Channel: {say(channel)}" * (channel != "FloatCurve")
            lines += [f"invoke x AddKey({where}, {_key_arguments(key)})" for key in keys]
    return run(session, workspace, graph_target(graph), lines, pin_lines(kind)).subject(Local("x"))


def _key_arguments(key):
    """Automatic tangents are left for Loomle to work out."""
    modes = editing.curves.MODES
    given = {tag.name: modes[tag.name][tag.value] if tag.name in modes else tag.value for tag in key}
    if key["TangentMode"] in (editing.curves.AUTO, editing.curves.SMART_AUTO):
        del given["ArriveTangent"], given["LeaveTangent"]
    return ", ".join(f"{name}: {sal.format_expr(value)}" for name, value in given.items())
