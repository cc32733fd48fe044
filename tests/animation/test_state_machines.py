import json

import pytest

from loomle_blueprint.api import animation, side_effects
from loomle_core.testing import projects
from loomle_graph.animation import forms
from tests.animation.conftest import HERO, Hero
from tests.support import Session

INVALID = "validation.field_value_invalid"
REMOVAL = "validation.remove_invalid"
SIDE_EFFECT = side_effects.CODE


def names(package, class_name):
    return sorted(animation.state_name(each) for each in package.exports_of(class_name.__eq__))


def test_a_read_names_states_ends_rules_and_assets(hero):
    assert hero.outline() == {
        "Idle": {"entry": True, "animation": "/Game/Idle"},
        "Idle_to_Run": {"from": "Idle", "to": "Run", "rule": "Speed > 10"},
        "Run": {"animation": "/Game/Run"},
        "Run_to_Idle": {"from": "Run", "to": "Idle", "rule": "Speed <= 10"},
    }
    listed = hero.session.query(f'target {{domain: blueprint, asset: "{HERO}"}}', "graphs").values.values()
    assert {"Idle -> Run", "Run -> Idle"} <= {
        each["name"] for each in listed if isinstance(each, dict) and "name" in each
    }
    assert hero.outline("Moves.Run")["Run"] == {"animation": "/Game/Run"}


@pytest.mark.parametrize(
    "rule",
    [
        "not IsFalling and (Speed > 1.5 or Speed < -2)",
        "Velocity.Z * 2 >= Speed - (Speed - 1)",
        'time_remaining("Idle") < 0.1 or VSize(Velocity) != 0',
        'player_time_remaining_fraction("Idle") < state_time("Moves")',
        "True",
    ],
)
def test_a_rule_reads_as_it_was_written(hero, rule):
    hero.patch(f"set t.Idle_to_Run.rule = {sal_text(rule)}")
    assert hero.outline()["Idle_to_Run"]["rule"] == rule


def test_a_range_is_two_comparisons(hero):
    hero.patch('set t.Idle_to_Run.rule = "1 < Speed <= 2"')
    assert hero.outline()["Idle_to_Run"]["rule"] == "1 < Speed and Speed <= 2"


def test_messages_name_a_rule_by_its_transition(hero):
    blueprint = f'target {{domain: blueprint, asset: "{HERO}"}}'
    assert "animation graph `Idle -> Run`" in repr(hero.session.patch(blueprint, "remove t.Speed", refused=REMOVAL))


def sal_text(text):
    return '"' + text.replace('"', '\\"') + '"'


def test_a_bad_rule_is_refused_and_changes_nothing(hero):
    for rule in (
        "Speed >",
        "Sped > 1",
        "Speed",
        "1 < 2",
        "[Speed]",
        "1 < Speed < 2 < Speed",
        "not " * 300 + "IsFalling",
        "f()",
    ):
        hero.patch(f"set t.Idle_to_Run.rule = {sal_text(rule)}", refused=INVALID)
    hero.patch('set t.Idle_to_Run.rule = "Delay(1)"', refused="validation.spawn_failed")
    assert hero.outline()["Idle_to_Run"]["rule"] == "Speed > 10"


def test_a_rule_is_edited_by_graph_statements(hero):
    lines = 'air = {palette: "get:IsFalling"}', "add air air.IsFalling -> t.result.bCanEnterTransition"
    hero.patch(*lines, graph="Idle -> Run")
    assert hero.outline()["Idle_to_Run"]["rule"] == "IsFalling"
    hero.patch('x = {palette: "branch"}', "add x", graph="Idle -> Run", refused="validation.spawn_failed")
    hero.patch("remove t.result", graph="Idle -> Run", refused="validation.node_not_deletable")


def test_settings_are_stored_only_when_they_differ(hero):
    hero.patch("set t.Idle_to_Run.CrossfadeDuration = 0.5", "set t.Idle_to_Run.BlendMode = Linear")
    assert hero.outline()["Idle_to_Run"].items() >= {"CrossfadeDuration": 0.5, "BlendMode": "Linear"}.items()
    hero.patch("set t.Idle_to_Run.CrossfadeDuration = 0.2", "reset t.Idle_to_Run.BlendMode")
    assert hero.outline()["Idle_to_Run"].keys() == {"from", "to", "rule"}
    hero.patch("set t.Idle_to_Run.EnabledState = Disabled", refused="validation.field_read_only")
    for line in ("CrossfadeDuration = -1", "LogicType = TLT_Custom"):
        hero.patch(f"set t.Idle_to_Run.{line}", refused=INVALID)


