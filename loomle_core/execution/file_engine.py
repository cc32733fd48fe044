"""Answering requests from a project's files."""

import threading
import time
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from loomle_core.contract.domain import Domain
from loomle_core.contract.request import PatchRequest, QueryRequest, Request
from loomle_core.execution.failures import as_refusal, blaming_damage, located
from loomle_core.execution.ids import IdSource, new_seed
from loomle_core.execution.link.saves import recover_beside_editor
from loomle_core.execution.patching import Outcome, PatchRun
from loomle_core.execution.querying import run_query
from loomle_core.execution.registry import Registry
from loomle_core.progress import Cancelled, listening
from loomle_core.project import Project
from loomle_core.project.reflection_inputs import was_read_before
from loomle_core.project.staging.replacing import interruption
from loomle_core.project.staging.store import StoredPatch
from loomle_core.project.store import Store
from loomle_core.project.workspace import Workspace
from loomle_core.sal.diagnostics import Diagnostic, SalError, excerpt
from loomle_core.sal.model import BoundTarget, Form, ObjectText, Patch, Query, Result

_ALWAYS_PREPARED_UP_TO = 10_000
"""Packages. The types of a larger project take too much time and memory to read before anything has needed one."""
_SLOW_SECONDS = 0.05
"""Once a Query has run this long, the next one tries to pass it."""
STAGED = Diagnostic("validation.unsaved_edits", "The edit was applied and is staged, not saved.", "info")


class Ran(NamedTuple):
    result: Result
    package: str | None = None
    """That of the Patch's Target."""
    compile_errors: Sequence[Hashable] = ()


class _NeedsScan(Cancelled):
    """A Query that ran beside another turned out to be slow too."""


