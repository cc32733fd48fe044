"""Class Settings, the parent class, interfaces and overrides."""

import pytest

from loomle_blueprint.edits import registry_tags as registry
from loomle_blueprint.model import blueprint_in, linked_pins, named
from loomle_core.package.snapshot import PlainView
from tests.blueprint.editing import (
    ACTOR_4,
    ACTOR_5,
    CHARACTER_5,
    DOOR,
    FIGHTER,
    LEVEL_5,
    MENU,
    MODE,
    USABLE,
    WIDGET_4,
    WIDGET_5,
    Edited,
    add,
    anonymous,
    authored,
    cases,
    on,
)
from tests.editor_pairs import pairs
from tests.shared import needs_shared

MENUS = "/UXToolsExamples/Common/ToggleFeaturesPanel"
SHOOTER_MODE = ("TutorialStateTree", "/Game/Variant_Shooter/Blueprints/BP_ShooterGameMode")


def tags(blueprint):
    return blueprint.package.registry[0].tags


@pytest.mark.covers("blueprint.patch.set.setting", "blueprint.patch.reset.setting")
@on(DOOR, ACTOR_5, ACTOR_4)
def test_settings(edited):
    before = edited.saved()
    values = {
        "bRunConstructionScriptOnDrag": ("false", False),
        "bRunConstructionScriptInSequencer": ("true", True),
        "BlueprintDisplayName": ('"Pad"', "Pad"),
        "BlueprintCategory": ('"Props"', "Props"),
        "bGenerateConstClass": ("true", True),
        "bGenerateAbstractClass": ("true", True),
        "bDeprecate": ("true", True),
        "CompileMode": ("FinalRelease", "FinalRelease"),
        "HideCategories": ('["Input", "Tick"]', ["Input", "Tick"]),
    }
    if before.package.version.engine >= (5, 0):
        values |= {"ShouldCookPropertyGuidsValue": ("Yes", "Yes"), "BlueprintNamespace": ('"Game.Props"', "Game.Props")}
    else:
        edited.patch("set t.ImportedNamespaces = []", refused="validation.field_read_only")
    edited.commit(*(f"set t.{name} = {text}" for name, (text, _) in values.items()))
    shown = edited.session.reopened().query(edited.target).values
    assert {name: shown[f"t.{name}"] for name in values} == {name: value for name, (_, value) in values.items()}
    assert shown.get("t.ImportedNamespaces") == (["Game.Props"] if "BlueprintNamespace" in values else None)
    after = edited.saved()
    assert tags(after)["BlueprintDisplayName"] == "Pad"
    assert int(tags(after)["ClassFlags"]) - int(tags(before)["ClassFlags"]) == 0x2010001
    assert after.generated_class.tail.flags - before.generated_class.tail.flags == 0x2010001
    edited.commit(*(f"reset t.{name}" for name in values))
    assert authored(edited.saved()) == authored(before)


@cases(
    ("place", "line", "cause"),
    [
        (DOOR, 'set t.ImportedNamespaces = ["Nowhere"]', "No Blueprint has the namespace"),
        (DOOR, 'set t.BlueprintNamespace = "a b"', "letters, digits"),
        (DOOR, "set t.CompileMode = Fast", "cannot be Fast"),
        (DOOR, 'set t.bDeprecate = "perhaps"', "bDeprecate"),
        (LEVEL_5, "set t.bDeprecate = true", "Level Blueprint"),
        (USABLE, 'set t.ParentClass = "Actor"', "keeps its parent"),
        (DOOR, "reset t.ParentClass", "cannot be reset"),
        (DOOR, 'set t.ParentClass = "BP_Door"', "derives from this Blueprint"),
        (DOOR, 'set t.ParentClass = "LevelScriptActor"', "cannot be the parent"),
        (DOOR, 'set t.ParentClass = "BP_Crate"', "names would clash"),
        (FIGHTER, 'set t.ParentClass = "Actor"', "must be /Script/Engine.Character or derive from it"),
        (
            ("UXTools", f"{MENUS}/BP_ToggleFeaturesPanel"),
            'set t.ParentClass = "Actor"',
            "BP_NearMenuBase is still in use",
        ),
    ],
)
def test_refusals(edited, line, cause):
    code = (
        "field_read_only"
        if cause in ("Level Blueprint", "keeps its parent", "cannot be reset")
        else "field_value_invalid"
    )
    assert cause in edited.patch(line, refused=f"validation.{code}").diagnostics[0].message


@pytest.mark.covers("blueprint.patch.set.ParentClass")
@on(DOOR, ACTOR_5, ACTOR_4)
def test_a_deeper_native_parent(edited):
    assert "reparented: /Script/Engine.Pawn" in edited.commit('set t.ParentClass = "Pawn"').comments
    after = edited.saved()
    assert {
        each.path for each in (after.parent_class, after.generated_class.super, after.generated_class.tail.super)
    } == {"/Script/Engine.Pawn"}
    assert tags(after)["ParentClass"].endswith("Class'/Script/Engine.Pawn'")
    assert tags(after)["NativeParentClass"] == tags(after)["ParentClass"]
    assert "no-op: set t.ParentClass" in edited.patch('set t.ParentClass = "/Script/Engine.Pawn"').comments


