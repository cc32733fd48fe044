"""What the Editor saves for a new animation node, by release. Every fact here is from real files."""

from typing import NamedTuple

from loomle_blueprint.api import animation
from loomle_core.api import PropertyType, byte_enum, editing, enum, property_types, uasset

MODULE = "/Script/AnimGraph"
SEQUENCE_PLAYER, BLEND_SPACE_PLAYER = "AnimGraphNode_SequencePlayer", "AnimGraphNode_BlendSpacePlayer"
SLOT, CACHED_POSE = "AnimGraphNode_Slot", "AnimGraphNode_UseCachedPose"
GETTER, RULE_GETTER = "K2Node_AnimGetter", "K2Node_TransitionRuleGetter"
ROOT, STATE_RESULT, RULE_RESULT = animation.RESULTS

# The releases of which a real file has the node.
_MACHINES = "4.22 4.23 4.24 4.25 4.26 4.27 5.0 5.1 5.2 5.3 5.4 5.5 5.6 5.7 5.8"
_SEEN = {
    **dict.fromkeys((animation.MACHINE, animation.STATE, animation.TRANSITION), _MACHINES),
    **dict.fromkeys((ROOT, SEQUENCE_PLAYER, BLEND_SPACE_PLAYER, SLOT), _MACHINES),
    CACHED_POSE: _MACHINES,
    GETTER: _MACHINES.replace("4.24 4.25 ", ""),
    RULE_GETTER: "4.22 4.23 4.24 4.25 4.26 4.27 5.0 5.1 5.3 5.4 5.5",
    animation.CONDUIT: "4.26 5.0 5.1 5.3 5.4 5.5 5.6 5.7",
    animation.ALIAS: "5.0 5.1 5.2 5.3 5.4 5.5 5.6 5.7 5.8",
}


def why_unseen(name: str, release: uasset.Release) -> str | None:
    version = "{}.{}".format(*release)
    return None if version in _SEEN[name].split() else f"no real file shows how Unreal {version} saves {name}"


class Row(NamedTuple):
    """A member of a node's struct, as `ShowPinForProperties` lists it."""

    name: str
    category: str
    pin: str
    """One of the four below."""
    since: uasset.Release = (4, 0)
    until: uasset.Release = (99, 0)


NEVER, OPTIONAL, SHOWN, ALWAYS = "never", "optional", "shown", "always"

_UE4, _UE5 = (4, 27), (5, 0)
_TIMES = (Row("BlendWeight", "DoNotEdit", NEVER), Row("InternalTimeAccumulator", "DoNotEdit", NEVER))
_RELEVANCY = Row("bIgnoreForRelevancyTest", "Relevancy", OPTIONAL)
_SYNC = (
    Row("GroupName", "Sync", NEVER),
    Row("GroupRole", "Sync", NEVER),
    Row("bOverridePositionWhenJoiningSyncGroupAsLeader", "Sync", NEVER, (5, 6)),
    Row("Method", "Sync", NEVER),
)


def _settings(names: str, pin: str = OPTIONAL) -> list[Row]:
    return [Row(name, "Settings", pin) for name in names.split()]


def _of_player(*own: Row) -> tuple[Row, ...]:
    """Unreal 5 lists a parent struct's members first, and Unreal 4 last."""
    first = (row._replace(since=max(row.since, _UE5)) for row in (*_TIMES, *_SYNC, _RELEVANCY))
    return *first, *own, *(row._replace(until=_UE4) for row in (_RELEVANCY, *_TIMES))


