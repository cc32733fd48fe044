"""What the project's saved maps show of a class that no source describes in full."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from loomle_core.api import Export, PackageError, SalError, Workspace, fold, reflected, uasset
from loomle_level.model.classes import ENGINE
from loomle_level.model.constructors import own_header

MAP_FLAGS = 0x20000 | 0x4000  # holds a map; holds data of one
_MOST_FILES = 30
_CORE = (ENGINE, "/Script/CoreUObject.")


class Precedents:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def tags(self, like: Export, name: str) -> Iterator[uasset.Tag]:
        """The tags of that name on placed objects of its class, or of a parent up to the C++ one, in its release."""
        for other in self._objects(like, name):
            named = (tag for tag in other.properties if fold(tag.name) == fold(name))
            yield from (tag for tag in named if not self.is_left_over(other, tag))

    def is_left_over(self, placed: Export, tag: uasset.Tag) -> bool:
        """Whether the Blueprint or the project's header that would have to declare it does not."""
        reflection, path = self.workspace.reflection, placed.class_path
        if reflection.property(path, tag.name) or not (ancestors := reflection.ancestors(path, reflected.Part.OUTLINE)):
            return False
        if tag.guid:  # only a variable has one
            return ancestors[-1].is_native
        if not any(own_header(self.workspace, each) for each in ancestors):
            return False
        if not all(not it.is_native or it.path.startswith(_CORE) or own_header(self.workspace, it) for it in ancestors):
            return False
        # A class's own tags come first, so one that follows a tag of the engine's is the engine's too.
        before = (reflection.property(path, it.name) for it in takewhile(lambda it: it is not tag, placed.properties))
        return not any(each and each.owner.startswith(_CORE) for each in before)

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
