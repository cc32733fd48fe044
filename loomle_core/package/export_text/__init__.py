"""Unreal's text form of property values, in both directions."""

from .context import BasicContext, StructMember, TypeContext
from .errors import InvalidValue
from .importing import import_text, parse_pin_type, typed_value
from .paths import get_path, reset_path, set_path
from .printing import export_text, float_text, pin_type_text
from .syntax import parse_tree

__all__ = [
    "BasicContext",
    "InvalidValue",
    "StructMember",
    "TypeContext",
    "export_text",
    "float_text",
    "get_path",
    "import_text",
    "parse_pin_type",
    "parse_tree",
    "pin_type_text",
    "reset_path",
    "set_path",
    "typed_value",
]
