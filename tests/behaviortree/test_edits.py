import random
import re
from itertools import pairwise
from types import SimpleNamespace

import pytest

from loomle_behaviortree.checks import check_structure
from loomle_behaviortree.model import conditions
from loomle_core.api import Guid, property_types
from loomle_core.testing import check_card, check_domain
from tests.asset.making import BLUEPRINT, create, empty_project
from tests.behaviortree.replaying import below, graph_nodes, target
from tests.behaviortree.trees import BB, BLACKBOARD, BT, INVALID, TREE, WOLF, add, instance_of, runs
from tests.server.host import run_loomle

HUNT = ["Hunt", "BTTask_MoveTo", "BTT_Bite_C"]
SEEN = "t.Selector.Hunt.Decorators.Blackboard"
ANY_OBJECT = 'append t.Keys = {EntryName: "Thing", KeyType: Object}'
PLACE, UNSHOWN = "validation.creation_invalid", "resolution.palette_not_spawnable"


def rewrite(session, change):
    package = session.saved(BT)
    change(package)
    (session.root / "Content/BT_Wolf.uasset").write_bytes(package.to_bytes())


def test_the_contract(wolf):
    check_domain(wolf, WOLF, ["tree", "keys"], "set t.Selector.Wait.WaitTime = 3")


def test_the_card(demo_session):
    check_card(demo_session, "behavior_tree")


def test_tree_reads_in_running_order_with_values(wolf):
    read = wolf.query(WOLF, "tree").values
    hunt = ["", ".Decorators.Blackboard", ".MoveTo", ".BTT_Bite"]
    assert list(read)[1:] == ["t.Selector", *(f"t.Selector.Hunt{each}" for each in hunt), "t.Selector.Wait"]
    assert (read[SEEN]["BlackboardKey"], read[SEEN]["FlowAbortMode"]) == ("Prey", "Both")
    assert "t.Selector.Hunt.MoveTo" not in wolf.query(WOLF, "tree depth 1").values


def test_flee_at_low_health_is_one_call(wolf):
    wolf.commit(
        WOLF,
        'append t.Keys = {EntryName: "Den", KeyType: Vector}',
        add("flee", "Sequence", "before t.Selector.Hunt", 'NodeName: "Flee"'),
        add("low", "Blackboard", "to flee", 'BlackboardKey: "Health", ArithmeticOperation: Less, FloatValue: 25'),
        "set low.FlowAbortMode = Both",
        add("run", "MoveTo", "to flee", 'BlackboardKey: "Den"'),
    )
    saved = wolf.saved(BT)
    assert runs(saved) == ["BTComposite_Selector", ["Flee", "BTTask_MoveTo"], HUNT, "BTTask_Wait"]
    test = saved.asset.properties["RootNode"].properties["Children"][0]["Decorators"][0].properties
    assert (test["OperationType"], test["CachedDescription"]) == (2, "Health Is Less Than 25.000000")
    assert wolf.saved(BB).asset.properties["Keys"][-1]["EntryName"] == "Den"


@pytest.mark.parametrize(
    ("lines", "children"),
    [
        (["move t.Selector.Wait before t.Selector.Hunt"], ["BTTask_Wait", HUNT]),
        (["move t.Selector.Wait to t.Selector.Hunt"], [[*HUNT, "BTTask_Wait"]]),
        (["remove t.Selector.Hunt"], ["BTTask_Wait"]),
        (["move t.Selector.Hunt to t.Unlinked"], ["BTTask_Wait"]),
        (["move t.Selector.Hunt to t.Unlinked", "move t.Unlinked.Hunt to t.Selector"], ["BTTask_Wait", HUNT]),
    ],
)
def test_the_game_runs_what_was_edited(wolf, lines, children):
    wolf.commit(WOLF, *lines)
    assert runs(wolf.saved(BT)) == ["BTComposite_Selector", *children]


def test_removing_the_top_leaves_only_the_graph(wolf):
    wolf.commit(WOLF, "remove t.Selector")
    left = {each.class_name for each in wolf.saved(BT).exports} - {"MetaData"}
    assert left == {"BehaviorTree", "BehaviorTreeGraph", "BehaviorTreeGraphNode_Root"}


