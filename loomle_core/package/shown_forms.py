"""The one gate on edits of a Blueprint from before 4.19: it may gain only what real files of its release show.

A form is a short text for one thing that a file can hold: a class, a tag with its type, a pin category, a flag.
`scripts/learn_shown_forms.py` collects them in `shown_forms.json`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from .errors import PackageError
from .objects import Body, Export
from .pins import PinType
from .properties import Properties, Tag
from .property_types import BINARY_STRUCTS
from .tails import ClassTail, NodeTail
from .values import Opaque, Text
from .versions import Release

if TYPE_CHECKING:
    from .changes import Changes
    from .model import Package

_NODE = re.compile(r"K2Node_\w+|EdGraphNode_Comment")
_PARTS = re.compile(r"EdGraph|TimelineTemplate|Curve(Float|Vector|LinearColor)|MetaData|\w*Property|\w*Function")
_OF_ANY_NODE = re.compile(
    r"Pins|Node(Pos[XY]|Width|Height|Guid|Comment)|AdvancedPinDisplay|Error(Type|Msg)|\w*Enabled(State)?"
    r"|bCommentBubble(Pinned|Visible)|bHasCompilerMessage|bCanRenameNode"
)
# Of a Blueprint and of its class, only these may change.
_LISTS = re.compile(
    r"UbergraphPages|(Function|Macro|DelegateSignature)Graphs|ImplementedInterfaces|Timelines|NewVariables"
    r"|CategorySorting|LastEditedDocuments|Breakpoints|PinWatches|PropertyGuids|ComponentTemplates"
)
# What later releases save, and Unreal works out again when it loads an older file.
_LATER_TAGS = re.compile(
    r"variable\.ReplicationCondition Byte COND_None"
    r"|(ShowPinForProperties\.bIsMarkedForAdvancedDisplay|K2Node_AddComponent\.TemplateType"
    r"|K2Node_Timeline\.TimelineGuid"
    r"|K2Node_ComponentBoundEvent\.DelegatePropertyDisplayName|EdGraphNode_Comment\.\w+_InDetailsPanel"
    r"|(TimelineTemplate|\w+Tracks)\.\w*(Variable|Property|Function)Name) .*"
)
_ELEMENTS = {"NewVariables": "variable", "LocalVariables": "variable", "Keys": "RichCurveKey"}
_PIN_GATES = frozenset(("blueprint_pins", "pin_containers", "pin_container_byte"))


@cache
def _shown(release: Release) -> frozenset[str]:
    table = json.loads(files(__package__).joinpath("shown_forms.json").read_bytes())
    return frozenset(form for form, minors in table.items() if release[1] in minors)


def _is_script(export: Export) -> bool:
    """Whether it is a node of an ordinary graph or its pin, a graph, a Timeline, a field or the metadata."""
    outer, name = export.outer, export.class_name
    if name == "EdGraphPin" and isinstance(outer, Export):
        return _is_script(outer)
    return bool(outer and outer.class_name == "EdGraph") if _NODE.fullmatch(name) else bool(_PARTS.fullmatch(name))


def _is_owner(export: Export) -> bool:
    return export.class_name.endswith(("Blueprint", "GeneratedClass")) and not export.flags & Export.DEFAULT_OBJECT


def _tag_form(package: Package, owner: str, tag: Tag) -> str:
    kind = re.sub(r"(?<!From)Property\b|\(/[^)]*\)", "", str(tag.type))
    if owner == "default":  # whatever the variable's name or enum
        return "default " + re.sub(r"(Byte|Enum)\([^)]*\)", r"named \1", kind)
    if package.version.ue4 < 500 and kind.startswith("Array(Struct"):
        kind = "Array(Struct)"
    if tag.type.name in ("ByteProperty", "EnumProperty") and isinstance(tag.value, str):
        kind = f"{tag.type.name.removesuffix('Property')} {tag.value}"
    is_common = _NODE.fullmatch(owner) and _OF_ANY_NODE.fullmatch(tag.name)
    return f"{'node' if is_common else owner}.{tag.name} {kind}"


def _owner_within(tag: Tag) -> str:
    return tag.type.type_name or _ELEMENTS.get(tag.name, tag.name)


def _pin_layout(package: Package) -> str:
    """A file without nodes may lack the custom versions by which Unreal would read the pins of a new one."""
    return f"pin layout {len(package.source.dialect.gates & _PIN_GATES)}"


def _value_forms(package: Package, owner: str, value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for each in value:
            yield from _value_forms(package, owner, each)
    elif isinstance(value, Properties) and owner.lower() not in BINARY_STRUCTS:
        for tag in value:
            yield _tag_form(package, owner, tag)
            yield from _value_forms(package, _owner_within(tag), tag.value)
    elif isinstance(value, PinType):
        yield _pin_layout(package)
        yield f"pin container {('none', 'array', 'set', 'map')[value.container]}"
        yield from (f"pin category {each.category.lower()}" for each in (value, value.value_type) if each)
    elif isinstance(value, Text) and value.history != Text().history:  # every release has an empty text
        yield f"text history {value.history}"
    elif isinstance(value, Opaque):
        yield f"undecoded data in {owner}"


def _variables(package: Package) -> set[str]:
    blueprints = package.exports_of(lambda name: name.endswith("Blueprint"))
    bodies = [each.body for each in blueprints]
    bodies += [package.source.read_properties(each) for each in blueprints if each.entry.size]
    return {record["VarName"].lower() for body in bodies for record in body.properties.get("NewVariables", ())}


def _open_tags(export: Export, properties: Properties) -> list[Tag]:
    """Those that an edit may change."""
    if export.flags & Export.DEFAULT_OBJECT:
        names = _variables(export.package)
        return [tag for tag in properties if tag.name.lower() in names]
    if _is_owner(export):
        return [tag for tag in properties if _LISTS.fullmatch(tag.name)]
    return properties.tags if _is_script(export) else []


def _kind_of(export: Export) -> str:
    if export.flags & Export.DEFAULT_OBJECT:
        return "default"
    return ("class" if export.class_name.endswith("Class") else "Blueprint") if _is_owner(export) else export.class_name


def forms_in(export: Export, body: Body) -> Iterator[str]:
    """Those of an export as it is stored, in the parts that an edit may change."""
    package, tail = export.package, body.tail
    yield from _value_forms(package, _kind_of(export), Properties(_open_tags(export, body.properties)))
    if _is_script(export):
        yield export.class_name + " with parameters" * (isinstance(tail, NodeTail) and tail.user_pins is not None)
    if _is_script(export) and isinstance(tail, NodeTail):
        yield _pin_layout(package)  # a node without pins still stores their count
        for pin in tail.pins:
            yield from _value_forms(package, "pin", [pin.type, pin.display_name, pin.default_text])
            yield from (f"pin flag {1 << bit}" for bit in range(6) if pin.flags >> bit & 1)
        yield from _value_forms(package, "pin", [each.type for each in tail.user_pins or ()])


def drop_later_tags(export: Export, properties: Properties) -> None:
    shown = _shown(export.package.version.engine)

    def drop(owner: str, value: Any) -> None:
        for record in value if isinstance(value, list) else [value]:
            for tag in list(record) if isinstance(record, Properties) else ():
                if _LATER_TAGS.fullmatch(form := _tag_form(export.package, owner, tag)) and form not in shown:
                    record.remove(tag.name)
                else:
                    drop(_owner_within(tag), tag.value)

    if _is_script(export) or _is_owner(export):
        drop(_kind_of(export), Properties(_open_tags(export, properties)) if _is_owner(export) else properties)


def unshown(package: Package, what: str) -> PackageError:
    message = f"Unreal {package.version} saved it, and no real file of that release shows how to write {what}."
    return PackageError("too_old", message)


def require_shown(changes: Changes) -> None:
    package, source = changes.package, changes.source
    if changes.version.custom != source.version.custom:
        raise unshown(package, "an object that needs another custom version")
    if any(isinstance(each.tail, Opaque) for each in package.exports_of("MetaData".__eq__)):
        raise unshown(package, "its metadata")
    # What belongs to a node may go with it: a breakpoint, a component's template, a curve's import data.
    stored = [source.read_properties(each).properties for each in changes.before if _is_owner(each)]
    owned = {it for each in stored for name in ("Breakpoints", "ComponentTemplates") for it in each.get(name, ())}
    removed = set(changes.removed)
    lost = (each for each in changes.removed if each not in owned and each.outer not in removed)
    for export in (*lost, *changes.added, *filter(_has_new_row, source.exports)):
        if not _is_script(export):
            raise unshown(package, f"this change to {export.name}, a {export.class_name}")
    shown = _shown(package.version.engine)
    for export in changes.now:
        body, before = export.whole_body, source.read_body(export) if export in changes.before else None
        if before and not _is_script(export) and _closed_parts(export, before) != _closed_parts(export, body):
            raise unshown(package, f"this change to {export.name}, a {export.class_name}")
        if new := set(forms_in(export, body)) - shown - set(forms_in(export, before) if before else ()):
            raise unshown(package, min(new, key=len))


def _has_new_row(export: Export) -> bool:
    entry, refs = export.entry, export.package.source.refs
    stored = entry.name, entry.flags, refs[entry.outer_index], refs[entry.class_index], refs[entry.super_index]
    return stored != (export.name, export.flags, export.outer, export.cls, export.super)


def _closed_parts(export: Export, body: Body) -> list[Any]:
    may_change, tail = _open_tags(export, body.properties), body.tail
    # A class lists its fields and functions, and those have gone through the gate themselves.
    rest = (tail.super, tail.flags, tail.interfaces) if isinstance(tail, ClassTail) else tail
    return [[tag for tag in body.properties if tag not in may_change], rest]
