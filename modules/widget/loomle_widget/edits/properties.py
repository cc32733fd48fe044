"""Setting the properties of Widgets and Slots, with what Unreal's own setters change beside them."""

from loomle_core.api import Export, Expr, Property, Steps, Tag, export_text, fold, from_property_type
from loomle_widget.edits.tree_edit import TreeEdit
from loomle_widget.model import Slot, Widget, bindings_of
from loomle_widget.values import WidgetValues

_SHARING_SLOTS = ("BorderSlot", "BackgroundBlurSlot")
_SHARED = ("Padding", "HorizontalAlignment", "VerticalAlignment")
"""These panels keep them twice: on themselves, and on the Slot of their child."""


def set_property(edit: TreeEdit, owner: Widget | Slot, path: Steps, value: Expr) -> bool:
    """Returns whether anything changed."""
    values = edit.values(owner.export)
    changed, member = values.set(path, value), values.require(str(path[0]))
    if switch := _switch(values, member):
        changed |= values.assign(switch, (), True)
    _pass_on(edit, owner, member.name)
    if isinstance(owner, Widget):
        _warn_if_bound(edit, owner, member.name)
    return changed


def reset_property(edit: TreeEdit, owner: Widget | Slot, path: Steps) -> bool:
    values = edit.values(owner.export)
    changed, member = values.reset(path), values.require(str(path[0]))
    if (switch := _switch(values, member)) and not any(
        _switch(values, values.require(tag.name)) == switch for tag in values.stored
    ):
        changed |= values.clear(switch)
    _pass_on(edit, owner, member.name)
    return changed


def _switch(values: WidgetValues, member: Property) -> Property | None:
    """One that the value needs in order to count, and that is not simply named after it."""
    name = member.meta.get("EditCondition", "")
    return values.find(name) if name.startswith("bOverride") and name != f"bOverride_{member.name}" else None


def _warn_if_bound(edit: TreeEdit, widget: Widget, name: str) -> None:
    for binding in bindings_of(edit.tree.blueprint):
        if (fold(binding.widget_name), fold(binding.property_name)) == (fold(widget.name), fold(name)):
            message = f"{widget.name}.{name} is bound to {binding.source}, which overrides this value in the game."
            edit.patch.out.warn("validation.value_overridden", message)


def _pass_on(edit: TreeEdit, owner: Widget | Slot, name: str) -> None:
    if name not in _SHARED:
        return
    if isinstance(owner, Widget):
        for slot in owner.exports("Slots"):
            if slot.class_name in _SHARING_SLOTS:
                _share(edit, owner.export, slot, name)
    elif owner.export.class_name in _SHARING_SLOTS:
        _share(edit, owner.export, owner.get("Parent"), name)


def take_panel_layout(edit: TreeEdit, slot: Export) -> None:
    for name in _SHARED if slot.class_name in _SHARING_SLOTS else ():
        _share(edit, slot.properties["Parent"], slot, name)


def _share(edit: TreeEdit, source: Export, destination: Export, name: str) -> None:
    given, taker = edit.values(source), edit.values(destination)
    if given.find(name) and (member := taker.find(name)):
        taker.clear(member)
        wanted = given.effective(name).tags
        if wanted and wanted != taker.effective(member).tags:
            taker.assign(member, (), export_text(wanted.tags[0].value, wanted.tags[0].type))


def fitting_tags(values: WidgetValues, tags: list[Tag]) -> list[Tag]:
    """Those that the class of `values` has under the same name and type, in its order."""
    members = [each for each in values.properties if not values.why_read_only(each)]
    return [tag for each in members for tag in tags if fold(tag.name) == fold(each.name) and _fits(tag, each)]


def _fits(tag: Tag, member: Property) -> bool:
    stored, declared = from_property_type(tag.type), member.type
    if declared.kind in ("class", "softclass"):
        return stored.kind == declared.kind.replace("class", "object")
    return stored.kind == declared.kind and stored.target_name in ("", declared.target_name)
