from pathlib import Path

import pytest

from loomle_blueprint.kinds import NodeKinds
from loomle_blueprint.model import blueprint_in, named
from loomle_core.api import Request
from loomle_graph.palette.provider import GraphPalette
from loomle_graph.target import OpenGraph
from tests.blueprint.editing import WORKSHOP
from tests.blueprint.workshop import HERO
from tests.graph.building import CHARACTER, DEMO_DOOR, PROJECT, Workbench, adding, linked, pin, shown
from tests.shared import needs_shared


@pytest.fixture
def character(corpus_session):
    return Workbench(corpus_session(), CHARACTER)


@pytest.mark.covers("graph.query.palette_entries")
@needs_shared
def test_everyday_searches_find_their_entry_among_the_first_three(character):
    lines = Path(__file__).with_name("searches.tsv").read_text("utf-8").splitlines()
    searches = dict(line.split("\t") for line in lines if not line.startswith("#"))
    found = {text: character.offered(f'palette entries "{text}"', "page limit 3") for text in searches}
    missed = {text: ids for text, ids in found.items() if set(ids).isdisjoint(searches[text].split())}
    assert len(searches) == 130 and missed == {}


@pytest.mark.covers("graph.query.palette")
@needs_shared
def test_every_kind_of_id_works_in_the_next_call(reused_session):
    bench = Workbench(reused_session(PROJECT), CHARACTER)
    with bench.session.workspace() as workspace:
        graph = named(blueprint_in(workspace.read(CHARACTER)).graphs, "EventGraph")
        request = Request(workspace, None, OpenGraph(graph, NodeKinds(workspace)), "t")
        ids = [entry.id for entry in GraphPalette().entries(request)]
    assert len(ids) == len(set(ids)) > 2000
    by_verb = {each.partition(":")[0]: each for each in ids if not each.startswith(("event", "input:"))}
    assert len(by_verb) > 45
    names = {"timeline": "TimelineName: Fade"}
    bench.commit(*adding(**{f"n{at}": (id, names.get(id, "")) for at, id in enumerate(by_verb.values())}))
    for at, id in enumerate(by_verb.values()):
        if not id.startswith("assign"):
            (entry,) = (answer := bench.query(f"palette @{id}")).tagged("node").values()
            assert (entry["palette"], entry["type"]) == (id, bench[f"n{at}"].class_path)
            assert len(answer.tagged("pin")) == len(bench[f"n{at}"].pins), id


def test_each_subsystem_has_its_own_id(bench):
    ids = [each for each in bench.offered('palette entries "get subsystem"') if each.startswith("subsystem:")]
    assert len(ids) == len(set(ids)) > 1
    bench.commit(*adding(**{f"n{at}": id for at, id in enumerate(ids)}))
    assert [f"subsystem:{bench[f'n{at}'].get('CustomClass').name}" for at in range(len(ids))] == ids


def test_what_cannot_stand_in_a_graph_is_not_offered(demo_session):
    script = Workbench(demo_session, DEMO_DOOR, "UserConstructionScript")
    for text, id in (("delay", "call:KismetSystemLibrary.Delay"), ("custom event", "custom_event")):
        assert id not in script.offered(f'palette entries "{text}"')
        script.patch(*adding(x=id), refused="validation.spawn_failed")
    (error,) = script.patch(*adding(x="call:Print"), refused="resolution.palette_not_found").diagnostics
    assert error.matches[0] == "call:KismetSystemLibrary.PrintString"
    for id in (
        "",
        "get:MaxWalk",
        "call:",
        ":",
        "get:No.Such",
        "cast:/Game/None",
        "copy:/Game/None.12345678",
        "copy:x",
        "on:a.b",
        "op:%",
    ):
        script.patch(*adding(x=id), refused="resolution.palette_not_found")


@pytest.mark.covers("graph.query.palette_entries.pin_context")
def test_a_pin_keeps_what_fits_it_and_reaches_other_blueprints(reused_session):
    bench = Workbench(reused_session(WORKSHOP), DEMO_DOOR)
    bench.commit(*adding(cast="cast:BP_Hero", test="branch"))
    (first, *_) = bench.offered('palette entries "health" from $cast/AsBP_Hero')
    assert first == "get:BP_Hero.Health"
    bench.commit(*adding(hp=first), "connect $cast/AsBP_Hero -> hp.self")
    declared = named(blueprint_in(bench.session.saved(HERO)).variables, "Health")
    reference = bench["hp"].reference("VariableReference")
    assert (reference.guid, reference.parent.name, reference.is_self) == (declared.guid, "BP_Hero_C", False)

    for_bool = bench.offered('palette entries "random" to $test/Condition')
    assert "call:KismetMathLibrary.RandomBool" in for_bool and "call:KismetMathLibrary.RandomUnitVector" not in for_bool
    everything = bench.offered('palette entries "random" to $test/Condition', "where contextSensitive = false")
    assert "call:KismetMathLibrary.RandomUnitVector" in everything
    bench.query("palette entries from $test/Condition", refused="resolution.pin_not_found")


