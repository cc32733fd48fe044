"""How each kind of node is spelled. A form is used only where writing it makes the same node again."""

import ast
from contextlib import suppress
from dataclasses import replace

from loomle_blueprint.api import NodeSpec, WireType, specs, wiring
from loomle_code import divergence, literals, operators, shapes
from loomle_code.annotations import annotation
from loomle_code.reading import text
from loomle_code.reading.expressions import Expressions
from loomle_code.reading.generic import entry_of, fields_of, plain
from loomle_code.reading.text import Expression
from loomle_code.shapes import Shape, ends, word_of
from loomle_code.spelling import bubble_line, identifier, quote, unprefixed
from loomle_code.states import bubble_of
from loomle_code.vocabulary import (
    CONTAINER_LIBRARIES,
    CONVERSIONS,
    FUNCTION_WORDS,
    NODE_WORDS,
    RESERVED,
    Function,
    is_same,
    makes_the_same,
)
from loomle_core.api import Export, Pin, SalError, fold

_LEVELS = dict.fromkeys("+-", text.SUM) | dict.fromkeys(("*", "/", "//", "%"), text.PRODUCT) | {"**": text.POWER}
_SYMBOLS = {
    operation: [symbol for symbol, each in operators.SYMBOLS.items() if each == operation]
    for operation in operators.SYMBOLS.values()
} | {"Concat": ["+"]}
_LOGIC = {"BooleanAND": (" and ", text.AND), "BooleanOR": (" or ", text.OR)}
_NODE_WORDS = {entry: word for word, entry in NODE_WORDS.items()}
_FUNCTION_WORDS = {"Not_PreBool": "NOT", "Concat_StrStr": "Append"}
_GATHERING = (shapes.SELECT, "K2Node_MakeArray", "K2Node_MakeSet", "K2Node_MakeMap")


def call(callee: str, *arguments: str) -> Expression:
    return Expression(f"{callee}({', '.join(arguments)})")


