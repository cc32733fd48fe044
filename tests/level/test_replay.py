"""Edits that people made in the Editor, made again through SAL. Run with -s for each miss and its cause."""

import math
import re
import shutil
import struct

from loomle_core.api import Package
from loomle_core.testing import Session, copy_project
from loomle_level.edits.session import descriptor_in
from tests.level import stand_ins
from tests.level.history import CLONES, Revision
from tests.level.real_maps import SAMPLES, alone, contents_of, first_difference, load, project_with, sample_rows
from tests.level.replaying import (
    MASKS,
    Miss,
    authored,
    compare,
    current,
    is_self_made,
    mobility_resets,
    place,
    reference,
    send,
    statements,
)
from tests.shared import CORPUS, FULL, needs_shared

pytestmark = needs_shared
NATIVE = (
    "StaticMeshActor SkeletalMeshActor PointLight SpotLight DirectionalLight SkyLight SkyAtmosphere VolumetricCloud"
)
NATIVE += " ExponentialHeightFog PlayerStart CameraActor TextRenderActor TargetPoint AmbientSound TriggerBox Actor"
NATIVE += " RectLight DecalActor Emitter NiagaraActor TriggerSphere SceneCapture2D CineCameraActor LevelSequenceActor"
NATIVE += " SphereReflectionCapture BoxReflectionCapture"


def report(title, outcomes):
    """An outcome is the cause of a miss, or else whether the masks for what no writer could know were needed."""
    misses = {name: miss for name, miss in outcomes.items() if isinstance(miss, str)}
    masked, hits = [name for name, each in outcomes.items() if each is True], len(outcomes) - len(misses)
    print(f"\n{title}: {hits} of {len(outcomes)}, or {hits - len(masked)} without the masks that these need: {masked}")
    for name, miss in misses.items():
        print(f"  {name}: {miss}")
    return misses


def outcome(replay, *arguments):
    try:
        return replay(*arguments)
    except Miss as miss:
        return str(miss)


def make_project(session, pair, old, new):
    """Give the map the rest of its project as the commit left it, moving the Blueprints that the commit moved."""
    repository, commit, _ = sample_rows()[pair.relative_to(SAMPLES).as_posix()]
    before, after = (Revision(repository, commit + suffix) if CLONES else None for suffix in ("^", ""))
    actors, root = [*old.values(), *new.values()], session.root
    if after:
        after.write_sources(root)
    stand_ins.add_plugins(session, new.values())
    stand_ins.add_sources(session, actors)
    changed = [(old[key], new[key]) for key in old if key in new and old[key].class_path != new[key].class_path]
    for was, now in {was.class_path: (was, now) for was, now in changed}.values():
        source, place = (each.class_path.partition(".")[0] for each in (was, now))
        if before:
            before.write_packages(root, [source])
        stand_ins.add_blueprints(session, [was])
        if after.has_moved(before, source, place) if after else was.class_name == now.class_name:
            session.patch(f'target {{domain: asset, path: "{source}"}}', f'rename to "{place}"', save=True)
            session.project.mounts.file_of(place).unlink()  # its content is the commit's too
    if after:
        after.write_packages(root, [path.partition(".")[0] for path in stand_ins.named_by(new.values())])
    stand_ins.add_blueprints(session, list(new.values()))
    stand_ins.add_assets(session, new.values())
    return after


def follow_classes(session, name, now, new):
    """For the actors whose class the commit replaced or gave other components."""

    def parts(actor):
        inside = actor.package.children(actor)
        return {
            (it.name, it.class_path) for it in inside if it.flags & 0x40000 or "UCSSerializationIndex" in it.properties
        }

    lines = []
    for key in now.keys() & new.keys():
        if now[key].class_path != new[key].class_path:
            lines.append(f'invoke {reference(now[key])} ReplaceWith(type: "{new[key].class_path}")')
        elif parts(now[key]) != parts(new[key]):
            lines.append(f"invoke {reference(now[key])} Reconstruct()")
    send(session, name, sorted(lines))


