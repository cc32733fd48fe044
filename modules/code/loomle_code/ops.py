"""The Query and the Patch statement `code`. Every Blueprint request loads this, so it imports the rest on first use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from loomle_core.api import Operations, PatchRequest, QueryRequest

if TYPE_CHECKING:
    from loomle_blueprint.api import Blueprint, Graph

operations = Operations()

_BLOCK_LENGTH = 2500
_MOST_KEPT = 32


def _subjects(opened: Any) -> tuple[Blueprint, Graph | None]:
    return (opened.graph.blueprint, opened.graph) if opened.target.domain == "graph" else (opened.blueprint, None)


@operations.query("code", "The logic in Python syntax: all, or one graph, event or function.", files_only=True)
def read(query: QueryRequest[Any], opened: Any) -> None:
    (blueprint, graph), workspace, name = _subjects(opened), query.workspace, query.statement.get("name")
    # Names depend on other assets, so what is kept goes whenever a fact changes.
    kept: dict[object, list[str]] = workspace.reflection.cached("code.texts", dict, authored=True)
    key = (graph or blueprint).export.path, name, workspace.revision(blueprint.package.name)
    blocks = kept[key] = kept.pop(key, []) or list(_blocks(_sections(query, blueprint, graph, name)))
    if len(kept) > _MOST_KEPT:
        del kept[next(iter(kept))]
    for block in blocks:
        query.out.comment(block)


def _sections(query: QueryRequest[Any], blueprint: Blueprint, graph: Graph | None, name: str | None) -> list[str]:
    from loomle_code.reading import blueprints
    from loomle_code.vocabulary import Vocabulary

    vocabulary = Vocabulary(query.workspace, blueprint)
    if name:
        graphs = [each for each in blueprint.graphs if not each.is_leftover and graph in (None, each, each.root)]
        return blueprints.by_name(vocabulary, graphs, name)
    return blueprints.one_graph(vocabulary, graph) if graph else blueprints.whole(vocabulary)


def _blocks(sections: list[str]) -> Iterator[str]:
    """A page can end between any two. Each has several lines, so that it is printed between fences."""
    block = ""
    for section in sections or ["# This graph is empty."]:
        if block and len(block) + len(section) > _BLOCK_LENGTH:
            yield block if "\n" in block else f"{block}\n\n"
            block = ""
        block += "\n\n" * bool(block) + section
    yield block if "\n" in block else f"{block}\n\n"


@operations.edit(
    "code",
    "Replace the events and functions that the text defines. See the card `code`.",
    available=lambda request, opened: _subjects(opened)[0].why_read_only,
    files_only=True,
)
def write(patch: PatchRequest[Any], opened: Any) -> None:
    from loomle_code.writing.write import write_code

    write_code(patch, *_subjects(opened), patch.statement["text"])
