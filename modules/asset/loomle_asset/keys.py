"""The names of keys, buttons and axes, as an FKey stores them."""

from string import ascii_uppercase
from typing import Any

from loomle_core.api import Request, SalError, did_you_mean, squeeze

_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_SIDES, _DIRECTIONS = ("Left", "Right"), ("Up", "Down", "Left", "Right")
_SINGLE = """None AnyKey MouseX MouseY Mouse2D MouseScrollUp MouseScrollDown MouseWheelAxis MiddleMouseButton
    ThumbMouseButton ThumbMouseButton2 BackSpace Tab Enter Pause CapsLock Escape SpaceBar PageUp PageDown End Home
    Insert Delete Multiply Add Subtract Decimal Divide NumLock ScrollLock Semicolon Equals Comma Underscore Hyphen
    Period Slash Tilde Backslash Apostrophe Ampersand Asterix Caret Colon Dollar Exclamation Quote Tilt RotationRate
    Gravity Acceleration"""
_SIDED = """{}MouseButton {}Shift {}Control {}Alt {}Command {}Bracket {}Parantheses Gamepad_{}2D Gamepad_{}X Gamepad_{}Y
    Gamepad_{}TriggerAxis Gamepad_{}Thumbstick Gamepad_{}Shoulder Gamepad_{}Trigger Gamepad_Special_{}"""
_KEYS = [
    *_SINGLE.split(),
    *ascii_uppercase,
    *_DIGITS,
    *_DIRECTIONS,
    *(f"NumPad{digit}" for digit in _DIGITS),
    *(f"F{number}" for number in range(1, 13)),
    *(f"Touch{number}" for number in range(1, 11)),
    *(form.format(side) for form in _SIDED.split() for side in _SIDES),
    *(f"Gamepad_{part}_{way}" for part in ("DPad", "LeftStick", "RightStick") for way in _DIRECTIONS),
    *(f"Gamepad_FaceButton_{place}" for place in ("Top", "Bottom", *_SIDES)),
]
_SPELLINGS = {squeeze(key): key for key in _KEYS} | {str(number): name for number, name in enumerate(_DIGITS)}


def key_name(request: Request[Any], given: str) -> str:
    """`Left Shift` is LeftShift. Plugins and platforms add keys, all of the form `Device_Key`."""
    if known := _SPELLINGS.get(squeeze(given)):
        return known
    hint = did_you_mean(given, _KEYS)
    if "_" not in given or not given.isidentifier():
        hint = hint or "Keys have names such as SpaceBar, LeftShift, One and Gamepad_FaceButton_Bottom."
        raise SalError("validation.field_value_invalid", f"There is no key named `{given}`.", suggestion=hint)
    message = f"`{given}` is not among the common keys; it works only if a plugin or platform has it."
    request.out.warn("validation.value_unchecked", message, suggestion=hint)
    return given
