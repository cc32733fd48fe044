"""The descriptor of an actor in a file of its own. World Partition lists and streams actors from it alone."""

import struct
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from loomle_core.api import Guid, reflected, uasset
from loomle_level.model.transforms import IDENTITY, Transform, Triple, box_corners, triple

TAG, CLASS_TAG = "ActorMetaData", "ActorMetaDataClass"
OLDEST_WITH_DELTAS = (5, 3)
"""From here on a field may be stored as "what the class has"."""
_WITH_TRANSFORM, _WITH_TWO_BOXES, _WITH_LOCAL_BOUNDS = (5, 4), (5, 5), (5, 6)
_VERSION_SIZE = 20
_WHOLE_WORLD = 2.0**43


@dataclass(slots=True)
class Descriptor:
    """Members of type `bytes` are runs of fields that no edit changes."""

    release: uasset.Release
    versions: bytes
    classes: bytes
    guid: Guid
    placement: tuple[float, ...]
    """The world's quaternion, location and scale. Empty before 5.4."""
    bounds: bytes
    streaming: bytes
    references: list[Guid]
    editor_references: list[Guid]
    tags: list[str] | None
    """None: those of its class."""
    layers: bytes
    label: str | None
    """None: left out, as the Editor does for a label such as `_2`."""
    hlod: bytes
    folder_path: str
    parent: Guid
    folder: Guid
    rest: bytes

    @property
    def transform(self) -> Transform | None:
        if not (numbers := self.placement):
            return None
        return Transform(triple(numbers[4:7]), reflected.rotator_angles(*numbers[:4]), triple(numbers[7:]))

    def move(self, old: Transform, new: Transform) -> None:
        """Bounds that are stored in the world become the box around the old one, carried along."""
        if self.placement:
            turn = self.placement[:4] if old.rotation == new.rotation else new.quaternion
            self.placement = (*turn, *new.location, *new.scale)
        if self.release >= _WITH_LOCAL_BOUNDS:
            return
        if self.release >= _WITH_TWO_BOXES:
            boxes = struct.iter_unpack("<6dB", self.bounds)
            moved = ((*_carried(box[:3], box[3:6], old, new), 1) if box[6] else box for box in boxes)
            self.bounds = b"".join(struct.pack("<6dB", *box) for box in moved)
        elif len(self.bounds) >= 48:
            numbers = struct.unpack("<6d", self.bounds[-48:])
            pairs = list(zip(numbers[:3], numbers[3:], strict=True))
            box = _carried([a - b for a, b in pairs], [a + b for a, b in pairs], old, new)
            self.bounds = self.bounds[:-48] + struct.pack("<6d", *_centre_and_extent(box))

    def corners(self, actor: Transform) -> list[Triple]:
        """Of its bounds, in the world."""
        if self.release >= _WITH_LOCAL_BOUNDS:
            boxes = [box for box in struct.iter_unpack("<10di", self.bounds) if box[10]]
            found: list[Triple] = []
            for box in boxes:
                placed = Transform(box[:3], reflected.rotator_angles(*box[3:7])).in_world(actor)
                found += map(placed.point_in_world, box_corners(IDENTITY.location, box[7:10]))
            return found
        if self.release >= _WITH_TWO_BOXES:
            boxes = [_centre_and_extent(box[:6]) for box in struct.iter_unpack("<6dB", self.bounds) if box[6]]
        else:
            boxes = [struct.unpack("<6d", self.bounds[-48:])] if len(self.bounds) >= 48 else []
        return [corner for box in boxes for corner in box_corners(box[:3], box[3:])]

    def enclose(self, corners: list[Triple], actor: Transform) -> None:
        """Make the bounds the box around these points of the world."""
        if self.release >= _WITH_LOCAL_BOUNDS:
            # The box lies along the world's axes, and is stored as a transform relative to the actor's.
            box = _centre_and_extent(_around(corners))
            placed = Transform(triple(box[:3]), scale=triple(box[3:])).within(actor)
            self.bounds = struct.pack("<10di", *placed.location, *placed.quaternion, *map(abs, placed.scale), 1) * 2
        elif self.release >= _WITH_TWO_BOXES:
            self.bounds = struct.pack("<6dB", *_around(corners), 1) * 2
        else:
            is_valid = struct.pack("<i", 1) * (self.release >= OLDEST_WITH_DELTAS)
            self.bounds = is_valid + struct.pack("<6d", *_centre_and_extent(_around(corners)))


def _around(points: Iterable[Triple]) -> tuple[float, ...]:
    axes = list(zip(*points, strict=True))
    return (*map(min, axes), *map(max, axes))


def _centre_and_extent(box: Sequence[float]) -> tuple[float, ...]:
    pairs = list(zip(box[:3], box[3:], strict=True))
    return (*((a + b) / 2 for a, b in pairs), *((b - a) / 2 for a, b in pairs))


def _carried(low: Sequence[float], high: Sequence[float], old: Transform, new: Transform) -> tuple[float, ...]:
    if min(b - a for a, b in zip(low, high, strict=True)) >= _WHOLE_WORLD:  # as a sun has, wherever it is
        return (*low, *high)
    corners = (triple(corner) for corner in product(*zip(low, high, strict=True)))
    if old[1:] == new[1:]:
        points = [triple(c + b - a for c, a, b in zip(each, old[0], new[0], strict=True)) for each in corners]
    else:
        points = [new.point_in_world(old.point_within(each)) for each in corners]
    return _around(points)


