"""What typing a value needs to know, from reflection."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from ..package import BasicContext, Export, Object, Package, PackageError, PropertyType, Release, StructMember
from ..package.export_text.context import Observed
from ..sal.diagnostics import SalError
from .authored import destination_of
from .blueprints import Part
from .hierarchy import CLASSES
from .model import OBJECT_CLASS, Definition, Kind, Property
from .types import CLASS_REFERENCES, REFERENCES, Type, short_name

if TYPE_CHECKING:
    from .facade import Reflection

CLASS_CLASS = "/Script/CoreUObject.Class"
# An asset is never of one of these classes itself, so they cannot stand in for the class of one that is out of sight.
_BASES = {"Object", "MaterialInterface", "Texture", "SoundBase", "AnimationAsset", "AnimSequenceBase", "SkinnedAsset"}
_KINDS_BY_CLASS = {"class": "class", "scriptstruct": "struct", "enum": "enum", "delegatefunction": "delegate"}


class ReflectedContext(BasicContext):
    """A TypeContext for one package. Objects are imported into a Patch's draft, and detached otherwise."""

    def __init__(self, reflection: Reflection, package: Package | None, release: Release | None = None) -> None:
        super().__init__(package)
        self.release = release or (package.version.engine if package else reflection.inputs.release)
        self.reflection = reflection
        self.unseen: list[str] = []
        """Paths that were taken on trust, since the project does not hold them."""
        self.observed: Callable[[], Observed] | None = None
        """What other saved values show. It is asked only about structs and enums that no source describes in full."""

    def definition(self, type: PropertyType, kind: Kind) -> Definition | None:
        path = type.type_path
        if path.startswith("/"):
            return self.reflection.get(path)
        # An old tag gives only the name, but its package imports a user-defined type.
        imported = (each.path for each in (self.package.imports if self.package else ()) if each.name == path)
        found = next((each for name in imported if (each := self.reflection.get(name)) and each.kind == kind), None)
        return found or self.reflection.get(self.reflection.natives.full_path(path, (kind,)))

    def members(self, struct: PropertyType) -> Sequence[StructMember] | None:
        found = self.definition(struct, "struct")
        declared = None
        if found:
            declared = self.declare([*self.reflection.properties(found.path, self.release), *self.dropped(found.path)])
        if self.observed is None or (found and self.reflection.is_complete(found.path)):
            return declared
        seen = self.observed().members.get(struct.type_name.lower(), {})
        return list((seen | {each.name: each for each in declared or ()}).values()) or None

    def dropped(self, struct: str) -> list[Property]:
        """The members that this file's release saves, and that the project's release no longer has."""
        from .catalog import dropped_members

        reflection = self.reflection
        old = dropped_members(struct, self.release, reflection.inputs.release) if struct.startswith("/Script/") else []
        return [each for each in old if not reflection.property(struct, each.name)]

    def declare(self, properties: Iterable[Property]) -> list[StructMember]:
        return [
            StructMember(
                each.name,
                self.reflection.property_type(each.type, self.release),
                _object_class(each.type),
                each.label,
                each.size,
                each.guid if each.role == "variable" else None,
            )
            for each in properties
            if each.type.is_known
        ]

    def enum_entries(self, enum: PropertyType) -> Mapping[str, str] | None:
        found = self.definition(enum, "enum")
        declared = {found.stored_entry(entry): entry.label for entry in found.entries} if found else None
        if self.observed is None or (found and found.complete):
            return declared
        return self.observed().entries.get(enum.type_name.lower(), {}) | (declared or {}) or None

    def resolve(self, path: str, class_path: str, object_class: str) -> Object | None:
        reflection = self.reflection
        if object_class == CLASS_CLASS and (found := reflection.find(path, CLASSES)):
            return reflection.reference(found.path, self.package)
        package_name = path.partition(".")[0]
        if self.package and self.package.is_own(package_name):
            return self.package.find(path)
        if reflection.assets.is_mounted(package_name):
            export = self.asset(path)
            if export is None and (known := super().resolve(path, class_path, object_class)):
                self.unseen.append(path)
                return known
            if export is None:
                near = reflection.assets.near(path)
                raise _refusal(f"there is no object {path}" + (f"; did you mean {near[0]}?" if near else ""))
            if reflection.get(export.path, Part.OUTLINE):
                return reflection.reference(export.path, self.package)
            if not export.flags & Export.PUBLIC:
                raise _refusal(f"{export.path} is private to its package")
            return reflection.refer(export.path, export.class_path, self.package)
        if known := super().resolve(path, class_path, object_class):
            return known
        if reflection.get(path, Part.OUTLINE):
            return reflection.reference(path, self.package)
        return self._unseen(path, class_path or object_class, is_named=bool(class_path))

    def class_named(self, name: str, object_class: str) -> str | None:
        return self.reflection.require(name, CLASSES).path if object_class == CLASS_CLASS else None

    def asset(self, path: str) -> Export | None:
        """An object of a mounted package, behind any redirectors."""
        for _ in range(8):
            try:
                package = self.reflection.assets.package(path.partition(".")[0])
            except SalError as error:
                raise _refusal(error.diagnostics[0].message) from error
            export = package.find(path) if package else None
            if export is None or export.class_name != "ObjectRedirector":
                return export
            path = destination_of(export) or ""
        return None

    def _unseen(self, path: str, class_path: str, is_named: bool) -> Object | None:
        """Refer to an object that cannot be looked up. Its class must be known, or Unreal would load it as null."""
        reflection, name = self.reflection, short_name(class_path)
        if path.startswith("/Script/") and not (is_named and name.lower() in _KINDS_BY_CLASS):
            raise _refusal(f"{path} is not known; if it exists, write it as Class'{path}' or ScriptStruct'{path}'")
        self.unseen.append(path)
        if name.lower() in _KINDS_BY_CLASS:
            return reflection.reference(path, self.package, _KINDS_BY_CLASS[name.lower()])
        found = reflection.find(class_path, CLASSES) if class_path else None
        cls = found.path if found else class_path
        if not cls.startswith("/") or (not is_named and (name in _BASES or (found and found.is_abstract))):
            raise _refusal(f"{path} is not in the project, so name its class, as in /Script/Engine.Material'{path}'")
        return reflection.refer(path, cls, self.package)


def _object_class(type: Type) -> str:
    held = next((each for each in (type.element, *type.inner) if each.kind in REFERENCES), None)
    if held is None:
        return ""
    return CLASS_CLASS if held.kind in CLASS_REFERENCES else held.target or OBJECT_CLASS


def _refusal(problem: str) -> PackageError:
    return PackageError("invalid_value", problem)
