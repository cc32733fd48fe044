"""Values that Unreal ignores unless another is saved with them. Expected values are those of real files."""

import pytest

DOOR, MAP, MENU = "/Game/Door/BP_Door", "/Game/Arena", "/Game/W_New"
CUBE = "\"/Script/Engine.SkeletalMesh'/Engine/EngineMeshes/SkeletalCube.SkeletalCube'\""
WALK = "\"/Script/Engine.AnimSequence'/Engine/Walk.Walk'\""
RED = "{R: 1, G: 0, B: 0, A: 1}"
MESH_NAMES = ("SkeletalMesh", "SkinnedAsset", "SkeletalMeshAsset")


def create(session, path, entry):
    session.send(f't = target {{domain: asset, path: "{path}"}}\npatch t\ncreate {{palette: {entry}}}\nsave')


def stored(session, asset, name):
    return next(each for each in session.saved(asset).exports if each.name == name).properties


def component(session, cls, *statements):
    door = session.target("blueprint", asset=DOOR)
    session.commit(door, f'C = {{palette: "blueprint.component:{cls}"}}', "add C", *statements)
    return stored(session, DOOR, "C_GEN_VARIABLE")


def widget(session, cls, *statements):
    create(session, MENU, '"asset.widget_blueprint"')
    session.commit(session.target("widget", asset=MENU), f'C = {{palette: "widget.class:{cls}"}}', "add C", *statements)
    return stored(session, MENU, "C")


def level(session, *statements):
    create(session, MAP, '"asset.level"')
    session.commit(session.target("level", asset=MAP), *statements)


def meshes(properties):
    return {name: value and value.name for name in MESH_NAMES if (value := properties.get(name, 0)) != 0}


@pytest.mark.parametrize("name", MESH_NAMES)
def test_a_placed_skeletal_mesh_is_saved_under_both_names(demo_session, name):
    component(demo_session, "SkeletalMeshComponent")
    level(demo_session, 'A = {palette: "level.actor:BP_Door"}', "add A", f"set A.C.{name} = {CUBE}")
    assert meshes(stored(demo_session, MAP, "C")) == dict.fromkeys(MESH_NAMES[:2], "SkeletalCube")


def test_a_placed_actor_can_drop_its_class_s_skeletal_mesh(demo_session):
    component(demo_session, "SkeletalMeshComponent", f"set C.SkeletalMeshAsset = {CUBE}")
    level(demo_session, 'A = {palette: "level.actor:BP_Door"}', "add A", "set A.C.SkeletalMeshAsset = null")
    assert meshes(stored(demo_session, MAP, "C")) == dict.fromkeys(MESH_NAMES[:2])


def test_a_class_default_saves_a_skeletal_mesh_under_three_names(demo_session):
    create(demo_session, "/Game/Body", '"asset.blueprint", ParentClass: SkeletalMeshComponent')
    demo_session.commit(demo_session.target("class", path="/Game/Body.Body_C"), f"set t.SkeletalMesh = {CUBE}")
    assert meshes(stored(demo_session, "/Game/Body", "Default__Body_C")) == dict.fromkeys(MESH_NAMES, "SkeletalCube")


@pytest.mark.parametrize(
    ("cls", "statement", "companion", "value"),
    [
        ("BoxComponent", "LDMaxDrawDistance = 5000", "CachedMaxDrawDistance", 5000),
        (
            "BoxComponent",
            'AreaClassOverride = "/Script/NavigationSystem.NavArea_Null"',
            "bUseSystemDefaultObstacleAreaClass",
            False,
        ),
        (
            "SkyLightComponent",
            "Cubemap = \"/Script/Engine.TextureCube'/Engine/Sky.Sky'\"",
            "SourceType",
            "SLS_SpecifiedCubemap",
        ),
        (
            "SkeletalMeshComponent",
            f"AnimationData.AnimToPlay = {WALK}",
            "AnimationMode",
            "EAnimationMode::AnimationSingleNode",
        ),
    ],
)
def test_a_value_brings_its_companion(demo_session, cls, statement, companion, value):
    assert component(demo_session, cls, f"set C.{statement}")[companion] == value


def test_an_animation_does_not_turn_off_an_animation_blueprint(demo_session):
    lines = 'set C.AnimClass = "/Script/Engine.AnimInstance"', f"set C.AnimationData.AnimToPlay = {WALK}"
    assert "AnimationMode" not in component(demo_session, "SkeletalMeshComponent", *lines)


