"""Tables, structs and enums in `loomle text`, `loomle diff` and `changes`."""

from collections.abc import Iterator
from functools import partial

from loomle_core.api import DataTableTail, Description, EnumTail, Export, Item, Properties, StructTail, Target, sal
from loomle_data.enums.model import Enum
from loomle_data.structs.model import Struct

_NOT_AUTHORED = ("VarName", "VarGuid", "FriendlyName", "CurrentDefaultValue")


def describe_data(description: Description) -> None:
    asset, root = description.package.asset, description.root
    if asset is None:
        return
    if isinstance(asset.tail, DataTableTail):
        root.kind, listed, items = "datatable", "", _rows(description, asset)
    elif asset.class_name == "UserDefinedEnum" and isinstance(asset.tail, EnumTail):
        root.kind, listed, items = "enum", "DisplayNameMap", _entries(asset)
    elif isinstance(asset.tail, StructTail) and isinstance(editor_data := asset.properties.get("EditorData"), Export):
        root.kind, listed, items = "struct", "EditorData", _members(asset)
        description.dismiss(editor_data)
    else:
        return
    # The items say all that is in the tail.
    root.export = None
    root.values |= {tag.name: tag for tag in asset.properties if tag.name not in (listed, "UniqueNameIndex")}
    for item in items:
        description.add(root, item)


def _rows(description: Description, table: Export) -> Iterator[Item]:
    assert isinstance(table.tail, DataTableTail)
    row_struct = table.properties.get("RowStruct")
    has_labels = row_struct and not (description.is_search and row_struct.path.startswith("/Script/"))
    workspace = description.workspace
    if has_labels and description.is_search:
        workspace = workspace.without_learning()
    members = workspace.reflection.properties(row_struct.path) if has_labels else ()
    # By the Guid at its end, a tag of an earlier revision still finds a member that has been renamed.
    labels = {each.name[-32:]: each.label for each in members if each.label}
    for name, row in table.tail.rows:
        cells = {labels.get(tag.name[-32:], tag.name) + (f"[{tag.index}]" if tag.index else ""): tag for tag in row}
        yield Item("row", name, values=cells, opened_by=partial(_row, table, name))


def _row(table: Export, name: str, field: str) -> tuple[Target, str]:
    return Target("datatable", {"asset": table.path}), f"row {sal.format_expr(name)}"


def _entries(asset: Export) -> Iterator[Item]:
    for entry in Enum(asset).entries:
        yield Item("entry", entry.name, entry.id)


def _members(asset: Export) -> Iterator[Item]:
    for member in Struct(asset).members:
        tags = (tag for tag in member.properties if tag.name not in _NOT_AUTHORED and not _is_blank(tag.value))
        yield Item("member", member.name, member.id, values={tag.name: tag for tag in tags})


def _is_blank(value: object) -> bool:
    if isinstance(value, Properties):
        return all(_is_blank(tag.value) for tag in value)
    return not value or value in ("None", "EPinContainerType::None")
