"""Reading changed files into the index's rows.

Files are read inside the write transaction. So when processes share the index, a row is never replaced by an older one.
"""

import os
import re
import sqlite3
import stat
from collections.abc import Sequence

from loomle_core.package import PackageError
from loomle_core.project import index_uses
from loomle_core.project.index_records import COLUMNS, AssetRecord, Unreadable, read_records
from loomle_core.project.index_sweep import UNSETTLED, settled_stamp_of

# Explorer and Finder make such names for copies, and Unreal loads none of them.
_BAD_NAME = re.compile(r'[\x00-\x1f\x7f\ud800-\udfff\\:*?"<>|]|\.[^/]*$')
_BAD_NAME_PROBLEM = "Its path holds a dot or another character that no asset path can. Rename or remove the file."


def remove(db: sqlite3.Connection, files: Sequence[tuple[bytes]]) -> None:
    index_uses.remove(db, files)
    db.executemany("DELETE FROM assets WHERE package_id = (SELECT id FROM packages WHERE file = ?)", files)
    db.executemany("DELETE FROM packages WHERE file = ?", files)


def update(db: sqlite3.Connection, files: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Replace the rows of these (key, path). Returns the ones to try again, since they could not be opened."""
    keys = [(key.encode("utf-8", "surrogatepass"),) for key, _ in files]
    if db.execute("SELECT 1 FROM packages WHERE file BETWEEN ? AND ?", (*min(keys), *max(keys))).fetchone():
        remove(db, keys)
    (last_id,) = db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'packages'").fetchone()
    packages, assets, to_retry = [], [], {}
    for package_id, ((key, file), (stored_key,)) in enumerate(zip(files, keys, strict=True), last_id + 1):
        name, stamp, release, cause, problem = key.rpartition(".")[0], UNSETTLED, None, None, None
        try:
            status = os.stat(file)
            if stat.S_ISDIR(status.st_mode):
                continue
            if not stat.S_ISREG(status.st_mode):
                raise OSError("not a regular file")
            stamp = settled_stamp_of(status)
            if _BAD_NAME.search(name):
                cause, problem = "bad_name", _BAD_NAME_PROBLEM
            else:
                version, records = read_records(name, file)
                release = version.engine[0] * 1000 + version.engine[1]
                for record in records:
                    assets.append((package_id, *_search_keys(record), *record))
        except PackageError as error:
            cause, problem = error.reason, error.message.encode(errors="replace").decode()
        except OSError as error:
            if isinstance(error, FileNotFoundError | NotADirectoryError) and not os.path.islink(file):
                continue
            _, cause, problem = Unreadable.no_access(name, error.strerror or str(error))
            stamp, to_retry[key] = UNSETTLED, file
        packages.append((package_id, stored_key, stamp, release, cause, problem))
    db.executemany("INSERT INTO packages VALUES (?, ?, ?, ?, ?, ?)", packages)
    db.executemany(
        f"INSERT INTO assets (package_id, path_key, name_key, tags_key, {COLUMNS}) VALUES (?{', ?' * 11})", assets
    )
    return to_retry


def _search_keys(record: AssetRecord) -> tuple[str, str, str | None]:
    """SQLite ignores the case of ASCII letters by itself, so most tags need no second copy."""
    tags = record.packed_tags
    return record.path.casefold(), record.name.casefold(), None if tags.isascii() else tags.casefold()
