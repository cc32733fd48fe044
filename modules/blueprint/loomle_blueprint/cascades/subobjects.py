"""Components and timelines: children's attachments and overrides, and the objects on placed actors."""

from loomle_blueprint.cascades.reach import has_member, is_own
from loomle_blueprint.edits.storage import store
from loomle_blueprint.model import Blueprint
from loomle_blueprint.references.spots import class_of
from loomle_core.api import Export, Object, Package, Propagation, SoftPath, exports_holding, fold, replace_leaves

TEMPLATE_SUFFIX = "_GEN_VARIABLE"

_ATTACHMENT = ("ParentComponentOrVariableName", "ParentComponentOwnerClassName", "bIsParentComponentNative")
# What a construction script leaves on every component that it makes.
_NO_OVERRIDES = {
    "AssetUserData",
    "AttachChildren",
    "AttachParent",
    "AttachSocketName",
    "bComputeBoundsOnceForGame",
    "bNetAddressable",
    "CreationMethod",
    "TheTimeline",
    "UCSModifiedProperties",
    "UCSSerializationIndex",
}


def update_subobjects(propagation: Propagation, package: Package, blueprint: Blueprint | None) -> None:
    if propagation.member.kind not in ("component", "timeline"):
        return
    if blueprint and not is_own(propagation, blueprint) and has_member(propagation, class_of(blueprint)):
        _update_attachments(propagation, blueprint)
        _update_overrides(propagation, blueprint)
    if propagation.change.what == "renamed":
        _rename_objects(propagation, package)
        _rename_soft_paths(propagation, package)
        return
    # Unreal constructs a placed actor anew on load, so only what a person changed on it is at stake.
    for export in _placed(propagation, package):
        if changed := [tag.name for tag in export.properties if tag.name not in _NO_OVERRIDES]:
            propagation.cannot_update(export, f"its overrides would be lost ({', '.join(changed[:5])})")


def _placed(propagation: Propagation, package: Package) -> list[Export]:
    named = (each for each in package.exports if propagation.is_named(each.name))
    return [each for each in named if isinstance(each.outer, Export) and has_member(propagation, each.outer.cls)]


def _update_attachments(propagation: Propagation, blueprint: Blueprint) -> None:
    for component in blueprint.components:
        if propagation.is_named(component.get(_ATTACHMENT[0])) and not component.get("bIsParentComponentNative"):
            if propagation.change.what == "renamed":
                component.properties[_ATTACHMENT[0]] = propagation.change.new_name
                propagation.updated("attachment")
            else:
                for name in _ATTACHMENT:
                    component.properties.remove(name)
                propagation.dropped(component.export, "attachment", f"{component.name} is attached to it")


def _update_overrides(propagation: Propagation, blueprint: Blueprint) -> None:
    handler = blueprint.get("InheritableComponentHandler")
    tag = handler.properties.tag("Records") if isinstance(handler, Export) else None
    for record in list(tag.value) if tag else ():
        key, template = record["ComponentKey"], record.get("ComponentTemplate")
        if not propagation.is_member(key.get("OwnerClass"), key.get("SCSVariableName"), key.get("AssociatedGuid")):
            continue
        if propagation.change.what == "renamed":
            key["SCSVariableName"] = propagation.change.new_name
            propagation.updated("override")
            continue
        assert tag
        store(handler, "Records", tag.type, [each for each in handler.properties["Records"] if each is not record])
        # The Editor keeps a record for each inherited component that was ever selected.
        if isinstance(template, Export) and len(template.properties):
            propagation.dropped(template, "override")
        else:
            propagation.updated("empty override")
        if isinstance(template, Export):
            blueprint.package.remove_export(template)


def _rename_objects(propagation: Propagation, package: Package) -> None:
    old, new = propagation.member.name, propagation.change.new_name
    for export in _placed(propagation, package):
        export.name = new
        propagation.updated("placed component")
    if propagation.edits["placed component"]:  # sequences and other levels reach them through this package
        propagation.visit_referencers([package.name])
    objects: list[Object] = [*package.exports, *package.imports]
    for each in objects:
        if fold(each.name) == fold(old + TEMPLATE_SUFFIX) and has_member(propagation, each.outer):
            each.name = new + TEMPLATE_SUFFIX
            propagation.updated("template")
    # An actor in a file of its own may be attached to a component of another.
    for each in package.imports:
        if propagation.is_named(each.name) and each.outer and has_member(propagation, each.outer.class_path):
            each.name = new
            propagation.updated("attachment")


def _rename_soft_paths(propagation: Propagation, package: Package) -> None:
    """Those that lead to the component of an actor in another package."""
    workspace = propagation.workspace

    def follow(leaf: object) -> object:
        if not isinstance(leaf, SoftPath):
            return leaf
        actor_path, _, name = leaf.subpath.rpartition(".")
        if not (actor_path and propagation.is_named(name) and workspace.exists(leaf.package)):
            return leaf
        actor = workspace.read(leaf.package).find(f"{leaf.asset}:{actor_path}")
        if actor is None or not has_member(propagation, actor.cls):
            return leaf
        propagation.updated("soft reference")
        return SoftPath(leaf.package, leaf.asset, f"{actor_path}.{propagation.change.new_name}")

    for export in exports_holding(package, propagation.member.name) if package.source.soft_packages else ():
        replace_leaves(export.properties, follow)