def test_a_blueprint_service_and_decorator(wolf):
    for kind in ("Service", "Decorator"):
        create(wolf, f"/Game/My{kind}", BLUEPRINT, "blueprint", f'ParentClass: "BT{kind}_BlueprintBase"')
    lines = add("s", "MyService", "to t.Selector", "Interval: 2"), add("d", "MyDecorator", "to t.Selector.Wait")
    wolf.commit(WOLF, *lines)
    top = wolf.saved(BT).asset.properties["RootNode"]
    (service,), (decorator,) = top.properties["Services"], top.properties["Children"][1]["Decorators"]
    assert service.properties["Interval"] == 2
    assert service.properties["ParentNode"] is decorator.properties["ParentNode"] is top


def test_a_simple_parallel_has_a_pin_for_each_child(wolf):
    lines = add("p", "SimpleParallel", "to t.Selector"), "move t.Selector.Wait to p"
    wolf.patch(WOLF, *lines, refused=INVALID)
    wolf.commit(WOLF, *lines, f"reset {SEEN}.FlowAbortMode", "move t.Selector.Hunt to p")
    saved = wolf.saved(BT)
    node = next(each for each in graph_nodes(saved) if each.class_name.endswith("Parallel"))
    assert [(pin.name, len(pin.links)) for pin in node.tail.pins] == [("In", 1), ("Task", 1), ("Out", 1)]
    assert runs(saved)[1] == ["BTComposite_SimpleParallel", "BTTask_Wait", HUNT]


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        (f'set {SEEN}.BlackboardKey = "Pray"', INVALID, "Did you mean `Prey`"),
        (f"set {SEEN}.FloatValue = 3", INVALID, "ignores `FloatValue`"),
        (f"move {SEEN} to t.Selector.Hunt.MoveTo", INVALID, "cannot abort lower priorities"),
        ('set t.Selector.Hunt.MoveTo.BlackboardKey = "Health"', INVALID, "Object or Vector"),
        (add("x", "MoveTo", "to t.Selector"), INVALID, "has no `BlackboardKey`"),
        (add("x", "RunEQSQuery", "to t.Selector", 'BlackboardKey: "Prey"'), INVALID, "no query to run"),
        (add("x", "Loop", "to t.Selector.Wait", "FlowAbortMode: Both"), INVALID, "a Loop cannot have"),
        (add("x", "Loop", "to t.Selector.Wait", "bInverseCondition: true"), INVALID, "cannot have `bInverse"),
        (f"set {SEEN}.bInverseCondition = true", INVALID, "BasicOperation: NotSet"),
        (add("x", "RunEQSQuery", "to t.Selector", f'EQSRequest: {{QueryTemplate: "{BB}"}}'), INVALID, "EnvQuery"),
        (f'{ANY_OBJECT}\nset t.Selector.Hunt.MoveTo.BlackboardKey = "Thing"', INVALID, "takes an Actor"),
        ('set t.BlackboardAsset = "/Game/BTT_Bite"', INVALID, "not the path of a Blackboard"),
        ("reset t.BlackboardAsset", INVALID, "has no key `Prey`"),
        (add("x", "Wait", "to t.Selector.Wait"), PLACE, "A task has no children"),
        (add("x", "Sequence", ""), PLACE, "one top node"),
        ("move t.Selector to t.Selector.Hunt", PLACE, "into itself"),
        ("move t.Selector.Wait to (0, 0)", PLACE, "follows from its order"),
        (add("x", "MakeNoise", "to t.Selector"), UNSHOWN, "Unreal 5.4 saves a BTTask_MakeNoise"),
        (add("x", "Composite", "to t.Selector"), UNSHOWN, "composite decorator"),
        (add("x", "Actor", "to t.Selector"), "resolution.palette_not_found", "`Actor`"),
    ],
)
def test_what_unreal_would_not_run_is_refused(wolf, line, code, cause):
    assert cause in repr(wolf.patch(WOLF, line, refused=code))


def test_an_enum_whose_numbers_are_unknown_needs_both_even_for_its_first_entry(wolf, monkeypatch):
    key = 'append t.Keys = {EntryName: "Result", KeyType: {type: Enum, EnumName: "EBTNodeResult"}}'
    learned = SimpleNamespace(entries=[SimpleNamespace(name="Succeeded", label="", value=None)])
    monkeypatch.setattr(conditions, "enum_of", lambda workspace, key: learned)
    lines = key, f'set {SEEN}.BlackboardKey = "Result"', f'set {SEEN}.StringValue = "Succeeded"'
    assert "Give both" in repr(wolf.patch(WOLF, *lines, refused=INVALID))
    wolf.commit(WOLF, *lines, f"set {SEEN}.IntValue = 0")
    assert instance_of(wolf.saved(BT), "BTDecorator_Blackboard")["StringValue"] == "Succeeded"


