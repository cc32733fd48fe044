"""What the Editor saves with every object of a class, as scripts/build_saved_classes.py learned it from real files."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from loomle_core.package import Export, Guid, Properties, PropertyType, Release, Tag
from loomle_core.package.versions import EARLY_RELEASES, RELEASES, SETTLED_EARLY, STREAMS, release_of, release_streams

FILE = Path(__file__).with_name("catalog") / "generated" / "saved_classes.json"
UNKNOWN, VARIES, ENDS_IN_GUID = "?", "*", "g"
"""In a row of tails, beside a number of zero bytes."""
NEW_GUID = "new Guid"
SHORT = 8
"""The hex digits by which a class names a custom version."""

_HAS_ARCHETYPE = 0x40000 | 0x400000  # a default subobject, or the override of an inherited component


class ConstantTag(NamedTuple):
    name: str
    type: Any
    value: Any
    since: str
    in_blueprints: bool
    """Also where the class, or for a default object its parent, is a Blueprint's."""
    is_certain: bool
    """Enough projects show it for its absence to be a fault."""

    def tag(self) -> Tag:
        return _tag(self.name, self.type, self.value)


class ClassTraits(NamedTuple):
    """What a Blueprint's class takes from its native parent."""

    flags: int
    config: str
    within: str


def _type(tree: Any) -> PropertyType:
    return PropertyType(tree[0], tuple(map(_type, tree[1])))


def _tag(name: str, type: Any, value: Any) -> Tag:
    if isinstance(value, list):
        value = Properties(_tag(*member) for member in value)
    return Tag(name, _type(type), Guid.new(name) if value == NEW_GUID else value)


def inherits_tags(flags: int, outer_class: str) -> bool:
    """Whether an object starts from another saved one or is an actor's template, and so may lack constant tags."""
    return bool(flags & _HAS_ARCHETYPE) or outer_class in ("ChildActorComponent", "MovieScene")


def structs_in(type: PropertyType) -> Iterator[str]:
    """The keys of the struct that a tag holds, or of those in its container."""
    if type.name == "StructProperty":
        yield f"struct {type.type_name}"
    else:
        yield from (key for inner in type.params for key in structs_in(inner))


def key_of(class_path: str, flags: int = 0) -> str:
    """A class's default object is saved differently from its other objects, so it has facts of its own."""
    return f"default {class_path}" if flags & Export.DEFAULT_OBJECT else class_path


class SavedClasses:
    """A `lineage` is the keys of a class and of its ancestors, nearest first. docs/properties.md lists the facts."""

    def __init__(self, facts: dict[str, Any]) -> None:
        self._streams = {key[:SHORT]: (Guid.parse(key), row) for key, row in facts["versions"].items()}
        self.classes: dict[str, dict[str, Any]] = facts["classes"]

    def lineage(self, key: str) -> list[str]:
        """As far as these facts tell it."""
        found: list[str] = []
        while key in self.classes:
            found.append(key)
            key = self.classes[key].get("parent", "")
        return found

    def _each(self, lineage: Sequence[str], fact: str) -> Iterator[Any]:
        return (self.classes[key][fact] for key in lineage if fact in self.classes.get(key, ()))

    def versions(self, lineage: Sequence[str], release: Release, fact: str = "versions") -> dict[Guid, int]:
        """The custom versions that always come with it; with "causes", only those that it is proven to bring."""
        if release in EARLY_RELEASES:
            numbers = {STREAMS[name]: number for name, number in release_streams(release).items()}
            return {each: numbers[each] for each in self.versions(lineage, RELEASES[0], fact) if each in numbers}
        found = {}
        for word in " ".join(self._each(lineage, fact)).split():
            name, _, since = word.partition("@")
            stream, row = self._streams[name]
            if (not since or release >= release_of(since)) and (number := _at(row, release)) != UNKNOWN:
                found[stream] = int(number)
        return found

    def has_unknown_versions(self, lineage: Sequence[str], release: Release) -> bool:
        """Whether it needs a custom version whose number in an early release no real file shows."""
        return release in EARLY_RELEASES and not SETTLED_EARLY.issuperset(self.versions(lineage, RELEASES[0]))

    def tail(self, lineage: Sequence[str], release: Release) -> str:
        """That of the nearest class with facts. Those with a fixed tail saved the same from 4.19 to 4.25."""
        return _at(next(self._each(lineage, "tails"), ""), RELEASES[0] if release in EARLY_RELEASES else release)

    def is_seen(self, key: str) -> bool:
        return "projects" in self.classes.get(key, ())

    def keeps_tail(self, lineage: Sequence[str]) -> bool:
        """Whether none of the class's nearest relatives adds to the tail, so that it can be trusted not to."""
        return bool(next(self._each(lineage, "uniform"), False))

    def constant_tags(self, lineage: Sequence[str], release: Release, is_blueprint: bool) -> list[ConstantTag]:
        tags = (ConstantTag(*row) for rows in self._each(lineage, "tags") for row in rows)
        release = max(release, RELEASES[0])
        return [tag for tag in tags if release >= release_of(tag.since) and (tag.in_blueprints or not is_blueprint)]

    def traits(self, class_path: str) -> ClassTraits | None:
        row = self.classes.get(key_of(class_path, Export.DEFAULT_OBJECT), {}).get("traits")
        return ClassTraits(*row) if row else None

    def mirrored(self, lineage: Sequence[str]) -> set[str]:
        """The properties that a registry tag of the same name repeats."""
        return {name for names in self._each(lineage, "mirrors") for name in names}


def _at(row: str, release: Release) -> str:
    return row.split()[RELEASES.index(release)] if row and release in RELEASES else UNKNOWN


@cache
def saved_classes() -> SavedClasses:
    return SavedClasses(json.loads(FILE.read_bytes()))
