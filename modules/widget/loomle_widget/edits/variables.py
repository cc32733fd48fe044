"""The records that make Widgets and animations members of a class: the Guid map, generated variables and fields."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from loomle_blueprint.api import variable_edits, widget_ids
from loomle_core.api import Guid, MapValue, PinType, Properties, Text, fold, reflected, uasset
from loomle_widget.edits.storage import GUIDS, put
from loomle_widget.model import Animation, Widget, WidgetClasses, WidgetTree, animations_of, bindings_on
from loomle_widget.model.classes import NAMED_SLOT

T = TypeVar("T")

_GUIDS_SINCE = (5, 6)
_HIDDEN_FLAGS = 0x2000080080008
_ANIMATION_FLAGS, _EARLY_ANIMATION_FLAGS = 0x80002014, 0x200008008001C
_FIELD_OBJECT_FLAGS = 0x200001


def has_guids(tree: WidgetTree) -> bool:
    return tree.package.version.engine >= _GUIDS_SINCE


def register(tree: WidgetTree, *new: Widget) -> None:
    """Enter new Widgets and animations in the Guid map. It is all or nothing, so all that it lacks are entered."""
    fresh = set(new)
    if has_guids(tree):
        pairs, known = list(tree.blueprint.get(widget_ids.GUID_MAP, {}).items()), tree.guids
        lacking = [each for each in tree.package.children(tree.export) if fold(each.name) not in known]
        # Only several need the tree's order.
        widgets = tree.widgets if lacking[1:] else [Widget(each, tree) for each in lacking]
        for each in (*widgets, *animations_of(tree.blueprint)):
            if fold(each.name) not in known:
                is_old_widget = isinstance(each, Widget) and each not in fresh
                pairs.append((each.name, Guid.parse(each.stand_in_id) if is_old_widget else Guid.new(each.name)))
        put(tree.blueprint.export, widget_ids.GUID_MAP, GUIDS, MapValue(pairs))


def rename_in_map(tree: WidgetTree, old: str, new: str | None) -> None:
    """Without a new name the entry goes."""
    pairs = [
        (new if fold(name) == fold(old) else name, guid)
        for name, guid in tree.blueprint.get(widget_ids.GUID_MAP, {}).items()
    ]
    put(tree.blueprint.export, widget_ids.GUID_MAP, GUIDS, MapValue([pair for pair in pairs if pair[0]]))


def drop_variable(tree: WidgetTree, *names: str) -> None:
    blueprint, cls, keys = tree.blueprint, tree.blueprint.generated_class, set(map(fold, names))
    records = [each for each in blueprint.get("GeneratedVariables", ()) if fold(each.get("VarName", "")) not in keys]
    put(blueprint.export, "GeneratedVariables", variable_edits.RECORDS, records)
    if cls and blueprint.class_tail:
        uasset.write_fields(cls, (each for each in uasset.read_fields(cls) if fold(each.name) not in keys))
        pairs = [pair for pair in cls.properties.get("PropertyGuids", {}).items() if fold(pair[0]) not in keys]
        put(cls, "PropertyGuids", GUIDS, MapValue(pairs))


def refresh_variable(classes: WidgetClasses, *widgets: Widget) -> None:
    """Write the records that the compiler would write for these Widgets of one tree as they are now."""
    tree = widgets[0].tree
    blueprint, cls, guids = tree.blueprint, tree.blueprint.generated_class, tree.guids
    records, fields, pairs = [], [], []
    for widget in widgets:
        is_visible = classes.is_variable(widget)
        if (is_visible or bindings_on(widget) or classes.is_a(widget, NAMED_SLOT)) and not classes.is_bound(widget):
            guid, flags = guids.get(fold(widget.name)), _flags(tree, is_visible)
            category = {"Category": str(widget.get("CategoryName") or blueprint.name)} if is_visible else {}
            fields.append(_field(widget, flags, category or ({"Category": ""} if guid else {})))
            if guid:
                records.append(_record(widget, guid, flags, category))
                pairs.append((widget.name, guid))
    drop_variable(tree, *(each.name for each in widgets))
    if records:
        records = _merged(tree, blueprint.get("GeneratedVariables", []), records, lambda each: each.get("VarName", ""))
        put(blueprint.export, "GeneratedVariables", variable_edits.RECORDS, records)
    if fields and cls and blueprint.class_tail:
        uasset.write_fields(cls, _merged(tree, uasset.read_fields(cls), fields, lambda each: each.name))
        put(cls, "PropertyGuids", GUIDS, MapValue([*cls.properties.get("PropertyGuids", {}).items(), *pairs]))


def refresh_animation_variable(tree: WidgetTree, animation: Animation) -> None:
    blueprint, cls, name, guid = tree.blueprint, tree.blueprint.generated_class, animation.name, animation.guid
    category = {"Category": "Animations"}
    if guid:
        pin_type = PinType("object", subcategory_object=animation.export.cls, is_reference=True)
        record = variable_edits.new_record(name, guid, pin_type, name, Text(), _ANIMATION_FLAGS)
        record["MetaDataArray"] = variable_edits.metadata_entries(category.items())
        records = list(blueprint.get("GeneratedVariables", ()))
        records.insert(_animation_place(tree, animation, [each.get("VarName", "") for each in records]), record)
        put(blueprint.export, "GeneratedVariables", variable_edits.RECORDS, records)
    if cls and blueprint.class_tail:
        flags = _FIELD_OBJECT_FLAGS if tree.package.version.engine < (5, 8) else 0
        field = uasset.StructField("ObjectProperty", name, flags, {"DisplayName": name} | category, 1, 8)
        field.flags, field.target = _ANIMATION_FLAGS, animation.export.cls
        if tree.package.version.engine == (4, 20):
            field.flags, field.metadata = _EARLY_ANIMATION_FLAGS, category
        fields = list(uasset.read_fields(cls))
        fields.insert(_animation_place(tree, animation, [each.name for each in fields]), field)
        uasset.write_fields(cls, fields)
        if guid:
            put(cls, "PropertyGuids", GUIDS, MapValue([*cls.properties.get("PropertyGuids", {}).items(), (name, guid)]))


def _animation_place(tree: WidgetTree, animation: Animation, names: list[str]) -> int:
    """From 5.6 on animations follow the Widgets. Before, they lead, the last one first."""
    order = [each.name for each in animations_of(tree.blueprint)][:: 1 if has_guids(tree) else -1]
    ahead = {"UberGraphFrame", *order[: order.index(animation.name)]}
    places = (at + 1 for at, name in enumerate(names) if name in ahead or (has_guids(tree) and tree.named(name)))
    return max(places, default=0)


def _flags(tree: WidgetTree, is_visible: bool) -> int:
    if not is_visible:
        return _HIDDEN_FLAGS
    read_only = reflected.CPF.BlueprintReadOnly | reflected.CPF.DisableEditOnInstance
    return int(
        _HIDDEN_FLAGS | reflected.CPF.BlueprintVisible | (read_only if tree.package.version.engine >= (5, 1) else 0)
    )


def _field(widget: Widget, flags: int, category: dict[str, str]) -> uasset.StructField:
    metadata = {"EditInline": "true"} if widget.package.version.engine >= (5, 4) else {}
    metadata |= {"DisplayName": widget.label} | category
    field = uasset.StructField("ObjectProperty", widget.name, _FIELD_OBJECT_FLAGS, metadata, 1, 8, flags)
    field.target = widget.export.cls
    return field


def _record(widget: Widget, guid: Guid, flags: int, metadata: dict[str, str]) -> Properties:
    pin_type = PinType("object", subcategory_object=widget.export.cls)
    record = variable_edits.new_record(widget.name, guid, pin_type, widget.label, Text(), flags)
    record["MetaDataArray"] = variable_edits.metadata_entries(metadata.items())
    return record


def _merged(tree: WidgetTree, items: list[T], new: list[T], name_of: Callable[[T], str]) -> list[T]:
    """Widgets stand together ahead of the others, by name: descending from 5.6 on, ascending before."""
    names, descends = list(map(name_of, items)), has_guids(tree)
    ahead = {"UberGraphFrame", *(each.name for each in animations_of(tree.blueprint) if not descends)}
    after_last = (at + 1 for at in reversed(range(len(names))) if tree.named(names[at]))
    end = next(after_last, sum(name in ahead for name in names))
    merged, start = [], 0
    for item in sorted(new, key=lambda each: _order(name_of(each)), reverse=descends):
        order = _order(name_of(item))
        later = (at for at in range(start, end) if (_order(names[at]) < order) == descends and tree.named(names[at]))
        place = next(later, end)
        merged += [*items[start:place], item]
        start = place
    return merged + items[start:]


@lru_cache(maxsize=4096)
def _order(name: str) -> tuple[str, int]:
    numbered = re.fullmatch(r"(.*)_(0|[1-9][0-9]{0,8})", name)
    return (fold(numbered[1]), int(numbered[2])) if numbered else (fold(name), -1)
