"""The rules of `loomle check` for trees and Blackboards."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from loomle_behaviortree.model import runtime
from loomle_behaviortree.model.blackboard import all_keys, blackboard_in, lineage, own_keys
from loomle_behaviortree.model.faults import faults_of, stale_test
from loomle_behaviortree.model.tree import Composite, Tree, tree_in
from loomle_core.api import Finding, Package, PackageError, Workspace, fold, objects


def check_structure(workspace: Workspace, package: Package) -> Iterator[Finding]:
    """What holds in every tree that the Editor saves."""
    try:
        tree = tree_in(package)
        if tree is None or tree.why_read_only or not tree.root:
            return
        path = tree.export.path
        for fault in objects.tree_faults(tree):
            if fault.rule != "unique_id" or not fault.view.get("bInjectedNode"):  # each has its original's id
                yield Finding(f"behavior_tree.{fault.rule}", fault.message, path)
        for each in runtime.derive(tree):
            if not each.is_saved:
                message = f"The game would not run what the graph shows: `{each.name}` of {each.owner.name} differs."
                yield Finding("behavior_tree.runtime", message, path)
        for node in tree.running:
            row = node.below if isinstance(node, Composite) and not node.is_parallel else []
            if any(left.x > right.x for left, right in pairwise(row)):
                message = f"The children of {node.label} do not lie in running order, so the Editor will reorder them."
                yield Finding("behavior_tree.order", message, path)
    except PackageError:
        return  # the package's own checks report it


def check_meaning(workspace: Workspace, package: Package) -> Iterator[Finding]:
    if tree := tree_in(package):
        yield from meaning_of(workspace, tree)
    elif blackboard := blackboard_in(package):
        names = Counter(fold(key.name) for each in lineage(workspace, blackboard) for key in own_keys(each))
        for key in own_keys(blackboard):
            if names[fold(key.name)] > 1:
                message = f"More than one key is named `{key.name}`."
                yield Finding("behavior_tree.duplicate_key", message, blackboard.path, "warning")


def meaning_of(workspace: Workspace, tree: Tree) -> Iterator[Finding]:
    keys, path = all_keys(workspace, tree.get("BlackboardAsset")), tree.export.path
    for node in tree.running:
        for fault in (*faults_of(workspace, node, keys), *stale_test(workspace, node, keys or {})):
            message = f"{node.label}: {fault.message}."
            yield Finding(f"behavior_tree.{fault.rule}", message, path, "error" if fault.rule == "key" else "warning")
        if node.instance is None and not node.get("BoundGraph"):
            yield Finding("behavior_tree.class", f"{node.label}: its class is missing.", path, "warning")