@pytest.mark.covers("graph.query.palette_entries.object_context")
def test_a_component_offers_its_events_and_calls(bench):
    event = bench.offered('palette entries "begin overlap"', "where component = Panel")[0]
    call = bench.offered('palette entries "set visibility"', "where component = Panel")[0]
    bench.commit(*adding(touch=event, hide=call))
    assert (bench["touch"].get("ComponentPropertyName"), bench["touch"].get("DelegatePropertyName")) == (
        "Panel",
        "OnComponentBeginOverlap",
    )
    assert [name for _, name in linked(bench["hide"], "self")] == ["Panel"]
    again = bench.query('palette entries "begin overlap"', "where component = Panel")
    assert event not in again.text and any(bench.ids["touch"] in each for each in again.comments)
    bench.query("palette entries", "where component = Nothing", refused="resolution.object_not_found")
    bench.query("palette entries", "where widget = Panel", refused="resolution.object_not_found")


def test_an_editable_variable_offers_the_events_of_its_actor(demo_session):
    door = demo_session.target("blueprint", asset=DEMO_DOOR)
    code = (
        "Switch: Actor = variable(editable=True)\\nSeen: Actor\\n@on(Switch.OnDestroyed)\\ndef _(): PrintString('Gone')"
    )
    demo_session.commit(door, f'code "{code}"')
    bench = Workbench(demo_session, DEMO_DOOR)
    bench.commit(*adding(hit="on:Switch.OnActorHit"))
    events = blueprint_in(demo_session.saved(DEMO_DOOR)).graphs[0].nodes_of("K2Node_ComponentBoundEvent")
    bound = {(each.get("ComponentPropertyName"), each.get("DelegatePropertyName")) for each in events}
    assert {("Switch", "OnDestroyed"), ("Switch", "OnActorHit")} <= bound
    # Unreal binds at construction, when only an editable variable can hold an actor.
    bench.patch(*adding(x="on:Seen.OnActorHit"), refused="resolution.palette_not_found")


def test_every_key_of_the_engine_has_an_event(bench):
    bench.commit(*adding(seven="key:NumPadSeven"))
    assert bench["seven"].get("InputKey")["KeyName"] == "NumPadSeven"
    bench.patch(*adding(x="key:Shift"), refused="resolution.palette_not_found")


def test_a_widget_offers_its_events(demo_session):
    bench = Workbench(demo_session, "/Game/UI/WBP_Menu")
    (bound, *_) = blueprint_in(bench.session.saved(bench.asset)).graphs[0].nodes_of("K2Node_ComponentBoundEvent")
    button = bound.get("ComponentPropertyName")
    event = bench.offered('palette entries "on hovered"', f'where widget = "{button}"')[0]
    bench.commit(*adding(hover=event))
    assert (bench["hover"].get("ComponentPropertyName"), shown(bench["hover"])) == (button, ["OutputDelegate", "then"])


@needs_shared
def test_a_placed_actor_offers_itself_and_its_events(reused_session):
    bench = Workbench(reused_session("DungeonGeneratorDemo"), "/Game/Maps/SteamLobby/SteamClientLobby")
    (error,) = bench.query("palette entries", "where actor = Nobody", refused="resolution.object_not_found").diagnostics
    where = f'where actor = "{error.supported[-1]}"'
    assert [each for each in bench.offered('palette entries "destroyed"', where) if "on_actor" in each]
    bench.commit(*adding(kill=bench.offered('palette entries "destroy actor"', where)[0]))
    literal = bench.graph.nodes_of("K2Node_Literal")[-1]
    assert error.supported[-1] in (literal.get("ObjectRef").name, literal.get("ObjectRef").properties["ActorLabel"])
    assert linked(bench["kill"], "self")[0][0] == literal.id


def test_a_function_offers_its_inputs_and_locals(demo_session):
    project = demo_session
    owner = project.target("blueprint", asset=DEMO_DOOR)
    local = 'Sum = {palette: "blueprint.local_variable", type: "int"}', "add Sum to Count"
    project.patch(owner, *adding(Count="blueprint.graph.function"), *local)
    bench = Workbench(project, DEMO_DOOR, "Count")
    bench.commit('invoke t AddInputParameter(name: "Step", type: "int")', *adding(step="get:Step", sum="set:Sum"))
    assert [bench[alias].reference("VariableReference").scope for alias in ("step", "sum")] == ["Count", "Count"]
    assert pin(bench["step"], "Step").type.category == "int"
    assert bench.offered('palette entries "get sum"')[0] == "get:Sum"
    bench.patch(*adding(x="set:Step"), refused="resolution.palette_not_found")
