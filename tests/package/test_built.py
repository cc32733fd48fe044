"""Packages built from nothing: values, edits and refusals, in every release that we write."""

import io
import struct as binary

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loomle_core.package import (
    BOOL,
    BYTE,
    DOUBLE,
    FLOAT,
    GUID,
    INT,
    INT64,
    NAME,
    OBJECT,
    PIN_TYPE,
    SOFT_OBJECT,
    STR,
    TEXT,
    UINT64,
    VECTOR,
    BagProperty,
    Guid,
    InstancedStruct,
    MapValue,
    MapValueType,
    Opaque,
    Package,
    PackageError,
    Pin,
    PinType,
    Properties,
    PropertyBag,
    PropertyType,
    SetValue,
    SoftPath,
    Tag,
    Text,
    UserPin,
    array,
    byte_enum,
    enum,
    map_of,
    read_registry,
    reencode,
    set_of,
    struct,
    verify_round_trip,
    verify_written,
)
from loomle_core.package.errors import MAX_NESTING
from tests.package.samples import objects, plain, reread

RELEASES = [(4, 25), (4, 26), (4, 27), *((5, minor) for minor in range(9))]
every_release = pytest.mark.parametrize("engine", RELEASES, ids=str)
both_forms = pytest.mark.parametrize("engine", [(4, 27), (5, 3), (5, 7)], ids=str)
THING, NODE = "/Script/Engine.DataAsset", "/Script/BlueprintGraph.K2Node_CustomEvent"
ROW = struct("/Script/Game.Row")


def built(engine=(5, 6), **members):
    package = Package.new("/Game/Things/Thing", engine)
    package.add_export("Thing", THING, flags=0xB, properties=Properties.of(**members))
    return package


def refused(reason, action):
    with pytest.raises(PackageError) as raised:
        action()
    assert raised.value.reason == reason
    return raised.value.message


def imports(package):
    return {item.path for item in package.imports if not item.path.startswith("/Script/")}


words = st.text(st.characters(exclude_characters="\0"), max_size=8)
names = st.builds("N{}{}".format, words, st.sampled_from(["", "_0", "_01", "_7", "_2147483646", "_2147483647"]))
guids = st.builds(Guid, st.binary(min_size=16, max_size=16))
reals = st.floats(width=32, allow_nan=False)
texts = st.builds(Text.literal, words) | st.builds(Text.localized, words, words, words)
pin_types = st.builds(PinType, names, names, container=st.sampled_from([0, 1, 2]), is_const=st.booleans()) | st.builds(
    PinType, names, container=st.just(PinType.MAP), value_type=st.builds(MapValueType, names, names, st.none())
)
KEYS = {
    BOOL: st.booleans(),
    INT: st.integers(-(2**31), 2**31 - 1),
    INT64: st.integers(-(2**63), 2**63 - 1),
    UINT64: st.integers(0, 2**64 - 1),
    FLOAT: reals,
    DOUBLE: st.floats(allow_nan=False),
    STR: words,
    NAME: names,
    TEXT: texts,
    enum("/Script/Game.EMood"): names,
    SOFT_OBJECT: st.just(SoftPath()) | st.builds(SoftPath, st.just("/Game/A_1"), st.sampled_from("AB"), words),
}
ELEMENTS = KEYS | {
    BYTE: st.integers(0, 255),
    byte_enum("/Script/Game.EOld"): names,
    GUID: guids,
    PIN_TYPE: pin_types,
    VECTOR: st.builds(Properties.binary, st.just(VECTOR), reals, reals, reals),
}


def typed(kind, values):
    return st.tuples(st.just(kind), values)


def property_lists(members):
    tags = st.dictionaries(names, st.tuples(members, st.integers(0, 2), st.none() | guids), max_size=4)
    return tags.map(lambda found: Properties(Tag(name, *pair, *rest) for name, (pair, *rest) in found.items()))


