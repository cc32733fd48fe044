"""What a node does when one of its links or values changes."""

from loomle_blueprint.kinds import Undeclared
from loomle_blueprint.kinds.operators import PromotableOperator
from loomle_blueprint.wiring.edit import Edit
from loomle_blueprint.wiring.promotion import Plan
from loomle_blueprint.wiring.rebuilding import reshape
from loomle_core.api import Pin


def promote(edit: Edit, kind: PromotableOperator, plan: Plan) -> None:
    if (plan.function.name, plan.operands) != (kind.reference.name, kind.operands):
        kind.promote(*plan)
        reshape(edit, [kind])


def react(edit: Edit, pin: Pin) -> None:
    kind = edit.kinds.of_pin(pin)
    try:
        follows = kind.follows(pin)
    except Undeclared:
        return
    if follows:
        reshape(edit, [kind])
