"""The Blueprints above and below one Blueprint."""

from collections import defaultdict
from collections.abc import Iterator

from loomle_blueprint.model import Blueprint, blueprint_in, lineage
from loomle_core.api import SalError, Workspace, fold


def native_ancestor(workspace: Workspace, blueprint: Blueprint) -> str | None:
    """The path of the nearest C++ class. None if a parent Blueprint is missing and nothing recorded it."""
    *_, eldest = lineage(workspace, blueprint)
    parent = eldest.parent_class
    if parent and parent.path.startswith("/Script/"):
        return parent.path
    recorded = (record.tags.get("NativeParentClass") for record in eldest.package.registry)
    return next((_tagged_path(text) for text in recorded if text), None)


def descendants(workspace: Workspace, blueprint: Blueprint) -> Iterator[Blueprint]:
    """Every readable Blueprint that derives from this one, parents first. They are for reading only."""
    memo = blueprint.package.memo if workspace.patching else {}
    if descendants not in memo:
        memo[descendants] = _children_by_parent(workspace)
    pending, seen = [blueprint.package.name], {fold(blueprint.package.name)}
    for parent in pending:
        for name in memo[descendants].get(fold(parent), ()):
            if fold(name) not in seen and (child := _read(workspace, name)):
                seen.add(fold(name))
                pending.append(name)
                yield child


def _children_by_parent(workspace: Workspace) -> dict[str, list[str]]:
    parents = {fold(each.package): (each.package, each.tags) for each in workspace.index.assets(tag="ParentClass")}
    for name in workspace.unsaved():
        records = workspace.read(name).registry
        parents[fold(name)] = name, next((each.tags for each in records if "ParentClass" in each.tags), {})
    children = defaultdict(list)
    for name, tags in parents.values():
        children[fold(_tagged_path(tags.get("ParentClass", "")).partition(".")[0])].append(name)
    return children


def _tagged_path(text: str) -> str:
    return text.rstrip("'").rpartition("'")[2].strip('"')


def _read(workspace: Workspace, name: str) -> Blueprint | None:
    try:
        return blueprint_in(workspace.read(name))
    except SalError:
        return None
