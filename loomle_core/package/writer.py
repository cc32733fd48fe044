"""Turning an edited package back into bytes, with everything that the header derives from the exports."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from . import pruning
from .assembly import Assembled, Contents, assemble
from .changes import Changes, no_round_trip
from .codec.stream import MISWRITTEN, NameWriter, Writer
from .codec.summary import HASH_AT, NEEDS_GATHERING, Summary, pack_streams
from .encoding import SoftPathTable, number
from .errors import MAX_FILE_SIZE, PackageError, too_large
from .objects import Body, Export, ExportEntry, Import, Ref
from .properties import Properties
from .refusals import has_gate
from .shown_forms import require_shown, unshown
from .source import TOMBSTONE, Source
from .tails import NodeTail
from .values import Guid

if TYPE_CHECKING:
    from .model import Package

_NATIVE_TYPES = ("Class", "ScriptStruct", "Enum", "Function", "DelegateFunction", "SparseDelegateFunction", "Package")


def write(package: Package, keep_names_sorted: bool = False) -> bytes:
    source, refusal = package.source, package.why_unwritable()
    try:
        contents, package.rewritten = _edited_contents(changes := Changes(package))
        if has_gate(package):
            require_shown(changes)
        edited = assemble(source, contents)
        if source.data:
            unedited = unedited_bytes(source)
            if edited.to_bytes() == unedited:
                return source.data
            if unedited != source.data:
                raise no_round_trip(package.name)
        # Only now are all names known, and the Editor sorts them.
        may_sort = keep_names_sorted and _sorted(source.name_entries) == source.name_entries
        names = _sorted(entries := contents.encoder.names.entries) if may_sort or not source.data else ()
        if names and names != entries and (not source.data or changes.can_rewrite_all()):
            contents, package.rewritten = _edited_contents(Changes(package), names)
            edited = assemble(source, contents, copy_names=False)
    except PackageError as error:
        if not refusal and error.reason == "invalid_value" and has_gate(package):
            raise unshown(package, f"this. {error.message.rstrip('.')}") from error
        raise (PackageError(*refusal) if refusal else error) from error.__cause__
    except MISWRITTEN as error:
        raise PackageError(*refusal or ("invalid_value", f"{package.name} cannot be written: {error!r}.")) from error
    if refusal:
        raise PackageError(*refusal)
    return with_saved_hash(edited)


def _sorted(names: Sequence[str]) -> list[str]:
    return sorted(names, key=lambda name: (name.lower(), name))


def unedited_bytes(source: Source) -> bytes:
    """The stored header encoded afresh, around the stored bodies."""
    if source.reassembled is None:
        data = assemble(source, Contents.stored(source)).to_bytes()
        source.reassembled = source.data if data == source.data else data
    return source.reassembled


def with_saved_hash(file: Assembled) -> bytes:
    """Before 5.6 a Guid stands for one save. Deriving it from the content keeps `to_bytes` repeatable."""
    from blake3 import blake3

    summary = file.summary
    summary.export_name_count = summary.name_count
    if summary.generations:
        summary.generations = summary.generations[:-8] + struct.pack("<ii", summary.export_count, summary.name_count)
    summary.saved_hash = bytes(20)
    data = file.to_bytes()
    if len(data) > MAX_FILE_SIZE:
        raise too_large()
    if summary.ue5 >= 1016:
        digest = blake3(data[: summary.trailer_at]).digest(20)
        return data[: HASH_AT.start] + digest + data[HASH_AT.stop :]
    summary.guid = Guid(blake3(data).digest(16))
    return file.to_bytes()


def _edited_contents(changes: Changes, names: Sequence[str] = ()) -> tuple[Contents, list[Export]]:
    """What the file is to hold, and the exports whose bytes are not simply copied. `names` is a new name table."""
    package, source = changes.package, changes.source
    searchable = _searchable_names(changes)
    exports = pruning.export_table(changes)
    imports = pruning.import_table(changes, exports, [key for key in searchable if key and _is_native(key)])
    soft_paths, soft_packages = pruning.soft_references(changes)
    numbering, encoder = number(exports, imports), changes.encoder

    encoded = dict(changes.now)
    soft_table = SoftPathTable(soft_paths)
    moved = {target for target, index in numbering.items() if index != encoder.numbering[target]}
    moved_paths = {path for path, place in soft_table.items() if place != encoder.soft_paths[path]}
    stale = {
        user for target in moved if target for user in changes.candidates(target) if target in changes.usage(user).refs
    }
    if moved_paths:
        stale.update(user for user in package.exports if not moved_paths.isdisjoint(changes.usage(user).soft_paths))
    for export in stale.difference(changes.now):
        changes.require_round_trip(export)
    encoder.numbering, encoder.soft_paths = numbering, soft_table
    if names:
        encoder.names, stale = NameWriter(names), set(package.exports)
    encoded.update((export, encoder.current(export)) for export in stale)
    rewritten = list(encoded)
    graves = set(changes.removed).intersection(exports)
    encoded.update((export, encoder.encode(export, _tombstone(export), export.flags)) for export in graves)

    stored_depends = dict(zip(source.exports, source.depends, strict=True))
    depends = [
        [] if export in graves else _depends(changes, export, stored_depends.get(export, []), numbering)
        for export in exports
    ]
    summary, texts = _summary(changes)
    known = sorted((key for key in searchable if key in numbering), key=numbering.__getitem__)
    contents = Contents(
        summary,
        encoder,
        texts,
        changes.metadata,
        imports,
        [_entry(changes, export, encoded.get(export), export in graves) for export in exports],
        [bytes(encoded[export].out) if export in encoded else source.raw(export) for export in exports],
        depends,
        soft_packages,
        {key: searchable[key] for key in known},
        package.thumbnails,
        package.registry,
        _used_in_game(changes, imports, soft_packages),
    )
    return contents, rewritten


def _tombstone(node: Export) -> Body:
    tail = node.tail
    assert isinstance(tail, NodeTail)
    return Body(Properties(), replace(tail, pins=[], user_pins=None if tail.user_pins is None else []))


def _entry(changes: Changes, export: Export, w: Writer | None, is_grave: bool) -> ExportEntry:
    entry, refs = copy(export.entry), changes.encoder.writer().refs
    entry.name, entry.flags = export.name, export.flags
    entry.class_index, entry.super_index = refs[export.cls], refs[export.super]
    entry.template_index = refs[export.template]
    if is_grave or export in changes.source.tombstones:
        entry.name = f"{TOMBSTONE}_{refs[export]}" if is_grave else entry.name
        entry.outer_index = changes.encoder.numbering.get(export.outer, 0)
    else:
        entry.outer_index = refs[export.outer]
    if w is not None and w.script_end:
        entry.script_start, entry.script_end = w.script_start, w.script_end
    return entry


def _is_native(target: Import | Export) -> bool:
    return target.class_name in _NATIVE_TYPES and target.path.startswith("/Script/")


def _gained(changes: Changes, export: Export) -> list[Import | Export]:
    before = changes.before[export].refs if export in changes.before else ()
    return [target for target in changes.now[export].refs if target is not None and target not in before]


def _depends(changes: Changes, export: Export, stored: list[Ref], numbering: dict[Ref, int]) -> list[Ref]:
    if export in changes.now:
        kept = {*changes.now[export].refs, export.cls, export.template}
        lost = changes.before[export].refs.keys() - kept if export in changes.before else set()
        gained = [it for it in _gained(changes, export) if it is not export and not _is_native(it)]
        stored = list(dict.fromkeys(target for target in stored + gained if target not in lost))
    return [target for target in stored if target in numbering]


def _searchable_names(changes: Changes) -> dict[Ref, list[str]]:
    package = changes.package
    table = {key: list(names) for key, names in package.searchable_names.items()}
    for export, w in changes.now.items():
        before = changes.before[export].searchable if export in changes.before else set()
        for key, name in sorted(w.searchable - before, key=lambda entry: entry[1]):
            owner = package.import_object(key, "/Script/CoreUObject.ScriptStruct") if isinstance(key, str) else key
            if name not in table.setdefault(owner, []):
                table[owner].append(name)
    changes.imports += [imported for imported in package.imports if imported not in changes.encoder.numbering]
    changes.encoder.numbering = number(changes.exports, changes.imports)
    return table


def _used_in_game(changes: Changes, imports: list[Import], soft_packages: list[str]) -> dict[str, Any]:
    """A needless 1 costs a cook dependency and a wrong 0 drops one, so only native types can count as editor-only."""
    source = changes.source
    stored = source.used_in_game
    in_game = dict(zip(source.imports, stored["imports"], strict=False))
    for export in changes.now:
        for_editor = export.entry.not_for_client or export.is_node or export.class_name == "EdGraph"
        target: Ref
        for target in (*_gained(changes, export), *(() if export in changes.before else pruning.table_refs(export))):
            used = target is not None and not (for_editor and target.path.startswith("/Script/"))
            while isinstance(target, Import):
                in_game[target] = used or in_game.get(target, False)
                target = target.outer
    packages = dict(zip(source.soft_packages, stored["packages"], strict=False))
    for export, w in changes.now.items():
        before = changes.before[export].soft_paths if export in changes.before else {}
        packages.update(
            (path.package, True)
            for path in w.soft_paths
            if path not in before and not changes.package.is_own(path.package)
        )
    return stored | {
        "imports": [in_game.get(imported, True) for imported in imports],
        "packages": [packages.get(name, True) for name in soft_packages],
    }


def _summary(changes: Changes) -> tuple[Summary, bytes]:
    """The summary but for its counts and offsets, and the cache of gatherable text, which a text edit drops."""
    package, source, identity = changes.package, changes.source, changes.package.identity
    summary = replace(
        source.summary,
        flags=package.flags,
        package_name=identity.name,
        source=identity.source,
        persistent_guid=identity.persistent_guid,
        localization_id=identity.localization_id,
    )
    if changes.version is not package.source.version:
        summary.streams = pack_streams(changes.version)
    before, now = ({(it, text) for it, w in side.items() for text in w.texts} for side in (changes.before, changes.now))
    # The cache names each text's object by path.
    moved = identity.source != source.summary.source or any(
        export.name != export.entry.name or export.outer is not source.refs[export.entry.outer_index]
        for export in source.exports
    )
    if now - before or (summary.text_count and (moved or before != now)):
        summary.flags |= NEEDS_GATHERING
        summary.text_count = summary.texts_at = 0
        return summary, b""
    return summary, source.gatherable_texts
