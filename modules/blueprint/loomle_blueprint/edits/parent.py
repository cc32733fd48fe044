"""Giving a Blueprint another parent class."""

from collections.abc import Iterator, Sequence
from typing import Any

from loomle_blueprint.edits.components import settle_default_root
from loomle_blueprint.edits.family import descendants, native_ancestor
from loomle_blueprint.edits.names import members_of
from loomle_blueprint.edits.storage import store
from loomle_blueprint.edits.tags import refresh_parent_tags, refresh_tags
from loomle_blueprint.model import Blueprint, Node, blueprint_in, lineage, linked_pins
from loomle_blueprint.references.spots import class_of, class_path, spots_of
from loomle_core.api import (
    ClassDefaults,
    ClassTail,
    Definition,
    Export,
    Package,
    PatchRequest,
    Reflection,
    SalError,
    UseFinder,
    Workspace,
    fold,
)

_FAMILIES = (
    "/Script/Engine.Actor",
    "/Script/Engine.LevelScriptActor",
    "/Script/Engine.AnimInstance",
    "/Script/UMG.UserWidget",
)
_MOST_LISTED = 30


def why_parent_is_fixed(blueprint: Blueprint) -> str | None:
    if blueprint.type in ("BPTYPE_Interface", "BPTYPE_FunctionLibrary"):
        return "an interface or function library keeps its parent"
    return None if blueprint.generated_class and blueprint.parent_class else "its class is missing from the file"


def why_not_a_parent(reflection: Reflection, parent: Definition) -> str | None:
    """Why no Blueprint can derive from this class."""
    if parent.is_deprecated:
        return "it is deprecated"
    if not parent.is_native:
        return None if parent.blueprint_type in ("Normal", "Const") else f"it is a {parent.blueprint_type} Blueprint"
    for each in reflection.ancestors(parent.path):
        if "NotBlueprintable" in each.meta or each.meta.get("IsBlueprintBase", "").lower() == "false":
            return "it is not Blueprintable"
        # Only a declaration can show that a class lacks the mark.
        if "Blueprintable" in each.meta or "IsBlueprintBase" in each.meta or not each.declared:
            return None
    return None if parent.name == "Object" else "it is not Blueprintable"


def reparent(patch: PatchRequest[Any], blueprint: Blueprint, parent: Definition) -> bool:
    """False if that is its parent already. Refuses rather than lose what the old parents provided."""
    workspace, reflection = patch.workspace, patch.workspace.reflection
    if fold(reflection.canonical(class_path(blueprint.parent_class))) == fold(parent.path):
        return False
    if problem := why_not_a_parent(reflection, parent) or _hierarchy_problem(workspace, blueprint, parent):
        raise _refusal(parent, problem)
    family = [blueprint, *descendants(workspace, blueprint)]
    if clashes := list(_clashes(reflection, family, parent)):
        raise _refusal(parent, "names would clash with its members", clashes, "Rename those first.")
    kept = {fold(each.path) for each in reflection.ancestors(parent.path)}
    lost = [each for each in list(lineage(workspace, blueprint))[1:] if fold(class_of(each)) not in kept]
    if lost and (uses := list(dict.fromkeys(_Loss(workspace, family, lost, parent).uses()))):
        names = ", ".join(each.name for each in lost)
        raise _refusal(parent, f"what comes from {names} is still in use", uses, "Remove or reset those first.")

    palette_category = _palette_category(patch, blueprint)
    _point_at(reflection, blueprint, parent)
    gone = {fold(class_of(each)) for each in lost}
    for each in family:
        edited = blueprint_in(workspace.edit(each.package.name))
        assert edited
        _conform(patch, edited, gone)
    if palette_category:
        _keep_palette_category(patch, blueprint, palette_category)
    return True


def _refusal(parent: Definition, problem: str, places: Sequence[str] = (), hint: str | None = None) -> SalError:
    listed = [*places[:_MOST_LISTED], *[f"and {len(places) - _MOST_LISTED} more"] * (len(places) > _MOST_LISTED)]
    message = f"{parent.path} cannot be the parent: {problem}."
    return SalError("validation.field_value_invalid", message, matches=listed or None, suggestion=hint)