def test_children_follow_a_new_native_ancestor(workshop_session):
    session = workshop_session
    Edited(session, "/Game/Hero/BP_OtherMode").commit('set t.ParentClass = "BP_Mode"')
    Edited(session, "/Game/Hero/BP_Crate").commit('set t.ParentClass = "BP_OtherMode"')
    Edited(session, MODE[1]).commit('set t.ParentClass = "GameMode"')
    grandchild = blueprint_in(session.saved("/Game/Hero/BP_Crate"))
    assert tags(grandchild)["NativeParentClass"] == "/Script/CoreUObject.Class'/Script/Engine.GameMode'"


@on(MODE)
def test_a_blueprint_parent_stays_while_it_is_in_use(edited):
    parent = Edited(edited.session, "/Game/Hero/BP_OtherMode")
    parent.commit(add("t.Score", "variable", type="int"), add("Tally", "graph.function"))
    edited.commit(f'set t.ParentClass = "{parent.asset}"', 'invoke t ImplementFunction(function: "Tally")')
    module = "/Script/Engine." if edited.saved().package.version.engine >= (5, 1) else ""
    assert tags(edited.saved())["ParentClass"] == f"{module}BlueprintGeneratedClass'{parent.asset}.BP_OtherMode_C'"
    answer = edited.patch('set t.ParentClass = "GameModeBase"', refused="validation.field_value_invalid")
    assert "in EventGraph" in answer.diagnostics[0].matches[0]


@on(("ThermoForgeDemo", "/Game/Variant_Combat/Blueprints/BP_CombatGameMode"))
def test_a_blueprint_parent_and_back(edited):
    before = edited.saved()
    edited.commit('set t.ParentClass = "BP_ThirdPersonGameMode"')
    assert edited.saved().components == []
    edited.commit('set t.ParentClass = "GameModeBase"')
    assert authored(edited.saved()) == authored(before)


@needs_shared
@pytest.mark.parametrize("pair", pairs("set_parent_class"), ids=str)
def test_reparenting_matches_the_editor(pair, tmp_path):
    session = pair.session(tmp_path)
    session.commit(session.target("blueprint", asset=pair.asset), f'set t.ParentClass = "{pair.edit["class"]}"')
    # The old parent is still imported for its events, and our writer keeps an imported class's default object.
    unused = "/Script/UMG.Default__UserWidget"

    def mask(view):
        view["imports"] = [each for each in view["imports"] if each != unused]

    assert pair.differences(session, mask=mask) == []


@needs_shared
@pytest.mark.parametrize("project", ["ThermoForgeDemo", "UXTools", "MassAITesting", "NecromancersTeaParty"])
def test_derived_registry_tags_equal_the_editors(corpus_session, project):
    with corpus_session(project).workspace(patching=True) as workspace:
        records = [each for each in workspace.index.assets(tag="IsDataOnly") if each.class_path.endswith("Blueprint")]
        drafts = [blueprint_in(workspace.edit(each.package)) for each in records[:60]]
        drafts = [each for each in drafts if not each.why_read_only and not each.package.why_unwritable()]
        assert len(drafts) > 5
        for blueprint in drafts:
            editors = [dict(each.tags) for each in blueprint.package.registry]
            registry.refresh_tags(workspace, blueprint)
            registry.refresh_parent_tags(workspace, blueprint)
            registry.refresh_interface_tags(blueprint)
            registry.refresh_setting_tags(blueprint)
            assert [each.tags for each in blueprint.package.registry] == editors, blueprint.package.name


@pytest.mark.covers(
    "blueprint.invoke.ImplementInterface", "blueprint.invoke.RemoveInterface", "blueprint.invoke.ImplementFunction"
)
@cases(
    ("place", "interface", "event"),
    [
        (DOOR, "/Game/Hero/BPI_Usable.BPI_Usable_C", "Use"),
        (MENU, "/Script/UMG.UserObjectListEntry", "OnListItemObjectSet"),
        (ACTOR_5, "/Game/Variant_Combat/Blueprints/BPI_Activatable.BPI_Activatable_C", None),
        (WIDGET_5, "/Script/UMG.UserObjectListEntry", "OnListItemObjectSet"),
        (
            ("UXTools", "/UXTools/Utilities/ConstraintPicker/UxtConstraintPicker"),
            "/Script/UMG.UserObjectListEntry",
            "OnListItemObjectSet",
        ),
    ],
)
def test_an_interface_comes_and_goes(edited, interface, event):
    before = edited.saved()
    with edited.session.workspace() as workspace:
        event = event or workspace.reflection.functions(interface)[0].name
    implement = f'invoke t ImplementFunction(function: "{interface}:{event}")'
    answer = edited.commit(f'invoke t ImplementInterface(Interface: "{interface}")', implement)
    assert f"implemented interface: {interface}" in answer.comments
    after = edited.saved()
    assert after.generated_class.tail.interfaces[-1].interface.path == after.interfaces[-1].cls.path == interface
    assert interface in tags(after)["ImplementedInterfaces"]
    node = after.listed_graphs("UbergraphPages")[0].nodes[-1]
    assert node.reference("EventReference").name == event
    assert f"Node identity: @{node.id}; Graph identity: @{node.graph.id}" in answer.comments
    assert "no-op: invoke" in edited.patch(implement).comments
    edited.patch(f'invoke t ImplementInterface(Interface: "{interface}")', refused="capability.operation_unavailable")
    answer = edited.commit(f'invoke t RemoveInterface(Interface: "{interface}", bPreserveFunctions: false)')
    assert f"removed interface: {interface}; preserve functions: false; graphs: 0; events: 1" in answer.comments
    assert authored(edited.saved()) == authored(before)


