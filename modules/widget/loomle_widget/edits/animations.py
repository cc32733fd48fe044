"""An animation as a member of its class: making, renaming and removing it."""

from loomle_blueprint.api import OBJECTS, class_of, member_names, registry_tags
from loomle_core.api import MemberChange, cascade, fold, references, sal, uasset
from loomle_widget.edits import sequencer
from loomle_widget.edits.compiled_copy import animation_copy, drop_animation_copy
from loomle_widget.edits.storage import put
from loomle_widget.edits.tree_edit import TreeEdit, invalid
from loomle_widget.edits.variables import drop_variable, refresh_animation_variable, register, rename_in_map
from loomle_widget.model import Animation, WidgetTree

_BIND_KEYS = ("BindWidgetAnim", "BindWidgetAnimOptional")


def declaration_of(tree: WidgetTree, animation: Animation) -> references.Declaration:
    return references.Declaration("animation", class_of(tree.blueprint), animation.name, animation.guid)


def add_animation(edit: TreeEdit, name: str) -> Animation:
    blueprint = edit.tree.blueprint
    _require_name(edit, name)
    animation = Animation(sequencer.new_animation(blueprint.export, name))
    put(blueprint.export, "Animations", OBJECTS, [*blueprint.get("Animations", ()), animation.export])
    register(edit.tree)
    _declare(edit, animation)
    return animation


def rename_animation(edit: TreeEdit, animation: Animation, name: str, force: bool) -> None:
    tree, member = edit.tree, declaration_of(edit.tree, animation)
    if name == member.name:
        return
    _require_name(edit, name, member.name)
    line = f"invoke @{animation.id} Rename(displayName: {sal.format_expr(name)}, force: true)"
    _undeclare(edit, animation, name)
    for export in filter(None, (animation.export, animation.scene)):
        export.name = name
    sequencer.label(animation.export)
    _declare(edit, animation)
    cascade(edit.patch, MemberChange(member, "renamed", name), force=force, forced_line=line)
    registry_tags.refresh_tags(edit.patch.workspace, tree.blueprint)


def remove_animation(edit: TreeEdit, animation: Animation, force: bool) -> None:
    blueprint, line = edit.tree.blueprint, f"invoke @{animation.id} Remove(force: true)"
    member = declaration_of(edit.tree, animation)
    _undeclare(edit, animation, None)
    kept = [each for each in blueprint.get("Animations") if each is not animation.export]
    put(blueprint.export, "Animations", OBJECTS, kept)
    edit.package.remove_export(animation.export)
    cascade(edit.patch, MemberChange(member, "removed"), force=force, forced_line=line)
    registry_tags.refresh_tags(edit.patch.workspace, blueprint)


def _declare(edit: TreeEdit, animation: Animation) -> None:
    if not _is_bound(edit, animation.name):
        refresh_animation_variable(edit.tree, animation)
    edit.changed_animations.add(animation)


def _undeclare(edit: TreeEdit, animation: Animation, new_name: str | None) -> None:
    name, cls = animation.name, edit.tree.blueprint.generated_class
    fields = uasset.read_fields(cls) if cls and edit.tree.blueprint.class_tail else None
    # Without the parent's header, the last compile tells: it made a copy, but no variable.
    lacks_field = (
        fields is not None and animation_copy(edit.tree, name) and all(fold(each.name) != fold(name) for each in fields)
    )
    if (_is_bound(edit, name) or lacks_field) and fold(name) != fold(new_name or ""):
        message = f"The C++ parent finds {name} by its name (BindWidgetAnim), and may need an animation of that name."
        edit.patch.out.warn("validation.bind_widget_lost", message)
    drop_animation_copy(edit.tree, name)
    drop_variable(edit.tree, name)
    rename_in_map(edit.tree, name, new_name)


def _is_bound(edit: TreeEdit, name: str) -> bool:
    """Whether the C++ parent has the variable, and waits for an animation of this name."""
    parent = edit.tree.blueprint.parent_class
    member = parent and edit.classes.reflection.property(parent.path, name)
    return bool(member and any(key in member.meta for key in _BIND_KEYS))


def _require_name(edit: TreeEdit, name: str, current: str | None = None) -> None:
    blueprint = edit.tree.blueprint
    if _is_bound(edit, name) and not member_names.member_kind(blueprint, name):
        return
    problem = member_names.name_problem(edit.patch.workspace, blueprint, name, current)
    if problem or " " in name:
        shown = name[: member_names.MAX_NAME_LENGTH]
        raise invalid(f"The name `{shown}` cannot be used: {problem or 'an animation has no space in its name'}.")
