"""Removing a real node, making it again from the Palette and relinking it, all in SAL."""

import json
from urllib.parse import quote

from loomle_blueprint import wiring
from loomle_blueprint.kinds import NodeKinds
from loomle_blueprint.kinds.series import Series
from loomle_blueprint.model import linked_pins, pin_names
from loomle_blueprint.targets import graph_target
from loomle_blueprint.wiring.values import has_value, shown_value
from loomle_core.api import FUNC, PatchRequest, Pin, SalError, export_text, pin_type_text
from loomle_core.execution.statements import run_statements
from loomle_core.sal.model import Local
from loomle_core.sal.printer import format_target
from loomle_graph.opened import open_graph
from tests.blueprint.masks import describe, differences
from tests.blueprint.recreation import NOT_REMOVABLE, editable_nodes


def _pairs(text):
    return dict(each.split("=") for each in text.split())


# What a reader of docs/graphs.md would write for each node class.
_PLAIN = _pairs("""IfThenElse=branch ExecutionSequence=sequence Knot=reroute EdGraphNode_Comment=comment Self=self
    FunctionResult=return Select=select MakeArray=make_array MakeMap=make_map MakeSet=make_set FormatText=format_text
    CreateWidget=create_widget SpawnActorFromClass=spawn_actor CreateDelegate=create_event CustomEvent=custom_event
    EnumEquality=enum_equal EnumInequality=enum_not_equal SwitchString=switch:string SwitchInteger=switch:int
    SwitchName=switch:name GetArrayItem=array_get_ref GetArrayItem/copy=array_get PlayMontage=play_montage
    AIMoveTo=ai_move_to GenericCreateObject=construct MultiGate=multi_gate GetEnumeratorNameAsString=enum_to_string""")
_OF_TYPE = _pairs("""DynamicCast=cast DynamicCast/pure=pure_cast ClassDynamicCast=cast_class BreakStruct=break
    MakeStruct=make SetFieldsInStruct=set_members SwitchEnum=switch EnumLiteral=literal CastByteToEnum=to_enum
    ForEachElementInEnum=for_enum GetSubsystem=subsystem GetEngineSubsystem=subsystem GetEditorSubsystem=subsystem
    GetSubsystemFromPC=player_subsystem EnhancedInputAction=input GetInputActionValue=input_value""")
_OF_MEMBER = _pairs("""VariableGet=get VariableGet/validated=get_valid VariableSet=set Event=event Message=message
    CallParentFunction=parent AddDelegate=bind AssignDelegate=bind RemoveDelegate=unbind ClearDelegate=unbind_all
    CallDelegate=broadcast MacroInstance=macro AsyncAction=async LatentAbilityCall=async LatentGameplayTaskCall=async
    PromotableOperator=op InputKey=key InputAction=input_action InputAxisEvent=input_axis ComponentBoundEvent=on""")

_REPLICATION = {
    FUNC.NetMulticast: "Replicates = Multicast",
    FUNC.NetServer: "Replicates = Server",
    FUNC.NetClient: "Replicates = Client",
    FUNC.NetReliable: "bReliable = true",
}


def palette_id(spec):
    kind = "/".join(filter(None, (spec.kind.removeprefix("K2Node_"), spec.variant)))
    member = quote(spec.member).replace(".", "%2E")
    if kind in _PLAIN:
        return _PLAIN[kind]
    if kind in _OF_TYPE:
        return f"{_OF_TYPE[kind]}:{quote(spec.owner.partition('.')[0] if 'Input' in kind else spec.owner)}"
    verb = _OF_MEMBER.get(kind, "call")
    if verb == "on":
        return f"on:{quote(spec.scope)}.{member}"
    if spec.on_self or not spec.owner or verb in ("event", "parent"):
        return f"{verb}:{'self.' * spec.on_self}{member}"
    return f"{verb}:{quote(spec.owner)}.{member}"


