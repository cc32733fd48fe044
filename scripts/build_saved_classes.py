"""Learn from real projects what the Editor saves with every object of each engine class.

    python scripts/build_saved_classes.py ../shared/corpus/{projects/*,plugins/*,samples,history} OTHER_PROJECT...

It writes catalog/generated/saved_classes.json, and prints the tags that are saved together. Those are only leads for
the rules in properties/derived_rules.py, since people also set values together.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import permutations
from operator import and_
from pathlib import Path
from statistics import multimode
from typing import Any

from build_catalog import is_engine, module_of
from class_census import File, Tags, census, is_skipped
from class_evidence import COMPONENT, Evidence, Place, Sightings, emptiest, path_in, repository_of, text, usual_numbers

from loomle_core.package import Release
from loomle_core.package.versions import RELEASES, release_of
from loomle_core.reflection.flags import CLASS
from loomle_core.reflection.saved_classes import (
    ENDS_IN_GUID,
    FILE,
    NEW_GUID,
    SHORT,
    UNKNOWN,
)
from loomle_core.reflection.types import short_name

ENOUGH, CERTAIN = 3, 5  # projects that must show a fact before it is written, and before its absence is a fault
_FROM_PARENT = (
    CLASS.DefaultConfig | CLASS.Config | CLASS.Transient | CLASS.NotPlaceable | CLASS.PerObjectConfig | CLASS.Const
    | CLASS.EditInlineNew | CLASS.CollapseCategories | CLASS.DefaultToInstanced | CLASS.HasInstancedReference
)  # fmt: skip
DATA_ASSET = "/Script/Engine.DataAsset"
# Files alone cannot tell a marker that stops an upgrade on load from a value that everybody copied from a template.
MARKER = re.compile("Version$|^VerNum$|Legacy|NoLonger")
# Lights share their files with meshes, which hides this. The few without the Rendering version have a longer tail.
_PROVEN_BY_TAILS = {("/Script/Engine.LightComponentBase", "12F88B9F88754AFCA67CD90C383ABD29")}


@cache
def _module(key: str) -> str:
    return module_of(path_in(key))


@cache
def _modules(keys: frozenset[str]) -> frozenset[str]:
    return frozenset(map(_module, keys))


def _constant(type: Any, value: Any) -> Any:
    """The value as the facts hold it, or None for one that is no mere marker."""
    if type.params and (type.name == "ArrayProperty" or "." not in type.type_path):
        return None if type.type_name != "Guid" else NEW_GUID
    if isinstance(value, tuple) and value[0] == "struct" and value[1]:
        members = [(name, inner, _constant(inner, item)) for name, inner, item in value[1]]
        return None if any(item in (None, NEW_GUID) for _, _, item in members) else tuple(members)
    return NEW_GUID if type.type_name == "Guid" else value if isinstance(value, bool | int) else None


class Learner:
    def __init__(self, evidence: Evidence, without: str = "") -> None:
        """`without` is a project to leave out, for measuring."""
        self.lineage = evidence.lineage
        self.files = {file: structs for file, structs in evidence.files.items() if file[0][0] != without}
        self.numbers = {stream: usual_numbers(each, without) for stream, each in evidence.numbers.items()}
        self.own: dict[str, list[tuple[Place, Sightings]]] = {}
        self.family: dict[str, list[str]] = defaultdict(list)
        for key, places in evidence.sightings.items():
            if kept := [(place, seen) for place, seen in places.items() if place[0] != without]:
                self.own[key] = kept
                for above in self.lineage(key):
                    self.family[above].append(key)
        # One class does not speak for an ancestor that no file shows.
        self.pooled = {
            key: [each for member in members for each in self.own[member]]
            for key, members in self.family.items()
            if key in self.own or len(members) > 1
        }
        self.always = {key: _always(sightings) for key, sightings in self.pooled.items()}
        self.structs = {
            key: kept
            for key, places in evidence.structs.items()
            if (kept := [(place, seen) for place, seen in places.items() if place[0] != without])
        }
        self.always |= {key: _always(sightings) for key, sightings in self.structs.items()}
        self.listing: dict[str, set[tuple[str, frozenset[str]]]] = defaultdict(set)
        for (project, _), keys, streams in self.files:
            for stream in streams:
                self.listing[stream].add((project, keys))
        self.projects = {project for (project, _), _, _ in self.files}
        self.implied: dict[str, set[str]] = {}  # by class, those that are in all of its files
        for _, keys, _ in self.files:
            present = {above for key in keys for above in self.lineage(key)}
            for key in keys:
                self.implied[key] = self.implied.get(key, present) & present
        self.proofs = self._proofs()
        self.rows: dict[str, list[str]] = {}

    # Custom versions.

    def _proofs(self) -> dict[tuple[str, str], dict[str, Release]]:
        """By class and stream, each project's first release with a file in which only that class accounts for it.

        A struct counts where no class does.
        """
        proofs: dict[tuple[str, str], dict[str, Release]] = defaultdict(dict)
        for ((project, release), keys, streams), structs in self.files.items():
            for stream in streams:
                suspects = [self.implied[key] for key in keys if self.always[key].get(stream, (9, 9)) <= release]
                for key in set.intersection(*suspects) if suspects else structs:
                    if self.always.get(key, {}).get(stream, (9, 9)) <= release:
                        proofs[key, stream][project] = min(release, proofs[key, stream].get(project, release))
        return proofs

    def versions(self, key: str) -> tuple[dict[str, str], dict[str, str]]:
        """Those to write, and those that the class is proven to bring."""
        written, causes = {}, {}
        for stream, since in sorted(self.always.get(key, {}).items()):
            places = (place for place, _ in self.pooled[key] if place[1] >= since)
            projects = dict(sorted(places, reverse=True))  # each with its first release
            proofs = sorted(self.proofs.get((key, stream), {}).values())
            if not self._speaks_for(key, since):
                continue
            # A needless engine version costs nothing and a missing one can crash, so one witness is enough.
            is_plugins = since == RELEASES[0] and _module(key) in self._modules_with(stream)
            if proofs or len(projects) >= ENOUGH or self._is_common(stream) or is_plugins:
                written[stream] = text(since)
            if (key, stream) in _PROVEN_BY_TAILS:
                causes[stream] = text(since)
            elif len(proofs) >= 2 and len(projects) >= CERTAIN and not self._has_rival(key, stream):
                # Older files may list it by chance, so it counts once two projects prove it or many show it.
                shown = sorted(projects.values())[2 * CERTAIN - 1 :]
                causes[stream] = text(min([proofs[1], *shown]))
        return written, causes

    def struct_versions(self, key: str) -> dict[str, str]:
        """A struct that has a format of its own lists its version only where it is stored."""
        least = 1 if len({project for (project, _), _ in self.structs[key]}) >= CERTAIN else 2
        return {
            stream: text(since)
            for stream, since in sorted(self.always[key].items())
            if len(self.proofs.get((key, stream), ())) >= least
        }

    def _speaks_for(self, key: str, since: Release) -> bool:
        """One branch of a family does not speak for the others, which may only lack files of these releases."""
        shown = [each for each in self.family[key] if any(release >= since for (_, release), _ in self.own[each])]
        branches = {self.lineage(each)[self.lineage(each).index(key) - 1] for each in shown if each != key}
        return key in shown or len(branches) > 1

    def _has_rival(self, key: str, stream: str) -> bool:
        """Whether an unrelated class that is in all of its files could as well bring the stream."""
        if DATA_ASSET in self.lineage(key):
            return False  # the others are its own parts
        others = self.implied.get(key, set()) - {*self.lineage(key)}
        return any((other, stream) in self.proofs and key not in self.lineage(other) for other in others)

    @cache  # noqa: B019
    def _is_common(self, stream: str) -> bool:
        return len({project for project, _ in self.listing[stream]}) * 3 >= len(self.projects)

    @cache  # noqa: B019
    def _modules_with(self, stream: str) -> set[str]:
        """Those in every file that lists it. Engine is in almost any file, so it needs more witnesses."""
        listing = self.listing[stream]
        modules = set(frozenset.intersection(*(_modules(keys) for _, keys in listing)))
        return modules if len({project for project, _ in listing}) >= ENOUGH else modules - {"Engine"}

    def number_row(self, stream: str) -> str:
        """A release without a sample takes the number before it: Unreal upgrades from any older one."""
        row = [UNKNOWN]
        for release in RELEASES:
            row.append(str(self.numbers[stream].get(release, row[-1])))
        return " ".join(row[1:])

    # Tails.

    @cache  # noqa: B019
    def seen_tails(self, key: str) -> dict[Release, str]:
        """Where no file shows the class itself, enough subclasses do: theirs can only be longer."""
        found = {}
        for members, least in ((self.family[key], 2 if key not in self.own else ENOUGH), ([key], 1)):
            tails: dict[Release, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
            for member in members:
                for (_, release), seen in self.own.get(member, ()):
                    if seen.tails:
                        tails[release][member] |= seen.tails
            found |= {at: emptiest(set().union(*each.values())) for at, each in tails.items() if len(each) >= least}
        return found

    def tail_row(self, key: str) -> list[str]:
        """A class that adds nothing to its parent's tail, or always a Guid, follows it. Other gaps need equal ends."""
        if key not in self.rows:
            seen, above = self.seen_tails(key), self.lineage(key)[1:]
            bases = [self.tail_row(above[0])] if above else [["0"] * len(RELEASES)]
            if not above and key.endswith("Component") and key != COMPONENT:
                bases.insert(0, self.tail_row(COMPONENT))
            if len(seen) >= ENOUGH:
                bases.append([tail + ENDS_IN_GUID if tail.isdigit() else UNKNOWN for tail in bases[0]])
            base = next((row for row in bases if _fits(seen, row)), None)
            row = []
            for at, release in enumerate(RELEASES):
                before, after = (
                    [seen[each] for each in side if each in seen] for side in (RELEASES[:at], RELEASES[at:])
                )
                between = after[0] if before and after and before[-1] == after[0] else UNKNOWN
                row.append(seen.get(release) or (base[at] if base else between))
            self.rows[key] = row
        return self.rows[key]

    def is_uniform(self, key: str) -> bool | None:
        members = [member for member in self.family[key] if member in self.own and self.seen_tails(member)]
        is_kept = all(_fits(self.seen_tails(member), self.tail_row(key)) for member in members)
        return None if is_kept and len(members) < 2 else is_kept

    # Tags.

    def constant_tags(self, key: str) -> Iterator[list[Any]]:
        sightings = [(place, seen) for place, seen in self.pooled.get(key, ()) if seen.counts[False]]
        newest = max(sightings, key=lambda each: each[0][1], default=None)
        for name, values_seen in newest[1].tags.items() if newest else ():
            if not MARKER.search(name) and all(type.type_name != "Guid" for _, type, _ in values_seen):
                continue
            lacking = [release for (_, release), seen in sightings if not _all_have(seen, name, False)]
            last_lacking = max(lacking, default=(0, 0))
            since = [(place, seen) for place, seen in sightings if place[1] > last_lacking]
            stored = [(place[1], type, value) for place, seen in since for _, type, value in seen.tags[name]]
            if not stored:
                continue
            _, type, value = max(stored, key=lambda each: each[0])
            # Nobody types a Guid of its own into each of many data assets.
            is_identity = type.type_name == "Guid" and DATA_ASSET in self.lineage(key) and len(stored) >= CERTAIN
            least = 1 if is_identity else 2 if MARKER.search(name) else ENOUGH
            if len(projects := {project for (project, _), _ in since}) < least:
                continue
            constant = _constant(type, value)
            values = {_untyped(value) for _, _, value in stored}
            is_marker = constant is not None and len(values) == 1 and MARKER.search(name)
            if len(values) >= ENOUGH if constant == NEW_GUID else is_marker:
                first = min(place[1] for place, _ in since)
                derived = [seen for place, seen in self.pooled[key] if place[1] >= first and seen.counts[True]]
                in_blueprints = all(_all_have(seen, name, True) for seen in derived) and bool(derived)
                is_certain = len(projects) >= CERTAIN or (
                    is_marker and sum(seen.counts[False] for _, seen in since) > 99
                )
                yield [name, type, constant, text(first), in_blueprints or constant == NEW_GUID, bool(is_certain)]

    # Subclasses.

    def traits(self, key: str) -> list[Any]:
        """The flags that all of the class's own Blueprints have, and the rest as most have it."""
        shown = [traits for _, seen in self.own.get(key, ()) for traits in seen.traits]
        flags = reduce(and_, (each.flags for each in shown), _FROM_PARENT)
        return [flags, *max(multimode(each[1:] for each in shown))] if shown else []

    # The whole.

    def facts(self) -> dict[str, Any]:
        keys = sorted(key for key in self.family if is_engine(path_in(key)) and not is_skipped(short_name(key)))
        whole = {key: self._facts_of(key) for key in keys}
        classes = {key: _without_inherited(whole[key], map(whole.get, self.lineage(key)[1:])) for key in keys}
        classes |= {key: {"versions": found} for key in sorted(self.structs) if (found := self.struct_versions(key))}
        streams = sorted({stream for each in classes.values() for stream in each.get("versions", ())})
        for facts in classes.values():
            for name in facts.keys() & {"versions", "causes"}:
                words = (f"{stream[:SHORT]}@{since}" for stream, since in facts[name].items())
                facts[name] = " ".join(word.removesuffix(f"@{text(RELEASES[0])}") for word in words)
        return {
            "sources": sorted(self.projects, key=str.lower),
            "versions": {stream: self.number_row(stream) for stream in streams},
            "classes": classes,
        }

    def _facts_of(self, key: str) -> dict[str, Any]:
        own = self.own.get(key, ())
        facts: dict[str, Any] = {
            "parent": next(filter(lambda each: is_engine(path_in(each)), self.lineage(key)[1:]), "")
        }
        facts["projects"] = len({project for (project, _), _ in own})
        facts["versions"], facts["causes"] = self.versions(key)
        if key == path_in(key) and self.seen_tails(key):
            facts["tails"], facts["uniform"] = " ".join(self.tail_row(key)), self.is_uniform(key)
        facts["traits"] = self.traits(key)
        facts["tags"] = list(self.constant_tags(key))
        mirrors = {each for _, seen in self.pooled.get(key, ()) for each in seen.mirrors}
        facts["mirrors"] = sorted(name for name, agrees in mirrors if agrees and (name, False) not in mirrors)
        return facts