def maps(key, value):
    pairs = st.lists(st.tuples(KEYS[key], KEYS[value]), max_size=3)
    return typed(map_of(key, value), st.builds(MapValue, pairs, st.lists(KEYS[key], max_size=1)))


flat = st.one_of(
    st.sampled_from(list(ELEMENTS)).flatmap(lambda kind: typed(kind, ELEMENTS[kind])),
    st.sampled_from(list(ELEMENTS)).flatmap(lambda kind: typed(array(kind), st.lists(ELEMENTS[kind], max_size=3))),
    st.sampled_from(list(KEYS)).flatmap(lambda it: typed(set_of(it), st.lists(KEYS[it], max_size=3).map(SetValue))),
    st.tuples(st.sampled_from(list(KEYS)), st.sampled_from(list(KEYS))).flatmap(lambda pair: maps(*pair)),
)
members = flat | typed(ROW, property_lists(flat)) | typed(array(ROW), st.lists(property_lists(flat), max_size=2))


@settings(max_examples=150)
@given(st.sampled_from(RELEASES), property_lists(members))
def test_any_properties_read_back_and_rewrite_exactly(engine, properties):
    package = built(engine)
    package.asset.properties = properties
    written = reread(package)
    assert plain(written.asset.properties) == plain(properties)
    assert written.version.engine == engine
    assert reencode(written) == written.source.data == written.to_bytes()
    verify_written(package, written)


