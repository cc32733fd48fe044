"""Laying out a file: every section in order, with all the counts and offsets that follow."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from .codec import header
from .codec.header import RegistryRecord, Thumbnail
from .codec.layout import I64, Codec
from .codec.summary import MAGIC, Summary, summary_layout
from .codec.text import inline_soft_path
from .encoding import Encoder, number
from .objects import ExportEntry, Import, Ref
from .source import Source
from .tails import MetadataTable

_EMPTY_TRAILER = bytes.fromhex("97f6a5802e3bc4d1 02000000 1c000000 0000000000000000 00000000")
_EMPTY_TRAILER += bytes.fromhex("76de385104cabf29 3000000000000000") + MAGIC
EMPTY_TRAILER_SIZE = len(_EMPTY_TRAILER)


@dataclass(slots=True)
class Contents:
    """All that a file holds. The encoder has its names, its soft paths and the numbering of its objects."""

    summary: Summary
    encoder: Encoder
    texts: bytes
    metadata: MetadataTable
    imports: list[Import]
    entries: list[ExportEntry]
    bodies: list[bytes]
    depends: list[list[Ref]]
    soft_packages: list[str]
    searchable_names: dict[Ref, list[str]]
    thumbnails: list[Thumbnail]
    registry: list[RegistryRecord]
    used_in_game: dict[str, Any]

    @classmethod
    def stored(cls, source: Source) -> Contents:
        """The file as it was read."""
        imports = source.stored_imports()
        numbering = number(source.exports, source.imports)
        return cls(
            source.summary,
            Encoder(source.dialect, source.name_entries, source.soft_paths, numbering),
            source.gatherable_texts,
            source.read_metadata(),
            imports,
            source.stored_entries(),
            [source.raw(export) for export in source.exports],
            source.depends,
            source.soft_packages,
            source.read_searchable_names(),
            source.read_thumbnails(),
            source.read_registry(),
            source.used_in_game,
        )


@dataclass(slots=True)
class Assembled:
    summary: Summary
    rest: bytes

    def to_bytes(self) -> bytes:
        return _encode_summary(self.summary) + self.rest


def _encode_summary(summary: Summary) -> bytes:
    w = Encoder(summary.version.dialect, (), (), {}).writer()
    summary_layout(summary.legacy, summary.ue4, summary.ue5).write(w, summary)
    return bytes(w.out)


def assemble(source: Source, contents: Contents, *, copy_names: bool = True) -> Assembled:
    """Updates the sizes and offsets in `contents.entries`."""
    encoder, d, old = contents.encoder, contents.encoder.dialect, source.summary
    s, is_new = replace(contents.summary), not source.data

    def encoded(layout: Codec, values: Iterable[Any]) -> bytearray:
        w = encoder.writer()
        for value in values:
            layout.write(w, value)
        return w.out

    # The name table comes first in the file, but every other section may add to it.
    has_metadata = old.metadata_at or contents.metadata.objects or contents.metadata.root or is_new
    metadata = encoded(header.metadata_section(d), [contents.metadata] if d.ue5 >= 1014 and has_metadata else [])
    soft_paths = encoded(inline_soft_path(d), encoder.soft_paths.entries)
    imports = encoded(header.import_entry(d), contents.imports)
    soft_packages = encoded(header.soft_package(d), contents.soft_packages)
    has_searchable = d.ue4 >= 510 and (old.searchable_at or contents.searchable_names or is_new)
    searchable = encoded(header.SEARCHABLE_NAMES, [contents.searchable_names] if has_searchable else [])
    dependencies = encoded(header.registry_dependencies(d), [contents.used_in_game] if d.ue4 >= 521 else [])
    for entry in contents.entries:
        encoder.names.uncached(entry.name)
    copied = len(source.name_entries) if copy_names else 0
    names = source.data[old.names_at : source.names_end] if copied else b""
    names += encoded(header.name_entry(d), encoder.names.entries[copied:])

    s.name_count, s.soft_path_count = len(encoder.names.entries), len(encoder.soft_paths.entries)
    s.import_count, s.export_count = len(contents.imports), len(contents.entries)
    s.soft_package_count = len(contents.soft_packages)
    start, out = len(_encode_summary(s)), bytearray()

    def place(section: bytes | bytearray, placed_when_empty: object = True) -> int:
        offset = start + len(out)
        out.extend(section)
        return offset if section or placed_when_empty else 0

    s.names_at = place(names)
    s.soft_paths_at = place(soft_paths, d.ue5 >= 1008)
    s.texts_at = place(contents.texts, s.texts_at)
    s.metadata_at = place(metadata, False)
    s.imports_at = place(imports)
    row_size = len(encoded(header.export_entry(d), contents.entries[:1]))
    s.exports_at = place(bytes(row_size * s.export_count))
    s.depends_at = place(encoded(header.DEPENDS, contents.depends))
    s.cell_exports_at = s.cell_imports_at = s.depends_at if d.ue5 >= 1015 else 0
    s.soft_packages_at = place(soft_packages, old.soft_packages_at or is_new)
    s.searchable_at = place(searchable, False)
    s.hierarchies_at = place(bytes(4 if old.hierarchies_at else 0), False)
    index = [
        (it.class_name, it.name, place(encoded(header.THUMBNAIL_IMAGE, [(it.width, it.height, it.image)])))
        for it in contents.thumbnails
    ]
    s.thumbnails_at = place(encoded(header.THUMBNAIL_INDEX, [index] if index else []), False)
    records = encoded(header.REGISTRY_RECORDS, [contents.registry])
    pointer = encoded(I64, [start + len(out) + 8 + len(records)] if dependencies else [])
    s.registry_at = place(pointer + records + dependencies)
    s.header_size = s.preload_at = place(b"")

    for entry, body in zip(contents.entries, contents.bodies, strict=True):
        entry.size, entry.offset = len(body), place(body)
    table = encoded(header.export_entry(d), contents.entries)
    out[s.exports_at - start : s.exports_at - start + len(table)] = table
    if is_new:
        s.bulk_at = place(MAGIC)
        s.trailer_at = place(_EMPTY_TRAILER) if d.ue5 >= 1008 else -1
    else:
        s.bulk_at = place(source.data[old.bulk_at :])
        s.trailer_at = old.trailer_at + (s.bulk_at - old.bulk_at if old.trailer_at > 0 else 0)
    return Assembled(s, bytes(out))
