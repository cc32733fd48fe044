"""New trees and Blackboards, for the asset Domain's `create`."""

from collections.abc import Iterator
from typing import Any

from loomle_behaviortree.edits.keys import add_self_key
from loomle_behaviortree.model.blackboard import BLACKBOARD
from loomle_behaviortree.model.classes import NEWEST_SHOWN
from loomle_behaviortree.model.tree import TREE, Tree
from loomle_behaviortree.ops.nodes import use_blackboard
from loomle_core.api import Entry, NewAsset, Palette, Request, Values, asset_entry


class NewAssets(Palette):
    files_only = True

    def entries(self, request: Request[Any]) -> Iterator[Entry]:
        fields = {"BlackboardAsset": "None"}
        yield asset_entry("asset.behavior_tree", "Behavior Tree", TREE, _build_tree, fields, keywords="ai bt")
        fields = {"Parent": "None"}
        yield asset_entry("asset.blackboard", "Blackboard", BLACKBOARD, _build_blackboard, fields, keywords="ai keys")


def _build_tree(new: NewAsset) -> None:
    use_blackboard(new.patch, Tree(new.start(newest=NEWEST_SHOWN)), new.text("BlackboardAsset"))


def _build_blackboard(new: NewAsset) -> None:
    asset = new.start()
    asset.package.registry[0].tags = {"NativeClass": f"/Script/CoreUObject.Class'{BLACKBOARD}'"}
    values = Values(new.patch, asset)
    if new.text("Parent") == "None":
        add_self_key(values)
    else:
        values.set("Parent", new.text("Parent"))
