"""What the Editor saves with a new asset. Expected values are those of real files."""

import pytest

from loomle_core.api import Package
from loomle_core.project.new_objects import check_objects
from tests.asset.making import BLUEPRINT, STATE_TREE, create, empty_project


def class_tail(package):
    return next(each for each in package.exports if each.class_name.endswith("GeneratedClass")).tail


@pytest.mark.parametrize(
    ("release", "entry", "flags"),
    [
        ("4.27", "blueprint", 0x840814),
        ("4.27", "function_library", 0x40010),
        ("5.2", "interface", 0x44000),
        ("5.3", "interface", 0x44800),
    ],
)
def test_a_class_has_the_flags_of_its_release(tmp_path, release, entry, flags):
    assert class_tail(create(empty_project(tmp_path, release), "/Game/New", BLUEPRINT, entry)).flags == flags


@pytest.mark.parametrize(
    ("parent", "flags", "config"),
    [
        ("HUD", 0x840A0C, "Game"),
        ("BTTask_BlueprintBase", 0x40800, "Game"),
        ("GameplayEffect", 0x840800, "Engine"),
        ("Border", 0xA40800, "Engine"),  # as the real Blueprints of other widgets have
    ],
)
def test_a_class_takes_flags_and_config_from_its_parent(tmp_path, parent, flags, config):
    saved = create(empty_project(tmp_path, "5.5"), "/Game/New", BLUEPRINT, "blueprint", f'ParentClass: "{parent}"')
    assert (class_tail(saved).flags, class_tail(saved).config) == (flags, config)


@pytest.mark.parametrize(
    ("release", "path"),
    [
        ("4.25", "Engine.CameraShake"),
        ("4.26", "Engine.MatineeCameraShake"),
        ("5.0", "GameplayCameras.MatineeCameraShake"),
        ("5.3", "GameplayCameras.LegacyCameraShake"),
        ("5.5", "EngineCameras.LegacyCameraShake"),
    ],
)
def test_a_camera_shake_has_the_parent_of_its_release(tmp_path, release, path):
    parent = f"ParentClass: {path.partition('.')[2]}"
    saved = create(empty_project(tmp_path, release), "/Game/New", BLUEPRINT, "blueprint", parent)
    assert class_tail(saved).super.path == f"/Script/{path}"
    assert bool(class_tail(saved).flags & 0x800000) == (release >= "4.27")  # HasInstancedReference: it has a pattern


def test_an_animation_blueprint_lives_in_a_mesh_and_names_the_module_of_its_pins(tmp_path):
    session, skeleton = empty_project(tmp_path), Package.new("/Game/SK", (5, 6))
    skeleton.add_export("SK", "/Script/Engine.Skeleton", flags=0xB)
    (tmp_path / "Content/SK.uasset").write_bytes(skeleton.to_bytes())
    cls = "/Script/Engine.AnimBlueprint"
    saved = create(session, "/Game/ABP", cls, "animation_blueprint", 'TargetSkeleton: "/Game/SK"')
    assert (class_tail(saved).flags, class_tail(saved).within.name) == (0x840008, "SkeletalMeshComponent")
    root = next(each for each in saved.exports if each.class_name == "AnimGraphNode_Root")
    assert "OptionalPinFromProperty(/Script/BlueprintGraph)" in str(root.properties.tag("ShowPinForProperties").type)


@pytest.mark.parametrize(("release", "marker"), [("5.7", None), ("5.8", 1)])
def test_a_state_tree_says_that_it_needs_no_upgrade(tmp_path, release, marker):
    saved = create(empty_project(tmp_path, release), "/Game/ST", STATE_TREE, "state_tree")
    tree = next(each for each in saved.exports if each.name == "ST")
    assert tree.properties.get("CustomAssetSavedVersion") == marker


def test_a_material_instance_of_4_27_has_its_guids_and_no_tail(tmp_path):
    cls, parent = "/Script/Engine.MaterialInstanceConstant", "Parent: \"Material'/Engine/M.M'\""
    saved = create(empty_project(tmp_path, "4.27"), "/Game/MI", cls, "material_instance", parent)
    instance = next(each for each in saved.exports if each.name == "MI")
    assert {"ParameterStateId", "LightingGuid"} <= {tag.name for tag in instance.properties}
    assert saved.source.read_properties(instance).tail_start == len(saved.source.raw(instance))


@pytest.mark.parametrize(("outer", "is_reported"), [("Engine.Level", True), ("MovieScene.MovieScene", False)])
def test_an_actor_that_a_sequence_spawns_needs_no_guid(outer, is_reported):
    package = Package.new("/Game/Bare", (5, 5))
    package.add_export("Hero", "/Script/Engine.SkeletalMeshActor", package.add_export("Outer", f"/Script/{outer}"))
    assert any("ActorGuid" in each.message for each in check_objects(None, package)) == is_reported
