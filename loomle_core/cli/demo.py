"""`loomle demo`."""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from loomle_core.cli.output import show
from loomle_core.contract import ExtensionPoint, OpenTarget
from loomle_core.demo import NAME, start, steps
from loomle_core.execution.executor import Executor
from loomle_core.project import Project
from loomle_core.sal.model import Target

_DRAWING = ExtensionPoint[Callable[[OpenTarget], str]]("graph.drawing")


def demo(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")] = Path(NAME)) -> None:
    """Build a small project with SAL, to try Loomle on."""
    executor = Executor()
    project = start(folder, executor)
    for step in steps(project, executor):
        if step.is_query:
            show(f"\n# {step.title}\n{step.request}\n{step.reply.text}", sal=True)
        else:
            show(f"# {step.title}", sal=True)
    picture = _draw_door(project, executor)
    beside = shutil.which("loomle", path=str(Path(sys.executable).parent))
    server = {"command": beside or "loomle", "args": ["mcp", "--project", str(project.root)]}
    show(f"\nThe project is in {project.root}, and {picture.name} there shows the door's graph.")
    show("To let an agent work on it, add this to your MCP host's configuration:\n")
    show(json.dumps({"mcpServers": {"loomle": server}}, indent=2))


def _draw_door(project: Project, executor: Executor) -> Path:
    file = project.root / "BP_Door.svg"
    with executor.files(project).workspace() as workspace:
        target = Target("graph", {"asset": "/Game/Door/BP_Door", "name": "EventGraph"})
        draw = workspace.extensions(_DRAWING)[0]
        file.write_text(draw(workspace.domains["graph"].open(workspace, target)), encoding="utf-8")
    return file
