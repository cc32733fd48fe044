"""Writing a text: first what it declares, then the bodies, then what it deletes."""

import ast
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from loomle_blueprint.api import Blueprint, Graph, Node, drop_compiled_remainder, registry_tags
from loomle_code import shapes
from loomle_code.shapes import Shape, ends
from loomle_code.spelling import identifier
from loomle_code.vocabulary import Vocabulary
from loomle_code.writing import signatures
from loomle_code.writing.bodies import Bodies, Outcome
from loomle_code.writing.bound_heads import BoundHeads
from loomle_code.writing.declarations import Declarations, by_word
from loomle_code.writing.heads import Written
from loomle_code.writing.problems import Problems, TooMany, no_meaning, unknown
from loomle_code.writing.source import Def, Remarks, call_of, called, lines_of, parse
from loomle_code.writing.timelines import declare_timeline
from loomle_core.api import Local, PatchRequest, fold, sal

_MOST_NAMED = 12


def write_code(patch: PatchRequest[Any], blueprint: Blueprint, graph: Graph | None, text: str) -> None:
    """`graph` is the Target's, which takes new events if it can."""
    problems = Problems(lines_of(text))
    with suppress(TooMany):
        _Write(patch, blueprint, graph, problems).run()
    problems.refuse_if_any()


