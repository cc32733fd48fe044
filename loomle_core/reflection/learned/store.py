"""The cache of what each package imports and, once it has been read in full, of what it showed."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ...cache import Schema, writing
from ...package import Release
from ..digest import Digest
from ..model import Heading
from .listing import Listing, facts_in, sample

FORMAT = 13
"""Raise it when the tables change, or what the learner notes."""
SAMPLED_ABOVE = 256 << 20
"""Bytes of the packages that can teach something."""

_TABLES = """
CREATE TABLE packages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name BLOB UNIQUE, stamp TEXT, size INTEGER,
    problem TEXT, is_read INTEGER DEFAULT 0);
CREATE TABLE types (id INTEGER PRIMARY KEY, path TEXT UNIQUE COLLATE NOCASE, kind TEXT);
CREATE TABLE imports (
    type INTEGER, package INTEGER REFERENCES packages ON DELETE CASCADE, functions TEXT,
    PRIMARY KEY (type, package)) WITHOUT ROWID;
CREATE TABLE observations (
    path TEXT COLLATE NOCASE, package INTEGER REFERENCES packages ON DELETE CASCADE, major, minor, text TEXT);
CREATE TABLE all_imports (package INTEGER PRIMARY KEY REFERENCES packages ON DELETE CASCADE, lines TEXT);
CREATE TABLE digests (package INTEGER PRIMARY KEY REFERENCES packages ON DELETE CASCADE, members TEXT, nodes TEXT);
CREATE TABLE state AS SELECT 0 AS is_stale, 0 AS is_sample;
CREATE INDEX imports_of ON imports (package);
CREATE INDEX observations_of ON observations (package);
CREATE INDEX observations_about ON observations (path);
"""
SCHEMA = Schema(FORMAT, _TABLES, page_size=16384)


class Importer(NamedTuple):
    package: str
    size: int
    is_read: bool
    functions: frozenset[str]


class Known(NamedTuple):
    is_read: bool
    rows: set[tuple[object, ...]]


def _stored(name: str) -> bytes:
    """Encode a package name, which need not be valid Unicode."""
    return name.encode("utf-8", "surrogatepass")


def _loaded(name: bytes) -> str:
    return name.decode("utf-8", "surrogatepass")


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._data_version: object = None

    def stamps(self) -> dict[str, str]:
        return {_loaded(name): stamp for name, stamp in self._db.execute("SELECT name, stamp FROM packages")}

    def was_written_by_others(self) -> bool:
        """Whether another process has written to the cache since this was last asked."""
        before, self._data_version = self._data_version, self._db.execute("PRAGMA data_version").fetchone()
        return bool(before != self._data_version)

    def all_about(self, name: str) -> Known:
        """All the rows that came from one package."""
        query = "SELECT id, is_read, problem FROM packages WHERE name = ?"
        package, is_read, problem = self._db.execute(query, (_stored(name),)).fetchone() or (0, False, None)
        imports = self._db.execute("SELECT type, functions FROM imports WHERE package = ?", (package,)).fetchall()
        observations = self._db.execute(
            "SELECT path, major, minor, text FROM observations WHERE package = ?", (package,)
        )
        return Known(bool(is_read), {(problem,), *imports, *observations})

    def drop(self, names: Iterable[str]) -> None:
        with writing(self._db) as db:
            db.executemany("DELETE FROM packages WHERE name = ?", ((_stored(name),) for name in names))
            db.execute("UPDATE state SET is_stale = 1 WHERE is_sample")

    def add(self, listings: Sequence[Listing], is_one_of_many: bool) -> None:
        """Store packages that are new or have changed. After many, `choose_importers` decides which of them count."""
        with writing(self._db) as db:
            is_stale = is_one_of_many or (self.is_sample and any(map(self._loses_a_fact, listings)))
            db.executemany("DELETE FROM packages WHERE name = ?", [(_stored(each.name),) for each in listings])
            lines = []
            for name, stamp, size, imports, *digest in listings:
                insert = "INSERT INTO packages (name, stamp, size) VALUES (?, ?, ?)"
                package = db.execute(insert, (_stored(name), stamp, size)).lastrowid or 0
                if imports:
                    db.execute("INSERT INTO all_imports VALUES (?, ?)", (package, imports))
                    lines += [] if is_stale else [(package, line) for line in imports.splitlines()]
                if any(digest):
                    db.execute("INSERT INTO digests VALUES (?, ?, ?)", (package, *digest))
            self._add_importers(lines)
            if is_stale:
                db.execute("UPDATE state SET is_stale = 1")

    def _loses_a_fact(self, listing: Listing) -> bool:
        """Whether the package no longer shows something that the sample may have had from it alone."""
        query = """SELECT lines FROM packages JOIN all_imports ON package = id
            WHERE name = ? AND EXISTS (SELECT 1 FROM imports WHERE imports.package = id)"""
        before = self._db.execute(query, (_stored(listing.name),)).fetchone()
        return bool(before and facts_in(before[0]) - facts_in(listing.imports))

    @property
    def is_sample(self) -> bool:
        """Whether `importers` gives only some of a type's."""
        return bool(self._db.execute("SELECT is_sample FROM state").fetchone()[0])

    def choose_importers(self) -> bool:
        """Bring `importers` in line with the packages, and say whether that was needed."""
        if not self._db.execute("SELECT is_stale FROM state").fetchone()[0]:
            return False
        with writing(self._db) as db:
            is_sample = db.execute("SELECT total(size) FROM packages").fetchone()[0] > SAMPLED_ABOVE
            query = """SELECT id, lines FROM (SELECT id FROM packages WHERE size ORDER BY size, name LIMIT -1)
                CROSS JOIN all_imports ON package = id"""
            rows = db.execute(query)
            lines = sample(rows) if is_sample else ((id, line) for id, text in rows for line in text.splitlines())
            chosen = list(lines)
            db.execute("DELETE FROM imports")
            self._add_importers(chosen)
            db.execute("UPDATE state SET is_stale = 0, is_sample = ?", (is_sample,))
        return True

    def _add_importers(self, lines: Sequence[tuple[int, str]]) -> None:
        db, rows = self._db, []
        ids = {path.lower(): id for id, path in db.execute("SELECT id, path FROM types")} if lines else {}
        for package, line in lines:
            path, kind, *functions = line.split("\t")
            if path.lower() not in ids:
                ids[path.lower()] = db.execute("INSERT INTO types VALUES (NULL, ?, ?)", (path, kind)).lastrowid
            rows.append((ids[path.lower()], package, " ".join(functions)))
        db.executemany("INSERT OR IGNORE INTO imports VALUES (?, ?, ?)", rows)

    def digests(self) -> dict[str, Digest]:
        rows = self._db.execute("SELECT name, members, nodes FROM digests JOIN packages ON package = id")
        return {_loaded(name): Digest(members, nodes) for name, members, nodes in rows}

    def add_observations(
        self, name: str, stamp: str, release: Release, texts: Mapping[str, str], problem: str | None = None
    ) -> None:
        with writing(self._db) as db:
            # Another process may have read it meanwhile, or have seen a newer file.
            unread = "SELECT id FROM packages WHERE name = ? AND stamp = ? AND NOT is_read"
            for (package,) in db.execute(unread, (_stored(name), stamp)).fetchall():
                db.execute("UPDATE packages SET is_read = 1, problem = ? WHERE id = ?", (problem, package))
                rows = ((path, package, *release, text) for path, text in texts.items())
                db.executemany("INSERT INTO observations VALUES (?, ?, ?, ?, ?)", rows)

    def headings(self) -> list[Heading]:
        query = "SELECT path, kind FROM types WHERE EXISTS (SELECT 1 FROM imports WHERE type = id)"
        return [Heading(*row) for row in self._db.execute(query)]

    def importers(self, path: str) -> list[Importer]:
        query = """SELECT name, size, is_read, functions FROM types JOIN imports ON type = types.id
            JOIN packages ON package = packages.id WHERE path = ? ORDER BY name"""
        rows = self._db.execute(query, (path,))
        return [Importer(_loaded(name), size, read, frozenset(used.lower().split())) for name, size, read, used in rows]

    def observations(self, *paths: str) -> list[tuple[str, str, Release, str]]:
        """The (package, type path, release, text) of each observation of these types, by package."""
        query = f"""SELECT name, path, major, minor, text FROM observations JOIN packages ON package = id
            WHERE path IN ({",".join("?" * len(paths))}) ORDER BY name"""
        rows = self._db.execute(query, paths)
        return [(_loaded(name), path, (major, minor), text) for name, path, major, minor, text in rows]

    def problems(self) -> list[tuple[str, str]]:
        rows = self._db.execute("SELECT name, problem FROM packages WHERE problem IS NOT NULL ORDER BY name")
        return [(_loaded(name), problem) for name, problem in rows]
