"""The rules that every package saved by the Editor obeys, and that a file which still parses can break."""

from __future__ import annotations

import copy
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from blake3 import blake3

from .codec import header
from .codec.layout import I64, Codec, read_many
from .codec.stream import NameReader, split_name
from .codec.summary import HASH_AT, MAGIC
from .encoding import Encoder, number
from .errors import PackageError
from .findings import Finding
from .objects import Export, Import
from .properties import Properties, Tag
from .property_types import PropertyType
from .source import Source
from .values import Opaque, SoftPath
from .walk import leaves

if TYPE_CHECKING:
    from .model import Package

_SOFT_TYPES = frozenset(("SoftObjectProperty", "SoftClassProperty", "SoftObjectPath", "SoftClassPath"))
# Values of these types have one layout, so bytes that do not fit it are damage and not a gap in what we know.
_FIXED_LAYOUT = frozenset(
    f"{name}Property"
    for name in "Array Bool Class Delegate Double Enum Float Int Int64 Interface Name Object SoftObject Str".split()  # noqa: SIM905
)


def violations(package: Package) -> Iterator[Finding]:
    """What is wrong with the bytes that a package was read from. To check an edit, write it and read it again."""
    yield from _broken(package.source, _body_layout, _header_layout, _parallel_tables, _objects, _hash, _bodies)
    yield from _pin_objects(package)


def header_violations(package: Package) -> Iterator[Finding]:
    """Those that show without decoding any object."""
    return _broken(package.source, _body_layout, _header_layout, _parallel_tables, _objects, _hash)


def _broken(source: Source, *rules: Callable[[Source], Iterator[Finding]]) -> Iterator[Finding]:
    for rule in rules if source.data else ():
        try:
            yield from rule(source)
        except PackageError as error:
            yield Finding("package.table_unreadable", error.message)


def _body_layout(source: Source) -> Iterator[Finding]:
    summary = source.summary
    end = summary.header_size
    for export in source.exports:
        entry = export.entry
        if entry.size <= 0:
            yield Finding("package.export_empty", "The object has no bytes.", export.path)
        elif entry.offset != end:
            message = f"Its bytes start at {entry.offset}, but what precedes them ends at {end}."
            yield Finding("package.export_offset", message, export.path)
        end = entry.offset + entry.size
    if summary.ue5 == 1002 and summary.trailer_at == end:
        return  # previews of 5.0 have a table of payloads between the objects and the bulk data
    if summary.bulk_at != end:
        message = f"Bulk data is said to start at {summary.bulk_at}, but the last object ends at {end}."
        yield Finding("package.bulk_offset", message)
    if summary.trailer_at > 0 and not source.data.endswith(MAGIC, 0, summary.trailer_at):
        yield Finding("package.trailer_offset", f"The package does not end at {summary.trailer_at}, as it says.")


def _end_of(source: Source, what: str, offset: int, layout: Codec, count: int = 1) -> int:
    with source.section(what, offset) as r:
        read_many(r, layout.read, count)
        return r.pos


def _header_layout(source: Source) -> Iterator[Finding]:
    """Sections follow each other without a gap, so a table with a row too few or too many shows here."""
    summary, dialect = source.summary, source.dialect
    starts = {getattr(summary, name) for name in summary.__slots__ if name.endswith("_at")} | {summary.header_size}
    ends = {"name table": source.names_end} if summary.name_count else {}
    if summary.export_count:
        depends_size = sum(4 + 4 * len(row) for row in source.depends)
        ends["depends table"] = summary.depends_at + depends_size
    if summary.soft_package_count:
        where = summary.soft_packages_at, header.soft_package(dialect), summary.soft_package_count
        ends["soft reference list"] = _end_of(source, "soft reference list", *where)
    thumbnails = source.value("thumbnail table", summary.thumbnails_at, header.THUMBNAIL_INDEX, list)
    images = sorted(offset for _, _, offset in thumbnails)
    for what, end in ends.items():
        if end not in starts and end not in images:
            yield Finding("package.section_size", f"The {what} ends at {end}, where no other section starts.")
    for offset, following in zip(images, [*images[1:], summary.thumbnails_at], strict=False):
        if _end_of(source, "thumbnail", offset, header.THUMBNAIL_IMAGE) != following:
            yield Finding("package.thumbnail_offset", f"No thumbnail starts at {offset}, as its table says.")
    if summary.registry_at and dialect.ue4 >= 521:
        end = _end_of(source, "registry", summary.registry_at + 8, header.REGISTRY_RECORDS)
        if (offset := source.value("registry", summary.registry_at, I64, int)) != end:
            message = f"The registry's dependencies are said to start at {offset}, but its records end at {end}."
            yield Finding("package.registry_offset", message)
    source.read_searchable_names()


def _parallel_tables(source: Source) -> Iterator[Finding]:
    summary = source.summary
    if summary.generations[-8:] != struct.pack("<ii", summary.export_count, summary.name_count):
        yield Finding("package.generation_counts", "The last generation does not count the exports and names.")
    streams = [summary.streams[at : at + 16] for at in range(0, len(summary.streams), 20)]
    if len(set(streams)) < len(streams):
        yield Finding("package.custom_version_repeated", "A custom version is listed twice.")
    if summary.registry_at and source.dialect.ue4 >= 521:
        for table, count in (("imports", summary.import_count), ("packages", summary.soft_package_count)):
            if (bits := len(source.used_in_game[table])) != count:
                yield Finding("package.registry_bits", f"The registry has {bits} usage bits for {count} {table}.")


