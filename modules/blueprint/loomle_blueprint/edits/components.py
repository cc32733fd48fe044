"""Changing the tree of a Blueprint's own components. The caller applies the name rule and updates any uses."""

from typing import Any

from loomle_blueprint.edits.scene import PLACEMENT, SCENE_COMPONENT, Scene
from loomle_blueprint.edits.templates import TEMPLATE_FLAGS, TEMPLATE_SUFFIX, add_template, values_of
from loomle_blueprint.model import Blueprint, Component
from loomle_blueprint.model.inherited import AnyComponent, InheritedComponent, NativeComponent
from loomle_blueprint.model.storage import append, store, take_out
from loomle_core.api import (
    OBJECT,
    VECTOR,
    Export,
    Guid,
    Properties,
    Request,
    Text,
    Workspace,
    property_types,
    reflected,
    uasset,
)

DEFAULT_ROOT = "DefaultSceneRoot"
_OUTSIDE_PARENT = ("ParentComponentOrVariableName", "ParentComponentOwnerClassName", "bIsParentComponentNative")


def add_construction_script(workspace: Workspace, blueprint: Blueprint) -> Export:
    """For a new Actor Blueprint. `settle_default_root` then decides whether the default root is in use."""
    cls = _class_of(blueprint)
    script = blueprint.package.add_export("SimpleConstructionScript_0", "/Script/Engine.SimpleConstructionScript", cls)
    for owner in (blueprint.export, cls):
        store(owner, "SimpleConstructionScript", OBJECT, script)
    root = new_component(workspace, blueprint, DEFAULT_ROOT, SCENE_COMPONENT)
    assert root.template
    root.template.properties.set("bVisualizeComponent", property_types.BOOL, True)
    store(script, "DefaultSceneRootNode", OBJECT, root.export)
    return script


def new_component(workspace: Workspace, blueprint: Blueprint, name: str, class_path: str) -> Component:
    """A component that is in no list yet: `attach` it."""
    template = add_template(workspace, _class_of(blueprint), name + TEMPLATE_SUFFIX, class_path, TEMPLATE_FLAGS)
    return _add_node(blueprint, name, template)


def copy_component(original: Component, name: str) -> Component:
    """A copy without children, in no list yet."""
    assert original.template
    template = original.package.copy_export(original.template, original.template.outer, name + TEMPLATE_SUFFIX)
    template.properties.remove("bVisualizeComponent")
    copy = _add_node(original.blueprint, name, template)
    for kept in ("CategoryName", "AttachToName", "MetaDataArray"):
        if tag := original.properties.tag(kept):
            store(copy.export, kept, tag.type, uasset.deep_copy(tag.value))
    return copy


def attach(component: Component, parent: AnyComponent | None, is_new: bool = False) -> None:
    """Put a component and its children under a parent, or among the roots."""
    if not is_new:
        _unhook(component)
    siblings = parent.children if isinstance(parent, Component) else component.blueprint.root_components
    siblings.insert(component)
    if isinstance(parent, NativeComponent):
        store(component.export, "ParentComponentOrVariableName", property_types.NAME, parent.object_name)
        store(component.export, "bIsParentComponentNative", property_types.BOOL, True)
    elif isinstance(parent, InheritedComponent):
        store(component.export, "ParentComponentOrVariableName", property_types.NAME, parent.name)
        owner = _class_of(parent.declared.blueprint)
        store(component.export, "ParentComponentOwnerClassName", property_types.NAME, owner.name)
    _list(component)


def place(request: Request[Any], component: Component, transform: reflected.Transform) -> None:
    """Write a relative transform, leaving alone the parts that it does not change."""
    assert component.template
    old = Scene(request, component.blueprint).relative(component)
    parts = [(each.location, reflected.rotator_angles(*each.quaternion), each.scale) for each in (old, transform)]
    for name, before, after in zip(PLACEMENT, *parts, strict=True):
        if any(abs(a - b) > 1e-5 for a, b in zip(before, after, strict=True)):
            kind = property_types.ROTATOR if name == "RelativeRotation" else VECTOR
            values = values_of(request, component)
            whole = Properties.binary(kind, *(round(each, 6) + 0.0 for each in after))
            if member := values.find(name):
                values.assign(member, (), {tag.name: tag.value for tag in whole})
            else:
                component.template.properties.set(name, kind, whole)


