"""Blueprints of 4.19 to 4.24, in which each field is an export."""

import struct
from dataclasses import replace

import pytest

from loomle_core.api import Export, Package, uasset
from loomle_core.package.codec.summary import pack_streams
from loomle_core.package.identity import new_summary
from loomle_core.package.versions import EARLY_RELEASES, STREAMS, Version, release_streams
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
