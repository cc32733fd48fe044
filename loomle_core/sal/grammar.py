"""One Domain's grammar: the skeleton and its fragments as a Lark LALR parser of logical lines."""

import contextlib
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from lark import Lark
from lark.exceptions import GrammarError, UnexpectedInput

from loomle_core.sal.builder import SCOPE, Builder
from loomle_core.sal.forms import CORE, Fragment, Rule, Spelling, broken_fragment, read_rules
from loomle_core.sal.lines import Line
from loomle_core.sal.scope import Scope
from loomle_core.sal.syntax_errors import KEYWORD_PREFIX, explain
from loomle_core.sal.words import is_identifier

_STARTS = ["binding", "edge", "target", "clause", "operation", "verb"]
_MAY_START_WITH_AT = {"STABLE", "REF", "SUBJECT", "ENTRY_ID", "refs", "value"}


@cache
def _own_file(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


@cache
def _core_rules() -> list[Rule]:
    return read_rules(Fragment(CORE, _own_file("core.lark")))


Fragments = Sequence[Fragment] | Callable[[], Sequence[Fragment]]
"""A function is called only once the grammar is used."""


class Grammar:
    def __init__(self, fragments: Fragments = (), cache_dir: Path | None = None) -> None:
        self._fragments = fragments
        self._cache_dir = cache_dir

    @cached_property
    def rules(self) -> list[Rule]:
        """Every form. A fragment may replace one of the core's, but not another plugin's."""
        rules = {(rule.role, rule.kind): rule for rule in _core_rules()}
        for fragment in self._fragments() if callable(self._fragments) else self._fragments:
            for rule in read_rules(fragment):
                earlier = rules.get((rule.role, rule.kind))
                if earlier and earlier.plugin != CORE and earlier.spellings != rule.spellings:
                    raise broken_fragment(rule.plugin, f"{earlier.plugin} already declares `{rule.kind}`.")
                rules[rule.role, rule.kind] = rule
        owners: dict[tuple[str, str], Rule] = {}
        for rule in rules.values():
            for spelling in rule.spellings:
                if (owner := owners.get((rule.role, _symbols(spelling)))) is not None:
                    reason = f"`{rule.kind}` can be written just like `{owner.kind}` of {owner.plugin}."
                    raise broken_fragment(rule.plugin, reason)
                owners[rule.role, _symbols(spelling)] = rule
        return list(rules.values())

    def check(self) -> None:
        """Raise now what a broken fragment would raise on first use."""
        _ = self._parser

    def parse(self, start: str, line: Line, scope: Scope, offset: int = 0) -> Any:
        """Read `line`, from `offset` on, as one of the skeleton's start rules."""
        scope.line = line
        text = " " * offset + line.text[offset:]
        parser = self._parser
        outer = SCOPE.set(scope)
        try:
            return parser.parse(text, start)
        except UnexpectedInput as fault:
            raise explain(fault, start, line, [rule for rule in self.rules if rule.role == start]) from None
        finally:
            SCOPE.reset(outer)

    @cached_property
    def _parser(self) -> Lark:
        try:
            return _build(self.rules, self._cache_dir)
        except GrammarError:
            # Lark does not say whose rule collides, so add the rules one at a time.
            for count, rule in enumerate(self.rules, 1):
                try:
                    _build(self.rules[:count], None)
                except GrammarError:
                    raise broken_fragment(rule.plugin, f"`{rule.kind}` is ambiguous beside the other forms.") from None
            raise


def _keyword(word: str) -> str:
    """The terminal's name. It holds the word in hex, since a terminal's name cannot keep letter case."""
    return KEYWORD_PREFIX + word.encode().hex().upper()


def _symbols(spelling: Spelling) -> str:
    return " ".join(
        item.slot.symbol if item.slot else _keyword(item.word) if is_identifier(item.word) else f'"{item.word}"'
        for item in spelling
    )


def _keyword_terminals(rules: Sequence[Rule]) -> list[str]:
    """Keywords are not reserved. Where a reference could stand instead, one looks ahead to see that it starts none."""
    after_prefix: dict[tuple[str, ...], set[str]] = defaultdict(set)
    after_word: dict[str, set[str]] = defaultdict(set)
    for rule in rules:
        for spelling in rule.spellings:
            symbols = _symbols(spelling).split()
            for at, item in enumerate(spelling):
                after_prefix[rule.role, *symbols[:at]].add(symbols[at])
                if is_identifier(item.word):
                    after_word[item.word].update(symbols[at + 1 : at + 2])
    contested = {symbol for symbols in after_prefix.values() if symbols & _MAY_START_WITH_AT for symbol in symbols}
    terminals = []
    for word, following in after_word.items():
        unless = r"\w"
        if _keyword(word) in contested:
            unless += r"|\.|::|\[\d+\]"
            unless += "" if '"->"' in following else r"|\s*+->"
            unless += "" if following & _MAY_START_WITH_AT else r"|\s++(?:\w++::)?@"
        terminals.append(f"{_keyword(word)}.3: /{word}(?!{unless})/")
    return terminals


def _reader(rule: Rule, spelling: Spelling) -> Callable[[list[Any]], Any]:
    return lambda parts: rule.read(spelling, SCOPE.get(), parts)


def _build(rules: Sequence[Rule], cache_dir: Path | None) -> Lark:
    builder = Builder()
    source = [_own_file("skeleton.lark"), *_keyword_terminals(rules)]
    for rule in rules:
        for number, spelling in enumerate(rule.spellings):
            name = f"{rule.role}_{rule.kind}_{number}"
            source.append(f"%extend {rule.role}: {_symbols(spelling)} -> {name}")
            setattr(builder, name, _reader(rule, spelling))
    text = "\n".join(source)
    cache_file = None
    if cache_dir:
        # The cache only saves time, so a folder that cannot be made is no error.
        with contextlib.suppress(OSError):
            cache_dir.mkdir(parents=True, exist_ok=True)
            cache_file = str(cache_dir / f"grammar-{zlib.crc32(text.encode()):08x}.cache")
    return Lark(
        text,
        parser="lalr",
        start=_STARTS,
        transformer=builder,
        keep_all_tokens=True,
        g_regex_flags=re.ASCII,
        cache=cache_file or False,
    )
