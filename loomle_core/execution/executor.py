"""From SAL text to a reply. The MCP tools and the CLI both call this."""

from collections.abc import Callable
from dataclasses import dataclass

from loomle_core.execution.failures import as_refusal
from loomle_core.execution.file_engine import FileEngine
from loomle_core.execution.registry import Registry
from loomle_core.execution.reply import Reply
from loomle_core.project import Project
from loomle_core.project.ledger import Ledger
from loomle_core.project.refusals import editor_note
from loomle_core.sal.diagnostics import Diagnostic
from loomle_core.sal.model import Result

MAX_RESULT_BYTES = 128 * 1024


@dataclass(frozen=True)
class ProjectStatus:
    engine: str
    unsaved: list[str]
    notes: list[str]


class Executor:
    """Safe to call from any thread. `project` is asked for only once the text has parsed."""

    def __init__(self, registry: Registry | None = None, long_running: bool = False) -> None:
        self.registry = registry or Registry()
        self._long_running = long_running
        self._engines: dict[Project, FileEngine] = {}

    def files(self, project: Project) -> FileEngine:
        if project not in self._engines:
            self._engines.setdefault(project, FileEngine(self.registry, project, self._long_running))
        return self._engines[project]

    def close(self) -> None:
        while self._engines:
            self._engines.popitem()[1].close()

    def query(self, text: str, project: Callable[[], Project]) -> Reply:
        try:
            query = self.registry.language.parse_query(text)
            return self._within_limit(self.files(project()).query(query, text))
        except Exception as error:
            return Reply.failure(as_refusal(error))

    def patch(self, text: str, project: Callable[[], Project], save: bool = False) -> Reply:
        try:
            patch = self.registry.language.parse_patch(text)
            return Reply.of(self.files(project()).patch(patch, text, save), self.registry.language)
        except Exception as error:
            return Reply.failure(as_refusal(error))

    def status(self, project: Project) -> ProjectStatus:
        notes = [note for note in (project.descriptor_problem, editor_note(project)) if note]
        ledger, unsaved = Ledger(project), []  # one of its own, so as not to wait for a running request
        try:
            unsaved = [each.package for each in ledger.staged().values()]
        except Exception as error:
            notes.append(as_refusal(error).diagnostics[0].message)
        finally:
            ledger.close()
        return ProjectStatus("files", unsaved, notes)

    def _within_limit(self, result: Result) -> Reply:
        reply = Reply.of(result, self.registry.language)
        size = len(reply.text.encode("utf-8", "surrogatepass"))
        if size <= MAX_RESULT_BYTES:
            return reply
        refusal = Diagnostic(
            "validation.result_too_large",
            f"The result would be {size} bytes, and the limit is {MAX_RESULT_BYTES}.",
            suggestion="Narrow the Query: a smaller `page limit` or `depth`, a filter, or fewer details.",
        )
        return Reply.of(Result(result.target_context, result.target, diagnostics=[refusal]), self.registry.language)
