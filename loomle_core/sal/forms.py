"""Form rules: one line of a grammar fragment describes an operation or verb for both directions.

A rule is multiplied out into its spellings, flat runs of words and slots. The parser gets one Lark alternative for
each spelling, and the printer takes the first spelling whose slots are the form's keys.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from loomle_core.sal.diagnostics import SalError, did_you_mean
from loomle_core.sal.model import Form
from loomle_core.sal.scope import Scope
from loomle_core.sal.slots import ABSENT, SLOT_TYPES, SlotType
from loomle_core.sal.words import is_identifier

Role = Literal["operation", "verb"]

CORE = "loomle-core"
CLAUSE_WORDS = ("where", "with", "order", "page")
MAX_SPELLINGS = 256

_HEAD = re.compile(r"(operation|verb)\s+([a-z][a-z0-9_]*)\s*:(.*)", re.DOTALL)
_PIECE = re.compile(r'"[^"]*"|[\w.]+\s*=|\w+|\S')
_PUNCTUATION = ("->", "/", "=", ",", ":")
_ARGUMENTS, _OUTPUTS = SLOT_TYPES["arguments"], SLOT_TYPES["outputs"]


class Fragment(NamedTuple):
    """The text of a plugin's grammar.lark."""

    plugin: str
    text: str


class Usage(NamedTuple):
    kind: str
    role: Role
    usage: str
    plugin: str


class Item(NamedTuple):
    """A fixed word or a slot. A word with a key is stored under it; `a.b` is the key `b` in the map `a`."""

    key: str | None
    word: str = ""
    slot: SlotType | None = None


Spelling = tuple[Item, ...]


@dataclass(frozen=True, slots=True)
class Rule:
    kind: str
    role: Role
    usage: str
    plugin: str
    spellings: tuple[Spelling, ...]
    # An optional `outputs` slot reads as an empty list, not as a missing key.
    lists: frozenset[str]

    @property
    def first_words(self) -> set[str]:
        return {spelling[0].word for spelling in self.spellings} - {""}

    def read(self, spelling: Spelling, scope: Scope, parts: Sequence[Any]) -> Form:
        fields: dict[str, Any] = {}
        for (key, word, slot), part in zip(spelling, parts, strict=True):
            if key and (value := slot.read(scope, part) if slot else word) is not ABSENT:
                outer, _, inner = key.rpartition(".")
                (fields.setdefault(outer, {}) if outer else fields)[inner] = value
        for key in self.lists:
            fields.setdefault(key, [])
        return Form(self.kind, fields, scope.line.span())

    def write(self, form: Form) -> str | None:
        """The canonical text of `form`, or None when this rule cannot spell it."""
        for spelling in self.spellings:
            keyed = {item.key: item for item in spelling if item.key}
            values = dict(self._flatten(form, keyed))
            if values.keys() == keyed.keys() and all(
                isinstance(values[key], item.slot.holds) if item.slot else values[key] == item.word
                for key, item in keyed.items()
            ):
                texts = [item.slot.write(values[item.key or ""]) if item.slot else item.word for item in spelling]
                return "".join(_gap(item) + text for item, text in zip(spelling, texts, strict=True))[1:]
        return None

    def _flatten(self, form: Form, keyed: dict[str, Item]) -> Iterator[tuple[str, Any]]:
        for key, value in form.fields.items():
            if key not in keyed and isinstance(value, dict) and value:
                yield from ((f"{key}.{inner}", item) for inner, item in value.items())
            elif value or key not in self.lists:
                yield key, value


def _gap(item: Item) -> str:
    return "" if item.slot is _ARGUMENTS or item.word in (",", ":") else " "


def broken_fragment(plugin: str, reason: str) -> SalError:
    message = f"The grammar of the plugin {plugin} is broken: {reason}"
    return SalError("runtime.invalid_grammar", message, suggestion=f"Update or uninstall {plugin}.")


