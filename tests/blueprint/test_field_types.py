"""What a variable's field and default take from its type. The expected values are from real files."""

import pytest

from loomle_blueprint.model import blueprint_in
from loomle_core.api import Properties, reflected, struct, uasset
from loomle_core.api import property_types as types
from loomle_core.package import InvalidValue
from loomle_core.package.export_text.importing import typed_value
from loomle_core.reflection.constraints import Constraints
from loomle_core.reflection.context import ReflectedContext
from loomle_core.reflection.fields import INSTANCING, field_for, why_flags_are_unknown
from loomle_core.reflection.model import Origin
from loomle_core.reflection.types import Type
from loomle_core.testing import Session, new_project
from tests.blueprint.editing import add
from tests.blueprint.test_early_releases import early_class
from tests.blueprint.test_generated_fields import outcomes
from tests.shared import needs_shared

DOOR, MENU = "/Game/Door/BP_Door", "/Game/UI/WBP_Menu"
INSTANCED, CONTAINS = reflected.CPF.InstancedReference, reflected.CPF.ContainsInstancedReference


def added(session, type, *lines):
    """The field and the default's tag of a new variable of the door."""
    session.patch(session.target("blueprint", asset=DOOR), add("t.New", "variable", type=f'"{type}"'), *lines)
    with session.workspace() as workspace:
        door = blueprint_in(workspace.read(DOOR))
        field = next((each for each in uasset.read_fields(door.generated_class) if each.name == "New"), None)
        return field, door.default_object.properties.tag("New")


def rewritten(session, package):
    session.project.mounts.file_of(package.name).write_bytes(package.to_bytes())
    return session.reopened()


def test_only_an_enum_class_gets_an_enum_field(demo_session):
    editors = {
        "EWindowMode": "ByteProperty",  # WB_OptionsMenu in 81-ansh/CoinQuest
        "EDrawDebugTrace": "ByteProperty",  # TargetType_SphereTrace in Ahmedrink/ActionRPGG
        "ESlateVisibility": "EnumProperty",  # any Widget's Visibility
    }
    lines = [add(f"t.Of{name}", "variable", type=f'"{name}"') for name in (*editors, "EEnvTestPurpose")]
    demo_session.commit(
        demo_session.target("blueprint", asset=DOOR), *lines, 'set t.OfEWindowMode.DefaultValue = "Windowed"'
    )
    door = blueprint_in(demo_session.saved(DOOR))
    ours = {each.name[2:]: each.type for each in uasset.read_fields(door.generated_class) if each.name[:2] == "Of"}
    assert ours.pop("EEnvTestPurpose", "ByteProperty") == "ByteProperty"  # a form that is not known is not guessed
    assert ours == editors
    tag = door.default_object.properties.tag("OfEWindowMode")
    assert (tag.type.name, tag.value) == ("ByteProperty", "EWindowMode::Windowed")


@pytest.mark.parametrize("cls", ["GameplayAbilities.AttributeSet", "MovieScene.MovieSceneTrack"])
def test_an_instanced_engine_class_that_is_no_component(demo_session, cls):
    assert added(demo_session, f"/Script/{cls}")[0].flags & INSTANCING == INSTANCED


@pytest.mark.parametrize(("engine", "is_known"), [("4.20", False), ("4.22", True)])
def test_a_widget_animation_of_an_early_release_is_not_taken_for_plain(tmp_path, engine, is_known):
    """Fields of 4.19 and 4.20 say that it is instanced, and those from 4.22 on that it is not."""
    package, type = early_class((4, 20)).package, Type("object", "/Script/UMG.WidgetAnimation")
    with Session(new_project(tmp_path, engine=engine)).workspace() as workspace:
        assert (why_flags_are_unknown(workspace.reflection, package, type) is None) == is_known
        assert field_for(workspace.reflection, package, "Fade", type).flags == 0


@pytest.mark.parametrize("flags", [None, 0, CONTAINS])
def test_a_struct_without_a_header_is_as_another_assets_variable_shows(demo_session, flags):
    menu = demo_session.saved(MENU)
    blueprint, grip = blueprint_in(menu), "/Script/Grips.Grip"
    target = menu.import_object(grip, "/Script/CoreUObject.ScriptStruct", keep=True)
    if flags is not None:
        cls, field = blueprint.generated_class, uasset.StructField("StructProperty", "Held", flags=flags, target=target)
        uasset.write_fields(cls, [*uasset.read_fields(cls), field])
    blueprint.default_object.properties.set("Held", struct(grip), Properties.of(Force=(types.INT, 2)))
    blueprint.default_object.properties.tag("Held").guid = blueprint.export.properties["BlueprintGuid"]
    field, tag = added(rewritten(demo_session, menu), grip, "set t.New.DefaultValue = {Force: 3}")
    assert (field and field.flags & INSTANCING, tag and tag.value["Force"]) == (flags, None if flags is None else 3)


def test_a_struct_that_once_held_a_widget_still_counts_as_holding_one(demo_session):
    """As AcquireLogStruct does for WB_UserInterface in AleksisBoy/ActionAdventure_UE5."""
    create = 'create {palette: "asset.struct", members: {Title: "text"}}'
    demo_session.commit('target {domain: asset, path: "/Game/S_Log"}', create)
    package = demo_session.saved("/Game/S_Log")
    package.asset.tail.flags = 4
    field, _ = added(rewritten(demo_session, package), "S_Log[]")
    assert [each.flags & INSTANCING for each in (field, *field.inner)] == [CONTAINS, CONTAINS]


def test_a_new_key_selector_has_the_editors_invalid_key(demo_session):
    """37 of 38 such variables in public projects of 5.2 to 5.7 have it."""
    assert added(demo_session, "BlackboardKeySelector")[1].value["SelectedKeyID"] == 65535


def test_an_old_file_takes_only_an_empty_value_for_a_member_that_unreal_dropped(tmp_path):
    """A HitResult of 4.23 lists `Actor=None`, as in GASDocumentation's BP_GunProjectile."""
    package, hit = early_class((4, 23)).package, Type("struct", "/Script/Engine.HitResult")
    member = reflected.Property("Hit", hit, Origin("package"))
    with Session(new_project(tmp_path, engine="5.3")).workspace() as workspace:
        context = ReflectedContext(workspace.reflection, package)
        value = typed_value("(Actor=None)", struct(hit.target), context)
        assert "Actor" in Constraints(context).checked(value, None, hit, member, "Hit")
        value["Actor"] = package.asset
        with pytest.raises(InvalidValue, match=r"4\.27 was the last"):
            Constraints(context).checked(value, None, hit, member, "Hit")


@needs_shared
def test_variables_that_need_more_than_their_own_type(session):
    for project, asset, variable in [
        ("NarximGASExample", "BP_EffectWidgetController_TurnBased_Base", "EffectTurnComponent"),  # effects own one
        ("VRExpPluginExample427", "2DKeyboard", "TempRow"),  # 4.21 saves a user-defined struct whole
        ("GASDocumentation", "BP_GunProjectile", "FinalHit"),
    ]:
        opened = session(project)
        name = opened.project.mounts.package_of(next(opened.root.rglob(f"{asset}.uasset")))
        assert dict(outcomes(opened, name))[variable] == "equal"
    with opened.workspace() as workspace:  # that old value does not bring the member back for the project's newer files
        assert workspace.reflection.property("/Script/Engine.HitResult", "Actor") is None
