"""A Widget Blueprint's animations: their targets, tracks and keys."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, NamedTuple

from loomle_blueprint.api import Blueprint, widget_ids
from loomle_core.api import Export, Guid, Properties, View, editing, fold, uasset
from loomle_widget.model.track_kinds import ANIMATABLE, TRANSFORM, VISIBILITIES, VISIBILITY, ChannelPath, TrackKind

SELF = "self"
"""What stands for the User Widget itself, where others have a Widget's name."""
TICKS_PER_SECOND = 60000
EXCLUSIVE, INCLUSIVE, OPEN = range(3)

_STEEPEST = 1.5
_SECTION_TAGS = {"TransformMask", "EvalOptions", "Easing", "SectionRange", "bIsLocked", "Signature"}


class FrameRange(NamedTuple):
    """In ticks, as stored."""

    LowerKind: int = INCLUSIVE
    Lower: int = 0
    UpperKind: int = INCLUSIVE
    Upper: int = 0

    @property
    def closed(self) -> FrameRange:
        """The same ticks, with the last one as its end."""
        return self._replace(UpperKind=INCLUSIVE, Upper=self.Upper - 1) if self.UpperKind == EXCLUSIVE else self


class Key(NamedTuple):
    time: int
    value: float
    shape: dict[str, Any]
    """Its modes and tangents. A visibility key has none."""


def usual_tangents(keys: list[Key], at: int) -> dict[str, float]:
    """What the Editor computes: flat at an end or a peak, and never so steep that the curve overshoots a key."""
    shape, around, slope = keys[at].shape, keys[max(at - 1, 0) : at + 2], 0.0
    is_smooth = (shape["TangentMode"], shape["InterpMode"]) == (editing.curves.AUTO, editing.curves.CUBIC)
    if is_smooth and len({key.time for key in around}) == 3:
        before, after = ((b.value - a.value) / (b.time - a.time) for a, b in pairwise(around))
        across = (around[2].value - around[0].value) / (around[2].time - around[0].time)
        slope = min(across, _STEEPEST * before, _STEEPEST * after, key=abs) if before * after > 0 else 0.0
    return {"ArriveTangent": slope, "LeaveTangent": slope}


def _early_key(stored: Properties | dict[str, Any]) -> dict[str, Any]:
    """4.20 stores a key as a property list, with its modes by name."""
    if isinstance(stored, dict):
        return stored
    key = {tag.name: tag.value for tag in (*stored, *stored["Tangent"]) if tag.name != "Tangent"}
    return key | {name: entries.index(key[name]) for name, entries in editing.curves.MODES.items()}


class Track(View):
    """`top` is its Animation."""

    @property
    def property_path(self) -> str:
        """Empty for one that drives no property, such as an event or material track."""
        return str(self.get("PropertyBinding", self.properties).get("PropertyPath", ""))

    @property
    def kind(self) -> TrackKind:
        return ANIMATABLE[self.property_path].kind

    @property
    def section(self) -> Export:
        return self.exports("Sections")[0]

    @property
    def why_read_only(self) -> str | None:
        """The members below are only for a track without a reason."""
        if self.property_path not in ANIMATABLE or self.class_path != self.kind.track_class:
            return "Loomle cannot write that kind of track"
        if (count := len(self.exports("Sections"))) != 1:
            return f"it has {count} sections"
        if self.get("bIsEvalDisabled") or self.get("bIsLocalEvalDisabled"):
            return "it is muted"
        if self.top.scene.properties.get("TickResolution"):
            return "the animation has a tick resolution of its own"
        channels = {each.name for each in self.kind.channels.values()}
        for tag in self.section.properties:
            if tag.name not in channels | _SECTION_TAGS:
                return f"its section sets {tag.name}"
            if tag.name in channels and not self._is_channel(tag):
                return "its keys are in a format that Loomle cannot read"
        if self.kind is VISIBILITY and any(key.value >= len(VISIBILITIES) for key in self.keys(())):
            return "a key is no visibility"
        return None

    def _is_channel(self, tag: uasset.Tag) -> bool:
        is_tagged = self.kind is VISIBILITY or self.package.version.engine < (4, 25)
        if not (tag.type.type_name.endswith("Channel") and isinstance(tag.value, Properties if is_tagged else dict)):
            return False
        return isinstance(tag.value.get("Values", []), list)

    @property
    def range(self) -> FrameRange:
        return FrameRange(**self.section.properties.get("SectionRange", {}))

    @property
    def completion_mode(self) -> str | None:
        """The section's When Finished. None follows the project's setting."""
        mode = str(self.section.properties.get("EvalOptions", {}).get("CompletionMode", "")).rpartition("::")[2]
        return None if mode in ("", "ProjectDefault") else mode

    @property
    def played_channels(self) -> list[ChannelPath]:
        """A transform's mask may switch some off."""
        mask = self.section.properties.get("TransformMask", {}).get("Mask", -1) if self.kind is TRANSFORM else -1
        return [path for bit, path in enumerate(self.kind.channels) if mask >> bit & 1]

    def keys(self, channel: ChannelPath) -> list[Key]:
        tag = self.section.properties.tag(*self.kind.channels[channel])
        if tag is None:
            return []
        values = tag.value.get("Values", ())
        pairs = zip(tag.value.get("Times", ()), values, strict=False)
        if self.kind is VISIBILITY:
            return [Key(time["Value"], value, {}) for time, value in pairs]
        if isinstance(tag.value, Properties):
            pairs = zip((time["Value"] for time in tag.value.get("Times", ())), map(_early_key, values), strict=False)
        return [Key(time, key["Value"], key) for time, key in pairs]

    @property
    def times(self) -> list[int]:
        return [key.time for channel in self.kind.channels for key in self.keys(channel)]


