"""Finding assets in the index, best first, without looking at more of them than a page needs."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from loomle_core.project.index.records import COLUMNS, AssetRecord, Score
from loomle_core.sal.diagnostics import SalError

MAX_SEARCH_LENGTH = 2000
_MOST_CANDIDATES = 3000  # past this, matches are so common that reading in path order soon fills a page
_EVERYWHERE = "", "\U0010ffff"

Rows = list[tuple[Any, ...]]
Ask = Callable[[Callable[[sqlite3.Connection], Rows]], Rows]
"""Runs a question on the database, again on a new one if need be; so no question may count on an earlier one."""

_CLASS_HOLDS = "class_path LIKE :pattern ESCAPE '\\'"
_TAGS_HOLD = "coalesce(tags_key, tags) LIKE :pattern ESCAPE '\\'"

# Per score: a test that its assets pass, and whether it is quicker to run it first, outside the order of paths.
# `AssetRecord.score` has the last word.
_TIERS = (
    (Score.PATH, "(path_key = :text OR (instr(path_key, :text) = 1 AND instr(path_key, :text || '.') = 1))", False),
    (Score.NAME, "name_key = :text", True),
    (Score.NAME_START, "name_key > :text AND name_key < :text || char(1114111)", True),
    (Score.IN_NAME, "instr(name_key, :text) > 1", True),
    (Score.IN_PATH, "instr(path_key, :text) AND NOT instr(name_key, :text)", False),
    (Score.IN_TAG, f"{_TAGS_HOLD} AND NOT instr(path_key, :text) AND NOT {_CLASS_HOLDS}", True),
    (Score.IN_CLASS, f"({_CLASS_HOLDS} OR length(class_path) < length(CAST(class_path AS BLOB)))", False),
)


@dataclass(frozen=True, slots=True)
class Selection:
    """The assets to consider. Text is compared without case."""

    class_paths: Collection[str] | None = None
    in_path: Collection[str] = ()
    """Text that the object path must hold."""
    in_tags: Collection[str] = ()
    """Text that the tags must hold. It only saves time: assets with an oversized tag pass anyway."""


def search(ask: Ask, text: str, selection: Selection) -> Iterator[tuple[int, AssetRecord]]:
    """(score, asset) by falling score, then by path."""
    if len(text) > MAX_SEARCH_LENGTH:
        message = f"The search text is longer than {MAX_SEARCH_LENGTH} characters."
        raise SalError("capability.unsupported_query", message, suggestion="Search for a part of a name or path.")
    text = text.casefold()
    if not text:
        return ((0, record) for record in _matching(ask, "", selection, "1", False, _EVERYWHERE))
    return (
        (score.value, record)
        for score, test, prefilter in (_TIERS if text.startswith("/") else _TIERS[1:])
        if _is_storable(text) and (span := _span(ask, text, score))
        for record in _matching(ask, text, selection, test, prefilter, span)
        if record.score(text) == score
    )


def _span(ask: Ask, text: str, score: Score) -> tuple[str, str] | None:
    """The paths between which a match must lie, or None for no match, as a small table of distinct texts shows."""
    is_one_step = "/" not in text and "." not in text
    if score == Score.IN_TAG:
        query = "SELECT 1 FROM tag_texts WHERE instr(text, ?) LIMIT 1"
        return _EVERYWHERE if ask(lambda db: db.execute(query, [text]).fetchall()) else None
    if score == Score.IN_CLASS or (score == Score.IN_PATH and is_one_step):
        query = "SELECT min(first), max(last) FROM path_texts WHERE instr(text, ?)"
        ((first, last),) = ask(lambda db: db.execute(query, [text]).fetchall())
        return (first[:-1], last) if first else None
    return _EVERYWHERE


def _matching(
    ask: Ask, text: str, selection: Selection, test: str, prefilter: bool, span: tuple[str, str]
) -> Iterator[AssetRecord]:
    tests, values = _narrowing(selection)
    values |= {"text": text, "pattern": _pattern(text), "path": span[0], "last": span[1], "limit": 64}

    def next_rows(db: sqlite3.Connection) -> Rows:
        ids = _candidates(db, test, values) if prefilter else None
        scope = (
            "assets INDEXED BY by_path WHERE" if ids is None else f"assets NOT INDEXED WHERE id IN {_among('ids')} AND"
        )
        return db.execute(
            f"SELECT {COLUMNS} FROM {scope} path > :path AND path <= :last "
            f"AND {' AND '.join([*tests, test])} ORDER BY path LIMIT :limit",
            values | {"ids": json.dumps(ids)},
        ).fetchall()

    # Each batch resumes at a path: another process may give the rows new ids in between.
    while True:
        rows = ask(next_rows)
        yield from map(AssetRecord._make, rows)
        if len(rows) < values["limit"]:
            return
        values |= {"path": rows[-1][0], "limit": min(values["limit"] * 4, 4096)}


def _candidates(db: sqlite3.Connection, test: str, values: dict[str, Any]) -> list[int] | None:
    rows = db.execute(f"SELECT id FROM assets WHERE {test} LIMIT {_MOST_CANDIDATES + 1}", values).fetchall()
    return [row[0] for row in rows] if len(rows) <= _MOST_CANDIDATES else None


def _narrowing(selection: Selection) -> tuple[list[str], dict[str, Any]]:
    tests: list[str] = []
    values: dict[str, Any] = {}
    if selection.class_paths is not None:
        tests.append(f"class_path IN {_among('classes')}")
        values["classes"] = json.dumps(list(selection.class_paths))
    for number, part in enumerate(selection.in_path):
        tests.append(f"instr(path_key, :in_path{number})" if _is_storable(part) else "0")
        values[f"in_path{number}"] = part.casefold()
    for number, part in enumerate(filter(_is_storable, selection.in_tags)):
        tests.append(f"(other_tags IS NOT NULL OR {_TAGS_HOLD.replace(':pattern', f':in_tags{number}')})")
        values[f"in_tags{number}"] = _pattern(part[:MAX_SEARCH_LENGTH].casefold())
    return tests, values


def _among(name: str) -> str:
    return f"(SELECT value FROM json_each(:{name}))"


def _pattern(text: str) -> str:
    return "%" + text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_") + "%"


def _is_storable(text: str) -> bool:
    return not any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text)
