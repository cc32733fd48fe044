"""The skills that come with Loomle, contributed as any plugin's are."""

from pathlib import Path

from loomle_core.hookspecs import hookimpl


@hookimpl
def loomle_skills() -> list[Path]:
    return [page.parent for page in Path(__file__).parent.glob("*/SKILL.md")]
