"""Nodes that stand for another graph, and the tunnels at that graph's ends."""

from functools import cached_property

from loomle_blueprint.kinds.base import NodeKind, Undeclared
from loomle_blueprint.kinds.display_names import words
from loomle_blueprint.kinds.parameters import parameter_type, user_pins
from loomle_blueprint.kinds.pin_specs import ELEMENT, PinSpec
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.wire_types import WireType
from loomle_blueprint.model import Graph, Node, blueprint_behind, named
from loomle_blueprint.model.storage import append
from loomle_core.api import OBJECT, Export, Guid, PinType, Properties, fold, property_types, reflected, struct

_GRAPH_CLASS = "/Script/Engine.EdGraph"


class MacroInstance(NodeKind):
    """`owner` is the class of the Blueprint or library that has the macro `member`."""

    classes = ("K2Node_MacroInstance",)
    saved = ("MacroGraphReference", "ResolvedWildcardType")
    passes_references = True

    @property
    def reference(self) -> Properties:
        return self.get("MacroGraphReference") or Properties()

    def read_spec(self) -> NodeSpec:
        graph = self.reference.get("MacroGraph")
        if graph is None:
            return NodeSpec(self.node.class_name)
        is_own = graph.outer is self.blueprint.export
        return NodeSpec(self.node.class_name, self.own_class if is_own else f"{graph.outer.path}_C", graph.name)

    @cached_property
    def macro(self) -> reflected.Function:
        if self.spec.owner and (found := named(self.reflection.macros(self.spec.owner), self.spec.member)):
            return found
        owner = self.reflection.get(self.spec.owner)
        missing = not self.spec.owner or bool(owner and owner.complete)
        raise Undeclared(f"the macro {self.spec.member} {'is gone' if missing else 'is not known'}", missing)

    def title(self) -> str:
        return words(self.spec.member) or "Macro instance"

    def declare(self) -> list[PinSpec]:
        pins = []
        for each in sorted(self.macro.parameters, key=lambda each: each.is_output):
            kind = parameter_type(each)
            pin = PinSpec(each.name, each.is_output, kind, tie=ELEMENT if kind.is_wildcard else "")
            default = "" if each.is_output else each.default
            pins.append(pin.starting_at(default or self._first_entry(kind)))
        return pins

    def _first_entry(self, kind: WireType) -> str:
        enum = self.reflection.get(kind.target) if kind.is_enum and not kind.container else None
        return enum.entries[0].name if enum and enum.entries else ""

    def why_not(self) -> str | None:
        if not self.macro.guid:
            return f"the Guid of the macro {self.macro.name} is known only to an installed engine"
        if fold(self.spec.owner) == fold(self.own_class):
            return "a macro cannot contain itself" if fold(self.graph.root.name) == fold(self.spec.member) else None
        parent = self.definition(self.spec.owner).parent
        if parent and self.reflection.is_a(self.own_class, parent) is False:
            return f"the macro {self.macro.name} works only in a {parent.rpartition('.')[2]}"
        return None

    def create(self) -> None:
        package, is_own = self.node.package, fold(self.spec.owner) == fold(self.own_class)
        path = self.spec.owner.removesuffix("_C")
        library = self.blueprint.export if is_own else package.import_object(path, "/Script/Engine.Blueprint")
        name = self.macro.name
        graph = package.child(library, name) if is_own else package.import_object(f"{path}:{name}", _GRAPH_CLASS)
        record = Properties.of(
            MacroGraph=(OBJECT, graph),
            GraphBlueprint=(OBJECT, library),
            GraphGuid=(property_types.GUID, self.macro.guid),
        )
        self.store("MacroGraphReference", struct("/Script/Engine.GraphReference"), record)

    def note_resolved(self, kind: WireType | None) -> None:
        """From 5.5 only the pins hold the type."""
        saved: PinType | None = self.records.pin_type(kind) if kind and self.release < (5, 5) else None
        self.store("ResolvedWildcardType", property_types.PIN_TYPE, saved)

    def destination(self) -> Graph | None:
        graph = self.reference.get("MacroGraph")
        library = blueprint_behind(self.workspace, graph)
        return named(library.listed_graphs("MacroGraphs"), graph.name) if library else None


class Tunnel(NodeKind):
    """`variant` is `entry` or `exit`."""

    classes = ("K2Node_Tunnel",)
    saved = ("OutputSourceNode", "InputSinkNode", "bCanHaveInputs", "bCanHaveOutputs", "MetaData")
    is_deletable = False

    def read_spec(self) -> NodeSpec:
        return NodeSpec(self.node.class_name, variant="entry" if self.get("bCanHaveOutputs") else "exit")

    @property
    def is_entry(self) -> bool:
        return self.spec.variant == "entry"

    def title(self) -> str:
        return "Inputs" if self.is_entry else "Outputs"

    def declare(self) -> list[PinSpec]:
        return user_pins(self.existing.export.user_pins if self.existing else (), self.is_entry)

    def why_not(self) -> str | None:
        taken = any(bool(each.get("bCanHaveOutputs")) == self.is_entry for each in self.graph.nodes_of(*self.classes))
        return "the graph has that tunnel already" if taken else None

    def create(self) -> None:
        self.store("bCanHaveOutputs" if self.is_entry else "bCanHaveInputs", property_types.BOOL, True)


class Composite(NodeKind):
    """A collapsed graph, named `member`."""

    classes = ("K2Node_Composite",)
    saved = ("BoundGraph", "OutputSourceNode", "InputSinkNode")

    def read_spec(self) -> NodeSpec:
        return NodeSpec(self.node.class_name, member=self.name_of("BoundGraph"))

    def title(self) -> str:
        return self.spec.member or "Collapsed Graph"

    def declare(self) -> list[PinSpec]:
        pins = []
        for name, is_output in (("OutputSourceNode", True), ("InputSinkNode", False)):
            if isinstance(tunnel := self.get(name), Export):
                pins += [PinSpec(each.name, is_output, WireType.of(each.type)) for each in tunnel.user_pins]
        return pins

    def create(self) -> None:
        taken = {fold(each.name) for each in self.blueprint.graphs}
        base = self.spec.member or "CollapseGraph"
        name = next(each for n in range(len(taken) + 1) if fold(each := f"{base}_{n}" if n else base) not in taken)
        inner = Graph(self.node.package.add_export(name, _GRAPH_CLASS, self.node.export), self.blueprint)
        inner.properties.set("Schema", OBJECT, self.graph.get("Schema"))
        inner.properties.set("GraphGuid", property_types.GUID, Guid.new("graph"))
        append(self.graph.export, "SubGraphs", inner.export)
        self.store("BoundGraph", OBJECT, inner.export)
        self.store("OutputSourceNode", OBJECT, self._tunnel(inner, "exit", "InputSinkNode", 400).export)
        self.store("InputSinkNode", OBJECT, self._tunnel(inner, "entry", "OutputSourceNode", 0).export)
        self.store("bCanRenameNode", property_types.BOOL, True)

    def _tunnel(self, inner: Graph, variant: str, back_reference: str, x: int) -> Node:
        tunnel = Tunnel(self.workspace, inner, NodeSpec("K2Node_Tunnel", variant=variant))
        tunnel.existing = inner.add_node(tunnel.class_path, (x, 0))
        tunnel.create()
        tunnel.store(back_reference, OBJECT, self.node.export)
        return tunnel.node
