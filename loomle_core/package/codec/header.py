"""The tables between the summary and the export bodies."""

import struct
import zlib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from ..objects import ExportEntry, Import
from ..tails import MetadataTable
from ..versions import Dialect
from .body import ANNOTATIONS
from .layout import (
    BLOB,
    BOOL,
    GUID,
    I32,
    I64,
    NAME,
    REF,
    STR,
    U32,
    Codec,
    array,
    fixed,
    mapping,
    read_many,
    record,
    sequence,
    stored_str,
    unpack_int,
)  # fmt: skip
from .stream import Mismatch, Reader, Writer
from .text import soft_path


@dataclass(slots=True)
class RegistryRecord:
    """What the asset registry knows of one object without loading it. `class_path` is a bare name up to 5.0."""

    name: str
    class_path: str
    tags: dict[str, str] = field(default_factory=dict)
    search_data_size: int = field(default=0, compare=False)  # bytes of FiBData, where `read_registry` skipped it

    @property
    def class_name(self) -> str:
        return self.class_path.rpartition(".")[2]


@dataclass(slots=True)
class Thumbnail:
    """`image` is a JPEG when `height` is negative, and otherwise a PNG."""

    class_name: str
    name: str
    width: int = 0
    height: int = 0
    image: bytes = b""


@cache
def _crc_table() -> list[int]:
    table = []
    for byte in range(256):
        value = byte << 24
        for _ in range(8):
            value = (value << 1 ^ (0x04C11DB7 if value >> 31 else 0)) & 0xFFFFFFFF
        table.append(value)
    return table


def _upper_ascii(text: str) -> str:
    return text.encode("utf-8", "surrogatepass").upper().decode("utf-8", "surrogatepass")


@lru_cache(maxsize=1 << 14)
def name_hashes(name: str) -> bytes:
    """The case-blind and the case-kept hash that follow a name table entry."""
    table, blind = _crc_table(), 0
    for byte in _upper_ascii(name).encode("ascii" if name.isascii() else "utf-16-le", "surrogatepass"):
        blind = blind >> 8 ^ table[(blind ^ byte) & 255]
    units = name.encode("utf-16-le", "surrogatepass")
    widened = b"".join(units[at : at + 2] + b"\0\0" for at in range(0, len(units), 2))
    return struct.pack("<HH", blind & 0xFFFF, zlib.crc32(widened) & 0xFFFF)


def package_source(package_name: str) -> int:
    table, crc = _crc_table(), 0xFFFFFFFF
    for byte in _upper_ascii(package_name.rpartition("/")[2]).encode("utf-16-le", "surrogatepass"):
        crc = (crc << 8 & 0xFFFFFFFF) ^ table[crc >> 24 ^ byte]
    return crc ^ 0xFFFFFFFF


def _hash_size(d: Dialect) -> int:
    return 4 if d.ue4 >= 504 else 0


@lru_cache(maxsize=256)
def name_entry(d: Dialect) -> Codec:
    hashes, read_str = _hash_size(d), STR.read

    def read(r: Reader) -> Any:
        name = read_str(r)
        r.pos += hashes
        return name

    def write(w: Writer, name: str) -> None:
        STR.write(w, name)
        w.out += name_hashes(name)[:hashes]

    return Codec(read, write)


def read_names(d: Dialect, r: Reader, count: int) -> list[str]:
    """`count` of `name_entry`. Every scan of a project reads them all, so plain ones take a short cut."""
    if not 0 <= count <= r.end - r.pos:
        raise Mismatch("a count runs past the end")
    read, gap, data, pos, names = name_entry(d).read, _hash_size(d), r.data, r.pos, []
    for _ in range(count):
        end = pos + 4 + unpack_int(data, pos)[0]
        if pos + 5 < end <= r.end and not data[end - 1] and (plain := data[pos + 4 : end - 1]).isascii():
            names.append(plain.decode())
            pos = end + gap
        else:
            r.pos = pos
            names.append(read(r))
            pos = r.pos
    r.pos = pos
    return names


