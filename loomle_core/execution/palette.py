"""The operations that a Domain gains by having Palette providers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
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


class _Columns(Mapping[str, Column]):
    """Asking for them loads the Palettes, which most requests do without."""

    def __init__(self, palettes: Callable[[], Sequence[Palette]]) -> None:
        self._palettes = palettes

    @cached_property
    def _all(self) -> dict[str, Column]:
        return _COLUMNS | {name: column for palette in self._palettes() for name, column in palette.columns.items()}

    def __getitem__(self, name: str) -> Column:
        return self._all[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)


def operations_for(palettes: Callable[[], Sequence[Palette]]) -> Operations:
    operations, columns = Operations(), _Columns(palettes)

    @operations.collection("palette_entries", "What can be created, best match first.", show=_show, columns=columns)
    def search(request: QueryRequest[Any], opened: OpenTarget) -> Iterable[Entry]:
        return (entry for _, entry in merge(*(palette.ranked(request) for palette in palettes()), key=itemgetter(0)))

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
