"""What names stand for: variables, parameters, results, and values that are kept in a variable made for them."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import count

from loomle_blueprint.api import NodeSpec, WireType, member_names, specs, variable_edits, why_cannot_hold, wiring
from loomle_code import literals, shapes
from loomle_code.shapes import ends
from loomle_code.spelling import identifier, loose
from loomle_code.vocabulary import Property
from loomle_code.writing.builder import Builder, Point
from loomle_code.writing.problems import UNKNOWN_NAME, Problems, Reported, no_meaning, unknown
from loomle_code.writing.scopes import Alias, Literal, Outputs, Scope, Shared, Value
from loomle_code.writing.source import Remarks, called
from loomle_code.writing.wires import Wires
from loomle_core.api import Export, Pin, SalError, fold, objects, reflected

_STEADY_LIBRARIES = ("KismetMathLibrary", "KismetStringLibrary", "KismetTextLibrary")
_STEADY_NODES = (shapes.OPERATOR, shapes.SELECT, shapes.SELF, *shapes.CASTS, "K2Node_BreakStruct", "K2Node_MakeStruct")
_CHANCE = ("Random", "NewGuid", "Now")


class Names(Wires):
    def __init__(self, builder: Builder, scopes: list[Scope], remarks: Remarks, problems: Problems) -> None:
        super().__init__(builder, scopes, remarks, problems)
        self.added_variables: list[str] = []
        self.own_as: str | None = None
        """The class that `assume(Class)` says this Blueprint is, for the member that follows."""
        self.holders: set[str] = set()
        """The variables that hold a value of the text's."""

    def build_ahead(self, definer: ast.AST) -> None:
        """Build the node of a statement, and bind its names, without putting it in the flow."""
        raise NotImplementedError

    @cached_property
    def locals(self) -> dict[str, str]:
        return {identifier(each.name): each.name for each in self.graph.root.local_variables}

    def heads(self, class_name: str) -> dict[str, Export]:
        nodes = (each for each in self.graph.exports("Nodes") if each.class_name == class_name)
        return {identifier(self.vocabulary.spec(each).member): each for each in nodes}

    @cached_property
    def timelines(self) -> dict[str, Export]:
        return self.heads(shapes.TIMELINE)

    @cached_property
    def custom_events(self) -> dict[str, Export]:
        return self.heads(shapes.CUSTOM_EVENT)

    def is_value(self, word: str) -> bool:
        """Whether the name stands for something other than a type."""
        is_own = word in self.scope.names or word in self.scope.definers or word in self.locals or word == "self"
        return is_own or word in self.vocabulary.variables(self.vocabulary.own) or bool(self._other_scopes(word))

    def is_variable(self, word: str) -> bool:
        is_member = word in self.locals or word in self.vocabulary.variables(self.vocabulary.own)
        return is_member and word not in self.scope.parameters

    # Reading.

    def read(self, node: ast.Name, wanted: WireType | None) -> Value:
        word, vocabulary = node.id, self.vocabulary
        if word in self.scope.names:
            return self._bound(node, self.scope.names[word])
        if word == "self":
            return self.pin_of(Outputs(self.builder.obtain(node, self.entry("self"))))
        if self.is_variable(word) or self._is_kept(node):
            return self.get(node, None, word)
        if word in self.scope.definers or self._other_scopes(word):
            return self._read_ahead(node)
        if event := self.custom_events.get(word):
            return self.shape(event).outputs["OutputDelegate"]
        if wanted and wanted.is_enum and literals.entry_named(vocabulary, wanted.target, word):
            return Literal(node)
        if wanted and wanted.category == "delegate" and vocabulary.function(vocabulary.own, word):
            return self.create_event(node, None, word)
        if (found := vocabulary.type_named(word)) and found.is_class:
            return Literal(node)
        if vocabulary.variable(vocabulary.own, word, loosely=True):
            return self.get(node, None, word)
        if actor := vocabulary.placed_actors.named(word):
            return self.pin_of(Outputs(self.builder.obtain(node, self.entry(f"actor:{actor.name}"))))
        if wanted and wanted.category.endswith("class"):
            vocabulary.reflection.require(word, ("class", "interface"), UNKNOWN_NAME)
        is_function = vocabulary.callee(word, loosely=True)
        hint = (
            f"To call it, write `{word}()`."
            if is_function
            else f"To declare a variable, write `{word}: type` above the definitions."
        )
        if any(each.name == word and each.path.count("WidgetTree.") for each in vocabulary.blueprint.package.exports):
            hint = "That widget is no variable. Set its `bIsVariable` to true first, on a widget Target."
        names = [*self.visible_names(), *vocabulary.placed_actors.by_word]
        hint = " ".join(filter(None, [hint, vocabulary.placed_actors.hint]))
        raise unknown(f"`{word}` is not known here.", word, names, hint)

    def visible_names(self) -> list[str]:
        members = self.vocabulary.variables(self.vocabulary.own)
        shown = (word for word, each in members.items() if each.flags & reflected.CPF.BlueprintVisible)
        return [*self.scope.names, *self.locals, *shown]

    def _is_kept(self, node: ast.AST) -> bool:
        """Whether it is a variable that no source knows, but whose node is there."""
        old = self.builder.proposed.get(node)
        is_own = isinstance(node, ast.Name) and node.id in self.scope.definers
        return bool(old and old.class_name == shapes.GET and (not is_own or self.vocabulary.declared(old) is None))

    def _bound(self, node: ast.Name, bound: Value | Alias | NodeSpec | None) -> Value:
        if bound is None:
            raise Reported
        if isinstance(bound, Alias) and bound.variable is None and bound.moment not in (None, self.moment):
            self.keep(bound)
        bound = (bound.variable or bound.value) if isinstance(bound, Alias) else bound
        if isinstance(spec := bound, NodeSpec):
            return self.pin_of(Outputs(self.builder.obtain(node, lambda: spec)))
        return spec

    def _other_scopes(self, word: str) -> list[Scope]:
        return [each for each in self.scopes if each is not self.scope and word in each.definers]

    def _read_ahead(self, node: ast.Name) -> Value:
        """The result of a node that stands later in the text, or in another definition."""
        word, own = node.id, self.scope
        owners = [own] if word in own.definers else self._other_scopes(word)
        hint = f"For a variable that keeps its value, write `{word}: type` above the definitions."
        message = f"`{word}` has no value here." if own in owners else f"`{word}` belongs to another definition."
        refusal = unknown(message, word, self.visible_names(), hint)
        if len(owners) > 1 or (owners[0] is own and not own.has_jumps) or word in owners[0].varying:
            raise refusal
        owner = owners[0]
        if word not in owner.names:
            saved = self.scope, self.is_ahead, self.why_not_run
            self.scope, self.is_ahead, self.why_not_run = owner, True, None
            owner.names[word] = None  # in case it needs itself
            try:
                self.build_ahead(owner.definers[word])
            finally:
                self.scope, self.is_ahead, self.why_not_run = saved
        if isinstance(found := owner.names[word], Pin | Shared | Outputs):
            return found
        raise refusal

    # Variables.

    def variable_spec(self, owner: Pin | None, word: str, verb: str, is_member: bool = False) -> NodeSpec:
        vocabulary = self.vocabulary
        if owner is None and word in self.locals and not is_member:
            return specs.local(self.graph.root.name, self.locals[word], setter=verb == "set")
        member = self.member(owner, word, takes_many=verb in shapes.DISPATCHER_VERBS.values())
        if owner is None and self.own_as:
            self.own_as = None
            return specs.variable(member.owner, member.name, on_self=True, setter=verb == "set")
        if spec := vocabulary.member_spec(self.graph, member, verb, owner is None):
            return spec
        raise no_meaning(
            f"Graphs cannot {verb} `{member.name}`.", "It is read-only, private or not open to Blueprints."
        )

    def class_named(self, node: ast.expr) -> str:
        name = node.id if isinstance(node, ast.Name) else str(literals.constant(node))
        return self.vocabulary.reflection.require(name, ("class", "interface", "struct"), UNKNOWN_NAME).path

    @contextmanager
    def assuming(self, cls: ast.expr) -> Iterator[None]:
        self.own_as = self.class_named(cls)
        try:
            yield
        finally:
            self.own_as = None

    def member(self, owner: Pin | None, word: str, takes_many: bool = False) -> Property:
        vocabulary = self.vocabulary
        kind = self.class_of(owner) if owner else WireType("object", "", self.own_as or vocabulary.own)
        is_object = kind.category in ("object", "interface") and (takes_many or not kind.container)
        if is_object and (found := vocabulary.variable(kind.target, word, loosely=True)):
            return found
        names = vocabulary.variables(kind.target) if is_object else {}
        shown = [name for name, each in names.items() if each.flags & reflected.CPF.BlueprintVisible]
        hint = "If it belongs to a subclass, `cast` first." if owner and is_object else None
        raise unknown(f"{str(kind).removesuffix('_C')} has no variable `{word}`.", word, shown, hint)

    def get(self, key: ast.AST, owner: Pin | None, word: str, is_member: bool = False) -> Pin:
        def resolve() -> NodeSpec:
            return self.variable_spec(owner, word, "get", is_member)

        node = self.builder.obtain(key, resolve, lambda old: old.class_name == shapes.GET)
        self.aim(node, owner)
        return self.pin_of(self.result(node))

    def aim(self, node: Export, owner: Pin | None) -> None:
        """Wire in the object that a node works on."""
        target = self.shape(node).target
        if owner and target:
            self.builder.link([owner], target)
        elif target:
            self.builder.reset(target)

    def create_event(self, key: ast.AST, owner: Pin | None, word: str) -> Pin:
        node = self.builder.obtain(key, self.entry("create_event"))
        self.aim(node, owner)
        if identifier(node.properties.get("SelectedFunctionName", "")) != word:
            function = self.vocabulary.function(
                wiring.type_of(owner).target if owner else self.vocabulary.own, word, True
            )
            self.builder.set_fields(node, {"SelectedFunctionName": function.name if function else word})
        return self.pin_of(Outputs(node))

    # Names for values.

    def name(self, target: ast.Name, value: Value, statement: ast.AST) -> None:
        """Bind a name that is no variable of the Blueprint's."""
        word, scope = target.id, self.scope
        is_running = isinstance(value, Outputs) and not self.shape(value.node).is_pure
        if not any(each.reads[word] for each in self.scopes) and self._looks_like_variable(word):
            hint = f"To declare a variable, write `{word}: type` above the definitions."
            self.problems.add(
                target, unknown(f"`{word}` is no variable, and is never read.", word, self.visible_names(), hint)
            )
        held = scope.names.get(word)
        is_outlived = word in scope.escaping and not self._keeps_itself(value, statement)
        if isinstance(held, NodeSpec) or word in scope.varying or is_outlived or self._must_be_held(word, value):
            variable = held if isinstance(held, NodeSpec) else self.hold(word, self.type_of(value))
            self.set_held(target, variable, value)
            scope.names[word] = variable
        elif is_running or isinstance(value, Shared) or (isinstance(value, Pin) and not self.shape(value.node).is_pure):
            scope.names[word] = value
        elif not self.is_ahead:
            scope.names[word] = self.alias(word, value, statement)

    def alias(self, word: str, value: Value, statement: ast.AST) -> Alias:
        """Leave room in the flow for a Set node."""
        points = Point(), Point()
        self.go(points[0])
        self.builder.lead(*points)
        self.tails = [points[1]]
        return Alias(word, value, statement, points, None if self.is_steady(value) else self.moment)

    def _keeps_itself(self, value: Value, statement: ast.AST) -> bool:
        """Whether it is the result of a node that runs in this statement alone, or nothing that a variable holds."""
        if not isinstance(value, Pin | Outputs):
            return isinstance(value, Shared)
        shape = self.shape(value.node)
        is_own = not shape.is_pure and self.builder.keys.get(value.node) in {*ast.walk(statement)}
        return is_own or (isinstance(value, Outputs) and shape.result is None)

    def _looks_like_variable(self, word: str) -> bool:
        return word.removeprefix("b")[:1].isupper() or loose(word) in map(loose, self.visible_names())

    def _must_be_held(self, word: str, value: Value) -> bool:
        """A pure node would roll its dice at each use, and what is changed must be stored."""
        if isinstance(value, Shared) or (isinstance(value, Outputs) and self.shape(value.node).result is None):
            return False
        nodes = self._pure_nodes(value)
        if self.scope.reads[word] > 1 and self.is_by_chance(value):
            return True
        kind = self.type_of(value) if word in self.scope.changed else None
        is_stored = not isinstance(value, Literal) and (not nodes or nodes[0].class_name == shapes.GET)
        return bool(kind and ((kind.container and not is_stored) or (kind.category == "struct" and not kind.container)))

    def _pure_nodes(self, value: Value) -> list[Export]:
        found = [value.node] if isinstance(value, Pin | Outputs) and self.shape(value.node).is_pure else []
        for node in found:
            sources = (each.node for pin in node.pins if not pin.is_output for each in ends(pin))
            found += [each for each in sources if each not in found and self.shape(each).is_pure]
        return found

    def is_by_chance(self, value: Value) -> bool:
        return any(map(self._is_chance, self._pure_nodes(value)))

    def _is_chance(self, node: Export) -> bool:
        return node.class_name in shapes.CALLS and any(word in self.vocabulary.spec(node).member for word in _CHANCE)

    def is_steady(self, value: Value, across_calls: bool = False) -> bool:
        """Whether nothing can change it. A call, unlike a statement, cannot set the definition's own variables."""
        nodes = self._pure_nodes(value)
        if len(nodes) == 1 and nodes[0].class_name == shapes.GET and self.pin_of(value).type.container:
            # As in Python, both names are one list, until the variable is given another.
            return across_calls or identifier(self.vocabulary.spec(nodes[0]).member) not in self.scope.definers
        for node in nodes:
            spec = self.vocabulary.spec(node)
            if across_calls and node.class_name == shapes.GET and (spec.scope or fold(spec.member) in self.holders):
                continue
            member = (
                self.vocabulary.variable(spec.owner, identifier(spec.member)) if node.class_name == shapes.GET else None
            )
            is_part = member and spec.on_self and member.role in ("component", "widget", "timeline", "animation")
            is_math = spec.owner.endswith(_STEADY_LIBRARIES) or spec.member == "BreakHitResult"
            if not (is_part or node.class_name in _STEADY_NODES or (is_math and not self._is_chance(node))):
                return False
            if any(each.node.class_name == shapes.SET for pin in node.pins if not pin.is_output for each in ends(pin)):
                return False
        return True

    def keep(self, alias: Alias) -> None:
        """Put a Set node where the name was bound."""
        if isinstance(alias.value, Outputs) and self.shape(alias.value.node).result is None:
            message = f"`{alias.name}` names a pure node, which would run again here and may give other values."
            raise no_meaning(
                message, f"Name the output that you need, as in `x = {alias.name}.Output`, right after it."
            )
        alias.variable = self.hold(alias.name, self.type_of(alias.value))
        tails, self.tails, why, self.why_not_run = self.tails, [alias.points[0]], self.why_not_run, None
        self.set_held(alias.statement, alias.variable, alias.value)
        self.ran.pop()
        self.go(alias.points[1])
        self.tails, self.why_not_run = tails, why

    def set_held(self, key: ast.AST, variable: NodeSpec, value: Value) -> None:
        node = self.builder.obtain(ast.copy_location(ast.Pass(), key), lambda: variable._replace(kind=shapes.SET))
        self.feed_value(next(iter(self.shape(node).inputs.values())), value)
        moment = self.moment
        self.result(node)
        # Another name may stand for a read of this variable, but only if it has had a value before.
        self.moment = moment + (variable in self.scope.names.values())

    def hold(self, word: str, kind: WireType | None) -> NodeSpec:
        """A variable for a name: a local one in a function, and in an event one of the Blueprint's."""
        vocabulary, function = self.vocabulary, self.graph.root if self.graph.root.entry else None
        workspace, blueprint = vocabulary.workspace, vocabulary.blueprint
        if kind is None or kind.is_wildcard or "delegate" in kind.category:
            raise SalError(
                literals.WRONG_TYPE, f"The type of `{word}` is not clear.", suggestion=f"Write `{word}: type = ...`."
            )
        if not function and (self.graph.root.listed_in != "UbergraphPages" or why_cannot_hold(blueprint, "variables")):
            raise no_meaning(f"`{word}` needs a variable to keep its value, and a macro has none.")
        kind = kind._replace(is_reference=False, is_const=False, is_weak=False, is_wrapper=False)
        kind = kind._replace(subcategory="double") if kind.category == "real" else kind
        pin_type = replace(vocabulary.kind(self.scope.head or self.graph.exports("Nodes")[0]).records.pin_type(kind))
        base = word if function else f"{self.scope.title}_{word}"[-80:]
        for name in (f"{base}_{number}" if number else base for number in count()):
            found = objects.named(function.local_variables if function else blueprint.variables, name)
            is_read = name != word and any(each.reads[identifier(name)] for each in self.scopes)
            is_taken = fold(name) in self.holders or is_read
            if found and not is_taken and WireType.of(found.type) == WireType.of(pin_type):
                break
            if function and not found and not member_names.local_name_problem(workspace, function, name):
                variable_edits.add_local_variable(workspace, function, name, pin_type)
                break
            if not function and not found and not member_names.name_problem(workspace, blueprint, name):
                variable_edits.add_variable(workspace, blueprint, name, pin_type)
                self.added_variables.append(name)
                break
        self.holders.add(fold(name))
        return specs.local(function.name, name) if function else specs.variable(vocabulary.own, name, on_self=True)

    # Nodes that the text uses again.

    def earlier(self, call: ast.Call) -> ast.AST | None:
        """The Get or Set that `same(name)` or `same(name, n)` refers to."""
        return self._earlier.get(call)

    @cached_property
    def _earlier(self) -> dict[ast.AST, ast.AST]:
        found: dict[ast.AST, ast.AST] = {}
        seen: dict[str, list[ast.AST]] = {}
        for scope in self.scopes:
            for _, word, node in sorted(_variable_uses(scope), key=lambda use: use[0]):
                if not (isinstance(node, ast.Call) and called(node) == "same"):
                    seen.setdefault(word, []).append(node)
                    continue
                back = literals.constant(node.args[1]) if node.args[1:] else 1
                if isinstance(back, int) and 0 < back <= len(seen.get(word, ())):
                    found[node] = seen[word][-back]
        return found


