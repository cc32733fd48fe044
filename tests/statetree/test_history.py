"""Edits that authors really made, replayed through SAL, against what their Editor then saved."""

import shutil

import pytest

from loomle_core.api import Package
from tests.shared import CORPUS, needs_shared
from tests.statetree.trees import first_difference, picture, target

pytestmark = needs_shared

ASSET = "/Game/ST_Pair"


def states(package):
    return [each for each in package.exports if each.class_name == "StateTreeState"]


def retargeted(before, after):
    old = {
        each["ID"]: each["State"]["ID"] for state in states(before) for each in state.properties.get("Transitions", ())
    }
    now = [each for state in states(after) for each in state.properties.get("Transitions", ())]
    return [
        f"set @{each['ID']}.State = @{each['State']['ID']}" for each in now if each["State"]["ID"] != old[each["ID"]]
    ]


def condition_named(before, after):
    transitions = (each for state in states(after) for each in state.properties.get("Transitions", ()))
    nodes = (node for each in transitions for node in each["Conditions"])
    return [f'set @{each["ID"]}.Name = "Found Path"' for each in nodes if each["Node"].value["Name"] == "Found Path"]


def montages_swapped(before, after):
    values = after.asset.properties["EditorData"].properties["RootParameters"]["Parameters"].values
    names = "Flinch_Montage", "GetHit_Montage"
    return [f"set t.RootParameters.{name}.Value = \"AnimMontage'{values[name].path}'\"" for name in names]


@pytest.mark.parametrize(
    ("pair", "project", "edit"),
    [
        ("MassAIExample__ST_Builder__1", "MassAITesting", retargeted),
        ("MassAIExample__ST_NavMeshEntity__1", "MassAITesting", condition_named),
        ("Necromancers-Tea-Party-UE5-RogueLike__ST_AI_BaseGrunt__5", "NecromancersTeaParty", montages_swapped),
    ],
)
def test_our_edit_decodes_to_the_editors(session, pair, project, edit):
    session, folder = session(project), CORPUS / "history" / pair
    before, after = (
        Package.from_bytes((folder / f"{name}.uasset").read_bytes(), ASSET) for name in ("before", "after")
    )
    shutil.copyfile(folder / "before.uasset", session.root / "Content/ST_Pair.uasset")
    assert picture(before) != picture(after)
    session.commit(target(ASSET), *edit(before, after))
    assert first_difference(picture(after), picture(session.saved(ASSET))) is None
