"""What reflection is told about the project: its engine, its saved files, and the types that its packages define."""

import re
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from loomle_core.folders import cache_dir
from loomle_core.names import fold
from loomle_core.package import Package, Release
from loomle_core.package.versions import NEWEST
from loomle_core.project.enabled_plugins import EnabledPlugins
from loomle_core.project.index.assets import AssetIndex
from loomle_core.project.project import Project
from loomle_core.project.saved_packages import SavedPackages
from loomle_core.reflection.authored import Listed, headings_in
from loomle_core.reflection.config import ConfigFiles
from loomle_core.reflection.engines import EngineSearch, find_engine
from loomle_core.reflection.natives import NativeSources
from loomle_core.reflection.types import short_name

if TYPE_CHECKING:
    from loomle_core.project.workspace import Workspace

_RELEASE = re.compile(r"(?:UE_)?([4-9])\.([0-9]{1,2})(?:\.[0-9]+)?(?:EA)?")


def _cache_folder(project: Project) -> Path:
    return cache_dir() / "reflection" / project.id


def was_read_before(project: Project) -> bool:
    """Whether some process has needed the project's types, so that the cache folder makes them quick to read."""
    return any(_cache_folder(project).glob("learned-*"))


class ProjectInputs:
    """The project as reflection's `Inputs`. What it reads from the disk is cached until the next `begin_request`."""

    def __init__(self, project: Project, index: AssetIndex, open_package: Callable[[str, bytes], Package]) -> None:
        self.open_package = open_package
        self.project = project
        self.root = project.root
        self.sources = NativeSources(self)
        self.listing: tuple[object, Hashable, Mapping[str, Listed]] = None, None, {}
        """The saved files and staged revisions that it was made from, and the listing."""
        self._index = index
        self._association: str | None = None
        self._saved = SavedPackages(project.mounts, index)
        self.engine = EngineSearch()
        self.begin_request()

    def begin_request(self) -> None:
        for name in ("release", "plugins", "_plugin_roots", "saved"):
            self.__dict__.pop(name, None)
        if (association := self.project.engine_association) != self._association:
            self._association, self.engine = association, find_engine(self.root, association)
            if self.engine_root:
                self.project.mounts.mount_engine(self.engine_root)

    @property
    def cache_dir(self) -> Path:
        return _cache_folder(self.project)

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

    def package_files(self) -> Mapping[str, tuple[str, Hashable]]:
        return self.saved.files

    def package_classes(self, names: Collection[str]) -> Mapping[str, str]:
        return {name: short_name(path) for name, path in self._index.main_classes(names).items()}

    @cached_property
    def saved(self) -> SavedPackages:
        self._saved.update()
        return self._saved

    @cached_property
    def _plugin_roots(self) -> list[Path]:
        return [plugin.root for plugin in self.plugins.enabled]

    @cached_property
    def plugins(self) -> EnabledPlugins:
        return EnabledPlugins(self.project)


class WorkspaceAssets:
    """A workspace as reflection's `Assets`."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._inputs = workspace.store.reflection_inputs
        self.is_mounted = workspace.project.mounts.is_mounted
        self.is_engine_content = workspace.project.mounts.is_engine_content
        self.release = workspace.release

    def package(self, name: str) -> Package | None:
        return self._workspace.read(name) if self._workspace.exists(name) else None

    def revision(self, name: str) -> str | None:
        return self._workspace.revision(name)

    def spelling(self, name: str) -> str:
        return self._workspace.state(name).name

    def drafts(self) -> Mapping[str, Package]:
        return self._workspace.drafts

    def is_draft(self, name: str) -> bool:
        return fold(name) in self._workspace.drafts

    def config(self) -> ConfigFiles:
        root = self._inputs.root
        return ConfigFiles({root / path: data for path, data in self._workspace.unsaved_texts().items()})

    def is_shared(self, package: Package) -> bool:
        return not self.is_draft(package.name) and self.package(package.name) is package

    def packages_naming(self, *names: str) -> list[str]:
        return self._workspace.index.packages_naming(*names)

    def near(self, path: str) -> list[str]:
        return self._workspace.index.near(path)

    def listing(self) -> Mapping[str, Listed]:
        return self._listing

    @cached_property
    def _listing(self) -> Mapping[str, Listed]:
        workspace, inputs = self._workspace, self._inputs
        saved, staged = inputs.saved.types, tuple(workspace.staged.values())
        if inputs.listing[0] is not saved or inputs.listing[1] != staged:
            states = [workspace.state(each.package) for each in staged if self.is_mounted(each.package)]
            names = {state.name.lower() for state in states}
            edited: dict[str, Listed] = {}
            for content in filter(None, (state.current for state in states)):
                edited |= {each.path.lower(): Listed(each, content.revision) for each in headings_in(content.package)}
            kept = {key: each for key, each in saved.items() if key in edited or key.partition(".")[0] not in names}
            listing = kept | edited
            inputs.listing = saved, staged, listing
        return inputs.listing[2]
