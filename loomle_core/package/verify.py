"""The checks that stand between an edit and the user's file."""

from collections.abc import Sequence
from typing import Any

from .assembly import Contents, assemble
from .changes import no_round_trip
from .codec.stream import MISWRITTEN
from .encoding import Encoder
from .errors import PackageError
from .legacy import as_stored
from .model import Package
from .objects import Export, Object, Ref
from .pruning import table_refs
from .writer import unedited_bytes


def reencode(package: Package) -> bytes:
    """The package as it was read, with every export and name decoded and encoded again; none is copied."""
    source = package.source
    contents = Contents.stored(source)
    try:
        for place, (export, entry) in enumerate(zip(source.exports, contents.entries, strict=True)):
            w = contents.encoder.encode(export, source.read_body(export), entry.flags)
            contents.bodies[place] = bytes(w.out)
            if w.script_end:
                entry.script_start, entry.script_end = w.script_start, w.script_end
        return assemble(source, contents, copy_names=False).to_bytes()
    except MISWRITTEN as error:
        raise no_round_trip(package.name) from error


def verify_round_trip(package: Package, exports: Sequence[Export] = ()) -> None:
    """Raise unless the header and these exports, as stored, re-encode to the stored bytes.

    `to_bytes` checks this itself for the header and for each export that it rewrites. Call this to know beforehand.
    """
    source = package.source
    try:
        if source.data and unedited_bytes(source) != source.data:
            raise no_round_trip(package.name)
    except MISWRITTEN as error:
        raise no_round_trip(package.name) from error
    encoder = Contents.stored(source).encoder if exports else None
    for export in set(exports).intersection(source.exports):
        if encoder and encoder.encode(export, source.read_body(export), export.entry.flags).out != source.raw(export):
            raise no_round_trip(export.path)


def verify_written(edited: Package, reread: Package) -> None:
    """Raise unless `reread`, made from the latest `edited.to_bytes()`, holds the objects of `edited`.

    Each rewritten export of both is encoded against one fresh set of tables, in which a Ref stands for its path.
    So a wrong index, or a value that reads back as something else, shows as a difference.
    """
    with as_stored(edited), as_stored(reread):
        _verify_written(edited, reread)


def _verify_written(edited: Package, reread: Package) -> None:
    def require(holds: object, what: str) -> None:
        if not holds:
            message = f"{what} would not read back as it was edited, so nothing was written. Make this change in the"
            raise PackageError("round_trip", f"{message} Unreal Editor.")

    places: dict[tuple[str, str], int] = {}
    numbering: dict[Ref, int] = {None: 0}
    for package in (edited, reread):
        objects: list[Object] = [*package.exports, *package.imports]
        for target in objects:
            numbering[target] = places.setdefault((target.path, target.class_name), len(places) + 1)
    twins = {numbering[export]: export for export in reread.exports}
    require(len(reread.exports) == len(edited.exports) == len(twins), f"The export table of {edited.name}")

    def row(export: Export) -> list[Any]:
        return [export.flags, *(numbering.get(target) for target in table_refs(export))]

    encoder, rewritten = Encoder(reread.version.dialect, (), (), numbering), set(edited.rewritten)
    for export in edited.exports:
        twin = twins.get(numbering[export], export)
        require(twin is not export and row(twin) == row(export), export.path)
        if export in rewritten:
            require(encoder.current(twin).out == encoder.current(export).out, export.path)
        else:
            require(reread.source.raw(twin) == edited.source.raw(export), export.path)
    require(reread.registry == edited.registry, f"The registry of {edited.name}")
    if edited.metadata.in_header:
        require(reread.metadata.table == edited.metadata.table, f"The metadata of {edited.name}")