def test_an_enum_is_tested_by_value_and_by_name(wolf):
    key = 'append t.Keys = {EntryName: "Result", KeyType: {type: Enum, EnumName: "EBTNodeResult"}}'
    wolf.commit(WOLF, key, f'set {SEEN}.BlackboardKey = "Result"', f'set {SEEN}.StringValue = "Aborted"')
    assert instance_of(wolf.saved(BT), "BTDecorator_Blackboard")["IntValue"] == 2
    wolf.commit(WOLF, f"set {SEEN}.IntValue = 1")
    assert instance_of(wolf.saved(BT), "BTDecorator_Blackboard")["StringValue"] == "Failed"
    wolf.patch(WOLF, f'set {SEEN}.StringValue = "Lost"', refused=INVALID)
    assert "Retyping" in repr(wolf.patch(WOLF, 'set t.Keys[3].KeyType.EnumName = "ENetRole"', refused=INVALID))


@pytest.mark.parametrize(("release", "is_struct"), [("4.27", False), ("5.6", True)])
def test_a_number_is_stored_as_its_release_does(tmp_path, release, is_struct):
    session = empty_project(tmp_path, release)
    create(session, BB, BLACKBOARD, "blackboard")
    create(session, BT, TREE, "behavior_tree", f'BlackboardAsset: "{BB}"')
    wait = add("w", "Wait", "to top", 'WaitTime: {Key: "Delay"}' * is_struct)
    key = 'append t.Keys = {EntryName: "Delay", KeyType: Float}'
    session.commit(WOLF, key, add("top", "Sequence", ""), wait, "set w.WaitTime = 2")
    value = instance_of(session.saved(BT), "BTTask_Wait")["WaitTime"]
    assert [(tag.name, tag.value) for tag in value] == [("DefaultValue", 2)] if is_struct else value == 2


def test_switches_and_counts_can_come_from_a_key_from_5_5(tmp_path):
    session = empty_project(tmp_path / "Game", "5.5")
    create(session, BB, BLACKBOARD, "blackboard")
    create(session, BT, TREE, "behavior_tree", f'BlackboardAsset: "{BB}"')
    values = 'BlackboardKey: "SelfActor", bAllowStrafe: true, bTrackMovingGoal: false, bObserveBlackboardValue: true'
    session.commit(
        WOLF,
        'append t.Keys = {EntryName: "Laps", KeyType: Int}',
        add("top", "Sequence", ""),
        add("go", "MoveTo", "to top", values),
        add("again", "Loop", "to go", "NumLoops: 5"),
    )
    go, again = (instance_of(session.saved(BT), name) for name in ("BTTask_MoveTo", "BTDecorator_Loop"))
    tags = go.tag("bAllowStrafe"), go.tag("bTrackMovingGoal"), again.tag("NumLoops")
    assert [(tag.type.type_name, [(each.name, each.value) for each in tag.value]) for tag in tags] == [
        ("ValueOrBBKey_Bool", [("DefaultValue", True)]),
        ("ValueOrBBKey_Bool", [("DefaultValue", False)]),
        ("ValueOrBBKey_Int32", [("DefaultValue", 5)]),
    ]
    (shown,) = session.query(WOLF, "tree").tagged("task").values()
    assert (shown["bTrackMovingGoal"], go["bObserveBlackboardValue"]) == (False, True)
    (loop,) = session.query(WOLF, "tree").tagged("decorator").values()
    session.patch(WOLF, f'set @{loop["id"]}.NumLoops = {{Key: "SelfActor"}}', refused=INVALID)
    session.commit(WOLF, f'set @{loop["id"]}.NumLoops = {{Key: "Laps"}}')
    assert instance_of(session.saved(BT), "BTDecorator_Loop")["NumLoops"]["Key"] == "Laps"


def test_random_edits_keep_children_in_order_from_left_to_right(wolf):
    choose, composites, lines = random.Random(29).choice, ["t.Selector"], []
    for number in range(40):
        kind = choose(["Sequence", "Wait"])
        lines.append(add(f"n{number}", kind, f"to {choose(composites)}"))
        composites += [f"n{number}"] * (kind == "Sequence")
    wolf.commit(WOLF, *lines)
    for _ in range(3):
        read = wolf.query(WOLF, "tree").tagged("task")
        ids = [each["id"] for each in read.values()]
        pairs = [(choose(ids), choose(["before", "after"]), choose(ids)) for _ in range(8)]
        wolf.commit(WOLF, *(f"move @{a} {side} @{b}" for a, side, b in pairs if a != b))
        nodes = [each for each in graph_nodes(wolf.saved(BT)) if each.tail.pins]
        for node in nodes:
            row = [each.properties.get("NodePosX", 0) for each in below(node) if each.tail.pins]
            assert all(left < right for left, right in pairwise(row))
        assert len({(each.properties.get("NodePosX"), each.properties.get("NodePosY")) for each in nodes}) == len(nodes)


