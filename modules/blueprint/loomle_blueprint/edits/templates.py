"""The objects that hold a component's property values, and what each of them inherits from."""

from typing import Any

from loomle_blueprint.model import Blueprint, Component, ancestors
from loomle_blueprint.model.inherited import (
    DEFAULT_SUBOBJECT,
    Configurable,
    InheritedComponent,
    InstancedObject,
    NativeComponent,
    instanced_objects,
)
from loomle_blueprint.model.storage import append, store
from loomle_core.api import (
    OBJECT,
    ComponentTail,
    Export,
    Opaque,
    Properties,
    Request,
    SalError,
    Values,
    Workspace,
    array,
    get_path,
    property_types,
    reflected,
    sal,
    struct,
    uasset,
)

TEMPLATE_FLAGS = Export.PUBLIC | Export.TRANSACTIONAL | Export.ARCHETYPE
TEMPLATE_SUFFIX = "_GEN_VARIABLE"
BOOKKEEPING = {
    *("AttachChildren", "AttachParent", "bVisualizeComponent"),
    *("CreationMethod", "UCSModifiedProperties", "UCSSerializationIndex"),
}
"""Saved on templates, but not among what a person edits."""

_INHERITABLE = 0x400000
_RECORDS = array(struct("/Script/Engine.ComponentOverrideRecord"))


def values_of(request: Request[Any], subject: Configurable) -> Values:
    """The subject's properties. Where the Blueprint has no template for it, they start out empty."""
    archetypes = archetypes_of(request.workspace, subject)
    return Values(request, subject.template or Properties(), subject.class_path, subject.blueprint.package, archetypes)


def set_value(request: Request[Any], subject: Configurable, path: sal.Steps, value: sal.Expr) -> bool:
    """Write a property, or a part of one, making the Blueprint's override if it has none yet."""
    subject, path = _innermost(subject, path)
    values = values_of(request, subject)
    try:
        changed = values.set(path, value)
    except SalError as error:
        if subject.template or error.diagnostics[0].code != values.read_only_code:
            raise
        # An instanced object is stored inside the override, so that must exist first.
        _add_override(request.workspace, subject)
        return set_value(request, subject, path, value)
    if not changed:
        return False
    template = subject.template or _add_override(request.workspace, subject)
    template.properties = values.stored
    return True


def reset_value(request: Request[Any], subject: Configurable, path: sal.Steps) -> bool:
    subject, path = _innermost(subject, path)
    return values_of(request, subject).reset(path)


def archetypes_of(workspace: Workspace, subject: Configurable) -> list[reflected.Archetype | Export]:
    """What lies between the subject and its class's defaults, nearest first."""
    if isinstance(subject, NativeComponent) and (cls := subject.blueprint.generated_class):
        return [*reflected.subobject_archetypes(workspace.reflection, cls.path, subject.object_name)]
    return [*_saved_archetypes(workspace, subject)]


def _saved_archetypes(workspace: Workspace, subject: Configurable) -> list[Export]:
    _, *parents = ancestors(workspace, subject.blueprint)
    return [archetype for parent in parents if (archetype := _archetype_in(parent, subject))]


def add_template(workspace: Workspace, outer: Export, name: str, class_path: str, flags: int) -> Export:
    """A component with no property changed, and with the native data that its class saves."""
    tail = uasset.empty_instances(class_path, outer.package.version.engine)
    template = workspace.add_object(outer, name, class_path, flags, **({"tail": tail} if tail else {}))
    if workspace.reflection.is_a(class_path, "/Script/Engine.TextRenderComponent"):
        template.entry.not_for_server = True
    return template


def _archetype_in(parent: Blueprint, subject: Configurable | None) -> Export | None:
    """The object that holds a parent Blueprint's values for the subject."""
    match subject:
        case None:
            return parent.default_object
        case InheritedComponent(declared=declared):
            return declared.template if declared.blueprint == parent else InheritedComponent(parent, declared).template
        case NativeComponent():
            return parent.default_object and parent.package.child(parent.default_object, subject.object_name)
        case InstancedObject():
            outer = _archetype_in(parent, subject.owner)
            return outer and parent.package.child(outer, subject.name)
    return None


