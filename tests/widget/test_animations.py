"""Making, keying, renaming and removing animations, and binding properties."""

import random

import pytest

from loomle_core.api import property_types, references, sal
from loomle_widget.checks import check_widgets
from tests.shared import CORPUS, FULL, needs_shared
from tests.widget import remaking
from tests.widget.test_compile import complaints
from tests.widget.trees import GAUGE, INVALID, new

FADE = ('Fade = {palette: "widget.animation"}', "add Fade", "set Fade.Text.RenderOpacity = [[0, 0], [0.5, 1]]")
PLAY = (
    'get = {palette: "get:Fade"}', 'play = {palette: "call:PlayAnimation"}', "add get", "add play",
    "connect get.Fade -> play.InAnimation",
)  # fmt: skip
FINISHED = ('done = {palette: "on_animation:Fade.Finished"}', "add done")


@pytest.fixture
def hud(opened):
    return opened(GAUGE)


def section(hud, widget, driven, name="Fade"):
    return remaking.tracks(hud.package)[name, widget, driven].properties["Sections"][0].properties


def length(hud):
    return hud.stored["Animations"][0].properties["MovieScene"].properties["PlaybackRange"]["Upper"]


def holders(hud, name):
    return list(references.name_occurrences(hud.package, name))


def graph_of(hud):
    return hud.session.target("graph", asset=hud.name, name="EventGraph")


def test_fade_the_pause_menu_in_is_one_call(hud):
    session, menu = hud.session, "/Game/UI/WBP_Menu"
    text = f'''menu = target {{domain: widget, asset: "{menu}"}}
patch menu
FadeIn = {{palette: "widget.animation", self: {{RenderOpacity: [[0, 0], [0.3, 1]]}}}}
add FadeIn

bp = target {{domain: blueprint, asset: "{menu}"}}
patch bp
code """
def Construct():
    PlayAnimation(FadeIn)
"""
compile
save'''
    assert "0 errors" in session.send(text).text
    package = session.saved(menu)
    (track,) = remaking.tracks(package).values()
    curve = track.properties["Sections"][0].properties["FloatCurve"]
    assert (curve["Times"], [key["Value"] for key in curve["Values"]]) == ([0, 18000], [0, 1])
    assert track.outer.outer.properties["AnimationBindings"][0]["bIsRootWidget"]
    (get,) = package.exports_of("K2Node_VariableGet".__eq__)
    guid = package.asset.properties["WidgetVariableNameToGuidMap"]["FadeIn"]
    assert get.properties["VariableReference"]["MemberGuid"] == guid
    assert get.pins[0].links[0].node.properties["FunctionReference"]["MemberName"] == "PlayAnimation"
    assert package.version.stream("Seq") == 13
    assert package.find("WBP_Menu_C:FadeIn_INST.FadeIn")
    assert session.reopened().findings(menu) == []


def test_each_kind_of_key_reaches_its_channel_and_reads_back(hud):
    hud.commit(
        *FADE,
        "set Fade.Text.RenderTransform = {Scale: [[0, 2]], Translation: {Y: [[0, 7, Linear]]}, Angle: [[1, 90]]}",
        "set Fade.Text.ColorAndOpacity = [[0, [1, 0.5, 0.25, 0]]]",
        "set Fade.ProgressBar.Visibility = [[0.25, Visible], [0, Hidden]]",
    )
    stored = [*section(hud, "Text", "RenderTransform"), *section(hud, "Text", "ColorAndOpacity")]
    values = [(tag.name, tag.index, tag.value["Values"][0]["Value"]) for tag in stored if "Times" in repr(tag.value)]
    assert values == [
        *(("Translation", 1, 7), ("Rotation", 0, 90), ("Scale", 0, 2), ("Scale", 1, 2)),
        *(("RedCurve", 0, 1), ("GreenCurve", 0, 0.5), ("BlueCurve", 0, 0.25), ("AlphaCurve", 0, 0)),
    ]
    assert section(hud, "ProgressBar", "Visibility")["ByteCurve"]["Values"] == [2, 0]
    read = hud.query("animations")
    assert "Translation: {Y: [[0, 7, Linear]]}, Angle: [[1, 90]], Scale: [[0, [2, 2]]]" in read.text
    assert hud.query(f"@{read.values['Fade']['id']}", "with schema").values == read.values
    scene = hud.stored["Animations"][0].properties["MovieScene"].properties
    guids = [each["Guid"].hex for each in scene["Possessables"]]
    assert guids == sorted(guids) == [each["ObjectGuid"].hex for each in scene["ObjectBindings"]]


