"""Which packages hold which words, learned from their bytes without decoding any object.

Packages are stored in groups of 64. A group has one `vocabulary`.
"""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from loomle_core.package import PackageError
from loomle_core.package.scan import read_text_bytes
from loomle_core.project.index import vocabulary
from loomle_core.project.index.sweep import UNSETTLED
from loomle_core.project.index.uses import Row

GROUP_SIZE = vocabulary.MOST_HOLDERS
ALL = (1 << GROUP_SIZE) - 1

_TO_WORDS = bytes(code if re.fullmatch(rb"[0-9A-Za-z.]", bytes([code])) else 32 for code in range(256)).lower()
_ASCII_WORD = re.compile(r"_[0-9]+\b|_(?=[0-9]+_)[0-9]+|([0-9A-Za-z](?:[0-9A-Za-z]|_(?![0-9])|(?<=[0-9])\.(?=[0-9]))*)")
"""`IA_Jump` and `0.25` are one word each. A name's number, as in `Row_12`, is not stored as text, nor a path's dots."""
_OTHER_WORD = re.compile(r"[^\0-\x7f]+")
_WIDE_LENGTH_END = re.compile(
    rb"\xff(?<=[^\xff]\xff\xff\xff|.[\x80-\xfe]\xff\xff)"
    rb"(?=(?!\0\0)..(?:(?!\0\0|\xff\xff)..|(?<=\xfe\xff\xff\xff..)\0\0))",
    re.DOTALL,
)
"""A string that is not ASCII is stored as UTF-16, after a negative length. An index of an import looks much alike."""
_WIDE_STRING = re.compile(rb"(?:[^\0].|\0[^\0])++\0\0", re.DOTALL)


class Group(NamedTuple):
    ids: list[int]
    words: bytes
    unknown: int
    """A bit for each package that could not be read. It is offered to every search, which then says why."""
    unopened: dict[Row, str]
    """The files to try again."""


def words_of(text: str) -> list[bytes]:
    """A package can hold the text only if each of these is part of one of its words."""
    found = [*(word.replace("_", "") for word in _ASCII_WORD.findall(text) if word), *_OTHER_WORD.findall(text)]
    return [word.casefold().encode(errors="replace") for word in found if word.isascii() or not _folds_to_ascii(word)]


def _folds_to_ascii(word: str) -> bool:
    return not _OTHER_WORD.fullmatch(word.casefold())


def ascii_words_in(data: bytes) -> bytes:
    """In lower case, between spaces, with no underscores. Without its zeros, UTF-16 reads as ASCII does."""
    return data.translate(_TO_WORDS, b"\0_")


def _words_in(data: bytes) -> set[bytes]:
    words = set(ascii_words_in(data).split())
    for found in _WIDE_LENGTH_END.finditer(data):
        start = found.end()
        end = start - 2 * int.from_bytes(data[start - 4 : start], "little", signed=True) - 2
        if (string := _WIDE_STRING.match(data, start, end + 2)) and string.end() == end + 2:
            text = data[start:end].decode("utf-16-le", "replace")
            words.update(word.casefold().encode() for word in _OTHER_WORD.findall(text))
    return words


def unread_groups(db: sqlite3.Connection, skipped: tuple[str, ...]) -> list[list[Row]]:
    """The packages that are in no group yet, but for those under the `skipped` mounts."""
    query = "SELECT id, file FROM packages WHERE id > (SELECT coalesce(max(last_id), 0) FROM words) AND cause IS NULL"
    rows = [Row(id, file.decode("utf-8", "surrogatepass")) for id, file in db.execute(query + " ORDER BY id")]
    rows = [row for row in rows if not row.key.startswith(skipped)]
    return [rows[start : start + GROUP_SIZE] for start in range(0, len(rows), GROUP_SIZE)]


def read_groups(contents: Mapping[str, str], groups: Sequence[Sequence[Row]]) -> list[Group]:
    return [_group(contents, rows) for rows in groups]


def _group(contents: Mapping[str, str], rows: Sequence[Row]) -> Group:
    holders, unknown, unopened = defaultdict[bytes, int](int), 0, dict[Row, str]()
    for place, row in enumerate(rows):
        bit, file = 1 << place, row.file(contents)
        try:
            with open(file, "rb", buffering=0) as stream:
                words = _words_in(read_text_bytes(stream))
        except (PackageError, OSError) as error:
            words, unknown = set(), unknown | bit
            unopened |= {row: file} if isinstance(error, OSError) else {}
        for word in words:
            holders[word] |= bit
    return Group([row.id for row in rows], vocabulary.pack(holders), unknown, unopened)


def store_groups(db: sqlite3.Connection, groups: Sequence[Group]) -> dict[str, str]:
    """Returns the files to try again, by key."""
    rows = ((each.ids[-1], json.dumps(each.ids), each.unknown.to_bytes(8), each.words) for each in groups)
    db.executemany("INSERT OR IGNORE INTO words VALUES (?, ?, ?, ?)", rows)
    unopened = {row: file for each in groups for row, file in each.unopened.items()}
    db.executemany("UPDATE packages SET stamp = ? WHERE id = ?", ((UNSETTLED, row.id) for row in unopened))
    return {row.key: file for row, file in unopened.items()}


def drop_outdated(db: sqlite3.Connection) -> None:
    db.execute(
        """DELETE FROM words WHERE last_id < (SELECT max(last_id) FROM words)
        AND NOT EXISTS (SELECT 1 FROM json_each(words.ids) JOIN packages ON packages.id = value)"""
    )
    db.execute("DELETE FROM lines WHERE last_id NOT IN (SELECT last_id FROM words)")


def ids_holding(db: sqlite3.Connection, text: str, among: Mapping[int, int]) -> list[int]:
    """The packages in which each word of the text is part of one of theirs. `among` narrows groups to some bits."""
    found: list[int] = []
    longest_first = sorted(set(words_of(text)), key=len, reverse=True)
    longest_first[1:] = [word for word in longest_first[1:] if len(word) > 2]  # a shorter one is in almost any file
    query = "SELECT last_id, ids, unknown, words FROM words WHERE last_id NOT IN (SELECT value FROM json_each(?))"
    for group, ids, unknown, words in db.execute(query, (json.dumps([each for each in among if not among[each]]),)):
        bits = among.get(group, ALL)
        found += ids_of(ids, vocabulary.holders_of(words, longest_first, bits) | bits & int.from_bytes(unknown))
    return found


def ids_of(listed: str, bits: int) -> list[int]:
    return [id for place, id in enumerate(json.loads(listed)) if bits >> place & 1] if bits else []
