"""The rules that every map and actor file that the Editor saves obeys."""

import math
from collections import Counter
from collections.abc import Iterator

from loomle_core.api import Export, Finding, Import, Package, Workspace, uasset
from loomle_level.edits.session import descriptor_in
from loomle_level.model.actors import numbers_of, source_of
from loomle_level.model.external_files import top_export
from loomle_level.model.level import PERSISTENT_LEVEL, actor_holding, level_of
from loomle_level.model.precedents import MAP_FLAGS

_LISTS = {"InstanceComponents": ("instance",), "BlueprintCreatedComponents": ("scs", "script", "instance")}


def check_level(workspace: Workspace, package: Package) -> Iterator[Finding]:
    if not package.flags & MAP_FLAGS or package.version.engine < (4, 25):
        return
    if level := level_of(package.asset):
        yield from _check_list(level)
    elif (actor := top_export(package)) and actor_holding(actor) is actor and "ActorGuid" in actor.properties:
        yield from _check_components(actor)
        yield from _check_file(actor)


def _check_list(level: Export) -> Iterator[Finding]:
    assert isinstance(level.tail, uasset.LevelTail)
    package, listed = level.package, level.tail.actors
    settings = level.properties.get("WorldSettings")
    if len(listed) < 2 or listed[0] is not settings or not (listed[1] and listed[1].class_name == "Brush"):
        yield Finding("level.list_start", "The actors do not start with the World Settings and a brush.", level.path)
    if None in listed:
        yield Finding("level.null_actor", "The list of actors has an empty entry.", level.path)
    times = Counter(listed)
    for export in package.children(level):
        is_actor = export in times or "ActorGuid" in export.properties or "RootComponent" in export.properties
        if is_actor and times[export] != 1:
            yield Finding("level.listed_once", f"The level lists this actor {times[export]} times.", export.path)
    actors = [each for each in times if isinstance(each, Export)]
    guids = Counter(each.properties.get("ActorGuid") for each in actors)
    for actor in actors:
        guid = actor.properties.get("ActorGuid")
        if package.version.engine >= (4, 26) and (not guid or guids[guid] > 1):
            yield Finding("level.actor_guid", "The actor's Guid is missing, or another actor has it too.", actor.path)
        yield from _check_components(actor)


def _check_components(actor: Export) -> Iterator[Finding]:
    get = actor.properties.get
    if isinstance(root := get("RootComponent"), Export):
        if root.outer is not actor:
            yield Finding("level.foreign_component", "The actor's root belongs to another object.", actor.path)
        line = {root}
        while isinstance(root := root.properties.get("AttachParent"), Export) and root not in line:
            line.add(root)
        if isinstance(root, Export):
            yield Finding("level.attachment_cycle", "The actor's attachments run in a circle.", actor.path)
    for name, sources in _LISTS.items():
        for each in (each for each in get(name, ()) if isinstance(each, Export)):
            if each.outer is not actor or source_of(each) not in (
                *sources,
                "native",
            ):  # it may inherit its CreationMethod
                message = f"{name} lists {each.name}, which belongs to another actor or was made another way."
                yield Finding("level.foreign_component", message, actor.path)
            elif source_of(each) == "scs" and get(each.name) is not each:
                message = "No property of the actor holds this component. Its variable may have been renamed."
                yield Finding("level.component_not_held", message, each.path, severity="warning")


def _check_file(actor: Export) -> Iterator[Finding]:
    package, get = actor.package, actor.properties.get
    if sum(isinstance(each.outer, Import) and each.outer.name == PERSISTENT_LEVEL for each in package.exports) > 1:
        yield Finding("level.actors_in_file", "The file holds more than one actor.", actor.path)
    if (descriptor := descriptor_in(package)) is None:
        return
    root = get("RootComponent")
    parent = root.properties.get("AttachParent") if isinstance(root, Export) else None
    location = numbers_of(root.properties.get("RelativeLocation")) if isinstance(root, Export) else None
    transform = descriptor.transform
    agreements = {
        "Guid": descriptor.guid == get("ActorGuid"),
        "label": descriptor.label is None or get("ActorLabel") in (None, descriptor.label),
        "folder": descriptor.folder == get("FolderGuid", uasset.NO_GUID),
        "tags": descriptor.tags is None or get("Tags") in (None, descriptor.tags),
        "parent": bool(descriptor.parent) == bool(parent),
        "location": bool(parent) or not (location and transform) or math.dist(location, transform.location) < 0.01,
    }
    for what in (what for what, agrees in agreements.items() if not agrees):
        yield Finding("level.descriptor_differs", f"The actor and its descriptor differ in their {what}.", actor.path)
