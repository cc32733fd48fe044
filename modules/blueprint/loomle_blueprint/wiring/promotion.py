"""Choosing an operator's function from the types of its inputs."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from loomle_blueprint.kinds import NodeKinds, Undeclared, WireType
from loomle_blueprint.kinds.operators import PromotableOperator
from loomle_blueprint.kinds.parameters import parameter_type
from loomle_blueprint.kinds.wire_types import DOUBLE, MATH_LIBRARY, VECTOR_PATH
from loomle_blueprint.model import linked_pins
from loomle_blueprint.wiring.pin_types import type_of
from loomle_blueprint.wiring.rules import ALLOWED, compare
from loomle_core.api import Pin, reflected

_LIBRARIES = (
    MATH_LIBRARY,
    "/Script/Engine.KismetStringLibrary",
    "/Script/Engine.KismetTextLibrary",
    "/Script/Engine.KismetInputLibrary",
    "/Script/Engine.KismetGuidLibrary",
    "/Script/Engine.KismetSystemLibrary",
    "/Script/GameplayTags.BlueprintGameplayTagLibrary",
)
_WIDTHS = {"byte": 0, "int": 1, "int64": 2, "real": 3}
_SCALABLE = (VECTOR_PATH, "/Script/CoreUObject.Vector2D")
_WHOLE_NUMBER = re.compile(r"\s*[-+]?\d+\s*")
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
_ANY_NUMBER = WireType("number")
"""A whole number typed into a pin, which suits any numeric function."""


class Plan(NamedTuple):
    function: reflected.Function
    operands: dict[str, WireType]


class _Candidate(NamedTuple):
    function: reflected.Function
    inputs: tuple[WireType, WireType]
    result: WireType


def _candidates(reflection: reflected.Reflection, operation: str) -> list[_Candidate]:
    def gather() -> list[_Candidate]:
        found = []
        for function in (each for library in _LIBRARIES for each in reflection.functions(library)):
            inputs = [parameter_type(each).element for each in function.parameters if not each.is_output]
            result = function.parameter("ReturnValue")
            if function.name.partition("_")[0] == operation and len(inputs) > 1 and result:
                is_single = inputs[0] == WireType("real", "float")
                if not (is_single or function.is_deprecated or function.name.endswith(("Stri", "FloatFloat"))):
                    found.append(_Candidate(function, (inputs[0], inputs[1]), parameter_type(result).element))
        return found

    return reflection.cached(("operators", operation), gather)


def _cost(reflection: reflected.Reflection, given: WireType, wanted: WireType) -> int | None:
    if given.container:
        return None
    if given == _ANY_NUMBER:
        return 0 if wanted.category in _WIDTHS else _cost(reflection, DOUBLE, wanted)
    if given.category in _WIDTHS and wanted.category in _WIDTHS:
        widening = _WIDTHS[wanted.category] - _WIDTHS[given.category]
        return widening if widening >= 0 else None
    if given.category in _WIDTHS and wanted.target in _SCALABLE:
        return 10
    return 0 if compare(reflection, given, wanted) == ALLOWED else None


def plan(kind: PromotableOperator, inputs: Mapping[str, WireType], results: Sequence[WireType]) -> Plan | None:
    """The best function for these inputs whose result all of `results` accept. Other inputs take its types."""
    reflection, names = kind.reflection, [name for (name,) in kind.items]
    try:
        current = kind.function.name
    except Undeclared:
        current = ""
    ranked = []
    for each in _candidates(reflection, kind.spec.member):
        is_uneven = each.inputs[0] != each.inputs[1]
        wanted = {name: each.inputs[min(index, 1)] for index, name in enumerate(names)}
        costs = [_cost(reflection, given, wanted[name]) for name, given in inputs.items()]
        fits = all(compare(reflection, each.result, result) == ALLOWED for result in results)
        scales_nothing = costs.count(10) == len(names) and not results
        if fits and None not in costs and not scales_nothing and not (is_uneven and len(names) > 2):
            is_narrow = each.result.category == "byte" and all(result.category != "byte" for result in results)
            rank = (is_uneven, sum(filter(None, costs)), each.function.name != current, is_narrow)
            ranked.append(
                (rank, Plan(each.function, {name: operand(inputs.get(name), wanted[name]) for name in names}))
            )
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else None


def operand(given: WireType | None, wanted: WireType) -> WireType:
    """Only numbers keep a type other than the function's."""
    if given == _ANY_NUMBER:
        return wanted if wanted.category in _WIDTHS else DOUBLE
    return given.element if given and given.category in _WIDTHS and given.category != wanted.category else wanted


def _constraints(kind: PromotableOperator) -> tuple[dict[str, WireType], list[WireType]]:
    inputs = {}
    for pin in filter(None, (kind.pin(name) for (name,) in kind.items)):
        if sources := linked_pins(pin):
            inputs[pin.name] = type_of(sources[0])
        elif pin.sub_pins or pin.default_value or pin.default_object:
            inputs[pin.name] = _literal(pin.default_value, type_of(pin))
    result = kind.pin("ReturnValue", is_output=True)
    results = [type_of(each) for each in ([result] if result.sub_pins else linked_pins(result))] if result else []
    inputs = {name: each for name, each in inputs.items() if not each.is_wildcard}
    return inputs, [each for each in results if not each.is_wildcard]


