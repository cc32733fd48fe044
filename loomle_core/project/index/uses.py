"""Later facts about indexed packages: what their headers refer to, and the members they use.

They are read on first need and kept under the package's id, which changes whenever its file does.
"""

import json
import os
import re
import sqlite3
import stat
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from loomle_core.names import fold
from loomle_core.package import Package, PackageError, read_references
from loomle_core.project.index.records import Unreadable
from loomle_core.project.index.sweep import UNSETTLED
from loomle_core.project.names import is_stray
from loomle_core.text import storable

_NUMBER_SUFFIX = re.compile(r"_(0|[1-9][0-9]{0,9})$")
_ANY_OF = "(SELECT value FROM json_each(?))"


class Use(NamedTuple):
    """One place where a package names a member of a class. It depends on that package alone."""

    owner: str
    """The path of the class that the name is looked up in, which may derive from the one that declares it."""
    name: str
    family: str
    """That of the member's Declaration: "property", "function", "macro", or a kind that a Domain added."""
    site: str = ""
    """Where it is, in the reader's own terms. Uses with the same site are printed as one."""
    field: str = ""
    guid: str = ""
    """The member's Guid as saved at the site, if there is one."""
    scope: str = ""
    """The function, for a local variable."""
    role: Literal["use", "string", "declaration", "parent"] = "use"
    """A `string` names the member in text. A `parent` says that `owner` derives from, or implements, class `name`."""
    declarer: str = ""
    """The class that declares the member, if the site says so."""


class Row(NamedTuple):
    id: int
    key: str
    """The package name and the file's suffix."""

    @property
    def package(self) -> str:
        return self.key.rpartition(".")[0]

    def file(self, contents: Mapping[str, str]) -> str:
        _, mount, relative = self.key.split("/", 2)
        return f"{contents[mount]}/{relative}"


def entry_of(name: str) -> str:
    """A name as a name table holds it: without its number suffix."""
    return _NUMBER_SUFFIX.sub("", name)


@lru_cache(maxsize=1 << 15)
def _hash(name: str) -> bytes:
    return zlib.crc32(fold(name).encode(errors="replace")).to_bytes(4)


def _rows(found: Iterable[tuple[int, bytes]]) -> list[Row]:
    return [Row(package_id, file.decode("utf-8", "surrogatepass")) for package_id, file in found]


def remove(db: sqlite3.Connection, files: Sequence[tuple[bytes]]) -> None:
    for table in ("headers", "links", "readings", "uses", "texts"):
        db.executemany(f"DELETE FROM {table} WHERE package_id = (SELECT id FROM packages WHERE file = ?)", files)


# Headers


class Header(NamedTuple):
    row: Row
    names: bytes = b""
    links: Sequence[tuple[str, bool]] = ()
    cause: str | None = None
    problem: str | None = None
    file_to_retry: str | None = None


def without_header(db: sqlite3.Connection) -> list[Row]:
    return _rows(db.execute("SELECT id, file FROM packages WHERE id > (SELECT headers_up_to FROM state) ORDER BY id"))


def read_headers(contents: Mapping[str, str], rows: Sequence[Row]) -> list[Header]:
    return [_header(row, row.file(contents)) for row in rows]


def _header(row: Row, file: str) -> Header:
    if is_stray(row.package):
        return Header(row)
    try:
        if not stat.S_ISREG(os.stat(file).st_mode):  # opening a pipe would wait for ever
            raise OSError("not a regular file")
        with open(file, "rb", buffering=0) as stream:
            found = read_references(stream)
    except PackageError as error:
        return Header(row, cause=error.reason, problem=storable(error.message))
    except OSError as error:
        return Header(row, b"", (), *Unreadable.no_access("", error.strerror or str(error))[1:], file)
    lists = (False, found.packages), (True, found.soft_packages)
    links = {(storable(fold(name)), soft) for soft, names in lists for name in names if not name.startswith("/Script/")}
    return Header(row, b"".join(map(_hash, found.names)), list(links))


def store_headers(db: sqlite3.Connection, headers: Sequence[Header]) -> dict[str, str]:
    """For packages in the order of their ids. Returns the files to try again, by key."""
    # Another process may have stored some meanwhile, or found their files changed.
    query = "SELECT id FROM packages WHERE id > max(?, (SELECT headers_up_to FROM state)) AND id <= ?"
    first_id, last_id = headers[0].row.id, headers[-1].row.id
    wanted = {id for (id,) in db.execute(query, (first_id - 1, last_id))}
    headers = [each for each in headers if each.row.id in wanted]
    failed = {each.row: each.file_to_retry for each in headers if each.file_to_retry}
    links = ((target, each.row.id, is_soft) for each in headers for target, is_soft in each.links)
    rows = ((each.row.id, each.names, each.cause, each.problem) for each in headers)
    db.executemany("INSERT INTO headers VALUES (?, ?, ?, ?)", rows)
    db.executemany("INSERT INTO links VALUES (?, ?, ?)", links)
    db.executemany("UPDATE packages SET stamp = ? WHERE id = ?", ((UNSETTLED, row.id) for row in failed))
    db.execute("UPDATE state SET headers_up_to = max(headers_up_to, ?)", (last_id,))
    return {row.key: file for row, file in failed.items()}


