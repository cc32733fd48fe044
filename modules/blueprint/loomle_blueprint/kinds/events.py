"""Nodes where execution enters or leaves a graph."""

import re
from functools import cached_property
from itertools import count
from typing import Any

from loomle_blueprint.kinds.base import NodeField, NodeKind, Undeclared, switch
from loomle_blueprint.kinds.calls import FunctionUser
from loomle_blueprint.kinds.display_names import authored_title, words
from loomle_blueprint.kinds.event_index import EventIndex
from loomle_blueprint.kinds.parameters import (
    display_name,
    native_label,
    parameter_type,
    received_pins,
    returned_pins,
    user_pins,
)
from loomle_blueprint.kinds.pin_specs import EXECUTE, THEN, PinSpec, gives
from loomle_blueprint.kinds.records import MEMBER_REFERENCE
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.wire_types import ANY_OBJECT, Signature, WireType, path_of
from loomle_blueprint.model import Node, ancestors, named
from loomle_core.api import INT, OBJECT, Guid, Pin, fold, property_types, reflected, uasset

_EVENT_PROPERTIES = ("EventReference", "bOverrideFunction", "bInternalEvent", "CustomFunctionName", "FunctionFlags")
_ANIM_INSTANCE = "/Script/Engine.AnimInstance"
_NOTIFY = re.compile(r"AnimNotify_([\w -]{1,80})", re.IGNORECASE)
_OWN_FUNCTION = reflected.FUNC.BlueprintCallable | reflected.FUNC.BlueprintEvent | reflected.FUNC.Public
_REPLICATION = {
    "NotReplicated": 0,
    "Multicast": reflected.FUNC.NetMulticast,
    "Server": reflected.FUNC.NetServer,
    "Client": reflected.FUNC.NetClient,
}
_REPLICATES = NodeField("Replicates", property_types.NAME, "NotReplicated", tuple(_REPLICATION))
_RELIABLE = switch("bReliable")


def event_pins(parent: str, name: str, guid: Guid | None = None) -> list[PinSpec]:
    return [
        gives("OutputDelegate", WireType("delegate", signature=Signature(parent, name, guid or uasset.NO_GUID))),
        THEN,
    ]


def notify_event(reflection: reflected.Reflection, cls: str, name: str) -> reflected.Function | None:
    """An animation calls `AnimNotify_<Name>` by that name, so no class declares it."""
    found = _NOTIFY.fullmatch(name)
    if not found or not reflection.is_a(cls, _ANIM_INSTANCE) or reflection.function(_ANIM_INSTANCE, name):
        return None
    origin, flags = reflected.Origin("package"), reflected.FUNC.BlueprintEvent | reflected.FUNC.Event
    return reflected.Function(name=f"AnimNotify_{found[1]}", origin=origin, flags=flags, owner=_ANIM_INSTANCE)


class InEventGraph(NodeKind):
    def why_not(self) -> str | None:
        return None if self.graph.type == "GT_Ubergraph" else "it can be only in an event graph"


class Event(InEventGraph, FunctionUser):
    """Implements the event `member` of the ancestor or interface `owner`."""

    classes = ("K2Node_Event",)
    saved = _EVENT_PROPERTIES

    def read_spec(self) -> NodeSpec:
        reference = self.node.reference("EventReference")
        owner = path_of(reference.parent) or self.parent_class
        function = self.reflection.function(owner, reference.name)
        return NodeSpec(self.node.class_name, function.owner if function else owner, reference.name)

    @cached_property
    def function(self) -> reflected.Function:
        return notify_event(self.reflection, self.spec.owner, self.spec.member) or super().function

    @property
    def is_notify(self) -> bool:
        return notify_event(self.reflection, self.spec.owner, self.spec.member) is not None

    def title(self) -> str:
        if self.is_notify:
            return self.spec.member
        if self.spec.member == "None":
            return str(self.get("CustomFunctionName", "Event"))
        return f"Event {self.function_title}"

    def declare(self) -> list[PinSpec]:
        function = self.function
        if self.is_notify:
            return event_pins(self.own_class, function.name, self.node.guid if self.existing else None)
        return event_pins(function.owner, function.name, function.guid) + received_pins(function)

    def why_not(self) -> str | None:
        name = self.function.name
        if any(each.is_output for each in self.function.parameters):
            return f"{name} has outputs, so it is overridden with a function"
        if self.reflection.is_a(self.own_class, self.function.owner) is False:
            return f"{name} is an event of {self.function.owner.rpartition('.')[2]}, which this Blueprint is not"
        if named(self.blueprint.listed_graphs("FunctionGraphs"), name):
            return f"{name} is already overridden with a function"
        if self.is_notify and not self.existing:
            parents = list(ancestors(self.workspace, self.blueprint))[1:]
            if above := next((each for each in parents if EventIndex(each).find(name)), None):
                return f"{above.name} handles that notify, and would no longer run. Have it call a function to override"
        return super().why_not()

    def twin(self) -> Node | None:
        return EventIndex(self.blueprint).find(self.spec.member)

    def create(self) -> None:
        function = self.function
        self.store(
            "EventReference", MEMBER_REFERENCE, self.records.member(function.name, function.owner, function.guid)
        )
        if self.is_notify:
            self.store("CustomFunctionName", property_types.NAME, function.name)
        else:
            self.store("bOverrideFunction", property_types.BOOL, True)


