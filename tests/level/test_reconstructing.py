"""Placed actors whose class changes, and those that a class spawns."""

import re

from loomle_core.api import OBJECT, VECTOR, ComponentTail, Properties, StaticMeshComponentTail, property_types
from tests.level.test_editing import DOOR, IN_USE, add_variable
from tests.level.test_placing import change_file, new_blueprint

MESH = "/Script/Engine.StaticMeshComponent"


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


def test_a_related_component_takes_over_the_values_and_any_other_says_what_is_lost(arena):
    arena.place(Lamp='PointLight", Intensity: 77, AttenuationRadius: 5000', Box='Cube", CastShadow: false')
    arena.commit("reset t.Lamp.IntensityUnits")
    said = arena.commit('invoke t.Lamp ReplaceWith(type: "SpotLight")', 'invoke t.Box ReplaceWith(type: "BP_Door")')
    light = arena.stored("Lamp").properties["RootComponent"]
    assert (light.class_name, light.properties["Intensity"]) == ("SpotLightComponent", 77)
    assert light.properties["AttenuationRadius"] == 5000 and "IntensityUnits" not in light.properties
    lost = re.findall(r"dropped: ([\w.]+)", said.text)
    assert sorted(lost) == ["Box.StaticMeshComponent0.CastShadow", "Box.StaticMeshComponent0.StaticMesh"]


def test_a_pointer_to_its_own_lost_component_is_said_to_go(arena):
    add_variable(arena.session, "Moved", "SceneComponent")
    arena.place(Door='BP_Door"')
    arena.commit("set t.Door.Moved = t.Door.Panel")
    arena.session.commit(DOOR, "remove t.Panel")
    assert re.findall(r"dropped: ([\w.]+)", arena.commit("invoke t.Door Reconstruct()").text) == ["Door.Moved"]


def test_another_blueprint_keeps_the_scale_and_the_variables_that_it_has_too(arena):
    def scale_the_root(package):
        root = next(each for each in package.exports if each.name == "DefaultSceneRoot_GEN_VARIABLE")
        root.properties.set("RelativeScale3D", VECTOR, Properties.binary(VECTOR, 3.0, 3.0, 3.0))

    name = new_blueprint(arena)
    add_variable(arena.session, "Speed", "int32")
    add_variable(arena.session, "Speed", "int32", f'target {{domain: blueprint, asset: "{name}"}}')
    change_file(arena, name, scale_the_root)
    arena.place(Old='BP_Door", Speed: 4', New='BP_Thing", Speed: 5')
    arena.commit('invoke t.Old ReplaceWith(type: "BP_Thing")')
    old, new = (arena.stored(each).properties.tag("Speed") for each in ("Old", "New"))
    assert (old.value, old.guid) == (4, new.guid) and arena.numbers("Old", "RelativeScale3D") == [1, 1, 1]


def test_what_the_old_cpp_class_made_goes_with_it(arena):
    arena.place(Film='LevelSequenceActor"')
    arena.commit('invoke t.Film ReplaceWith(type: "PointLight")')
    assert parents(arena.stored("Film")) == {"LightComponent0": None}


def test_a_native_component_never_gets_a_class_that_stores_something_else(arena):
    def give(class_name):
        def change(package):
            default = package.child(None, "Default__BP_Thing_C")
            body = package.child(default, "Body") or package.add_export("Body", MESH, default, flags=0x40029)
            body.cls = package.import_object(class_name)
            body.tail = StaticMeshComponentTail() if class_name == MESH else ComponentTail()

        change_file(arena, "/Game/BP_Thing", change)

    new_blueprint(arena)
    give(MESH)
    arena.place(Thing='BP_Thing"')
    give("/Script/Engine.SphereComponent")
    arena.commit("invoke t.Thing Reconstruct()")
    body = arena.stored("Thing").properties["RootComponent"]
    assert (body.class_name, type(body.tail)) == ("SphereComponent", ComponentTail)


def test_a_node_of_the_level_blueprint_needs_the_class_that_it_was_made_for(arena):
    arena.place(Door='BP_Door"')
    script = f'target {{domain: graph, asset: "{arena.name}", name: "EventGraph"}}'
    arena.session.commit(script, 'n = {palette: "actor:BP_Door_C_0"}', "add n")
    assert "Level Blueprint" in arena.refuse(IN_USE, 'invoke t.Door ReplaceWith(type: "PointLight")')
