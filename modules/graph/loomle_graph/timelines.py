"""The fields of a Timeline node, which come from its template."""

from loomle_blueprint.kinds.flow import TimelineNode
from loomle_blueprint.model import Track, named
from loomle_blueprint.model.timelines import TRACK_LISTS
from loomle_blueprint.values import exported
from loomle_core.api import Name, ObjectWriter, Properties

SETTINGS = {
    "TimelineLength": "5.000000",
    "LengthMode": "TL_TimelineLength",
    "bAutoPlay": "False",
    "bLoop": "False",
    "bReplicated": "False",
    "bIgnoreTimeDilation": "False",
    "MetaDataArray": "",
    "TimelineTickGroup": "TG_PrePhysics",
}
"""Each setting with its default, as export text."""

_MODES = {
    "InterpMode": ("RCIM_Linear", "RCIM_Constant", "RCIM_Cubic", "RCIM_None"),
    "TangentMode": ("RCTM_Auto", "RCTM_User", "RCTM_Break", "RCTM_None", "RCTM_SmartAuto"),
    "TangentWeightMode": ("RCTWM_WeightedNone", "RCTWM_WeightedArrive", "RCTWM_WeightedLeave", "RCTWM_WeightedBoth"),
}
_TANGENTS = ("ArriveTangent", "ArriveTangentWeight", "LeaveTangent", "LeaveTangentWeight")


def timeline_fields(out: ObjectWriter, kind: TimelineNode) -> dict[str, object]:
    fields: dict[str, object] = {"TimelineName": Name(kind.title())}
    timeline = kind.timeline
    if timeline is None:
        out.warn("validation.timeline_inconsistent", f"The Timeline {kind.title()} has no template.")
        return fields
    for name, default in SETTINGS.items():
        fields[name] = exported(tag) if (tag := timeline.properties.tag(name)) else default
    for name in TRACK_LISTS:
        fields[name] = [_track(track) for track in timeline.tracks(name)]
    fields["TrackDisplayOrder"] = [Name(track.name) for track in timeline.displayed_tracks]
    for track in timeline.displayed_tracks:
        if not named(kind.node.pins, track.name):
            out.warn("validation.timeline_inconsistent", f"The track {track.name} of {kind.title()} has no pin.")
    return fields


def _track(track: Track) -> dict[str, object]:
    curve: object
    if track.is_external:
        curve = track.curve.path if track.curve else "None"
    else:
        curve = {channel: {"Keys": list(map(_key, keys))} for channel, keys in track.channels.items()}
    return {"TrackName": Name(track.name), "bIsExternalCurve": track.is_external, track.curve_field: curve}


def _key(key: Properties) -> dict[str, object]:
    fields: dict[str, object] = {name: key.get(name, 0.0) for name in ("Time", "Value")}
    for name, modes in _MODES.items():
        mode = key.get(name, 0)
        fields[name] = Name(modes[mode]) if mode in range(len(modes)) else mode
    return fields | {name: key.get(name) or None for name in _TANGENTS}
