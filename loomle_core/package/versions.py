"""Which engine saved a file, and which layouts follow from that."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from .values import Guid

Release = tuple[int, int]

STREAMS = {
    "Fort": Guid.parse("601D1886AC644F84AA16D3DE0DEAC7D6"),
    "FortRel": Guid.parse("E70863686B234C5884391B7016265E91"),
    "Rel": Guid.parse("9C54D522A8264FBE9421074661B482D0"),
    "Rel5": Guid.parse("D89B5E4224BD4D468412ACA8DF641779"),
    "Main5": Guid.parse("697DD581E64F41ABAA4A51ECBEB7B628"),
    "Fw": Guid.parse("CFFC743F43B04480939114DF171D2073"),
    "Ed": Guid.parse("E4B068EDF49442E9A231DA0B2E46BB41"),
    "Core": Guid.parse("375EC13C06E448FBB50084F0262A717E"),
    "BP": Guid.parse("B0D832E41F894F0DACCF7EB736FD4AA2"),
    "Seq": Guid.parse("7B5AE74CD2704C10A95857980B212A5A"),
    "Inst": Guid.parse("E21E1CAAAF47425E89BF6AD44C44A8BB"),
    "Bag": Guid.parse("134A157ED5E249A38D4E843C98FE9E31"),
    "OBag": Guid.parse("5426C2274B3145B29B9BED1F327FB126"),
    "Render": Guid.parse("12F88B9F88754AFCA67CD90C383ABD29"),
    "Phys": Guid.parse("29E575DDE0A346279D10D276232CDCEA"),
    "Anim": Guid.parse("AF43A65D7FD3494798733E8ED9C1BB05"),
    "Mobile": Guid.parse("B02B49B5BB2044E9A30432B752E40360"),
    "Enterprise": Guid.parse("9DFFBCD6494F0158E22112823C92A888"),
    "Chaos": Guid.parse("35F94A83E258406CA31809F59610247C"),
    "STI": Guid.parse("60C4F0DE8B264C34AA9372015DFF09CC"),
}

_COLUMNS = ("Fort", "FortRel", "Rel", "Rel5", "Main5", "Ed", "Seq", "Inst", "Bag", "STI")
_ROWS: dict[Release, tuple[int, int, tuple[int, ...]]] = {
    (4, 25): (518, 0, (31, -1, 30, -1, -1, 38, 12, -1, -1, -1)),
    (4, 26): (522, 0, (43, -1, 38, -1, -1, 40, 12, -1, -1, -1)),
    (4, 27): (522, 0, (47, -1, 43, -1, -1, 40, 13, -1, -1, -1)),
    (5, 0): (522, 1004, (59, -1, 44, 36, 59, 40, 13, -1, -1, -1)),
    (5, 1): (522, 1008, (80, 4, 44, 41, 88, 40, 13, -1, -1, -1)),
    (5, 2): (522, 1009, (83, 6, 44, 41, 104, 40, 13, -1, 1, -1)),
    (5, 3): (522, 1009, (111, 11, 44, 47, 118, 40, 13, 0, 2, -1)),
    (5, 4): (522, 1012, (134, 13, 44, 51, 119, 40, 13, 0, 3, 1)),
    (5, 5): (522, 1013, (170, 15, 44, 51, 119, 40, 13, 0, 3, 1)),
    (5, 6): (522, 1017, (207, 17, 44, 56, 121, 40, 13, 0, 3, 1)),
    (5, 7): (522, 1018, (225, 17, 44, 61, 121, 40, 13, 0, 3, 1)),
    (5, 8): (522, 1018, (268, 20, 44, 68, 123, 40, 13, 0, 5, 1)),
}
RELEASES = tuple(_ROWS)
OLDEST_WRITABLE, NEWEST = min(_ROWS), max(_ROWS)
FIRST_WITH_FIELDS = (4, 25)
# Releases in which only Blueprints are made, and few other assets edited. -1 is a stream that no file of it lists.
_EARLY_COLUMNS = ("Fort", "Rel", "Fw", "Ed", "BP", "Render", "Phys", "Anim", "Mobile")
_EARLY_ROWS: dict[Release, tuple[int, tuple[int, ...]]] = {
    (4, 19): (516, (-1, 13, 33, 23, 10, 25, 16, -1, 2)),
    (4, 20): (516, (12, 17, 34, 24, 10, 26, 17, -1, 2)),
    (4, 21): (517, (17, 20, 34, 26, 10, 27, 17, 2, 2)),
    (4, 22): (517, (25, 20, 35, 30, 10, 28, 17, 2, 2)),
    (4, 23): (517, (27, 23, 35, 34, 10, 31, 17, 2, 2)),
    (4, 24): (518, (31, 28, 36, 37, 10, 36, 17, 2, 2)),
}
EARLY_RELEASES = tuple(_EARLY_ROWS)
FIRST_EARLY = EARLY_RELEASES[0]
SETTLED_EARLY = frozenset(STREAMS[name] for name in (*_EARLY_COLUMNS, "Core", "Enterprise", "Chaos"))
"""The streams that real Blueprints of those releases either number or do without."""
NEWEST_UE4, NEWEST_UE5 = _ROWS[NEWEST][:2]
# The last UE4 object version of each older release.
_OLD_RELEASES = {
    342: 0, 352: 1, 363: 2, 382: 3, 385: 4, 401: 5, 413: 6, 434: 7, 451: 8, 482: 10, 498: 11, 504: 12, 505: 13,
    508: 14, 510: 15, 513: 17, 514: 18, 516: 20, 517: 23, 518: 24,
}  # fmt: skip

GATES = {
    "blueprint_pins": ("BP", 4),
    "pin_containers": ("BP", 6),
    "pin_container_byte": ("Fw", 26),
    "child_list": ("Fw", 29),
    "pin_names": ("Fw", 31),
    "property_condition": ("Rel", 21),
    "pin_wrapper": ("Rel", 32),
    "pin_single_precision": ("Rel5", 36),
    "pin_source_index": ("Main5", 50),
    "root_metadata": ("Ed", 3),
    "literal_text": ("Ed", 32),
    "wide_text_argument": ("Rel5", 12),
    "text_notes": ("Fort", 260),
    "wide_enum_values": ("Core", 2),
    "fields": ("Core", 4),
    "field_owner": ("Fort", 33),
    "early_field_owner": ("Rel", 30),
    "sparse_data": ("Main5", 33),
    "component_members": ("FortRel", 4),
    "show_curve": ("Fort", 53),
    "channel_keys": ("Seq", 13),
    "cast_purity": ("Fort", 85),
    "mesh_paint": ("Fort", 166),
    "utf8_subpath": ("Fort", 192),
    "enum_underlying_type": ("Fort", 255),
    "bare_instanced_struct": ("Inst", 0),
    "bag_containers": ("Bag", 1),
    "bag_nested_containers": ("Bag", 2),
    "bag_meta_class": ("Bag", 3),
    "bag_flags": ("Bag", 4),
    "bag_keys": ("Bag", 5),
    "instance_storage": ("STI", 1),
}
"""Each change of layout, with the stream and version that brought it."""


@dataclass(frozen=True, slots=True, eq=False)
class Dialect:
    """All that layouts depend on. Equal dialects are one object, so layouts are cached by identity."""

    ue4: int
    ue5: int
    gates: frozenset[str]

    def __contains__(self, gate: str) -> bool:
        return gate in self.gates


dialect = lru_cache(maxsize=256)(Dialect)


@lru_cache(maxsize=256)
def release_of(text: str) -> Release:
    major, minor = text.split(".")
    return int(major), int(minor)


def release_streams(release: Release) -> dict[str, int]:
    """The custom versions that a release writes, by short name."""
    known = {}
    if release in _ROWS:
        known = dict(zip(_COLUMNS, _ROWS[release][2], strict=True), Fw=37, Core=4, BP=10)
    elif release in _EARLY_ROWS:
        known = dict(zip(_EARLY_COLUMNS, _EARLY_ROWS[release][1], strict=True))
    return {name: number for name, number in known.items() if number >= 0}


@dataclass(frozen=True)
class Version:
    """The versions in a package's summary. `ue5` is 0 in a UE4 file."""

    ue4: int
    ue5: int
    custom: dict[Guid, int] = field(hash=False)
    licensee: int = 0
    saved_by: Release = (0, 0)
    has_type_hierarchies: bool = False

    @classmethod
    @lru_cache(maxsize=32)
    def of_release(cls, release: Release) -> Version:
        """What a new package of that release starts with. Raises KeyError for a release that we cannot write."""
        if release in _EARLY_ROWS:
            usual = release_streams(release).keys() & {"Fw", "Ed", "BP"}
            return cls(_EARLY_ROWS[release][0], 0, {}, 0, release).with_streams(usual)
        ue4, ue5, _ = _ROWS[release]
        usual = release_streams(release).keys() - {"Seq", "Inst", "Bag", "STI"}
        return cls(ue4, ue5, {}, 0, release, release >= (5, 8)).with_streams(usual)

    def stream(self, name: str) -> int:
        """A custom version by its short name in STREAMS; -1 when the file does not list it."""
        return self.custom.get(STREAMS[name], -1)

    def with_streams(self, names: set[str]) -> Version:
        """This version with more streams, at the values of the release that saved the file."""
        values = release_streams(self.engine)
        return self._listing({STREAMS[name]: values[name] for name in names} | self.custom)

    def without_streams(self, names: set[str]) -> Version:
        dropped = {STREAMS[name] for name in names}
        return self._listing({stream: number for stream, number in self.custom.items() if stream not in dropped})

    def with_custom(self, stream: Guid, number: int) -> Version:
        """This version with one more stream."""
        return self._listing(self.custom | {stream: number})

    def _listing(self, custom: dict[Guid, int]) -> Version:
        ordered = dict(sorted(custom.items(), key=lambda entry: entry[0].hex))
        return Version(self.ue4, self.ue5, ordered, self.licensee, self.saved_by, self.has_type_hierarchies)

    @cached_property
    def engine(self) -> Release:
        """The release that saved the file: the oldest that its versions allow, unless it names a later one."""
        if self.ue4 < 518 or (self.ue4 == 518 and (0 <= self.stream("Core") < 4 or self.saved_by == (4, 24))):
            if (4, 0) <= self.saved_by < OLDEST_WRITABLE:
                return self.saved_by
            named = (each for each, row in _EARLY_ROWS.items() if row[0] == self.ue4)
            dated = next((each for each in named if release_streams(each)["Ed"] == self.stream("Ed")), None)
            return dated or (4, next(minor for last, minor in _OLD_RELEASES.items() if self.ue4 <= last))
        fitting = [release for release in _ROWS if self._fits(release)]
        if not fitting:
            return max(self.saved_by, (NEWEST[0], NEWEST[1] + 1))
        same_format = [release for release in fitting if _ROWS[release][:2] == _ROWS[fitting[0]][:2]]
        return self.saved_by if self.saved_by in same_format or self.saved_by > NEWEST else fitting[0]

    def _fits(self, release: Release) -> bool:
        ue4, ue5, _ = _ROWS[release]
        if self.ue4 > ue4 or self.ue5 > ue5 or (self.has_type_hierarchies and release < (5, 8)):
            return False
        # Too few files list the Sequencer stream for its values to date one.
        return all(self.stream(name) <= number for name, number in release_streams(release).items() if name != "Seq")

    @cached_property
    def is_final(self) -> bool:
        """Whether a release that we write saved it, and no preview of one."""
        usual = release_streams(self.engine)
        return self.engine in _ROWS and all(self.stream(name) in (-1, usual[name]) for name in usual.keys() - {"Seq"})

    @cached_property
    def dialect(self) -> Dialect:
        gates = frozenset(gate for gate, (name, first) in GATES.items() if self.stream(name) >= first)
        return dialect(self.ue4, self.ue5, gates)

    @cached_property
    def full_dialect(self) -> Dialect:
        """The dialect once every stream that the file lacks has been added."""
        return self.with_streams(set(release_streams(self.engine))).dialect

    def __str__(self) -> str:
        return "{}.{}".format(*self.engine)
