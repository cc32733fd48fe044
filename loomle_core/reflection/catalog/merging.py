"""All the lines about one type, as the Definition that holds in one release."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ...package import Release
from ..flags import FUNC
from ..model import Definition, EnumEntry, Function, Parameter, Property, Subobject
from ..types import Type
from .facts import Default, Fact, release_text

Member = TypeVar("Member", Function, Property)


def assemble(facts: Iterable[Fact], release: Release) -> Definition | None:
    """Merge a type's facts into its Definition for a release. Written facts set the order of members."""
    groups: dict[tuple[type, str], list[Fact]] = {}
    for fact in facts:
        groups.setdefault(fact.key, []).append(fact)
    found: dict[type, list[Any]] = {kind: [] for kind in _MERGERS}
    for (kind, _), group in groups.items():
        if len(group) == 1 and _stands_as_it_is(group[0], release):
            found[kind].append(group[0].item)
        elif holding := _holding(group, release):
            item = _MERGERS[kind](holding, release)
            if kind in (Definition, Function, Property) and any(fact.since or fact.until for fact in group):
                item = replace(item, **_lifetime(group))
            found[kind].append(item)
    if not found[Definition]:
        return None
    defaults: dict[str, dict[str, str]] = {}
    for name, text, subobject in found[Default]:
        defaults.setdefault(subobject.lower(), {})[name] = text
    heading: Definition = found[Definition][0]
    # A complete list is not made longer by what a tag showed: that may be inherited, or gone since.
    listed = {key for key, group in groups.items() if not (heading.complete and all(fact.seen for fact in group))}
    return replace(
        heading,
        properties=tuple(each for each in found[Property] if (Property, each.name.lower()) in listed),
        functions=tuple(each for each in found[Function] if each.role != "macro"),
        macros=tuple(each for each in found[Function] if each.role == "macro"),
        entries=tuple(each for each in found[EnumEntry] if (EnumEntry, each.name.lower()) in listed),
        defaults=defaults.get("", {}),
        subobjects=tuple(replace(each, defaults=defaults.get(each.name.lower(), {})) for each in found[Subobject]),
    )


def _stands_as_it_is(fact: Fact, release: Release) -> bool:
    """Most members have one line, to which merging would add nothing."""
    is_marked = (
        fact.seen and isinstance(fact.item, Function | Property) and not min(fact.seen) <= release <= max(fact.seen)
    )
    return not (is_marked or fact.since or fact.until or fact.is_addition)


def _holding(group: Sequence[Fact], release: Release) -> list[Fact]:
    """The written lines that hold, then the generated ones, nearest first. Empty if the member does not exist."""
    written = [fact for fact in group if not fact.seen]
    holding = [fact for fact in written if fact.holds_in(release)]
    saved = sorted(
        (fact for fact in group if fact.seen and fact.holds_in(release)), key=lambda fact: fact.distance(release)
    )
    is_ruled_out = (written and not holding) or any(fact.is_addition and fact not in holding for fact in written)
    if is_ruled_out and not (saved and release in saved[0].seen):
        return []
    return holding + saved if saved or not all(fact.is_addition for fact in holding) else []


def _lifetime(group: Sequence[Fact]) -> dict[str, Any]:
    written = [fact for fact in group if not fact.seen]
    bounding = [fact for fact in written if fact.is_addition and (fact.since or fact.until)] or written
    starts, ends = ([getattr(fact, limit) for fact in bounding] for limit in ("since", "until"))
    since = min(starts) if starts and all(starts) else None
    first_seen = min((release for fact in group for release in fact.seen), default=since)
    return {"since": since and min(since, first_seen or since), "until": max(ends) if ends and all(ends) else None}


def _first(values: Iterable[Any], absent: Any = None) -> Any:
    return next((value for value in values if value != absent), absent)


def _union(facts: Sequence[Fact]) -> dict[str, Any]:
    """Merge two lines about one member. Flags add up, and the earlier line's metadata wins."""
    flags, meta = 0, dict[str, str]()
    for fact in reversed(facts):
        assert isinstance(fact.item, Definition | Function | Property)
        flags |= fact.item.flags
        meta.update(fact.item.meta)
    return {"flags": flags, "meta": meta}


