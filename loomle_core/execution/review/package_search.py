"""Finding a text in what people authored in one package, and saying how to open each place.

The package's bytes tell which objects can hold the text. Only those are decoded, and the plugins' describers say what
they are.
"""

import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, cast

from loomle_core.contract.domain import Domain, OpenTarget
from loomle_core.contract.identities import Identities
from loomle_core.diff.description import DESCRIBERS, Description, Item
from loomle_core.objects.target import ObjectTarget
from loomle_core.package import Export, Import, Package, PackageError, Pin, PinType, Properties, SoftPath, Tag, Text
from loomle_core.package.walk import parts_of
from loomle_core.project.index.words import ascii_words_in, words_of
from loomle_core.project.workspace import Workspace
from loomle_core.sal.diagnostics import SalError
from loomle_core.sal.model import StableRef, Target

_MOST_PATTERNS = 32
_LONGEST_EXCERPT = 120
_READS_OF_A_WHOLE = ("summary", "parameters", "target")
_FIRST_STEP_END = re.compile(r"[.\[]")
_SEPARATORS = re.compile(r"[ _]")

_Found = Iterator[tuple[str, str, str, bool]]
"""Matches without their item."""


class Hit(NamedTuple):
    package: str
    """Or the path of a text file."""
    kind: str
    name: str
    field: str
    """The path of the value that holds the text. Empty if the object's name does."""
    text: str
    target: Target
    query: str
    """What reads the object, in that Target."""


class Wanted:
    """A text in any letter case. A text of several words also finds them as a name: `Print String`, `PrintString`."""

    def __init__(self, text: str) -> None:
        self.text = text.casefold()
        self.words = words_of(text)
        self._as_name = _SEPARATORS.sub("", self.text) if " " in text.strip() else ""
        self._phrase = self._as_name.encode() if self._as_name.isascii() and self._as_name.isalpha() else b""

    def may_be_in(self, data: bytes) -> bool:
        """Several plain words must stand together. Each alone may be in very many packages."""
        return not self._phrase or self._phrase in data.translate(None, b"\0 _").lower()

    def is_in(self, text: str) -> bool:
        text = text.casefold()
        return self.text in text or bool(self._as_name and self._as_name in text.replace("_", ""))

    def is_name_of(self, field: str) -> bool:
        """A property's name counts only as a whole: `Name` is part of very many."""
        return field.casefold() in (self.text, self._as_name or self.text)

    def excerpt(self, text: str) -> str:
        """The part of a long text around the match."""
        start = max(0, min(text.casefold().find(self.text) - _LONGEST_EXCERPT // 3, len(text) - _LONGEST_EXCERPT))
        end = start + _LONGEST_EXCERPT
        return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))


class Match(NamedTuple):
    item: Item
    """Never a part."""
    field: str
    text: str
    matched: str
    """What was compared: mostly `text`, but for a class only its name."""
    is_name: bool = False
    """A property's name was compared, and `text` is its value."""


