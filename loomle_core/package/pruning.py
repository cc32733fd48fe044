"""Taking exports, imports and soft paths out of their tables.

The last entry moves into each hole, so only its index changes and nearly every export can still be copied raw.
"""

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from .changes import Changes
from .codec.layout import pack_int
from .errors import PackageError
from .objects import Export, Import, Ref
from .values import SoftPath

T = TypeVar("T")


def _fill_holes(table: list[T], dead: Collection[T], is_pinned: Callable[[T], object]) -> list[T]:
    """A dead entry stays when the last one must keep its index."""
    table = list(table)
    for hole in reversed([place for place, entry in enumerate(table) if entry in dead]):
        if hole < len(table) - 1 and is_pinned(table[-1]):
            break
        table[hole] = table[-1]
        table.pop()
    return table


def table_refs(export: Export) -> tuple[Ref, ...]:
    return export.cls, export.super, export.template, export.outer


def _stored_table_refs(changes: Changes, export: Export) -> list[Ref]:
    entry = export.entry
    indices = entry.class_index, entry.super_index, entry.template_index, entry.outer_index
    return [changes.source.refs[index] for index in indices]


def _in_the_way(export: Export, referrer: Export) -> PackageError:
    cause = f"{referrer.path} holds data in a format that only Unreal knows"
    return PackageError("opaque", f"{export.path} cannot be removed: {cause}. Remove it in the Unreal Editor.")


def export_table(changes: Changes) -> list[Export]:
    """The new export table. A removed graph node that is still in it is to be written as a tombstone."""
    if not changes.removed and not changes.added:
        return changes.exports
    package, removed = changes.package, set(changes.removed)
    in_tables = {target: export for export in package.exports for target in table_refs(export)}
    for export in changes.removed:
        if user := in_tables.get(export) or changes.user_of(export):
            message = f"{user.path} still refers to {export.path}, which was removed. Clear that reference first."
            raise PackageError("dangling_ref", message)
        # Only graphs, pins and metadata refer to a node or a pin, and those are never opaque.
        if export.class_name != "EdGraphPin" and (referrer := changes.opaque_user_of(export)) and not export.is_node:
            raise _in_the_way(export, referrer)
    for export, needs in zip(changes.source.exports, changes.source.depends, strict=True):
        if export not in removed and not removed.isdisjoint(needs):
            _cross_check(changes, export, removed.intersection(needs))
    dead = removed | changes.source.tombstones
    table = _fill_holes(changes.exports, dead, changes.opaque_user_of)
    for export in dead.intersection(table):
        if not export.is_node:
            raise _in_the_way(export, changes.opaque_user_of(table[-1]) or table[-1])
    return table


def _cross_check(changes: Changes, export: Export, needs: set[Export]) -> None:
    """A dependency that we never saw among an export's Refs means that we misread some of its bytes."""
    stored = changes.as_stored(export)
    for needed in needs.difference(stored.refs, _stored_table_refs(changes, export)):
        if pack_int(changes.stored[needed]) in stored.out:
            raise _in_the_way(needed, export)


def _closure(start: Iterable[Ref], neighbours: Callable[[Import], Iterable[Ref]]) -> set[Import]:
    found: set[Import] = set()
    pending = list(start)
    while pending:
        if isinstance(target := pending.pop(), Import) and target not in found:
            found.add(target)
            pending += neighbours(target)
    return found


def import_table(changes: Changes, exports: list[Export], also_used: Iterable[Ref]) -> list[Import]:
    """The new import table: without those that the edit stopped using, or added and never used."""
    source = changes.source
    used: set[Ref] = {*also_used, *(imported for imported in changes.imports if imported.keep)}
    used.update(*map(table_refs, exports), *(w.refs for w in changes.now.values()))
    released = set[Ref](changes.imports[len(source.imports) :])
    released.update(*(w.refs for w in changes.before.values()))
    released.update(*(_stored_table_refs(changes, export) for export in source.exports))
    if not any(isinstance(target, Import) for target in released - used):
        return changes.imports

    by_name = {(imported.outer, imported.name): imported for imported in source.imports}
    packages = {imported.name: imported for imported in changes.imports if imported.outer is None}
    inside: dict[Ref, list[Import]] = {}
    for imported in source.imports:
        inside.setdefault(imported.outer, []).append(imported)

    def brings(imported: Import) -> list[Ref]:
        """What is in the table for this import's sake: its outer, class and own file, and a class's archetypes."""
        home = by_name.get((None, imported.class_package))
        archetype = by_name.get((imported.outer, f"Default__{imported.name}"))
        archetypes = _closure([archetype], lambda outer: inside.get(outer, ()))
        own_file = packages.get(imported.package_name) if imported.package_name != "None" else None
        return [imported.outer, own_file, home and by_name.get((home, imported.class_name)), *archetypes]

    suspects = _closure(released - used, brings)
    kept = _closure(used.union(set(changes.imports) - suspects), brings)
    for suspect in changes.imports:
        if (
            suspect in suspects
            and suspect not in kept
            and (changes.user_of(suspect) or changes.opaque_user_of(suspect))
        ):
            kept |= _closure([suspect], brings)
    return _fill_holes(changes.imports, suspects - kept, changes.opaque_user_of)


def soft_references(changes: Changes) -> tuple[list[SoftPath], list[str]]:
    """The new soft path table and the new list of softly referenced packages."""
    source, table = changes.source, changes.encoder.soft_paths
    before = [path for w in (*changes.before.values(), changes.metadata_before) for path in w.soft_paths]
    now = dict.fromkeys(path for w in (*changes.now.values(), changes.metadata_now) for path in w.soft_paths)
    packages = {name.lower(): name for name in source.soft_packages}
    gained = {path.package.lower(): path.package for path in now.keys() - set(before) if path}
    in_text = {name.lower(): name for name in changes.package.soft_packages}
    gained |= in_text
    listed = source.soft_packages + sorted(name for key, name in gained.items() if key not in packages)
    lost = {path for path in before if path not in now}
    if not lost:
        return table.entries, listed

    everything = [changes.usage(export) for export in changes.package.exports]
    opaque = [part for w in everything for part in w.opaque]

    def may_hide(path: SoftPath) -> bool:
        if source.dialect.ue5 >= 1008:
            patterns = [pack_int(table[path])] if table[path] < len(source.soft_paths) else []
        else:
            names = (path.package, f"{path.package}.{path.asset}")
            patterns = [pack_int(changes.encoder.names.places.get(name, -2)) for name in names]
        return any(pattern in part for pattern in patterns for part in opaque)

    used = set(now).union(*(w.soft_paths for w in everything))
    used.update(filter(may_hide, [*source.soft_paths, *lost]) if opaque else ())
    released = {path.package.lower() for path in lost} - {path.package.lower() for path in used} - in_text.keys()
    return _fill_holes(table.entries, lost - used, may_hide), [name for name in listed if name.lower() not in released]
