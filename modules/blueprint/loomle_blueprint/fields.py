"""The fields of variables and graphs, for `set`, `reset` and `with schema`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from loomle_blueprint import cascades
from loomle_blueprint.cascades.changes import why_not_renamed
from loomle_blueprint.edits import functions
from loomle_blueprint.edits.defaults import drop_compiled_default
from loomle_blueprint.edits.names import spelling_problem
from loomle_blueprint.edits.tags import refresh_tags
from loomle_blueprint.edits.variables import (
    CONDITION,
    DELEGATE_FLAGS,
    LOCAL_FLAGS,
    MEMBER_FLAGS,
    METADATA,
    default_category,
    friendly_name,
    type_flags,
)
from loomle_blueprint.model import Component, Dispatcher, Graph, LocalVariable, Variable
from loomle_blueprint.references import class_of
from loomle_blueprint.reporting import Patch, choice_of, field, flag_of, invalid, read_only, report, text_of
from loomle_core.api import (
    CPF,
    NAME,
    STR,
    TEXT,
    UINT64,
    Expr,
    Field,
    Operations,
    PinType,
    Properties,
    PropertyType,
    Request,
    SalError,
    Steps,
    Text,
    did_you_mean,
    edited_default_text,
    format_expr,
    from_pin_type,
)

operations = Operations()

_NOT_VALUES = ("exec", "wildcard", "delegate", "mcdelegate")
_CONDITIONS = """None InitialOnly OwnerOnly SkipOwner SimulatedOnly AutonomousOnly SimulatedOrPhysics InitialOrOwner
    Custom ReplayOrOwner ReplayOnly SimulatedOnlyNoReplay SimulatedOrPhysicsNoReplay SkipReplay Never"""
_FLAGS = {name.casefold(): bit for name, bit in vars(CPF).items() if isinstance(bit, int)}


def name_field(patch: Patch, subject: Variable | Graph | Component, name: str = "name") -> Field:
    def rename(steps: Steps, value: Expr) -> bool:
        return cascades.rename(patch, subject, text_of(patch, value, name))

    return field(patch, name, "FName", rename, why=why_not_renamed(subject))


def category_text(text: str, default: Text) -> Text:
    return default if text in ("", str(default)) else Text.localized(text)


def variable_type(patch: Patch, value: Expr, code: str) -> PinType:
    """The type that `value` spells, for a variable of the open Blueprint."""
    text = patch.plain(value)
    if not isinstance(text, str):
        raise SalError(code, 'A type is text, such as "int" or "Actor[]".', actual=format_expr(value))
    try:
        found = patch.workspace.reflection.parse_pin_type(text, patch.opened.blueprint.package)
    except SalError as error:
        cause = error.diagnostics[0]
        details = {"expected": cause.expected, "matches": cause.matches, "suggestion": cause.suggestion}
        raise SalError(code, cause.message, **details) from error
    held = [found.category, *([found.value_type.category] if found.value_type else [])]
    if category := next((each for each in held if each.lower() in _NOT_VALUES), None):
        hint = "Add a `blueprint.dispatcher` instead." if "delegate" in category else None
        raise SalError(code, f"A variable cannot be of the category {category}.", suggestion=hint)
    if found.container in (PinType.SET, PinType.MAP) and found.category in ("bool", "text"):
        raise SalError(code, f"Unreal cannot use a {found.category} in a set, or as the key of a map.")
    found.is_reference = found.is_const = False
    return found


def property_flags(request: Request[Any], value: Expr) -> int:
    """From a number, its digits in quotes, or names such as `"Edit | BlueprintVisible | Net"`."""
    given = request.plain(value)
    text = str(given).strip() if isinstance(given, str) or type(given) is int else "-"
    if text.isascii() and text.isdecimal() and len(text) <= 20 and int(text) < 1 << 64:
        return int(text)
    flags = 0
    for name in text.split("|"):
        if (bit := _FLAGS.get(name.strip().casefold().removeprefix("cpf_"))) is None:
            message = '`PropertyFlags` takes an unsigned number, or names such as "Edit | BlueprintVisible | Net".'
            raise invalid(message, actual=format_expr(value), suggestion=did_you_mean(name.strip(), vars(CPF)))
        flags |= bit
    return flags


# Variables


@operations.fields(on=Variable)
def variable_fields(patch: Patch, variable: Variable) -> Iterator[Field]:
    def plain(name: str, type_name: str, type: PropertyType, parse: Any, default: Any, why: str | None = None) -> Field:
        def write(value: Any) -> bool:
            old = variable.record.get(name)
            if changed := str(old) != str(value) if type == TEXT else old != value:
                variable.record.set(name, tag.type if (tag := variable.record.tag(name)) else type, value)
                refresh_tags(patch.workspace, variable.blueprint)
            return (name == "DefaultValue" and not value and drop_compiled_default(variable)) or changed

        return field(patch, name, type_name, lambda _, value: write(parse(value)), lambda _: write(default()), why)

    def retype(steps: Steps, value: Expr) -> bool:
        return cascades.retype(patch, variable, variable_type(patch, value, "validation.field_value_invalid"))

    is_dispatcher = isinstance(variable, Dispatcher)
    unreplicated = "a local variable does not replicate" if isinstance(variable, LocalVariable) else None
    conditions = [f"COND_{name}" for name in _CONDITIONS.split()]
    yield Field("id", "FGuid")
    yield field(patch, "type", "FEdGraphPinType", None if is_dispatcher else retype)
    yield name_field(patch, variable, "VarName")
    yield plain(
        "FriendlyName",
        "FString",
        STR,
        lambda value: text_of(patch, value, "FriendlyName"),
        lambda: friendly_name(variable.name, variable.type),
    )
    yield plain(
        "Category",
        "FText",
        TEXT,
        lambda value: category_text(text_of(patch, value, "Category"), default_category()),
        default_category,
    )
    yield plain(
        "PropertyFlags", "uint64", UINT64, partial(_flags, patch, variable), lambda: _new_flags(patch, variable)
    )
    yield plain("RepNotifyFunc", "FName", NAME, partial(_notify, patch, variable), lambda: "None", unreplicated)
    yield plain(
        "ReplicationCondition",
        "ELifetimeCondition",
        CONDITION,
        lambda value: choice_of(patch, value, "ReplicationCondition", conditions),
        lambda: "COND_None",
        unreplicated,
    )
    yield plain("MetaDataArray", "TArray<FBPVariableMetaDataEntry>", METADATA, partial(metadata, patch), list)
    if not is_dispatcher:
        yield plain("DefaultValue", "FString", STR, partial(_default_text, patch, variable), str)


def metadata(patch: Patch, value: Expr) -> list[Properties]:
    entries = patch.plain(value)
    shape = '`MetaDataArray` takes a list such as [{DataKey: "tooltip", DataValue: "Text"}].'
    if not isinstance(entries, list) or not all(isinstance(each, dict) and "DataKey" in each for each in entries):
        raise invalid(shape)
    pairs = [(each["DataKey"], each.get("DataValue", "")) for each in entries]
    texts = [text for pair in pairs for text in pair]
    is_text = all(isinstance(text, str) and "\0" not in text for text in texts)
    if not is_text or any(each.keys() - {"DataKey", "DataValue"} or not each["DataKey"] for each in entries):
        raise invalid(shape)
    if len({key.casefold() for key, _ in pairs}) < len(pairs):
        raise invalid("`MetaDataArray` has one `DataKey` twice.")
    return [Properties.of(DataKey=(NAME, key), DataValue=(STR, text)) for key, text in pairs]


def _new_flags(patch: Patch, variable: Variable) -> int:
    flags = LOCAL_FLAGS if isinstance(variable, LocalVariable) else MEMBER_FLAGS
    return flags | (DELEGATE_FLAGS if isinstance(variable, Dispatcher) else type_flags(patch.workspace, variable.type))


def _flags(patch: Patch, variable: Variable, value: Expr) -> int:
    flags = property_flags(patch, value)
    if isinstance(variable, Dispatcher) and flags & DELEGATE_FLAGS != DELEGATE_FLAGS:
        raise invalid("A dispatcher must keep the flags BlueprintAssignable and BlueprintCallable.")
    if flags & CPF.Net and variable.type.container in (PinType.SET, PinType.MAP):
        raise invalid("Unreal does not replicate sets and maps.")
    return flags


def _notify(patch: Patch, variable: Variable, value: Expr) -> str:
    name = text_of(patch, value, "RepNotifyFunc") or "None"
    if name != "None" and (problem := spelling_problem(name)):
        raise invalid(f"`RepNotifyFunc` takes the name of a function: {problem}.")
    if name != "None":
        _switch_on_notify(patch, variable, name)
    return name


def _switch_on_notify(patch: Patch, variable: Variable, function: str) -> None:
    """Without these flags the function would never be called."""
    flags = variable.record["PropertyFlags"]
    if (wanted := _flags(patch, variable, str(flags | CPF.Net | CPF.RepNotify))) != flags:
        variable.record["PropertyFlags"] = wanted
        refresh_tags(patch.workspace, variable.blueprint)
        patch.effect("added the flags Net and RepNotify", "would add the flags Net and RepNotify")
    if not patch.workspace.reflection.function(class_of(variable.blueprint), function):
        patch.effect(f"`{function}` is not a function yet; add it as a `blueprint.graph.function`")


def _default_text(patch: Patch, variable: Variable, value: Expr) -> str:
    """Text that Unreal could not read would be dropped in silence, so it is parsed first."""
    given, stored = patch.plain(value), str(variable.record.get("DefaultValue", ""))
    if given in ("", stored):
        return str(given)
    type = from_pin_type(variable.type)
    return edited_default_text(patch, variable.blueprint.package, variable.name, type, "", (), given)


# Graphs


@operations.fields(on=Graph)
def graph_fields(patch: Patch, graph: Graph) -> Iterator[Field]:
    yield Field("id", "FGuid")
    yield name_field(patch, graph)
    yield from read_only(type="EGraphType", Schema="UClass*")
    yield from read_only(bEditable="bool", bAllowDeletion="bool", bAllowRenaming="bool")
    if graph.listed_in not in ("FunctionGraphs", "MacroGraphs", "ImplementedInterfaces"):
        return
    yield field(
        patch,
        "Category",
        "FText",
        lambda _, value: functions.set_category(graph, text_of(patch, value, "Category")),
        lambda _: functions.set_category(graph, ""),
        graph.why_read_only or (None if functions.declarer(graph) else "it is declared elsewhere"),
    )
    if graph.listed_in == "MacroGraphs":
        return
    why = functions.why_flags_are_fixed(graph)
    yield field(
        patch,
        "Pure",
        "bool",
        lambda _, value: _set_pure(patch, graph, flag_of(value, "Pure")),
        lambda _: _set_pure(patch, graph, False),
        why,
    )
    yield field(
        patch,
        "Const",
        "bool",
        lambda _, value: _set_const(patch, graph, flag_of(value, "Const")),
        lambda _: _set_const(patch, graph, False),
        why,
    )
    yield field(
        patch,
        "Access",
        " | ".join(functions.ACCESS),
        lambda _, value: functions.set_access(graph, choice_of(patch, value, "Access", list(functions.ACCESS))),
        lambda _: functions.set_access(graph, "Public"),
        why,
    )


@operations.invoke(
    "SetPure",
    "`set Pure`, where `force` also drops the execution links of its calls.",
    on=Graph,
    available=lambda request, graph: functions.why_flags_are_fixed(graph),
    files_only=True,
)
def set_pure(patch: Patch, graph: Graph, *, pure: bool, force: bool = False) -> None:
    report(patch, _set_pure(patch, graph, pure, force))


def _set_const(patch: Patch, graph: Graph, const: bool) -> bool:
    if changed := functions.set_const(graph, const):
        cascades.change_signature(patch, graph, forced_line="the Editor")
    return changed


def _set_pure(patch: Patch, graph: Graph, pure: bool, force: bool = False) -> bool:
    if changed := functions.set_pure(graph, pure):
        line = f"invoke @{graph.id} SetPure(pure: {format_expr(pure)}, force: true)"
        cascades.change_signature(patch, graph, force=force, forced_line=line)
    return changed
