"""Bringing a placed actor in line with its class as that is now, or with another class."""

from typing import Any

from loomle_core.api import (
    OBJECT,
    Export,
    Opaque,
    PatchRequest,
    SalError,
    editing,
    fold,
    reflected,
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
from loomle_level.edits.values import BOOKKEEPING
from loomle_level.model.actors import Actor, Component
from loomle_level.model.classes import ACTOR, DEFAULT_SUBOBJECT, SCENE_COMPONENT, ActorClass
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
    found = Uses(level).of(actor) if stale or actor.class_path != cls.path else []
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
    # Another class's root may have other defaults, also under the same name.
    place = _take_place(old_root) if old_root and (moves_root or (is_replaced and old.ancestors)) else None
    if old_root and moves_root and old_root not in stale:
        loose.append(old_root)
    parts = [each.export for each in stale] + _stale_subobjects(actor, cls)
    gone |= {each for part in parts for each in export.package.subtree(part)}
    overrides = {each.name: (each.class_path, _overrides(each, gone)) for each in stale}
    if actor.class_path != cls.path:
        _change_class(patch, actor, cls, is_replaced)
        _update_imports(patch, actor, found)
    for each in stale:
        patch.effect(f"removed: {each.label}", f"would remove: {each.label}")
    _drop(patch, actor, old, parts, gone)
    _follow_native_classes(export, cls)
    if is_replaced:
        _unbind_events(export, cls)
    patch.opened.spawner.add_parts(export, cls)
    for name, (class_path, tags) in overrides.items():
        _carry_over(patch, actor, name, class_path, tags, gone)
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
        patch.effect(f"attached to the root: {child.label}", f"would attach to the root: {child.label}")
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
    # A node's pin has the old class, whatever its property takes.
    return bool(is_fit and not use.user.is_node) or use.user.class_name == "GroupActor"


def _is_stale(component: Component, cls: ActorClass, is_replaced: bool) -> bool:
    part, source = cls.parts.get(fold(component.name)), component.source
    if source == "instance" and component == component.actor.root and cls.root:
        return component.class_path == SCENE_COMPONENT or bool(part)  # an empty actor's root only held its place
    if part and source == "instance":
        raise refusal(component.actor, f"its added component {component.name} has the name of one of the class's")
    if part:
        # A C++ class may give its component a subclass, which must store the same after its properties.
        is_same_kind = source == "native" and not is_replaced and _has_tail_of(component.export, part.templates[:1])
        return part.source != source or not (is_same_kind or _is_of(component.export, part.class_path, cls))
    if source == "native":  # not all of a C++ class's components need be known
        return cls.native_path != component.actor.cls.native_path
    return source == "scs" or (source == "script" and is_replaced)


def _has_tail_of(export: Export, templates: list[Export]) -> bool:
    kind = type(export.tail)
    is_alike = (kind is type(it.tail) and kind is not Opaque for it in templates if it.class_path != export.class_path)
    return all(is_alike)


def _stale_subobjects(actor: Actor, cls: ActorClass) -> list[Export]:
    """What another C++ class made besides components, such as a sequence's player."""
    if cls.native_path == actor.cls.native_path:
        return []
    components = {each.export for each in actor.components}
    made = (each for each in actor.package.children(actor.export) if each.flags & DEFAULT_SUBOBJECT)
    others = ((each, cls.parts.get(fold(each.name))) for each in made if each not in components)
    return [each for each, part in others if not (part and _is_of(each, part.class_path, cls))]


def _overrides(component: Component, gone: set[Export]) -> list[uasset.Tag]:
    """What somebody set on it. Its class binds its own events, and a script would make its own component anew."""

    def is_bound_by_class(tag: uasset.Tag) -> bool:
        return tag.type.name.startswith("Multicast") and set(refs_in([tag.value])) <= {*gone, component.actor.export}

    tags = component.export.properties if component.source != "script" else ()
    return [tag for tag in tags if tag.name not in BOOKKEEPING and not is_bound_by_class(tag)]


def _carry_over(
    patch: Patch, actor: Actor, name: str, class_path: str, tags: list[uasset.Tag], gone: set[Export]
) -> None:
    """To the component of that name, if one of the two classes derives from the other."""
    heir, reflection = actor.package.child(actor.export, name), actor.cls.reflection
    if heir and not (reflection.is_a(heir.class_path, class_path) or reflection.is_a(class_path, heir.class_path)):
        heir = None
    for given in ("Intensity", "IntensityUnits") if heir else ():  # a new light's units would change the old number
        heir.properties.remove(given)  # type: ignore[union-attr]
    for tag in tags:
        is_event = tag.type.name.startswith("Multicast")
        if (
            heir
            and reflection.property(heir.class_path, tag.name)
            and not is_event
            and gone.isdisjoint(refs_in([tag.value]))
        ):
            heir.properties.set(tag.name, tag.type, tag.value, before=COMPONENT_ORDER, index=tag.index)
        else:
            _say_dropped(patch, f"{actor.label}.{name}.{tag.name}")


def _say_dropped(patch: Patch, path: str) -> None:
    patch.effect(f"dropped: {path}", f"would drop: {path}")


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
        for tag in list(export.properties):
            if not _keep(tag, actor.cls, cls):
                export.properties.remove(tag.name)
                if not _is_structure(tag, export, actor.cls):
                    _say_dropped(patch, f"{actor.label}.{tag.name}")
    export.cls = workspace.reflection.reference(cls.path, export.package)
    patch.opened.editing.with_new_class.add(actor)


def _update_imports(patch: Patch, actor: Actor, uses: list[Use]) -> None:
    """An actor in another file imports it by name and class."""
    for user in {actor_using(actor.level, use) for use in uses}:
        if user and user.file and user.file != actor.file:
            imported = patch.opened.editing.open(user).package.find_import(actor.path)
            if imported:
                imported.class_package, _, imported.class_name = actor.class_path.rpartition(".")


def _keep(tag: uasset.Tag, old: ActorClass, new: ActorClass) -> bool:
    """Whether the new class has the property too. A variable of the same name and type takes the tag over."""
    find = new.reflection.property
    if tag.name in ACTOR_ORDER or find(ACTOR, tag.name):
        return True
    if tag.guid and any(each.guid == tag.guid for each in new.reflection.properties(new.path)):
        return True
    was, now = find(old.path, tag.name), find(new.path, tag.name)
    if now is None or was is None:
        return not tag.guid and was is None and old.native_path == new.native_path
    if was.type != now.type:
        return False
    is_editable = now.flags & (reflected.CPF.Edit | reflected.CPF.DisableEditOnInstance) == reflected.CPF.Edit
    if now.role == "variable" and is_editable and now.compiled:
        tag.guid = now.guid
        return True
    return was.guid == now.guid


def _is_structure(tag: uasset.Tag, actor: Export, cls: ActorClass) -> bool:
    """Whether it only says how an actor of that class is put together."""
    held = tag.value.name if isinstance(tag.value, Export) and tag.value.outer is actor else ""
    part = cls.parts.get(fold(held))
    is_holder = fold(held) == fold(tag.name) or (part and tag.name in (*part.holders, "LightComponent"))
    return tag.name in BOOKKEEPING or bool(is_holder)


def _drop(patch: Patch, owner: Actor, old: ActorClass, parts: list[Export], gone: set[Export]) -> None:
    actor, package = owner.export, owner.package
    for export in (each for each in package.subtree(actor) if each not in gone) if gone else ():
        for tag in export.properties:
            if not gone.isdisjoint(refs_in([tag.value])) and not _is_structure(tag, actor, old):
                _say_dropped(patch, ".".join([owner.label, *[export.name] * (export is not actor), tag.name]))
        export.properties.tags[:] = [
            tag for tag in export.properties if not (isinstance(tag.value, Export) and tag.value in gone)
        ]
        if listed := export.properties.get("InstanceComponents"):
            editing.store_tag(export, "InstanceComponents", OBJECTS, [each for each in listed if each not in gone])
        replace_leaves(export.properties, lambda leaf: None if isinstance(leaf, Export) and leaf in gone else leaf)
    for export in parts:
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
