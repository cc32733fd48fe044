"""The actions for nodes that belong to no type or member, such as Branch and the operators."""

from loomle_core.api import reflected
from loomle_graph.palette.actions import DELEGATE, EXEC, OBJECT, WILDCARD, Action, Types, phrases

_BOOL, _INT, _TEXT, _BYTE = map(reflected.Type, ("bool", "int", "text", "byte"))
_CLASS = reflected.Type("class", reflected.OBJECT_CLASS)
_NAME, _TAG = reflected.Type("name"), reflected.Type("struct", "/Script/GameplayTags.GameplayTag")
_TABLE = reflected.Type("object", "/Script/Engine.DataTable")
_SOFT, _SOFT_CLASS = OBJECT._replace(kind="softobject"), OBJECT._replace(kind="softclass")
_ARRAY = reflected.Type.array(WILDCARD)
_FLOW, _ANY = (EXEC,), (WILDCARD,)

NODE_CLASSES: dict[str, str] = {}
"""By id."""
BUILTIN_ACTIONS: dict[str, Action] = {}


def _add(
    id: str, node_class: str, label: str, keywords: str = "", takes: Types = (), gives: Types = (), weight: float = 20
) -> None:
    verb, _, name = id.partition(":")
    NODE_CLASSES[id] = node_class if "_" in node_class else f"K2Node_{node_class}"
    BUILTIN_ACTIONS[id] = Action(verb, label, "", name, None, "", phrases(keywords), weight, takes, gives)


_add("branch", "IfThenElse", "Branch", "if,else,condition,flow control", (EXEC, _BOOL), _FLOW, 30)
_add("sequence", "ExecutionSequence", "Sequence", "then,flow control", _FLOW, _FLOW)
_add("multi_gate", "MultiGate", "MultiGate", "flow control", _FLOW, _FLOW, 10)
_add("do_once_multi", "DoOnceMultiInput", "DoOnce MultiInput", "flow control", _FLOW, _FLOW, 0)
_add("switch:int", "SwitchInteger", "Switch on Int", "integer,case,flow control", (EXEC, _INT), _FLOW)
_add("switch:string", "SwitchString", "Switch on String", "case,flow control", (EXEC, reflected.Type("string")), _FLOW)
_add("switch:name", "SwitchName", "Switch on Name", "case,flow control", (EXEC, reflected.Type("name")), _FLOW)
_add("custom_event", "CustomEvent", "Add Custom Event", "custom event,new event", (), (EXEC, DELEGATE))
_add("create_event", "CreateDelegate", "Create Event", "delegate", (OBJECT,), (DELEGATE,), 10)
_add("return", "FunctionResult", "Add Return Node", "return,result", _FLOW)
_add("timeline", "Timeline", "Add Timeline", "timeline,animate,curve", _FLOW, _FLOW)
_add("comment", "EdGraphNode_Comment", "Add Comment", "comment,box,note")
_add("reroute", "Knot", "Add Reroute Node", "reroute,knot", (EXEC, WILDCARD), (EXEC, WILDCARD), 0)
_add("self", "Self", "Self-Reference", "self,this,get a reference to self", (), _ANY)
_add("select", "Select", "Select", "ternary,choose", _ANY, _ANY)
_add("make_array", "MakeArray", "Make Array", "", _ANY, (_ARRAY,))
_add("make_set", "MakeSet", "Make Set", "", _ANY, (reflected.Type.set(WILDCARD),), 10)
_add("make_map", "MakeMap", "Make Map", "dictionary", _ANY, (reflected.Type.map(WILDCARD, WILDCARD),), 10)
_add("array_get", "GetArrayItem", "Get (a copy)", "array get,item,element,index,[]", (_ARRAY, _INT), _ANY)
_add("array_get_ref", "GetArrayItem", "Get (a ref)", "array get,item,element,index,[]", (_ARRAY, _INT), _ANY, 10)
_add("enum_equal", "EnumEquality", "Equal (Enum)", "==", (_BYTE,), (_BOOL,), 10)
_add("enum_not_equal", "EnumInequality", "Not Equal (Enum)", "!=", (_BYTE,), (_BOOL,), 10)
_add("format_text", "FormatText", "Format Text", "", (_TEXT,), (_TEXT,))
_add("spawn_actor", "SpawnActorFromClass", "Spawn Actor from Class", "spawn actor", (EXEC, _CLASS), (EXEC, WILDCARD))
_add("create_widget", "CreateWidget", "Create Widget", "ui,umg", (EXEC, _CLASS), (EXEC, WILDCARD))
_add("construct", "GenericCreateObject", "Construct Object from Class", "new", (EXEC, _CLASS), (EXEC, WILDCARD), 10)
_add("enum_to_string", "GetEnumeratorNameAsString", "Enum to String", "", (_BYTE,), (reflected.Type("string"),), 10)
_add("play_montage", "PlayMontage", "Play Montage", "animation", _FLOW, _FLOW)
_add("ai_move_to", "AIMoveTo", "AI MoveTo", "navigate", _FLOW, _FLOW)

