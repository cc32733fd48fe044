"""The census, added up by class, project and release."""

from __future__ import annotations

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from class_census import File, Seen, Tags, is_skipped

from loomle_core.package import Export, Release
from loomle_core.package.versions import NEWEST, RELEASES, STREAMS, release_streams
from loomle_core.reflection.catalog import GENERATED, catalog_of
from loomle_core.reflection.flags import CLASS
from loomle_core.reflection.saved_classes import (
    ENDS_IN_GUID,
    VARIES,
    ClassTraits,
    inherits_tags,
    key_of,
    structs_in,
)
from loomle_core.reflection.types import short_name

OBJECT, ACTOR, COMPONENT = "/Script/CoreUObject.Object", "/Script/Engine.Actor", "/Script/Engine.ActorComponent"
_MODIFIED_MEMBER = 28  # bytes for each property that a construction script changed

Place = tuple[str, Release]
"""A project and a release."""


def text(release: Release) -> str:
    return "{}.{}".format(*release)


def path_in(key: str) -> str:
    return key.removeprefix("default ")


@dataclass
class Sightings:
    """The objects of one class in one place."""

    streams: frozenset[str] | None = None
    tails: set[str] = field(default_factory=set)
    counts: Counter[bool] = field(default_factory=Counter)  # by whether a Blueprint lies between
    tags: dict[str, Counter[tuple[bool, Any, Any]]] = field(default_factory=lambda: defaultdict(Counter))
    mirrors: set[tuple[str, bool]] = field(default_factory=set)
    traits: set[ClassTraits] = field(default_factory=set)


class Evidence:
    """The census, added up by class and place. Files of preview builds are left out."""

    def __init__(self, files: Sequence[File]) -> None:
        self.sightings: dict[str, dict[Place, Sightings]] = defaultdict(lambda: defaultdict(Sightings))
        self.files: dict[tuple[Place, frozenset[str], frozenset[str]], set[str]] = defaultdict(set)
        """The structs that are stored in the files of one place that have the same classes and streams."""
        self.structs: dict[str, dict[Place, Sightings]] = defaultdict(lambda: defaultdict(Sightings))
        self.numbers: dict[str, dict[Release, dict[int, set[str]]]] = defaultdict(lambda: defaultdict(dict))
        self._kinds: dict[str, str] = {}
        parents: dict[str, dict[str, str]] = defaultdict(dict)
        for file in files:
            parents[project := repository_of(file.project)] |= file.parents
            # Epic's templates bring the same preview files to many projects, so those could win the vote.
            for stream, number in () if _is_preview(file) else file.versions.items():
                self.numbers[stream][file.release].setdefault(number, set()).add(project)
        self._usual = {stream: usual_numbers(by_release) for stream, by_release in self.numbers.items()}
        for file in filter(self.is_final, files):
            self._add(file, parents[repository_of(file.project)] | file.parents)

    def is_final(self, file: File) -> bool:
        usual = (self._usual[stream][file.release] == number for stream, number in file.versions.items())
        return not _is_preview(file) and all(usual)

    def _add(self, file: File, parents: dict[str, str]) -> None:
        place, streams = (repository_of(file.project), file.release), frozenset(file.versions)
        keys = {path for path in file.classes if is_skipped(short_name(path))}
        for seen in file.objects:
            path, is_default = seen.cls, bool(seen.flags & Export.DEFAULT_OBJECT)
            steps = 0
            while not path.startswith("/Script/") and short_name(path) in parents and steps < 20:
                path, steps = parents[short_name(path)], steps + 1
            keys.add(key := key_of(path, seen.flags))
            here, is_blueprint = self.sightings[key][place], steps > is_default
            if seen.tail is not None and not is_default:
                here.tails.add(tail_of(seen, file.release))
                if seen.outer == "Level" and seen.flags & Export.TRANSACTIONAL and _has(seen, "RootComponent"):
                    self._kinds[key] = ACTOR
                elif path.endswith("Component") and (_has(seen, "AttachParent") or seen.name.endswith("_GEN_VARIABLE")):
                    self._kinds[key] = COMPONENT
            if seen.tail is not None and not inherits_tags(seen.flags, seen.outer):
                here.counts[is_blueprint] += 1
                for name, type, value in seen.tags:
                    here.tags[name][is_blueprint, type, value] += 1
            if not seen.outer:
                here.mirrors.update(_mirrors(file, seen))
        for parent, traits in file.traits:
            if (key := key_of(parent, Export.DEFAULT_OBJECT)) in keys and not traits.flags & CLASS.Interface:
                self.sightings[key][place].traits.add(traits)
        structs = stored_structs(file)
        for here in [self.sightings[key][place] for key in keys] + [self.structs[key][place] for key in structs]:
            here.streams = streams if here.streams is None else here.streams & streams
        self.files[place, frozenset(keys), streams] |= structs

    @cache  # noqa: B019
    def lineage(self, key: str) -> tuple[str, ...]:
        """By the catalog. Where that ends early, the files still show what is an actor or a component."""
        path = path_in(key)
        known = catalog_of(NEWEST).get(path) or catalog_of(RELEASES[0]).get(path)
        above = [known.parent] if known and known.parent else known.meta.get("IsA", "").split() if known else []
        paths = [_catalog_paths().get(each, each) for each in [*above, self._kinds.get(path, "")]]
        lines = [self.lineage(each) for each in paths if each.startswith("/") and each != path]
        parents = max(lines, key=len, default=())
        return key, *(key.removesuffix(path) + each for each in parents if each != OBJECT)


