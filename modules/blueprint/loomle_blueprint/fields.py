"""The fields of a Blueprint and its objects, for `set`, `reset` and `with schema`."""

from collections.abc import Iterator
from typing import TypeAlias

from loomle_blueprint.model import Component, Dispatcher, Graph, Variable
from loomle_blueprint.opened import OpenBlueprint
from loomle_blueprint.printing import SETTINGS
from loomle_core.api import STR, Expr, Field, Operations, PatchRequest, SalError, format_expr

Patch: TypeAlias = PatchRequest[OpenBlueprint]

operations = Operations()

_DESCRIPTION = "BlueprintDescription"
_SAVED_AFTER_DESCRIPTION = (
    "BlueprintNamespace",
    "BlueprintCategory",
    "HideCategories",
    "BlueprintSystemVersion",
    "SimpleConstructionScript",
    "UbergraphPages",
    "FunctionGraphs",
    "MacroGraphs",
    "NewVariables",
    "GeneratedClass",
)
_VARIABLE_FIELDS = {
    "id": "FGuid",
    "type": "FEdGraphPinType",
    "VarName": "FName",
    "FriendlyName": "FString",
    "Category": "FText",
    "PropertyFlags": "uint64",
    "RepNotifyFunc": "FName",
    "ReplicationCondition": "ELifetimeCondition",
    "MetaDataArray": "TArray<FBPVariableMetaDataEntry>",
}


def _read_only(types: dict[str, str]) -> Iterator[Field]:
    return (Field(name, type_name) for name, type_name in types.items())


@operations.fields()
def blueprint_fields(patch: Patch, opened: OpenBlueprint) -> Iterator[Field]:
    yield from _read_only({"id": "FGuid", "type": "EBlueprintType", "Status": "EBlueprintStatus"})
    yield Field("ParentClass", "UClass*")
    why = opened.blueprint.why_read_only
    for name, type_name in SETTINGS.items():
        if name != _DESCRIPTION:
            yield Field(name, type_name)
        elif why:
            yield Field(name, type_name, why=why)
        else:
            yield Field(name, type_name, lambda _, value: _describe(patch, value), lambda _: _describe(patch, ""))


@operations.fields(on=Variable)
def variable_fields(patch: Patch, variable: Variable) -> Iterator[Field]:
    yield from _read_only(_VARIABLE_FIELDS)
    if not isinstance(variable, Dispatcher):
        yield Field("DefaultValue", "FString")


@operations.fields(on=Graph)
def graph_fields(patch: Patch, graph: Graph) -> Iterator[Field]:
    yield from _read_only({"id": "FGuid", "name": "FName", "type": "EGraphType", "Schema": "UClass*"})
    yield from _read_only(dict.fromkeys(("bEditable", "bAllowDeletion", "bAllowRenaming"), "bool"))


@operations.fields(on=Component)
def component_fields(patch: Patch, component: Component) -> Iterator[Field]:
    yield from _read_only({"id": "FGuid", "type": "UClass*", "name": "FName"})
    stored = component.template.properties if component.template else ()
    yield from _read_only({tag.name: tag.type.type_name or tag.type.name for tag in stored})


def _describe(patch: Patch, text: Expr) -> None:
    if not isinstance(text, str) or "\0" in text:
        message = f"`{_DESCRIPTION}` takes a string in quotes, without a NUL character."
        raise SalError("validation.field_value_invalid", message, actual=format_expr(text))
    blueprint = patch.opened.blueprint
    statement = f"{patch.statement.kind} {format_expr(patch.statement['target'])}"
    if blueprint.get(_DESCRIPTION, "") == text:
        patch.effect(f"no-op: {statement}")
        return
    if text:
        blueprint.properties.set(_DESCRIPTION, STR, text, before=_SAVED_AFTER_DESCRIPTION)
    else:
        blueprint.properties.remove(_DESCRIPTION)
    # The Content Browser shows the registry's copy, without loading the asset.
    for record in blueprint.package.registry:
        if _DESCRIPTION in record.tags:
            record.tags[_DESCRIPTION] = text
    patch.effect(f"applied: {statement}", f"would apply: {statement}")
