"""Nodes that call a function."""

from functools import cached_property
from typing import ClassVar

from loomle_blueprint.kinds.base import ENABLED_STATE, NodeKind, Undeclared
from loomle_blueprint.kinds.display_names import authored_title, function_title, operator_title
from loomle_blueprint.kinds.editor_only import is_out_of_reach
from loomle_blueprint.kinds.event_index import EventIndex
from loomle_blueprint.kinds.parameters import call_pins, listed
from loomle_blueprint.kinds.pin_specs import EXECUTE, TARGET, THEN, Label, PinSpec, takes
from loomle_blueprint.kinds.records import MEMBER_REFERENCE
from loomle_blueprint.kinds.specs import COMPARISONS, OPERATIONS, NodeSpec
from loomle_blueprint.kinds.wire_types import ANY_OBJECT, EXEC, SELF, WireType, object_of, path_of
from loomle_blueprint.model import Graph, MemberReference, ancestors, blueprint_behind, linked_pins, named
from loomle_core.api import Pin, fold, property_types, reflected

_EXPANSIONS = ("ExpandEnumAsExecs", "ExpandBoolAsExecs")
# Their objects cannot say which world they are in. A C++ subclass may, so only these classes themselves count.
WITHOUT_A_WORLD = (
    reflected.OBJECT_CLASS,
    *(f"/Script/Engine.{name}" for name in ("SaveGame", "DataAsset", "PrimaryDataAsset")),
)


def chosen_class(pin: Pin | None, own_class: str) -> str:
    """The class that a class pin is set to, or the type of what is wired into it. Empty if neither."""
    if pin is None:
        return ""
    for source in linked_pins(pin):
        kind = WireType.of(source.type)
        return own_class if kind.subcategory == "self" else kind.target
    return path_of(pin.default_object) if pin.type.category.lower() == "class" else ""


class FunctionUser(NodeKind):
    """A node whose spec names a function: `owner` and `member`."""

    presets_outputs = passes_references = True

    @cached_property
    def function(self) -> reflected.Function:
        return self.function_in(self.spec.owner, self.spec.member)

    @property
    def function_title(self) -> str:
        try:
            function = self.function
        except Undeclared:
            return function_title(self.spec.member)
        if function.role in ("function", "event"):
            return authored_title(function.name, self.release)
        # The catalog may have an operator's title from UE4, which spelled them otherwise.
        is_operator = self.release >= (5, 0) and function.name.partition("_")[0] in (*OPERATIONS, *COMPARISONS)
        derived = operator_title(function.name) if is_operator else None
        return derived or function.meta.get("DisplayName") or function_title(function.name)

    @property
    def shows_world_context(self) -> bool:
        if self.blueprint.type == "BPTYPE_FunctionLibrary":
            return True
        ancestors = self.reflection.ancestors(self.parent_class, reflected.Part.OUTLINE)
        native = next((each.path for each in ancestors if each.is_native), "")
        return native in WITHOUT_A_WORLD or self.reflection.meta(self.parent_class, "ShowWorldContextPin") is not None


