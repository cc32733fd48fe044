"""Unreal's text form of property values, in both directions."""

from .printing import export_text, float_text, pin_type_text

__all__ = ["export_text", "float_text", "pin_type_text"]
