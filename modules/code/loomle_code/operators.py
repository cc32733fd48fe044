"""Which node an operator makes, given the types of its operands."""

from collections.abc import Sequence
from typing import NamedTuple

from loomle_blueprint.api import Graph, NodeSpec, WireType, parameter_type, specs, wiring
from loomle_code.literals import WRONG_TYPE
from loomle_code.vocabulary import Function, Vocabulary
from loomle_core.api import SalError

SYMBOLS = {
    "+": "Add",
    "-": "Subtract",
    "*": "Multiply",
    "/": "Divide",
    "//": "Divide",
    "%": "Percent",
    "**": "MultiplyMultiply",
    "==": "EqualEqual",
    "!=": "NotEqual",
    "<": "Less",
    "<=": "LessEqual",
    ">": "Greater",
    ">=": "GreaterEqual",
}
LIBRARIES = (
    *(f"/Script/Engine.Kismet{name}Library" for name in ("Math", "String", "Text", "Input", "Guid", "System")),
    "/Script/GameplayTags.BlueprintGameplayTagLibrary",
)

_REAL, _STRING = WireType("real", "double"), WireType("string")
_WIDTHS = {"byte": 0, "int": 1, "int64": 2, "real": 3}
_WORDS = {"real": "Float", "string": "Str", "interface": "Object"}


class Operand(NamedTuple):
    type: WireType | None
    """None for `None`."""
    is_literal: bool = False


class Operator(NamedTuple):
    spec: NodeSpec
    function: Function | None = None
    """Of an operator node for any type."""
    types: tuple[WireType | None, ...] = ()


def choose(vocabulary: Vocabulary, graph: Graph, symbol: str, operands: Sequence[Operand]) -> Operator:
    if (key := (symbol, *operands)) not in vocabulary.operators:
        vocabulary.operators[key] = _choose(vocabulary, graph, symbol, operands)
    chosen: Operator = vocabulary.operators[key]
    return chosen


def _choose(vocabulary: Vocabulary, graph: Graph, symbol: str, operands: Sequence[Operand]) -> Operator:
    operation, types = SYMBOLS[symbol], operand_types(operands)
    known = [each.element for each in types if each and not each.container and not each.is_wildcard]
    refusal = SalError(WRONG_TYPE, f"`{symbol}` is not defined for {' and '.join(map(str, types))}.")
    if len(known) < len(types):
        raise refusal
    if symbol in ("==", "!=") and all(each.is_enum for each in known):
        return Operator(NodeSpec("K2Node_EnumEquality" if symbol == "==" else "K2Node_EnumInequality"))
    if symbol == "+" and any(each.category in ("string", "text") for each in known):
        operation, known = "Concat", [_STRING] * len(known)
    elif symbol in ("/", "**"):
        known = [_REAL if each.category in _WIDTHS else each for each in known]
    elif symbol == "//" and any(each.category == "real" or each.category not in _WIDTHS for each in known):
        raise SalError(WRONG_TYPE, "`//` divides whole numbers.", suggestion="Write `FFloor(a / b)`.")
    is_promotable = graph.package.version.engine >= (5, 0) and operation in (*specs.OPERATIONS, *specs.COMPARISONS)
    function, left = None, known[0]
    for right in known[1:]:
        if is_promotable:
            function = wiring.operator_function(vocabulary.kinds, graph, operation, left, right)
        else:
            function = _by_name(vocabulary, operation, left, right)
        if function is None:
            raise refusal
        left = next(parameter_type(each).element for each in function.parameters if each.is_output)
    assert function
    if not is_promotable:
        return Operator(specs.call(function))
    # A whole number that is typed into a division is a float, or the division would be one of integers.
    kept = (None if each.is_literal and symbol == "/" and kind and kind.category in _WIDTHS and kind != _REAL else kind
            for each, kind in zip(operands, types, strict=True))  # fmt: skip
    return Operator(specs.operator(operation), function, tuple(each or _REAL for each in kept))


def operand_types(operands: Sequence[Operand]) -> list[WireType | None]:
    """A whole number, a string or `None` takes the type of the other operand where it can."""
    given = [each.type for each in operands if each.type and not (each.is_literal and each.type.category != "real")]
    given += [each.type for each in operands if each.type and each.type.category not in ("int", "string")]
    numbers = [each for each in given if each.category in _WIDTHS and not each.is_enum]
    types: list[WireType | None] = []
    for kind, is_literal in operands:
        if is_literal and given and (kind is None or (kind.category == "string" and given[0] not in numbers)):
            kind = given[0]
        elif is_literal and kind and kind.category == "int" and given:
            widest = max(numbers, key=lambda each: _WIDTHS[each.category], default=None)
            kind = widest or (_REAL if given[0].category == "struct" else kind)
        types.append(kind)
    return types


def function_named(vocabulary: Vocabulary, name: str) -> Function | None:
    return next(filter(None, (vocabulary.reflection.function(library, name) for library in LIBRARIES)), None)


def _by_name(vocabulary: Vocabulary, operation: str, left: WireType, right: WireType) -> Function | None:
    if left.category in _WIDTHS and right.category in _WIDTHS:
        left = right = max(left, right, key=lambda each: _WIDTHS[each.category])
    words = [
        each.target_name if each.category == "struct" else _WORDS.get(each.category, each.category.capitalize())
        for each in (left, right)
    ]
    names = ["".join(words), *words[:1] * (words[0] == words[1])]
    names += ["DoubleDouble"] * ("FloatFloat" in names)  # an Unreal 4 file in an Unreal 5 project
    return next(filter(None, (function_named(vocabulary, f"{operation}_{name}") for name in names)), None)
