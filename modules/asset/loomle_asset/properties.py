"""`properties`, and the statements that change a data asset."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from loomle_asset.data import DATA_ASSET, Data, DataValues
from loomle_asset.target import Asset
from loomle_core.api import (
    Definition,
    EnumEntry,
    Export,
    Import,
    Member,
    Operations,
    PatchRequest,
    Properties,
    Property,
    PropertyType,
    QueryRequest,
    Request,
    SalError,
    Tag,
    Values,
    export_text,
    is_identifier,
    member_of,
    shown_value,
)

operations = Operations()

_USER_TYPES = ("UserDefinedStruct", "UserDefinedEnum")
_ONE_NAME = ("Key", "GameplayTag")
_DEEPEST_OBJECT = 8

_Row = Callable[[], object]


def _why_not_data(request: Request[Any], asset: Asset) -> str | None:
    reflection, class_path = request.workspace.reflection, asset.export.class_path
    is_data = reflection.is_a(class_path, DATA_ASSET)
    # Only a data asset has this tag, so it speaks for a class whose ancestors no source gives.
    is_tagged = any("NativeClass" in record.tags for record in asset.export.package.registry)
    if is_data or (is_data is None and is_tagged):
        return None
    others = [
        name for name, domain in request.workspace.domains.items() if name != "asset" and domain.opens(class_path)
    ]
    return "it is not a data asset" + (f"; open it in the {' or '.join(others)} Domain" if others else "")


@operations.collection(
    "properties",
    "The values of a data asset, the members of a user struct, or the entries of a user enum.",
    on=Asset,
    show=lambda request, row: row(),
    details=("schema",),
    notices_edits=True,
    files_only=True,
)
def list_properties(request: QueryRequest[Asset], asset: Asset) -> Iterable[_Row]:
    export = asset.export
    if export.class_name in _USER_TYPES:
        return _user_type(request, export, request.workspace.reflection.require(export.path))
    if why := _why_not_data(request, asset):
        raise SalError("capability.operation_unavailable", f"`properties` does not apply to this asset: {why}.")
    values, rows = DataValues(request, export), list[_Row]()
    for member in filter(values.is_editable, values.properties):
        if values.is_current(member) and request.matches(member.authored_name):
            rows += _rows(request, values, member)
    return rows


def _rows(request: QueryRequest[Asset], values: DataValues, member: Property) -> list[_Row]:
    """An array of structs has a line for each element, so that its indices show and it can be paged."""
    out, found, name = request.out, values.effective(member), values.path_name(member)
    where, tag = member_of(out.alias, name), found.tags.tag(member.name)
    notes = (
        [] if found.is_local else ["default" if found.is_certain else "likely default" if tag else "default unknown"]
    )
    if request.wants("schema"):
        notes += _schema(values, member)
    while tag and isinstance(tag.value, Properties) and len(tag.value) == 1 and _is_table(tag.value.tags[0]):
        tag = tag.value.tags[0]
        where = member_of(where, tag.name)
    if tag is None or not is_identifier(name):
        shown = "" if tag is None else f" = {shown_value(tag, 'text')}"
        return [partial(out.comment, "; ".join([f"{name}{shown}", *notes]))]

    def row(where: Member, value: Any, type: PropertyType, notes: list[str]) -> None:
        out.assign(where, _plain(values, value, type) if member.size == 1 else values.shown(member))
        out.comment("; ".join(notes))

    if not _is_table(tag):
        return [partial(row, where, tag.value, tag.type, notes)]
    element = tag.type.element
    return [partial(row, member_of(where, at), each, element, [] if at else notes) for at, each in enumerate(tag.value)]


def _is_table(tag: Tag) -> bool:
    is_array = tag.type.name == "ArrayProperty" and isinstance(tag.value, list) and is_identifier(tag.name)
    return is_array and any(isinstance(each, Properties | Export) for each in tag.value)


def _schema(values: Values, member: Property) -> list[str]:
    reflection, held = values.reflection, member.type.element
    lines = [reflection.cpp_text(member.type)]
    if why := values.why_read_only(member):
        lines.append(f"read-only: {why}")
    if held.is_enum and (enum := reflection.get(held.target)):
        lines.append(
            " | ".join(each.name if enum.is_native else each.label for each in enum.entries if not each.hidden)
        )
    elif held.kind == "struct":
        inner = reflection.properties(held.target)
        lines += [f"{each.authored_name}: {reflection.cpp_text(each.type)}" for each in inner]
    return lines


def _plain(values: Values, value: Any, type: PropertyType, depth: int = 0) -> object:
    """A value in the form that `set` takes."""
    if isinstance(value, list) and type.name == "ArrayProperty":
        return [_plain(values, each, type.element, depth) for each in value]
    if isinstance(value, Export) and value.outer and depth < _DEEPEST_OBJECT:
        cls = value.class_name if value.class_path.startswith("/Script/") else value.class_path
        return {"type": cls, **_members(values, value.properties, value.class_path, depth + 1)}
    if isinstance(value, Import | Export):
        return value.path
    if isinstance(value, Properties):
        if type.type_name in _ONE_NAME and len(value) == 1:
            return value.tags[0].value
        if not any(tag.index for tag in value):
            found = values.context.definition(type, "struct")
            return _members(values, value, found.path if found else "", depth)
    if isinstance(value, str) and type.name in ("EnumProperty", "ByteProperty"):
        labels = values.context.enum_entries(type) or {}
        if not type.type_path.startswith("/Script/") and labels.get(value):
            return labels[value]
    if type.name == "FloatProperty":
        return float(export_text(value, type))  # as short as 32 bits allow
    return None if value is None else shown_value(Tag("", type, value))


def _members(values: Values, stored: Properties, owner: str, depth: int) -> dict[str, object]:
    """Empty arrays and null references are left out."""
    found = {}
    for tag in stored:
        member = values.reflection.property(owner, tag.name) if owner else None
        if tag.value is not None and tag.value != []:
            found[member.authored_name if member else tag.name] = _plain(values, tag.value, tag.type, depth)
    return found


def _user_type(request: QueryRequest[Asset], export: Export, definition: Definition) -> list[_Row]:
    out, reflection = request.out, request.workspace.reflection
    values = Values(request, Properties(), definition.path, export.package)

    def entry(each: EnumEntry) -> None:
        out.bind(each.label or each.name, {"name": each.label or each.name, "stored": each.name, "value": each.value})

    def member(each: Property) -> None:
        tag = values.effective(each).tags.tag(each.name)
        default = _plain(values, tag.value, tag.type) if tag else None
        fields = {"name": each.authored_name, "type": reflection.cpp_text(each.type), "default": default}
        out.bind(each.authored_name, fields)

    return [
        *(partial(entry, each) for each in definition.entries if request.matches(each.label or each.name)),
        *(partial(member, each) for each in definition.properties if request.matches(each.authored_name)),
    ]


_edit = partial(operations.edit, on=Asset, available=_why_not_data, takes_path=True, files_only=True)


@_edit("set", "Write a property of a data asset, or a part of one.")
def set_value(patch: PatchRequest[Asset], asset: Asset) -> None:
    Data(patch, asset.export).set(patch.path, patch.plain(patch.statement["value"]))


@_edit("reset", "Give it its default again.")
def reset_value(patch: PatchRequest[Asset], asset: Asset) -> None:
    Data(patch, asset.export).reset(patch.path)


@_edit("append", "Add an element at the end of an array.")
def append_element(patch: PatchRequest[Asset], asset: Asset) -> None:
    Data(patch, asset.export).append(patch.path, patch.plain(patch.statement["value"]))


@_edit("remove", "Remove an element, such as `t.Mappings[2]`. Later ones move up.")
def remove_element(patch: PatchRequest[Asset], asset: Asset) -> None:
    Data(patch, asset.export).remove(patch.path)
