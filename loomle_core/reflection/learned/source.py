"""The project's own saved assets as a Source. A package is decoded only when a type that it imports is asked for."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

from ...cache import Cache
from ...package import PackageError, Release
from ...package.versions import FIRST_EARLY
from ...parallel import in_batches
from ...progress import report_progress
from ..catalog import catalog_of, dropped_members
from ..catalog.facts import Fact
from ..catalog.merging import assemble
from ..catalog.reading import read_block
from ..derived import derived
from ..digest import Digest
from ..model import Definition, Function, Heading, Origin, Property
from ..redirects import RENAMED_FUNCTIONS
from ..source import Inputs
from ..types import short_name
from .condensing import Observation, condense
from .listing import SAMPLE, listings_of
from .observations import ORIGIN
from .store import FORMAT, SCHEMA, Importer, Store

T = TypeVar("T")
Rows = list[tuple[str, str, Release, str]]
Files = Mapping[str, tuple[str, Hashable]]

READ_WHOLE_UP_TO = 24 << 20
"""Bytes of a type's importers. Past this, only those are read that are worth the wait."""
_FEW, _MANY = 4, 500
_SECONDS_FOR_A_LISTING = 0.0003


class LearnedSource:
    def __init__(
        self,
        inputs: Inputs,
        without: Collection[str] = (),
        declared: Callable[[str], Definition | None] = lambda _: None,
    ) -> None:
        """`declared` gives what the headers say of a type."""
        self._inputs = inputs
        self._declared = declared
        self._digests: dict[str, Digest] | None = None
        self.without = without
        """Names of packages from which nothing is learned. It may be assigned between requests."""
        self._store: Store | None = None
        self._files: Files | None = None
        self._revision = 0
        self._made: dict[str, tuple[object, Definition | None]] = {}

    def refresh(self) -> Hashable:
        self._ask(lambda store: None)
        return self._revision, frozenset(self.without)

    def headings(self) -> Iterable[Heading]:
        return self._ask(Store.headings)

    def digests(self) -> Mapping[str, Digest]:
        def load(store: Store) -> Mapping[str, Digest]:
            if self._digests is None:
                self._digests = dict.fromkeys(self._files or (), Digest()) | store.digests()
            return self._digests

        return self._ask(load)

    def get(self, path: str) -> Definition | None:
        if path.startswith("/") and not path.startswith(("/Script/", "/Engine/")):
            return None
        release = self._inputs.release
        known = catalog_of(release).get(path)
        rows = self._ask(lambda store: self._observations(store, path, known))
        if not rows:
            return None
        # The same object for the same observations, so that a save costs only the types that its package shows.
        if path not in self._made or self._made[path][0] != (release, rows):
            key, basis = ("learned", self._inputs.root, path), (release, rows)
            self._made[path] = basis, derived(key, basis, lambda: self._definition(path, rows, known))
        return self._made[path][1]

    def _definition(self, path: str, rows: Rows, known: Definition | None) -> Definition | None:
        release = self._inputs.release
        observations = [Observation(facts, at) for _, owner, at, text in rows for facts in _parsed(owner, text)]
        facts = [fact for fact in condense(observations) if not _is_better_known(fact, known, release)]
        facts = [fact for fact in facts if not _is_dropped(fact, known, release)]
        found = assemble(facts, release)
        return found and _with_origins(replace(found, path=path if "/" not in found.path else found.path), rows)

    def gaps(self) -> Sequence[str]:
        return [f"Nothing was learned from {name}: {problem}" for name, problem in self._ask(Store.problems)]

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self._inputs.cache_dir / f"learned-{FORMAT}.sqlite", SCHEMA, on_close=self._forget_store)

    def _forget_store(self) -> None:
        self._store = self._files = None

    def _ask(self, question: Callable[[Store], T]) -> T:
        return self._cache.run(lambda db: question(self._current(db)))

    def _current(self, db: sqlite3.Connection) -> Store:
        store = self._store = self._store or Store(db)
        if (files := self._inputs.package_files()) is not self._files:
            before, self._files, self._digests = self._files, None, None
            changed = [name for name, entry in files.items() if not before or before.get(name) is not entry]
            if before and len(changed) <= _FEW and before.keys() == files.keys() and not store.was_written_by_others():
                # Most saves show nothing new, and then all that was derived from this source can stay.
                news = [self._relearn(store, name, files) for name in changed]
                self._revision += store.choose_importers() or any(news)
            else:
                self._revision += 1
                self._catch_up(store, files)
            self._files = files
        return store

    def _catch_up(self, store: Store, files: Files) -> None:
        store.was_written_by_others()
        stored = store.stamps()
        if gone := stored.keys() - files.keys():
            store.drop(gone)
        changed = [name for name, (_, stamp) in files.items() if stored.get(name) != repr(stamp)]
        self._list(store, changed, files)
        store.choose_importers()

    def _list(self, store: Store, names: Sequence[str], files: Files) -> None:
        classes = self._inputs.package_classes(names)
        packages = [(name, *files[name], classes.get(name)) for name in names]
        with in_batches(listings_of, packages, _SECONDS_FOR_A_LISTING) as batches:
            for done, listings in batches:
                store.add(listings, len(names) > _MANY)
                if len(names) > _MANY:
                    report_progress("Listing the native types that assets use", done + len(listings), len(names))

    def _relearn(self, store: Store, name: str, files: Files) -> bool:
        """Read a changed package again, and say whether it shows anything different."""
        before = store.all_about(name)
        self._list(store, [name], files)
        if before.is_read:
            self._read(store, name, files)
        return store.all_about(name) != before

    def _observations(self, store: Store, path: str, known: Definition | None) -> Rows:
        files = self._inputs.package_files()
        importers = [
            each for each in store.importers(path) if each.package not in self.without and each.package in files
        ]
        if not store.is_sample:
            importers = _worth_reading(importers, known, READ_WHOLE_UP_TO)
        elif (declared := self._declared(path)) and declared.complete:
            importers = []
        elif known and len(importers) >= SAMPLE:
            importers = _worth_reading(importers, known, 0)
        unread = [each.package for each in importers if not each.is_read]
        for done, name in enumerate(unread):
            report_progress(f"Learning {short_name(path)} from saved assets", done, len(unread))
            self._read(store, name, files)
        return [row for row in store.observations(path, short_name(path)) if row[0] not in self.without]

    def _read(self, store: Store, name: str, files: Files) -> None:
        from .learner import learn_as_text

        file, stamp = files[name]
        try:
            package = self._inputs.open_package(name, Path(file).read_bytes())
        except OSError:
            return  # perhaps only for the moment
        except PackageError as error:
            store.add_observations(name, repr(stamp), (0, 0), {}, str(error))
        else:
            if learn_as_text not in package.memo:
                package.memo[learn_as_text] = learn_as_text(package)
            store.add_observations(name, repr(stamp), package.version.engine, package.memo[learn_as_text])


