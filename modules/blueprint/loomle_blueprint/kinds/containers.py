"""Nodes that build, pick from and compare values of any type."""

import re
from functools import cached_property
from typing import ClassVar

from loomle_blueprint.kinds.base import NodeKind
from loomle_blueprint.kinds.flow import enum_cases
from loomle_blueprint.kinds.pin_specs import ELEMENT, EXECUTE, VALUE, WHOLE, Label, PinSpec, gives, node_text, takes
from loomle_blueprint.kinds.series import Series
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.wire_types import BOOLEAN, INTEGER, WILDCARD, WireType, enum_of
from loomle_blueprint.model import linked_pins
from loomle_core.api import INT, OBJECT, Pin, PinType, array, fold, property_types

_ARGUMENT = re.compile(r"`.|\{([^{}]+)\}", re.DOTALL)


class MakeArray(Series):
    classes: ClassVar[tuple[str, ...]] = ("K2Node_MakeArray",)
    adds, removes = "AddArrayElementPin", "RemoveArrayElementPin"
    counter, initial = "NumInputs", 1
    zeroes_wildcards = True
    result: ClassVar[PinSpec] = gives("Array", WILDCARD._replace(container=PinType.ARRAY), tie=ELEMENT)

    def item(self, index: int) -> tuple[str, ...]:
        return (f"[{index}]",)

    def declare(self) -> list[PinSpec]:
        inputs = (zip(names, (ELEMENT, VALUE), strict=False) for names in self.items)
        return [self.result, *(takes(name, WILDCARD, tie=tie) for item in inputs for name, tie in item)]


class MakeSet(MakeArray):
    classes = ("K2Node_MakeSet",)
    adds, removes = "AddSetElementPin", "RemoveSetElementPin"
    result = gives("Set", WILDCARD._replace(container=PinType.SET), tie=ELEMENT)


class MakeMap(MakeArray):
    classes = ("K2Node_MakeMap",)
    adds, removes = "AddKeyValuePair", "RemoveKeyValuePair"
    result = gives("Map", WILDCARD._replace(container=PinType.MAP, value=WILDCARD), tie=ELEMENT)

    def item(self, index: int) -> tuple[str, ...]:
        return f"Key {index}", f"Value {index}"


class GetArrayItem(NodeKind):
    """`variant` is empty for a reference, or `copy`."""

    classes = ("K2Node_GetArrayItem",)

    def read_spec(self) -> NodeSpec:
        return NodeSpec(self.node.class_name, variant="" if self.get("bReturnByRefDesired", True) else "copy")

    def title(self) -> str:
        return "Get (a copy)" if self.spec.variant else "Get (a ref)"

    def declare(self) -> list[PinSpec]:
        return [
            takes("Array", WILDCARD._replace(container=PinType.ARRAY), tie=ELEMENT),
            takes("Dimension 1", INTEGER).zeroed(),
            gives("Output", WILDCARD._replace(is_reference=not self.spec.variant), tie=ELEMENT),
        ]

    def create(self) -> None:
        self.store("bReturnByRefDesired", property_types.BOOL, not self.spec.variant, True)


class Select(Series):
    """Its index is a bool until an integer or an enum is wired in, or an option is added."""

    classes = ("K2Node_Select",)
    saved = ("NumOptionPins", "IndexPinType", "Enum", "EnumEntries", "EnumEntryFriendlyNames")
    adds, removes = "AddOptionPin", "RemoveOptionPin"
    counter = "NumOptionPins"
    initial = fewest = 2
    zeroes_wildcards = True

    def item(self, index: int) -> tuple[str, ...]:
        return (f"Option {index}",)

    @cached_property
    def index_type(self) -> WireType:
        sources = linked_pins(pin) if (pin := self.pin("Index")) else []
        wired = WireType.of(sources[0].type).element if sources else WILDCARD
        if not wired.is_wildcard:
            return wired
        saved = WireType.of(kind) if (kind := self.get("IndexPinType")) else BOOLEAN
        return (INTEGER if self.count > 2 else BOOLEAN) if saved.category in ("wildcard", "bool") else saved

    def declare(self) -> list[PinSpec]:
        index = self.index_type
        options: list[tuple[str, Label | None]]
        if index.is_enum:
            options = [*enum_cases(self, index.target)]
        elif index == BOOLEAN:
            options = [(f"Option {n}", Label(word, "Core", word)) for n, word in enumerate(("False", "True"))]
        else:
            options = [(name, None) for (name,) in self.items]
        pins = [takes(name, WILDCARD, label=label, tie=WHOLE) for name, label in options]
        return [*pins, takes("Index", index).zeroed(), gives("ReturnValue", WILDCARD, tie=WHOLE)]

    def follows(self, pin: Pin) -> bool:
        return fold(pin.name) == "index"

    def refresh(self) -> None:
        index = self.index_type
        cases = enum_cases(self, index.target) if index.is_enum else []
        self.count = len(cases) or (2 if index == BOOLEAN else self.count)
        self.store("NumOptionPins", INT, self.count, 2)
        self.store("IndexPinType", property_types.PIN_TYPE, self.records.pin_type(index))
        if [name for name, _ in cases] != self.get("EnumEntries", []):
            self.store("Enum", OBJECT, self.records.refer(index.target, "byte") if cases else None)
            self.store("EnumEntries", array(property_types.NAME), [name for name, _ in cases], [])
            labels = [label.text() for _, label in cases if self.release < (4, 25)]
            self.store("EnumEntryFriendlyNames", array(property_types.TEXT), labels, [])

    def add_item(self, index: int) -> None:
        super().add_item(index)
        self.index_type = INTEGER if self.index_type == BOOLEAN else self.index_type

    def pin_operations(self, pin: Pin | None = None) -> list[str]:
        index = self.pin("Index")
        if pin or self.index_type.is_enum or (self.index_type == BOOLEAN and index and index.links):
            return []
        usable = {self.adds: self.count < self.most, self.removes: self.count > self.fewest}
        return [name for name, is_usable in usable.items() if is_usable]


