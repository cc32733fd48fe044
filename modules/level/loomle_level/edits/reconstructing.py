"""Bringing a placed actor in line with its class as that is now, or with another class."""

from typing import Any

from loomle_core.api import (
    OBJECT,
    Export,
    PatchRequest,
    SalError,
    editing,
    fold,
    refs_in,
    replace_leaves,
    uasset,
)
from loomle_level.edits import placing
from loomle_level.edits.child_actors import spawn_children
from loomle_level.edits.removing import is_root_attachment, require_unused, take_out
from loomle_level.edits.rules import INVALID, note_construction, note_geometry, refusal, why_stays
from loomle_level.edits.session import ACTOR_ORDER, COMPONENT_ORDER
from loomle_level.edits.spawning import OBJECTS, has_own_descriptor, why_not_placed
from loomle_level.model.actors import Actor, Component
from loomle_level.model.classes import ACTOR, SCENE_COMPONENT, ActorClass
from loomle_level.model.transforms import RELATIVE
from loomle_level.model.uses import Use, Uses, actor_using

Patch = PatchRequest[Any]
_PLACE = ("AttachParent", "AttachSocketName", *RELATIVE.values())


def reconstruct(patch: Patch, actor: Actor, class_name: str) -> None:
    """Components that the class has too keep their values. What hung from any other hangs from the root."""
    level, session = actor.level, patch.opened.editing
    old, cls = actor.cls, level.class_of(level.workspace.reflection.require(class_name, ("class",)).path)
    is_replaced = not old.ancestors or old.ancestors[0].path != cls.path  # else at most behind a redirector
    _require_fit(actor, cls, is_replaced)
    stale = [each for each in actor.components if _is_stale(each, cls, is_replaced)]
    names = {each.name.lower() for each in stale}
    spawned = [child for each in stale if (child := level.actor_at(each.get("ChildActor")))]
    found = Uses(level).of(actor) if stale or is_replaced else []
    uses = [use for use in found if not is_root_attachment(actor, use) and actor_using(level, use) not in spawned]
    is_narrowed = is_replaced and not cls.reflection.is_a(cls.path, old.path)
    unfit = [use for use in uses if not use.component and is_narrowed and not _accepts(use, cls)]
    require_unused(actor, unfit + [use for use in uses if use.component in names])
    gone = {each for child in spawned for each in child.package.subtree(child.export)}
    for child in spawned:
        take_out(patch, child, [actor, *spawned])
    children = [child for child in level.attached.get(actor, ()) if child.root and child.root.parent in stale]
    for child in children:
        placing.attach(patch, child, None)
    session.open_to_move(actor)
    export, old_root, had = session.open(actor), actor.root, set(actor.components)
    loose = [each for each in actor.components if each.parent in stale and each not in stale]
    moves_root = bool(old_root and cls.root and (old_root in stale or fold(cls.root.name) != fold(old_root.name)))
    place = _take_place(old_root) if old_root and moves_root else None
    if old_root and moves_root and old_root not in stale:
        loose.append(old_root)
    if actor.class_path != cls.path:
        _change_class(patch, actor, cls, is_replaced)
    _drop(patch, export, stale, gone)
    _follow_native_classes(export, cls)
    if is_replaced:
        _unbind_events(export, cls)
    patch.opened.spawner.add_parts(export, cls)
    if root := actor.root:
        if place:
            _put_place(patch, root, *place)
        for each in (each for each in loose if each != root and not each.parent):
            each.export.properties.remove("AttachSocketName")
            editing.store_tag(each.export, "AttachParent", OBJECT, root.export, order=COMPONENT_ORDER)
            placing.require_mobility(each, root)
    spawn_children(patch, actor)
    for child in children:
        placing.attach(patch, child, actor)
    for each in actor.components:
        if each not in had or each.name.lower() in names:
            patch.effect(f"added: {each.label}", f"would add: {each.label}")
    session.has_changed_actors = True
    note_construction(patch, actor)
    if stale or had != set(actor.components):
        note_geometry(patch, actor)
        patch.opened.editing.reshaped.add(actor)


def _require_fit(actor: Actor, cls: ActorClass, is_replaced: bool) -> None:
    if why := why_stays(actor):
        raise refusal(actor, why)
    if why := why_not_placed(cls):
        raise SalError(INVALID, f"{actor.label} cannot be made a {uasset.short_name(cls.path)}: {why}.")
    if not is_replaced:
        return
    if cls.root is None:
        raise refusal(actor, f"a {uasset.short_name(cls.path)} has no root component to take its place")
    if "Brush" in actor.cls.names or "LevelInstance" in actor.cls.names or "GroupActor" in actor.cls.names:
        raise refusal(actor, "no other class can take over what it holds; remove it, and place the other")
    if actor.file and (has_own_descriptor(cls) or has_own_descriptor(actor.cls)):
        raise refusal(actor, "only the Editor can describe it to World Partition")