def make_root(request: Request[Any], component: Component, old_root: Component) -> None:
    """The old root becomes a child, unless it is the default one, which only hands over its children."""
    _unhook(component)
    roots = component.blueprint.root_components
    roots.insert(component, roots.stored.index(old_root.export))
    _list(component)
    component.properties.remove("AttachToName")
    # A root's location and rotation are those of its actor.
    place(request, component, reflected.Transform(scale=Scene(request, component.blueprint).relative(component).scale))
    if old_root.is_default_root:
        for child in old_root.children:
            attach(child, component)
        _unlist(old_root)
    else:
        attach(old_root, component)


def remove_component(request: Request[Any], component: Component) -> None:
    """Its children move up. Those of the scene root go under the first of them, which takes its place."""
    scene = Scene(request, component.blueprint)
    children, parent = component.children.items, scene.parent(component)
    if children and scene.root() == component:
        new_root = next((each for each in children if not _is_editor_only(each)), children[0])
        make_root(request, new_root, component)
        children, parent = component.children.items, new_root
    for child in children:
        child.properties.remove("AttachToName")  # the socket was the removed component's
        attach(child, parent)
    _unlist(component)
    component.delete()
    settle_default_root(request, component.blueprint)


def settle_default_root(request: Request[Any], blueprint: Blueprint) -> None:
    """The default root is in use exactly while the actor would otherwise have no scene component."""
    node = _script_of(blueprint).properties.get("DefaultSceneRootNode")
    scene = Scene(request, blueprint)
    everything: list[AnyComponent] = [*scene.inherited, *blueprint.components]
    if isinstance(node, Export) and all(scene.is_scene(each) is False for each in everything):
        attach(Component(node, blueprint), None)


def retire_default_root(request: Request[Any], blueprint: Blueprint) -> None:
    """Take a default root that nothing needs out of use, if the Blueprint now inherits a scene component."""
    inherited = Scene(request, blueprint).inherited_root()
    for root in [each for each in blueprint.components if inherited and each.is_default_root]:
        for child in root.children.items:
            attach(child, inherited)
        _unlist(root)
        if blueprint.class_tail and (cls := blueprint.generated_class):
            uasset.write_fields(cls, (each for each in uasset.read_fields(cls) if each.name != root.name))


def default_category() -> Text:
    return Text.localized("Default", "SCS", "Default", flags=8)


def _add_node(blueprint: Blueprint, name: str, template: Export) -> Component:
    script = _script_of(blueprint)
    properties = Properties.of(
        ComponentClass=(OBJECT, template.cls),
        ComponentTemplate=(OBJECT, template),
        CategoryName=(property_types.TEXT, default_category()),
        VariableGuid=(property_types.GUID, Guid.new()),
        InternalVariableName=(property_types.NAME, name),
    )
    node_name = blueprint.package.unique_name(script, "SCS_Node")
    node = blueprint.package.add_export(node_name, "/Script/Engine.SCS_Node", script, properties=properties)
    return Component(node, blueprint)


def _unhook(component: Component) -> None:
    if position := component.position:
        position.list.take_out(component)
    component.properties.tags[:] = [tag for tag in component.properties if tag.name not in _OUTSIDE_PARENT]


def _list(component: Component) -> None:
    script = _script_of(component.blueprint)
    if component.export not in script.properties.get("AllNodes", ()):
        append(script, "AllNodes", component.export)


def _unlist(component: Component) -> None:
    _unhook(component)
    take_out(_script_of(component.blueprint), "AllNodes", component.export)


def _is_editor_only(component: Component) -> bool:
    return bool(component.template and component.template.properties.get("bIsEditorOnly"))


def _script_of(blueprint: Blueprint) -> Export:
    assert blueprint.construction_script, "only an Actor Blueprint has components"
    return blueprint.construction_script


def _class_of(blueprint: Blueprint) -> Export:
    assert blueprint.generated_class
    return blueprint.generated_class