def test_any_keys_read_back_as_they_were_written(hud):
    chance = random.Random(29)
    for _ in range(5):
        times = sorted(chance.sample(range(3000), chance.randint(1, 6)))
        keys = [[time / 1000, chance.randint(-999, 999) / 100] for time in times]
        hud.patch(*FADE[:2], f"set Fade.Text.RenderOpacity = {sal.format_expr(keys)}")
        assert hud.query("animations").values["Fade"]["Text"] == {"RenderOpacity": keys}
        hud.patch("remove t.Fade")


def test_what_the_editor_allows_reads_back_as_a_patch_takes_it(hud):
    jump = [[0, 0], [0.25, 0], [0.25, 1], [0.5, 1]]
    late = {"Keys": [[0, 0], [2, 1]], "SectionRange": [0, 0.5]}
    lines = f"set Fade.Text.RenderOpacity = {jump}", "set Fade.ProgressBar.Percent = {Keys: [[0, 0], [2, 1]]}"
    hud.commit(*FADE[:2], "set Fade.PlaybackRange = [0, 0.5]", *lines, "reset Fade.ProgressBar.Percent.SectionRange")
    assert section(hud, "Text", "RenderOpacity")["FloatCurve"]["Times"] == [0, 15000, 15000, 30000]
    read = hud.query("animations").values["Fade"]
    assert (read["Text"], read["ProgressBar"]) == ({"RenderOpacity": jump}, {"Percent": late})


def test_the_length_follows_the_keys_and_tracks_last_as_long(hud):
    hud.commit(*FADE, "set Fade.ProgressBar.Percent = [[0.75, 0], [1, 1]]")
    ranges = [section(hud, *each)["SectionRange"] for each in (("Text", "RenderOpacity"), ("ProgressBar", "Percent"))]
    assert (length(hud), [(each["Lower"], each["Upper"]) for each in ranges]) == (60001, [(0, 60000)] * 2)
    hud.commit("set t.Fade.ProgressBar.Percent = [[0, 0], [0.25, 1]]")
    assert length(hud) == 30001
    answer = hud.commit("set t.Fade.PlaybackRange = [0, 1]", "set t.Fade.Text.RenderOpacity = [[0, 0], [2, 1]]")
    assert length(hud) == 60001
    assert "ends before its key at 2 s" in repr(answer)


def test_keys_switch_on_a_masked_channel(hud):
    hud.commit(*FADE, 'set Fade.Text.RenderTransform = {Scale: [[0, 2]], Mask: ["Scale.X", "Scale.Y"]}')
    assert section(hud, "Text", "RenderTransform")["TransformMask"]["Mask"] == 24
    hud.commit("set t.Fade.Text.RenderTransform.Translation.Y = [[0, 5]]")
    assert section(hud, "Text", "RenderTransform")["TransformMask"]["Mask"] == 26


def test_a_track_can_restore_its_value_when_it_ends(hud):
    hud.commit(*FADE, "set Fade.Text.RenderOpacity.CompletionMode = RestoreState")
    stored = section(hud, "Text", "RenderOpacity")
    assert [tag.name for tag in stored][:3] == ["FloatCurve", "EvalOptions", "Easing"]
    assert stored["EvalOptions"]["CompletionMode"] == "EMovieSceneCompletionMode::RestoreState"
    assert "CompletionMode: RestoreState" in hud.query("animations").text
    hud.commit("reset t.Fade.Text.RenderOpacity.CompletionMode")
    assert "EvalOptions" not in section(hud, "Text", "RenderOpacity")


def test_only_a_user_widgets_foreground_is_animated(hud):
    hud.commit(*FADE, "set Fade.self.ForegroundColor = [[0, [1, 0, 0, 1]]]")
    assert section(hud, "self", "ForegroundColor")["RedCurve"]["Values"][0]["Value"] == 1
    combo = new("Choice", "ComboBoxString"), "add Choice to t.CanvasPanel_20"
    hud.patch(*combo, "set t.Fade.Choice.ForegroundColor = [[0, [1, 0, 0, 1]]]", refused=INVALID)


def test_reset_removes_a_channel_then_the_track_and_its_target(hud):
    hud.commit(*FADE[:2], "set Fade.Text.RenderTransform.Scale = [[0, 2]]", "reset Fade.Text.RenderTransform.Scale.X")
    assert [tag.index for tag in section(hud, "Text", "RenderTransform") if tag.name == "Scale"] == [1]
    hud.commit("reset t.Fade.Text.RenderTransform.Scale.Y")
    assert "AnimationBindings" not in hud.stored["Animations"][0].properties
    assert not hud.package.exports_of(lambda name: name.endswith(("Track", "Section")))


