"""Everything that the plugins declared for one Domain."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from loomle_core.contract.domain import Domain
from loomle_core.contract.operations import Edit, Field, Operations
from loomle_core.contract.palette import Palette


class Declarations:
    """Of two declarations that fit a subject, the earlier one wins."""

    def __init__(self, domain: Domain, sets: Sequence[Operations], palettes: Callable[[], Sequence[Palette]]) -> None:
        self.domain = domain
        self._palettes = palettes
        self.queries = [query for each in sets for query in each.queries]
        self.edits = [edit for each in sets for edit in each.edits]
        self.field_sources = [source for each in sets for source in each.field_sources]

    @property
    def palettes(self) -> Sequence[Palette]:
        return self._palettes()

    def is_terminal(self, verb: str) -> bool:
        return verb == "save" or any(edit.terminal and edit.verb == verb for edit in self.edits)

    def fields_of(self, request: Any, subject: object) -> Iterator[Field]:
        for source in self.field_sources:
            if isinstance(subject, source.on):
                yield from source.list(request, subject)

    def edits_for(self, subject: object) -> Iterable[Edit]:
        return (edit for edit in self.edits if isinstance(subject, edit.on))
