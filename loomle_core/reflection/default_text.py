"""A variable's DefaultValue. It is export text, except that vectors, rotators and transforms are bare numbers."""

import re
from dataclasses import replace
from typing import Any

from ..package import InstancedStruct, MapValue, Properties, PropertyType, SetValue, export_text, float_text
from .transforms import quaternion, rotator_angles

_TRIPLES = {"Vector": ("X", "Y", "Z"), "Rotator": ("Pitch", "Yaw", "Roll")}
_NUMBER = r"\s*([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?)f?\s*"
_TRIPLE = re.compile(",".join([_NUMBER] * 3))
_TRANSFORM = re.compile(r"\|".join([_TRIPLE.pattern] * 3))


def as_export_text(text: str, struct_name: str) -> str:
    """Text in either form as export text."""
    if struct_name in _TRIPLES and (match := _TRIPLE.fullmatch(text)):
        return _members(_TRIPLES[struct_name], match.groups())
    if struct_name == "Transform" and (match := _TRANSFORM.fullmatch(text)):
        numbers = match.groups()
        rotation = _members("XYZW", quaternion(*map(float, numbers[3:6])))
        translation, scale = _members("XYZ", numbers[:3]), _members("XYZ", numbers[6:])
        return f"(Rotation={rotation},Translation={translation},Scale3D={scale})"
    return text


def default_text(value: Any, type: PropertyType) -> str:
    """What to store as DefaultValue. A transform must have all three members."""
    name = type.type_name if type.name == "StructProperty" else ""
    if name in _TRIPLES:
        return _bare(value)
    if name == "Transform":
        angles = ",".join(f"{angle + 0:f}" for angle in rotator_angles(*(tag.value for tag in value["Rotation"])))
        return f"{_bare(value['Translation'])}|{angles}|{_bare(value['Scale3D'])}"
    return str(value).lower() if isinstance(value, bool) else export_text(_with_bare_keys(value, type), type)


def _with_bare_keys(value: Any, type: PropertyType) -> Any:
    """Unreal reads an FKey only as its name, `LeftShift`, and not as `(KeyName="LeftShift")`."""
    match value:
        case Properties() if type.type_name == "Key":
            return value.get("KeyName", "None")
        case Properties():
            return Properties(replace(tag, value=_with_bare_keys(tag.value, tag.type)) for tag in value)
        case InstancedStruct():
            return replace(value, value=_with_bare_keys(value.value, type))
        case MapValue():
            return MapValue([(_with_bare_keys(k, type.key), _with_bare_keys(v, type.element)) for k, v in value.pairs])
        case list() | SetValue() if type.name in ("ArrayProperty", "SetProperty"):
            return [_with_bare_keys(element, type.element) for element in value]
    return value


def _bare(members: Properties) -> str:
    return ",".join(float_text(tag.value) for tag in members)


def _members(names: Any, values: Any) -> str:
    return f"({','.join(f'{name}={value}' for name, value in zip(names, values, strict=True))})"
