"""Keys and ranges of time in SAL: what a read prints is what a Patch takes."""

import re
from collections.abc import Iterator, Sequence
from ctypes import c_float
from dataclasses import dataclass, field
from math import isclose
from typing import Any

from loomle_core.api import Name, SalError, editing, fold, matching, sal
from loomle_widget.model.animations import (
    EXCLUSIVE,
    INCLUSIVE,
    OPEN,
    TICKS_PER_SECOND,
    Animation,
    FrameRange,
    Key,
    Track,
    is_slot,
    target_name,
    usual_tangents,
)
from loomle_widget.model.track_kinds import VISIBILITIES, VISIBILITY, ChannelPath, TrackKind
from loomle_widget.values import INVALID

SECTION_RANGE, PLAYBACK_RANGE, MASK, KEYS = "SectionRange", "PlaybackRange", "Mask", "Keys"
COMPLETION_MODE = "CompletionMode"

_MODES = {name: [each.partition("_")[2] for each in values] for name, values in editing.curves.MODES.items()}
_SLOPES = ("ArriveTangent", "LeaveTangent")
"""Stored for a tick, and written for a second."""
_SMOOTH: dict[str, Any] = {
    **dict.fromkeys(editing.curves.TANGENTS, 0.0),
    "InterpMode": editing.curves.CUBIC,
    "TangentMode": editing.curves.AUTO,
    "TangentWeightMode": 0,
}
_ENUM_PREFIX = re.compile(r"^(ESlateVisibility::|EMovieSceneCompletionMode::|RC[A-Z]+_)")
_MOST_SECONDS = 10_000
_LARGEST = 1e30


@dataclass
class TrackChange:
    """What one statement says of one track."""

    kind: TrackKind
    keys: dict[ChannelPath, list[Key]] = field(default_factory=dict)
    range: FrameRange | None = None
    mask: list[ChannelPath] | None = None
    completion_mode: str | None = None

    def read(self, path: ChannelPath, steps: sal.Steps, value: sal.Expr) -> None:
        if steps:
            settings = () if path else (KEYS, SECTION_RANGE, COMPLETION_MODE, *[MASK] * (len(self.kind.channels) > 4))
            step = choose(steps[0], [*self.kind.members(path), *settings], "part of this track")
            if step == SECTION_RANGE and not steps[1:]:
                self.range = parse_range(value)
            elif step == COMPLETION_MODE and not steps[1:]:
                self.completion_mode = choose(value, ["KeepState", "RestoreState"], "completion mode")
            elif step == MASK and not steps[1:]:
                names = {".".join(each): each for each in self.kind.channels}
                self.mask = [names[choose(each, list(names), "channel")] for each in _list(value, "A Mask is a list.")]
            else:
                self.read(path if step == KEYS else (*path, step), steps[1:], value)
        elif isinstance(value, sal.ObjectExpr):
            for name, each in value.fields.items():
                self.read(path, (name,), each)
        else:
            self._read_keys(path, value)

    def _read_keys(self, path: ChannelPath, value: sal.Expr) -> None:
        hint = "Keys are a list of [seconds, value], as in [[0, 0], [0.3, 1]]."
        found: dict[ChannelPath, list[Key]] = {}
        for each in _list(value, hint):
            if len(parts := _list(each, hint)) not in ((2,) if self.kind is VISIBILITY else (2, 3)):
                raise SalError(INVALID, hint)
            shape = {} if self.kind is VISIBILITY else _parse_shape(*parts[2:])
            for channel, number in self._split(path, parts[1]):
                found.setdefault(channel, []).append(Key(_ticks(parts[0]), number, shape))
        if not found:
            raise SalError(INVALID, "There is no key.", suggestion="`reset` removes keys.")
        for channel, keys in found.items():
            self.keys[channel] = sorted(keys, key=lambda key: key.time)  # two at one time are a jump

    def _split(self, path: ChannelPath, value: object) -> Iterator[tuple[ChannelPath, float]]:
        members = self.kind.members(path)
        if self.kind is VISIBILITY:
            yield path, VISIBILITIES.index(choose(value, list(VISIBILITIES), "visibility"))
        elif not members:
            yield path, _number(value, _LARGEST, "A key's value")
        elif isinstance(value, sal.ObjectExpr):
            for name, each in value.fields.items():
                yield from self._split((*path, choose(name, members, "part of this value")), each)
        else:
            given: Sequence[Any] = value if isinstance(value, list | tuple) else [value] * 2
            if len(given) != len(members) or not all((*path, each) in self.kind.channels for each in members):
                raise SalError(INVALID, f"This value has the parts {', '.join(members)}.", supported=members)
            for name, each in zip(members, given, strict=True):
                yield from self._split((*path, name), each)


def choose(given: object, names: list[str], noun: str) -> str:
    """One of `names`, which `given` may spell in any case, or with its enum's prefix."""
    word = str(given.name if isinstance(given, Name) else given)
    if found := next((each for each in names if fold(each) == fold(_ENUM_PREFIX.sub("", word))), None):
        return found
    hint = matching.did_you_mean(word, names)
    raise SalError(INVALID, f"`{word[:60]}` is no {noun}.", supported=names or None, suggestion=hint)


def parse_range(value: sal.Expr) -> FrameRange:
    hint = "A range is [start, end] in seconds, and the end is not before the start."
    if len(parts := _list(value, hint)) not in (2, 3):
        raise SalError(INVALID, hint)
    end_kind = EXCLUSIVE if parts[2:] and choose(parts[2], ["Exclusive"], "kind of end") else INCLUSIVE
    start = (OPEN, 0) if parts[0] is None else (INCLUSIVE, _ticks(parts[0]))
    found = FrameRange(*start, *((OPEN, 0) if parts[1] is None else (end_kind, _ticks(parts[1]))))
    if None not in parts and found.closed.Upper < found.Lower:
        raise SalError(INVALID, hint)
    return found