class _Reader:
    def __init__(self, data: bytes, has_deltas: bool) -> None:
        self.data, self.at, self.has_deltas = data, 0, has_deltas

    def take(self, size: int) -> bytes:
        if not 0 <= size <= len(self.data) - self.at:
            raise ValueError("the descriptor ends too soon")
        self.at += size
        return self.data[self.at - size : self.at]

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def text(self) -> str:
        size = self.number()
        text = self.take(size).decode("latin-1") if size >= 0 else self.take(-2 * size).decode("utf-16-le")
        if text[-1:] not in ("", "\0"):
            raise ValueError("a string has no end")
        return text[:-1]

    def texts(self) -> list[str]:
        return [self.text() for _ in range(self.number())]

    def guid(self) -> Guid:
        return Guid(self.take(16))

    def guids(self) -> list[Guid]:
        return [self.guid() for _ in range(self.number())]

    def delta(self, read: Callable[[], Any]) -> Any:
        return read() if not self.has_deltas or (False, True)[self.take(1)[0]] else None

    def run(self, *reads: Callable[[], Any]) -> bytes:
        start = self.at
        for read in reads:
            self.delta(read)
        return self.data[start : self.at]


def read_descriptor(text: str, release: uasset.Release) -> Descriptor | None:
    """None for a layout that is not the release's, as in some previews."""
    try:
        found = _read(_Reader(b64decode(text), release >= OLDEST_WITH_DELTAS), release)
    except (ValueError, IndexError):
        return None
    return found if found.folder_path else None


def _read(r: _Reader, release: uasset.Release) -> Descriptor:
    r.take(r.number() * _VERSION_SIZE)
    versions, is_first = r.data[: r.at], release < (5, 1)
    r.take(4 * r.has_deltas)
    for _ in range(1 if is_first else 4):
        r.text()
    classes, guid = r.data[len(versions) : r.at], r.guid()
    placement = struct.unpack("<10d", r.take(80)) if release >= _WITH_TRANSFORM else ()
    if release >= _WITH_TWO_BOXES:
        bounds = r.take(168 if release >= _WITH_LOCAL_BOUNDS else 98)
    else:
        is_valid = r.take(4 * r.has_deltas)
        bounds = is_valid + r.take(0 if is_valid == bytes(4) else 48)
    return Descriptor(
        release,
        versions,
        classes,
        guid,
        placement,
        bounds,
        r.run(r.number, r.text, r.number, r.number),
        r.guids(),
        r.guids() if r.has_deltas else [],
        None if is_first else r.delta(r.texts),
        r.run(r.texts) if is_first else r.run(r.texts, r.number),
        r.delta(r.text),
        r.run(r.number, lambda: [r.text() for _ in range(3 if r.has_deltas else 1)]),
        r.text(),
        r.guid(),
        r.guid(),
        r.data[r.at :],
    )


def packed_text(text: str) -> bytes:
    if text.isascii():
        return struct.pack("<i", len(text) + 1) + text.encode() + b"\0" if text else bytes(4)
    units = (text + "\0").encode("utf-16-le", "surrogatepass")
    return struct.pack("<i", -len(units) // 2) + units


def _counted(items: list[bytes]) -> bytes:
    return struct.pack("<i", len(items)) + b"".join(items)


def descriptor_text(d: Descriptor) -> str:
    has_deltas = d.release >= OLDEST_WITH_DELTAS

    def delta(data: bytes | None) -> bytes:
        return (b"\0" if data is None else b"\1" + data) if has_deltas else data or b""

    parts = (
        d.versions + d.classes + d.guid.raw + struct.pack(f"<{len(d.placement)}d", *d.placement),
        d.bounds + d.streaming + _counted([each.raw for each in d.references]),
        _counted([each.raw for each in d.editor_references]) if has_deltas else b"",
        delta(None if d.tags is None else _counted([packed_text(each) for each in d.tags])),
        d.layers + delta(None if d.label is None else packed_text(d.label)) + d.hlod,
        packed_text(d.folder_path) + d.parent.raw + d.folder.raw + d.rest,
    )
    return b64encode(b"".join(parts)).decode()


def packed_classes(release: uasset.Release, blueprint_class: str, native_class: str) -> bytes:
    if release < (5, 1):
        return packed_text(uasset.short_name(native_class))
    names = [*(blueprint_class or "None.None").split("."), *native_class.split(".")]
    return bytes(4 * (release >= OLDEST_WITH_DELTAS)) + b"".join(map(packed_text, names))


def new_descriptor(like: Descriptor, blueprint_class: str, native_class: str, extent: Triple) -> Descriptor:
    """Of a plain actor at the origin, with all that its class has. `like` gives the release, 5.3 or later."""
    release, origin = like.release, (0.0, 0.0, 0.0)
    descriptor = Descriptor(
        release,
        like.versions,
        classes=packed_classes(release, blueprint_class, native_class),
        guid=Guid(),
        placement=(*origin, 1.0, *origin, 1.0, 1.0, 1.0) if release >= _WITH_TRANSFORM else (),
        bounds=b"",
        streaming=bytes(4),
        references=[],
        editor_references=[],
        tags=None,
        layers=bytes(2),
        label=None,
        hlod=bytes(2),
        folder_path="None",
        parent=Guid(),
        folder=Guid(),
        rest=bytes(12 if release >= (5, 7) else 8 if release >= _WITH_TRANSFORM else 7),
    )
    descriptor.enclose([extent, triple(-each for each in extent)], IDENTITY)
    return descriptor