def _hierarchy_problem(workspace: Workspace, blueprint: Blueprint, parent: Definition) -> str | None:
    reflection = workspace.reflection
    if reflection.is_a(parent.path, class_of(blueprint)):
        return "it derives from this Blueprint"
    native = native_ancestor(workspace, blueprint) or class_path(blueprint.parent_class)
    derives = reflection.is_a(parent.path, native)
    if derives is None:
        return f"it is not known whether it derives from {native}. {reflection.supplier(native).rstrip('.')}"
    if not derives:
        return f"without the Editor, the new parent must be {native} or derive from it"
    for base in _FAMILIES:
        was, would_be = (reflection.is_a(path, base) for path in (native, parent.path))
        if was is False and would_be is not False:
            return f"a Blueprint that derives from {base} is another kind of asset, which it may be"
    own = blueprint.generated_class
    if not parent.is_native and own and fold(parent.object_class) != fold(own.class_path):
        return "it is another kind of Blueprint"
    return None


def _clashes(reflection: Reflection, family: list[Blueprint], parent: Definition) -> Iterator[str]:
    old = class_path(family[0].parent_class)
    properties = {fold(each.name): each for each in reflection.properties(parent.path)}
    functions = {fold(each.name): each for each in reflection.functions(parent.path)}
    for blueprint in family:
        for name, kind in members_of(blueprint).items():
            found = properties.get(name) or functions.get(name)
            # A widget or animation may be bound to a property, and what was inherited before is no new clash.
            is_bound = kind in ("widget", "animation") and name in properties and not properties[name].role
            if found and not is_bound and not _is_override(reflection, blueprint, old, name):
                yield f"{blueprint.package.name}: the {kind} {found.name} and {found.path}"


def _is_override(reflection: Reflection, blueprint: Blueprint, old_parent: str, name: str) -> bool:
    implemented = any(fold(graph.name) == name for each in blueprint.interfaces for graph in each.graphs)
    return implemented or bool(reflection.function(old_parent, name) or reflection.property(old_parent, name))


class _Loss:
    """What depends on the parent Blueprints that a family would no longer have."""

    def __init__(self, workspace: Workspace, family: list[Blueprint], lost: list[Blueprint], new: Definition) -> None:
        self.workspace = workspace
        self.packages = [each.package.name for each in family]
        self.heirs = {fold(class_of(each)) for each in family}
        interfaces = [class_path(record.cls) for each in lost for record in each.interfaces]
        kept = [new.path, *(class_path(record.cls) for record in family[0].interfaces)]
        reflection = workspace.reflection
        interfaces = [path for path in interfaces if not any(reflection.is_a(each, path) for each in kept)]
        self.classes = {fold(path) for path in (*map(class_of, lost), *interfaces)}
        # An override's name stays, since it comes from further up.
        self.members = {
            name: kind
            for each in lost
            for name, kind in members_of(each).items()
            if not ((found := reflection.function(class_of(each), name)) and fold(found.owner) not in self.classes)
        }
        self.members |= {fold(each.name): "function" for path in interfaces for each in reflection.functions(path)}

    def uses(self) -> Iterator[str]:
        others = (link.package for link in UseFinder(self.workspace).referencers(self.packages) if link.hard)
        for name in dict.fromkeys([*self.packages, *others]):
            try:
                yield from self._uses_in(self.workspace.read(name))
            except SalError as error:
                yield error.diagnostics[0].message

    def _uses_in(self, package: Package) -> Iterator[str]:
        for export in package.exports:
            if fold(export.class_path) in self.heirs:
                values = (tag.name for tag in export.properties if self.members.get(fold(tag.name)) == "variable")
                yield from (f"{export.path}: a value for {name}" for name in values)
        blueprint = blueprint_in(package)
        if blueprint is None:
            return
        for graph in blueprint.graphs:
            for node in graph.nodes if not graph.is_leftover else ():
                if self._is_used_by(node):
                    yield f"{package.name}: node @{node.id} in {graph.name}"
        if fold(class_of(blueprint)) in self.heirs:
            for component in blueprint.components:
                parent = fold(component.get("ParentComponentOrVariableName", ""))
                if self.members.get(parent) == "component" and not component.get("bIsParentComponentNative"):
                    yield f"{package.name}: {component.name} is attached to an inherited component"
            for record, template in _overrides(blueprint, self.classes):
                if template and len(template.properties):
                    yield f"{package.name}: values for the component {record['ComponentKey']['SCSVariableName']}"

    def _is_used_by(self, node: Node) -> bool:
        is_heir = fold(class_of(node.blueprint)) in self.heirs
        is_own_call = node.class_name in ("K2Node_Event", "K2Node_FunctionEntry", "K2Node_CallParentFunction")
        for spot in spots_of(node):
            through_heir = fold(spot.owner) in self.heirs or (is_heir and is_own_call)
            if through_heir and not spot.scope and fold(spot.name) in self.members:
                return True
        for pin in node.pins:
            if not pin.is_output and fold(class_path(pin.type.subcategory_object)) in self.classes:
                sources = [each.type for each in linked_pins(pin)]
                given = [class_path(pin.default_object), *(class_path(each.subcategory_object) for each in sources)]
                is_self = is_heir and any(fold(each.subcategory) == "self" for each in sources)
                if is_self or any(fold(path) in self.heirs for path in given):
                    return True
        return False


