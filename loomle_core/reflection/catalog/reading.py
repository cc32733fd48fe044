"""Catalog text to Facts."""

import json
import re
from functools import lru_cache

from ...package import Guid, Release
from ...package.versions import release_of
from ..flags import CLASS, CPF, FUNC, bits_of
from ..model import Definition, Direction, EnumEntry, Function, Kind, Origin, Parameter, Property, Subobject
from ..types import CONTAINERS, PROPERTY_CLASSES, SIGNATURE_SUFFIX, UNKNOWN_TYPE, Type
from .facts import FUNCTION_WORDS, SEVERAL, WRAPPER_WORDS, Default, Fact, Item

Attributes = dict[str, str]

_STRING = r'"(?:[^"\\]|\\.)*"'
_NAME = re.compile(rf"\s*({_STRING}|[\w./]+(?::\w+(?=[(>]))?)")
_TYPE_NAME = re.compile(rf"\s*({_STRING}|[\w./:]+)")
_PATH = re.compile(r"\s*([^\s=]+)")
_ATTRIBUTE = re.compile(rf"\s*([\w.]+)(?:=({_STRING}|[^\s\]]*))?")
_ATTRIBUTES = re.compile(rf"\s*\[((?:\s*[\w.]++(?:=(?:{_STRING}|[^\s\]]*+))?)*+)")
_MODIFIER = re.compile(r'\s*(out|inout|return|const|ref) (?=[\w"])')
_KINDS: dict[str, Kind] = {kind: kind for kind in ("class", "interface", "struct", "enum", "delegate")}
_DIRECTIONS: dict[str, Direction] = {"out": "out", "inout": "inout", "return": "return"}
_PLAIN_TYPES = {*PROPERTY_CLASSES, "exec", "wildcard", "unknown"}


_CLASS_FLAGS, _FUNCTION_FLAGS = bits_of(CLASS), bits_of(FUNC)
_PROPERTY_FLAGS = bits_of(CPF) | {
    "edit": CPF.Edit,
    "editdefaults": CPF.Edit | CPF.DisableEditOnInstance,
    "editinstance": CPF.Edit | CPF.DisableEditOnTemplate,
    "visible": CPF.Edit | CPF.EditConst,
    "rw": CPF.BlueprintVisible,
    "ro": CPF.BlueprintVisible | CPF.BlueprintReadOnly,
}


def full_path(name: str) -> str:
    """`Engine.Actor` in full. A bare name stays bare."""
    return f"/Script/{name}" if "." in name and not name.startswith("/") else name


def type_path(module: str, kind: str, name: str) -> str:
    return f"{module}.{name}{SIGNATURE_SUFFIX if kind == 'delegate' else ''}"


def _unquoted(text: str) -> str:
    if not text.startswith('"'):
        return text
    return text[1:-1] if "\\" not in text and text.count('"') == 2 else str(json.loads(text))


class _Cursor:
    def __init__(self, line: str) -> None:
        self.rest = line

    def take(self, mark: str) -> bool:
        rest = self.rest.lstrip()
        if found := rest.startswith(mark):
            self.rest = rest[len(mark) :]
        return found

    def expect(self, mark: str) -> None:
        if not self.take(mark):
            raise ValueError(f"expected {mark} before {self.rest[:20]!r}")

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.rest):
            self.rest = self.rest[found.end() :]
        return found

    def name(self, pattern: re.Pattern[str] = _NAME) -> str:
        if not (found := self.match(pattern)):
            raise ValueError(f"expected a name before {self.rest[:20]!r}")
        return _unquoted(found[1])

    def attributes(self) -> Attributes:
        if not (found := self.match(_ATTRIBUTES)):
            return {}
        self.expect("]")
        return {word: _unquoted(value) for word, value in _ATTRIBUTE.findall(found[1])}

    def value(self) -> str | None:
        if not self.take("="):
            return None
        value, self.rest = self.rest.strip(), ""
        return value

    def type(self) -> Type:
        word = self.name(_TYPE_NAME)
        if self.take("*"):
            return Type("object", full_path(word))
        kind = WRAPPER_WORDS.get(word, word)
        if kind not in _PLAIN_TYPES:
            if word.islower():
                raise ValueError(f"{word} is not a type")
            return Type("struct", full_path(word))
        target, inner = "", []
        if self.take("<"):
            if kind in CONTAINERS:
                inner.append(self.type())
            else:
                target = full_path(self.name(_TYPE_NAME))
            if self.take(","):
                inner.append(self.type())
            self.expect(">")
        if kind in CONTAINERS and len(inner) != 1 + (kind == "map"):
            raise ValueError(f"{kind} has the wrong number of types")
        if target and kind.endswith("delegate"):
            target = target.removesuffix(SIGNATURE_SUFFIX) + SIGNATURE_SUFFIX
        return Type(kind, target, tuple(inner), kind != word)

    def parameters(self) -> tuple[Parameter, ...]:
        found: list[Parameter] = []
        while not self.take(")"):
            if found:
                self.expect(",")
            words = [word[1] for word in iter(lambda: self.match(_MODIFIER), None)]
            name = self.name()
            self.expect(":")
            kind, default = self.type(), self.name() if self.take("=") else None
            direction = _DIRECTIONS.get(words[0], "in") if words else "in"
            meta = self.attributes()
            hidden, advanced = _has(meta, "hidden"), _has(meta, "advanced")
            by_reference = "ref" in words or direction == "inout"
            found.append(
                Parameter(name, kind, direction, default, "const" in words, by_reference, hidden, advanced, _meta(meta))
            )
        if self.take("->"):
            found.append(Parameter("ReturnValue", self.type(), "return"))
        return tuple(found)


