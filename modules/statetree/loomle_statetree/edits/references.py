"""Keeping a node's reference to another tree in step with that tree's parameters."""

from loomle_core.api import GUID, PropertyBag, array
from loomle_statetree.edits.common import Patch
from loomle_statetree.model import Node, layout, tree_in
from loomle_statetree.model.base import structs_in


def sync_references(patch: Patch, node: Node) -> None:
    """A reference that names a new tree takes that tree's parameters, so that they can be bound."""
    tree, workspace = node.tree, patch.workspace
    for _, stored in structs_in(node.instance, "StateTreeReference"):
        asset = stored.get("StateTree")
        name = asset.path.partition(".")[0] if asset else ""
        other = tree_in(workspace.read(name)) if name and workspace.exists(name) else None
        if other is None and asset:
            continue
        wanted, content = other.bag.content if other else PropertyBag(), stored.get("Parameters") or PropertyBag()
        if [each.id for each in wanted.descriptors] != [each.id for each in content.descriptors]:
            copy = tree.package.copy_value(wanted, other.package) if other else wanted
            type = layout.struct_utils("InstancedPropertyBag", tree.release)
            stored.set("Parameters", type, copy, before="PropertyOverrides")
            if tree.release >= (5, 4):
                stored.set("PropertyOverrides", array(GUID), [])
