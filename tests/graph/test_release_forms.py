"""What a new node is in each release. The expected values are those that the Editor saved in public projects."""

import pytest

from loomle_blueprint.edits.graphs import add_graph
from loomle_blueprint.kinds import NodeKinds, NodeSpec
from loomle_blueprint.model import Blueprint
from loomle_core.api import Package, Pin
from loomle_core.testing import Session, new_project
from tests.blueprint.test_early_releases import early_class
from tests.graph.building import Workbench, adding, pin, shown

ASSET = "/Game/BP_New"


def project_with(folder, engine, parent="Actor"):
    session = Session(new_project(folder, engine=engine))
    creation = f'create {{palette: "asset.blueprint", ParentClass: "{parent}"}}'
    session.patch(f'target {{domain: asset, path: "{ASSET}"}}', creation, save=True)
    return session


def bench_in(folder, engine):
    return Workbench(project_with(folder, engine), ASSET)


def tamper(bench, change):
    file = bench.session.project.mounts.file_of(ASSET)
    package = Package.from_bytes(file.read_bytes(), ASSET)
    change(package)
    file.write_bytes(package.to_bytes())


@pytest.mark.parametrize(
    ("release", "owner", "editors"),
    [
        ((4, 23), "UMG.AsyncTaskDownloadImage", "Kismet.K2Node_AsyncAction"),
        ((4, 24), "OnlineSubsystemUtils.CreateSessionCallbackProxy", "OnlineBlueprintSupport.K2Node_LatentOnlineCall"),
    ],
)
def test_a_task_before_4_25_has_the_class_of_its_release(tmp_path, release, owner, editors):
    graph = add_graph(Blueprint(early_class(release).package.asset), "EventGraph", "UbergraphPages")
    with Session(new_project(tmp_path, engine="4.24")).workspace() as workspace:
        kind = NodeKinds(workspace).preview(NodeSpec("K2Node_AsyncAction", f"/Script/{owner}", "Start"), graph)
        assert kind.class_path == f"/Script/{editors}"


@pytest.mark.parametrize(("engine", "editors"), [("4.27", 0x200040), ("5.4", 0xC220040)])
def test_the_flags_of_a_server_event(tmp_path, engine, editors):
    bench = bench_in(tmp_path, engine)
    bench.commit(*adding(Fire=("custom_event", "Replicates: Server")))
    assert bench["Fire"].get("FunctionFlags") == editors


@pytest.mark.parametrize(
    ("engine", "editors", "result"),
    [("5.4", "K2Node_PlayAnimation", "UMGSequencePlayer"), ("5.6", "K2Node_PlayAnimation2", "WidgetAnimationHandle")],
)
def test_the_task_that_plays_a_widgets_animation(tmp_path, engine, editors, result):
    bench = bench_in(tmp_path, engine)
    bench.commit(*adding(play=("play_animation", "PlayMode: Reverse")))
    assert bench["play"].class_path == f"/Script/UMGEditor.{editors}"
    assert pin(bench["play"], "Result").type.subcategory_object.name == result


def test_to_text_takes_the_type_of_its_link_from_5_6_on(tmp_path):
    lines = *adding(count="enum_count:ENetRole", text="to_text"), "connect count.ReturnValue -> text.Value"
    bench = bench_in(tmp_path / "new", "5.6")
    bench.commit(*lines)
    assert [each.type.category for each in bench["text"].pins] == ["int", "text"]
    bench_in(tmp_path / "old", "5.5").patch(*lines, refused="validation.spawn_failed")


@pytest.mark.parametrize(("parent", "is_shown"), [("Actor", False), ("Object", True), ("AnimNotifyState", True)])
def test_a_class_without_a_world_shows_the_pin_for_one(tmp_path, parent, is_shown):
    session = project_with(tmp_path, "5.4", parent)
    session.commit(session.target("blueprint", asset=ASSET), *adding(Log="blueprint.graph.function"))
    bench = Workbench(session, ASSET, "Log")
    bench.commit(*adding(say="call:PrintString"))
    assert ("WorldContextObject" in shown(bench["say"])) == is_shown


def test_digits_after_capitals_stay_in_a_casts_pin_name(tmp_path):
    bench = bench_in(tmp_path, "5.3")
    bench.session.patch('target {domain: asset, path: "/Game/BP_AK47"}', 'create {palette: "asset.blueprint"}')
    bench.patch(*adding(gun="cast:BP_AK47", picture="cast:Texture2D"))
    with bench.session.workspace() as workspace:
        casts = workspace.read(ASSET).exports_of("K2Node_DynamicCast".__eq__)
        assert {each.pins[-2].name for each in casts} == {"AsBP AK47", "AsTexture 2D"}


def test_a_reroute_of_self_is_of_that_type(tmp_path):
    bench = bench_in(tmp_path, "5.4")
    bench.commit(
        *adding(me="self", bend="reroute", call="call:Actor.K2_DestroyActor"),
        "connect me.self -> bend.InputPin",
        "connect bend.OutputPin -> call.self",
    )
    assert {(each.type.subcategory, each.type.subcategory_object) for each in bench["bend"].pins} == {("self", None)}


