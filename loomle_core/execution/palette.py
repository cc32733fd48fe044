"""The operations that a Domain gains by having Palette providers."""

from collections.abc import Iterable, Sequence
from heapq import merge
from operator import itemgetter
from typing import Any

from loomle_core.contract.domain import OpenTarget
from loomle_core.contract.operations import Column, Operations
from loomle_core.contract.palette import Creation, Entry, Palette
from loomle_core.contract.request import PatchRequest, QueryRequest
from loomle_core.sal.model import Local

_COLUMNS = {
    "name": Column(lambda entry: entry.label, (), orders=True),
    "category": Column(lambda entry: entry.category, (), orders=True),
    "id": Column(lambda entry: entry.id, (), orders=True),
}


def operations_for(palettes: Sequence[Palette]) -> Operations:
    operations = Operations()
    columns = _COLUMNS | {name: column for palette in palettes for name, column in palette.columns.items()}

    @operations.collection("palette_entries", "What can be created, best match first.", show=_show, columns=columns)
    def search(request: QueryRequest[Any], opened: OpenTarget) -> Iterable[Entry]:
        return (entry for _, entry in merge(*(palette.ranked(request) for palette in palettes), key=itemgetter(0)))

    @operations.query("palette", "One entry in full.", details=("schema",))
    def read(request: QueryRequest[Any], opened: OpenTarget) -> None:
        entry = request.palette_entry(request.statement["id"])
        alias = _show(request, entry)
        if entry.describe:
            entry.describe(request, alias)

    @operations.edit("add", 'Create what `x = {palette: "id"}` declared.', on=Creation)
    def add(patch: PatchRequest[Any], creation: Creation) -> None:
        patch.create(creation)

    return operations


def _show(request: QueryRequest[Any], entry: Entry) -> Local:
    alias = request.out.bind(entry.label, {"palette": entry.id, **entry.fields}, entry.tag)
    if entry.label != alias.name:
        request.out.comment(entry.label)
    if entry.category:
        request.out.comment(f"Category: {entry.category}")
    request.out.comment(entry.note)
    return alias