def remember_conversion(pin: Pin, wanted: WireType) -> None:
    """Later links and values of this Patch keep the type if they can. The file has no place for the choice."""
    pin.node.package.memo[remember_conversion, pin.id] = wanted


def _plan_as_chosen(kind: PromotableOperator, inputs: dict[str, WireType], results: list[WireType]) -> Plan | None:
    """Keep what Convert Pin chose, so that a division of reals does not turn into one of whole numbers."""
    memo, pins = kind.node.package.memo, [each for each in kind.node.pins if not each.parent]
    chosen = {pin.name: each for pin in pins if (each := memo.get((remember_conversion, pin.id))) and not pin.links}
    result = chosen.pop("ReturnValue", None)
    if kind.reference.name == "Divide_DoubleDouble" and _has_only_whole_numbers(pins):
        result = DOUBLE
    for name, given in inputs.items():
        if name in chosen and not (given == _ANY_NUMBER and chosen[name].category in _WIDTHS):
            del chosen[name]
    kept = (chosen or result) and plan(kind, inputs | chosen, [*results, *filter(None, [result])])
    return kept or plan(kind, inputs, results)


def _has_only_whole_numbers(pins: list[Pin]) -> bool:
    linked = [pin.type.category for pin in pins if pin.links and not pin.is_output]
    typed = [pin.default_value for pin in pins if pin.default_value and not pin.links]
    return bool(linked) and "real" not in linked and all(map(_WHOLE_NUMBER.fullmatch, typed))


def _literal(text: str, current: WireType) -> WireType:
    if current.category in _WIDTHS or current.target in _SCALABLE:
        if _WHOLE_NUMBER.fullmatch(text):
            return _ANY_NUMBER
        if _NUMBER.fullmatch(text):
            return DOUBLE
    return current


def _operator_of(kinds: NodeKinds, pin: Pin) -> PromotableOperator | None:
    if pin.node.class_name not in PromotableOperator.classes or pin.parent or pin.name == "ErrorTolerance":
        return None
    kind = kinds.of_pin(pin)
    return kind if isinstance(kind, PromotableOperator) else None


def plan_link(kinds: NodeKinds, source: Pin, destination: Pin) -> tuple[PromotableOperator, Plan] | None:
    """How an operator at either end would change for this link. Its result follows a link only while no input does."""
    given, wanted = type_of(source), type_of(destination)
    if given.is_wildcard or wanted.is_wildcard:
        return None
    if kind := _operator_of(kinds, destination):
        inputs, results = _constraints(kind)
        if planned := _plan_as_chosen(kind, inputs | {destination.name: given}, results):
            return kind, planned
    if (kind := _operator_of(kinds, source)) and not any(pin.links for pin in kind.node.pins if not pin.is_output):
        inputs, results = _constraints(kind)
        if planned := _plan_as_chosen(kind, inputs, [*results, wanted]):
            return kind, planned
    return None


def plan_value(kinds: NodeKinds, pin: Pin, text: str | None = None) -> tuple[PromotableOperator, Plan] | None:
    """How an operator would change for a value typed into this pin, or for its inputs as they are."""
    if (kind := _operator_of(kinds, pin)) is None:
        return None
    inputs, results = _constraints(kind)
    if text is not None:
        is_vector = text.count(",") == 2 and type_of(pin).category in _WIDTHS
        inputs[pin.name] = WireType("struct", "", VECTOR_PATH) if is_vector else _literal(text, type_of(pin))
    planned = _plan_as_chosen(kind, inputs, results)
    return (kind, planned) if planned else None


def plan_conversion(kinds: NodeKinds, pin: Pin, wanted: WireType) -> tuple[PromotableOperator, Plan] | None:
    """How an operator would change for this unlinked pin to have this type. Other inputs keep theirs if they can."""
    if (kind := _operator_of(kinds, pin)) is None:
        return None
    inputs, results = _constraints(kind)
    asked, results = ({}, [wanted]) if pin.is_output else ({pin.name: wanted}, results)
    present = {name: each for name, each in kind.operands.items() if not each.is_wildcard}
    for planned in filter(None, (plan(kind, others | asked, results) for others in (present, inputs))):
        result = next(parameter_type(each) for each in planned.function.parameters if each.is_output)
        made = result if pin.is_output else planned.operands[pin.name]
        if (made.category, made.target) == (wanted.category, wanted.target):
            return kind, planned
    return None


def plan_start(kinds: NodeKinds, pin: Pin) -> tuple[PromotableOperator, Plan] | None:
    """Put a wildcard operator on floats before its first link, which may not tell its type."""
    kind = _operator_of(kinds, pin)
    planned = kind and kind.is_open and plan(kind, {name: DOUBLE for (name,) in kind.items}, [])
    return (kind, planned) if kind and planned else None
