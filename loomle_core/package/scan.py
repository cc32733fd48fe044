"""Quick looks at a file that read only part of it: for the index, and for reference searches."""

import os
import re
from typing import BinaryIO, NamedTuple

from .codec.header import RegistryRecord
from .codec.layout import STR, unpack_int
from .codec.stream import MISREAD, Mismatch, Reader
from .codec.summary import Summary, read_summary
from .errors import MAX_FILE_SIZE, PackageError, corrupt, too_large, truncated
from .model import Package
from .objects import Export
from .source import Tables
from .values import SoftPath
from .versions import Version

_FIRST_READ = 4096
_WINDOW = 2048
_ASSET = Export.PUBLIC | Export.STANDALONE
_LARGE_BODY = 1 << 20
_PROPERTIES_OF_ART = 1 << 16
_ART = re.compile(r"Texture\w*|\w*Texture2D|\w+Mesh|MorphTarget|SoundWave|AnimSequence|FontFace|MapBuildDataRegistry")
_SEARCH_TAGS = ("FiBData", "FiB")


class Registry(NamedTuple):
    version: Version
    records: list[RegistryRecord]


class References(NamedTuple):
    """What a file's header says it uses. `names` are table entries, so they lack number suffixes such as `_1`."""

    version: Version
    names: list[str]
    packages: list[str]
    soft_packages: list[str]
    soft_paths: list[SoftPath]  # empty before 5.1


def _summary(file: BinaryIO) -> tuple[Summary, int]:
    """The summary and the file's size."""
    head = file.read(_FIRST_READ)
    try:
        summary = read_summary(head)
    except PackageError as error:
        if error.reason != "truncated" or len(head) < _FIRST_READ:
            raise
        summary = read_summary(head + file.read(1 << 20))
    size = file.seek(0, os.SEEK_END)
    if summary.header_size > size or summary.bulk_at + 4 > size or summary.trailer_at > size:
        raise truncated()
    return summary, size


class _Window:
    """Reads the layout of REGISTRY_RECORDS through a small window, which jumps over the search data."""

    __slots__ = ("data", "end", "file", "pos", "skipped", "start", "text")

    def __init__(self, file: BinaryIO, start: int, end: int) -> None:
        self.file, self.start, self.end, self.pos, self.skipped = file, start, end, 0, 0
        self.fill(4)

    def fill(self, needed: int) -> None:
        self.start += self.pos
        if self.start + needed > self.end:
            raise Mismatch("a string runs past the end")
        self.file.seek(self.start)
        self.data = self.file.read(min(self.end - self.start, needed + _WINDOW))
        self.text, self.pos = self.data.decode("latin-1"), 0

    def count(self) -> int:
        if self.pos + 4 > len(self.data):
            self.fill(4)
        self.pos += 4
        count: int = unpack_int(self.data, self.pos - 4)[0]
        return count

    def string(self, key: str = "") -> str:
        length = self.count()
        self.pos -= 4
        size = length if length >= 0 else -2 * length
        if key in _SEARCH_TAGS:
            self.skipped += size
            self.pos += 4 + size
            return ""
        if self.pos + 4 + size > len(self.data):
            self.fill(4 + size)
        r = Reader(self.data, self.pos, len(self.data))
        self.pos += 4 + size
        return str(STR.read(r))

    def pairs(self, count: int) -> dict[str, str]:
        pairs, data, text, pos = {}, self.data, self.text, self.pos
        limit, unpack = len(data) - 4, unpack_int
        for _ in range(count):
            # Nearly always two narrow strings inside the window.
            if pos <= limit and (start := pos + 4) < (middle := start + unpack(data, pos)[0]) <= limit:
                stop = (value := middle + 4) + unpack(data, middle)[0]
                if value <= stop <= limit:
                    pairs[text[start : middle - 1]] = text[value : stop - 1]
                    pos = stop
                    continue
                if (key := text[start : middle - 1]) in _SEARCH_TAGS:
                    self.skipped += (size := stop - value if stop >= value else 2 * (value - stop))
                    pos = value + size
                    continue
            self.pos = pos
            key = self.string()
            pairs[key] = self.string(key)
            data, text, pos, limit = self.data, self.text, self.pos, len(self.data) - 4
        self.pos = pos
        return pairs

    def records(self, class_tags: bool) -> list[RegistryRecord]:
        records = []
        for left in range(self.count(), 0, -1):
            ((name, class_path),) = self.pairs(1).items()
            self.skipped = 0
            unwanted = left == 1 and not class_tags and class_path.endswith("GeneratedClass")
            tags = {} if unwanted else self.pairs(self.count())
            for key in _SEARCH_TAGS:
                if text := tags.pop(key, ""):
                    self.skipped += len(text) + 1
            records.append(RegistryRecord(name, class_path, tags, self.skipped))
        return records


