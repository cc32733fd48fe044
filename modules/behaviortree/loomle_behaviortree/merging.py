"""What `loomle merge` must know of a tree and of a Blackboard. The graph merges, and the game's half follows it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from loomle_behaviortree.edits import layout
from loomle_behaviortree.model import runtime
from loomle_behaviortree.model.blackboard import blackboard_in, own_keys
from loomle_behaviortree.model.tree import Branch, Composite, Tree, tree_in
from loomle_core.api import fold, merging

_TREE = merging.Policy(kept=("LastEditedDocuments", "RootNode", "RootDecorators", "BlackboardAsset"))
_GRAPH = merging.Policy(noise=("Nodes", "GraphGuid", "ModCounter", "bIsUsingModCounter", "GraphVersion"))
_NODE = merging.Policy(
    noise=(
        *("NodePosX", "NodePosY", "NodeWidth", "NodeHeight", "CommentDepth", "ClassData", "SubNodes"),
        *("CopySubNodeIndex", "ParentNodeInstance", "bCommentBubbleVisible", "bCommentBubblePinned", "ErrorMessage"),
    ),
    indexes=("SubNodes",),
)
_INSTANCE = merging.Policy(kept=("TreeAsset", "ParentNode", "Children", "Services"))
_BLACKBOARD = merging.Policy(noise=("bHasSynchronizedKeys",), kept=("ParentKeys",), keys=(("Keys", "KeyType"),))


class TreeMerging(merging.MergeRules):
    def classify(self, revision: merging.Revision) -> None:
        tree = tree_in(revision.package)
        if tree is None:
            return
        if tree.why_read_only or not (tree.graph and tree.root):
            revision.units[tree.export] = revision.package.subtree(tree.export)
            return
        revision.treat(tree.export, _TREE)
        revision.treat(tree.graph, _GRAPH)
        revision.identities[tree.root.export] = ("root",)
        authored = {tree.export, tree.graph, *tree.graph_nodes}
        for export in tree.graph_nodes:
            revision.treat(export, _NODE)
            if export.class_name == "EdGraphNode_Comment":
                revision.identities[export] = "comment", Branch(export, tree).id
        for node in tree.nodes:
            authored.update(each for export in node.owned_exports for each in revision.package.subtree(export))
            revision.treat(node.export, _NODE)
            if node.instance:
                revision.treat(node.instance, _INSTANCE)
                revision.identities[node.export] = "graph node", node.instance
        # What is left are nodes that were deleted.
        revision.compiled.update(set(revision.package.subtree(tree.export)) - authored)

    def clashes(
        self, base: merging.Revision, ours: merging.Revision, theirs: merging.Revision
    ) -> Iterator[merging.Clash]:
        """The order of a composite's links is the order in which its children run."""
        trees = [tree_in(each.package) for each in (base, ours, theirs)]
        if top := next(filter(None, (tree and runtime.cut_top(tree) for tree in trees[1:])), None):
            message = f"The Root is not linked to {top.label}, though the game still runs it. A merge would stop it."
            raise merging.Unmergeable(message)
        yield from _filled_twice(*map(_single_places, trees))
        sides = list(map(_composites, trees))
        for id in (id for id in sides[0] if all(id in side for side in sides)):
            rows = [[child.id for child in side[id].below] for side in sides]
            shared = set(rows[0]).intersection(*rows)
            if len({tuple(each for each in row if each in shared) for row in rows}) == len(rows):
                node = sides[0][id]
                yield merging.Clash(f"Both sides reorder the children of {node.label}.", [node.export])

    @contextmanager
    def updating(
        self, host: merging.Revision, base: merging.Revision, guest: merging.Revision, notes: list[str]
    ) -> Iterator[None]:
        yield
        tree = tree_in(host.package)
        if tree is None or tree.why_read_only or not tree.root:
            return
        for node in tree.nodes:
            if isinstance(node, Branch) and (attached := [*node.exports("Decorators"), *node.exports("Services")]):
                node.properties["SubNodes"] = attached
        for node in (each for each in _composites(tree).values() if not each.is_parallel):
            # The Editor would take the order from the positions, which each side chose without the other's.
            if any(left.x >= right.x for left, right in pairwise(node.below)):
                layout.arrange(tree, node.below[1:])
        runtime.rebuild(tree)


def _composites(tree: Tree | None) -> dict[str, Composite]:
    return {node.id: node for node in tree.nodes if isinstance(node, Composite)} if tree else {}


def _single_places(tree: Tree | None) -> dict[str, Branch | None]:
    """The Root takes one child, and so does each side of a Simple Parallel."""
    if not (tree and tree.root):
        return {}
    pins = {"the Root": tree.outputs[0]} if tree.outputs else {}
    for node in (each for each in _composites(tree).values() if each.is_parallel):
        pins |= {f"the {pin.name} pin of @{node.id[:8]}": pin for pin in node.outputs}
    return {place: Branch(pin.links[0].node, tree) if pin.links else None for place, pin in pins.items()}


def _filled_twice(*sides: dict[str, Branch | None]) -> Iterator[merging.Clash]:
    for place in (each for each in sides[0] if all(each in side for side in sides)):
        old, one, other = (side[place] for side in sides)
        if one and other and len({old and old.id, one.id, other.id}) == len(sides):
            message = f"Both sides link {place}: ours to {one.label}, theirs to {other.label}."
            yield merging.Clash(message, [*one.owned_exports, *other.owned_exports])


class BlackboardMerging(merging.MergeRules):
    def classify(self, revision: merging.Revision) -> None:
        if blackboard := blackboard_in(revision.package):
            revision.treat(blackboard, _BLACKBOARD)
            for key in own_keys(blackboard):
                revision.record_names[id(key.entry)] = f"key {key.name}"
                if key.settings:
                    revision.identities[key.settings] = "key", fold(key.name)
                    revision.likenesses[key.settings] = [key.settings.name]

    def members(self, revision: merging.Revision) -> Iterator[merging.Member]:
        if blackboard := blackboard_in(revision.package):
            for key in (each for each in own_keys(blackboard) if each.settings):
                assert key.settings
                parts: list[merging.Part] = [key.settings, (blackboard, f"key {key.name}")]
                yield merging.Member(noun="key", name=key.name, parts=parts)
