"""The words of a saved Blueprint's members, read without decoding it, so that a search can tell which ones to open.

A digest may say too much, but leaves out no member that `read_class` gives, overrides aside.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from ..names import squeeze
from ..package.objects import ExportEntry, Import
from ..package.skim import Skim
from ..text import storable

_UNNAMED_LAYOUT = re.compile(r"(CanvasPanel|Overlay|(Horizontal|Vertical|Size|Scale)Box|TextBlock|Border|Spacer)_\d+")
_NAME, _TEXT, _STRING = "NameProperty", "TextProperty", "StrProperty"
_OBJECT, _BOOL, _ARRAY = "ObjectProperty", "BoolProperty", "ArrayProperty"


@dataclass(frozen=True, slots=True)
class Digest:
    VARIABLE: ClassVar[str] = "v"
    DISPATCHER: ClassVar[str] = "d"
    FUNCTION: ClassVar[str] = "f"

    members: str = ""
    """A line for each: its kind, then its squeezed name, display name, category and keywords, between tabs."""
    nodes: str = ""
    """A line for each class of node. An async node's has a tab and its factory function."""


def digest_of(skim: Skim) -> Digest:
    lines = (
        kind + "\t".join(texts[:2] + [each for each in texts[2:] if each != "Default"])
        for kind, *texts in _members(skim)
    )
    return Digest(storable(squeeze("\n".join(line.replace("\n", "") for line in lines))), storable(_nodes(skim)))


def _members(skim: Skim) -> Iterator[list[str]]:
    classes = skim.by_class
    for class_name, entries in classes.items():
        if class_name.endswith("Blueprint"):
            for entry in entries:
                yield from _variables(skim, entry)
    for entry in classes.get("SCS_Node", ()):
        found = skim.values(entry, InternalVariableName=_NAME, VariableName=_NAME, CategoryName=_TEXT)
        names = [str(value) for name, value in found if name != "CategoryName"]
        yield [Digest.VARIABLE, *[*names, "", ""][:2], *(str(value) for name, value in found if name == "CategoryName")]
    for entry in classes.get("TimelineTemplate", ()):
        names = [str(value) for _, value in skim.values(entry, VariableName=_NAME)]
        yield [Digest.VARIABLE, entry.name.removesuffix("_Template"), *names]
    for entry in classes.get("WidgetAnimation", ()):
        yield [Digest.VARIABLE, entry.name, "", "Animations"]
    if "WidgetTree" in classes:
        yield from _widgets(skim)
    for class_name in ("K2Node_FunctionEntry", "K2Node_CustomEvent", "K2Node_Tunnel"):
        for entry in classes.get(class_name, ()):
            yield from _function(skim, entry, class_name)


def _variables(skim: Skim, blueprint: ExportEntry) -> list[list[str]]:
    tags = skim.values(blueprint, VarName=_NAME, FriendlyName=_STRING, Category=_TEXT, DelegateSignatureGraphs=_ARRAY)
    lists = (value for name, value in tags if name == "DelegateSignatureGraphs" and isinstance(value, list))
    dispatchers = {graph.name for graphs in lists for graph in graphs if isinstance(graph, ExportEntry)}
    found: list[list[str]] = []
    for name, value in tags:
        if name == "VarName":
            found.append([Digest.DISPATCHER if str(value) in dispatchers else Digest.VARIABLE, str(value)])
        elif found and name != "DelegateSignatureGraphs":
            found[-1].append(str(value))
    return found


def _widgets(skim: Skim) -> Iterator[list[str]]:
    """Those that may be variables."""
    authored: list[ExportEntry] = []
    compiled, fields = set(), b""
    for tree in skim.by_class["WidgetTree"]:
        inside = [entry for entry in skim.exports if skim.object(entry.outer_index) is tree]
        owner: Any = skim.object(tree.outer_index)
        if isinstance(owner, ExportEntry) and owner.name.endswith("_C") and owner.super_index:
            compiled = {entry.name for entry in inside if not skim.values(entry, bIsVariable=_BOOL)}
            fields = skim.bytes_of(owner)
        else:
            authored += inside
    for entry in authored:
        tags = dict(skim.values(entry, bIsVariable=_BOOL, CategoryName=_STRING))
        has_field = (stored := skim.stored_name(entry.name)) is not None and stored in fields
        # One that a C++ parent binds has no field of its own, but has a name that somebody chose.
        is_layout = not has_field and entry.name in compiled and _UNNAMED_LAYOUT.fullmatch(entry.name)
        if tags.get("bIsVariable", not is_layout):
            yield [Digest.VARIABLE, entry.name, "", str(tags.get("CategoryName", ""))]


def _function(skim: Skim, node: ExportEntry, class_name: str) -> Iterator[list[str]]:
    texts = {"Category": _TEXT, "Keywords": _TEXT, "CompactNodeTitle": _TEXT}
    if class_name == "K2Node_CustomEvent":
        tags = dict(skim.values(node, CustomFunctionName=_NAME, **texts))
        yield [Digest.FUNCTION, str(tags.pop("CustomFunctionName", "")), "", *map(str, tags.values())]
    elif graph := skim.object(node.outer_index):
        found = skim.values(node, MemberParent=_OBJECT, SignatureClass=_OBJECT, bIsEditable=_BOOL, **texts)
        tags = dict(found)
        is_override = isinstance(tags.get("MemberParent") or tags.get("SignatureClass"), Import)
        if not is_override or tags.get("bIsEditable"):
            yield [Digest.FUNCTION, graph.name, "", *(str(value) for name, value in found if name in texts)]


def _nodes(skim: Skim) -> str:
    found: dict[str, None] = {}
    for class_name, entries in skim.by_class.items():
        if "K2Node" in class_name and ("Async" in class_name or "Latent" in class_name):
            for entry in entries:
                factories = (str(value) for _, value in skim.values(entry, ProxyFactoryFunctionName=_NAME))
                found[f"{class_name}\t{next(factories, '')}"] = None
        elif "K2Node" in class_name:
            found[class_name] = None
    return "\n".join(found)
