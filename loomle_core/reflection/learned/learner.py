"""Everything that one package shows about native types."""

import re
from contextlib import suppress

from ...package import Export, Package, PackageError, StructTail
from ..catalog.facts import Fact
from ..catalog.printing import block_text
from .nodes import NodeReader
from .observations import ObservationLog, imported_kind, is_native, path_of
from .tags import TagReader

_BOOKKEEPING = re.compile(
    r"(EdGraph|AnimGraph|AnimState|Animation|MovieScene|RigVM|MetaData|BehaviorTreeGraph|EnvironmentQueryGraph).*"
    r"|.*(Function|Property|Blueprint|GeneratedClass|Binding|ThumbnailInfo|ImportData)"
)
_ODD_VALUES = (PackageError, TypeError, AttributeError, LookupError, RecursionError)


def learn(package: Package) -> list[list[Fact]]:
    """The package's observations. An object that does not decode, or holds values of odd types, teaches nothing.

    Of a map, only the Level Blueprint's nodes are read.
    """
    log = ObservationLog()
    nodes, tags = NodeReader(package, log), TagReader(package, log)
    for item in package.imports:
        if (kind := imported_kind(item)) and is_native(item):
            log.note(item.path, kind)
    is_map = package.asset and package.asset.class_name == "World"
    for export in package.exports_of(lambda name: name.startswith("K2Node_")) if is_map else package.exports:
        name = export.class_name
        with suppress(*_ODD_VALUES):
            if name.startswith("K2Node_"):
                nodes.read(export)
            elif export.flags & Export.DEFAULT_OBJECT:
                tags.read_defaults(export)
            elif name == "UserDefinedStruct" and isinstance(export.tail, StructTail):
                tags.read_values(export.tail.defaults or ())
            elif name.endswith("Blueprint"):
                for each in export.properties.get("ImplementedInterfaces", ()):
                    if is_native(interface := each.get("Interface")):
                        log.note(interface.path, "interface")
            elif is_native(export.cls) and not _BOOKKEEPING.fullmatch(name):
                tags.read(export)
    return log.observations


def learn_as_text(package: Package) -> dict[str, str]:
    """By type path, each distinct observation in the catalog's format, with blank lines between them."""
    blocks: dict[str, dict[str, None]] = {}
    for facts in learn(package):
        blocks.setdefault(path_of(facts), {})[block_text(facts)] = None
    return {path: "\n".join(texts) for path, texts in blocks.items()}