class FileEngine:
    """One project's requests. They share decoded packages, and so take turns, but a quick Query may pass a slow one."""

    def __init__(self, registry: Registry, project: Project, long_running: bool = False) -> None:
        self._registry = registry
        self._store = Store(project)
        self._store.index.long_running = long_running
        self._turn = threading.RLock()
        self._open_workspaces = 0
        self._query_started: float | None = None
        self._passing_lane: FileEngine | None = None
        self._passing_turn = threading.Lock()
        self.domains_used: set[str] = set()

    @contextmanager
    def workspace(self, changing: bool = False, patching: bool = False) -> Iterator[Workspace]:
        """A view of the project. With `changing`, no other process can stage or save until it is closed."""
        staging = self._store.staging
        with self._turn, staging.locked() if changing else nullcontext():
            if changing:
                recover_beside_editor(staging)
            # A request that only reads never writes a file, not even to take back what a crash left.
            interrupted = None if changing else interruption(staging)
            self._open_workspaces += 1
            try:
                workspace = self._view(patching)
                if interrupted:
                    workspace.warnings.append(interrupted)
                yield workspace
            finally:
                self._open_workspaces -= 1

    @contextmanager
    def files_alone(self) -> Iterator[Workspace]:
        """A view that does not even open the stored work."""
        with self._turn:
            yield Workspace(self._store, self._registry, staged={})

    def query(self, query: Query, text: str, page_bytes: int | None = None) -> Result:
        may_pass = True
        while not self._turn.acquire(timeout=_SLOW_SECONDS / 10):
            if may_pass and (started := self._query_started) and time.monotonic() > started + _SLOW_SECONDS:
                with suppress(_NeedsScan):
                    return self._pass(query, text, page_bytes)
                may_pass = False
        outer, self._query_started = self._query_started, time.monotonic()
        try:
            return self._query(query, text, page_bytes)
        finally:
            self._query_started = outer
            self._turn.release()
            self._close_passing_lane()

    def _pass(self, query: Query, text: str, page_bytes: int | None) -> Result:
        """Answer from a second store, as another process would. It gives up rather than repeat a long scan."""

        def give_up(activity: str, done: int, total: int) -> None:
            raise _NeedsScan

        with self._passing_turn, listening(give_up):
            self._passing_lane = self._passing_lane or FileEngine(self._registry, Project(self._store.project.uproject))
            return self._passing_lane._query(query, text, page_bytes)

    def _close_passing_lane(self) -> None:
        if self._passing_lane and self._passing_turn.acquire(blocking=False):  # or the next Query will
            lane, self._passing_lane = self._passing_lane, None
            self._passing_turn.release()
            if lane:
                lane.close()

    def _query(self, query: Query, text: str, page_bytes: int | None) -> Result:
        workspace = request = next_page = failure = None
        domain = self._registry.domain(query.target.target.domain)
        self.domains_used.add(domain.name)
        try:
            declarations = self._registry.declarations(domain.name)
            with self.workspace() as workspace:
                request = QueryRequest(workspace, declarations, domain.open(workspace, query.target.target), query)
                next_page = run_query(request, page_bytes)
        except Exception as error:
            failure = located(_refusal(error, workspace), query.operation.span if request else query.target.target.span)
        errors = failure.diagnostics if failure else []
        result = _result(domain, workspace, request, errors, text)
        self._tidy(workspace)
        return replace(result, next_page=next_page)

    def patch(self, patch: Patch, text: str, save: bool = False) -> Result:
        return self.run(patch, StoredPatch(text), text, save).result

    def replay(self, stored: StoredPatch) -> Result:
        """Run a Patch again, with the ids that it gave out."""
        return self.run(self._registry.language.parse_patch(stored.text), stored, stored.text).result

    def run(self, patch: Patch, source: StoredPatch, text: str, save: bool = False, is_step: bool = False) -> Ran:
        """`source` is what gets stored, and `text` what errors quote. For a step, the caller holds the lock."""
        workspace = request = failure = None
        domain = self._registry.domain(patch.target.target.domain)
        self.domains_used.add(domain.name)
        outcome, seed = Outcome(), source.seed or new_seed()
        try:
            declarations = self._registry.declarations(domain.name)
            edits = not all(isinstance(each, Form) and declarations.is_terminal(each.kind) for each in patch.statements)
            with self.workspace(changing=not (patch.dry_run or is_step), patching=edits) as workspace:
                with IdSource(f"{seed} opening").in_use():  # a Domain may create what it opens
                    opened = domain.open(workspace, patch.target.target)
                request = PatchRequest(workspace, declarations, opened, patch)
                request.opened.write_handoffs(request.out)
                PatchRun(request, source, self._registry, self._view, self.replay, seed, outcome, is_step).run(save)
        except Exception as error:
            failure = located(_refusal(error, workspace), None if request else patch.target.target.span)
            if request and outcome.applied:
                request.out.diagnostics.append(STAGED)
        result = _result(domain, workspace, request, failure.diagnostics if failure else [], text)
        self._tidy(workspace)
        result = replace(result, is_error=bool(failure), dry_run=patch.dry_run, valid=not failure, **vars(outcome))
        return Ran(result, request.opened.package_name, request.compile_errors) if request else Ran(result)

    def prepare(self) -> None:
        """Fill the caches that later requests are likely to need. Raises Cancelled rather than wait for its turn."""
        with self._idle_view() as workspace:
            _, _, packages = workspace.index.generation()
            workspace.index.refresh()  # the second one starts the watcher
            is_known = was_read_before(workspace.project)
            if packages <= _ALWAYS_PREPARED_UP_TO or is_known or self._store.reflection_inputs.sources.is_in_use:
                workspace.reflection.prepare()
                for name in sorted(self.domains_used or (self._registry.domains if is_known else ())):
                    if prepare := self._registry.domain(name).prepare:
                        prepare(workspace)
                workspace.index.refresh()  # opening many files makes the watcher look at every folder, once

    def keep_texts(self) -> None:
        """The same for `search`. It takes longest, and so comes last."""
        from loomle_core.execution.review.kept_texts import keep_texts

        with self._idle_view() as workspace:
            keep_texts(workspace)

    @contextmanager
    def _idle_view(self) -> Iterator[Workspace]:
        if not self._turn.acquire(blocking=False):
            raise Cancelled
        try:
            yield self._view()
        finally:
            self._turn.release()

    def close(self) -> None:
        self._close_passing_lane()
        with self._turn:
            self._store.index.close()
            self._store.staging.close()

    def _tidy(self, workspace: Workspace | None) -> None:
        for draft in workspace.drafts.values() if workspace else ():
            draft.release_decoded()
        if self._turn.acquire(blocking=False):  # or the request that is running will
            try:
                if not self._open_workspaces:
                    self._store.tidy()
            finally:
                self._turn.release()

    def _view(self, patching: bool = False) -> Workspace:
        return Workspace(self._store, self._registry, patching)


def _refusal(error: Exception, workspace: Workspace | None) -> SalError:
    return blaming_damage(as_refusal(error), workspace.in_use() if workspace else ())


def _result(
    domain: Domain, workspace: Workspace | None, request: Request[Any] | None, errors: list[Diagnostic], text: str
) -> Result:
    warnings = [*(workspace.warnings if workspace else ()), *(request.out.diagnostics if request else ())]
    said = {each.code for each in errors}
    diagnostics = [
        replace(
            each,
            code=domain.codes.get(each.code, each.code),
            message=f"{each.message}\n{excerpt(text, each.span)}" if each.span else each.message,
        )
        for each in (*errors, *(warning for warning in warnings if warning.code not in said))
    ]
    if request is None:
        return Result("unresolved_target", diagnostics=diagnostics)
    table, target = request.out.table, request.opened.target
    handed_to = {handoff.target.name for handoff in table.handoffs}
    return Result(
        "domain_root" if domain.target.is_root(target) else "exact_target",
        BoundTarget(request.out.alias.name, target),
        [each for each in table.related if not errors or each.alias in handed_to],
        table.handoffs,
        None if errors else ObjectText(request.out.statements),
        diagnostics,
    )