def read_registry(file: BinaryIO, *, class_tags: bool = True) -> Registry:
    """The asset records of a file that is open at its start, without their FiBData. Unbuffered files are fastest.

    A package that has no record gets one, without tags, for each asset in its export table. Without `class_tags`,
    the record of a Blueprint's generated class may come without its tags, which saves time.
    """
    summary, size = _summary(file)
    records = []
    if summary.registry_at:
        start = summary.registry_at + (8 if summary.ue4 >= 521 else 0)
        if not 0 < start < summary.header_size:
            raise corrupt("its registry lies outside the header")
        try:
            records = _Window(file, start, summary.header_size).records(class_tags)
        except MISREAD as error:
            raise corrupt("its registry cannot be read") from error
    if not records:
        if size > MAX_FILE_SIZE:
            raise too_large()
        file.seek(0)
        exports = Package.from_bytes(file.read(), "").exports
        top = [export for export in exports if not isinstance(export.outer, Export) and export.class_name != "MetaData"]
        assets = [export for export in top if export.entry.is_asset or export.flags & _ASSET == _ASSET] or top[:1]
        records = [RegistryRecord(export.name, export.class_path) for export in assets]
    return Registry(summary.version, records)


def read_without_payloads(file: BinaryIO) -> bytes:
    """The header and the objects of a file that is open at its start."""
    summary, _ = _summary(file)
    file.seek(0)
    return file.read(max(summary.bulk_at, 0))


def _tables(file: BinaryIO) -> Tables:
    summary, _ = _summary(file)
    # Thumbnails and the registry, which are most of a header, come after all that is needed here.
    if summary.soft_packages_at < summary.searchable_at < summary.header_size:
        summary.header_size = summary.searchable_at
    file.seek(0)
    return Tables(file.read(max(summary.header_size, 0)), summary)


def read_references(file: BinaryIO) -> References:
    """The names, imported packages and soft references of a file that is open at its start."""
    tables = _tables(file)
    packages = [item.name for item in tables.imports if not item.outer]
    return References(tables.version, tables.name_entries, packages, tables.soft_packages, tables.soft_paths)


def read_text_bytes(file: BinaryIO) -> bytes:
    """The parts of a file that can hold text: its name table and its objects, without bulk data."""
    summary, size = _summary(file)
    end = summary.bulk_at if summary.bulk_at > summary.header_size else size
    if size > MAX_FILE_SIZE:
        raise too_large()
    if not 0 < summary.names_at <= summary.header_size:
        raise corrupt("its name table lies outside the header")
    file.seek(summary.names_at)
    names_end = summary.imports_at if summary.names_at < summary.imports_at < size else summary.header_size
    names = file.read(names_end - summary.names_at)
    if end - summary.header_size < _LARGE_BODY:
        file.seek(summary.header_size)
        return names + file.read(end - summary.header_size)
    # Art may keep its data inside the object, after the properties.
    file.seek(0)
    package = Package.from_bytes(file.read(), "")
    sizes = ((each, _PROPERTIES_OF_ART if _ART.fullmatch(each.class_name) else None) for each in package.exports)
    return b"".join([names, *(package.stored_bytes(export)[:most] for export, most in sizes)])
