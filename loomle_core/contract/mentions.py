"""Searching a package for a name, wherever it could stand for a member."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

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
from loomle_core.package.walk import parts_of
from loomle_core.project.index_uses import entry_of
from loomle_core.project.names import fold

_PATH_STEP = re.compile(r"\[\d+\]|[.:]")


@dataclass(frozen=True)
class Mention:
    """A stored name or string that is the searched name, or has it as a step of a dotted path."""

    export: Export
    path: tuple[str, ...]
    """The names of the properties that lead to it, without indices. In a tail, attributes: `pins`, `default_value`."""
    holders: tuple[Any, ...]
    """What each step of `path` belongs to: Properties, a Pin and so on."""
    value: Any
    """The text; the Tag, if its name is what matches; or Opaque bytes that may hide it."""

    @property
    def field(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def holder(self) -> Any:
        return self.holders[-1] if self.holders else None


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
    """What stands for a name in an export: its place in the name table, and its number."""
    stem = entry_of(name)
    numbers = {fold(stem): (int(name[len(stem) + 1 :] or -1) + 1) % 2**32, fold(name): 0}
    entries = enumerate(map(fold, package.source.name_entries))
    return [struct.pack("<iI", index, numbers[entry]) for index, entry in entries if entry in numbers]


def _names(text: str, key: str) -> bool:
    return key in text and (text == key or key in _PATH_STEP.split(text))


def _is_enum(kind: PropertyType) -> bool:
    """An enum's entries are stored as names, but never stand for a member."""
    held = kind.params[0] if kind.name in ("ArrayProperty", "SetProperty") and kind.params else kind
    return held.name in ("ByteProperty", "EnumProperty")


def exports_holding(package: Package, name: str, guid: Guid = NO_GUID) -> list[Export]:
    """The exports that may have the name or Guid in them, found without decoding any."""
    source, key = package.source, fold(name)
    patterns = _as_stored(package, name) + [guid.raw] * bool(guid)
    # A path that is stored as a Name has an entry of its own.
    entries = enumerate(map(fold, source.name_entries))
    patterns += [struct.pack("<i", index) for index, entry in entries if entry != key and _names(entry, key)]
    paths = enumerate(source.soft_paths)
    patterns += [struct.pack("<i", index) for index, path in paths if _names(fold(path.subpath), key)]

    def holds(data: bytes) -> bool:
        return any(pattern in data for pattern in patterns) or may_mention(data, name)

    return [export for export in package.exports if export.is_decoded or holds(source.raw(export))]


def mentions_in(package: Package, name: str) -> Iterator[Mention]:
    """Leaves out what Unreal rebuilds (compiled classes and functions), annotations and text meant for people."""
    key = fold(name)
    patterns = [*_as_stored(package, name), struct.pack("<i", len(name) + 1) + name.encode(errors="replace") + b"\0"]

    def search(export: Export, value: Any, path: tuple[str, ...], holders: tuple[Any, ...]) -> Iterator[Mention]:
        kind: type = type(value)
        if isinstance(value, str):
            if _names(fold(value), key):
                yield Mention(export, path, holders, value)
        elif kind is Properties:
            for tag in value.tags:
                if fold(tag.name) == key:
                    yield Mention(export, (*path, tag.name), (*holders, value), tag)
                if not _is_enum(tag.type):
                    yield from search(export, tag.value, (*path, tag.name), (*holders, value))
        elif kind is list or kind is tuple:
            for item in value:
                yield from search(export, item, path, holders)
        elif kind is Opaque:
            if any(pattern in value.data for pattern in patterns):
                yield Mention(export, path, holders, value)
        elif kind not in (Text, Tag, Import, MetadataTable) and not isinstance(value, StructTail):
            for part in parts_of(kind):
                yield from search(export, getattr(value, part), (*path, part), (*holders, value))

    for export in exports_holding(package, name):
        if export.class_name != "Function":
            try:
                inside = [export.properties, export.tail]
            except PackageError:
                inside = [Opaque(package.source.raw(export))]
            yield from search(export, inside, (), ())
