import pytest

from loomle_core.api import Package
from tests.blueprint.assets import CHARACTER
from tests.shared import needs_shared

pytestmark = needs_shared


def saved(session, asset):
    package = Package.from_bytes(session.project.mounts.file_of(asset).read_bytes(), asset)
    return [record.tags["BlueprintDescription"] for record in package.registry if "BlueprintDescription" in record.tags]


@pytest.mark.covers("blueprint.patch.set.setting", "blueprint.patch.reset.setting", "blueprint.patch.save")
@pytest.mark.parametrize(
    ("project", "asset"),
    [
        ("ThermoForgeDemo", CHARACTER),
        ("ThermoForgeDemo", "/Game/Input/Touch/UI_Thumbstick"),
        ("ThermoForgeDemo", "/Game/Variant_Combat/Anims/ABP_Manny_Combat"),
        ("UXTools", "/Game/UXToolsGame/Tests/Widget/BP_Checkbox"),
    ],
)
def test_a_description_is_staged_saved_and_reset(session, project, asset):
    session = session(project)
    target = session.target("blueprint", asset=asset)
    staged = session.patch(target, 'set t.BlueprintDescription = "Öffnet \\"门\\"\\nzwei"')
    assert (staged.meta.applied, staged.values["t.Status"]) == (True, "BS_Dirty")
    assert session.query(target, "summary").values["t.Status"] == "BS_Dirty"
    assert session.patch(target, "save").values["t.Status"] == "BS_Unknown"
    assert session.reopened().query(target).values["t.BlueprintDescription"] == 'Öffnet "门"\nzwei'
    assert saved(session, asset) == ['Öffnet "门"\nzwei']
    session.patch(target, "reset t.BlueprintDescription", save=True)
    assert "t.BlueprintDescription" not in session.reopened().query(target).values
    assert saved(session, asset) == [""]


def test_the_description_goes_back_where_the_editor_had_it(session):
    session = session()
    target = session.target("blueprint", asset=CHARACTER)
    text = session.query(target).values["t.BlueprintDescription"]
    answer = session.patch(target, "reset t.BlueprintDescription", f'set t.BlueprintDescription = "{text}"')
    assert "nothing to change" in answer.comments


@pytest.mark.covers("common.dry_run")
def test_a_dry_run_and_a_no_op_change_nothing(session):
    session = session()
    target = session.target("blueprint", asset=CHARACTER)
    before = session.query(target).values
    dry = session.patch(target, 'set t.BlueprintDescription = "x"', dry_run=True)
    same = session.patch(target, f'set t.BlueprintDescription = "{before["t.BlueprintDescription"]}"')
    assert "would apply: set t.BlueprintDescription" in dry.comments
    assert "no-op: set t.BlueprintDescription" in same.comments
    assert dry.values == same.values == session.query(target).values == before


@pytest.mark.parametrize(
    ("asset", "line", "code"),
    [
        (CHARACTER, "set t.BlueprintDescription = 3", "validation.field_value_invalid"),
        (CHARACTER, 'set t.BlueprintDescription = "a\\u0000b"', "validation.field_value_invalid"),
        (CHARACTER, 'set t.Description = "x"', "resolution.field_not_found"),
        (CHARACTER, "set t.Status = BS_UpToDate", "validation.field_read_only"),
        (
            "/Game/Characters/Mannequins/Rigs/CR_Mannequin_FootIK",
            "reset t.BlueprintDescription",
            "validation.field_read_only",
        ),
    ],
)
def test_refusals(corpus_session, asset, line, code):
    session = corpus_session()
    assert not session.patch(session.target("blueprint", asset=asset), line, refused=code).meta.applied
