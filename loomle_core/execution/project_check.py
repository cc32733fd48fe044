"""`loomle check` over many packages: on every core, and only where something that they rely on has changed."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from loomle_core.contract.extensions import Finding
from loomle_core.execution.asset_faults import absent_links, is_needed, misnamed, missing_asset
from loomle_core.execution.checking import check_packages
from loomle_core.execution.code_stamp import code_stamp, stamp_of_files
from loomle_core.execution.registry import Registry
from loomle_core.folders import cache_dir
from loomle_core.names import fold
from loomle_core.package import PackageError
from loomle_core.parallel import in_batches
from loomle_core.progress import report_progress
from loomle_core.project import Project
from loomle_core.project.index.sweep import UNSETTLED
from loomle_core.project.links import links_of
from loomle_core.project.names import is_stray
from loomle_core.project.staging.store import Staged
from loomle_core.project.store import State, Store
from loomle_core.project.workspace import Workspace
from loomle_core.sal.diagnostics import SalError

_SECONDS_FOR_A_CHECK = 0.002
"""Less than it takes, since a helper must load all that reflection knows before it is of use."""


class Checked(NamedTuple):
    findings: list[Finding]
    missing: list[str]
    """The packages that it refers to in any way, and that have no file."""
    relies_on: list[str]
    """Folded, as are `bases`: the packages that it refers to, or that its checks looked at."""
    bases: list[str]
    """Those of its parent class and interfaces, or where it redirects to."""


class Checker(Workspace):
    """A view that notes which packages each check looks at."""

    def __init__(self, store: Store, registry: Registry, staged: dict[str, Staged]) -> None:
        super().__init__(store, registry, staged=staged)
        self._registry, self._looked_at = registry, set[str]()

    def state(self, name: str, is_text: bool = False) -> State:
        self._looked_at.add(fold(name))
        return super().state(name, is_text)

    def check(self, name: str) -> Checked:
        self._looked_at.clear()
        if "reflection" in vars(self):  # what it remembers would hide what this package needs
            del self.reflection
        own, missing, bases = list[Finding](), dict[str, bool](), set[str]()
        with suppress(SalError, PackageError, OSError):  # the checks say why
            package = self.read(name)
            self._looked_at.update(fold(link.package) for link in links_of(package, False, self.current_name))
            missing = absent_links(self, package)
            own = [*misnamed(package), *(missing_asset(each) for each in missing if missing[each] and is_needed(each))]
            for reader in self._registry.use_readers:
                parents = takewhile(lambda use: use.role == "parent", reader.read(package))
                bases.update(fold(self.current_name(use.name.partition(".")[0])) for use in parents)
        ((_, findings),) = check_packages(self, self._registry.checks, [name])
        if is_stray(name):
            own, missing = [], {}
        relies_on = sorted(each for each in self._looked_at if not each.startswith("/script/"))
        return Checked(own + findings, list(missing), relies_on, sorted(bases))


_checkers: dict[Path, Checker] = {}


def _check_batch(uproject: Path, staged: dict[str, Staged], names: Sequence[str]) -> list[Checked]:
    if uproject not in _checkers:  # in a helper
        _checkers[uproject] = Checker(Store(Project.at(uproject)), Registry(), staged)
    return [_checkers[uproject].check(name) for name in names]


def check_each(workspace: Workspace, registry: Registry, names: Sequence[str]) -> dict[str, Checked]:
    uproject, found = workspace.project.uproject, list[Checked]()
    _checkers[uproject] = Checker(workspace.store, registry, workspace.staged)
    try:
        with in_batches(partial(_check_batch, uproject, workspace.staged), names, _SECONDS_FOR_A_CHECK) as batches:
            for _, checked in batches:
                found += checked
                report_progress("Checking packages", len(found), len(names))
    finally:
        del _checkers[uproject]
    return dict(zip(names, found, strict=True))


def check_project(workspace: Workspace, registry: Registry, names: Sequence[str], fresh: bool) -> dict[str, Checked]:
    """`names` are all of the project's packages. What an earlier run found is kept, unless `fresh`."""
    file, basis = cache_dir() / "checks" / f"{workspace.project.id}.json", _basis(workspace)
    saved = {key.rpartition(".")[0]: stamp for key, stamp, _ in workspace.index.files_after(0)}
    revisions = {key: edit.revision for key, edit in workspace.staged.items()}
    stamps = {name: [saved.get(name), revisions.get(fold(name))] for name in names}
    old_stamps, old = ({}, {}) if fresh else _load(file, basis)
    changed = [name for name in names if old_stamps.get(name) != stamps[name] or saved.get(name) == UNSETTLED]
    gone = old.keys() - stamps.keys()
    found = check_each(workspace, registry, changed)
    touched = [(name, each) for name in (*changed, *gone) for each in (old.get(name), found.get(name)) if each]
    affected = _affected(old | found, touched)
    found |= check_each(workspace, registry, [name for name in names if name in affected and name not in found])
    checked = {name: found.get(name) or old[name] for name in names}
    if found or gone:
        _store(file, basis, stamps, checked)
    return checked


def _affected(known: Mapping[str, Checked], touched: Sequence[tuple[str, Checked]]) -> set[str]:
    """Those that rely on a touched package or its subclasses, and those whose members it may use or have used."""
    bases, children = {fold(name): each.bases for name, each in known.items()}, dict[str, list[str]]()
    for name, above in bases.items():
        for base in above:
            children.setdefault(base, []).append(name)
    below = _reached((fold(name) for name, _ in touched), children)
    used = _reached((name for _, each in touched for name in each.relies_on), bases)
    return {name for name, each in known.items() if fold(name) in used or not below.isdisjoint(each.relies_on)}


def _reached(starts: Iterable[str], steps: Mapping[str, Sequence[str]]) -> set[str]:
    found = level = set(starts)
    while level := {each for name in level for each in steps.get(name, ())} - found:
        found = found | level
    return found


def _basis(workspace: Workspace) -> str:
    """Changes with what any finding may rest on: Loomle and its plugins, the engine, config and C++."""
    inputs = workspace.store.reflection_inputs
    mounts = [each for each in workspace.project.mounts.current() if not each.is_engine]
    folders = [each.owner / name for each in mounts for name in ("Config", "Source")]
    descriptors = [workspace.project.uproject, *(each.plugin.uplugin for each in mounts if each.plugin)]
    stamps = code_stamp(), stamp_of_files(descriptors, folders)
    engine = inputs.engine.engine, workspace.engine_version
    return hashlib.sha256(ascii((stamps, engine, workspace.unsaved_texts())).encode()).hexdigest()


def _load(file: Path, basis: str) -> tuple[dict[str, object], dict[str, Checked]]:
    with suppress(OSError, ValueError, TypeError):
        stored_basis, stamps, rows = json.loads(file.read_bytes())
        if stored_basis == basis:
            return stamps, {name: Checked([Finding(*each) for each in found], *rest) for name, found, *rest in rows}
    return {}, {}


def _store(file: Path, basis: str, stamps: Mapping[str, object], checked: Mapping[str, Checked]) -> None:
    rows = [(name, list(map(astuple, each.findings)), *each[1:]) for name, each in checked.items()]
    # A file that could not be opened may open next time.
    stamps = {name: stamps[name] for name, each in checked.items() if not any(map(_may_pass, each.findings))}
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        (draft := file.with_suffix(f".{os.getpid()}")).write_text(json.dumps([basis, stamps, rows]), "ascii")
        draft.replace(file)


def _may_pass(finding: Finding) -> bool:
    return finding.code == "package.unreadable"
