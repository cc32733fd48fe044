"""The rules on where a node stands, and on the values that it holds."""

from collections.abc import Iterator

from loomle_blueprint.compiler import Message
from loomle_blueprint.compiler.flow import far_ends
from loomle_blueprint.edits.hierarchy import native_ancestor
from loomle_blueprint.kinds import NodeKind, NodeKinds, WireType
from loomle_blueprint.kinds.calls import WITHOUT_A_WORLD, CallFunction
from loomle_blueprint.kinds.macros import MacroInstance
from loomle_blueprint.kinds.parameters import listed
from loomle_blueprint.kinds.variables import VariableSet
from loomle_blueprint.kinds.widget_animations import PlayAnimation, WidgetAnimationEvent
from loomle_blueprint.model import Graph, is_exec, named
from loomle_core.api import DataTableTail, Pin, fold, matching, reflected


def context_faults(kinds: NodeKinds, kind: NodeKind) -> Iterator[Message]:
    """For a node whose declaration is known."""
    if isinstance(kind, CallFunction):
        yield from _call_faults(kind)
    elif isinstance(kind, VariableSet) and _writes_in_const_function(kind):
        text = "a const function cannot change its own object. Use a local variable, or turn Const off."
        yield Message("not_allowed", text, kind.node)
    elif isinstance(kind, MacroInstance) and _leads_to(kinds, kind, kind.graph.root, set()):
        yield Message("recursive_macro", "the macro holds itself. Use a function, which can call itself.", kind.node)
    elif isinstance(kind, WidgetAnimationEvent) and (why := kind.why_not()):
        yield Message("not_allowed", f"{why}, so it never runs. Remove the node.", kind.node, None, "warning")
    elif isinstance(kind, PlayAnimation):
        for name, wanted in (("Widget", "Self, or another User Widget,"), ("InAnimation", "an animation")):
            if (pin := kind.pin(name)) and not far_ends(pin):
                yield Message(
                    "missing_input", f"it plays nothing. Link {wanted} into {name}.", kind.node, pin, "warning"
                )


def _call_faults(kind: CallFunction) -> Iterator[Message]:
    function = kind.function
    context = next((pin for name in listed(function, "WorldContext") if (pin := kind.pin(name))), None)
    if context and not far_ends(context) and "CallableWithoutWorldContext" not in function.meta and _has_no_world(kind):
        advice = "Call it from an Actor" if context.flags & Pin.HIDDEN else f"Link an Actor into {context.name}"
        yield Message("missing_world", f"it needs a world, and this Blueprint has none. {advice}.", kind.node, context)
    is_protected = function.flags & reflected.FUNC.Protected and function.role == "function"
    is_judged = is_protected and kind.blueprint.type != "BPTYPE_MacroLibrary"
    if is_judged and kind.reflection.is_a(kind.own_class, function.owner) is False:
        yield Message("not_allowed", f"{function.name} is protected. Make it public, or remove the node.", kind.node)


def _has_no_world(kind: NodeKind) -> bool:
    blueprint = kind.blueprint
    is_plain = blueprint.type == "BPTYPE_Normal" and blueprint.export.class_name == "Blueprint"
    return is_plain and native_ancestor(kind.workspace, blueprint) in WITHOUT_A_WORLD


def _writes_in_const_function(kind: VariableSet) -> bool:
    entry = kind.graph.root.entry
    if entry is None or not kind.spec.on_self or kind.spec.scope or not entry.get("bEnforceConstCorrectness", True):
        return False
    return bool(entry.get("bIsEditable") and entry.get("ExtraFlags", 0) & reflected.FUNC.Const)


def _leads_to(kinds: NodeKinds, kind: MacroInstance, goal: Graph, entered: set[Graph]) -> bool:
    macro = None if goal.type != "GT_Macro" or kind.spec.owner.startswith("/Engine/") else kind.destination()
    if macro is None or macro in entered:
        return False
    entered.add(macro)
    inner = (kinds.of(node) for node in macro.nodes_of(*MacroInstance.classes))
    return macro == goal or any(
        isinstance(each, MacroInstance) and _leads_to(kinds, each, goal, entered) for each in inner
    )


def value_faults(kind: NodeKind) -> Iterator[Message]:
    """Values that name an entry of a user enum, or a row of a table, that is gone."""
    for pin in kind.node.pins:
        is_read = not (pin.is_output or pin.links or is_exec(pin) or pin.flags & (Pin.HIDDEN | Pin.ORPHANED))
        if is_read and pin.default_value.startswith("NewEnumerator") and WireType.of(pin.type).is_enum:
            enum = kind.reflection.get(WireType.of(pin.type).target)
            is_redirected = kind.workspace.redirects.new_names(pin.default_value)
            if enum and enum.complete and not named(enum.entries, pin.default_value) and not is_redirected:
                text = f"the value of {pin.name} was removed from {enum.name}. Set another."
                yield Message("invalid_value", text, kind.node, pin)
    if kind.node.class_name == "K2Node_GetDataTableRow":
        yield from _missing_row(kind)


def _missing_row(kind: NodeKind) -> Iterator[Message]:
    table, row = kind.pin("DataTable"), kind.pin("RowName")
    if not (table and row and table.default_object) or table.links or row.links:
        return
    asset = reflected.ReflectedContext(kind.reflection, None).asset(table.default_object.path)
    if asset and asset.class_name == "DataTable" and isinstance(asset.tail, DataTableTail):
        names = [name for name, _ in asset.tail.rows]
        if fold(row.default_value) not in map(fold, names):
            advice = matching.did_you_mean(row.default_value, names) or "Set RowName to one that it has."
            yield Message("invalid_value", f"{asset.name} has no row {row.default_value}. {advice}", kind.node, row)
