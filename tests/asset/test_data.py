"""Reading and editing data assets, and gameplay tags."""

import pytest

from loomle_core.package import export_text
from tests.asset.making import ACTION, BLUEPRINT, CONTEXT, asset, create, empty_project
from tests.shared import needs_shared

INVALID = "validation.field_value_invalid"
KEYS = asset("/Game/Keys", CONTEXT)
HEADER = """
USTRUCT() struct FDrop { GENERATED_BODY()
  UPROPERTY(EditAnywhere) int32 Count = 1;
  UPROPERTY(EditAnywhere) FGameplayTag Kind;
  UPROPERTY(EditAnywhere) TArray<FName> Names; };
UCLASS() class UItem : public UPrimaryDataAsset { GENERATED_BODY()
  UPROPERTY(EditAnywhere) FGameplayTag Slot;
  UPROPERTY(EditAnywhere) FGameplayTagContainer Traits;
  UPROPERTY(EditAnywhere) TArray<FDrop> Drops;
  UPROPERTY(EditAnywhere) TArray<int32> Prices;
  UPROPERTY(EditAnywhere) TObjectPtr<UInputAction> Use;
  UPROPERTY(VisibleAnywhere) int32 Sold; };
"""


@pytest.fixture
def items(tmp_path):
    source = tmp_path / "Source/Shop"
    source.mkdir(parents=True)
    (source / "Shop.Build.cs").write_text("")
    (source / "Item.h").write_text(HEADER)
    (source / "Tags.cpp").write_text('UE_DEFINE_GAMEPLAY_TAG_COMMENT(TAG_Cursed, "Trait.Cursed", "Bad luck");')
    (tmp_path / "Config/Tags").mkdir(parents=True)
    (tmp_path / "Config/DefaultGameplayTags.ini").write_bytes(
        b"\xef\xbb\xbf[/Script/GameplayTags.GameplayTagsSettings]\r\n"
        b'+GameplayTagList=(Tag="Slot.Hand.Left",DevComment="")\r\n'
        b'+GameplayTagRedirects=(OldTagName="Slot.Paw",NewTagName="Slot.Hand")\r\n'
    )
    (tmp_path / "Config/Tags/More.ini").write_text(
        '[/Script/GameplayTags.GameplayTagsList]\nGameplayTagList=(Tag="Trait.Heavy")'
    )
    session = empty_project(tmp_path)
    create(session, "/Game/Sword", "/Script/Shop.Item", "data_asset")
    return session, asset("/Game/Sword", "/Script/Shop.Item")


def test_nested_paths_and_array_elements(items):
    session, sword = items
    session.commit(sword, "set t.Prices = [1, 2]", "append t.Prices = 3", "remove t.Prices[0]", "set t.Prices[1] = 9")
    session.commit(sword, "set t.Drops = [{Names: [a]}]", "append t.Drops = {Count: 4}", "append t.Drops[0].Names = b")
    stored = session.saved("/Game/Sword").asset.properties
    assert stored["Prices"] == [2, 9]
    assert stored["Drops"][0]["Names"] == ["a", "b"] and stored["Drops"][1]["Count"] == 4
    assert session.query(sword, 'properties "price"').values == {"t.Prices": [2, 9]}
    session.commit(sword, "reset t.Prices", "reset t.Drops")
    assert len(session.saved("/Game/Sword").asset.properties) == 0
    for line in ("remove t.Prices[0]", "append t.Slot = 1", "remove t.Prices", "set t.Use = {type: InputAction}"):
        session.patch(sword, line, refused=INVALID)
    session.patch(sword, "set t.Sold = 1", refused="validation.field_read_only")
    session.patch(sword, "set t.Price = 1", refused="resolution.field_not_found")


def test_gameplay_tags_are_checked_against_ini_files_and_sources(items):
    session, sword = items
    answer = session.commit(sword, 'set t.Slot = "Slot.Hand"', 'set t.Traits = ["Trait.Heavy", "Trait.Cursed"]')
    assert answer.codes == []
    assert session.saved("/Game/Sword").asset.properties["Traits"] == ["Trait.Heavy", "Trait.Cursed"]
    for line in (
        'set t.Slot.TagName = "Slot.Han"',
        'set t.Traits = ["Slot.Han"]',
        'set t.Drops = [{Kind: "Slot.Han"}]',
    ):
        assert '+GameplayTagList=(Tag="Slot.Han")' in session.patch(sword, line, refused=INVALID).diagnostics[0].message
    assert "renamed to `Slot.Hand`" in str(session.patch(sword, 'set t.Slot = "Slot.Paw"', refused=INVALID))


