"""What the Graph Domain contributes. Handlers are imported on first use."""

from collections.abc import Iterable
from pathlib import Path

from loomle_core.api import Domain, OpenTarget, Operations, Palette, Target, TargetSpec, Workspace, hookimpl

_HERE = Path(__file__).parent


def _open(workspace: Workspace, target: Target) -> OpenTarget:
    from loomle_graph.opened import open_graph

    return open_graph(workspace, target)


@hookimpl
def loomle_domains() -> Iterable[Domain]:
    yield Domain(
        name="graph",
        description="Nodes, pins and links of one Blueprint graph.",
        target=TargetSpec(
            fields=("asset", "blueprintId", "id", "name"),
            canonical=("asset", "blueprintId", "id"),
            query=(("asset", "id"), ("asset", "name")),
            guids=("blueprintId", "id"),
        ),
        card=_HERE / "card.md",
        open=_open,
        examples=(
            'g = target {domain: graph, asset: "/Game/BP_Door", name: "EventGraph"}\n'
            "query g\nexec flow from @4914e498 depth 3",
        ),
        saved_through="blueprint",
    )


@hookimpl
def loomle_grammar(domain: str) -> Path | None:
    return _HERE / "grammar.lark" if domain == "graph" else None


@hookimpl
def loomle_operations(domain: str) -> Iterable[Operations]:
    if domain == "graph":
        from loomle_graph import (
            fields,
            pin_operations,
            queries,
            references,
            signatures,
            statements,
            timeline_edits,
            timeline_keys,
        )

        modules = (queries, references, statements, fields, pin_operations, signatures, timeline_edits, timeline_keys)
        yield from (module.operations for module in modules)


@hookimpl
def loomle_palettes(domain: str) -> Iterable[Palette]:
    if domain == "graph":
        from loomle_graph.palette.provider import GraphPalette

        yield GraphPalette()
