"""Giving a new object what the Editor saves with every object of its class, and finding objects that lack it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from loomle_core.package import ComponentTail, Export, Guid, Opaque, Package, PackageError, Properties, Release, Version
from loomle_core.package.codec import body
from loomle_core.package.codec.stream import NameReader, Reader
from loomle_core.package.encoding import Encoder
from loomle_core.package.findings import Finding
from loomle_core.package.versions import EARLY_RELEASES, OLDEST_WRITABLE
from loomle_core.package.walk import property_lists
from loomle_core.reflection.blueprints import Part
from loomle_core.reflection.saved_classes import (
    ENDS_IN_GUID,
    UNKNOWN,
    VARIES,
    ConstantTag,
    inherits_tags,
    key_of,
    saved_classes,
    structs_in,
)
from loomle_core.reflection.types import short_name
from loomle_core.sal.diagnostics import SalError

if TYPE_CHECKING:
    from loomle_core.project.workspace import Workspace

LEARNED: Any = object()
"""As a tail: the one that real files show for the class."""
_MOST_SAMPLES = 30
# Other assets are sometimes saved without a version that all the learned ones have.
_CHECKED = frozenset(f"/Script/Engine.{name}" for name in ("ActorComponent", "Actor", "DataAsset"))


class Kind(NamedTuple):
    """A class, or the class of a default object, as the learned facts see it."""

    lineage: list[str]
    is_blueprint: bool


def kind_of(workspace: Workspace, class_path: str, flags: int = 0) -> Kind:
    facts, is_default = saved_classes(), bool(flags & Export.DEFAULT_OBJECT)
    paths = [class_path]
    if key_of(class_path, flags) not in facts.classes and not short_name(class_path).startswith(("K2Node", "EdGraph")):
        ancestors = workspace.reflection.ancestors(class_path, Part.OUTLINE)
        paths = [each.path for each in ancestors] + [each.parent for each in ancestors[-1:] if each.parent] or paths
    keys = [key_of(path, flags) for path in paths]
    at = next((at for at, key in enumerate(keys) if key in facts.classes), len(keys))
    lineage = keys[:at] + (facts.lineage(keys[at]) if keys[at:] else [])
    return Kind(lineage, not paths[min(is_default, len(paths) - 1)].startswith("/Script/"))


def add_object(
    workspace: Workspace, place: Export | Package, name: str, class_path: str, flags: int, tail: Any = LEARNED
) -> Export:
    package, outer = (place.package, place) if isinstance(place, Export) else (place, None)
    cls = workspace.reflection.reference(class_path, package)
    assert cls
    if saved_classes().has_unknown_versions(kind_of(workspace, class_path).lineage, package.version.engine):
        message = f"No real file shows the custom versions with which Unreal {package.version} saves a {cls.name}."
        hint = "Add it in the Editor, or resave this asset with Unreal 4.25 or later."
        raise SalError("capability.operation_unavailable", message, suggestion=hint)
    learned = _known_tail(workspace, class_path, package.version.engine) if tail is LEARNED else ""
    is_plain = _is_plain(body.new_tail(package.version.full_dialect, cls.name, flags))
    if is_plain and learned in (UNKNOWN, VARIES):
        raise _unknown_tail(workspace, class_path, package, learned)
    export = package.add_export(name, cls, outer, flags=flags)
    if tail is not LEARNED or is_plain:
        export.tail = _tail(export, learned) if tail is LEARNED else tail
    return export


def _is_plain(tail: object) -> bool:
    """Whether it is only what `add_export` guesses from a class's name."""
    return tail is None or tail == ComponentTail()


def _known_tail(workspace: Workspace, class_path: str, release: Release) -> str:
    facts, lineage = saved_classes(), kind_of(workspace, class_path).lineage
    tail = facts.tail(lineage, release)
    for path in lineage:
        if facts.is_seen(path):
            return _sampled_tail(workspace, path, lineage, release) if tail == UNKNOWN else tail
        known = workspace.reflection.get(path, Part.OUTLINE)
        serializes = known.serializes if known else None
        if path.startswith("/Script/") and serializes is not False:
            if serializes is None and facts.keeps_tail(lineage):
                return tail
            return _sampled_tail(workspace, path, lineage, release)
        if path == "/Script/CoreUObject.Object" or (known and known.parent == "/Script/CoreUObject.Object"):
            return "0"
    return _sampled_tail(workspace, class_path, lineage, release) if tail == UNKNOWN else tail


