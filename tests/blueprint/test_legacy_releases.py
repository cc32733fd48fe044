"""Blueprints of 4.8 to 4.18. The stored forms that are expected here were read from Unreal's Starter Content (4.11)."""

import struct
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loomle_blueprint.checks import check_blueprint
from loomle_blueprint.kinds import NodeKinds
from loomle_blueprint.model import blueprint_in
from loomle_core.api import OBJECT, Export, Package, PackageError, Pin, PinType, array, uasset, verify_written
from loomle_core.execution import undoing
from loomle_core.package import reencode
from loomle_core.package.codec.summary import pack_streams
from loomle_core.package.compare import compare
from loomle_core.package.identity import new_summary
from loomle_core.package.invariants import violations
from loomle_core.package.legacy import Legacy, as_stored
from loomle_core.package.property_types import TEXT
from loomle_core.package.tails import NodeTail
from loomle_core.package.values import Text
from loomle_core.package.versions import STREAMS, Version
from loomle_core.testing import Session, new_project
from tests.blueprint.editing import Edited, add
from tests.shared import CORPUS, needs_shared

NAME = "/Game/BP_Old"
BLUEPRINT = f'target {{domain: blueprint, asset: "{NAME}"}}'
GRAPH = f'target {{domain: graph, asset: "{NAME}", name: "EventGraph"}}'
VERSIONS = {
    10: (482, {}),
    11: (498, {}),
    13: (505, {"BP": 5, "Ed": 6, "Fw": 12}),
    16: (513, {"BP": 9, "Ed": 17, "Fw": 23}),
    18: (514, {"BP": 10, "Ed": 20, "Fw": 30}),
}
EVERY = pytest.mark.parametrize("minor", VERSIONS)
GREETING = (
    'go = {palette: "custom_event", CustomFunctionName: "Go", inputs: {Words: "string"}}',
    'say = {palette: "call:PrintString"}',
    "add go",
    "add say go.then -> say.execute",
    "connect go.Words -> say.InString",
)


def old_package(minor):
    ue4, streams = VERSIONS[minor]
    version = Version(ue4, 0, {STREAMS[name]: number for name, number in streams.items()})
    saved_by = struct.pack("<HHHI", 4, minor, 0, 0)
    summary = replace(new_summary(NAME, (4, 25)), ue4=ue4, streams=pack_streams(version), saved_by=saved_by)
    return Package(NAME, b"", replace(summary, legacy=-6 if minor < 14 else -7))


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    session = Session(new_project(tmp_path_factory.mktemp("fresh"), engine="4.27"))
    session.patch(f'target {{domain: asset, path: "{NAME}"}}', 'create {palette: "asset.blueprint"}', save=True)
    session.commit(BLUEPRINT, add("t.Speed", "variable", type='"float"'), "set t.Speed.DefaultValue = 3")
    return session.saved(NAME)


@pytest.fixture
def session(tmp_path, fresh, minor):
    """A project of 5.4, whose one Blueprint is in the format of an old release."""
    package = old_package(minor)
    tops = [each for each in fresh.children(None) if each.class_name != "MetaData"]
    package.copy_exports((each, None, each.name) for each in tops)
    cls = package.find("BP_Old_C")
    fields, cls.tail.fields = cls.tail.fields, []
    uasset.write_fields(cls, fields)
    if minor < 12:
        cls.properties.remove("PropertyGuids")
    package.registry[:] = fresh.registry[:1]
    root = new_project(tmp_path, engine="5.4")
    (root / "Content" / "BP_Old.uasset").write_bytes(package.to_bytes())
    return Session(root)


def stored(export):
    return export.package.source.read_properties(export).properties


def only(package, class_name):
    (found,) = package.exports_of(class_name.__eq__)
    return found


def pin(node, name):
    return next(each for each in node.pins if each.name == name)


