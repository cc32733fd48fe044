"""How a file that Loomle created differs from real ones in versions, tails and constant tags."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from functools import cache
from pathlib import Path

from build_saved_classes import MARKER, Learner
from class_census import File, Seen, observe
from class_evidence import emptiest, flat, stored_structs, tail_of

from loomle_core.package import Export, Opaque, Package, PackageError, Release
from loomle_core.reflection.saved_classes import SHORT, VARIES, inherits_tags
from loomle_core.reflection.types import short_name

EXCUSED = "other objects account for"
_LEAST_OPENED = 10  # real files whose tails are decoded, so that each kind of object is likely to be among them


def _role(seen: Seen) -> tuple[str, str]:
    return "default object" if seen.flags & Export.DEFAULT_OBJECT else seen.cls, seen.outer


def version_differences(ours: File, real: Sequence[File], learner: Learner) -> Iterator[str]:
    """A version is excused if each real file has an object or struct that is proven to bring it, and ours has not."""
    own = stored_structs(ours)

    def others_in(file: File) -> Iterator[str]:
        yield from (above for key in file.classes - ours.classes for above in learner.lineage(key))
        yield from stored_structs(file) - own

    for stream in sorted(set.intersection(*({*file.versions} for file in real)) - {*ours.versions}):
        is_excused = all(any((key, stream) in learner.proofs for key in others_in(file)) for file in real)
        yield f"{EXCUSED if is_excused else 'lacks'} the version {stream[:SHORT]}"
    numbers = {stream: number for file in real for stream, number in file.versions.items()}
    for stream, number in ours.versions.items():
        if numbers.get(stream, number) != number:
            yield f"has another number for the version {stream[:SHORT]}"


def tag_differences(ours: Seen, real: Sequence[Seen]) -> Iterator[str]:
    """The Guids and markers that every real object has, and the type of each tag."""
    theirs, own = [{tag[0]: tag[2] for tag in each.tags} for each in real], {tag[0]: tag[2] for tag in ours.tags}
    for name, type, value in real[0].tags:
        is_marker = MARKER.search(name) and all(each.get(name) == value for each in theirs)
        is_guid = type.type_name == "Guid" and all(name in each for each in theirs)
        if (is_marker and own.get(name) != value) or (is_guid and name not in own):
            yield f"lacks {name}"
    types = defaultdict(set)
    for name, type, _ in (tag for each in real for tag in flat(each.tags)):
        types[name].add(type)
    yield from (
        f"has another type for {name}" for name, type, _ in flat(ours.tags) if type not in types.get(name, [type])
    )


def _layout(export: Export) -> set[tuple[str, object]]:
    """What does not depend on the content of a tail: its form, its scalars, and the sizes of its undecoded parts."""
    tail = export.tail
    parts = {each.name: getattr(tail, each.name) for each in fields(tail)} if tail else {}
    parts = {name: part.data if isinstance(part, Opaque) else part for name, part in parts.items()}
    numbers = {(name, part) for name, part in parts.items() if isinstance(part, int | str)}
    sizes = {(name, len(part)) for name, part in parts.items() if isinstance(part, bytes)}
    within = {("within", part.path) for name, part in parts.items() if name == "within" and part}
    return {("form", type(tail).__name__), *numbers, *sizes, *within}


def _tail_role(export: Export) -> str:
    return "default object" if export.flags & Export.DEFAULT_OBJECT else export.class_name


@cache
def _layouts_in(path: str, roles: frozenset[str]) -> set[tuple[str, tuple[str, object]]]:
    found = set()
    for export in Package.from_bytes(Path(path).read_bytes(), "/Game/Real").exports:
        if (role := _tail_role(export)) in roles:
            with suppress(PackageError):
                found |= {(role, part) for part in _layout(export)}
    return found


def layout_differences(ours: Package, real: Sequence[File]) -> Iterator[str]:
    """Each part of each of our tails must be in a real one. The smallest files are the nearest to a new one."""
    own = {(_tail_role(export), part) for export in ours.exports for part in _layout(export)}
    roles, shown = frozenset(role for role, _ in own), set[str]()
    for opened, file in enumerate(sorted(real, key=lambda file: len(file.objects))):
        theirs = _layouts_in(file.path, roles)
        own -= theirs
        shown |= {role for role, _ in theirs}
        if opened >= _LEAST_OPENED and not any(role in shown for role, _ in own):
            break
    yield from (f"{role} has a tail with {name} {value}" for role, (name, value) in own if role in shown)


def tail_differences(ours: Seen, real: Sequence[Seen], release: Release) -> Iterator[str]:
    """Ours must be the emptiest. Where every real one holds data, ours must be one of them, byte for byte."""
    own, theirs = tail_of(ours, release), emptiest(tail_of(each, release) for each in real)
    if own != theirs or (own == VARIES and all(each.tail != ours.tail for each in real)):
        yield f"has a tail of {ours.tail_size} bytes ({own}), where the emptiest real one is {theirs}"


def differences(made: Package, subject: str, real: Sequence[File], learner: Learner) -> list[str]:
    """`subject` is the class or struct that was added, or empty for a whole asset."""
    ours = observe(made)
    found = list(version_differences(ours, real, learner))
    own = next((each for each in ours.objects if each.cls == subject), None)
    if subject and not own:
        return [f"holds no {short_name(subject)}"]
    if own and own.tail is not None:
        alike = [each for file in real for each in file.objects if each.cls == subject]
        found += tail_differences(own, alike, ours.release)
        if alike := [each for each in alike if not inherits_tags(each.flags, each.outer)]:
            found += tag_differences(own, alike)
        return sorted(set(found))
    found += layout_differences(made, real)
    for seen in ours.objects:
        alike = [each for file in real for each in file.objects if _role(each) == _role(seen)]
        if alike and (seen.outer == "struct") == bool(subject):
            found += (f"{short_name(_role(seen)[0])} {each}" for each in tag_differences(seen, alike))
    return sorted(set(found))
