"""The statements that move, attach, copy and remove."""

from dataclasses import replace
from typing import Any

from loomle_core.api import Forwarding, Operations, PatchRequest, SalError, sal
from loomle_level.edits import duplicating, outliner, placing, reconstructing, removing
from loomle_level.edits.rules import INVALID
from loomle_level.model.actors import Actor, Component
from loomle_level.model.transforms import MEMBERS

operations = Operations()
Patch = PatchRequest[Any]


def _given(**parts: Any) -> dict[str, object]:
    return {part: value for part, value in parts.items() if value is not None}


@operations.invoke(
    "SetActorTransform", "Put it in the world. Each part is named members, or a list: `[pitch, yaw, roll]`.", on=Actor
)
def set_transform(patch: Patch, actor: Actor, *, location: Any = None, rotation: Any = None, scale: Any = None) -> None:
    placing.set_transform(patch, actor, _given(location=location, rotation=rotation, scale=scale))


@operations.invoke(
    "AttachTo",
    "Hang it from an actor or component. It stays in place, or snaps to a socket.",
    on=Actor,
    files_only=True,
)
def attach_to(patch: Patch, actor: Actor, *, parent: Any, socket: str = "") -> None:
    if not isinstance(parent, Actor | Component):
        raise SalError(INVALID, "`parent` is an actor or a component, as in `t.Table` or `@id`.")
    placing.attach(patch, actor, parent, "" if socket == "None" else socket)


@operations.invoke("Detach", "Take it off its parent. It stays in place.", on=Actor, files_only=True)
def detach(patch: Patch, actor: Actor) -> None:
    placing.attach(patch, actor, None)


@operations.invoke("Duplicate", "Copy it, with its components.", on=Actor, outputs=["actor"], files_only=True)
def duplicate(
    patch: Patch,
    actor: Actor,
    *,
    label: str | None = None,
    location: Any = None,
    rotation: Any = None,
    scale: Any = None,
) -> dict[str, object]:
    copy = duplicating.duplicate(patch, actor)
    if label is not None:
        outliner.set_label(patch, copy, label)
    if parts := _given(location=location, rotation=rotation, scale=scale):
        placing.set_transform(patch, copy, parts)
    return {"actor": copy}


@operations.invoke("Reconstruct", "Give it the components that its Blueprint has now.", on=Actor, files_only=True)
def reconstruct(patch: Patch, actor: Actor) -> None:
    reconstructing.reconstruct(patch, actor, actor.class_path)


@operations.invoke("ReplaceWith", "Change its class. It keeps its id, label and place.", on=Actor, files_only=True)
def replace_with(patch: Patch, actor: Actor, *, type: str) -> None:
    reconstructing.reconstruct(patch, actor, type)


operations.edit("remove", "Delete an actor that nothing uses.", on=Actor)(removing.remove_actor)
operations.edit("remove", "Delete a component that was added to the instance.", on=Component)(removing.remove_component)


def for_editor(forwarding: Forwarding, statement: sal.Binding | sal.Form) -> sal.Binding | sal.Form:
    """A Bridge takes the parts of a transform only as lists."""
    if isinstance(statement, sal.Binding) or statement.get("operation") != "SetActorTransform":
        return statement
    arguments = dict(statement["args"])
    for part, value in statement["args"].items():
        if isinstance(value, sal.ObjectExpr) and part in MEMBERS:
            given = {name.lower(): number for name, number in value.fields.items()}
            if given.keys() != {name.lower() for name in MEMBERS[part]}:
                raise SalError(INVALID, f"While an Editor is connected, `{part}` needs {', '.join(MEMBERS[part])}.")
            arguments[part] = [given[name.lower()] for name in MEMBERS[part]]
    return replace(statement, fields=statement.fields | {"args": arguments})