class PackageSearch:
    def __init__(self, workspace: Workspace, package: Package, wanted: Wanted) -> None:
        self._workspace, self._package, self._wanted = workspace, package, wanted
        self._likely = _likely_exports(package, wanted)
        self._description = Description(workspace, package, set(self._likely))
        self._identities: dict[OpenTarget, Identities] = {}

    def hits(self) -> Iterator[Hit]:
        found: dict[Item, Match] = {}
        for match in self.matches():
            found.setdefault(match.item, match)
        for item, field, text, *_ in found.values():
            target, query = self.place_of(item, field)
            yield Hit(self._package.name, item.kind, item.label, field, self._wanted.excerpt(text), target, query)

    def matches(self) -> Iterator[Match]:
        """With the best for each item first."""
        if not self._likely:
            return
        self._describe()
        for item, field, text, matched, is_name in sorted(self._matches(), key=lambda match: match[0].is_part):
            while item.is_part and item.parent:
                item, field = item.parent, _joined(item.label, field)
            yield Match(item, field, text, matched, is_name)

    def _describe(self) -> None:
        description, root = self._description, self._description.root
        for describer in self._workspace.extensions(DESCRIBERS):
            # What a describer cannot read, such as the graphs of a very old file, is still searched as plain objects.
            with suppress(PackageError):
                describer(description)
        if root.kind == "asset" and not root.children:
            for opened in self._opened:
                for view in opened.objects() if isinstance(opened, ObjectTarget) else ():
                    item = Item(view.sal_tag or view.noun.lower(), view.name, view.id)
                    item.export, item.values = (
                        (view.raw, {}) if isinstance(view.raw, Export) else (None, {"": view.raw})
                    )
                    description.add(root, item)

    def _matches(self) -> Iterator[tuple[Item, str, str, str, bool]]:
        description, is_in = self._description, self._wanted.is_in
        seen: set[int] = set()
        for item, _ in description.root.walk():
            if not item.is_titled and is_in(item.label):
                yield item, "", item.label, item.label, False
            for name, value in item.values.items():
                if name in item.place_values:  # numbers, which a describer has written out
                    continue
                for found in self._in_value(value, name, set(), is_named=True):
                    yield item, *found
                if not isinstance(value, str | int | float | Import | SoftPath | None):
                    seen.add(id(value))
        for export in self._likely:
            if export not in description.dismissed and export.class_name != "MetaData":
                item, steps = self._item_holding(export)
                with suppress(PackageError):  # it has a format of its own
                    for found in self._in_export(export, steps, seen):
                        yield item, *found

    def _item_holding(self, export: Export) -> tuple[Item, str]:
        steps, outer = "", cast(Any, export)
        while isinstance(outer, Export) and outer not in self._description.items:
            steps, outer = _joined(outer.name, steps), outer.outer
        return self._description.items.get(outer, self._description.root), steps

    def _in_export(self, export: Export, above: str, seen: set[int]) -> _Found:
        item, omitted = self._description.items.get(export), self._description.omitted.get(export, ())
        tags = [tag for tag in export.properties if tag.name not in omitted]
        yield from self._in_value(tags, above, seen)
        if "pins" not in omitted and not (item and item.export is None):
            yield from self._in_value(export.tail, above, seen)
        if not isinstance(export.cls, Export) and self._wanted.is_in(export.class_name):
            yield _joined(above, "(class)"), export.class_path, export.class_name, False

    def _in_value(self, value: Any, field: str, seen: set[int], is_named: bool = False) -> _Found:
        """The strings, names, texts and paths in a value that match, and the properties whose names do."""
        kind: type = type(value)
        if id(value) in seen:
            return
        if isinstance(value, str | SoftPath) or kind is Import:
            if self._wanted.is_in(text := value.path if kind is Import else str(value)) and text != "None":
                yield field, text, text, False
        elif kind is Tag:
            field = field if is_named else _joined(field, value.name)
            yield from self._in_value(value.value, field, seen)
            if self._wanted.is_name_of(value.name):
                shown_value = str(value.value) if isinstance(value.value, str | int | float | Text) else ""
                yield field, shown_value, value.name, True
        elif kind is Properties:
            yield from self._in_value(value.tags, field, seen)
        elif kind is list or kind is tuple:
            for at, each in enumerate(value):
                yield from self._in_value(each, field if type(each) is Tag else f"{field}[{at}]", seen)
        elif kind is dict:
            for key, each in value.items():
                yield from self._in_value(each, _joined(field, str(key)), seen, is_named=True)
        elif kind is Text:
            shown = value.source, value.table, value.table and value.key, value.format, value.arguments
            for each in shown:
                yield from self._in_value(each, field, seen)
        elif kind is PinType:
            yield from self._in_value(value.subcategory_object, field, seen)
        else:
            parts = ("name", "default_value", "default_object", "default_text") if kind is Pin else parts_of(kind)
            for part in parts:
                yield from self._in_value(getattr(value, part), _joined(field, part), seen)

    @cached_property
    def _opened(self) -> list[OpenTarget]:
        """The asset in each Domain that takes it. One that takes any asset comes last."""
        asset, found = self._package.asset, []
        domains = cast(Iterable[Domain], self._workspace.domains.values())
        for domain in sorted(domains, key=lambda each: each.opens("")):
            if asset and not asset.outer and domain.opens(asset.class_path) and domain.target.fields:
                with suppress(SalError, PackageError, KeyError):
                    found.append(self._open(Target(domain.name, {domain.target.fields[0]: asset.path})))
        return found

    def _open(self, target: Target) -> OpenTarget:
        return cast(Domain, self._workspace.domains[target.domain]).open(self._workspace, target)

    def place_of(self, item: Item, field: str) -> tuple[Target, str]:
        """The item, or the nearest above it that can be read alone."""
        each: Item | None = item
        name = _FIRST_STEP_END.split(field, 1)[0]
        while each:
            if each.opened_by and (place := each.opened_by(name))[0].domain in self._workspace.domains:
                return place
            if each.id and (by_id := self._place_by_id(each.id)):
                return by_id
            each = each.parent
        return self._place_of_whole

    def _place_by_id(self, id: str) -> tuple[Target, str] | None:
        for opened in self._opened:
            with suppress(SalError):
                self._identities.setdefault(opened, Identities(opened)).resolve(StableRef((id,)))
                return opened.target, f"@{id}"
        return None

    @cached_property
    def _place_of_whole(self) -> tuple[Target, str]:
        top = self._package.asset or self._package.exports[0]
        for opened in self._opened:
            queries = {each.name for each in self._workspace.declarations(opened.target.domain).queries}
            if known := [name for name in _READS_OF_A_WHOLE if name in queries]:
                return opened.target, known[0]
        owner: Any = top  # what a map keeps in a file of its own lies inside that map
        while owner.outer and owner.outer.outer:
            owner = owner.outer
        return Target("asset", {"path": owner.path, "type": owner.class_path}), "target"


def _joined(above: str, name: str) -> str:
    return f"{above}.{name}" if above and name else above or name


def _likely_exports(package: Package, wanted: Wanted) -> list[Export]:
    """Those whose bytes hold the text's longest word, or the index of a name, import or path that holds it."""
    word, source = max(filter(bytes.isascii, wanted.words), key=len, default=b""), package.source
    text = word.decode()

    def holds(name: str) -> bool:
        return text in name.lower().replace("_", "")

    named = [at for at, name in enumerate(source.name_entries) if holds(name)]
    if named:
        named += [-at for at, each in enumerate(source.imports, 1) if holds(each.path)]
    named += [at for at, path in enumerate(source.soft_paths) if holds(str(path))]
    if not word or len(named) > _MOST_PATTERNS:
        return list(package.exports)
    patterns = [struct.pack("<i", index) for index in named]

    def is_likely(export: Export) -> bool:
        raw = package.stored_bytes(export)
        in_names = named and (holds(export.name) or holds(export.class_name))
        return bool(in_names or any(pattern in raw for pattern in patterns) or word in ascii_words_in(raw))

    return list(filter(is_likely, package.exports))
