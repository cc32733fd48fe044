"""What the Class Domain contributes. Handlers are imported on first use."""

from collections.abc import Iterable
from pathlib import Path

from loomle_core.api import Domain, OpenTarget, SalError, Target, TargetSpec, Workspace, hookimpl

_HERE = Path(__file__).parent


def _open(workspace: Workspace, target: Target) -> OpenTarget:
    message = "The class Domain's operations are unavailable in this version."
    raise SalError("capability.operation_unavailable", message, domain="class")


@hookimpl
def loomle_domains() -> Iterable[Domain]:
    yield Domain(
        name="class",
        description="Properties, functions and Class Defaults of any class.",
        target=TargetSpec(fields=("path",), canonical=("path",)),
        card=_HERE / "card.md",
        open=_open,
    )


@hookimpl
def loomle_grammar(domain: str) -> Path | None:
    return _HERE / "grammar.lark" if domain == "class" else None