@lru_cache(maxsize=256)
def import_entry(d: Dialect) -> Codec:
    """An outer may come later in the table, so it is read as an index and resolved afterwards."""
    return record(
        Import,
        ("class_package", NAME),
        ("class_name", NAME),
        ("outer", fixed("i", dump=REF.dump)),
        ("name", NAME),
        ("package_name", NAME, d.ue4 >= 520),
        ("optional", BOOL, d.ue5 >= 1003),
    )


@lru_cache(maxsize=256)
def export_entry(d: Dialect) -> Codec:
    return record(
        ExportEntry,
        ("class_index", I32),
        ("super_index", I32),
        ("template_index", I32, d.ue4 >= 508),
        ("outer_index", I32),
        ("name", NAME),
        ("flags", U32),
        ("size", I64 if d.ue4 >= 511 else I32),
        ("offset", I64 if d.ue4 >= 511 else I32),
        ("forced", BOOL),
        ("not_for_client", BOOL),
        ("not_for_server", BOOL),
        ("package_guid", GUID, d.ue5 < 1005),
        ("inherited_instance", BOOL, d.ue5 >= 1006),
        ("package_flags", U32),
        ("not_always_loaded", BOOL, d.ue4 >= 365),
        ("is_asset", BOOL, d.ue4 >= 485),
        ("generate_public_hash", BOOL, d.ue5 >= 1003),
        ("preload", fixed("20s"), d.ue4 >= 507),
        ("script_start", I64, d.ue5 >= 1010),
        ("script_end", I64, d.ue5 >= 1010),
    )


@lru_cache(maxsize=256)
def metadata_section(d: Dialect) -> Codec:
    entry, pair = sequence(soft_path(d), ANNOTATIONS), sequence(NAME, STR)

    def read(r: Reader) -> MetadataTable:
        objects, roots = I32.read(r), I32.read(r)
        return MetadataTable(read_many(r, entry.read, objects), dict(read_many(r, pair.read, roots)))

    def write(w: Writer, table: MetadataTable) -> None:
        w.out += struct.pack("<ii", len(table.objects), len(table.root))
        for codec, items in ((entry, table.objects), (pair, table.root.items())):
            for item in items:
                codec.write(w, item)

    return Codec(read, write)


def soft_package(d: Dialect) -> Codec:
    def read(r: Reader) -> str:
        start, path = r.pos, STR.read(r)  # the oldest lists hold whole paths
        return stored_str(path.partition(".")[0], r.data[start : r.pos]) if "." in path else path

    return NAME if d.ue4 >= 514 else Codec(read, STR.write)


def _read_bits(r: Reader) -> list[bool]:
    count = I32.read(r)
    if count < 0:
        raise Mismatch("a bit array has a negative size")
    words = r.take((count + 31) // 32 * 4)
    return [bool(words[bit >> 3] >> (bit & 7) & 1) for bit in range(count)]


def _write_bits(w: Writer, bits: list[bool]) -> None:
    I32.write(w, len(bits))
    w.out += int("0" + "".join("01"[bit] for bit in reversed(bits)), 2).to_bytes((len(bits) + 31) // 32 * 4, "little")


@lru_cache(maxsize=256)
def registry_dependencies(d: Dialect) -> Codec:
    """Which imports and soft packages the game uses, as opposed to the Editor alone."""
    bits = Codec(_read_bits, _write_bits)
    return record(dict, ("imports", bits), ("packages", bits), ("extra", array(sequence(NAME, U32)), d.ue5 >= 1013))


DEPENDS = array(REF)
SEARCHABLE_NAMES = mapping(REF, array(NAME))
REGISTRY_RECORDS = array(record(RegistryRecord, ("name", STR), ("class_path", STR), ("tags", mapping(STR, STR))))
THUMBNAIL_INDEX = array(sequence(STR, STR, I32))
THUMBNAIL_IMAGE = sequence(I32, I32, BLOB)
