"""The built-in catalog of engine types. A type's lines are parsed when it is first asked for."""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, cast

from ...package import Release
from ..derived import derived
from ..model import Definition, Heading, Kind, Origin, Property
from ..source import Inputs
from ..types import module_path
from .facts import Fact
from .merging import assemble
from .reading import full_path, read_block, type_path

__all__ = ["GENERATED", "WRITTEN", "Catalog", "CatalogSource"]

WRITTEN = Path(__file__).parent / "written"
GENERATED = Path(__file__).parent / "generated"

_ORIGIN = Origin("catalog")
_QUICKER_TO_PARSE = 80
_BLOCK_START = re.compile(r"\n(?=[a-z])")
_HEADING = re.compile(r"(\w+) +([\w./]+(?::\w+)?)(?: *: *([\w./]+))?(.*)")


class _Block(NamedTuple):
    heading: Heading
    module: str
    text: str
    is_limited: bool


@cache
def _blocks(folders: tuple[Path, ...]) -> dict[str, list[_Block]]:
    """Each type's unparsed text, by its path in lower case."""
    blocks: dict[str, list[_Block]] = {}
    for file in (file for folder in folders for file in sorted(folder.glob("*.facts"))):
        module = ""
        for text in _BLOCK_START.split("\n" + file.read_text("utf-8"))[1:]:
            if not (found := _HEADING.match(text)):
                continue
            kind, name, parent, rest = found.groups()
            if kind == "module":
                module = module_path(name)
                continue
            heading = Heading(type_path(module, kind, name), cast(Kind, kind), parent and full_path(parent))
            block = _Block(heading, module, text, "since=" in rest or "until=" in rest)
            blocks.setdefault(heading.path.lower(), []).append(block)
    return blocks


class Catalog:
    """The catalog as it holds in one release."""

    def __init__(self, release: Release, folders: Iterable[Path] = (WRITTEN, GENERATED)) -> None:
        self.release, self._folders = release, tuple(folders)
        self._definitions: dict[str, Definition | None] = {}

    def paths(self) -> list[str]:
        """The types of all releases."""
        return [blocks[0].heading.path for blocks in _blocks(self._folders).values()]

    def get(self, path: str) -> Definition | None:
        key = path.lower()
        if key not in self._definitions:
            size = sum(len(block.text) for block in _blocks(self._folders).get(key, ()))
            if size > _QUICKER_TO_PARSE and self._folders == (WRITTEN, GENERATED):
                self._definitions[key] = derived(("catalog", key, self.release), (), lambda: self._parse(key))
            else:
                self._definitions[key] = self._parse(key)
        return self._definitions[key]

    def _parse(self, key: str) -> Definition | None:
        return assemble(self.facts(key), self.release)

    def facts(self, path: str) -> list[Fact]:
        """The lines about a type, for all releases."""
        blocks = _blocks(self._folders).get(path.lower(), ())
        return [fact for block in blocks for fact in read_block(block.text, block.module, _ORIGIN, [])]

    def headings(self) -> Iterable[Heading]:
        for key, blocks in _blocks(self._folders).items():
            if any(block.is_limited for block in blocks):
                if found := self.get(key):
                    yield Heading(found.path, found.kind, found.parent)
            else:
                yield next((block.heading for block in blocks if block.heading.parent), blocks[0].heading)


class CatalogSource:
    """The catalog for the project's engine version, whatever that is at the time."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs

    def refresh(self) -> Hashable:
        self._catalog = catalog_of(self._inputs.release)
        return self._catalog.release

    def get(self, path: str) -> Definition | None:
        return self._catalog.get(path)

    def headings(self) -> Iterable[Heading]:
        return self._catalog.headings()

    def gaps(self) -> Sequence[str]:
        return ()


@cache
def catalog_of(release: Release) -> Catalog:
    return Catalog(release)


def dropped_members(path: str, then: Release, now: Release) -> list[Property]:
    """The properties that a type had in one release, and that Unreal no longer has in a later one."""
    found = catalog_of(then).get(path) if then < now else None
    return [each for each in found.properties if each.until and each.until < now] if found else []
