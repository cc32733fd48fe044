import pytest

from loomle_blueprint.model import blueprint_in, named
from loomle_core.package.snapshot import PlainView
from tests.graph.building import DEMO_DOOR
from tests.shared import needs_shared

DOOR = "/Game/LevelPrototyping/Interactable/Door/BP_DoorFrame"
DASH = "/CustomRogueLiteTools/GAS/Abilities/Dash/CF_Dash"
CHROMATIC = "/Game/Characters/Mannequins/Materials/Functions/ChromaticCurve"
KEY_MODES = {
    "InterpMode": ["RCIM_Linear", "RCIM_Constant", "RCIM_Cubic"],
    "TangentMode": ["RCTM_Auto", "RCTM_User", "RCTM_Break"],
}


class Timelines:
    """The event graph of one Blueprint, and its timelines as saved."""

    def __init__(self, session, asset):
        self.session, self.asset = session, asset
        self.target = session.target("graph", asset=asset, name="EventGraph")

    @property
    def blueprint(self):
        return blueprint_in(self.session.saved(self.asset))

    def template(self, name):
        return named(self.blueprint.timelines, name)

    def node(self, name):
        nodes = (node for graph in self.blueprint.graphs for node in graph.nodes_of("K2Node_Timeline"))
        return next(node for node in nodes if node.get("TimelineName") == name)

    def pins(self, name):
        return [pin.name for pin in self.node(name).pins[10:]]

    def keys(self, name, track, channel="FloatCurve"):
        keys = named(self.template(name).displayed_tracks, track).channels[channel]
        return [
            tuple(round(key[each], 4) for each in ("Time", "Value", "ArriveTangent", "LeaveTangent")) for key in keys
        ]

    def commit(self, *lines):
        return self.session.commit(self.target, *lines)

    def invoke(self, name, *calls):
        return self.commit(*(f"invoke @{self.node(name).id} {call}" for call in calls))

    def add(self, *calls, fields=""):
        binding = f'x = {{palette: "timeline", TimelineName: "Fade"{fields}}}'
        return self.commit(binding, "add x", *(f"invoke x {call}" for call in calls))


@pytest.fixture(params=["built", pytest.param("real", marks=needs_shared)])
def door(request, reused_session):
    """A Timeline named Door Control, with a float track that something reads."""
    if request.param == "real":
        return Timelines(reused_session("ThermoForgeDemo"), DOOR)
    built = request.getfixturevalue("demo")
    built.commit('Set_Mesh = {palette: "custom_event", name: "Set Mesh"}', "add Set_Mesh")
    built.commit(
        'x = {palette: "timeline", TimelineName: "Door Control"}', "add x", 'invoke x AddFloatTrack(TrackName: "Open")',
        'turn = {palette: "call:MakeRotator"}', "add turn x.Open -> turn.Yaw",
    )  # fmt: skip
    return built


@pytest.fixture
def demo(demo_session):
    return Timelines(demo_session, DEMO_DOOR)


def layout(timeline):
    """Every tag of a template and its curves, with its type and in order, apart from names and Guids."""

    def tags(properties):
        return [(tag.name, str(tag.type), tag.index, plain(tag.value)) for tag in properties]

    def plain(value):
        if isinstance(value, list):
            return [plain(each) for each in value]
        if hasattr(value, "tags"):
            return tags(value)
        if hasattr(value, "properties"):
            return value.class_path, value.flags, value.outer.name, tags(value.properties)
        text = str(value).replace(timeline.guid.hex, "").replace(str(timeline.guid), "")
        return text.replace(timeline.name, "").replace(timeline.name.replace(" ", "_"), "")

    return plain(timeline.export)


