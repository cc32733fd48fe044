"""Editing a classic map, judged by what its file then holds."""

from xml.etree import ElementTree

import pytest

from loomle_core.api import PICTURES, SoftPath
from loomle_core.diff.compare import compare_items, difference_lines
from loomle_core.execution.review.standalone import StandaloneFiles
from loomle_core.testing import check_card, check_domain
from loomle_level.checks import check_level

INVALID, READ_ONLY, IN_USE = "validation.value_invalid", "validation.field_read_only", "validation.object_in_use"
DOOR = 'target {domain: blueprint, asset: "/Game/Door/BP_Door"}'


def add_variable(session, name, type, blueprint=DOOR):
    lines = f't.{name} = {{palette: "blueprint.variable", type: "{type}"}}', f"add t.{name}"
    session.commit(blueprint, *lines, f'set t.{name}.PropertyFlags = "Edit | BlueprintVisible"')


def test_the_contract_and_the_card(arena):
    arena.place(A='Cube"', B='PointLight"', C='BP_Door"')
    check_domain(arena.session, arena.target, ["summary", "actors", "components", "actor C"], "set t.A.location.X = 5")
    check_card(arena.session, "level")
    assert arena.session.project.mounts.file_of(arena.name).suffix == ".umap"


def test_a_blueprint_gets_every_component_and_overrides_only_what_differs(arena):
    arena.place(Door='BP_Door"')
    arena.commit("set t.Door.Trigger.BoxExtent = {X: 1, Y: 2, Z: 3}")
    door = arena.stored("Door")
    made = {each.name: each.properties for each in door.properties["BlueprintCreatedComponents"]}
    parents = {name: tags.get("AttachParent") and tags["AttachParent"].name for name, tags in made.items()}
    root = "DefaultSceneRoot"
    assert parents == {root: None, "Hinge": root, "Panel": "Hinge", "Trigger": root}
    assert "StaticMesh" not in made["Panel"] and "BoxExtent" in made["Trigger"]
    assert door.package.find_import("/Game/Door/BP_Door.BP_Door_C:Panel_GEN_VARIABLE")
    arena.commit("reset t.Door.Trigger.BoxExtent")
    shown = arena.session.query(arena.target, 'properties "BoxExtent" of t.Door.Trigger').values["BoxExtent"]
    assert "X=150" in shown["value"] and shown["from"].endswith("Trigger_GEN_VARIABLE")
    assert "instance editable" in arena.refuse(READ_ONLY, "set t.Door.SwingAngle = 10")


def test_attaching_keeps_the_place_in_the_world(arena):
    arena.place(
        Base='Cube", location: [100, 0, 0], rotation: {Yaw: 90}, scale: 2', Top='Cube", location: [100, 200, 0]'
    )
    arena.commit("set t.Top.parent = t.Base")
    assert arena.numbers("Top", "RelativeLocation") == [100, 0, 0]
    assert arena.numbers("Top", "RelativeRotation") == [0, -90, 0]
    assert arena.numbers("Top", "RelativeScale3D") == [0.5, 0.5, 0.5]
    assert "itself" in arena.refuse(INVALID, "set t.Base.parent = t.Top")
    assert "Static" in arena.refuse(INVALID, "set t.Base.Mobility = Movable")
    arena.commit("set t.Base.location.Z = 30", "remove t.Base")
    assert arena.numbers("Top", "RelativeLocation") == [100, 200, 30]
    assert arena.numbers("Top", "RelativeRotation") is None


def test_a_rotation_is_a_list_only_where_its_order_is_fixed(arena):
    arena.place(A='Cube"')
    arena.commit("invoke t.A SetActorTransform(rotation: [10, 20, 30], location: {Z: 4})")
    assert (arena.numbers("A", "RelativeRotation"), arena.numbers("A", "RelativeLocation")) == ([10, 20, 30], [0, 0, 4])
    for value in ("rotation = [0, 0, 90]", "location = [1, 2]", "location = {W: 1}", 'location = [1, 2, "x"]'):
        arena.refuse(INVALID, f"set t.A.{value}")


