"""`create`: against the Editor's fresh assets, in each release, and with bad input."""

import re

import pytest

from loomle_core.execution.checking import check_packages
from loomle_core.package import Package, Properties
from loomle_core.package.compare import differences, snapshot
from tests.asset.making import ACTION, BLUEPRINT, CONTEXT, STATE_TREE, WIDGET, asset, create, empty_project, files_of
from tests.shared import CORPUS, needs_shared

_GUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9A-F]{32}")
_EDITOR_STATE = ("LastEditedDocuments", "CategorySorting", "ThumbnailInfo")
_INDEXES = ("FiBData", "ActorMetaData", "ActorMetaDataClass")
# The 5.7 samples come from a Japanese Editor.
_IN_ENGLISH = {
    "デフォルト": "Default",
    "このノードは無効になっているため呼び出せません。": "This node is disabled and will not be called.",
}
_FIXTURES = "/Game/BPXFixtures/Parse/"


def view(package):
    """Masks: Guids, pin tooltips, Editor state, search indexes, notes on the skeleton class, language."""
    found = snapshot(package)
    for plain in found["objects"].values():
        for name in _EDITOR_STATE:
            plain["properties"].pop(name, None)
        for pin in plain.get("pins", {}).values():
            pin.pop("tooltip", None)
    for tags in found["registry"].values():
        for name in _INDEXES:
            tags.pop(name, None)
    found["metadata"] = {key: notes for key, notes in found["metadata"].items() if not key.startswith("SKEL_")}
    found["order"] = {
        export.path: [(tag.name, str(tag.type)) for tag in export.properties if tag.name not in _EDITOR_STATE]
        for export in package.exports
    }
    found["versions"] = [package.version.ue4, package.version.ue5]
    return masked(found)


def masked(plain):
    if isinstance(plain, dict):
        return {key: masked(value) for key, value in plain.items()}
    if isinstance(plain, list | tuple):
        return [masked(each) for each in plain]
    return (
        _GUID.sub("<Guid>", _IN_ENGLISH.get(plain.partition("\n")[0], plain).partition("\n")[0])
        if isinstance(plain, str)
        else plain
    )


def editors(file, name):
    return Package.from_bytes((CORPUS / file).read_bytes(), name)


def lacked_versions(ours, theirs):
    return {stream for stream, number in theirs.version.custom.items() if ours.version.custom.get(stream) != number}


def assert_same(ours, theirs):
    assert list(differences(view(ours), view(theirs))) == []
    assert lacked_versions(ours, theirs) == set()


@needs_shared
@pytest.mark.parametrize("release", ["5.6", "5.7"])
def test_actor_blueprints_and_their_children_are_the_editors(tmp_path, release):
    session = empty_project(tmp_path, release)
    for name, parent in (("BP_Empty", "Actor"), ("BP_Base", "Actor"), ("BP_Mid", "BP_Base")):
        ours = create(session, _FIXTURES + name, BLUEPRINT, "blueprint", f"ParentClass: {parent}")
        if name != "BP_Base":  # which has been given a variable
            assert_same(ours, editors(f"editor-pairs/{release}/samples/{name}.uasset", ours.name))


@needs_shared
def test_a_widget_blueprint_is_the_editors(tmp_path):
    ours = create(empty_project(tmp_path), _FIXTURES + "WBP_Minimum", WIDGET, "widget_blueprint")
    assert_same(ours, editors("editor-pairs/5.6/samples/WBP_Minimum.uasset", ours.name))


@needs_shared
def test_a_state_tree_is_the_editors_without_its_compiled_data(tmp_path):
    name = "/Game/StateTrees/ST_Sanity"
    ours = create(empty_project(tmp_path), name, STATE_TREE, "state_tree", "Schema: CameraDirectorStateTreeSchema")
    theirs = editors("projects/StateTreePlayground/Content/StateTrees/ST_Sanity.uasset", name)
    theirs.remove_export(theirs.asset.properties["Schema"])
    theirs.asset.properties.tags[1:] = []
    theirs = Package.from_bytes(theirs.to_bytes(), name)
    assert list(differences(view(ours), view(theirs))) == []
    assert lacked_versions(ours, theirs) == set()


def sample(project, name):
    file = next((CORPUS / "projects" / project / "Content").rglob(f"{name}.uasset"))
    path = file.relative_to(CORPUS / "projects" / project / "Content").with_suffix("").as_posix()
    return editors(file, f"/Game/{path}")


@needs_shared
@pytest.mark.parametrize(
    ("project", "name", "entry", "fields"),
    [
        ("NarximGASExample", "IA_Sprint", "input_action", ""),
        ("ProjectSkyjet", "IA_Mover", "input_action", "ValueType: Axis2D"),
        ("HyperSlash", "IMC_Default", "input_mapping_context", ""),
        ("ThermoForgeDemo", "IMC_Combat", "input_mapping_context", ""),
    ],
)
def test_input_assets_are_the_editors_without_their_mappings(tmp_path, project, name, entry, fields):
    theirs = sample(project, name)
    if entry == "input_mapping_context":
        theirs.asset.properties = Properties()
        for export in theirs.children(theirs.asset):
            theirs.remove_export(export)
        theirs = Package.from_bytes(theirs.to_bytes(), theirs.name)
    assert_same(
        create(empty_project(tmp_path, str(theirs.version)), theirs.name, theirs.asset.class_path, entry, fields),
        theirs,
    )


