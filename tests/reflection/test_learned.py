"""Expected signatures are those of Unreal's public API reference and of the format notes."""

from functools import cache

from loomle_core.package import Package
from loomle_core.reflection.catalog.merging import assemble
from loomle_core.reflection.flags import CPF
from loomle_core.reflection.learned.condensing import Observation, condense
from loomle_core.reflection.learned.learner import learn
from loomle_core.reflection.learned.observations import path_of
from loomle_core.reflection.types import Type
from tests.shared import CORPUS, needs_shared

pytestmark = needs_shared

NARXIM = CORPUS / "projects/NarximGASExample"


@cache
def observations():
    found = {}
    for project in ("ProjectSkyjet", "TutorialStateTree", "MassAIExample", "NarximGASExample"):
        for file in sorted((CORPUS / "projects" / project).rglob("*.uasset")):
            package = Package.from_bytes(file.read_bytes(), f"/Game/{file.stem}")
            for facts in learn(package):
                found.setdefault(path_of(facts), []).append(Observation(facts, package.version.engine))
    return found


def learned(name):
    return assemble(condense(observations()[name if name.startswith("/") else f"/Script/{name}"]), (5, 6))


def member(owner, name):
    found = learned(owner)
    return next(each for each in (*found.functions, *found.properties) if each.name == name)


def names(members):
    return [each.name for each in members]


def test_a_pin_for_each_entry_shows_an_enums_cases_and_a_split_pin_its_parts():
    assert names(learned("GAS_Example.ETargetFinder_Pins").cases) == ["TargetsFound", "NoTargets"]
    assert "OnTagAdded" in names(learned("SmartObjectsModule.ESmartObjectChangeReason").cases)
    parts = learned("GAS_Example.BP_CapturedAttribute").saved_split(is_input=False)
    assert "AttributeValue" in names(parts.parameters)
    assert member("GameplayAbilities.GameplayCueNotify_Static", "OnExecute").is_pure


def test_a_call_shows_flags_defaults_and_hidden_pins():
    function = member("Engine.KismetSystemLibrary", "PrintString")
    assert " ".join(names(function.parameters)) == (
        "WorldContextObject InString bPrintToScreen bPrintToLog TextColor Duration Key"
    )
    assert (function.is_static, function.is_pure, "DevelopmentOnly" in function.meta) == (True, False, True)
    assert function.parameter("WorldContextObject").hidden
    assert (function.parameter("InString").default, function.parameter("Duration").advanced) == ("Hello", True)
    assert member("Engine.KismetSystemLibrary", "Delay").is_latent


def test_titles_give_display_names():
    assert member("Engine.Actor", "K2_DestroyActor").meta["DisplayName"] == "Destroy Actor"
    assert member("Engine.Actor", "ReceiveBeginPlay").meta["DisplayName"] == "BeginPlay"
    assert "DisplayName" not in member("Engine.KismetSystemLibrary", "PrintString").meta


def test_split_pins_and_extra_operands_are_undone():
    location = member("Engine.Actor", "K2_GetActorLocation")
    assert [(each.name, each.hidden) for each in location.parameters] == [("ReturnValue", False)]
    assert names(member("Engine.KismetMathLibrary", "BooleanAND").parameters) == ["A", "B", "ReturnValue"]
    multiply = member("Engine.KismetMathLibrary", "Multiply_DoubleDouble")
    assert {each.type for each in multiply.parameters} == {Type("double")}


def test_resolved_wildcards_are_undone():
    add = member("Engine.KismetArrayLibrary", "Array_Add")
    assert [each.type for each in add.parameters] == [Type.array(Type("wildcard")), Type("wildcard"), Type("int")]
    find = member("Engine.BlueprintMapLibrary", "Map_Find")
    assert [each.type.kind for each in find.parameters] == ["map", "wildcard", "wildcard", "bool"]


def test_class_pin_retyping_and_exec_expansion_are_undone():
    actors = member("Engine.GameplayStatics", "GetAllActorsOfClass")
    assert actors.parameter("OutActors").type == Type.array(Type("object", "/Script/Engine.Actor"))
    assert (actors.meta["DeterminesOutputType"], actors.meta["DynamicOutputParam"]) == ("ActorClass", "OutActors")
    move = member("Engine.KismetSystemLibrary", "MoveComponentTo")
    assert (move.meta["ExpandEnumAsExecs"], move.parameter("MoveAction").hidden) == ("MoveAction", False)
    assert move.parameter("Stop") is None


def test_events_delegates_and_async_actions():
    tick = member("Engine.Actor", "ReceiveTick")
    assert (tick.is_event, tick.is_callable, tick.parameters[0].direction) == (True, False, "in")
    overlap = member("Engine.PrimitiveComponent", "OnComponentBeginOverlap")
    assert overlap.flags & CPF.BlueprintAssignable
    assert names(learned(overlap.type.target).functions[0].parameters)[:2] == ["OverlappedComponent", "OtherActor"]
    save = member("Engine.AsyncActionHandleSaveGame", "AsyncSaveGameToSlot")
    assert (save.role, save.parameter("Completed").type.kind) == ("async", "exec")


def test_tags_show_properties_in_order_subobjects_and_kinds():
    camera_boom = names(learned("Engine.SpringArmComponent").properties)
    assert camera_boom.index("TargetArmLength") < camera_boom.index("bEnableCameraLag")
    movement = next(each for each in learned("Engine.Character").subobjects if each.name == "CharMoveComp")
    assert (movement.cls, movement.property) == ("/Script/Engine.CharacterMovementComponent", "CharacterMovement")
    assert learned("UMG.Overlay").meta["SlotClass"] == "/Script/UMG.OverlaySlot"
    assert "/Script/Engine.Actor" in learned("Engine.Character").meta["IsA"].split()
    assert "Collapsed" in names(learned("UMG.ESlateVisibility").entries)
    delay = learned("StateTreeModule.StateTreeDelayTask")
    assert "Duration" in names(learned(delay.meta["InstanceDataType"]).properties)
