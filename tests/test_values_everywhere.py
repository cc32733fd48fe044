"""The same values go through every Domain, and get the same answers. None of this needs ../shared."""

import json
import shutil
from collections.abc import Callable
from typing import NamedTuple

import pytest

from loomle_blueprint.model import blueprint_in
from loomle_core.package import Export, export_text, get_path, refs_in
from tests.support import Answer, Session

MEMBERS = """
    UPROPERTY(EditAnywhere, meta=(ClampMin=0)) float Rate = 1;
    UPROPERTY(EditAnywhere) int32 Count = 0;
    UPROPERTY(EditAnywhere) bool bLoud = false;
    UPROPERTY(EditAnywhere) FString Motto;
    UPROPERTY(EditAnywhere) EMood Mood = EMood::Calm;
    UPROPERTY(EditAnywhere) FVector Offset = FVector(1, 2, 3);
    UPROPERTY(EditAnywhere) FWick Wick;
    UPROPERTY(EditAnywhere) TArray<int32> Prices;
    UPROPERTY(EditAnywhere) TArray<FWick> Wicks;
    UPROPERTY(EditAnywhere) TSet<FName> Names;
    UPROPERTY(EditAnywhere) TMap<FName, int32> Scores;
    UPROPERTY(EditAnywhere, Instanced) UEffect* Effect;
    UPROPERTY(EditAnywhere, Instanced) TArray<UEffect*> Effects;
    UPROPERTY(EditAnywhere) FKey Hotkey;
    UPROPERTY(EditAnywhere) TArray<FKey> Chord;
    UPROPERTY(EditAnywhere) TSet<FKey> Held;
    UPROPERTY(EditAnywhere) TMap<FGameplayTag, int32> Costs;
    UPROPERTY(EditAnywhere) TOptional<float> Limit;
    UPROPERTY(EditAnywhere) FGameplayTag Kind;
    UPROPERTY(EditAnywhere) FGameplayTagContainer Traits;
    UPROPERTY(EditAnywhere) bool bOverrideGain = false;
    UPROPERTY(EditAnywhere, meta=(EditCondition="bOverrideGain")) float Gain = 1;
    UPROPERTY(EditAnywhere, meta=(EditCondition="bOverrideGain")) float GainFloor = 0;
    UPROPERTY(EditAnywhere, meta=(InlineEditConditionToggle)) bool bCapped = false;
    UPROPERTY(EditAnywhere, meta=(EditCondition="bCapped")) int32 Cap = 0;
    UPROPERTY(VisibleAnywhere) int32 Sold = 0;
"""
HEADER = f"""
UENUM(BlueprintType) enum class EMood : uint8 {{ Calm, Wild }};
USTRUCT(BlueprintType) struct FWick {{ GENERATED_BODY()
    UPROPERTY(EditAnywhere) bool bOverrideLength = false;
    UPROPERTY(EditAnywhere, meta=(EditCondition="bOverrideLength")) float Length = 1;
    UPROPERTY(EditAnywhere) int32 Strands = 3; }};
UCLASS(Abstract, EditInlineNew, DefaultToInstanced) class UEffect : public UObject {{ GENERATED_BODY() }};
UCLASS() class UEffectBurn : public UEffect {{ GENERATED_BODY()
    UPROPERTY(EditAnywhere) float Heat = 1;
    UPROPERTY(EditAnywhere, Instanced) UEffect* Then; }};
UCLASS() class ULabAsset : public UDataAsset {{ GENERATED_BODY() {MEMBERS} }};
UCLASS(meta=(BlueprintSpawnableComponent)) class ULabComponent : public UActorComponent {{
    GENERATED_BODY() {MEMBERS} }};
UCLASS() class ULabWidget : public UWidget {{ GENERATED_BODY() {MEMBERS} }};
UCLASS(Blueprintable) class ALabActor : public AActor {{ GENERATED_BODY() {MEMBERS}
    UFUNCTION(BlueprintCallable) void Try(float Rate, int32 Count, EMood Mood, FKey Hotkey, FGameplayTag Kind); }};
USTRUCT() struct FLabTaskData {{ GENERATED_BODY() {MEMBERS} }};
USTRUCT() struct FLabTask : public FStateTreeTaskCommonBase {{ GENERATED_BODY()
    using FInstanceDataType = FLabTaskData; }};
USTRUCT() struct FLabRow : public FTableRowBase {{ GENERATED_BODY() {MEMBERS} }};
UCLASS() class UBTTask_Lab : public UBTTaskNode {{ GENERATED_BODY() {MEMBERS} }};
"""
TAGS = '[/Script/GameplayTags.GameplayTagsSettings]\n+GameplayTagList=(Tag="Fire.Hot")\n+GameplayTagList=(Tag="Ice")\n'