_add("data_table_row", "GetDataTableRow", "Get Data Table Row", "find row", (EXEC, _TABLE, _NAME), (EXEC, WILDCARD))
_add("class_defaults", "GetClassDefaults", "Get Class Defaults", "cdo", (_CLASS,), _ANY, 10)
_add("load_asset", "LoadAsset", "Async Load Asset", "soft", (EXEC, _SOFT), (EXEC, OBJECT), 10)
_add("load_class", "LoadAssetClass", "Async Load Class Asset", "soft", (EXEC, _SOFT_CLASS), (EXEC, _CLASS), 8)
_add("soft_reference", "ConvertAsset", "Resolve Soft Reference", "make soft reference", _ANY, _ANY, 0)
_add("add_component_by_class", "AddComponentByClass", "Add Component by Class", "", (EXEC, _CLASS), (EXEC, WILDCARD))
_add("drag_drop", "CreateDragDropOperation", "Create Drag & Drop Operation", "and", (EXEC, _CLASS), (EXEC, WILDCARD), 8)
_add("switch:tag", "GameplayTagsK2Node_SwitchGameplayTag", "Switch on Gameplay Tag", "case", (EXEC, _TAG), _FLOW, 10)
_add("ease", "EaseFunction", "Ease", "interpolate,lerp,blend", _ANY, _ANY, 10)
_add("set_by_ref", "VariableSetRef", "Set By-Ref Var", "reference", (EXEC, WILDCARD), _FLOW, 0)
_add("macro_local", "TemporaryVariable", "Local Variable", "temporary,macro", (), _ANY, 0)
_add("macro_assign", "AssignmentStatement", "Assign", "local,macro", (EXEC, WILDCARD), _FLOW, 0)
_add("enum_to_name", "GetEnumeratorName", "Enum to Name", "", (_BYTE,), (_NAME,), 6)
_add("to_text", "GenericToText", "To Text", "", _ANY, (_TEXT,), -10)
_add("play_animation", "PlayAnimation", "Play Animation with Finished event", "widget,wait", _FLOW, _FLOW, 0)
_add("touch", "InputTouch", "InputTouch", "event,finger", (), _FLOW, 0)

for _name, _label, _keywords in (
    ("Add", "Add", "+,plus"),
    ("Subtract", "Subtract", "-,minus"),
    ("Multiply", "Multiply", "*,times"),
    ("Divide", "Divide", "/"),
    ("Greater", "Greater", ">,greater than,compare"),
    ("GreaterEqual", "Greater Equal", ">=,greater than or equal,compare"),
    ("Less", "Less", "<,less than,compare"),
    ("LessEqual", "Less Equal", "<=,less than or equal,compare"),
    ("EqualEqual", "Equal", "==,equals,compare"),
    ("NotEqual", "Not Equal", "!=,compare"),
):
    _gives = (_BOOL,) if "compare" in _keywords else _ANY
    _add(f"op:{_name}", "PromotableOperator", _label, f"{_keywords},operator,math,float,int,vector", _ANY, _gives, 28)
