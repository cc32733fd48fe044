"""Placed actors whose class changes, and those that a class spawns or a constructor builds."""

import pytest

from loomle_core.api import OBJECT, property_types
from tests.data.stand_ins import write
from tests.level.test_editing import DOOR, IN_USE, add_variable
from tests.level.test_placing import change_file, new_blueprint

MISSING = "resolution.field_not_found"


def parents(actor):
    found = {each.name: each.properties.get("AttachParent") for each in actor.package.children(actor)}
    return {name: parent and parent.name for name, parent in found.items()}


def test_it_follows_its_blueprint_and_keeps_its_overrides(arena):
    arena.place(Door='BP_Door", location: [5, 0, 0]', Sign='PointLight", location: [9, 9, 9], Mobility: Movable')
    arena.commit("set t.Door.Trigger.BoxExtent = {X: 1, Y: 2, Z: 3}", "set t.Sign.parent = t.Door.Panel")
    lines = 'Lamp = {palette: "blueprint.component:PointLightComponent"}', "add Lamp to t.Hinge", "remove t.Panel"
    arena.session.commit(DOOR, *lines)
    assert "saved before" in arena.refuse("resolution.object_not_found", "set t.Door.Lamp.Intensity = 2")
    arena.commit("invoke t.Door Reconstruct()", "set t.Door.Lamp.Intensity = 2")
    door, root = arena.stored("Door"), "DefaultSceneRoot"
    assert parents(door) == {root: None, "Hinge": root, "Trigger": root, "Lamp": "Hinge"}
    assert [each.name for each in door.properties["BlueprintCreatedComponents"]] == [root, "Hinge", "Lamp", "Trigger"]
    assert "Panel" not in door.properties and "BoxExtent" in door.properties["Trigger"].properties
    assert parents(arena.stored("Sign"))["LightComponent0"] == root


def test_another_class_takes_its_place_and_identity(arena):
    add_variable(arena.session, "Twin", "StaticMeshActor")
    arena.place(Base='Cube"', Old='Cube", location: [1, 2, 3], Tags: ["A"], parent: Base', Door='BP_Door"')
    arena.commit('Zone = {palette: "level.component:BoxComponent"}', "add Zone to t.Old", "set t.Door.Twin = t.Old")
    before, replace = arena.stored("Old"), 'invoke t.Old ReplaceWith(type: "BP_Door")'
    assert "Door.Twin" in arena.refuse(IN_USE, replace)
    arena.refuse("validation.value_invalid", 'invoke t.Base ReplaceWith(type: "Texture2D")')
    arena.commit("reset t.Door.Twin", replace)
    after, door = arena.stored("Old"), arena.stored("Door")
    assert (after.name, after.class_name) == (before.name, "BP_Door_C")
    assert all(after.properties[name] == before.properties[name] for name in ("ActorGuid", "Tags"))
    assert parents(after) == parents(door) | {"DefaultSceneRoot": "StaticMeshComponent0", "Zone": "DefaultSceneRoot"}
    assert arena.numbers("Old", "RelativeLocation") == [1, 2, 3] and "StaticMeshComponent" not in after.properties


def test_an_empty_actor_gives_up_its_root(arena):
    arena.place(Spot='Actor", location: [1, 2, 3]', Gate='Actor", location: [4, 5, 6]')
    arena.commit('invoke t.Spot ReplaceWith(type: "PointLight")', 'invoke t.Gate ReplaceWith(type: "BP_Door")')
    assert parents(arena.stored("Spot")) == {"LightComponent0": None}
    assert "InstanceComponents" not in arena.stored("Gate").properties
    assert [arena.numbers(each, "RelativeLocation") for each in ("Spot", "Gate")] == [[1, 2, 3], [4, 5, 6]]


def test_actors_that_use_each_other_go_together(arena):
    add_variable(arena.session, "Twin", "Actor")
    arena.place(A='BP_Door"', B='BP_Door"', C='Cube"')
    arena.commit("set t.A.Twin = t.B", "set t.B.Twin = t.A")
    arena.refuse(IN_USE, "remove t.A", "remove t.C")
    arena.commit("remove t.A", "remove t.C", "remove t.B")
    assert arena.labels("actors") == ["WorldSettings"]