_ROWS: dict[str, tuple[Row, ...]] = {
    ROOT: (Row("Result", "Links", ALWAYS),),
    STATE_RESULT: (Row("Result", "Links", ALWAYS),),
    RULE_RESULT: (
        Row("bCanEnterTransition", "Result", ALWAYS, until=(4, 25)),
        Row("bCanEnterTransition", "Result", SHOWN, (4, 26)),
    ),
    CACHED_POSE: (),
    SLOT: (Row("Source", "Links", ALWAYS), *_settings("SlotName bAlwaysUpdateSourcePose", NEVER)),
    animation.MACHINE: (
        Row("MaxTransitionsPerFrame", "Settings", NEVER),
        Row("MaxTransitionsRequests", "Settings", NEVER, (5, 1)),
        *_settings("bSkipFirstUpdateTransition bReinitializeOnBecomingRelevant", NEVER),
        Row("bCreateNotifyMetaData", "Settings", NEVER, _UE5),
        Row("bAllowConduitEntryStates", "Settings", NEVER, _UE5),
    ),
    SEQUENCE_PLAYER: _of_player(
        *_settings("Sequence PlayRateBasis PlayRate"),
        Row("PlayRateScaleBiasClamp", "Settings", NEVER, until=_UE4),
        Row("PlayRateScaleBiasClampConstants", "Settings", NEVER, _UE5),
        *_settings("StartPosition bLoopAnimation"),
        Row("bStartFromMatchingPose", "PoseMatching", OPTIONAL, _UE5),
    ),
    BLEND_SPACE_PLAYER: _of_player(
        Row("X", "Coordinates", SHOWN),
        Row("Y", "Coordinates", SHOWN),
        Row("Z", "Coordinates", OPTIONAL, until=_UE4),
        *_settings("PlayRate bLoop bResetPlayTimeWhenBlendSpaceChanges StartPosition BlendSpace"),
    ),
}


def rows(class_name: str, release: uasset.Release) -> list[Row]:
    return [row for row in _ROWS[class_name] if row.since <= release <= row.until]


def _flag(name: str, default: bool) -> editing.Setting:
    return editing.Setting(name, property_types.BOOL, default)


def _number(name: str, default: float) -> editing.Setting:
    return editing.Setting(name, property_types.FLOAT, default)


def _choice(name: str, type: PropertyType, choices: str) -> editing.Setting:
    entries = tuple(choices.split())
    return editing.Setting(name, type, f"{type.type_name}::{entries[0]}", _UE5, entries)


_GROUP_ROLES = "CanBeLeader AlwaysFollower AlwaysLeader TransitionLeader TransitionFollower"
_PLAYING = (
    editing.Setting("GroupName", property_types.NAME, "None", (4, 27)),
    _choice("GroupRole", byte_enum("/Script/Engine.EAnimGroupRole"), _GROUP_ROLES),
    _choice("Method", enum("/Script/Engine.EAnimSyncMethod"), "DoNotSync SyncGroup Graph"),
    _flag("bIgnoreForRelevancyTest", False),
    _number("PlayRate", 1.0),
    _number("StartPosition", 0.0),
)
SETTINGS: dict[str, tuple[editing.Setting, ...]] = {
    SEQUENCE_PLAYER: (*_PLAYING, _number("PlayRateBasis", 1.0), _flag("bLoopAnimation", True)),
    BLEND_SPACE_PLAYER: (*_PLAYING, _flag("bLoop", True), _flag("bResetPlayTimeWhenBlendSpaceChanges", True)),
    SLOT: (editing.Setting("SlotName", property_types.NAME, "DefaultSlot"), _flag("bAlwaysUpdateSourcePose", False)),
    animation.MACHINE: (
        editing.Setting("MaxTransitionsPerFrame", property_types.INT, 3),
        _flag("bSkipFirstUpdateTransition", True),
        _flag("bReinitializeOnBecomingRelevant", True),
        _flag("bAllowConduitEntryStates", False)._replace(since=_UE5),
    ),
}
"""The members of a node's `Node` that a Patch can set, besides a player's asset."""


def struct_path(class_name: str) -> str:
    """The type of the node's `Node`."""
    module = "Engine" if class_name in (SEQUENCE_PLAYER, STATE_RESULT, animation.MACHINE) else "AnimGraphRuntime"
    return f"/Script/{module}.{class_name.replace('AnimGraphNode', 'AnimNode')}"