@EVERY
def test_nodes_are_added_in_the_files_own_version_and_undo_restores_it(session, minor):
    before = session.saved(NAME)
    session.commit(GRAPH, *GREETING)
    after = session.saved(NAME)
    assert after.version == before.version and after.version.engine == (4, minor)
    assert "Go.Words -> Print_String.InString" in session.reopened().query(GRAPH, "outline").text
    assert reencode(after) == after.source.data
    with session.executor.files(session.project).workspace(changing=True) as workspace:
        undoing.undo(workspace, session.executor.registry)
    assert session.saved(NAME).source.data == before.source.data


@pytest.mark.parametrize("minor", [11])
def test_each_pin_is_an_object_that_goes_with_its_node(session):
    def pin_objects():
        return [each for each in session.saved(NAME).source.exports if each.class_name == "EdGraphPin"]

    count, ids = len(pin_objects()), session.commit(GRAPH, *GREETING).values
    package = session.saved(NAME)
    execute = stored(only(package, "K2Node_CallFunction"))["Pins"][0]
    assert (execute.class_path, execute.flags) == ("/Script/Engine.EdGraphPin", Export.TRANSACTIONAL)
    assert [tag.name for tag in stored(execute)] == ["PinName", "PinType", "LinkedTo"]
    (then,) = stored(execute)["LinkedTo"]
    assert (stored(then)["Direction"], stored(then)["LinkedTo"]) == ("EGPD_Output", [execute])
    assert execute not in package.exports
    session.commit(GRAPH, f"remove @{ids['Print_String']['id']}", f"remove @{ids['Go']['id']}")
    assert len(pin_objects()) == count


@pytest.mark.parametrize("minor", [11])
def test_a_value_that_only_a_pin_object_holds_is_compared_and_found(session):
    say = session.commit(GRAPH, *GREETING[:4]).values["Print_String"]["id"]
    before = session.saved(NAME)
    session.commit(GRAPH, f'set @{say}/InString.DefaultValue = "Marzipan"')
    after = session.saved(NAME)
    assert [each.new for each in compare(before, after, unedited=True)] == ["Marzipan"]
    assert b"Marzipan" in after.stored_bytes(only(after, "K2Node_CallFunction"))


@EVERY
def test_a_function_names_itself_by_its_signature_tags(session):
    session.commit(BLUEPRINT, 'code "def Twice(X: float) -> float:\\n    Y = X * 2\\n    return Y"')
    entry = session.saved(NAME).find("BP_Old:Twice.K2Node_FunctionEntry_0")
    assert stored(entry)["SignatureName"] == "Twice" and "FunctionReference" not in stored(entry)
    assert entry.properties["FunctionReference"]["MemberName"] == "Twice"


@pytest.mark.parametrize(
    ("minor", "name", "kind"),
    [
        (10, "bIsNodeEnabled", "BoolProperty"),
        (11, "EnabledState", "ByteProperty"),
        (18, "EnabledState", "EnumProperty"),
    ],
)
def test_a_disabled_node_is_stored_as_its_release_does(session, name, kind):
    event = session.saved(NAME).exports_of("K2Node_Event".__eq__)[0]
    assert stored(event).tag(name).type.name == kind
    assert event.properties["EnabledState"] == "ENodeEnabledState::Disabled"


@pytest.mark.parametrize("minor", [11, 18])
def test_a_timeline_has_no_tags_of_later_releases(session):
    lines = 'x = {palette: "timeline", TimelineName: "Fade"}', "add x", 'invoke x AddFloatTrack(TrackName: "A")'
    session.commit(GRAPH, *lines, 'invoke x AddKey(TrackName: "A", Time: 1, Value: 2)')
    template = only(session.saved(NAME), "TimelineTemplate")
    assert [tag.name for tag in stored(template)] == ["FloatTracks", "TimelineGuid"]
    (track,) = stored(template)["FloatTracks"]
    assert [tag.name for tag in track] == ["CurveFloat", "TrackName", "bIsExternalCurve"]
    assert track["CurveFloat"].properties["FloatCurve"]["Keys"][0]["Value"] == 2


