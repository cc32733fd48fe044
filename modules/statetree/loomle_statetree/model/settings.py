"""The plain fields of the tree, its States, transitions and nodes, with the releases that have them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from loomle_core.api import BOOL, BYTE, FLOAT, GUID, NO_GUID, STR, PropertyType, Release, enum, struct
from loomle_statetree.model import layout
from loomle_statetree.model.tree import Tree
from loomle_statetree.model.views import Node, State, Transition

Holder = Tree | State | Transition | Node
_ALWAYS = (5, 1)


class Setting(NamedTuple):
    name: str
    type: PropertyType
    default: Any
    since: Release = _ALWAYS
    entries: Mapping[str, Release] = {}
    """An enum's entries, each with its first release."""
    stored_name: str = ""

    @property
    def tag(self) -> str:
        return self.stored_name or self.name

    def choices(self, release: Release) -> list[str]:
        return [name for name, since in self.entries.items() if since <= release]


def _enum(name: str, enum_name: str, entries: str, since: Release = _ALWAYS, **later: Release) -> Setting:
    """The first entry is the default."""
    first = dict.fromkeys(entries.split(), since)
    _, type, default = layout.choice(name, enum_name, next(iter(first)))
    return Setting(name, type, default, since, first | later)


def _completion(name: str) -> Setting:
    return _enum(name, "EStateTreeTaskCompletionType", "Any All", (5, 6))


STATE_TYPE = _enum("Type", "EStateTreeStateType", "State Group Linked Subtree", LinkedAsset=(5, 4))
SELECTION = _enum(
    "SelectionBehavior",
    "EStateTreeStateSelectionBehavior",
    "TrySelectChildrenInOrder None TryEnterState TryFollowTransitions",
    (5, 3),
    TrySelectChildrenAtRandom=(5, 5),
    TrySelectChildrenWithHighestUtility=(5, 5),
    TrySelectChildrenAtRandomWeightedByUtility=(5, 5),
)
LINK_TYPE = _enum(
    "LinkType", "EStateTreeTransitionType", "None Succeeded Failed GotoState NextState", NextSelectableState=(5, 3)
)
FALLBACK = _enum("Fallback", "EStateTreeSelectionFallback", "None NextSelectableSibling", (5, 6))

_COLOR = struct(f"{layout.EDITOR}.StateTreeEditorColorRef")
_STATE = (
    STATE_TYPE,
    SELECTION,
    Setting("bEnabled", BOOL, True, (5, 3)),
    Setting("Description", STR, "", (5, 6)),
    Setting("Tag", layout.GAMEPLAY_TAG, layout.gameplay_tag(), (5, 5)),
    Setting("ColorRef", _COLOR, layout.record(("ID", GUID, NO_GUID)), (5, 4)),
    _completion("TasksCompletion"),
    Setting("bHasCustomTickRate", BOOL, False, (5, 6)),
    Setting("CustomTickRate", FLOAT, 0.0, (5, 6)),
    Setting("bCheckPrerequisitesWhenActivatingChildDirectly", BOOL, True, (5, 5)),
    Setting("bHasRequiredEventToEnter", BOOL, False, (5, 5)),
    Setting("RequiredEventToEnter", layout.EVENT, layout.event(), (5, 5)),
    Setting("Weight", FLOAT, 1.0, (5, 5)),
    Setting("bExpanded", BOOL, True),
)
_TRIGGERS = "OnStateCompleted OnStateSucceeded OnStateFailed OnTick OnEvent"
_TRANSITION = (
    _enum("Trigger", "EStateTreeTransitionTrigger", _TRIGGERS),
    Setting("RequiredEvent", layout.EVENT, layout.event()),
    _enum("Priority", "EStateTreeTransitionPriority", "Normal Medium High Critical", (5, 2), Low=(5, 5)),
    Setting("bDelayTransition", BOOL, False, (5, 2)),
    Setting("DelayDuration", FLOAT, 0.0, (5, 2)),
    Setting("DelayRandomVariance", FLOAT, 0.0, (5, 2)),
    Setting("bTransitionEnabled", BOOL, True, (5, 3)),
)


def settings_of(holder: Holder) -> list[Setting]:
    release = (holder if isinstance(holder, Tree) else holder.tree).release
    if isinstance(holder, Node):
        word = layout.expression_word(release)
        name = f"EStateTree{word}Operand"
        entries = dict.fromkeys(("And", "Or"), _ALWAYS)
        terms = [
            Setting("ExpressionIndent", BYTE, 0, stored_name=f"{word}Indent"),
            Setting(
                "ExpressionOperand",
                enum(f"{layout.RUNTIME}.{name}"),
                f"{name}::And",
                _ALWAYS,
                entries,
                f"{word}Operand",
            ),
        ]
        return terms if holder.kind in ("condition", "consideration") else []
    if isinstance(holder, Tree):
        known: tuple[Setting, ...] = (_completion("GlobalTasksCompletion"),)
    else:
        known = _STATE if isinstance(holder, State) else _TRANSITION
    return [each for each in known if each.since <= release or each.tag in holder.stored]


def value_of(holder: Holder, setting: Setting) -> Any:
    """Never change what this returns: it may be the shared default."""
    if isinstance(holder, Transition) and setting.name == "RequiredEvent":
        return holder.event
    return holder.stored.get(setting.tag, setting.default)