def test_a_float_operator_of_unreal_4_is_the_real_one_in_unreal_5(tmp_path):
    bench = bench_in(tmp_path, "4.27")
    bench.commit(*adding(times="call:Multiply_FloatFloat"))
    (tmp_path / "Test.uproject").write_text('{"FileVersion": 3, "EngineAssociation": "5.4"}', encoding="utf-8")
    with bench.session.reopened().workspace() as workspace:
        function = workspace.reflection.function("/Script/Engine.KismetMathLibrary", "Divide_FloatFloat")
        assert function.name == "Divide_DoubleDouble"
    bench.session = bench.session.reopened()
    bench.commit("invoke $times AddInputPin()")
    assert [each.name for each in bench["times"].pins if not each.flags & Pin.HIDDEN] == ["A", "B", "ReturnValue", "C"]


def test_the_graph_of_a_math_expression_is_read_only(tmp_path):
    bench = bench_in(tmp_path, "5.5")
    bench.commit(*adding(a="op:Add"), 'invoke t Collapse(nodes: [a], name: "Sum", into: "graph")')

    def as_expression(package):
        (node,) = package.exports_of("K2Node_Composite".__eq__)
        node.cls = package.import_object("/Script/BlueprintGraph.K2Node_MathExpression")

    tamper(bench, as_expression)
    answer = Workbench(bench.session, ASSET, "Sum").patch(*adding(b="op:Add"), refused="validation.spawn_failed")
    assert "Math Expression" in repr(answer)


def test_the_parents_version_of_an_interfaces_event_is_offered_only_where_a_parent_has_it(tmp_path):
    session, usable = project_with(tmp_path, "5.4"), "/Game/BPI_Usable"
    session.patch(f'target {{domain: asset, path: "{usable}"}}', 'create {palette: "asset.interface"}', save=True)
    session.commit(session.target("blueprint", asset=usable), *adding(Use="blueprint.graph.function"))
    session.commit(session.target("blueprint", asset=ASSET), 'invoke t ImplementInterface(interface: "BPI_Usable")')
    parent = Workbench(session, ASSET)
    parent.commit(*adding(use="event:Use"))
    parent.patch(*adding(call="parent:Use"), refused="resolution.palette_not_found")
    creation = 'create {palette: "asset.blueprint", ParentClass: "BP_New"}'
    session.patch('target {domain: asset, path: "/Game/BP_Child"}', creation, save=True)
    child = Workbench(session, "/Game/BP_Child")
    child.commit(*adding(call="parent:Use"))
    assert child["call"].reference("FunctionReference").parent.name == "BP_New_C"


def test_the_animation_task_needs_a_widget_and_no_function_can_hold_it(tmp_path):
    bench = bench_in(tmp_path, "5.4")
    wired = "connect Show.then -> play.execute", 'invoke t Collapse(nodes: [play], name: "Play", into: "macro")'
    assert (
        "it plays nothing" in bench.patch(*adding(Show="custom_event", play="play_animation"), *wired, "compile").text
    )
    blueprint = bench.session.target("blueprint", asset=ASSET)
    assert "it is latent" in bench.session.patch(blueprint, r'code "def Fade():\n    Play()"', "compile").text


@pytest.mark.parametrize("entry", ["subsystem:EditorActorSubsystem", "cast:EditorUtilityActor"])
def test_a_class_of_the_editor_is_kept_out_of_the_game(tmp_path, entry):
    bench = bench_in(tmp_path, "5.4")
    assert "only in the Editor" in repr(bench.patch(*adding(node=entry), refused="validation.spawn_failed"))


def test_a_function_takes_a_placeholders_place_but_not_a_replicated_events(tmp_path):
    bench = bench_in(tmp_path, "5.4")
    bench.commit(*adding(Fire=("custom_event", "Replicates: Server")))
    creation = f'create {{palette: "asset.blueprint", ParentClass: "{ASSET}"}}'
    bench.session.patch('target {domain: asset, path: "/Game/BP_Child"}', creation, save=True)
    child = bench.session.target("blueprint", asset="/Game/BP_Child")
    implement = 'invoke t ImplementFunction(function: "{}", asFunction: true)'.format
    assert "is replicated" in repr(
        bench.session.patch(child, implement("Fire"), refused="capability.operation_unavailable")
    )
    bench.session.commit(child, implement("BeginPlay"))
    saved = Blueprint(bench.session.saved("/Game/BP_Child").asset)
    events = saved.graph_named("EventGraph").nodes
    names = {node.reference(key).name for node in events for key in ("EventReference", "FunctionReference")}
    assert saved.graph_named("ReceiveBeginPlay")
    assert "ReceiveTick" in names
    assert "ReceiveBeginPlay" not in names
