"""Searching a package for a name, wherever it could stand for a member."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from loomle_core.package import (
    Export,
    Import,
    MetadataTable,
    Opaque,
    Package,
    PackageError,
    Properties,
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
    stem, lowered = entry_of(name), data.lower()
    forms = {stem, stem.lower(), stem.upper()}
    return any(form.encode(codec, "replace").lower() in lowered for form in forms for codec in ("latin-1", "utf-16-le"))


def mentions_in(package: Package, name: str) -> Iterator[Mention]:
    """Leaves out what Unreal rebuilds (compiled classes and functions), annotations and text meant for people."""
    key, stem = fold(name), entry_of(name)
    number = int(name[len(stem) + 1 :]) + 1 if stem != name else 0
    entries = enumerate(package.source.name_entries)
    patterns = [struct.pack("<iI", index, number) for index, entry in entries if fold(entry) == fold(stem)]
    patterns += [struct.pack("<i", len(name) + 1) + name.encode(errors="replace") + b"\0"]

    def matches(text: str) -> bool:
        folded = fold(text)
        return key in folded and (folded == key or key in _PATH_STEP.split(folded))

    def search(export: Export, value: Any, path: tuple[str, ...], holders: tuple[Any, ...]) -> Iterator[Mention]:
        kind: type = type(value)
        if isinstance(value, str):
            if matches(value):
                yield Mention(export, path, holders, value)
        elif kind is Properties:
            for tag in value.tags:
                if fold(tag.name) == key:
                    yield Mention(export, (*path, tag.name), (*holders, value), tag)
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

    for export in package.exports:
        stored = package.source.raw(export)
        if export.is_decoded or any(pattern in stored for pattern in patterns) or may_mention(stored, name):
            try:
                inside = [export.properties, export.tail]
            except PackageError:
                inside = [Opaque(stored)]
            yield from search(export, inside, (), ())
