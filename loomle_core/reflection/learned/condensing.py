"""Many observations of one type, as one Fact for each form that a member had."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from ...package import Release
from ..catalog.facts import SEVERAL, Fact
from ..flags import FUNC, union
from ..model import Definition, EnumEntry, Function, Parameter, Property, Subobject
from ..types import REFERENCES, Type
from .signatures import as_wildcard

T = TypeVar("T", bound=Hashable)

LASTING_FLAGS = FUNC.Const | FUNC.Static | FUNC.Event | FUNC.BlueprintEvent


class Observation(NamedTuple):
    facts: Sequence[Fact]
    release: Release
    project: int = SEVERAL


def condense(observations: Sequence[Observation]) -> list[Fact]:
    """The type's own Fact, then its members: properties and entries in their order, and functions by name."""
    members: dict[tuple[type, str], dict[Release, list[Any]]] = {}
    witnesses: dict[tuple[type, str], dict[Release, int]] = {}
    for facts, release, project in observations:
        for fact in facts:
            key = fact.key
            members.setdefault(key, {}).setdefault(release, []).append(fact.item)
            seen = witnesses.setdefault(key, {})
            seen[release] = project if seen.get(release, project) == project else SEVERAL
    places = order_of([fact.key for fact in each.facts[1:]] for each in observations if len(each.facts) > 2)
    kinds = list(_CONDENSERS)
    found = []
    for key in sorted(members, key=lambda key: (kinds.index(key[0]), places.get(key, len(places)), key[1])):
        everywhere = [item for items in members[key].values() for item in items]
        forms: list[Fact] = []
        for release, items in sorted(members[key].items()):
            item, seen = _CONDENSERS[key[0]](items, everywhere), {release: witnesses[key][release]}
            if same := next((form for form in forms if form.item == item), None):
                same.seen = {**same.seen, **seen}
            else:
                forms.append(Fact(item, seen=seen))
        found += forms
    return found


def order_of(sequences: Iterable[list[tuple[type, str]]]) -> dict[tuple[type, str], int]:
    """An order that agrees with every sequence, as far as they agree with one another."""
    earlier: dict[tuple[type, str], set[tuple[type, str]]] = {}
    for sequence in sorted(dict.fromkeys(map(tuple, sequences)), key=len, reverse=True):
        for index, key in enumerate(sequence):
            earlier.setdefault(key, set()).update(sequence[max(index - 1, 0) : index])
    places: dict[tuple[type, str], int] = {}
    while earlier:
        ready = next((key for key, before in earlier.items() if before <= places.keys()), next(iter(earlier)))
        places[ready] = len(places)
        del earlier[ready]
    return places


def _commonest(values: Iterable[T]) -> T:
    return Counter(values).most_common(1)[0][0]


