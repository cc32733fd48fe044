"""Finding a text in what people authored, in assets of every kind.

The index tells which packages can hold the text. Their hits come from what is kept of them, or else from decoding them.
"""

import gc
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from weakref import WeakKeyDictionary

from loomle_core.contract.extensions import ExtensionPoint
from loomle_core.execution.review.kept_texts import basis_of, hits_in
from loomle_core.execution.review.package_search import Hit, PackageSearch, Wanted
from loomle_core.names import fold
from loomle_core.package import PackageError
from loomle_core.progress import report_progress
from loomle_core.project.index.records import Unreadable
from loomle_core.project.link_records import memory_warnings
from loomle_core.project.workspace import Workspace
from loomle_core.sal.diagnostics import SalError

__all__ = ["SEARCHERS", "Hit", "TextSearch", "Wanted"]

_SEARCHES_KEPT = 8
_DECODED_BETWEEN_COLLECTIONS = 8

SEARCHERS: ExtensionPoint[Callable[[Workspace, Wanted], Iterable[Hit]]] = ExtensionPoint("core.searchers")
"""For what is in no package, such as settings."""

_Found = dict[str, list[Hit] | Unreadable]
_kept: WeakKeyDictionary[object, tuple[object, dict[str, tuple[dict[str, int], _Found]]]] = WeakKeyDictionary()


class TextSearch:
    """Packages are searched as their hits are asked for. Later pages go on from there, until any file changes."""

    def __init__(self, workspace: Workspace, text: str) -> None:
        self._workspace, self.wanted, self._basis = workspace, Wanted(text), basis_of(workspace)
        index, self._decoded = workspace.index, 0
        state = index.generation(), tuple(workspace.staged.values())
        if _kept.get(index, (None,))[0] != state:
            _kept[index] = state, {}
        searches = _kept[index][1]
        kept = searches.pop(text) if text in searches else (self._candidates(text), {})
        searches[text] = self._packages, self._found = kept
        if len(searches) > _SEARCHES_KEPT:
            del searches[next(iter(searches))]

    @property
    def listing(self) -> str:
        """Changes with the packages that are searched, and with the way in which each is."""
        names = "\0".join(self._packages).encode(errors="replace")
        return f"{zlib.crc32(names + bytes(map(bool, self._packages.values()))):08x}"

    def hits(self, within: Callable[[str], bool], on_unreadable: Callable[[Unreadable], None]) -> Iterator[Hit]:
        """By package, in those whose name passes `within`; then what is in no package."""
        for done, name in enumerate(self._packages):
            if not within(name):
                continue
            if name not in self._found:
                report_progress("Searching packages", done, len(self._packages))
                self._found[name] = self._search(name)
            if isinstance(found := self._found[name], Unreadable):
                on_unreadable(found)
            else:
                yield from found
        for searcher in self._workspace.extensions(SEARCHERS):
            yield from (hit for hit in searcher(self._workspace, self.wanted) if within(hit.package))

    def _candidates(self, text: str) -> dict[str, int]:
        """In order, each with its id in the index if its texts are kept."""
        workspace = self._workspace
        found = {fold(each[0]): each for each in workspace.index.packages_holding(text, self._basis)}
        for name in workspace.deleted():
            found.pop(fold(name), None)
        found |= {fold(name): (name, 0) for name in workspace.unsaved()}
        return dict(map(found.__getitem__, sorted(found)))

    def _search(self, name: str) -> list[Hit] | Unreadable:
        workspace, package_id = self._workspace, self._packages[name]
        if package_id and (kept := workspace.index.kept_of(name, package_id, self._basis)):
            with suppress(zlib.error):  # the cache is damaged
                hits = hits_in(kept, name, self.wanted)
                workspace.warnings += memory_warnings(workspace.project, [name]) if hits else []
                return hits
        try:
            content = self._workspace.state(name).current
            if content and not self.wanted.may_be_in(content.data):
                return []
            self._decoded += 1
            if not self._decoded % _DECODED_BETWEEN_COLLECTIONS:
                gc.collect(1)  # items refer to one another, and a server collects only between calls
            return list(PackageSearch(self._workspace, self._workspace.read(name), self.wanted).hits())
        except SalError as error:
            return Unreadable(name, "unreadable", error.diagnostics[0].message.removeprefix(f"{name}: "))
        except PackageError as error:
            return Unreadable(name, error.reason, error.message)
        except OSError as error:
            return Unreadable.no_access(name, error.strerror or str(error))
        finally:
            self._workspace.release(name)
