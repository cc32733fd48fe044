"""`loomle check`."""

import os
from collections import Counter
from typing import Annotated

import typer

from loomle_core.cli.inputs import HOW_TO_CHOOSE, ProjectDir
from loomle_core.cli.output import show, showing_progress
from loomle_core.project import Project
from loomle_core.server.session import Session

Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH]...", help="Files, folders, or paths such as /Game/Props. By default, everything."),
]


def check(paths: Paths = None, project: ProjectDir = "") -> None:
    """Check packages, staged edits included, against the rules that Unreal's own files obey."""
    from loomle_core.execution.checking import check_packages, packages_at

    around = paths and os.path.exists(paths[0]) and Project.containing(paths[0])
    session = Session(project or (str(around.uproject) if around else ""), HOW_TO_CHOOSE)
    with showing_progress(), session.executor.files(session.binding.snapshot()()).workspace() as workspace:
        names = packages_at(workspace, paths or [])
        checked = check_packages(workspace, session.registry.checks, names)
        findings = [(name, finding) for name, found in checked for finding in found]
    for name, finding in findings:
        show(f"{finding.object or name}: {finding.severity} {finding.code}: {finding.message}")
    counts = Counter(finding.severity for _, finding in findings)
    show(f"packages: {len(names)}, errors: {counts['error']}, warnings: {counts['warning']}", err=True)
    raise typer.Exit(1 if counts["error"] else 0)
