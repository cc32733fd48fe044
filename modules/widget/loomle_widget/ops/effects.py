"""What each statement did, as a comment and as an item of `planned.effects`."""

from collections.abc import Collection
from typing import Any, TypeAlias

from loomle_core.api import Creation, PatchRequest, sal, uasset
from loomle_widget.edits.tree_edit import TreeEdit, invalid
from loomle_widget.model import NamedSlot, Widget, panel_of
from loomle_widget.opened import OpenWidgets

Patch: TypeAlias = PatchRequest[OpenWidgets]
Plain: TypeAlias = dict[str, Any]


def edit_of(patch: Patch, early: Collection[uasset.Release] = ()) -> TreeEdit:
    """`early` are the releases before 4.25 of which real files show this kind of edit."""
    version = patch.opened.tree.package.version
    if version.engine < (4, 25) and version.engine not in early:
        why = f"Unreal {version} saved it. Resave it with 4.25 or later, or edit it in the Editor"
        raise invalid(f"This Widget tree is read-only: {why}.")
    patch.opened.edit = patch.opened.edit or TreeEdit(patch, patch.opened.tree)
    return patch.opened.edit


def record(patch: Patch, kind: str, target: Plain, summary: str, **details: object) -> None:
    """`summary` is in the past tense."""
    effect = {"index": patch.plan["index"], "kind": kind, "target": target, **details, "summary": summary}
    patch.opened.effects.append(effect)
    patch.effect(summary, f"planned: {summary}", asked=kind != "duplicate")


def identity(patch: Patch, widget: Widget) -> Plain:
    """What the Patch creates has no id that a dry run could promise."""
    edit = edit_of(patch)
    if widget in edit.originals:
        return {"ref": f"@{widget.id}", "name": widget.name, "origin": "live"}
    latest = reversed(patch.bound.items())
    made = ((alias, each.created if isinstance(each, Creation) else each) for alias, each in latest)
    ref = next((sal.format_expr(alias) for alias, each in made if each == widget), widget.name)
    return {"ref": ref, "name": widget.name, "origin": "local"}


def placement(patch: Patch, widget: Widget) -> Plain:
    position, path = widget.position, ".".join(each.name for each in (*widget.ancestors, widget))
    if position is None:
        return {"relationship": "detached"}
    if (panel := panel_of(position)) and widget.slot:
        held = {"parent": identity(patch, panel), "index": position.at}
        return {"relationship": "panel_child", "path": path, **held, "slot": widget.slot.class_path}
    if isinstance(position.list, NamedSlot):
        host = {"host": identity(patch, widget.parent)} if widget.parent else {}
        return {"relationship": "named_slot", "path": path, **host, "slotName": position.list.name}
    return {"relationship": "root", "path": path}


def state(patch: Patch, widget: Widget) -> Plain:
    return {"identity": identity(patch, widget), "type": widget.class_path, "placement": placement(patch, widget)}


def identities(patch: Patch, widgets: list[Widget]) -> list[Plain]:
    return [identity(patch, each) for each in widgets]
