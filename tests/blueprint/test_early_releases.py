"""Blueprints of 4.19 to 4.24, in which each field is an export."""

import struct
from contextlib import nullcontext
from dataclasses import replace

import pytest

from loomle_blueprint.edits.templates import add_template
from loomle_core.api import Export, Package, Properties, SalError, uasset
from loomle_core.api import struct as struct_type
from loomle_core.package.codec.summary import pack_streams
from loomle_core.package.identity import new_summary
from loomle_core.package.versions import EARLY_RELEASES, STREAMS, Version, release_streams
from loomle_core.project.new_objects import complete_objects
from loomle_core.testing import Session, new_project
from tests.blueprint.editing import Edited, add
from tests.shared import needs_shared

NAME = "/Game/BP_Early"
SOME = pytest.mark.parametrize("release", [(4, 19), (4, 22), (4, 24)], ids=str)


def early_package(release, is_dated=True):
    ue4 = 516 if release < (4, 21) else 517 if release < (4, 24) else 518
    version = Version(ue4, 0, {STREAMS[name]: number for name, number in release_streams(release).items()})
    saved_by = struct.pack("<HHHI", *(release if is_dated else (0, 0)), 0, 0)
    summary = replace(new_summary(NAME, (4, 25)), ue4=ue4, streams=pack_streams(version), saved_by=saved_by)
    return Package(NAME, b"", summary)


def early_class(release, *fields, is_read=False):
    """A saved class, whose function `Use` reads the first field if `is_read`."""
    package = early_package(release)
    package.add_export("BP_Early", "/Script/Engine.Blueprint", flags=0xB)
    cls = package.add_export("BP_Early_C", "/Script/Engine.BlueprintGeneratedClass", flags=9)
    function = package.add_export("Use", "/Script/CoreUObject.Function", cls, flags=Export.PUBLIC)
    cls.tail.children, cls.tail.functions = [function], [("Use", function)]
    uasset.write_fields(cls, fields)
    if is_read:
        function.tail.bytecode.parts = [b"\x01", package.child(cls, fields[0].name), b"\x53"]
    return cls


def resaved(cls):
    return Package.from_bytes(cls.package.to_bytes(), NAME).find(cls.path)


def field(name, kind="Int", *inner):
    return uasset.StructField(f"{kind}Property", name, metadata={"Category": "Default"}, flags=5, inner=list(inner))


def members(cls):
    return [(each.name, each.class_name) for each in resaved(cls).tail.children]


@pytest.mark.parametrize("release", EARLY_RELEASES[:-1], ids=str)
def test_a_file_that_names_no_engine_is_dated_by_its_versions(release):
    assert early_package(release, is_dated=False).version.engine == release


@SOME
def test_fields_read_back(release):
    fields = [field("Hits"), field("Scores", "Map", field("Scores", "Name"), field("Scores_Value"))]
    assert uasset.read_fields(resaved(early_class(release, *fields))) == fields


@SOME
def test_a_renamed_field_takes_its_inner_fields_and_its_code_along(release):
    cls = early_class(release, field("Scores", "Map", field("Scores", "Name"), field("Scores_Value")), is_read=True)
    uasset.rename_field(cls, "scores", "Points")
    function, points = resaved(cls).tail.children
    assert [each.name for each in points.package.subtree(points)] == ["Points", "Points", "Points_Value"]
    assert points in function.tail.bytecode.parts


@SOME
def test_a_removed_field_goes_unless_compiled_code_reads_it(release):
    cls = resaved(early_class(release, field("Hits"), field("Spare"), is_read=True))
    uasset.write_fields(cls, [field("Hits", "Float")])
    assert members(cls) == [("Use", "Function"), ("Hits", "FloatProperty"), ("RemovedField_0", "IntProperty")]


@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_field_can_take_the_name_of_a_function_that_is_only_in_the_class(is_renamed):
    cls = early_class((4, 22), field("Hits"))
    uasset.rename_field(cls, "Hits", "Use") if is_renamed else uasset.write_fields(cls, [field("Use")])
    assert members(cls) == [("RemovedFunction_0", "Function"), ("Use", "IntProperty")]
    assert [name for name, _ in cls.tail.functions] == ["RemovedFunction_0"]


def with_component(folder, release, class_path, **values):
    cls = early_class(release)
    with Session(new_project(folder, engine="5.4")).workspace(patching=True) as workspace:
        template = add_template(workspace, cls, "Part_GEN_VARIABLE", class_path, Export.PUBLIC)
        template.properties = Properties.of(**values)
        complete_objects(workspace, cls.package)
    return template


# Read from BP_Tile in Git-It-Hub-Ye/UE4-FPSTestingGrounds (4.19) and in mothra42/TestingGrounds (4.24), and from
# SuperGrid_DynamicStairs (4.21). Each of them lists version 2 of the mobile stream.
@pytest.mark.parametrize(
    ("release", "kind", "editors"),
    [
        ((4, 19), "HierarchicalInstanced", (0, 64, 0, 40, 0)),
        ((4, 21), "Instanced", (0, 0, 64, 0)),
        ((4, 24), "HierarchicalInstanced", (0, 0, 64, 0, 64, 0)),
    ],
)
def test_an_instanced_mesh_has_the_data_of_its_release(tmp_path, release, kind, editors):
    mesh = with_component(tmp_path, release, f"/Script/Engine.{kind}StaticMeshComponent")
    assert mesh.tail.data == struct.pack(f"<{len(editors)}i", *editors)
    assert resaved(mesh).package.version.stream("Mobile") == 2


