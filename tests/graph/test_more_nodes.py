"""Nodes whose pins follow a table, a class or a link. `test_recreation` compares such nodes with the Editor's."""

import pytest

from loomle_blueprint.model import blueprint_in
from loomle_core.api import NodeTail, Package
from loomle_core.testing import Session, new_project
from tests.graph.building import DEMO_DOOR, Workbench, adding, linked, pin, shown


@pytest.fixture
def bench(demo_session):
    return Workbench(demo_session, DEMO_DOOR)


def category(node, name):
    return pin(node, name).type.category


def test_an_operator_is_a_wildcard_until_it_gets_a_link_or_a_value(bench):
    bench.commit(*adding(a="op:Add", b="op:Multiply", c="op:Less", n="call:MakeLiteralInt", d=("op:Add", "B: 1.5")))
    assert [category(bench["a"], name) for name in ("A", "B", "ReturnValue")] == ["wildcard"] * 3
    assert [category(bench["c"], name) for name in ("A", "ReturnValue")] == ["wildcard", "bool"]
    assert category(bench["d"], "A") == "real"
    bench.commit("connect $n/ReturnValue -> $a/A", "connect $a/ReturnValue -> $b/A")
    assert bench["b"].reference("FunctionReference").name == "Multiply_IntInt"


def test_a_row_takes_the_type_of_what_it_is_wired_to(bench):
    bench.commit(*adding(row="data_table_row", parts="break:Margin"), "connect row.Out_Row -> parts.Margin")
    assert pin(bench["row"], "ReturnValue").type.subcategory_object.name == "Margin"


def test_class_defaults_show_the_classs_own_variables(bench):
    bench.commit(*adding(get=("class_defaults", 'Class: "BP_Door"')))
    assert shown(bench["get"]) == ["Class", "IsLocked", "SwingAngle"]
    bench.commit('set $get.ShownMembers = ["InitialLifeSpan"]')
    assert shown(bench["get"]) == ["Class", "InitialLifeSpan"]


def test_an_added_component_has_a_template_that_goes_with_its_node(bench):
    bench.commit(*adding(a="add_component:PointLightComponent", b="add_component:PointLightComponent"))
    names = ["NODE_AddPointLightComponent-0", "NODE_AddPointLightComponent-1"]
    assert [pin(bench[each], "TemplateName").default_value for each in "ab"] == names
    bench.commit("remove $a", "set $b.Intensity = 900")
    assert bench.blueprint.get("ComponentTemplates")[0].properties["Intensity"] == 900
    assert float(next(iter(bench.query("$b").tagged("node").values()))["Intensity"]) == 900
    for owner in (bench.blueprint.export, bench.blueprint.generated_class):
        assert [each.name for each in owner.properties["ComponentTemplates"]] == names[1:]


def test_pins_follow_the_chosen_class_tags_and_curve(bench):
    bench.commit(
        *adding(
            part=("add_component_by_class", 'Class: "RotatingMovementComponent"'),
            drag="drag_drop",
            tags=("switch:tag", 'PinNames: ["State.Dead", "State.Stunned"]'),
            ease=("ease", "Function: EaseIn"),
            here="call:K2_GetActorLocation",
        ),
        "connect here.ReturnValue -> ease.A",
    )
    assert "RelativeTransform" not in shown(bench["part"])
    assert shown(bench["drag"])[-5:] == ["Tag", "Payload", "DefaultDragVisual", "Pivot", "Offset"]
    assert [each["TagName"] for each in bench["tags"].get("PinTags")] == shown(bench["tags"])[-2:]
    assert (bench["ease"].get("EaseFunctionName"), shown(bench["ease"])[-2:]) == ("VEase", ["Result", "BlendExp"])


def test_a_link_between_a_hard_and_a_soft_reference_is_converted(bench):
    bench.commit(*adding(owner="call:GetOwner", load="load_asset"), "connect owner.ReturnValue -> load.Asset")
    (conversion,) = bench.graph.nodes_of("K2Node_ConvertAsset")
    assert [(each.type.category, len(each.links)) for each in conversion.pins] == [("object", 1), ("softobject", 1)]


def test_the_demos_door_can_derive_from_a_fresh_actor_blueprint(demo_session):
    base = 'target {domain: asset, path: "/Game/BP_Base"}'
    demo_session.patch(base, 'create {palette: "asset.blueprint"}', save=True)
    demo_session.commit(demo_session.target("blueprint", asset=DEMO_DOOR), 'set t.ParentClass = "BP_Base"')
    door = blueprint_in(demo_session.saved(DEMO_DOOR))
    assert door.components and "DefaultSceneRoot" not in [
        each.name for each in (*door.components, *door.class_tail.fields)
    ]
    outside = [each.get("ParentComponentOwnerClassName") for each in door.root_components]
    assert "BP_Base_C" in outside


