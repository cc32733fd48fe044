"""What decoding has found in each package, kept so that a search need not decode it again.

A group of `words` gets a row of `lines` once all its packages have been tried. Rows carry the `basis`, a stamp of the
code that decoded them.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import cast

from loomle_core.project.index import vocabulary, words
from loomle_core.project.index.sweep import state_of
from loomle_core.project.index.uses import Row

TextsIn = Callable[[bytes], tuple[Iterable[str], Iterable[str]]]
"""From what is kept of a package to its texts, and its names that match only as a whole."""


def _lines_of(text: str) -> set[bytes]:
    """A text that holds another holds each of its lines."""
    return set(text.casefold().encode(errors="surrogatepass").replace(b"_", b"").split(b"\n"))


def next_group(db: sqlite3.Connection, basis: str) -> tuple[int, list[Row]] | None:
    """The first group that has no lines, with its packages that have not been tried."""
    query = "SELECT last_id FROM words WHERE last_id NOT IN (SELECT last_id FROM lines WHERE basis = ?) LIMIT 1"
    for (group,) in db.execute(query, (basis,)).fetchall():
        query = """SELECT packages.id, file FROM words, json_each(ids) JOIN packages ON packages.id = value
            WHERE last_id = ? AND NOT EXISTS (SELECT 1 FROM texts WHERE package_id = packages.id AND basis = ?)"""
        return group, [Row(id, file.decode("utf-8", "surrogatepass")) for id, file in db.execute(query, (group, basis))]
    return None


def store(db: sqlite3.Connection, basis: str, row: Row, kept: bytes | None) -> None:
    """None stands for a package that each search must decode."""
    query = "INSERT OR REPLACE INTO texts SELECT id, ?, ? FROM packages WHERE id = ? AND file = ?"
    db.execute(query, (basis, kept, row.id, row.key.encode("utf-8", "surrogatepass")))


def store_lines(db: sqlite3.Connection, basis: str, group: int, texts_in: TextsIn) -> None:
    query = """SELECT key, kept FROM words, json_each(ids) JOIN packages ON packages.id = value
        LEFT JOIN texts ON package_id = value AND basis = ? WHERE last_id = ?"""
    lines, names, others = defaultdict[bytes, int](int), defaultdict[bytes, int](int), 0
    for place, kept in db.execute(query, (basis, group)):
        if kept is None:
            others |= 1 << place
            continue
        for holders, texts in zip((lines, names), texts_in(kept), strict=True):
            for line in _lines_of("\n".join(texts)):
                holders[line] |= 1 << place
    row = basis, others.to_bytes(8), vocabulary.pack(names), vocabulary.pack(lines), group
    db.execute("INSERT OR REPLACE INTO lines SELECT last_id, ?, ?, ids, ?, ? FROM words WHERE last_id = ?", row)


def packages_holding(db: sqlite3.Connection, basis: str, text: str) -> list[tuple[str, int]]:
    """Those that may hold the text, with its spaces or without. Each has its id if its texts are kept, else 0."""
    spellings = {frozenset(_lines_of(each) - {b""}) for each in (text, text.replace(" ", ""))}
    kept, left = list[int](), dict[int, int]()
    query = "SELECT last_id, others, ids, names, lines FROM lines WHERE basis = ?"
    for group, others, ids, names, lines in db.execute(query, (basis,)):
        left[group], bits = int.from_bytes(others), 0
        for parts in spellings:
            bits |= vocabulary.holders_of(names, [b"\n%b\n" % part for part in parts], words.ALL & ~bits)
            bits |= vocabulary.holders_of(lines, parts, words.ALL & ~bits)
        kept += words.ids_of(ids, bits & ~left[group])
    found = _named(db, words.ids_holding(db, text, left))
    return [*((name, 0) for name, _ in found), *_named(db, kept)]


def _named(db: sqlite3.Connection, ids: list[int]) -> Iterator[tuple[str, int]]:
    rows = db.execute(
        "SELECT file, packages.id FROM json_each(?) JOIN packages ON packages.id = value", (json.dumps(ids),)
    )
    return ((file.decode("utf-8", "surrogatepass").rpartition(".")[0], id) for file, id in rows)


def kept_of(db: sqlite3.Connection, basis: str, contents: Mapping[str, str], name: str, id: int) -> bytes | None:
    """None unless the file is still the one that was indexed."""
    query = "SELECT file, stamp, kept FROM packages JOIN texts ON package_id = id WHERE id = ? AND basis = ?"
    for file, stamp, kept in db.execute(query, (id, basis)).fetchall():
        row = Row(id, file.decode("utf-8", "surrogatepass"))
        if row.package == name and stamp == state_of(row.file(contents)):
            return cast(bytes | None, kept)
    return None
