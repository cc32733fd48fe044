"""What the project's saved maps show of a class that no source describes in full."""

from collections.abc import Iterator
from contextlib import suppress

from loomle_core.api import Export, PackageError, SalError, Workspace, fold, reflected, uasset

MAP_FLAGS = 0x20000 | 0x4000  # holds a map; holds data of one
_MOST_FILES = 30


class Precedents:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def tags(self, like: Export, name: str) -> Iterator[uasset.Tag]:
        """The tags of that name on placed objects of its class, or of a parent up to the C++ one, in its release."""
        # A variable's tag has a Guid. One that its Blueprint does not list is left from before it was removed.
        has_variables = self.workspace.reflection.get(like.class_path) is not None
        for other in self._objects(like, name):
            named = (tag for tag in other.properties if fold(tag.name) == fold(name))
            yield from (tag for tag in named if not (tag.guid and has_variables))

    def observed(self, like: Export, name: str) -> uasset.Observed:
        observed = uasset.Observed()
        for tag in self.tags(like, name):
            observed.learn(tag.value, tag.type)
        return observed

    def _objects(self, like: Export, name: str) -> Iterator[Export]:
        workspace, release = self.workspace, like.package.version.engine
        ancestors = workspace.reflection.ancestors(like.class_path, reflected.Part.OUTLINE)
        paths = [like.class_path, *(each.parent for each in ancestors if each.parent and not each.is_native)]
        for path in paths:
            class_name = uasset.short_name(path)
            for file in workspace.index.packages_naming(class_name, name, "PersistentLevel")[:_MOST_FILES]:
                with suppress(PackageError, SalError):
                    package = (saved := workspace.state(file).saved) and saved.package
                    if package and package.flags & MAP_FLAGS and package.version.engine == release:
                        yield from (each for each in package.exports_of(class_name.__eq__) if each.class_path == path)
