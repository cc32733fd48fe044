"""Merging three files: take a side whole if that loses nothing, or else write one side's changes into the other."""

import re
from collections import Counter
from collections.abc import Hashable
from contextlib import ExitStack
from dataclasses import dataclass, field

from loomle_core.contract.extensions import Finding
from loomle_core.diff.compare import Difference, compare_items
from loomle_core.execution.checking import check_package
from loomle_core.execution.registry import Registry
from loomle_core.execution.review.describing import describe
from loomle_core.execution.review.standalone import StandaloneFiles
from loomle_core.merge.carrying import Carrier, free_numbered_names
from loomle_core.merge.conflicts import Choices, Conflict, Conflicts, other_role
from loomle_core.merge.identity import Key, align_pins
from loomle_core.merge.members import MemberMerger
from loomle_core.merge.objects import ObjectMerger
from loomle_core.merge.rules import MERGE_RULES, Revision, Unmergeable
from loomle_core.merge.sides import Sides, Three
from loomle_core.package import Export, Package, PackageError, verify_written
from loomle_core.package.refusals import holds_bulk_data
from loomle_core.package.versions import FIRST_WITH_FIELDS
from loomle_core.project.new_objects import complete_objects
from loomle_core.sal.diagnostics import SalError

_MOST_CAUSES = 3