@pytest.mark.parametrize(
    ("release", "cls"),
    [((4, 20), "Engine.InstancedStaticMeshComponent"), ((4, 23), "HeadMountedDisplay.MotionControllerComponent")],
)
def test_a_component_that_no_file_of_the_release_shows_is_refused(tmp_path, release, cls):
    with pytest.raises(SalError, match=r"Unreal 4\.2. saves"):
        with_component(tmp_path, release, f"/Script/{cls}")


def test_a_struct_brings_its_custom_versions(tmp_path):
    cls = early_class((4, 22))
    package = cls.package
    package.version = package.version.without_streams({"Render"})
    package = resaved(cls).package
    package.asset.properties.set("Look", struct_type("/Script/Engine.PostProcessSettings"), Properties())
    with Session(new_project(tmp_path, engine="4.22")).workspace(patching=True) as workspace:
        complete_objects(workspace, package)
    assert package.version.stream("Render") == 28


@pytest.mark.parametrize(("engine", "has_them"), [("4.21", False), ("4.24", True)])
def test_a_project_has_only_what_its_engine_had(tmp_path, engine, has_them):
    with Session(new_project(tmp_path, engine=engine)).workspace() as workspace:
        reflection = workspace.reflection
        assert bool(reflection.get("/Script/Engine.SkyAtmosphereComponent")) == has_them
        assert bool(reflection.function("/Script/Engine.GameplayStatics", "GetActorOfClass")) == has_them
        assert reflection.get("/Script/MassActors.MassAgentComponent") is None
        with nullcontext() if has_them else pytest.raises(SalError, match=r"only from Unreal 4\.22"):
            reflection.parse_pin_type("map<name, int64>")


def test_reparenting_updates_the_tag_that_names_the_parents_package(tmp_path):
    session = Session(new_project(tmp_path, engine="4.25"))
    for name in "AB":
        session.patch(
            f'target {{domain: asset, path: "/Game/{name}"}}', 'create {palette: "asset.blueprint"}', save=True
        )
    package = session.saved("/Game/A")
    package.registry[0].tags["ParentClassPackage"] = "/Script/Engine"
    session.project.mounts.file_of("/Game/A").write_bytes(package.to_bytes())
    session.commit('target {domain: blueprint, asset: "/Game/A"}', 'set t.ParentClass = "/Game/B.B_C"')
    assert session.saved("/Game/A").registry[0].tags["ParentClassPackage"] == "/Game/B"


def moved_to_unreal_5(folder, creation):
    """A project whose one asset was not resaved."""
    session = Session(new_project(folder, engine="4.27"))
    session.patch('target {domain: asset, path: "/Game/A"}', f"create {{{creation}}}", save=True)
    (folder / "Test.uproject").write_text('{"FileVersion": 3, "EngineAssociation": "5.6"}', encoding="utf-8")
    return session.reopened()


def called(package):
    calls = package.exports_of(lambda name: name.endswith(("CallFunction", "Operator")))
    return {each.properties["FunctionReference"]["MemberName"] for each in calls}


def test_code_compares_reals_in_an_unreal_4_file_of_an_unreal_5_project(tmp_path):
    session = moved_to_unreal_5(tmp_path, 'palette: "asset.blueprint"')
    code = "def IsDown(Health: float) -> bool:\\n    return Health <= 0"
    session.commit('target {domain: blueprint, asset: "/Game/A"}', f'code "{code}"')
    assert called(session.saved("/Game/A")) == {"LessEqual_DoubleDouble"}


def test_so_does_a_transition_rule(tmp_path):
    skeleton = "/Engine/Tutorial/SubEditors/TutorialAssets/Character/TutorialTPP_Skeleton"
    session = moved_to_unreal_5(tmp_path, f'palette: "asset.animation_blueprint", TargetSkeleton: "{skeleton}"')
    session.patch('target {domain: blueprint, asset: "/Game/A"}', add("t.Speed", "variable", type='"float"'))
    graph = 'target {{domain: graph, asset: "/Game/A", name: "{}"}}'.format
    session.patch(graph("AnimGraph"), 'Moves = {palette: "state_machine"}', "add Moves")
    states = (f'{name} = {{palette: "state"}}\nadd {name}' for name in ("Idle", "Walk"))
    stop = 'stop = {palette: "transition", from: Walk, to: Idle, rule: "Speed <= 10"}'
    session.commit(graph("Moves"), *states, stop, "add stop")
    assert called(session.saved("/Game/A")) == {"LessEqual_DoubleDouble"}


@needs_shared
def test_a_variable_and_a_light_are_added_to_a_real_blueprint_of_4_22(corpus_session):
    session = corpus_session("VRExpPluginExample427")
    edited = Edited(session, "/Game/VRExpansion/Vive/Testing/SnapPoint/SnapActor")
    edited.patch(
        add("t.Reach", "variable", type='"float"'),
        "set t.Reach.DefaultValue = 12",
        'set t.MinBorderSize.VarName = "Border"',
        add("Lamp", "component:PointLightComponent"),
    )
    staged = edited.staged()
    edited.patch("discard")
    ours, editors = (staged.package.child(staged.generated_class, name) for name in ("Reach", "Border"))
    assert (ours.class_name, ours.flags, ours.tail.refs) == (editors.class_name, editors.flags, editors.tail.refs)
    assert staged.package.version.engine == (4, 22) and staged.default_object.properties["Reach"] == 12
    assert staged.package.version.stream("Render") == 28  # as in every file of 4.22 that has a light


@needs_shared
def test_the_widget_tree_of_an_early_release_is_read_only(corpus_session):
    session = corpus_session("OpenRPGQuests")
    target = session.target("widget", asset="/Game/OpenRPG_Quests/UI/WB_Goal")
    lines = 'x = {palette: "widget.class:TextBlock"}', "add x"
    answer = session.patch(target, *lines, refused="validation.widget_patch_invalid")
    assert "Unreal 4.22 saved it" in repr(answer)