def test_a_rule_switches_the_automatic_one_off(hero):
    hero.patch("set t.Run_to_Idle.bAutomaticRuleBasedOnSequencePlayerInState = true")
    assert "validation.value_overridden" in hero.patch("layout", graph="Run -> Idle").codes
    hero.patch('set t.Run_to_Idle.rule = "IsFalling"')
    assert hero.outline()["Run_to_Idle"] == {"from": "Run", "to": "Idle", "rule": "IsFalling"}


def test_a_transition_without_a_rule_is_warned_of(hero):
    answer = hero.patch('x = {palette: "transition", from: "Run", to: "Idle"}', "add x")
    assert "never taken" in answer.diagnostics[0].message
    hero.patch("remove t.Run_to_Idle", refused="resolution.identity_conflict")


def test_the_asset_must_fit_the_player_and_the_skeleton(hero):
    hero.patch('set t.Run.animation = "/Game/Bark"', refused="validation.skeleton_mismatch")
    for asset in ("/Game/Punch", "/Game/Strafe", "/Game/SK_Hero", "Run"):
        hero.patch(f'set t.Run.animation = "{asset}"', refused=INVALID)
    hero.patch('set t.Run.animation = "/Game/Spirnt"', refused="resolution.target_not_found")
    hero.patch('set t.player.Sequence = "/Game/Wave"', graph="Run")
    assert hero.outline()["Run"] == {"animation": "/Game/Wave"}


def test_a_blend_space_with_one_axis_has_no_y(hero):
    hero.patch('Walk = {palette: "state", animation: "/Game/Pace"}', "add Walk")
    lines = 'v = {palette: "get:Speed"}', "add v v.Speed -> t.player.Y"
    hero.patch(*lines, graph="Walk", refused="resolution.pin_not_connectable")
    hero.patch('set t.player.animation = "/Game/Strafe"', *lines, graph="Walk")
    hero.patch('set t.Walk.animation = "/Game/Pace"', refused=INVALID)


def test_a_setting_with_a_pin_is_written_to_the_pin(hero):
    hero.patch('invoke t.player ExposePin(name: "PlayRate")', "set t.player.PlayRate = 2", graph="Run")
    assert hero.outline("Run")["Run"] == {"animation": "/Game/Run", "pins": {"PlayRate": 2.0}}


def test_a_state_goes_with_its_transitions_and_leaves_its_aliases(hero):
    hero.patch('Any = {palette: "alias", states: [t.Idle, t.Run]}', "add Any")
    hero.patch('x = {palette: "transition", from: "Idle", to: "Any", rule: "True"}', "add x", refused=INVALID)
    hero.patch("remove t.Run")
    assert hero.outline() == {"Idle": {"entry": True, "animation": "/Game/Idle"}, "Any": {"states": ["Idle"]}}
    (machine,) = hero.saved().exports_of("AnimationStateMachineGraph".__eq__)
    assert [each.name for each in machine.properties["SubGraphs"]] == ["Idle"]


def test_a_machine_keeps_a_first_state(hero):
    hero.patch("remove t.Idle", refused=SIDE_EFFECT)
    hero.patch("remove t.Idle", "set t.Run.entry = true")
    assert hero.outline() == {"Run": {"entry": True, "animation": "/Game/Run"}}


def test_a_state_that_a_rule_reads_goes_only_by_force(hero):
    rule = sal_text('state_weight("Jump") == 1')
    hero.patch('Jump = {palette: "state"}', "add Jump", f"set t.Idle_to_Run.rule = {rule}")
    hero.patch("remove t.Jump", refused=SIDE_EFFECT)
    hero.patch("invoke t.Jump Remove(force: true)")
    assert not hero.saved().exports_of("K2Node_AnimGetter".__eq__)


