"""Unreal puts a Blueprint's scene root where its actor is, and ignores the root's own location and rotation."""

from dataclasses import dataclass, field
from typing import Any

from loomle_blueprint.edits.components import attach
from loomle_blueprint.edits.scene import PLACEMENT, Scene
from loomle_blueprint.model import Component
from loomle_blueprint.model.inherited import AnyComponent, NativeComponent
from loomle_core.api import PatchRequest, SalError, reflected

OFFSETS = PLACEMENT[:2]


@dataclass
class NewRoot:
    """A component that took the default root's place in this Patch, only because it had no offset yet."""

    component: Component
    default_root: Component
    siblings: list[Component] = field(default_factory=list)
    """Added without `to` since then, and so not meant to follow it."""


def has_offset(scene: Scene, component: AnyComponent) -> bool:
    return scene.relative(component)._replace(scale=(1, 1, 1)) != reflected.Transform()


def keep_offset(request: PatchRequest[Any], component: AnyComponent, new_root: NewRoot | None) -> None:
    """After a component got a location or rotation: make it count, or refuse."""
    scene = Scene(request, component.blueprint)
    has_native = any(
        isinstance(each, NativeComponent) and scene.is_scene(each) is not False for each in scene.inherited
    )
    if has_native or scene.root() != component or not has_offset(scene, component):
        return
    if not new_root or new_root.component != component or scene.attachment_problem(component, new_root.default_root):
        raise SalError(
            "validation.field_value_invalid",
            f"{component.name} is the scene root, whose location and rotation Unreal ignores.",
            suggestion="Place the actor instead. Or add a SceneComponent, and invoke `MakeNewSceneRoot` on it first.",
        )
    default_root, children = new_root.default_root, new_root.component.children.items
    attach(default_root, None, is_new=True)
    for each in (new_root.component, *(each for each in children if each in new_root.siblings)):
        attach(each, default_root)
    request.effect(f"{default_root.name} is the root again, so that {component.name} can have an offset")