@pytest.mark.covers("graph.invoke.AddFloatTrack", "graph.invoke.AddKey")
@pytest.mark.parametrize(
    ("project", "asset"),
    [
        ("ThermoForgeDemo", DOOR),
        ("ThermoForgeDemo", "/Game/Variant_Combat/Blueprints/Interactables/BP_Combat_DamageableBox"),
        ("DungeonGeneratorDemo", "/Game/LevelPrototyping/Actors/BP_Door"),
        ("UXTools", "/UXToolsExamples/ScrollingObjectCollection/Blueprints/BP_AddDynamic"),
    ],
)
@needs_shared
def test_a_timeline_built_again_equals_the_editors(reused_session, project, asset):
    graph = Timelines(reused_session(project), asset)
    original = graph.blueprint.timelines[0]
    calls = []
    for track in original.displayed_tracks:
        calls.append(f'AddFloatTrack(TrackName: "{track.name}")')
        for key in reversed(track.channels["FloatCurve"]):
            fields = [f"{name}: {modes[key[name]]}" for name, modes in KEY_MODES.items()]
            numbers = ("Time", "Value", *("ArriveTangent", "LeaveTangent") * bool(key["TangentMode"]))
            fields += [f"{name}: {key[name]:.9f}" for name in numbers]
            calls.append(f'AddKey(TrackName: "{track.name}", {", ".join(fields)})')
    graph.add(*calls, fields=f", TimelineLength: {original.get('TimelineLength', 5)}")

    def pins(name):
        plain = PlainView(graph.node(name).package).value
        return [
            (pin.name, pin.direction, plain(pin.type), pin.default_value, pin.flags) for pin in graph.node(name).pins
        ]

    assert layout(graph.template("Fade")) == layout(original)
    assert pins("Fade") == pins(original.name)


@pytest.mark.covers("graph.patch.set.timeline_field")
def test_settings_are_stored_only_where_they_differ_from_the_default(door):
    node = f"@{door.node('Door Control').id}"
    door.commit(
        f"set {node}.bLoop = true",
        f'set {node}.bAutoPlay = "True"',
        f"set {node}.LengthMode = TL_LastKeyFrame",
        f"set {node}.TimelineTickGroup = TG_PostPhysics",
        f"set {node}.TimelineLength = 2.5",
        f'set {node}.MetaDataArray = [{{DataKey: "Category", DataValue: "Doors"}}]',
    )
    read = door.session.reopened().query(door.target, node).tagged("node")["Door_Control"]
    assert [read[name] for name in ("bLoop", "bAutoPlay", "LengthMode", "TimelineTickGroup", "TimelineLength")] == [
        *("True", "True", "TL_LastKeyFrame", "TG_PostPhysics", "2.500000")
    ]
    assert door.template("Door Control").get("MetaDataArray")[0]["DataValue"] == "Doors"
    names = ("bLoop", "LengthMode", "TimelineTickGroup", "TimelineLength", "MetaDataArray")
    door.commit(*(f"reset {node}.{name}" for name in names), f"set {node}.bAutoPlay = false")
    assert next(iter(door.template("Door Control").properties)).name == "FloatTracks"
    assert not any(name in door.template("Door Control").properties for name in names)
    for bad in ("TimelineLength = 0", 'TimelineLength = "long"', "LengthMode = Sometimes", 'TimelineName = "Set Mesh"'):
        code = "validation.field_value_invalid" if "Name" in bad else "validation.field_write_failed"
        door.session.patch(door.target, f"set {node}.{bad}", refused=code)


def test_a_rename_reaches_the_template_and_the_variable(demo):
    demo.add('AddEventTrack(TrackName: "Click")', 'AddFloatTrack(TrackName: "Alpha")')
    demo.commit('get = {palette: "get:Fade"}', "add get")
    demo.commit(f'set @{demo.node("Fade").id}.TimelineName = "Slow Fade"')
    template = demo.template("Slow Fade")
    assert template.export.name == "Slow Fade_Template"
    assert template.get("EventTracks")[0]["FunctionName"] == "Slow Fade__Click__EventFunc"
    assert template.get("FloatTracks")[0]["PropertyName"] == f"Slow_Fade_Alpha_{template.guid.hex}"
    assert demo.node("Slow Fade").graph.nodes[-1].reference("VariableReference").name == "Slow Fade"