def test_a_tree_with_a_composite_decorator_is_read_only(wolf):
    def change(package):
        owner = next(each for each in graph_nodes(package) if "Decorators" in each.properties)
        kind = "/Script/BehaviorTreeEditor.BehaviorTreeGraphNode_CompositeDecorator"
        node = package.add_export("Logic", kind, owner.outer)
        node.properties.set("NodeGuid", property_types.GUID, Guid.new())
        node.tail = type(owner.tail)()
        owner.properties["Decorators"].append(node)

    rewrite(wolf, change)
    assert "a composite decorator" in wolf.query(WOLF, "tree").text
    wolf.patch(WOLF, "remove t.Selector.Wait", refused="capability.operation_unavailable")


@pytest.mark.parametrize(
    ("rule", "change"),
    [
        ("runtime", lambda package: instance_of(package, "BTComposite_Selector")["Children"].reverse()),
        ("order", lambda package: graph_nodes(package)[-1].properties.set("NodePosX", property_types.INT, -9000)),
    ],
)
def test_check_finds_halves_that_disagree(wolf, rule, change):
    assert wolf.findings(BT) == []
    rewrite(wolf, change)
    assert [each.code for each in wolf.reopened().findings(BT)] == [f"behavior_tree.{rule}"]


def test_the_graph_domain_hands_a_tree_over(wolf):
    graph = f'target {{domain: graph, asset: "{BT}", name: "Behavior Tree"}}'
    assert "behavior_tree" in repr(wolf.query(graph, "outline", refused="capability.interface_unavailable"))
    wolf.query(target("/Game/BTT_Bite"), refused="capability.interface_unavailable")


def test_changes_and_the_picture_speak_of_nodes(wolf):
    wolf.patch(WOLF, "set t.Selector.Wait.WaitTime = 3", "remove t.Selector.Hunt.MoveTo")
    changes = wolf.query(WOLF, "changes").text
    assert "new: {WaitTime: 3}" in changes and 'name: "MoveTo"' in changes and "Children" not in changes
    run_loomle("render", "Content/BT_Wolf.uasset", "-o", "tree.svg", cwd=wolf.root)
    assert "if: Prey is Is Set" in (wolf.root / "tree.svg").read_text("utf-8")


def test_a_service_on_a_task_belongs_to_the_composite_above(wolf):
    wolf.commit(WOLF, add("s", "DefaultFocus", "to t.Selector.Wait", 'BlackboardKey: "Prey"'))
    saved = wolf.saved(BT)
    (service,) = instance_of(saved, "BTTask_Wait")["Services"]
    assert service.properties["ParentNode"] is saved.asset.properties["RootNode"]


def test_a_subtree_needs_keys_that_this_blackboard_has(wolf):
    create(wolf, "/Game/BB_Cub", BLACKBOARD, "blackboard", f'Parent: "{BB}"')
    create(wolf, "/Game/BT_Cub", TREE, "behavior_tree", 'BlackboardAsset: "/Game/BB_Cub"')
    cub, run = target("/Game/BT_Cub"), 'BehaviorAsset: "{}"'.format
    wolf.commit(cub, 'append t.Keys = {EntryName: "Toy", KeyType: Bool}', add("top", "Sequence", ""))
    refusal = wolf.patch(WOLF, add("x", "RunBehavior", "to t.Selector", run("/Game/BT_Cub")), refused=INVALID)
    assert "does not extend" in repr(refusal)
    wolf.commit(cub, add("x", "RunBehavior", "to t.Sequence", run(BT)))


def test_a_subtree_is_not_content_with_keys_of_the_same_names(wolf):
    create(wolf, "/Game/BB_Fox", BLACKBOARD, "blackboard")
    create(wolf, "/Game/BT_Fox", TREE, "behavior_tree", 'BlackboardAsset: "/Game/BB_Fox"')
    fox, run = target("/Game/BT_Fox"), add("x", "RunBehavior", "to t.Selector", 'BehaviorAsset: "/Game/BT_Fox"')
    wolf.commit(fox, 'append t.Keys = {EntryName: "Prey", KeyType: {type: Object, BaseClass: "Actor"}}')
    assert "does not extend" in repr(wolf.patch(WOLF, run, refused=INVALID))
    wolf.commit(fox, 'append t.Keys = {EntryName: "Health", KeyType: Float}')
    wolf.commit(WOLF, run)