def test_a_shared_rule_outlives_the_transition_that_stores_it(hero):
    for field in ('SharedRulesName = "Moving"', 'SharedCrossfadeName = "Soft"'):
        hero.patch(f"set t.Idle_to_Run.{field}", f"set t.Run_to_Idle.{field}")
    hero.patch("set t.Idle_to_Run.CrossfadeDuration = 1", "remove t.Idle_to_Run")
    assert hero.outline()["Run_to_Idle"].items() >= {"rule": "Speed > 10", "CrossfadeDuration": 1}.items()
    (rule,) = hero.saved().exports_of("AnimationTransitionGraph".__eq__)
    assert rule.outer.properties["BoundGraph"] is rule


def test_states_are_renamed_and_transitions_redirected(hero):
    hero.patch('Jog = {palette: "state"}', "add Jog", "set t.Idle_to_Run.to = Jog", 'set t.Run.name = "Run / Fast"')
    assert hero.outline().keys() == {"Idle", "Idle_to_Jog", "Jog", "Run_Fast", "Run_Fast_to_Idle"}
    hero.patch("set t.Run_Fast.bAlwaysResetOnEntry = true", "set t.Run_Fast_to_Idle.PriorityOrder = 2")
    for name in ("idle", "A.B", ""):
        hero.patch(f'set t.Jog.name = "{name}"', refused=INVALID)
    for line in ("connect t.Idle.Out -> t.Jog.In", "break t.Idle.Out"):
        hero.patch(line, refused="capability.operation_unavailable")
    hero.patch('x = {palette: "get:Speed"}', "add x", refused="validation.spawn_failed")


def test_a_pose_goes_to_one_input_and_never_in_a_circle(hero):
    adding = 'a = {palette: "slot"}', 'b = {palette: "slot"}', "add a", "add b a.Pose -> b.Source"
    hero.patch(*adding, "connect b.Pose -> a.Source", graph="Run", refused="resolution.pin_not_connectable")
    hero.patch('a = {palette: "slot"}', "insert t.player.Pose -> a.Source / a.Pose -> t.result.Result", graph="Run")
    slot = hero.session.query(hero.target("Run"), "outline").values["Slot"]["id"]
    hero.patch('a = {palette: "slot"}', "add a t.player.Pose -> a.Source", graph="Run", refused=SIDE_EFFECT)
    hero.patch(f"remove {slot}", graph="Run")
    assert hero.outline()["Run"] == {"animation": "/Game/Run"}


def test_a_machine_goes_with_all_in_it(hero):
    hero.patch("remove t.Moves", graph="AnimGraph", refused=SIDE_EFFECT)
    hero.patch("break t.result.Result", "remove t.Moves", graph="AnimGraph")
    assert names(hero.saved(), animation.STATE) == []


def test_a_node_that_no_real_file_shows_is_refused_by_name(hero, monkeypatch):
    monkeypatch.setitem(forms._SEEN, animation.ALIAS, "5.0")
    answer = hero.patch('x = {palette: "alias"}', "add x", refused="resolution.palette_not_spawnable")
    assert "Unreal 5.6 saves AnimStateAliasNode" in answer.diagnostics[0].message


def test_a_rule_through_a_function_is_a_binding_until_it_is_linked(hero):
    hero.patch('set t.Idle_to_Run.rule = "TryGetPawnOwner.bHidden"')
    assert hero.outline("Idle -> Run") == {
        "Transition_Result": {"bound": {"bCanEnterTransition": "TryGetPawnOwner.bHidden"}}
    }
    hero.patch("set t.result.bCanEnterTransition = true", graph="Idle -> Run", refused="validation.field_write_failed")
    hero.patch(
        'air = {palette: "get:IsFalling"}', "add air air.IsFalling -> t.result.bCanEnterTransition", graph="Idle -> Run"
    )
    assert hero.outline("Idle -> Run")["Transition_Result"] == {}


def test_compile_warns_of_what_would_play_nothing(hero):
    hero.patch("reset t.Idle_to_Run.rule", "layout")
    answer = hero.session.patch(f'target {{domain: blueprint, asset: "{HERO}"}}', "compile")
    assert "Idle -> Run: It is never taken" in answer.text


