"""Placed actors and their components. Each knows its name and looks its export up, so a file opens only on need."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from loomle_core.api import Export, Guid, Package, Properties, SalError, View, fold, uasset
from loomle_level.model.classes import COMPONENT, DEFAULT_SUBOBJECT, ActorClass
from loomle_level.model.external_files import Listing, top_export
from loomle_level.model.transforms import ABSOLUTE, IDENTITY, RELATIVE, Transform, Triple, triple

if TYPE_CHECKING:
    from loomle_level.model.level import Level

SOURCES = {"SimpleConstructionScript": "scs", "UserConstructionScript": "script", "Instance": "instance"}
METHODS = {source: method for method, source in SOURCES.items()} | {"native": "Native"}


def source_of(component: Export) -> str:
    return SOURCES.get(str(component.properties.get("CreationMethod", "")).rpartition(":")[2], "native")


class Actor:
    noun = "actor"
    __slots__ = ("file", "level", "listing", "name")

    def __init__(self, level: Level, name: str, file: str = "", listing: Listing | None = None) -> None:
        self.level, self.name = level, name
        self.file = file
        """Its own package, if it has one."""
        self.listing = listing
        """What that package's header says. An edit drops it."""

    @property
    def package(self) -> Package:
        return self.level.workspace.read(self.file) if self.file else self.level.package

    @property
    def export(self) -> Export:
        export = top_export(self.package) if self.file else self.package.child(self.level.export, self.name)
        if export is None:
            raise SalError("validation.package_invalid", f"{self.package.name} does not hold the actor {self.name}.")
        return export

    def get(self, name: str, default: Any = None) -> Any:
        """A stored value, only to look at. In a Patch its Refs may be those of the saved package."""
        return self.export.to_read.properties.get(name, default)

    @property
    def path(self) -> str:
        return f"{self.level.export.path}.{self.name}"

    @property
    def guid(self) -> Guid:
        described = self.listing and self.listing.descriptor
        return described.guid if described else self.get("ActorGuid", uasset.NO_GUID)

    @property
    def id(self) -> str:
        return str(self.guid or View.guid_for(self.name))

    @property
    def label(self) -> str:
        return (self.listing and self.listing.tags.get("ActorLabel")) or self.get("ActorLabel") or self.name

    @property
    def class_path(self) -> str:
        # Up to 5.0 a header has only the class's short name.
        return listing.class_path if (listing := self.listing) and "/" in listing.class_path else self.export.class_path

    @property
    def cls(self) -> ActorClass:
        known = self.listing and self.level.classes.get(self.listing.class_path)  # a filter asks for every actor's
        return known or self.level.class_of(self.class_path)

    @property
    def folder(self) -> str:
        if described := self.listing and self.listing.descriptor:
            guid, path = described.folder, described.folder_path
        else:
            guid, path = self.get("FolderGuid"), self.get("FolderPath", "None")
        if self.level.uses_folder_objects and (guid or described):
            return self.level.folders.get(guid, "")
        return "" if path == "None" else path

    @property
    def tags(self) -> list[str]:
        described = self.listing and self.listing.descriptor
        own = described.tags if described and described.release >= (5, 1) else self.get("Tags")
        return list(self.cls.tags) if own is None else own

    @property
    def components(self) -> list[Component]:
        return [Component(self, each.name) for each in self.package.children(self.export) if self._is_component(each)]

    def _is_component(self, export: Export) -> bool:
        if "CreationMethod" in export.to_read.properties:
            return True
        known = self.level.workspace.reflection.is_a(export.class_path, COMPONENT)
        return bool(export.flags & DEFAULT_SUBOBJECT) if known is None else known

    def component(self, word: str) -> Component | None:
        """By its name, or by that of the property that holds it."""
        if (export := self.package.child(self.export, word)) and self._is_component(export):
            return Component(self, export.name)
        held = self.level.component_at(self.get(word))
        return held if held and held.actor is self and self._is_component(held.export) else None

    @property
    def root(self) -> Component | None:
        return self.level.component_at(self.get("RootComponent"))

    @property
    def parent(self) -> Actor | None:
        if described := self.listing and self.listing.descriptor:
            return self.level.by_guid.get(described.parent) if described.parent else None
        above = (root := self.root) and root.parent
        return above.actor if above and above.actor is not self else None

    @property
    def transform(self) -> Transform | None:
        """In the world. None without a root, and where that depends on a socket or a missing parent."""
        if (described := self.listing and self.listing.descriptor) and described.placement:
            return described.transform
        return root.transform if (root := self.root) else None

    @property
    def location(self) -> Triple | None:
        if (described := self.listing and self.listing.descriptor) and described.placement:
            return described.placement[4:7]  # type: ignore[return-value]
        return transform.location if (transform := self.transform) else None


@dataclass(frozen=True, slots=True)
class Component:
    noun = "component"

    actor: Actor
    name: str

    @property
    def export(self) -> Export:
        export = self.actor.package.child(self.actor.export, self.name)
        assert export
        return export

    def get(self, name: str, default: Any = None) -> Any:
        return self.export.to_read.properties.get(name, default)

    @property
    def label(self) -> str:
        return f"{self.actor.label}.{self.name}"

    @property
    def class_path(self) -> str:
        return self.export.class_path

    @property
    def source(self) -> str:
        """`native`, `scs`, `instance`, or `script` for one that a construction script made."""
        return source_of(self.export.to_read)

    @property
    def id(self) -> str:
        """The last segment of its reference."""
        part = self.actor.cls.parts.get(fold(self.name)) if self.source == "scs" else None
        return f"{part.declaring_class}#{part.guid}" if part and part.guid else self.name

    def inherited(self, name: str) -> Any:
        return self.actor.cls.inherited(self.class_path, name, self.name, self.source)

    def value(self, name: str) -> Any:
        own = self.get(name)
        return self.inherited(name) if own is None else own

    @property
    def parent(self) -> Component | None:
        return self.actor.level.component_at(self.get("AttachParent"))

    @property
    def socket(self) -> str:
        return "" if (socket := self.get("AttachSocketName", "None")) == "None" else socket

    @property
    def chain(self) -> list[Component]:
        """Itself, and all that it hangs from."""
        found = [self]
        while (above := found[-1].parent) and above not in found:
            found.append(above)
        return found

    @property
    def mobility(self) -> str:
        """Empty where it is not known."""
        return str(self.value("Mobility") or "").rpartition(":")[2]

    @property
    def relative(self) -> Transform:
        values = (self.value(name) for name in RELATIVE.values())
        return Transform(*(numbers_of(value) or usual for value, usual in zip(values, IDENTITY, strict=True)))

    def with_absolutes(self, combined: Transform, plain: Transform) -> Transform:
        """`combined`, but for the parts that it does not take from its parent."""
        return combined._replace(**{part: getattr(plain, part) for part, flag in ABSOLUTE.items() if self.value(flag)})

    @property
    def transform(self) -> Transform | None:
        *below, top = self.chain
        if top.get("AttachParent") or any(each.socket for each in below):
            return None
        world = top.relative
        for each in reversed(below):
            world = each.with_absolutes(each.relative.in_world(world), each.relative)
        return world


def numbers_of(value: object) -> Triple | None:
    return triple(tag.value for tag in value) if isinstance(value, Properties) and len(value) == 3 else None
