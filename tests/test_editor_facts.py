"""What the Editor writes around a value or an object. Expected values are those of real files."""

import pytest

from loomle_core.api import Guid, Package
from loomle_core.project.new_objects import check_objects

DOOR = "/Game/Door/BP_Door"
RENDERING = Guid.parse("12F88B9F88754AFCA67CD90C383ABD29")


def add(session, cls, *statements):
    door = session.target("blueprint", asset=DOOR)
    session.commit(door, f'C = {{palette: "blueprint.component:{cls}"}}', "add C", *statements)
    return next(each for each in session.saved(DOOR).exports if each.name == "C_GEN_VARIABLE")


def refusal(session, cls, *statements):
    with pytest.raises(AssertionError) as caught:
        add(session, cls, *statements)
    return str(caught.value)


def codes(package):
    return {each.code for each in check_objects(None, Package.from_bytes(package.to_bytes(), package.name))}


def test_a_pcg_component_has_the_tail_of_real_ones(demo_session):
    template = add(demo_session, "PCGComponent")
    assert template.entry.size - template.entry.script_end == 12


def test_a_class_that_saves_its_own_data_is_refused(demo_session):
    creation = 'create {palette: "asset.blueprint", ParentClass: "InstancedStaticMeshComponent"}'
    demo_session.patch('target {domain: asset, path: "/Game/BP_Fence"}', creation, save=True)
    assert "only Unreal knows" in refusal(demo_session, "BP_Fence")


def test_collision_settings_bring_the_custom_profile(demo_session):
    template = add(demo_session, "BoxComponent", "set C.BodyInstance.CollisionEnabled = NoCollision")
    assert template.properties["BodyInstance"]["CollisionProfileName"] == "Custom"


def test_a_misspelt_profile_is_refused(demo_session):
    assert "Ragdoll" in refusal(demo_session, "BoxComponent", 'set C.BodyInstance.CollisionProfileName = "Ragdol"')


def test_a_socket_goes_on_the_node(demo_session):
    template = add(demo_session, "SceneComponent", 'set C.AttachSocketName = "hand_r"')
    assert "AttachSocketName" not in template.properties
    assert "hand_r" in [each.properties.get("AttachToName") for each in template.package.exports]


def test_a_walkable_angle_brings_its_z(demo_session):
    new = 't = target {domain: asset, path: "/Game/BP_Hero"}'
    demo_session.send(f'{new}\npatch t\ncreate {{palette: "asset.blueprint", ParentClass: Character}}\nsave')
    hero = demo_session.target("blueprint", asset="/Game/BP_Hero")
    demo_session.commit(hero, "set t.CharacterMovement.WalkableFloorAngle = 75")
    template = next(each for each in demo_session.saved("/Game/BP_Hero").exports if each.name == "CharMoveComp")
    assert template.properties["WalkableFloorZ"] == pytest.approx(0.2588190734386444, abs=1e-6)


def test_a_child_actor_gets_a_template(demo_session):
    template = add(demo_session, "ChildActorComponent", 'set C.ChildActorClass = "/Script/Engine.CameraActor"')
    child = template.properties["ChildActorTemplate"]
    assert (child.name, child.flags, child.outer) == ("C_GEN_VARIABLE_CameraActor_CAT", 0x29, template)


def test_a_light_without_its_version_is_reported_and_mended(demo_session):
    light = add(demo_session, "PointLightComponent").package.draft()
    assert not codes(light)
    custom = {stream: number for stream, number in light.version.custom.items() if stream != RENDERING}
    light.version = light.version._listing(custom)
    assert codes(light) == {"package.custom_version_missing"}
    next(demo_session.root.rglob("BP_Door.uasset")).write_bytes(light.to_bytes())
    door = demo_session.target("blueprint", asset=DOOR)
    demo_session.commit(door, 'D = {palette: "blueprint.component:SceneComponent"}', "add D")
    assert demo_session.saved(DOOR).version.custom[RENDERING] == 49


@pytest.mark.parametrize(
    ("cls", "code"),
    [("/Script/PCG.PCGComponent", "package.tail_short"), ("/Script/Engine.SCS_Node", "package.constant_tag_missing")],
)
def test_a_bare_object_breaks_a_rule(cls, code):
    package = Package.new("/Game/Bare", (5, 6))
    package.add_export("Bare", cls)
    assert code in codes(package)


def test_a_new_file_has_sorted_names():
    package = Package.new("/Game/Zed", (5, 6))
    package.add_export("Zed", "/Script/Engine.DataAsset", flags=0xB)
    names = Package.from_bytes(package.to_bytes(), package.name).source.name_entries
    assert names == sorted(names, key=str.lower)
