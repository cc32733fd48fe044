"""Writing code into the demo's door. Outcomes are read from the saved file."""

import json
from pathlib import Path

import pytest

from loomle_blueprint.model import blueprint_in, named
from loomle_code.literals import WRONG_TYPE
from loomle_core.testing import check_card
from tests.blueprint.recreation import blueprints_of
from tests.code.round_trips import far_ends
from tests.server.host import run_loomle
from tests.shared import needs_shared

DOOR = "/Game/Door/BP_Door"
BLUEPRINT = f'target {{domain: blueprint, asset: "{DOOR}"}}'
OVERLAP = """def ActorBeginOverlap(OtherActor):
    if IsLocked:
        PrintString("The door is locked.")
    else:
        Hinge.SetRelativeRotation(MakeRotator(Yaw=SwingAngle))
        OnOpened.broadcast()"""


class Door:
    def __init__(self, session):
        self.session = session

    def read(self, name=""):
        return "\n\n".join(self.session.query(BLUEPRINT, f"code {name}").comments).strip()

    def write(self, text):
        answer = self.session.commit(BLUEPRINT, f"code {json.dumps(text)}")
        compiled = self.session.patch(BLUEPRINT, "compile")
        assert "; 0 errors" in compiled.text, compiled
        return answer

    def refuse(self, text, code):
        answer = self.session.patch(BLUEPRINT, f"code {json.dumps(text)}", refused=code)
        with self.session.workspace() as workspace:
            assert workspace.unsaved() == []
        return answer.diagnostics

    def nodes(self, graph="EventGraph"):
        return named(blueprint_in(self.session.saved(DOOR)).graphs, graph).nodes

    def pins(self):
        """Every pin's value and links, and every node's place."""
        found = {(node.id, ""): node.location for node in self.nodes()}
        for node in self.nodes():
            for pin in node.pins:
                found[node.id, pin.name] = pin.default_value, [str(each.id) for each in far_ends(pin)]
        return found


@pytest.fixture
def door(demo_session):
    return Door(demo_session)


def test_the_readme_shows_the_door():
    assert OVERLAP in (Path(__file__).parents[2] / "README.md").read_text("utf-8")[:1500]


def test_the_card_runs(demo_session):
    check_card(demo_session, "code")


def test_the_door_reads_as_a_person_would_write_it(door):
    assert door.read("ActorBeginOverlap") == OVERLAP
    whole = door.read()
    assert "class BP_Door(Actor):" in whole and "SwingAngle: float = 90.0" in whole and "def OnOpened(): ..." in whole
    assert "nothing to change" in door.session.patch(BLUEPRINT, f"code {json.dumps(whole)}").comments


def test_one_literal_changes_one_pin_and_a_new_line_moves_nothing(door):
    before = door.pins()
    door.write(OVERLAP.replace("is locked", "is shut"))
    after = door.pins()
    assert [key[1] for key in before if before[key] != after[key]] == ["InString"] and len(after) == len(before)
    door.write(OVERLAP.replace("is locked", "is shut").replace("    if", "    Delay(1)\n    if"))
    assert sorted(key[1] for key, each in door.pins().items() if after.get(key, each) != each) == ["execute", "then"]


