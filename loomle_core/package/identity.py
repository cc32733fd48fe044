"""The names and ids by which a package and its objects are known, and what must follow when they change."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .codec.header import package_source
from .codec.summary import Summary, pack_streams
from .errors import PackageError
from .objects import Export
from .property_types import GUID
from .values import Guid, SoftPath
from .versions import FIRST_EARLY, NEWEST, Release, Version
from .walk import contents, replace_leaves

if TYPE_CHECKING:
    from .model import Package

_EDITOR_ONLY_CLASSES = ("Blueprint", "MetaData")
_ALWAYS_LOADED = ("Blueprint", "GeneratedClass")


@dataclass(slots=True)
class Identity:
    """What the summary says of the package itself. `name` is "None" up to 5.0."""

    name: str
    source: int
    persistent_guid: Guid
    localization_id: str

    @classmethod
    def of(cls, summary: Summary) -> Identity:
        return cls(summary.package_name, summary.source, summary.persistent_guid, summary.localization_id)


def give_actor_guid(actor: Export) -> None:
    """Before 4.26 an actor has none."""
    if actor.package.version.engine >= (4, 26):
        actor.properties.set("ActorGuid", GUID, Guid.new("actor"), before=("ActorLabel", "BlueprintCreatedComponents"))


def new_summary(name: str, engine: Release) -> Summary:
    if not FIRST_EARLY <= engine <= NEWEST:
        message = "Packages can be made for Unreal {}.{} to {}.{}, not {}.{}.".format(*FIRST_EARLY, *NEWEST, *engine)
        raise PackageError("too_old" if engine < FIRST_EARLY else "too_new", message)
    version = Version.of_release(engine)
    # With changelist 0 the Editor does not hold the saving build against the file.
    saved_by = struct.pack("<HHHI", *engine, 0, 0)
    return Summary(
        legacy=-9 if version.ue5 >= 1016 else -8 if version.ue5 else -7,
        ue4=version.ue4,
        ue5=version.ue5,
        streams=pack_streams(version),
        package_name=name if engine >= (5, 1) else "None",
        localization_id=Guid.new("package").hex,
        hierarchies_at=int(version.has_type_hierarchies),
        persistent_guid=Guid.new("package"),
        saved_by=saved_by,
        compatible=saved_by,
        source=package_source(name),
    )


def set_load_flags(export: Export) -> None:
    """Fill in the export table's booleans as the Editor does for such an object."""
    entry, class_name, outer = export.entry, export.class_name, export.outer
    engine = export.package.version.engine
    is_class = class_name.endswith("GeneratedClass") and engine >= (5, 0)
    entry.is_asset = outer is None and bool(
        export.flags & Export.PUBLIC and (export.flags & Export.STANDALONE or is_class)
    )
    is_editor_part = (
        export.is_node or class_name == "EdGraph" or (isinstance(outer, Export) and outer.entry.not_for_client)
    )
    editor_only = class_name.endswith(_EDITOR_ONLY_CLASSES) or (is_editor_part and engine < (4, 26))
    entry.not_for_client = entry.not_for_server = editor_only
    if isinstance(outer, Export):
        entry.not_always_loaded = outer.entry.not_always_loaded
    else:
        entry.not_always_loaded = entry.is_asset and not class_name.endswith(_ALWAYS_LOADED)


def rename_records(package: Package, export: Export, name: str | None) -> None:
    """Rename a top-level export's registry record and thumbnail, or drop them when `name` is None."""
    if export.outer is not None:
        return
    tables: tuple[list[Any], ...] = package.registry, package.thumbnails
    for table in tables:
        for record in [record for record in table if record.name.lower() == export.name.lower()]:
            if name is None:
                table.remove(record)
            else:
                record.name = name


def redirect_soft_paths(package: Package, old: SoftPath, new: SoftPath) -> None:
    """Make the package's soft paths to one of its objects, or to anything inside it, follow that object."""
    prefix = str(old)[len(old.package) :].lower()

    def follow(leaf: Any) -> Any:
        if not isinstance(leaf, SoftPath) or not package.is_own(leaf.package):
            return leaf
        inside = str(leaf)[len(leaf.package) :]
        rest = inside[len(prefix) :]
        if not inside.lower().startswith(prefix) or rest[:1] not in ("", ".", ":"):
            return leaf
        if rest and new.asset:
            rest = ("." if new.subpath else ":") + rest[1:].replace(":", ".")
        return SoftPath.parse(f"{new}{rest}")

    source = package.source
    if source.dialect.ue5 >= 1008:
        stored = any(follow(path) is not path for path in source.soft_paths)
    else:
        stored = any(map(package.is_own, source.soft_packages)) or any(
            package.is_own(name.partition(".")[0]) for name in source.name_entries if "." in name
        )
    for export in package.exports:
        if stored or export.is_decoded:
            replace_leaves(contents(export), follow)
    if package.metadata.in_header:
        replace_leaves(package.metadata.table, follow)


def rename_package(package: Package, name: str, duplicate: bool) -> None:
    redirect_soft_paths(package, SoftPath(package.name), SoftPath(name))
    package.name, identity = name, package.identity
    identity.source = package_source(name)
    if identity.name != "None":
        identity.name = name
    if duplicate:
        identity.persistent_guid, identity.localization_id = Guid.new("package"), Guid.new("package").hex