class _Write:
    def __init__(self, patch: PatchRequest[Any], blueprint: Blueprint, graph: Graph | None, problems: Problems) -> None:
        self.patch, self.blueprint, self.problems = patch, blueprint, problems
        self.existing = set(blueprint.package.exports)
        self.remarks = Remarks()
        self.declarations = Declarations(patch, Vocabulary(patch.workspace, blueprint), problems)
        is_page = graph and graph.root.listed_in == "UbergraphPages"
        self.page: Callable[[], Graph] = (lambda: graph) if graph and is_page else cache(self._first_page)
        self.written: list[Written] = []
        self.heads = BoundHeads(self.declarations, self.written)
        self.timelines: list[tuple[ast.Assign, Callable[[], Graph]]] = []
        self.deleted: list[ast.expr] = []

    def run(self) -> None:
        tree = parse(self.problems.lines, self.remarks, self.problems)
        self._read_outline(tree.body)
        self._declare_definitions()
        removals = [(removal, each) for each in self.deleted if (removal := self._removal(each))]
        self.declarations.refresh()
        outcomes = [self._write_graph(graph) for graph in dict.fromkeys(each.graph for each in self.written) if graph]
        if self.problems.found:
            return
        for each in self.written:
            self.heads.set_state(each)
        for (_, remove), node in sorted(removals, key=lambda pair: pair[0][0]):
            with self.problems.guard(node):
                remove()
        self.heads.require_calls_run()
        if not self.problems.found:
            self._conclude(outcomes)

    # Declarations.

    def _read_outline(self, body: list[ast.stmt]) -> None:
        for each in body:
            with self.problems.guard(each):
                match each:
                    case ast.FunctionDef() | ast.AsyncFunctionDef():
                        written = Written(each, self.page)
                        self.heads.read_decorators(written)
                        self.written.append(written)
                    case ast.ClassDef():
                        with self.problems.guard(each):
                            self.declarations.bases(each)
                        self.declarations.refresh()
                        self._read_outline(each.body)
                    case ast.Assign([ast.Name()], value) if called(value) == "Timeline":
                        self.timelines.append((each, self.page))
                    case ast.Assign() | ast.AnnAssign():
                        self.declarations.member(each)
                    case ast.Expr(ast.Call(ast.Name("EventGraph"), [ast.Constant(str(name))])):
                        self.page = partial(lambda page: page, self._page_named(name))
                    case ast.Delete(targets):
                        self.deleted += targets
                    case ast.Pass() | ast.Expr(ast.Constant()):
                        pass
                    case _:
                        hint = "Logic goes inside a `def`. Only declarations stand outside, and nothing is imported."
                        raise no_meaning(f"`{ast.unparse(each).splitlines()[0][:60]}` has no meaning here.", hint)

    def _first_page(self) -> Graph:
        return next(iter(self.blueprint.listed_graphs("UbergraphPages")), None) or self._page_named("EventGraph")

    def _page_named(self, name: str) -> Graph:
        pages = (each for each in self.blueprint.graphs if each.root.listed_in == "UbergraphPages")
        page: Graph = next((each for each in pages if fold(each.name) == fold(name)), None) or self.declarations.add(
            "event graph", name, "blueprint.graph.event"
        )
        return page

    def _declare_definitions(self) -> None:
        declarations = self.declarations
        declarations.refresh()
        for each in self.written:
            with self.problems.guard(each.tree):
                if each.tree.name == "detached" and not each.decorators:
                    each.graph = each.page()
                elif not each.decorators.keys() & {"on", "collapsed"}:
                    self.heads.declare_named(each)
                    if each.graph and each.graph.entry and not each.keeps_body:
                        signatures.declare_locals(declarations, each.graph, each.tree, each.names)
        for statement, page in self.timelines:
            with self.problems.guard(statement):
                target, call = statement.targets[0], statement.value
                assert isinstance(target, ast.Name) and isinstance(call, ast.Call)
                declare_timeline(declarations, target.id, call, page, self.heads.free_place)
        if bound := [each for each in self.written if "on" in each.decorators]:
            declarations.refresh()
        for each in bound:
            with self.problems.guard(each.decorators["on"]):
                self.heads.declare_on(each)
        for each in self.written:
            if "collapsed" in each.decorators:
                with self.problems.guard(each.tree):
                    self.heads.declare_named(each)

    # Deletions.

    def _removal(self, node: ast.expr) -> tuple[int, Callable[[], object]] | None:
        """Have the body of what is deleted emptied. Returns when and how the rest goes."""
        with self.problems.guard(node):
            word = node.id if isinstance(node, ast.Name) else ""
            member = by_word(self.blueprint.declarations, word) or by_word(self.blueprint.components, word)
            if member:
                return 3, partial(self._remove, member)
            if page := by_word(self.blueprint.listed_graphs("UbergraphPages"), word):
                return 2, partial(self._remove, page)
            nodes = (each for graph in self.blueprint.graphs for each in graph.nodes_of(shapes.TIMELINE))
            if timeline := next((each for each in nodes if identifier(each.get("TimelineName", "")) == word), None):
                for exit in filter(ends, Shape(timeline.export).exits):
                    self.heads.take(self._empty(node, word, call_of(node, "on", node)), timeline, exit)
                return 1, partial(self._remove, timeline)
            written = self._empty(node, word or "_", None if word else call_of(node, "on", node))
            if not word:
                self.heads.declare_on(written, may_create=False)
            elif word == "detached":
                written.graph = written.page()
                return None
            elif found := self.heads.existing(written) or self.heads.existing(
                replace(written, decorators={"override": node})
            ):
                self.heads.take(written, found)
            else:
                names = [
                    each.name
                    for each in (*self.blueprint.declarations, *self.blueprint.components, *self.blueprint.graphs)
                ]
                raise unknown(f"There is no `{word}` to delete.", word, map(identifier, names))
            assert written.graph and written.head
            head = Node(written.head, self.blueprint)
            return (
                (2, partial(self._remove, written.graph))
                if head.class_name in (shapes.ENTRY, shapes.TUNNEL)
                else (1, partial(self._remove_event, head))
            )
        return None

    def _empty(self, node: ast.expr, word: str, source: ast.expr | None) -> Written:
        tree = ast.parse(f"def {word}(): pass").body[0]
        assert isinstance(tree, Def)
        for each in ast.walk(tree):
            ast.copy_location(each, node)
        self.written.append(Written(tree, self.page, {"on": source} if source else {}, is_deleted=True))
        return self.written[-1]

    def _remove_event(self, head: Node) -> None:
        if head.exists and head.class_name != shapes.TIMELINE and not any(map(ends, Shape(head.export).exits)):
            self._remove(head)

    def _remove(self, subject: object) -> None:
        graph = subject.graph if isinstance(subject, Node) else None
        self.declarations.run(sal.Form("remove", {"target": Local("x")}), graph=graph, x=subject)

    # Bodies.

    def _write_graph(self, graph: Graph) -> tuple[Graph, Outcome]:
        written = [each for each in self.written if each.graph == graph and not each.keeps_body]
        if not written or graph.listed_in == "DelegateSignatureGraphs":
            return graph, Outcome()
        if not graph.exists:
            self.problems.add(
                written[0].tree, no_meaning(f"The text removes the node of `{graph.name}`, and also defines it.")
            )
            return graph, Outcome()
        return graph, Bodies(self.declarations, graph, self.remarks, self.existing).write(written)

    def _conclude(self, outcomes: list[tuple[Graph, Outcome]]) -> None:
        patch, workspace = self.patch, self.patch.workspace
        if any(outcome.removed for _, outcome in outcomes):
            drop_compiled_remainder(workspace, self.blueprint)
        if self.declarations.has_changed or any(outcome.added or outcome.removed for _, outcome in outcomes):
            registry_tags.refresh_tags(workspace, self.blueprint)
        if added := self.declarations.added:
            patch.effect(f"added: {_listed(added)}", f"would add: {_listed(added)}")
        for graph, outcome in outcomes:
            if outcome.titles:
                nodes = "1 node" if outcome.added == 1 else f"{outcome.added} nodes"
                what = f"{_listed(outcome.titles)}: {nodes} added, {outcome.removed} removed"
                patch.effect(f"wrote {what}", f"would write {what}")
            if outcome.variables:
                what = f"variables, since an event has no local ones: {_listed(outcome.variables)}"
                patch.effect(f"added {what}", f"would add {what}")
            if outcome.kept_comments:
                patch.effect(f"{graph.name} keeps {outcome.kept_comments} comments that the text leaves out")
        if names := [ast.unparse(each) for each in self.deleted]:
            patch.effect(f"deleted: {_listed(names)}", f"would delete: {_listed(names)}")


def _listed(names: list[str]) -> str:
    return sal.listed_names(names, _MOST_NAMED)
