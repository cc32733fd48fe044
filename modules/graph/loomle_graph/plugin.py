"""What the Graph Domain contributes. Handlers are imported on first use."""

from collections.abc import Iterable
from pathlib import Path

from loomle_core.api import Domain, OpenTarget, SalError, Target, TargetSpec, Workspace, hookimpl

_HERE = Path(__file__).parent


def _open(workspace: Workspace, target: Target) -> OpenTarget:
    message = "The graph Domain's operations are unavailable in this version."
    raise SalError("capability.operation_unavailable", message, domain="graph")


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
        saved_through="blueprint",
    )


@hookimpl
def loomle_grammar(domain: str) -> Path | None:
    return _HERE / "grammar.lark" if domain == "graph" else None