class EnumEquality(NodeKind):
    classes: ClassVar[tuple[str, ...]] = ("K2Node_EnumEquality",)
    label = "Equal (Enum)"
    layout = (gives("ReturnValue", BOOLEAN), takes("A", WILDCARD, tie=ELEMENT), takes("B", WILDCARD, tie=ELEMENT))

    def admits(self, kind: WireType) -> bool:
        return kind.is_enum


class EnumInequality(EnumEquality):
    classes = ("K2Node_EnumInequality",)
    label = "Not Equal (Enum)"


class EnumName(NodeKind):
    classes: ClassVar[tuple[str, ...]] = ("K2Node_GetEnumeratorNameAsString",)
    label = "Enum to String"
    layout = (takes("Enumerator", WILDCARD, tie=ELEMENT), gives("ReturnValue", WireType("string")))

    def admits(self, kind: WireType) -> bool:
        return kind.is_enum


class EnumToName(EnumName):
    classes = ("K2Node_GetEnumeratorName",)
    label = "Enum to Name"
    layout = (EnumName.layout[0], gives("ReturnValue", WireType("name")))


class EnumNode(NodeKind):
    """`owner` is the enum. Its label comes before that name."""

    saved: ClassVar[tuple[str, ...]] = ("Enum", "bSafe")
    owner_property = "Enum"

    def title(self) -> str:
        return f"{self.label} {self.owner_name}"

    def create(self) -> None:
        self.store("Enum", OBJECT, self.records.refer(self.spec.owner, "byte"))


class EnumLiteral(EnumNode):
    classes = ("K2Node_EnumLiteral",)
    label = "Literal enum"

    def declare(self) -> list[PinSpec]:
        return [takes("Enum", enum_of(self.spec.owner)), gives("ReturnValue", enum_of(self.spec.owner))]


class CastByteToEnum(EnumNode):
    classes = ("K2Node_CastByteToEnum",)
    label = "Byte to Enum"

    def declare(self) -> list[PinSpec]:
        return [takes("Byte", WireType("byte")), gives("ReturnValue", enum_of(self.spec.owner))]

    def create(self) -> None:
        super().create()
        self.store("bSafe", property_types.BOOL, True)


class GetNumEnumEntries(EnumNode):
    classes = ("K2Node_GetNumEnumEntries",)
    label = "Get number of entries in"
    layout = (gives("ReturnValue", INTEGER),)


class ForEachElementInEnum(EnumNode):
    classes = ("K2Node_ForEachElementInEnum",)
    label = "ForEach"

    def declare(self) -> list[PinSpec]:
        loop = gives("LoopBody"), gives("EnumValue", enum_of(self.spec.owner))
        return [
            EXECUTE,
            takes("SkipHidden", BOOLEAN, flags=Pin.ADVANCED),
            *loop,
            gives("then", label=node_text("Completed")),
        ]


def _is_printable(kind: WireType) -> bool:
    printable = ("text", "string", "name", "bool", "byte", "int", "int64", "real", "object")
    return kind.category in printable and (not kind.is_enum or kind.target_name == "ETextGender")


class ToText(NodeKind):
    classes = ("K2Node_GenericToText",)
    label = "To Text"
    layout = (takes("Value", WILDCARD, tie=ELEMENT), gives("ReturnValue", WireType("text")))

    def admits(self, kind: WireType) -> bool:
        return _is_printable(kind)

    def why_not(self) -> str | None:
        return None if self.release >= (5, 6) else "it needs an asset saved by 5.6 or later. Link to a text pin instead"


class FormatText(NodeKind):
    """It has an input for each `{Name}` in its format."""

    classes = ("K2Node_FormatText",)
    resolves_pins_apart = True

    @property
    def arguments(self) -> list[str]:
        pin = self.pin("Format")
        if pin is None or pin.links or pin.default_text.history == 11:  # a string table holds that format
            return list(map(str, self.get("PinNames", ())))  # texts until 4.10
        found = {fold(name): name for name in _ARGUMENT.findall(str(pin.default_text)) if name}
        return [name for key, name in found.items() if key != "format"]

    def declare(self) -> list[PinSpec]:
        text = WireType("text")
        return [
            takes("Format", text),
            gives("Result", text),
            *(takes(n, WILDCARD, tie=f"{{{n}}}") for n in self.arguments),
        ]

    def admits(self, kind: WireType) -> bool:
        return _is_printable(kind)

    def follows(self, pin: Pin) -> bool:
        return fold(pin.name) == "format"

    def refresh(self) -> None:
        self.store("PinNames", array(property_types.NAME), self.arguments, [])
