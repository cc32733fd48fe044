"""Typing an operator or a wildcard by choice, and not by its links."""

from collections.abc import Sequence

from loomle_blueprint.kinds import NodeKinds, WireType, specs
from loomle_blueprint.kinds.operators import PromotableOperator
from loomle_blueprint.kinds.parameters import parameter_type
from loomle_blueprint.model import Graph, Node
from loomle_blueprint.wiring import promotion, wildcards
from loomle_blueprint.wiring.edit import Edit
from loomle_blueprint.wiring.rebuilding import promote
from loomle_core.api import Pin, SalError, reflected


def operator_function(
    kinds: NodeKinds, graph: Graph, operation: str, left: WireType, right: WireType
) -> reflected.Function | None:
    """The function that a new operator node takes when these two types are wired in."""
    kind = kinds.preview(specs.operator(operation), graph)
    assert isinstance(kind, PromotableOperator)
    planned = promotion.plan(kind, {"A": left, "B": right}, [])
    return planned.function if planned else None


def set_operator(edit: Edit, node: Node, function: reflected.Function, given: Sequence[WireType | None]) -> None:
    """Make an operator node call this function, with inputs for these types."""
    kind = edit.kinds.of(node)
    assert isinstance(kind, PromotableOperator)
    wanted = [parameter_type(each).element for each in function.parameters if not each.is_output]
    operands = {
        name: promotion.operand(each, wanted[min(index, 1)])
        for index, ((name,), each) in enumerate(zip(kind.items, given, strict=True))
    }
    promote(edit, kind, promotion.Plan(function, operands))


def convert_pin(edit: Edit, pin: Pin, wanted: WireType) -> None:
    """The Editor's Convert Pin. The operator's other links and values must suit the new type."""
    planned = promotion.plan_conversion(edit.kinds, pin, wanted)
    if planned is None:
        message = f"No form of this operator has that type on {pin.name} and suits its other links and values."
        raise SalError("validation.field_value_invalid", message)
    promote(edit, *planned)
    promotion.remember_conversion(pin, wanted)


def give_type(edit: Edit, pin: Pin, kind: WireType) -> None:
    """Resolve a wildcard as a link of this type would, so that it can take a value."""
    wildcards.adopt(edit, pin, kind)
