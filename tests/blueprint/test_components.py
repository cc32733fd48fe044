import pytest
from hypothesis import given
from hypothesis import strategies as st

from loomle_blueprint.model import named
from loomle_core.api import reflected
from loomle_core.package.snapshot import PlainView
from tests.blueprint.assets import tamper
from tests.blueprint.editing import (
    ACTOR_4,
    ACTOR_5,
    CHARACTER_5,
    DOOR,
    FIGHTER,
    MODE,
    Edited,
    add,
    anonymous,
    authored,
    cases,
    on,
)
from tests.editor_pairs import pairs
from tests.shared import needs_shared

CHILD_4 = ("UXTools", "/UXToolsExamples/NearMenu/Blueprints/BP_NearMenu2x1")
CHILD_5 = ("MassAIExample", "/Game/OpenSimulation/Env/BP_RockResource")
CUBE_4 = ("VRExpPluginExample427", "/Game/VirtualRealityBP/Blueprints/BP_PickupCube")
GAME_MODE = ("ThermoForgeDemo", "/Game/ThirdPerson/Blueprints/BP_ThirdPersonGameMode")


def component(name, cls, placement="", **fields):
    return add(name, f"component:/Script/Engine.{cls}Component", placement, **fields)


def numbers(blueprint, name, field):
    return [tag.value for tag in named(blueprint.components, name).template.properties[field]]


def tree(blueprint):
    return {each.name: each.parent and each.parent.name for each in blueprint.components}


@pytest.mark.covers(
    "blueprint.patch.add.component",
    "blueprint.patch.set.component_field",
    "blueprint.patch.reset.component_field",
    "blueprint.patch.move.component",
    "blueprint.patch.remove.component",
    "blueprint.invoke.Duplicate",
)
@on(DOOR, ACTOR_5, ACTOR_4)
def test_components_are_added_changed_moved_and_removed(edited):
    before = edited.saved()
    root = before.components[0].name
    turned = {"RelativeLocation": "{X: 100}", "RelativeRotation": "{Yaw: 90}", "RelativeScale3D": "{X: 2, Y: 2, Z: 2}"}
    edited.commit(
        component("Arm", "StaticMesh", **turned),
        component("Lamp", "PointLight", "to Arm", Intensity=20),
        component("Spin", "RotatingMovement"),
        "set Lamp.RelativeLocation.X = 10",
    )
    added = edited.saved()
    assert tree(added) == tree(before) | {"Arm": root, "Lamp": "Arm", "Spin": None}
    assert added.package.registry[0].tags["BlueprintComponents"] == str(len(before.components) + 3)

    answer = edited.commit(
        "invoke t.Lamp Duplicate() as copy", f"move copy to @{before.components[0].id}", "reset t.Lamp.Intensity"
    )
    moved = edited.saved()
    assert answer.values[f"t.{root}.Lamp1"]["Intensity"] == 20
    assert "Intensity" not in named(moved.components, "Lamp").template.properties
    # Ten units ahead of an arm that points along Y at twice the size.
    assert numbers(moved, "Lamp1", "RelativeLocation") == [100, 20, 0]
    assert (numbers(moved, "Lamp1", "RelativeRotation"), numbers(moved, "Lamp1", "RelativeScale3D")) == (
        [0, 90, 0],
        [2, 2, 2],
    )

    edited.commit("remove t.Arm")
    assert tree(edited.saved())["Lamp"] == root
    edited.commit("remove t.Lamp", "remove t.Lamp1", "remove t.Spin")
    assert authored(edited.saved()) == authored(before)


@pytest.mark.covers("blueprint.invoke.MakeNewSceneRoot")
@on(DOOR, ACTOR_5, ACTOR_4)
def test_a_new_scene_root(edited):
    before = edited.saved()
    old = before.components[0]
    edited.commit(component("Base", "Sphere", RelativeLocation="{Z: 5}"), "invoke Base MakeNewSceneRoot(force: true)")
    after = edited.saved()
    adopted = {each.name: "Base" for each in (old.children if old.is_default_root else [old])}
    expected = {name: parent for name, parent in tree(before).items() if name != "DefaultSceneRoot"}
    assert tree(after) == expected | adopted | {"Base": None}
    assert "RelativeLocation" not in named(after.components, "Base").template.properties
    assert "no-op: invoke" in edited.patch("invoke t.Base MakeNewSceneRoot()").comments
    edited.commit("remove t.Base")
    assert list(tree(edited.saved()).values()).count(None) == list(tree(before).values()).count(None)


@on(MODE, GAME_MODE)
def test_a_new_component_that_is_then_placed_is_not_the_root(edited):
    parts = component("Shape", "Box"), component("Beside", "Sphere"), component("Held", "Sphere", "to Shape")
    edited.commit(*parts, "set Shape.RelativeLocation.Z = 200")
    after, root = edited.saved(), "DefaultSceneRoot"
    assert tree(after) == {root: None, "Shape": root, "Beside": root, "Held": "Shape"}
    assert numbers(after, "Shape", "RelativeLocation") == [0, 0, 200]


