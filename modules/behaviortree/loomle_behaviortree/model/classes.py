"""The classes that a node can have, and the releases in which real files show the engine's."""

from collections.abc import Iterator
from contextlib import suppress

from loomle_behaviortree.model.tree import RUNTIME, Composite, Decorator, Node, Service, Task, Tree, tree_in
from loomle_core.api import PackageError, SalError, Workspace, reflected, uasset

NODE_KINDS: tuple[type[Node], ...] = (Composite, Task, Decorator, Service)
_SHOWN = {
    "BTComposite_Selector": ((4, 21), (5, 7)),
    "BTComposite_Sequence": ((4, 21), (5, 7)),
    "BTComposite_SimpleParallel": ((4, 21), (5, 4)),
    "BTDecorator_Blackboard": ((4, 21), (5, 7)),
    "BTDecorator_CheckGameplayTagsOnActor": ((5, 4), (5, 4)),
    "BTDecorator_ConditionalLoop": ((5, 1), (5, 4)),
    "BTDecorator_Cooldown": ((4, 24), (5, 7)),
    "BTDecorator_DoesPathExist": ((5, 3), (5, 5)),
    "BTDecorator_ForceSuccess": ((4, 25), (5, 7)),
    "BTDecorator_IsAtLocation": ((4, 25), (5, 6)),
    "BTDecorator_Loop": ((4, 21), (5, 7)),
    "BTDecorator_TimeLimit": ((4, 25), (5, 7)),
    "BTService_DefaultFocus": ((4, 22), (5, 7)),
    "BTService_RunEQS": ((5, 4), (5, 4)),
    "BTTask_MakeNoise": ((5, 0), (5, 0)),
    "BTTask_MoveTo": ((4, 21), (5, 7)),
    "BTTask_PlayAnimation": ((4, 23), (5, 1)),
    "BTTask_PlaySound": ((5, 4), (5, 6)),
    "BTTask_RotateToFaceBBEntry": ((4, 25), (5, 7)),
    "BTTask_RunBehavior": ((4, 21), (5, 4)),
    "BTTask_RunEQSQuery": ((4, 21), (5, 7)),
    "BTTask_SetKeyValueBool": ((5, 6), (5, 6)),
    "BTTask_Wait": ((4, 21), (5, 7)),
    "BTTask_WaitBlackboardTime": ((4, 23), (5, 4)),
}
"""The first and the last release whose public files have the node."""
NEWEST_SHOWN = max(last for _, last in _SHOWN.values())


def saved_trees(workspace: Workspace, name: str) -> Iterator[Tree]:
    """The project's trees that hold a name, as they are on disk."""
    for package in workspace.packages_naming(name):
        with suppress(PackageError, SalError):
            if (saved := workspace.state(package).saved) and (tree := tree_in(saved.package)):
                yield tree


def kind_of(workspace: Workspace, class_path: str) -> type[Node] | None:
    """A C++ class without its header is of the kind that the project's trees use it as."""
    found = next((kind for kind in NODE_KINDS if workspace.reflection.is_a(class_path, kind.base)), None)
    if found:
        return found
    ancestors = workspace.reflection.ancestors(class_path, reflected.Part.OUTLINE)
    for path in (each.path for each in ancestors if each.parent != reflected.OBJECT_CLASS and not each.declared):
        for tree in saved_trees(workspace, uasset.short_name(path)):
            if node := next((each for each in tree.nodes if each.class_path == path), None):
                return type(node)
    return None


def why_not_shown(workspace: Workspace, class_path: str, release: uasset.Release) -> str | None:
    """A project's own class is saved as every other is, so only the engine's need a real file."""
    name = uasset.short_name(class_path)
    first, last = _SHOWN.get(name, (None, None))
    if not class_path.startswith(f"{RUNTIME}.") or (first and last and first <= release <= last):
        return None
    for tree in saved_trees(workspace, name):
        if tree.package.version.engine == release and any(each.class_path == class_path for each in tree.nodes):
            return None
    return "no real file shows how Unreal {}.{} saves a {}".format(*release, name)
