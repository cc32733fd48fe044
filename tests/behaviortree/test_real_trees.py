"""Against trees that the Editor saved. docs/evidence.md has the figures and what is masked."""

from collections import Counter

from loomle_behaviortree.model import runtime
from loomle_behaviortree.model.tree import tree_in
from tests.behaviortree import replaying
from tests.behaviortree.replaying import differences, load, sample_files, sample_project, stored, target
from tests.behaviortree.trees import add, runs
from tests.shared import CORPUS, FULL, needs_shared
from tests.support import Session

pytestmark = needs_shared
ENEMY = "/Game/Actor/Enemy/BT_Enemy"


def test_the_derived_runtime_half_is_the_saved_one():
    files = [file for file, _ in sample_files()]
    files += [*CORPUS.glob("projects/Dungeon*/**/BT_Enemy.uasset"), *CORPUS.glob("plugins/ALS*/**/BT_Als.uasset")]
    trees = [tree for file in files if (tree := tree_in(load(file)))]
    assert len(trees) == 34
    for tree in trees:
        derived = list(runtime.derive(tree))
        assert [each for each in derived if not each.is_saved] == []
        assert {each.owner for each in derived} >= {
            each for each in tree.package.exports if "Children" in each.properties
        }


def test_the_pairs_replay(tmp_path):
    pairs = [(path, repo) for path, repo, _ in replaying.sample_rows() if path.is_dir()]
    misses = {}
    for pair, repo in pairs if FULL else pairs[1::3]:
        files = pair / "before.uasset", pair / "after.uasset"
        session, (path, copy) = sample_project(tmp_path / pair.name, repo, *files)
        after = load(files[1], path)
        session = replaying.replay_moves(session, path, after)
        made = replaying.try_patch(session, path, replaying.replay(session, path, after, copy))
        if isinstance(made, str):
            misses[pair.name] = made
            continue
        ours, theirs = stored(made), stored(after)
        found = {name for at in {*ours, *theirs} for name in differences(ours.get(at, {}), theirs.get(at, {}))}
        if found:
            misses[pair.name] = ", ".join(sorted(found))
    print(misses)
    # The Editor gave one new key's object other flags.
    assert len(pairs) == 16 and misses == ({"5.1_BB_Enemy_1": "Keys"} if FULL else {})


def test_nodes_are_removed_and_made_again_equal(tmp_path, copy_project):
    causes = Counter(replaying.remake_nodes(Session(copy_project("DungeonGeneratorDemo")), ENEMY).values())
    trees = [(file, repo) for file, repo in sample_files() if tree_in(load(file))]
    for at, (file, repo) in enumerate(trees if FULL else trees[-1:]):
        session, (path,) = sample_project(tmp_path / str(at), repo, file)
        causes.update(replaying.remake_nodes(session, path).values())
    assert replaying.report(causes) == ((258, 258) if FULL else (27, 27))


def test_the_dungeons_enemy_flees_at_low_health(copy_project):
    session = Session(copy_project("DungeonGeneratorDemo"))
    read = session.query(target(ENEMY), "tree")
    tested = [each["BlackboardKey"] for each in read.tagged("decorator").values()]
    assert tested == ["TargetActor", "TargetActor", "IsStimulusEnable", "IsStimulusEnable"]
    top, *branches = runs(session.saved(ENEMY))
    low = 'BlackboardKey: "Health", ArithmeticOperation: Less, FloatValue: 25, FlowAbortMode: Both'
    session.commit(
        target(ENEMY),
        'append t.Keys = {EntryName: "Health", KeyType: Float}',
        add("flee", "Sequence", "before t.Selector.Selector", 'NodeName: "Flee"'),
        add("low", "Blackboard", "to flee", low),
        add("spot", "BP_SelectTargetLocation", "to flee", 'OutputTargetLocation: "TargetLocation"'),
        add("run", "MoveTo", "to flee", 'BlackboardKey: "TargetLocation"'),
    )
    assert runs(session.saved(ENEMY)) == [top, ["Flee", "BP_SelectTargetLocation_C", "BTTask_MoveTo"], *branches]