@pytest.mark.parametrize("minor", [11, 16])
def test_a_variables_field_stays_in_the_chain_of_its_class(session):
    def chain():
        source = (package := session.saved(NAME)).source
        fields = source.read_body(package.find("BP_Old_C")).tail.children
        for each in fields:
            fields += filter(None, [source.read_body(each).tail.next])
        return sorted(each.name for each in fields)

    session.commit(BLUEPRINT, 'set t.Speed.VarName = "Pace"', "set t.Pace.DefaultValue = 5")
    assert chain() == ["DefaultSceneRoot", "Pace"]
    assert Edited(session, NAME).saved().default_object.properties["Pace"] == 5
    session.commit(BLUEPRINT, "remove t.Pace", add("t.Reach", "variable", type='"int"'), "set t.Reach.DefaultValue = 2")
    assert chain() == ["DefaultSceneRoot"]
    assert Edited(session, NAME).saved().declaration("Reach").record["DefaultValue"] == "2"


@pytest.mark.parametrize("minor", [11])
@pytest.mark.parametrize(
    ("target", "lines"),
    [
        (GRAPH, 'x = {palette: "make_map"}\nadd x'),
        (GRAPH, 'x = {palette: "call:Add_Int64Int64"}\nadd x'),
        (GRAPH, 'x = {palette: "array_get"}\nadd x'),
        (BLUEPRINT, 'set t.ParentClass = "/Script/Engine.Pawn"'),
        (BLUEPRINT, 'set t.DefaultSceneRoot.ComponentTags = ["A"]'),
        (f'target {{domain: class, path: "{NAME}.BP_Old_C"}}', "set t.InitialLifeSpan = 3"),
    ],
    ids=["map", "int64", "later class", "parent", "component", "class default"],
)
def test_what_no_real_file_shows_is_refused_with_the_advice_to_resave(session, target, lines):
    answer = session.patch(target, lines, dry_run=True, refused="validation.package_read_only")
    assert "Unreal 4.11 saved it" in repr(answer) and "-run=ResavePackages" in repr(answer)


def with_nodes(minor, count):
    package = old_package(minor)
    graph = package.add_export("Graph", "/Script/Engine.EdGraph")
    package.add_export("BP_Old", "/Script/Engine.Blueprint", flags=0xB)
    for number in range(count):
        node = package.add_export(f"Node{number}", "/Script/BlueprintGraph.K2Node_Knot", graph)
        node.pins = [Pin(node, "In", Pin.INPUT, PinType("int")), Pin(node, "Out", Pin.OUTPUT, PinType("int"))]
    return Package.from_bytes(package.to_bytes(), NAME)


def wiring(package):
    pins = (each for node in package.exports for each in node.pins)
    return {
        (it.node.name, it.id, it.default_value, it.flags, *((to.node.name, to.id) for to in it.links)) for it in pins
    }


STEPS = st.tuples(st.sampled_from(["link", "set", "add", "drop", "remove", "save"]), *[st.integers(0, 30)] * 2)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.sampled_from([11, 13]), st.lists(STEPS, max_size=12))
def test_any_edits_of_pins_read_back_and_leave_no_stray_object(minor, steps):
    def unlink(gone):
        for link in gone.links:
            link.pin.links.remove(gone.ref)

    package = with_nodes(minor, 4)
    for step, first, second in [*steps, ("save", 0, 0)]:
        pins = [each for node in package.exports for each in node.pins]
        a, b = (pins[at % len(pins)] if pins else None for at in (first, second))
        if step == "save":
            written = Package.from_bytes(package.to_bytes(), NAME)
            verify_written(package, written)
            assert wiring(written) == wiring(package) and not list(violations(written))
            assert len(written.source.exports) == len(package.exports) + len(pins) * (minor < 13)
            package = written
        elif a and step == "link" and a.node is not b.node and b.ref not in a.links:
            a.links.append(b.ref)
            b.links.append(a.ref)
        elif a and step == "set":
            a.default_value, a.flags = str(second), second & 31
        elif a and step == "add":
            a.node.pins.append(Pin(a.node, f"Extra{second}", type=PinType("bool", container=first % 2)))
        elif a and step == "drop":
            unlink(a)
            a.node.pins.remove(a)
        elif a and step == "remove":
            for each in a.node.pins:
                unlink(each)
            package.remove_export(a.node)


