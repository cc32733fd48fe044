"""The hooks. Loomle imports this file at every start, so handlers are imported only inside them."""

from pathlib import Path

from loomle_core.api import Domain, OpenTarget, Operations, Palette, Target, TargetSpec, Workspace, hookimpl

LOOMLE_API = 1
DATA_TABLE = "/Script/Engine.DataTable"

_FOLDER = Path(__file__).parent


@hookimpl
def loomle_domains() -> list[Domain]:
    return [
        Domain(
            name="datatable",
            description="Read, add, change and remove the rows of a DataTable.",
            target=TargetSpec(fields=("asset",), canonical=("asset",)),
            card=_FOLDER / "card.md",
            open=_open,
            opens=lambda class_path: class_path == DATA_TABLE,
        )
    ]


@hookimpl
def loomle_grammar(domain: str) -> Path | None:
    return {"datatable": _FOLDER / "grammar.lark", "asset": _FOLDER / "asset.lark"}.get(domain)


@hookimpl
def loomle_operations(domain: str) -> list[Operations] | None:
    if domain == "datatable":
        from loomle_datatable import rows

        return [rows.operations]
    if domain == "asset":
        from loomle_datatable import search

        return [search.operations]
    return None


@hookimpl
def loomle_palettes(domain: str) -> list[Palette] | None:
    if domain != "datatable":
        return None
    from loomle_datatable.palette import RowPalette

    return [RowPalette()]


def _open(workspace: Workspace, target: Target) -> OpenTarget:
    from loomle_datatable.table import Table

    return Table(workspace, target)