@settings(max_examples=60)
@given(st.sampled_from(RELEASES), st.lists(st.tuples(st.sampled_from("aaprmws"), st.integers(0, 99)), max_size=25))
def test_any_run_of_structural_edits_reads_back(engine, steps):
    package = built(engine)
    for turn, (step, pick) in enumerate(steps):
        export, other = (package.exports[n % len(package.exports)] for n in (pick, pick // 7))
        if export.class_name == "MetaData" or other.class_name == "MetaData":
            continue
        if step == "a":
            added = package.add_export(f"Part_{turn}", THING, export)
            added.properties.set("Uses", OBJECT, package.import_object(f"/Game/U{pick % 4}.U", THING))
            package.metadata.set(added, "Note", str(turn))
        elif step == "p":
            export.properties.set("Friend", OBJECT, other)
        elif step == "s":
            export.properties.set("Soft", SOFT_OBJECT, SoftPath(f"/Game/S{pick % 3}", "S"))
        elif step == "r" and export.outer:
            gone = package.subtree(export)
            package.remove_export(export)
            package.replace_refs(dict.fromkeys(gone))
        elif step == "m" and export.outer and other not in package.subtree(export):
            package.move(export, other, f"Moved_{turn}")
        elif step == "w":
            package = reread(package)
    written = reread(package)
    verify_written(package, written)
    assert objects(written) == objects(package)
    used = [it for export in package.exports if (it := export.properties.get("Uses"))]
    assert imports(written) == {it.path for it in used} | {it.outer.path for it in used}
    soft = {it.package for export in package.exports if (it := export.properties.get("Soft"))}
    assert set(written.source.soft_packages) - {package.name} == soft
    for export in package.exports:
        assert written.metadata.get(written.find(export.path)) == package.metadata.get(export)
    assert len(written.metadata.table.objects) == sum("Uses" in export.properties for export in package.exports)


@every_release
def test_nodes_keep_their_pins_links_and_tails(engine):
    package = built(engine)
    event = package.add_export("Event", NODE, package.asset)
    cast = package.add_export("Cast", "/Script/BlueprintGraph.K2Node_DynamicCast", package.asset)
    event.user_pins.append(UserPin("Count", PinType("int"), Pin.OUTPUT, "3"))
    event.pins.append(then := Pin(event, "then", Pin.OUTPUT, PinType("exec")))
    cast.pins.append(Pin(cast, "execute", type=PinType("exec"), links=[then.ref]))
    then.links.append(cast.pins[0].ref)
    written = reread(package)
    assert objects(written) == objects(package)
    assert written.find("Thing:Event").pins[0].links[0].pin.name == "execute"
    assert written.find("/game/things/thing.THING:cast").tail.purity == (1 if engine >= (5, 3) else None)
    assert read_registry(io.BytesIO(written.source.data)).records[0].class_name == "DataAsset"


@both_forms
def test_an_edit_that_is_undone_gives_the_same_bytes(engine):
    package = reread(built(engine, Count=(INT, 1)))
    package.asset.properties["count"] = 2
    assert package.to_bytes() == package.to_bytes() != package.source.data
    package.asset.properties["COUNT"] = 1
    package.import_object("/Game/Unused.Unused")
    package.remove_export(package.add_export("Brief", NODE, package.asset))
    assert package.to_bytes() is package.source.data


@both_forms
def test_soft_paths_metadata_and_records_follow_a_rename(engine):
    package = built(engine)
    part = package.add_export("Part", THING, package.add_export("Graph", THING, package.asset))
    package.asset.properties.set(
        "Open", array(SOFT_OBJECT), [package.soft_path(part), SoftPath.parse(f"{part.outer.path}2")]
    )
    package.metadata.set(part, "Note", "kept")
    package = reread(package)
    package.find("Thing:Graph").name = "Flow"
    package.asset.name = "Item"
    package.rename("/Game/Item")
    written = reread(package)
    assert list(map(str, written.asset.properties["Open"])) == ["/Game/Item.Item:Flow.Part", "/Game/Item.Item:Graph2"]
    assert written.metadata.get(written.find("Item:Flow.Part")) == {"Note": "kept"}
    assert [record.name for record in written.registry] == ["Item"]
    assert written.source.soft_packages == ["/Game/Item"]


@both_forms
def test_exports_are_copied_into_another_package(engine):
    origin = built(engine)
    graph = origin.add_export("Graph", THING, origin.asset)
    node = origin.add_export("Node", NODE, graph)
    graph.properties.set("Nodes", array(OBJECT), [node, origin.asset, origin.import_object("/Game/B.B_C:Run", THING)])
    node.pins.append(Pin(node, "then"))
    target = Package.new("/Game/Target", engine)
    target.copy_export(graph, target.add_export("Target", THING, flags=0xB), "Copy")
    written = reread(target)
    paths = [item.path for item in written.find("Target:Copy").properties["Nodes"]]
    assert paths == ["/Game/Target.Target:Copy.Node", "/Game/Things/Thing.Thing", "/Game/B.B_C:Run"]
    assert written.find(paths[0]).pins[0].node.path == paths[0]


def test_a_class_that_is_no_longer_used_takes_its_archetypes_with_it():
    package = built()
    package.asset.properties.set("Parent", OBJECT, package.import_object("/Game/B.B_C"))
    package.import_object("/Game/B.Default__B_C:Root", THING, "/Game/B.B_C", keep=True)
    package = reread(package)
    package.asset.properties.set("Other", INT, 1)
    assert len(imports(reread(package))) == 4
    package.asset.properties.remove("Parent")
    assert imports(reread(package)) == set()


@pytest.mark.parametrize(("engine", "inst", "bag"), [((5, 2), -1, 1), ((5, 3), 0, 2), ((5, 6), 0, 3), ((5, 8), 0, 5)])
def test_new_content_adds_the_custom_versions_it_needs(engine, inst, bag):
    package = reread(built(engine))
    task = InstancedStruct(package.import_object("/Script/Game.Row"), Properties.of(Count=(INT, 2)))
    values = PropertyBag([BagProperty("Count", Guid.new(), 3, containers=[1])], Properties.of(Count=(array(INT), [4])))
    package.asset.properties.set("Task", struct("/Script/CoreUObject.InstancedStruct"), task)
    package.asset.properties.set("Bag", struct("/Script/CoreUObject.InstancedPropertyBag"), values)
    written = reread(package)
    assert (written.version.stream("Inst"), written.version.stream("Bag")) == (inst, bag)
    assert list(written.version.custom) == sorted(written.version.custom, key=str)
    assert objects(written) == objects(package)


def test_text_and_gameplay_tags_reach_the_header():
    package = reread(built(Label=(TEXT, Text.literal("plain"))))
    assert not package.flags & 0x40000
    package.asset.properties["Label"] = Text.localized("Hello")
    package.asset.properties.set("Tags", struct("/Script/GameplayTags.GameplayTagContainer"), ["State.Dead"])
    written = reread(package)
    assert written.flags & 0x40000
    assert {key.path: names for key, names in written.searchable_names.items()} == {
        "/Script/GameplayTags.GameplayTag": ["State.Dead"]
    }


def test_a_ref_to_a_removed_export_is_refused():
    package = built()
    package.asset.properties.set("Part", OBJECT, package.add_export("Part", THING, package.asset))
    for each in (reread(package), package):
        each.remove_export(each.find("Thing:Part"))
        assert "Thing:Part" in refused("dangling_ref", each.to_bytes)


def test_opaque_bytes_keep_the_indices_they_may_hold():
    package = built()
    for name in ("First", "Second", "Last"):
        package.add_export(name, THING, package.asset)
    package.asset.properties.set("Uses", OBJECT, package.import_object("/Game/U.U"))
    package.asset.tail = Opaque(binary.pack("<iii", 2, 4, -len(package.imports)))
    data = package.to_bytes()
    for name in ("First", "Second"):
        package = Package.from_bytes(data, package.name)
        package.remove_export(package.child(package.asset, name))
        refused("opaque", package.to_bytes)
    package = Package.from_bytes(data, package.name)
    package.asset.properties.remove("Uses")
    assert imports(reread(package)) == {"/Game/U", "/Game/U.U"}
    refused("opaque", lambda: built().copy_export(package.asset, None, "Copy"))


def test_a_node_that_cannot_leave_the_table_stays_hidden_until_its_place_is_reused():
    package = built()
    node = package.add_export("Node", NODE, package.asset)
    node.pins.append(Pin(node, "then"))
    package.add_export("Last", THING, package.asset)
    package.asset.tail = Opaque(binary.pack("<i", 3))
    package = reread(package)
    package.remove_export(package.find("Thing:Node"))
    written = reread(package)
    verify_written(package, written)
    assert [export.name for export in written.exports] == ["Thing", "Last"]
    assert (written.source.exports[1].pins, written.source.exports[2].name) == ([], "Last")
    assert written.to_bytes() is written.source.data
    written.add_export("New", NODE, written.asset)
    assert [export.name for export in reread(written).source.exports] == ["Thing", "New", "Last"]


@both_forms
@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (INT, 2**31),
        (INT, "1"),
        (FLOAT, 1e300),
        (BOOL, "false"),
        (STR, None),
        (NAME, 1),
        (NAME, "n" * 1024),
        (BYTE, "Red"),
        (TEXT, "plain"),
        (OBJECT, "/Game/A.A"),
        (SOFT_OBJECT, "/Game/A.A"),
        (array(NAME), "abc"),
        (VECTOR, {"X": 1.0}),
        (PropertyType("MysteryProperty"), 1),
    ],
    ids=lambda it: str(it)[:16],
)
def test_a_value_that_does_not_fit_its_type_is_refused(engine, kind, value):
    assert "Wrong" in refused("invalid_value", built(engine, Wrong=(kind, value)).to_bytes)