def test_a_blueprint_node_without_its_key_is_warned_of(wolf):
    assert "no key in `Victim`" in repr(wolf.patch(WOLF, add("x", "BTT_Bite", "to t.Selector")))
    assert "WARNING" not in repr(wolf.patch(WOLF, add("x", "BTT_Bite", "to t.Selector", 'Victim: "Prey"')))


def test_a_read_leaves_out_what_the_test_of_a_key_ignores(wolf):
    def as_if_once_a_number(package):
        instance_of(package, "BTDecorator_Blackboard").set("FloatValue", property_types.FLOAT, 3.0)

    rewrite(wolf, as_if_once_a_number)
    assert "FloatValue" not in wolf.query(WOLF, "tree").values[SEEN]


def test_a_game_that_runs_another_tree_is_told_of(wolf):
    rewrite(wolf, lambda package: package.asset.properties["RootNode"].properties["Children"].reverse())
    assert "the game runs another tree" in wolf.query(WOLF, "tree").text
    assert "now runs the graph's" in repr(wolf.patch(WOLF, "set t.Selector.Wait.WaitTime = 3"))
    assert "another tree" not in wolf.query(WOLF, "tree").text


def test_an_edit_does_not_stop_a_tree_whose_root_was_cut_in_the_editor(wolf):
    def cut(package):
        (root,) = package.exports_of("BehaviorTreeGraphNode_Root".__eq__)
        root.pins[0].links.pop().node.pins[0].links.clear()

    rewrite(wolf, cut)
    change = "set t.Unlinked.Selector.Wait.WaitTime = 3"
    assert "still runs it" in repr(wolf.patch(WOLF, change, refused=PLACE))
    wolf.patch(WOLF, "move t.Unlinked.Selector to t.Unlinked", dry_run=True)
    wolf.commit(WOLF, change, "move t.Unlinked.Selector to t")
    assert runs(wolf.saved(BT)) == ["BTComposite_Selector", HUNT, "BTTask_Wait"]


def test_two_pictures_of_one_subtree_decorator_share_an_id(wolf):
    wolf.commit(WOLF, add("a", "Loop", "to t.Selector.Wait"), add("b", "Loop", "to t.Selector.Hunt.MoveTo"))

    def inject(package):
        shared = Guid.new("shared")
        for node in graph_nodes(package):
            if node.properties.get("ClassData", {}).get("ClassName") == "BTDecorator_Loop":
                node.properties.set("bInjectedNode", property_types.BOOL, True)
                node.properties["NodeGuid"] = shared

    rewrite(wolf, inject)
    with wolf.workspace() as workspace:
        assert "behavior_tree.unique_id" not in {each.code for each in check_structure(workspace, wolf.saved(BT))}
    assert {len(id) for id in re.findall(r'id: "([^"]+)"', wolf.query(WOLF, "tree").text)} == {8}


def test_a_project_newer_than_any_real_tree_gets_a_tree_with_everyday_nodes(tmp_path):
    session = empty_project(tmp_path / "New", "5.8")
    create(session, BB, BLACKBOARD, "blackboard")
    create(session, BT, TREE, "behavior_tree", f'BlackboardAsset: "{BB}"')
    switches = ("bAllowPartialPath", "bRequireNavigableEndLocation", "bProjectGoalLocation")
    fields = ", ".join(['BlackboardKey: "SelfActor"', *(f"{name}: false" for name in switches)])
    session.commit(WOLF, add("top", "Sequence", ""), add("go", "MoveTo", "to top", fields), add("z", "Wait", "to top"))
    saved = session.saved(BT)
    assert saved.version.engine == (5, 7)
    assert runs(saved) == ["BTComposite_Sequence", "BTTask_MoveTo", "BTTask_Wait"]
    # As BT_SO_NPC of SouthBegonia/Demo_UE_SmartObject holds them.
    stored = [
        (tag.name, tag.type.type_name, tag.value.get("DefaultValue"))
        for tag in instance_of(saved, "BTTask_MoveTo").tags[:3]
    ]
    assert stored == [(name, "ValueOrBBKey_Bool", False) for name in switches]