def test_searches_leave_out_the_editors_own_classes(bench):
    offered = bench.offered('palette entries "get data table row"') + bench.offered('palette entries "cast node"')
    assert offered[0] == "data_table_row"
    assert not [each for each in offered if "K2Node" in each or "GraphNode" in each]


def add_plugin_node(session, asset=DEMO_DOOR):
    """Save a node of a class that Loomle does not know: a Branch, as a plugin's Floodgate."""
    Workbench(session, asset).commit(*adding(gate="branch"))
    file = session.project.mounts.file_of(asset)
    package = Package.from_bytes(file.read_bytes(), asset)
    node = package.exports_of("K2Node_IfThenElse".__eq__)[-1]
    assert isinstance(node.tail, NodeTail)
    node.cls = package.import_object("/Script/Canal.K2Node_Floodgate")
    file.write_bytes(package.to_bytes())
    return str(node.properties["NodeGuid"])


@pytest.mark.covers("graph.patch.add.custom_node")
def test_a_node_of_an_unknown_class_is_copied_from_the_project(bench):
    sample = add_plugin_node(bench.session)
    assert bench.offered('palette entries "floodgate"') == [f"copy:{DEMO_DOOR}.{sample[:8]}"]
    bench.commit(*adding(gate=f"copy:{DEMO_DOOR}.{sample[:8]}", test="branch"), "connect gate.else -> test.execute")
    assert (bench["gate"].class_name, shown(bench["gate"])) == ("K2Node_Floodgate", shown(bench["test"]))
    assert bench["gate"].id != sample


def test_a_switch_on_a_surface_has_the_surfaces_that_the_project_names(demo_session):
    (demo_session.root / "Config").mkdir(exist_ok=True)
    rows = '+PhysicalSurfaces=(Type=SurfaceType10,Name="Wet Sand")\n+PhysicalSurfaces=(Type=SurfaceType2,Name="Tile")\n'
    (demo_session.root / "Config/DefaultEngine.ini").write_text(f"[/Script/Engine.PhysicsSettings]\n{rows}")
    bench = Workbench(demo_session.reopened(), DEMO_DOOR)
    bench.commit(*adding(step="switch:EPhysicalSurface"))
    cases = {each.name: str(each.display_name) for each in bench["step"].pins if each.is_output}
    assert list(cases.items()) == [
        ("SurfaceType_Default", "Default"),
        ("SurfaceType2", "Tile"),
        ("SurfaceType10", "Wet Sand"),
    ]


def test_a_timelines_component_is_named_without_a_guid(bench):
    bench.commit(*adding(fade=("timeline", 'TimelineName: "Fade"')), *adding(get="get:Fade"))
    assert [tag.name for tag in bench["get"].get("VariableReference")] == ["MemberName", "bSelfContext"]


def test_a_function_that_an_interface_repeats_is_called_on_the_class(bench):
    bench.commit(*adding(a="call:NavMovementComponent.IsFalling", b="call:NavMovementInterface.IsFalling"))
    assert [category(bench[each], "self") for each in "ab"] == ["object", "interface"]


def test_a_functions_tooltip_keywords_and_editor_button(bench):
    door = bench.session.target("blueprint", asset=DEMO_DOOR)
    fields = 'CallInEditor: true, Keywords: "shut", Category: "Door", ToolTip: "Slams it.\\nLoudly."'
    bench.session.commit(door, f'Slam = {{palette: "blueprint.graph.function", {fields}}}', "add Slam")
    entry = blueprint_in(bench.session.saved(DEMO_DOOR)).graph_named("Slam").entry
    assert [(tag.name, str(tag.value)) for tag in entry.get("MetaData")] == [
        ("ToolTip", "Slams it.\nLoudly."),
        ("Category", "Door"),
        ("Keywords", "shut"),
        ("bCallInEditor", "True"),
    ]
    assert "Slams it." in str(bench.session.query(door, "graph Slam").values)
    bench.session.commit(door, "reset t.Slam.ToolTip", "set t.Slam.CallInEditor = false")
    entry = blueprint_in(bench.session.saved(DEMO_DOOR)).graph_named("Slam").entry
    assert [tag.name for tag in entry.get("MetaData")] == ["Category", "Keywords"]


@pytest.mark.parametrize(("engine", "noted"), [("5.4", "Actor"), ("5.5", None)])
def test_a_loop_notes_its_type_until_5_4(tmp_path, engine, noted):
    session = Session(new_project(tmp_path / "Game", engine=engine))
    session.commit('target {domain: asset, path: "/Game/A"}', 'create {palette: "asset.blueprint"}')
    bench = Workbench(session, "/Game/A")
    bench.commit(
        *adding(all="call:GetAllActorsOfClass", loop="macro:ForEachLoop"), "connect all.OutActors -> loop.Array"
    )
    resolved = bench["loop"].get("ResolvedWildcardType")
    assert (resolved and resolved.subcategory_object.name) == noted
    bench.commit("break $loop/Array")
    assert not bench["loop"].get("ResolvedWildcardType")


