"""Seeded edits of real maps pass every structural check, and their inverses bring the actors back."""

import random

import pytest

from tests.level.real_maps import SAMPLES, actors_in, alone, contents_of, first_difference, load, target, whole_map
from tests.shared import CORPUS, FULL, needs_shared

pytestmark = needs_shared
KINDS = ["Cube", "PointLight", "SpotLight", "CameraActor", "TextRenderActor", "Actor", "TriggerBox", "PlayerStart"]


def snapshot(session):
    files = (each for each in (session.root / "Content").rglob("*.u*"))
    return {name: contents_of(actor, ()) for file in files for name, actor in actors_in(load(file)).items()}


def edits_and_inverses(chance, actors, can_place):
    """`actors` are static meshes that hang from nothing."""
    for at in range(6):
        actor, new = chance.choice(actors) if actors else None, f"New{at}"
        point = [chance.randint(-5000, 5000) for _ in range(3)]
        if can_place:
            entry = f'{new} = {{palette: "level.actor:{chance.choice(KINDS)}", location: {point}, Mobility: Movable}}'
            parent = [f"set {new}.parent = @{actor['id']}"] if actor and "scale" not in actor else []
            yield [entry, f"add {new}", *parent], [f"remove t.{new}"]
        if actor:
            actors.remove(actor)
            ref, start = f"@{actor['id']}", actor["Transform"]
            yield [f'invoke {ref} Duplicate(label: "Copy{at}", location: {point})'], [f"remove t.Copy{at}"]
            yield [f'set {ref}.ActorLabel = "Ünï{at}"'], [f'set {ref}.ActorLabel = "{actor["ActorLabel"]}"']
            yield [f"set {ref}.location = {point}"], [f"set {ref}.location = {start}"]
            yield (
                [f'Box{at} = {{palette: "level.component:BoxComponent"}}', f"add Box{at} to {ref}"],
                [f"remove {ref}.Box{at}"],
            )


def edit_and_restore(session, name, seed, can_place=True):
    before, chance = snapshot(session), random.Random(seed)
    found = session.query(target(name), "actors", 'where class = "StaticMeshActor"', "page limit 30").tagged("actor")
    actors = [each for each in found.values() if "parent" not in each and "ActorLabel" in before[each["Name"]][""]]
    for each in actors:
        stored = before[each["Name"]][".StaticMeshComponent0"].get("RelativeLocation", {})
        each["Transform"] = list(stored.values()) or [0, 0, 0]
    steps = list(edits_and_inverses(chance, actors, can_place))
    session.commit(target(name), *(line for lines, _ in steps for line in lines))
    assert len(snapshot(session)) > len(before)
    # Not in reverse, so that removals leave holes among the exports.
    session.commit(target(name), *(line for _, lines in steps for line in lines))
    after = snapshot(session)
    assert after.keys() == before.keys()
    assert {first_difference(after[key], before[key]) for key in before} == {None}


def test_classic_maps(tmp_path):
    files = [*SAMPLES.glob("level/*/**/*.umap"), *CORPUS.glob("projects/**/*.umap")]
    files = [each for each in sorted(files) if each.stem != "before"][:: 1 if FULL else 16]
    done, failures = 0, []
    for at, file in enumerate(files):
        package = load(file)
        level = next(iter(package.exports_of("Level".__eq__)), None)
        if level and not level.properties.get("bUseExternalActors") and not package.why_unwritable():
            done += 1
            try:
                edit_and_restore(*alone(tmp_path / str(at), file), seed=at)
            except AssertionError as error:
                failures.append((str(file)[-50:], str(error).partition("ERROR")[2][:250] or str(error)[:250]))
    print(f"{done - len(failures)} of {done} maps", *failures, sep="\n")
    assert done and not failures


@pytest.mark.parametrize(
    "sample", ["InstanceMap", "Lvl_ThirdPerson", *["Lvl_Desert", "Map_Example", "L_Als_Grid"] * FULL]
)
def test_maps_with_a_file_for_each_actor(tmp_path, sample):
    session, name = whole_map(tmp_path / "Game", sample)
    own = session.saved(name).to_bytes()
    edit_and_restore(session, name, seed=1)
    assert session.saved(name).to_bytes() == own
