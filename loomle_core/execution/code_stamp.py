"""Stamps that tell a cache that the code or the files it was made from have changed."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path


@cache
def code_stamp() -> str:
    """Of Loomle and its loaded plugins."""
    modules = {"loomle_core", *(each.module.partition(".")[0] for each in entry_points(group="loomle"))}
    loaded = [module for name in sorted(modules) if (module := sys.modules.get(name))]
    files = [module.__file__ for module in loaded if module.__file__]
    return stamp_of_files(files, [path for module in loaded for path in getattr(module, "__path__", ())])


def stamp_of_files(files: Iterable[str | Path], folders: Iterable[str | Path]) -> str:
    digest = hashlib.sha256()
    for file in (*map(str, files), *(file for folder in folders for file in _files_under(folder))):
        with suppress(OSError):
            status = os.stat(file)
            digest.update(ascii((file, status.st_mtime_ns, status.st_ctime_ns, status.st_size)).encode())
    return digest.hexdigest()


def _files_under(top: str | Path) -> Iterator[str]:
    for folder, subfolders, files in os.walk(top):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__", "ThirdParty"})
        yield from (os.path.join(folder, name) for name in sorted(files))
