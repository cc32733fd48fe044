"""Nodes that call, bind and unbind dispatchers."""

from functools import cached_property
from typing import Any, ClassVar

from loomle_blueprint.kinds.base import NodeField, NodeKind
from loomle_blueprint.kinds.calls import chosen_class
from loomle_blueprint.kinds.display_names import words
from loomle_blueprint.kinds.parameters import call_pins
from loomle_blueprint.kinds.pin_specs import EXECUTE, THEN, PinSpec, gives, node_text, takes
from loomle_blueprint.kinds.records import MEMBER_REFERENCE
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.wire_types import ANY_OBJECT, SELF, Signature, WireType, object_of, path_of
from loomle_blueprint.model import Graph, MemberReference, named
from loomle_core.api import property_types, reflected, uasset


class DispatcherNode(NodeKind):
    """The dispatcher `member` of the class `owner`, and `on_self`. Its label comes before that name."""

    @property
    def reference(self) -> MemberReference:
        return self.node.reference("DelegateReference")

    def read_spec(self) -> NodeSpec:
        reference = self.reference
        owner = self.own_class if reference.is_self else path_of(reference.parent)
        declared = self.reflection.property(owner, reference.name) if owner else None
        return NodeSpec(self.node.class_name, declared.owner if declared else owner, reference.name, reference.is_self)

    @cached_property
    def dispatcher(self) -> reflected.Property:
        return self.property_in(self.spec.owner, self.spec.member)

    def title(self) -> str:
        return f"{self.label} {words(self.spec.member)}"

    def declare(self) -> list[PinSpec]:
        label = node_text("Target", "BaseMCDelegateSelfPinName")
        target = object_of(self.own_class if self.spec.on_self else self.dispatcher.owner)
        target = SELF if self.spec.on_self and self.release < (4, 23) else target
        return [EXECUTE, THEN, takes("self", target, label=label)]

    def create(self) -> None:
        found = self.dispatcher
        record = self.records.member(found.name, found.owner, found.guid, on_self=self.spec.on_self)
        self.store("DelegateReference", MEMBER_REFERENCE, record)

    def destination(self) -> Graph | None:
        found = (named(each.dispatchers, self.reference.name) for each in self.owners(self.reference))
        return next((each.signature for each in found if each), None)


class CallDelegate(DispatcherNode):
    classes = ("K2Node_CallDelegate",)
    label = "Call"

    def declare(self) -> list[PinSpec]:
        parameters = call_pins(self.signature_at(self.dispatcher.type.target))
        return super().declare() + [pin.starting_at("")._replace(flags=0) for pin in parameters]


class ClearDelegate(DispatcherNode):
    classes = ("K2Node_ClearDelegate",)
    label = "Unbind all Events from"


class AddDelegate(DispatcherNode):
    classes: ClassVar[tuple[str, ...]] = ("K2Node_AddDelegate",)
    label = "Bind Event to"

    def declare(self) -> list[PinSpec]:
        path = self.dispatcher.type.target
        guid = uasset.NO_GUID if path.startswith("/Script/") else self.signature_at(path).guid or uasset.NO_GUID
        kind = WireType("delegate", is_reference=True, is_const=True, signature=Signature.at(path, guid))
        return [*super().declare(), takes("Delegate", kind, label=node_text("Event", "PinFriendlyDelegatetName"))]


class AssignDelegate(AddDelegate):
    """`wiring.spawn` gives it a custom event to call."""

    classes = ("K2Node_AssignDelegate",)
    label = "Assign"

    def why_not(self) -> str | None:
        return None if self.graph.type == "GT_Ubergraph" else "it makes an event, so it can be only in an event graph"


class RemoveDelegate(AddDelegate):
    classes = ("K2Node_RemoveDelegate",)
    label = "Unbind Event from"


class CreateDelegate(NodeKind):
    classes = ("K2Node_CreateDelegate",)
    label = "Create Event"
    saved = ("SelectedFunctionName", "SelectedFunctionGuid")
    own_fields = (NodeField("SelectedFunctionName", property_types.NAME, "None"),)
    layout = (
        takes("self", ANY_OBJECT, label=node_text("Object", "CreateDelegate_ObjectInputName")),
        gives("OutputDelegate", WireType("delegate"), label=node_text("Event", "CreateDelegate_DelegateOutName")),
    )

    def function_named(self, name: str) -> reflected.Function:
        """Looked up in the class of the object that is wired in, or else in the Blueprint's own."""
        return self.function_in(chosen_class(self.pin("self"), self.own_class) or self.own_class, name)

    def write_field(self, field: NodeField, value: Any) -> None:
        if field in self.own_fields:
            function = None if value == field.default else self.function_named(value)
            value = function.name if function else value
            self.store("SelectedFunctionGuid", property_types.GUID, function.guid if function else None)
        super().write_field(field, value)
