"""Finding the files in which a map keeps its actors and folders, and listing them from their headers."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from loomle_core.api import (
    Export,
    Import,
    Package,
    PackageError,
    Workspace,
    fold,
    read_registry,
    report_progress,
    uasset,
)
from loomle_level.model import descriptors

ACTORS, OBJECTS = uasset.EXTERNAL_ACTORS, uasset.EXTERNAL_OBJECTS
_PROGRESS_STEP = 500


class Listing(NamedTuple):
    """What a file's header says of the object in it."""

    package: str
    name: str
    class_path: str
    tags: dict[str, str]
    descriptor: descriptors.Descriptor | None


class _Folder(NamedTuple):
    generation: object
    stamps: dict[str, int]
    listings: dict[str, Listing | None]
    """By package name. None for a file that cannot be read."""


_folders: WeakKeyDictionary[Any, dict[str, _Folder]] = WeakKeyDictionary()


def top_export(package: Package) -> Export | None:
    """The actor or folder that an external file holds."""
    tops = [each for each in package.exports if isinstance(each.outer, Import)]
    return next((each for each in tops if each.entry.is_asset), tops[0] if tops else None)


def listing_of(name: str, release: uasset.Release, records: list[uasset.RegistryRecord]) -> Listing | None:
    if (record := next((each for each in records if ":" in each.name or "_UID_" in each.name), None)) is None:
        return None
    tags = dict(record.tags)
    descriptor = descriptors.read_descriptor(tags.pop(descriptors.TAG, ""), release)
    return Listing(name, record.name.rpartition(".")[2], record.class_path, tags, descriptor)


def listings(workspace: Workspace, map_name: str, kind: str) -> Iterator[tuple[str, Listing | None]]:
    """Each package of a map's folder, staged edits included. One whose header says nothing has no listing."""
    prefix = fold(uasset.external_folder(map_name, kind))
    unsaved = [name for name in workspace.unsaved() if _is_in(prefix, name)]
    replaced = {*unsaved, *workspace.deleted()}
    saved = _saved(workspace, prefix).items()
    staged = ((it.name, listing_of(it.name, it.version.engine, it.registry)) for it in map(workspace.read, unsaved))
    return chain((each for each in saved if each[0] not in replaced) if replaced else saved, staged)


def _is_in(prefix: str, name: str) -> bool:
    """The files of a map Town/Inn lie inside the folder of the map Town, but deeper than its own."""
    return fold(name[: len(prefix)]) == prefix and name.count("/", len(prefix)) == 2


def _saved(workspace: Workspace, prefix: str) -> dict[str, Listing | None]:
    """A header is read again only when its file has changed."""
    index = workspace.index
    known, generation = _folders.setdefault(index, {}), index.generation()
    old = known.get(prefix, _Folder(None, {}, {}))
    if old.generation != generation:
        files = sorted(each for each in index.files_after(0) if _is_in(prefix, each[0]))
        new = _Folder(generation, {file.rpartition(".")[0]: stamp for file, stamp, _ in files}, {})
        for done, (name, stamp) in enumerate(new.stamps.items()):
            if done and not done % _PROGRESS_STEP:
                report_progress("Listing actors", done, len(files))
            new.listings[name] = old.listings[name] if old.stamps.get(name) == stamp else _read(workspace, name)
        known[prefix] = new
    return known[prefix].listings


def _read(workspace: Workspace, name: str) -> Listing | None:
    try:
        with open(workspace.project.mounts.file_of(name) or "", "rb", buffering=0) as stream:
            version, records = read_registry(stream)
    except (PackageError, OSError):
        return None
    return listing_of(name, version.engine, records)