def _meta(items: Iterable[Definition | Function | Property | Parameter]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for item in items:
        for key, value in item.meta.items():
            values.setdefault(key, []).append(value)
    return {
        key: " ".join(sorted({path for each in found for path in each.split()})) if key == "IsA" else _commonest(found)
        for key, found in values.items()
    }


def _definition(items: list[Definition], everywhere: list[Definition]) -> Definition:
    kind = next((item.kind for item in everywhere if item.kind == "interface"), everywhere[0].kind)
    scoped = next((item.scoped for item in everywhere if item.scoped is not None), None)
    path = max((item.path for item in everywhere), key=len)
    return replace(everywhere[0], path=path, kind=kind, scoped=scoped, meta=_meta(everywhere))


def is_weak_evidence(function: Function) -> bool:
    """An operator's pins took the types that were linked, and a handler may have renamed its parameters."""
    return any(key in function.meta for key in ("PromotableOperator", "NamesFromEvent", "FromOverride"))


def _strength(function: Function) -> tuple[bool, bool]:
    return not is_weak_evidence(function), function.is_callable


def _outline(function: Function) -> frozenset[tuple[str, Type]]:
    return frozenset((each.name, each.type) for each in function.parameters)


def _function(items: list[Function], everywhere: list[Function]) -> Function:
    if not any(_strength(item)[0] for item in items):
        outlines = set(map(_outline, items))
        items = [item for item in everywhere if _outline(item) in outlines]
    strongest = max(map(_strength, items))
    items = [item for item in items if _strength(item) == strongest]
    shape = _commonest((item.role, *(each.name.lower() for each in item.parameters)) for item in items)
    items = [item for item in items if (item.role, *(each.name.lower() for each in item.parameters)) == shape]
    meta = _meta(item for item in everywhere if _strength(item)[0] and item.role == items[0].role) | _meta(items)
    if not strongest[0] and "FromOverride" in meta:
        del meta["FromOverride"]
    elif any("PromotableOperator" in item.meta for item in everywhere):
        meta["PromotableOperator"] = items[0].name.partition("_")[0]
    for key in ("DevelopmentOnly", "AutoCreateRefTerm"):
        if sum(key in item.meta for item in items) * 2 < len(items):
            meta.pop(key, None)
    parameters = tuple(_parameter(forms) for forms in zip(*(item.parameters for item in items), strict=True))
    # From 5.5 on a node no longer says whether its function is const.
    lasting = union(item.flags for item in everywhere if item.role == items[0].role) & LASTING_FLAGS
    flags = _commonest(item.flags & ~FUNC.Const for item in items) | lasting
    return replace(items[0], parameters=parameters, flags=flags, meta=meta)


def _parameter(forms: Sequence[Parameter]) -> Parameter:
    def usual(read: Callable[[Parameter], T]) -> T:
        return _commonest(map(read, forms))

    direction, is_const, is_reference = usual(lambda each: (each.direction, each.is_const, each.is_reference))
    found = replace(
        forms[0],
        type=usual(lambda each: each.type),
        direction=direction,
        default=usual(lambda each: each.default),
        is_const=is_const,
        is_reference=is_reference,
        hidden=usual(lambda each: each.hidden),
        advanced=usual(lambda each: each.advanced),
        meta=_meta(forms),
    )
    families = {_family(each.type.element) for each in forms if each.type.is_known}
    return as_wildcard(found) if len(families) > 1 else found


def _family(type: Type) -> Hashable:
    """Group a type with its relatives. A parameter seen with types of two groups takes any type."""
    if type.kind in REFERENCES:
        return "reference"
    return type.target_name if type.kind == "struct" else "real" if type.kind in ("float", "double") else type.kind


def _property(items: list[Property], everywhere: list[Property]) -> Property:
    """Merge a property's observations. A tag shows how it is stored, and a pin which class it refers to."""
    stored = [item.type for item in items if not item.flags]
    type = _commonest(stored or [item.type for item in items])
    for other, _ in Counter(item.type for item in (*items, *everywhere)).most_common():
        type = completed_type(type, other)
    size, flags = max(item.size for item in everywhere), union(item.flags for item in everywhere)
    return replace(everywhere[0], type=type, size=size, flags=flags, meta=_meta(everywhere))


def completed_type(type: Type, other: Type) -> Type:
    if type.inner and type.kind == other.kind != "enum":
        return type._replace(inner=tuple(map(completed_type, type.inner, other.inner)))
    if not other.target.startswith("/") or type.target.startswith("/"):
        return type
    if type.target:
        return type._replace(target=other.target) if type.target == other.target_name else type
    is_same = type.kind == other.kind != "byte" or (type.kind, other.kind) in _STORED_ALIKE
    return other if is_same else type._replace(target=other.target) if "delegate" in type.kind else type


_STORED_ALIKE = {("object", "class"), ("softobject", "softclass")}


def _entry(items: list[EnumEntry], everywhere: list[EnumEntry]) -> EnumEntry:
    return max(everywhere, key=lambda item: bool(item.label))


def _subobject(items: list[Subobject], everywhere: list[Subobject]) -> Subobject:
    """Merge a subobject's observations. A Blueprint may replace its class, so the commonest one wins."""
    return replace(
        everywhere[0],
        cls=_commonest(item.cls for item in everywhere),
        property=max(item.property for item in everywhere),
        attach_parent=next((item.attach_parent for item in everywhere if item.attach_parent), None),
        is_root=any(item.is_root for item in everywhere),
    )


_CONDENSERS: dict[type, Callable[[Any, Any], Any]] = {
    Definition: _definition,
    Subobject: _subobject,
    Property: _property,
    EnumEntry: _entry,
    Function: _function,
}
