"""Searching a package for a name, wherever it could stand for a member."""

import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from loomle_core.names import fold
from loomle_core.package import (
    NO_GUID,
    Export,
    Guid,
    Import,
    MetadataTable,
    Opaque,
    Package,
    PackageError,
    Properties,
    PropertyType,
    StructTail,
    Tag,
    Text,
)
from loomle_core.package.walk import Words, parts_of, words_in
from loomle_core.project.index.uses import entry_of

_PATH_STEP = re.compile(r"\[\d+\]|[.:]")

Remembered = dict[int, tuple[object, str, bytes]]
"""By the id of an export or a record: the object, which keeps that id taken, and its folded words."""


@dataclass(frozen=True)
class NameOccurrence:
    """A stored name or string that is the searched name, or has it as a step of a dotted path."""

    export: Export
    path: tuple[str, ...]
    """The names of the properties that lead to it, without indices. In a tail, attributes: `pins`, `default_value`."""
    containers: tuple[Any, ...]
    """What each step of `path` belongs to: Properties, a Pin and so on."""
    value: Any
    """The text; the Tag, if its name is what matches; or Opaque bytes that may hide it."""

    @property
    def field(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def container(self) -> Any:
        return self.containers[-1] if self.containers else None


def may_mention(data: bytes, name: str) -> bool:
    """Whether a file's bytes hold the name in any case and encoding."""
    lowered = data.lower()
    return any(spelling in lowered for spelling in _spellings(name))


@lru_cache(maxsize=64)
def _spellings(name: str) -> set[bytes]:
    stem = entry_of(name)
    forms = (stem, stem.lower(), stem.upper())
    return {form.encode(codec, "replace").lower() for form in forms for codec in ("latin-1", "utf-16-le")}


def _as_stored(package: Package, name: str) -> list[bytes]:
    """The bytes of a name in an export: its index in the name table, and its number."""
    stem = entry_of(name)
    numbers = {fold(stem): (int(name[len(stem) + 1 :] or -1) + 1) % 2**32, fold(name): 0}
    return [struct.pack("<iI", at, numbers[entry]) for at, entry in enumerate(_entries(package)) if entry in numbers]


def _entries(package: Package) -> list[str]:
    if _entries not in package.memo:
        package.memo[_entries] = list(map(fold, package.source.name_entries))
    entries: list[str] = package.memo[_entries]
    return entries


def _has_step(text: str, key: str) -> bool:
    return key in text and (text == key or key in _PATH_STEP.split(text))


def _is_enum(kind: PropertyType) -> bool:
    """An enum's entries are stored as names, but never stand for a member."""
    held = kind.params[0] if kind.name in ("ArrayProperty", "SetProperty") and kind.params else kind
    return held.name in ("ByteProperty", "EnumProperty")


@contextmanager
def remembering(package: Package, words: Remembered) -> Iterator[None]:
    """Cache in `words` the text of each object searched. Until the block ends, a newly written name may be missed."""
    package.memo[Words] = words
    try:
        yield
    finally:
        package.memo.pop(Words, None)


class _Prefilter:
    """Quickly rules out most of what cannot hold a name or a Guid."""

    def __init__(self, package: Package, name: str, guid: Guid = NO_GUID) -> None:
        self._package, self._name, self._digits = package, name, guid and guid.raw.hex()
        self._key = key = fold(name)
        self._whole_word = re.compile(re.escape(key) + "(?![0-9a-z])")
        self._known: Remembered = package.memo.get(Words, {})
        self._patterns = _as_stored(package, name) + ([guid.raw] if guid else [])
        # A path that is stored as a Name has an entry of its own.
        entries = ((index, entry) for index, entry in enumerate(_entries(package)) if key in entry)
        paths = enumerate(package.source.soft_paths)
        indices = [index for index, entry in entries if entry != key and _has_step(entry, key)]
        indices += [index for index, path in paths if _has_step(fold(path.subpath), key)]
        self._patterns += [struct.pack("<i", index) for index in indices]

    def exports(self) -> list[Export]:
        raw = self._package.stored_bytes
        exports = self._package.exports
        return [each for each in exports if (self.passes(each) if each.is_decoded else self._in_bytes(raw(each)))]

    def passes(self, container: Export | Properties) -> bool:
        if id(container) not in self._known:
            text, blob = words_in(container if isinstance(container, Properties) else self._decoded_part(container))
            self._known[id(container)] = container, fold(text), blob
        _, text, blob = self._known[id(container)]
        has_name = self._key in text and self._whole_word.search(text)
        return bool(has_name or (self._digits and self._digits in text) or (blob and self._in_bytes(blob)))

    def _in_bytes(self, data: bytes) -> bool:
        return any(pattern in data for pattern in self._patterns) or may_mention(data, self._name)

    def _decoded_part(self, export: Export) -> object:
        body, start = export.body, export.body.tail_start
        return body.properties, body.tail if start is None else self._package.source.raw(export)[start:]


def exports_holding(package: Package, name: str, guid: Guid = NO_GUID) -> list[Export]:
    """The exports that may have the name or Guid in them, found without decoding any."""
    return _Prefilter(package, name, guid).exports()


def name_occurrences(package: Package, name: str) -> Iterator[NameOccurrence]:
    """Every stored occurrence, except in compiled functions, annotations and text meant for people."""
    key, prefilter = fold(name), _Prefilter(package, name)
    patterns = [*_as_stored(package, name), struct.pack("<i", len(name) + 1) + name.encode(errors="replace") + b"\0"]

    def search(
        export: Export, value: Any, path: tuple[str, ...], containers: tuple[Any, ...]
    ) -> Iterator[NameOccurrence]:
        kind: type = type(value)
        if isinstance(value, str):
            if _has_step(fold(value), key):
                yield NameOccurrence(export, path, containers, value)
        elif kind is Properties:
            for tag in value.tags:
                if fold(tag.name) == key:
                    yield NameOccurrence(export, (*path, tag.name), (*containers, value), tag)
                if not _is_enum(tag.type):
                    yield from search(export, tag.value, (*path, tag.name), (*containers, value))
        elif kind is list or kind is tuple:
            for item in value:
                if type(item) is not Properties or prefilter.passes(item):
                    yield from search(export, item, path, containers)
        elif kind is Opaque:
            if any(pattern in value.data for pattern in patterns):
                yield NameOccurrence(export, path, containers, value)
        elif kind not in (Text, Tag, Import, MetadataTable) and not isinstance(value, StructTail):
            for part in parts_of(kind):
                yield from search(export, getattr(value, part), (*path, part), (*containers, value))

    for export in prefilter.exports():
        if export.class_name != "Function":
            try:
                inside = [export.properties, export.tail]
            except PackageError:
                inside = [Opaque(package.stored_bytes(export))]
            yield from search(export, inside, (), ())
