"""Emptying the compiled class of a Blueprint that has become data-only."""

from loomle_blueprint.edits.registry_tags import is_data_only, refresh_tags
from loomle_blueprint.model import Blueprint, Component
from loomle_core.api import Export, Workspace, fold, reflected, uasset

_COMPILED = ("NumReplicatedProperties", "DynamicBindingObjects", "UberGraphFunction", "PropertyGuids")
_COMPILED_BEFORE_FIELDS = "UberGraphFramePointerProperty"
_COMPONENT_FLAGS = reflected.CPF.BlueprintVisible | reflected.CPF.InstancedReference | reflected.CPF.NonTransactional


def drop_compiled_remainder(workspace: Workspace, blueprint: Blueprint) -> None:
    """Refresh the registry tags, and empty the class if the Blueprint is now data-only. Call it after any removal.

    Unreal recompiles any other Blueprint on load, but may keep the class of a data-only one, and so run deleted logic.
    """
    refresh_tags(workspace, blueprint)
    cls = blueprint.generated_class
    if cls is None or not (tail := blueprint.class_tail) or not is_data_only(blueprint):
        return
    functions = [each for each in tail.children if each and not each.class_name.endswith("Property")]
    compiled = [*functions, *cls.properties.get("DynamicBindingObjects", ())]
    for name in (*_COMPILED, _COMPILED_BEFORE_FIELDS):
        cls.properties.remove(name)
    for export in compiled:
        if isinstance(export, Export):
            blueprint.package.remove_export(export)
    tail.children, tail.functions, tail.interfaces = [each for each in tail.children if each not in functions], [], []
    fields = {fold(field.name): field for field in uasset.read_fields(cls)}
    uasset.write_fields(cls, [fields.pop(fold(each.name), component_field(each)) for each in blueprint.components])
    if isinstance(tail.default_object, Export):
        defaults = tail.default_object.properties
        defaults.tags[:] = [tag for tag in defaults if fold(tag.name) not in fields]


def component_field(component: Component) -> uasset.StructField:
    return uasset.StructField(
        "ObjectProperty",
        component.name,
        object_flags=0x200001,
        metadata={"Category": component.category},
        element_size=8,
        flags=_COMPONENT_FLAGS,
        target=component.get("ComponentClass"),
    )
