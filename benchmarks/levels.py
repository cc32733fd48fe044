"""Placing 1,000 actors, and listing a large partitioned map, in CPU time: `python -m benchmarks.levels [ACTORS]`."""

import sys
import tempfile
import time
from pathlib import Path

from loomle_core.api import Guid
from loomle_core.testing import Session, new_project
from loomle_level.model.external_files import ACTORS
from tests.level.real_maps import actors_in, load, target, whole_map


def timed(title, work):
    start = time.process_time()
    work()
    print(f"{title}: {(time.process_time() - start) * 1000:.0f} ms", flush=True)


def placing(folder):
    session, name = Session(new_project(folder), as_agent=True), "/Game/Arena"
    session.commit(f'target {{domain: asset, path: "{name}"}}', 'create {palette: "asset.level"}')
    lines = [f'A{n} = {{palette: "level.actor:Cube", location: [{n}, 0, 0]}}\nadd A{n}' for n in range(1000)]
    text = "\n".join([f"t = {target(name)}", "patch t", *lines])

    def place():
        assert not session.executor.patch(text, lambda: session.project).is_error

    timed("place 1,000 meshes", place)
    timed("move one of them", lambda: session.patch(target(name), "set t.A500.location.Z = 5"))


def listing(folder, count):
    """The map grows by copies of one real actor's file, which differ in their names."""
    session, name = whole_map(folder, "Lvl_ThirdPerson")
    files = sorted((folder / "Content" / ACTORS).rglob("*.uasset"))
    source, actor = next(
        (file, each) for file in files for each in actors_in(load(file)).values() if "StaticMeshActor_UAID" in each.name
    )
    data, mark = source.read_bytes(), actor.name.split("_")[2].encode()
    for number in range(count):
        file = source.parents[2] / "Z" / f"{number % 100:02}" / f"{number:022}.uasset"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data.replace(mark, Guid.new().hex[:18].encode()))
    scans = 'class = "PlayerStart" or label ~= "nothing"', 'folder = "Nowhere" or tag = "nothing"'
    for title in ("first", "again", "again"):
        for where in ('class = "StaticMeshActor"', *scans):
            query = f"t = {target(name)}\nquery t\nactors\nwhere {where}"
            timed(
                f"{count} actors, {where}, {title}", lambda q=query: session.executor.query(q, lambda: session.project)
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        placing(Path(scratch, "classic"))
        listing(Path(scratch, "partitioned"), int(sys.argv[1]) if sys.argv[1:] else 50_000)
