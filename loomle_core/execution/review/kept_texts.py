"""All that a search can find in a package, read ahead and kept in the index, so that a search decodes nothing.

A package is kept as compressed lines of JSON, of which a search parses few: its texts; its properties' names; for
each of these, where it occurs; and the items and places that those refer to by line. Long texts, such as generated
shaders, are compressed apart, and read only if they can be an item's first match.
"""

import gc
import json
import os
import zlib
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NoReturn

from loomle_core.diff.description import DESCRIBERS
from loomle_core.execution.code_stamp import code_stamp
from loomle_core.execution.review.package_search import Hit, PackageSearch, Wanted
from loomle_core.names import fold
from loomle_core.package import Package
from loomle_core.progress import report_progress
from loomle_core.project.store import Content, State
from loomle_core.project.workspace import Workspace
from loomle_core.sal.model import Target

LARGEST_KEPT = 8 * 2**20
"""Of a file. A larger one would keep a call waiting while it is read."""

_LONG_TEXT = 4096
_encode = json.JSONEncoder(separators=(",", ":")).encode


def basis_of(workspace: Workspace) -> str:
    """Changes with the code that says what a package holds."""
    plugins = [*workspace.domains], len(workspace.extensions(DESCRIBERS))
    return f"{code_stamp()[:16]} {zlib.crc32(ascii(plugins).encode()):x}"


def keep_texts(workspace: Workspace) -> None:
    """Read ahead in a project that has been searched. Any report of progress may stop it, and it goes on from there."""
    if workspace.index.was_searched():
        workspace.index.keep_texts(basis_of(workspace), partial(_read, workspace), _texts_in)


class _NotAlone(BaseException):
    """Not an Exception, so that no describer takes it for bad input."""


class _Alone(Workspace):
    """A view of one saved package. What is found through it stays true for as long as that file does."""

    def __init__(self, workspace: Workspace, state: State) -> None:
        self._plugins, self._state = workspace._plugins, state
        self.patching, self.staged, self.drafts, self.deletions = False, {}, {}, {}

    def __getattr__(self, name: str) -> NoReturn:
        """All else comes by way of the store or the project, which this view lacks."""
        raise _NotAlone

    def state(self, name: str, is_text: bool = False) -> State:
        if fold(name) != fold(self._state.name):
            raise _NotAlone
        return self._state

    def exists(self, name: str) -> bool:
        return bool(self.state(name))

    def open(self, name: str) -> Package:
        return self.read(name)


class _Everything(Wanted):
    def __init__(self) -> None:
        super().__init__("")
        self._steps = count()

    def is_in(self, text: str) -> bool:
        if not (step := next(self._steps)) % 256:
            report_progress("Reading texts", step, 0)
        return True

    is_name_of = is_in  # type: ignore[assignment]


def _read(workspace: Workspace, name: str, file: str) -> bytes | None:
    """None for a package that is large or unreadable, or whose hits depend on more than its file."""
    report_progress("Reading texts", 0, 0)
    gc.collect(1)  # the last package's items refer to one another, and a server collects only between calls
    content = None
    try:
        if os.stat(file).st_size > LARGEST_KEPT:
            return None
        content = Content(name, Path(file).read_bytes())
        alone = _Alone(workspace, State(name, Path(file), content, None, content))
        return _packed(PackageSearch(alone, content.package, _Everything()))
    except (_NotAlone, Exception):  # the search that decodes it says what is wrong
        return None
    finally:
        if content and "package" in vars(content):
            content.package.release_decoded()


def _packed(search: PackageSearch) -> bytes:
    occurrences: tuple[dict[str, dict[Any, Any]], ...] = {}, {}
    shared: dict[Any, int] = {}
    for order, (item, field, text, matched, is_name) in enumerate(search.matches()):
        if not order % 256:
            report_progress("Reading texts", order, 0)
        if item not in (by_item := occurrences[is_name].setdefault(matched, {})):
            target, query = search.place_of(item, field)
            parts = item, (target.domain, *target.fields.items()), query
            numbers = [shared.setdefault(each, len(shared)) for each in parts]
            by_item[item] = [order, *numbers, field] + [text] * (text != matched)
    texts, names = occurrences
    lines: list[object] = [[text if len(text) < _LONG_TEXT else None for text in texts], list(names)]
    lines += (list(by_item.values()) for each in occurrences for by_item in each.values())
    lines += (each if isinstance(each, str | tuple) else (each.kind, each.label) for each in shared)
    apart = "\n".join(map(_encode, lines)), _encode([text for text in texts if len(text) >= _LONG_TEXT])
    return b"".join(zlib.compress(part.encode(), 1) for part in apart)


def _unpacked(kept: bytes) -> tuple[list[bytes], Callable[[], list[str]]]:
    """The lines, and what reads the long texts."""
    stream = zlib.decompressobj()
    lines = stream.decompress(kept).split(b"\n")
    if not stream.eof:
        raise zlib.error("cut short")
    return lines, lambda: json.loads(zlib.decompress(stream.unused_data))


def _texts_in(kept: bytes) -> tuple[list[str], list[str]]:
    lines, long_texts = _unpacked(kept)
    return [*filter(None, json.loads(lines[0])), *long_texts()], json.loads(lines[1])


def hits_in(kept: bytes, package: str, wanted: Wanted) -> list[Hit]:
    lines, long_texts = _unpacked(kept)
    texts, names = map(json.loads, lines[:2])
    first: dict[int, list[Any]] = {}

    def earlier(line: int) -> list[list[Any]]:
        """The occurrences that come before their item's first match so far."""
        return [each for each in json.loads(lines[line]) if each[1] not in first or each < first[each[1]]]

    matched = [(line, text) for line, text in enumerate(texts, 2) if text and wanted.is_in(text)]
    matched += [(line, name) for line, name in enumerate(names, 2 + len(texts)) if wanted.is_name_of(name)]
    for line, text in matched:
        first |= {each[1]: [*each, text] for each in earlier(line)}
    long_lines = [line for line, text in enumerate(texts, 2) if text is None]
    for line, text in zip(long_lines, long_texts(), strict=True) if any(map(earlier, long_lines)) else ():
        first |= {each[1]: [*each, text] for each in earlier(line) if wanted.is_in(text)}
    shared, hits = lines[2 + len(texts) + len(names) :], []
    for _, item, target, query, field, text, *_ in sorted(first.values()):
        (kind, label), (domain, *fields), read = json.loads(
            b"[%b,%b,%b]" % (shared[item], shared[target], shared[query])
        )
        hits.append(Hit(package, kind, label, field, wanted.excerpt(text), Target(domain, dict(fields)), read))
    return hits