def test_other_domains_check_tags_too(demo_session):
    guard = demo_session.target("state_tree", asset="/Game/AI/ST_Guard")
    alarm = 'x = {palette: "state_tree.transition", Trigger: OnEvent, RequiredEvent: "AI.Alarm", State: t.Root}'
    lines = alarm, "add x to t.Root.Transitions"
    assert "lists no gameplay tags" in str(demo_session.patch(guard, *lines, dry_run=True))
    (demo_session.root / "Config").mkdir()
    settings = '[/Script/GameplayTags.GameplayTagsSettings]\n+GameplayTagList=(Tag="AI.Alert")'
    (demo_session.root / "Config/DefaultGameplayTags.ini").write_text(settings)
    assert "AI.Alert" in str(demo_session.patch(guard, *lines, refused="validation.operation_arguments_invalid"))
    graph = demo_session.target("graph", asset="/Game/Door/BP_Door", name="EventGraph")
    node = 'x = {palette: "call:MatchesTag", TagOne: "(TagName=\\"AI.%s\\")"}'
    demo_session.patch(graph, node % "Alert", "add x", dry_run=True)
    reply = demo_session.executor.patch(f"t = {graph}\npatch t\n{node % 'Alarm'}\nadd x", lambda: demo_session.project)
    assert reply.is_error and "no gameplay tag `AI.Alarm`" in reply.result.diagnostics[0].message


@needs_shared
def test_the_tags_of_a_tag_table_count(corpus_session):
    """The tags that the Editor accepted are those that the project's StateTrees list for searching."""
    with corpus_session("TutorialStateTree").workspace() as workspace:
        trees = [workspace.read(each.package) for each in workspace.index.assets(["/Script/StateTreeModule.StateTree"])]
        used = {tag for tree in trees for tags in tree.searchable_names.values() for tag in tags}
        assert used and [workspace.reflection.check_gameplay_tag(tag) for tag in used] == [None] * len(used)
        with pytest.raises(Exception, match="has no gameplay tag"):
            workspace.reflection.check_gameplay_tag(f"{min(used)}x")


@pytest.mark.parametrize(("release", "holder"), [("5.6", "Mappings"), ("5.7", "DefaultKeyMappings")])
def test_mappings_go_where_the_release_keeps_them(tmp_path, release, holder):
    session = empty_project(tmp_path, release)
    create(session, "/Game/Keys", CONTEXT, "input_mapping_context")
    session.commit(KEYS, 'append t.Mappings = {Key: "left shift"}', "append t.DefaultKeyMappings.Mappings = {Key: 1}")
    assert [tag.name for tag in session.saved("/Game/Keys").asset.properties] == [holder]
    assert [each["Key"] for each in session.query(KEYS, 'properties "Mappings"').values.values()] == [
        "LeftShift",
        "One",
    ]
    session.patch(KEYS, "append t.Mappings = {Key: Shift}", refused=INVALID)
    if release == "5.6":
        session.patch(KEYS, "set t.DefaultKeyMappings = {Mappings: []}", refused="validation.field_read_only")
    session.commit(KEYS, "remove t.Mappings[1]", "remove t.Mappings[0]")
    assert len(session.saved("/Game/Keys").asset.properties) == 0