class Animation(View):
    @property
    def guid(self) -> Guid:
        return widget_ids.stored_widget_guid(self._blueprint, self.name)

    @property
    def stand_in_id(self) -> str:
        return str(widget_ids.derived_widget_guid(self._blueprint, self.name))

    @property
    def _blueprint(self) -> Blueprint:
        assert isinstance(self.export.outer, Export)
        return Blueprint(self.export.outer)

    @property
    def scene(self) -> Export | None:
        scene = self.get("MovieScene")
        return scene if isinstance(scene, Export) else None

    @property
    def range(self) -> FrameRange:
        stored = self.scene.properties.get("PlaybackRange", {}) if self.scene else {}
        if isinstance(stored, Properties):  # in seconds, before 4.20
            lower, upper = (stored.get(end, {}).get("Value", 0) for end in ("LowerBound", "UpperBound"))
            return FrameRange(Lower=round(lower * TICKS_PER_SECOND), Upper=round(upper * TICKS_PER_SECOND))
        return FrameRange(**stored)

    @property
    def all_targets(self) -> list[Properties]:
        return list(self.get("AnimationBindings", ()))

    @property
    def targets(self) -> list[Properties]:
        """The records that name a Widget. The one for the User Widget itself is left out."""
        return [each for each in self.all_targets if not each.get("bIsRootWidget")]

    @property
    def widget_names(self) -> list[str]:
        return list(dict.fromkeys(map(target_name, self.all_targets)))

    def targets_named(self, name: str) -> list[Properties]:
        """Of the Widget, and not of its Slot."""
        return [each for each in self.all_targets if fold(target_name(each)) == fold(name) and not is_slot(each)]

    def in_scene(self, list_name: str, target: Properties) -> list[Properties]:
        """The scene's `Possessables` or `ObjectBindings` of one target."""
        records = self.scene.properties.get(list_name, ()) if self.scene else ()
        return [each for each in records if each.get("Guid", each.get("ObjectGuid")) == target.get("AnimationGuid")]

    def tracks_of(self, *targets: Properties) -> list[Track]:
        records = (record for target in targets for record in self.in_scene("ObjectBindings", target))
        return [Track(each, self) for record in records for each in record.get("Tracks", ()) if type(each) is Export]

    @property
    def unbound_tracks(self) -> list[Track]:
        """Those of no Widget, such as events and sounds."""
        stored = self.scene.properties if self.scene else Properties()
        return [Track(each, self) for each in stored.get("Tracks", stored.get("MasterTracks", ())) if each]

    @property
    def writable_tracks(self) -> list[Track]:
        of_widgets = (each for each in self.all_targets if not is_slot(each))
        return [each for each in self.tracks_of(*of_widgets) if not each.why_read_only]


def target_name(target: Properties) -> str:
    return SELF if target.get("bIsRootWidget") else str(target.get("WidgetName"))


def is_slot(target: Properties) -> bool:
    return bool(target.get("SlotWidgetName", "None") != "None")


def animations_of(blueprint: Blueprint) -> list[Animation]:
    return [Animation(each) for each in blueprint.exports("Animations")]
