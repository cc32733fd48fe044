"""A copy of an asset under a new path."""

from collections.abc import Callable, Collection

from loomle_asset.values import DATA_ASSET
from loomle_core.api import ExtensionPoint, Guid, NewAsset, Package, SalError, leaves, references, uasset

_STATE_TREE = "/Script/StateTreeModule.StateTree"

DUPLICATION_RULES = ExtensionPoint[tuple[Collection[str], Callable[[Package], None]]]("asset.duplication_rules")
"""Each is the further classes of asset that may be duplicated, and a function that gives any copy its own ids."""


def duplicate(new: NewAsset) -> None:
    workspace = new.patch.workspace
    source = workspace.read(uasset.split_object_path(new.text("source"))[0])
    package = Package.from_bytes(source.to_bytes(), source.name)
    asset, rules = package.asset, workspace.extensions(DUPLICATION_RULES)
    known = {_STATE_TREE}.union(*(classes for classes, _ in rules))
    if asset is None or not (asset.class_path in known or workspace.reflection.is_a(asset.class_path, DATA_ASSET)):
        message = f"{source.name} is not a Blueprint, a Widget Blueprint, a StateTree, a table or a data asset."
        raise new.refusal(message, suggestion="Duplicate it in the Editor.")
    if new.is_typed and asset.class_path != new.class_path:
        message = f"{source.name} is a {asset.class_path}, and the Target's `type` is {new.class_path}."
        raise SalError("validation.invalid_target", message, suggestion=f'Write `type: "{asset.class_path}"` there.')
    if refusal := package.why_unwritable():
        message = f"{source.name} cannot be copied: {refusal.message}"
        raise new.refusal(message, suggestion="Duplicate it in the Editor.")
    if package.legacy and asset.class_name.endswith("Blueprint"):
        message = f"{source.name} was saved by Unreal {package.version}, and Blueprints can be copied from 4.19 on."
        raise new.refusal(message, suggestion="Resave or duplicate it in the Editor.")
    if references.may_hide_own_paths(package):
        message = f"{package.name} may refer to itself in data that only Unreal can read."
        raise new.refusal(message, suggestion="Duplicate it in the Editor.")
    references.rename_asset(package, new.package_name, new.name, duplicate=True)
    for _, renew_ids in rules:
        renew_ids(package)
    workspace.create(package)
    if asset.class_path not in known and any(isinstance(leaf, Guid) for leaf in leaves(asset.properties)):
        message = "The copy's properties hold the same Guids as the original's. Set any that must be unique."
        new.patch.out.warn("validation.value_unchecked", message)