def replay_map(folder, pair):
    session, name = alone(folder, pair / "before.umap")
    both = current(session, name), authored(load(pair / "after.umap"))
    old, new = ({key: each for key, each in side.items() if not is_self_made(each)} for side in both)
    make_project(session, pair, old, new)
    gone = [old[key] for key in old if key not in new]
    send(session, name, [f"remove {reference(each)}" for each in gone])
    follow_classes(session, name, current(session, name), new)
    made = current(session, name)
    added = [key for key in new if key not in made and "ParentComponent" not in new[key].properties]
    names = {key: key for key in new} | dict(zip(added, place(session, name, [new[key] for key in added]), strict=True))
    now = current(session, name)
    if differing := {key for key, each in now.items() if not is_self_made(each)} ^ set(names.values()):
        raise Miss(f"only one of the maps has {sorted(differing)}")
    edits = (statements(reference(now[ours]), now[ours], new[key]) for key, ours in sorted(names.items()))
    send(session, name, [line for lines in edits for line in lines])
    now = current(session, name)
    needs_masks = [compare(now[ours], new[key]) for key, ours in sorted(names.items())]
    return any(needs_masks) or len(now) != len(both[1])


def box_of(descriptor):
    stored = descriptor.bounds[:48] if descriptor.release == (5, 5) else descriptor.bounds[-48:]
    return struct.unpack("<6d", stored.rjust(48, b"\0"))


def replay_actor(folder, pair):
    """The pair has no map, so an empty partitioned one stands in."""
    before, after = (load(pair / f"{side}.uasset") for side in ("before", "after"))
    name = before.registry[0].name.partition(".")[0]
    if not name.startswith("/Game/"):
        name = f"/Game/{name.split('/', 2)[2]}"
    file_name = sample_rows()[pair.relative_to(SAMPLES).as_posix()][2].removesuffix(".uasset")
    file_name = f"/Game/__ExternalActors__/{name[6:]}/{'/'.join(file_name.split('/')[-3:])}"
    session = project_with(folder, before.version.engine, {file_name: pair / "before.uasset"})
    host = load(SAMPLES / "level/pairs/5.2_TestMap_1/after.umap")
    host.rename(name)
    host.asset.name = name.rpartition("/")[2]
    file = session.project.mounts.new_file(name, ".umap")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(host.to_bytes())
    ((key, old),), (new,) = authored(before).items(), authored(after).values()
    revision, folders = make_project(session, pair, {key: old}, {key: new}), {}
    if (guid := new.properties.get("FolderGuid")) != old.properties.get("FolderGuid"):
        folders[guid] = old.properties["FolderPath"]  # these commits turned folders into objects
        if revision:
            revision.write_folders(folder, name)
        else:
            stand_ins.add_folder(session, name, guid, folders[guid])

    def read():
        with session.workspace() as workspace:
            return workspace.read(file_name)

    follow_classes(session, name, authored(read()), {key: new})
    send(session, name, statements(reference(old), authored(read())[key], new, folders))
    ours = read()
    needs_masks = compare(authored(ours)[key], new)
    if [each.class_path for each in ours.registry] != [each.class_path for each in after.registry]:
        raise Miss("the class in the registry")
    mine, real = descriptor_in(ours), descriptor_in(after)
    for member in ("classes", "label", "tags", "folder", "parent", "references"):
        if getattr(mine, member) != getattr(real, member):
            raise Miss(f"the descriptor's {member}")
    if mine.placement and math.dist(mine.placement, real.placement) > 0.01:
        raise Miss("the descriptor's transform")
    if mine.release < (5, 6) and math.dist(box_of(mine), box_of(real)) > 0.1:
        raise Miss(f"the descriptor's bounds are {box_of(mine)}, not {box_of(real)}")
    return needs_masks


def test_pairs_replay(tmp_path, monkeypatch):
    """A map may have been saved with a Blueprint that was never committed, so a miss in its clone gets stand-ins."""
    outcomes = {}
    for kind, replay in (("level", replay_map), ("external-actors", replay_actor)):
        for pair in sorted((SAMPLES / kind / "pairs").iterdir())[:: 1 if FULL else 4]:
            outcomes[pair.name] = outcome(replay, tmp_path / pair.name, pair)
            if CLONES and isinstance(outcomes[pair.name], str):
                with monkeypatch.context() as patched:
                    patched.setitem(globals(), "CLONES", None)
                    again = outcome(replay, tmp_path / "again" / pair.name, pair)
                if not isinstance(again, str):
                    print(f"\n{pair.name} replays only with stand-ins")
                    outcomes[pair.name] = again
    assert len(report("pairs", outcomes)) <= len(outcomes) * (0.15 if FULL and CLONES else 0.19 if FULL else 0.3)


