"""Real maps in throwaway projects, and their actors as plain data that no code of the Domain has touched."""

import csv
import shutil
from functools import cache

from loomle_core.api import Export, Import, Package, Properties, export_text, uasset
from loomle_core.testing import Session, new_project
from tests.shared import CORPUS

SAMPLES = CORPUS / "samples"
# What the Editor derives or renews by itself.
MASKED = {
    *("ActorGuid", "LightGuid", "OriginalLightGuid", "MapBuildDataId", "bStaticLightingBuiltGUID"),
    *("StaticMeshDerivedDataKey", "StaticMeshImportVersion", "StreamingTextureData", "VisibilityId"),
    *("MaterialStreamingRelativeBoxes", "CachedBounds", "PreviewShadowMapChannel", "BookmarkArray", "BookMarks"),
}
# What it writes when it registers a component, or spawns an actor of some classes.
ON_REGISTERING = {
    *("AreaClass", "AreaClassOverride", "bUseSystemDefaultObstacleAreaClass", "ArrowColor", "MaterialLifetimePtr"),
    *("SpawnCollisionHandlingMethod", "UCSModifiedProperties", "WalkableFloorZ"),
}
# What no writer could know. docs/evidence.md gives the rates without these too.
UNKNOWABLE = {
    *("InstancingRandomSeed", "LightingGuid", "DebugColor"),  # random
    *("CurrentDrawSize", "bRedrawRequested", "OldPosition", "bOldPositionValid"),  # left by the last tick
    *("EndTickGroup", "InitialRelativeTransform"),  # worked out by C++ code on registering
}


def load(file, name="/Game/Map"):
    package = Package.from_bytes(file.read_bytes(), name)
    return Package.from_bytes(file.read_bytes(), package.identity.name) if package.identity.name[0] == "/" else package


@cache
def sample_rows():
    """By sample: its repository, its commit, and where it lay."""
    with open(SAMPLES / "index.tsv", encoding="utf-8", newline="") as index:
        return {row[0]: tuple(row[1:4]) for row in csv.reader(index, delimiter="\t")}


def project_with(folder, release, files):
    """A project that holds each file under its package name."""
    session = Session(new_project(folder, engine="{}.{}".format(*release)))
    for name, file in files.items():
        place = session.project.mounts.new_file(name, file.suffix)
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, place)
    return session


def alone(folder, file):
    """A map in a project of its own: the session, and the map's package name."""
    package = load(file)
    name = package.name if package.name.startswith("/Game/") else "/Game/Map"
    return project_with(folder, package.version.engine, {name: file}), name


def whole_map(folder, sample):
    """One of the maps that come with all their external files."""
    content = SAMPLES / "external-actors/maps" / sample / "Content"
    files = {f"/Game/{each.relative_to(content).with_suffix('').as_posix()}": each for each in content.rglob("*.u*")}
    name = next(name for name, file in files.items() if file.suffix == ".umap")
    return project_with(folder, load(files[name]).version.engine, files), name


def target(name):
    return f'target {{domain: level, asset: "{name}"}}'


def actors_in(package):
    """By name, found by what is stored for them and not by the level's list."""
    inside = (each for each in package.exports if each.outer and each.outer.name == "PersistentLevel")
    marks = ("ActorGuid", "ActorLabel", "RootComponent", "NavigationSystemConfig")
    script = next((each.properties.get("LevelScriptActor") for each in package.exports_of("Level".__eq__)), None)
    return {each.name: each for each in inside if each is script or any(mark in each.properties for mark in marks)}


def is_builder_brush(actor):
    """Unlike a brush that shapes the level, it neither adds nor subtracts."""
    return bool(actor.properties.get("bNotForClientOrServer")) and "BrushType" not in actor.properties


def value_of(value, type, own):
    """An object of the map is named from its actor on, and the actor itself is `own`."""
    if isinstance(value, Export | Import):
        _, found, rest = value.path.partition(":PersistentLevel.")
        actor, _, inner = rest.partition(".")
        return f"{'own' if actor == own else actor}.{inner}" if found else value.path
    if isinstance(value, Properties):
        return {(tag.name, tag.index): value_of(tag.value, tag.type, own) for tag in value}
    if isinstance(value, uasset.Delegate):
        return value.object and value_of(value.object, type, own), value.function
    if isinstance(value, list) and type.name.startswith("Multicast"):
        return [value_of(each, type, own) for each in value]
    if isinstance(value, list) and type.name == "ArrayProperty":
        return [value_of(each, type.element, own) for each in value]
    return round(value, 3) + 0.0 if isinstance(value, float) else export_text(value, type)


def contents_of(actor, masked=MASKED):
    """By path inside the actor: the class, flags and tags of each export."""
    found = {}
    for each in actor.package.subtree(actor):
        tags = {
            tag.name: value_of(tag.value, tag.type, actor.name) for tag in each.properties if tag.name not in masked
        }
        entry = each.entry
        flags = each.flags, entry.not_for_client, entry.not_for_server, entry.inherited_instance
        found[each.path[len(actor.path) :]] = tags | {"(class)": each.class_path, "(flags)": flags}
    return found


def first_difference(ours, theirs):
    for path in dict.fromkeys([*theirs, *ours]):
        if path not in ours or path not in theirs:
            return f"object {path} is {'missing' if path in theirs else 'extra'}"
        for name in dict.fromkeys([*theirs[path], *ours[path]]):
            if ours[path].get(name) != theirs[path].get(name):
                return f"{path}:{name} is {ours[path].get(name)!s:.60}, not {theirs[path].get(name)!s:.60}"
    return None