@pytest.mark.covers(
    "graph.invoke.AddVectorTrack",
    "graph.invoke.AddEventTrack",
    "graph.invoke.AddLinearColorTrack",
    "graph.invoke.MoveTrack",
    "graph.invoke.RemoveTrack",
)
def test_tracks_of_every_kind(demo):
    """The expected layout is that of public 4.26, 4.27 and 5.3 files with such tracks."""
    demo.add(
        'AddLinearColorTrack(TrackName: "Tint")',
        'AddVectorTrack(TrackName: "Path")',
        'AddEventTrack(TrackName: "Step")',
        'AddVectorTrack(TrackName: "Size")',
        'AddKey(TrackName: "Path", Channel: Z, Time: 1, Value: 30)',
        'AddKey(TrackName: "Path", Channel: X, Time: 0, Value: -1)',
        'AddKey(TrackName: "Tint", Channel: A, Time: 0, Value: 1)',
        'AddKey(TrackName: "Step", Time: 0.5)',
    )
    template = demo.template("Fade")
    tint, path, step, _ = template.displayed_tracks
    assert [tag.name for tag in template.properties][:3] == ["EventTracks", "VectorTracks", "LinearColorTracks"]
    assert [tag.name for tag in step.record][:3] == ["FunctionName", "CurveKeys", "TrackName"]
    assert [tag.name for tag in tint.record][:3] == ["CurveLinearColor", "PropertyName", "TrackName"]
    assert [tag.name for tag in step.curve.properties] == ["FloatCurve", "bIsEventCurve"]
    assert [(tag.name, tag.index) for tag in path.curve.properties] == [("FloatCurves", 0), ("FloatCurves", 2)]
    assert (demo.keys("Fade", "Path", "Z"), demo.keys("Fade", "Tint", "A")) == ([(1, 30, 0, 0)], [(0, 1, 0, 0)])
    types = [getattr(pin.type.subcategory_object, "name", pin.type.category) for pin in demo.node("Fade").pins[10:]]
    assert types == ["LinearColor", "Vector", "exec", "Vector"]

    demo.invoke("Fade", 'MoveTrack(TrackName: "Size", Before: "Tint")', 'MoveTrack(TrackName: "Tint", After: "Step")')
    assert demo.pins("Fade") == ["Size", "Path", "Step", "Tint"]
    demo.invoke("Fade", 'RemoveTrack(TrackName: "path")')
    order = [(each["TrackType"], each["TrackIndex"]) for each in demo.template("Fade").get("TrackDisplayOrder")]
    assert (demo.pins("Fade"), order) == (["Size", "Step", "Tint"], [(2, 0), (0, 0), (3, 0)])
    assert sum(each.class_name == "CurveVector" for each in demo.blueprint.package.exports) == 1


@pytest.mark.covers("graph.invoke.RenameTrack")
def test_a_renamed_track_keeps_its_pin_and_links(door):
    old = door.node("Door Control").pins[10]
    door.invoke("Door Control", f'RenameTrack(TrackName: "{old.name}", NewName: "How Far")')
    new, template = door.node("Door Control").pins[10], door.template("Door Control")
    assert old.links
    assert (new.name, new.id, [link.id for link in new.links]) == ("How Far", old.id, [link.id for link in old.links])
    assert template.displayed_tracks[0].record["PropertyName"] == f"Door_Control_How_Far_{template.guid.hex}"
    removed = door.invoke("Door Control", 'RemoveTrack(TrackName: "How Far", force: true)')
    assert "validation.pin_data_lost" in removed.codes


@pytest.mark.covers("graph.invoke.SetKey", "graph.invoke.RemoveKey")
def test_automatic_tangents_follow_every_key_edit(demo):
    """An inner key takes the slope between its neighbours, and the ends are flat."""
    keys = (f'AddKey(TrackName: "A", Time: {t}, Value: {v}, InterpMode: Cubic)' for t, v in ((0, 0), (4, 2), (0.1, 5)))
    demo.add('AddFloatTrack(TrackName: "A")', *keys)
    assert demo.keys("Fade", "A") == [(0, 0, 0, 0), (0.1, 5, 0.5, 0.5), (4, 2, 0, 0)]
    demo.invoke("Fade", 'SetKey(TrackName: "A", Time: 0.1, NewTime: 5)')
    assert demo.keys("Fade", "A") == [(0, 0, 0, 0), (4, 2, 1, 1), (5, 5, 0, 0.5)]
    demo.invoke("Fade", 'SetKey(TrackName: "A", Time: 0, LeaveTangent: 3)', 'RemoveKey(TrackName: "A", Time: 5)')
    assert demo.keys("Fade", "A") == [(0, 0, 0, 3), (4, 2, 0, 1)]


