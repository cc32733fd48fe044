"""Giving a node its inputs from the arguments of a call."""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress

from loomle_blueprint.api import Graph, NodeKind, NodeSpec, WireType, wiring
from loomle_code import literals, shapes
from loomle_code.shapes import pin_named
from loomle_code.spelling import authored, loose
from loomle_code.vocabulary import Vocabulary
from loomle_code.writing.builder import Builder, End
from loomle_code.writing.problems import Problems, Reported, no_meaning, unknown
from loomle_code.writing.scopes import Literal, Outputs, Scope, Shared, Split, Value
from loomle_code.writing.source import Remarks, call_of, called, plain
from loomle_core.api import Export, Pin, SalError

_MAKERS = {
    "bool": "Bool",
    "int": "Int",
    "real": "Double",
    "name": "Name",
    "string": "String",
    "text": "Text",
    "byte": "Byte",
}
_KEEP_STATE = (
    "K2Node_IfThenElse",
    "K2Node_DynamicCast",
    "K2Node_Switch",
    "K2Node_ExecutionSequence",
    "K2Node_VariableGet",
)


class Wires:
    """The base of a graph's writer. `Expressions` and `Calls` give the values, and `Statements` the order."""

    def __init__(self, builder: Builder, scopes: list[Scope], remarks: Remarks, problems: Problems) -> None:
        self.builder, self.scopes, self.remarks, self.problems = builder, scopes, remarks, problems
        self.vocabulary: Vocabulary = builder.vocabulary
        self.graph: Graph = builder.graph
        self.shape = builder.shape
        self.scope = scopes[0]
        self.tails: list[End] = []
        """The exits that lead to the next statement."""
        self.moment = 0
        """It rises whenever something runs that a pure node could notice."""
        self.ran: list[Export] = []
        self.why_not_run: str | None = None
        """Why the expression at hand cannot hold a node with execution pins."""
        self.is_ahead = False
        """Whether a later statement's node is being built, for a result that is used before it in the text."""
        self.unentered: set[Export] = set()
        """The nodes that were built so, and have not joined the flow yet."""

    def value(self, node: ast.expr, wanted: WireType | None = None) -> Value:
        raise NotImplementedError

    def in_order(self, nodes: Sequence[ast.expr], build: Callable[[int], object]) -> list[int]:
        raise NotImplementedError

    def entry(self, entry_id: str) -> Callable[[], NodeSpec]:
        return lambda: self.vocabulary.entry_spec(self.graph, entry_id)

    def go(self, end: End | None) -> None:
        for tail in self.tails:
            self.builder.lead(tail, end)
        self.tails = []

    def result(self, node: Export) -> Outputs:
        """The outputs of a node whose inputs are set. One with execution pins runs here."""
        shape = self.shape(node)
        if shape.is_pure:
            return Outputs(node)
        if self.is_ahead:
            self.unentered.add(node)
            return Outputs(node)
        if self.why_not_run:
            title = self.vocabulary.kind(node).title()
            message = f"{title} has execution pins, so it cannot stand {self.why_not_run}."
            raise no_meaning(message, "Call it on a line of its own, and name its result.")
        self.unentered.discard(node)
        self.go(shape.entries[0] if shape.entries else None)
        for pin in shape.exits:
            self.builder.lead(pin, None)
        self.tails = [shape.onward] if shape.onward else list(shape.exits)
        self.ran.append(node)
        self.moment += not (node.class_name.startswith(_KEEP_STATE) or "Is Valid" in (pin.name for pin in shape.exits))
        return Outputs(node)

    def pin_of(self, value: Value) -> Pin:
        """The one output that a value stands for."""
        if isinstance(value, Pin):
            return value
        if isinstance(value, Literal):
            return self.made(value.node, literals.type_of(self.vocabulary, value.node))
        if isinstance(value, Shared | Split):
            hint = "Call it, as in `name()`." if isinstance(value, Shared) else "Name a member, as in `split(x).Z`."
            raise no_meaning("This is not a value yet.", hint)
        shape = self.shape(value.node)
        if shape.result:
            return shape.result
        title = self.vocabulary.kind(value.node).title()
        if not shape.outputs:
            raise SalError(literals.WRONG_TYPE, f"{title} gives no value.")
        hint = f"Name one, as in `result.{next(iter(shape.outputs))}`."
        raise SalError(
            literals.WRONG_TYPE, f"{title} has several outputs.", supported=list(shape.outputs), suggestion=hint
        )

    def type_of(self, value: Value) -> WireType | None:
        if isinstance(value, Literal):
            return literals.type_of(self.vocabulary, value.node)
        return wiring.type_of(self.pin_of(value))

    def class_of(self, pin: Pin) -> WireType:
        """The pin's type, or what `assume` says of it."""
        kind = wiring.type_of(pin)
        return kind._replace(target=self.builder.assumptions.get(id(pin), kind.target))

    def made(self, node: ast.expr, kind: WireType | None) -> Pin:
        """A literal from a node of its own, for an input that takes only a wire."""
        if isinstance(node, ast.Call | ast.Tuple) and kind and kind.target_name in literals.STRUCTS:
            return self.pin_of(self.value(self.maker(kind.target_name, node)))
        if kind is None or kind.category not in _MAKERS or kind.is_enum or kind.container:
            raise SalError(literals.WRONG_TYPE, f"`{ast.unparse(node)[:80]}` is a constant, and a wire is needed here.")
        word = (
            "Float"
            if kind.category == "real" and self.vocabulary.workspace.engine_version < (5, 0)
            else _MAKERS[kind.category]
        )
        return self.pin_of(self.value(call_of(node, f"MakeLiteral{word}", node)))

    def maker(self, name: str, node: ast.Call | ast.Tuple) -> ast.Call:
        """`Vector(x, y, z)` as the call that makes it."""
        made = call_of(node, "MakeColor" if name == "LinearColor" else f"Make{name}")
        made.keywords = [ast.keyword(member, each) for member, each in literals.struct_arguments(name, node).items()]
        return made

    # Inputs.

    def feed(self, pin: Pin, node: ast.expr) -> None:
        """Give an input the value of an expression."""
        with self.problems.at(node):
            if isinstance(node, ast.Call) and called(node) == "split" and not node.args:
                self._feed_named(self.builder.split(pin), node.keywords, pin.name)
                for part in self.builder.split(pin).values():
                    if not self.builder.is_set(part):
                        self.builder.reset(part)
                return
            if isinstance(node, ast.Call) and called(node) == "each":
                self.builder.link([self.pin_of(self.value(each)) for each in node.args], pin)
                return
            kind = wiring.type_of(pin)
            if isinstance(node, ast.Call) and called(node) == "assume" and kind.category == "class" and node.args:
                chosen = self.value(node.args[-1], kind)
                if isinstance(chosen, Literal):
                    self.builder.put_assumed(pin, literals.text_of(self.vocabulary, kind, chosen.node))
                    return
            self.feed_value(pin, self.value(node, None if kind.is_wildcard else kind))

    def feed_value(self, pin: Pin, value: Value) -> None:
        if not isinstance(value, Literal):
            self.builder.link([self.pin_of(value)], pin)
            return
        node = value.node
        if wiring.type_of(pin).is_wildcard and (natural := literals.type_of(self.vocabulary, node)):
            wiring.give_type(
                self.builder.edit, pin, WireType("text") if pin.node.class_name == "K2Node_FormatText" else natural
            )
        kind = wiring.type_of(pin)
        if literals.constant(node) is None and (
            kind.container or kind.is_wildcard or pin.name == "self" or pin.flags & Pin.DEFAULT_IGNORED
        ):
            self.builder.reset(pin)
            return
        text = literals.text_of(self.vocabulary, kind, node)
        if pin.flags & Pin.DEFAULT_IGNORED or (pin.name == "self" and not kind.is_wildcard):
            self.builder.link([self.made(node, kind)], pin)
        else:
            self.builder.put(pin, text)

    def feed_all(self, pairs: Sequence[tuple[Pin, ast.expr]]) -> None:
        """Wires come before values, since they give wildcards their type. Each fault is recorded on its own."""
        later, has_failed = [], False

        def feed_wire(at: int) -> None:
            nonlocal has_failed
            pin, node = pairs[at]
            try:
                kind = wiring.type_of(pin)
                if kind.is_wildcard and not called(node) and isinstance(self.value(node), Literal):
                    later.append((pin, node))
                else:
                    self.feed(pin, node)
            except Reported:
                has_failed = True

        for at in self.in_order([node for _, node in pairs], feed_wire):
            feed_wire(at)
        # A whole number suits a float, and not the other way round.
        for pin, node in sorted(later, key=lambda pair: not isinstance(literals.constant(pair[1]), float)):
            with suppress(Reported):
                if not has_failed:
                    self.feed(pin, node)
        if has_failed and any(pin.is_output and wiring.type_of(pin).is_wildcard for pin in pairs[0][0].node.pins):
            raise Reported

    def bind(self, node: Export, call: ast.Call, skip: int = 0, given: int = 0) -> Outputs:
        """Set all the inputs of a node from a call. The first `skip` arguments and `given` inputs are dealt with."""
        keywords = self._set_fields(node, call.keywords)
        arguments = call.args[skip:]
        title = ast.unparse(call.func).rpartition(".")[2]
        with self.problems.guard(call):
            if any(isinstance(each, ast.Starred) for each in arguments) or any(not each.arg for each in keywords):
                raise no_meaning("Arguments cannot be unpacked with `*`.")
            # The first input may decide which others there are, as a class or a format does.
            first = list(self.shape(node).inputs.values())[given : given + 1]
            decides = bool(arguments and first and first[0].name in ("Class", "Format"))
            self.feed_all([(first[0], arguments[0])] if decides else [])
            self._feed_named(
                self.shape(node).inputs, [each for each in keywords if each.arg in ("Class", "Format")], title
            )
            inputs = dict(list(self.shape(node).inputs.items())[given:])
            if len(arguments) > len(inputs):
                message = f"{title} takes at most {len(inputs)} argument{'s' * (len(inputs) != 1)}."
                self.problems.add(
                    arguments[len(inputs)], SalError(literals.WRONG_TYPE, message, supported=list(inputs) or None)
                )
            target = self.shape(node).target
            others = [each for each in keywords if each.arg not in ("Class", "Format")]
            pairs = list(zip(inputs.values(), arguments, strict=False))
            self._feed_named(inputs | ({"self": target} if target else {}), others, title, pairs, int(decides))
        self.reset_the_rest(node)
        return self.result(node)

    def reset_the_rest(self, node: Export) -> None:
        shape = self.shape(node)
        for pin in () if self.problems.found else [*shape.inputs.values(), *filter(None, [shape.target])]:
            if not self.builder.is_set(pin):
                self.builder.reset(pin)

    def _feed_named(
        self,
        pins: dict[str, Pin],
        keywords: list[ast.keyword],
        title: str,
        pairs: Sequence[tuple[Pin, ast.expr]] = (),
        done: int = 0,
    ) -> None:
        pairs = list(pairs)
        for each in keywords:
            pin = pin_named(pins, each.arg or "")
            if pin is None:
                self.problems.add(
                    each,
                    unknown(
                        f"{title} has no input `{each.arg}`.", each.arg or "", [word for word in pins if word != "self"]
                    ),
                )
            elif any(pin is other for other, _ in pairs):
                self.problems.add(each, no_meaning(f"`{each.arg}` is given twice."))
            else:
                pairs.append((pin, each.value))
        self.feed_all(pairs[done:])

    def _set_template(self, node: Export, keywords: list[ast.keyword]) -> list[ast.keyword]:
        match [each.value for each in keywords if each.arg == "template"]:
            case []:
                given = {}
            case [ast.Call(ast.Name("dict"), [], members)]:
                given = {str(each.arg): each.value for each in members}
            case _:
                raise no_meaning("This is written `template=dict(Property=value)`.")
        self.builder.declarations.set_template(self.builder.view(node), given)
        return [each for each in keywords if each.arg != "template"]

    def _set_fields(self, node: Export, keywords: list[ast.keyword]) -> list[ast.keyword]:
        """Returns the keywords that name no setting of the node."""
        if node.class_name == shapes.ADD_COMPONENT:
            return self._set_template(node, keywords)
        names = {
            loose(each.name): each.name
            for each in self.vocabulary.kinds.classes.get(node.class_name, NodeKind).own_fields
        }
        if not names:
            return keywords
        given = {names[key]: plain(each.value) for each in keywords if (key := loose(each.arg or "")) in names}
        if node.class_name == "K2Node_MakeStruct":
            listed = given.get("ShownMembers")
            if listed is None and node not in self.builder.new:
                listed = [] if self.vocabulary.starts_without_members(node) else list(shapes.struct_members(node))
            self.show_members(node, [each.arg or "" for each in keywords], listed)
        else:
            self.builder.set_fields(node, given)
        return [each for each in keywords if loose(each.arg or "") not in names]

    def show_members(self, node: Export, words: Sequence[str], others: object = None) -> None:
        """Give a Make or Break node the pins that the text names, beside `others` or else those that it has."""
        states, keys = shapes.struct_members(node), {*map(loose, words)}
        shown = [member for member, is_shown in states.items() if is_shown]
        wanted = shown if others is None else others
        if isinstance(wanted, list):
            wanted = wanted + [each for each in states if each not in wanted and loose(authored(each)) in keys]
        if not (isinstance(wanted, list) and sorted(map(str, wanted)) == sorted(shown)):
            self.builder.set_fields(node, {"ShownMembers": wanted})
