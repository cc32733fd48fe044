"""Reading, changing and removing rows. The core filters, orders, pages, stages and saves."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from loomle_core.api import Column, Field, Name, Operations, PatchRequest, QueryRequest, Request
from loomle_datatable.table import Row, Table, show

operations = Operations()


class Listed(NamedTuple):
    request: Request[Table]
    row: Row

    def cell(self, column: str) -> object:
        value = self.row.values(self.request).shown(column)
        if isinstance(value, bool):
            return str(value).lower()
        return value.name if isinstance(value, Name) else value


COLUMNS = {
    "name": Column(lambda item: item.row.name, ("=", "!=", "~="), orders=True, ignore_case=True),
    "values.*": Column(Listed.cell, ("=", "!=", "~=", "<", "<=", ">", ">="), orders=True),
}


@operations.query("target", "The row struct and the number of rows.", files_only=True)
def read_table(request: QueryRequest[Table], table: Table) -> None:
    request.out.flatten({"RowStruct": table.row_struct, "rows": len(table.rows)})


@operations.collection(
    "rows",
    "The rows whose name holds the text, in the table's order.",
    show=lambda request, item: show(request, item.row),
    columns=COLUMNS,
    notices_edits=True,
    files_only=True,
)
def list_rows(request: QueryRequest[Table], table: Table) -> Iterator[Listed]:
    return (Listed(request, row) for row in table.rows.values() if request.matches(row.name))


@operations.query("object", "One row, by id.", on=Row, details=["schema"], files_only=True)
def read_row(request: QueryRequest[Table], row: Row) -> None:
    show(request, row)
    request.write_schema(row)


@operations.query("row", "One row, by name.", details=["schema"], files_only=True)
def find_row(request: QueryRequest[Table], table: Table) -> None:
    read_row(request, request.pick(table.rows.values(), lambda row: row.name))


@operations.fields(on=Row)
def columns(request: Request[Table], row: Row) -> Iterable[Field]:
    return row.values(request).fields()


@operations.edit("remove", "Delete a row.", on=Row, files_only=True)
def remove(patch: PatchRequest[Table], row: Row) -> None:
    patch.opened.remove(row)
    patch.effect(f"removed: {row.name}", f"would remove: {row.name}")
