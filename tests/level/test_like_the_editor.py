"""What the Editor writes or refuses without being asked."""

import struct

import pytest

from loomle_core.testing import Session, copy_project, new_project
from tests.level.real_maps import actors_in, contents_of, load, target
from tests.level.replaying import current, place
from tests.level.test_placing import change_file
from tests.shared import CORPUS, needs_shared


def small_maps(folder, holding):
    files = sorted(folder.rglob("*.umap"), key=lambda file: (file.stat().st_size, file))
    return (file for file in files if holding in file.read_bytes() and not load(file).why_unwritable())


def empty_level_of(package):
    level = package.asset.tail.level
    return level.tail.rest.data, level.tail.actors[1].properties["Brush"].tail.bounds


@needs_shared
def test_a_new_map_for_unreal_4_has_the_layout_of_a_real_one(tmp_path):
    real = next(each for each in map(load, small_maps(CORPUS, b"++UE4+Release-4.2")) if each.version.engine >= (4, 25))
    session = Session(new_project(tmp_path / "Game", engine="4.27"))
    session.commit('target {domain: asset, path: "/Game/New"}', 'create {palette: "asset.level"}')
    (rest, bounds), (real_rest, real_bounds) = empty_level_of(session.saved("/Game/New")), empty_level_of(real)
    assert rest == real_rest
    assert struct.unpack("<7f", bounds) == pytest.approx(struct.unpack("<7f", real_bounds))


def events_of(actor):
    tags = ((each, tag) for each in actor.package.children(actor) for tag in each.properties)
    bound = ((each, tag) for each, tag in tags if tag.type.name == "MulticastSparseDelegateProperty")
    return {(each.name, tag.name): [(d.object is actor, d.function) for d in tag.value] for each, tag in bound}


@needs_shared
def test_a_placed_blueprint_has_its_overlaps_bound(tmp_path):
    projects = CORPUS / "projects"
    file = next(small_maps(projects, b"OnComponentBeginOverlap\0"))
    source = projects / file.relative_to(projects).parts[0]
    session = Session(copy_project(source, tmp_path / "Game"))
    name = session.project.mounts.package_of(session.root / file.relative_to(source))
    real = next(each for each in actors_in(session.saved(name)).values() if events_of(each))
    session.commit(target(name), f'Again = {{palette: "level.actor:{real.class_path}"}}', "add Again")
    ours = next(each for each in session.saved(name).exports if each.properties.get("ActorLabel") == "Again")
    assert events_of(ours) == events_of(real)


@needs_shared
def test_a_placed_timeline_is_the_real_one(tmp_path):
    source = CORPUS / "projects/VRExpPluginExample427"
    session, name = Session(copy_project(source, tmp_path / "Game")), "/Game/VirtualRealityBP/Maps/MotionControllerMap"
    real = session.saved(name).exports_of("TimelineComponent".__eq__)[0]
    (key,) = place(session, name, [real.outer])
    ours, theirs = (contents_of(each)[f".{real.name}"] for each in (current(session, name)[key], real.outer))
    assert "TheTimeline" in theirs and ours == theirs


@pytest.mark.parametrize("cls", ["/Script/Foliage.InstancedFoliageActor", "/Script/Engine.Brush"])
def test_what_the_editor_builds_can_only_be_labelled_and_filed(arena, cls):
    def change_class(package):
        actor = next(each for each in package.exports if each.properties.get("ActorLabel") == "Built")
        actor.cls = package.import_object(cls)

    arena.place(Built='Actor"')
    change_file(arena, arena.name, change_class)
    arena.refuse("validation.field_read_only", "set t.Built.location.X = 5")
    for line in ("invoke t.Built Duplicate()", "remove t.Built", 'invoke t.Built ReplaceWith(type: "PointLight")'):
        assert "only the Editor" in arena.refuse("capability.operation_unavailable", line)
    arena.commit('set t.Built.FolderPath = "Set"', 'set t.Built.ActorLabel = "Ground"')
    assert arena.stored("Ground").properties["FolderPath"] == "Set"


def test_simulating_physics_makes_a_mesh_movable(arena):
    arena.place(Crate='Cube"')
    arena.commit("set t.Crate.BodyInstance.bSimulatePhysics = true")
    assert arena.stored("Crate").properties["RootComponent"].properties["Mobility"].endswith("Movable")


def test_a_group_is_neither_moved_nor_copied_without_its_members(arena):
    arena.place(Group='Actor"')
    group = arena.stored("Group")
    group.cls = group.package.import_object("/Script/UnrealEd.GroupActor", "/Script/CoreUObject.Class")
    arena.session.project.mounts.file_of(arena.name).write_bytes(group.package.to_bytes())
    arena.session = arena.session.reopened()
    for line in ("set t.Group.location.X = 5", "invoke t.Group Duplicate()"):
        assert "members" in arena.refuse("capability.operation_unavailable", line)
    arena.commit("remove t.Group")


def test_a_smart_object_leaves_the_maps_collection_for_unreal(arena):
    def add_both(package):
        holder, seat = (next(x for x in package.exports if x.properties.get("ActorLabel") == n) for n in ("A", "Seat"))
        holder.name = "SmartObjectCollection_0"
        seat.properties["RootComponent"].cls = package.import_object("/Script/SmartObjectsModule.SmartObjectComponent")

    arena.place(A='Actor"', Seat='Actor"', Rock='Cube"')
    change_file(arena, arena.name, add_both)
    assert "smart objects" not in str(arena.commit("set t.Rock.location.X = 1").diagnostics)
    assert "smart objects" in str(arena.commit("set t.Seat.location.X = 1").diagnostics)
