"""The objects inside an archetype, of which each instance has copies."""

from dataclasses import replace
from typing import Any

from loomle_core.api import OBJECT, Export, Guid, Opaque, Properties, PropertyType, Workspace, array, struct, uasset
from loomle_level.model.classes import COMPONENT, DEFAULT_SUBOBJECT, ENGINE
from loomle_level.model.level import actor_holding

_NOT_COPIED = ("ChildActorTemplate",)


def copy_owned(workspace: Workspace, archetype: Export, instance: Export) -> None:
    """A copy stores nothing but pointers to its own copies. One inside a map is left to inheritance."""

    def is_owned(value: object) -> bool:
        return isinstance(value, Export) and value.outer is archetype and _is_plain(workspace, value)

    def copy(owned: Any) -> Export | None:
        return owned and (instance.package.child(instance, owned.name) or _copy(workspace, owned, instance))

    def point(tags: Properties, stored: Properties) -> Properties:
        for tag in (tag for tag in tags if not tag.index and tag.name not in _NOT_COPIED):
            held = tag.value if isinstance(tag.value, list) else [tag.value]
            if isinstance(tag.value, Properties):
                if members := point(tag.value, Properties()):
                    stored.set(tag.name, _with_path(workspace, tag.type), members)
            elif any(held) and all(each is None or is_owned(each) for each in held):
                copies = [copy(each) for each in held]
                stored.set(tag.name, *((array(OBJECT), copies) if held is tag.value else (OBJECT, copies[0])))
        return stored

    point(archetype.properties, instance.properties)


def _with_path(workspace: Workspace, type: PropertyType) -> PropertyType:
    """An old tag gives only its struct's name, and a new one needs the path."""
    found = workspace.reflection.find(type.type_path, ("struct",))
    return struct(found.path) if found and found.is_native else type


def copy_own_events(archetype: Export, instance: Export) -> None:
    """An event that a C++ constructor binds to the object itself."""
    for tag in archetype.properties:
        is_event = tag.type.name.startswith("Multicast") and isinstance(tag.value, list)
        if own := is_event and [uasset.Delegate(instance, it.function) for it in tag.value if it.object is archetype]:
            instance.properties.set(tag.name, tag.type, own)


def _is_plain(workspace: Workspace, owned: Export) -> bool:
    is_component = owned.flags & DEFAULT_SUBOBJECT or workspace.reflection.is_a(owned.class_path, COMPONENT)
    return not is_component and (
        owned.tail is None or (owned.class_path == f"{ENGINE}BodySetup" and not isinstance(owned.tail, Opaque))
    )


def _copy(workspace: Workspace, owned: Export, outer: Export) -> Export:
    package, flags = (
        outer.package,
        (outer.flags | owned.flags * (owned.class_name == "BodySetup")) & Export.TRANSACTIONAL,
    )
    shown: Any = owned.tail
    tail = shown and replace(shown, guid=Guid.new("body setup"))
    copy = workspace.add_object(outer, owned.name, owned.class_path, flags, tail=tail)
    copy.entry.not_for_client, copy.entry.not_for_server = owned.entry.not_for_client, owned.entry.not_for_server
    copy.entry.inherited_instance = package.version.engine >= (5, 1) and outer is actor_holding(outer)
    classes = [owned.class_path]
    above = owned.outer
    while isinstance(above, Export):
        classes.append(above.class_path)
        above = above.outer
    package.import_object(owned.path, *classes, keep=True)
    copy_owned(workspace, owned, copy)
    return copy
