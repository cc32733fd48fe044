"""Display names, as the Editor makes them from native ones."""

import re
from functools import lru_cache

_WORD_START = re.compile(r"(?<=[^A-Z\d\s(/])(?=[A-Z])|(?<=[^A-Z\d\s(.])(?=\d)")
_MINOR_WORDS = {"in", "as", "to", "or", "and", "at", "by", "for", "from", "the", "on", "when", "with"}
_HIDDEN_PREFIX = re.compile(r"^(K2_|BP_|Array_|Map_|Set_|Receive(?=[A-Z]))")

_TYPE = "(Bool|Byte|Int64|Int|Float|Double|Name|Str|Text|Object|Class|Vector2D|Vector|Rotator|Transform)"
_OPERATOR = re.compile(f"([A-Za-z]+)_{_TYPE}{_TYPE}")
_CONVERSION = re.compile(r"Conv_(\w+?)To([A-Z]\w*)")

_TYPES = {"Bool": "Boolean", "Double": "Float", "Int": "Integer", "Int64": "Integer64", "Str": "String"}
_ARITHMETIC = {"Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/"}
_ORDERINGS = {"Greater": ">", "GreaterEqual": ">=", "Less": "<", "LessEqual": "<="}
_EQUALITIES = {"EqualEqual": "Equal", "NotEqual": "Not Equal"}


@lru_cache(maxsize=4096)
def words(name: str, is_bool: bool = False) -> str:
    """`SetMaxWalkSpeed` is `Set Max Walk Speed`, and a bool's `bHidden` is `Hidden`."""
    name = name[1:] if is_bool and name[:1] == "b" and name[1:2].isupper() else name
    found = [word[0].upper() + word[1:] for word in _WORD_START.sub(" ", name.replace("_", " ")).split()]
    found[1:-1] = [word.lower() if word.lower() in _MINOR_WORDS else word for word in found[1:-1]]
    return " ".join(found)


@lru_cache(maxsize=4096)
def function_title(name: str) -> str:
    """For a function whose display name is not known."""
    return operator_title(name) or words(_HIDDEN_PREFIX.sub("", name))


def operator_title(name: str) -> str | None:
    if match := _CONVERSION.fullmatch(name):
        source, result = (_TYPES.get(each, each) for each in match.groups())
        return f"To {result} ({source})"
    if match := _OPERATOR.fullmatch(name):
        operation, left, right = (_TYPES.get(each, each) for each in match.groups())
        if operation in _EQUALITIES:
            return f"{_EQUALITIES[operation]} ({left})"
        if operation in _ORDERINGS:
            return f"{left} {_ORDERINGS[operation]} {right}".lower()
        if operation in _ARITHMETIC:
            return f"{left} {_ARITHMETIC[operation]} {right}".lower().replace("integer", "int")
    return None


def authored_title(name: str, release: tuple[int, int]) -> str:
    """From 5.5 on, a Blueprint's function goes by its name as typed."""
    return name if release >= (5, 5) else words(name)


def class_title(name: str) -> str:
    """A Blueprint's class goes by the name of its asset."""
    return name.removesuffix("_C")
