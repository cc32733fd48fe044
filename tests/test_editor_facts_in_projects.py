"""Derived values, tails and repairs, used in projects of several releases. Expected values are those of real files."""

import pytest

from loomle_core.api import Guid, Opaque, Package
from loomle_core.execution.checking import check_packages
from loomle_core.package.property_types import byte_enum
from tests.asset.making import BLUEPRINT, STATE_TREE, WIDGET, create, empty_project
from tests.execution.test_dependent_edits import loomle
from tests.shared import needs_shared
from tests.statetree import trees

RENDERING = Guid.parse("12F88B9F88754AFCA67CD90C383ABD29")
THING, TREE = "/Game/BP_Thing", "/Game/ST_Tree"
SPRINT = "/Game/AbilitySystem/GameplayAbilities/Sprint/GE_Sprint_Active"


def new_blueprint(folder, release="5.6", fields=""):
    session = empty_project(folder, release)
    create(session, THING, BLUEPRINT, "blueprint", fields)
    return session, session.target("blueprint", asset=THING)


def component(cls):
    return f'C = {{palette: "blueprint.component:{cls}"}}', "add C"


def named(package, name):
    return next(each for each in package.exports if each.name == name)


def tail_of(export):
    source = export.package.source
    return source.raw(export)[source.read_properties(export).tail_start :]


def class_of(session, package):
    return session.target("class", path=f"{package}.{package.rpartition('/')[2]}_C")


@pytest.mark.parametrize(
    ("release", "number", "way"),
    [("5.2", 45, "patch"), ("5.3", 47, "text"), ("5.4", 48, "command"), ("5.8", 49, "patch")],
)
def test_a_bare_save_mends_a_light_without_its_version(tmp_path, release, number, way):
    session, thing = new_blueprint(tmp_path, release)
    session.commit(thing, *component("PointLightComponent"))
    faulty, file = session.saved(THING), tmp_path / "Content/BP_Thing.uasset"
    assert faulty.version.custom[RENDERING] == number
    faulty.version = faulty.version._listing({key: n for key, n in faulty.version.custom.items() if key != RENDERING})
    file.write_bytes(before := faulty.to_bytes())
    assert [each.code for each in session.findings(THING)] == ["package.custom_version_missing"]
    session.patch(thing, "save", dry_run=True)
    assert file.read_bytes() == before
    if way == "command":
        loomle(session, "save", THING)
    else:
        session.patch(thing, *["compile"] * (way == "text"), "save")
    assert session.saved(THING).version.custom[RENDERING] == number
    assert "save: already clean" in session.patch(thing, "save").comments
    loomle(session, "undo")
    assert file.read_bytes() == before


def test_post_process_settings_bring_the_rendering_version(tmp_path):
    session, thing = new_blueprint(tmp_path, "5.3")
    session.commit(thing, *component("CameraComponent"))
    saved = session.saved(THING)
    assert RENDERING not in saved.version.custom
    camera = next(each for each in saved.exports if each.properties.get("InternalVariableName") == "C")
    session.commit(thing, f"set @{camera.properties['VariableGuid']}.PostProcessSettings.BloomIntensity = 2")
    assert session.saved(THING).version.custom[RENDERING] == 47


@needs_shared
def test_a_cue_tag_brings_its_name_and_registry_tag(session):
    session, cue = session("NarximGASExample"), "/Game/GameplayCueNotifies/GC_Healing"
    session.commit(class_of(session, cue), 'set t.GameplayCueTag = "GameplayCue.Bleeding"')
    ours, theirs = session.saved(cue), session.saved("/Game/GameplayCueNotifies/GC_Bleeding")
    tags = [named(each, f"Default__{each.asset.name}_C").properties.tag("GameplayCueName") for each in (ours, theirs)]
    assert tags[0] == tags[1]
    for our, their in zip(ours.registry, theirs.registry, strict=True):
        assert our.tags.get("GameplayCueName") == their.tags.get("GameplayCueName")
    with pytest.raises(AssertionError, match="set `GameplayCueTag`"):
        session.patch(class_of(session, cue), 'set t.GameplayCueName = "GameplayCue.Healing"')