def test_bad_statements_say_why(hud):
    hud.patch(*FADE)
    for line, said in (
        ("set t.Fade.Text.RenderOpacity = 1", "list of [seconds, value]"),
        ("set t.Fade.Text.RenderOpacity = []", "no key"),
        ("set t.Fade.Text.RenderOpacity = [[99999, 0]]", "time in seconds"),
        ('set t.Fade.Text.RenderOpacity = [[0, "a"]]', "is a number"),
        ("set t.Fade.Text.RenderOpacity = [[0, 0, Bouncy]]", "Bouncy"),
        ("set t.Fade.Text.RenderTransformPivot = [[0, 0]]", "no track for `RenderTransformPivot`"),
        ("set t.Fade.Text.Slot.ZOrder = [[0, 0]]", "no track for `Slot`"),
        ("set t.Fade.Text.Percent = [[0, 0]]", "no track for `Percent`"),
        ("set t.Fade.Text.ColorAndOpacity = [[0, 1]]", "R, G, B, A"),
        ("set t.Fade.Text.RenderTransform = [[0, 1]]", "Translation, Angle"),
        ("set t.Fade.Text.Visibility = [[0, Gone]]", "no visibility"),
        ("set t.Fade.Nobody.RenderOpacity = [[0, 0]]", "Nobody"),
        ("set t.Fade.PlaybackRange = [2, 1]", "not before the start"),
        ("reset t.Fade.ProgressBar", "does not animate"),
        ('invoke t.Fade Rename(displayName: "Text")', "has a widget of that name"),
        ('invoke t.Text Rename(displayName: "Fade")', "has an animation of that name"),
        ('Next = {palette: "widget.animation"}\nadd Next to t.CanvasPanel_20', "no place in the tree"),
    ):
        assert said in repr(hud.patch(line, refused=INVALID)), line


def test_a_track_that_no_file_of_the_release_shows_is_refused_by_name(hud):
    (project,) = hud.session.root.glob("*.uproject")
    project.write_text('{"EngineAssociation": "5.1"}')
    session = hud.session.reopened()
    asset = 'target {domain: asset, path: "/Game/Old", type: "/Script/UMGEditor.WidgetBlueprint"}'
    session.patch(asset, 'create {palette: "asset.widget_blueprint"}')
    old = session.target("widget", asset="/Game/Old")
    session.commit(old, new("Text", "TextBlock"), "add Text", *FADE)
    answer = session.patch(old, "set t.Fade.Text.Visibility = [[0, Hidden]]", refused=INVALID)
    assert "5.1 saves a MovieSceneByteTrack" in repr(answer)


def test_a_muted_track_is_read_only(hud):
    hud.commit(*FADE)
    key = "Fade", "Text", "RenderOpacity"
    hud.tamper(
        lambda package: remaking.tracks(package)[key].properties.set("bIsEvalDisabled", property_types.BOOL, True)
    )
    assert "it is muted" in hud.query("animations").text
    hud.patch("set t.Fade.Text.RenderOpacity = [[0, 1]]", refused=INVALID)


def test_an_animations_event_is_stored_as_the_editor_does_and_only_once(hud):
    hud.commit(*FADE)
    assert "on_animation:Fade.Finished" in hud.session.query(graph_of(hud), 'palette entries "fade finished"').text
    hud.session.commit(graph_of(hud), *FINISHED)
    (event,) = hud.session.saved(hud.name).exports_of("K2Node_WidgetAnimationEvent".__eq__)
    assert [tag.name for tag in event.properties][:5] == [
        *("Action", "AnimationPropertyName", "SourceWidgetBlueprint", "EventReference", "CustomFunctionName")
    ]
    assert event.properties["CustomFunctionName"] == "WidgetAnimationEvt_Fade_K2Node_WidgetAnimationEvent_0"
    assert (event.properties["Action"], event.tail.user_pins) == ("EWidgetAnimationEvent::Finished", [])
    hud.session.patch(graph_of(hud), *FINISHED, refused="validation.spawn_failed")


def test_nodes_follow_an_animation(hud):
    hud.commit(*FADE)
    hud.session.commit(graph_of(hud), *PLAY, *FINISHED)
    assert "# Get Fade" in hud.query(f"references to @{hud.query('animations').values['Fade']['id']}").text
    hud.commit('invoke t.Fade Rename(displayName: "Appear")')
    assert holders(hud, "Fade") == []
    assert len(hud.getters("Appear")) == 1
    assert hud.package.find("WBP_Gauge_C:Appear_INST.Appear")
    hud.patch("remove t.Appear", refused=INVALID)
    hud.commit("invoke t.Appear Remove(force: true)")
    assert holders(hud, "Appear") == []
    assert not hud.package.exports_of(lambda name: "MovieScene" in name or "Animation" in name)


