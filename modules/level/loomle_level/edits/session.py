"""The actors that one Patch changes, and the headers that must follow them."""

from typing import NamedTuple

from loomle_core.api import Export, Guid, Package, SalError, refs_in, uasset
from loomle_level.model import descriptors
from loomle_level.model.actors import Actor, Component
from loomle_level.model.bounds import corners_of
from loomle_level.model.level import Level
from loomle_level.model.transforms import IDENTITY, Transform

_ALL_DESCRIPTORS = "ActorsMetaData"
_ACTOR_ORDER = "RootComponent ActorGuid ActorLabel FolderPath FolderGuid Tags InstanceComponents"
ACTOR_ORDER = (*_ACTOR_ORDER.split(), "BlueprintCreatedComponents")
_COMPONENT_ORDER = "AttachParent AttachSocketName RelativeLocation RelativeRotation RelativeScale3D Mobility"
COMPONENT_ORDER = (*_COMPONENT_ORDER.split(), "UCSSerializationIndex", "bNetAddressable", "CreationMethod")


class _Before(NamedTuple):
    transform: Transform | None
    references: list[Guid]
    tags: list[str] | None


class Editing:
    def __init__(self, level: Level) -> None:
        self.level = level
        self.has_changed_actors = False
        self.with_new_class: set[Actor] = set()
        self.reshaped: set[Actor] = set()
        """Those whose size may have changed. `conclude` leaves in it only what it could not measure."""
        self._before: dict[Actor, _Before] = {}

    def open(self, subject: Actor | Component) -> Export:
        """The export to change. Call it before each change."""
        actor = subject if isinstance(subject, Actor) else subject.actor
        if actor.file and actor not in self._before:
            self.level.workspace.edit(actor.file)
            record = _record(actor.package)
            if descriptors.TAG in record.tags and not descriptor_in(actor.package):
                message = f"The descriptor of {actor.label} has a layout that is not known."
                raise SalError("validation.package_unwritable", message, suggestion="Resave the actor in the Editor.")
            actor.listing = None
            self._before[actor] = self._state_of(actor)
        return subject.export

    def _state_of(self, actor: Actor) -> _Before:
        tags = actor.get("Tags")
        return _Before(actor.root.transform if actor.root else None, self._references(actor), tags and list(tags))

    def open_to_move(self, actor: Actor) -> None:
        """What hangs from an actor moves with it, and each descriptor holds a place in the world."""
        for each in self.level.below(actor) if self.level.is_external else ():
            if each.file and each is not actor and each.root and each.root.transform is None:
                message = f"{each.label} hangs from a socket, so only the Editor can tell where it would end up."
                raise SalError("capability.operation_unavailable", message, suggestion="Detach it first.")
            self.open(each)

    def enlist(self, actor: Actor, original: Actor | None = None) -> None:
        """Take in a new actor. A copy starts with the descriptor of its `original`."""
        level, self.has_changed_actors = self.level, True
        level.actors[actor.name.lower()] = actor
        if actor.file:
            start = self._before.get(original) if original else _Before(IDENTITY, [], None)
            self._before[actor] = start or self._state_of(original or actor)
        else:
            level.tail.actors.append(actor.export)

    def reference(self, subject: Actor | Component, package: Package) -> Export | uasset.Ref:
        """How a package of this map points to it."""
        export, actor = subject.export, subject if isinstance(subject, Actor) else subject.actor
        if export.package is package:
            return export
        if package is self.level.package:
            message = f"The map's own file cannot point to {subject.label}, which is saved in another."
            raise SalError("capability.operation_unavailable", message, suggestion="Set it in the Editor.")
        outers = [actor.class_path] * (subject is not actor) + ["/Script/Engine.Level", "/Script/Engine.World"]
        found = package.import_object(export.path, export.class_path, *outers)
        for each in (found, found.outer)[: len(outers) - 1] if actor.file else ():
            each.package_name = actor.file  # type: ignore[union-attr]
        if actor.file:
            package.import_object(actor.file)
        return found

    def conclude(self) -> None:
        for actor, before in self._before.items():
            if self.level.actors.get(actor.name.lower()) is actor:
                self._describe(actor, before)
        if self.has_changed_actors and any(_ALL_DESCRIPTORS in each.tags for each in self.level.package.registry):
            # The Editor also saves maps without this cache.
            for record in self.level.package.registry:
                record.tags.pop(_ALL_DESCRIPTORS, None)

    def _references(self, actor: Actor) -> list[Guid]:
        named = (self.level.actor_at(ref) for export in actor.package.exports for ref in refs_in(export.to_read))
        return list(dict.fromkeys(each.guid for each in named if each and each is not actor))

    def _describe(self, actor: Actor, before: _Before) -> None:
        record, descriptor = _record(actor.package), descriptor_in(actor.package)
        if label := actor.get("ActorLabel"):
            record.tags["ActorLabel"] = label
        if actor in self.with_new_class:
            record.class_path = actor.class_path if "/" in record.class_path else actor.export.class_name
            if old_class := record.tags.get(descriptors.CLASS_TAG):
                native = actor.cls.native_path
                record.tags[descriptors.CLASS_TAG] = native if "/" in old_class else uasset.short_name(native)
        if descriptor is None:
            return
        descriptor.guid, descriptor.label = actor.guid, label or descriptor.label
        if actor in self.with_new_class:
            cls = actor.cls
            descriptor.classes = descriptors.packed_classes(descriptor.release, cls.blueprint_path, cls.native_path)
        descriptor.folder = actor.get("FolderGuid", uasset.NO_GUID)
        if not self.level.uses_folder_objects:
            descriptor.folder_path = actor.get("FolderPath", "None")
        if actor.get("Tags") != before.tags and descriptor.release >= (5, 1):
            has_deltas = descriptor.release >= descriptors.OLDEST_WITH_DELTAS
            descriptor.tags = actor.get("Tags") if has_deltas else actor.tags
        if (parent := actor.parent) or not (actor.root and actor.root.get("AttachParent")):
            descriptor.parent = parent.guid if parent else uasset.NO_GUID
        now = self._references(actor)
        for listed in (descriptor.references, descriptor.editor_references):
            listed[:] = [each for each in listed if each in now or each not in before.references]
        known = (*descriptor.references, *descriptor.editor_references, *before.references)
        descriptor.references += [each for each in now if each not in known]
        old = before.transform or descriptor.transform
        if (new := actor.transform) != before.transform:
            if old is None or new is None:
                message = f"World Partition needs the place of {actor.label}, which a socket or a missing parent hides."
                raise SalError("capability.operation_unavailable", message, suggestion="Do this in the Editor.")
            descriptor.move(old, new)
        if actor in self.reshaped and new:
            corners, is_whole = corners_of(actor)
            if corners:
                descriptor.enclose(corners if is_whole else corners + descriptor.corners(new), new)
            if is_whole:
                self.reshaped.remove(actor)
        record.tags[descriptors.TAG] = descriptors.descriptor_text(descriptor)


def _record(package: Package) -> uasset.RegistryRecord:
    return next(iter(package.registry), uasset.RegistryRecord("", ""))


def descriptor_in(package: Package) -> descriptors.Descriptor | None:
    return descriptors.read_descriptor(_record(package).tags.get(descriptors.TAG, ""), package.version.engine)
