"""A copy of an asset under a new path."""

import re
from collections.abc import Iterator
from typing import Any

from loomle_asset.data import DATA_ASSET
from loomle_core.api import (
    Export,
    Guid,
    Import,
    NewAsset,
    Opaque,
    Package,
    Properties,
    SalError,
    SoftPath,
    Tag,
    contents,
    fold,
    leaves,
    replace_leaves,
    split_object_path,
)

_KINDS = (
    "/Script/Engine.Blueprint",
    "/Script/UMGEditor.WidgetBlueprint",
    "/Script/GameplayAbilities.GameplayAbilityBlueprint",
    "/Script/StateTreeModule.StateTree",
)
# A Timeline's Guid stays, since the names of its compiled members spell it out.
_IDENTITIES = ("BlueprintGuid", "GraphGuid", "NodeGuid", "VariableGuid")
_ENCODED_TAGS = ("FiBData", "ActorMetaData", "ActorMetaDataClass")
_NAME_TAGS = ("BlueprintPath", "ModuleName", "PrimaryAssetName")
_NAMESPACE = "PackageLocalizationNamespace"


def duplicate(new: NewAsset) -> None:
    workspace = new.patch.workspace
    source = workspace.read(split_object_path(new.text("source"))[0])
    package = Package.from_bytes(source.to_bytes(), source.name)
    asset = package.asset
    if asset is None or not (asset.class_path in _KINDS or workspace.reflection.is_a(asset.class_path, DATA_ASSET)):
        message = f"{source.name} is not a Blueprint, a Widget Blueprint, a StateTree or a data asset."
        raise new.refusal(message, suggestion="Duplicate it in the Editor.")
    if asset.class_path != new.class_path:
        message = f"{source.name} is a {asset.class_path}, and the Target's `type` is {new.class_path}."
        raise SalError("validation.invalid_target", message, suggestion=f'Write `type: "{asset.class_path}"` there.')
    if refusal := package.why_unwritable():
        raise new.refusal(
            f"{source.name} cannot be copied: {refusal.message}", suggestion="Duplicate it in the Editor."
        )
    _require_readable_references(new, package)
    _Renaming(package, asset, new.package_name, new.name).run()
    workspace.create(package)
    if asset.class_path not in _KINDS and any(isinstance(leaf, Guid) for leaf in leaves(asset.properties)):
        message = "The copy's properties hold the same Guids as the original's. Set any that must be unique."
        new.patch.out.warn("validation.value_unchecked", message)


def _require_readable_references(new: NewAsset, package: Package) -> None:
    """Bytes that only Unreal can read may name a soft path, by its place in a table that cannot be repointed."""
    found = [leaf for export in package.exports for leaf in leaves(contents(export))]
    known = {*(leaf for leaf in found if isinstance(leaf, SoftPath)), *leaves(package.metadata.table)}
    hidden = [path for path in package.source.soft_paths if package.is_own(path.package) and path not in known]
    if hidden and any(isinstance(leaf, Opaque) and any(leaf.data) for leaf in found):
        message = f"{package.name} may refer to itself in data that only Unreal can read."
        raise new.refusal(message, suggestion="Duplicate it in the Editor.")


class _Renaming:
    def __init__(self, package: Package, asset: Export, package_name: str, name: str) -> None:
        self.package, self.asset, self.package_name, self.name = package, asset, package_name, name
        self.old_name = asset.name
        packages = "|".join(re.escape(each) for each in {package.name, package.identity.name} if each.startswith("/"))
        pattern = rf"(?<![\w/])(?:{packages})(?:\.(Default__|SKEL_|Default__SKEL_)?{re.escape(asset.name)}(_C)?)?"
        self.own_path = re.compile(pattern + r"(?![\w/-])", re.IGNORECASE)
        self.guids = {guid: Guid.new() for export in package.exports for guid in _declared_guids(export) if guid}
        self.namespaces = {
            f"[{each}]" for each in (package.identity.localization_id, package.metadata.root.get(_NAMESPACE)) if each
        }

    def run(self) -> None:
        package = self.package
        for form in ("{}", "{}_C", "Default__{}_C"):
            if export := package.child(None, form.format(self.old_name)):
                export.name = form.format(self.name)
        package.rename(self.package_name, duplicate=True)
        for export in package.exports:
            own = [tag for tag in export.properties if not _is_foreign(tag)]
            replace_leaves([own, export.tail], self._changed)
            for tag in export.properties:
                tag.guid = tag.guid and self.guids.get(tag.guid, tag.guid)
        table = package.metadata.table
        # Annotations of the skeleton class, which is never saved, still have the old name.
        table.objects[:] = [
            each for each in table.objects if not isinstance(each[0], SoftPath) or package.find(str(each[0]))
        ]
        if _NAMESPACE in table.root:
            table.root[_NAMESPACE] = package.identity.localization_id
        for record in package.registry:
            kept = ((key, text) for key, text in record.tags.items() if key not in _ENCODED_TAGS)
            record.tags = {key: self._tag(key, text) for key, text in kept}

    def _changed(self, leaf: Any) -> Any:
        if isinstance(leaf, Guid):
            return self.guids.get(leaf, leaf)
        if type(leaf) is not str:
            return leaf
        if leaf.endswith("]") and (old := next((each for each in self.namespaces if leaf.endswith(each)), None)):
            return f"{leaf.removesuffix(old)}[{self.package.identity.localization_id}]"
        return self.own_path.sub(self._new_path, leaf) if "/" in leaf else leaf

    def _tag(self, key: str, text: str) -> str:
        is_name = key in _NAME_TAGS and fold(text) == fold(self.old_name)
        return self.name if is_name else self.own_path.sub(self._new_path, text)

    def _new_path(self, found: re.Match[str]) -> str:
        has_object = "." in found[0]
        return f"{self.package_name}.{found[1] or ''}{self.name}{found[2] or ''}" if has_object else self.package_name


def _is_foreign(tag: Tag) -> bool:
    """A reference into another Blueprint. That one has our Guids if the Editor once copied either from the other."""
    is_imported = isinstance(tag.value, Properties) and isinstance(tag.value.get("MemberParent"), Import)
    return tag.name == "InterfaceGuid" or (is_imported and tag.type.type_name == "MemberReference")


def _declared_guids(export: Export) -> Iterator[Guid]:
    stored = export.properties
    yield from (stored[name] for name in _IDENTITIES if isinstance(stored.get(name), Guid))
    for record in (*stored.get("NewVariables", ()), *stored.get("LocalVariables", ())):
        if isinstance(record, Properties) and "VarGuid" in record:
            yield record["VarGuid"]