def _has(attributes: Attributes, word: str) -> bool:
    return attributes.pop(word, None) is not None


def _flags(attributes: Attributes, family: dict[str, int]) -> int:
    flags = 0
    for word in [word for word, value in attributes.items() if word in family and not value]:
        flags |= family[word]
        del attributes[word]
    return flags


def _meta(attributes: Attributes) -> Attributes:
    """Read as metadata the attributes that are left after the known ones."""
    if unknown := [word for word in attributes if word[0].islower()]:
        raise ValueError(f"{unknown[0]} is not an attribute of this kind of line")
    return attributes


class _Block:
    """A type's line and the members below it."""

    def __init__(self, module: str, origin: Origin) -> None:
        self.module, self.origin = module, origin
        self.facts: list[Fact] = []
        self.shared: Attributes = {}
        self.subobject, self.subobject_depth = "", 0
        self.next_value: int | None = 0

    def read(self, line: str) -> None:
        cursor = _Cursor(line)
        word, depth = cursor.name(), len(line) - len(line.lstrip())
        if depth <= self.subobject_depth:
            self.subobject = ""
        if not depth and word in _KINDS:
            self._heading(_KINDS[word], cursor)
        elif word == "with":
            self.shared = cursor.attributes()
        elif word in FUNCTION_WORDS:
            self._function(word, cursor)
        elif word == "prop":
            self._property(cursor)
        elif word == "default":
            name, limits = cursor.name(_PATH), _limits(cursor.attributes())
            cursor.expect("=")
            self._add(Default(name, cursor.rest.strip(), self.subobject), limits)
            return
        elif word == "sub":
            self._subobject(cursor)
            self.subobject_depth = depth
        elif word in ("entry", "entries"):
            self._entries(word, cursor)
        else:
            raise ValueError(f"a line cannot start with {word}")
        if cursor.rest.strip():
            raise ValueError(f"unexpected {cursor.rest.strip()[:20]!r}")

    def _add(self, item: Item, limits: Fact, is_addition: bool = False) -> None:
        self.facts.append(Fact(item, limits.since, limits.until, limits.seen, is_addition))

    def _with_shared(self, cursor: _Cursor, family: dict[str, int], other: dict[str, int]) -> Attributes:
        fitting = {word: value for word, value in self.shared.items() if word in family or word not in other}
        return fitting | cursor.attributes()

    def _heading(self, kind: Kind, cursor: _Cursor) -> None:
        name = cursor.name()
        item = Definition(type_path(self.module, kind, name), kind, self.origin)
        parameters = cursor.parameters() if cursor.take("(") else None
        item.parent = full_path(cursor.name()) if cursor.take(":") else None
        words = cursor.attributes()
        limits = _limits(words)
        item.declared, item.complete = _has(words, "declared"), _has(words, "complete")
        item.constructor_known, item.config = _has(words, "constructor_known"), words.pop("config", None)
        item.interfaces = tuple(map(full_path, words.pop("implements", "").replace(",", " ").split()))
        item.scoped = True if _has(words, "scoped") else False if _has(words, "unscoped") else None
        flags = _flags(words, _CLASS_FLAGS if parameters is None else _FUNCTION_FLAGS)
        self._add(item, limits)
        if parameters is None:
            item.flags, item.meta = flags | (CLASS.Interface if kind == "interface" else 0), _meta(words)
        else:
            signature = Function(item.name, self.origin, parameters, flags | FUNC.Delegate, _meta(words), item.declared)
            self._add(signature, limits)

    def _function(self, word: str, cursor: _Cursor) -> None:
        item = Function(cursor.name(), self.origin, role=word if word in ("macro", "async") else "")
        if has_signature := cursor.take("("):
            item.parameters = cursor.parameters()
        words = self._with_shared(cursor, _FUNCTION_FLAGS, _PROPERTY_FLAGS)
        limits, item.declared = _limits(words), _has(words, "declared")
        item.guid = Guid.parse(words.pop("guid")) if "guid" in words else None
        item.flags = _flags(words, _FUNCTION_FLAGS) | (FUNCTION_WORDS[word] if has_signature or word != "func" else 0)
        item.meta = _meta(words)
        self._add(item, limits, not has_signature)

    def _property(self, cursor: _Cursor) -> None:
        item = Property(cursor.name(), UNKNOWN_TYPE, self.origin)
        if has_type := cursor.take(":"):
            item.type = cursor.type()
        words = self._with_shared(cursor, _PROPERTY_FLAGS, _FUNCTION_FLAGS)
        limits, item.declared, item.size = _limits(words), _has(words, "declared"), int(words.pop("size", 1))
        # No flag tells a property that is known to be writable from one that has only been seen read.
        access = {"BlueprintReadWrite": ""} if "rw" in words else {}
        item.flags, item.meta = _flags(words, _PROPERTY_FLAGS), _meta(words) | access
        self._add(item, limits, not has_type)
        if (value := cursor.value()) is not None:
            self._add(Default(item.name, value), limits)

    def _subobject(self, cursor: _Cursor) -> None:
        self.subobject = cursor.name()
        cursor.expect(":")
        item = Subobject(self.subobject, full_path(cursor.name()), self.origin)
        words = cursor.attributes()
        item.property, item.socket = words.pop("property", ""), words.pop("socket", "")
        item.is_root = _has(words, "root")
        item.attach_parent = words.pop("attach", "" if item.is_root else None)
        self._add(item, _limits(words))
        _meta(words)

    def _entries(self, word: str, cursor: _Cursor) -> None:
        names = [cursor.name()] if word == "entry" else [found[1] for found in iter(lambda: cursor.match(_NAME), None)]
        words = cursor.attributes()
        limits, label, hidden = _limits(words), words.pop("label", ""), _has(words, "hidden")
        _meta(words)
        if word == "entry":
            self.next_value = None if (value := cursor.value()) is None else int(value, 0)
        for name in names:
            self._add(EnumEntry(name, self.next_value, label, hidden, limits.since), limits)
            self.next_value = None if self.next_value is None else self.next_value + 1


def _limits(attributes: Attributes) -> Fact:
    """Remove and return the attributes that say in which releases a line holds."""
    return _parsed_limits(attributes.pop("since", ""), attributes.pop("until", ""), attributes.pop("seen", ""))


@lru_cache(maxsize=4096)
def _parsed_limits(since: str, until: str, seen: str) -> Fact:
    first, last = (release_of(text) if text else None for text in (since, until))
    return Fact(Default("", ""), first, last, dict(map(_sighting, filter(None, seen.split(",")))))


@lru_cache(maxsize=4096)
def _sighting(text: str) -> tuple[Release, int]:
    at, _, by = text.partition("@")
    return release_of(at), int(by or SEVERAL)


def read_block(text: str, module: str, origin: Origin, problems: list[str]) -> list[Fact]:
    """The facts of one type's line and its members. A bad line is skipped, and described in `problems`."""
    block = _Block(module, origin)
    for line in text.split("\n"):
        try:
            if line.strip() and not line.lstrip().startswith("#"):
                block.read(line)
        except ValueError as error:
            problems.append(f"{error}, in: {line.strip()}")
    return block.facts