@needs_shared
def test_a_data_asset_is_the_editors(session):
    project, theirs = session("TutorialStateTree"), sample("TutorialStateTree", "DA_EnemySettings")
    project.project.mounts.file_of(theirs.name).unlink()
    values = "PatrolWait: 3, AttackRadius: 100, DelayBetweenAttacks: 3, SearchWait: 4"
    assert_same(create(project, theirs.name, theirs.asset.class_path, "data_asset", values), theirs)


@needs_shared
@pytest.mark.parametrize(
    ("project", "name", "entry"),
    [
        ("ThermoForgeDemo", "BPI_Damageable", "interface"),
        ("UltimateCommonUIMenu", "BFL_UI", "function_library"),
        ("TutorialStateTree", "PDA_EnemySettings", "blueprint"),
        ("ThermoForgeDemo", "AN_AttackCombo", "blueprint"),
    ],
)
def test_other_blueprints_have_the_class_of_an_authored_one(tmp_path, project, name, entry):
    """The corpus has no fresh one of these kinds, so this compares what authoring does not change."""
    theirs = sample(project, name)
    parent = f'ParentClass: "{theirs.asset.properties["ParentClass"].path}"' * (entry == "blueprint")
    ours = create(empty_project(tmp_path, str(theirs.version)), theirs.name, BLUEPRINT, entry, parent)

    def skeleton(package):
        stored, tail = package.asset.properties, package.asset.properties["GeneratedClass"].tail
        tags = [package.registry[0].tags[key] for key in ("ClassFlags", "BlueprintType", "NativeParentClass")]
        kind = (
            stored.tag("BlueprintType"),
            "UbergraphPages" in stored,
            sorted(package.registry[0].tags.keys() - {"FiBData"}),
        )
        return tags, kind, tail.flags, tail.config, tail.super.path, tail.within.path, tail.default_object.flags & ~8

    assert skeleton(ours) == skeleton(theirs)


@pytest.mark.parametrize(
    ("release", "format"), [("5.2", 1009), ("5.4", 1012), ("5.5", 1013), ("5.6", 1017), ("5.7", 1018), ("5.8", 1018)]
)
def test_every_kind_passes_check_in_each_release(tmp_path, release, format):
    session = empty_project(tmp_path, release)
    kinds = [
        ("Actor", BLUEPRINT, "blueprint", ""),
        ("Hero", BLUEPRINT, "blueprint", "ParentClass: Character"),
        ("Child", BLUEPRINT, "blueprint", 'ParentClass: "/Game/Hero"'),
        ("Part", BLUEPRINT, "blueprint", "ParentClass: SceneComponent"),
        ("Item", BLUEPRINT, "blueprint", "ParentClass: PrimaryDataAsset"),
        ("Usable", BLUEPRINT, "interface", ""),
        ("Tools", BLUEPRINT, "function_library", ""),
        ("Menu", WIDGET, "widget_blueprint", ""),
        ("SubMenu", WIDGET, "widget_blueprint", 'ParentClass: "/Game/Menu"'),
        ("Tree", STATE_TREE, "state_tree", ""),
        ("Jump", ACTION, "input_action", "Triggers: [Pressed]"),
        ("Keys", CONTEXT, "input_mapping_context", 'Mappings: [{Action: "/Game/Jump", Key: SpaceBar}]'),
        ("Sword", "/Game/Item.Item_C", "data_asset", ""),
    ]
    for name, type, entry, fields in kinds:
        session.patch(asset(f"/Game/{name}", type), f'create {{palette: "asset.{entry}"{", " * bool(fields)}{fields}}}')
        session.patch(asset(f"/Game/{name}", type), "save")
        version = session.saved(f"/Game/{name}").version
        assert (version.ue5, str(version)) == (format, release)
    with session.reopened().workspace() as workspace:
        checked = list(
            check_packages(workspace, session.executor.registry.checks, [f"/Game/{kind[0]}" for kind in kinds])
        )
    assert len(checked) == len(kinds)
    assert [(each.code, each.severity) for _, found in checked for each in found] == [
        ("state_tree.uncompiled", "error" if release < "5.5" else "warning")
    ]


