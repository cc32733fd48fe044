"""What Unreal's compiler asks of a Widget tree."""

from collections.abc import Iterator

from loomle_blueprint.api import Blueprint, Message, ancestors, class_of, native_ancestor
from loomle_core.api import Workspace, objects, uasset
from loomle_widget.model import WidgetClasses, animations_of, bindings_of, tree_of
from loomle_widget.model.bindable import Source, bindable, why_unfit
from loomle_widget.model.classes import BIND_KEYS

_LIST_VIEW_BASE = "/Script/UMG.ListViewBase"
_ENGINE_MODULES = ("/Script/UMG.", "/Script/CommonUI.")


def bound_widgets(workspace: Workspace, blueprint: Blueprint) -> Iterator[Message]:
    """The Widgets and animations that a C++ parent expects by name."""
    parent = native_ancestor(workspace, blueprint) if tree_of(blueprint) else None
    if parent is None:
        return
    family, reflection = list(ancestors(workspace, blueprint)), workspace.reflection
    eldest = family[-1].parent_class
    # An abstract class leaves them to its children, and a parent that cannot be read may have them.
    is_final = not blueprint.get("bGenerateAbstractClass") and bool(eldest and eldest.path == parent)
    widgets = [each for tree in filter(None, map(tree_of, family)) for each in tree.reachable]
    animations = [animation for each in family for animation in animations_of(each)]
    for member in reflection.properties(parent):
        name, meta, kind = member.name, member.meta, member.type.target_name
        widget = objects.named(widgets, name) if any(key in meta for key in BIND_KEYS) else None
        if widget and reflection.is_a(widget.class_path, member.type.target) is False:
            text = f"{name} is a {widget.export.class_name}, but {member.path} binds a {kind}. `replace` it with one."
            yield Message("bind_widget", text)
        elif "BindWidget" in meta and "OptionalWidget" not in meta and not widget and is_final:
            yield Message(
                "bind_widget", f"{uasset.short_name(parent)} requires a {kind} named {name}. Add or rename one."
            )
        elif "BindWidgetAnim" in meta and not objects.named(animations, name) and is_final:
            yield Message(
                "bind_widget", f"{uasset.short_name(parent)} requires an animation named {name}. Add or rename one."
            )


def list_entries(workspace: Workspace, blueprint: Blueprint) -> Iterator[Message]:
    tree = tree_of(blueprint)
    if tree is None:
        return
    classes = WidgetClasses(workspace)
    for widget in tree.reachable:
        # Another class may give itself an entry class.
        is_builtin_list = widget.class_path.startswith(_ENGINE_MODULES) and classes.is_a(widget, _LIST_VIEW_BASE)
        if is_builtin_list and not widget.get("EntryWidgetClass"):
            fix = "Set its EntryWidgetClass to a User Widget that implements UserObjectListEntry."
            yield Message("list_entry_class", f"The {widget.export.class_name} {widget.name} has no entry class. {fix}")


def binding_functions(workspace: Workspace, blueprint: Blueprint) -> Iterator[Message]:
    """A property binding to a function of this Blueprint, which Unreal finds by its Guid or else by its name."""
    tree = tree_of(blueprint)
    guids = {graph.guid for each in ancestors(workspace, blueprint) for graph in each.functions} if tree else set()
    for binding in bindings_of(blueprint) if tree else ():
        name, guid = binding.record.get("FunctionName", "None"), binding.record.get("MemberGuid")
        is_bound = tree and tree.named(binding.widget_name) and name != "None" and guid
        if is_bound and guid not in guids and not workspace.reflection.function(class_of(blueprint), name):
            place = f"{binding.widget_name}.{binding.property_name}"
            yield Message("missing_function", f"{place} is bound to the function {name}, which is gone. Add it again.")


def binding_types(workspace: Workspace, blueprint: Blueprint) -> Iterator[Message]:
    """A binding to a member of this Blueprint, whose type or pins may have changed since."""
    tree, bindings = tree_of(blueprint), bindings_of(blueprint)
    if not (tree and bindings):
        return
    reflection, own = workspace.reflection, class_of(blueprint)
    members: list[Source] = [*reflection.properties(own), *reflection.functions(own)]
    by_guid = {each.guid: each for each in members if each.guid}
    for binding in (each for each in bindings if len(each.segments) == 1):
        widget = tree.named(binding.widget_name)
        source = by_guid.get(binding.record.get("MemberGuid") or binding.segments[0].get("MemberGuid"))
        if widget and source and (takes := bindable(workspace, widget).get(binding.property_name)):
            why = why_unfit(workspace, [source], f"{widget.name}.{binding.property_name}", takes)
            if why:
                yield Message("binding_type", why)