# What is written, and what the graph then says where that differs.
FEATURES = {
    "arithmetic": (
        "Stamina: float\ndef Tick(DeltaSeconds):\n    Stamina = Clamp(Stamina + DeltaSeconds, 0, 100)",
        "def Tick(DeltaSeconds):\n    Stamina = FClamp(Stamina + DeltaSeconds, Max=100.0)",
    ),
    "division": (
        "def Half(A: int) -> float:\n    return A / 2 + A // 2",
        "def Half(A: int) -> float:\n    return A / 2.0 + FFloor(A / 2.0)",
    ),
    "a remainder that wraps around": (
        "def Back(A: int) -> int:\n    return (A - 1) % 3",
        "    return Percent_IntInt(Percent_IntInt(A - 1, 3) + 3, 3)",
    ),
    "a wide division": (
        "def Half(A: int64) -> int64:\n    return Divide_Int64Int64(A, 2)",
        None,
    ),
    "a remainder whose sign is known": ("def Odd(Ns: list[int]) -> int:\n    return len(Ns) // 2 % 3", None),
    "a remainder whose sign is moot": (
        "def Even(A: int) -> bool:\n    return A % 2 == 0",
        "    return Percent_IntInt(A, 2) == 0",
    ),
    "a pure call that a loop reads once": (
        "def Say(S: str):\n    for word in ParseIntoArray(S):\n        print(word)",
        "    items = ParseIntoArray(S)\n    for item in items:\n        PrintString(item)",
    ),
    "a pure call that a loop reads again": (
        "def Say(S: str):\n    for item in ForEachLoop(ParseIntoArray(S)):\n        PrintString(item)",
        None,
    ),
    "an index behind its test": (
        "def Say(Ns: list[int]):\n    if len(Ns) > 0 and Ns[0] > 1:\n        DestroyActor()",
        "    if len(Ns) > 0:\n        if Ns[0] > 1:\n            DestroyActor()",
    ),
    "a kept value": (
        "def BeginPlay():\n    old = SwingAngle\n    SwingAngle += 1\n    print(old)",
        "def BeginPlay():\n    BeginPlay_old = SwingAngle\n    SwingAngle = SwingAngle + 1.0\n"
        "    PrintString(str(BeginPlay_old))",
    ),
    "a value used at once": (
        "def BeginPlay():\n    up = GetActorLocation() + Vector(0, 0, 5)\n    SetActorLocation(up)",
        "def BeginPlay():\n    SetActorLocation(GetActorLocation() + Vector(0, 0, 5))",
    ),
    "a sum": (
        "def Sum(Items: list[int]) -> int:\n    total = 0\n    for n in Items:\n        total += n\n    return total",
        "def Sum(Items: list[int]) -> int:\n    total: int\n    total = 0\n    for item in Items:\n"
        "        total = total + item\n    return total",
    ),
    "the last match of a loop": (
        "def Last(Ns: list[int]) -> int:\n    for n in Ns:\n        if n > 3:\n            big = n\n    return big",
        "    for item in Ns:\n        if item > 3:\n            big = item\n    return big",
    ),
    "a range that its body moves": (
        "All: list[int]\ndef Grow():\n    for i in range(len(All)):\n        All.Add(i)",
        "    last = len(All) - 1\n    for index in ForLoop(0, last):\n        All.Add(index)",
    ),
    "a read before a call": (
        "def Turn() -> float:\n    SwingAngle = 0\n    return 1\ndef Add():\n    SwingAngle += Turn()",
        "    operand = SwingAngle\n    turn = Turn()\n    SwingAngle = operand + turn",
    ),
    "an argument before a call": (
        "def Turn() -> float:\n    SwingAngle = 0\n    return 1\ndef Add():\n    SwingAngle = Lerp(SwingAngle, Turn())",
        "    operand = SwingAngle\n    turn = Turn()\n    SwingAngle = Lerp(operand, turn)",
    ),
    "one roll of the dice": (
        "def Luck() -> bool:\n    return 0 < RandomInteger(9) < 5",
        "    roll = RandomInteger(9)\n    return 0 < roll and same(roll) < 5",
    ),
    "a list that is replaced": (
        "All: list[int]\ndef Swap() -> int:\n    was = All\n    All = [1]\n    return len(was)",
        "    was = All\n    All = [1]\n    return len(was)",
    ),
    "a substring": ('def Has(S: str) -> bool:\n    return "a" in S', '    return Contains(S, "a", bUseCase=True)'),
    "a guard": (
        "def ActorEndOverlap(OtherActor):\n    if OtherActor is not None and OtherActor.ActorHasTag('Key'):\n"
        "        IsLocked = not IsLocked",
        'def ActorEndOverlap(OtherActor):\n    if IsValid(OtherActor):\n        if OtherActor.ActorHasTag("Key"):\n'
        "            IsLocked = not IsLocked",
    ),
    "a merge": (
        'def Pick(N: int):\n    if N > 1:\n        PrintString("a")\n    elif N < 0:\n        PrintString("b")\n'
        '    PrintString("c")',
        None,
    ),
    "a switch": (
        'def Pick(N: int):\n    match N:\n        case 1:\n            PrintString("a")\n        case 2:\n'
        '            return\n        case _:\n            PrintString("c")\n    Pick(2)',
        None,
    ),
    "a loop that waits": (
        "def Blink():\n    while IsLocked:\n        Delay(1)\n    DestroyActor()",
        "@event\ndef Blink():\n    label(branch)\n    if IsLocked:\n        Delay(1.0)\n        goto(branch)\n"
        "    else:\n        DestroyActor()",
    ),
    "a break": (
        "def Count():\n    for index in range(5):\n        if index == 3:\n            break\n    Count()",
        None,
    ),
    "a sequence": (
        "@multicast\ndef Both():\n    # First\n    with Sequence(0):\n        Delay(1.0)  # wait\n"
        "    with Sequence(1):\n        disabled(DestroyActor())",
        None,
    ),
    "a member of a struct": (
        "def Lift():\n    v = GetActorLocation()\n    v.Z = 5\n    SetActorLocation(v)",
        "def Lift():\n    v: Vector\n    v = GetActorLocation()\n    v = MakeVector(v.X, same(v).Y, 5.0)\n"
        "    SetActorLocation(v)",
    ),
    "a cast": (
        "def Jump(Who: Actor):\n    if isinstance(Who, Character):\n        Who.Jump()",
        "def Jump(Who: Actor):\n    if character := cast(Character, Who):\n        character.Jump()",
    ),
    "a map": (
        "Stock: dict[Name, int]\ndef Give(Item: Name):\n    if Item not in Stock:\n        Stock[Item] = len(Stock)",
        "def Give(Item: Name):\n    if not Stock.Contains(Item):\n        Stock.Add(Item, len(Stock))",
    ),
    "several outputs": ("@pure\ndef Both(A: int = 2) -> dict(X=int, Y=bool):\n    return dict(X=A, Y=True)", None),
    "a timer": (
        "@event\ndef Again():\n    SetTimerDelegate(Again, 2.0, bLooping=True)\n    OnOpened.bind(Again)",
        None,
    ),
    "a key": ('@on(Key("E").Pressed)\ndef _(Key):\n    IsLocked = False', None),
    "text that looks like code": ('def Say():\n    # ##\n    PrintString("\\"\\"\\"\\n###\\n\\u202e")', None),
}