class CustomEvent(InEventGraph):
    """Named `member`, or CustomEvent_<n>. With the path of a delegate type as `owner`, it takes its parameters.

    The fields `Replicates` and `bReliable` stand for bits of FunctionFlags.
    """

    classes = ("K2Node_CustomEvent",)
    saved = ("bCallInEditor", *_EVENT_PROPERTIES)
    own_fields = (switch("bCallInEditor"), _REPLICATES, _RELIABLE)

    def read_spec(self) -> NodeSpec:
        return NodeSpec(self.node.class_name, member=self.get("CustomFunctionName", "None"))

    def title(self) -> str:
        return words(self.spec.member) or "Custom Event"

    def declare(self) -> list[PinSpec]:
        if self.existing is None:
            copied = received_pins(self.signature_at(self.spec.owner)) if self.spec.owner else []
            return event_pins(self.own_class, self.spec.member) + [pin.starting_at("") for pin in copied]
        pins = event_pins(self.own_class, self.get("CustomFunctionName", "None"), self.node.guid)
        return pins + user_pins(self.node.export.user_pins, as_outputs=True)

    def why_not(self) -> str | None:
        if self.spec.member and not self.twin() and not EventIndex(self.blueprint).is_free(self.spec.member):
            return f"the Blueprint already has something named {self.spec.member}"
        parent = self.parent_class
        if self.spec.member and (inherited := self.reflection.function(parent, self.spec.member)):
            return f"{inherited.name} is a function of {inherited.owner.rpartition('.')[2]}"
        return super().why_not()

    def twin(self) -> Node | None:
        return EventIndex(self.blueprint).find(self.spec.member)

    def create(self) -> None:
        self.store(
            "CustomFunctionName",
            property_types.NAME,
            self.spec.member or EventIndex(self.blueprint).free_name("CustomEvent"),
        )
        if self.spec.owner:
            self.node.export.user_pins = [
                uasset.UserPin(each.name, self.records.pin_type(parameter_type(each)), Pin.OUTPUT)
                for each in self.signature_at(self.spec.owner).parameters
            ]

    def write_field(self, field: NodeField, value: Any) -> None:
        default = _OWN_FUNCTION if self.release >= (5, 1) else 0
        flags = self.get("FunctionFlags", default)
        if field == _REPLICATES:
            flags &= ~(
                reflected.FUNC.Net | sum(_REPLICATION.values()) | reflected.FUNC.NetReliable * (not _REPLICATION[value])
            )
            flags |= _REPLICATION[value] and _REPLICATION[value] | reflected.FUNC.Net
        elif field != _RELIABLE:
            return super().write_field(field, value)
        elif value and not flags & reflected.FUNC.Net:
            raise ValueError("only a replicated event can be reliable, so set Replicates first")
        else:
            flags = flags & ~reflected.FUNC.NetReliable | reflected.FUNC.NetReliable * value
        self.store("FunctionFlags", property_types.UINT32, flags, default)


class BoundEvent(InEventGraph):
    """The dispatcher `member` of the class `owner`, on the object named `scope`."""

    saved = (
        *("DelegatePropertyName", "DelegateOwnerClass", "ComponentPropertyName", "EventOwner"),
        *("DelegatePropertyDisplayName", *_EVENT_PROPERTIES),
    )

    def read_scope(self) -> str:
        return str(self.get("ComponentPropertyName", "None"))

    @cached_property
    def source_class(self) -> str:
        return self.property_in(self.own_class, self.spec.scope).type.target

    @property
    def source_title(self) -> str:
        return self.spec.scope

    def read_spec(self) -> NodeSpec:
        owner, name = self.path_in("DelegateOwnerClass"), self.get("DelegatePropertyName", "None")
        declared = self.reflection.property(owner, name) if owner else None
        return NodeSpec(self.node.class_name, declared.owner if declared else owner, name, scope=self.read_scope())

    @cached_property
    def dispatcher(self) -> reflected.Property:
        return self.property_in(self.spec.owner, self.spec.member)

    def title(self) -> str:
        try:
            return f"{display_name(self.dispatcher)} ({self.source_title})"
        except Undeclared:
            return f"{words(self.spec.member)} ({self.source_title})"

    def declare(self) -> list[PinSpec]:
        signature = self.signature_at(self.dispatcher.type.target)
        return event_pins(self.own_class, self.get("CustomFunctionName", "None")) + received_pins(signature)

    def why_not(self) -> str | None:
        if self.reflection.is_a(self.source_class, self.dispatcher.owner) is False:
            return f"{self.source_title} has no event {self.dispatcher.name}"
        return super().why_not()

    def twin(self) -> Node | None:
        return EventIndex(self.blueprint).find(f"{self.spec.scope}.{self.spec.member}")

    def create(self) -> None:
        signature = Signature.at(self.dispatcher.type.target)
        guid = self.signature_at(signature.path).guid
        self.store("DelegatePropertyName", property_types.NAME, self.dispatcher.name)
        self.store("DelegateOwnerClass", OBJECT, self.records.refer(self.dispatcher.owner))
        self.store("EventReference", MEMBER_REFERENCE, self.records.member(signature.name, signature.parent, guid))
        self.store("bInternalEvent", property_types.BOOL, True)
        asset = f"{self.blueprint.name}_" if self.release >= (4, 27) else ""
        name, index = f"BndEvt__{asset}{self.spec.scope}_{self.spec.kind}", EventIndex(self.blueprint)
        names = (f"{name}_{number}_{signature.name}" for number in count())
        self.store("CustomFunctionName", property_types.NAME, next(each for each in names if not index.find(each)))