def test_tracks_follow_a_widget_within_one_patch(hud):
    hud.commit(*FADE, "set Fade.ProgressBar.Percent = [[0, 1]]", 'invoke t.Text Rename(displayName: "Label")')
    assert {key[1] for key in remaking.tracks(hud.package)} == {"Label", "ProgressBar"}
    hud.patch("remove t.ProgressBar", refused=INVALID)
    hud.commit("set t.Fade.Label.RenderOpacity = [[0, 1]]", "invoke t.ProgressBar Remove(force: true)")
    assert holders(hud, "ProgressBar") == []
    assert len(hud.package.exports_of("MovieSceneFloatTrack".__eq__)) == 2  # with the class's copy


def test_check_finds_a_damaged_animation(hud):
    hud.commit(*FADE)
    for rule, damage in (
        ("animation_scene", lambda track: setattr(track.outer, "name", "Other")),
        ("animation_track", lambda track: setattr(track, "outer", track.outer.outer)),
        ("animation_keys", lambda track: track.properties["Sections"][0].properties["FloatCurve"]["Times"].reverse()),
    ):
        package = hud.package
        damage(*remaking.tracks(package).values())
        with hud.session.workspace() as workspace:
            assert [each.code for each in check_widgets(workspace, package)] == [f"widget.{rule}"]


def test_an_unused_weight_that_is_no_number_is_not_printed(hud):
    hud.commit(*FADE)
    before = hud.query("animations").values

    def spoil(package):
        (track,) = remaking.tracks(package).values()
        track.properties["Sections"][0].properties["FloatCurve"]["Values"][0]["ArriveTangentWeight"] = float("nan")

    hud.tamper(spoil)
    assert hud.query("animations").values == before


def test_a_diff_shows_keys(hud):
    hud.commit(*FADE)
    hud.patch("set t.Fade.Text.RenderOpacity = [[0, 0.25], [0.5, 1]]")
    changes = hud.session.query(f'target {{domain: asset, path: "{hud.name}"}}', "changes").text
    assert "Text.RenderOpacity" in changes
    assert "[[0, 0.25], [0.5, 1]]" in changes


BY_REFERENCE = "(PinCategory=struct,PinSubCategoryObject=/Script/SlateCore.PointerEvent,bIsReference=True)"


@pytest.fixture
def members(hud):
    blueprint = hud.session.target("blueprint", asset=hud.name)
    functions = {
        "GetLabel": 'outputs: {ReturnValue: "text"}, Pure: true',
        "Impure": 'outputs: {ReturnValue: "text"}',
        "Pressed": f'inputs: {{At: "Geometry", Mouse: "{BY_REFERENCE}"}}, outputs: {{ReturnValue: "EventReply"}}',
        "ByValue": 'inputs: {At: "Geometry", Mouse: "PointerEvent"}, outputs: {ReturnValue: "EventReply"}',
        "Misnamed": 'outputs: {Label: "text"}, Pure: true',
    }
    lines = [
        f'{name} = {{palette: "blueprint.graph.function", {rest}}}\nadd {name}' for name, rest in functions.items()
    ]
    for name, kind in (("Health", "float"), ("Place", "Vector"), ("Face", "Texture2D")):
        lines.append(f't.{name} = {{palette: "blueprint.variable", type: "{kind}"}}\nadd t.{name}')
    hud.session.commit(blueprint, *lines)
    return blueprint


def bind(widget, name, source):
    return f'invoke t.{widget} Bind(property: "{name}", to: "{source}")'


def bound(hud):
    return [each.removeprefix("binding: ") for each in hud.query().comments if each.startswith("binding: ")]


def test_bindings_are_made_and_follow_their_sources(hud, members):
    hud.commit(bind("Text", "Text", "Place.X"), bind("ProgressBar", "percent", "health"))
    assert bound(hud) == ["Text.Text <- Place.X", "ProgressBar.Percent <- Health"]
    hud.commit(bind("Text", "Text", "GetLabel"))
    renames = 'invoke t.Health Rename(name: "Life")', 'invoke t.GetLabel Rename(name: "GetTitle")'
    hud.session.commit(members, *renames)
    assert bound(hud) == ["ProgressBar.Percent <- Life", "Text.Text <- GetTitle()"]
    assert holders(hud, "Health") == holders(hud, "GetLabel") == []
    assert hud.stored["GeneratedClass"].properties["Bindings"][1]["FunctionName"] == "GetTitle"
    hud.session.patch(members, "remove t.Life", refused="validation.remove_invalid")
    hud.session.commit(members, "invoke t.Life Remove(force: true)")
    hud.commit("invoke t.Text Remove(force: true)")
    assert "Bindings" not in hud.stored


