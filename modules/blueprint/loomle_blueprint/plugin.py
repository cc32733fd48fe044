"""What the Blueprint Domain contributes. Handlers are imported on first use."""

from collections.abc import Iterable
from pathlib import Path

from loomle_core.api import Domain, OpenTarget, SalError, Target, TargetSpec, Workspace, hookimpl

_HERE = Path(__file__).parent


def _open(workspace: Workspace, target: Target) -> OpenTarget:
    message = "The blueprint Domain's operations are unavailable in this version."
    raise SalError("capability.operation_unavailable", message, domain="blueprint")


@hookimpl
def loomle_domains() -> Iterable[Domain]:
    yield Domain(
        name="blueprint",
        description="Settings, variables, dispatchers, graphs and components of a Blueprint; saves it.",
        target=TargetSpec(fields=("asset", "id"), canonical=("asset", "id"), query=(("asset",),), guids=("id",)),
        card=_HERE / "card.md",
        open=_open,
    )


@hookimpl
def loomle_grammar(domain: str) -> Path | None:
    return _HERE / "grammar.lark" if domain == "blueprint" else None
