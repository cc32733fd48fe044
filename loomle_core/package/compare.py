"""What differs between two packages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, Any, Literal

from .objects import Export
from .snapshot import PlainView, snapshot

if TYPE_CHECKING:
    from .model import Package

__all__ = ["ABSENT", "Change", "compare", "differences", "snapshot"]

ABSENT: Any = ...
"""In place of a value that is not stored."""

LONGEST_VALUE = 100
_MOST_INDICES_SEARCHED = 64
_MOST_PAIRS_ALIGNED = 4_000_000
_PART_LABELS = {"properties": "property", "pins": "pin", "object": "field", "package": "field"}

Kind = Literal["added", "removed", "renamed", "linked", "unlinked", "set", "reset", "inserted", "deleted"]
Part = Literal["object", "properties", "pins", "tail", "registry", "metadata", "package"]


@dataclass(frozen=True, slots=True)
class Change:
    """One difference. `object` is a path without the package, or for a wire its output pin, with `new` its input.

    `set` and `reset` concern a member, and `inserted` and `deleted` a list element or a pin. An added or removed
    object has its class as `new` or `old`, and `inside` counts the objects that came or went with it.
    """

    kind: Kind
    object: str
    part: Part = "object"
    path: str = ""
    old: Any = ABSENT
    new: Any = ABSENT
    inside: int = 0

    def to_json(self) -> dict[str, Any]:
        shown: dict[str, Any] = {self.kind: self.object or "package"}
        if self.kind in ("linked", "unlinked", "renamed"):
            return shown | {"to": self.new}
        if self.kind in ("added", "removed"):
            shown["class"] = _short_name(self.old if self.new is ABSENT else self.new)
            return shown | ({"inside": self.inside} if self.inside else {})
        shown[_PART_LABELS.get(self.part, self.part)] = self.path
        values = {key: _flat(value) for key, value in (("old", self.old), ("new", self.new)) if value is not ABSENT}
        texts = [value for value in values.values() if isinstance(value, str)]
        shared = _shared_start(*texts) if len(texts) == 2 else 0
        return shown | {key: _cut(value, shared) if isinstance(value, str) else value for key, value in values.items()}


def _short_name(path: str) -> str:
    return path.rpartition(".")[2]


def _flat(value: Any) -> Any:
    if isinstance(value, dict):
        return f"({','.join(f'{key}={_flat(item)}' for key, item in value.items())})"
    return f"({','.join(str(_flat(item)) for item in value)})" if isinstance(value, list) else value


def _cut(text: str, shared: int) -> str:
    """The part around the first difference, of a long text."""
    if shared > LONGEST_VALUE - 20:
        text = "..." + text[shared - 20 :]
    return text if len(text) <= LONGEST_VALUE else text[: LONGEST_VALUE - 3] + "..."


def compare(old: Package, new: Package, *, unedited: bool = False) -> list[Change]:
    """Objects first, then wires, members and header entries.

    `unedited` promises that neither package was changed since it was read, so that equal bytes need no decoding.
    """
    before, after = PlainView(old), PlainView(new)
    pairs = _pair(before, after)
    moves = [(before.path(a), after.path(b), a, b) for a, b in pairs.items() if before.path(a) != after.path(b)]
    before.renamed = {old_path: new_path for old_path, new_path, _, _ in moves}
    changes = [
        Change("renamed", old_path, new=new_path)
        for old_path, new_path, a, b in moves
        if a.name != b.name or not isinstance(a.outer, Export) or pairs.get(a.outer) is not b.outer
    ]
    kept = set(pairs.values())
    removed = [export for export in before.exports if export not in pairs]
    added = [export for export in after.exports if export not in kept]
    gone, come = _outermost(removed), _outermost(added)
    changes += [Change("removed", before.path(a), old=a.class_path, inside=count) for a, count in gone.items()]
    changes += [Change("added", after.path(b), new=b.class_path, inside=count) for b, count in come.items()]

    stale = _stale_indices(before, after)
    suspects = {
        a: b for a, b in pairs.items() if not _same_bytes(a, b, stale, unedited) or before.head(a) != after.head(b)
    }
    old_wires, new_wires = _wires(before, [*suspects, *gone]), _wires(after, [*suspects.values(), *come])
    changes += [Change("unlinked", start, "pins", new=end) for start, end in sorted(old_wires - new_wires)]
    changes += [Change("linked", start, "pins", new=end) for start, end in sorted(new_wires - old_wires)]
    for a, b in suspects.items():
        changes += _object_changes(after.path(b), before.object(a), after.object(b))
    reported = {*map(before.path, removed), *map(after.path, added)}
    return changes + list(_header_changes(before.header(), after.header(), reported))


def _pair(before: PlainView, after: PlainView) -> dict[Export, Export]:
    """Each old object's counterpart: the one at its path, or else itself under another name or outer."""
    by_path = {after.path(export): export for export in after.exports}
    pairs = {export: by_path.pop(path) for export in before.exports if (path := before.path(export)) in by_path}
    unpaired = set(by_path.values())
    in_same_row = zip(before.package.exports, after.package.exports, strict=False)
    candidates = [(a, b) for a, b in in_same_row if b in unpaired and a not in pairs and a.class_name == b.class_name]
    for a, b in sorted(candidates, key=lambda pair: len(before.path(pair[0]))):
        followed_outer = a.name == b.name and isinstance(a.outer, Export) and pairs.get(a.outer) is b.outer is not None
        if followed_outer or (a.entry.size and before.package.stored_bytes(a) == after.package.stored_bytes(b)):
            pairs[a] = b
    return pairs