def test_a_rule_spells_a_variable_without_its_punctuation(hero):
    hero.session.patch(
        f'target {{domain: blueprint, asset: "{HERO}"}}', 'invoke t.IsFalling Rename(name: "Is In Air?")'
    )
    hero.patch('set t.Idle_to_Run.rule = "not Is_In_Air"')
    assert hero.outline()["Idle_to_Run"]["rule"] == "not Is_In_Air"


def test_a_name_may_end_in_a_space_as_in_the_editor(hero):
    hero.patch('x = {palette: "state", name: "Run ", animation: "/Game/Sprint"}', "add x")
    hero.patch('on = {palette: "transition", from: "Run ", to: "Run", rule: "IsFalling"}', "add on")
    assert {"Run", "Run "} < set(names(hero.saved(), animation.STATE))
    assert [(each["from"], each["to"]) for each in hero.outline().values() if each.get("rule") == "IsFalling"] == [
        ("Run ", "Run")
    ]
    assert list(hero.outline("Run ")) == ["Sprint", "State_Result"]
    hero.patch('set t.Idle.name = " "', refused=INVALID)


def test_a_rule_of_unreal_4s_templates_is_written_as_it_is_read(hero, monkeypatch):
    rule = 'AnimationAsset_GetTimeFromEndFraction("Run") < 0.1'
    line = f"set t.Run_to_Idle.rule = {json.dumps(rule)}"
    hero.patch(line, refused="resolution.palette_not_spawnable")
    monkeypatch.setitem(forms._SEEN, forms.RULE_GETTER, "5.6")
    hero.patch(line)
    assert hero.outline()["Run_to_Idle"]["rule"] == rule
    (getter,) = hero.saved().exports_of(forms.RULE_GETTER.__eq__)
    assert animation.played_asset(getter.properties["AssociatedAnimAssetPlayerNode"]).name == "Run"


def test_unreal_4_keeps_a_sync_group_beside_the_node(tmp_path):
    hero = Hero(Session(projects.new_project(tmp_path / "Old", engine="4.27")))
    new = f'target {{domain: asset, path: "{HERO}", type: "/Script/Engine.AnimBlueprint"}}'
    hero.session.patch(new, 'create {palette: "asset.animation_blueprint", TargetSkeleton: "/Engine/SK_Hero"}')
    hero.patch('p = {palette: "sequence_player", GroupName: "Jog"}', "add p", graph="AnimGraph")
    assert hero.outline("AnimGraph")["Sequence_Player"] == {"GroupName": "Jog"}
    (player,) = hero.saved().exports_of(forms.SEQUENCE_PLAYER.__eq__)
    assert (player.properties["SyncGroup"]["GroupName"], player.properties.get("Node")) == ("Jog", None)


def test_a_rule_getter_times_only_a_player_of_the_state_that_is_left(hero, monkeypatch):
    monkeypatch.setitem(forms._SEEN, forms.RULE_GETTER, "5.6")
    rule = 'set t.Run_to_Idle.rule = "AnimationAsset_GetTimeFromEnd() < 0.1"'
    hero.patch(rule, 'Sprint = {palette: "state", animation: "/Game/Sprint"}', "add Sprint")
    assert "that Sprint does not play" in repr(hero.patch('set t.Run_to_Idle.from = "Sprint"', refused=INVALID))
    hero.patch('set t.Run_to_Idle.from = "Sprint"', rule.replace("Run", "Sprint"), dry_run=True)
    other = 'p = {palette: "sequence_player", animation: "/Game/Idle"}'
    hero.patch(other, "add p p.Pose -> t.result.Result", graph="Run")
    answer = hero.session.executor.patch(
        f't = target {{domain: blueprint, asset: "{HERO}"}}\npatch t\ncompile', lambda: hero.session.project
    )
    assert "that Run does not play" in "".join(answer.blocks)
    hero.patch(rule)
    assert hero.outline()["Run_to_Idle"]["rule"] == 'AnimationAsset_GetTimeFromEnd("Idle") < 0.1'


def test_inertialization_without_its_node_is_warned_of(hero):
    assert "pose snaps" in repr(hero.patch("set t.Idle_to_Run.LogicType = TLT_Inertialization"))
