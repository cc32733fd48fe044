"""The classes, structs and enums that packages define."""

from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple, Protocol

from ..package import Export, Package, PackageError, RedirectorTail
from .blueprints import Part, read_class
from .config import ConfigFiles
from .model import Definition, Heading
from .user_types import read_enum, read_struct


class Listed(NamedTuple):
    heading: Heading
    stamp: Hashable
    """Changes when the package does."""


class Assets(Protocol):
    """The project's packages as one request sees them, staged edits and a Patch's drafts included."""

    def is_mounted(self, name: str) -> bool: ...

    def package(self, name: str) -> Package | None:
        """The package of that name, or None. Raises SalError if it cannot be read."""

    def revision(self, name: str) -> str | None: ...

    def spelling(self, name: str) -> str:
        """The name in the letter case of its file."""

    def drafts(self) -> Mapping[str, Package]:
        """The Patch's private copies, by folded name. They may change between two questions."""

    def is_draft(self, name: str) -> bool: ...

    def config(self) -> ConfigFiles:
        """The ini files, with the text that is staged or that the Patch has written so far."""

    def is_shared(self, package: Package) -> bool:
        """Whether other requests read this package too, so that it must never change."""

    def is_engine_content(self, name: str) -> bool: ...

    def listing(self) -> Mapping[str, Listed]:
        """What saved and staged packages define, by lower-case path: the same object while none of them changes."""

    def packages_naming(self, *names: str) -> list[str]:
        """The saved packages that hold all these names."""

    def near(self, path: str) -> list[str]: ...

    def release(self, name: str) -> None:
        """Allow the package to be dropped from memory."""


def read_definition(
    package: Package, name: str, parts: Part, is_variable: Callable[[str], bool | None], only: str = ""
) -> Definition | str | None:
    """Read the type that a top-level object defines. For a redirector, return the path that it leads to."""
    export = package.child(None, name)
    if export is None:
        return None
    try:
        if export.class_name == "ObjectRedirector":
            return destination_of(export)
        if export.class_name == "UserDefinedStruct":
            return read_struct(export)
        if export.class_name == "UserDefinedEnum":
            return read_enum(export)
        return read_class(export, parts, is_variable, only) if export.class_name.endswith("GeneratedClass") else None
    except PackageError:
        return None  # unknown, rather than a failure of whatever request happens to mention it


def destination_of(redirector: Export) -> str | None:
    tail = redirector.tail
    return tail.destination.path if isinstance(tail, RedirectorTail) and tail.destination else None


def headings_in(package: Package) -> list[Heading]:
    found = (read_definition(package, each.name, Part.OUTLINE, lambda _: None) for each in package.children(None))
    return [Heading(each.path, each.kind, each.parent) for each in found if isinstance(each, Definition)]
