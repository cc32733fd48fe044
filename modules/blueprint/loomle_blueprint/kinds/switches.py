"""Nodes that branch on a value."""

from typing import Any, ClassVar

from loomle_blueprint.kinds.base import NodeField, switch
from loomle_blueprint.kinds.containers import EnumNode
from loomle_blueprint.kinds.flow import enum_cases
from loomle_blueprint.kinds.pin_specs import EXECUTE, PinSpec, gives, takes
from loomle_blueprint.kinds.series import Series
from loomle_blueprint.kinds.wire_types import INTEGER, MATH_LIBRARY, WireType, enum_of, object_of, struct_of
from loomle_blueprint.model import is_exec
from loomle_core.api import INT, Pin, Properties, array, fold, property_types, struct

_DEFAULT_PIN = switch("bHasDefaultPin", True)
_CASES = NodeField("PinNames", array(property_types.NAME), [])
_CASES_ALWAYS_SHOWN = 3
_TAG = "/Script/GameplayTags.GameplayTag"


def _selection(kind: WireType, comparison: str, library: str = MATH_LIBRARY) -> list[PinSpec]:
    flags = Pin.HIDDEN | Pin.NOT_CONNECTABLE | Pin.DEFAULT_READ_ONLY
    function = takes(comparison, object_of(library), flags=flags)._replace(default=library.replace(".", ".Default__"))
    return [EXECUTE, takes("Selection", kind).zeroed(), function]


class SwitchEnum(EnumNode):
    classes = ("K2Node_SwitchEnum",)
    label = "Switch on"
    saved = ("Enum", "EnumEntries", "EnumFriendlyNames")

    def declare(self) -> list[PinSpec]:
        cases = [gives(name, label=label) for name, label in enum_cases(self, self.spec.owner)]
        if len(cases) > _CASES_ALWAYS_SHOWN + 2:
            cases[_CASES_ALWAYS_SHOWN:] = [pin.flagged(Pin.ADVANCED) for pin in cases[_CASES_ALWAYS_SHOWN:]]
        return _selection(enum_of(self.spec.owner), "NotEqual_ByteByte") + cases

    def refresh(self) -> None:
        cases = enum_cases(self, self.spec.owner)
        self.store("EnumEntries", array(property_types.NAME), [name for name, _ in cases])
        if self.release < (4, 25):
            self.store("EnumFriendlyNames", array(property_types.TEXT), [label.text() for _, label in cases])


class Switch(Series):
    adds, removes = "AddExecutionPin", "RemoveExecutionPin"

    def selection(self) -> list[PinSpec]:
        raise NotImplementedError

    def declare(self) -> list[PinSpec]:
        default = [gives("Default")] if self.get("bHasDefaultPin", True) else []
        return [*default, *self.selection(), *(gives(name) for (name,) in self.items)]

    def index_of(self, pin: Pin) -> int | None:
        return super().index_of(pin) if pin.is_output else None


class SwitchInteger(Switch):
    classes = ("K2Node_SwitchInteger",)
    label = "Switch on Int"
    saved = ("StartIndex", "bHasDefaultPin")
    own_fields = (NodeField("StartIndex", INT, 0), _DEFAULT_PIN)

    def selection(self) -> list[PinSpec]:
        return _selection(INTEGER, "NotEqual_IntInt")

    def item(self, index: int) -> tuple[str, ...]:
        return (str(self.get("StartIndex", 0) + index),)

    def read_count(self) -> int:
        return sum(pin.is_output and is_exec(pin) and fold(pin.name) != "default" for pin in self.node.pins)


class SwitchName(Switch):
    classes: ClassVar[tuple[str, ...]] = ("K2Node_SwitchName",)
    label = "Switch on Name"
    saved: ClassVar[tuple[str, ...]] = ("PinNames", "bIsCaseSensitive", "bHasDefaultPin")
    own_fields: ClassVar[tuple[NodeField, ...]] = (_CASES, _DEFAULT_PIN)

    def selection(self) -> list[PinSpec]:
        return _selection(WireType("name"), "NotEqual_NameName")

    @property
    def names(self) -> list[str]:
        return list(self.get("PinNames", ()))

    def item(self, index: int) -> tuple[str, ...]:
        return (self.get("PinNames")[index],)

    def read_count(self) -> int:
        return len(self.names)

    def add_item(self, index: int) -> None:
        taken = set(map(fold, self.names))
        name = next(f"Case_{n}" for n in range(len(taken) + 1) if f"case_{n}" not in taken)
        self.write_field(_CASES, [*self.names, name])

    def remove_item(self, index: int) -> None:
        self.write_field(_CASES, [name for place, name in enumerate(self.names) if place != index])

    def write_field(self, field: NodeField, value: Any) -> None:
        if field == _CASES:
            if len({"default", *map(fold, value)}) <= len(value):
                raise ValueError("the cases must differ by more than letter case, and none can be Default")
            value = list(value)
            self.count = len(value)
        super().write_field(field, value)


class SwitchString(SwitchName):
    classes = ("K2Node_SwitchString",)
    label = "Switch on String"
    own_fields = (_CASES, switch("bIsCaseSensitive"), _DEFAULT_PIN)

    def selection(self) -> list[PinSpec]:
        comparison = "NotEqual_StrStr" if self.get("bIsCaseSensitive") else "NotEqual_StriStri"
        return _selection(WireType("string"), comparison, "/Script/Engine.KismetStringLibrary")


class SwitchGameplayTag(SwitchName):
    """Its cases are the tags in `PinNames`."""

    classes = ("GameplayTagsK2Node_SwitchGameplayTag",)
    module = "/Script/GameplayTagsEditor"
    label = "Switch on Gameplay Tag"
    saved = ("PinTags", *SwitchName.saved)

    def selection(self) -> list[PinSpec]:
        return _selection(struct_of(_TAG), "NotEqual_TagTag", "/Script/GameplayTags.BlueprintGameplayTagLibrary")

    def pin_operations(self, pin: Pin | None = None) -> list[str]:
        return [name for name in super().pin_operations(pin) if name != self.adds]

    def write_field(self, field: NodeField, value: Any) -> None:
        if field == _CASES:
            for tag in set(value) - set(self.names):
                self.reflection.check_gameplay_tag(tag)
            tags = [Properties.of(TagName=(property_types.NAME, tag)) for tag in value]
            self.store("PinTags", array(struct(_TAG)), tags, [])
        super().write_field(field, value)
