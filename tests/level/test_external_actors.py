"""Editing a World Partition map, judged by the files that it leaves."""

import struct

import pytest

from loomle_level.checks import check_level
from loomle_level.edits.session import descriptor_in
from loomle_level.model import descriptors
from tests.level.real_maps import actors_in, load, target, whole_map
from tests.shared import needs_shared

pytestmark = needs_shared


@pytest.fixture
def town(tmp_path):
    session, name = whole_map(tmp_path / "Game", "Lvl_ThirdPerson")
    return session, target(name)


def saved(session, kind="__ExternalActors__"):
    packages = map(load, (session.root / "Content" / kind).rglob("*.uasset"))
    return {(tags := each.registry[0].tags).get("ActorLabel") or tags["FolderLabel"]: each for each in packages}


def test_staged_actors_are_listed_and_saved_through_their_map(town):
    session, level = town
    session.patch(level, 'Box = {palette: "level.actor:Cube", FolderPath: "Lighting/Props", Tags: ["A"]}', "add Box")
    assert "Box" not in saved(session)
    assert list(session.query(level, "actors", 'where folder = "Lighting/Props" and tag = "A"').tagged("actor")) == [
        "Box"
    ]
    assert 'name: "Box"' in session.query(level, "changes").text
    session.patch(level, "save")
    folders, box = saved(session, "__ExternalObjects__"), saved(session)["Box"]
    props, lighting = (folders[name].exports[0] for name in ("Props", "Lighting"))
    assert props.properties["ParentFolderGuid"] == lighting.properties["FolderGuid"]
    assert (props.flags, props.tail, props.package.flags) == (lighting.flags, lighting.tail, lighting.package.flags)
    assert props.package.registry[0].tags.keys() == lighting.package.registry[0].tags.keys()
    assert (descriptor_in(box).folder, descriptor_in(box).tags) == (props.properties["FolderGuid"], ["A"])
    real = descriptor_in(saved(session)["SM_Cube2"])
    assert all(
        getattr(descriptor_in(box), each) == getattr(real, each) for each in ("classes", "streaming", "layers", "rest")
    )


@pytest.mark.parametrize(("described", "codes"), [(None, []), ("Other", ["level.descriptor_differs"])])
def test_a_descriptor_may_leave_the_label_out_but_not_give_another(town, described, codes):
    """Unreal 5.6 saved the actors `_2` and `_3` of Caesar706/PierProject with no label in their descriptors."""
    session, level = town
    session.commit(level, 'Box = {palette: "level.actor:Cube", ActorLabel: "_2"}', "add Box")
    package = saved(session)["_2"]
    descriptor = descriptor_in(package)
    assert descriptor.label == "_2"
    descriptor.label = described
    package.registry[0].tags[descriptors.TAG] = descriptors.descriptor_text(descriptor)
    assert [each.code for each in check_level(None, package)] == codes


def test_descriptors_follow_a_parent_that_moves_and_goes(town):
    session, level = town
    lines = [
        f'{name} = {{palette: "level.actor:Cube", location: [{x}, 0, 0]}}\nadd {name}'
        for name, x in (("A", 100), ("B", 300))
    ]
    session.commit(level, *lines, "set B.parent = A")
    session.commit(level, "set t.A.rotation = {Yaw: 90}", 'invoke t.B Duplicate(label: "C")')
    files = saved(session)
    first, second, third = (descriptor_in(files[name]) for name in "ABC")
    assert (second.parent, second.references, second.transform.location) == (first.guid, [first.guid], (100, 200, 0))
    assert (third.parent, third.transform.location) == (first.guid, (100, 200, 0)) and third.guid != second.guid
    (child,) = actors_in(files["B"]).values()
    parent = child.properties["RootComponent"].properties["AttachParent"]
    assert parent.package_name == parent.outer.package_name == files["A"].name
    assert files["B"].find_import(files["A"].name)
    session.commit(level, "remove t.A")
    files = saved(session)
    second = descriptor_in(files["B"])
    assert "A" not in files and not second.parent and second.references == []
    assert not [each for each in files["B"].imports if "__External" in each.name]


def test_the_descriptor_follows_its_size_and_class(town):
    """The expected bounds are those of SM_Ramp2 in the real map, whose mesh is as large but has its corner at 0."""
    session, level = town
    like = descriptor_in(saved(session)["SM_Ramp2"]).transform
    fields = f"scale: {list(like.scale)}, rotation: {{Yaw: {like.rotation[1]}}}"
    placed = session.commit(level, f'New = {{palette: "level.actor:Cube", {fields}}}', "add New")
    ours, real = (struct.unpack("<10di10di", descriptor_in(saved(session)[it]).bounds) for it in ("New", "SM_Ramp2"))
    assert ours[:11] == pytest.approx([0, 0, 0, *real[3:11]], abs=0.01) and "bounds" not in str(placed.diagnostics)
    replaced = session.commit(level, 'invoke t.New ReplaceWith(type: "TextRenderActor")')
    assert "bounds" in str(replaced.diagnostics)
    record = saved(session)["New"].registry[0]
    assert record.class_path == record.tags["ActorMetaDataClass"] == "/Script/Engine.TextRenderActor"
    assert b"TextRenderActor" in descriptor_in(saved(session)["New"]).classes


def test_another_file_imports_a_replaced_actor_as_its_new_class(town):
    session, level = town
    session.commit(
        level, 'A = {palette: "level.actor:Cube"}', "add A", 'B = {palette: "level.actor:Cube"}', "add B to A"
    )
    session.commit(level, "set t.B.Mobility = Movable", 'invoke t.A ReplaceWith(type: "TargetPoint")')
    (child,) = actors_in(saved(session)["B"]).values()
    parent = child.properties["RootComponent"].properties["AttachParent"]
    assert (parent.name, parent.outer.class_path) == ("SceneComp", "/Script/Engine.TargetPoint")
