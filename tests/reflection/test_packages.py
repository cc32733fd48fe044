"""Classes, structs and enums read from packages, against what Unreal's compiler made of the same source."""

import time

import pytest

from loomle_core.api import ClassTail, FunctionTail, Guid, property_types, reflected
from loomle_core.reflection.conversion import from_field
from tests.shared import needs_shared

PACKAGE = "/Game/Variant_Combat/Blueprints/BP_CombatCharacter"
CHARACTER = f"{PACKAGE}.BP_CombatCharacter_C"
# Saved without compiling, so their classes lag behind (the format reference lists them).
LAGGING = {"StateTreeTask_GetTemperature_C", "DeveloperTools_C"}


@pytest.mark.parametrize("project", ["ThermoForgeDemo", "NarximGASExample"])
@needs_shared
def test_authored_members_are_the_compiled_ones(corpus_session, project):
    compared = 0
    with corpus_session(project).workspace() as workspace:
        for found in list(workspace.reflection.authored_definitions()):
            package = workspace.read(found.path.partition(".")[0])
            generated = package.child(None, found.name)
            if not isinstance(generated.tail, ClassTail) or found.name in LAGGING:
                continue
            visible = {each.name: each for each in generated.tail.fields if each.flags & reflected.CPF.BlueprintVisible}
            own = {each.name: each for each in workspace.reflection.properties(found.path) if each.owner == found.path}
            assert own.keys() == visible.keys(), found.path
            for name, field in visible.items():
                assert (own[name].type.property_text, own[name].compiled) == (from_field(field).property_text, True)
            for function in (each for each in found.functions if each.role != "override"):
                tail = package.child(generated, function.name).tail
                assert isinstance(tail, FunctionTail)
                assert [each.name for each in function.parameters] == [
                    f.name for f in tail.fields if f.flags & reflected.CPF.Parm
                ]
            compared += len(visible)
    assert compared > 50


@needs_shared
def test_an_edit_shows_within_its_patch_and_nowhere_else(corpus_session):
    session = corpus_session()
    with session.workspace(patching=True) as workspace:
        reflection = workspace.reflection
        assert reflection.property(CHARACTER, "Max HP").compiled
        draft = workspace.edit(PACKAGE)
        record = draft.asset.properties["NewVariables"][0]
        for name in ("First", "Second"):
            record.set("VarName", property_types.NAME, name)
            assert not reflection.property(CHARACTER, name).compiled
        assert reflection.property(CHARACTER, "First") is None
        draft.asset.properties["ParentClass"] = draft.import_object("/Script/Engine.Controller")
        assert reflection.is_a(CHARACTER, "/Script/Engine.Pawn") is False
        assert CHARACTER in [each.path for each in reflection.subclasses("/Script/Engine.Controller")]
    with session.workspace() as workspace:
        assert workspace.reflection.property(CHARACTER, "Second") is None
        assert CHARACTER in [each.path for each in workspace.reflection.subclasses("/Script/Engine.Pawn")]


def test_cached_results_follow_files_and_staged_edits(demo_session):
    session, builds, door = demo_session, [], "/Game/Door/BP_Door"

    def variables():
        with session.workspace() as workspace:
            reflection = workspace.reflection

            def build():
                builds.append(1)
                return {each.name for found in reflection.authored_definitions() for each in found.properties}

            return reflection.cached("variables", build, authored=True)

    time.sleep(0.05)  # a younger time stamp is not trusted
    assert "SwingAngle" in variables()
    variables()
    count = len(builds)
    variables()
    assert len(builds) == count
    package = session.saved(door)
    record = package.asset.properties["NewVariables"][0]
    record["VarName"], record["VarGuid"] = "Saved Elsewhere", Guid.new()
    session.project.mounts.file_of(door).write_bytes(package.to_bytes())
    assert "Saved Elsewhere" in variables()
    time.sleep(0.05)
    variables()
    count = len(builds)
    session.patch(session.target("class", path=door), "set t.SwingAngle = 3")
    variables()
    assert len(builds) == count + 1


@needs_shared
def test_user_structs_and_enums(corpus_session):
    with corpus_session("UltimateCommonUIMenu").workspace() as workspace:
        struct = workspace.reflection.require("Struct_VideoSettings")
        member = workspace.reflection.property(struct.path, "MaxFPS")
        assert (member.type, struct.defaults[member.name]) == (reflected.Type("double"), "120.000000")
        assert str(struct.guid) in str(workspace.reflection.property_type(reflected.Type("struct", struct.path)))
    with corpus_session("NarximGASExample").workspace() as workspace:
        enum = workspace.reflection.require("BP_E_MontageEndReason")
        assert [each.label for each in enum.entries] == ["Completed", "BlendOut", "Interrupted", "Cancelled"]


@needs_shared
def test_a_redirector_leads_to_the_class(corpus_session):
    name = "BP_Volume_Turn_Based_Double_Heal"
    with corpus_session("NarximGASExample").workspace() as workspace:
        found = workspace.reflection.get(f"/Game/Actors/TestVolumes/{name}.{name}_C")
        assert found.path == f"/Game/Actors/TestVolumes/TurnBased/{name}.{name}_C"


@needs_shared
def test_a_class_of_4_8_is_complete(corpus_session):
    with corpus_session("GASDocumentation").workspace() as workspace:
        found = workspace.reflection.require("UE4ASP_HeroTPP_AnimBlueprint")
        assert (found.parent, found.complete) == ("/Script/Engine.AnimInstance", True)