class Forms(Expressions):
    def form(self, node: Export) -> Expression:
        name, shape = node.class_name, self.shape(node)
        if name in shapes.CALLS or name in shapes.TASKS or name in (shapes.MACRO, shapes.MESSAGE):
            shown = self._function(node, shape)
        elif spell := _FORMS.get(name):
            shown = spell(self, node, shape)
        else:
            shown = None
        return shown or self.generic(node)

    def generic(self, node: Export, can_be_made: bool = True) -> Expression:
        shape, entry = self.shape(node), entry_of(self.vocabulary, node, can_be_made)
        arguments = [*self.arguments(node), *fields_of(self.vocabulary, node)]
        if shape.target and ends(shape.target):
            arguments.append(f"self={self.argument(shape.target).text}")
        return call(_NODE_WORDS[entry], *arguments) if entry in _NODE_WORDS else call("Node", quote(entry), *arguments)

    def noted(self, node: Export, shown: Expression) -> Expression:
        """With what the node's own form does not say: its comment, and a type that nothing else would give it."""
        if node.class_name in _GATHERING and (result := self.shape(node).result) and self._needs_type(node, result):
            shown = call("typed", annotation(self.vocabulary, replace(result.type, is_reference=False)), shown.text)
        comment = bubble_of(node)
        return call("note", shown.text, quote(bubble_line(comment))) if comment else shown

    def _needs_type(self, node: Export, result: Pin) -> bool:
        kind, takers = WireType.of(result.type), ends(result)
        items = [pin for pin in self.shape(node).inputs.values() if pin.name != "Index"]
        if kind.is_wildcard or (not kind.value and any(map(ends, items))):
            return False
        is_evident = items and not kind.value and kind.category in ("bool", "int", "real", "string")
        taker = takers[0].node if len(takers) == 1 and takers[0].name != "self" else None
        is_typed = taker and taker.class_name in (shapes.SET, shapes.RESULT, shapes.CALLS[0])
        return not (is_evident or (taker and is_typed and "_" not in self.vocabulary.spec(taker).member[3:]))

    # Variables.

    def variable(self, node: Export) -> str | None:
        """The variable of a Get or Set node."""
        if word := self._plain_variable(node):
            return word
        spec, target = self.vocabulary.spec(node), self.shape(node).target
        word, given = identifier(spec.member), self.source_type(target) if target else None
        if target is None or (given is None and not self._is_on_self(spec)) or len(ends(target)) > 1:
            return None
        if not self._is_variable(given.target if given else self.vocabulary.own, spec):
            owner = self.assumed_class(given.target if given else self.vocabulary.own, spec.owner)
            if not (owner and self._is_variable(spec.owner, spec)) or not (
                given or node.class_name in (shapes.GET, shapes.SET)
            ):
                return None
            return f"assume({owner}{f', {self.output(ends(target)[0]).text}' if given else ''}).{word}"
        return f"{self.receiver(target, word) if given else 'self'}.{word}"

    def _plain_variable(self, node: Export) -> str | None:
        spec, target = self.vocabulary.spec(node), self.shape(node).target
        word = identifier(spec.member)
        if spec.scope:
            return word
        is_own = target and not ends(target) and self._is_on_self(spec) and self._is_variable(self.vocabulary.own, spec)
        is_known = word in self.vocabulary.variables(self.vocabulary.own)
        return word if is_own and is_known and not self.names.hides(word) else None

    def _is_on_self(self, spec: NodeSpec) -> bool:
        return spec.on_self or bool(self.vocabulary.is_a(self.vocabulary.own, spec.owner))

    def _is_variable(self, owner: str, spec: NodeSpec) -> bool:
        """Whether its name leads to it, or nowhere because no source knows it."""
        found = self.vocabulary.variable(owner, identifier(spec.member))
        if found is None:
            return self.vocabulary.variable(spec.owner, identifier(spec.member)) is None
        return (fold(found.owner), fold(found.name)) == (fold(spec.owner), fold(spec.member))

    def same_word(self, node: Export) -> str | None:
        if node.class_name == shapes.SELF:
            return "self"
        if node.class_name != shapes.SET and (node.class_name != shapes.GET or not self.shape(node).is_pure):
            return None
        word = self._plain_variable(node)
        member = self.vocabulary.variable(self.vocabulary.own, word) if word else None
        return None if member and member.role == "timeline" else word

    def _get(self, node: Export, shape: Shape) -> Expression | None:
        spec, shown = self.vocabulary.spec(node), self.variable(node)
        if shown and spec.variant:
            return call("Validated", shown)
        is_input = spec.scope and all(fold(each.name) != fold(spec.member) for each in self.graph.root.local_variables)
        return None if shown is None else call("get", shown) if is_input else Expression(shown)

    # Calls.

    def _function(self, node: Export, shape: Shape) -> Expression | None:
        vocabulary, spec = self.vocabulary, self.vocabulary.spec(node)
        declared = vocabulary.declared(node)
        function = vocabulary.function(spec.owner, identifier(spec.member)) if spec.owner else None
        if function is None or declared is None:
            return self._unknown_function(node, shape, spec)
        if self._is_stale(node) or (node.class_name in shapes.CALLS and specs.call(function).kind != node.class_name):
            return self.generic(node, can_be_made=False)
        target = shape.target if shape.target and ends(shape.target) else None
        if node.class_name == shapes.MESSAGE:
            return self._qualified(node, function, shape.target)
        if target is None and (function.is_static or function.role in ("macro", "async")):
            return self._special(node, shape, function) or self._bare(node, function)
        if target is None:
            return self._bare(node, function) if self._is_on_self(spec) else None
        given = self.source_type(target)
        assert given
        word = vocabulary.word_for(function, lambda word: vocabulary.function(given.target, word))
        if word and not (function.is_static or self._is_timeline_entry(node, word) or given.container):
            return call(f"{self.receiver(target, word)}.{word}", *self.arguments(node))
        assumed = self.assumed_class(given.target, function.owner) if len(ends(target)) == 1 else None
        if assumed and (word := self._word_in_owner(function)) and not (function.is_static or given.container):
            return call(f"assume({assumed}, {self.output(ends(target)[0]).text}).{word}", *self.arguments(node))
        owner = vocabulary.definition(function.owner)
        is_plain = owner and owner.kind == "class" and not function.is_static
        return self._qualified(node, function, target) if is_plain else None

    def _is_stale(self, node: Export) -> bool:
        """Whether a new node would have execution pins where this one has none, or the reverse."""
        declared = self.vocabulary.declared(node)
        return declared is not None and self.shape(node).is_pure == any(
            each.type.category == "exec" for each in declared
        )

    def _is_timeline_entry(self, node: Export, word: str) -> bool:
        """At the end of a chain, `Swing.Play()` is the Timeline node's own pin."""
        is_last = not any(ends(pin) for pin in self.shape(node).exits)
        return (
            is_last
            and word in shapes.TIMELINE_ENTRIES
            and self.vocabulary.spec(node).owner.endswith(".TimelineComponent")
        )

    def _unknown_function(self, node: Export, shape: Shape, spec: NodeSpec) -> Expression | None:
        """It reads like any other call, as long as its name leads nowhere else."""
        vocabulary, word = self.vocabulary, unprefixed(spec.member)
        if node.class_name == shapes.MESSAGE or word in RESERVED:
            return None
        if shape.target and (given := self.source_type(shape.target)):
            is_free = not given.container and vocabulary.function(given.target, word, loosely=True) is None
            return call(f"{self.receiver(shape.target, word)}.{word}", *self.arguments(node)) if is_free else None
        return None if vocabulary.callee(word, loosely=True) else call(word, *self.arguments(node))

    def _bare(self, node: Export, function: Function) -> Expression | None:
        vocabulary = self.vocabulary
        word = vocabulary.word_for(function, vocabulary.callee)
        if word and not self.names.hides(word):
            return call(word, *self.arguments(node))
        if word := vocabulary.word_for(function, lambda word: vocabulary.function(vocabulary.own, word)):
            return call(f"self.{word}", *self.arguments(node))
        is_static = function.is_static or function.role in ("macro", "async")
        if is_static:
            return self._qualified(node, function, None)
        owner, word = self.assumed_class(vocabulary.own, function.owner), self._word_in_owner(function)
        return call(f"assume({owner}).{word}", *self.arguments(node)) if owner and word else None

    def _word_in_owner(self, function: Function) -> str | None:
        return self.vocabulary.word_for(function, lambda word: self.vocabulary.function(function.owner, word))

    def _qualified(self, node: Export, function: Function, target: Pin | None) -> Expression | None:
        vocabulary = self.vocabulary
        owner = vocabulary.type_word(function.owner)
        word = self._word_in_owner(function)
        if not (owner and word) or self.names.hides(owner) or vocabulary.variable(vocabulary.own, owner):
            return None
        first = [self.argument(target).text] if target else []
        return call(f"{owner}.{word}", *first, *self.arguments(node))

    def _special(self, node: Export, shape: Shape, function: Function) -> Expression | None:
        """The functions that Python has syntax for."""
        name, inputs = function.name, list(shape.inputs.values())
        if not function.owner.startswith("/Script/") or not inputs:
            return None
        if name == "IsValid" and function.owner.endswith(".KismetSystemLibrary"):
            return call("is_valid", self.argument(inputs[0]).text)
        if name in _LOGIC:
            joint, level = _LOGIC[name]
            if divergence.reads_what_it_tests(self.vocabulary, inputs):
                return call(name.removeprefix("Boolean"), *(self.argument(pin).text for pin in inputs))
            return Expression(joint.join([self.argument(pin).within(level + 1) for pin in inputs]), level)
        if name == "Not_PreBool" and not self._feeds_branch(node):
            return Expression(f"not {self.argument(inputs[0]).within(text.NOT)}", text.NOT)
        if infix := self._infix(node, name.partition("_")[0], inputs):
            return infix
        if node.class_name == "K2Node_CommutativeAssociativeBinaryOperator" or name in _FUNCTION_WORDS:
            word = _FUNCTION_WORDS.get(name) or self.vocabulary.word_for(function, self.vocabulary.callee)
            is_free = word and (FUNCTION_WORDS.get(word) == name or not self.names.hides(word))
            return call(word, *(self.argument(pin).text for pin in inputs)) if word and is_free else None
        given = self.source_type(inputs[0])
        if given and given.container:
            return self._container_call(node, function, given, inputs)
        if given and name.startswith(("Conv_", "FTrunc")) and not any(map(self.is_given, inputs[1:])):
            for word, wanted in CONVERSIONS.items():
                through = wiring.conversion(self.vocabulary.reflection, given, wanted)
                if through and through.member == name and given.category != wanted.category:
                    return call(word, self.argument(inputs[0]).text)
        return None

    def _feeds_branch(self, node: Export) -> bool:
        """`if not x` swaps a Branch's exits, so a NOT node there is called by name."""
        return any(each.node.class_name == shapes.BRANCH for pin in node.pins if pin.direction for each in ends(pin))

    def _container_call(
        self, node: Export, function: Function, given: WireType, inputs: list[Pin]
    ) -> Expression | None:
        library, prefix = CONTAINER_LIBRARIES[given.container]
        if function.owner != library or not function.name.startswith(prefix):
            return None
        word = function.name.removeprefix(prefix)
        if word == "Length":
            return call("len", self.argument(inputs[0]).text)
        return call(f"{self.receiver(inputs[0], word)}.{word}", *self.arguments(node, skip=1))

    def _parent_call(self, node: Export, shape: Shape) -> Expression | None:
        vocabulary, spec = self.vocabulary, self.vocabulary.spec(node)
        function = vocabulary.function(spec.owner, identifier(spec.member))
        if (shape.target and ends(shape.target)) or self._is_stale(node):
            return self.generic(node, can_be_made=False)
        word = vocabulary.word_for(function, vocabulary.event) if function else None
        owner = "" if word or not function else vocabulary.type_word(function.owner) or quote(function.owner)
        return call(f"super({owner}).{word or identifier(spec.member)}", *self.arguments(node))

    # Operators.

    def _chosen(self, symbol: str, inputs: list[Pin]) -> operators.Operator | None:
        operands = []
        for pin in inputs:
            if pin.sub_pins:
                return None
            given = self.source_type(pin)
            literal = None if given else ast.parse(self.argument(pin).text.lstrip("-"), mode="eval").body
            operands.append(
                operators.Operand(literals.type_of(self.vocabulary, literal) if literal else given, not given)
            )
        with suppress(SalError):
            return operators.choose(self.vocabulary, self.graph, symbol, operands)
        return None

    def _infix(self, node: Export, operation: str, inputs: list[Pin]) -> Expression | None:
        if operation not in _SYMBOLS or len(inputs) < 2 or any(map(self._is_tolerance, inputs[2:])):
            return None
        inputs = [pin for pin in inputs if pin.name != "ErrorTolerance"]
        spec, is_promotable = self.vocabulary.spec(node), node.class_name == shapes.OPERATOR
        function = self._operator_function(node) if is_promotable else None
        for symbol in _SYMBOLS[operation] if len(inputs) == 2 else ():
            if symbol in ("//", "%") and not all(divergence.is_never_negative(self.vocabulary, pin) for pin in inputs):
                continue
            chosen = self._chosen(symbol, inputs)
            if chosen and makes_the_same(chosen.spec, spec) and (not function or is_same(chosen.function, function)):
                level = _LEVELS.get(symbol, text.COMPARISON)
                left = self.argument(inputs[0]).within(level + (level in (text.COMPARISON, text.POWER)))
                return Expression(f"{left} {symbol} {self.argument(inputs[1]).within(level + 1)}", level)
        return None

    def _is_tolerance(self, pin: Pin) -> bool:
        return pin.name == "ErrorTolerance" and self.is_given(pin)

    def _operator_function(self, node: Export) -> Function | None:
        reference = node.properties.get("FunctionReference")
        owner = reference.get("MemberParent") if reference else None
        return self.vocabulary.function(owner.path, identifier(reference.get("MemberName", ""))) if owner else None

    def _operator(self, node: Export, shape: Shape) -> Expression | None:
        function, inputs = self._operator_function(node), list(shape.inputs.values())
        if function is None or not is_same(operators.function_named(self.vocabulary, function.name), function):
            return self.generic(node, can_be_made=False)
        if infix := self._infix(node, self.vocabulary.spec(node).member, inputs):
            return infix
        operands = [self.argument(pin).text for pin in inputs if pin.name != "ErrorTolerance"]
        tolerance = [f"ErrorTolerance={self.argument(pin).text}" for pin in inputs if self._is_tolerance(pin)]
        return call(f"Operator.{function.name}", *operands, *tolerance)

    def _enum_comparison(self, node: Export, shape: Shape) -> Expression | None:
        operation = "EqualEqual" if node.class_name == "K2Node_EnumEquality" else "NotEqual"
        return self._infix(node, operation, list(shape.inputs.values()))

    # Structs and containers.

    def member_of_struct(self, pin: Pin) -> Expression | None:
        """`x.Member`, for a Break node that is used once."""
        node, shape = pin.node, self.shape(pin.node)
        is_break = node.class_name == "K2Node_BreakStruct" or (
            node.class_name == shapes.CALLS[0] and self.vocabulary.spec(node).member.startswith("Break")
        )
        whole = next(iter(shape.inputs.values()), None) if is_break and len(shape.inputs) == 1 else None
        given = self.source_type(whole) if whole else None
        if not (whole and given and makes_the_same(self.vocabulary.breaker(given.target), self.vocabulary.spec(node))):
            return None
        word = word_of(shape.outputs, pin)
        self.done.add(node)
        self.printed.append(node)
        return self.noted(node, Expression(f"{self.receiver(whole, word)}.{word}").marked(self.numbers[node]))

    def _break(self, node: Export, shape: Shape) -> Expression | None:
        whole = next(iter(shape.inputs.values()), None)
        given = self.source_type(whole) if whole else None
        is_same_node = given and makes_the_same(self.vocabulary.breaker(given.target), self.vocabulary.spec(node))
        return call("Break", self.argument(whole).text) if whole and is_same_node else None

    def _make(self, node: Export, shape: Shape) -> Expression | None:
        name = self.vocabulary.type_word(self.vocabulary.spec(node).owner)
        if name is None or self.vocabulary.callee(f"Make{name}", loosely=True):
            return None
        states = shapes.struct_members(node)
        shown = [member for member, is_shown in states.items() if is_shown]
        is_plain = all(states.values()) and not self.vocabulary.starts_without_members(node)
        members = [] if is_plain else [f"ShownMembers={plain(shown)}"]
        return call(f"Make{name}", *self.arguments(node, by_name=True), *members)

    def _set_members(self, node: Export, shape: Shape) -> Expression | None:
        (_, whole), *members = shape.inputs.items()
        given = self.source_type(whole)
        if given is None or given.target != self.vocabulary.spec(node).owner:
            return self.generic(node, can_be_made=False)
        first = self.argument(whole).text
        return call("SetMembers", first, *(f"{word}={self.argument(pin).text}" for word, pin in members))

    def _list(self, node: Export, shape: Shape) -> Expression | None:
        items = [self.argument(pin).text for pin in shape.inputs.values()]
        if node.class_name == "K2Node_MakeArray":
            return Expression(f"[{', '.join(items)}]")
        if node.class_name == "K2Node_MakeMap":
            return Expression(f"{{{', '.join(map('{}: {}'.format, items[::2], items[1::2]))}}}")
        return Expression(f"{{{', '.join(items)}}}") if items else None

    def _item(self, node: Export, shape: Shape) -> Expression | None:
        items, index = shape.inputs.values()
        if not ends(items):
            return None
        shown = Expression(f"{self.argument(items).within(text.ATOM)}[{self.argument(index).text}]")
        return shown if self.vocabulary.spec(node).variant else call("ref", shown.text)

    def _select(self, node: Export, shape: Shape) -> Expression | None:
        options = dict(shape.inputs)
        index = options.pop("Index")
        if WireType.of(index.type).category == "bool" and len(options) == 2:
            otherwise, chosen = options.values()
            parts = (self.argument(pin).within(text.OR) for pin in (chosen, index, otherwise))
            return Expression("{} if {} else {}".format(*parts), text.CHOICE)
        first, is_enum = self.argument(index).text, WireType.of(index.type).is_enum
        given = [f"{word}=" * is_enum + self.argument(pin).text for word, pin in options.items()]
        return call("Select", first, *given)

    # Objects and delegates.

    def _cast(self, node: Export, shape: Shape) -> Expression | None:
        spec, source = self.vocabulary.spec(node), next(iter(shape.inputs.values()))
        given = self.source_type(source)
        if given is None or (given.category == "class") != (node.class_name == shapes.CASTS[1]):
            return None
        word = self.vocabulary.type_word(spec.owner)
        return call("cast", word or quote(spec.owner), self.argument(source).text)

    def _dispatcher(self, node: Export, shape: Shape) -> Expression | None:
        shown = self.variable(node)
        return call(f"{shown}.{shapes.DISPATCHER_VERBS[node.class_name]}", *self.arguments(node)) if shown else None

    def _create_event(self, node: Export, shape: Shape) -> Expression | None:
        name = node.properties.get("SelectedFunctionName")
        if not name or shape.target is None:
            return None
        word = identifier(name)
        return Expression(f"{self.receiver(shape.target, word) if ends(shape.target) else 'self'}.{word}")

    def _composite(self, node: Export, shape: Shape) -> Expression | None:
        word = identifier(self.vocabulary.spec(node).member)
        is_free = not (self.names.hides(word) or self.vocabulary.callee(word, loosely=True))
        return call(word, *self.arguments(node)) if is_free else None


_FORMS = {
    shapes.GET: Forms._get,
    shapes.SELF: lambda forms, node, shape: Expression("self"),
    shapes.PARENT_CALL: Forms._parent_call,
    shapes.OPERATOR: Forms._operator,
    shapes.SELECT: Forms._select,
    shapes.COMPOSITE: Forms._composite,
    "K2Node_BreakStruct": Forms._break,
    "K2Node_MakeStruct": Forms._make,
    "K2Node_SetFieldsInStruct": Forms._set_members,
    "K2Node_GetArrayItem": Forms._item,
    "K2Node_CreateDelegate": Forms._create_event,
    **dict.fromkeys(("K2Node_EnumEquality", "K2Node_EnumInequality"), Forms._enum_comparison),
    **dict.fromkeys(("K2Node_MakeArray", "K2Node_MakeSet", "K2Node_MakeMap"), Forms._list),
    **dict.fromkeys(shapes.CASTS, Forms._cast),
    **dict.fromkeys(shapes.DISPATCHER_VERBS, Forms._dispatcher),
}
