"""One graph's action menu: which actions it can use, how they are weighted, and their Palette ids."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from urllib.parse import unquote

from loomle_blueprint.api import Graph, NodeKind, NodeKinds, NodeSpec, notify_event, wiring
from loomle_core.api import Workspace, fold, from_pin_type, reflected, uasset
from loomle_graph.palette import action_database
from loomle_graph.palette.actions import EXEC, Action, Choice, member_actions, type_actions
from loomle_graph.palette.bound_objects import BoundObjects, actor_action, animation_events
from loomle_graph.palette.builtin_actions import BUILTIN_ACTIONS
from loomle_graph.palette.ids import TypeNames, spell, split_member
from loomle_graph.palette.inputs import key_actions, mapping_actions
from loomle_graph.palette.spawners import spec_of
from loomle_graph.palette.template_nodes import find_template, template_action

_TYPE_VERBS = dict.fromkeys(
    ("cast", "pure_cast", "cast_class", "subsystem", "player_subsystem", "add_component"), "class"
)
_TYPE_VERBS |= dict.fromkeys(("switch", "literal", "to_enum", "for_enum", "enum_count"), "enum")
_TYPE_VERBS |= dict.fromkeys(("make", "break", "set_members"), "struct")
_VARIABLE_VERBS = ("get", "get_valid", "set")
_PROPERTY_VERBS = (*_VARIABLE_VERBS, "broadcast", "bind", "assign", "unbind", "unbind_all")
_FUNCTION_VERBS = ("call", "message", "event", "parent", "async")
_INPUT_VERBS = ("key", "debug_key", "axis_key", "key_value", "vector_key", "input_action", "input_axis", "axis_value")
_LIBRARIES = (
    "KismetSystemLibrary",
    "GameplayStatics",
    "KismetMathLibrary",
    "KismetArrayLibrary",
    "KismetStringLibrary",
)
_MACRO_LIBRARY = "/Engine/EditorBlueprintResources/{0}.{0}_C"

OWN, INHERITED, ANYWHERE, OTHER_CLASS = 26, 18, 8, 0
"""The weight of a member by what it needs as its target."""


class Menu:
    def __init__(self, workspace: Workspace, graph: Graph, kinds: NodeKinds) -> None:
        self.workspace = workspace
        self.reflection = workspace.reflection
        self.graph = graph
        self.kinds = kinds
        self.names = TypeNames(self.reflection)
        generated = graph.blueprint.generated_class
        self.own = generated.path if generated else ""
        self.bound_objects = BoundObjects(self.reflection, graph, self.own)

    @cached_property
    def ancestors(self) -> set[str]:
        """The classes whose members need no target here."""
        return {self.own, *self._class_chain, *self._interfaces}

    @cached_property
    def _class_chain(self) -> list[str]:
        return [cls.path for cls in self.reflection.ancestors(self.own, reflected.Part.OUTLINE)]

    @cached_property
    def _interfaces(self) -> list[str]:
        return self.reflection.interfaces(self.own)

    @cached_property
    def _added_interfaces(self) -> set[str]:
        inherited = self.reflection.interfaces(self._class_chain[1]) if self._class_chain[1:] else ()
        return set(self._interfaces).difference(inherited)

    # Listing.

    def actions(self, parts: Sequence[str] = ()) -> list[Action]:
        """The actions whose search text contains all the `parts`, and some others."""
        return list(chain.from_iterable(self.action_batches(parts)))

    def action_batches(self, parts: Sequence[str], near: Iterable[str] = ()) -> Iterator[list[Action]]:
        """The same, likeliest first. The first batch has all of the classes that are `near`, and of our own."""
        used = {each.path for each in self.graph.package.imports}
        batches = action_database.action_batches(self.workspace, parts, {*self.ancestors, *near}, used)
        yield [
            *BUILTIN_ACTIONS.values(),
            *self._locals(),
            *next(batches),
            *self._inputs(),
            *animation_events(self.graph),
        ]
        yield from batches

    def _inputs(self) -> list[Action]:
        return [*key_actions(), *mapping_actions(self.reflection)]

    def scope_weight(self, action: Action) -> float | None:
        """More for the Blueprint's own members than for inherited or foreign ones. None if it has no access."""
        member, inherits = action.member, action.owner in self.ancestors
        if member is None:
            return ANYWHERE
        if action.bound or member.role == "local":
            return OWN if member.role == "local" or action.verb == "call_on" else INHERITED - 6
        if action.owner == self.own:
            return None if action.verb in ("event", "parent") else OWN
        if action.verb in ("event", "parent"):
            has_no_parent = action.verb == "parent" and action.owner in self._added_interfaces
            return INHERITED if inherits and not has_no_parent else None
        if _is_private(member) or (_is_protected(member) and not inherits):
            return None
        if action.verb == "macro" and not inherits:
            return ANYWHERE + 6 if self._has_macros_of(action.owner) else None
        if inherits and action.verb != "message":
            return INHERITED
        return ANYWHERE if isinstance(member, reflected.Function) and member.is_static else OTHER_CLASS

    def choice(self, action: Action) -> Choice:
        is_own = action.owner in self.ancestors and action.verb != "message"
        return Choice(action, action.member is not None and is_own and not action.bound)

    def _has_macros_of(self, path: str) -> bool:
        library = self.reflection.get(path)
        if library is None or (library.blueprint_type != "MacroLibrary" and not path.startswith("/Engine/")):
            return False
        base = library.parent or ("/Script/Engine.Actor" if "ActorMacros" in path else "")
        return not base or self.reflection.is_a(self.own, base) is not False

    def _locals(self) -> Iterator[Action]:
        """A function's variables, and its inputs, which can only be read."""
        function = self.graph.root
        if entry := function.entry:
            inputs = (pin for pin in entry.pins if not pin.parent and from_pin_type(pin.type) != EXEC)
            found = [(pin.name, pin.type, None) for pin in inputs]
            declared = [(variable.name, variable.type, variable.guid) for variable in function.local_variables]
            for name, type, guid in [*found, *declared]:
                flags = reflected.CPF.BlueprintVisible | (reflected.CPF.BlueprintReadOnly if guid is None else 0)
                local = reflected.Property(
                    name, from_pin_type(type), reflected.Origin("package"), flags, {}, True, role="local", guid=guid
                )
                yield from member_actions(local)

    # Nodes.

    def spec_of(self, choice: Choice) -> NodeSpec:
        return spec_of(self.reflection, choice, self._function_name)

    def preview(self, choice: Choice) -> NodeKind:
        """The node that a choice would make. For a copy, this is the saved template."""
        action = choice.action
        template = find_template(self.workspace, action.owner, action.name) if action.verb == "copy" else None
        return self.kinds.of(template) if template else self.kinds.preview(self.spec_of(choice), self.graph)

    def why_not(self, choice: Choice) -> str | None:
        kind = self.preview(choice)
        return wiring.why_not_copy(kind.existing, self.graph) if kind.existing else wiring.why_not_spawn(kind)

    @cached_property
    def _function_name(self) -> str:
        return self.graph.root.name

    # Ids.

    def id_of(self, choice: Choice) -> str:
        action, verb = choice.action, choice.action.verb
        if action.bound:
            return f"{verb}:{spell(action.bound)}.{spell(action.name)}"
        if verb == "copy":
            return f"copy:{spell(action.owner)}.{action.name}"
        if verb in ("input", "input_value"):
            name = uasset.short_name(action.owner)
            is_unique = self._input_action(name) == action.owner
            return f"{verb}:{spell(name if is_unique else action.owner.partition('.')[0])}"
        if verb in _TYPE_VERBS and action.owner:
            return f"{verb}:{self.names.spell(action.owner, _TYPE_VERBS[verb])}"
        if not action.owner or (verb == "macro" and self._macro(action.name) is action.member):
            return f"{verb}:{spell(action.name)}" if action.name else verb
        if choice.on_self:
            is_hidden = verb in _VARIABLE_VERBS and fold(action.name) in self._local_names
            return f"{verb}:{'self.' * is_hidden}{spell(action.name)}"
        return f"{verb}:{self.names.spell(action.owner)}.{spell(action.name)}"

    def find(self, id: str) -> Choice | None:
        if id in BUILTIN_ACTIONS:
            return Choice(BUILTIN_ACTIONS[id])
        verb, _, argument = id.partition(":")
        owner, name = split_member(argument)
        on_self = owner in ("", "self") and verb in (*_PROPERTY_VERBS, *_FUNCTION_VERBS, "macro")
        found = self._named(verb, argument, owner, name) if name else ()
        action = next(
            (action for action in found if action.verb == verb and self.scope_weight(action) is not None), None
        )
        if action is None:
            return None
        return self.choice(action) if on_self or verb in ("event", "parent") else Choice(action)

    @cached_property
    def _local_names(self) -> set[str]:
        return {fold(action.name) for action in self._locals()}

    def _named(self, verb: str, argument: str, owner: str, name: str) -> Iterable[Action]:
        reflection = self.reflection
        if verb in _TYPE_VERBS:
            definition = reflection.get(self.names.path(argument, _TYPE_VERBS[verb]) or "")
            if definition and verb.endswith("subsystem"):
                is_one = reflection.is_a(definition.path, action_database.SUBSYSTEM)
                return action_database.subsystem_actions(reflection, definition) if is_one else ()
            if definition and verb == "add_component":
                return action_database.component_actions(reflection, definition)
            return type_actions(definition) if definition else ()
        if verb in ("input", "input_value"):
            asset = self._input_action(unquote(argument))
            return action_database.enhanced_input_actions(asset) if asset else ()
        if verb in _INPUT_VERBS:
            return (action for action in self._inputs() if fold(action.name) == fold(name))
        if verb == "actor":
            return [actor_action(bound)] if (bound := self.bound_objects.named(name)) and bound.role == "actor" else ()
        if verb == "on_animation":
            key = fold(unquote(owner)), fold(name)
            return (each for each in animation_events(self.graph) if (fold(each.bound), fold(each.name)) == key)
        if verb == "copy":
            template = find_template(self.workspace, unquote(owner), name)
            return [template_action(self.kinds, template)] if template else ()
        if verb in ("on", "on_actor", "call_on"):
            bound = self.bound_objects.named(unquote(owner))
            return self.bound_objects.actions_named(bound, name) if bound else ()
        may_be_local = not owner and verb in _VARIABLE_VERBS
        if may_be_local and (local := [action for action in self._locals() if fold(action.name) == fold(name)]):
            return local
        path = self.own if owner in ("", "self") else self.names.path(owner) or ""
        member: reflected.Function | reflected.Property | None
        if verb == "macro":
            member = self._macro(name, [path] if owner else None)
        else:
            member = (reflection.property if verb in _PROPERTY_VERBS else reflection.function)(path, name)
        if member is None and not owner:
            member = self._short_for(verb, name)
        if member is None:
            return ()
        declarer = reflection.get(member.owner, reflected.Part.OUTLINE)
        return member_actions(member, bool(declarer and declarer.kind == "interface"))

    def _short_for(self, verb: str, name: str) -> reflected.Function | None:
        """The commonest short forms, which are found without listing the whole project."""
        if verb == "event":
            received = self.reflection.function(self.own, f"Receive{name}")
            return received or notify_event(self.reflection, self.own, name)
        paths = (f"/Script/Engine.{library}" for library in _LIBRARIES if verb == "call")
        return next(filter(None, (self.reflection.function(path, name) for path in paths)), None)

    def _macro(self, name: str, libraries: list[str] | None = None) -> reflected.Function | None:
        standard = [_MACRO_LIBRARY.format(library) for library in ("StandardMacros", "ActorMacros")]
        paths = libraries or [*self._class_chain, *standard]
        macros = (macro for path in paths for macro in self.reflection.macros(path))
        return next((macro for macro in macros if fold(macro.name) == fold(name)), None)

    def _input_action(self, name: str) -> str | None:
        found = [
            path
            for path in self._input_action_assets
            if fold(name) in map(fold, (uasset.short_name(path), path.partition(".")[0]))
        ]
        return found[0] if len(found) == 1 else None

    @cached_property
    def _input_action_assets(self) -> list[str]:
        return action_database.input_action_assets(self.workspace)


def _is_private(member: reflected.Function | reflected.Property) -> bool:
    """C++ privacy does not count: what is exposed to Blueprints is theirs to use."""
    if isinstance(member, reflected.Property):
        return member.meta.get("BlueprintPrivate", "false").lower() != "false"
    return bool(member.role and member.flags & reflected.FUNC.Private)


def _is_protected(member: reflected.Function | reflected.Property) -> bool:
    is_flagged = isinstance(member, reflected.Function) and member.role and member.flags & reflected.FUNC.Protected
    return bool(is_flagged) or member.meta.get("BlueprintProtected", "false").lower() != "false"
