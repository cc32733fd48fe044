"""The names of keys, buttons and axes, as an FKey stores them."""

from collections import Counter
from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

from loomle_core.names import squeeze
from loomle_core.package import InstancedStruct, InvalidValue, MapValue, Properties, PropertyType, SetValue
from loomle_core.package.export_text.printing import element_type
from loomle_core.sal.diagnostics import SalError, did_you_mean

_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_SIDES, _DIRECTIONS = ("Left", "Right"), ("Up", "Down", "Left", "Right")
_SINGLE = """AnyKey MouseScrollUp MouseScrollDown MiddleMouseButton ThumbMouseButton ThumbMouseButton2 BackSpace Tab
    Enter Pause CapsLock Escape SpaceBar PageUp PageDown End Home Insert Delete Multiply Add Subtract Decimal Divide
    NumLock ScrollLock Semicolon Equals Comma Underscore Hyphen Period Slash Tilde Backslash Apostrophe Ampersand
    Asterix Caret Colon Dollar Exclamation Quote Section"""
_SIDED = """{}MouseButton {}Shift {}Control {}Alt {}Command {}Bracket {}Parantheses Gamepad_{}Thumbstick
    Gamepad_{}Shoulder Gamepad_{}Trigger Gamepad_Special_{}"""
_BUTTONS = [
    *ascii_uppercase,
    *(f"F{number}" for number in range(1, 13)),
    *_SINGLE.split(),
    *_DIGITS,
    *_DIRECTIONS,
    *(f"NumPad{digit}" for digit in _DIGITS),
    *(f"Touch{number}" for number in range(1, 11)),
    *(form.format(side) for form in _SIDED.split() for side in _SIDES),
    *(f"Gamepad_{part}_{way}" for part in ("DPad", "LeftStick", "RightStick") for way in _DIRECTIONS),
    *(f"Gamepad_FaceButton_{place}" for place in ("Top", "Bottom", *_SIDES)),
]
_AXES = """MouseX MouseY MouseWheelAxis Gamepad_LeftX Gamepad_LeftY Gamepad_RightX Gamepad_RightY
    Gamepad_LeftTriggerAxis Gamepad_RightTriggerAxis Gamepad_Special_Left_X Gamepad_Special_Left_Y"""
_VECTORS = "Mouse2D Gamepad_Left2D Gamepad_Right2D Tilt RotationRate Gravity Acceleration"

_PLATFORM_BUTTONS = """Android_Back Android_Menu Android_Volume_Up Android_Volume_Down Global_Menu Global_View
    Global_Pause Global_Play Global_Back Virtual_Accept Virtual_Back Gesture_Pinch Gesture_Flick Gesture_Rotate
    OculusTouch_Left_X_Click OculusTouch_Left_Y_Click OculusTouch_Left_Menu_Click OculusTouch_Right_A_Click
    OculusTouch_Right_B_Click"""
_CONTROLLERS = {
    "OculusTouch": "Grip_Click Grip_Axis Trigger_Click Trigger_Axis Trigger_Touch Thumbstick_Click Thumbstick_Touch "
    "Thumbstick_X Thumbstick_Y",
    "ValveIndex": "A_Click B_Click Grip_Axis Grip_Force Trigger_Click Trigger_Axis Thumbstick_Click Thumbstick_X "
    "Thumbstick_Y Trackpad_X Trackpad_Y Trackpad_Force",
    "Vive": "Grip_Click Menu_Click Trigger_Click Trigger_Axis Trackpad_Click Trackpad_Touch Trackpad_X Trackpad_Y",
    "MixedReality": "Grip_Click Menu_Click Trigger_Click Trigger_Axis Thumbstick_Click Thumbstick_X Thumbstick_Y "
    "Trackpad_Click Trackpad_X Trackpad_Y",
}
_IN_HAND = [
    f"{kind}_{side}_{part}" for kind, parts in _CONTROLLERS.items() for side in _SIDES for part in parts.split()
]

KEYS = {
    "button": [*_BUTTONS, *_PLATFORM_BUTTONS.split(), *(key for key in _IN_HAND if key.endswith(("Click", "Touch")))],
    "axis": [*_AXES.split(), *(key for key in _IN_HAND if not key.endswith(("Click", "Touch")))],
    "vector": _VECTORS.split(),
}
"""The engine's own keys, by the kind of value that they give."""

_NAMES = ["None", *(name for names in KEYS.values() for name in names)]
_SPELLINGS = {squeeze(name): name for name in _NAMES} | {str(number): name for number, name in enumerate(_DIGITS)}


def key_name(given: str, warn: Callable[..., None] | None = None, code: str = "validation.field_value_invalid") -> str:
    """The stored name of a key: `Left Shift` is LeftShift. Raises SalError with `code` if there is no such key.

    Plugins and platforms add keys of the form `Device_Key`. Those pass, with a call of `warn` (`request.out.warn`).
    """
    if known := _SPELLINGS.get(squeeze(given)):
        return known
    hint = did_you_mean(given, _NAMES)
    is_character = len(given) == 1 and not given.isascii()  # Unreal makes a key for each one on the keyboard
    if not is_character and ("_" not in given or not given.isidentifier()):
        hint = hint or "Keys have names such as SpaceBar, LeftShift, One and Gamepad_FaceButton_Bottom."
        raise SalError(code, f"There is no key named `{given}`.", suggestion=hint)
    if warn:
        message = f"`{given}` is not among the common keys; it works only if a plugin or platform has it."
        warn("validation.value_unchecked", message, suggestion=hint)
    return given


def correct_keys(value: Any, type: PropertyType, old: Any, correct: Callable[[str], str]) -> None:
    """Pass the name of each FKey inside a value through `correct`, but for those that `old` has in their place."""
    if value is old:
        return
    if isinstance(value, Properties):
        before = old if isinstance(old, Properties) else Properties()
        if type.type_name != "Key":
            for tag in value:
                correct_keys(tag.value, tag.type, before.get(tag.name), correct)
        elif "KeyName" in value and value != before:
            value["KeyName"] = correct(value["KeyName"])
    elif isinstance(value, MapValue):
        pairs = old.pairs if isinstance(old, MapValue) else []
        _correct_elements([key for key, _ in value.pairs], [key for key, _ in pairs], type.key, correct)
        _correct_elements([item for _, item in value.pairs], [item for _, item in pairs], type.element, correct)
    elif isinstance(value, list | SetValue):
        elements = list(old) if isinstance(old, list | SetValue) else []
        _correct_elements(list(value), elements, element_type(type), correct)
    elif isinstance(value, InstancedStruct):
        correct_keys(value.value, type, getattr(old, "value", None), correct)
    if isinstance(value, MapValue | SetValue) and type.key.type_name == "Key":
        # Two spellings of one key are the same only now.
        for name, count in Counter(key.get("KeyName", "None") for key in value).most_common(1):
            if count > 1:
                raise InvalidValue("", f"The key {name} is given twice")


def _correct_elements(elements: list[Any], old: list[Any], type: PropertyType, correct: Callable[[str], str]) -> None:
    kept = set(map(id, old))
    for at, element in enumerate(elements):
        if id(element) not in kept:
            correct_keys(element, type, old[at] if at < len(old) else None, correct)