def test_a_converted_result_divides_whole_numbers_as_reals(bench):
    bench.commit(*adding(n="call:MakeLiteralInt", ratio="op:Divide", wait="call:Delay"))
    bench.commit("connect $n/ReturnValue -> $ratio/A", "connect $n/ReturnValue -> $ratio/B")
    bench.patch('invoke $ratio/A ConvertPin(type: "float")', refused="capability.operation_unavailable")
    bench.patch('invoke $ratio/ReturnValue ConvertPin(type: "string")', refused="validation.field_value_invalid")
    bench.commit('invoke $ratio/ReturnValue ConvertPin(type: "float")', "connect $ratio/ReturnValue -> $wait/Duration")
    assert bench["ratio"].reference("FunctionReference").name == "Divide_DoubleDouble"
    assert [category(bench["ratio"], name) for name in ("A", "B", "ReturnValue")] == ["int", "int", "real"]


def test_a_conversion_outlasts_later_links_and_values(bench):
    convert = 'invoke ratio.ReturnValue ConvertPin(type: "float")'
    bench.commit(*adding(n="call:MakeLiteralInt", ratio="op:Divide"), convert, "connect n.ReturnValue -> ratio.A")
    assert bench["ratio"].reference("FunctionReference").name == "Divide_DoubleDouble"
    bench.commit("set $ratio/B.DefaultValue = 2")
    assert bench["ratio"].reference("FunctionReference").name == "Divide_DoubleDouble"


def test_converting_one_input_leaves_the_other(bench):
    converts = 'invoke far.A ConvertPin(type: "Vector")', 'invoke far.B ConvertPin(type: "float")'
    bench.commit(*adding(far="op:Multiply"), *converts, "set far.B.DefaultValue = 3")
    assert bench["far"].reference("FunctionReference").name == "Multiply_VectorVector"
    assert [category(bench["far"], name) for name in ("A", "B", "ReturnValue")] == ["struct", "real", "struct"]


def test_a_converted_input_keeps_a_value_that_suits_it(bench):
    bench.commit(*adding(at="call:K2_GetActorLocation", far="op:Multiply"), "connect at.ReturnValue -> far.A")
    bench.commit("set $far/B.DefaultValue = 3", 'invoke $far/B ConvertPin(type: "int")')
    assert (category(bench["far"], "B"), float(pin(bench["far"], "B").default_value)) == ("int", 3)


def test_an_event_is_bound_on_each_object_of_an_array(bench):
    nodes = adding(all=("call:GetAllActorsOfClass", 'ActorClass: "BP_Door"'), bind="assign:BP_Door.OnOpened")
    bench.commit(*nodes, "connect all.OutActors -> bind.self", "connect all.then -> bind.execute")
    assert linked(bench["bind"], "self") == [(bench["all"].id, "OutActors")]


def test_self_can_be_linked_to_the_hidden_target_of_a_variable_but_no_other_object_can(bench):
    bench.commit(
        *adding(me="self", owner="call:GetOwner", get="get:Tags", other="get:Tags"), "connect me.self -> get.self"
    )
    assert linked(bench["get"], "self") == [(bench["me"].id, "self")]
    bench.patch("connect $owner/ReturnValue -> $other/self", refused="resolution.pin_not_connectable")


def test_an_override_without_outputs_can_be_a_function(demo_session):
    door = demo_session.target("blueprint", asset=DEMO_DOOR)
    implement = 'invoke t ImplementFunction(function: "{}", asFunction: true)'.format
    demo_session.commit(door, implement("ReceiveDestroyed"))
    entry = blueprint_in(demo_session.saved(DEMO_DOOR)).graph_named("ReceiveDestroyed").entry
    assert entry.reference("FunctionReference").parent.path == "/Script/Engine.Actor"
    answer = demo_session.patch(door, implement("ReceiveActorBeginOverlap"), refused="capability.operation_unavailable")
    assert "is the event" in repr(answer)


def test_post_process_settings_override_only_what_is_shown(bench):
    bench.commit(*adding(make="make:PostProcessSettings"))
    assert shown(bench["make"]) == ["PostProcessSettings"]
    bench.commit('set $make.ShownMembers = ["WhiteTemp"]')
    (record,) = [each for each in bench["make"].get("ShowPinForProperties") if each["bShowPin"]]
    assert (record["PropertyName"], record["bHasOverridePin"]) == ("WhiteTemp", True)


def test_a_search_leaves_out_calls_whose_titles_say_deprecated(bench):
    assert "call:" not in bench.query('palette entries "deprecated"').text
