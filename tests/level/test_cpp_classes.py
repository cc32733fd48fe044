"""Placing C++ classes from their constructors, and properties that only saved maps show."""

import pytest

from loomle_core.api import property_types
from loomle_level.model.bounds import corners_of
from loomle_level.model.level import Level, level_of
from tests.data.stand_ins import write
from tests.level.test_editing import DOOR, add_variable
from tests.level.test_placing import change_file, new_blueprint
from tests.level.test_reconstructing import parents

MISSING, BOX = "resolution.field_not_found", "/Script/Engine.BoxComponent"


def declare_coin(arena, *body, parent="AActor"):
    folder = arena.session.root / "Source/Game"
    members = "UPROPERTY(VisibleAnywhere) USphereComponent* Ball;", "UPROPERTY() UStaticMeshComponent* Face;"
    write(folder / "Game.Build.cs")
    write(
        folder / "Public/Coin.h",
        f"UCLASS(Blueprintable)\nclass ACoin : public {parent} {{\nGENERATED_BODY()\nACoin();",
        *members,
        "};",
    )
    write(folder / "Private/Coin.cpp", "ACoin::ACoin() : Turns{2} {", *body, "}", "void ACoin::Tick() { for (;;) {} }")


BALL = 'Ball = CreateDefaultSubobject<USphereComponent>(TEXT("Reach")); SetRootComponent(Ball);'
FACE = 'Face = CreateDefaultSubobject<UStaticMeshComponent>("Mesh");\nFace->SetupAttachment(GetRootComponent());'


def test_a_cpp_actor_gets_what_its_constructor_makes(arena):
    declare_coin(arena, BALL, "// Old = CreateDefaultSubobject<UBoxComponent>(Name);", f"if (Ball) {{ {FACE} }}")
    arena.place(Coin='Coin", location: [1, 2, 3]')
    coin = arena.stored("Coin")
    assert parents(coin) == {"Reach": None, "Mesh": "Reach"}
    assert [coin.properties[name].name for name in ("Ball", "RootComponent", "Face")] == ["Reach", "Reach", "Mesh"]


@pytest.mark.parametrize(
    ("body", "parent"),
    [
        (BALL.replace('TEXT("Reach")', "Name"), "AActor"),
        (f"{BALL} for (int i : List) {{ {FACE} }}", "AActor"),
        (f"{BALL} if (HasFace()) {{ {FACE} }}", "AActor"),
        (f"{BALL} if (bHasFace) {{ {FACE} }}", "AActor"),
        (f"{BALL}\n#if 0\n{FACE}\n#endif", "AActor"),
        ("Init.SetDefaultSubobjectClass<UOther>(CharacterMovementComponentName);", "ACharacter"),
    ],
)
def test_a_constructor_that_is_not_plain_is_not_guessed_at(arena, body, parent):
    declare_coin(arena, body, parent=parent)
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


def test_an_older_blueprint_adds_nothing_to_what_the_constructor_makes(arena):
    def keep_an_old_one(package):
        package.add_export("Gone", BOX, package.child(None, "Default__BP_Thing_C"), flags=0x40029)

    declare_coin(arena, BALL)
    change_file(arena, new_blueprint(arena, "Coin"), keep_an_old_one)
    arena.place(Coin='Coin"')
    assert parents(arena.stored("Coin")) == {"Reach": None}


def test_a_class_that_leaves_out_a_component_of_its_parent_gets_none(arena):
    arena.place(Ghost='SpectatorPawn"')
    assert set(parents(arena.stored("Ghost"))) == {"CollisionComponent0", "MovementComponent0"}


def test_a_size_that_a_constructor_or_a_bounds_scale_may_change_counts_as_not_measured(arena):
    declare_coin(arena, BALL.replace("USphere", "UBox"))
    arena.place(Coin='Coin", BoxExtent: {X: 1, Y: 1, Z: 1}', Plain='Cube"', Wide='Cube", BoundsScale: 3')
    with arena.session.workspace() as workspace:
        world = workspace.read(arena.name).asset
        actors = [each for each in Level(workspace, world, level_of(world)).actors.values() if each.root]
        assert [each.label for each in actors if corners_of(each)[1]] == ["Plain"]


def test_a_value_that_its_class_has_lost_can_only_be_reset(arena):
    def store_an_old_one(package):
        coin = next(each for each in package.exports if each.properties.get("ActorLabel") == "A")
        coin.properties.set("Worth", property_types.INT, 1, before="RootComponent")

    declare_coin(arena, BALL)
    add_variable(arena.session, "Speed", "int32")
    arena.place(A='Coin"', B='Coin"', Door='BP_Door", Speed: 4')
    file = arena.session.project.mounts.file_of(arena.name)
    unloaded = file.read_bytes()  # the Editor leaves a map alone that it has not loaded
    arena.session.commit(DOOR, "invoke t.Speed Remove(force: true)")
    file.write_bytes(unloaded)
    arena.session = arena.session.reopened()
    change_file(arena, arena.name, store_an_old_one)
    arena.refuse(MISSING, "set t.B.Worth = 3")
    for path in ("t.A.Worth", "t.Door.Speed"):
        assert "ignores" in arena.refuse("validation.field_read_only", f"set {path} = 3")
        arena.commit(f"reset {path}")
    assert "Worth" not in arena.stored("A").properties and "Speed" not in arena.stored("Door").properties
