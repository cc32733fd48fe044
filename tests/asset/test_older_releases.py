"""New assets for 4.19 to 5.1, beside those that these releases saved."""

import pytest

from loomle_core.api import Package
from loomle_core.testing import Session, new_project
from tests.shared import CORPUS, census, needs_shared

KINDS = {
    "Actor": 'blueprint"',
    "Hero": 'blueprint", ParentClass: Character',
    "Child": 'blueprint", ParentClass: Hero',
    "Usable": 'interface"',
    "Tools": 'function_library"',
    "Menu": 'widget_blueprint"',
}
INPUT_KINDS = {"Jump": 'input_action"', "Keys": 'input_mapping_context"'}
FORMATS = {"4.25": (518, 0), "4.26": (522, 0), "4.27": (522, 0), "5.0": (522, 1004), "5.1": (522, 1008)}


def create(session, name, entry):
    session.commit(f'target {{domain: asset, path: "/Game/{name}"}}', f'create {{palette: "asset.{entry}}}')
    return session.saved(f"/Game/{name}")


@pytest.mark.parametrize("release", FORMATS)
def test_each_kind_is_created_in_the_releases_format(tmp_path, release):
    session = Session(new_project(tmp_path / "Game", engine=release))
    kinds = KINDS if release in ("4.25", "4.26") else KINDS | INPUT_KINDS
    assert {str(create(session, *kind).version) for kind in kinds.items()} == {release}
    tree = 'target {domain: asset, path: "/Game/Tree"}', 'create {palette: "asset.state_tree"}'
    session.patch(*tree, refused="validation.creation_invalid")


@pytest.mark.parametrize("release", ["4.19", "4.21", "4.22", "4.24"])
def test_before_4_25_only_plain_blueprints_are_created(tmp_path, release):
    session = Session(new_project(tmp_path / "Game", engine=release))
    made = [create(session, name, entry) for name, entry in KINDS.items() if name != "Menu"]
    assert {str(each.version) for each in made} == {release}
    assert made[0].find("Actor_C:DefaultSceneRoot").class_name == "ObjectProperty"
    is_marked = release < "4.22"  # as in the Editor's files, where the flag is both a tag and the tail
    assert {
        ("bLegacyGeneratedClassIsAuthoritative" in each.asset.properties, bool(each.asset.tail)) for each in made
    } == {(is_marked, is_marked)}
    menu = 'target {domain: asset, path: "/Game/Menu"}', 'create {palette: "asset.widget_blueprint"}'
    session.patch(*menu, refused="validation.engine_version_unknown")


@pytest.mark.parametrize(("release", "trees"), [("4.25", [True]), ("4.26", [False, False])])
def test_in_4_25_widgets_are_for_the_editor_only_and_the_class_has_no_tree(tmp_path, release, trees):
    session = Session(new_project(tmp_path / "Game", engine=release))
    create(session, "Menu", KINDS["Menu"])
    session.commit(session.target("widget", asset="/Game/Menu"), 'B = {palette: "widget.class:Button"}', "add B")
    exports = session.saved("/Game/Menu").exports
    assert [each.entry.not_for_client for each in exports if each.class_name == "WidgetTree"] == trees
    assert {each.entry.not_for_client for each in exports if each.class_name == "Button"} == {trees[0]}


@pytest.mark.parametrize(("release", "count"), [("4.25", 0), ("4.26", 2)])
def test_the_actors_of_a_new_map_have_guids_from_4_26(tmp_path, release, count):
    saved = create(Session(new_project(tmp_path / "Game", engine=release)), "Map", 'level"')
    assert sum("ActorGuid" in each.properties for each in saved.exports) == count


@pytest.mark.parametrize("release", ["4.27", "5.0"])
def test_a_mapping_before_5_1_has_only_members_that_real_ones_have(tmp_path, release):
    session = Session(new_project(tmp_path / "Game", engine=release))
    assert "ValueType" not in create(session, "Jump", INPUT_KINDS["Jump"]).registry[0].tags
    saved = create(session, "Keys", INPUT_KINDS["Keys"] + ', Mappings: [{Action: "/Game/Jump", Key: SpaceBar}]')
    names = {tag.name for tag in saved.asset.properties["Mappings"][0]}
    of_5_0 = {"bIsPlayerMappable", "PlayerMappableOptions"} if release == "5.0" else set()
    assert {"Action", "Key"} <= names <= {"Action", "Key", "Triggers", "Modifiers", *of_5_0}


def records(package):
    return [
        (
            each.class_path,
            {
                name: text.partition("'")[0] if "'" in text else ""
                for name, text in each.tags.items()
                if "Class" in name
            },
        )
        for each in package.registry
    ]


@needs_shared
@pytest.mark.parametrize("release", FORMATS)
def test_versions_and_registry_are_those_of_the_editors_blueprints(tmp_path, release):
    versions = FORMATS[release]
    rows = (row for row in census() if (row["ue4"], row["ue5"]) == versions and row["class"] == "Blueprint")
    real = [
        each
        for row in rows
        if str((each := Package.from_bytes((CORPUS / row["path"]).read_bytes(), "/Game/X")).version) == release
    ]
    ours = create(Session(new_project(tmp_path / "Game", engine=release)), "Actor", KINDS["Actor"])
    assert set(ours.version.custom.items()) <= {item for each in real for item in each.version.custom.items()}
    assert records(ours) in map(records, real)
    assert [set(each.tags) for each in ours.registry] in [
        [set(record.tags) - {"FiBData"} for record in each.registry] for each in real
    ]
