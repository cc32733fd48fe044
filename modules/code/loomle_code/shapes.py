"""A node's pins by the part that they play in code, and where their wires lead."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from loomle_blueprint.api import is_exec, linked_pins
from loomle_code.spelling import authored, identifier, loose
from loomle_core.api import Export, Pin

KNOT, COMMENT, TIMELINE, TUNNEL = "K2Node_Knot", "EdGraphNode_Comment", "K2Node_Timeline", "K2Node_Tunnel"
BRANCH, SEQUENCE, SELECT = "K2Node_IfThenElse", "K2Node_ExecutionSequence", "K2Node_Select"
GET, SET, SELF = "K2Node_VariableGet", "K2Node_VariableSet", "K2Node_Self"
ENTRY, RESULT = "K2Node_FunctionEntry", "K2Node_FunctionResult"
EVENT, CUSTOM_EVENT = "K2Node_Event", "K2Node_CustomEvent"
ANIMATION_EVENT = "K2Node_WidgetAnimationEvent"
MACRO, COMPOSITE, OPERATOR = "K2Node_MacroInstance", "K2Node_Composite", "K2Node_PromotableOperator"
PARENT_CALL, MESSAGE, ADD_COMPONENT = "K2Node_CallParentFunction", "K2Node_Message", "K2Node_AddComponent"
COMMUTATIVE = "K2Node_CommutativeAssociativeBinaryOperator"
CASTS = ("K2Node_DynamicCast", "K2Node_ClassDynamicCast")
CALLS = (
    *("K2Node_CallFunction", "K2Node_CallArrayFunction", "K2Node_CommutativeAssociativeBinaryOperator"),
    *("K2Node_CallDataTableFunction", "K2Node_CallMaterialParameterCollectionFunction"),
)
TASKS = ("K2Node_AsyncAction", "K2Node_LatentAbilityCall", "K2Node_LatentGameplayTaskCall", "K2Node_LatentOnlineCall")
SWITCHES = ("K2Node_SwitchEnum", "K2Node_SwitchInteger", "K2Node_SwitchName", "K2Node_SwitchString")
TIMELINE_ENTRIES = ("Play", "PlayFromStart", "Stop", "Reverse", "ReverseFromEnd", "SetNewTime")
LOOPS = ("ForEachLoop", "ForEachLoopWithBreak", "ReverseForEachLoop", "ForLoop", "ForLoopWithBreak", "WhileLoop")
DISPATCHER_VERBS = {
    "K2Node_CallDelegate": "broadcast",
    "K2Node_AddDelegate": "bind",
    "K2Node_AssignDelegate": "assign",
    "K2Node_RemoveDelegate": "unbind",
    "K2Node_ClearDelegate": "unbind_all",
}
WORLD_CONTEXT = "__WorldContext"

_CHOOSE_DESPITE_THEN = (BRANCH, GET, *CASTS, "K2Node_GetDataTableRow")
_WITHOUT_A_TARGET = ("K2Node_GenericCreateObject", MACRO, COMPOSITE, TUNNEL)  # `self` is the Outer, or a parameter


def ends(pin: Pin) -> list[Pin]:
    """The pins that this one is wired to, looking through reroutes."""
    if not pin.links:
        return []
    found, passed, pending = [], set(), linked_pins(pin)[::-1]
    while pending:
        other = pending.pop()
        if other.node.class_name != KNOT:
            found.append(other)
        elif other.node not in passed:
            passed.add(other.node)
            onward = (each for each in other.node.pins if each.direction == pin.direction)
            pending += [far for each in onward for far in linked_pins(each)][::-1]
    return found


def parts_of(pin: Pin) -> dict[str, Pin]:
    """The parts of a split pin, by their names in code."""
    parts = [part for ref in pin.sub_pins if (part := ref.pin)]
    return _by_word((part.name.removeprefix(f"{pin.name}_"), part) for part in parts)


def with_parts(pin: Pin) -> Iterator[Pin]:
    yield pin
    for part in parts_of(pin).values() if pin.sub_pins else ():
        yield from with_parts(part)


def word_of(pins: dict[str, Pin], pin: Pin) -> str:
    return next((word for word, each in pins.items() if each is pin), identifier(pin.name))


def pin_named(pins: dict[str, Pin], word: str) -> Pin | None:
    """By its name in code, or else by any spelling of its name or label."""
    if word in pins:
        return pins[word]
    key = loose(word)
    for name, pin in pins.items():
        if key in (loose(name), loose(str(pin.display_name) or name)) or (name[:1], loose(name[1:])) == ("b", key):
            return pin
    return None


def struct_members(node: Export) -> dict[str, bool]:
    """The members that a Make or Break node can show, each with whether it does."""
    records = node.properties.get("ShowPinForProperties", ())
    return {each.get("PropertyName"): bool(each.get("bShowPin")) for each in records}


def is_world_context(node: Export, name: str) -> bool:
    """Where a call shows this input, it comes last, so that the other arguments keep their places in every class."""
    if name == "WorldContextObject" and node.class_name in (*CALLS, *TASKS):
        reference = node.properties.get("FunctionReference")
        return not (reference and reference.get("MemberGuid"))  # a Blueprint's own parameter stays where it is
    return name == WORLD_CONTEXT


def _by_word(named: Iterable[tuple[str, Pin]]) -> dict[str, Pin]:
    pins: dict[str, Pin] = {}
    for name, pin in named:
        word = identifier(authored(name))
        while word in pins:
            word += "_"
        pins[word] = pin
    return pins


class Shape:
    """It leaves out the parts of split pins, and pins that are hidden or gone unless they are linked."""

    def __init__(self, node: Export) -> None:
        self.node = node
        self.entries: list[Pin] = []
        self.exits: list[Pin] = []
        self.target: Pin | None = None
        inputs, outputs = list[tuple[str, Pin]](), list[tuple[str, Pin]]()
        for pin in node.pins:
            if pin.parent or (pin.flags & Pin.ORPHANED and not any(each.links for each in with_parts(pin))):
                continue
            if is_exec(pin):
                (self.exits if pin.direction else self.entries).append(pin)
            elif pin.name == "self" and not pin.direction and node.class_name not in _WITHOUT_A_TARGET:
                self.target = pin
            elif not pin.flags & Pin.HIDDEN or pin.links or pin.sub_pins:
                (outputs if pin.direction else inputs).append((pin.name, pin))
        self.inputs = _by_word(sorted(inputs, key=lambda each: is_world_context(node, each[0])))
        self.outputs = _by_word(outputs)
        self.is_pure = not (self.entries or self.exits)

    @cached_property
    def exit_words(self) -> dict[str, Pin]:
        return _by_word((pin.name, pin) for pin in self.exits)

    @cached_property
    def entry_words(self) -> dict[str, Pin]:
        return _by_word((pin.name, pin) for pin in self.entries)

    @property
    def parameters(self) -> dict[str, Pin]:
        """What an event or entry node gives its body."""
        return {word: pin for word, pin in self.outputs.items() if pin.name not in ("OutputDelegate", WORLD_CONTEXT)}

    @property
    def result(self) -> Pin | None:
        """The output that the node's call stands for."""
        if "ReturnValue" in self.outputs:
            return self.outputs["ReturnValue"]
        is_clear = len(self.outputs) == 1 or self.node.class_name in CASTS
        return next(iter(self.outputs.values()), None) if is_clear else None

    @cached_property
    def onward(self) -> Pin | None:
        """The exit that leads to the next statement. None where the node chooses one of its exits."""
        if len(self.exits) == 1:
            return self.exits[0]
        words = self.exit_words
        if self.node.class_name in _CHOOSE_DESPITE_THEN:
            return None
        return words.get("then") or (words.get("Completed") if "LoopBody" in words else None)

    @cached_property
    def loop_outputs(self) -> tuple[Pin | None, Pin | None] | None:
        """The item and the index of a node that `for` can spell. None for any other node."""
        if len(self.exits) != 2 or "LoopBody" not in self.exit_words or self.onward is None:
            return None
        outputs = sorted(self.outputs.values(), key=lambda pin: "index" in pin.name.lower())
        if len(outputs) > 2 or (len(outputs) == 2 and "index" not in outputs[1].name.lower()):
            return None
        return outputs[0] if outputs else None, outputs[1] if len(outputs) == 2 else None

    @property
    def is_latent(self) -> bool:
        return any(pin.name == "LatentInfo" for pin in self.node.pins)