def _variable_uses(scope: Scope) -> list[tuple[tuple[int, int], str, ast.AST]]:
    """Each place that may make a Get, Set or Self node, and each `same`."""
    found: list[tuple[tuple[int, int], str, ast.AST]] = []
    pending: list[ast.AST] = [*scope.tree.body]
    while pending:
        match node := pending.pop():
            case ast.Call(ast.Name("same" | "get"), [ast.Name(word), *_]):
                found.append(((node.lineno, node.col_offset), word, node))
            case ast.Call(ast.Name("Self")):
                found.append(((node.lineno, node.col_offset), "self", node))
            case ast.Call(ast.Name("Validated"), [ast.Name()]) | ast.Attribute(ast.Name("self")):
                pass
            case ast.Call(ast.Name("assume" | "cast" | "typed"), [_, *arguments]):
                pending += arguments
            case ast.Call(ast.Name(), arguments, keywords):
                pending += [*arguments, *keywords]
            case ast.AnnAssign(value=value):
                pending += filter(None, [value])
            case ast.Name(word, ast.Load()) if word not in scope.parameters:
                found.append(((node.lineno, node.col_offset), word, node))
            case ast.Assign([*_, ast.Name(word)], value):
                found.append(((node.end_lineno or 0, node.end_col_offset or 0), word, node))
                pending.append(value)
            case _:
                pending += ast.iter_child_nodes(node)
    return found