def test_names_must_be_free_and_outers_must_not_loop():
    package = built()
    part = package.add_export("Part", THING, package.asset)
    refused("name_conflict", lambda: package.add_export("PART", THING, package.asset))
    refused("invalid_value", lambda: package.move(package.asset, part))
    assert package.unique_name(package.asset, "Part") == "Part_0"


def test_nesting_is_limited():
    value = Properties()
    for _ in range(MAX_NESTING - 2):
        value = Properties.of(Inner=(ROW, value))
    assert reread(built(Inner=(ROW, value))).asset.properties["Inner"] == value
    refused("too_large", built(Inner=(ROW, Properties.of(Inner=(ROW, value)))).to_bytes)


def test_an_export_that_does_not_round_trip_is_copied_but_never_rewritten():
    package = built(Amount=(FLOAT, 1.5))
    package.add_export("Part", THING, package.asset)
    signalling_nan = package.to_bytes().replace(binary.pack("<f", 1.5), b"\x01\x00\x80\x7f")
    package = Package.from_bytes(signalling_nan, package.name)
    if reencode(package) == signalling_nan:
        pytest.skip("this Python keeps signalling NaNs")
    refused("round_trip", lambda: verify_round_trip(package, [package.asset]))
    package.find("Thing:Part").properties.set("Count", INT, 1)
    assert b"\x01\x00\x80\x7f" in package.to_bytes()
    package.asset.properties.set("Count", INT, 1)
    refused("round_trip", package.to_bytes)