def read_rules(fragment: Fragment) -> list[Rule]:
    text = re.sub(r"//.*", "", fragment.text.removeprefix("\ufeff"))
    rules = []
    for source in filter(None, map(str.strip, re.split(r"\n(?=\S|\s*+(?:operation|verb)\s+\w+\s*:)", text))):
        try:
            rules.append(_rule(source, fragment.plugin))
        except ValueError as fault:
            raise broken_fragment(fragment.plugin, f"{fault}, in `{' '.join(source.split())}`.") from None
    return rules


def _rule(source: str, plugin: str) -> Rule:
    if not (head := _HEAD.fullmatch(source)):
        raise ValueError("expected `operation <kind>: ...` or `verb <kind>: ...`")
    spellings, usage = _choices(_PIECE.findall(head[3])[::-1], "", None)
    role: Role = "verb" if head[1] == "verb" else "operation"
    for spelling in spellings:
        keys = [item.key for item in spelling if item.key]
        if "kind" in keys:
            raise ValueError("`kind` is not a free key")
        if len(set(keys)) < len(keys) or any(key.rpartition(".")[0] in keys for key in keys):
            raise ValueError("a key is used twice")
        if plugin != CORE and not (spelling and is_identifier(spelling[0].word)):
            raise ValueError("a form must start with a word")
        if role == "operation" and spelling[0].word in CLAUSE_WORDS:
            raise ValueError(f"`{spelling[0].word}` starts a clause")
    lists = frozenset(item.key for spelling in spellings for item in spelling if item.key and item.slot is _OUTPUTS)
    return Rule(head[2], role, usage, plugin, tuple(dict.fromkeys(spellings)), lists)


def _choices(pieces: list[str], closer: str, key: str | None) -> tuple[list[Spelling], str]:
    """Read `a b | c` up to `closer`, popping from `pieces`. Gives its spellings and its usage text."""
    done: list[Spelling] = []
    usages: list[str] = []
    run: list[Spelling] = [()]
    usage = ""
    while True:
        piece = pieces.pop() if pieces else ""
        if piece in ("|", closer):
            if not usage:
                raise ValueError("a choice is empty")
            done, usages, run, usage = done + run, [*usages, usage.lstrip()], [()], ""
            if piece == closer:
                return done, (" | " if any(" " in text for text in usages) else "|").join(usages)
        else:
            options, text = _atom(piece, pieces, key)
            run = [before + option for before in run for option in options]
            usage += (_gap(options[0][0]) if options[0] else " ") + text
            if len(done) + len(run) > MAX_SPELLINGS:
                raise ValueError(f"the rule can be written in more than {MAX_SPELLINGS} ways")


def _atom(piece: str, pieces: list[str], key: str | None) -> tuple[list[Spelling], str]:
    if len(piece) > 1 and piece.endswith("=") and pieces:
        return _atom(pieces.pop(), pieces, piece[:-1].strip())
    if piece == "[":
        spellings, usage = _choices(pieces, "]", key)
        return [*spellings, ()], f"[{usage}]"
    if piece == "(":
        spellings, usage = _choices(pieces, ")", key)
        return spellings, f"({usage})" if " | " in usage else usage
    if piece.startswith('"'):
        if not is_identifier(word := piece[1:-1]) and word not in _PUNCTUATION:
            raise ValueError(f"{piece} must be one word or one of {' '.join(_PUNCTUATION)}")
        return [(Item(key, word),)], word
    if not is_identifier(piece):
        raise ValueError(f"unexpected `{piece}`" if piece else "a bracket is not closed")
    if piece not in SLOT_TYPES:
        raise ValueError(f"`{piece}` is not a slot type ({did_you_mean(piece, SLOT_TYPES) or ', '.join(SLOT_TYPES)})")
    if key is None:
        raise ValueError(f"the slot needs a key, as in `key={piece}`")
    return [(Item(key, slot=SLOT_TYPES[piece]),)], SLOT_TYPES[piece].usage