def skeleton(actor):
    """Each component's class, flags, parent and origin, and the actor's pointers to them."""
    kept = ("(class)", "(flags)", "AttachParent", "AttachSocketName", "CreationMethod")
    return {
        path: {name: value for name, value in tags.items() if name in kept or (not path and "own." in str(value))}
        for path, tags in contents_of(actor).items()
    }


def remove_unless_used(session, name, real):
    """One that is in use may not be removed, so it stays, and the new one is placed beside it."""
    try:
        send(session, name, [f"remove {reference(real)}"])
    except Miss as miss:
        if not str(miss).startswith("validation.object_in_use"):
            raise
        return True
    return False


def child_actors(actor):
    inside = sorted(actor.package.children(actor), key=lambda each: each.name)
    return [child for each in inside if (child := each.properties.get("ChildActor"))]


def dead_handlers(session, actor):
    """Of the Blueprint events that its components are bound to, those that were since deleted from the Blueprint."""
    bound = set(re.findall(r"BndEvt__[^']+", str(contents_of(actor))))
    path = actor.class_path
    while bound and not path.startswith("/Script/"):
        package = session.saved(path.partition(".")[0])
        bound -= {each.name for each in package.exports}
        path = package.find(path).super.path
    return bound


def place_again(session, name, real):
    """Returns what differs in the objects alone, and once the real one's values are set, and whether it is in use."""
    shape, is_used = "not placed", False
    try:
        stand_ins.add_plugins(session, [real])
        is_used = remove_unless_used(session, name, real)
        (key,) = place(session, name, [real])
        ours = current(session, name)[key]
        shape = first_difference(skeleton(ours), skeleton(real))
        stand_ins.add_assets(session, [real])
        send(session, name, statements(reference(ours), ours, real))
        ours = current(session, name)[key]
        send(session, name, mobility_resets(reference(ours), ours, real))
        ours, masks = current(session, name)[key], {"ActorLabel"} - {tag.name for tag in real.properties}
        needs_masks = [compare(ours, real, MASKS | masks, dead_handlers(session, real))]
        for mine, theirs in zip(*map(child_actors, (ours, real)), strict=True):
            needs_masks.append(compare(mine, theirs, MASKS | {"ActorLabel"}))
        return shape, any(needs_masks), is_used
    except Miss as miss:
        return str(miss) if shape == "not placed" else shape, str(miss), is_used
    finally:
        send(session, name, ["discard"])


def test_a_real_actor_that_is_placed_again_has_the_same_exports(tmp_path):
    """The first actor of each kind that is attached to nothing, in each project. One in use gives way to the next."""
    outcomes = {}
    for source in sorted((CORPUS / "projects").iterdir())[:: 1 if FULL else 6]:
        files = [each for each in sorted(source.rglob("*.umap")) if not load(each).why_unwritable()]
        session = Session(copy_project(source, tmp_path / source.name)) if files else None
        for file in files:
            name = session.project.mounts.package_of(session.root / file.relative_to(source))
            package = Package.from_bytes(file.read_bytes(), name)
            if package.asset.class_name != "World" or package.asset.tail.level.properties.get("bUseExternalActors"):
                continue
            for real in authored(package).values():
                root, home = real.properties.get("RootComponent"), real.class_path.partition(".")[0]
                with session.workspace() as workspace:
                    is_offered = real.class_name in NATIVE.split() or workspace.exists(home)
                key = f"{source.name} {real.class_name}"
                is_open = key not in outcomes or outcomes[key][2]
                if is_offered and is_open and root and "AttachParent" not in root.properties:
                    outcomes[key] = place_again(session, name, real)
        shutil.rmtree(tmp_path / source.name, ignore_errors=True)
    other_objects = report("kinds with the same objects", {key: each[0] for key, each in outcomes.items()})
    other_values = report("kinds with the same values too", {key: each[1] for key, each in outcomes.items()})
    print(sum(is_used for _, _, is_used in outcomes.values()), "are in use")
    assert len(other_objects | other_values) <= len(outcomes) * (0.05 if FULL else 0.2)