@needs_shared
def test_an_effects_tags_are_set_on_its_component(session):
    session = session("NarximGASExample")
    effect = class_of(session, SPRINT)
    with pytest.raises(AssertionError, match="TargetTagsGameplayEffectComponent"):
        session.patch(effect, 'set t.InheritableOwnedTagsContainer.Added = ["GameplayCue.Healing"]')
    held = named(session.saved(SPRINT), "Default__GE_Sprint_Active_C").properties["GEComponents"]
    at = next(at for at, each in enumerate(held) if each.class_name == "TargetTagsGameplayEffectComponent")
    session.commit(effect, f'set t.GEComponents[{at}].InheritableGrantedTagsContainer.Added = ["GameplayCue.Healing"]')
    tags = named(session.saved(SPRINT), held[at].name).properties["InheritableGrantedTagsContainer"]
    assert [(tag.name, list(tag.value)) for tag in tags] == [
        ("CombinedTags", ["GameplayCue.Healing"]),
        ("Added", ["GameplayCue.Healing"]),
    ]


@needs_shared
def test_a_new_effect_has_the_data_version_of_a_real_one(session):
    session = session("NarximGASExample")
    ours = create(session, "/Game/GE_New", BLUEPRINT, "blueprint", "ParentClass: GameplayEffect")
    theirs = named(session.saved(SPRINT), "Default__GE_Sprint_Active_C").properties.tag("DataVersion")
    assert named(ours, "Default__GE_New_C").properties.tag("DataVersion") == theirs


@pytest.mark.parametrize("release", ["5.3", "5.6"])
def test_a_texture_brings_its_brushs_size_and_type(tmp_path, release):
    session = empty_project(tmp_path, release)
    texture = Package.new("/Game/T_Icon", tuple(map(int, release.split("."))))
    texture.add_export("T_Icon", "/Script/Engine.Texture2D", flags=0xB).entry.is_asset = True
    record = create(session, "/Game/WBP", WIDGET, "widget_blueprint").registry[0]
    texture.registry.append(type(record)("T_Icon", "/Script/Engine.Texture2D", {"Dimensions": "128x64"}))
    (tmp_path / "Content/T_Icon.uasset").write_bytes(texture.to_bytes())
    lines = 'Icon = {palette: "widget.class:Image"}', "add Icon", 'set Icon.Brush.ResourceObject = "/Game/T_Icon"'
    session.commit(session.target("widget", asset="/Game/WBP"), *lines)
    brush = named(session.saved("/Game/WBP"), "Icon").properties["Brush"]
    assert [tag.name for tag in brush] == ["ImageType"] * (release == "5.6") + ["ImageSize", "ResourceObject"]
    assert [tag.value for tag in brush["ImageSize"]] == [128, 64]
    if release == "5.6":
        assert brush.tag("ImageType").type == byte_enum("/Script/SlateCore.ESlateBrushImageType")


@pytest.mark.parametrize(
    ("release", "number", "enum"), [("5.6", 18, "EGenericAICheck"), ("5.8", 19, "EComparisonOperator")]
)
def test_a_state_tree_has_its_releases_version_and_operator(tmp_path, release, number, enum):
    session = empty_project(tmp_path, release)
    trees.create(session, TREE)
    line = trees.add("c", trees.node("StateTreeCompareIntCondition"), "to t.Root.EnterConditions")
    session.commit(trees.target(TREE), line, "set c.Node.Operator = Less")
    saved = session.saved(TREE)
    assert saved.version.custom[Guid.parse("28E21331501F47238110FA64EA10DA1E")] == number
    root = next(each for each in saved.exports if each.class_name == "StateTreeState")
    tag = root.properties["EnterConditions"][0]["Node"].value.tag("Operator")
    assert (tag.value, tag.type.type_name) == (f"{enum}::Less", enum)


@pytest.mark.parametrize(("release", "severity"), [("5.4", "error"), ("5.6", "warning")])
def test_every_save_tells_of_an_uncompiled_tree(tmp_path, release, severity):
    session, note = empty_project(tmp_path, release), f"{severity}: {TREE}: The StateTree is not compiled"
    assert create(session, TREE, STATE_TREE, "state_tree", "Schema: StateTreeComponentSchema")
    assert note in session.commit(trees.target(TREE), "set t.Root.Name = Top").text
    session.patch(trees.target(TREE), "set t.Top.Name = Root")
    assert note in loomle(session, "save").stdout
    with session.workspace() as workspace:
        ((_, found),) = check_packages(workspace, session.executor.registry.checks, [TREE])
    assert [(each.code, each.severity) for each in found] == [("state_tree.uncompiled", severity)]


