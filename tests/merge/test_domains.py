"""Behavior Trees, Blackboards, enums and Input Mapping Contexts. test_rules.py has the other kinds of asset."""

import pytest

from loomle_behaviortree.model import runtime
from loomle_behaviortree.model.blackboard import own_keys
from loomle_behaviortree.model.tree import tree_in
from loomle_core.package import Package
from loomle_data.enums.model import Enum
from tests.merge.bench import Bench, merged
from tests.merge.seeding import created


@pytest.fixture
def new(demo_session):
    def create(name, fields):
        demo_session.patch(f'target {{domain: asset, path: "{name}"}}', f"create {{{fields}}}", save=True)
        return Bench(demo_session, name)

    return create


def merges(bench, ours, theirs, others=""):
    """In both orders."""
    sides = [bench.edited(bench.base, *each, seed=at, must=True) for at, each in enumerate((ours, theirs))]
    return merged(bench.base, *sides, others), merged(bench.base, *sides[::-1], others)


def asset_of(result):
    assert result.how == "merged", result.conflicts
    return Package.from_bytes(result.data, "/Game/Merged").asset


def node(name, to, kind="Wait"):
    return created("behavior_tree", "x", f"behavior_tree.{kind}", to and f"to t.{to}", f'NodeName: "{name}"')


@pytest.fixture
def tree(new):
    new("/Game/BB", 'palette: "asset.blackboard"')
    bench = new("/Game/BT", 'palette: "asset.behavior_tree", BlackboardAsset: "/Game/BB"')
    nodes = node("Top", "", "Selector"), *(node(name, "Top") for name in "ABC")
    bench.base = bench.edited(bench.base, *nodes, seed="base", must=True)
    return bench


def running(result):
    """What the game runs. The Editor must find the same order in the graph."""
    tree = tree_in(asset_of(result).package)
    places = [each.x for each in tree.children.items[0].below]
    assert places == sorted(set(places)) and not runtime.is_stale(tree)
    children = tree.get("RootNode").properties["Children"]
    return ["+".join(it.properties["NodeName"] for it in (each["ChildTask"], *each["Decorators"])) for each in children]


def test_both_add_to_one_composite(tree):
    ours = [node("D", "Top"), node("Once", "Top.A", "Cooldown")]
    theirs = [node("E", "Top"), node("Again", "Top.A", "Loop"), "behavior_tree: remove t.Top.B"]
    first, second = map(running, merges(tree, ours, theirs))
    assert first == ["A+Once+Again", "C", "D", "E"] and second == ["A+Again+Once", "C", "E", "D"]


def test_a_new_order_reaches_the_game(tree):
    for result in merges(tree, ["behavior_tree: move t.Top.C before t.Top.A"], [node("D", "Top")]):
        assert [each for each in running(result) if each != "D"] == ["C", "A", "B"] and "D" in running(result)


@pytest.mark.parametrize(
    ("ours", "theirs", "words", "settled"),
    [
        ("move t.Top.C before t.Top.A", "move t.Top.B before t.Top.A", "reorder the children of Top", ["CAB", "BAC"]),
        ("remove t.Top.B", "set t.Top.B.WaitTime = 9", "removes task B", ["AC", "ABC"]),
    ],
)
def test_tree_conflicts(tree, ours, theirs, words, settled):
    sides = [f"behavior_tree: {ours}"], [f"behavior_tree: {theirs}"]
    assert all(words in each.conflicts[0].message for each in merges(tree, *sides))
    assert ["".join(running(each)) for each in merges(tree, *sides, "ours")] == settled


def test_a_merge_does_not_stop_a_tree_whose_root_was_cut_in_the_editor(tree):
    cut = Package.from_bytes(tree.base, "/Game/BT")
    tree_in(cut).root.export.pins[0].links.pop().node.pins[0].links.clear()
    sides = cut.to_bytes(), tree.edited(tree.base, node("D", "Top"), seed="other", must=True)
    for result in (merged(tree.base, *sides), merged(tree.base, *sides[::-1])):
        assert "the game still runs it" in result.conflicts[0].message


def test_the_root_takes_one_child(new):
    empty = new("/Game/BT", 'palette: "asset.behavior_tree"')
    sides = [node("One", "", "Selector")], [node("Other", "", "Sequence")]
    assert merges(empty, *sides)[0].conflicts[0].message.startswith("Both sides link the Root: ours to One")
    trees = [tree_in(asset_of(each).package) for each in merges(empty, *sides, "theirs")]
    assert [[each.name for each in tree.nodes] for tree in trees] == [["Other"], ["One"]]


def test_enum_entries_need_names_of_their_own(new):
    kinds, added = new("/Game/E", 'palette: "asset.enum", entries: [A]'), [created("enum", "Z", "enum.entry")]
    for ours, words in (
        ('enum: set t.A.name = "Z"', "Both sides name an entry Z."),
        (created("enum", "Y", "enum.entry"), "Both sides add an entry: ours Y, theirs Z."),
    ):
        (conflict,) = merges(kinds, [ours], added)[0].conflicts
        assert conflict.message.startswith(words)
        settled = asset_of(merges(kinds, [ours], added, "theirs")[0])
        assert [each.name for each in Enum(settled).entries] == ["A", "Z"]


def key(name, type="Bool"):
    return f'behavior_tree: append t.Keys = {{EntryName: "{name}", KeyType: {type}}}'


def test_blackboard_keys(new):
    board = new("/Game/BB", 'palette: "asset.blackboard"')
    board.base = board.edited(board.base, key("Old", "Int"), seed="base", must=True)

    def keys(result):
        return {each.name: each.type for each in own_keys(asset_of(result)) if each.name != "SelfActor"}

    rename = 'behavior_tree: invoke t RenameKey(name: "Old", to: "%s")'
    for result in merges(board, [key("A"), rename % "New"], [key("B")]):
        assert keys(result) == {"New": "Int", "A": "Bool", "B": "Bool"}
    assert all(each.data is None for each in merges(board, [rename % "One"], [rename % "Other"]))
    twins = [key("Twin")], [key("Twin", "Float"), key("B")]
    assert merges(board, *twins)[0].conflicts[0].message == "Both sides add the key Twin."
    assert keys(merges(board, *twins, "ours")[0]) == {"Old": "Int", "Twin": "Bool", "B": "Bool"}


def test_input_mappings(new):
    new("/Game/IA", 'palette: "asset.input_action"')
    context = new("/Game/IMC", 'palette: "asset.input_mapping_context", Mappings: [{Action: "/Game/IA", Key: Q}]')

    def added(key, seconds):
        trigger = f"{{type: Hold, HoldTimeThreshold: {seconds}}}"
        return f'asset: append t.Mappings = {{Action: "/Game/IA", Key: {key}, Triggers: [{trigger}]}}'

    def holds(result):
        return {
            each["Key"]["KeyName"]: [it.properties["HoldTimeThreshold"] for it in each["Triggers"]]
            for each in asset_of(result).properties["Mappings"]
        }

    for result in merges(context, [added("E", 2)], [added("F", 3)]):
        assert holds(result) == {"Q": [], "E": [2], "F": [3]}
    rebound = ["asset: set t.Mappings[0].Key = X"], ["asset: set t.Mappings[0].Key = Y"]
    assert merges(context, *rebound)[0].conflicts[0].message == "Both sides change the mapping of Q to IA."
    assert [holds(each) for each in merges(context, *rebound, "ours")] == [{"X": []}, {"Y": []}]