@pytest.mark.parametrize(("text", "expected"), FEATURES.values(), ids=FEATURES)
def test_a_feature_compiles_and_reads_back(door, text, expected):
    door.write(text)
    whole = door.read()
    assert (expected or text) + "\n" in whole + "\n", whole
    assert OVERLAP in whole


def test_a_test_that_cannot_guard_a_read_is_warned_of_and_not_printed_as_one(door):
    text = "def Big(Ns: list[int]) -> bool:\n    return {}".format
    assert "reads every side" in str(door.write(text("len(Ns) > 0 and Ns[0] > 1")))
    assert door.read("Big") == text("AND(len(Ns) > 0, Ns[0] > 1)")
    assert "reads every side" not in str(door.write(text("len(Ns) > 0 and IsLocked")))


def test_the_values_of_components_are_printed_and_written(door):
    lamp = "Lamp = PointLightComponent(parent=Hinge, Intensity=900.0, RelativeLocation=Vector(0, 0, -20))"
    inner = 'Inner = ChildActorComponent(parent=Hinge, ChildActorClass="/Script/Engine.Pawn")'
    added = 'Node("add_component:PointLightComponent"{})'.format
    door.write(f"{lamp}\n{inner}\ndef Light():\n    {added(', template=dict(Intensity=5)')}")
    whole = door.read()
    assert lamp in whole and inner[:-1] in whole and "template=dict(Intensity=5.0)" in whole
    assert "nothing to change" in door.session.patch(BLUEPRINT, f"code {json.dumps(whole)}").comments
    door.write(whole.replace("900.0", "7").replace("dict(Intensity=5.0)", "dict(AttenuationRadius=6)"))
    lights = [each for each in door.session.saved(DOOR).exports if each.class_name == "PointLightComponent"]
    values = [[each.properties.get(name) for name in ("Intensity", "AttenuationRadius")] for each in lights]
    assert sorted(values, key=str) == [[7, None], [None, 6]]


def test_one_member_of_a_component_value_changes_alone(door):
    box = "Box = BoxComponent(parent=Hinge, BodyInstance=dict({}))".format
    door.write(box("MassInKgOverride=5, LinearDamping=2"))
    door.write(box("bOverrideMass=False"))
    door.write(door.read().replace("LinearDamping=2.0", "LinearDamping=3"))
    body = named(blueprint_in(door.session.saved(DOOR)).components, "Box").template.properties["BodyInstance"]
    assert (body["LinearDamping"], bool(body.get("bOverrideMass"))) == (3, False)