def test_a_link_to_a_removed_pin_is_not_written():
    package = with_nodes(11, 2)
    first, second = (package.find(f"Graph:Node{number}") for number in range(2))
    pin(first, "Out").links.append(pin(second, "In").ref)
    second.pins.remove(pin(second, "In"))
    with pytest.raises(PackageError, match="was removed"):
        package.to_bytes()


def test_a_pin_object_that_its_node_does_not_list_is_a_violation():
    package = with_nodes(11, 1)
    with as_stored(package):
        properties = package.find("Graph:Node0").properties
        properties.set("Pins", array(OBJECT), properties["Pins"][:1])
        data = package.to_bytes()
    assert [each.code for each in violations(Package.from_bytes(data, NAME))] == ["package.pin_listing"]


@needs_shared
def test_real_files_are_the_same_bytes_when_lifted_and_lowered(monkeypatch):
    monkeypatch.setattr(Legacy, "_is_edited", lambda *_: True)
    monkeypatch.setattr(Pin, "__ne__", lambda *_: True)
    releases = set()
    for file in (CORPUS / "projects").rglob("*.uasset"):
        with file.open("rb") as stream:
            if struct.unpack("<12xi", stream.read(16))[0] > 514 or b"K2Node_" not in file.read_bytes():
                continue
        package = Package.from_bytes(file.read_bytes(), f"/Game/{file.stem}")
        if package.legacy:
            assert any(each.pins for each in package.exports if each.whole_body)
            _ = [each.tail for each in package.exports]
            assert package.to_bytes() == reencode(package) == file.read_bytes(), file
            releases.add(package.version.engine[1])
    assert releases >= {8, 15, 16, 17, 18}


def rewritten(session, change):
    """Alters the saved file past the gate, as the Editor of its release could have."""
    package = Package.from_bytes(session.saved(NAME).source.data, NAME)
    change(package)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("loomle_core.package.writer.require_shown", lambda changes: None)
        (session.project.root / "Content" / "BP_Old.uasset").write_bytes(package.to_bytes())
    return session.reopened()


@pytest.mark.parametrize("minor", [11])
def test_a_duplicate_is_refused_by_the_name_of_its_source(session):
    lines = 'target {domain: asset, path: "/Game/Copy"}', f'create {{palette: "asset.duplicate", source: "{NAME}"}}'
    assert f"{NAME} was saved by Unreal 4.11" in repr(session.patch(*lines, refused="validation.creation_invalid"))


@pytest.mark.parametrize("minor", [11, 18])
def test_a_compiled_variable_can_be_replicated_and_its_class_is_left_to_unreal(session):
    before = session.saved(NAME)
    session.commit(BLUEPRINT, 'set t.Speed.PropertyFlags = "Edit | BlueprintVisible | Net"')
    after = session.saved(NAME)
    assert after.asset.properties["NewVariables"][0]["PropertyFlags"] == 0x25
    assert after.stored_bytes(after.find("BP_Old_C")) == before.stored_bytes(before.find("BP_Old_C"))