def _accepts(use: Use, cls: ActorClass) -> bool:
    member = cls.reflection.property(use.user.class_path, use.property) if use.property else None
    is_fit = member and member.type.element.target and cls.reflection.is_a(cls.path, member.type.element.target)
    return bool(is_fit) or use.user.class_name == "GroupActor"


def _is_stale(component: Component, cls: ActorClass, is_replaced: bool) -> bool:
    part, source = cls.parts.get(fold(component.name)), component.source
    if source == "instance" and component == component.actor.root and cls.root:
        return component.class_path == SCENE_COMPONENT or bool(part)  # an empty actor's root only held its place
    if part and source == "instance":
        raise refusal(component.actor, f"its added component {component.name} has the name of one of the class's")
    if part:
        is_same_kind = source == "native" and not is_replaced  # a C++ class may give its component a subclass
        return part.source != source or not (is_same_kind or _is_of(component.export, part.class_path, cls))
    if source == "native":  # not all of a C++ class's components need be known
        return cls.native_path != component.actor.cls.native_path
    return source == "scs" or (source == "script" and is_replaced)


def _is_of(export: Export, class_path: str, cls: ActorClass) -> bool:
    found = cls.reflection.get(export.class_path)
    return class_path in (export.class_path, found and found.path)


def _take_place(root: Component) -> tuple[list[uasset.Tag], dict[str, Any]]:
    """A root's parent and transform are the actor's, and go to the next root."""
    relative, stored = root.relative._asdict(), root.export.properties
    parent = [tag for tag in stored if tag.name in _PLACE[:2]]
    stored.tags[:] = [tag for tag in stored if tag.name not in _PLACE]
    return parent, relative


def _put_place(patch: Patch, root: Component, parent: list[uasset.Tag], relative: dict[str, Any]) -> None:
    for name in _PLACE[:2]:
        root.export.properties.remove(name)
    for tag in parent:
        editing.store_tag(root.export, tag.name, tag.type, tag.value, order=COMPONENT_ORDER)
    placing.store_transform(patch, root, relative)
    if above := root.parent:
        placing.require_mobility(root, above)


def _change_class(patch: Patch, actor: Actor, cls: ActorClass, is_replaced: bool) -> None:
    export, workspace = actor.export, actor.level.workspace
    if cls.native_path != actor.cls.native_path:
        name = export.package.unique_name(export, "Replacement")
        fresh = workspace.add_object(export, name, cls.path, **patch.opened.spawner.tail_for(cls))
        export.tail = fresh.tail
        export.package.remove_export(fresh)
    if is_replaced:
        for tag in [tag for tag in export.properties if not _is_kept(tag, actor.cls, cls)]:
            export.properties.remove(tag.name)
            if not any(isinstance(each, Export) and each.outer is export for each in refs_in([tag.value])):
                patch.effect(f"dropped: {actor.label}.{tag.name}", f"would drop: {actor.label}.{tag.name}")
    export.cls = workspace.reflection.reference(cls.path, export.package)
    patch.opened.editing.with_new_class.add(actor)


def _is_kept(tag: uasset.Tag, old: ActorClass, new: ActorClass) -> bool:
    find = new.reflection.property
    if tag.name in ACTOR_ORDER or find(ACTOR, tag.name):
        return True
    was, now = find(old.path, tag.name), find(new.path, tag.name)
    if now is None or was is None:
        return not tag.guid and was is None and old.native_path == new.native_path
    return (was.type, was.guid) == (now.type, now.guid)


def _drop(patch: Patch, actor: Export, stale: list[Component], spawned: set[Export]) -> None:
    package, gone = actor.package, spawned | {each for it in stale for each in actor.package.subtree(it.export)}
    for each in stale:
        patch.effect(f"removed: {each.label}", f"would remove: {each.label}")
    for export in (each for each in package.subtree(actor) if each not in gone) if gone else ():
        export.properties.tags[:] = [
            tag for tag in export.properties if not (isinstance(tag.value, Export) and tag.value in gone)
        ]
        if listed := export.properties.get("InstanceComponents"):
            editing.store_tag(export, "InstanceComponents", OBJECTS, [each for each in listed if each not in gone])
        replace_leaves(export.properties, lambda leaf: None if isinstance(leaf, Export) and leaf in gone else leaf)
    for export in [each.export for each in stale]:
        package.remove_export(export)


def _follow_native_classes(actor: Export, cls: ActorClass) -> None:
    for part in cls.parts.values():
        if part.templates and (export := actor.package.child(actor, part.name)):
            export.cls = cls.reflection.reference(part.class_path, actor.package)


def _unbind_events(actor: Export, cls: ActorClass) -> None:
    """Those that its new class does not handle."""
    handlers = {function for _, _, function in cls.bound_events}
    for export in actor.package.children(actor):
        for tag in [it for it in export.properties if it.type.name.startswith("Multicast")]:
            if isinstance(tag.value, list) and tag.value:
                own = [it for it in tag.value if it.object is actor and it.function.startswith("BndEvt__")]
                kept = [it for it in tag.value if it not in own or it.function in handlers]
                editing.store_tag(export, tag.name, tag.type, kept)