def wires(blueprint):
    nodes = [node for graph in blueprint.graphs for node in graph.nodes]
    return {
        (node.id, node.location, pin.name, other.name)
        for node in nodes
        for pin in node.pins
        for other in linked_pins(pin)
    }


@on(SHOOTER_MODE, WIDGET_4, ("VRExpPluginExample427", "/Game/VRExpansion/Vive/Gestures/SplineEditingActor"))
def test_preserved_functions_keep_their_logic(edited):
    before = edited.saved()
    interface = before.interfaces[0]
    edited.commit(f'invoke t RemoveInterface(Interface: "{interface.cls.path}", bPreserveFunctions: true, force: true)')
    after = edited.saved()
    assert wires(after) == wires(before)
    for graph in interface.graphs:
        kept = named(after.listed_graphs("FunctionGraphs"), graph.name)
        assert [pin.name for pin in kept.entry.export.user_pins] == [
            pin.name for pin in graph.entry.pins[1:] if not pin.parent
        ]
        assert (kept.entry.get("bIsEditable"), kept.entry.reference("FunctionReference").parent) == (True, None)
    events = [node for graph in before.graphs for node in graph.nodes_of("K2Node_Event")]
    converted = {
        node.id: node.reference("EventReference").name
        for node in events
        if node.reference("EventReference").parent is interface.cls
    }
    customs = {
        node.id: node.get("CustomFunctionName")
        for graph in after.graphs
        for node in graph.nodes_of("K2Node_CustomEvent")
    }
    assert converted
    assert converted.items() <= customs.items()


def ends(graph):
    view = PlainView(graph.package)
    found = [
        anonymous({name: value for name, value in view.value(graph.properties).items() if name != "Nodes"}),
        graph.get("InterfaceGuid"),
    ]
    for node in (graph.entry, *graph.nodes_of("K2Node_FunctionResult")[:1]):
        stored = view.value(node.properties)
        pins = [(pin.name, pin.direction, view.value(pin.type)) for pin in node.pins if not pin.parent]
        found.append(
            [
                {name: stored.get(name) for name in ("ExtraFlags", "FunctionReference", "bIsEditable")},
                pins,
                node.export.user_pins,
            ]
        )
    return found


@on(SHOOTER_MODE)
def test_interface_graphs_equal_the_editors(edited):
    before = edited.saved()
    path = before.interfaces[0].cls.path
    remove = f'invoke t RemoveInterface(Interface: "{path}", bPreserveFunctions: false, force: true)'
    edited.commit(remove, f'invoke t ImplementInterface(Interface: "{path}")')
    after = edited.saved()
    assert (
        [ends(each) for each in after.interfaces[-1].graphs]
        == [ends(each) for each in before.interfaces[0].graphs]
        != []
    )
    assert tags(after)["ImplementedInterfaces"] == tags(before)["ImplementedInterfaces"]


@on(("ThermoForgeDemo", "/Game/Variant_Combat/Anims/AN_AttackDamage"))
def test_overrides_equal_the_editors(edited):
    editors = edited.saved().listed_graphs("FunctionGraphs")
    assert editors
    again = (f'remove @{each.id}\ninvoke t ImplementFunction(function: "{each.name}")' for each in editors)
    edited.commit(*again)
    assert [ends(each) for each in edited.saved().listed_graphs("FunctionGraphs")] == [ends(each) for each in editors]


@on(CHARACTER_5)
def test_overriding(edited):
    answer = edited.commit('invoke t ImplementFunction(function: "Character:CanJumpInternal")')
    graph = named(edited.saved().graphs, "CanJumpInternal")
    (result,) = graph.nodes_of("K2Node_FunctionResult")
    assert [other.node.class_name for other in linked_pins(named(result.pins, "ReturnValue"))] == [
        "K2Node_CallParentFunction"
    ]
    assert graph.id in answer.handoff("edit_graph")
    assert "no-op: invoke" in edited.patch('invoke t ImplementFunction(function: "BeginPlay")').comments
    for function in ("Jump", "Nothing", "/Script/UMG.UserWidget:Construct"):
        edited.patch(f'invoke t ImplementFunction(function: "{function}")', refused="capability.operation_unavailable")
