"""The Palette actions for a type and its members, in a form that is quick to search."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from loomle_blueprint.api import display_name, display_names
from loomle_core.api import matching, reflected, uasset
from loomle_graph.palette.common_members import COMMON_MEMBERS

EXEC = reflected.Type("exec")
WILDCARD = reflected.Type("wildcard")
DELEGATE = reflected.Type("delegate")
OBJECT = reflected.Type("object", reflected.OBJECT_CLASS)
DISPATCHERS = ("mcdelegate", "sparsedelegate")

Member = reflected.Function | reflected.Property
Types = tuple[reflected.Type, ...]

_WIDELY_USED = 6
_EDITOR_INTERNALS = re.compile(
    r"/Script/(?:(?:BlueprintGraph|AnimGraph|AIGraph|InputBlueprintNodes|UMGEditor|StateTreeEditorModule)\."
    r"|\w+\.(?:\w*K2Node|\w*EdGraph|\w*GraphNode|\w*GraphSchema|ENode[A-Z]|BPVariable|\w*ThumbnailInfo$|\w*GeneratedClass$)"
    r"|Engine\.(?:SCS_Node|SimpleConstructionScript|InheritableComponentHandler|TimelineTemplate|\w*DelegateBinding)$"
    r"|CoreUObject\.(?:MetaData|Package|\w*Function|\w*Property|ScriptStruct|Enum)$)"
)
"""Types that Blueprints are made of. Files name them, but no graph has a use for them, so searches leave them out."""
_BINDINGS = {
    "bind": "Bind Event to",
    "assign": "Assign",
    "unbind": "Unbind Event from",
    "unbind_all": "Unbind all Events from",
}


@dataclass(slots=True, eq=False)
class Action:
    """One line of the menu. `takes` and `gives` are the types of its input and output pins."""

    verb: str
    label: str
    owner: str = ""
    """The path of the type or asset that it is about."""
    name: str = ""
    member: Member | None = None
    category: str = ""
    keywords: str = ""
    """Squeezed phrases, between commas."""
    weight: float = 0
    takes: Types = ()
    gives: Types = ()
    bound: str = ""
    """The component, Widget or actor whose event it is, or which a call is made on."""
    title: str = field(init=False)
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.title = matching.squeeze(self.label)
        # Or "print" would find all of a library whose name starts with Blueprint.
        about = matching.squeeze(
            f"{self.name},{self.category},{uasset.short_name(self.owner).replace('Blueprint', '')}"
        )
        self.text = f"{self.title},{self.keywords},{about}"


class Choice(NamedTuple):
    action: Action
    on_self: bool = False
    """Its member is used on the Blueprint's own object, not on one that is wired in."""


def phrases(text: str) -> str:
    return ",".join(map(matching.squeeze, filter(None, text.split(","))))


def member_actions(member: Member, of_interface: bool = False) -> Iterator[Action]:
    if member.is_deprecated:
        return
    if isinstance(member, reflected.Property):
        yield from _dispatcher(member) if member.type.kind in DISPATCHERS else _variable(member)
    else:
        yield from _function(member, of_interface)


def actions_of(definition: reflected.Definition) -> list[Action]:
    if definition.is_deprecated or _EDITOR_INTERNALS.match(definition.path):
        return []
    found = list(type_actions(definition))
    if definition.is_class:
        # What files or the catalog have shown is in use; most of what headers declare is not.
        shown = (part for part in definition.parts if part.origin.source != "header")
        used = {name for part in shown for name in _member_names(part)}
        members: list[Member] = [*definition.functions, *definition.macros, *definition.properties]
        for member in members:
            for action in member_actions(member, definition.kind == "interface"):
                action.weight += _WIDELY_USED * (member.name in used or not definition.is_native)
                found.append(action)
    return found


def _member_names(definition: reflected.Definition) -> list[str]:
    return [function.name for function in definition.functions] + [member.name for member in definition.properties]


def type_actions(definition: reflected.Definition) -> Iterator[Action]:
    path = definition.path
    name = definition.name if definition.is_native else display_names.class_title(definition.name)
    weight = COMMON_MEMBERS.get(name, (0 if definition.is_native else 8, ""))[0]
    if definition.is_class and not definition.blueprint_type.endswith("Library") and "/Engine/Editor" not in path:
        if not (definition.parent or "").endswith(".BlueprintFunctionLibrary"):
            cast = reflected.Type("interface" if definition.kind == "interface" else "object", path)
            yield Action("cast", f"Cast To {name}", path, "", None, "Casting", "", weight, (EXEC, OBJECT), (EXEC, cast))
            yield Action("pure_cast", f"Cast To {name} (pure)", path, "", None, "Casting", "", -10, (OBJECT,), (cast,))
            takes, gives = (EXEC, OBJECT._replace(kind="class")), (EXEC, reflected.Type("class", path))
            yield Action("cast_class", f"Cast To {name} Class", path, "", None, "Casting", "", -6, takes, gives)
    elif definition.kind == "struct":
        yield from _struct(definition, weight)
    elif definition.kind == "enum" and definition.entries:
        enum = (reflected.Type("byte", path),)
        yield Action(
            "switch", f"Switch on {name}", path, "", None, "Flow Control", "enum", weight, (EXEC, *enum), (EXEC,)
        )
        yield Action("literal", f"Literal enum {name}", path, "", None, "Enum", "make", -6, enum, enum)
        yield Action("for_enum", f"ForEach {name}", path, "", None, "Enum", "", -12, (EXEC,), (EXEC, *enum))
        count = (reflected.Type("int"),)
        yield Action("enum_count", f"Get number of entries in {name}", path, "", None, "Enum", "", -20, (), count)
    if definition.kind == "enum" and (definition.entries or "BlueprintType" in definition.meta):
        byte, enum = (reflected.Type("byte"),), (reflected.Type("byte", path),)
        yield Action("to_enum", f"Byte to Enum {name}", path, "", None, "Enum", "", -12, byte, enum)


