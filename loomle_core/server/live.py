"""What the tools need from a running Editor. This version connects to none."""

from typing import TYPE_CHECKING

from loomle_core.sal.diagnostics import SalError

if TYPE_CHECKING:
    from loomle_core.project import Project


def editor_status(project: "Project") -> str:
    """The `status` field of a project: the state of its Editor."""
    return "offline"


def no_editor(tool: str) -> SalError:
    return SalError(
        "project.offline",
        f"No Editor is connected, and `{tool}` needs one. Nothing was done.",
        suggestion="sal_query and sal_patch need no Editor: they work on the project's files.",
    )