def test_a_child_actor_comes_and_goes_with_its_parent(arena):
    def hold_a_light(package):
        component = next(each for each in package.exports if each.name == "Slot_GEN_VARIABLE")
        template = package.add_export("Slot_GEN_VARIABLE_PointLight_CAT", "/Script/Engine.PointLight", component)
        template.properties.set("bNetLoadOnClient", property_types.BOOL, False)
        component.properties.set("ChildActorTemplate", OBJECT, template)

    name, lines = new_blueprint(arena), ['Slot = {palette: "blueprint.component:ChildActorComponent"}', "add Slot"]
    arena.session.commit(f'target {{domain: blueprint, asset: "{name}"}}', *lines)
    change_file(arena, name, hold_a_light)
    arena.place(Thing='BP_Thing"')
    slot = arena.stored("Thing").properties["Slot"]
    child = slot.properties["ChildActor"]
    assert child.properties["ParentComponent"] is child.properties["RootComponent"].properties["AttachParent"] is slot
    assert (child.name, child.properties["bNetLoadOnClient"]) == ("Slot_GEN_VARIABLE_PointLight_CAT_0", False)
    arena.place(Other='BP_Thing"')
    arena.commit("remove t.Thing", 'invoke t.Other ReplaceWith(type: "BP_Door")')
    assert arena.labels("actors") == ["WorldSettings", "Other"]


def declare_coin(arena, *body):
    folder = arena.session.root / "Source/Game"
    members = "UPROPERTY(VisibleAnywhere) USphereComponent* Ball;", "UPROPERTY() UStaticMeshComponent* Face;"
    write(folder / "Game.Build.cs")
    write(
        folder / "Public/Coin.h", "UCLASS()\nclass ACoin : public AActor {\nGENERATED_BODY()\nACoin();", *members, "};"
    )
    write(folder / "Private/Coin.cpp", "ACoin::ACoin() : Turns{2} {", *body, "}", "void ACoin::Tick() { for (;;) {} }")


BALL = 'Ball = CreateDefaultSubobject<USphereComponent>(TEXT("Reach")); SetRootComponent(Ball);'
FACE = 'Face = CreateDefaultSubobject<UStaticMeshComponent>("Mesh");\nFace->SetupAttachment(GetRootComponent());'


def test_a_cpp_actor_gets_what_its_constructor_makes(arena):
    declare_coin(arena, BALL, "// Old = CreateDefaultSubobject<UBoxComponent>(Name);", FACE)
    arena.place(Coin='Coin", location: [1, 2, 3]')
    coin = arena.stored("Coin")
    assert parents(coin) == {"Reach": None, "Mesh": "Reach"}
    assert [coin.properties[name].name for name in ("Ball", "RootComponent", "Face")] == ["Reach", "Reach", "Mesh"]


@pytest.mark.parametrize("body", [BALL.replace('TEXT("Reach")', "Name"), f"{BALL} for (int i : List) {{ {FACE} }}"])
def test_a_constructor_that_is_not_plain_is_not_guessed_at(arena, body):
    declare_coin(arena, body)
    arena.refuse("validation.creation_invalid", 'x = {palette: "level.actor:Coin"}', "add x")


def test_a_property_that_only_a_saved_map_shows_can_be_set(arena):
    def store_it(package):
        light = next(each for each in package.exports if each.class_name == "PointLightComponent")
        light.properties.set("Flicker", property_types.FLOAT, 1.0)

    arena.place(A='PointLight"', B='PointLight"')
    arena.refuse(MISSING, "set t.B.Flicker = 3")
    change_file(arena, arena.name, store_it)
    arena.commit("set t.B.Flicker = 3")
    assert arena.stored("B").properties["RootComponent"].properties.tag("Flicker").type == property_types.FLOAT
