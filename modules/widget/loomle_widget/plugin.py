"""What the Widget Domain contributes. Handlers are imported on first use."""

from collections.abc import Iterable
from pathlib import Path

from loomle_core.api import Domain, OpenTarget, SalError, Target, TargetSpec, Workspace, hookimpl

_HERE = Path(__file__).parent


def _open(workspace: Workspace, target: Target) -> OpenTarget:
    message = "The widget Domain's operations are unavailable in this version."
    raise SalError("capability.operation_unavailable", message, domain="widget")


@hookimpl
def loomle_domains() -> Iterable[Domain]:
    yield Domain(
        name="widget",
        description="The Widget tree of a Widget Blueprint.",
        target=TargetSpec(fields=("asset", "id"), canonical=("asset", "id"), query=(("asset",),), guids=("id",)),
        card=_HERE / "card.md",
        open=_open,
        opens=lambda class_path: class_path.endswith("WidgetBlueprint"),
        saved_through="blueprint",
    )


@hookimpl
def loomle_grammar(domain: str) -> Path | None:
    return _HERE / "grammar.lark" if domain == "widget" else None
