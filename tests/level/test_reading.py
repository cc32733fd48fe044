"""Real maps list the actors that their files hold, and break no invariant."""

from base64 import b64decode

import pytest

from loomle_core.api import uasset
from loomle_core.testing import Session
from loomle_level.checks import check_level
from loomle_level.model import descriptors
from loomle_level.model.external_files import ACTORS
from tests.level.real_maps import SAMPLES, actors_in, alone, is_builder_brush, load, target, whole_map
from tests.shared import CORPUS, FULL, needs_shared

WHOLE_MAPS = ["InstanceMap", "L_Als_Grid", "Lvl_Desert", "Lvl_ThirdPerson", "Map_Example"]


def listed(session, name):
    pages = session.pages(target(name), "actors", "page limit 200")
    return sorted(each["Name"] for page in pages for each in page.tagged("actor").values())


def expected(file):
    found = actors_in(load(file))
    return [name for name, each in found.items() if not is_builder_brush(each)]


def actor_files():
    files = [*CORPUS.glob("**/__ExternalActors__/**/*.uasset"), *SAMPLES.glob("external-actors/[ps]*/**/*.uasset")]
    return sorted(files)[:: 1 if FULL else 5]


@needs_shared
def test_every_map_lists_its_actors_and_keeps_the_invariants(tmp_path):
    files, wrong = sorted(CORPUS.rglob("*.umap"))[:: 1 if FULL else 8], []
    files = [each for each in files if load(each).asset.class_name != "ObjectRedirector"]
    for at, file in enumerate(files):
        project = next((each for each in file.parents if list(each.glob("*.uproject"))), None)
        session = project and Session(project)
        name = session and session.project.mounts.package_of(file)
        external = []
        if name:
            content = next(each for each in file.parents if each.name == "Content")
            folder = content / ACTORS / file.relative_to(content).with_suffix("")
            external = [actor for each in folder.glob("*/*/*.uasset") for actor in actors_in(load(each))]
        else:
            session, name = alone(tmp_path / str(at), file)
        errors = [each for each in check_level(None, load(file)) if each.severity == "error"]
        if errors or listed(session, name) != sorted([*expected(file), *external]):
            wrong.append((str(file), errors[:1], set(listed(session, name)) ^ {*expected(file), *external}))
    print(f"{len(files) - len(wrong)} of {len(files)} maps")
    assert files and wrong == []


@pytest.mark.parametrize("sample", WHOLE_MAPS)
@needs_shared
def test_a_map_lists_the_actors_of_its_external_files(tmp_path, sample):
    session, name = whole_map(tmp_path / "Game", sample)
    files = list((session.root / "Content" / ACTORS).rglob("*.uasset"))
    external = [actor for each in files for actor in actors_in(load(each))]
    assert len(external) == len(files)
    assert listed(session, name) == sorted([*expected(session.project.mounts.file_of(name)), *external])


@needs_shared
def test_descriptors_are_rewritten_exactly_and_agree_with_their_actors():
    files, unread = actor_files(), 0
    for file in files:
        package = load(file)
        assert [each for each in check_level(None, package) if each.severity == "error"] == [], file
        if text := package.registry and package.registry[0].tags.get(descriptors.TAG):
            found = descriptors.read_descriptor(text, package.version.engine)
            unread += found is None
            assert found is None or b64decode(descriptors.descriptor_text(found)) == b64decode(text), file
    print(f"{len(files)} actor files, {unread} with a descriptor of unknown layout")
    assert unread <= len(files) // 50


@needs_shared
def test_a_new_file_is_named_as_the_editor_names_it():
    content = SAMPLES / "external-actors/maps/Lvl_Desert/Content"
    files = sorted((content / ACTORS).rglob("*.uasset"))
    paths = [load(each).registry[0].name for each in files]
    names = [uasset.external_package(path.partition(".")[0], ACTORS, path).rpartition("/")[2] for path in paths]
    assert files and names == [each.stem for each in files]


@needs_shared
def test_a_smart_object_collections_map_of_paths_is_decoded():
    package = load(SAMPLES / "level/pairs/5.0_SingleEntityTest_1/before.umap")
    (stored,) = (each.properties for each in package.exports_of("SmartObjectCollection".__eq__))
    found = [(key["ID"], path) for key, path in stored["RegisteredIdToObjectMap"].pairs]
    assert found == [(each["Handle"]["ID"], each["Path"]) for each in stored["CollectionEntries"]] != []


def test_the_palette_offers_what_fits_its_destination(arena):
    arena.place(Door='BP_Door"')

    def offered(place):
        found = arena.session.query(arena.target, f'palette entries "pointlight" {place}').values.values()
        return {each["palette"] for each in found}

    actor, component = "level.actor:PointLight", "level.component:PointLightComponent"
    assert offered("to t.Actors") == {actor} and offered("to t.Door.Components") == {component}
    assert offered("") == {actor, component}


def test_a_summary_counts_components(arena):
    arena.place(Door='BP_Door"', Crate='Cube"')
    counts = arena.session.query(arena.target, "summary").values
    assert [counts[f"t.{source}ComponentCount"] for source in ("native", "scs", "instance")] == [1, 4, 0]


@pytest.mark.parametrize("line", ["properties of t.Gone", "properties of t.Door.Gone", "components of t.Door.Gone"])
def test_a_path_that_leads_nowhere_is_not_answered_for_its_start(arena, line):
    arena.place(Door='BP_Door"')
    assert "`Gone`" in repr(arena.session.query(arena.target, line, refused="resolution.object_not_found"))
