"""What reflection is told about the project: its engine, its saved files, and the types that its packages define."""

import os
import re
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from loomle_core.folders import cache_dir
from loomle_core.package import Package, Release
from loomle_core.package.versions import NEWEST
from loomle_core.project.index import AssetIndex, AssetRecord
from loomle_core.project.index_sweep import UNSETTLED
from loomle_core.project.names import fold
from loomle_core.project.project import Project
from loomle_core.reflection.authored import Listed, headings_in
from loomle_core.reflection.engines import EngineSearch, find_engine
from loomle_core.reflection.model import Heading, Kind
from loomle_core.reflection.natives import NativeSources
from loomle_core.reflection.types import short_name

if TYPE_CHECKING:
    from loomle_core.project.workspace import Workspace

_RELEASE = re.compile(r"(?:UE_)?([4-9])\.([0-9]{1,2})(?:\.[0-9]+)?(?:EA)?")
_USER_TYPES: dict[str, Kind] = {
    "/Script/Engine.UserDefinedStruct": "struct",
    "/Script/CoreUObject.UserDefinedStruct": "struct",
    "/Script/Engine.UserDefinedEnum": "enum",
}


class ProjectSite:
    """Lives as long as the process. What it reads from the disk holds until the next `begin_request`."""

    def __init__(self, project: Project, index: AssetIndex) -> None:
        self.project = project
        self.root = project.root
        self.sources = NativeSources(self)
        self.listing: tuple[object, Hashable, Mapping[str, Listed]] = None, None, {}
        """The saved files and staged revisions that it was made from, and the listing."""
        self._index = index
        self._association: str | None = None
        self._files: tuple[Hashable, Mapping[str, tuple[Path, Hashable]]] = None, {}
        self._saved_types: tuple[object, Mapping[str, Listed]] = None, {}
        self.engine = EngineSearch()
        self.begin_request()

    def begin_request(self) -> None:
        for name in ("release", "_plugin_roots", "_package_files"):
            self.__dict__.pop(name, None)
        if (association := self.project.engine_association) != self._association:
            self._association, self.engine = association, find_engine(self.root, association)
            if self.engine_root:
                self.project.mounts.mount_engine(self.engine_root)

    @property
    def cache_dir(self) -> Path:
        return cache_dir() / "reflection" / self.project.id

    @property
    def engine_root(self) -> Path | None:
        return self.engine.engine.root if self.engine.engine else None

    @property
    def long_running(self) -> bool:
        return self._index.long_running

    @cached_property
    def release(self) -> Release:
        return self.known_release or NEWEST

    @property
    def known_release(self) -> Release | None:
        if named := _RELEASE.fullmatch(self._association or ""):
            return int(named[1]), int(named[2])
        installed = self.engine.engine.version[:2] if self.engine.engine else None
        return self._index.newest_release() or installed

    def plugin_roots(self) -> Sequence[Path]:
        return self._plugin_roots

    def package_files(self) -> Mapping[str, tuple[Path, Hashable]]:
        return self._package_files

    def package_classes(self) -> Mapping[str, str]:
        return {each.package: short_name(each.class_path) for each in reversed(list(self._index.assets()))}

    def saved_types(self) -> Mapping[str, Listed]:
        files = self.package_files()
        if self._saved_types[0] is not files:
            records = [*self._index.assets(tag="ParentClass"), *self._index.assets(_USER_TYPES)]
            found = ((_heading(each), files.get(each.package, (None, None))[1]) for each in records)
            self._saved_types = files, {each.path.lower(): Listed(each, stamp) for each, stamp in found if each}
        return self._saved_types[1]

    @cached_property
    def _plugin_roots(self) -> list[Path]:
        return [plugin.root for plugin in self.project.plugins]

    @cached_property
    def _package_files(self) -> Mapping[str, tuple[Path, Hashable]]:
        if (generation := self._index.generation()) != self._files[0]:
            mounts = self.project.mounts
            contents = {each.name: mounts.content_of(each) for each in mounts.current() if not each.is_engine}
            files: dict[str, tuple[Path, Hashable]] = {}
            for key, stamp in self._index.stamps():
                _, mount, relative = key.split("/", 2)
                if mount in contents:
                    # A file written a moment ago could change again and keep its time.
                    settled = stamp if stamp != UNSETTLED else int.from_bytes(os.urandom(7))
                    files[key.rpartition(".")[0]] = contents[mount] / relative, settled
            self._files = generation, self._files[1] if files == self._files[1] else files
        return self._files[1]


def _heading(record: AssetRecord) -> Heading | None:
    if kind := _USER_TYPES.get(record.class_path):
        return Heading(record.path, kind, "")
    if not record.class_path.endswith("Blueprint"):
        return None
    tags = record.tags
    generated, parent = (tags.get(key, "").rstrip("'").rpartition("'")[2] for key in ("GeneratedClass", "ParentClass"))
    name = short_name(generated) if "." in generated else f"{record.name}_C"
    kind = "interface" if tags.get("BlueprintType", "").endswith("Interface") else "class"
    return Heading(f"{record.package}.{name}", kind, parent if "." in parent else None)


class WorkspaceAssets:
    """A workspace as reflection's `Assets`."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._site = workspace.store.site
        self.is_mounted = workspace.project.mounts.is_mounted
        self.is_engine_content = workspace.project.mounts.is_engine_content
        self.release = workspace.release

    def package(self, name: str) -> Package | None:
        return self._workspace.read(name) if self._workspace.exists(name) else None

    def revision(self, name: str) -> str | None:
        return self._workspace.revision(name)

    def drafts(self) -> Mapping[str, Package]:
        return self._workspace.drafts

    def is_draft(self, name: str) -> bool:
        return fold(name) in self._workspace.drafts

    def is_shared(self, package: Package) -> bool:
        return not self.is_draft(package.name) and self.package(package.name) is package

    def near(self, path: str) -> list[str]:
        return self._workspace.index.near(path)

    def listing(self) -> Mapping[str, Listed]:
        return self._listing

    @cached_property
    def _listing(self) -> Mapping[str, Listed]:
        workspace, site = self._workspace, self._site
        saved, staged = site.saved_types(), tuple(workspace.staged.values())
        if site.listing[0] is not saved or site.listing[1] != staged:
            states = [workspace.state(each.package) for each in staged if self.is_mounted(each.package)]
            names = {state.name.lower() for state in states}
            listing = {key: each for key, each in saved.items() if key.partition(".")[0] not in names}
            for content in filter(None, (state.current for state in states)):
                listing |= {each.path.lower(): Listed(each, content.revision) for each in headings_in(content.package)}
            site.listing = saved, staged, listing
        return site.listing[2]