class ComponentBoundEvent(BoundEvent):
    """`scope` is a component or a widget."""

    classes = ("K2Node_ComponentBoundEvent",)

    def create(self) -> None:
        super().create()
        self.store("ComponentPropertyName", property_types.NAME, self.spec.scope)
        if self.release < (5, 1):
            self.store("DelegatePropertyDisplayName", property_types.TEXT, native_label(self.dispatcher).text())


class FunctionEnd(FunctionUser):
    """In an override, `owner` is the ancestor or interface that declares the function."""

    saved = ("MetaData", "LocalVariables", "ExtraFlags", "FunctionReference", "bIsEditable")

    @property
    def parameters(self) -> list[uasset.UserPin]:
        return self.existing.export.user_pins if self.existing else []


class FunctionEntry(FunctionEnd):
    classes = ("K2Node_FunctionEntry",)
    is_deletable = False

    def read_spec(self) -> NodeSpec:
        parent = path_of(self.node.reference("FunctionReference").parent)
        return NodeSpec(self.node.class_name, "" if fold(parent) == fold(self.own_class) else parent, self.graph.name)

    def title(self) -> str:
        if self.spec.member == "UserConstructionScript":
            return "Construction Script"
        return self.function_title if self.spec.owner else authored_title(self.spec.member, self.release)

    def declare(self) -> list[PinSpec]:
        if self.spec.owner:
            return [THEN, *received_pins(self.function)]
        pins = [THEN, *user_pins(self.parameters, as_outputs=True)]
        if self.blueprint.type == "BPTYPE_FunctionLibrary":
            pins.append(gives("__WorldContext", ANY_OBJECT, flags=Pin.HIDDEN))
        return pins

    def why_not(self) -> str | None:
        return "the function has its entry node already" if self.graph.entry else None

    def create(self) -> None:
        guid = self.function.guid if self.spec.owner else None
        self.store("FunctionReference", MEMBER_REFERENCE, self.records.member(self.graph.name, self.spec.owner, guid))
        if not self.spec.owner:
            is_static = self.blueprint.type == "BPTYPE_FunctionLibrary"
            self.store("ExtraFlags", INT, _OWN_FUNCTION | reflected.FUNC.Static * is_static)
            self.store("bIsEditable", property_types.BOOL, True)


class FunctionResult(FunctionEnd):
    """A return node. It takes its outputs from the function that it is in."""

    classes = ("K2Node_FunctionResult",)
    label = "Return Node"

    @cached_property
    def entry(self) -> FunctionEntry:
        if (entry := self.graph.entry) is None:
            raise Undeclared("it is not in a function", missing=True)
        return FunctionEntry(self.workspace, self.graph, entry)

    @cached_property
    def function(self) -> reflected.Function:
        return self.entry.function

    @property
    def sibling_parameters(self) -> list[uasset.UserPin]:
        others = (each for each in self.graph.nodes_of(*self.classes) if each != self.existing)
        return next((each.export.user_pins for each in others), [])

    def declare(self) -> list[PinSpec]:
        if self.entry.spec.owner:
            return [EXECUTE, *returned_pins(self.function)]
        return [EXECUTE, *user_pins(self.parameters if self.existing else self.sibling_parameters, as_outputs=False)]

    def why_not(self) -> str | None:
        is_function = self.graph.entry and self.graph.listed_in != "DelegateSignatureGraphs"
        return None if is_function else "a return node can be only in a function"

    def create(self) -> None:
        package = self.node.package
        self.store("FunctionReference", MEMBER_REFERENCE, package.copy_value(self.entry.get("FunctionReference")))
        self.store("bIsEditable", property_types.BOOL, self.entry.get("bIsEditable"), False)
        self.node.export.user_pins = package.copy_value(self.sibling_parameters)
