"""Reading changed files into the index's rows."""

import os
import sqlite3
import stat
from collections.abc import Sequence
from itertools import chain
from typing import Any

from loomle_core.package import PackageError
from loomle_core.project.index import uses as index_uses
from loomle_core.project.index.records import COLUMNS, SEPARATOR, AssetRecord, Unreadable, read_records
from loomle_core.project.index.sweep import UNSETTLED, settled_stamp_of
from loomle_core.project.names import is_stray

_ROWS_PER_STATEMENT = 50
_TAGS_COLUMN = AssetRecord._fields.index("packed_tags") - len(AssetRecord._fields)  # a row ends with its record
_PATH_COLUMN = AssetRecord._fields.index("path") - len(AssetRecord._fields)
_CLASS_COLUMN = AssetRecord._fields.index("class_path") - len(AssetRecord._fields)

# Explorer and Finder make such names for copies, and Unreal loads none of them.
_BAD_NAME_PROBLEM = "Its path holds a dot or another character that no asset path can. Rename or remove the file."


def remove(db: sqlite3.Connection, files: Sequence[tuple[bytes]]) -> None:
    index_uses.remove(db, files)
    db.executemany("DELETE FROM assets WHERE package_id = (SELECT id FROM packages WHERE file = ?)", files)
    db.executemany("DELETE FROM packages WHERE file = ?", files)


Read = tuple[bytes, tuple[int, int | None, str | None, str | None] | None, Sequence[tuple[object, ...]]]
"""A file's key; its stamp, release, cause and problem, if it is there; and its assets' rows. Tuples pickle fast."""


def read_files(files: Sequence[tuple[str, str]]) -> list[Read]:
    """Read each (key, path) into rows for `update`."""
    return [_read(key, file) for key, file in files]


def _read(key: str, file: str) -> Read:
    name, stored_key, stamp = key.rpartition(".")[0], key.encode("utf-8", "surrogatepass"), UNSETTLED
    try:
        status = os.stat(file)
        if stat.S_ISDIR(status.st_mode):
            return stored_key, None, ()
        if not stat.S_ISREG(status.st_mode):
            raise OSError("not a regular file")
        stamp = settled_stamp_of(status)
        if is_stray(name):
            return stored_key, (stamp, None, "bad_name", _BAD_NAME_PROBLEM), ()
        version, records = read_records(name, file)
        release = version.engine[0] * 1000 + version.engine[1]
        return stored_key, (stamp, release, None, None), [_search_keys(each) + each for each in records]
    except PackageError as error:
        return stored_key, (stamp, None, error.reason, error.message.encode(errors="replace").decode()), ()
    except OSError as error:
        if isinstance(error, FileNotFoundError | NotADirectoryError) and not os.path.islink(file):
            return stored_key, None, ()
        _, cause, problem = Unreadable.no_access(name, error.strerror or str(error))
        return stored_key, (UNSETTLED, None, cause, problem), ()


def update(db: sqlite3.Connection, reads: Sequence[Read]) -> list[str]:
    """Replace the rows of these files. Returns the keys of those to try again, since they could not be opened."""
    keys = [read[:1] for read in reads]
    if db.execute("SELECT 1 FROM packages WHERE file BETWEEN ? AND ?", (*min(keys), *max(keys))).fetchone():
        remove(db, keys)
    (last_id,) = db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'packages'").fetchone()
    packages = [(id, key, *facts) for id, (key, facts, _) in enumerate(reads, last_id + 1) if facts]
    assets = [(id, *row) for id, (_, _, rows) in enumerate(reads, last_id + 1) for row in rows]
    _insert(db, "packages", packages)
    _insert(db, f"assets (package_id, path_key, name_key, tags_key, {COLUMNS})", assets)
    packed = SEPARATOR.join({str(row[_TAGS_COLUMN]) for row in assets})
    db.executemany("INSERT OR IGNORE INTO tag_texts VALUES (?)", zip(set(packed.casefold().split(SEPARATOR))))
    db.executemany(
        """INSERT INTO path_texts VALUES (?1, ?2, ?3) ON CONFLICT (text)
        DO UPDATE SET first = min(first, ?2), last = max(last, ?3)""",
        _path_texts(assets),
    )
    return [key.decode("utf-8", "surrogatepass") for key, facts, _ in reads if facts and facts[2] == "no_access"]


def _path_texts(assets: Sequence[tuple[Any, ...]]) -> list[tuple[str, str, str]]:
    """Each with the first and last path of all these assets, which lie close together."""
    folders = {row[1].removesuffix(f"/{row[2]}.{row[2]}") for row in assets}
    paths = [row[_PATH_COLUMN] for row in assets]
    texts = {*"/".join(folders).split("/"), *map(str.casefold, {row[_CLASS_COLUMN] for row in assets})}
    span = (min(paths), max(paths)) if paths else None
    return [(text, *span) for text in texts] if span else []


def _insert(db: sqlite3.Connection, table: str, rows: Sequence[tuple[object, ...]]) -> None:
    """Insert many rows with each statement, which takes half the time of `executemany`."""
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        some = rows[start : start + _ROWS_PER_STATEMENT]
        marks = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        db.execute(f"INSERT OR FAIL INTO {table} VALUES {marks}", list(chain.from_iterable(some)))


def _search_keys(record: AssetRecord) -> tuple[str, str, str | None]:
    """The folded path, name and tags. ASCII tags need no folded copy, since SQLite ignores their case."""
    tags = record.packed_tags
    return record.path.casefold(), record.name.casefold(), None if tags.isascii() else tags.casefold()
