"""The parameters that an author gave a function, dispatcher, macro, collapsed graph or custom event.

They are the user pins of its end nodes. The caller rebuilds those nodes, and whatever calls them.
"""

from dataclasses import dataclass, replace

from loomle_blueprint.edits.member_names import spelling_problem
from loomle_blueprint.kinds import WireType
from loomle_blueprint.kinds.pin_specs import zero_of
from loomle_blueprint.model import Graph, Node, linked_pins, named
from loomle_core.api import Export, Pin, PinType, fold, reflected, uasset

ENTRY, RESULT, TUNNEL, CUSTOM_EVENT = (
    f"K2Node_{name}" for name in ("FunctionEntry", "FunctionResult", "Tunnel", "CustomEvent")
)

_OWN_PINS = ("execute", "then", "outputdelegate", "__worldcontext")


@dataclass(frozen=True, slots=True)
class Side:
    """The inputs or the outputs of one graph or event."""

    owner: Graph | Node
    is_output: bool = False

    @classmethod
    def at(cls, node: Node) -> "Side | None":
        """The side that a node is an end of."""
        if node.class_name == CUSTOM_EVENT:
            return cls(node)
        if node.class_name == TUNNEL:
            return cls(node.graph, not node.get("bCanHaveOutputs"))
        return cls(node.graph, node.class_name == RESULT) if node.class_name in (ENTRY, RESULT) else None

    @property
    def nodes(self) -> list[Node]:
        """One node, except that a function has any number of return nodes."""
        if isinstance(self.owner, Node):
            return [self.owner]
        return [node for node in self.owner.nodes_of(ENTRY, RESULT, TUNNEL) if Side.at(node) == self]

    @property
    def parameters(self) -> list[uasset.UserPin]:
        return next((node.export.user_pins for node in self.nodes), [])

    @property
    def has_tunnels(self) -> bool:
        return isinstance(self.owner, Graph) and bool(self.owner.nodes_of(TUNNEL))

    @property
    def outer_node(self) -> Node | None:
        """The node that stands for a collapsed graph."""
        outer = self.owner.export.outer
        is_collapsed = isinstance(self.owner, Graph) and self.owner.parent
        return Node(outer, self.owner.blueprint) if is_collapsed and isinstance(outer, Export) else None

    def why_fixed(self, reflection: reflected.Reflection) -> str | None:
        owner = self.owner
        if isinstance(owner, Node):
            return owner.graph.why_read_only or _why_event_is_fixed(reflection, owner)
        if owner.why_read_only:
            return owner.why_read_only
        if self.has_tunnels:
            outer = self.outer_node
            return None if not outer or outer.class_name == "K2Node_Composite" else "its node decides its pins"
        if owner.entry is None:
            return "an event graph has no parameters, though its custom events do"
        if not owner.entry.get("bIsEditable"):
            return "it takes its parameters from the function that it overrides or implements"
        if self.is_output and owner.listed_in == "DelegateSignatureGraphs":
            return "a dispatcher has no outputs"
        return None

    def name_problem(self, name: str, current: str = "") -> str | None:
        # The Editor gives this name to a Target that crosses the edge of a collapsed graph.
        if not (self.has_tunnels and name == "self") and (problem := spelling_problem(name)):
            return problem
        if fold(name) == fold(current):
            return None
        if named(self.parameters, name):
            return "another parameter has it"
        if self.has_tunnels:
            return None
        if fold(name) in _OWN_PINS:
            return "Unreal gives it to a pin of its own"
        if isinstance(self.owner, Graph):
            if named(Side(self.owner, not self.is_output).parameters, name):
                return f"an {'input' if self.is_output else 'output'} has it"
            if named(self.owner.local_variables, name):
                return "a local variable has it"
        return None

    def type_problem(self, kind: PinType) -> str | None:
        categories = {fold(kind.category), fold(kind.value_type.category) if kind.value_type else ""}
        if categories & {"exec", "wildcard"} and not self.has_tunnels:
            return "only macros and collapsed graphs have exec and wildcard parameters"
        if "exec" in categories and kind.container:
            return "there are no containers of exec pins"
        if self.is_output and kind.is_reference and not self.has_tunnels:
            return "a function's output cannot be a reference"
        return None

    def declared_type(self, kind: PinType) -> PinType:
        """An event cannot give anything back, so what it takes by reference, as it does every array, is const."""
        if isinstance(self.owner, Node) and (kind.is_reference or kind.container == PinType.ARRAY):
            return replace(kind, is_reference=True, is_const=True)
        return kind

    def first_default(self, reflection: reflected.Reflection, kind: PinType) -> str:
        """The default of a new parameter."""
        wire = WireType.of(kind)
        definition = reflection.get(wire.target) if wire.is_enum and not wire.container else None
        if definition and definition.entries:
            return definition.entries[0].name
        return zero_of(wire) if self.is_output and not self.has_tunnels else ""

    def add(self, name: str, kind: PinType, default: str) -> None:
        for node in self.nodes:
            parameter = uasset.UserPin(
                name, node.package.copy_value(kind), Pin.INPUT if self.is_output else Pin.OUTPUT, default
            )
            node.export.user_pins = [*node.export.user_pins, parameter]

    def remove(self, name: str) -> None:
        for node in self.nodes:
            node.export.user_pins = [each for each in node.export.user_pins if fold(each.name) != fold(name)]

    def arrange(self, names: list[str]) -> None:
        places = {fold(name): place for place, name in enumerate(names)}
        for node in self.nodes:
            node.export.user_pins.sort(key=lambda each: places.get(fold(each.name), len(places)))

    def records_of(self, name: str) -> list[uasset.UserPin]:
        """What each node holds of one parameter."""
        return [found for node in self.nodes if (found := named(node.export.user_pins, name))]


def is_bound(event: Node) -> bool:
    """Whether a custom event is wired to a delegate input, whose signature it then has."""
    return any(linked_pins(pin) for pin in event.pins if fold(pin.name) == "outputdelegate")


def _why_event_is_fixed(reflection: reflected.Reflection, event: Node) -> str | None:
    if is_bound(event):
        return "it takes its parameters from the dispatcher that it is bound to; change those, or break that link"
    parent = event.blueprint.parent_class
    if parent and reflection.function(parent.path, event.get("CustomFunctionName", "None")):
        return "it takes its parameters from the event that it overrides"
    return None