def _worth_reading(importers: Sequence[Importer], known: Definition | None, most_bytes: int) -> list[Importer]:
    """Choose a few of the packages that import a type, by the functions that their compiled code names."""
    if sum(each.size for each in importers) <= most_bytes:
        return list(importers)
    shown = {function.name.lower() for function in known.functions} if known else set()
    chosen, spare = [], 0 if known else most_bytes
    for each in sorted(importers, key=lambda each: each.size):
        spare -= each.size
        if spare >= 0 or not each.functions <= shown:
            chosen.append(each)
            shown |= each.functions
    return chosen


@lru_cache(maxsize=4096)
def _parsed(path: str, text: str) -> list[list[Fact]]:
    module = path.rpartition(".")[0]
    blocks = [read_block(block, module, ORIGIN, []) for block in text.split("\n\n")]
    for facts in filter(None, blocks):
        assert isinstance(facts[0].item, Definition)
        facts[0].item.path = path
    return list(filter(None, blocks))


def _is_better_known(fact: Fact, known: Definition | None, release: Release) -> bool:
    """Whether the catalog's account of a member is to be kept over what this project's nodes show."""
    item = fact.item
    if not (known and isinstance(item, Function)):
        return False
    listed = next((each for each in (*known.functions, *known.macros) if each.name.lower() == item.name.lower()), None)
    if listed is None or (item.is_pure and item.is_event and not listed.is_callable):
        return False
    names, listed_names = ({each.name.lower() for each in function.parameters} for function in (item, listed))
    return release not in fact.seen or names <= listed_names


def _is_dropped(fact: Fact, known: Definition | None, release: Release) -> bool:
    """Whether only older files show a member, and the catalog says that Unreal has dropped or renamed it since."""
    item = fact.item
    if known and isinstance(item, Function) and max(fact.seen) < FIRST_EARLY <= release:
        new_name = short_name(RENAMED_FUNCTIONS.get(f"{short_name(known.path)}.{item.name}", ""))
        return any(each.name == new_name for each in known.functions)
    if not (known and known.kind == "struct" and isinstance(item, Property)):
        return False
    if any(each.name == item.name for each in known.properties):
        return False
    return any(each.name == item.name for each in dropped_members(known.path, max(fact.seen), release))


def _with_origins(found: Definition, rows: Rows) -> Definition:
    def origin(marker: str) -> Origin:
        return Origin("learned", next((package for package, _, _, text in rows if marker in text), ""))

    return replace(
        found,
        origin=origin(""),
        properties=tuple(replace(each, origin=origin(f"prop {each.name}:")) for each in found.properties),
        functions=tuple(replace(each, origin=origin(f" {each.name}(")) for each in found.functions),
    )