@dataclass
class Merged:
    data: bytes | None
    """None while a conflict is not settled."""
    how: str = ""
    conflicts: list[Conflict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _Faulty(Unmergeable):
    """The result fails a check, whichever file it is written into."""


def merge_files(
    base: bytes, ours: bytes, theirs: bytes, choices: Choices | None = None, registry: Registry | None = None
) -> Merged:
    """An empty `base` stands for an asset that both sides add."""
    return _Merge({"base": base, "ours": ours, "theirs": theirs}, choices or Choices(), registry or Registry()).run()


class _Merge:
    def __init__(self, data: dict[str, bytes], choices: Choices, registry: Registry) -> None:
        self._data, self._choices, self._registry = data, choices, registry
        self._files = StandaloneFiles(registry)
        self._rules = registry.extensions(MERGE_RULES)
        self._settled: list[Conflict] = []

    def run(self) -> Merged:
        data = self._data
        if data["theirs"] in (data["base"], data["ours"]):
            return Merged(data["ours"], "kept ours, which has every change")
        if data["ours"] == data["base"]:
            return Merged(data["theirs"], "took theirs, which has every change")
        try:
            return self._merge()
        except (Unmergeable, PackageError, SalError) as error:
            return self._whole_file(_cause(error))
        except Exception as error:  # a damaged file can break any rule, and git must still hear of a conflict
            return self._whole_file(f"The merge failed with {type(error).__name__}: {error}")

    def _whole_file(self, cause: str) -> Merged:
        message = f"{cause.removesuffix('.')}. Settling this takes one side's whole file."
        # Who chose a side for some lesser conflicts has not agreed to lose all of the other's work.
        conflict = (Choices(self._choices.by_id) if self._settled else self._choices).settle(message)
        how = conflict.winner and f"took {conflict.winner} whole"
        notes = ["The last conflict needs its own choice: add --ours-for or --theirs-for."] * bool(self._settled)
        return Merged(self._data.get(conflict.winner), how, [*self._settled, conflict], [] if how else notes)

    def _open(self, role: str) -> Revision:
        try:
            workspace, package = self._files.open(self._data[role], _own_name(self._data[role]))
            revision = Revision(role, workspace, package, describe(workspace, package, self._data[role]))
        except PackageError as error:
            raise Unmergeable(f"{role.capitalize()} cannot be read: {error.message}") from error
        if revision.root.kind == "asset":
            # No Domain knows how its objects depend on each other.
            revision.immovable.update(each for each in package.exports if each is not package.asset)
        for rules in self._rules:
            rules.classify(revision)
        return revision

    def _merge(self) -> Merged:
        ours, theirs = self._open("ours"), self._open("theirs")
        is_theirs_newer = _age(theirs) > _age(ours)
        host, guest = (theirs, ours) if is_theirs_newer else (ours, theirs)
        if _differences(host, guest) == []:
            return Merged(self._data[host.role], f"took {host.role}, since both sides have the same content")
        if not self._data["base"]:
            raise Unmergeable("Both sides add this asset, with different content")
        base = self._open("base")
        changes = {each.role: _differences(base, each) for each in (guest, host)}
        for role, found in changes.items():
            if found == []:
                return Merged(self._data[other_role(role)], f"took {other_role(role)}, since {role} has no change")
        try:
            return self._in_either_file(Three(base, host, guest))
        except (Unmergeable, PackageError):
            for role, found in changes.items():
                if found and all(each.action == "rearranged" for each in found):
                    return Merged(
                        self._data[other_role(role)], f"took {other_role(role)}, since {role} only moves nodes"
                    )
            raise

    def _in_either_file(self, revisions: Three[Revision]) -> Merged:
        host, guest = revisions.host, revisions.guest
        if len({(each.package.name, each.root.kind, _asset_class(each)) for each in revisions}) > 1:
            raise Unmergeable("One side has moved, renamed or replaced the asset, and the other has changed it")
        for each in (host, guest):
            if refusal := each.package.why_unwritable():
                raise Unmergeable(f"Both sides have changes, and {each.role} cannot be rewritten: {refusal.message}")
            if holds_bulk_data(each.package):  # no comparison sees a change inside it
                raise Unmergeable(f"Both sides have changes, and {each.role} holds bulk data, such as a landscape")
            if each.package.version.engine < FIRST_WITH_FIELDS and each.package.exports_of(_is_generated_class):
                raise Unmergeable(f"Both sides have changes, and {each.role} is a Blueprint from before Unreal 4.25")
        try:
            return self._in_host(revisions)
        except (Unmergeable, PackageError) as first:
            if isinstance(first, _Faulty) or host.package.version.engine != guest.package.version.engine:
                raise
            try:
                return self._in_host(Three(*map(self._open, ("base", guest.role, host.role))))
            except (Unmergeable, PackageError) as second:
                causes = dict.fromkeys(_cause(each).removesuffix(".") for each in (first, second))
                raise Unmergeable(". ".join(causes)) from second

    def _in_host(self, revisions: Three[Revision]) -> Merged:
        base, host, guest = revisions
        sides, conflicts, notes = Sides(revisions), Conflicts(self._choices), list[str]()
        places = {each.role: _places(each, sides.keys) for each in (host, guest)}
        if host.package.version.engine != guest.package.version.engine:
            releases = f"{host.role.capitalize()} was saved by Unreal {host.package.version}"
            notes.append(
                f"{releases} and {guest.role} by {guest.package.version}. What Unreal upgraded counts as changed."
            )
        align_pins(sides.objects.base, sides.objects.guest, sides.objects.host)
        free_numbered_names(sides)
        for rules in self._rules:
            rules.renumber(host, guest)
        with ExitStack() as updates:
            MemberMerger(sides, conflicts, self._rules).run()
            carrier = Carrier(sides)
            objects = ObjectMerger(sides, conflicts, carrier.admit)
            plan, found = objects.plan(), list(conflicts.found.values())
            if not conflicts.is_settled:
                return Merged(None, conflicts=found, notes=notes)
            self._settled = found
            if causes := list(dict.fromkeys(objects.values.refusals)):
                raise Unmergeable(f"In {guest.role}, {'; '.join(causes[:_MOST_CAUSES])}")
            for rules in self._rules:
                updates.enter_context(rules.updating(host, base, guest, notes))
            keys = sides.keys | carrier.write(plan, bool(found))
        if host.package.version.engine != guest.package.version.engine:
            complete_objects(host.workspace, host.package)
        data = host.package.to_bytes()
        verify_written(host.package, self._files.open(data, _own_name(data))[1])
        findings = self._new_findings(data, _places(host, keys), places)
        # A settled conflict may well leave nodes that never run.
        if faults := dict.fromkeys(_fault(each) for each in findings if not found or each.severity == "error"):
            named = " ".join(list(faults)[:_MOST_CAUSES])
            raise _Faulty(f"Together the changes have a fault that neither side has. {named}")
        return Merged(data, "merged", found, [*notes, *map(_fault, findings)])

    def _findings(self, data: bytes, places: dict[str, Key]) -> list[tuple[Hashable, Finding]]:
        """Each with what it is about. Its words may differ between the files, since they hold names."""
        workspace, package = self._files.open(data, _own_name(data))
        checks = [each for each in self._registry.checks if not each.advisory]
        found: list[tuple[Hashable, Finding]] = []
        for each in check_package(workspace, checks, package.name):
            ids = tuple(re.findall(r"@[0-9a-f-]{8,}", each.message)) if each.severity == "error" else ()
            found.append(((each.code, places.get(each.object), ids), each))
        return found

    def _new_findings(self, data: bytes, places: dict[str, Key], sides: dict[str, dict[str, Key]]) -> list[Finding]:
        found = self._findings(data, places)
        for role, known in sides.items():
            if not found:
                break
            old = self._findings(self._data[role], known)
            excess = Counter(about for about, _ in found) - Counter(about for about, _ in old)
            same = {(about, each.message) for about, each in old}
            found = [(about, each) for about, each in found if about in excess and (about, each.message) not in same]
        return [each for _, each in found]


def _own_name(data: bytes) -> str:
    """An old file has its package's name only among its names, where its soft paths to itself need it."""
    package = Package.from_bytes(data, "/Game/None")
    ending, imported = f"/{package.asset and package.asset.name}", {each.name for each in package.imports}
    names = [each for each in package.source.name_entries if each.endswith(ending) and each not in imported]
    return names[0] if len(names) == 1 and names[0].startswith("/") else ""


def _fault(finding: Finding) -> str:
    return f"{finding.object.rpartition(':')[2].rpartition('/')[2]}: {finding.message} ({finding.code})"


def _places(revision: Revision, keys: dict[Export, Key]) -> dict[str, Key]:
    return {export.path: keys.get(export) for export in revision.package.exports}


def _age(revision: Revision) -> tuple[object, ...]:
    version = revision.package.version
    return version.engine, version.ue4, version.ue5


def _is_generated_class(class_name: str) -> bool:
    return class_name.endswith("GeneratedClass")


def _asset_class(revision: Revision) -> str:
    asset = revision.package.asset
    return f"{asset.class_name} {asset.name}" if asset else ""


def _differences(old: Revision, new: Revision) -> list[Difference] | None:
    """None if they differ in something that the diff does not show."""
    found = compare_items(old.root, new.root)
    if any(each.action != "rearranged" for each in found):
        return found
    sides, hidden = Sides(Three(old, new, new)), []
    for revision, objects in zip((old, new), sides.objects, strict=False):
        # Two sides that made the same change gave its objects other ids, so there only the plugins' word counts.
        shown = {item.export for item, _ in revision.root.walk()}
        unshown = revision.unshown | (set(objects.values()) - shown if old.role == "base" else set())
        notes = [(each.name, sides.stored(each).metadata) for each in objects.values() if each not in shown]
        hidden.append(
            ({sides.keys[each]: sides.authored(each) for each in unshown}, dict(each for each in notes if each[1]))
        )
    return found if hidden[0] == hidden[1] and old.package.name == new.package.name else None


def _cause(error: Exception) -> str:
    return error.message if isinstance(error, PackageError) else str(error)
