"""Reading and rewriting packages that Unreal saved."""

import io
import json
import random

import pytest
from blake3 import blake3

from loomle_core.package import (
    GUID,
    INT,
    STR,
    ClassTail,
    Guid,
    Package,
    PackageError,
    Pin,
    PinType,
    Properties,
    Text,
    deep_copy,
    read_references,
    read_registry,
    reencode,
    refs_in,
    verify_written,
)
from loomle_core.package.assembly import Contents, assemble
from loomle_core.package.codec.header import package_source
from loomle_core.package.encoding import Encoder, number
from tests.package.samples import (
    STRIDE,
    corpus_files,
    in_blueprint_family,
    is_opaque,
    load,
    objects,
    plain,
    reread,
    sample,
)
from tests.shared import CORPUS, census, needs_shared

pytestmark = needs_shared
PAIRS = CORPUS / "editor-pairs"


def test_counts_equal_those_of_an_independent_reader():
    for row in census()[::STRIDE]:
        package = load(CORPUS / row["path"])
        assert (package.version.ue4, package.version.ue5) == (row["ue4"], row["ue5"]), row["path"]
        assert len(package.exports) == row["exports"], row["path"]
        assert sum(len(export.pins) for export in package.exports) == row["pins"], row["path"]


def test_packages_are_rewritten_byte_for_byte_from_the_decoded_model():
    exports = opaque = 0
    for package in sample():
        if package.version.engine >= (4, 25) or not package.why_unwritable():
            assert reencode(package) == package.source.data, package.name
            if in_blueprint_family(package):
                exports += len(package.exports)
                opaque += sum(map(is_opaque, package.exports))
            assert package.to_bytes() is package.source.data
    assert opaque <= exports / 1000 and exports


def test_every_dependency_that_the_editor_lists_is_a_ref_that_we_decoded():
    checked = 0
    for package in sample(2, 1):
        if package.version.engine >= (4, 19) and in_blueprint_family(package):
            for export, needs in zip(package.exports, package.source.depends, strict=True):
                ours = {need for need in needs if need in package.exports} - {export.cls}
                assert is_opaque(export) or ours <= set(refs_in(export)), export.path
                checked += len(ours)
    assert checked > 1000


def permuted(package, shuffle):
    source, contents = package.source, Contents.stored(package.source)

    def shuffled(items):
        return shuffle.sample(items, len(items))

    exports, imports = shuffled(source.exports), shuffled(source.imports)
    numbering = number(exports, imports)
    contents.encoder = Encoder(source.dialect, shuffled(source.name_entries), shuffled(source.soft_paths), numbering)
    depends = dict(zip(source.exports, source.depends, strict=True))
    contents.imports, contents.depends = imports, [depends[export] for export in exports]
    contents.bodies = [bytes(contents.encoder.current(export).out) for export in exports]
    contents.entries = [deep_copy(export.entry) for export in exports]
    for export, entry in zip(exports, contents.entries, strict=True):
        entry.class_index, entry.super_index = numbering[export.cls], numbering[export.super]
        entry.template_index, entry.outer_index = numbering[export.template], numbering[export.outer]
    return assemble(source, contents, copy_names=False).to_bytes()


def test_a_package_with_permuted_tables_decodes_to_the_same_objects():
    checked = 0
    for package in sample(3, 2):
        if package.version.engine >= (4, 19) and not any(map(is_opaque, package.exports)):
            data = permuted(package, random.Random(checked))
            twin = Package.from_bytes(data, package.name)
            assert data != package.source.data
            assert objects(twin) == objects(package), package.name
            assert plain(twin.metadata.table) == plain(package.metadata.table)
            checked += 1
    assert checked > 50


def remove_node(package, node):
    for pin in node.pins:
        for link in pin.links:
            link.pin.links = [back for back in link.pin.links if back.node is not node]
    node.outer.properties["Nodes"].remove(node)
    package.remove_export(node)


def plain_nodes(package):
    kinds = ("K2Node_CallFunction", "K2Node_VariableGet", "K2Node_Event")
    # Watched pins and animation nodes refer to nodes too.
    holders = [it for it in package.exports if it is package.asset or it.class_name == "AnimGraphNode_CallFunction"]
    held = {target for holder in holders for target in refs_in(holder)}
    return [node for node in package.exports if node.class_name in kinds and node not in held]


def edit_graph(package, paths):
    first, second, third = map(package.find, paths)
    added = package.add_export("Added_7", "/Script/BlueprintGraph.K2Node_Knot", first.outer)
    added.properties.set("NodeGuid", GUID, Guid(bytes(range(16))))
    wanted = PinType("object", "None", package.import_object("/Game/Other/BP_New.BP_New_C"))
    # Before 4.23 a literal reads back as a text without a key.
    label = Text.literal("é") if package.version.engine >= (4, 23) else Text.localized("é", "Pins", "In")
    added.pins.append(Pin(added, "InputPin", type=wanted, id=Guid(b"p" * 16), display_name=label))
    added.outer.properties["Nodes"].append(added)
    remove_node(package, first)
    remove_node(package, second)
    third.name = "Renamed"


