"""Against what the Editor wrote. docs/evidence.md gives the figures of a full run."""

import csv
import shutil

from loomle_blueprint.model import animation, blueprint_in
from loomle_core.api import Package, pin_type_text
from loomle_core.testing import projects
from tests.animation.remaking import Remake, difference, form, machines_of, measure, quoted, report
from tests.shared import CORPUS, FULL, needs_shared
from tests.support import Session

pytestmark = needs_shared

UNARMED = "/Game/Characters/Mannequins/Anims/Unarmed/ABP_Unarmed"


def test_a_sprint_state_is_one_call(session):
    game = session()
    run = "/Game/Characters/Mannequins/Anims/Unarmed/Jump/MM_Land"
    game.send(f"""
bp = target {{domain: blueprint, asset: "{UNARMED}"}}
patch bp
bp.IsSprinting = {{palette: "blueprint.variable", type: "bool"}}
add bp.IsSprinting

m = target {{domain: graph, asset: "{UNARMED}", name: "AnimGraph.Locomotion"}}
patch m
Sprint = {{palette: "state", animation: "{run}"}}
add Sprint
start = {{palette: "transition", from: "Walk / Run", to: Sprint, rule: "IsSprinting and GroundSpeed > 300"}}
add start
stop = {{palette: "transition", from: Sprint, to: "Walk / Run", rule: "not IsSprinting", CrossfadeDuration: 0.3}}
add stop
compile
save
""")
    game = game.reopened()
    assert game.findings(UNARMED) == []
    read = game.query(f'target {{domain: graph, asset: "{UNARMED}", name: "AnimGraph.Locomotion"}}', "outline").values
    assert read["Sprint"]["animation"] == run
    assert read["Walk_Run_to_Sprint"]["rule"] == "IsSprinting and GroundSpeed > 300"
    assert read["Sprint_to_Walk_Run"].items() >= {"rule": "not IsSprinting", "CrossfadeDuration": 0.3}.items()
    assert (read["Idle"]["entry"], read["Idle_to_Walk_Run"]["rule"]) == (True, "ShouldMove")


def test_real_states_and_transitions_are_removed_and_made_again(tmp_path):
    everything = sorted((CORPUS / "projects").iterdir()) + sorted((CORPUS / "plugins").iterdir())
    sample = [CORPUS / "projects" / name for name in ("NecromancersTeaParty", "OpenRPGQuests")]
    counts = report(list(measure(everything if FULL else sample, tmp_path)))
    assert counts == (
        {"states": (228, 238), "transitions": (327, 343)} if FULL else {"states": (8, 8), "transitions": (10, 10)}
    )


class PairReplay(Remake):
    def stock_id(self, node):
        """A node without an entry comes from the earlier revision, where it was outside the machine."""
        earlier = blueprint_in(self.session.saved(self.stock))
        return next(each.id for graph in earlier.graphs for each in graph.nodes_of(node.class_name))

    def replay(self, later):
        now = self.now()
        for variable in (each for each in later.variables if not now.declaration(each.name)):
            if variable.type.category in ("real", "bool"):
                binding = f'{{palette: "blueprint.variable", type: {quoted(pin_type_text(variable.type))}}}'
                target = f"target {{domain: blueprint, asset: {quoted(self.asset)}}}"
                self.session.patch(target, f"t.{variable.name} = {binding}", f"add t.{variable.name}")
        before, after = _machine_nodes(now), _machine_nodes(later)
        for name in before.keys() - after.keys():
            self.send(before[name].graph.id, [f"invoke @{before[name].id} Remove(force: true)"])
        for node in (after[name] for name in after.keys() - before.keys()):
            self.build(self.fill(node.graph, node.graph.id, node, only=[node]))


def _machine_nodes(blueprint):
    nodes = (node for graph in blueprint.graphs for node in graph.nodes_of(animation.MACHINE))
    return {animation.state_name(node.export): node for node in nodes}


def _machine_forms(blueprint):
    """Without the link out of each machine, whose far end the same commit may have added."""
    found = {name: form(node.export) | {"links Pose": None} for name, node in _machine_nodes(blueprint).items()}
    parts = blueprint.package.exports_of(
        lambda name: name.startswith(("AnimState", "AnimationState", "AnimationTrans"))
    )
    return found | {"objects": len(parts), "machines": len(machines_of(blueprint))}


def test_the_sample_pairs_replay(tmp_path):
    with (CORPUS / "samples" / "index.tsv").open(encoding="utf-8") as index:
        rows = [row for row in csv.reader(index, delimiter="\t") if row[0].startswith("animation-blueprint/pairs")]
    misses = {}
    for folder, _, _, path, _, release, _ in rows:
        pair = CORPUS / "samples" / folder
        root = projects.new_project(tmp_path / pair.name, engine=release)
        name = path.rpartition("/")[2].removesuffix(".uasset")
        (root / "Content").mkdir(exist_ok=True)
        for copy in (name, f"{name}_Stock"):
            shutil.copyfile(pair / "before.uasset", root / "Content" / f"{copy}.uasset")
        # Only so that the project names the animations, whose files the samples lack.
        shutil.copyfile(pair / "after.uasset", root / "Content" / f"{name}_Later.uasset")
        replay = PairReplay(Session(root), f"/Game/{name}", f"/Game/{name}_Stock")
        later = blueprint_in(Package.from_bytes((pair / "after.uasset").read_bytes(), f"/Game/{name}"))
        replay.replay(later)
        if miss := difference(_machine_forms(later), _machine_forms(replay.now())):
            misses[pair.name] = [miss, *replay.refusals.values()]
    assert len(rows) == 4
    assert misses == {}


def test_a_file_of_4_22_gets_nothing_of_a_later_release(session):
    game, name = session("OpenRPGQuests"), "/Game/Demo/ThirdPersonStuff/Mannequin/Animations/ThirdPerson_AnimBP"
    machine = f'target {{domain: graph, asset: "{name}", name: "Default"}}'
    inertial = "set t.JumpStart_to_JumpLoop.LogicType = TLT_Inertialization"
    assert "before Unreal 4.24" in repr(game.patch(machine, inertial, refused="validation.field_read_only"))
    game.commit(machine, 'set t.JumpStart.StateEntered = "Jumped"')
    (event,) = filter(None, (each.properties.get("StateEntered") for each in game.saved(name).exports))
    assert [tag.name for tag in event] == ["NotifyName"]
