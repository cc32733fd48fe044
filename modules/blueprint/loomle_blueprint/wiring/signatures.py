"""Whether an event or function can be bound to a delegate."""

from loomle_blueprint.kinds import NodeKind, NodeKinds, Undeclared, WireType
from loomle_blueprint.kinds.delegates import CreateDelegate
from loomle_blueprint.kinds.flow import Knot
from loomle_blueprint.kinds.parameters import received_pins
from loomle_blueprint.model import is_exec, linked_pins
from loomle_blueprint.wiring.rules import ALLOWED, Verdict, compare, refused
from loomle_core.api import Pin


def compare_signatures(kinds: NodeKinds, source: Pin, wanted: WireType) -> Verdict:
    if wanted.signature is None or wanted.signature.is_event:
        return ALLOWED
    passed = set()
    while source.node.class_name in Knot.classes and source.node not in passed:
        passed.add(source.node)
        source = next((other for pin in source.node.pins if not pin.is_output for other in linked_pins(pin)), source)
    kind = kinds.of_pin(source)
    try:
        given = _parameters(kind, source)
        if given is None:
            return ALLOWED
        needed = received_pins(kind.signature_at(wanted.signature.path))
    except Undeclared as error:
        return refused(str(error)) if error.missing else Verdict("undecidable", str(error))
    if len(given) == len(needed) and all(
        compare(kind.reflection, each.type, taken).state != "refused" for each, taken in zip(needed, given, strict=True)
    ):
        return ALLOWED
    parameters = ", ".join(f"{each.name}: {each.type}" for each in needed)
    return refused("the parameters differ from the delegate's", f"It needs exactly ({parameters}).")


def _parameters(kind: NodeKind, pin: Pin) -> list[WireType] | None:
    """What the function behind a delegate output takes. None while no function is chosen."""
    if isinstance(kind, CreateDelegate):
        name = kind.get("SelectedFunctionName", "None")
        return None if name == "None" else [each.type for each in received_pins(kind.function_named(name))]
    if pin.name == "OutputDelegate":
        given = (each for each in kind.node.pins if each.is_output and each is not pin and not is_exec(each))
        return [WireType.of(each.type) for each in given if not each.parent and not each.flags & Pin.ORPHANED]
    signature = WireType.of(pin.type).signature
    return [each.type for each in received_pins(kind.signature_at(signature.path))] if signature else None