@on(MODE, GAME_MODE)
def test_the_root_takes_a_scale_but_no_offset(edited):
    assert "Shape replaces DefaultSceneRoot as the root" in edited.commit(component("Shape", "Box")).text
    for line in ("set t.Shape.RelativeLocation.Z = 5", "set t.Shape.relativerotation = {Yaw: 90}"):
        answer = edited.patch(line, refused="validation.field_value_invalid")
        assert "is the scene root" in answer.diagnostics[0].message
    edited.commit("set t.Shape.RelativeScale3D = [2, 2, 2]", "set t.Shape.RelativeLocation = [0, 0, 0]")
    assert numbers(edited.saved(), "Shape", "RelativeScale3D") == [2, 2, 2]


@on(MODE, GAME_MODE)
def test_the_default_root_gives_way_and_comes_back(edited):
    before = edited.saved()
    edited.commit(component("Shape", "Box"))
    assert (tree(edited.saved()), edited.saved().package.registry[0].tags["IsDataOnly"]) == ({"Shape": None}, "False")
    edited.commit("remove t.Shape")
    assert authored(edited.saved()) == authored(before)
    assert [field.name for field in edited.saved().generated_class.tail.fields] == ["DefaultSceneRoot"]


@on(MODE)
def test_a_default_root_that_a_child_uses_stays(edited):
    child = Edited(edited.session, "/Game/Hero/BP_OtherMode")
    child.commit(f'set t.ParentClass = "{edited.asset}"', component("Marker", "Arrow"))
    assert tree(child.saved()) == {"Marker": None}
    edited.commit(component("Shape", "Box"))
    assert tree(edited.saved()) == {"DefaultSceneRoot": None, "Shape": "DefaultSceneRoot"}


def as_saved(export, skipped=()):
    plain = PlainView(export.package).object(export)
    tags = [(tag.name, tag.type, plain["properties"][tag.name]) for tag in export.properties if tag.name not in skipped]
    return anonymous([plain["class"], plain["flags"], plain.get("tail"), [list(each) for each in tags]])


@cases(("place", "name", "parent"), [(CHARACTER_5, "Camera Boom", "CapsuleComponent"), (CHILD_4, None, "Scene")])
def test_a_new_node_equals_the_editors(edited, name, parent):
    components = edited.staged().components
    editors = (
        named(components, name)
        if name
        else next(each for each in components if each.get("ParentComponentOwnerClassName"))
    )
    edited.patch(add("Fresh", f"component:{editors.class_path}", f"to t.{parent}"))
    ours = named(edited.staged().components, "Fresh")
    skipped = ("ComponentTemplate", "InternalVariableName", "ChildNodes")
    assert as_saved(ours.export, skipped) == as_saved(editors.export, skipped)
    assert as_saved(ours.template)[:3] == as_saved(editors.template)[:3]
    assert ours.template.name == "Fresh_GEN_VARIABLE"


@on(CHILD_5, CHILD_4)
def test_an_override_equals_the_editors(edited):
    """The Editor's record is taken out of the file, and made again."""
    original = edited.saved()
    editors = next(
        each
        for each in original.get("InheritableComponentHandler").properties["Records"]
        if each["ComponentKey"]["SCSVariableName"] != "DefaultSceneRoot"
    )

    def forget(blueprint):
        handler = blueprint.get("InheritableComponentHandler")
        for export in (handler, *(each["ComponentTemplate"] for each in handler.properties["Records"])):
            blueprint.package.remove_export(export)
        for owner in (blueprint.export, blueprint.generated_class):
            owner.properties.remove("InheritableComponentHandler")

    tamper(edited.session, edited.asset, forget)
    name = editors["ComponentKey"]["SCSVariableName"]
    edited.commit(f'set t.{name}.ComponentTags = ["Marked"]')
    after = edited.saved()
    handler = after.get("InheritableComponentHandler")
    (ours,) = handler.properties["Records"]
    assert after.generated_class.properties["InheritableComponentHandler"] is handler
    assert PlainView(after.package).value(ours) == PlainView(original.package).value(editors)
    assert [(tag.name, tag.type) for tag in ours] == [(tag.name, tag.type) for tag in editors]
    assert ours["ComponentTemplate"].flags | 8 == editors["ComponentTemplate"].flags | 8
    assert ours["ComponentTemplate"].tail == editors["ComponentTemplate"].tail
    assert edited.query(f"component {name}").values[f"t.{name}"]["ComponentTags"] == '("Marked")'
    edited.commit(f"reset t.{name}.ComponentTags")
    assert "ComponentTags" not in edited.query(f"component {name}").values[f"t.{name}"]


