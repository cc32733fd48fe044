"""Quick looks at a file that read only part of it: for the index, and for reference searches."""

from __future__ import annotations

import os
from typing import BinaryIO, NamedTuple

from .codec.header import RegistryRecord
from .codec.layout import STR, unpack_int
from .codec.stream import MISREAD, Mismatch, Reader
from .codec.summary import Summary, read_summary
from .errors import MAX_FILE_SIZE, PackageError, corrupt, truncated
from .model import Package
from .source import Tables
from .values import SoftPath
from .versions import Version

_FIRST_READ = 4096
_WINDOW = 8192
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


def _records(file: BinaryIO, start: int, end: int) -> list[RegistryRecord]:
    """The layout of REGISTRY_RECORDS, read through a window that jumps over the search data."""
    file.seek(start)
    data = file.read(min(end - start, _WINDOW))
    text, pos, size, skipped = data.decode("latin-1"), 4, len(data), 0

    def fill(needed: int) -> None:
        nonlocal data, text, pos, size, start
        start += pos
        if start + needed > end:
            raise Mismatch("a string runs past the end")
        file.seek(start)
        data = file.read(min(end - start, needed + _WINDOW))
        text, pos, size = data.decode("latin-1"), 0, len(data)

    def strings(count: int, keyed: bool) -> list[str]:
        """This many strings, and makes sure that the count after them is in the window."""
        nonlocal pos, skipped
        found: list[str] = []
        for _ in range(count):
            if pos + 4 > size:
                fill(4)
            (length,) = unpack_int(data, pos)
            stop = pos + 4 + length
            if 0 < length < 256 and stop <= size:
                found.append(text[pos + 4 : stop - 1])
                pos = stop
                continue
            stored = 4 + (length if length >= 0 else -2 * length)
            if keyed and len(found) % 2 and found[-1] in _SEARCH_TAGS:
                skipped = stored - 4
                found.append("")
            else:
                if pos + stored > size:
                    fill(stored)
                found.append(str(STR.read(Reader(data, pos, size))))
            pos += stored
        return found

    records = []
    for _ in range(unpack_int(data)[0]):
        skipped = 0
        name, class_path = strings(2, False)
        if pos + 4 > size:
            fill(4)
        pos += 4
        pairs = iter(strings(2 * unpack_int(data, pos - 4)[0], True))
        tags = dict(zip(pairs, pairs, strict=True))
        for key in _SEARCH_TAGS:
            skipped += len(tags.pop(key, ""))
        records.append(RegistryRecord(name, class_path, tags, skipped))
    return records


def read_registry(file: BinaryIO) -> Registry:
    """The asset records of a file that is open at its start, without their FiBData. Unbuffered files are fastest.

    A package that has no record gets one, without tags, for each asset in its export table.
    """
    summary, size = _summary(file)
    records = []
    if summary.registry_at:
        start = summary.registry_at + (8 if summary.ue4 >= 521 else 0)
        if not 0 < start < summary.header_size:
            raise corrupt("its registry lies outside the header")
        try:
            records = _records(file, start, summary.header_size)
        except MISREAD as error:
            raise corrupt("its registry cannot be read") from error
    if not records:
        file.seek(0)
        exports = Package.from_bytes(file.read(min(size, MAX_FILE_SIZE + 1)), "").children(None)
        assets = [export for export in exports if export.entry.is_asset or export.flags & 3 == 3]
        assets = assets or [export for export in exports if export.class_name != "MetaData"][:1]
        records = [RegistryRecord(export.name, export.class_path) for export in assets]
    return Registry(summary.version, records)


def read_references(file: BinaryIO) -> References:
    """The names, imported packages and soft references of a file that is open at its start."""
    summary, _ = _summary(file)
    # Thumbnails and the registry, which are most of a header, come after all that is needed here.
    if summary.soft_packages_at < summary.searchable_at < summary.header_size:
        summary.header_size = summary.searchable_at
    file.seek(0)
    tables = Tables(file.read(max(summary.header_size, 0)), summary)
    packages = [item.name for item in tables.imports if not item.outer]
    return References(tables.version, tables.name_entries, packages, tables.soft_packages, tables.soft_paths)