class Place(NamedTuple):
    """An object with those members: the Target and path that SAL knows it by, and where its file holds it."""

    domain: str
    package: str
    path: str
    stored: Callable

    def target(self, session):
        field = "path" if self.domain in ("asset", "class") else "asset"
        return session.target(self.domain, **{field: self.package})


def named(name):
    return lambda package: next(each for each in package.exports if each.name == name).properties


def last_of(class_name):
    return lambda package: [each for each in package.exports if each.class_name == class_name][-1].properties


def task(package):
    state = next(each for each in package.exports if each.class_name == "StateTreeState")
    return state.properties["Tasks"][0]["Instance"].value


PLACES = {
    "data asset": Place("asset", "/Game/Data", "t", named("Data")),
    "class": Place("class", "/Game/Actor", "t", named("Default__Actor_C")),
    "component": Place("blueprint", "/Game/Actor", "t.Part", named("Part_GEN_VARIABLE")),
    "inherited component": Place("blueprint", "/Game/Child", "t.Part", named("Part_GEN_VARIABLE")),
    "widget": Place("widget", "/Game/Menu", "t.Part", named("Part")),
    "StateTree": Place("state_tree", "/Game/Tree", "t.Root.Tasks.Part.Instance", task),
    "placed actor": Place("level", "/Game/Map", "t.Placed", last_of("Actor_C")),
    "placed component": Place("level", "/Game/Map", "t.Placed.Part", named("Part")),
    "instance component": Place("level", "/Game/Map", "t.Placed.Extra", named("Extra")),
    "Behavior Tree": Place("behavior_tree", "/Game/Plan", "t.Selector.Part", last_of("BTTask_Lab")),
    "table row": Place("datatable", "/Game/Table", "t.Part", lambda package: package.asset.tail.rows[0][1]),
}

