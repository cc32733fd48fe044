"""Rows, on a table that the tests build and on the corpus's."""

from types import SimpleNamespace

import pytest

from loomle_core.api import INT, OBJECT, DataTableTail, Domain, Package, Properties, TargetSpec, hookimpl
from loomle_core.testing import Registry, Session, check_card, check_domain, copy_project, new_project
from tests.shared import CORPUS, needs_shared

WEAPONS = 'target {domain: datatable, asset: "/Game/Data/DT_Weapon.DT_Weapon"}'


def in_place(project):
    return Session(CORPUS / "projects" / project)


@pytest.fixture
def armory(tmp_path):
    package = Package.new("/Game/Data/DT_Weapon", engine=(5, 6))
    table = package.add_export("DT_Weapon", "/Script/Engine.DataTable", flags=0xB)
    row_struct = package.import_object("/Script/Game.WeaponRow", "/Script/CoreUObject.ScriptStruct")
    table.properties.set("RowStruct", OBJECT, row_struct)
    table.tail = DataTableTail([("Handgun", Properties.of(Range=(INT, 100)))])
    return Session(new_project(tmp_path / "Armory", package))


def rows(session, target, *lines):
    return {
        row["name"]: row["values"]
        for page in session.pages(target, "rows", *lines)
        for row in page.tagged("row").values()
    }


def test_it_keeps_the_contract(armory):
    armory.commit(WEAPONS, *(f'{name} = {{palette: "datatable.row"}}\nadd {name}' for name in ("Axe", "Bow", "Club")))
    patch = 'Stick = {palette: "datatable.row", Range: 7}\nadd Stick\nset t.Handgun.Range = 9'
    check_domain(armory, WEAPONS, ["rows", "row Handgun\nwith schema", "palette entries"], patch)


@needs_shared
def test_the_cards_examples_run(session):
    check_card(session("DungeonGeneratorDemo"), "datatable")


@needs_shared
def test_rows_are_filtered_and_ordered_by_their_values():
    session = in_place("DungeonGeneratorDemo")
    levels = 'target {domain: datatable, asset: "/Game/Data/DT_LevelExperience"}'
    every = [row["Experience"] for row in rows(session, levels).values()]
    high = rows(session, levels, "where values.Experience > 25", "order by values.Experience desc")
    assert [row["Experience"] for row in high.values()] == sorted(every, reverse=True)[:9]
    assert (
        len(rows(session, WEAPONS, 'where values.Bullet = "false" and values.WeaponAnimationType = "GunAndSword"')) == 6
    )
    session.query(WEAPONS, "rows", "where values.Rnge > 1", refused="resolution.field_not_found")


@needs_shared
def test_the_asset_domain_gains_tables():
    answer = in_place("DungeonGeneratorDemo").query("target {domain: asset}", 'tables "WeaponTableRow"')
    struct = "/Script/DungeonGeneratorDemo.WeaponTableRow"
    assert answer.values == {"DT_Weapon": {"path": "/Game/Data/DT_Weapon.DT_Weapon", "RowStruct": struct}}


EDITS = [
    ("DungeonGeneratorDemo", "DT_Drop", "DropObjects[0].Rate", "0.25", "Rate=0.250000"),
    ("DungeonGeneratorDemo", "DT_Item", "SellingPrice", "77", "77"),
    ("DungeonGeneratorDemo", "DT_LevelExperience", "Experience", "77", "77"),
    ("DungeonGeneratorDemo", "DT_Weapon", "Range", "77", "77"),
    ("FrontendUI", "DT_CommonInpurKeyMapping", "DisplayName", '"Zurück"', "Zurück"),
    ("MassAIExample", "DT_ResourceList", "Mesh", '"/Engine/BasicShapes/Cube.Cube"', "Cube.Cube"),
    ("MassAITesting", "DT_ResourceList", "Mesh", '"/Engine/BasicShapes/Cube.Cube"', "Cube.Cube"),
    ("TutorialStateTree", "DT_GameplayTags", "DevComment", '"noted"', "noted"),
    ("TutorialStateTree", "DT_WeaponList", "Static_Mesh", '"/Engine/BasicShapes/Cube.Cube"', "Cube.Cube"),
    ("UltimateCommonUIMenu", "DataTable_InputActions", "NavBarPriority", "77", "77"),
    ("UltimateCommonUIMenu", "DT_RichImageRow", "Brush.ImageSize.X", "77", "X=77"),
    ("UltimateCommonUIMenu", "DT_SettingsDescriptionRichTextStyle", "TextStyle.Font.Size", "77", "Size=77"),
    ("VRExpPluginExample", "DefaultGameplayTags", "DevComment", '"noted"', "noted"),
    ("VRExpPluginExample", "KeyboardDataTable", "PrimaryText", '"Ω"', "Ω"),
    ("VRExpPluginExample", "KeypadDataTable", "PrimaryText", '"Ω"', "Ω"),
    ("VRExpPluginExample427", "DefaultGameplayTags", "DevComment", '"noted"', "noted"),
]


