"""Throwaway projects. Each function returns the project's root."""

import json
import shutil
import stat
from pathlib import Path

from loomle_core.package import Package
from loomle_core.project import Project


def new_project(folder: Path, *packages: Package, engine: str = "5.6") -> Path:
    """A project that holds just these packages, such as those from `Package.new`."""
    (folder / "Content").mkdir(parents=True)
    descriptor = json.dumps({"FileVersion": 3, "EngineAssociation": engine})
    (folder / "Test.uproject").write_text(descriptor, encoding="utf-8")
    mounts = Project.at(folder).mounts
    for package in packages:
        file = mounts.new_file(package.name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(package.to_bytes())
    return folder


def copy_project(source: Path, folder: Path) -> Path:
    """A writable copy of a real project."""
    shutil.copytree(source, folder)
    for path in (folder, *folder.rglob("*")):
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
    return folder
