"""The rules for one node that Unreal would compile."""

from collections.abc import Iterator

from loomle_blueprint.compiler import Message
from loomle_blueprint.compiler.context import context_faults, value_faults
from loomle_blueprint.compiler.flow import far_ends, is_pure
from loomle_blueprint.compiler.members import is_certain, missing_member
from loomle_blueprint.kinds import NodeKind, NodeKinds, PinSpec, Undeclared, WireType
from loomle_blueprint.kinds.calls import CallFunction
from loomle_blueprint.kinds.containers import FormatText, GetArrayItem
from loomle_blueprint.kinds.delegates import AddDelegate, CallDelegate, CreateDelegate
from loomle_blueprint.kinds.macros import MacroInstance
from loomle_blueprint.kinds.objects import Constructor, DynamicCast, SpawnActor
from loomle_blueprint.kinds.operators import PromotableOperator
from loomle_blueprint.kinds.parameters import listed
from loomle_blueprint.kinds.structs import BreakStruct, SetFieldsInStruct
from loomle_blueprint.kinds.tasks import AsyncAction
from loomle_blueprint.kinds.timelines import TimelineNode
from loomle_blueprint.kinds.variables import SelfReference, VariableNode
from loomle_blueprint.kinds.widget_animations import PlayAnimation
from loomle_blueprint.model import Graph, Node, is_exec, linked_pins
from loomle_blueprint.wiring.edit import name_of
from loomle_blueprint.wiring.pin_types import concrete, type_of
from loomle_blueprint.wiring.values import has_value, shown_value
from loomle_core.api import Pin, fold, matching

_COMPONENT = "/Script/Engine.ActorComponent"
_ALWAYS_LINKED: tuple[tuple[type[NodeKind], str], ...] = (
    (DynamicCast, "object"),
    (DynamicCast, "class"),
    (SpawnActor, "spawntransform"),
    (SetFieldsInStruct, "structref"),
    (GetArrayItem, "array"),
    (AddDelegate, "delegate"),
)