# What the header declares. A struct in a StateTree stores these, and an object leaves them out.
DEFAULTS = {
    "Rate": "1.000000",
    "Gain": "1.000000",
    "bOverrideGain": "False",
    "Wick.bOverrideLength": "False",
    "Wick.Strands": "3",
    "Prices": "()",
    "Effect": "None",
}
BURN = "EffectBurn"
ACCEPTED = {
    "set x.Rate = 0.1; set x.Count = -3": {"Rate": "0.100000", "Count": "-3"},
    'set x.bLoud = true; set x.Motto = "ü, (a)"': {"bLoud": "True", "Motto": "ü, (a)"},
    "set x.mood = wild": {"Mood": "Wild"},
    "set x.Rate = 2; set x.Count = 1; reset x.Rate": {"Rate": "1.000000"},
    "set x.Offset.Z = 9": {"Offset": "(X=1.000000,Y=2.000000,Z=9.000000)"},
    'set x.Offset = "(X=4,Y=5,Z=6)"': {"Offset": "(X=4.000000,Y=5.000000,Z=6.000000)"},
    "set x.Prices = [1, 2]; append x.Prices = 3; remove x.Prices[0]; set x.Prices[1] = 9": {"Prices": "(2,9)"},
    "append x.Prices = 1; insert x.Prices[0] = 2; insert x.Prices[2] = 3": {"Prices": "(2,1,3)"},
    "set x.Prices = [1, 2, 3]; move x.Prices[0] after x.Prices[1]": {"Prices": "(2,1,3)"},
    "set x.Prices = [1, 2, 3]; move x.Prices[2] before x.Prices[0]": {"Prices": "(3,1,2)"},
    "set x.Count = 1; append x.Prices = 1; remove x.Prices[0]": {"Prices": "()"},
    "append x.Wicks = {Length: 2}": {"Wicks": "((bOverrideLength=True,Length=2.000000,Strands=3))"},
    "set x.Names = [A, B]; append x.Names = C; remove x.Names[0]": {"Names": '("B","C")'},
    "set x.Scores = {Ann: 1, Bo: 2}; set x.Scores.Cy = 3; remove x.Scores.ann": {"Scores": '(("Bo", 2),("Cy", 3))'},
    "set x.Effect = {type: Burn, Heat: 2}; set x.Effect.Then = Burn": {"Effect": (BURN, 2.0, (BURN, None, None))},
    "append x.Effects = Burn; append x.Effects = Burn; set x.Effects[1].Heat = 3; remove x.Effects[0]": {
        "Effects": [(BURN, 3.0, None)]
    },
    "set x.Count = 1; set x.Effect = {type: Burn, Then: Burn}; reset x.Effect": {"Effect": "None"},
    'set x.Hotkey = LeftShift; set x.Chord = ["left alt", 1]': {
        "Hotkey.KeyName": "LeftShift",
        "Chord[0].KeyName": "LeftAlt",
        "Chord[1].KeyName": "One",
    },
    'set x.Hotkey = {KeyName: "spacebar"}': {"Hotkey.KeyName": "SpaceBar"},
    'set x.Kind = "Fire.Hot"; set x.Traits = [Ice]; append x.Traits = "Fire"': {
        "Kind.TagName": "Fire.Hot",
        "Traits": '(GameplayTags=((TagName="Ice"),(TagName="Fire")))',
    },
    "set x.Costs = {Ice: 1, Fire: 2}; remove x.Costs.Ice": {"Costs": '(((TagName="Fire"), 2))'},
    "set x.Limit = 0.1": {"Limit": "(0.100000)"},
    'set x.Wick = "(Length=2)"': {"Wick.bOverrideLength": "True"},
    'set x.Wick = "(Length=2,bOverrideLength=False)"': {"Wick.bOverrideLength": "False"},
    'append x.Wicks = {Strands: 1}; insert x.Wicks[0] = "(Length=2)"': {
        "Wicks[0].bOverrideLength": "True",
        "Wicks[1].bOverrideLength": "False",
    },
    "set x.Gain = 2": {"Gain": "2.000000", "bOverrideGain": "True"},
    "set x.Gain = 1": {"Gain": "1.000000", "bOverrideGain": "True"},
    "set x.Gain = 2; set x.GainFloor = 1; reset x.Gain": {"Gain": "1.000000", "bOverrideGain": "True"},
    "set x.Count = 1; set x.Gain = 2; reset x.Gain": {"Gain": "1.000000", "bOverrideGain": "False"},
    "set x.Cap = 5": {"Cap": "5", "bCapped": "True"},
    "set x.Wick.Length = 2": {"Wick.Length": "2.000000", "Wick.bOverrideLength": "True"},
    "set x.Wick = {Length: 2}": {"Wick.bOverrideLength": "True", "Wick.Strands": "3"},
    "set x.Wick = {Length: 2, Strands: 4}; reset x.Wick.Length": {"Wick.bOverrideLength": "False"},
}
# Each Domain has diagnostic codes of its own, so the answer to compare is the reason.
REFUSED = {
    'set x.Rate = "fast"': "expected a finite 32-bit number",
    "set x.Rate = -1": "at least 0",
    "set x.Count = 2147483648": "2147483647",
    "set x.Mood = Glum": "an entry of EMood",
    "set x.Wick.Lenght = 1": "not a known member",
    "set x.Sold = 1": "does not let it be edited",
    "append x.Prices = 1; append x.Prices = 1.5": "Prices[1]",
    "append x.Rate = 1": "not an array",
    "remove x.Prices[0]": "no element 0",
    "insert x.Prices[1] = 1": "no element 1",
    "append x.Prices = 1; move x.Prices[0] before x.Wicks[0]": "same array",
    "set x.Names = [A]; append x.Names = a": "given twice",
    "set x.Scores = {Ann: 1}; remove x.Scores.Bo": "no key Bo",
    "set x.Effect = {Heat: 1}": "holds objects of its own",
    "set x.Effect = {type: Effect}": "cannot hold",
    "set x.Effect = {type: LabAsset}": "cannot hold",
    'append x.Effects = {type: Burn, Heat: "hot"}': "expected a finite 32-bit number",
    "set x.Hotkey = Shift": "no key named `Shift`",
    'set x.Hotkey = {KeyName: "NotAKey"}': "no key named `NotAKey`",
    'set x.Chord = "((KeyName=NotAKey))"': "no key named `NotAKey`",
    'set x.Held = [LeftShift, "left shift"]': "LeftShift is given twice",
    'set x.Kind = "Fire.Cold"': "Fire.Cold",
    'append x.Traits = "Water"': "Water",
}


