"""What saved graph nodes show about native types."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...package import Export, Package, Pin, Properties, Ref
from ..catalog.facts import FUNCTION_WORDS
from ..conversion import from_pin_type
from ..flags import CPF, FUNC
from ..model import SPLITS, EnumEntry, Function, Kind, Parameter, Property
from ..types import Type
from . import signatures
from .observations import ORIGIN, ObservationLog, is_native
from .signatures import data_pins, own_pins, parameters_of
from .titles import saved_titles

_NONE = Properties()
_ERROR = 1
# Their object inputs have declared classes, so whatever is wired into one derives from its class.
_CHECKED_INPUTS = {f"K2Node_{name}" for name in ("CallFunction", "VariableGet", "VariableSet", "AddDelegate")}


def _letters(text: str) -> str:
    return text.replace(" ", "").replace("_", "").lower()


def _named(node: Export, name: str) -> Pin | None:
    return next((pin for pin in own_pins(node) if pin.name == name), None)


def _kind(pin: Pin | None) -> Kind:
    return "interface" if pin and pin.type.category.lower() == "interface" else "class"


def _signature_path(parent: Ref, name: str) -> str:
    return f"{parent.path}{'.' if parent.outer is None else ':'}{name}" if is_native(parent) else ""


class NodeReader:
    def __init__(self, package: Package, log: ObservationLog) -> None:
        self._package, self._log = package, log
        self._note = log.note

    @cached_property
    def _titles(self) -> dict[str, str]:
        return saved_titles(self._package)

    def read(self, node: Export) -> None:
        tags = node.properties
        if tags.get("bHasCompilerMessage") and tags.get("ErrorType") == _ERROR:
            return  # its member may be gone, and its pins out of date
        reader = _READERS.get(node.class_name.removeprefix("K2Node_"))
        if reader or (reader := NodeReader._async_action if "ProxyFactoryFunctionName" in tags else None):
            reader(self, node)
        for pin in own_pins(node):
            self._pin(node, pin)

    def _display_name(self, node: Export, name: str, prefix: str = "") -> dict[str, str]:
        """The node's title, if it is more than the function's name split into words."""
        guid = node.properties.get("NodeGuid")
        title = self._titles.get(guid.hex, "") if guid else ""
        if not title.isascii() or not title.startswith(prefix):
            return {}
        title = title.removeprefix(prefix).partition("\n")[0].strip()
        return {"DisplayName": title} if title and _letters(title) != _letters(name) else {}

    def _member(self, node: Export, tag: str) -> tuple[str, str]:
        """The native class that declares what a node refers to, and its name. A `self` pin has that very class."""
        reference = node.properties.get(tag, _NONE)
        target = None if node.class_name == "K2Node_Message" else _named(node, "self")
        # A member that has moved to C++, or that this Blueprint overrides, has a Guid too.
        is_authored = reference.get("MemberGuid") and not (target and reference.get("bSelfContext"))
        if is_authored or reference.get("MemberScope") or "MemberName" not in reference:
            return "", ""
        owner = target.type.subcategory_object if target else reference.get("MemberParent")
        return (owner.path, reference["MemberName"]) if is_native(owner) else ("", "")

    def _pin(self, node: Export, pin: Pin) -> None:
        type, category = pin.type, pin.type.category.lower()
        takes_event = category == "delegate" and not pin.is_output
        if takes_event and (path := _signature_path(type.member_parent, type.member_name)):
            self._bound_signature(path, pin)
        if not is_native(target := type.subcategory_object):
            return
        if category == "byte" and not type.container and not pin.is_output and pin.default_value.isidentifier():
            if pin.default_value != "None" and not pin.links:
                self._note(target.path, "enum", EnumEntry(pin.default_value))
        elif category == "struct" and pin.sub_pins and not target.path.startswith("/Script/CoreUObject."):
            self._split(pin, target.path)
        elif category == "interface":
            self._note(target.path, "interface")
        elif category in ("object", "class") and not pin.is_output and node.class_name in _CHECKED_INPUTS:
            for source in filter(None, (link.pin for link in pin.links)):
                derived = source.type.subcategory_object
                if source.type.category.lower() == category and is_native(derived):
                    self._log.note_ancestor(derived.path, target.path)

    def _split(self, whole: Pin, struct: str) -> None:
        """The parts may be those of a native make or break function, so they are not taken for properties."""
        parts = [pin for ref in whole.sub_pins if (pin := ref.pin) and not pin.flags & Pin.ORPHANED]
        named = (
            replace(each, name=each.name.removeprefix(f"{whole.name}_"), advanced=False, meta={})
            for each in parameters_of(parts)
        )
        if parts and all(pin.name.startswith(f"{whole.name}_") for pin in parts):
            self._note(struct, "struct", Function(SPLITS[not whole.is_output], ORIGIN, tuple(named), role="macro"))

    @cached_property
    def _handlers(self) -> dict[str, Export]:
        """The custom events, and the entries of the functions that have no outputs, by name."""
        nodes = self._package.exports_of(("K2Node_CustomEvent", "K2Node_FunctionEntry").__contains__)
        results = self._package.exports_of("K2Node_FunctionResult".__eq__)
        returning = {each.outer for each in results if data_pins(each)}
        return {
            each.properties.get("CustomFunctionName") or each.outer.name: each
            for each in nodes
            if each.outer and each.outer not in returning
        }

    def _handler(self, node: Export) -> Export | None:
        """The event or function of this Blueprint that a delegate comes from."""
        if node.class_name == "K2Node_CreateDelegate" and (target := _named(node, "self")) and not target.links:
            return self._handlers.get(node.properties.get("SelectedFunctionName"))
        return node if node.class_name == "K2Node_CustomEvent" else None

    @cached_property
    def _native_parent(self) -> str:
        """The parent class of the package's Blueprint, unless that is another Blueprint."""
        classes = (each for each in self._package.exports if each.class_name.endswith("GeneratedClass"))
        return next((each.super.path for each in classes if is_native(each.super)), "")

    def _bound_signature(self, path: str, pin: Pin) -> None:
        """A delegate's signature, from a handler bound to it. The parameters may have been renamed."""
        self._note(path, "delegate")
        for event in filter(None, (self._handler(link.node) for link in pin.links)):
            self._signature(path, self._event_parameters(event), NamesFromEvent="")

    def _signature(self, path: str, parameters: Iterable[Parameter], **meta: str) -> None:
        plain = tuple(replace(each, default=None, hidden=False, meta={}) for each in parameters)
        self._note(path, "delegate", Function(path.replace(":", ".").rpartition(".")[2], ORIGIN, plain, 0, meta))

    @staticmethod
    def _event_parameters(node: Export) -> list[Parameter]:
        return parameters_of((pin for pin in data_pins(node) if pin.name != "OutputDelegate"), mirrored=True)

    def _call(self, node: Export) -> None:
        owner, name = self._member(node, "FunctionReference")
        if not owner:
            return
        tags, pins, target, kind = node.properties, data_pins(node), _named(node, "self"), node.class_name
        parameters, meta = parameters_of(pins), dict[str, str]()
        flags = FUNCTION_WORDS["pure" if tags.get("bIsPureFunc") or tags.get("bDefaultsToPureFunc") else "func"]
        flags |= FUNC.Const if tags.get("bIsConstFunc") else 0
        if kind == "K2Node_PromotableOperator":
            if (operands := signatures.operator_parameters(name, parameters)) is not None:
                meta = {"PromotableOperator": name.partition("_")[0]}
                self._note(owner, "class", Function(name, ORIGIN, tuple(operands), flags | FUNC.Static, meta))
            return
        if kind == "K2Node_CommutativeAssociativeBinaryOperator":
            meta["CommutativeAssociativeBinaryOperator"] = ""
            del parameters[3:]
        elif signatures.is_container_call(owner, node):
            signatures.undo_container_types(owner, parameters, meta)
        else:
            signatures.undo_output_retyping(pins, parameters, meta)
        if target and target.flags & Pin.HIDDEN and target.default_object:
            flags |= FUNC.Static
        if kind == "K2Node_CallParentFunction":
            flags = FUNCTION_WORDS["event"] | (flags if flags & FUNC.BlueprintPure else flags & FUNC.Const)
        else:
            meta |= self._display_name(node, name)
        if str(tags.get("EnabledState")).endswith("DevelopmentOnly") and not tags.get("bUserSetEnabledState"):
            meta["DevelopmentOnly"] = ""
        if kind == "K2Node_CallMaterialParameterCollectionFunction":
            meta["MaterialParameterCollectionFunction"] = ""
        if optional := signatures.optional_references(pins):
            meta["AutoCreateRefTerm"] = ",".join(optional)
        self._special_parameters(node, parameters, meta)
        owner_kind = "interface" if kind == "K2Node_Message" else _kind(target)
        self._note(owner, owner_kind, Function(name, ORIGIN, tuple(parameters), flags, meta))
        if owner_kind == "class" and not flags & FUNC.Static:
            self._inherited(node, "FunctionReference", owner)
        for each in parameters:
            if each.name == meta.get("ExpandEnumAsExecs") and each.type.target:
                flow = (pin for pin in own_pins(node) if pin.type.category.lower() == "exec")
                self._cases(each.type.target, [EnumEntry(pin.name) for pin in flow if pin.is_output == each.is_output])

    def _inherited(self, node: Export, tag: str, owner: str) -> None:
        """A member that is used on self shows an ancestor of the Blueprint's parent."""
        is_on_self = node.properties[tag].get("bSelfContext") and (target := _named(node, "self")) and not target.links
        if is_on_self and self._native_parent:
            self._log.note_ancestor(self._native_parent, owner)

    @staticmethod
    def _special_parameters(node: Export, parameters: list[Parameter], meta: dict[str, str]) -> None:
        expanded = []
        for index, each in enumerate(parameters):
            if each.type.target_name == "LatentActionInfo":
                meta |= {"Latent": "", "LatentInfo": each.name}
            elif each.name == "WorldContextObject" or (each.hidden and "worldcontext" in each.name.lower()):
                meta["WorldContext"] = each.name
                parameters[index] = replace(each, hidden=True)  # it shows inside function libraries
            elif (
                each.hidden and each.type.kind in ("byte", "bool") and node.properties.get("bWantsEnumToExecExpansion")
            ):
                expanded.append(each.name)
                parameters[index] = replace(each, hidden=False)
        if expanded:
            meta["ExpandEnumAsExecs"] = ",".join(expanded)

    def _event(self, node: Export) -> None:
        owner, name = self._member(node, "EventReference")
        if owner and node.properties.get("bOverrideFunction"):
            parameters, meta = tuple(self._event_parameters(node)), self._display_name(node, name, "Event ")
            self._note(owner, "class", Function(name, ORIGIN, parameters, FUNCTION_WORDS["event"], meta))

    def _override(self, node: Export) -> None:
        owner, name = self._member(node, "FunctionReference")
        if not owner or node.user_pins or node.properties.get("bIsEditable"):
            return
        siblings = self._package.children(node.outer)
        result = next((each for each in siblings if each.class_name == "K2Node_FunctionResult"), None)
        parameters = parameters_of(data_pins(node) + (data_pins(result) if result else []), mirrored=True)
        parameters.sort(key=lambda each: each.direction == "return")
        flags = FUNCTION_WORDS["event"] | node.properties.get("ExtraFlags", 0) & FUNC.Const
        meta = {"FromOverride": "", **self._display_name(node, name)}
        self._note(owner, "class", Function(name, ORIGIN, tuple(parameters), flags, meta))

    def _variable(self, node: Export) -> None:
        owner, name = self._member(node, "VariableReference")
        pin = next((pin for pin in data_pins(node) if pin.name.lower() == name.lower()), None)
        if owner and pin:
            meta = {} if pin.is_output else {"BlueprintReadWrite": ""}
            self._note(owner, "class", self._property(pin, meta))
        if owner:
            self._inherited(node, "VariableReference", owner)

    @staticmethod
    def _property(pin: Pin, meta: dict[str, str]) -> Property:
        label = str(pin.display_name)
        if label.isascii() and _letters(label) not in ("", _letters(pin.name), _letters(pin.name.removeprefix("b"))):
            meta["DisplayName"] = label
        return Property(pin.name, from_pin_type(pin.type), ORIGIN, CPF.BlueprintVisible, meta)

    def _bound_event(self, node: Export) -> None:
        tags = node.properties
        reference, owner = tags.get("EventReference", _NONE), tags.get("DelegateOwnerClass")
        path = _signature_path(reference.get("MemberParent"), reference.get("MemberName", ""))
        if path and is_native(owner) and (name := tags.get("DelegatePropertyName")):
            self._note(owner.path, "class", Property(name, Type("mcdelegate", path), ORIGIN, CPF.BlueprintAssignable))
            self._signature(path, self._event_parameters(node))

    def _delegate(self, node: Export) -> None:
        owner, name = self._member(node, "DelegateReference")
        pin = _named(node, "Delegate")
        if owner:
            path = _signature_path(pin.type.member_parent, pin.type.member_name) if pin else ""
            flags = CPF.BlueprintCallable if node.class_name == "K2Node_CallDelegate" else CPF.BlueprintAssignable
            self._note(owner, "class", Property(name, Type("mcdelegate", path), ORIGIN, flags))

    def _struct(self, node: Export) -> None:
        if not is_native(struct := node.properties.get("StructType")):
            return
        names = {entry.get("PropertyName") for entry in node.properties.get("ShowPinForProperties", ())}
        is_break = node.class_name == "K2Node_BreakStruct"
        pins = [pin for pin in data_pins(node) if pin.name in names and pin.is_output == is_break]
        members = (self._property(pin, {} if is_break else {"BlueprintReadWrite": ""}) for pin in pins)
        self._note(struct.path, "struct", *members, BlueprintType="")

    def _enum(self, node: Export) -> None:
        if is_native(enum := node.properties.get("Enum")):
            labels = {pin.name: str(pin.display_name) for pin in own_pins(node)}
            names = (name.rpartition("::")[2] for name in node.properties.get("EnumEntries", ()))
            pairs = ((name, labels.get(name, "")) for name in names)
            entries = (EnumEntry(n, label=t if t.isascii() and _letters(t) != _letters(n) else "") for n, t in pairs)
            self._cases(enum.path, list(entries))

    def _cases(self, enum: str, entries: list[EnumEntry]) -> None:
        """A node with a pin for each entry shows all but the hidden ones."""
        is_plain = entries and all(each.name.isidentifier() for each in entries)
        cases = {"Cases": ",".join(each.name for each in entries)} if is_plain else {}
        self._note(enum, "enum", *entries, scoped=None, BlueprintType="", **cases)

    def _async_action(self, node: Export) -> None:
        tags = node.properties
        factory, proxy, name = (tags.get(f"Proxy{tag}") for tag in ("FactoryClass", "Class", "FactoryFunctionName"))
        if is_native(factory) and is_native(proxy) and is_native(node.cls):
            spawned = tags.get("SpawnParamPins", ())  # these come from the class that the node spawns
            parameters = [each for each in parameters_of(own_pins(node)) if each.is_output or each.name not in spawned]
            meta = {"NodeClass": node.class_path, "ProxyClass": proxy.path, **self._display_name(node, name)}
            self._special_parameters(node, parameters, meta)
            self._note(
                factory.path, "class", Function(name, ORIGIN, tuple(parameters), FUNC.Static, meta, role="async")
            )

    def _macro(self, node: Export) -> None:
        reference = node.properties.get("MacroGraphReference", _NONE)
        graph, library, guid = (reference.get(tag) for tag in ("MacroGraph", "GraphBlueprint", "GraphGuid"))
        if graph and library and guid and library.path.startswith("/Engine/"):
            parameters, resolved = parameters_of(own_pins(node)), node.properties.get("ResolvedWildcardType")
            signatures.undo_macro_types(parameters, resolved and from_pin_type(resolved))
            macro = Function(graph.name, ORIGIN, tuple(parameters), guid=guid, role="macro")
            self._note(f"{library.path}_C", "class", macro)

    def _subsystem(self, node: Export) -> None:
        if is_native(subsystem := node.properties.get("CustomClass")):
            self._log.note_ancestor(subsystem.path, "/Script/Engine.Subsystem")


def _readers(**kinds: str) -> dict[str, Callable[[NodeReader, Export], Any]]:
    return {name: getattr(NodeReader, f"_{method}") for method, names in kinds.items() for name in names.split()}


_READERS = _readers(
    call="CallFunction CallArrayFunction CallParentFunction Message PromotableOperator CallDataTableFunction "
    "CommutativeAssociativeBinaryOperator CallMaterialParameterCollectionFunction",
    event="Event",
    override="FunctionEntry",
    variable="VariableGet VariableSet",
    bound_event="ComponentBoundEvent ActorBoundEvent",
    delegate="AddDelegate AssignDelegate RemoveDelegate ClearDelegate CallDelegate",
    struct="BreakStruct MakeStruct SetFieldsInStruct",
    enum="SwitchEnum Select CastByteToEnum",
    macro="MacroInstance",
    subsystem="GetSubsystem GetSubsystemFromPC GetEngineSubsystem GetEditorSubsystem",
)
