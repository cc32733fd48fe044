"""Reading a map."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import Any

from loomle_core.api import Column, Operations, QueryRequest, SalError, fold, matching, reflected, uasset
from loomle_level.edits.values import PlacedValues
from loomle_level.model.actors import METHODS, Actor, Component
from loomle_level.model.level import WORLD
from loomle_level.model.transforms import RELATIVE
from loomle_level.model.uses import Use, Uses, actor_using, describe_use
from loomle_level.target import OpenLevel

operations = Operations()
Query = QueryRequest[OpenLevel]
_TEXT, _NUMBER = ("=", "!=", "~="), ("<", "<=", ">", ">=")
_MOST_GROUPS = 60


class _Near(Actor):
    """An actor in the answer to `near`."""

    __slots__ = ("distance",)

    def __init__(self, actor: Actor, distance: float) -> None:
        super().__init__(actor.level, actor.name, actor.file, actor.listing)
        self.distance = distance


class _AnyOf(dict[object, bool]):
    """For `where`: equal to each of its words. It keeps its answers, since a filter asks once for each actor."""

    __eq__ = dict.__getitem__

    def __init__(self, words: Iterable[str]) -> None:
        self.words = {word.casefold() for word in words}
        self.text = "\0".join(self.words)

    def __missing__(self, other: object) -> bool:
        return self.setdefault(other, str(other).casefold() in self.words)

    def __str__(self) -> str:
        return self.text


@lru_cache(maxsize=4096)
def _any_of(*words: str) -> _AnyOf:
    return _AnyOf(words)


@lru_cache(maxsize=4096)
def _folder_words(folder: str) -> _AnyOf:
    parts = folder.split("/")
    return _AnyOf("/".join(parts[: at + 1]) for at in range(len(parts)))


@lru_cache(maxsize=4096)
def _class_words(path: str, names: frozenset[str]) -> _AnyOf:
    return _AnyOf((path, *names, *(name.removesuffix("_C") for name in names)))


def _axis(at: int) -> Column:
    return Column(lambda actor: (point := actor.location) and point[at], _NUMBER, orders=True)


_COLUMNS = {
    "label": Column(attrgetter("label"), _TEXT, orders=True, ignore_case=True),
    "name": Column(attrgetter("name"), _TEXT, orders=True, ignore_case=True),
    "class": Column(lambda actor: _class_words((cls := actor.cls).path, cls.names), _TEXT),
    "folder": Column(lambda actor: _folder_words(actor.folder), _TEXT),
    "tag": Column(lambda actor: _any_of(*actor.tags), _TEXT),
    "distance": Column(lambda actor: getattr(actor, "distance", None), _NUMBER, orders=True),
    **{axis: _axis(at) for at, axis in enumerate("xyz")},
}


def _map_fields(opened: OpenLevel) -> dict[str, object]:
    level = opened.level
    fields = {"path": level.world.path, "type": WORLD, "name": level.world.name}
    return fields | {"loaded": True, "worldPartition": level.is_partitioned, "externalActors": level.is_external}


def _warn_of_unreadable(query: Query) -> None:
    if names := query.opened.level.unreadable:
        message = f"{len(names)} of the map's actor files cannot be read and are left out, such as {names[0]}."
        query.out.warn("validation.package_invalid", message, suggestion="Run `loomle check` on them.")


@operations.query("target", "The map, and how it stores its actors.", details=["schema"])
def read_map(query: Query, opened: OpenLevel) -> None:
    query.out.flatten(_map_fields(opened))
    query.write_schema(opened)


@operations.query("summary", "How many actors it has, by class and by folder.")
def summarize(query: Query, opened: OpenLevel) -> None:
    level, actors = opened.level, list(opened.level.each_actor())
    guids = Counter(each.guid for each in actors)
    counts = {"actorCount": len(actors), "externalActorCount": sum(bool(each.file) for each in actors)}
    counts["invalidActorGuidCount"] = guids.pop(uasset.NO_GUID, 0)
    counts["duplicateActorGuidCount"] = sum(count for count in guids.values() if count > 1)
    counts["stableActorCount"] = sum(count == 1 for count in guids.values())
    if not counts["externalActorCount"]:  # or every actor's file would be opened
        sources = Counter(each.source for actor in actors for each in actor.components)
        counts["componentCount"] = sources.total()
        counts |= {f"{source}ComponentCount": sources[source] for source in ("native", "scs", "instance")}
    groups = {
        "classes": Counter(uasset.short_name(each.class_path) for each in actors),
        "folders": Counter(filter(None, (each.folder for each in actors))),
    }
    streamed = level.world.tail.streaming_levels if isinstance(level.world.tail, uasset.WorldTail) else []
    sublevels = [str(getattr(each, "properties", {}).get("WorldAsset", "")) for each in streamed]
    listed = {name: dict(group.most_common(_MOST_GROUPS)) or None for name, group in groups.items()}
    query.out.flatten(_map_fields(opened) | counts | listed | {"streamingLevels": sublevels or None})
    for name, group in groups.items():
        if len(group) > _MOST_GROUPS:
            query.out.comment(f"truncated: {len(group) - _MOST_GROUPS} smaller {name} are not listed")
    _warn_of_unreadable(query)


def _require_object(query: Query) -> None:
    """A path that names no component must not be answered for its actor."""
    if query.path:
        query.subject(query.statement["target"])


def _show_found(query: Query, actor: Actor) -> None:
    query.opened.show_actor(query, actor, {"distance": round(actor.distance, 1) if isinstance(actor, _Near) else None})


@operations.collection(
    "actors",
    "The actors whose label, name, class or id holds the text. With `near`, the nearest come first.",
    show=_show_found,
    columns=_COLUMNS,
    notices_edits=True,
    files_only=lambda form: "near" in form,
)
def list_actors(query: Query, opened: OpenLevel) -> Iterator[Actor]:
    actors: Iterable[Actor] = opened.level.each_actor()
    if text := query.search_text.casefold():
        is_id = len(text) >= 8 and not text.strip("0123456789abcdef-")
        actors = (
            each
            for each in actors
            if text in f"{each.label}\0{each.name}\0{each.class_path}".casefold() or (is_id and text in each.id)
        )
    if (near := query.statement.get("near")) is None:
        if query.query.where and "distance" in repr(query.query.where).split("'"):
            hint = "Write `actors near t.Label`, or `actors near (x, y)`."
            raise SalError("capability.condition_unavailable", "`distance` needs a place.", suggestion=hint)
        yield from actors
    else:
        centre = near if isinstance(near, list | tuple) else query.subject(near, Actor).location
        if centre is None:
            raise SalError("validation.invalid_target", "That actor has no known place.")
        placed = ((each, each.location) for each in actors)
        found = [_Near(each, math.dist(point[: len(centre)], centre)) for each, point in placed if point]
        yield from sorted(found, key=attrgetter("distance"))
    _warn_of_unreadable(query)


@operations.collection(
    "components",
    "The components of the map, or of one actor, whose name, class or source holds the text.",
    show=lambda query, each: query.opened.show_component(query, each, {"ref": query.ref_to(each)}),
    on=(OpenLevel, Actor),
    notices_edits=True,
    files_only=lambda form: "target" in form,
)
def list_components(query: Query, owner: OpenLevel | Actor) -> Iterator[Component]:
    _require_object(query)
    for actor in [owner] if isinstance(owner, Actor) else owner.level.actors.values():
        for each in actor.components:
            if query.matches(each.name, each.class_path, each.source, METHODS[each.source], actor.id, each.id):
                yield each


def _own_values(query: Query, subject: Actor | Component) -> dict[str, object]:
    """What this instance changes. A root's transform is shown as the actor's."""
    values = PlacedValues(query, subject)
    is_root = isinstance(subject, Component) and subject == subject.actor.root and not subject.parent
    members = (values.find_exact(tag.name) for tag in values.stored if not (is_root and tag.name in RELATIVE.values()))
    own = {values.path_name(each): values.shown(each) for each in members if each and values.is_editable(each)}
    return {"values": own or None}


@operations.query(
    "object", "An actor or component, with what it changes from its class.", on=(Actor, Component), details=["schema"]
)
def read_object(query: Query, subject: Actor | Component) -> None:
    opened, more = query.opened, query.opened.details_of(query, subject) | _own_values(query, subject)
    if isinstance(subject, Component):
        opened.show_component(query, subject, more)
    else:
        opened.show_actor(query, subject, more)
        for each in subject.components:
            opened.show_component(query, each, _own_values(query, each))
        opened.hand_off_class(query, subject)
    query.write_schema(subject)


@operations.query("actor", "The same, by label or object name.", details=["schema"], files_only=True)
def find_actor(query: Query, opened: OpenLevel) -> None:
    name = query.statement["name"]
    actor = opened.level.settings if fold(name) == "worldsettings" else opened.labelled(name)
    if actor is None:
        hint = matching.did_you_mean(name, [each.label for each in opened.level.actors.values()])
        raise SalError("resolution.object_not_found", f"No actor is labelled `{name}`.", suggestion=hint)
    read_object(query, actor)


def _show_property(query: Query, item: tuple[PlacedValues, reflected.Property]) -> None:
    values, member = item
    now = values.effective(member)
    fields: dict[str, Any] = {"type": values.reflection.cpp_text(member.type), "value": values.shown(member)}
    fields |= {"from": "this instance" if now.is_local else now.source or None}
    fields |= {"certain": None if now.is_certain or now.is_local else False}
    fields |= {"readOnly": values.why_read_only(member) or values.why_ignored(member)}
    query.out.bind(values.path_name(member), fields, "property")


@operations.collection(
    "properties",
    "Each editable value, and where it comes from.",
    show=_show_property,
    on=(Actor, Component),
    notices_edits=True,
    files_only=True,
)
def list_properties(query: Query, subject: Actor | Component) -> Iterator[tuple[PlacedValues, reflected.Property]]:
    _require_object(query)
    values = PlacedValues(query, subject)
    return ((values, each) for each in values.properties if values.is_editable(each) and query.matches(each.name))


def _show_use(query: Query, use: Use) -> None:
    level = query.opened.level
    user = (actor := actor_using(level, use)) and (level.component_at(use.user) or actor)
    fields = {"by": describe_use(level, use), "package": use.user.package.name, "ref": user and query.ref_to(user)}
    query.out.bind("use", fields, "use")


@operations.collection(
    "references", "What points to it, in the whole project.", show=_show_use, on=(Actor, Component), files_only=True
)
def find_references(query: Query, subject: Actor | Component) -> list[Use]:
    return Uses(query.opened.level).of(subject)
