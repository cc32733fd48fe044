"""The Widget Domain's part in every cascade: bindings, animations, navigation, focus and Named Slots."""

from loomle_blueprint.cascades.reach import has_member
from loomle_blueprint.references import class_of
from loomle_core.api import (
    Cascade,
    Export,
    MapValue,
    Mention,
    Opaque,
    Package,
    Propagation,
    Tag,
    fold,
)
from loomle_widget.edits.followers import drop_binding, drop_target
from loomle_widget.edits.variables import refresh_variable
from loomle_widget.model import Animation, PropertyBinding, WidgetClasses, WidgetTree, tree_in
from loomle_widget.model.classes import NAMED_SLOT
from loomle_widget.model.namings import Naming, compiled_namings, namings

# Each is dealt with by class and name, so what remains names something else.
_UPDATED = {
    "AnimationBindings",
    "Bindings",
    "DesiredFocusWidget",
    "GeneratedVariables",
    "ObjectBindings",
    "Possessables",
    "WidgetVariableNameToGuidMap",
}


def _update(propagation: Propagation, package: Package) -> None:
    tree, change = tree_in(package), propagation.change
    if tree is None or change.member.scope:
        return
    found = [each for each in namings(tree) if _means_member(propagation, each)]
    if found and (why := tree.blueprint.why_read_only):
        propagation.cannot_update(tree.blueprint.export, f"a {found[0].kind} names `{change.member.name}`, but {why}")
        return
    copies = [each for each in compiled_namings(tree) if _means_member(propagation, each)] if found else []
    for each in (*found, *copies):
        if change.what == "renamed":
            _rename(each, change.new_name)
        elif change.what == "removed":
            _remove(propagation, tree, each)
    # One binding can name the member in several of its fields.
    for each in {id(each.record): each for each in found}.values():
        _report(propagation, tree, each)
    if change.member.kind == "widget":
        _follow_inherited_slot(propagation, tree)


def _means_member(propagation: Propagation, naming: Naming) -> bool:
    member = propagation.member
    if naming.means == "own widget":
        return (
            member.kind == "widget" and propagation.is_named(naming.name) and fold(naming.owner) == fold(member.owner)
        )
    if not (member.kind == "widget" if naming.means == "widget" else member.family == naming.means):
        return False
    # A binding finds its source by Guid, so its name may be an older one.
    return propagation.is_member(naming.owner, naming.name, naming.guid) and has_member(propagation, naming.owner)


def _rename(naming: Naming, name: str) -> None:
    if naming.kind == "animation target":
        for list_name, key in (("Possessables", "Name"), ("ObjectBindings", "BindingName")):
            for record in Animation(naming.export).in_scene(list_name, naming.record):
                if fold(record.get(key, "")) == fold(naming.name):
                    record[key] = name
    naming.holder[naming.key] = name


def _remove(propagation: Propagation, tree: WidgetTree, naming: Naming) -> None:
    if naming.kind == "binding":
        drop_binding(tree, naming.record)
        # It may have been a variable only for the binding's sake.
        if naming.means != "own widget" and (widget := tree.named(PropertyBinding(naming.record).widget_name)):
            refresh_variable(WidgetClasses(propagation.workspace), widget)
    elif naming.kind == "animation target":
        drop_target(Animation(naming.export), naming.record)
    elif naming.kind != "Named Slot":
        stored = naming.export.properties
        stored.tags[:] = [tag for tag in stored if tag.value is not naming.record]


def _report(propagation: Propagation, tree: WidgetTree, naming: Naming) -> None:
    what, name = propagation.change.what, propagation.member.name
    if what == "renamed":
        propagation.updated(naming.kind)
    elif naming.kind == "Named Slot":
        if not _is_still_offered(propagation):
            propagation.cannot_update(naming.export, f"it fills the Named Slot `{name}`")
    elif what != "removed":
        if naming.means in ("property", "function"):
            message = f"A {naming.kind} in {tree.package.name} uses `{name}`. Check that it still fits."
            propagation.patch.out.warn("validation.binding_may_mismatch", message)
    elif naming.kind == "animation target":
        propagation.dropped(naming.export, naming.kind, f"it would lose the tracks of `{name}`")
    elif naming.means in ("property", "function"):
        propagation.dropped(naming.export, naming.kind, f"a {naming.kind} uses `{name}`")
    else:
        propagation.updated(f"removed {naming.kind}")


def _is_still_offered(propagation: Propagation) -> bool:
    tree = tree_in(propagation.workspace.read(propagation.member.package))
    widget = tree.named(propagation.member.name) if tree and propagation.change.what != "removed" else None
    return bool(widget and WidgetClasses(propagation.workspace).is_a(widget, NAMED_SLOT))


def _follow_inherited_slot(propagation: Propagation, tree: WidgetTree) -> None:
    own = class_of(tree.blueprint)
    is_heir = propagation.reaches(own) and fold(own) != fold(propagation.member.owner)
    if not is_heir or not any(map(propagation.is_named, tree.contents)):
        return
    if propagation.change.what == "renamed":
        for each in filter(None, (tree, tree.compiled)):
            if stored := each.get("NamedSlotBindings"):
                name = propagation.change.new_name
                pairs = [(name if propagation.is_named(key) else key, value) for key, value in stored.items()]
                each.properties["NamedSlotBindings"] = MapValue(pairs)
        propagation.updated("Named Slot")
    elif not _is_still_offered(propagation):
        propagation.cannot_update(tree.export, f"it fills the Named Slot `{propagation.member.name}`")


def _explains(propagation: Propagation, mention: Mention) -> bool:
    export = mention.export
    if isinstance(mention.value, Tag) or tree_in(export.package) is None:
        return False
    if not _UPDATED.isdisjoint(mention.path):
        return True
    outers = _classes_around(export)
    if "WidgetAnimation" in outers:  # a track names a property of a Widget, never a Widget
        return propagation.member.kind == "widget" or export.class_name == "WidgetAnimation"
    return "WidgetTree" in outers and not isinstance(mention.value, Opaque)


def _classes_around(export: Export) -> list[str]:
    return [export.class_name, *(_classes_around(export.outer) if isinstance(export.outer, Export) else ())]


PART = Cascade(update=_update, explains=_explains)
