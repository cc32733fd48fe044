"""What a placed actor gets from its class. The expected names are those of real maps."""

import pytest

from loomle_core.api import OBJECT, Opaque, array
from loomle_core.package.codec.layout import pack_int


def change_file(arena, name, change):
    package = arena.session.saved(name)
    change(package)
    arena.session.project.mounts.file_of(name).write_bytes(package.to_bytes())
    arena.session = arena.session.reopened()


def new_blueprint(arena, parent="Actor"):
    create = f'create {{palette: "asset.blueprint", ParentClass: "{parent}"}}'
    arena.session.commit('target {domain: asset, path: "/Game/BP_Thing"}', create)
    return "/Game/BP_Thing"


@pytest.mark.parametrize(
    ("cls", "root"),
    [
        ("DecalActor", "NewDecalComponent"),
        ("Emitter", "ParticleSystemComponent0"),
        ("LevelSequenceActor", "SceneComp"),
        ("NiagaraActor", "NiagaraComponent0"),
        ("RectLight", "LightComponent0"),
        ("BoxReflectionCapture", "NewReflectionComponent"),
        ("TriggerSphere", "CollisionComp"),
    ],
)
def test_common_native_actors(arena, cls, root):
    arena.place(New=f'{cls}", location: [1, 2, 3]')
    assert arena.stored("New").properties["RootComponent"].name == root
    assert arena.numbers("New", "RelativeLocation") == [1, 2, 3]


def test_a_component_may_be_named_as_its_actor_is(arena):
    arena.place(Post='Cube"')
    arena.commit('Glow = {palette: "level.component:PointLight"}', "add Glow to t.Post")
    assert arena.stored("Post").properties["InstanceComponents"][0].class_name == "PointLightComponent"


def test_it_has_its_own_copy_of_what_the_class_defaults_own(arena):
    def own_a_script(package):
        default = package.child(None, "Default__BP_Thing_C")
        script = package.add_export("Grip_0", "/Script/Grips.Grip", default, flags=0x29)
        default.properties.set("Scripts", array(OBJECT), [script])

    change_file(arena, new_blueprint(arena), own_a_script)
    arena.place(Thing='BP_Thing"')
    actor = arena.stored("Thing")
    (copy,) = actor.properties["Scripts"]
    assert (copy.outer, copy.name, copy.flags, len(copy.properties)) == (actor, "Grip_0", 8, 0)
    assert "/Game/BP_Thing.Default__BP_Thing_C:Grip_0" in [each.path for each in actor.package.imports]


def test_a_constructor_that_names_no_root_gets_its_loose_component(arena):
    def give_a_mesh(package):
        default = package.child(None, "Default__BP_Thing_C")
        package.add_export("Body", "/Script/Engine.StaticMeshComponent", default, flags=0x40029)

    change_file(arena, new_blueprint(arena), give_a_mesh)
    arena.place(Thing='BP_Thing", location: [1, 2, 3]')
    assert arena.stored("Thing").properties["RootComponent"].name == "Body"


@pytest.mark.parametrize(("cls", "is_removed"), [("InstancedStaticMeshComponent", True), ("SplineComponent", False)])
def test_only_bytes_that_could_be_a_reference_stop_a_removal(arena, cls, is_removed):
    arena.place(Keep='Cube"', Drop='Cube"')

    def hold_its_number(package):
        keep, drop = (next(x for x in package.exports if x.properties.get("ActorLabel") == n) for n in ("Keep", "Drop"))
        holder = package.add_export("Rocks", f"/Script/Engine.{cls}", keep)
        holder.tail = Opaque(bytes(16) + pack_int(package.exports.index(drop) + 1) + bytes(40))

    change_file(arena, arena.name, hold_its_number)
    arena.session.patch(arena.target, "remove t.Drop", refused=None if is_removed else "validation.package_unwritable")


def test_each_reflection_capture_has_its_own_build_data(arena):
    arena.place(A='SphereReflectionCapture"', B='SphereReflectionCapture"')
    first, second = (arena.stored(each).properties["RootComponent"] for each in "AB")
    assert first.properties["MapBuildDataId"] != second.properties["MapBuildDataId"] and first.entry.not_for_server
    assert first.properties["PreviewInfluenceRadius"].name == "DrawRadius0"
