"""The demo project. All of it comes from the SAL files in this folder, which run in the order of their names."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from loomle_core.execution.executor import Executor
from loomle_core.execution.reply import Reply
from loomle_core.project import Project
from loomle_core.sal.diagnostics import SalError
from loomle_core.sal.printer import format_target

NAME = "LoomleDemo"
MODULES = {
    "asset": "loomle-asset",
    "blueprint": "loomle-blueprint",
    "graph": "loomle-graph",
    "widget": "loomle-widget",
    "state_tree": "loomle-statetree",
}

_REQUEST = re.compile(r"^# (.+)\n(\w+) = (target \{.*\})\n((query|patch) .*\n(?:.+\n)*)", re.MULTILINE)


class Step(NamedTuple):
    title: str
    request: str
    reply: Reply
    is_query: bool


def start(folder: Path, executor: Executor, release: str = "5.6") -> Project:
    """An empty project, in a folder that is empty or does not exist."""
    if missing := [module for domain, module in MODULES.items() if domain not in executor.registry.domains]:
        message = f"The demo needs modules that are not installed: {', '.join(missing)}."
        raise SalError("capability.operation_unavailable", message, suggestion="Install them, or `loomle-core[all]`.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        message = f"{folder} is not an empty folder, so nothing was written."
        raise SalError("tool.invalid_arguments", message, suggestion="Name a new folder: `loomle demo DIR`.")
    (folder / "Content").mkdir(parents=True)
    plugins = [{"Name": name, "Enabled": True} for name in ("StateTree", "GameplayStateTree")]
    descriptor = {"FileVersion": 3, "EngineAssociation": release, "Plugins": plugins}
    (folder / f"{NAME}.uproject").write_text(json.dumps(descriptor, indent="\t") + "\n", encoding="utf-8")
    return Project.at(folder)


def steps(project: Project, executor: Executor) -> Iterator[Step]:
    """Run each request, and save each Patch. As an agent would, it first asks for a Patch's canonical Target."""

    def checked(reply: Reply) -> Reply:
        if reply.is_error:
            raise SalError.of(reply.result.diagnostics)
        return reply

    for file in sorted(Path(__file__).parent.glob("*.sal")):
        for title, alias, target, body, verb in _REQUEST.findall(file.read_text("utf-8")):
            if verb == "patch" and "type:" not in target:
                found = checked(executor.query(f"{alias} = {target}\nquery {alias}", lambda: project)).result.target
                assert found
                target = format_target(found.target)
            text = f"{alias} = {target}\n{body}"
            if verb == "patch":
                yield Step(title, text, checked(executor.patch(text, lambda: project, save=True)), False)
            else:
                yield Step(title, text, checked(executor.query(text, lambda: project)), True)