def unreadable_headers(db: sqlite3.Connection) -> list[Unreadable]:
    query = """SELECT file, headers.cause, headers.problem FROM headers INDEXED BY unreadable_headers
        JOIN packages ON id = package_id WHERE headers.cause IS NOT NULL ORDER BY file"""
    return [Unreadable(file.decode(errors="replace").rpartition(".")[0], *rest) for file, *rest in db.execute(query)]


def linking_to(db: sqlite3.Connection, packages: Iterable[str]) -> list[tuple[Row, bool]]:
    """Each package that refers to one of these, and whether softly. It comes twice if it does so in both ways."""
    query = f"""SELECT DISTINCT id, file, is_soft FROM links JOIN packages ON id = package_id
        WHERE target IN {_ANY_OF}"""
    found = db.execute(query, (json.dumps([fold(name) for name in packages]),)).fetchall()
    return list(zip(_rows(each[:2] for each in found), (bool(each[2]) for each in found), strict=True))


def packages_naming(db: sqlite3.Connection, names: Sequence[str], after: int = 0) -> list[Row]:
    """The packages whose name table may hold all these names."""
    conditions = "".join(" AND (instr(names, ?) OR instr(names, ?))" for _ in names)
    query = f"SELECT id, file FROM headers JOIN packages ON id = package_id WHERE package_id > ?{conditions}"
    return _rows(db.execute(query, (after, *(_hash(form) for name in names for form in (entry_of(name), name)))))


# Uses


def unread(db: sqlite3.Connection, reader: str, rows: Iterable[Row]) -> list[Row]:
    query = f"""SELECT id, file FROM packages WHERE id IN {_ANY_OF}
        AND NOT EXISTS (SELECT 1 FROM readings WHERE package_id = id AND reader = ?)"""
    return _rows(db.execute(query, (json.dumps([row.id for row in rows]), reader)))


def unread_linking_to(db: sqlite3.Connection, reader: str, packages: Sequence[str]) -> list[Row]:
    """Among these packages and those that refer to them."""
    query = f"""SELECT id, file FROM packages WHERE id IN (
            SELECT package_id FROM links WHERE target IN {_ANY_OF}
            UNION SELECT id FROM packages WHERE file IN (SELECT CAST(value AS BLOB) FROM json_each(?)))
        AND NOT EXISTS (SELECT 1 FROM readings WHERE package_id = id AND reader = ?)"""
    files = [name + suffix for name in packages for suffix in (".uasset", ".umap")]
    return _rows(db.execute(query, (json.dumps([fold(name) for name in packages]), json.dumps(files), reader)))


def has_any_name(db: sqlite3.Connection, row: Row, names: Iterable[str]) -> bool:
    found = db.execute("SELECT names FROM headers WHERE package_id = ?", (row.id,)).fetchone()
    return not found or any(_hash(entry_of(name)) in found[0] for name in names)


class Reading(NamedTuple):
    row: Row
    uses: Sequence[Use] = ()
    cause: str | None = None
    problem: str | None = None


def read_uses(
    contents: Mapping[str, str], read: Callable[[Package], Iterable[Use]], rows: Sequence[Row]
) -> list[Reading]:
    """The cause "no_access" may not last, and so is not worth storing."""
    readings = []
    for row in rows:
        try:
            with open(row.file(contents), "rb") as stream:
                readings.append(Reading(row, list(read(Package.from_bytes(stream.read(), row.package)))))
        except PackageError as error:
            readings.append(Reading(row, (), error.reason, storable(error.message)))
        except OSError as error:
            readings.append(Reading(row, (), *Unreadable.no_access("", error.strerror or str(error))[1:]))
    return readings


def store_uses(db: sqlite3.Connection, reader: str, readings: Sequence[Reading]) -> None:
    # Another process may have stored some meanwhile, or found their files changed.
    wanted = {row.id for row in unread(db, reader, (each.row for each in readings))}
    readings = [each for each in readings if each.row.id in wanted]
    db.executemany(
        "INSERT INTO readings VALUES (?, ?, ?, ?)", ((row.id, reader, *fault) for row, _, *fault in readings)
    )
    db.executemany(
        f"INSERT INTO uses VALUES (?{', ?' * 11})",
        ((row.id, reader, *map(storable, (fold(use.name), *use))) for row, uses, _, _ in readings for use in uses),
    )


def stored_uses(db: sqlite3.Connection, names: Iterable[str], guid: str = "") -> list[tuple[str, str, Use]]:
    """(package, reader, use) for what has been read under one of the names or with the Guid, in stored order."""
    query = f"""SELECT file, reader, {", ".join(Use._fields)} FROM uses JOIN packages ON id = package_id
        WHERE uses.rowid IN (SELECT rowid FROM uses WHERE name_key IN {_ANY_OF}
            UNION SELECT rowid FROM uses WHERE guid = ? AND guid != '') ORDER BY uses.rowid"""
    found = db.execute(query, (json.dumps([fold(name) for name in names]), guid))
    return [(each[0].decode("utf-8", "surrogatepass").rpartition(".")[0], each[1], Use(*each[2:])) for each in found]


def failed_readings(db: sqlite3.Connection) -> list[tuple[Row, Unreadable]]:
    query = """SELECT id, file, readings.cause, readings.problem FROM readings INDEXED BY failed_readings
        JOIN packages ON id = package_id WHERE readings.cause IS NOT NULL"""
    found = db.execute(query).fetchall()
    rows = _rows(each[:2] for each in found)
    return [(row, Unreadable(row.package, *each[2:])) for row, each in zip(rows, found, strict=True)]