@needs_shared
def test_what_is_missing_from_the_project_is_accepted_only_where_the_asset_has_it(corpus_session):
    level = 'OpenLevelBySoftObjectPtr("/Game/Maps/Title{}")'
    tag = 'print(MatchesTag("Event.Weapon.Hit{}", "None"))'
    for project, name, line in (
        ("DungeonGeneratorDemo", "WBP_GameOver", level),
        ("NarximGASExample", "GA_CRL_Primary_Base_Melee", tag),
    ):
        session = corpus_session(project)
        asset = next(each for each in blueprints_of(session) if each.endswith(f"/{name}"))
        target, texts = (
            session.target("blueprint", asset=asset),
            (f"def Probe():\n    {line.format(end)}" for end in ("", "s")),
        )
        assert "This asset already" in str(session.patch(target, f"code {json.dumps(next(texts))}", dry_run=True))
        session.patch(target, f"code {json.dumps(next(texts))}", refused="validation.field_write_failed")


def test_a_changed_signature_reaches_its_caller_and_del_removes(door):
    door.write("def Turn(By: float):\n    SwingAngle = By\ndef BeginPlay():\n    Turn(5)")
    door.write("def Turn(Angle: float, Twice: bool = True):\n    SwingAngle = Angle")
    assert door.read("BeginPlay") == "def BeginPlay():\n    Turn(5.0)"
    assert door.read("Turn").startswith("def Turn(Angle: float, Twice: bool = True):")
    door.write("del Turn, BeginPlay, ActorBeginOverlap, IsLocked")
    assert [word for word in ("Turn", "BeginPlay", "Overlap", "IsLocked") if word in door.read()] == []


def test_a_function_stays_pure_until_its_callers_are_written_too(door):
    caller, impure = "def Twice() -> int:\n    return One() * 2", "def One() -> int:\n    print(1)\n    return 1\n"
    door.write(f"@pure\ndef One() -> int:\n    return 1\n{caller}")
    assert "would never run" in door.refuse(impure, "language.code_invalid")[0].message
    door.write(impure + caller)
    assert "@pure" not in door.read() and "detached" not in door.read()


def test_a_parent_stops_running_only_where_the_text_says_so(demo_session):
    child = 'target {domain: blueprint, asset: "/Game/Door/BP_Gate"}'
    new = 'target {domain: asset, path: "/Game/Door/BP_Gate", type: "/Script/Engine.Blueprint"}'
    demo_session.commit(new, f'create {{palette: "asset.blueprint", ParentClass: "{DOOR}.BP_Door_C"}}')
    head, body = "def ActorBeginOverlap(OtherActor):\n", "    DestroyActor()"
    for text in (f"{head}    super().ActorBeginOverlap(OtherActor)\n{body}", f"@replaces_parent\n{head}{body}"):
        demo_session.patch(child, f"code {json.dumps(head + body)}", refused="validation.code_overrides_parent")
        demo_session.commit(child, f"code {json.dumps(text)}")
        assert demo_session.query(child, 'code "ActorBeginOverlap"').comments[0].strip() == text
    key = '@on(Key("E"{}).Pressed)\ndef _():\n    DestroyActor()'.format
    demo_session.commit(BLUEPRINT, f"code {json.dumps(key(''))}")
    demo_session.patch(child, f"code {json.dumps(key(''))}", refused="validation.code_overrides_parent")
    demo_session.commit(child, f"code {json.dumps(key(', bOverrideParentBinding=False'))}")
    assert "bOverrideParentBinding=False" in demo_session.query(child, "code").text


def test_a_change_that_would_go_nowhere_is_refused(door):
    text = "Sides: list[Margin]\nAll: list[int]\ndef F():\n    All[-1] = 2\n    for s in Sides:\n        s.Left = 1"
    assert [each.message.split(",")[0] for each in door.refuse(text, "language.code_invalid")] == ["Line 4", "Line 6"]


def test_a_widget_that_is_no_variable_is_named_as_one(demo_session):
    menu = 'target {domain: blueprint, asset: "/Game/UI/WBP_Menu"}'
    text = json.dumps("def Construct():\n    Title.SetText('a')")
    (fault,) = demo_session.patch(menu, f"code {text}", refused="resolution.code_name").diagnostics
    assert "bIsVariable" in fault.suggestion