def test_structural_edits_read_back_as_they_were_made():
    checked = 0
    for expected in sample(2, 3):
        if expected.why_unwritable() or len(nodes := plain_nodes(expected)) < 3:
            continue
        paths = [node.path for node in random.Random(checked).sample(nodes, 3)]
        # The package that is written has decoded only what the edit touched.
        package = Package.from_bytes(expected.source.data, expected.name)
        edit_graph(package, paths)
        edit_graph(expected, paths)
        written = reread(package)
        verify_written(package, written)
        assert objects(written) == objects(expected), package.name
        assert not any(map(written.find, paths))
        assert written.find_import("/Game/Other/BP_New").class_name == "Package"
        assert len(written.source.used_in_game["imports"]) in (0, len(written.imports))
        assert reencode(written) == written.source.data
        checked += 1
    assert checked > 20


def test_nodes_can_be_removed_from_levels_although_these_hold_opaque_exports():
    checked = 0
    for row in census():
        if row["path"].endswith(".umap") and row["nodes"] and row["exports"] < 400:
            package = load(CORPUS / row["path"])
            if not package.why_unwritable() and (nodes := plain_nodes(package)):
                remove_node(package, nodes[0])
                assert objects(reread(package)) == objects(package)
                checked += any(map(is_opaque, package.exports))
    assert checked


def pairs(edit):
    for path in sorted(PAIRS.glob("*/*/edit.json")):
        if (found := json.loads(path.read_bytes()))["edit"] == edit:
            name = found["asset"].partition(".")[0]
            yield (
                found,
                *(Package.from_bytes((path.parent / f"{it}.uasset").read_bytes(), name) for it in ("before", "after")),
            )


def default_object(package):
    return next(export.tail.default_object for export in package.exports if isinstance(export.tail, ClassTail))


def test_tags_made_from_type_and_value_alone_are_those_that_the_editor_wrote():
    def afresh(value):
        if isinstance(value, list):
            return list(map(afresh, value))
        if not isinstance(value, Properties):
            return value
        made = Properties()
        for tag in value:
            made.set(tag.name, tag.type, afresh(tag.value), index=tag.index, guid=tag.guid)
        return made

    for _, _, after in list(pairs("set_widget_properties"))[::3] + list(pairs("set_class_defaults"))[::3]:
        for export in after.exports:
            export.properties = afresh(export.properties)
        assert after.to_bytes() is after.source.data


def test_copying_the_editors_defaults_gives_its_objects_imports_and_soft_references():
    for _, before, after in pairs("set_class_defaults"):
        default_object(before).properties = before.copy_value(default_object(after).properties, after)
        written = reread(before)
        assert plain(default_object(written).properties) == plain(default_object(after).properties)
        assert {it.path for it in written.imports} == {it.path for it in after.imports}, after.name
        assert set(written.source.soft_packages) == set(after.source.soft_packages), after.name
        assert written.flags == after.flags, after.name


def saved_hash(package):
    data = package.source.data
    return blake3(data[:24] + bytes(20) + data[44 : package.source.summary.trailer_at]).digest(20)


def test_the_saved_hash_and_package_source_follow_the_editors_rule():
    _, package, _ = next(pairs("set_class_defaults"))
    assert saved_hash(package) == package.source.summary.saved_hash
    assert package_source(package.name) == package.source.summary.source
    package.asset.properties.set("BlueprintDescription", STR, "Edited")
    written = reread(package)
    assert saved_hash(written) == written.source.summary.saved_hash != package.source.summary.saved_hash


def test_clearing_the_last_use_of_an_asset_drops_its_import_and_nothing_else():
    checked = 0
    for package in sample(2, 4):
        assets = [it for it in package.imports if it.class_name in ("Texture2D", "InputAction", "StaticMesh")]
        if package.why_unwritable() or not assets or any(map(is_opaque, package.exports)):
            continue
        asset, before = assets[0], {it.path for it in package.imports}
        if not any(asset in refs_in(export) for export in package.exports):
            continue
        package.replace_refs({asset: None})
        written = reread(package)
        gone = before - {it.path for it in written.imports}
        assert {path for path in gone if not path.startswith("/Script/")} == {asset.path, asset.outer.path}
        assert objects(written) == objects(package)
        checked += 1
    assert checked > 10


def test_quick_reads_agree_with_the_whole_package():
    for path in corpus_files()[5::STRIDE]:
        package = load(path)
        version, records = read_registry(io.BytesIO(package.source.data))
        assert version == package.version
        assert records or package.asset is None, path
        for quick, whole in zip(records, package.registry, strict=False):
            searched = whole.tags.pop("FiBData", "") + whole.tags.pop("FiB", "")
            assert quick == whole
            assert len(searched) <= quick.search_data_size <= 2 * len(searched) + 4
        references = read_references(io.BytesIO(package.source.data))
        assert references.packages == [it.name for it in package.imports if it.outer is None]
        assert references.soft_packages == package.source.soft_packages


@pytest.mark.parametrize("reason", ["too_old", "bulk_data"])
def test_an_edit_of_an_unwritable_package_is_refused(reason):
    package = next(it for it in sample() if (refusal := it.why_unwritable()) and refusal.reason == reason)
    package.asset.properties.set("Number", INT, 1)
    with pytest.raises(PackageError) as raised:
        package.to_bytes()
    assert (raised.value.reason, raised.value.message) == package.why_unwritable()
