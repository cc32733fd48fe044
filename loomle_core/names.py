"""Comparing names with each other, and with a search text."""

import unicodedata
from collections.abc import Sequence

_SEPARATORS = str.maketrans("", "", " _-()")
_MOST_LISTED = 30


def fold(name: str) -> str:
    """The form in which names are compared: Unreal ignores case, and macOS may decompose accents."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


def first_few(lines: Sequence[str], most: int) -> list[str]:
    """With a last line that counts the rest."""
    return [*lines[:most], f"and {len(lines) - most} more"] if len(lines) > most else list(lines)


def listed_names(names: Sequence[str], most: int = _MOST_LISTED) -> str:
    """For a result. Moving a folder can write thousands."""
    return ", ".join(first_few(names, most))


def squeeze(text: str) -> str:
    """`text` as searches compare it: without case, spaces, or the punctuation that joins words."""
    return text.casefold().translate(_SEPARATORS) or text.casefold()


def match_rank(name: str, text: str, words: Sequence[str] = ()) -> int:
    """0 if `name` is `text`, 1 if it starts with it, 2 if it contains it or all of `words`, and otherwise 3.

    Fold or squeeze the arguments first.
    """
    if name.startswith(text):
        return 0 if name == text else 1
    is_inside = all(word in name for word in words) if words else text in name
    return 2 if is_inside else 3