def test_a_new_asset_is_staged_until_saved_and_a_dry_run_stages_nothing(tmp_path):
    session, target = empty_project(tmp_path), asset("/Game/IA_Jump", ACTION)
    session.patch(target, 'create {palette: "asset.input_action"}', dry_run=True)
    session.query(target, refused="resolution.target_not_found")
    session.patch(target, "set t.bConsumeInput = false", refused="resolution.target_not_found")
    session.patch(target, 'create {palette: "asset.input_action"}')
    assert "IA_Jump" in session.query("target {domain: asset}", "assets").values
    assert list(tmp_path.rglob("*.uasset")) == []
    session.patch(target, "discard")
    session.query(target, refused="resolution.target_not_found")


def test_a_file_that_appears_before_the_save_is_kept(tmp_path):
    session, target = empty_project(tmp_path), asset("/Game/IA_Jump", ACTION)
    session.patch(target, 'create {palette: "asset.input_action"}')
    theirs = Package.new("/Game/IA_Jump")
    theirs.add_export("IA_Jump", ACTION, flags=0xB)
    (tmp_path / "Content/IA_Jump.uasset").write_bytes(theirs.to_bytes())
    session.patch(target, "save", refused="validation.changed_on_disk")
    assert (tmp_path / "Content/IA_Jump.uasset").read_bytes() == theirs.to_bytes()


def test_every_entry_of_the_root_palette_can_be_sent_back_as_it_is(tmp_path):
    session = empty_project(tmp_path)
    answer = session.query("target {domain: asset}", "palette entries")
    typed = {name: entry for name, entry in answer.values.items() if "type" in entry}
    assert len(typed) >= 10
    assert typed.pop("Animation_Blueprint")["TargetSkeleton"]  # an example, which an empty project lacks
    for name, entry in typed.items():
        line = next(line for line in answer.text.splitlines() if line.startswith(f"{name} = "))
        assert session.patch(asset(f"/Game/{name}", entry["type"]), line.replace(f"{name} =", "create", 1)).meta.applied


def test_bad_input_is_refused_and_nothing_is_written(demo_session):
    before, entry = files_of(demo_session), '{palette: "asset.blueprint"}'
    invalid, creation = "validation.invalid_target", "validation.creation_invalid"
    names = ("My Door", "Door!", "Door(1)", "None", "con", "A&B/Door", "x" * 300, "Door.Other", "../Door", "Dir/")
    parents = ("StaticMesh", "World", "UserWidget", "AnimInstance", "KismetMathLibrary", "Interface", "WBP_Menu", "3")
    cases = [
        *((path, entry, "validation.asset_exists") for path in ("/Game/Door/BP_Door", "/game/DOOR/bp_door")),
        ("/Game/UI/wbp_menu", entry, invalid),
        *((f"/Game/{name}", entry, invalid) for name in names),
        *((path, entry, None) for path in ("/Elsewhere/Door", "/Engine/Door", "/Script/Door", "C:/Door")),
        *(("/Game/New", f'{{palette: "asset.blueprint", ParentClass: {name}}}', creation) for name in parents),
        ("/Game/New", '{palette: "asset.blueprint", ParentClass: Actr}', "resolution.class_not_found"),
        ("/Game/New", '{palette: "asset.blueprint", Parent: Actor}', creation),
        ("/Game/New", '{palette: "asset.input_action"}', invalid),
        ("/Game/New", '{palette: "asset.data_asset"}', creation),
        ("/Game/New", '{palette: "asset.material"}', "resolution.palette_not_found"),
        ("/Game/New", "{}", creation),
    ]
    for path, fields, code in cases:
        text = f"t = {asset(path, BLUEPRINT)}\npatch t\ncreate {fields}"
        reply = demo_session.executor.patch(text, lambda: demo_session.project, save=True)
        found = reply.result.diagnostics[0].code
        assert reply.is_error and (found == code if code else not found.startswith("runtime.")), (text, reply.blocks)
    assert files_of(demo_session) == before and demo_session.executor.status(demo_session.project).unsaved == []


@pytest.mark.parametrize("association", ["", "{0B7E5A3C-1111-2222-3333-444455556666}", "5.9", "6.0", "4.24"])
def test_an_unknown_engine_version_is_refused(tmp_path, association):
    session, line = empty_project(tmp_path, association), 'create {palette: "asset.input_action"}'
    session.patch(asset("/Game/IA", ACTION), line, save=True, refused="validation.engine_version_unknown")
    assert list(tmp_path.rglob("*.uasset")) == []


def test_a_source_build_takes_the_release_of_its_newest_asset(demo_session):
    demo_session.project.uproject.write_text('{"EngineAssociation": "{0B7E5A3C-1111-2222-3333-444455556666}"}')
    assert str(create(demo_session.reopened(), "/Game/door/Tür", ACTION, "input_action").version) == "5.6"
    assert (demo_session.root / "Content/Door/Tür.uasset").exists()


@pytest.mark.parametrize("release", ["4.25", "4.26"])
def test_input_assets_are_refused_for_releases_that_no_real_file_shows(tmp_path, release):
    session, line = empty_project(tmp_path, release), 'create {palette: "asset.input_action"}'
    session.patch(asset("/Game/IA", ACTION), line, save=True, refused="validation.creation_invalid")
