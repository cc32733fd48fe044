"""The half of a tree that the game runs, derived from the Editor's graph."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from loomle_behaviortree.model.tree import RUNTIME, Branch, Composite, Node, Tree
from loomle_core.api import OBJECT, Export, Properties, PropertyType, array, editing, refs_in, struct

LAST_TAGS = ("NodeName", "TreeAsset", "ParentNode")
"""Those of BTNode, which every instance saves after its own."""
_OBJECTS = array(OBJECT)
_CHILDREN = array(struct(f"{RUNTIME}.BTCompositeChild"))
_LOGIC = array(struct(f"{RUNTIME}.BTDecoratorLogic"))
_ORDER = ("Children", "Services", "bApplyDecoratorScope", "bIgnoreRestartSelf", *LAST_TAGS)


class Derived(NamedTuple):
    """One tag of the runtime half. An empty value means that there is no tag."""

    owner: Export
    name: str
    type: PropertyType
    value: Any

    @property
    def is_saved(self) -> bool:
        return bool(_plain(self.owner.properties.get(self.name) or None) == _plain(self.value or None))


def _plain(value: Any) -> Any:
    """Without the tags' types, which files before 5.4 spell differently."""
    if isinstance(value, Properties):
        return {tag.name: _plain(tag.value) for tag in value if tag.value}
    return [_plain(each) for each in value] if isinstance(value, list) else value


def derive(tree: Tree) -> Iterator[Derived]:
    top = next((each for each in tree.children if each.instance), None)
    yield Derived(tree.export, "RootNode", OBJECT, top and top.instance)
    yield Derived(tree.export, "BlackboardAsset", OBJECT, root.get("BlackboardAsset") if (root := tree.root) else None)
    yield Derived(tree.export, "RootDecorators", _OBJECTS, _instances(top.decorators.items) if top else [])
    pending: list[tuple[Branch, Export | None]] = [(top, None)] if top else []
    running: set[Node] = set()
    while pending:
        node, above = pending.pop()
        if node in running or not (instance := node.instance):
            continue
        running.add(node)
        services = _instances(node.services.items)
        yield from _placed(tree, [instance, *_instances(node.decorators.items)], above)
        yield Derived(instance, "Services", _OBJECTS, services)
        yield from _placed(tree, services, instance if isinstance(node, Composite) else above)
        if isinstance(node, Composite):
            yield Derived(instance, "Children", _CHILDREN, [_entry(each) for each in node.below if each.instance])
            pending += [(each, instance) for each in node.below]
    idle = [each for each in tree.nodes if isinstance(each, Branch) and each not in running]
    yield from _placed(tree, _instances(idle), None)


def is_stale(tree: Tree) -> bool:
    """The Editor keeps the old `RootNode`, for example, when the link from the Root is cut."""
    return not tree.why_read_only and not all(each.is_saved for each in derive(tree))


def cut_top(tree: Tree) -> Branch | None:
    """The node that the game still starts at, though the Editor has cut its link from the Root."""
    unlinked = () if tree.children.stored else tree.unlinked
    return next((each for each in unlinked if each.instance and each.instance is tree.get("RootNode")), None)


def _instances(nodes: list[Any]) -> list[Export]:
    return [each.instance for each in nodes if each.instance and not each.is_injected]


def _placed(tree: Tree, instances: list[Export], parent: Export | None) -> Iterator[Derived]:
    for instance in instances:
        yield Derived(instance, "ParentNode", OBJECT, parent)
        if parent:
            yield Derived(instance, "TreeAsset", OBJECT, tree.export)


def _entry(child: Branch) -> Properties:
    is_composite = isinstance(child, Composite)
    return Properties.of(
        ChildComposite=(OBJECT, child.instance if is_composite else None),
        ChildTask=(OBJECT, None if is_composite else child.instance),
        Decorators=(_OBJECTS, _instances(child.decorators.items)),
        DecoratorOps=(_LOGIC, []),
    )


def rebuild(tree: Tree) -> None:
    for each in list(derive(tree)):
        if not each.is_saved:
            order = tree.saved_order if each.owner is tree.export else _ORDER
            editing.store_tag(each.owner, each.name, each.type, each.value, order=order)
    # The Editor leaves what an unlinked or deleted node last had, which may name a node that has now gone.
    present = set(tree.package.exports)
    for export in tree.package.subtree(tree.export):
        for name in ("Children", "Services", "ParentNode", "ParentNodeInstance"):
            if any(isinstance(ref, Export) and ref not in present for ref in refs_in([export.properties.get(name)])):
                export.properties.remove(name)
