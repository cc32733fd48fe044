"""The fields of a Timeline node, which come from its template."""

from loomle_blueprint.edits.curves import MODES, TANGENTS
from loomle_blueprint.edits.timelines import SETTINGS
from loomle_blueprint.kinds.timelines import TimelineNode
from loomle_blueprint.model import Track, named
from loomle_blueprint.model.timelines import TRACK_LISTS
from loomle_blueprint.values import exported
from loomle_core.api import Name, ObjectWriter, Properties, Tag


def timeline_fields(out: ObjectWriter, kind: TimelineNode) -> dict[str, object]:
    fields: dict[str, object] = {"TimelineName": Name(kind.title())}
    timeline = kind.timeline
    if timeline is None:
        out.warn("validation.timeline_inconsistent", f"The Timeline {kind.title()} has no template.")
        return fields
    for name, setting in SETTINGS.items():
        fields[name] = exported(timeline.properties.tag(name) or Tag(name, setting.type, setting.default))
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
    for name, modes in MODES.items():
        mode = key.get(name, 0)
        fields[name] = Name(modes[mode]) if mode in range(len(modes)) else mode
    return fields | {name: key.get(name) or None for name in TANGENTS}