@pytest.fixture(scope="module")
def lab_root(tmp_path_factory):
    return new_lab(tmp_path_factory, "5.6")


@pytest.fixture(scope="module")
def old_lab_root(tmp_path_factory):
    return new_lab(tmp_path_factory, "4.27")


def new_lab(tmp_path_factory, release):
    root = tmp_path_factory.mktemp("Lab")
    files = {
        "Lab.uproject": json.dumps({"EngineAssociation": release}),
        "Source/Lab/Lab.Build.cs": "",
        "Source/Lab/Lab.h": HEADER,
        "Config/DefaultGameplayTags.ini": TAGS,
        "Content/.keep": "",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("LOOMLE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        environment.setenv("LOOMLE_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))
        environment.delenv("LOOMLE_ENGINE_ROOT", raising=False)
        build(Session(root), has_state_trees=release != "4.27")
    return root


def build(session, has_state_trees):
    def create(name, type, entry):
        target = f'target {{domain: asset, path: "/Game/{name}", type: "/Script/{type}"}}'
        session.commit(target, f"create {{palette: {entry}}}")

    def add(domain, name, *lines):
        session.commit(session.target(domain, asset=f"/Game/{name}"), *lines)

    create("Data", "Lab.LabAsset", '"asset.data_asset"')
    create("Actor", "Engine.Blueprint", '"asset.blueprint", ParentClass: LabActor')
    add("blueprint", "Actor", 'Part = {palette: "blueprint.component:LabComponent"}', "add Part")
    create("Child", "Engine.Blueprint", '"asset.blueprint", ParentClass: "/Game/Actor.Actor_C"')
    create("Menu", "UMGEditor.WidgetBlueprint", '"asset.widget_blueprint"')
    add("widget", "Menu", 'Part = {palette: "widget.class:LabWidget"}', "add Part")
    if has_state_trees:
        create("Tree", "StateTreeModule.StateTree", '"asset.state_tree"')
        add("state_tree", "Tree", 'n = {palette: "state_tree.node.LabTask", Name: Part}', "add n to t.Root.Tasks")
    create("Map", "Engine.World", '"asset.level"')
    add("level", "Map", 'Placed = {palette: "level.actor:/Game/Actor"}', "add Placed")
    add("level", "Map", 'Extra = {palette: "level.component:LabComponent"}', "add Extra to t.Placed")
    create("Plan", "AIModule.BehaviorTree", '"asset.behavior_tree"')
    add("behavior_tree", "Plan", 'top = {palette: "behavior_tree.Selector"}', "add top")
    add("behavior_tree", "Plan", 'n = {palette: "behavior_tree.BTTask_Lab", NodeName: Part}', "add n to t.Selector")
    create("Table", "Engine.DataTable", '"asset.data_table", RowStruct: LabRow, rows: {Part: {}}')


@pytest.fixture
def lab(request, tmp_path):
    root = request.getfixturevalue(getattr(request, "param", "lab_root"))
    return Session(shutil.copytree(root, tmp_path / "Lab"))


everywhere = pytest.mark.parametrize(
    ("lab", "place"),
    [pytest.param("lab_root", place, id=name) for name, place in PLACES.items()]
    + [pytest.param("old_lab_root", place, id=f"{name} 4.27") for name, place in PLACES.items() if name != "StateTree"],
    indirect=["lab"],
)


