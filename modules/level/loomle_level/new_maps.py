"""Creating an empty map, with what the Editor's own has: World Settings, the builder brush and an empty BSP."""

import math
from collections.abc import Iterator
from struct import pack
from typing import Any

from loomle_core.api import (
    OBJECT,
    Entry,
    Export,
    Guid,
    NewAsset,
    Opaque,
    Palette,
    Request,
    SoftPath,
    array,
    asset_entry,
    enum,
    property_types,
    struct,
    uasset,
)
from loomle_level.model.classes import DEFAULT_SUBOBJECT, ENGINE
from loomle_level.model.level import PERSISTENT_LEVEL, WORLD

_CONTAINS_MAP = 0x20000
_LEVEL_REST = {4: 77, 5: 109}  # by major release
_BOOKMARKS, _HALF = 10, 128.0
# The builder brush is a cube. Each face has its normal, its texture's U and V, and the signs of its corners.
_FACES = (
    ((-1, 0, 0), (0, 1, 0), (0, 0, -1), "--- --+ -++ -+-"),
    ((0, 1, 0), (1, -0.0, 0), (0, 0, -1), "-+- -++ +++ ++-"),
    ((1, 0, 0), (0, -1, 0), (0, 0, -1), "++- +++ +-+ +--"),
    ((0, -1, 0), (-1, -0.0, -0.0), (0, 0, -1), "+-- +-+ --+ ---"),
    ((0, 0, 1), (1, 0, 0), (0, 1, 0), "-++ --+ +-+ +++"),
    ((0, 0, -1), (1, 0, 0), (0, -1, 0), "--- -+- ++- +--"),
)
_FACE_LIGHTING = pack("<2i10f", -1, -1, 32, 0, 0, 1, 0, 0, 8, 0, 1, 1)
_GRID = "/Engine/EngineMaterials/WorldGridMaterial.WorldGridMaterial"


class NewMaps(Palette):
    def entries(self, request: Request[Any]) -> Iterator[Entry]:
        yield asset_entry("asset.level", "Level", WORLD, _build, keywords="map world umap")


def _build(new: NewAsset) -> None:
    world = new.start()
    package, add = world.package, new.patch.workspace.add_object
    package.flags |= _CONTAINS_MAP
    package.registry[0].tags |= {"PrimaryAssetType": "Map", "PrimaryAssetName": package.name}
    rest = Opaque(bytes(_LEVEL_REST[package.version.engine[0]]))
    tail = uasset.LevelTail(url=("unreal", "", package.name, ""), rest=rest)
    level = add(world, PERSISTENT_LEVEL, f"{ENGINE}Level", tail=tail)
    world.tail = uasset.WorldTail(level)
    settings, tail.model = _add_settings(new, level), _add_model(new, level, "Model_0", is_cube=False)
    tail.actors = [settings, _add_builder_brush(new, level)]
    level.properties.set("Model", OBJECT, tail.model)
    level.properties.set("LevelBuildDataId", property_types.GUID, Guid.new("build data"))
    level.properties.set("WorldSettings", OBJECT, settings)


def _name_actor(actor: Export, label: str) -> Export:
    uasset.give_actor_guid(actor)
    actor.properties.set("ActorLabel", property_types.STR, label)
    return actor


def _add_settings(new: NewAsset, level: Export) -> Export:
    add = new.patch.workspace.add_object
    settings = add(level, "WorldSettings", f"{ENGINE}WorldSettings")
    module, name = "/Script/NavigationSystem", "NavigationSystemModuleConfig"
    config = add(settings, f"{name}_0", f"{module}.{name}", 0, tail=None)
    config.properties.set("bAutoSpawnMissingNavData", property_types.BOOL, True)
    system = SoftPath(module, "NavigationSystemV1")
    config.properties.set("NavigationSystemClass", struct("/Script/CoreUObject.SoftClassPath"), system)
    settings.properties.set("NavigationSystemConfig", OBJECT, config)
    settings.properties.set("BookmarkArray", array(OBJECT), [None] * _BOOKMARKS)
    return _name_actor(settings, "WorldSettings")


def _add_builder_brush(new: NewAsset, level: Export) -> Export:
    add, package = new.patch.workspace.add_object, level.package
    brush, shape = add(level, "Brush_0", f"{ENGINE}Brush"), _add_model(new, level, "Brush", is_cube=True)
    component = add(brush, "BrushComponent0", f"{ENGINE}BrushComponent", DEFAULT_SUBOBJECT | Export.TRANSACTIONAL)
    component.properties.set("Brush", OBJECT, shape)
    component.entry.inherited_instance = True
    for each in (brush, component):
        each.entry.not_for_client = each.entry.not_for_server = True
    package.import_object(f"{ENGINE}Default__Brush:BrushComponent0", component.class_path, brush.class_path, keep=True)
    store, collisions = brush.properties.set, "ESpawnActorCollisionHandlingMethod"
    store("bNotForClientOrServer", property_types.BOOL, True)
    store("Brush", OBJECT, shape)
    store("BrushComponent", OBJECT, component)
    store("bHidden", property_types.BOOL, False)
    store("SpawnCollisionHandlingMethod", enum(ENGINE + collisions), f"{collisions}::AlwaysSpawn")
    store("RootComponent", OBJECT, component)
    return _name_actor(brush, "Brush0")


def _add_model(new: NewAsset, level: Export, name: str, is_cube: bool) -> Export:
    add, half = new.patch.workspace.add_object, _HALF * is_cube
    faces = uasset.PolysTail([_face(level, *face) for face in _FACES if is_cube])
    polys = add(level, level.package.unique_name(level, "Polys"), f"{ENGINE}Polys", tail=faces)
    vectors, nodes, vertices = (pack("<2i", size, 0) for size in (12, 64, 24))
    # No leaves, the root is outside, whether it is linked, its distinct vertices, and no vertex buffer.
    rest = pack("<8i", 4, 0, 4, 0, 1, is_cube, 8 * is_cube, 0) + Guid.new(name).raw + bytes(4)
    layout = "<7d" if level.package.version.engine >= (5, 0) else "<7f"
    bounds = pack(layout, 0, 0, 0, half, half, half, math.sqrt(3 * half * half))
    tail = uasset.ModelTail(bytes(2), bounds, vectors, vectors, nodes, [], vertices, 4, polys, rest)
    return add(level, name, f"{ENGINE}Model", tail=tail)


def _face(level: Export, normal: Any, u: Any, v: Any, corners: str) -> uasset.Polygon:
    points = [pack("<3f", *(_HALF if sign == "+" else -_HALF for sign in each)) for each in corners.split()]
    material = level.package.import_object(_GRID, f"{ENGINE}Material")
    return uasset.Polygon(points[0] + pack("<9f", *normal, *u, *v), points, material=material, lighting=_FACE_LIGHTING)