def test_a_file_without_the_version_of_pins_gets_no_node_even_one_without_pins():
    """Unreal would not read the count of pins, and would then find the object too long."""
    summary = old_package(16).source.summary
    package = Package(NAME, b"", replace(summary, streams=pack_streams(Version(513, 0, {STREAMS["Ed"]: 17}))))
    package.add_export("Graph", "/Script/Engine.EdGraph")
    package.add_export("BP_Old", "/Script/Engine.Blueprint", flags=0xB)
    package = Package.from_bytes(package.to_bytes(), NAME)
    package.add_export("Note", "/Script/UnrealEd.EdGraphNode_Comment", package.find("Graph")).tail = NodeTail([])
    with pytest.raises(PackageError, match="pin layout"):
        package.to_bytes()


@pytest.mark.parametrize("minor", [11])
def test_the_null_that_a_deleted_timeline_leaves_in_the_class_is_no_fault(session):
    session = rewritten(session, lambda it: it.find("BP_Old_C").properties.set("Timelines", array(OBJECT), [None]))
    assert not [each for each in check_blueprint(None, session.saved(NAME)) if each.severity == "error"]


@pytest.mark.parametrize("minor", [11])
def test_old_names_of_types_and_functions_do_not_reach_new_nodes(session):
    """A file of 4.5 imports Vector from inside Object, and one of 4.11 calls SetActorRotation without its prefix."""

    def age(package):
        call = only(package, "K2Node_CallFunction")
        call.properties["FunctionReference"].tag("MemberName").value = "SetActorRotation"
        package.import_object("/Script/CoreUObject.Object")
        nested = package.import_object("/Script/CoreUObject.Object:Vector", "/Script/CoreUObject.ScriptStruct")
        pin(call, "NewRotation").type = PinType("struct", subcategory_object=nested)

    session.commit(GRAPH, 'x = {palette: "call:K2_SetActorRotation"}', "add x")
    session = rewritten(session, age)
    session.commit(BLUEPRINT, 'code "def Turn(At: Vector):\\n    SetActorRotation(Rotator(Yaw=3))"')
    call = session.saved(NAME).find("BP_Old:Turn.K2Node_CallFunction_0")
    assert call.properties["FunctionReference"]["MemberName"] == "K2_SetActorRotation"
    assert session.query(BLUEPRINT, "code").text.count("SetActorRotation(") == 2


@pytest.mark.parametrize("minor", [10])
def test_the_arguments_of_format_text_are_read_where_they_are_texts(session):
    def age(package):
        node, source = only(package, "K2Node_FormatText"), pin(only(package, "K2Node_CustomEvent"), "Words")
        node.properties.set("PinNames", array(TEXT), [Text(0, 0, "Who")])
        node.pins.append(Pin(node, "Who", Pin.INPUT, source.type))

    go = 'go = {palette: "custom_event", CustomFunctionName: "Go", inputs: {Words: "text"}}'
    lines = go, "add go", 'x = {palette: "format_text"}', "add x go.Words -> x.Format"
    session.commit(GRAPH, *lines, 'say = {palette: "call:PrintText"}', "add say go.then -> say.execute",
                   "connect x.Result -> say.InText")  # fmt: skip
    session = rewritten(session, age)
    with session.executor.files(session.project).workspace() as workspace:
        graph = next(each for each in blueprint_in(workspace.read(NAME)).graphs if each.name == "EventGraph")
        node = next(each for each in graph.nodes if each.class_name == "K2Node_FormatText")
        assert [each.name for each in NodeKinds(workspace).of(node).declare()] == ["Format", "Result", "Who"]


@pytest.mark.parametrize("minor", [11])
def test_a_project_of_such_a_release_gets_no_function_that_only_the_catalog_knows(session):
    session.commit(GRAPH, *GREETING)
    (session.root / "Test.uproject").write_text('{"FileVersion": 3, "EngineAssociation": "4.11"}', encoding="utf-8")
    session = session.reopened()
    session.patch(GRAPH, 'x = {palette: "call:LineTraceSingle"}', "add x", refused="validation.spawn_failed")
    session.commit(GRAPH, 'x = {palette: "call:PrintString"}', "add x")