def attempt(session, target, lines):
    """The messages of a Patch's errors. It is staged if there are none."""
    reply = session.executor.patch("\n".join([f"t = {target}", "patch t", *lines]), lambda: session.project, False)
    diagnostics = Answer(reply, session.executor.registry.language).diagnostics
    return " ".join(each.message.splitlines()[0] for each in diagnostics if each.severity == "error")


NO_OWNER = "it holds instanced objects"


def needs_owner(place, case):
    """A row is no object, so it cannot own one."""
    return place.domain == "datatable" and "x.Effect" in case


def statements(case, path):
    return case.replace(" x.", f" {path}.").split("; ")


def described(stored, path):
    found = get_path(stored, path)
    if found is None:
        return DEFAULTS.get(path)
    if isinstance(found.value, Export):
        return effect(found.value)
    if path == "Effects" and found.value:
        return list(map(effect, found.value))
    return export_text(found.value, found.type)


def effect(export):
    return export and (export.class_name, export.properties.get("Heat"), effect(export.properties.get("Then")))


@everywhere
def test_values_are_stored_alike(lab, place):
    target, found = place.target(lab), {}
    for case, expected in ACCEPTED.items():
        if needs_owner(place, case):
            assert NO_OWNER in attempt(lab, target, statements(case, place.path))
            continue
        if problem := attempt(lab, target, statements(case, place.path)):
            found[case] = problem
            continue
        with lab.workspace() as workspace:
            package = workspace.read(place.package)
            found[case] = {path: described(place.stored(package), path) for path in expected}
            objects = {export for export in package.exports if export.class_name == BURN}
            held = {ref for export in package.exports for ref in refs_in(export)} if objects else set()
        assert objects <= held, f"{case} left objects that nothing holds"
        if objects:
            assert lab.findings(place.package) == []
        lab.patch(target, "discard")
    wrong = [f"{case}: {answer}" for case, answer in found.items() if answer != ACCEPTED[case]]
    assert not wrong, "\n".join(wrong)


@everywhere
def test_bad_values_are_refused_alike(lab, place):
    target = place.target(lab)
    found = {case: attempt(lab, target, statements(case, place.path)) for case in REFUSED}
    reasons = {case: NO_OWNER if needs_owner(place, case) else reason for case, reason in REFUSED.items()}
    wrong = [f"{case}: {answer}" for case, answer in found.items() if reasons[case] not in answer]
    assert not wrong, "\n".join(wrong)
    assert "discard: nothing is staged" in lab.patch(target, "discard").comments


@everywhere
def test_a_float_prints_as_it_was_written(lab, place):
    text = lab.patch(place.target(lab), f"set {place.path}.Rate = 0.1", f"set {place.path}.Limit = 0.1").text
    if place.domain == "asset":
        text = lab.query(place.target(lab), "properties").text
    if place.domain == "level":
        text = lab.query(place.target(lab), f'properties "Rate" of {place.path}').text
    assert "0.1" in text and "0.1000000" not in text


@pytest.mark.parametrize(
    ("parent", "child"),
    [(PLACES["class"], Place("class", "/Game/Child", "t", None)), (PLACES["component"], PLACES["inherited component"])],
    ids=["class", "component"],
)
def test_a_child_does_not_reach_into_the_objects_of_its_parent(lab, parent, child):
    lab.commit(parent.target(lab), f"append {parent.path}.Effects = {{type: Burn, Heat: 5}}")
    for line in ("append x.Effects = Burn", "remove x.Effects[0]", "set x.Effects[0].Heat = 1"):
        assert "`set` the whole" in attempt(lab, child.target(lab), statements(line, child.path)), line
    lab.commit(child.target(lab), f"set {child.path}.Effects = [Burn]")
    names = [{each.name for each in lab.saved(place.package).exports if BURN in each.name} for place in (parent, child)]
    assert names == [{"EffectBurn_0"}, {"EffectBurn_1"}]  # under the same name it would inherit Heat


