"""The open Target, and its subjects: the rows."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from loomle_core.api import (
    DataTableTail,
    OpenTarget,
    PatchRequest,
    Properties,
    Request,
    SalError,
    Target,
    Values,
    Workspace,
)
from loomle_datatable.plugin import DATA_TABLE


@dataclass(eq=False)
class Row:
    name: str
    stored: Properties
    table: "Table"

    @property
    def id(self) -> str:
        """Unreal gives a row no Guid, so this one is made from its name."""
        return str(uuid.uuid5(uuid.NAMESPACE_OID, self.name.lower()))

    def values(self, request: Request[Any]) -> Values:
        table = self.table
        return Values(
            request, self.stored, table.row_struct, table.package, workspace=table.workspace, siblings=[table.sample]
        )

    def cells(self, request: Request[Any]) -> dict[str, object]:
        """Each column's value as a result prints it, or None where that is not known."""
        values = self.values(request)
        return {values.path_name(column): values.shown(column) for column in values.properties}


class Table(OpenTarget):
    noun = "DataTable"

    def __init__(self, workspace: Workspace, target: Target) -> None:
        self.workspace = workspace
        self.package, asset = workspace.open_asset(target.fields["asset"])
        if asset.class_path != DATA_TABLE:
            raise SalError("validation.invalid_target", f"{asset.name} is a {asset.class_name}, not a DataTable.")
        row_struct = asset.properties.get("RowStruct")
        if row_struct is None or not isinstance(asset.tail, DataTableTail):
            message = f"{asset.name} has no row struct, or rows that cannot be read."
            raise SalError("validation.invalid_target", message, suggestion="Open it in the Unreal Editor.")
        super().__init__(Target("datatable", {"asset": asset.path}), self.package.name)
        self.row_struct: str = row_struct.path
        self._tail = asset.tail
        self.rows = {name.lower(): Row(name, stored, self) for name, stored in asset.tail.rows}
        # A tag of each column, for a native row struct whose header is not at hand.
        self.sample = Properties({tag.name: tag for _, stored in asset.tail.rows for tag in stored}.values())

    def add(self, name: str, stored: Properties) -> Row:
        self._tail.rows.append((name, stored))
        row = self.rows[name.lower()] = Row(name, stored, self)
        return row

    def remove(self, row: Row) -> None:
        self._tail.rows[:] = [each for each in self._tail.rows if each[0].lower() != row.name.lower()]
        del self.rows[row.name.lower()]

    # What the core asks, to resolve `@id` and `t.Name` and to print the result of a Patch.

    def identities(self, parent: Any) -> Iterable[tuple[str, object]]:
        return [(row.id, row) for row in self.rows.values()] if parent is self else []

    def identity_of(self, subject: Any) -> tuple[str, ...] | None:
        return (subject.id,) if isinstance(subject, Row) else None

    def member(self, owner: Any, name: str) -> Row | None:
        return self.rows.get(name.lower()) if owner is self else None

    def holds(self, subject: Any) -> bool:
        return subject is self or self.rows.get(subject.name.lower()) is subject

    def write_patched(self, patch: PatchRequest[Any], touched: Sequence[Any]) -> None:
        for row in touched:
            if isinstance(row, Row):
                show(patch, row)


def show(request: Request[Any], row: Row) -> None:
    fields = {"id": row.id, "name": row.name, "values": row.cells(request)}
    request.out.bind(row.name, fields, "row")