def _always(sightings: Sequence[tuple[Place, Sightings]]) -> dict[str, Release]:
    """The streams that no file of the class has lacked since some release, and that release."""
    listed: dict[Release, frozenset[str]] = {}
    for (_, release), seen in sightings:
        assert seen.streams is not None
        listed[release] = listed.get(release, seen.streams) & seen.streams
    lacking = {stream: [each for each in listed if stream not in listed[each]] for stream in listed[max(listed)]}
    return {
        stream: next(each for each in RELEASES if each > max(releases, default=(0, 0)))
        for stream, releases in lacking.items()
    }


def _fits(seen: dict[Release, str], row: Sequence[str]) -> bool:
    return all(row[RELEASES.index(release)] in (tail, UNKNOWN) for release, tail in seen.items())


def _all_have(seen: Sightings, name: str, is_blueprint: bool) -> bool:
    having = sum(count for value, count in seen.tags.get(name, {}).items() if value[0] == is_blueprint)
    return having == seen.counts[is_blueprint]


def _untyped(value: Any) -> Any:
    is_struct = isinstance(value, tuple) and value[0] == "struct"
    return tuple((name, _untyped(item)) for name, _, item in value[1]) if is_struct else value


def _is_new(since: str, inherited: str | None) -> bool:
    return inherited is None or release_of(since) < release_of(inherited)