@pytest.mark.covers("graph.invoke.AddTrackFromCurve", "graph.invoke.UseExternalCurve", "graph.invoke.UseInternalCurve")
@needs_shared
def test_curve_assets(reused_session):
    graph = Timelines(reused_session("NarximGASExample"), "/Game/Actors/TestVolumes/BP_Volume_Base")
    files = {name: graph.session.project.mounts.file_of(name) for name in (DASH, CHROMATIC)}
    before = {name: file.read_bytes() for name, file in files.items()}
    graph.add(
        f'AddTrackFromCurve(Curve: "{CHROMATIC}")',
        'AddFloatTrack(TrackName: "Speed")',
        f'UseExternalCurve(TrackName: "Speed", Curve: "{DASH}.CF_Dash")',
    )
    tracks = [(each.list_name, each.name, each.curve.path) for each in graph.template("Fade").displayed_tracks]
    assert tracks == [
        ("LinearColorTracks", "ChromaticCurve", f"{CHROMATIC}.ChromaticCurve"),
        ("FloatTracks", "Speed", f"{DASH}.CF_Dash"),
    ]
    assert not any(each.class_name.startswith("Curve") for each in graph.blueprint.package.exports)
    for call, code in {
        f'UseExternalCurve(TrackName: "Speed", Curve: "{CHROMATIC}")': "validation.curve_type_invalid",
        'AddKey(TrackName: "Speed", Time: 0, Value: 1)': "validation.timeline_key_invalid",
    }.items():
        graph.session.patch(graph.target, f"invoke @{graph.node('Fade').id} {call}", refused=code)

    graph.invoke("Fade", 'UseInternalCurve(TrackName: "Speed")', 'UseInternalCurve(TrackName: "ChromaticCurve")')
    for track, source in zip(graph.template("Fade").displayed_tracks, (CHROMATIC, DASH), strict=True):
        theirs = [
            tag.value for tag in graph.session.saved(source).asset.properties if tag.name.startswith("FloatCurve")
        ]
        assert not track.is_external
        assert list(track.channels.values()) == [each["Keys"] for each in theirs]
    assert {name: file.read_bytes() for name, file in files.items()} == before


@pytest.mark.covers("graph.invoke.Duplicate")
def test_a_duplicate_shares_nothing_with_its_original(door):
    door.invoke("Door Control", "Duplicate()")
    original, copy = door.blueprint.timelines
    assert layout(copy) == layout(original)
    assert copy.guid != original.guid
    assert copy.displayed_tracks[0].curve is not original.displayed_tracks[0].curve
    (x, y), node = door.node(original.name).location, door.node(copy.name)
    assert (node.location, door.pins(copy.name)) == ((x + 320, y), door.pins(original.name))
    assert not any(pin.links for pin in node.pins)


def test_refusals(demo):
    start = ['x = {palette: "timeline", TimelineName: "Fade"}', "add x", 'invoke x AddFloatTrack(TrackName: "A B")']
    start += ['invoke x AddVectorTrack(TrackName: "V")', 'invoke x AddKey(TrackName: "A B", Time: 1, Value: 1)']
    for call, code in {
        'AddFloatTrack(TrackName: "update")': "validation.timeline_track_invalid",
        'AddFloatTrack(TrackName: "A_B")': "validation.timeline_track_invalid",
        'RenameTrack(TrackName: "V", NewName: "a b")': "validation.timeline_track_invalid",
        'UseInternalCurve(TrackName: "V")': "validation.timeline_track_invalid",
        'RemoveTrack(TrackName: "W")': "resolution.timeline_track_not_found",
        'MoveTrack(TrackName: "V")': "validation.operation_arguments_invalid",
        'AddTrackFromCurve(Curve: "/Game/Nothing")': "resolution.curve_not_found",
        f'AddTrackFromCurve(Curve: "{DEMO_DOOR}")': "validation.curve_type_invalid",
        'AddKey(TrackName: "A B", Time: 1, Value: 2)': "validation.timeline_key_conflict",
        'RemoveKey(TrackName: "A B", Time: 2)': "validation.timeline_key_conflict",
        'AddKey(TrackName: "A B", Time: 2)': "validation.timeline_key_invalid",
        'AddKey(TrackName: "A B", Channel: X, Time: 2, Value: 2)': "validation.timeline_key_invalid",
        'AddKey(TrackName: "V", Time: 2, Value: 2)': "validation.timeline_key_invalid",
        'SetKey(TrackName: "A B", Time: 1, TangentMode: Auto, LeaveTangent: 1)': "validation.timeline_key_invalid",
        'SetKey(TrackName: "A B", Time: 1, Value: 1e39)': "validation.timeline_key_invalid",
    }.items():
        demo.session.patch(demo.target, *start, f"invoke x {call}", refused=code)
