"""The operations that a Domain gains by having Palette providers."""

from collections.abc import Iterable, Sequence
from typing import Any

from loomle_core.contract.domain import OpenTarget
from loomle_core.contract.operations import Column, Operations
from loomle_core.contract.palette import Creation, Entry, Palette, squeeze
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
        words = request.search_text.casefold().split()
        found = [entry for palette in palettes for entry in palette.search(request, words)]
        wanted, parts = squeeze(request.search_text), [squeeze(word) for word in words]

        def rank(entry: Entry) -> tuple[Any, ...]:
            label = squeeze(entry.label)
            in_label = all(part in label for part in parts)
            return label != wanted, not label.startswith(wanted), not in_label, -entry.weight, label, entry.id

        return sorted(found, key=rank)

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
    return alias
