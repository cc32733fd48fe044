"""Maps with bulk data. The fog's bytes are those of Unreal 4's default map, with smaller sizes."""

import struct

from loomle_core.api import Opaque, Package
from loomle_core.package.bulk_offsets import offset_sites
from loomle_core.package.codec.summary import MAGIC
from loomle_core.testing import Session, new_project
from tests.level.conftest import Arena
from tests.merge.bench import merged

PAYLOAD = bytes(range(1, 65))


def foggy(folder, is_absolute=False, more=b""):
    arena = Arena(Session(new_project(folder, engine="4.27")))
    arena.place(Fog='Actor"', Drop='Cube"')
    package = arena.session.saved(arena.name)
    fog, drop = (next(x for x in package.exports if x.properties.get("ActorLabel") == n) for n in ("Fog", "Drop"))
    holder = package.add_export("Air", "/Script/Engine.AtmosphericFogComponent", fog)
    by_chance = package.exports.index(drop) + 1
    holder.tail = Opaque(struct.pack("<Iiiqi", 0x10001 if is_absolute else 1, 64, 64, 0, by_chance) + more)
    data = package.to_bytes()[: -len(MAGIC)]
    if is_absolute:
        data = data.replace(holder.tail.data, struct.pack("<Iiiqi", 0x10001, 64, 64, len(data), by_chance) + more)
    file = arena.session.project.mounts.file_of(arena.name)
    file.write_bytes(data + PAYLOAD + MAGIC)
    arena.session = arena.session.reopened()
    return arena, file


def test_payloads_that_count_from_the_bulk_area_come_along(tmp_path):
    arena, file = foggy(tmp_path)
    arena.place(Lamp='PointLight"')
    arena.commit("remove t.Drop")
    data = file.read_bytes()
    assert data[Package.from_bytes(data, arena.name).source.summary.bulk_at :] == PAYLOAD + MAGIC
    assert arena.labels("actors")[1:] == ["Fog", "Lamp"]


def test_an_absolute_offset_refuses_the_map(tmp_path):
    arena, _ = foggy(tmp_path, is_absolute=True)
    assert "bulk data" in arena.refuse("validation.package_read_only", "remove t.Drop")


def test_an_absolute_offset_is_found_beside_one_that_counts_from_the_bulk_area(tmp_path):
    arena, file = foggy(tmp_path, is_absolute=True, more=struct.pack("<Iiiq", 1, 64, 64, 0))
    (site,) = offset_sites((package := Package.from_bytes(file.read_bytes(), arena.name)).source)
    assert struct.unpack_from("<q", file.read_bytes(), site.at) == (package.source.summary.bulk_at,)


def test_two_edits_of_such_a_map_are_not_merged(tmp_path):
    arena, file = foggy(tmp_path)
    base, sides = file.read_bytes(), []
    for line in ("set t.Drop.location.X = 1", "set t.Fog.location.X = 2"):
        file.write_bytes(base)
        arena.session = arena.session.reopened()
        arena.commit(line)
        sides.append(file.read_bytes())
    assert "bulk data" in str(merged(base, *sides).conflicts)
