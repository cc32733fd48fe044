"""What Blueprints see of a struct."""

import re

from loomle_blueprint.kinds.pin_specs import zero_of
from loomle_blueprint.kinds.wire_types import MATH_LIBRARY, ROTATOR_PATH, VECTOR_PATH, WireType
from loomle_core.api import CPF, Function, Property, Reflection

_NUMBER = re.compile(r"(?<==)[-+.\deE]+")
_NATIVE = {
    "/Script/CoreUObject.Vector": MATH_LIBRARY,
    "/Script/CoreUObject.Vector2D": MATH_LIBRARY,
    "/Script/CoreUObject.Rotator": MATH_LIBRARY,
    "/Script/CoreUObject.Transform": MATH_LIBRARY,
    "/Script/Engine.HitResult": "/Script/Engine.GameplayStatics",
}
"""Structs that are made and broken by `Make<Name>` and `Break<Name>` of a library."""


def native_function(reflection: Reflection, struct: str, makes: bool) -> Function | None:
    """The function that takes the place of a Make or Break node."""
    if library := _NATIVE.get(struct):
        return reflection.function(library, f"{'Make' if makes else 'Break'}{struct.rpartition('.')[2]}")
    definition = reflection.get(struct)
    if path := definition and definition.meta.get("HasNativeMake" if makes else "HasNativeBreak"):
        owner, _, name = path.replace(":", ".").rpartition(".")
        return reflection.function(owner if owner.startswith("/") else f"/Script/{owner}", name)
    return None


def visible_members(reflection: Reflection, struct: str, writable: bool) -> list[Property]:
    barred = CPF.Deprecated | CPF.BlueprintReadOnly * writable
    return [
        each for each in reflection.properties(struct) if each.flags & CPF.BlueprintVisible and not each.flags & barred
    ]


def member_default(reflection: Reflection, owner: str, member: Property) -> str:
    """A member's default as a pin spells it. Empty where it is not known, which leaves the member alone."""
    definition, kind = reflection.get(owner), WireType.declared(member.type)
    text = definition.defaults.get(member.name, "") if definition else ""
    if kind.container:
        return ""
    if kind.target in (VECTOR_PATH, ROTATOR_PATH) and text.startswith("("):
        return ",".join(numbers) if len(numbers := _NUMBER.findall(text)) == 3 else zero_of(kind)
    if kind.category in ("object", "class"):
        return text.rstrip("'\"").rpartition("'")[2]
    return text.rpartition("::")[2] if kind.is_enum else text