def flat(tags: Tags, above: str = "") -> Iterator[tuple[str, Any, Any]]:
    """With the members of structs, by their paths."""
    for name, type, value in tags:
        yield above + name, type, value
        for item in value[1] if isinstance(value, tuple) and value[0] == "array" else [value]:
            if isinstance(item, tuple) and item[0] == "struct":
                yield from flat(item[1], f"{above}{name}.")


def stored_structs(file: File) -> set[str]:
    types = {type for seen in file.objects for _, type, _ in flat(seen.tags) if type.params}
    return {key for type in types for key in structs_in(type)} & _catalog_structs()


@cache
def _catalog_structs() -> set[str]:
    return {f"struct {short_name(each.path)}" for each in catalog_of(NEWEST).headings() if each.kind == "struct"}


@cache
def _catalog_paths() -> dict[str, str]:
    return {short_name(each.path): each.path for each in catalog_of(NEWEST).headings() if each.kind == "class"}


@cache
def repository_of(project: str) -> str:
    """Revisions of one project, and samples taken from it, are one witness."""
    rows = csv.DictReader((GENERATED / "SOURCES.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    known = {row["folder"]: row["repository"] for row in rows} | {"editor-pairs": "wilddogjp/openbpx"}
    return known.get(project, project.replace("+", "/")).replace("MassAITesting", "MassAIExample")


def _is_preview(file: File) -> bool:
    known = release_streams(file.release).items()
    return any(file.versions.get(STREAMS[name].hex, number) != number for name, number in known if name != "Seq")


def _has(seen: Seen, name: str) -> bool:
    return any(tag[0] == name for tag in seen.tags)


def usual_numbers(by_release: dict[Release, dict[int, set[str]]], without: str = "") -> dict[Release, int]:
    votes = {
        release: [(len(projects - {without}), number) for number, projects in numbers.items()]
        for release, numbers in by_release.items()
    }
    return {release: max(each)[1] for release, each in votes.items() if max(each)[0]}


def tail_of(seen: Seen, release: Release) -> str:
    data, size = seen.tail or b"", seen.tail_size
    if is_component := seen.cls.endswith("Component"):
        skipped = _MODIFIED_MEMBER * int.from_bytes(data[:4], "little") if release >= (5, 1) else 0
        if 0 < skipped <= size - 4:
            data, size = bytes(4) + data[4 + skipped :], size - skipped
    if len(data) == size and not any(data):
        return str(size)
    if is_component and len(data) == size >= 16 and not any(data[:-16]) and data[-16:].count(0) < 4:
        return f"{size - 16}{ENDS_IN_GUID}"
    return VARIES


def emptiest(tails: Iterable[str]) -> str:
    """What an object with no data of its own saves."""
    return min(tails, key=lambda tail: (tail == VARIES, int(tail.rstrip(ENDS_IN_GUID + VARIES) or 0), tail))


def _mirrors(file: File, seen: Seen) -> Iterator[tuple[str, bool]]:
    is_default = seen.flags & Export.DEFAULT_OBJECT
    record = file.registry.get(seen.name.removeprefix("Default__").removesuffix("_C") if is_default else seen.name)
    for name, _, value in seen.tags if record else ():
        if record and isinstance(value, bool | int | str):
            yield name, record[1].get(name) == str(value).rpartition("::")[2]