@cases(
    ("place", "name", "object_name", "field"),
    [
        (FIGHTER, "CharacterMovement", "CharMoveComp", "MaxWalkSpeed"),
        (CHARACTER_5, "CharacterMovement", "CharMoveComp", "MaxWalkSpeed"),
        (CUBE_4, "StaticMeshComponent", "StaticMeshComponent0", "BoundsScale"),
    ],
)
def test_native_components(edited, name, object_name, field):
    assert f"{name} (" in edited.query("components").comments[0]
    assert f"  {field}: float; read, write, reset" in edited.query(f"component {name}", "with schema").comments[-1]
    assert edited.commit(f"set t.{name}.{field} = 700").values[f"t.{name}"][field] == 700
    saved = edited.saved()
    assert saved.package.child(saved.default_object, object_name).properties[field] == 700
    edited.commit(f"reset t.{name}.{field}")
    assert field not in edited.query(f"component {name}").values[f"t.{name}"]


@on(CHARACTER_5)
def test_a_skeletal_mesh_is_stored_as_the_editor_stores_it(edited):
    def mesh():
        saved = edited.saved()
        return saved.package.child(saved.default_object, "CharacterMesh0").properties

    editors = [(tag.name, tag.value.path) for tag in mesh() if tag.name.startswith(("Skeletal", "Skinned"))]
    edited.commit("reset t.Mesh.SkeletalMeshAsset")
    assert not any(name in mesh() for name, _ in editors)
    edited.commit('set t.Mesh.SkeletalMeshAsset = "/Engine/EngineMeshes/SkeletalCube.SkeletalCube"')
    ours = [(tag.name, tag.value.name) for tag in mesh() if tag.name.startswith(("Skeletal", "Skinned"))]
    assert ours == [(name, "SkeletalCube") for name, _ in editors] != []


@on(("TutorialStateTree", "/Game/_Game/Programming/AIC_StateTree"))
def test_instanced_objects(edited):
    shown = edited.query("component AIPerception").values
    sight = next(
        name for name, value in shown.items() if isinstance(value, dict) and value.get("type", "").endswith("_Sight")
    )
    edited.commit(f"set {sight}.SightRadius = 123")
    index = [
        each.class_name for each in named(edited.saved().components, "AIPerception").template.properties["SensesConfig"]
    ].index("AISenseConfig_Sight")
    edited.commit(f"set t.AIPerception.SensesConfig[{index}].LoseSightRadius = 456")
    values = edited.query("component AIPerception").values[sight]
    assert (values["SightRadius"], values["LoseSightRadius"]) == (123, 456)
    senses = named(edited.saved().components, "AIPerception").template.properties["SensesConfig"]
    edited.commit("set t.AIPerception.SensesConfig = []")
    assert not {each.path for each in senses} & {each.path for each in edited.saved().package.exports}


def test_a_component_whose_tail_no_file_of_the_release_shows_is_refused(demo_session):
    lines = component("X", "StereoLayer")
    Edited(demo_session, DOOR[1]).patch(lines, refused="capability.operation_unavailable")


@on(FIGHTER)
@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (component("X", "Box", "to t.CharacterMovement"), "validation.placement_invalid"),
        (component("X", "RotatingMovement", "to t.Camera"), "validation.placement_invalid"),
        (component("X", "StaticMesh", "to t.Camera", Mobility="Static"), "validation.placement_invalid"),
        (component("X", "Box", "before t.Camera"), "validation.placement_invalid"),
        (component("X", "Box", Colour=3), "validation.creation_invalid"),
        (component("X", "Primitive"), "validation.creation_invalid"),
        (add("X", "component:/Script/Engine.Actor"), "validation.creation_invalid"),
        ("move t.Boom to t.Camera", "capability.move_unavailable"),
        ("move t.Camera after t.Boom", "capability.move_unavailable"),
        ("invoke t.Camera MakeNewSceneRoot()", "capability.operation_unavailable"),
        ("invoke t.Camera Duplicate()", "capability.operation_unavailable"),
        ("remove t.Mesh", "capability.operation_unavailable"),
        ('set t.CharacterMovement.MaxWalkSpeed = "fast"', "validation.field_value_invalid"),
        ("set t.CharacterMovement.MaxWalkSped = 1", "resolution.field_not_found"),
    ],
)
def test_refusals(edited, lines, code):
    assert not edited.patch(lines, refused=code).meta.applied


@needs_shared
@pytest.mark.parametrize("pair", pairs("set_component_category"), ids=str)
def test_component_categories_match_the_editor(pair, tmp_path):
    session = pair.session(tmp_path)
    line = f'set t.{pair.edit["component"]}.CategoryName = "{pair.edit["text"]}"'
    session.commit(session.target("blueprint", asset=pair.asset), line)
    assert pair.differences(session) == []


def triples(low, high):
    return st.tuples(*[st.floats(low, high)] * 3)


transforms = st.builds(reflected.Transform, triples(-1000, 1000), triples(-180, 180), triples(0.1, 10))


@given(transforms, transforms)
def test_a_relative_transform_leads_back_to_the_same_place(child, parent):
    back = child.within(parent).in_world(parent)
    for point in ((0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)):
        assert back.point_in_world(point) == pytest.approx(child.point_in_world(point), abs=1e-4)