def _overrides(blueprint: Blueprint, owners: set[str]) -> Iterator[tuple[Any, Export | None]]:
    handler = blueprint.get("InheritableComponentHandler")
    for record in handler.properties.get("Records", ()) if isinstance(handler, Export) else ():
        if fold(class_path(record["ComponentKey"].get("OwnerClass"))) in owners:
            yield record, record.get("ComponentTemplate")


def _point_at(reflection: Reflection, blueprint: Blueprint, parent: Definition) -> None:
    package, cls = blueprint.package, blueprint.generated_class
    assert cls
    cls.super = blueprint.properties["ParentClass"] = reflection.reference(parent.path, package)
    if isinstance(cls.tail, ClassTail):
        cls.tail.super = cls.super
    package.import_object(f"{parent.path.partition('.')[0]}.Default__{parent.name}", parent.path, keep=True)


def _conform(patch: PatchRequest[Any], blueprint: Blueprint, lost: set[str]) -> None:
    """Bring the Blueprint, or one that derives from it, in line with its new ancestors."""
    workspace = patch.workspace
    reflection, package, parent = workspace.reflection, blueprint.package, class_path(blueprint.parent_class)
    for record, template in list(_overrides(blueprint, lost)):
        handler = blueprint.get("InheritableComponentHandler")
        tag = handler.properties.tag("Records")
        store(handler, tag.name, tag.type, [each for each in tag.value if each is not record])
        if template:
            package.remove_export(template)
    for node in (node for graph in blueprint.graphs for node in graph.nodes):
        for name in ("FunctionReference", "EventReference"):
            used = node.reference(name)
            is_inherited = node.class_name in ("K2Node_CallParentFunction", "K2Node_Event", "K2Node_FunctionEntry")
            is_inherited |= node.class_name == "K2Node_FunctionResult"
            if is_inherited and fold(class_path(used.parent)) in lost:
                function = reflection.function(parent, used.name)
                owner = reflection.reference(function.owner if function else parent, package)
                used.record["MemberParent"] = owner
                used.record.remove("MemberGuid")
                for pin in node.pins:
                    if pin.name == "self":
                        pin.type.subcategory_object = owner
                    if fold(class_path(pin.type.member_parent)) in lost:
                        pin.type.member_parent = owner
    # A subclass can choose another class for a native component, and one saved with the old class would not load.
    for subobject in reflection.subobjects(parent) if blueprint.default_object else ():
        saved = package.child(blueprint.default_object, subobject.name)
        if saved and saved.class_path != subobject.cls and reflection.is_a(subobject.cls, saved.class_path):
            saved.cls = reflection.reference(subobject.cls, package)
    if blueprint.construction_script and lost:
        settle_default_root(patch, blueprint)
    refresh_parent_tags(workspace, blueprint)
    refresh_tags(workspace, blueprint)


def _palette_category(patch: PatchRequest[Any], blueprint: Blueprint) -> Any:
    if not blueprint.get("WidgetTree"):
        return None
    defaults = ClassDefaults(patch, class_of(blueprint))
    return (
        defaults.effective("PaletteCategory").tags.tag("PaletteCategory") if defaults.find("PaletteCategory") else None
    )


def _keep_palette_category(patch: PatchRequest[Any], blueprint: Blueprint, old: Any) -> None:
    """The Editor leaves a widget in its Palette category, although the new parent may have another."""
    now, defaults = _palette_category(patch, blueprint), blueprint.default_object
    if defaults and now and str(now.value) != str(old.value):
        defaults.properties.set(old.name, old.type, blueprint.package.copy_value(old.value))
