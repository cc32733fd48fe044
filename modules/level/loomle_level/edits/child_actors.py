"""The actors that a Blueprint's ChildActorComponents spawn. Unreal spawns any that is not made here."""

from typing import Any

from loomle_core.api import OBJECT, Export, PatchRequest, PropertyType, editing, property_types, refs_in, uasset
from loomle_level.edits.session import ACTOR_ORDER, COMPONENT_ORDER
from loomle_level.edits.spawning import why_not_placed
from loomle_level.model.actors import Actor
from loomle_level.model.classes import ENGINE, Part

_FLAGS, _OLD_FLAGS = 0x900000, 0x2100000  # from 5.6 on, and before; both keep it out of copies and the undo history
_SPARSE_EVENT = PropertyType("MulticastSparseDelegateProperty")


def spawn_children(patch: PatchRequest[Any], actor: Actor, above: tuple[str, ...] = ()) -> None:
    for part in actor.cls.parts.values() if not actor.file and actor.class_path not in above else ():
        if part.class_path == f"{ENGINE}ChildActorComponent" and (child := _spawn(patch, actor, part)):
            spawn_children(patch, child, (*above, actor.class_path))


def _spawn(patch: PatchRequest[Any], actor: Actor, part: Part) -> Actor | None:
    level, release, component = actor.level, actor.package.version.engine, actor.package.child(actor.export, part.name)
    template = next((held for each in part.templates if (held := each.properties.get("ChildActorTemplate"))), None)
    if not component or component.properties.get("ChildActor") or not isinstance(template, Export):
        return None
    cls, inside = level.class_of(template.class_path), template.package.subtree(template)
    values = [(each, tag) for each in inside for tag in each.properties if _is_value(tag, inside)]
    is_copyable = all(each is template or each.name.casefold() in cls.parts for each, _ in values)
    # From 5.0 on some numbers are wider, and from 5.4 on a tag names its type in full.
    is_alike = all((template.package.version.engine < each) == (release < each) for each in ((5, 0), (5, 4)))
    if why_not_placed(cls) or not cls.root or not is_copyable or (values and not is_alike):
        return None
    child: Actor = patch.opened.spawner.spawn(patch, cls, level.package.unique_name(level.export, template.name))
    export, root = child.export, child.root
    assert root
    for owner, tag in values:
        if copy := export if owner is template else level.package.child(export, owner.name):
            value = level.package.copy_value(tag.value, template.package)
            copy.properties.set(tag.name, tag.type, value, before=(*ACTOR_ORDER, *COMPONENT_ORDER), index=tag.index)
    for each in level.package.subtree(export):
        each.flags &= ~Export.TRANSACTIONAL
    export.flags = _FLAGS if release >= (5, 6) else _OLD_FLAGS
    export.properties.set("ParentComponent", OBJECT, component, before=ACTOR_ORDER[1:])
    label = uasset.short_name(cls.path).removesuffix("_C") + export.name.rpartition("_")[2]
    editing.store_tag(export, "ActorLabel", property_types.STR, label, order=ACTOR_ORDER)
    if release >= (5, 1):
        export.properties.set("OnDestroyed", _SPARSE_EVENT, [uasset.Delegate(component, "OnChildActorDestroyed")])
    editing.store_tag(root.export, "AttachParent", OBJECT, component, order=COMPONENT_ORDER)
    editing.store_tag(component, "ChildActor", OBJECT, export, order=("ChildActor", *COMPONENT_ORDER))
    if template.properties.get("bReplicates", cls.inherited(cls.path, "bReplicates")):
        component.properties.set("bReplicates", property_types.BOOL, True, before="bNetAddressable")
    if "attached" in vars(level):
        level.attached.setdefault(actor, []).append(child)
    return child


def _is_value(tag: uasset.Tag, inside: list[Export]) -> bool:
    return tag.name not in ("ActorLabel", "ActorGuid") and not any(each in inside for each in refs_in([tag.value]))
