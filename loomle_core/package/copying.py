"""Deep copies of values and exports, within a package or into another."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from .errors import PackageError
from .objects import Export, Import, Object, Ref
from .values import Opaque
from .walk import deep_copy

if TYPE_CHECKING:
    from .model import Package

T = TypeVar("T")


def _imported(package: Package, target: Object) -> Object:
    classes = []
    step: Ref = target
    while step is not None:
        classes.append(step.class_path)
        step = step.outer
    return package.import_object(target.path, *classes)


def copy_value(package: Package, value: T, origin: Package, copies: dict[Export, Export]) -> T:
    """`copies` maps objects to what stands for them here. `origin` says whether opaque bytes may come along."""
    local: set[Object] = set(package.imports)

    def adopt(leaf: Any) -> Any:
        if isinstance(leaf, Export):
            return copies.get(leaf) or (leaf if leaf.package is package else _imported(package, leaf))
        if isinstance(leaf, Import):
            return leaf if leaf in local else _imported(package, leaf)
        if isinstance(leaf, Opaque) and any(leaf.data):
            # Even within one package they could hide a Ref that should now name a copy.
            hidden = (index for index, old in origin.source.refs.items() if old in copies)
            if origin is not package or any(index.to_bytes(4, "little") in leaf.data for index in hidden):
                raise PackageError("opaque", "It holds data in a format that only Unreal knows. Copy it in the Editor.")
        return leaf

    return deep_copy(value, adopt)


def copy_exports(package: Package, places: Iterable[tuple[Export, Ref, str]]) -> dict[Export, Export]:
    plan = [(root, outer, name, root.package.subtree(root)) for root, outer, name in places]
    copies: dict[Export, Export] = {}
    try:
        for root, outer, name, members in plan:
            for member in members:
                parent = copies[member.outer] if member is not root and isinstance(member.outer, Export) else outer
                cls = copy_value(package, member.cls, member.package, copies) or member.class_path
                copy = package.add_export(name if member is root else member.name, cls, parent, flags=member.flags)
                copy.entry = replace(member.entry, size=0, offset=0, is_asset=copy.entry.is_asset)
                copies[member] = copy
        for member, copy in copies.items():
            parts = (member.cls, member.super, member.template, member.whole_body)
            copy.cls, copy.super, copy.template, copy._body = copy_value(package, parts, member.package, copies)
            package.metadata.replace(copy, member.package.metadata.get(member))
    except PackageError:
        for copy in copies.values():
            package.remove_export(copy)
        raise
    return copies
