"""The absolute file offsets that textures, meshes and sounds hide in bytes that we do not decode.

Most payloads need none: they count from the start of the bulk area, or lie in the trailer. Eight bytes can equal an
offset by chance, so the sizes before them must agree too. An empty payload has no size to show, and is only
recognised in a class that stores little else. Nothing is ever read from its offset.
"""

import re
import struct
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from .codec.summary import MAGIC
from .errors import PackageError
from .objects import Export
from .source import Source
from .values import Opaque
from .walk import leaves

OFFSET = struct.Struct("<q")
_BUFFER = re.compile(b"\xb7\x75\x63\x62")
_RAW_SIZE = slice(16, 24)
_HASH_AND_SIZE = 28
_AT_END, _COMPRESSED, _WIDE_SIZES, _ABSOLUTE, _ALL_FLAGS = 0x1, 0x2, 0x2000, 0x10000, 0xFFFFF
_HEADS = (struct.Struct("<Iii"), struct.Struct("<Iqq"))
_AFTER_A_SIZE = re.compile(rb"[^\0](?=\0{8})")
_STORES_LITTLE_ELSE = re.compile(r"Texture\w*|\w*BulkData|CurveLinearColorAtlas")


class Site(NamedTuple):
    export: Export
    at: int
    """In the file."""
    is_inline: bool
    """It points just past itself. Any other points into the bulk area."""


def undecoded(source: Source, export: Export) -> list[bytes]:
    try:
        body = source.read_body(export)
    except PackageError:
        return [source.raw(export)]
    return [leaf.data for leaf in leaves([body.properties, body.tail]) if isinstance(leaf, Opaque)]


def offset_sites(source: Source) -> list[Site]:
    """Raises where undecoded bytes seem to hold an offset in a form that we do not know."""
    return list({site.at: site for site in _Finder(source).sites()}.values())


def may_hold_offsets(source: Source) -> bool:
    """Also where undecoded bytes equal the start of the bulk area in any form."""
    finder = _Finder(source)
    try:
        return bool(finder.holding(finder.bulk_at) or next(finder.sites(), None))
    except PackageError:
        return True


class _Finder:
    def __init__(self, source: Source) -> None:
        summary = source.summary
        self.source, self.data = source, source.data
        self.start, self.bulk_at = summary.header_size, summary.bulk_at
        self.end = (summary.trailer_at if summary.trailer_at > 0 else len(source.data)) - len(MAGIC)
        self._undecoded = cache(partial(undecoded, source))

    def sites(self) -> Iterator[Site]:
        yield from self._inline()
        buffers = [found.start() for found in _BUFFER.finditer(self.data, self.bulk_at, self.end)]
        for buffer in buffers:
            yield from self._to_buffer(buffer)
        if self.bulk_at == self.end:
            yield from (site for site in self.holding(self.end) if self._is_empty(site, _HASH_AND_SIZE))
        elif self.bulk_at not in buffers:
            yield from self._flagged_absolute()

    def _hidden(self, at: int, is_inline: bool = False) -> Iterator[Site]:
        """The site at this place, unless its bytes are decoded."""
        for export in self.source.exports:
            is_inside = 0 <= at - export.entry.offset <= export.entry.size - OFFSET.size
            if is_inside and any(self.data[at : at + OFFSET.size] in each for each in self._undecoded(export)):
                yield Site(export, at, is_inline)

    def holding(self, target: int) -> list[Site]:
        places = _places(self.data, OFFSET.pack(target), self.start, self.bulk_at)
        return [site for at in places for site in self._hidden(at)]

    def _is_empty(self, site: Site, zeros: int) -> bool:
        return not any(self.data[site.at - zeros : site.at]) and bool(
            _STORES_LITTLE_ELSE.fullmatch(site.export.class_name)
        )

    def _head(self, at: int) -> tuple[int, int]:
        """The flags and stored size of a bulk data header that ends with the offset at `at`. Zeros if there is none."""
        for is_wide, head in enumerate(_HEADS):
            flags, count, size = head.unpack_from(self.data, at - head.size)
            fits = flags <= _ALL_FLAGS and bool(flags & _WIDE_SIZES) == is_wide and count > 0 < size < len(self.data)
            if fits and (flags & _COMPRESSED or size % count == 0):
                return flags, size
        return 0, 0

    def _inline(self) -> Iterator[Site]:
        """Values that point just past themselves share their seven high bytes for 256 places at a time."""
        data = self.data
        for page in range(self.start >> 8, (self.bulk_at >> 8) + 1):
            high, first = page.to_bytes(7, "little"), (page << 8) - 7
            if data.find(high, first, first + 262) < 0:
                continue
            for at in (
                each - 1 for each in _places(data, high, first, first + 262) if data[each - 1] == each + 7 & 255
            ):
                flags, size = self._head(at)
                for site in self._hidden(at, is_inline=True):
                    fits = at + OFFSET.size + size <= site.export.entry.offset + site.export.entry.size
                    if (size and fits and not flags & _AT_END) or self._is_empty(site, OFFSET.size):
                        yield site

    def _to_buffer(self, buffer: int) -> list[Site]:
        """In 5.0 the offset follows the payload's size, which its compressed buffer repeats high byte first."""
        size, holding = self.data[buffer : buffer + _RAW_SIZE.stop][_RAW_SIZE][::-1], self.holding(buffer)
        sites = [site for site in holding if self.data[site.at - OFFSET.size : site.at] == size]
        if not any(size) and sites[1:]:
            sites = [site for site in sites if self._is_empty(site, _HASH_AND_SIZE)]
        if holding and not sites:
            raise _unknown_form(holding[0])
        return sites

    def _flagged_absolute(self) -> Iterator[Site]:
        """Such payloads follow each other from the start of the bulk area."""
        if not (holding := self.holding(self.bulk_at)):
            return
        targets = [self.bulk_at]
        for target in targets:
            for site in self.holding(target):
                flags, size = self._head(site.at)
                if flags & _ABSOLUTE and flags & _AT_END and target + size <= self.end:
                    yield site
                    targets += [target + size] * (target + size not in targets)
        if not targets[1:] and not self._counts_from_the_bulk_area():
            raise _unknown_form(holding[0])

    def _counts_from_the_bulk_area(self) -> bool:
        """Whether some header gives its payload the offset 0."""
        for last in _AFTER_A_SIZE.finditer(self.data, self.start, self.bulk_at):
            for at in range(last.end(), last.end() + OFFSET.size):
                flags, size = self._head(at)
                is_first = not any(self.data[at : at + OFFSET.size]) and size <= self.end - self.bulk_at
                if is_first and flags & _AT_END and not flags & _ABSOLUTE:
                    return True
        return False


def _unknown_form(site: Site) -> PackageError:
    return PackageError("bulk_data", f"{site.export.name} stores the place of its bulk data in an unknown form.")


def _places(data: bytes, wanted: bytes, start: int, stop: int) -> Iterator[int]:
    while (start := data.find(wanted, start, stop)) >= 0:
        yield start
        start += 1
