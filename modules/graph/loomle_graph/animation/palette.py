"""The Palette entries of state machines, pose graphs and rules."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any
from urllib.parse import unquote

from loomle_blueprint.api import Node, animation, display_names
from loomle_core.api import OBJECT, Creation, Entry, Palette, Request, SalError, fold, matching, property_types
from loomle_graph.animation import copying, forms, machines
from loomle_graph.animation.building import new_pose_node, require_seen, store
from loomle_graph.animation.fields import text_of
from loomle_graph.animation.getters import GETTERS, add_getter
from loomle_graph.animation.rule_writing import getter_subject
from loomle_graph.edits.editing import Patch, editing
from loomle_graph.edits.placement import point, store_position
from loomle_graph.palette.ids import spell
from loomle_graph.target import OpenGraph

Maker = Callable[[Patch, Creation, tuple[int, int]], Node]

_INVALID = "validation.creation_invalid"
_WEIGHT = 60


class AnimationPalette(Palette):
    def entries(self, request: Request[Any]) -> Iterable[Entry]:
        graph = request.opened.graph
        if not graph.animation_role or request.opened.why_read_only:
            return
        release = graph.package.version.engine
        for shown_by, entry in _own_entries(request.opened):
            # A newer getter does the work of each older one.
            if shown_by != forms.RULE_GETTER and not forms.why_unseen(shown_by, release):
                yield entry
        if graph.animation_role == "pose":
            yield from map(_copy_entry, copying.project_templates(request.workspace, graph))

    def find(self, request: Request[Any], entry_id: str) -> Entry | None:
        if not request.opened.graph.animation_role or request.opened.why_read_only:
            return None
        if entry_id.startswith("copy:"):
            name, _, id = entry_id.removeprefix("copy:").rpartition(".")
            nodes = copying.templates(request.workspace, unquote(name)) if len(id) >= 8 else ()
            return next((_copy_entry(node) for node in nodes if node.id.startswith(id.lower())), None)
        for shown_by, entry in _own_entries(request.opened):
            if entry.id == entry_id:
                require_seen(shown_by, request.opened.graph)
                return entry
        return None


def _own_entries(opened: OpenGraph) -> Iterator[tuple[str, Entry]]:
    """Each after the class that real files must show."""
    role = opened.graph.animation_role
    if role == "machine":
        for id, class_name, fields in (
            ("state", animation.STATE, {"animation": "/Game/Animations/Run"}),
            ("conduit", animation.CONDUIT, {"rule": "True"}),
            ("alias", animation.ALIAS, {"states": ["Idle"]}),
        ):
            yield class_name, _entry(id, partial(_state, class_name), fields, "name")
        fields = {"from": "Idle", "to": "Run", "rule": "Speed > 0"}
        yield animation.TRANSITION, _entry("transition", _transition, fields, "from", "to")
    elif role == "pose":
        yield animation.MACHINE, _entry("state_machine", _machine, {}, "name")
        yield forms.CACHED_POSE, _entry("cached_pose", _cached_pose, {"name": "Locomotion"}, "name")
        yield forms.SLOT, _entry("slot", partial(_pose_node, forms.SLOT), {"SlotName": "DefaultSlot"})
        for id, class_name in (
            ("sequence_player", forms.SEQUENCE_PLAYER),
            ("blend_space_player", forms.BLEND_SPACE_PLAYER),
        ):
            yield class_name, _entry(id, partial(_pose_node, class_name), {"animation": "/Game/Animations/Run"})
    else:
        for word, getter in GETTERS.items():
            yield getter.class_name, _entry(word, partial(_getter, word), {}, "name")


def _entry(id: str, make: Maker, fields: dict[str, Any], *takes: str, label: str = "") -> Entry:
    label = label or id.replace("_", " ").title()
    return Entry(
        id, label, partial(_create, make), "node", fields, "Animation", "add play", _WEIGHT, takes=("at", *takes)
    )


def _copy_entry(source: Node) -> Entry:
    def make(patch: Patch, creation: Creation, at: tuple[int, int]) -> Node:
        return copying.copy_node(patch.opened.kinds, source, patch.opened.graph, at)

    label = display_names.words(source.class_name.rpartition("Node_")[2])
    return _entry(f"copy:{spell(source.package.name)}.{source.id[:8]}", make, {}, label=label)


def _create(make: Maker, patch: Patch, creation: Creation) -> Node:
    if creation.owner is not None:
        raise SalError(_INVALID, "A node's alias is a plain name, as in `x = {palette: ...}`.")
    opened, is_placed = patch.opened, "at" in creation.fields
    at = point(creation.fields["at"]) if is_placed else opened.free_space.next_place()
    node = make(patch, creation, at)
    if is_placed or node.class_name != animation.TRANSITION:
        store_position(opened.kinds, node, at)
    opened.free_space.update(node)
    if not is_placed and opened.graph.animation_role != "machine":
        opened.unplaced[node] = None
    return node


def _name(patch: Patch, creation: Creation) -> str:
    return text_of(patch, creation.fields["name"], "A name") if "name" in creation.fields else creation.name


def _state(class_name: str, patch: Patch, creation: Creation, at: tuple[int, int]) -> Node:
    machine = patch.opened.graph
    node = machines.add_state(patch.opened.kinds, machine, class_name, _name(patch, creation), at)
    if class_name == animation.STATE and len(machines.states(machine)) == 1:
        with editing(patch) as edit:
            machines.start_in(edit, node)
    return node


def _transition(patch: Patch, creation: Creation, at: tuple[int, int]) -> Node:
    if not {"from", "to"} <= creation.fields.keys():
        raise SalError(_INVALID, "A transition needs the states `from` and `to`.")
    source, target = (machines.state_given(patch, creation.fields[each]) for each in ("from", "to"))
    with editing(patch) as edit:
        return machines.add_transition(edit, source, target)


def _machine(patch: Patch, creation: Creation, at: tuple[int, int]) -> Node:
    return machines.add_machine(patch.opened.kinds, patch.opened.graph, _name(patch, creation), at)


def _pose_node(class_name: str, patch: Patch, creation: Creation, at: tuple[int, int]) -> Node:
    return new_pose_node(patch.opened.kinds, patch.opened.graph, class_name, at)


def _cached_pose(patch: Patch, creation: Creation, at: tuple[int, int]) -> Node:
    graph, name = patch.opened.graph, _name(patch, creation)
    saving = (Node(each, graph.blueprint) for each in graph.package.exports_of("AnimGraphNode_SaveCachedPose".__eq__))
    poses = {each.get("CacheName", ""): each for each in saving if each.graph.root == graph.root}
    if (known := next((each for each in poses if fold(each) == fold(name)), None)) is None:
        message = f"{graph.root.name} saves no pose `{name}`."
        raise SalError(_INVALID, message, supported=list(poses), suggestion=matching.did_you_mean(name, poses))
    node = new_pose_node(patch.opened.kinds, graph, forms.CACHED_POSE, at)
    store(node.export, "SaveCachedPoseNode", OBJECT, poses[known].export)
    store(node.export, "NameOfCache", property_types.STR, known)
    return node


def _getter(word: str, patch: Patch, creation: Creation, at: tuple[int, int]) -> Node:
    rule = patch.opened.graph
    name = _name(patch, creation) if "name" in creation.fields else None
    return add_getter(patch.opened.kinds, rule, GETTERS[word], getter_subject(rule, word, name))