def test_bytes_that_differ_from_the_edit_fail_the_check():
    package = reread(built(Label=(STR, "old"), Kind=(NAME, "Aaaa")))
    package.asset.properties["Label"] = "new"
    for wrong in (package.to_bytes().replace(b"new", b"now"), package.to_bytes().replace(b"Aaaa", b"Bbbb")):
        refused("round_trip", lambda wrong=wrong: verify_written(package, Package.from_bytes(wrong, package.name)))


def patched(at, number):
    data = built((5, 5)).to_bytes()
    return data[:at] + binary.pack("<i", number) + data[at + 4 :]


@pytest.mark.parametrize(
    ("reason", "advice", "make"),
    [
        ("empty", "Restore", lambda: b""),
        ("lfs_pointer", "git lfs pull", lambda: b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"),
        ("not_a_package", "not an Unreal package", lambda: b"PK\3\4" * 50),
        ("truncated", "cut short", lambda: built().to_bytes()[:100]),
        ("truncated", "cut short", lambda: built().to_bytes()[:-60]),
        ("cooked", "source asset", lambda: patched(12, 0)),
        ("too_new", "Update", lambda: patched(16, 1019)),
        ("too_old", "Resave", lambda: patched(4, -2)),
    ],
)
def test_bad_files_are_named_for_what_they_are(reason, advice, make):
    assert advice in refused(reason, lambda: Package.from_bytes(make(), "/Game/A"))
    refused(reason, lambda: read_registry(io.BytesIO(make())))


def test_modified_and_newer_engines_are_read_but_not_written():
    assert Package.from_bytes(patched(20, 7), "/Game/Thing").why_unwritable().reason == "licensee"
    fortnite_main = Guid.parse("601D1886AC644F84AA16D3DE0DEAC7D6").raw
    data = (
        built((5, 8)).to_bytes().replace(fortnite_main + binary.pack("<i", 268), fortnite_main + binary.pack("<i", 300))
    )
    assert Package.from_bytes(data, "/Game/Thing").why_unwritable().reason == "too_new"


def test_guids_print_their_words_in_order():
    guid = Guid(bytes.fromhex("388311f3 8942665d 6a6026a5 edd81abc"))
    assert (str(guid), guid.hex) == ("f3118338-5d66-4289-a526-606abc1ad8ed", "F31183385D664289A526606ABC1AD8ED")
    assert {Guid.parse(str(guid)), Guid.parse(guid.hex)} == {guid}
    assert guid and not Guid()


def test_set_places_a_new_property_and_keeps_an_old_one_in_place():
    properties = Properties.of(First=(INT, 1), Last=(INT, 3))
    properties.set("Middle", INT, 2, before=("Absent", "last"))
    properties.set("FIRST", STR, "one")
    assert [(tag.name, tag.value) for tag in properties] == [("First", "one"), ("Middle", 2), ("Last", 3)]
