"""Nodes that read and write variables."""

from functools import cached_property

from loomle_blueprint.kinds.base import NodeKind, Undeclared
from loomle_blueprint.kinds.parameters import native_label
from loomle_blueprint.kinds.pin_specs import EXECUTE, TARGET, THEN, Label, PinSpec, gives, node_text, takes
from loomle_blueprint.kinds.records import MEMBER_REFERENCE
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.wire_types import SELF, WireType, object_of, path_of
from loomle_blueprint.model import MemberReference, is_exec, named
from loomle_core.api import INT, Guid, Pin, byte_enum, enum, fold, property_types, reflected

_CONTEXT = byte_enum("/Script/BlueprintGraph.ESelfContextInfo")
_VARIATION = enum("/Script/BlueprintGraph.EGetNodeVariation", INT)
_BRANCHES = {
    "validated": (node_text("Is Valid", "Valid"), node_text("Is Not Valid", "Invalid")),
    "branch": (node_text("True"), node_text("False")),
}


class VariableNode(NodeKind):
    """`owner`, `member` and `on_self`; or `scope` and `member`. See `specs.variable` and `specs.local`."""

    saved = ("CurrentVariation", "bIsPureGet", "VariableReference", "SelfContextInfo")
    presets_outputs = True

    @property
    def reference(self) -> MemberReference:
        return self.node.reference("VariableReference")

    def read_spec(self) -> NodeSpec:
        reference, kind = self.reference, self.node.class_name
        if reference.scope:
            return NodeSpec(kind, member=reference.name, scope=self.graph.root.name)
        owner = self.own_class if reference.is_self else path_of(reference.parent)
        declared = self.reflection.property(owner, reference.name) or self.reflection.property(
            self.target_class, reference.name
        )
        if declared:
            self.member = declared
        return NodeSpec(kind, declared.owner if declared else owner, reference.name, reference.is_self)

    @property
    def name(self) -> str:
        """The variable's name, found without reflection so that titles are quick."""
        return self.reference.name if self.get("VariableReference") else self.spec.member

    @cached_property
    def member(self) -> reflected.Property:
        return self.property_in(self.spec.owner, self.spec.member)

    @cached_property
    def value(self) -> tuple[str, WireType, Guid | None]:
        """The variable's name, type and Guid."""
        if not self.spec.scope:
            member = self.member
            guid = None if member.role in ("component", "timeline") else member.guid
            return member.name, WireType.declared(member.type), guid
        function = self.graph.root
        if local := named(function.local_variables, self.spec.member):
            return local.name, WireType.of(local.type), local.guid
        # The entry's own pins also serve where no source declares the function that it overrides.
        inputs = [pin for pin in function.entry.pins if not (pin.parent or is_exec(pin))] if function.entry else []
        if parameter := named(inputs, self.spec.member):
            return parameter.name, WireType.of(parameter.type), None
        raise Undeclared(f"{function.name} has no local variable or input {self.spec.member}", missing=True)

    @property
    def value_label(self) -> Label | None:
        is_native = not self.spec.scope and self.member.owner.startswith("/Script/")
        return native_label(self.member) if is_native and self.release >= (4, 26) else None

    def target_pins(self) -> list[PinSpec]:
        if self.spec.scope:
            return []
        return [takes("self", object_of(self.member.owner), label=TARGET, flags=Pin.HIDDEN * self.spec.on_self)]

    def why_not(self) -> str | None:
        if self.spec.scope:
            is_here = fold(self.spec.scope) == fold(self.graph.root.name)
            return None if is_here else f"{self.spec.member} exists only in {self.spec.scope}"
        is_private = self.member.meta.get("BlueprintPrivate", "").lower() == "true"
        return (
            f"{self.member.name} is private" if is_private and fold(self.member.owner) != fold(self.own_class) else None
        )

    def create(self) -> None:
        (name, _, guid), spec = self.value, self.spec
        owner = "" if spec.scope else self.member.owner
        record = self.records.member(name, owner, guid, on_self=spec.on_self, scope=spec.scope)
        self.store("VariableReference", MEMBER_REFERENCE, record)
        if not (spec.on_self or spec.scope):
            self.store("SelfContextInfo", _CONTEXT, "ESelfContextInfo::NotSelfContext")


class VariableGet(VariableNode):
    """`variant` is empty, `validated` for an object, or from 5.6 on `branch` for a bool."""

    classes = ("K2Node_VariableGet",)

    def read_spec(self) -> NodeSpec:
        variation = str(self.get("CurrentVariation", "")).rpartition("::")[2]
        is_validated = variation == "ValidatedObject" or not self.get("bIsPureGet", True)
        variant = "branch" if variation == "Branch" else "validated" if is_validated else ""
        return super().read_spec()._replace(variant=variant)

    def title(self) -> str:
        return f"Get {self.name}"

    def declare(self) -> list[PinSpec]:
        name, kind, _ = self.value
        pins = [gives(name, kind, label=self.value_label).zeroed(), *self.target_pins()]
        if labels := _BRANCHES.get(self.spec.variant):
            return [EXECUTE, gives("then", label=labels[0]), gives("else", label=labels[1]), *pins]
        return pins

    def why_not(self) -> str | None:
        kind = self.value[1]
        if self.spec.variant == "branch" and (kind.category != "bool" or kind.container or self.release < (5, 6)):
            return "a Get that branches needs a bool, and an asset saved by 5.6 or later"
        if self.spec.variant == "validated" and (kind.container or not kind.category.endswith(("object", "class"))):
            return "only an object or a class can be validated"
        return super().why_not()

    def create(self) -> None:
        super().create()
        if self.spec.variant and self.release < (5, 6):
            self.store("bIsPureGet", property_types.BOOL, False)
        elif self.spec.variant:
            entry = "Branch" if self.spec.variant == "branch" else "ValidatedObject"
            self.store("CurrentVariation", _VARIATION, f"EGetNodeVariation::{entry}")


class VariableSet(VariableNode):
    classes = ("K2Node_VariableSet",)

    def title(self) -> str:
        try:
            notifies = not self.spec.scope and self.member.rep_notify and not self.member.owner.startswith("/Script/")
        except Undeclared:
            notifies = False
        return f"Set {'with Notify ' if notifies else ''}{self.name}"

    def declare(self) -> list[PinSpec]:
        (name, kind, _), label = self.value, self.value_label
        pins = (takes(name, kind, label=label).zeroed(), gives("Output_Get", kind, label=label).zeroed())
        return [EXECUTE, THEN, *pins, *self.target_pins()]

    def why_not(self) -> str | None:
        if self.spec.scope:
            if not named(self.graph.root.local_variables, self.spec.member):
                return f"{self.spec.member} is an input, which cannot be set"
        elif self.member.flags & reflected.CPF.BlueprintReadOnly:
            return f"{self.member.name} is read-only"
        return super().why_not()


class SelfReference(NodeKind):
    classes = ("K2Node_Self",)
    label = "Self-Reference"
    layout = (gives("self", SELF),)

    def why_not(self) -> str | None:
        return "a function library has no self" if self.blueprint.type == "BPTYPE_FunctionLibrary" else None