@pytest.mark.parametrize(
    ("release", "place"), [("5.2", "local_variable"), ("5.6", "variable"), ("5.6", "local_variable")]
)
@pytest.mark.parametrize("type", ["class<Actor>", "softclass<Actor>", "softclass<Actor>[]"])
def test_an_asset_in_a_default_value_is_a_dependency(tmp_path, release, place, type):
    session, thing = new_blueprint(tmp_path, release)
    create(session, "/Game/BP_Other", BLUEPRINT, "blueprint")
    value = '"/Game/BP_Other.BP_Other_C"'
    session.commit(
        thing,
        'F = {palette: "blueprint.graph.function"}',
        "add F",
        f'V = {{palette: "blueprint.{place}", type: "{type}"}}',
        "add V to F" if place == "local_variable" else "add V",
        f"set V.DefaultValue = {f'[{value}]' if '[' in type else value}",
    )
    session.commit(thing, *component("SceneComponent"))
    with session.reopened().workspace() as workspace:
        assert ("/Game/BP_Other", "soft" not in type, "soft" in type) in workspace.dependencies(THING)


@pytest.mark.parametrize(
    ("node", "is_soft"),
    [
        ('"call:LoadClassAsset_Blocking", AssetClass: "/Game/BP_Other.BP_Other_C"', True),
        ('"make:ButtonStyle", Normal: "(ResourceObject=/Game/BP_Other.BP_Other)"', False),
    ],
)
def test_an_asset_in_a_pin_s_text_is_a_dependency(tmp_path, node, is_soft):
    session = empty_project(tmp_path)
    for path in (THING, "/Game/BP_Other"):
        session.send(
            f't = target {{domain: asset, path: "{path}"}}\npatch t\ncreate {{palette: "asset.blueprint"}}\nsave'
        )
    session.commit(session.target("graph", asset=THING, name="EventGraph"), f"n = {{palette: {node}}}", "add n")
    session.commit(session.target("blueprint", asset=THING), *component("SceneComponent"))
    with session.reopened().workspace() as workspace:
        assert ("/Game/BP_Other", not is_soft, is_soft) in workspace.dependencies(THING)


def test_a_new_file_keeps_its_names_sorted_through_its_patches(tmp_path):
    session = empty_project(tmp_path)
    session.send(f't = target {{domain: asset, path: "{THING}"}}\npatch t\ncreate {{palette: "asset.blueprint"}}')
    thing = session.target("blueprint", asset=THING)
    session.patch(thing, *component("BoxComponent"))
    session.commit(thing, 'Aa = {palette: "blueprint.variable", type: "int"}', "add Aa")
    names = session.saved(THING).source.name_entries
    assert "Aa" in names and names == sorted(names, key=str.lower)


HEADER = """
UCLASS(meta=(BlueprintSpawnableComponent))
class EMPTY_API UFuelComponent : public USceneComponent
{
    GENERATED_BODY()
    %s
};
"""


def with_header(folder, body):
    (source := folder / "Source/Empty").mkdir(parents=True)
    (source / "Empty.Build.cs").write_text("")
    (source / "FuelComponent.h").write_text(HEADER % body)
    return new_blueprint(folder)


def test_a_header_without_serialize_supplies_its_parents_tail(tmp_path):
    session, thing = with_header(tmp_path, "// Serialize(Ar) is not overridden")
    session.commit(thing, *component("FuelComponent"))
    assert tail_of(named(session.saved(THING), "C_GEN_VARIABLE")) == bytes(4)


@pytest.mark.parametrize("tail", [bytes(12), bytes(4) + b"data"])
def test_a_class_that_serializes_needs_an_empty_sample_in_the_project(tmp_path, tail):
    session, thing = with_header(tmp_path, "virtual void Serialize(FArchive& Ar) override;")
    refusal = session.patch(thing, *component("FuelComponent"), refused="capability.operation_unavailable")
    assert "Add one to any asset in the Editor" in repr(refusal)
    sample = Package.new("/Game/Sample", (5, 6))
    sample.add_export("Sample", "/Script/Empty.FuelComponent", flags=0xB).tail = Opaque(tail)
    (tmp_path / "Content/Sample.uasset").write_bytes(sample.to_bytes())
    session = session.reopened()
    if any(tail):
        session.patch(thing, *component("FuelComponent"), refused="capability.operation_unavailable")
    else:
        session.commit(thing, *component("FuelComponent"))
        assert tail_of(named(session.saved(THING), "C_GEN_VARIABLE")) == tail