def lines_for(kinds, node):
    """The statements that replace a node: those that come in order, and those that may have to wait for another."""
    kind, say = kinds.of(node), json.dumps
    is_event = node.class_name == "K2Node_CustomEvent"
    name = f", CustomFunctionName: {say(kind.spec.member)}" * is_event
    first = [f"invoke @{node.id} Remove(force: true)" if is_event else f"remove @{node.id}"]
    first += [f"x = {{palette: {say(palette_id(kind.spec))}{name}}}", "add x"]
    if is_event or (node.class_name == "K2Node_FunctionResult" and len(node.graph.nodes_of(node.class_name)) == 1):
        adds = "x AddParameter" if is_event else "t AddOutputParameter"
        for each in node.export.user_pins:
            first.append(f"invoke {adds}(name: {say(each.name)}, type: {say(pin_type_text(each.type))})")
            if each.default_value and each.name.isidentifier() and each.name.isascii():
                first.append(f"set x.{each.name}.DefaultValue = {say(each.default_value)}")
    flags = node.get("FunctionFlags", 0) if is_event else 0
    first += [f"set x.{setting}" for bit, setting in _REPLICATION.items() if flags & bit]
    if "ShowPinForProperties" in node.properties:
        shown = [each["PropertyName"] for each in node.get("ShowPinForProperties") if each.get("bShowPin")]
        first.append(f"set x.ShownMembers = {say(shown)}")
    if isinstance(kind, Series) and "PinNames" not in node.properties and not node.get("Enum"):
        first += [f"invoke x {kind.adds}()"] * (kind.count - kind.initial)
    tags = (node.properties.tag(each.name) for each in kind.own_fields if not each.name.startswith("Node"))
    later = [f"set x.{tag.name} = {say(export_text(tag.value, tag.type))}" for tag in tags if tag]
    pins = [pin for pin in node.pins if not pin.flags & Pin.ORPHANED]
    for pin, called in sorted(zip(pins, pin_names(pins), strict=True), key=lambda pair: pair[0].is_output):
        for other in linked_pins(pin):
            ends = f"x.{called}", f"@{other.node.properties['NodeGuid']}/{other.id}"
            later.append(f"connect {' -> '.join(ends if pin.is_output else ends[::-1])}")
        if pin.sub_pins:
            later.append(f"invoke x.{called} SplitStructPin()")
        elif not (pin.links or pin.flags & (Pin.HIDDEN | Pin.DEFAULT_IGNORED)) and has_value(kind, pin):
            later.append(f"set x.{called}.DefaultValue = {say(shown_value(pin))}")
    return first, later


def _recreate(session, workspace, original):
    first, later = lines_for(NodeKinds(workspace), original)
    registry, target = session.executor.registry, graph_target(original.graph)
    parsed = registry.language.parse("\n".join([f"t = {format_target(target)}", "patch t", *first, *later]))
    patch = PatchRequest(workspace, registry.declarations("graph"), open_graph(workspace, target), parsed)

    def error_of(*statements):
        patch.statements = statements
        try:
            run_statements(patch)
        except SalError as error:
            return error
        return None

    if error := error_of(*parsed.statements[: len(first)]):
        raise error
    # A pin may appear, or get its type, only after another statement.
    waiting = parsed.statements[len(first) :]
    while waiting:
        errors = {index: error for index, each in enumerate(waiting) if (error := error_of(each))}
        if len(errors) == len(waiting):
            # The masks ignore values, and many name assets that the corpus lacks.
            if index := next((index + 1 for index in errors if waiting[index].kind != "set"), None):
                raise errors[index - 1]
            break
        waiting = [waiting[index] for index in errors]
    if any(effect.startswith("converted") for effect in patch.effects):
        raise SalError("validation.connect_failed", "A link got a conversion node.")
    return patch.subject(Local("x"))


def _is_known(kinds, node):
    """The corpus has no C++ headers, so a member or a parent class that only this asset shows is now unknown."""
    kind = kinds.of(node)
    inherits = kind.spec.on_self or node.class_name in ("K2Node_Event", "K2Node_CallParentFunction")
    if inherits and kind.reflection.is_a(kind.own_class, kind.spec.owner) is None:
        return False
    return isinstance(wiring.expected_pins(kinds, node), list)


def trials(session, name, every=1):
    """Each node, whether the facts that it and its links need are known, and what differs once it is made again."""
    with session.workspace(patching=True) as workspace:
        kinds = NodeKinds(workspace)
        waiting = [
            each for each in editable_nodes(workspace.read(name))[::every] if each.class_name not in NOT_REMOVABLE
        ]
        known = {node: _is_known(kinds, node) for node in waiting}
        yield from ((node, False, ["unknown"]) for node in waiting if not known[node])
        waiting, disturbed = [node for node in waiting if known[node]], set()
        while waiting:
            # Each node must meet its neighbours as the Editor saved them.
            node = next((each for each in waiting if each.export not in disturbed), None)
            if node is None or node.class_name == "K2Node_CustomEvent":
                workspace.drafts.clear()
                disturbed.clear()
            node = waiting.pop(waiting.index(node) if node else 0)
            disturbed |= {other.node for pin in node.pins for other in linked_pins(pin)}
            try:
                found = differences(describe(node), describe(_recreate(session, workspace, node)))
            except SalError as error:
                found = [("refused", "", str(error), None)]
            if found or node.class_name in ("K2Node_CustomEvent", "K2Node_FunctionResult"):
                workspace.drafts.clear()
                disturbed.clear()
            yield node, not (found and found[0][0] == "refused" and "not known" in found[0][2]), found
        workspace.drafts.clear()
