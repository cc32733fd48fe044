"""Display names, as the Editor makes them from native ones."""

import re
from functools import lru_cache

from loomle_blueprint.kinds.engine_names import FUNCTIONS

_BOOL_PREFIX = re.compile(r"^b(?=[A-Z])")
_WORD_START = re.compile(r"(?<=[^A-Z\s(])(?=[A-Z])|(?<=[^\d\s(.])(?=\d)")
_MINOR_WORDS = {"in", "as", "to", "or", "and", "by", "for", "from", "the", "on", "when", "with", "of", "at", "if"}
_EXPOSED_PREFIX = re.compile(r"^(K2|BP)_")


@lru_cache(maxsize=4096)
def words(name: str, is_bool: bool = False) -> str:
    """`SetMaxWalkSpeed` is `Set Max Walk Speed`."""
    spaced = _WORD_START.sub(" ", (_BOOL_PREFIX.sub("", name) if is_bool else name).replace("_", " "))
    first, *rest = [word[0].upper() + word[1:] for word in spaced.split()] or [""]
    return " ".join([first, *(word.lower() if word.lower() in _MINOR_WORDS else word for word in rest)])


def function_title(name: str) -> str:
    return FUNCTIONS.get(name) or words(_EXPOSED_PREFIX.sub("", name))


def class_title(name: str) -> str:
    """A Blueprint's class goes by the name of its asset."""
    return name.removesuffix("_C")
