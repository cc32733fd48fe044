"""A map's persistent level: its actors, wherever they are stored, and its folders."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from loomle_core.api import Export, Guid, Import, Package, SalError, Workspace, fold, sal, uasset
from loomle_level.model.actors import Actor, Component
from loomle_level.model.classes import ActorClass
from loomle_level.model.external_files import ACTORS, OBJECTS, listings, top_export
from loomle_level.model.precedents import Precedents

WORLD = "/Script/Engine.World"
PERSISTENT_LEVEL = "PersistentLevel"


def level_of(world: Export | None) -> Export | None:
    level = world.tail.level if world and isinstance(world.tail, uasset.WorldTail) else None
    return level if isinstance(level, Export) and isinstance(level.tail, uasset.LevelTail) else None


def actor_holding(ref: uasset.Ref) -> uasset.Ref:
    """The actor that an object is, or lies in."""
    while ref is not None and not (ref.outer and ref.outer.name == PERSISTENT_LEVEL):
        ref = ref.outer
    return ref


def is_builder_brush(level: Export, export: object) -> bool:
    """The Editor's own tool, which it hides."""
    listed = level.tail.actors[1:2] if isinstance(level.tail, uasset.LevelTail) else []
    return any(each is export and each and each.class_name == "Brush" for each in listed)


class Level:
    def __init__(self, workspace: Workspace, world: Export, export: Export, is_standalone: bool = False) -> None:
        """With `is_standalone`, the map is in no project, and so without its external files."""
        assert isinstance(export.tail, uasset.LevelTail)
        self.workspace, self.world, self.export, self.tail = workspace, world, export, export.tail
        self.package: Package = world.package
        self.is_external = bool(export.properties.get("bUseExternalActors"))
        self.is_partitioned = bool(export.properties.get("bIsPartitioned"))
        self.uses_folder_objects = bool(export.properties.get("bUseActorFolders"))
        self.unreadable: list[str] = []
        """External files that hold no actor that can be read. Filled in with `actors`."""
        self.precedents = Precedents(workspace)
        self._has_files = self.is_external and not is_standalone
        self.classes: dict[str, ActorClass] = {}

    def class_of(self, path: str) -> ActorClass:
        if path not in self.classes:
            self.classes[path] = ActorClass(self.workspace, path)
        return self.classes[path]

    def each_actor(self) -> Iterator[Actor]:
        """In the map's order. A Query that stops early reads no more than it needs."""
        for export in self.tail.actors:
            if isinstance(export, Export) and not is_builder_brush(self.export, export):
                yield Actor(self, export.name)
        self.unreadable = []
        for name, listing in listings(self.workspace, self.package.name, ACTORS) if self._has_files else ():
            if listing:
                yield Actor(self, listing.name, name, listing)
            elif found := self._top_of(name):
                yield Actor(self, found.name, name)
            else:
                self.unreadable.append(name)

    def _top_of(self, name: str) -> Export | None:
        with suppress(SalError):
            return top_export(self.workspace.read(name))
        return None

    @cached_property
    def actors(self) -> dict[str, Actor]:
        """By object name, in lower case."""
        return {actor.name.lower(): actor for actor in self.each_actor()}

    @cached_property
    def by_guid(self) -> dict[Guid, Actor]:
        return {actor.guid: actor for actor in self.actors.values()}

    @cached_property
    def attached(self) -> dict[Actor, list[Actor]]:
        """The actors that hang directly from each. Edits keep it up to date."""
        found: dict[Actor, list[Actor]] = {}
        for actor in self.actors.values():
            if parent := actor.parent:
                found.setdefault(parent, []).append(actor)
        return found

    def below(self, actor: Actor) -> list[Actor]:
        """The actor, and all that hangs from it."""
        found = [actor]
        for each in found:
            found += [child for child in self.attached.get(each, ()) if child is not actor]
        return found

    @property
    def settings(self) -> Actor | None:
        return self.actor_at(self.export.properties.get("WorldSettings") or next(iter(self.tail.actors), None))

    def named(self, word: str) -> list[Actor]:
        """By label, also as a path spells one; or else by object name."""
        key, actors = fold(word), self.actors.values()
        found = [actor for actor in actors if fold(actor.label) == key]
        found = found or [actor for actor in actors if fold(sal.alias_for(actor.label)) == key]
        by_name = self.actors.get(word.lower())
        return [by_name] if by_name and (not found or by_name in found) else found

    def actor_at(self, ref: Any) -> Actor | None:
        """The actor that a Ref names, or lies in."""
        holder = actor_holding(ref) if isinstance(ref, Export | Import) else None
        return self.actors.get(holder.name.lower()) if holder else None

    def component_at(self, ref: Any) -> Component | None:
        actor = self.actor_at(ref)
        is_there = actor and ref.outer is actor_holding(ref) and actor.package.child(actor.export, ref.name)
        return Component(actor, ref.name) if actor and is_there else None

    @cached_property
    def _folder_rows(self) -> dict[Guid, tuple[Guid, str]]:
        """The parent and label of each folder that is an object. A deleted one has no label."""
        rows: dict[Guid, tuple[Guid, str]] = {}
        for export in self.package.exports_of("ActorFolder".__eq__):
            get = export.properties.get
            rows[get("FolderGuid")] = get("ParentFolderGuid"), "" if get("bIsDeleted") else get("FolderLabel", "")
        for _, listing in listings(self.workspace, self.package.name, OBJECTS) if self._has_files else ():
            if listing and "FolderGuid" in (tags := listing.tags):
                label = "" if tags.get("FolderIsDeleted") == "1" else tags.get("FolderLabel", "")
                with suppress(ValueError):
                    rows[Guid.parse(tags["FolderGuid"])] = Guid.parse(tags.get("ParentFolderGuid", "0" * 32)), label
        return rows

    @cached_property
    def live_folders(self) -> list[Guid]:
        return [guid for guid, (_, label) in self._folder_rows.items() if label]

    @cached_property
    def folders(self) -> dict[Guid, str]:
        """The path of each folder object. A deleted one stands for its parent."""
        paths, rows = {}, self._folder_rows
        for guid in rows:
            line = [guid]
            while (above := rows[line[-1]][0]) in rows and above not in line:
                line.append(above)
            paths[guid] = "/".join(label for each in reversed(line) if (label := rows[each][1]))
        return paths
