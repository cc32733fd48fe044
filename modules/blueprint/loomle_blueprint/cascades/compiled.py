"""The generated class. Unreal rebuilds it on load, but finds saved values through its fields and their Guids."""

from itertools import pairwise

from loomle_blueprint.cascades.reach import has_member, is_own
from loomle_blueprint.edits.variables import friendly_name
from loomle_blueprint.model import Blueprint, class_of, named
from loomle_blueprint.references.member_uses import SIGNATURE_SUFFIX
from loomle_core.api import ClassTail, Export, FunctionTail, Import, Object, Package, fold, references, uasset

_BOUND_EVENTS = {
    "ComponentDelegateBindings": "ComponentPropertyName",
    "WidgetAnimationDelegateBindings": "AnimationToBind",
}


def update_compiled(refactoring: references.Refactoring, package: Package, blueprint: Blueprint | None) -> None:
    change = refactoring.change
    cls = blueprint and blueprint.generated_class
    if change.member.family != "property" or change.what == "signature":
        return
    if blueprint and cls and is_own(refactoring, blueprint):
        _update_field(refactoring, blueprint, cls)
    # Compiled leftovers alone are no reason to touch a file.
    if change.what == "renamed" and (refactoring.edits or (blueprint and is_own(refactoring, blueprint))):
        _rename_in_code(refactoring, package)
        _rename_signature(refactoring, package)
        if blueprint and cls and has_member(refactoring, class_of(blueprint)):
            _rename_bound_components(refactoring, cls)


def _update_field(refactoring: references.Refactoring, blueprint: Blueprint, cls: Export) -> None:
    change, guids = refactoring.change, cls.properties.get("PropertyGuids")
    if not isinstance(cls.tail, ClassTail):
        return
    if change.what != "renamed":
        uasset.write_fields(cls, (each for each in uasset.read_fields(cls) if not refactoring.is_named(each.name)))
        if guids:
            guids.pairs = [pair for pair in guids.pairs if not refactoring.is_named(pair[0])]
            if not guids.pairs:
                cls.properties.remove("PropertyGuids")
        return
    name = change.new_name
    if guids:
        guids.pairs = [(name if refactoring.is_named(key) else key, guid) for key, guid in guids.pairs]
    variable = named(blueprint.declarations, name)
    uasset.rename_field(cls, change.member.name, name)
    fields = uasset.read_fields(cls)
    if (field := named(fields, name)) and field.metadata and "DisplayName" in field.metadata:
        field.metadata["DisplayName"] = friendly_name(name, variable.type) if variable else name
        uasset.write_fields(cls, fields)


def _rename_in_code(refactoring: references.Refactoring, package: Package) -> None:
    """Bytecode holds a property as its name and then its class. Before 4.25 it imports the property."""
    for each in package.imports:
        is_field = each.class_name.endswith("Property") and refactoring.is_named(each.name)
        owner = each.outer.outer if each.outer and each.outer.class_name.endswith("Property") else each.outer
        if is_field and has_member(refactoring, owner):
            each.name = refactoring.change.new_name
    for export in references.exports_holding(package, refactoring.member.name):
        if export.class_name == "Function" and isinstance(export.tail, FunctionTail):
            parts = export.tail.bytecode.parts
            for place, (name, cls) in enumerate(pairwise(parts)):
                if refactoring.is_named(name) and isinstance(cls, Import | Export) and has_member(refactoring, cls):
                    parts[place] = refactoring.change.new_name


def _rename_signature(refactoring: references.Refactoring, package: Package) -> None:
    old, new = (name + SIGNATURE_SUFFIX for name in (refactoring.member.name, refactoring.change.new_name))
    objects: list[Object] = [*package.exports, *package.imports]
    for each in objects:
        if fold(each.name) == fold(old) and has_member(refactoring, each.outer):
            if isinstance(cls := each.outer, Export) and isinstance(cls.tail, ClassTail):
                if package.child(cls, new) not in (None, each):
                    continue  # left by a dispatcher that was removed without compiling
                cls.tail.functions = [(new if ref is each else name, ref) for name, ref in cls.tail.functions]
            each.name = new


def _rename_bound_components(refactoring: references.Refactoring, cls: Export) -> None:
    for binding in cls.properties.get("DynamicBindingObjects", ()):
        for list_name, key in _BOUND_EVENTS.items():
            for record in binding.properties.get(list_name, ()) if isinstance(binding, Export) else ():
                if refactoring.is_named(record.get(key)):
                    record[key] = refactoring.change.new_name