def _outermost(exports: list[Export]) -> dict[Export, int]:
    """Those that are not inside another of them, with the number that each holds."""
    members, counts = set(exports), Counter[Export]()
    for export in exports:
        top = export
        while isinstance(top.outer, Export) and top.outer in members:
            top = top.outer
        counts[top] += top is not export
    return counts


def _stale_indices(before: PlainView, after: PlainView) -> list[bytes] | None:
    """The stored form of each index that no longer means the same, or None when there are too many to look for."""
    old, new = before.package.source, after.package.source
    if old.dialect != new.dialect:
        return None
    indices = {
        index
        for index, ref in old.refs.items()
        if ref and not ((other := new.refs.get(index)) and before.path(ref) == after.path(other))
    }
    tables: list[tuple[Sequence[Any], Sequence[Any]]] = [
        (old.name_entries, new.name_entries),
        (old.soft_paths, new.soft_paths),
    ]
    for old_table, new_table in tables:
        if old_table != new_table[: len(old_table)]:
            indices.update(at for at, entry in enumerate(old_table) if at >= len(new_table) or entry != new_table[at])
    if len(indices) > _MOST_INDICES_SEARCHED:
        return None
    return [index.to_bytes(4, "little", signed=True) for index in indices]


def _same_bytes(a: Export, b: Export, stale: list[bytes] | None, unedited: bool) -> bool:
    if stale is None or (not unedited and (a.is_decoded or b.is_decoded)):
        return False
    raw = a.package.stored_bytes(a)
    return raw == b.package.stored_bytes(b) and not any(index in raw for index in stale)


def _wires(view: PlainView, nodes: list[Export]) -> set[tuple[str, str]]:
    wires = set()
    for pin in (pin for node in nodes for pin in node.pins if pin.links):
        here = f"{view.path(pin.node)}.{pin.name}"
        wires |= {(here, there) if pin.is_output else (there, here) for there in map(view.pin_path, pin.links)}
    return wires