def test_an_actor_that_is_pointed_to_cannot_be_removed(arena):
    add_variable(arena.session, "Twin", "Actor")
    add_variable(arena.session, "Far", "TSoftObjectPtr<Actor>")
    add_variable(arena.session, "Glow", "PointLight")
    arena.place(Door='BP_Door"', A='Cube"', B='Cube"')
    arena.commit("set t.Door.Twin = t.B", "set t.Door.Twin = t.A", "set t.Door.Far = t.B")
    door = arena.stored("Door").properties
    assert door["Twin"].properties["ActorLabel"] == "A"
    assert door["Far"] == SoftPath(arena.name, "Arena", "PersistentLevel.StaticMeshActor_1")
    arena.refuse("validation.field_value_invalid", "set t.Door.Glow = t.A")
    assert "Door.Twin" in arena.refuse(IN_USE, "remove t.A")
    assert "Door.Far" in arena.refuse(IN_USE, "remove t.B")
    uses = arena.session.query(arena.target, f"references to @{door['Twin'].properties['ActorGuid']}")
    assert [each["by"] for each in uses.tagged("use").values()] == ["Door.Twin"]
    arena.commit("reset t.Door.Twin", "remove t.A", "remove t.Door", "remove t.B")
    assert arena.labels("actors") == ["WorldSettings"]
    arena.refuse("validation.required_actor_protected", "remove t.WorldSettings")


def test_a_copy_has_its_own_ids_and_components(arena):
    arena.place(Lamp='PointLight"')
    arena.commit('Zone = {palette: "level.component:BoxComponent"}', "add Zone to t.Lamp", "invoke t.Lamp Duplicate()")
    lamp, copy = (arena.stored(label).properties for label in ("Lamp", "Lamp2"))
    assert lamp["ActorGuid"] != copy["ActorGuid"]
    assert lamp["RootComponent"].properties["LightGuid"] != copy["RootComponent"].properties["LightGuid"]
    assert copy["InstanceComponents"][0].properties["AttachParent"] is copy["RootComponent"]
    arena.refuse("capability.component_not_removable", "remove t.Lamp.LightComponent0")
    arena.commit("remove t.Lamp.Zone")
    assert "InstanceComponents" not in arena.stored("Lamp").properties


def test_filters(arena):
    arena.place(
        A='Cube", FolderPath: "Set/Walls", location: [900, 0, 0]',
        B='PointLight", FolderPath: "Settings", Tags: ["Red", "Hot"], location: [100, 0, 0]',
        C='BP_Door", location: [0, 300, 0]',
    )
    for condition, wanted in {'folder = "set"': "A", 'class = "Light"': "B", 'class = "BP_Door"': "C"}.items():
        assert arena.labels("actors", f"where {condition}") == [wanted]
    assert arena.labels("actors", 'where tag = "hot" or x > 500') == ["A", "B"]
    assert arena.labels("actors near (0, 0)", "where distance < 500") == ["B", "C"]
    arena.session.query(arena.target, "actors", "where distance < 5", refused="capability.condition_unavailable")


@pytest.mark.parametrize("name", ["BlockingVolume", "GameModeBase", "Light", "WorldSettings", "Texture2D"])
def test_what_cannot_be_placed_is_refused(arena, name):
    arena.refuse("validation.creation_invalid", f'x = {{palette: "level.actor:{name}"}}', "add x")


def test_a_diff_and_a_picture_speak_of_actors(arena):
    arena.place(Door_3='BP_Door"', Old='Cube"')
    before = arena.session.saved(arena.name).to_bytes()
    arena.commit("set t.Door_3.location = [1, 2, 3]", "remove t.Old", 'set t.Door_3.Tags = ["<b>"]')
    after, files = arena.session.saved(arena.name).to_bytes(), StandaloneFiles()
    text = "\n".join(difference_lines(compare_items(files.describe(before), files.describe(after))))
    assert "actor Door_3: moved" in text and "- actor Old" in text and "PersistentLevel" not in text
    workspace, package = files.open(after)
    (picture,) = (each for find in workspace.extensions(PICTURES) for each in find(workspace, package))
    assert "Door_3" in ElementTree.fromstring(picture.draw()).itertext()


def test_the_checks_notice_a_damaged_map(arena):
    arena.place(A='Cube"', B='Cube"')
    first = arena.stored("A")
    listed = first.outer.tail.actors
    listed[-1].properties["ActorGuid"] = first.properties["ActorGuid"]
    first.properties["RootComponent"] = listed[-1].properties["RootComponent"]
    listed[:] = [*listed[1:], None]
    codes = {each.code.removeprefix("level.") for each in check_level(None, first.package)}
    assert codes == {"list_start", "null_actor", "listed_once", "actor_guid", "foreign_component"}


def test_pcg_says_that_it_needs_a_bridge(demo_session):
    answer = demo_session.query('target {domain: pcg, asset: "/Game/A"}', refused="capability.operation_unavailable")
    assert "Bridge" in answer.diagnostics[0].message