class CallFunction(FunctionUser):
    """`owner`, `member` and `on_self`. See `specs.call`."""

    classes: ClassVar[tuple[str, ...]] = (
        "K2Node_CallFunction",
        "K2Node_CallArrayFunction",
        "K2Node_CallDataTableFunction",
        "K2Node_CallMaterialParameterCollectionFunction",
    )
    saved: ClassVar[tuple[str, ...]] = (
        *("OperationName", "NumAdditionalInputs", "bDefaultsToPureFunc", "bIsPureFunc", "bIsConstFunc"),
        *("bWantsEnumToExecExpansion", "bIsInterfaceCall", "FunctionReference", "NodePurityOverride"),
    )

    @property
    def reference(self) -> MemberReference:
        return self.node.reference("FunctionReference")

    def read_spec(self) -> NodeSpec:
        reference = self.reference
        # The parent is asked first, since a Blueprint that is being edited is read anew for each question.
        owners = (self.parent_class, self.own_class) if reference.is_self else (path_of(reference.parent),)
        candidates = (*owners, self.target_class) if self.target_class.startswith("/Script/") else owners
        if function := next(
            filter(None, (self.reflection.function(each, reference.name) for each in candidates)), None
        ):
            self.function = function
            return NodeSpec(self.node.class_name, function.owner, function.name, reference.is_self)
        return NodeSpec(self.node.class_name, owners[-1], reference.name, reference.is_self)

    def title(self) -> str:
        return self.function_title

    @property
    def is_pure(self) -> bool:
        override = str(self.get("NodePurityOverride", "Unset")).rpartition("::")[2]
        return self.function.is_pure if override == "Unset" else override == "Pure"

    @property
    def is_of_interface(self) -> bool:
        if self.function.owner == self.own_class:
            return self.blueprint.type == "BPTYPE_Interface"
        return self.definition(self.function.owner).kind == "interface"

    @property
    def takes_many_targets(self) -> bool:
        """Whether the call can be repeated for each of several objects."""
        function = self.function
        return not (function.is_pure or function.is_latent or any(each.is_output for each in function.parameters))

    def declare(self) -> list[PinSpec]:
        parameters = call_pins(self.function, self.shows_world_context)
        expanded = listed(self.function, *_EXPANSIONS)
        branches = [branch for pin in parameters if fold(pin.name) in expanded for branch in self._branches(pin)]
        then = THEN._replace(label=Label("Completed")) if self.function.is_latent else THEN
        plain = [pin for pin in (EXECUTE, then) if not any(each.is_output == pin.is_output for each in branches)]
        parameters = [pin.flagged(Pin.HIDDEN) if fold(pin.name) in expanded else pin for pin in parameters]
        return [*([] if self.is_pure else branches + plain), self.target_pin(), *map(self._retyped, parameters)]

    def _branches(self, pin: PinSpec) -> list[PinSpec]:
        if not pin.type.is_enum:
            return [PinSpec(name, pin.is_output, EXEC) for name in ("False", "True")]
        enum = self.definition(pin.type.target)
        if not (entries := enum.cases or enum.entries):
            raise Undeclared(f"the entries of {pin.type} are not known")
        return [PinSpec(entry.name, pin.is_output, EXEC) for entry in entries if not entry.hidden]

    def target_pin(self) -> PinSpec:
        function, on_self = self.function, self.spec.on_self
        kind = SELF if fold(function.owner) == fold(self.own_class) and on_self else object_of(function.owner)
        if self.is_of_interface:
            kind = SELF if on_self else kind._replace(category="interface")
        pin = takes("self", kind, label=TARGET)
        if function.is_static:
            module, _, name = function.owner.rpartition(".")
            return pin._replace(default="" if on_self else f"{module}.Default__{name}", flags=Pin.HIDDEN)
        if "HideSelfPin" in function.meta:
            return pin.flagged(Pin.HIDDEN | Pin.NOT_CONNECTABLE)
        may_be_const = function.flags & reflected.FUNC.Const or not function.declared
        return pin.flagged(Pin.HIDDEN * (on_self and function.is_pure and not may_be_const))

    def _retyped(self, pin: PinSpec) -> PinSpec:
        """An output that is of the class chosen on another pin."""
        picker = self.function.meta.get("DeterminesOutputType")
        if not picker or fold(pin.name) not in (listed(self.function, "DynamicOutputParam") or ["returnvalue"]):
            return pin
        chosen = chosen_class(self.pin(picker), self.own_class)
        if not chosen or self.reflection.is_a(chosen, pin.type.target) is False:
            return pin
        is_interface = (found := self.reflection.get(chosen)) and found.kind == "interface"
        return pin if is_interface else pin._replace(type=pin.type._replace(target=chosen))

    def follows(self, pin: Pin) -> bool:
        may_pick = not pin.is_output and pin.name != "self" and pin.type.category.lower().endswith(("class", "object"))
        return may_pick and fold(pin.name) in listed(self.function, "DeterminesOutputType")

    def why_not(self) -> str | None:
        function = self.function
        if function.is_latent and self.graph.type == "GT_Function":
            return f"{function.name} is latent, so it works only in an event graph or a macro"
        if is_out_of_reach(self.workspace, self.blueprint, function.owner):
            return f"{function.name} exists only in the Editor, so only an Editor Utility can call it"
        if function.flags & reflected.FUNC.Private and fold(function.owner) != fold(self.own_class):
            return None if function.owner.startswith("/Script/") else f"{function.name} is private"
        return None

    def create(self) -> None:
        function = self.function
        record = self.records.member(function.name, function.owner, function.guid, on_self=self.spec.on_self)
        self.store("FunctionReference", MEMBER_REFERENCE, record)
        if "DevelopmentOnly" in function.meta:
            self.store("EnabledState", ENABLED_STATE, "ENodeEnabledState::DevelopmentOnly")

    def refresh(self) -> None:
        function = self.function
        if self.release >= (5, 5):
            self.store("bDefaultsToPureFunc", property_types.BOOL, function.is_pure, False)
        else:
            self.store("bIsPureFunc", property_types.BOOL, function.is_pure, False)
            self.store("bIsConstFunc", property_types.BOOL, bool(function.flags & reflected.FUNC.Const), False)
            self.store("bIsInterfaceCall", property_types.BOOL, self.is_of_interface, False)
        self.store("bWantsEnumToExecExpansion", property_types.BOOL, bool(listed(function, *_EXPANSIONS)), False)

    def destination(self) -> Graph | None:
        name = self.reference.name
        for blueprint in self.owners(self.reference):
            if (event := EventIndex(blueprint).find(name)) and event.class_name == "K2Node_CustomEvent":
                return event.graph
            if (graph := blueprint.graph_named(name)) and graph.entry:
                return graph
        return None


class CallParentFunction(CallFunction):
    """`owner` is the ancestor that has the function."""

    classes = ("K2Node_CallParentFunction",)

    def title(self) -> str:
        return f"Parent: {super().title()}"

    def target_pin(self) -> PinSpec:
        return super().target_pin().flagged(Pin.HIDDEN)

    def create(self) -> None:
        """It names the nearest ancestor that implements the function, even with a disabled placeholder."""
        name, owner, guid = self.function.name, self.function.owner, self.function.guid
        for each in ancestors(self.workspace, blueprint_behind(self.workspace, self.blueprint.parent_class)):
            if found := EventIndex(each).find(name) or named(each.listed_graphs("FunctionGraphs"), name):
                owner, guid = path_of(each.generated_class), found.guid
                break
        self.store("FunctionReference", MEMBER_REFERENCE, self.records.member(name, owner, guid))


class Message(CallFunction):
    """A call through an interface, on any object. `owner` is the interface."""

    classes = ("K2Node_Message",)

    @property
    def is_pure(self) -> bool:
        return False

    def target_pin(self) -> PinSpec:
        return takes("self", ANY_OBJECT, label=TARGET, flags=Pin.DEFAULT_IGNORED)