def test_events_that_share_nodes_stay_whole(door):
    door.write("@event\ndef A():\n    label(go)\n    DestroyActor()\n@event\ndef B():\n    goto(go)")
    assert door.read("B").count("DestroyActor") == 1
    (fault,) = door.refuse("def A():\n    IsLocked = True", "resolution.code_name")
    assert "`B` shares nodes" in fault.message


def test_every_fault_is_reported_at_once_with_its_place(door):
    text = (
        "import os\ndef BeginPlay():\n    PrintStrng(1)\n    IsLocked = 'é' + Hnge\n    SwingAngle = 'wide'\n"
        "    Hinge.SetVisibility(Shown=True)\n    try:\n        pass\n    finally:\n        pass\n    SwingAngel = 1"
    )
    faults = door.refuse(text, "language.code_invalid")
    places = [tuple(int(word.strip(",:")) for word in each.message.split()[1:4:2]) for each in faults]
    assert places == [(1, 1), (3, 5), (4, 22), (5, 18), (6, 25), (7, 5), (11, 5)]
    assert ["PrintString" in faults[1].suggestion, "Hinge" in faults[2].suggestion] == [True, True]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("for i in range(3):\n        Delay(1)", "language.code_invalid"),
        ("for i in range(3):\n        return", "language.code_invalid"),
        ("return\n    DestroyActor()", "language.code_invalid"),
        ("GetActorLocation()", "language.code_invalid"),
        ("Delay(1 if IsLocked else SetActorLocation(Vector()))", "language.code_invalid"),
        ("GetPlayerPawn(SwingAngle).DestroyActor()", "validation.code_type"),
        ("SetActorRotation(Rotator(0, 90, 0))", "validation.code_type"),
        ("print(x)\n    x = 1", "resolution.code_name"),
        ("print(GetObjectName(self) or 'nobody')", "language.code_invalid"),
        ("at = impure(GetActorLocation())\n    SetActorLocation(at)", "language.code_invalid"),
        ("if (", "language.code_invalid"),
        ("print(" + "1 + " * 300 + "1)", "language.nesting_too_deep"),
        ("pass\n" + "#" * 1_000_001, "language.text_too_large"),
    ],
    ids=lambda each: each[:24],
)
def test_what_would_not_be_true_to_its_text_is_refused(door, body, code):
    door.refuse(f"def BeginPlay():\n    {body}", code)


def test_the_command_prints_python_and_writes_a_file(door, tmp_path):
    root, file = door.session.root, tmp_path / "door.py"
    printed = run_loomle("code", DOOR, cwd=root).stdout
    assert OVERLAP in printed and printed.startswith("class BP_Door")
    file.write_bytes(printed.replace("is locked", "is shut").replace("\n", "\r\n").encode("utf-8-sig"))
    done = run_loomle("code", DOOR, "--write", str(file), "--save", cwd=root)
    assert done.returncode == 0, done.stderr
    assert [pin.default_value for node in door.nodes() for pin in node.pins if pin.name == "InString"] == [
        "The door is shut."
    ]


def test_a_first_component_with_an_offset_is_not_the_root(demo_session):
    path = "/Game/BP_Lamp"
    create = 'create {palette: "asset.blueprint", ParentClass: "Actor"}'
    demo_session.commit(f'target {{domain: asset, path: "{path}"}}', create)
    text = "Bulb = PointLightComponent(RelativeLocation=Vector(0, 0, 200))\nBox = BoxComponent()"
    demo_session.commit(f'target {{domain: blueprint, asset: "{path}"}}', f"code {json.dumps(text)}")
    parts = blueprint_in(demo_session.saved(path)).components
    assert [named(parts, name).parent.name for name in ("Bulb", "Box")] == ["DefaultSceneRoot"] * 2
    assert [tag.value for tag in named(parts, "Bulb").template.properties["RelativeLocation"]] == [0, 0, 200]


def test_a_struct_variable_takes_a_call_as_its_default(door):
    new = 'target {domain: asset, path: "/Game/S_Loot"}'
    door.session.commit(new, 'create {palette: "asset.struct", members: {Weight: "float"}}')
    door.write("Loot: S_Loot = S_Loot(Weight=2)\nSpare = S_Loot(Weight=3)")
    defaults = blueprint_in(door.session.saved(DOOR)).generated_class.tail.default_object.properties
    assert [tag.value for name in ("Loot", "Spare") for tag in defaults[name]] == [2, 3]
    door.refuse("Where: Vector = S_Loot(Weight=1)", WRONG_TYPE)
