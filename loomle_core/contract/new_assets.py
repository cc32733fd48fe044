"""Palette entries that make a whole asset. A plugin offers them to the asset Domain through `loomle_palettes`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from loomle_core.contract.older_releases import fit_to_release
from loomle_core.contract.palette import Creation, Entry
from loomle_core.contract.request import PatchRequest
from loomle_core.names import fold
from loomle_core.package import Export, Guid, Package, Release
from loomle_core.package.versions import NEWEST, OLDEST_WRITABLE
from loomle_core.project.names import quoted, split_object_path
from loomle_core.sal.diagnostics import SalError, did_you_mean

UNTYPED = "/Script/CoreUObject.Object"
"""The `type` of an asset Target that was given none, until `create` has made the asset."""
MOST_NAME_BYTES = 200  # file systems allow 255, and a save needs room for its suffixes

_NOT_IN_FOLDER = re.compile(r"[\s',.&!~@#]")
_NOT_IN_NAME = re.compile(r"[\s',.&!~@#(){}\[\]=;^%$`]")
_RESERVED = re.compile(r"con|prn|aux|nul|none|clock\$|com[1-9]|lpt[1-9]|__external(actors|objects)__", re.IGNORECASE)


@dataclass(frozen=True)
class NewAsset:
    """What an entry's `build` receives. The path is free and allowed."""

    UNTYPED: ClassVar[str] = UNTYPED

    patch: PatchRequest[Any]
    package_name: str
    name: str
    class_path: str
    """The Target's `type`, or else the entry's. `UNTYPED` if neither has one."""
    fields: dict[str, Any]
    """Those given, as plain data, over the entry's defaults."""

    @property
    def is_typed(self) -> bool:
        return self.class_path != UNTYPED

    def start(self, cls: str = "", newest: Release = NEWEST, oldest: Release = OLDEST_WRITABLE) -> Export:
        """Add a package in the format of the project's release, and return its asset, still without properties.

        A project that is later than `newest` gets that release's format, which its Editor opens.
        """
        workspace = self.patch.workspace
        if workspace.unreal_plugins.is_off(self.package_name):
            message = f"The plugin {self.package_name.split('/')[1]} is off, so Unreal would not load the asset."
            raise self.refusal(message, suggestion='Give it "Enabled": true in the .uproject file.')
        package = Package.new(self.package_name, min(self._release(oldest), newest))
        workspace.create(package)
        package.metadata.set(None, "PackageLocalizationNamespace", package.identity.localization_id)
        flags = Export.PUBLIC | Export.STANDALONE | Export.TRANSACTIONAL
        reference = workspace.reflection.reference(cls or self.class_path, package)
        assert reference
        return package.add_export(self.name, reference, flags=flags)

    def text(self, field: str) -> str:
        if not isinstance(value := self.fields[field], str) or not value:
            raise self.refusal(f"`{field}` must be a name or a path, as text.")
        return value

    @staticmethod
    def refusal(message: str, **details: Any) -> SalError:
        return SalError("validation.creation_invalid", message, **details)

    def _release(self, oldest: Release) -> Release:
        if problem := self.patch.workspace.project.descriptor_problem:
            message = f"{problem}. It says which release of Unreal a new asset is for."
            raise SalError("validation.engine_version_unknown", message, suggestion="Mend the file's JSON.")
        release = self.patch.workspace.known_engine_version
        if release is None:
            raise SalError(
                "validation.engine_version_unknown",
                "Neither the project's EngineAssociation nor its assets say which release of Unreal it is for.",
                suggestion='Name the release in the .uproject file, as in "EngineAssociation": "5.6".',
            )
        if not oldest <= release <= NEWEST:
            message = "This kind of asset can be created for Unreal {}.{} to {}.{}, and this project is for {}.{}."
            raise SalError(
                "validation.engine_version_unknown",
                message.format(*oldest, *NEWEST, *release),
                suggestion="Create the asset in the Editor.",
            )
        return release


def asset_entry(
    id: str,
    label: str,
    class_path: str | None,
    build: Callable[[NewAsset], object],
    defaults: Mapping[str, str] | None = None,
    *,
    takes_properties: bool = False,
    **details: Any,
) -> Entry:
    """`class_path` is the `type` that the Target must have; with None, `build` checks it.

    `defaults` are the entry's fields. With `takes_properties`, `build` must use or refuse any others.
    """
    known = dict(defaults or {})

    def create(patch: PatchRequest[Any], creation: Creation) -> object:
        target = patch.opened.target.fields
        package_name, name = _free_path(patch, target["path"])
        given = {key: patch.plain(value) for key, value in creation.fields.items()}
        types = [each for each in (class_path, given.pop("type", None)) if each]
        asset_type = str(types[0]) if types and target["type"] == UNTYPED else target["type"]
        for wanted in types:
            if wanted != asset_type:
                message = f"`{id}` makes a {wanted}, and the Target's `type` is {asset_type}."
                raise SalError("validation.invalid_target", message, suggestion=f'Write `type: "{wanted}"` there.')
        if not takes_properties and (unknown := next((key for key in given if key not in known), None)):
            message = f"`{id}` has no field `{unknown}`."
            raise NewAsset.refusal(message, supported=list(known), suggestion=did_you_mean(unknown, known))
        build(NewAsset(patch, package_name, name, asset_type, known | given))
        made = patch.workspace.open_asset(target["path"])[1]
        fit_to_release(made)
        patch.opened.target = replace(patch.opened.target, fields=target | {"type": made.class_path})
        return patch.opened

    return Entry(id, label, create, fields={"type": class_path, **known}, **details)


def list_custom_version(package: Package, stream: str, number: int) -> None:
    """Say that the package has a class's present layout. Unreal would otherwise upgrade it, and lose data, on load."""
    package.version = package.version.with_custom(Guid.parse(stream), number)


def _free_path(patch: PatchRequest[Any], path: str) -> tuple[str, str]:
    workspace = patch.workspace
    package_name, name = split_object_path(path)
    if workspace.exists(package_name):
        message = f"{workspace.state(package_name).name} already exists, and nothing is ever overwritten."
        raise SalError("validation.asset_exists", message, suggestion="Choose another path.")
    *folders, short_name = package_name.split("/")[1:]
    if fold(name) != fold(short_name):
        hint = f'Write `path: "{package_name}"`.'
        raise SalError("validation.invalid_target", "An asset has the name of its package.", suggestion=hint)
    for part, forbidden in (*((folder, _NOT_IN_FOLDER) for folder in folders), (short_name, _NOT_IN_NAME)):
        if found := forbidden.search(part):
            problem = f"holds the character {found[0]!r}"
        elif _RESERVED.fullmatch(part):
            problem = "is a reserved name"
        elif len(part.encode()) > MOST_NAME_BYTES:
            problem = f"is longer than {MOST_NAME_BYTES} bytes"
        else:
            continue
        message = f"Unreal does not allow this path: {quoted(part)} {problem}."
        raise SalError("validation.invalid_target", message, suggestion="Use letters, digits, `_` and `-`.")
    return package_name, short_name