class NodeValidator:
    """`messages` are its faults. `unknowns` are the facts that were lacking to judge all of it."""

    def __init__(self, kinds: NodeKinds, node: Node) -> None:
        self.kinds, self.node, self.kind = kinds, node, kinds.of(node)
        self.messages: list[Message] = []
        self.unknowns: list[str] = []
        self.retyped: dict[int, WireType] = {}
        """By `id` of the pin: the type that Unreal gives it on load, where that is not the saved one."""
        self.gone: set[int] = set()
        declared = self._declaration()
        if self.messages:
            return
        self._match(declared)
        self._target()
        self._wildcards()
        self.messages += value_faults(self.kind)
        if declared is None:
            saved = (
                pin
                for pin in node.pins
                if not (pin.parent or pin.flags & Pin.ORPHANED) and self._is_always_linked(pin.name)
            )
            self._inputs([PinSpec(pin.name, pin.is_output, WireType.of(pin.type)) for pin in saved])
        else:
            self._inputs(declared)
            self._placement()
            self.messages += context_faults(kinds, self.kind)

    def _fault(self, rule: str, text: str, pin: Pin | None = None, *, is_error: bool = True) -> None:
        self.messages.append(Message(rule, text, self.node, pin, "error" if is_error else "warning"))

    def _declaration(self) -> list[PinSpec] | None:
        kind = self.kind
        try:
            # A tag proves that a variable exists, but not the class that it holds. The saved pin has that.
            if isinstance(kind, VariableNode) and not kind.spec.scope and kind.member.origin.source == "learned":
                return kind.declare()
            return kind.pins()
        except Undeclared as error:
            if message := missing_member(self.kind, error):
                self.messages.append(message)
            else:
                self.unknowns.append(str(error))
            return None

    # Saved pins against the declaration. Unreal rebuilds nodes on load, and objects only to what that loses.

    def _match(self, declared: list[PinSpec] | None) -> None:
        by_name = {(fold(each.name), each.is_output): each for each in declared or ()}
        by_guid = {each.guid: each for each in declared or () if each.guid}
        redirects = self.kind.workspace.redirects
        for pin in self.node.pins:
            if pin.parent:
                continue
            found = by_name.get((fold(pin.name), pin.is_output)) or by_guid.get(pin.persistent_guid)
            renamed = (by_name.get((fold(name), pin.is_output)) for name in redirects.new_names(pin.name))
            found = found or next(filter(None, renamed), None)
            if pin.flags & Pin.ORPHANED:
                same_name = (each for each in self.node.pins if each is not pin and each.name == pin.name)
                if found is None or any(each.is_output == pin.is_output for each in same_name):
                    self._lost(pin, declared or [])
            elif found:
                self._compare(pin, found)
            elif declared is not None and self._is_in_use(pin) and not self._turned_pure(pin, declared):
                if is_certain(self.kind, pin.name):
                    self._lost(pin, declared)
                else:
                    self.unknowns.append(f"its pin {name_of(pin)} is not known")

    def _turned_pure(self, pin: Pin, declared: list[PinSpec]) -> bool:
        is_call = isinstance(self.kind, CallFunction) and is_exec(pin)
        return is_call and not any(each.type.category == "exec" for each in declared)

    def _is_in_use(self, pin: Pin) -> bool:
        return any(each.links or self._has_own_value(each) for each in _family(pin))

    def _has_own_value(self, pin: Pin) -> bool:
        return not pin.flags & Pin.HIDDEN and has_value(self.kind, pin)

    def _lost(self, pin: Pin, declared: list[PinSpec]) -> None:
        self.gone.update(map(id, _family(pin)))
        names = [each.name for each in declared if each.is_output == pin.is_output and not each.is_hidden]
        hint = matching.did_you_mean(pin.name, [name for name in names if name != pin.name]) or ""
        if any(each.links for each in _family(pin)):
            text = f"its pin {name_of(pin)} no longer exists, but is linked. Break that link, or replace the node."
            self._fault("stale_pin", f"{text} {hint}".strip(), pin)
        elif self._has_own_value(pin):
            text = f"its pin {name_of(pin)} no longer exists, so the value {shown_value(pin)} is ignored."
            self._fault("stale_pin", f"{text} {hint}".strip(), pin, is_error=False)

    def _compare(self, pin: Pin, declared: PinSpec) -> None:
        if declared.tie or pin.name == "self" or not self._is_in_use(pin):
            return
        wanted = concrete(declared.type, self.kind.own_class)
        if wanted[:5] == type_of(pin)[:5] or not is_certain(self.kind, pin.name):
            return
        self.retyped[id(pin)] = wanted
        if pin.sub_pins and wanted.category != "struct":
            self._lost(pin, [])

    def _target(self) -> None:
        kind = self.kind
        pin = kind.pin("self")
        if not pin or pin.default_object or id(pin) in self.gone or isinstance(kind, CreateDelegate) or far_ends(pin):
            return
        if self.node.class_name == "K2Node_Message":
            return self._fault("missing_target", "link the object to send it to into its Target pin, self.", pin)
        if pin.flags & Pin.HIDDEN or not kind.target_class:
            return None
        is_suitable = kind.reflection.is_a(kind.own_class, kind.target_class)
        # Only an Actor has a construction script, whatever is known of its C++ parent.
        is_actor = kind.blueprint.construction_script is not None
        if is_suitable is None and is_actor and kind.reflection.is_a(kind.target_class, _COMPONENT):
            is_suitable = False
        wanted = WireType.of(pin.type)
        if is_suitable is False:
            text = f"this Blueprint is not a {wanted}, so link one into its Target pin, self."
            self._fault("missing_target", text, pin)
        elif is_suitable is None and not getattr(getattr(kind, "reference", None), "is_self", False):
            self.unknowns.append(f"its Target is not linked, and it is not known whether this Blueprint is a {wanted}")
        return None

    def _wildcards(self) -> None:
        kind = self.kind
        unresolved = [pin for pin in self.node.pins if WireType.of(pin.type).is_wildcard and id(pin) not in self.gone]
        if not unresolved or not kind.is_known or isinstance(kind, FormatText) or kind.graph.type == "GT_Macro":
            return
        if any(not type_of(end).is_wildcard for pin in unresolved for end in linked_pins(pin)):
            return  # it takes that type on load
        if shown := [pin for pin in unresolved if not pin.flags & Pin.HIDDEN]:
            pin = min(shown, key=lambda each: each.is_output)
            self._fault(
                "unresolved_wildcard", f"the type of {name_of(pin)} is undetermined. Link it to a typed pin.", pin
            )

    def _inputs(self, declared: list[PinSpec]) -> None:
        kind = self.kind
        for each in declared:
            if each.is_output or each.is_hidden or each.name == "self":
                continue
            pin = kind.pin_for(each)
            if pin and (pin.sub_pins or far_ends(pin) or any(message.pin is pin for message in self.messages)):
                continue
            if isinstance(kind, Constructor) and each.name == "Class" and not (pin and pin.default_object):
                self._fault("missing_input", "no class is chosen. Set its Class pin, or link a class into it.", pin)
            elif self._needs_link(each, pin):
                takes = "an event" if each.type.category == "delegate" else f"a value of the type {each.type}"
                self._fault("missing_input", f"its input {each.name} needs a link. Link {takes} into it.", pin)
        if isinstance(kind, CreateDelegate) and kind.get("SelectedFunctionName", "None") == "None":
            self._fault("missing_input", "no function is chosen. Set its SelectedFunctionName.")

    def _is_always_linked(self, name: str) -> bool:
        named = (isinstance(self.kind, cls) and fold(name) == each for cls, each in _ALWAYS_LINKED)
        return isinstance(self.kind, BreakStruct) or any(named)

    def _needs_link(self, declared: PinSpec, pin: Pin | None) -> bool:
        kind, name = self.kind, fold(declared.name)
        if self._is_always_linked(name):
            return True
        if not declared.type.is_reference or not isinstance(kind, CallFunction | CallDelegate):
            return False
        if isinstance(kind, CallDelegate):
            return not declared.type.container and not declared.type.is_const
        function = kind.function
        if name in listed(function, "AutoCreateRefTerm") or (pin is None and not is_certain(kind, name)):
            return False
        if declared.type.container:
            # A Blueprint's function makes an empty one. Whether C++ does, no saved pin shows.
            is_native = function.owner.startswith("/Script/")
            is_known = function.origin.source == "header" or name in listed(function, "NeedsLink")
            return is_native and (bool(declared.tie) or is_known or not declared.type.is_const)
        # The Editor offers a value for a const reference exactly where it can do without a link.
        return not declared.type.is_const or bool((pin or declared).flags & Pin.DEFAULT_IGNORED)

    def _placement(self) -> None:
        kind = self.kind
        if kind.graph.type == "GT_Function" and _is_latent(self.kinds, kind, set()):
            advice = "Move it to an event graph, and call that event from here."
            return self._fault("latent_in_function", f"it is latent, and a function cannot wait. {advice}")
        is_judged = isinstance(kind, CallFunction | AsyncAction | SpawnActor | SelfReference | VariableNode)
        if is_judged and not isinstance(kind, PromotableOperator) and not kind.spec.scope and (why := kind.why_not()):
            self._fault("not_allowed", f"{why}. Remove or replace the node.")
        elif isinstance(kind, CallFunction) and is_pure(self.node.export) and not kind.is_pure and is_certain(kind, ""):
            text = "its function is no longer pure, so it never runs. Replace the node, and link its execution pins."
            self._fault("stale_pin", text, is_error=False)
        return None


def _family(pin: Pin) -> Iterator[Pin]:
    """A pin and the parts that it is split into."""
    seen, pending = set(), [pin]
    while pending:
        if id(each := pending.pop()) not in seen:
            seen.add(id(each))
            pending += [part for ref in each.sub_pins if (part := ref.pin)]
            yield each


def _is_latent(kinds: NodeKinds, kind: NodeKind, entered: set[Graph]) -> bool:
    if isinstance(kind, MacroInstance):
        macro = None if kind.spec.owner.startswith("/Engine/") else kind.destination()
        if macro is None or macro in entered:
            return False
        entered.add(macro)
        wired = (node for node in macro.nodes if any(pin.links and is_exec(pin) for pin in node.pins))
        return any(_is_latent(kinds, kinds.of(node), entered) for node in wired if node.is_enabled)
    if isinstance(kind, CallFunction):
        try:
            return kind.function.is_latent
        except Undeclared:
            return False
    is_task = isinstance(kind, AsyncAction | TimelineNode | PlayAnimation)
    return is_task or kind.node.class_name.startswith("K2Node_LoadAsset")
