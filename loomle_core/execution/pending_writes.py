"""Turning a Patch's private copies into bytes that are fit to stage."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from loomle_core.contract.domain import OpenTarget
from loomle_core.contract.extensions import Check, Finding
from loomle_core.package import Package, PackageError
from loomle_core.project.refusals import changed_on_disk, damaged, not_editable, require_editable
from loomle_core.project.staging.text_files import is_text_file
from loomle_core.project.store import Content, State
from loomle_core.project.workspace import Workspace
from loomle_core.sal.diagnostics import Diagnostic, SalError

MOST_CHANGES_LISTED = 30
_MOST_VIOLATIONS_LISTED = 10


@dataclass(frozen=True)
class PendingWrite:
    before: State
    after: Content | None
    """None for a deletion."""

    @property
    def name(self) -> str:
        return self.after.name if self.after else self.before.name


def require_patchable(workspace: Workspace, draft: Package) -> None:
    _require_no_conflict(workspace.state(draft.name))
    require_editable(workspace.project, draft)


def _require_no_conflict(state: State) -> None:
    if state.is_conflicted:
        raise SalError.of([(damaged if state.is_damaged else changed_on_disk)([state.name])])


def serialize_and_verify(workspace: Workspace, checks: Sequence[Check]) -> list[PendingWrite]:
    """The files that really change. Each package is written, read back and checked."""
    from loomle_core.package import verify_written

    writes = []
    for key, draft in list(workspace.drafts.items()):
        if key in workspace.relinked:  # `relink` has verified its bytes
            _require_no_conflict(state := workspace.state(draft.name))
            after = Content(draft.name, draft.source.data)
            vars(after)["package"] = draft
            writes.append(PendingWrite(state, after))
            continue
        require_patchable(workspace, draft)
        state = workspace.state(draft.name)
        try:
            after = Content(draft.name, draft.to_bytes(keep_names_sorted=state.saved is None))
            if state.current and after.data == state.current.data:
                continue
            verify_written(draft, after.package)
        except PackageError as error:
            if error.reason == "too_old":
                raise not_editable(workspace.project, draft, error.reason, error.message) from error
            message = f"{draft.name} cannot be written safely, so nothing was changed: {error.message}"
            raise SalError("validation.package_unwritable", message, actual={"reason": error.reason}) from error
        require_no_new_violation(workspace, checks, state.current, after)
        writes.append(PendingWrite(state, after))
    for name in workspace.deletions.values():
        _require_no_conflict(state := workspace.state(name))
        if workspace.project.mounts.is_engine_content(name):
            raise SalError("validation.package_read_only", f"{name} is engine content.")
        if state.current:
            writes.append(PendingWrite(state, None))
    for path, data in workspace.texts.items():
        _require_no_conflict(state := workspace.state(path, is_text=True))
        if state.current is None or state.current.data != data:
            writes.append(PendingWrite(state, Content(path, data)))
    return writes


def require_no_new_violation(
    workspace: Workspace, checks: Sequence[Check], before: Content | None, after: Content
) -> None:
    def key(finding: Finding) -> tuple[str, str]:
        # By the object's own name, so that an old fault stays old when its outer is renamed.
        return finding.code, finding.object.replace(":", ".").rpartition(".")[2]

    found = _violations(workspace, checks, after.package)
    old = Counter(map(key, _violations(workspace, checks, before.package) if found and before else ()))
    excess = Counter(map(key, found)) - old
    if new := [finding for finding in found if key(finding) in excess]:
        raise SalError.of(
            [
                Diagnostic(
                    "validation.patch_state_invalid",
                    f"The edit would leave {after.name} inconsistent ({finding.code}): {finding.message}",
                    ref=finding.object or None,
                )
                for finding in new[:_MOST_VIOLATIONS_LISTED]
            ]
        )


def _violations(workspace: Workspace, checks: Sequence[Check], package: Package) -> list[Finding]:
    if _violations not in package.memo:
        found = (finding for check in checks if check.structural for finding in check.run(workspace, package))
        package.memo[_violations] = [finding for finding in found if finding.severity == "error" or finding.is_leftover]
    violations: list[Finding] = package.memo[_violations]
    return violations


def describe_changes(writes: Sequence[PendingWrite], opened: OpenTarget) -> dict[str, list[Any]]:
    """For `diff`: what differs between the old and the new bytes of each package."""
    from loomle_core.package.compare import compare

    described: dict[str, list[Any]] = {}
    room = MOST_CHANGES_LISTED
    for write in writes:
        before, after = write.before.current, write.after
        if before is None or after is None or is_text_file(write.name):
            described[write.name] = ["created" if before is None else "deleted" if after is None else "changed"]
            continue
        changes = compare(before.package, after.package, unedited=True)
        if write.name == opened.package_name:
            changes = [change for change in changes if opened.reports(change.to_json())]
        listed, more = changes[:room], len(changes[room:])
        described[write.name] = [change.to_json() for change in listed]
        if more:
            described[write.name].append({"more": more})
        room -= len(listed)
    return described
