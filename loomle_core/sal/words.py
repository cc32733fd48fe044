"""Reserved words, and aliases made from native names."""

import re
from collections.abc import Iterable
from functools import lru_cache

STANDARD_DOMAINS = ("asset", "blueprint", "class", "graph", "state_tree", "widget")
# Protocol 6 reserves these. An Editor that speaks protocol 5 may still send them as aliases.
LATER_RESERVED = frozenset({"level", "pcg", "pcg_component"})
RESERVED = LATER_RESERVED.union(
    STANDARD_DOMAINS, ("true", "false", "null", "target", "domain", "tree", "context", "palette", "object")
)

_NOT_IDENTIFIER = re.compile(r"[^A-Za-z0-9_]")


def is_identifier(word: str) -> bool:
    return word.isascii() and word.isidentifier()


def is_local(word: str) -> bool:
    """Whether `word` can be an alias, a tag or a bare Name. The Editor ignores case here, so we do too."""
    return is_identifier(word) and word.lower() not in RESERVED


@lru_cache(maxsize=4096)
def alias_for(name: str) -> str:
    """The alias for an object with this native name, before repeats are numbered."""
    alias = _NOT_IDENTIFIER.sub("_", name) or "item"
    if alias[0].isdigit():
        return f"_{alias}"
    return f"{alias}_item" if alias.lower() in RESERVED else alias


class Aliases:
    """Hands out the distinct aliases of one result."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._last_number = {alias.lower(): 1 for alias in taken}

    def take(self, name: str) -> str:
        """`alias_for(name)`, with `_2`, `_3`... behind a repeat. Letter case does not tell two aliases apart."""
        alias = base = alias_for(name)
        while alias.lower() in self._last_number:
            self._last_number[base.lower()] += 1
            alias = f"{base}_{self._last_number[base.lower()]}"
        self._last_number[alias.lower()] = 1
        return alias