def test_a_map_s_gravity_is_switched_on_and_off(demo_session):
    level(demo_session, "set t.WorldSettings.GlobalGravityZ = -100")
    assert stored(demo_session, MAP, "WorldSettings")["bGlobalGravitySet"] is True
    demo_session.commit(demo_session.target("level", asset=MAP), "reset t.WorldSettings.GlobalGravityZ")
    assert "bGlobalGravitySet" not in stored(demo_session, MAP, "WorldSettings")


@pytest.mark.parametrize(
    ("cls", "statement", "advice"),
    [
        ("CineCameraComponent", "FieldOfView = 30", "CurrentFocalLength"),
        ("FloatingPawnMovement", "bUseAccelerationForPaths = true", "NavMovementProperties.bUseAccelerationForPaths"),
        ("SplineComponent", "bClosedLoop = true", "SetClosedLoop"),
        ("SplineComponent", "SplineCurves.Position.Points = [{InVal: 0}]", "ReparamTable"),
        (
            "BoxComponent",
            "BodyInstance.CollisionResponses.ResponseArray = [{Channel: ECC_Pawn}]",
            "no collision channel",
        ),
        ("SkeletalMeshComponent", "MasterPoseComponent = null", "has no field"),
    ],
)
def test_a_value_that_unreal_would_ignore_is_refused(demo_session, cls, statement, advice):
    with pytest.raises(AssertionError, match=advice):
        component(demo_session, cls, f"set C.{statement}")


def test_a_cine_camera_takes_the_field_of_view_that_its_lens_gives(demo_session):
    camera = component(
        demo_session, "CineCameraComponent", "set C.CurrentFocalLength = 20", "set C.FieldOfView = 61.42"
    )
    assert camera["FieldOfView"] == pytest.approx(61.42)


def test_the_property_that_a_refusal_names_can_be_set(demo_session):
    movement = component(
        demo_session, "FloatingPawnMovement", "set C.NavMovementProperties.bUseAccelerationForPaths = true"
    )
    assert movement["NavMovementProperties"]["bUseAccelerationForPaths"] is True


def test_a_project_s_own_collision_channel_is_accepted(demo_session):
    (demo_session.root / "Config").mkdir(exist_ok=True)
    (demo_session.root / "Config/DefaultEngine.ini").write_text(
        "[/Script/Engine.CollisionProfile]\n"
        '+DefaultChannelResponses=(Channel=ECC_GameTraceChannel1,DefaultResponse=ECR_Block,Name="Shot")\n'
    )
    line = "set C.BodyInstance.CollisionResponses.ResponseArray = [{Channel: Shot}, {Channel: Camera}]"
    responses = component(demo_session, "BoxComponent", line)["BodyInstance"]["CollisionResponses"]["ResponseArray"]
    assert [each["Channel"] for each in responses] == ["Shot", "Camera"]


@pytest.mark.parametrize(
    ("cls", "path", "has_rule"),
    [
        ("EditableTextBox", "WidgetStyle.ForegroundColor", True),
        ("EditableTextBox", "WidgetStyle.TextStyle.ColorAndOpacity", True),
        ("CheckBox", "WidgetStyle.HoveredForeground", True),
        ("CheckBox", "WidgetStyle.CheckedImage.TintColor", False),
        ("TextBlock", "ColorAndOpacity", False),
    ],
)
def test_a_colour_that_was_inherited_becomes_specified(demo_session, cls, path, has_rule):
    colour = widget(demo_session, cls, f"set C.{path}.SpecifiedColor = {RED}")
    for name in path.split("."):
        colour = colour[name]
    assert colour.get("ColorUseRule") == ("ESlateColorStylingMode::UseColor_Specified" if has_rule else None)


def test_a_user_widget_s_foreground_becomes_specified(demo_session):
    create(demo_session, MENU, '"asset.widget_blueprint"')
    defaults = demo_session.target("class", path=f"{MENU}.W_New_C")
    demo_session.commit(defaults, f"set t.ForegroundColor.SpecifiedColor = {RED}")
    assert stored(demo_session, MENU, "Default__W_New_C")["ForegroundColor"]["ColorUseRule"].endswith(
        "UseColor_Specified"
    )
