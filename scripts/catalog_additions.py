"""What `build_catalog.py --add` takes from newly learned facts into the lines that the catalog has."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from loomle_core.package import Release
from loomle_core.reflection.catalog.facts import SEVERAL, Fact
from loomle_core.reflection.learned.condensing import (
    LASTING_FLAGS,
    Observation,
    completed_type,
    is_weak_evidence,
    order_of,
)
from loomle_core.reflection.model import Definition, EnumEntry, Function, Property, Subobject
from loomle_core.reflection.types import Type

Votes = Counter[tuple[str, Release, Hashable]]
"""By function name, release and form: the number of projects that showed it."""

_USES = ("Blueprintable", "BlueprintSpawnableComponent", "Cases")


def form_of(function: Function) -> Hashable:
    """What decides a node's class and pins. Labels are left out, since they follow the Editor's preferences."""
    pins = tuple(
        (each.name.lower(), each.type, each.direction, each.default, each.is_const, each.is_reference, each.advanced)
        for each in function.parameters
    )
    return function.is_pure, function.meta.get("NodeClass"), pins


def votes_in(observations: Iterable[Observation]) -> Votes:
    shown = {
        (fact.item.name.lower(), release, form_of(fact.item), project)
        for facts, release, project in observations
        for fact in facts
        if isinstance(fact.item, Function)
    }
    return Counter(each[:3] for each in shown)


def is_used_by_graphs(fact: Fact) -> bool:
    """False for what only a tag or an import shows."""
    match fact.item:
        case Definition(meta=meta):
            return any(word in meta for word in _USES)
        case Property(flags=flags):
            return bool(flags)
    return isinstance(fact.item, Function)


def types_named(facts: Iterable[Fact]) -> Iterator[str]:
    def targets(type: Type) -> Iterator[str]:
        yield type.target
        for inner in type.inner:
            yield from targets(inner)

    for item in (fact.item for fact in facts):
        if isinstance(item, Definition):
            yield from item.meta.get("IsA", "").split()
        elif isinstance(item, Property):
            yield from targets(item.type)
        elif isinstance(item, Function):
            yield item.meta.get("ProxyClass", "")
            for each in item.parameters:
                yield from targets(each.type)


def added(old: Sequence[Fact], new: Sequence[Fact], votes: Votes) -> list[Fact]:
    """One type's lines, with what `new` shows that graphs use."""
    lines: dict[Hashable, list[Fact]] = {}
    for fact in old:
        lines.setdefault(fact.key, []).append(replace(fact))
    learned: dict[Hashable, list[Fact]] = {}
    for fact in new:
        learned.setdefault(fact.key, []).append(fact)
    for key, facts in learned.items():
        item = facts[0].item
        if isinstance(item, Function):
            lines[key] = _with_forms(lines.get(key, []), facts, votes)
        elif isinstance(item, Subobject) or (isinstance(item, Property) and not item.flags):
            continue
        elif key in lines:
            for line in lines[key]:
                _fill_in(line, facts[0])
        else:
            lines[key] = facts
    heading, *members = (fact for facts in lines.values() for fact in facts)
    if isinstance(heading.item, Definition) and heading.item.kind == "struct":  # a node's pins are in this order
        places = order_of([each.key for each in facts if isinstance(each.item, Property)] for facts in (old, new))
        members.sort(key=lambda fact: places.get(fact.key, len(places)))
    return [heading, *members]


def _fill_in(line: Fact, fact: Fact) -> None:
    match line.item, fact.item:
        case Definition() as item, Definition() as other:
            ancestors = " ".join(sorted({*item.meta.get("IsA", "").split(), *other.meta.get("IsA", "").split()}))
            if item.kind != "delegate":
                line.item = replace(item, meta={**other.meta, **item.meta, **({"IsA": ancestors} if ancestors else {})})
        case Property() as item, Property() as other:
            type, meta = completed_type(item.type, other.type), {**other.meta, **item.meta}
            line.item = replace(item, type=type, flags=item.flags | other.flags, meta=meta)
        case EnumEntry() as item, EnumEntry() as other:
            line.item = replace(item, label=item.label or other.label)


def _function(fact: Fact) -> Function:
    assert isinstance(fact.item, Function)
    return fact.item


def _with_forms(lines: list[Fact], facts: list[Fact], votes: Votes) -> list[Fact]:
    """A function's lines, each with the releases in which most projects showed its form."""
    if lines and any(is_weak_evidence(_function(each)) for each in facts):
        return lines
    shown = [
        (votes[_function(fact).name.lower(), release, form_of(_function(fact))] > 1, release, fact)
        for fact in facts
        for release in fact.seen
    ]
    for is_agreed, release, fact in sorted(shown, key=lambda each: (not each[0], each[1])):
        form, witness = form_of(_function(fact)), SEVERAL if is_agreed else fact.seen[release]
        if lines and not any(each.holds_in(release) for each in lines):
            continue
        holder = next((each for each in lines if release in each.seen), None)
        if holder and form_of(_function(holder)) == form:
            holder.seen = {**holder.seen, release: witness if holder.seen[release] == witness else SEVERAL}
            continue
        if holder and is_agreed and holder.seen[release] != SEVERAL:
            holder.seen = {at: by for at, by in holder.seen.items() if at != release}
        elif holder or not (is_agreed or _is_plausible(form, release, lines)):
            continue
        lines = [each for each in lines if each.seen]
        if same := [each for each in lines if form_of(_function(each)) == form]:
            nearest = min(same, key=lambda each: each.distance(release))
            nearest.seen = {**nearest.seen, release: witness}
        else:
            lines.append(_as_form_of(lines, replace(fact, seen={release: witness})))
    return lines


def _is_plausible(form: Hashable, release: Release, lines: list[Fact]) -> bool:
    """Whether one project is enough. Its node may be older than its file, and a function does not change back."""
    history = sorted(((at, form_of(_function(each))) for each in lines for at in each.seen), key=lambda each: each[0])
    earlier, later = [each for at, each in history if at < release], [each for at, each in history if at > release]
    if form in (*earlier[-1:], *later[:1]):
        return True
    return form not in (*earlier, *later) and not (earlier and later and earlier[-1] == later[0])


def _as_form_of(lines: list[Fact], fact: Fact) -> Fact:
    """A new form keeps what the others know of the function as a whole."""
    if not lines:
        return fact
    new, known = _function(fact), _function(min(lines, key=lambda each: each.distance(*fact.seen)))
    meta = {**known.meta, **new.meta, **{key: known.meta[key] for key in ("Uses",) if key in known.meta}}
    return replace(fact, item=replace(new, flags=new.flags | (known.flags & LASTING_FLAGS), meta=meta))
