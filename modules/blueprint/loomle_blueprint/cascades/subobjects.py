"""Components and timelines: children's attachments and overrides, and the objects on placed actors."""

from loomle_blueprint.cascades.reach import has_member, is_own
from loomle_blueprint.edits.storage import store
from loomle_blueprint.model import Blueprint
from loomle_blueprint.references.spots import class_of
from loomle_core.api import Export, Import, Package, Propagation, fold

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
    for each in (*package.exports, *package.imports):
        if fold(each.name) == fold(old + TEMPLATE_SUFFIX) and has_member(propagation, each.outer):
            each.name = new + TEMPLATE_SUFFIX
            propagation.updated("template")
        elif isinstance(each, Import) and propagation.is_named(each.name) and each.outer:
            # An actor in a file of its own is attached to a component of another.
            if has_member(propagation, each.outer.class_path):
                each.name = new
                propagation.updated("attachment")
