"""Results that are slow to work out, kept in the cache folder for later processes.

Each is stored with a digest of all that it was made from, so it is never out of date: at worst it is missing.
"""

from __future__ import annotations

import os
import pickle
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeVar, cast

from blake3 import blake3

from ..folders import cache_dir

T = TypeVar("T")

_UNUSED_AFTER_SECONDS = 30 * 86400
_TABLE = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, digest BLOB, value BLOB);
"""


def derived(key: object, basis: object, build: Callable[[], T], holds: Callable[[T], bool] = lambda _: True) -> T:
    """`build()`, or what it gave for the same `basis`, provided that this still `holds`.

    A key keeps one result. `key` and `basis` are compared by their `repr`, and the result must pickle.
    """
    name, said = ascii(key).encode(), ascii(basis).encode()
    db = _database(cache_dir())
    with suppress(sqlite3.Error):
        row = db and db.execute("SELECT digest, value FROM results WHERE key = ?", (name,)).fetchone()
        # The digest covers the value too, so a damaged file gives no result rather than a wrong one.
        if row and isinstance(row[1], bytes) and row[0] == _digest(said, row[1]):
            stored = cast(T, pickle.loads(row[1]))
            if holds(stored):
                return stored
    result = build()
    if db:
        value = pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
        with suppress(sqlite3.Error):
            db.execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", (name, _digest(said, value), value))
    return result


def _digest(basis: bytes, value: bytes) -> bytes:
    return blake3(basis).update(value).digest(16)


@lru_cache(maxsize=1)
def _database(folder: Path) -> sqlite3.Connection | None:
    file = folder / f"derived-{_code_stamp()}.sqlite"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for old in () if file.exists() else folder.glob("derived-*"):
            if old.stat().st_mtime < time.time() - _UNUSED_AFTER_SECONDS:
                old.unlink()
        db = sqlite3.connect(file, timeout=0.2, isolation_level=None, check_same_thread=False)
        db.executescript(_TABLE)
        return db
    except (sqlite3.OperationalError, OSError):  # busy, full or read-only
        return None
    except sqlite3.Error:
        with suppress(OSError):
            file.unlink()
        return None


@cache
def _code_stamp() -> str:
    """Changes with the code and the catalog that results are made by."""
    stamp, pending = blake3(), [os.path.dirname(__file__), str(Path(__file__).parents[1] / "package")]
    for folder in pending:
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.is_file():
                stamp.update(ascii((entry.name, entry.stat().st_size, entry.stat().st_mtime_ns)).encode())
            elif entry.name != "__pycache__":
                pending.append(entry.path)
    return stamp.hexdigest(8)