def _definition(facts: Sequence[Fact], release: Release) -> Definition:
    items = [fact.item for fact in facts if isinstance(fact.item, Definition)]
    return replace(
        items[0],
        kind="interface" if any(item.kind == "interface" for item in items) else items[0].kind,
        parent=_first(item.parent for item in items),
        interfaces=tuple(dict.fromkeys(name for item in items for name in item.interfaces)),
        declared=any(item.declared for item in items),
        complete=any(item.complete for item in items),
        constructor_known=any(item.constructor_known for item in items),
        scoped=_first(item.scoped for item in items),
        config=_first(item.config for item in items),
        **_union(facts),
    )


def _sides(facts: Sequence[Fact]) -> tuple[Fact | None, Fact | None]:
    """The written declaration, and the nearest generated one."""
    written = next((fact for fact in facts if not fact.seen and not fact.is_addition), None)
    return written, next((fact for fact in facts if fact.seen), None)


def _combined(item: Member, facts: Sequence[Fact], release: Release) -> Member:
    """Merge a member's lines. It gets `SeenIn` metadata if only files of other releases show it."""
    written, saved = _sides(facts)
    shared = _union([fact for fact in facts if not fact.seen or fact is saved])
    releases = sorted(at for fact in facts for at in fact.seen)
    if not written and not releases[0] <= release <= releases[-1]:
        shared["meta"]["SeenIn"] = "-".join(dict.fromkeys(map(release_text, (releases[0], releases[-1]))))
    declared = any(isinstance(fact.item, Function | Property) and fact.item.declared for fact in facts)
    return replace(item, declared=declared, **shared)


def _function(facts: Sequence[Fact], release: Release) -> Function:
    written, saved = _sides(facts)
    if written and saved and not _outranks(saved, written, release):
        saved = None
    item, other = (fact and fact.item for fact in (saved or written, written))
    assert isinstance(item, Function)
    if saved and isinstance(other, Function):
        parameters = tuple(_parameter(each, other.parameter(each.name)) for each in item.parameters)
        item = replace(item, parameters=parameters, guid=item.guid or other.guid)
    merged = _combined(item, facts, release)
    if saved and merged.is_pure and not item.is_pure and item.is_callable:
        merged.flags &= ~FUNC.BlueprintPure
    if title := saved and item.meta.get("DisplayName"):
        merged.meta = {**merged.meta, "DisplayName": title}
    return merged


def _outranks(saved: Fact, written: Fact, release: Release) -> bool:
    """Whether a saved node is better evidence for this release than the written line."""
    return any(written.holds_in(at) and at[0] == release[0] for at in saved.seen)


def _has_wildcard(type: Type) -> bool:
    return type.kind == "wildcard" or any(map(_has_wildcard, type.inner))


def _parameter(saved: Parameter, written: Parameter | None) -> Parameter:
    if written is None or written == saved:
        return saved
    is_same_enum = written.type.is_enum and saved.type.is_enum and written.type.target_name == saved.type.target_name
    knows_more = _has_wildcard(written.type) or not saved.type.is_known or is_same_enum
    return replace(saved, type=written.type if knows_more else saved.type, meta={**written.meta, **saved.meta})


def _property(facts: Sequence[Fact], release: Release) -> Property:
    item = next(fact.item for fact in facts if not fact.is_addition)
    assert isinstance(item, Property)
    return _combined(item, facts, release)


def _entry(facts: Sequence[Fact], release: Release) -> EnumEntry:
    items = [fact.item for fact in facts if isinstance(fact.item, EnumEntry)]
    return replace(items[0], label=_first((item.label for item in items), ""))


def _subobject(facts: Sequence[Fact], release: Release) -> Subobject:
    items = [fact.item for fact in facts if isinstance(fact.item, Subobject)]
    return replace(items[0], property=_first((item.property for item in items), ""))


_MERGERS: dict[type, Any] = {
    Definition: _definition,
    Function: _function,
    Property: _property,
    EnumEntry: _entry,
    Subobject: _subobject,
    Default: lambda facts, release: facts[0].item,
}
