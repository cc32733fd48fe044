"""Running SAL in tests, the way the tools do."""

from functools import cache

from loomle_core.execution.checking import check_packages
from loomle_core.execution.executor import Executor
from loomle_core.execution.registry import Registry
from loomle_core.package import Package
from loomle_core.project import Project
from loomle_core.sal.model import Binding, Comment, Edge, Name, Object
from loomle_core.sal.printer import format_expr, format_target

installed_plugins = cache(Registry)


def _plain(value):
    if isinstance(value, Object):
        return {key: _plain(item) for key, item in value.fields.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Name):
        return value.name
    return value if isinstance(value, str | int | float | None) else format_expr(value)


class Answer:
    """A reply, read back from its text as an agent would. That proves every result to be valid Result Text."""

    def __init__(self, reply, language):
        self.reply, self.text, self.meta = reply, reply.text, reply.result
        self.parsed = language.parse_result(reply.text)
        self.statements = list(self.parsed.object.statements) if self.parsed.object else []
        self.diagnostics = list(reply.result.diagnostics)
        self.codes = [each.code for each in self.diagnostics]
        self.comments = [each.text for each in self.statements if isinstance(each, Comment)]
        bindings = [each for each in self.statements if isinstance(each, Binding)]
        self.values = {format_expr(each.target): _plain(each.value) for each in bindings}
        """By what is bound, such as `t.Fuel`. Objects are dicts; names and references are text."""
        self.tags = {format_expr(each.target): getattr(each.value, "semantic_tag", None) for each in bindings}
        edges = (each for each in self.statements if isinstance(each, Edge))
        self.edges = [(format_expr(each.source), format_expr(each.destination)) for each in edges]

    @property
    def target(self):
        """The canonical Target, as text."""
        return format_target(self.parsed.target.target)

    def tagged(self, tag):
        return {name: value for name, value in self.values.items() if self.tags[name] == tag}

    def handoff(self, purpose):
        """The Target of the first handoff with this purpose, as text."""
        alias = next(each.target.name for each in self.parsed.handoffs if each.purpose == purpose)
        return format_target(next(each.target for each in self.parsed.related_targets if each.alias == alias))

    def __repr__(self):
        return "\n".join(self.reply.blocks)


class Session:
    """Requests against one project. The Target's alias is `t`. A request must succeed, or fail with `refused=`."""

    def __init__(self, root, registry=None):
        self.project = Project.at(root)
        self.root = self.project.root
        self.executor = Executor(registry or installed_plugins())

    def query(self, target, *lines, refused=None):
        text = "\n".join([f"t = {target}", "query t", *lines])
        return self._answer(self.executor.query(text, lambda: self.project), refused)

    def pages(self, target, *lines):
        """Every page of a collection."""
        page = self.query(target, *lines)
        yield page
        while page.meta.next_page:
            page = self.query(target, *lines, f'page after "{page.meta.next_page}"')
            yield page

    def patch(self, target, *lines, dry_run=False, save=False, refused=None):
        text = "\n".join([f"t = {target}", "patch t dry run" if dry_run else "patch t", *lines])
        return self._answer(self.executor.patch(text, lambda: self.project, save), refused)

    def target(self, domain, **fields):
        """The canonical Target for discovery fields, as text."""
        given = "".join(f", {key}: {format_expr(value)}" for key, value in fields.items())
        return self.query(f"target {{domain: {domain}{given}}}").target

    def workspace(self, patching=False):
        """A context manager for a Workspace, as a handler gets one. Nothing that is changed in it is kept."""
        return self.executor.files(self.project).workspace(patching=patching)

    def reopened(self):
        """A session with nothing in memory, as after a restart."""
        return Session(self.root, self.executor.registry)

    def findings(self, *packages):
        """The structural errors that `loomle check` reports for these packages."""
        checks = [check for check in self.executor.registry.checks if check.structural]
        with self.workspace() as workspace:
            checked = check_packages(workspace, checks, packages)
            return [each for _, found in checked for each in found if each.severity == "error"]

    def commit(self, target, *lines):
        """Patch and save, then see that no written package has a structural error after a restart."""
        answer = self.patch(target, *lines, save=True)
        written = [each.removeprefix("written: ") for each in answer.comments if each.startswith("written: ")]
        assert written, answer
        assert self.reopened().findings(*written[0].split(", ")) == []
        return answer

    def saved(self, package):
        """A package as its file holds it now."""
        return Package.from_bytes(self.project.mounts.file_of(package).read_bytes(), package)

    def _answer(self, reply, refused):
        answer = Answer(reply, self.executor.registry.language)
        errors = [each.code for each in answer.diagnostics if each.severity == "error"]
        assert errors[:1] == ([refused] if refused else []), answer
        return answer