def _struct(struct: reflected.Definition, weight: float) -> Iterator[Action]:
    """A struct with native make and break functions is made and broken by those."""
    members = [member for member in struct.properties if is_readable(member)]
    whole, parts = (reflected.Type("struct", struct.path),), tuple(member.type for member in members)
    if members and "HasNativeBreak" not in struct.meta:
        yield Action("break", f"Break {struct.name}", struct.path, "", None, "Struct", "", weight, whole, parts)
    if any(map(is_writable, members)) and "HasNativeMake" not in struct.meta:
        yield Action("make", f"Make {struct.name}", struct.path, "", None, "Struct", "", weight, parts, whole)
        label = f"Set members in {struct.name}"
        yield Action("set_members", label, struct.path, "", None, "Struct", "", -8, (EXEC, *whole), (EXEC, *whole))


def is_readable(member: reflected.Property) -> bool:
    return (
        bool(member.flags & reflected.CPF.BlueprintVisible)
        and reflected.fits_pin(member.type)
        and not member.is_deprecated
    )


def is_writable(member: reflected.Property) -> bool:
    """A property that saved nodes have only read may be read-only."""
    return not member.flags & reflected.CPF.BlueprintReadOnly and (
        member.declared or "BlueprintReadWrite" in member.meta
    )


def _target(member: Member) -> Types:
    is_static = isinstance(member, reflected.Function) and member.is_static
    return (reflected.Type("object", member.owner),) if member.owner and not is_static else ()


def _action(verb: str, label: str, member: Member, takes: Types, gives: Types) -> Action:
    owner = display_names.class_title(uasset.short_name(member.owner))
    weight, synonyms = COMMON_MEMBERS.get(f"{owner}.{member.name}", (0, ""))
    keywords = phrases(f"{synonyms},{member.meta.get('Keywords', '').replace(' ', ',')}")
    if compact := member.meta.get("CompactNodeTitle"):
        keywords += f",{matching.squeeze(compact)}"
    category = member.meta.get("Category", "")
    category = "" if category == "Default" else category
    weight -= 10 * ("PromotableOperator" in member.meta)
    weight += min(float(member.meta.get("Uses", 0)), 12) / 2
    return Action(verb, label, member.owner, member.name, member, category, keywords, weight, takes, gives)


def _variable(member: reflected.Property) -> Iterator[Action]:
    if is_readable(member):
        name = member.name if member.role else display_name(member)
        yield (plain := _action("get", f"Get {name}", member, _target(member), (member.type,)))
        if member.type.kind == "object":
            flow = {"takes": (EXEC, *plain.takes), "gives": (EXEC, member.type), "weight": -16}
            yield replace(plain, verb="get_valid", label=f"Get {name} (validated)", **flow)  # type: ignore[arg-type]
        if is_writable(member):
            action = _action("set", f"Set {name}", member, (EXEC, member.type, *_target(member)), (EXEC, member.type))
            action.weight -= 12 if member.role in ("component", "timeline") else 1
            yield action


def _dispatcher(member: reflected.Property) -> Iterator[Action]:
    name, takes = display_name(member), (EXEC, *_target(member))
    if member.flags & reflected.CPF.BlueprintCallable:
        yield _action("broadcast", f"Call {name}", member, takes, (EXEC,))
    if member.flags & reflected.CPF.BlueprintAssignable:
        for verb, label in _BINDINGS.items():
            inputs = (*takes, DELEGATE) if verb in ("bind", "unbind") else takes
            action = _action(verb, f"{label} {name}", member, inputs, (EXEC,))
            action.weight -= 0 if verb == "bind" else 6
            yield action


def title_of(function: reflected.Function) -> str:
    return function.meta.get("DisplayName") or (
        display_names.words if function.role in _AUTHORED else display_names.function_title
    )(function.name)


_AUTHORED = ("function", "event", "macro")


def _function(function: reflected.Function, of_interface: bool) -> Iterator[Action]:
    label, shown = title_of(function), [parameter for parameter in function.parameters if not parameter.hidden]
    hidden = function.meta.get("WorldContext")
    takes = tuple(parameter.type for parameter in shown if not parameter.is_output and parameter.name != hidden)
    gives = tuple(parameter.type for parameter in shown if parameter.is_output)
    if function.role in ("macro", "async"):
        yield _action(function.role, label, function, takes, gives)
    elif function.role not in ("override", "signature") and all(
        reflected.fits_pin(parameter.type) for parameter in function.parameters
    ):
        flow = () if function.is_pure else (EXEC,)
        is_internal = "BlueprintInternalUseOnly" in function.meta
        if of_interface and not function.is_static and function.is_callable:
            yield _action("message", f"{label} (Message)", function, (EXEC, OBJECT, *takes), (EXEC, *gives))
        if function.is_callable and not is_internal:
            yield _action("call", label, function, (*flow, *_target(function), *takes), (*flow, *gives))
        elif function.is_static and gives and function.parameters[-1].type.kind == "object" and is_internal:
            yield _action("async", label, function, (EXEC, *takes), (EXEC,))
        if function.is_event and not function.is_static:
            if not gives and not function.flags & reflected.FUNC.Const and function.name != "UserConstructionScript":
                yield _action("event", f"Event {label}", function, (), (EXEC, DELEGATE, *takes))
            action = _action("parent", f"Parent: {label}", function, (*flow, *takes), (*flow, *gives))
            action.weight = -25
            yield action