def test_triggers_are_made_edited_and_removed_as_objects(tmp_path):
    session, jump = empty_project(tmp_path), asset("/Game/Jump", ACTION)
    create(session, "/Game/Jump", ACTION, "input_action", "Triggers: [Pressed, {type: Hold, HoldTimeThreshold: 0.3}]")
    session.commit(jump, "remove t.Triggers[0]", "set t.Triggers[0].bIsOneShot = true", "set t.ValueType = Axis2D")
    saved = session.saved("/Game/Jump")
    assert [export.class_name for export in saved.children(saved.asset)] == ["InputTriggerHold"]
    assert saved.registry[0].tags["ValueType"] == "Axis2D"
    hold = {"type": "InputTriggerHold", "HoldTimeThreshold": 0.3, "bIsOneShot": True}
    assert session.query(jump, 'properties "Triggers"').values == {"t.Triggers[0]": hold}
    session.patch(jump, "append t.Triggers = InputModifierNegate", refused=INVALID)
    session.patch(jump, "append t.Triggers = InputTrigger", refused=INVALID)
    session.commit(jump, "reset t.Triggers", "reset t.ValueType")
    saved = session.saved("/Game/Jump")
    assert saved.children(saved.asset) == [] and saved.registry[0].tags["ValueType"] == "Boolean"


@needs_shared
@pytest.mark.parametrize(("project", "name"), [("ThermoForgeDemo", "IMC_Default"), ("HyperSlash", "IMC_Default")])
def test_mappings_appended_as_they_read_are_stored_as_the_editor_stored_them(session, project, name):
    def mappings(package):
        def whole(each):
            return (each.class_path, each.flags, each.properties.tags) if getattr(each, "package", None) else each.path

        stored = package.asset.properties.get("DefaultKeyMappings", package.asset.properties)["Mappings"]
        return [
            [
                (
                    tag.name,
                    tag.type,
                    [*map(whole, tag.value)] if isinstance(tag.value, list) else export_text(tag.value, tag.type),
                )
                for tag in each
            ]
            for each in stored
        ]

    copy = session(project)
    path = copy.query("target {domain: asset}", f'assets "{name}"').values[name]["path"].partition(".")[0]
    lines = copy.query(asset(path, CONTEXT), 'properties "Mappings"').text.splitlines()
    shown = [line.partition(" = ")[2] for line in lines if line.startswith("t.")]
    create(copy, "/Game/Keys", CONTEXT, "input_mapping_context")
    copy.commit(KEYS, *(f"append t.Mappings = {each}" for each in shown))
    assert len(shown) > 3 and mappings(copy.saved("/Game/Keys")) == mappings(copy.saved(path))


def test_only_data_assets_take_these_statements(demo_session):
    door = asset("/Game/Door/BP_Door", BLUEPRINT)
    assert "blueprint Domain" in str(demo_session.patch(door, "set t.X = 1", refused="capability.unsupported_query"))
    demo_session.query(door, "properties", refused="capability.unsupported_query")


@needs_shared
def test_user_structs_and_enums_can_be_read(corpus_session):
    session, seen = corpus_session("VRExpPluginExample"), set()
    for kind in (
        "/Script/Engine.UserDefinedEnum",
        "/Script/Engine.UserDefinedStruct",
        "/Script/CoreUObject.UserDefinedStruct",
    ):
        for found in session.query(
            "target {domain: asset}", "assets", f'where type = "{kind}"', "page limit 4"
        ).values.values():
            names = [each["name"] for each in session.query(asset(found["path"], kind), "properties").values.values()]
            package = session.saved(found["path"].partition(".")[0])
            if kind.endswith("Enum"):
                assert sorted(names) == sorted(
                    str(text) for _, text in package.asset.properties["DisplayNameMap"].items()
                )
            else:
                members = package.asset.properties["EditorData"].properties["VariablesDescriptions"]
                assert names == [each["FriendlyName"] for each in members]
            seen.add(kind[-4:])
    assert len(seen) == 2


@needs_shared
def test_the_real_data_assets_read_and_those_with_arrays_take_a_removal(corpus_session):
    removed = 0
    for project in ("MassAIExample", "FrontendUI"):
        session = corpus_session(project)
        for found in session.query(
            "target {domain: asset}", 'assets "DA_"', 'where name ~= "DA_"', "page limit 8"
        ).values.values():
            target = asset(found["path"], found["type"])
            if found["domains"] == ["asset"]:
                elements = [name for name in session.query(target, "properties").values if name.endswith("[0]")]
                for name in elements[:1]:
                    assert session.patch(target, f"remove {name}", dry_run=True).meta.diff["packages"]
                    removed += 1
    assert removed