SCALARS = {
    ("Rate", "float", "0.1"): "0.1",
    ("Count", "int", "-3"): "-3",
    ("Mood", "EMood", "wild"): "Wild",
    ("Hotkey", "Key", '"left shift"'): "LeftShift",
    ("Kind", "GameplayTag", '"Fire.Hot"'): '(TagName="Fire.Hot")',
    ("Rate", "float", '"fast"'): None,
    ("Count", "int", "2147483648"): None,
    ("Mood", "EMood", "Glum"): None,
    ("Hotkey", "Key", '"Shift"'): None,
    ("Kind", "GameplayTag", '"Fire.Cold"'): None,
}


def as_pin(lab, name, type, value):
    graph = lab.target("graph", asset="/Game/Actor", name="EventGraph")
    lines = 'n = {palette: "call:LabActor.Try"}', "add n", f"set n.{name}.DefaultValue = {value}"
    return graph, lines, lambda package: next(pin for pin in package.exports[-1].pins if pin.name == name).default_value


def as_variable(lab, name, type, value):
    """A local one, since a member's default is a tag."""
    lines = 'F = {palette: "blueprint.graph.function"}', f'V = {{palette: "blueprint.local_variable", type: "{type}"}}'
    lines += "add F", "add V to F", f"set V.DefaultValue = {value}"
    blueprint = lab.target("blueprint", asset="/Game/Actor")
    return (
        blueprint,
        lines,
        lambda package: blueprint_in(package).graph_named("F").entry.get("LocalVariables")[0]["DefaultValue"],
    )


@pytest.mark.parametrize("way", [as_pin, as_variable])
def test_defaults_that_are_stored_as_text_follow_the_same_rules(lab, way):
    found = {}
    for case in SCALARS:
        target, lines, read = way(lab, *case)
        found[case] = None
        if not attempt(lab, target, lines):
            with lab.workspace() as workspace:
                found[case] = read(workspace.read("/Game/Actor")).rstrip("0")
            lab.patch(target, "discard")
    assert found == SCALARS


@pytest.mark.parametrize(
    ("type", "value", "stored"),
    [
        ("array<Key>", '[A, "left shift"]', "(A,LeftShift)"),
        ("map<Key,int>", "{A: 1}", "((A, 1))"),
        ("InputChord", "{Key: Q, bCtrl: true}", "(Key=Q,bShift=False,bCtrl=True,bAlt=False,bCmd=False)"),
    ],
)
def test_a_key_inside_default_text_is_a_bare_name(lab, type, value, stored):
    """As in any DefaultInput.ini: `(ActionName="Jump",Key=SpaceBar)`."""
    target, lines, read = as_variable(lab, "V", type, value)
    lab.commit(target, *lines)
    assert read(lab.saved("/Game/Actor")) == stored


@pytest.mark.parametrize("way", [as_pin, as_variable])
def test_a_key_of_an_unknown_device_is_warned_of(lab, way):
    target, lines, _ = way(lab, "Hotkey", "Key", "Wheel_Horn")
    assert "validation.value_unchecked" in lab.patch(target, *lines).codes


def test_an_empty_string_in_the_catalog_is_empty(lab):
    answer = lab.query('target {domain: class, path: "/Script/UMG.ComboBoxString"}', "default SelectedOption")
    assert answer.values["ComboBoxString.SelectedOption"] == ""


BOX = 'Box = {palette: "blueprint.component:BoxComponent"}', "add Box"


@pytest.mark.parametrize(
    ("name", "switch"), [("MassInKgOverride", "bOverrideMass"), ("MaxAngularVelocity", "bOverrideMaxAngularVelocity")]
)
def test_the_switches_of_a_body_are_known_without_an_engine(lab, name, switch):
    lab.commit(PLACES["component"].target(lab), *BOX, f"set Box.BodyInstance.{name} = 5")
    assert named("Box_GEN_VARIABLE")(lab.saved("/Game/Actor"))["BodyInstance"][switch] is True


def test_collision_that_a_preset_overwrites_is_warned_of(lab):
    target, line = PLACES["component"].target(lab), "set Box.BodyInstance.CollisionEnabled = NoCollision"
    both = "set Box.BodyInstance = {CollisionProfileName: Pawn, CollisionEnabled: NoCollision}"
    assert "validation.value_overridden" in lab.patch(target, *BOX, both, dry_run=True).codes
    assert "validation.value_overridden" not in lab.patch(target, *BOX, line).codes
