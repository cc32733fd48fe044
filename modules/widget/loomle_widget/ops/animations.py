"""Reading, making and editing animations."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from loomle_core.api import (
    Creation,
    Entry,
    Field,
    Local,
    Operations,
    Palette,
    QueryRequest,
    Request,
    fold,
    sal,
)
from loomle_widget.edits import tracks
from loomle_widget.edits.animations import add_animation, remove_animation, rename_animation
from loomle_widget.edits.tree_edit import invalid
from loomle_widget.keys import PLAYBACK_RANGE, parse_range
from loomle_widget.model import Animation, Widget, animations_of
from loomle_widget.model.animations import SELF
from loomle_widget.model.track_kinds import ANIMATABLE, EARLY_RELEASES
from loomle_widget.opened import OpenWidgets
from loomle_widget.ops.effects import Patch, edit_of, record
from loomle_widget.ops.reads import Query

ANIMATION_ID = "widget.animation"

_HOW = [
    "tracks: set Name.<Widget or self>.<property> = [[seconds, value], ...]; reset removes one",
    f"properties: {', '.join(ANIMATABLE)}",
    "parts: .R .G .B .A of a colour; .Translation .Scale .Shear (each .X .Y) and .Angle of RenderTransform",
    "a key's third item: Linear or Constant; smooth without it",
]

operations = Operations()


class AnimationPalette(Palette):
    def entries(self, request: Request[Any]) -> Iterator[Entry]:
        yield Entry(ANIMATION_ID, "Animation", _create, keywords="fade keys track", describe=_describe, takes=())


def _describe(query: Query, alias: Local) -> None:
    query.out.comment("\n".join(_HOW))


def _create(patch: Patch, creation: Creation) -> Animation:
    if creation.owner not in (None, patch.opened) or patch.statement.kind != "add" or len(patch.statement.fields) > 1:
        raise invalid("An animation has no place in the tree.", suggestion=f"Write `add {creation.name}` alone.")
    animation = add_animation(edit_of(patch, EARLY_RELEASES), creation.name)
    _record(patch, "create", animation, f"created {animation.name}")
    return animation


def _show(query: Query, animation: Animation) -> None:
    query.opened.show_animation(query, animation)


@operations.collection("animations", "Animations, with their keys.", show=_show, files_only=True)
def animations(query: Query, opened: OpenWidgets) -> Iterable[Animation]:
    return [each for each in animations_of(opened.blueprint) if query.matches(each.name)]


@operations.query("object", "One animation.", on=Animation, details=["schema"], files_only=True)
def exact(query: QueryRequest[OpenWidgets], animation: Animation) -> None:
    _show(query, animation)
    query.write_schema(animation, more=_HOW)


@operations.fields(on=Animation)
def fields(patch: Patch, animation: Animation) -> Iterator[Field]:
    write_range = partial(_write_range, patch, animation)
    yield Field(PLAYBACK_RANGE, "[start, end]", write_range, write_range)
    widgets: dict[str, Widget | None] = {SELF: None, **{each.name: each for each in patch.opened.tree.reachable}}
    for name, widget in widgets.items():
        for word in dict.fromkeys((name, sal.alias_for(name))):
            if word == name or word not in widgets:
                write, reset = partial(_set, patch, animation, widget), partial(_reset, patch, animation, name)
                yield Field(word, "tracks", write, reset, nested=True)
    for name in animation.widget_names:
        if fold(name) not in map(fold, widgets):
            yield Field(name, "tracks", None, partial(_reset, patch, animation, name), True, "that Widget is gone")


def _write_range(patch: Patch, animation: Animation, steps: sal.Steps, *value: sal.Expr) -> None:
    tracks.set_range(edit_of(patch, EARLY_RELEASES), animation, parse_range(*value) if value else None)
    _record_field(patch, animation, PLAYBACK_RANGE)


def _set(patch: Patch, animation: Animation, widget: Widget | None, steps: sal.Steps, value: sal.Expr) -> None:
    tracks.set_tracks(edit_of(patch, EARLY_RELEASES), animation, widget, steps, value)
    _record_field(patch, animation, widget.name if widget else SELF, *steps)


def _reset(patch: Patch, animation: Animation, name: str, steps: sal.Steps) -> None:
    tracks.reset_tracks(edit_of(patch, EARLY_RELEASES), animation, name, steps)
    _record_field(patch, animation, name, *steps)


@operations.invoke("Rename", "Rename an animation and the nodes that use it.", on=Animation, files_only=True)
def rename(patch: Patch, animation: Animation, *, displayName: str, force: bool = False) -> None:
    old = animation.name
    rename_animation(edit_of(patch, EARLY_RELEASES), animation, displayName, force)
    _record(patch, "rename", animation, f"renamed {old} to {animation.name}")


@operations.invoke("Remove", "`force` also where a node needs the animation.", on=Animation, files_only=True)
@operations.edit("remove", "Delete an animation and its Get nodes.", on=Animation, files_only=True)
def remove(patch: Patch, animation: Animation, *, force: bool = False) -> None:
    remove_animation(edit_of(patch, EARLY_RELEASES), animation, force)
    _record(patch, "delete", animation, f"removed {animation.name}")


def _record_field(patch: Patch, animation: Animation, *steps: str | int) -> None:
    verb, path = "reset" if patch.statement.kind == "reset" else "set", ".".join(map(str, steps))
    _record(patch, verb, animation, f"{verb} {animation.name}.{path}", field=path)


def _record(patch: Patch, kind: str, animation: Animation, summary: str, **details: object) -> None:
    record(patch, kind, {"animation": animation.name}, summary, **details)
