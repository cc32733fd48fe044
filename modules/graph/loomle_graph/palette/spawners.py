"""Which node class each Palette action spawns."""

from loomle_blueprint.api import NodeSpec, specs
from loomle_core.api import reflected
from loomle_graph.palette.actions import Choice
from loomle_graph.palette.builtin_actions import NODE_CLASSES

_CLASSES = {
    "get": "VariableGet",
    "get_valid": "VariableGet",
    "set": "VariableSet",
    "message": "Message",
    "event": "Event",
    "parent": "CallParentFunction",
    "macro": "MacroInstance",
    "broadcast": "CallDelegate",
    "bind": "AddDelegate",
    "assign": "AssignDelegate",
    "unbind": "RemoveDelegate",
    "unbind_all": "ClearDelegate",
    "on": "ComponentBoundEvent",
    "on_actor": "ActorBoundEvent",
    "actor": "Literal",
    "cast": "DynamicCast",
    "pure_cast": "DynamicCast",
    "cast_class": "ClassDynamicCast",
    "make": "MakeStruct",
    "break": "BreakStruct",
    "set_members": "SetFieldsInStruct",
    "switch": "SwitchEnum",
    "literal": "EnumLiteral",
    "to_enum": "CastByteToEnum",
    "for_enum": "ForEachElementInEnum",
    "enum_count": "GetNumEnumEntries",
    "on_animation": "WidgetAnimationEvent",
    "subsystem": "GetSubsystem",
    "player_subsystem": "GetSubsystemFromPC",
    "input": "EnhancedInputAction",
    "input_value": "GetInputActionValue",
    "input_action": "InputAction",
    "input_axis": "InputAxisEvent",
    "key": "InputKey",
    "axis_key": "InputAxisKeyEvent",
    "debug_key": "InputDebugKey",
    "axis_value": "GetInputAxisValue",
    "key_value": "GetInputAxisKeyValue",
    "add_component": "AddComponent",
    "vector_key": "InputVectorAxisEvent",
}
_VARIANTS = {"get_valid": "validated", "pure_cast": "pure", "array_get": "copy"}
_WORK_ON_SELF = ("get", "get_valid", "set", "broadcast", "bind", "assign", "unbind", "unbind_all")
_BY_ANCESTOR = {
    "async": {
        "/Script/GameplayAbilities.AbilityTask": "LatentAbilityCall",
        "/Script/GameplayTasks.GameplayTask": "LatentGameplayTaskCall",
    },
    "subsystem": {
        "/Script/Engine.EngineSubsystem": "GetEngineSubsystem",
        "/Script/EditorSubsystem.EditorSubsystem": "GetEditorSubsystem",
    },
}
_CALLS = "CallFunction CallArrayFunction CommutativeAssociativeBinaryOperator CallDataTableFunction"

BUILT_CLASSES = {
    *NODE_CLASSES.values(),
    *(f"K2Node_{name}" for name in (*_CLASSES.values(), *_BY_ANCESTOR["subsystem"].values(), *_CALLS.split())),
    "K2Node_CallMaterialParameterCollectionFunction",
}
"""Nodes of these classes are never made by copying."""


def ids_for_class(kind: str) -> list[str]:
    """The ids, or the verbs of ids, that may make a node of this class."""
    name = kind.removeprefix("K2Node_")
    found = [id for id, each in NODE_CLASSES.items() if each == kind]
    found += [verb for verb, each in _CLASSES.items() if each == name]
    found += [verb for verb, classes in _BY_ANCESTOR.items() if name in classes.values()]
    return found or ["call", "async"]


def spec_of(reflection: reflected.Reflection, choice: Choice, function_name: str) -> NodeSpec:
    action, verb, member = choice.action, choice.action.verb, choice.action.member
    variant = _VARIANTS.get(verb, "")
    if not action.owner and (kind := NODE_CLASSES.get(f"{verb}:{action.name}" if action.name else verb)):
        return NodeSpec(kind, member=action.name if verb == "op" else "", variant=variant)
    if isinstance(member, reflected.Function) and verb in ("call", "call_on"):
        return specs.call(member, choice.on_self)
    by_ancestor = (name for base, name in _BY_ANCESTOR.get(verb, {}).items() if reflection.is_a(action.owner, base))
    kind = f"K2Node_{next(by_ancestor, None) or _CLASSES.get(verb, 'AsyncAction')}"
    if isinstance(member, reflected.Function) and verb == "async":
        return specs.task(member, kind)
    scope = function_name if member and member.role == "local" else action.bound
    return NodeSpec(kind, action.owner, action.name, choice.on_self and verb in _WORK_ON_SELF, scope, variant)
