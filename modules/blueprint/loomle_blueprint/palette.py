"""What a Patch can add to a Blueprint."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from loomle_blueprint.component_edits import create_component
from loomle_blueprint.edits import graphs, variables
from loomle_blueprint.edits.abilities import Content, why_without
from loomle_blueprint.edits.names import require_free_name
from loomle_blueprint.fields import variable_type
from loomle_blueprint.kinds.names import class_title, words
from loomle_blueprint.model import Blueprint, Graph
from loomle_blueprint.reporting import Patch
from loomle_core.api import (
    Creation,
    Definition,
    Entry,
    Local,
    Palette,
    PinType,
    Properties,
    QueryRequest,
    Reflection,
    Request,
    SalError,
    Values,
    Workspace,
    format_expr,
    noun_of,
)

COMPONENT_ID = "blueprint.component:"
LOCAL_VARIABLE_ID = "blueprint.local_variable"
VARIABLE_ID = "blueprint.variable"

_ACTOR_COMPONENT = "/Script/Engine.ActorComponent"
_INVALID = "validation.creation_invalid"
_TYPE_FIELD = {"type": "<FEdGraphPinType native text>"}
_TYPE_HELP = "type: required; pin type text, or int, float, Vector, Actor[], map<name, int>, class<Pawn>"


class DeclarationPalette(Palette):
    def entries(self, request: Request[Any]) -> Iterable[Entry]:
        return (entry for content, entry in _DECLARATIONS if not why_without(request.opened.blueprint, content))

    def find(self, request: Request[Any], entry_id: str) -> Entry | None:
        content, entry = next((each for each in _DECLARATIONS if each[1].id == entry_id), (None, None))
        if content and (why := why_without(request.opened.blueprint, content)):
            raise SalError(_INVALID, f"`{entry_id}` is not offered here: {why}.")
        return entry


class ComponentPalette(Palette):
    def entries(self, request: Request[Any]) -> Iterator[Entry]:
        if why_without(request.opened.blueprint, "components"):
            return
        reflection = request.workspace.reflection
        for heading in reflection.subclasses(_ACTOR_COMPONENT):
            if (definition := reflection.get(heading.path)) and not _why_unspawnable(reflection, definition):
                yield _component_entry(definition)

    def find(self, request: Request[Any], entry_id: str) -> Entry | None:
        if not entry_id.startswith(COMPONENT_ID):
            return None
        reflection = request.workspace.reflection
        if why := why_without(request.opened.blueprint, "components"):
            raise SalError(_INVALID, f"`{entry_id}` is not offered here: {why}.")
        definition = reflection.require(entry_id.removeprefix(COMPONENT_ID), ["class"], _INVALID)
        if why := _why_unspawnable(reflection, definition):
            raise SalError(_INVALID, f"{definition.path} cannot be added: {why}.")
        return _component_entry(definition)


def _why_unspawnable(reflection: Reflection, definition: Definition) -> str | None:
    if not (is_component := reflection.is_a(definition.path, _ACTOR_COMPONENT)):
        return "it is not known to be a component" if is_component is None else "it is not a component"
    if definition.is_abstract or definition.is_deprecated:
        return "it is abstract" if definition.is_abstract else "it is deprecated"
    if definition.is_native and "BlueprintSpawnableComponent" not in definition.meta:
        return "it is not known to be marked BlueprintSpawnableComponent"
    return None


def _component_entry(definition: Definition) -> Entry:
    name = class_title(definition.name)
    label = definition.meta.get("DisplayName") or words(name.removesuffix("Component") or name)

    def describe(query: QueryRequest[Any], alias: Local) -> None:
        if query.wants("schema"):
            values = Values(query, Properties(), definition.path, query.opened.blueprint.package)
            fields = [f"{each.name}: {each.type}" for each in values.fields() if each.set]
            _write_schema(query, "Name", "add Name [to @component]", fields, definition.path)

    create = _reporting(partial(create_component, definition.path))
    entry_id = COMPONENT_ID + definition.path
    return Entry(entry_id, label, create, "component", keywords=f"{name} component", describe=describe)


def _write_schema(query: QueryRequest[Any], bound: str, statement: str, fields: list[str], result: str) -> None:
    lines = [f"bind as: {bound}", *fields, f"then: {statement}"]
    sections = ["schema", "creation object:", *(f"  {line}" for line in lines), f"result type: {result}"]
    query.out.comment("\n".join(sections))


def _reporting(create: Callable[[Patch, Creation], object]) -> Callable[[Patch, Creation], object]:
    def run(patch: Patch, creation: Creation) -> object:
        created = create(patch, creation)
        patch.opened.has_stale_tags = True
        bound = format_expr(creation.binding.target)
        patch.effect(f"added: {bound}", f"would add: {bound}")
        return created

    return run


# Declarations


def _checked(patch: Patch, creation: Creation, *fields: str) -> Blueprint:
    """Refuse a placement, an owner, a field or a name that a member of the Blueprint cannot have."""
    if any(key in patch.statement.fields for key in ("to", "before", "after")):
        advice = "Add it first, then use `move ... before` or `move ... after`."
        raise SalError("validation.placement_invalid", f"`{creation.name}` takes no placement.", suggestion=advice)
    if creation.owner not in (None, patch.opened):
        hint = f"A local variable is `{LOCAL_VARIABLE_ID}`." if isinstance(creation.owner, Graph) else None
        raise SalError(_INVALID, f"This cannot be a member of a {noun_of(creation.owner)}.", suggestion=hint)
    _require_only(creation, *fields)
    require_free_name(patch.workspace, patch.opened.blueprint, creation.name)
    return patch.opened.blueprint


def _require_only(creation: Creation, *fields: str) -> None:
    if extra := next((name for name in creation.fields if name not in fields), None):
        hint = f"Write it with `set {format_expr(creation.binding.target)}.{extra} = ...` after the `add`."
        raise SalError(_INVALID, f"`{creation.entry.id}` is created without `{extra}`.", suggestion=hint)


def _type_of(patch: Patch, creation: Creation) -> PinType:
    if "type" not in creation.fields:
        raise SalError(_INVALID, f'`{creation.name}` needs a type, as in `type: "int"`.')
    return variable_type(patch, creation.fields["type"], _INVALID)


def _variable(patch: Patch, creation: Creation) -> object:
    blueprint = _checked(patch, creation, "type")
    return variables.add_variable(patch.workspace, blueprint, creation.name, _type_of(patch, creation))


def _local_variable(patch: Patch, creation: Creation) -> object:
    placed = patch.statement.get("to")
    function = patch.subject(placed) if placed else creation.owner
    holds_locals = isinstance(function, Graph) and function.entry and function.get("bEditable", True)
    if not isinstance(function, Graph) or not holds_locals or function.why_read_only:
        hint = f"Write `add {creation.name} to @function`."
        raise SalError("validation.placement_invalid", "Only a function has local variables.", suggestion=hint)
    _require_only(creation, "type")
    require_free_name(patch.workspace, function, creation.name)
    return variables.add_local_variable(patch.workspace, function, creation.name, _type_of(patch, creation))


def _simple(add: Callable[[Workspace, Blueprint, str], object]) -> Callable[[Patch, Creation], object]:
    return lambda patch, creation: add(patch.workspace, _checked(patch, creation), creation.name)


def _declaration(id: str, label: str, create: Callable[[Patch, Creation], object], tag: str | None = None) -> Entry:
    is_typed = tag == "variable"

    def describe(query: QueryRequest[Any], alias: Local) -> None:
        bound = f"{query.out.alias.name}.Name" if tag and id != LOCAL_VARIABLE_ID else "Name"
        statement = f"add {bound}" + " to @function" * (id == LOCAL_VARIABLE_ID)
        if query.wants("schema"):
            _write_schema(query, bound, statement, [_TYPE_HELP] * is_typed, tag or "graph")

    fields = _TYPE_FIELD if is_typed else {}
    return Entry(id, label, _reporting(create), tag, fields, keywords=id, weight=1, describe=describe)


_DECLARATIONS: list[tuple[Content, Entry]] = [
    ("variables", _declaration(VARIABLE_ID, "Variable", _variable, "variable")),
    ("variables", _declaration("blueprint.dispatcher", "Dispatcher", _simple(variables.add_dispatcher), "dispatcher")),
    ("functions", _declaration("blueprint.graph.function", "Function Graph", _simple(graphs.add_function))),
    ("macros", _declaration("blueprint.graph.macro", "Macro Graph", _simple(graphs.add_macro))),
    ("event graphs", _declaration("blueprint.graph.event", "Event Graph", _simple(graphs.add_event_graph))),
    ("local variables", _declaration(LOCAL_VARIABLE_ID, "Local Variable", _local_variable, "variable")),
]