def table_in(session, name):
    (path,) = [each["path"] for each in session.query("target {domain: asset}", f'tables ".{name}"').values.values()]
    return f'target {{domain: datatable, asset: "{path}"}}', path.partition(".")[0]


@pytest.mark.parametrize(("project", "name", "path", "value", "shown"), EDITS)
@needs_shared
def test_edits_save_and_reopen(session, project, name, path, value, shown):
    edited = Session(session(project).root)
    target, package = table_in(edited, name)
    before = rows(edited, target)
    first = next(iter(before))
    edited.commit(
        target,
        f'copy = {{palette: "datatable.copy:{first}", name: "1001"}}',
        "add copy",
        f"set copy.{path} = {value}",
        'Blank = {palette: "datatable.row"}',
        "add Blank",
        f"invoke t.{first} Remove(force: true)",
    )
    after = rows(edited.reopened(), target)
    source, column = before.pop(first), path.replace("[", ".").partition(".")[0]
    assert list(after) == [*before, "1001", "Blank"]
    assert {key: after[key] for key in before} == before
    assert shown in str(after["1001"][column]) and shown not in str(source[column])
    assert after["1001"] | {column: source[column]} == source
    assert [each for each, _ in edited.saved(package).asset.tail.rows] == list(after)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ('x = {palette: "datatable.row", name: "handgun"}\nadd x', "validation.creation_invalid"),
        ('x = {palette: "datatable.row", name: "two words"}\nadd x', "validation.creation_invalid"),
        ('x = {palette: "datatable.row", Rnge: 1}\nadd x', "resolution.field_not_found"),
        ('x = {palette: "datatable.row"}\nadd x to t.Handgun', "validation.creation_invalid"),
        ('set t.Handgun.Range = "far"', "validation.field_value_invalid"),
        ("remove t.Nothing", "resolution.object_not_found"),
    ],
)
def test_bad_edits_are_refused(armory, line, code):
    armory.patch(WEAPONS, line, refused=code)


@needs_shared
def test_a_table_from_before_4_25_is_edited_in_its_own_format(tmp_path):
    session = Session(copy_project(CORPUS / "projects/OpenRPGQuests", tmp_path / "Quests"))
    target, _ = table_in(session, "DT_Quests")
    assert rows(session, target)["Test1"]["Name"] == "The cool quest"
    session.commit(target, r'set t.Test1.Name = "INVTEXT(\"Errand\")"')
    saved = session.saved("/Game/OpenRPG_Quests/Datatables/DT_Quests")
    name = dict(saved.asset.tail.rows)["Test1"].tags[0].value
    assert (saved.version.engine, name.source, name.history, name.flags) == ((4, 22), "Errand", 0, 2)


@needs_shared
def test_a_table_whose_rows_unreal_derives_is_refused():
    target = (
        'target {domain: datatable, asset: "/Game/VRE/Core/GraspingHands/VRHandMeshes/Animations/MDT_MannequinsXR"}'
    )
    in_place("VRExpPluginExample").query(target, "rows", refused="validation.invalid_target")


@needs_shared
def test_a_real_handle_holds_back_a_removal_and_follows_a_rename(session):
    menu, handle = session("FrontendUI"), "/Game/UI/CommonInputData/InputData_Default"
    target, _ = table_in(menu, "DT_CommonInpurKeyMapping")
    assert handle in repr(menu.patch(target, "remove t.BackAction", refused="validation.remove_invalid"))
    menu.commit(target, 'invoke t.BackAction Rename(name: "Leave")')
    defaults = menu.saved(handle).child(None, "Default__InputData_Default_C").properties
    assert defaults["DefaultBackAction"]["RowName"] == "Leave"


def test_the_example_plugin_of_the_first_release_gives_way(armory):
    domain = Domain(name="datatable", description="", target=TargetSpec(fields=(), canonical=()), card=None, open=None)
    plugins = Registry({"datatable": SimpleNamespace(loomle_domains=hookimpl(lambda: [domain]))})
    assert rows(Session(armory.root, plugins), WEAPONS) == {"Handgun": {"Range": 100}}
    assert "uninstall datatable" in plugins.plugins[-1].error
