"""What a name in code stands for. Reading asks too, so that it prints only names that lead back to the same node."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, TypeAlias, TypeVar

from loomle_blueprint.api import (
    Blueprint,
    Graph,
    Node,
    NodeKind,
    NodeKinds,
    NodeSpec,
    PinSpec,
    Undeclared,
    WireType,
    class_of,
    native_function,
)
from loomle_code import shapes
from loomle_code.placed_actors import PlacedActors
from loomle_code.spelling import identifier, loose, unprefixed
from loomle_core.api import Export, SalError, Workspace, fold, reflected, uasset
from loomle_graph.api import Menu, entry_spec, member_spec

Function: TypeAlias = reflected.Function
Property: TypeAlias = reflected.Property
Member = TypeVar("Member", Function, Property)

NODE_WORDS = {
    "SpawnActor": "spawn_actor",
    "CreateWidget": "create_widget",
    "ConstructObject": "construct",
    "FormatText": "format_text",
    "MultiGate": "multi_gate",
    "PlayMontage": "play_montage",
    "AIMoveTo": "ai_move_to",
    "Self": "self",
}
"""Calls that stand for a Palette entry."""
FUNCTION_WORDS = {
    "AND": "BooleanAND",
    "OR": "BooleanOR",
    "NOT": "Not_PreBool",
    "Append": "Concat_StrStr",
    "is_valid": "IsValid",
    "print": "PrintString",
}
CONVERSIONS = {
    "str": WireType("string"),
    "int": WireType("int"),
    "float": WireType("real", "double"),
    "Text": WireType("text"),
    "Name": WireType("name"),
}
_OWN_WORDS = """cast isinstance same get split typed assume each ref note impure label goto end detached outputs
    super len min max abs range enumerate reversed disabled enabled development self Sequence Node Break
    SetMembers Select Switch Validated Comment Operator Vector Vector2D Rotator LinearColor LOCTABLE IsValid"""
RESERVED = frozenset([*NODE_WORDS, *FUNCTION_WORDS, *CONVERSIONS, *_OWN_WORDS.split()])
"""A member with one of these names is called through `self`."""

CONTAINER_LIBRARIES = {
    1: ("/Script/Engine.KismetArrayLibrary", "Array_"),
    2: ("/Script/Engine.BlueprintSetLibrary", "Set_"),
    3: ("/Script/Engine.BlueprintMapLibrary", "Map_"),
}
_ENGINE_LIBRARIES = """KismetSystemLibrary GameplayStatics KismetMathLibrary KismetStringLibrary KismetTextLibrary
    KismetArrayLibrary BlueprintMapLibrary BlueprintSetLibrary KismetInputLibrary KismetMaterialLibrary"""
_LIBRARIES = (
    *(f"/Script/Engine.{name}" for name in _ENGINE_LIBRARIES.split()),
    *(f"/Script/UMG.{name}" for name in ("WidgetBlueprintLibrary", "WidgetLayoutLibrary")),
    "/Script/AIModule.AIBlueprintHelperLibrary",
    "/Script/GameplayTags.BlueprintGameplayTagLibrary",
    "/Script/GameplayAbilities.AbilitySystemBlueprintLibrary",
)
"""Their functions need no class name."""
_MACRO_LIBRARIES = tuple(
    f"/Engine/EditorBlueprintResources/{name}.{name}_C"
    for name in ("StandardMacros", "ActorMacros", "ActorComponentMacros")
)
_PREFIXES = ("", "K2_", "BP_", "Receive", "Receive_")
_REFERENCES = {
    **dict.fromkeys((*shapes.CALLS, shapes.MESSAGE, shapes.PARENT_CALL), "FunctionReference"),
    **dict.fromkeys((shapes.GET, shapes.SET), "VariableReference"),
    **dict.fromkeys(shapes.DISPATCHER_VERBS, "DelegateReference"),
}


class Table(dict[str, Member]):
    """Members by their names in code."""

    @cached_property
    def spellings(self) -> dict[str, Member]:
        """By any spelling of the name, or of what the Editor shows. A name wins over a label, and the first member."""
        members = list(self.items())[::-1]
        found = {loose(name[1:]): each for name, each in members if name[0] == "b"}
        found |= {loose(label): each for _, each in members if (label := each.meta.get("DisplayName"))}
        found.pop("", None)
        return found | {loose(word): each for name, each in members for word in (name, unprefixed(name))}


class Vocabulary:
    """It remembers its answers, so make a new one after declaring something."""

    def __init__(self, workspace: Workspace, blueprint: Blueprint) -> None:
        self.workspace, self.blueprint = workspace, blueprint
        self.reflection = workspace.reflection
        self.kinds = NodeKinds(workspace)
        self.own = class_of(blueprint)
        self.menu: Callable[[Graph], Menu] = cache(lambda graph: Menu(workspace, graph, self.kinds))
        self.functions = cache(lambda owner: self._table(owner, "functions", self.reflection.functions))
        self.variables = cache(lambda owner: self._table(owner, "variables", self.reflection.properties))
        self.macros = cache(lambda owner: _by_word(self.reflection.macros(owner)))
        self.definition = cache(self.reflection.get)
        self.type_named = cache(self._type_named)
        self.type_word = cache(self._type_word)
        self.is_a = cache(self.reflection.is_a)
        self.entry_spec = cache(lambda graph, entry_id: entry_spec(self.menu(graph), entry_id))
        self.operators: dict[object, Any] = {}
        """What `operators.choose` has answered."""
        self._member_specs: dict[object, NodeSpec | None] = {}
        self._specs: dict[object, NodeSpec] = {}
        self._declared: dict[NodeSpec, list[PinSpec] | None] = {}

    # Members.

    def _table(self, owner: str, noun: str, members: Callable[[str], Iterable[Member]]) -> Table[Member]:
        def build() -> Table[Member]:
            return _by_word(members(owner))

        return self.reflection.cached(("code", noun, owner), build) if owner.startswith("/Script/") else build()

    @cached_property
    def placed_actors(self) -> PlacedActors:
        return PlacedActors(self.blueprint)

    @cached_property
    def _library_functions(self) -> Table[Function]:
        def build() -> Table[Function]:
            return _by_word(each for path in _LIBRARIES for each in self.reflection.functions(path) if each.is_static)

        return self.reflection.cached("code.libraries", build)

    @cached_property
    def _own_macros(self) -> Table[Function]:
        classes = [each.path for each in self.reflection.ancestors(self.own, reflected.Part.OUTLINE)]
        return _by_word(each for path in classes for each in self.macros(path).values())

    @cached_property
    def standard_macros(self) -> Table[Function]:
        usable = _MACRO_LIBRARIES[::-1] if self.is_a(self.own, "/Script/Engine.ActorComponent") else _MACRO_LIBRARIES
        return _by_word(each for path in usable for each in self.macros(path).values())

    @property
    def callables(self) -> Iterator[Table[Function]]:
        """Where a call without a target is looked up, nearest first."""
        yield self.functions(self.own)
        yield self._own_macros
        yield self._library_functions
        yield self.standard_macros

    def callee(self, word: str, loosely: bool = False) -> Function | None:
        for find in (exactly, _loosely)[: 1 + loosely]:
            for table in self.callables:
                if (found := find(table, word)) and (found.is_callable or found.role in ("macro", "async")):
                    return found
        return None

    def function(self, owner: str, word: str, loosely: bool = False) -> Function | None:
        table = self.functions(owner)
        found = exactly(table, word) or self.macros(owner).get(word)
        return found or (_loosely(table, word) if loosely else None)

    def variable(self, owner: str, word: str, loosely: bool = False) -> Property | None:
        table = self.variables(owner)
        return table.get(word) or (_loosely(table, word) if loosely else None)

    @cached_property
    def events(self) -> Table[Function]:
        """What this Blueprint can override or implement."""
        bases = [self.blueprint.parent_class, *(each.cls for each in self.blueprint.interfaces)]
        tables = (self.functions(base.path) for base in bases if base)
        return _by_word(each for table in tables for each in table.values() if each.is_event and not each.is_static)

    def event(self, word: str) -> Function | None:
        words = [word, word.removeprefix("Event").lstrip("_")]
        found = (find(self.events, each) for find in (exactly, _loosely) for each in words if each)
        return next(filter(None, found), None)

    def event_of(self, owner: str, word: str) -> Function | None:
        """`Possess` is a function, and also what code calls the event `ReceivePossess`."""
        events = {name: each for name, each in self.functions(owner).items() if each.is_event}
        return exactly(events, word) or self.function(owner, word)

    def member_spec(self, graph: Graph, member: Function | Property, verb: str, on_self: bool) -> NodeSpec | None:
        key = graph, member.owner, member.name, verb, on_self
        if key not in self._member_specs:
            self._member_specs[key] = member_spec(self.menu(graph), member, verb, on_self)
        return self._member_specs[key]

    def word_for(self, function: Function, find: Callable[[str], Function | None]) -> str | None:
        """The shortest name by which `find` gives this function."""
        words = unprefixed(function.name), identifier(function.name)
        return next((word for word in words if is_same(find(word), function)), None)

    def starts_without_members(self, node: Export) -> bool:
        """Of a Make node, such as that of Post Process Settings, where each shown member is an override."""
        struct = self.definition(self.spec(node).owner)
        return bool(struct and "HiddenByDefault" in struct.meta)

    def breaker(self, struct: str) -> NodeSpec:
        """The node that takes a struct apart."""
        function = native_function(self.reflection, struct, False)
        return NodeSpec(shapes.CALLS[0], function.owner, function.name) if function else NodeSpec(_BREAK, struct)

    # Types.

    def _type_named(self, name: str) -> reflected.Definition | None:
        return self.reflection.find(name)

    def _type_word(self, path: str) -> str | None:
        """The name that leads to this type. None where only its path does."""
        name = uasset.short_name(path)
        name = name if path.startswith("/Script/") else name.removesuffix("_C")
        with suppress(SalError):
            found = self.type_named(name)
            if found is None and not path.startswith("/Script/"):
                return None  # An asset that the project lacks.
            known = found if found and found.path == path else self.definition(path)
            if identifier(name) == name and (found and found.path) == (known and known.path):
                return name
        return None

    # Saved nodes.

    def kind(self, node: Export) -> NodeKind:
        return self.kinds.of(Node(node, self.blueprint))

    def spec(self, node: Export) -> NodeSpec:
        """As its kind says, but asking reflection once for each member."""
        name = _REFERENCES.get(node.class_name)
        reference = node.properties.get(name) if name else None
        if not reference or reference.get("MemberScope"):
            return self.kind(node).spec
        variant = node.class_name == shapes.GET and len(node.pins) > 2 and node
        key = node.class_name, reference.get("MemberParent"), reference.get("MemberName"), variant
        if key not in self._specs:
            spec = self.kind(node).spec
            if name == "VariableReference" and identifier(spec.member) not in self.variables(spec.owner):
                member = self.reflection.property(spec.owner, spec.member)  # renamed, or in other letter case
                spec = spec._replace(member=member.name) if member else spec
            self._specs[key] = spec
        return self._specs[key]

    def declared(self, node: Export) -> list[PinSpec] | None:
        """The pins that a new node of its kind would have. None where Loomle cannot make one."""
        is_alike = node.class_name in (
            *shapes.CALLS,
            shapes.MESSAGE,
            shapes.PARENT_CALL,
            shapes.MACRO,
            *shapes.DISPATCHER_VERBS,
        )
        key = self.spec(node) if is_alike else None
        if key in self._declared:
            return self._declared[key]
        kind = self.kind(node)
        try:
            pins = (self.kinds.preview(key, kind.graph) if key else kind).declare()
        except Undeclared:
            pins = None
        if key:
            self._declared[key] = pins
        return pins


_BREAK = "K2Node_BreakStruct"


def is_same(found: Function | Property | None, member: Function | Property) -> bool:
    return found is not None and (found is member or (found.owner, found.name) == (member.owner, member.name))


def makes_the_same(one: NodeSpec, other: NodeSpec) -> bool:
    """Whether two specs do the same. A call's class and whether it was made on self do not count."""
    is_alike = one.kind == other.kind or (one.kind in shapes.CALLS and other.kind in shapes.CALLS)
    names = ((one.owner, other.owner), (one.member, other.member), (one.scope, other.scope))
    return is_alike and one.variant == other.variant and all(a == b or fold(a) == fold(b) for a, b in names)


def exactly(table: Mapping[str, Function], word: str) -> Function | None:
    for prefix in _PREFIXES:
        if found := table.get(prefix + word):
            return found
    return None


def _loosely(table: Table[Member], word: str) -> Member | None:
    return table.spellings.get(loose(word))


def _by_word(members: Iterable[Member]) -> Table[Member]:
    table = Table[Member]()
    for member in members:
        table.setdefault(identifier(member.name), member)
    return table