def _innermost(subject: Configurable, path: sal.Steps) -> tuple[Configurable, sal.Steps]:
    """A path such as `SensesConfig[0].SightRadius` goes on inside an instanced object."""
    inside = {each.template: each for each in instanced_objects(subject.blueprint, subject)}
    if not (subject.template and inside):
        return subject, path
    for length in range(1, len(path)):
        stored = get_path(subject.template.properties, path[:length])
        if stored and isinstance(stored.value, Export) and stored.value in inside:
            return _innermost(inside[stored.value], path[length:])
    return subject, path


def _add_override(workspace: Workspace, subject: Configurable) -> Export:
    blueprint = subject.blueprint
    cls, defaults = blueprint.generated_class, blueprint.default_object
    if cls is None or defaults is None or isinstance(subject, Component | InstancedObject):
        raise SalError("validation.patch_state_invalid", f"The file lacks the object that holds {subject.name}.")
    if isinstance(subject, NativeComponent):
        flags = TEMPLATE_FLAGS | DEFAULT_SUBOBJECT
        template = add_template(workspace, defaults, subject.object_name, subject.class_path, flags)
        template.entry.inherited_instance = blueprint.package.version.engine >= (5, 1)
    else:
        name = f"{'ICH-' if subject.declared.is_default_root else ''}{subject.name}{TEMPLATE_SUFFIX}"
        name = blueprint.package.unique_name(cls, name) if blueprint.package.child(cls, name) else name
        template = add_template(workspace, cls, name, subject.class_path, TEMPLATE_FLAGS | _INHERITABLE)
        append(_handler(blueprint, cls), "Records", _record(subject, template), _RECORDS)
    # A saved archetype shows the class's native data even where its ancestry is unknown.
    for archetype in _saved_archetypes(workspace, subject):
        if isinstance(archetype.tail, Opaque) and any(archetype.tail.data) and not _is_empty_mesh(archetype):
            raise _only_the_editor(subject.class_path)
        if isinstance(archetype.tail, ComponentTail):
            template.tail = type(archetype.tail)()
    return template


def _is_empty_mesh(component: Export) -> bool:
    return component.tail == uasset.empty_instances(component.class_path, component.package.version.engine)


def _handler(blueprint: Blueprint, cls: Export) -> Export:
    name = "InheritableComponentHandler"
    handler = blueprint.get(name) or blueprint.package.child(cls, name)
    handler = handler or blueprint.package.add_export(name, f"/Script/Engine.{name}", cls, flags=0)
    for owner in (blueprint.export, cls):
        store(owner, name, OBJECT, handler)
    return handler


def _record(subject: InheritedComponent, template: Export) -> Properties:
    owner = subject.declared.blueprint.generated_class
    key = Properties.of(
        OwnerClass=(OBJECT, template.package.copy_value(owner)),
        SCSVariableName=(property_types.NAME, subject.name),
        AssociatedGuid=(property_types.GUID, subject.declared.guid),
    )
    cooked = Properties.of(
        ChangedPropertyList=(array(struct("/Script/Engine.BlueprintComponentChangedPropertyInfo")), []),
        bHasValidCookedData=(property_types.BOOL, False),
    )
    return Properties.of(
        ComponentClass=(OBJECT, template.cls),
        ComponentTemplate=(OBJECT, template),
        ComponentKey=(struct("/Script/Engine.ComponentKey"), key),
        CookedComponentInstancingData=(struct("/Script/Engine.BlueprintCookedComponentInstancingData"), cooked),
    )


def _only_the_editor(class_path: str) -> SalError:
    return SalError(
        "capability.operation_unavailable",
        f"A {uasset.short_name(class_path)} saves data in a format that only Unreal knows.",
        suggestion="Add it, or make the first change to it, in the Editor.",
    )
