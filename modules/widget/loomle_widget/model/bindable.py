"""What of a Widget can be bound, and to what."""

from loomle_core.api import Workspace, reflected
from loomle_widget.model.classes import USER_WIDGET, WIDGET
from loomle_widget.model.tree import Widget

Source = reflected.Property | reflected.Function
Takes = tuple[str, ...] | reflected.Function
"""The types that can feed a property, or an event's signature."""

_COLORS = ("LinearColor", "SlateColor")
_TAKES = {
    "GetBool": ("bool",),
    "GetFloat": ("float", "double"),
    "GetInt32": ("int",),
    "GetText": ("text",),
    "GetLinearColor": _COLORS,
    "GetSlateColor": _COLORS,
    "GetSlateBrush": ("SlateBrush",),
    "GetSlateVisibility": ("ESlateVisibility",),
    "GetCheckBoxState": ("ECheckBoxState",),
    "GetWidget": ("Widget",),
}
"""By the signature of a property's delegate, the types that can feed it."""
_CONVERTED = {"text": ("string", "int", "float", "double"), "SlateBrush": ("Texture2D",)}
"""What else Unreal turns into those."""


def bindable(workspace: Workspace, widget: Widget) -> dict[str, Takes]:
    """Its properties that can be bound, each with the types that it takes, and its events with their signatures."""
    reflection, found = workspace.reflection, dict[str, Takes]()
    base = USER_WIDGET if widget.export.cls and widget.export.cls.class_name.startswith("WidgetBlueprint") else WIDGET
    for member in (*reflection.properties(base), *reflection.properties(widget.class_path)):
        signature = member.type.target.rpartition(":")[2].partition("__")[0]
        if member.type.kind == "delegate" and member.name.endswith("Delegate") and signature in _TAKES:
            found[member.name.removesuffix("Delegate")] = _TAKES[signature]
        elif "IsBindableEvent" in member.meta and (event := reflection.signature(member.type)):
            found[member.name] = event
    return found


def why_unfit(workspace: Workspace, path: list[Source], place: str, takes: Takes) -> str | None:
    reflection, source = workspace.reflection, path[-1]
    if isinstance(takes, reflected.Function):
        wanted = _spelled(workspace, takes)
        if path[1:] or not isinstance(source, reflected.Function) or _spelled(workspace, source) != wanted:
            return f"{place} takes a function of this Blueprint with the pins {', '.join(wanted)}."
        return None
    if isinstance(source, reflected.Property):
        given = source.type
    elif [(each.name, each.is_output) for each in source.parameters] == [("ReturnValue", True)]:
        given = source.parameters[0].type
    else:
        return f"To feed {place}, {source.name} must have no input, and one output named ReturnValue."
    types = takes + _CONVERTED.get(takes[0], ())
    if given.kind == "object" and "Widget" in types:
        fits = reflection.is_a(given.target, WIDGET) is not False
    else:
        fits = (given.target_name if given.kind in ("struct", "enum", "byte", "object") else given.kind) in types
    return None if fits else f"{place} takes {' or '.join(types)}, but {source.name} is {reflection.cpp_text(given)}."


def _spelled(workspace: Workspace, function: reflected.Function) -> list[str]:
    text = workspace.reflection.cpp_text
    return [
        f"-> {each.name}: {text(each.type)}" if each.is_output else text(each.type) + "&" * each.is_reference
        for each in function.parameters
    ]
