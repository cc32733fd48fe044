"""The Asset Domain's hooks."""

from pathlib import Path

from loomle_core.api import Domain, OpenTarget, Operations, Palette, Target, TargetSpec, Workspace, hookimpl

_FOLDER = Path(__file__).parent
_QUERY_REFUSALS = ("clause", "condition", "detail", "operation", "order")


@hookimpl
def loomle_domains() -> list[Domain]:
    return [
        Domain(
            name="asset",
            description="Find, create, duplicate and save assets; follow dependencies; edit data and input assets.",
            target=TargetSpec(fields=("path", "type"), canonical=("path", "type"), query=(("path",),), has_root=True),
            card=_FOLDER / "card.md",
            open=_open,
            opens=lambda class_path: True,
            examples=['all = target {domain: asset}\nquery all\nassets "Character"\npage limit 10'],
            codes={f"capability.{each}_unavailable": "capability.unsupported_query" for each in _QUERY_REFUSALS},
        )
    ]


@hookimpl
def loomle_grammar(domain: str) -> Path | None:
    return _FOLDER / "grammar.lark" if domain == "asset" else None


@hookimpl
def loomle_operations(domain: str) -> list[Operations] | None:
    if domain != "asset":
        return None
    from loomle_asset import creation, links, properties, search, target

    return [search.operations, target.operations, links.operations, creation.operations, properties.operations]


@hookimpl
def loomle_palettes(domain: str) -> list[Palette] | None:
    if domain != "asset":
        return None
    from loomle_asset.creation import DataClassPalette, DataPalette

    return [DataPalette(), DataClassPalette()]


def _open(workspace: "Workspace", target: Target) -> OpenTarget:
    from loomle_asset.target import open_target

    return open_target(workspace, target)