def test_an_event_takes_a_function_with_its_pins_and_a_brush_a_texture(hud, members):
    hud.commit('Icon = {palette: "widget.class:Image"}', "add Icon after t.Text")
    for source in ("ByValue", "GetLabel", "Health"):
        assert BY_REFERENCE in repr(hud.patch(bind("Icon", "OnMouseButtonDownEvent", source), refused=INVALID))
    hud.commit(bind("Icon", "OnMouseButtonDownEvent", "Pressed"))
    hud.commit(bind("Icon", "Brush", "Face"))
    assert bound(hud) == ["Icon.OnMouseButtonDownEvent <- Pressed()", "Icon.Brush <- Face"]


def test_compile_finds_a_binding_that_no_longer_fits(hud, members):
    hud.commit('Icon = {palette: "widget.class:Image"}', "add Icon after t.Text")
    hud.commit(bind("Icon", "OnMouseButtonDownEvent", "Pressed"), bind("Icon", "Brush", "Face"))
    assert complaints(hud) == []
    hud.session.commit(members, 'invoke t.Face Retype(type: "bool")')
    pressed = hud.session.target("graph", asset=hud.name, name="Pressed")
    hud.session.commit(pressed, 'invoke t AddInputParameter(name: "Extra", type: "int")')
    event, brush = complaints(hud)
    assert "OnMouseButtonDownEvent takes a function" in event
    assert "but Face is bool" in brush


def test_a_track_on_a_bound_property_is_warned_of(hud, members):
    hud.commit(bind("ProgressBar", "Percent", "Health"))
    assert "also bound to Health" in repr(hud.patch(*FADE, "set Fade.ProgressBar.Percent = [[0, 0], [1, 1]]"))


def test_a_binding_that_unreal_would_not_compile_is_refused(hud, members):
    for line, said in (
        (bind("Text", "Text", "Impure"), "must be pure"),
        (bind("Text", "Text", "Misnamed"), "named ReturnValue"),
        (bind("Text", "Visibility", "Health"), "takes ESlateVisibility"),
        (bind("Text", "Text", "Face"), "but Face is"),
        (bind("Text", "RenderOpacity", "Health"), "cannot be bound"),
        (bind("Text", "Text", "Helth"), "Health"),
        (bind("Text", "Text", "Health.X"), "no variable that holds"),
    ):
        assert said in repr(hud.patch(line, refused=INVALID)), line


@needs_shared
def test_real_animations_and_bindings_are_made_again(tmp_path):
    folders = [CORPUS / "samples/widget-animation", CORPUS / "projects/TutorialStateTree/Content/Variant_Shooter/UI"]
    counts = remaking.report(remaking.measure(*remaking.files_below(*[CORPUS] if FULL else folders), tmp_path))
    whole = {"tracks": (30, 30), "animations": (9, 11), "bindings": (44, 49), "pairs": (2, 3)}
    assert counts == (whole if FULL else {"tracks": (9, 9), "animations": (6, 7), "bindings": (0, 0), "pairs": (2, 2)})


def test_code_binds_an_animations_event(hud):
    hud.commit(*FADE)
    blueprint = hud.session.target("blueprint", asset=hud.name)
    hud.session.commit(blueprint, r'code "@on(Fade.Finished)\ndef _():\n    RemoveFromParent()"')
    (event,) = hud.session.saved(hud.name).exports_of("K2Node_WidgetAnimationEvent".__eq__)
    assert (event.properties["AnimationPropertyName"], event.properties["Action"][-8:]) == ("Fade", "Finished")
    assert "@on(Fade.Finished)\n" in "\n".join(hud.session.query(blueprint, "code").comments)


def test_an_animations_event_is_not_copied_to_a_blueprint_without_it(hud):
    hud.commit(*FADE)
    hud.session.commit(graph_of(hud), *FINISHED)
    (event,) = hud.session.saved(hud.name).exports_of("K2Node_WidgetAnimationEvent".__eq__)
    copy = f'invoke t CopyNodes(nodes: ["{event.properties["NodeGuid"]}"], asset: "{hud.name}", graph: "EventGraph")'
    menu = hud.session.target("graph", asset="/Game/UI/WBP_Menu", name="EventGraph")
    assert "has no animation Fade" in repr(hud.session.patch(menu, copy, refused="validation.restructure_invalid"))
