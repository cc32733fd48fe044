"""What the StateTree Domain contributes. Handlers are imported on first use."""

from collections.abc import Iterable
from pathlib import Path

from loomle_core.api import Domain, OpenTarget, SalError, Target, TargetSpec, Workspace, hookimpl

_HERE = Path(__file__).parent


def _open(workspace: Workspace, target: Target) -> OpenTarget:
    message = "The state_tree Domain's operations are unavailable in this version."
    raise SalError("capability.operation_unavailable", message, domain="state_tree")


@hookimpl
def loomle_domains() -> Iterable[Domain]:
    yield Domain(
        name="state_tree",
        description="States, tasks, conditions, transitions, parameters and bindings of a StateTree.",
        target=TargetSpec(fields=("asset", "type"), canonical=("asset", "type"), query=(("asset",),)),
        card=_HERE / "card.md",
        open=_open,
        opens=lambda class_path: class_path == "/Script/StateTreeModule.StateTree",
    )


@hookimpl
def loomle_grammar(domain: str) -> Path | None:
    return _HERE / "grammar.lark" if domain == "state_tree" else None
