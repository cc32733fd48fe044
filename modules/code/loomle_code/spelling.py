"""How an asset's names and texts are spelled in code, so that they stay names, strings and comments."""

import ast
import keyword
import re
import unicodedata
from functools import lru_cache

_LINE_BREAK = re.compile(r"\r\n?|\n")
_STRUCT_MEMBER_SUFFIX = re.compile(r"_\d+_[0-9A-Fa-f]{32}$")
_HIDDEN_PREFIX = re.compile(r"^(K2_|BP_|Receive(?=[A-Z])|Receive_)")


@lru_cache(maxsize=32768)
def identifier(name: str) -> str:
    """`Current HP` is `Current_HP`."""
    if not (name.isascii() and name.isidentifier()):
        letters = unicodedata.normalize("NFKC", name.strip())
        name = "".join(each if f"a{each}".isidentifier() and each.isprintable() else "_" for each in letters)
        name = name if name.isidentifier() else f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) or name == "self" else name


@lru_cache(maxsize=32768)
def loose(name: str) -> str:
    """What two spellings of one name share, such as `is_locked` and `Is Locked?`."""
    return identifier(name).replace("_", "").casefold()


def authored(name: str) -> str:
    """A member of a user-defined struct is stored as `Name_2_<Guid>`."""
    return _STRUCT_MEMBER_SUFFIX.sub("", name) if len(name) > 34 else name


@lru_cache(maxsize=32768)
def unprefixed(name: str) -> str:
    """A function's name without the prefix that the Editor hides."""
    return identifier(_HIDDEN_PREFIX.sub("", name) or name)


def quote(text: str) -> str:
    return '"' + _printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def is_spelled(node: ast.expr, text: str) -> bool:
    """Whether it is the expression that was printed as `text`."""
    return ast.unparse(ast.parse(text, mode="eval")) == ast.unparse(node)


def box_lines(text: str) -> list[str]:
    """The lines of a comment box, as they stand after `# `."""
    return [_printable(line.replace("\t", " ").rstrip()) for line in _LINE_BREAK.split(text.strip())]


def bubble_line(text: str) -> str:
    """A node's own comment on one line."""
    return "\\n".join(box_lines(text))


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