def _sampled_tail(workspace: Workspace, class_path: str, lineage: list[str], release: Release) -> str:
    """What an object of the class has in one of the project's own files."""
    facts, found = saved_classes(), UNKNOWN
    for name in list(workspace.index.packages_naming(short_name(class_path)))[:_MOST_SAMPLES]:
        with suppress(PackageError, SalError):
            if (saved := workspace.state(name).saved) is None:
                continue
            source, then = saved.package.source, saved.package.version.engine
            for export in source.exports:
                if export.class_path == class_path and not export.flags & Export.DEFAULT_OBJECT:
                    data = source.raw(export)[source.read_properties(export).tail_start :]
                    if any(data):
                        found = VARIES
                    elif then == release:
                        return str(len(data))
                    elif str(len(data)) == facts.tail(lineage, then):
                        return facts.tail(lineage, release)
    return found


def _tail(export: Export, learned: str) -> Any:
    data = bytes(int(learned.removesuffix(ENDS_IN_GUID)))
    if learned.endswith(ENDS_IN_GUID):
        return Opaque(data + Guid.new("tail").raw)
    # Decoded, so that a file of a preview build gets its own layout.
    dialect = Version.of_release(max(export.package.version.engine, OLDEST_WRITABLE)).dialect
    reader = Reader(data, 0, len(data), NameReader([]), {0: None}, [])
    tail = body.read_tail(dialect, reader, export.class_name, export.flags, Properties())
    is_component = saved_classes().lineage(export.class_path)[-1:] == ["/Script/Engine.ActorComponent"]
    return ComponentTail() if tail is None and is_component and "component_members" not in dialect else tail


def _unknown_tail(workspace: Workspace, class_path: str, package: Package, learned: str) -> SalError:
    name = short_name(class_path)
    if learned == VARIES:
        message, hint = f"A {name} saves data in a format that only Unreal knows.", "Add it in the Editor."
    else:
        message = f"What Unreal {package.version} saves after a {name}'s properties is not known."
        hint = (
            "Add one to any asset in the Editor and save it: Loomle learns from that file. A C++ header that declares "
            f"no Serialize also settles it. {workspace.reflection.supplier(class_path)}"
        )
    return SalError("capability.operation_unavailable", message, suggestion=hint)


def complete_objects(workspace: Workspace, package: Package) -> None:
    """Runs on every package that a Patch writes, so that no Domain can forget it."""
    facts, release, stored = saved_classes(), package.version.engine, set(package.source.exports)
    kinds: dict[tuple[object, int], Kind] = {}
    for export in package.exports:
        if export in stored and not _has_new_native_class(export):
            continue
        if (key := (export.cls, export.flags & Export.DEFAULT_OBJECT)) not in kinds:
            kinds[key] = kind_of(workspace, export.class_path, export.flags)
            _list(package, facts.versions(kinds[key].lineage, release))
        learned = facts.tail(kinds[key].lineage, release) if facts.is_seen(export.class_path) else UNKNOWN
        if learned not in (UNKNOWN, VARIES) and not export.flags & Export.DEFAULT_OBJECT and _is_plain(export.tail):
            export.tail = _tail(export, learned)
        export.properties.tags += [constant.tag() for constant in _missing_tags(export, kinds[key])]
    _list(package, facts.versions(sorted(_edited_structs(package)), release))
    list_missing_versions(workspace, package)


def _edited_structs(package: Package) -> set[str]:
    """Those in the objects that a Patch may have changed. Graph nodes have rules of their own."""
    edited = [each.properties for each in package.exports if each.is_decoded and not each.is_node]
    types = {tag.type for properties in property_lists(edited) for tag in properties}
    has_known_numbers = package.version.is_final or package.version.engine in EARLY_RELEASES
    return {key for type in types for key in structs_in(type)} if has_known_numbers else set()