def _objects(source: Source) -> Iterator[Finding]:
    places = Counter((export.entry.outer_index, export.entry.name.lower()) for export in source.exports)
    for export in source.exports:
        if places[export.entry.outer_index, export.entry.name.lower()] > 1:
            message = "Another object with the same outer has this name, ignoring case."
            yield Finding("package.duplicate_name", message, export.path)
        if not export.entry.class_index:
            yield Finding("package.export_class", "The object has no class.", export.path)
    for imported in source.imports:
        if imported.outer is None and imported.class_name != "Package" and imported.name != "None":
            message = f"The imported {imported.class_name} {imported.name} is not inside a package."
            yield Finding("package.import_outer", message)


def _pin_objects(package: Package) -> Iterator[Finding]:
    """Before 4.13 a node lists exactly the pins that are inside it. The rules for links are the Blueprint's."""
    for node, inside in package.legacy.pin_objects.items() if package.legacy else ():
        with suppress(PackageError):  # another rule reports an unreadable object
            listed = leaves(package.source.read_properties(node).properties.get("Pins"))
            if Counter(filter(None, listed)) != Counter(inside):
                message = "Pins does not list exactly the pins inside the node, once each."
                yield Finding("package.pin_listing", message, node.path)


def _hash(source: Source) -> Iterator[Finding]:
    summary, data = source.summary, memoryview(source.data)
    if summary.ue5 >= 1016:
        hashed = blake3(data[: HASH_AT.start])
        hashed.update(bytes(len(summary.saved_hash)))
        hashed.update(data[HASH_AT.stop : summary.trailer_at if summary.trailer_at > 0 else len(data)])
        if hashed.digest(len(summary.saved_hash)) != summary.saved_hash:
            yield Finding("package.saved_hash", "SavedHash is not the hash of the package's bytes.")


def _bodies(source: Source) -> Iterator[Finding]:
    summary = source.summary
    # Only a reader of our own tells which names the bodies use. Otherwise share the package's decoding.
    counted = summary.ue5 >= 1001 and summary.export_name_count < summary.name_count
    tracked = copy.copy(source)
    tracked.names = NameReader(source.name_entries)
    tracked._types = {}
    soft_paths = set(source.soft_paths)
    soft_marks = [struct.pack("<Q", at) for at, name in enumerate(source.name_entries) if name in _SOFT_TYPES]
    undecoded: dict[str, Finding] = {}
    for export in source.exports:
        try:
            body = tracked.read_body(export) if counted else export.whole_body
        except PackageError as error:
            if error.reason == "opaque":
                undecoded.setdefault(export.class_name, Finding("package.unchecked", error.message, severity="warning"))
            elif error.reason != "too_old":
                yield Finding("package.export_unreadable", error.message, export.path)
            continue
        for tag in _misfits(body.properties):
            message = f"{tag.name} does not hold a {tag.type}: a size or an index in it is wrong."
            yield Finding("package.value_unreadable", message, export.path)
        if summary.ue5 >= 1010 and body.tagged and not _ends_properties(source, export):
            message = f"Its properties do not end at {export.entry.script_end}, as the export table says."
            yield Finding("package.script_offset", message, export.path)
        if summary.ue5 < 1008 and any(mark in source.raw(export) for mark in soft_marks):
            soft_paths.update(leaf for leaf in leaves(body.properties) if isinstance(leaf, SoftPath))

    yield from undecoded.values()

    def names_beyond() -> list[str]:
        return [name for key, name in tracked.names.items() if key & 0xFFFFFFFF >= summary.export_name_count]

    # Bytes that were tried under a layout that did not fit only looked like names.
    beyond = _held_by_bodies(source, names_beyond()) if counted else []
    tracked.names = NameReader(source.name_entries)
    tracked.read_metadata()
    beyond += names_beyond()
    if summary.export_name_count > summary.name_count or (counted and beyond):
        message = f"{summary.export_name_count} of {summary.name_count} names are counted as used by objects"
        yield Finding("package.name_count", message + (f", which leaves out {beyond[0]}." if beyond else "."))
    if summary.ue4 >= 514:
        listed = {name.lower() for name in source.soft_packages}
        # An actor in a file of its own lies inside its map, so a path into that map is no reference to it.
        listed |= {each.path.partition(".")[0].lower() for each in source.exports if isinstance(each.outer, Import)}
        for name in sorted({path.package for path in soft_paths if path and path.package.lower() not in listed}):
            yield Finding("package.soft_reference", f"A soft path names {name}, which is not a soft reference.")


def _held_by_bodies(source: Source, names: list[str]) -> list[str]:
    if not names:
        return []
    encoder = Encoder(source.dialect, (), source.soft_paths, number(source.exports, source.imports))
    for export in source.exports:
        with suppress(PackageError):
            encoder.encode(export, source.read_body(export), export.entry.flags)
    return [name for name in names if split_name(name)[0] in encoder.names.places]


def _ends_properties(source: Source, export: Export) -> bool:
    """A property list ends with the name None."""
    entry = export.entry
    if not 0 <= entry.script_start <= entry.script_end - 8 <= entry.size - 8:
        return False
    index, number = struct.unpack_from("<II", source.data, entry.offset + entry.script_end - 8)
    return not number and source.name_entries[index : index + 1] == ["None"]


def _has_fixed_layout(kind: PropertyType) -> bool:
    return kind.name in _FIXED_LAYOUT and (kind.name != "ArrayProperty" or _has_fixed_layout(kind.element))


def _misfits(properties: Properties) -> Iterator[Tag]:
    pending: list[Any] = [properties]
    while pending:
        for tag in pending.pop().tags:
            cls = type(value := tag.value)
            if cls is Properties:
                pending.append(value)
            elif cls is list and value and type(value[0]) is Properties:
                pending += value
            elif cls is Opaque and _has_fixed_layout(tag.type):
                yield tag
