"""Nodes that build and take apart structs."""

from functools import cached_property
from typing import Any, ClassVar

from loomle_blueprint.kinds.base import NodeField, NodeKind, Undeclared
from loomle_blueprint.kinds.display_names import words
from loomle_blueprint.kinds.parameters import display_name
from loomle_blueprint.kinds.pin_specs import EXECUTE, THEN, Label, PinSpec, gives, takes
from loomle_blueprint.kinds.struct_members import member_default, native_function, visible_members
from loomle_blueprint.kinds.wire_types import WireType, struct_of
from loomle_core.api import OBJECT, Pin, Properties, Text, array, fold, property_types, reflected, struct, uasset

_OPTIONAL_PINS = array(struct("/Script/BlueprintGraph.OptionalPinFromProperty"))
_ALWAYS_SHOWN = 2
"""Of more than five pins, the members after these are folded away."""


class StructNode(NodeKind):
    """`owner` is the struct. Its label comes before that name. `ShownMembers` stands for ShowPinForProperties."""

    saved = ("bMadeAfterOverridePinRemoval", "ShowPinForProperties", "StructType")
    owner_property = "StructType"
    own_fields = (NodeField("ShownMembers", array(property_types.NAME)),)
    writes: ClassVar[bool] = True
    shows_all: ClassVar[bool] = True

    def title(self) -> str:
        return f"{self.label} {words(self.owner_name) if self.release >= (5, 5) else self.owner_name}"

    @cached_property
    def members(self) -> list[reflected.Property]:
        self.definition(self.spec.owner)
        if members := visible_members(self.reflection, self.spec.owner, self.writes):
            return members
        raise Undeclared(f"no members of {self.owner_name} are known to be open to Blueprints")

    @cached_property
    def shown(self) -> list[reflected.Property]:
        records = self.get("ShowPinForProperties", ())
        saved = {_identity(each.get("PropertyName", "")): each.get("bShowPin", False) for each in records}
        return [each for each in self.members if saved.get(_identity(each.name), self.starts_shown(each))]

    def starts_shown(self, member: reflected.Property) -> bool:
        """A shown member switches its override on, so structs of many overrides start with none."""
        is_hidden = "PinHiddenByDefault" in member.meta or "HiddenByDefault" in self.definition(self.spec.owner).meta
        return self.shows_all and not is_hidden

    def whole_pin_name(self, is_output: bool) -> str:
        """The pin keeps its name when the struct is renamed."""
        pins = self.existing.pins if self.existing else ()
        return next((pin.name for pin in pins if pin.is_output == is_output), self.owner_name)

    def member_pins(self) -> list[PinSpec]:
        pins = []
        for member in self.shown:
            pin = PinSpec(member.name, not self.writes, WireType.declared(member.type))
            pin = pin._replace(label=Label(display_name(member)), guid=member.guid or uasset.NO_GUID)
            pins.append(
                pin.inheriting(member_default(self.reflection, self.spec.owner, member)) if self.writes else pin
            )
        if self.shows_all and len(pins) > _ALWAYS_SHOWN + 2:
            pins[_ALWAYS_SHOWN:] = [pin.flagged(Pin.ADVANCED) for pin in pins[_ALWAYS_SHOWN:]]
        return pins

    def why_not(self) -> str | None:
        if self.shows_all and (function := native_function(self.reflection, self.spec.owner, self.writes)):
            return f"{self.owner_name} has a function for that, {function.name}"
        return None

    def create(self) -> None:
        self.store("bMadeAfterOverridePinRemoval", property_types.BOOL, True)
        self.store("StructType", OBJECT, self.records.refer(self.spec.owner, "struct"))

    def refresh(self) -> None:
        saved = {fold(each.get("PropertyName", "")): each for each in self.get("ShowPinForProperties", ())}
        records = [
            saved.get(fold(member.name)) or _optional_pin(member, self._has_override(member)) for member in self.members
        ]
        for member, record in zip(self.members, records, strict=True):
            record.set("bShowPin", property_types.BOOL, member in self.shown)
        self.store("ShowPinForProperties", _OPTIONAL_PINS, records, [])

    def _has_override(self, member: reflected.Property) -> bool:
        return self.reflection.property(self.spec.owner, f"bOverride_{member.name}") is not None

    def write_field(self, field: NodeField, value: Any) -> None:
        if field not in self.own_fields:
            return super().write_field(field, value)
        known = {fold(name): each for each in self.members for name in (each.name, each.authored_name)}
        if unknown := [name for name in value or () if fold(name) not in known]:
            names = ", ".join(each.authored_name for each in self.members)
            raise ValueError(f"{self.owner_name} has no member {unknown[0]}. It has {names}")
        chosen = [known[fold(name)] for name in value or ()]
        self.shown = [each for each in self.members if each in chosen or (value is None and self.starts_shown(each))]


def _identity(name: str) -> str:
    """A member of a user-defined struct keeps the Guid at the end of its name when it is renamed."""
    return fold(name)[-32:] if len(name) > 34 and name[-33] == "_" else fold(name)


def _optional_pin(member: reflected.Property, has_override: bool) -> Properties:
    return Properties.of(
        PropertyName=(property_types.NAME, member.name),
        PropertyFriendlyName=(property_types.STR, display_name(member)),
        PropertyTooltip=(property_types.TEXT, Text()),
        CategoryName=(property_types.NAME, member.meta.get("Category") or "None"),
        bShowPin=(property_types.BOOL, True),
        bCanToggleVisibility=(property_types.BOOL, True),
        bPropertyIsCustomized=(property_types.BOOL, False),
        bHasOverridePin=(property_types.BOOL, has_override),
        bIsMarkedForAdvancedDisplay=(property_types.BOOL, False),
        bIsOverrideEnabled=(property_types.BOOL, True),
        bIsSetValuePinVisible=(property_types.BOOL, True),
        bIsOverridePinVisible=(property_types.BOOL, True),
    )


class BreakStruct(StructNode):
    classes = ("K2Node_BreakStruct",)
    label = "Break"
    writes = False

    def declare(self) -> list[PinSpec]:
        kind = struct_of(self.spec.owner)._replace(is_reference=True, is_const=True)
        return [takes(self.whole_pin_name(False), kind), *self.member_pins()]


class MakeStruct(StructNode):
    classes = ("K2Node_MakeStruct",)
    label = "Make"

    def declare(self) -> list[PinSpec]:
        return [gives(self.whole_pin_name(True), struct_of(self.spec.owner)), *self.member_pins()]


class SetFieldsInStruct(StructNode):
    classes = ("K2Node_SetFieldsInStruct",)
    label = "Set members in"
    shows_all = False

    def declare(self) -> list[PinSpec]:
        kind = struct_of(self.spec.owner)._replace(is_reference=True)
        ends = takes("StructRef", kind)._replace(passes_to="StructOut"), gives("StructOut", kind)
        return [EXECUTE, THEN, ends[0], ends[1]._replace(passes_to="StructRef"), *self.member_pins()]