def _object_changes(name: str, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Change]:
    if old == new:
        return
    yield from _changes(name, "properties", old.pop("properties"), new.pop("properties"))
    old_pins, new_pins = old.pop("pins", {}), new.pop("pins", {})
    for key in old_pins | new_pins:
        if key not in new_pins:
            yield Change("deleted", name, "pins", key)
        elif key not in old_pins:
            yield Change("inserted", name, "pins", key, new=new_pins[key]["type"])
        else:
            yield from _changes(name, "pins", old_pins[key] | {"links": []}, new_pins[key] | {"links": []}, key)
    orders = [key for key in old_pins if key in new_pins], [key for key in new_pins if key in old_pins]
    if orders[0] != orders[1]:
        yield Change("set", name, "pins", "(order)", *orders)
    yield from _changes(name, "tail", old.pop("tail", {}), new.pop("tail", {}))
    yield from _changes(name, "object", old, new)


def _header_changes(old: dict[str, Any], new: dict[str, Any], reported: set[str]) -> Iterator[Change]:
    parts: tuple[Part, ...] = ("registry", "metadata")
    for part in parts:
        for owner in old[part] | new[part]:
            if owner not in reported:
                yield from _changes(owner, part, old[part].get(owner, {}), new[part].get(owner, {}))
    yield from _changes("", "package", old["flags"], new["flags"], "flags")


def _changes(name: str, part: Part, old: Any, new: Any, path: str = "") -> Iterator[Change]:
    return (Change(kind, name, part, at, was, now) for kind, at, was, now in differences(old, new, path))


def differences(old: Any, new: Any, path: str = "") -> Iterator[tuple[Kind, str, Any, Any]]:
    """(kind, path, old, new) for each place where two snapshots, or parts of them, differ."""
    if old == new:
        return
    # A struct that appears or disappears holds only what differs from the inherited one, so look inside.
    if old is ABSENT and _is_branch(new):
        old = {}
    elif new is ABSENT and _is_branch(old):
        new = {}
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            step = key if not path or key.startswith("[") else f".{key}"
            yield from differences(old.get(key, ABSENT), new.get(key, ABSENT), path + step)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_differences(old, new, path)
    else:
        yield "reset" if new is ABSENT else "set", path, old, new


def _is_branch(value: Any) -> bool:
    return isinstance(value, dict) and (len(value) == 1 or any(isinstance(item, dict) for item in value.values()))


def _list_differences(old: list[Any], new: list[Any], path: str) -> Iterator[tuple[Kind, str, Any, Any]]:
    """A deleted element has its old index, and any other its new one."""
    old_keys, new_keys = [repr(item) for item in old], [repr(item) for item in new]
    start = _shared_start(old_keys, new_keys)
    end = _shared_start(old_keys[start:][::-1], new_keys[start:][::-1])
    old_keys, new_keys = old_keys[start : len(old) - end], new_keys[start : len(new) - end]
    runs: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(old_keys), 0, len(new_keys))]
    if len(old_keys) * len(new_keys) <= _MOST_PAIRS_ALIGNED:
        runs = SequenceMatcher(None, old_keys, new_keys).get_opcodes()
    for tag, *bounds in runs:
        if tag == "equal":
            continue
        old_start, old_end, new_start, new_end = (start + bound for bound in bounds)
        olds, news = list(range(old_start, old_end))[::-1], list(range(new_start, new_end))[::-1]
        while olds or news:
            # Where a run shrinks or grows, an element that is unlike its opposite is the one that went or came.
            paired = olds and news and (len(olds) == len(news) or _alike(old[olds[-1]], new[news[-1]]))
            if paired:
                yield from differences(old[olds.pop()], new[news[-1]], f"{path}[{news.pop()}]")
            elif len(olds) > len(news):
                yield "deleted", f"{path}[{olds[-1]}]", old[olds.pop()], ABSENT
            else:
                yield "inserted", f"{path}[{news[-1]}]", ABSENT, new[news.pop()]


def _shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _alike(old: Any, new: Any) -> bool:
    """Whether two structs agree in their first member, which usually names them, or in all members but one."""
    if not (isinstance(old, dict) and isinstance(new, dict) and old):
        return False
    same = [old.get(key) == new.get(key) for key in old | new]
    return same[0] or same.count(False) == 1 < len(same)