def _parse_shape(given: object = None) -> dict[str, Any]:
    shape = {name: value for name, value in _SMOOTH.items() if name not in _SLOPES}
    fields = given.fields if isinstance(given, sal.ObjectExpr) else {} if given is None else {"InterpMode": given}
    named = {choose(name, list(_SMOOTH), "setting of a key"): value for name, value in fields.items()}
    if not named.keys().isdisjoint(_SLOPES):
        shape["TangentMode"] = editing.curves.USER  # or Unreal would compute them anew
    for name, value in named.items():
        if name in _MODES:
            shape[name] = _MODES[name].index(choose(value, _MODES[name], name))
        else:
            shape[name] = _number(value, _LARGEST, name) / (TICKS_PER_SECOND if name in _SLOPES else 1)
    return shape


def _list(value: object, hint: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise SalError(INVALID, hint)
    return list(value)


def _number(value: object, largest: float, noun: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= largest:
        raise SalError(INVALID, f"{noun} is a number between -{largest:g} and {largest:g}.")
    return float(value)


def _ticks(value: object) -> int:
    return round(_number(value, _MOST_SECONDS, "A time in seconds") * TICKS_PER_SECOND)


# Printing.


def seconds(ticks: int) -> float:
    """Five places tell any two ticks apart."""
    return _whole(round(ticks / TICKS_PER_SECOND, 5))


def animation_fields(animation: Animation) -> tuple[dict[str, Any], list[str]]:
    """Its range and its tracks by Widget, and a note for each track that cannot be printed."""
    played = animation.range
    is_usual = played.closed.Upper % 10 == 0  # the Editor ends one tick after the last frame
    fields: dict[str, Any] = {PLAYBACK_RANGE: _shown_range(played.closed if is_usual else played)}
    notes = [f"read-only track: {each.export.class_name}" for each in animation.unbound_tracks]
    for target in animation.all_targets:
        name = target_name(target)
        for track in animation.tracks_of(target):
            if why := "it drives a Slot" if is_slot(target) else track.why_read_only:
                driven = ".".join(filter(None, (name, track.property_path)))
                notes.append(f"read-only track: {driven}, a {track.export.class_name}: {why}")
            else:
                fields.setdefault(name, {})[track.property_path] = shown_track(track)
    return fields, notes


def shown_track(track: Track) -> object:
    keys, settings = _shown_keys(track, ()), dict[str, object]()
    span = track.range  # without it, a Patch would stretch the section over a key that lies outside
    if span != track.top.range.closed or not all(span.Lower <= time <= span.Upper for time in track.times):
        settings[SECTION_RANGE] = _shown_range(track.range)
    if len(played := track.played_channels) < len(track.kind.channels):
        settings[MASK] = [".".join(each) for each in played]
    if track.completion_mode:
        settings[COMPLETION_MODE] = Name(track.completion_mode)
    if isinstance(keys, dict):
        return keys | settings
    return {KEYS: keys or None} | settings if settings or not keys else keys


def _shown_range(shown: FrameRange) -> list[object]:
    start = None if shown.LowerKind == OPEN else seconds(shown.Lower + (shown.LowerKind == EXCLUSIVE))
    end = None if shown.UpperKind == OPEN else seconds(shown.Upper)
    return [start, end, *[Name("Exclusive")] * (shown.UpperKind == EXCLUSIVE)]


def _shown_keys(track: Track, path: ChannelPath) -> list[Any] | dict[str, Any]:
    """Channels whose keys differ only in their values print as one list."""
    if not (members := track.kind.members(path)):
        if track.kind is VISIBILITY:
            return [[seconds(key.time), Name(VISIBILITIES[int(key.value)])] for key in track.keys(path)]
        stored = track.keys(path)
        return [[seconds(key.time), _single(key.value), *_shown_shape(stored, at)] for at, key in enumerate(stored)]
    parts = {name: _shown_keys(track, (*path, name)) for name in members}
    if all((*path, name) in track.kind.channels for name in members):
        timings = [[(key[0], key[2:]) for key in keys] for keys in parts.values()]
        if all(each == timings[0] for each in timings):
            rows = zip(*parts.values(), strict=True)
            return [[row[0][0], [key[1] for key in row], *row[0][2:]] for row in rows]
    return {name: keys for name, keys in parts.items() if keys}


def _shown_shape(keys: list[Key], at: int) -> list[object]:
    shape, shown = keys[at].shape, dict[str, object]()
    for name, usual in (_SMOOTH | usual_tangents(keys, at)).items():
        is_implied = name != "TangentMode" or shown.keys().isdisjoint(_SLOPES)
        if isclose(value := shape[name], usual, rel_tol=1e-5) and is_implied:
            continue
        if name.endswith("Weight") and not (shape["TangentWeightMode"] or abs(value) <= _LARGEST):
            continue  # the Editor may leave NaN in a weight that it does not use
        if name in _MODES:
            shown[name] = Name(_MODES[name][value]) if value < len(_MODES[name]) else value
        else:
            shown[name] = _whole(float(f"{value * TICKS_PER_SECOND:.9g}")) if name in _SLOPES else _single(value)
    return list(shown.values()) if shown.keys() <= {"InterpMode"} else [shown]


def _single(value: float) -> float:
    """The shortest number that is stored as this one."""
    digits = (float(f"{value:.{count}g}") for count in range(1, 10))
    return _whole(next((each for each in digits if c_float(each).value == c_float(value).value), value))


def _whole(value: float) -> float:
    return int(value) if abs(value) < 1e15 and value == int(value) else value