def _has_new_native_class(export: Export) -> bool:
    """As a replaced Widget has."""
    original = export.package.originals.get(export) if export.is_decoded else None
    return (
        original is not None and original.class_path != export.class_path and export.class_path.startswith("/Script/")
    )


def list_missing_versions(workspace: Workspace, package: Package) -> bool:
    """Mend a file that lacks a custom version of one of its objects. Returns whether it did."""
    before = package.version
    for _, versions in list(_missing_versions(workspace, package)):
        _list(package, versions)
    return package.version is not before


def _list(package: Package, versions: dict[Guid, int]) -> None:
    for stream, number in versions.items():
        if stream not in package.version.custom:
            package.version = package.version.with_custom(stream, number)


def _missing_tags(export: Export, kind: Kind) -> list[ConstantTag]:
    if inherits_tags(export.flags, export.outer.class_name if export.outer else ""):
        return []
    tags = saved_classes().constant_tags(kind.lineage, export.package.version.engine, kind.is_blueprint)
    return [tag for tag in tags if tag.name not in export.properties]


def _kinds(workspace: Workspace, package: Package) -> Iterator[tuple[Kind, list[Export]]]:
    """The objects of engine classes, and the component templates and default objects of any."""
    groups: dict[tuple[object, int], list[Export]] = {}
    for export in package.exports:
        groups.setdefault((export.cls, export.flags & Export.DEFAULT_OBJECT), []).append(export)
    for (_, is_default), exports in groups.items():
        first = exports[0]
        if is_default and isinstance(first.cls, Export) and first.cls.super:
            parent = first.cls.super.path
            yield Kind(saved_classes().lineage(key_of(parent, first.flags)), False), exports
        elif first.class_path in saved_classes().classes or first.name.endswith("_GEN_VARIABLE"):
            yield kind_of(workspace, first.class_path, first.flags), exports


def _missing_versions(workspace: Workspace, package: Package) -> Iterator[tuple[Export, dict[Guid, int]]]:
    version = package.version
    for kind, exports in _kinds(workspace, package) if version.is_final else ():
        if not _CHECKED.intersection(kind.lineage):
            continue
        needed = saved_classes().versions(kind.lineage, version.engine, "causes")
        if missing := {stream: number for stream, number in needed.items() if stream not in version.custom}:
            yield exports[0], missing


def check_objects(workspace: Workspace, package: Package) -> Iterator[Finding]:
    facts, version = saved_classes(), package.version
    for export, missing in _missing_versions(workspace, package):
        streams = ", ".join(stream.hex for stream in missing)
        message = f"Files with a {export.class_name} list the custom version {streams}, and Unreal may misread it here."
        yield Finding(
            "package.custom_version_missing", f"{message} `loomle save {package.name}` mends that.", export.path
        )
    for kind, exports in _kinds(workspace, package) if version.is_final else ():
        learned = facts.tail(kind.lineage, version.engine)
        is_known = learned.isdigit() and facts.classes.get(exports[0].class_path, {}).get("projects", 0) > 1
        for export in exports:
            with suppress(PackageError):  # another rule reports an unreadable object
                if is_known and not export.flags & Export.DEFAULT_OBJECT and _is_shorter(export, int(learned)):
                    message = f"A {export.class_name} saves {learned} bytes after its properties, and this has fewer."
                    yield Finding("package.tail_short", f"{message} Remove it and add it again.", export.path)
                for tag in _missing_tags(export, kind):
                    if tag.is_certain:
                        message = f"It lacks {tag.name}, which the Editor always saves. Resave it in the Editor."
                        yield Finding("package.constant_tag_missing", message, export.path)


def _is_shorter(export: Export, size: int) -> bool:
    if not size or not (_is_plain(export.tail) or isinstance(export.tail, Opaque)):
        return False
    w = Encoder(export.package.version.dialect, (), (), {}).writer()
    body.write_tail(export.package.version.dialect, w, export.tail)
    return len(w.out) < size