def _without_inherited(facts: dict[str, Any], ancestors: Iterable[dict[str, Any] | None]) -> dict[str, Any]:
    own, known = dict(facts), list(filter(None, ancestors))
    if own.get("tails") == next((above["tails"] for above in known if "tails" in above), None):
        own["tails"] = ""
    for above in known:
        for fact in ("versions", "causes"):
            own[fact] = {
                stream: since for stream, since in own[fact].items() if _is_new(since, above[fact].get(stream))
            }
        own["tags"] = [tag for tag in own["tags"] if all(tag[0] != other[0] for other in above["tags"])]
        own["mirrors"] = [name for name in own["mirrors"] if name not in above["mirrors"]]
    return {fact: value for fact, value in own.items() if value or value is False}


def saved_together(files: Iterable[File]) -> Iterator[str]:
    """Pairs of tags of one class or struct that enough projects show, and never the first without the second."""
    counts, projects = Counter[tuple[str, ...]](), defaultdict(set)

    def count(owner: str, tags: Tags, project: str) -> None:
        names = [name for name, _, _ in tags]
        counts.update((owner, *pair) for pair in permutations(names[:40], 2))
        for name, type, value in tags:
            counts[owner, name] += 1
            projects[owner, name].add(project)
            if isinstance(value, tuple) and value[0] == "struct":
                count(type.type_name, value[1], project)
        counts[owner,] += 1

    for file in files:
        for seen in file.objects:
            if is_engine(seen.cls) and seen.cls.endswith("Component"):
                count(short_name(seen.cls), seen.tags, repository_of(file.project))
    for key, times in sorted(counts.items()):
        is_steady = len(key) == 3 and times == counts[key[:2]] and len(projects[key[:2]]) >= CERTAIN
        if is_steady and counts[key[0], key[2]] < min(2 * times, counts[key[0],]):
            yield "{}: {} comes with {}".format(*key) + f" ({times} times)"


def json_text(facts: dict[str, Any]) -> str:
    """One line for each source, version and class, so that a rebuild can be reviewed."""

    def lines(table: Any) -> str:
        if isinstance(table, list):
            return "[\n" + ",\n".join(map(json.dumps, table)) + "\n]"
        rows = (f"{json.dumps(key)}:{json.dumps(row, separators=(',', ':'))}" for key, row in table.items())
        return "{\n" + ",\n".join(rows) + "\n}"

    return "{" + ",\n".join(f'"{name}": {lines(table)}' for name, table in facts.items()) + "}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=lambda text: Path(text).resolve())
    parser.add_argument("--out", type=Path, default=FILE)
    arguments = parser.parse_args()
    if missing := [str(folder) for folder in arguments.folders if not folder.is_dir()]:
        parser.error(f"not a folder: {', '.join(missing)}")
    files = list(census(arguments.folders))
    arguments.out.write_text(json_text(Learner(Evidence(files)).facts()), "utf-8", newline="\n")
    print(*saved_together(files), sep="\n")


if __name__ == "__main__":
    main()
