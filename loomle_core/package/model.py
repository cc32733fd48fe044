"""A package as objects: finding them, and changing which there are."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

from . import copying, identity, refusals, writer
from .codec.body import new_tail
from .codec.header import RegistryRecord, Thumbnail
from .codec.summary import Summary, read_summary
from .errors import MAX_FILE_SIZE, MAX_OUTER_DEPTH, PackageError, Refusal, too_large
from .legacy import Legacy, as_stored, is_legacy
from .metadata import Metadata
from .objects import Body, Export, ExportEntry, Import, Object, Ref
from .properties import Properties
from .source import Source
from .values import SoftPath
from .versions import Release, Version
from .walk import contents, leaves, replace_leaves

T = TypeVar("T")

_PATH_STEP = re.compile("[.:]")
_CLASS = "/Script/CoreUObject.Class"
_PACKAGE = "/Script/CoreUObject.Package"


class Package:
    """One .uasset or .umap. Edit by changing its objects in place, then call `to_bytes`.

    Read `exports` and `imports` freely, but add and remove through the methods.
    """

    def __init__(self, name: str, data: bytes, summary: Summary) -> None:
        self.name = name
        self.source = Source(self, data, summary)
        self.version: Version = self.source.version
        self.flags = summary.flags
        self.identity = identity.Identity.of(summary)
        self.legacy = Legacy(self) if is_legacy(self.version) else None
        unlisted = self.source.tombstones | self.legacy.hidden if self.legacy else self.source.tombstones
        self.exports: list[Export] = [export for export in self.source.exports if export not in unlisted]
        self.imports: list[Import] = list(self.source.imports)
        self.soft_packages: set[str] = set()  # to list, though no property names them
        self.rewritten: list[Export] = []  # by the latest to_bytes
        self._free_from: dict[tuple[Ref, str], int] = {}  # where unique_name resumes, until a name is given up
        self._turns = count()
        self.originals: dict[Export, Export] = {}  # in a draft
        self.memo: dict[Any, Any] = {}
        """For views that other layers cache on the package."""

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> Package:
        """Read the header's tables. `name` is the long package name, such as /Game/Props/BP_Door."""
        if len(data) > MAX_FILE_SIZE:
            raise too_large()
        return cls(name, data, read_summary(data))

    def draft(self) -> Package:
        """A copy to edit, of a package that is itself never changed."""
        copy = Package.from_bytes(self.source.data, self.name)
        copy.originals = dict(zip(copy.source.exports, self.source.exports, strict=True))
        return copy

    @classmethod
    def new(cls, name: str, engine: Release = (5, 6)) -> Package:
        """An empty package in the format of that release."""
        return cls(name, b"", identity.new_summary(name, engine))

    def to_bytes(self, *, keep_names_sorted: bool = False) -> bytes:
        """The package with its edits; without any, the very bytes it was read from.

        New names are appended, so that other objects keep their bytes. `keep_names_sorted` rewrites those if it can.
        """
        with as_stored(self):
            return writer.write(self, keep_names_sorted)

    def stored_bytes(self, export: Export) -> bytes:
        """To search or compare: an export's bytes in the file, with those of its pins where they are objects."""
        pins = self.legacy.pin_objects.get(export) if self.legacy else None
        return b"".join(map(self.source.raw, (export, *pins))) if pins else self.source.raw(export)

    def depend_on(self, value: Any) -> None:
        """Record the references of a value that is stored only as text."""
        for leaf in leaves(value):
            if isinstance(leaf, Import) and leaf in self.imports:
                leaf.keep = True
            elif isinstance(leaf, SoftPath) and leaf and not self.is_own(leaf.package):
                self.soft_packages.add(leaf.package)

    def release_decoded(self) -> None:
        """Free all that was decoded, edits included, which would otherwise wait for a full garbage collection."""
        for export in (*self.exports, *self.source.exports):
            export._body = None
        self.memo.clear()

    def why_unwritable(self) -> Refusal | None:
        return refusals.why_unwritable(self)

    @cached_property
    def registry(self) -> list[RegistryRecord]:
        return self.source.read_registry()

    @cached_property
    def metadata(self) -> Metadata:
        return Metadata(self)

    @cached_property
    def thumbnails(self) -> list[Thumbnail]:
        return self.source.read_thumbnails()

    @cached_property
    def searchable_names(self) -> dict[Ref, list[str]]:
        """Gameplay tags and row names for reference searches. Those in property values are added on writing."""
        return self.source.read_searchable_names()

    # Finding objects.

    @property
    def asset(self) -> Export | None:
        """The object that the Content Browser shows."""
        top = self.children(None)
        return (
            self.child(None, self.name.rpartition("/")[2])
            or next((export for export in top if export.flags & Export.STANDALONE and export.flags & 1), None)
            or next((export for export in self.exports if export.entry.is_asset), None)
        )

    @cached_property
    def _children(self) -> dict[Ref, dict[str, Export]]:
        children: dict[Ref, dict[str, Export]] = {}
        for export in self.exports:
            children.setdefault(export.outer, {})[export.name.lower()] = export
        return children

    def children(self, outer: Ref) -> list[Export]:
        """The exports directly inside an object, or the top-level ones for None."""
        return list(self._children.get(outer, {}).values())

    def child(self, outer: Ref, name: str) -> Export | None:
        return self._children.get(outer, {}).get(name.lower())

    @cached_property
    def _by_class(self) -> dict[Ref, dict[Export, int]]:
        groups: dict[Ref, dict[Export, int]] = {}
        for export in self.exports:
            groups.setdefault(export._cls, {})[export] = next(self._turns)
        return groups

    def exports_of(self, is_wanted: Callable[[str], object]) -> list[Export]:
        """The exports whose class name passes a test, in their order. The test runs once for each class."""
        found: dict[Export, int] = {}
        for cls, group in self._by_class.items():
            if is_wanted(cls.name if cls else "Class"):
                found |= group
        return sorted(found, key=found.__getitem__)

    def subtree(self, export: Export) -> list[Export]:
        """An export and everything inside it, outers first."""
        found = [export]
        for member in found:
            found += self.children(member)
        return found

    def find(self, path: str) -> Export | None:
        """An export by its object path, with or without the package: `BP_Door:EventGraph.K2Node_Event_0`."""
        if path.startswith("/"):
            package, _, path = path.partition(".")
            if not self.is_own(package):
                return None
        found = None
        for name in _PATH_STEP.split(path):
            if (found := self.child(found, name)) is None:
                # Graphs are named by their authors, who may use dots and colons.
                ending = f".{path.lower()}"
                named = (export for export in self.exports if ending.endswith(export.name.lower()))
                return next((export for export in named if export.path.lower() == self.name.lower() + ending), None)
        return found

    def find_import(self, path: str) -> Import | None:
        path = path.lower()
        named = (item for item in self.imports if path.endswith(item.name.lower()))
        return next((item for item in named if item.path.lower() == path), None)

    def is_own(self, package_name: str) -> bool:
        """Whether a path means this package. A file that was moved on disk still calls itself by its old name."""
        return package_name.lower() in (self.name.lower(), self.identity.name.lower())

    def soft_path(self, target: Object) -> SoftPath:
        path = SoftPath.parse(target.path)
        moved = isinstance(target, Export) and self.identity.name.startswith("/")
        return SoftPath(self.identity.name, path.asset, path.subpath) if moved else path

    def unique_name(self, outer: Ref, base: str) -> str:
        """The first of `base_0`, `base_1`, ... that is free inside `outer`."""
        taken = self._children.get(outer, {})
        number = self._free_from.get((outer, base), 0)
        while f"{base}_{number}".lower() in taken:
            number += 1
        self._free_from[outer, base] = number
        return f"{base}_{number}"

    # Changing objects.

    def import_object(self, path: str, class_path: str = _CLASS, *outer_classes: str, keep: bool = False) -> Object:
        """The Ref for an object path: one of our own exports, or an import, added with its outers if need be.

        `outer_classes` are the classes of the outers below the package, innermost first. Left out, an outer is
        taken to be a class, as the outer of a function is. A new import that nothing refers to is written only
        with `keep`.
        """
        package, *steps = _PATH_STEP.split(path)
        if not package.startswith("/") or not all(steps):
            raise PackageError("invalid_value", f"{path!r} is not an object path such as /Script/Engine.Actor.")
        if self.is_own(package):
            if (own := self.find(path)) is None:
                raise PackageError("dangling_ref", f"{path} does not exist in this package.")
            return own
        found = self.find_import(path)
        if found is None:
            outer = None
            if steps:
                outer_path = path[: -len(steps[-1]) - 1]
                guess = _CLASS if path.startswith("/Script/") else "/Script/Engine.BlueprintGeneratedClass"
                outer = self.import_object(outer_path, *(outer_classes or (guess,)))
            class_package, _, class_name = (class_path if steps else _PACKAGE).rpartition(".")
            if not class_package.startswith("/"):
                raise PackageError("invalid_value", f"{class_path!r} is not a class path such as {_CLASS}.")
            found = Import(steps[-1] if steps else package, outer, class_package, class_name)
            self.imports.append(found)
        found.keep |= keep
        return found

    def add_export(
        self,
        name: str,
        cls: Object | str,
        outer: Ref = None,
        *,
        flags: int = Export.TRANSACTIONAL,
        super: Ref = None,
        properties: Properties | None = None,
    ) -> Export:
        """Add an object, with the empty tail that its class name implies.

        `cls` is a Ref or the path of a native class. A public, standalone, top-level object is an asset and gets a
        registry record.
        """
        self._check_place(None, outer, name)
        export = Export(self, ExportEntry(name=name, flags=flags), Body(Properties(properties or ())))
        export._cls = self.import_object(cls) if isinstance(cls, str) else cls
        export.super, export._outer = super, outer
        export.tail = new_tail(self.version.full_dialect, export.class_name, flags)
        identity.set_load_flags(export)
        self._children.setdefault(outer, {})[name.lower()] = export
        self._by_class.setdefault(export._cls, {})[export] = next(self._turns)
        self.exports.append(export)
        if export.entry.is_asset:
            self.registry.append(
                RegistryRecord(name, export.class_path if self.version.ue5 > 1004 else export.class_name)
            )
        return export

    def remove_export(self, export: Export) -> None:
        """Remove an object, all inside it and their metadata. Refs to them must be gone before `to_bytes`."""
        if self.child(export.outer, export.name) is not export:
            return
        gone = self.subtree(export)
        self.metadata.drop(gone)
        identity.rename_records(self, export, None)
        del self._children[export.outer][export.name.lower()]
        self._free_from.clear()
        for member in gone:
            self._children.pop(member, None)
            del self._by_class[member._cls][member]
        members = set(gone)
        self.exports[:] = [other for other in self.exports if other not in members]

    def move(self, export: Export, outer: Ref, name: str | None = None) -> None:
        """Rename or re-parent an export; assigning its `name` or `outer` does the same. Soft paths to it follow."""
        name = export.name if name is None else name
        self._check_place(export, outer, name)
        old_path = self.soft_path(export)
        identity.rename_records(self, export, name if outer is None else None)
        del self._children[export.outer][export.name.lower()]
        self._free_from.clear()
        export._name, export._outer = name, outer
        self._children.setdefault(outer, {})[name.lower()] = export
        identity.redirect_soft_paths(self, old_path, self.soft_path(export))

    def rename(self, name: str, *, duplicate: bool = False) -> None:
        """Give the package another long name, and with `duplicate` a new identity. Its objects keep their names."""
        identity.rename_package(self, name, duplicate)

    def _check_place(self, export: Export | None, outer: Ref, name: str) -> None:
        if not name or name.lower() == "none":
            raise PackageError("invalid_value", f"An object cannot be named {name!r}.")
        for member in (export, outer):
            if isinstance(member, Export) and self.child(member.outer, member.name) is not member:
                raise PackageError("dangling_ref", f"{member.path} was removed or belongs to another package.")
        if (other := self.child(outer, name)) not in (None, export):
            raise PackageError("name_conflict", f"{other and other.path} already exists. Choose another name.")
        for _ in range(MAX_OUTER_DEPTH):
            if outer is None:
                return
            if outer is export:
                break
            outer = outer.outer
        raise PackageError("invalid_value", f"{name} cannot be inside itself, or over {MAX_OUTER_DEPTH} levels deep.")

    def copy_export(self, export: Export, outer: Ref, name: str | None = None) -> Export:
        """Copy an export and all inside it, from this package or another. Guids and links are left as they are."""
        return copying.copy_exports(self, [(export, outer, name or export.name)])[export]

    def copy_exports(self, places: Iterable[tuple[Export, Ref, str]]) -> dict[Export, Export]:
        """Copy several (export, outer, name) so that they refer to each other's copies. Returns all copies made."""
        return copying.copy_exports(self, places)

    def copy_value(self, value: T, origin: Package | None = None) -> T:
        """A deep copy for use in this package. Objects of other packages become imports."""
        return copying.copy_value(self, value, origin or self, {})

    def replace_refs(self, replacements: Mapping[Any, Ref] | Callable[[Object], Ref]) -> None:
        """Replace Refs in every export, its class and super included. This decodes the whole package."""

        def change(leaf: Any) -> Any:
            if not isinstance(leaf, Import | Export):
                return leaf
            return replacements(leaf) if callable(replacements) else replacements.get(leaf, leaf)

        for export in self.exports:
            replace_leaves(contents(export), change)
        for export in self.exports:
            export.cls, export.super, export.template = map(change, (export.cls, export.super, export.template))

    def __repr__(self) -> str:
        return f"<Package {self.name}>"
