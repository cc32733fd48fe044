"""Where the learner notes what one package shows."""

import re
from collections.abc import Sequence
from typing import TypeGuard

from ...package import Import, Ref, RegistryRecord
from ..catalog.facts import Fact
from ..model import Definition, EnumEntry, Function, Kind, Origin, Property, Subobject
from ..types import Type

Member = Property | Function | EnumEntry | Subobject

ORIGIN = Origin("learned")

_NATIVE_PATH = re.compile(r"(/Script/\w+\.|/Engine/[\w/]+\.)?\w+(:\w+)?", re.ASCII)
_IMPORTED_KINDS: dict[str, Kind] = {"Class": "class", "ScriptStruct": "struct", "Enum": "enum"}
_ART = re.compile(
    "Texture|Material|StaticMesh|SkeletalMesh|Skeleton|PhysicsAsset|Sound|MetaSound|Font|AnimSequence|AnimMontage"
    "|AnimComposite|PoseAsset|BlendSpace|AimOffset|Niagara|Particle|LevelSequence|MapBuildData|World$|ObjectRedirector"
    "|ControlRig|IKR|Paper|Groom|GeometryC|Landscape|HLOD|PCG"
)


def is_worth_learning(package_name: str, asset_class: str = "") -> bool:
    """False for art, maps and external actors: they are large, and show little that Blueprints use."""
    return not _ART.match(asset_class) and "/__External" not in package_name


def imported_kind(item: Import) -> Kind | None:
    """The first releases kept structs and enums inside classes, as in `Object:Vector`. Those paths are gone."""
    is_type = item.class_package == "/Script/CoreUObject" and not (item.outer and item.outer.outer)
    return _IMPORTED_KINDS.get(item.class_name) if is_type else None


def path_of(observation: Sequence[Fact]) -> str:
    assert isinstance(observation[0].item, Definition)
    return observation[0].item.path


def is_native(ref: Ref) -> TypeGuard[Import]:
    return isinstance(ref, Import) and ref.path.startswith("/Script/")


def native_parent_in(records: Sequence[RegistryRecord]) -> str:
    """The native class that a Blueprint derives from. A child of another Blueprint need not import it."""
    typed = next((each.tags["NativeParentClass"] for each in records if "NativeParentClass" in each.tags), "")
    return typed.partition("'")[2].strip("'\"")


class ObservationLog:
    """Each observation is a type's own Fact followed by members that were seen together, in their order."""

    def __init__(self) -> None:
        self.observations: list[list[Fact]] = []

    def note(self, path: str, kind: Kind, *members: Member, scoped: bool | None = None, **meta: str) -> None:
        """Record an observation of a native type, and ignore any other. Before 5.4 a type may have a bare name."""
        if _NATIVE_PATH.fullmatch(path) and (not path.startswith("/Engine/") or (members and kind == "class")):
            heading = Definition(path, kind, ORIGIN, meta=meta, scoped=scoped)
            self.observations.append([Fact(heading), *map(Fact, members)])

    def note_ancestor(self, path: str, ancestor: str, kind: Kind = "class") -> None:
        if path != ancestor and ancestor.startswith("/Script/") and ancestor != "/Script/CoreUObject.Object":
            self.note(path, kind, IsA=ancestor)

    def note_entry(self, enum: Type, stored: str) -> None:
        """Record an enum entry, given as a tag stores it."""
        scope, _, name = stored.rpartition("::")
        if name != "None" or scope:
            meta = {"Namespaced": ""} if scope and enum.kind == "byte" else {}  # an `enum class` has tags of its own
            self.note(enum.target, "enum", EnumEntry(name), scoped=bool(scope), **meta)
