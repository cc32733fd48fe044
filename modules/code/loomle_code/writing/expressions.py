"""Expressions as pure nodes and wires."""

import ast
from collections.abc import Callable, Sequence

from loomle_blueprint.api import NodeSpec, WireType, wiring
from loomle_code import divergence, literals, operators, shapes
from loomle_code.shapes import pin_named
from loomle_code.vocabulary import is_same
from loomle_code.writing.builder import Builder
from loomle_code.writing.problems import Problems, Reported, no_meaning, unknown
from loomle_code.writing.scopes import Alias, Literal, Outputs, Scope, Shared, Split, Value
from loomle_code.writing.source import Remarks, call_of, called, constant_at, like
from loomle_code.writing.words import Words
from loomle_core.api import Export, Pin, SalError

_SYMBOLS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_MAKERS: dict[type, str] = {ast.List: "make_array", ast.Set: "make_set", ast.Dict: "make_map"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Expressions(Words):
    def __init__(self, builder: Builder, scopes: list[Scope], remarks: Remarks, problems: Problems) -> None:
        super().__init__(builder, scopes, remarks, problems)
        self._values: dict[ast.expr, Value | None] = {}
        self._truths: set[ast.expr] = set()
        """The expressions of which only true or false is asked."""
        self._any_sign: set[ast.expr] = set()
        """The `//` and `%` for which Unreal's rounding towards zero will do."""

    def value(self, node: ast.expr, wanted: WireType | None = None) -> Value:
        """An expression is built once, however often it is asked for."""
        if isinstance(node, ast.Constant) and isinstance(node.value, str | int | float | None):
            return Literal(node)
        if node not in self._values:
            self._values[node] = None
            with self.problems.at(node):
                built = self._values[node] = self._build(node, wanted)
                if node in self.remarks.impure and not (isinstance(built, Outputs) and self.shape(built.node).entries):
                    raise no_meaning("As far as this project shows, this is pure.", "Leave out `impure(...)`.")
                if node in self.remarks.twice and self.is_by_chance(built):
                    self.freeze(node, "roll")
        if (found := self._values[node]) is None:
            if not self.problems.found:
                self.problems.add(node, no_meaning("This value depends on itself."))
            raise Reported
        if isinstance(found, Outputs) and found.node in self.unentered and self.builder.keys[found.node] is node:
            self.result(found.node)
        return found

    def freeze(self, node: ast.expr, word: str) -> None:
        """Put an expression's value in a variable here, which its uses then read."""
        self._read_from(node, self.alias(word, self.value(node), node))

    def _read_from(self, node: ast.expr, alias: Alias) -> None:
        while self.is_value(alias.name):
            alias.name += "_"
        self.keep(alias)
        self._values[node] = self._bound(like(node, ast.Name(alias.name)), alias)

    def in_order(self, nodes: Sequence[ast.expr], build: Callable[[int], object]) -> list[int]:
        """Build from left to right. Returns those now in variables, since a later call could change them."""
        aliases: dict[int, Alias] = {}
        calls = [at for at, node in enumerate(nodes) if at and any(map(self._is_new_call, ast.walk(node)))]
        for at, node in enumerate(nodes):
            build(at)
            value = self._values.get(node) if calls and at < calls[-1] else None
            is_flowing = self.tails and not self.is_ahead and not self.why_not_run
            if value is not None and is_flowing and not self.is_steady(value, across_calls=True):
                aliases[at] = self.alias("operand", value, node)
        stale = [at for at, alias in aliases.items() if alias.moment != self.moment and not self.problems.found]
        for at in stale:
            self._read_from(nodes[at], aliases[at])
        return stale

    def _is_new_call(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and node not in self._values and node not in self.builder.proposed

    def _build(self, node: ast.expr, wanted: WireType | None) -> Value:
        match node:
            case ast.Name():
                return self.read(node, wanted)
            case ast.Attribute():
                return self._attribute(node, wanted)
            case ast.Call():
                return self.call(node, wanted)
            case ast.Compare(item, [ast.In()], [items]):
                return self._contains(node, item, items)
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]) if (
                type(operator) in _SYMBOLS
            ):
                return self._binary(node, _SYMBOLS[type(operator)], [left, right])
            case ast.BoolOp(operator, values):
                joined = self._logic(node, "BooleanAND" if isinstance(operator, ast.And) else "BooleanOR", values)
                self._check_joined(node, wanted)
                return joined
            case ast.UnaryOp(ast.Not(), operand):
                return self._logic(node, "Not_PreBool", [operand])
            case ast.IfExp():
                return self._choice(node, wanted)
            case ast.Subscript():
                return self.item(node, node, "array_get")
            case ast.Tuple(members) if len(members) in (2, 3, 4) and not (wanted and wanted.container):
                name = (
                    wanted.target_name
                    if wanted and wanted.target_name in literals.STRUCTS
                    else "Vector2D"
                    if len(members) == 2
                    else "Vector"
                )
                return (
                    Literal(node)
                    if all(isinstance(each, ast.Constant) for each in members)
                    else self.value(self.maker(name, node))
                )
            case ast.List() | ast.Set() | ast.Dict():
                return self._container(node, wanted)
            case ast.NamedExpr(target, inner):
                return self._walrus(node, target, inner)
            case ast.Lambda(arguments, body) if not (arguments.args or arguments.kwonlyargs or arguments.vararg):
                return Shared(self.pure(body, "in a lambda"))
        hint = "Write a `for` loop that adds to a list." if isinstance(node, _COMPREHENSIONS) else None
        raise no_meaning(f"`{ast.unparse(node)[:60]}` has no meaning in a Blueprint.", hint)

    def pure(self, node: ast.expr, where: str, wanted: WireType | None = None) -> Value:
        why, self.why_not_run = self.why_not_run, where
        try:
            return self.value(node, wanted)
        finally:
            self.why_not_run = why

    def _walrus(self, node: ast.NamedExpr, target: ast.Name, inner: ast.expr) -> Value:
        if self.is_variable(target.id):
            raise no_meaning(f"`{target.id}` is a variable, so set it on a line of its own.")
        self.scope.names[target.id] = self.scope.names.get(target.id)
        value = self.value(inner)
        if inner in self.scope.tests and isinstance(value, Outputs) and len(self.shape(value.node).exits) > 1:
            self.scope.names[target.id] = value
        else:
            self.name(target, value, node)
        return value

    # Members.

    def _attribute(self, node: ast.Attribute, wanted: WireType | None) -> Value:
        base, word, vocabulary = node.value, node.attr, self.vocabulary
        name = base.id if isinstance(base, ast.Name) else ""
        if name == "self":
            return self._member_of(node, None, word)
        if isinstance(base, ast.Call) and called(base) == "assume" and len(base.args) == 1:
            with self.assuming(base.args[0]):
                return self.get(node, None, word, is_member=True)
        if name in self.timelines and (pin := pin_named(self.shape(self.timelines[name]).outputs, word)):
            return pin
        if name and not self.is_value(name) and base not in self.builder.proposed:
            heads = (each.head for each in self.scopes if each.tree.name == name and each.head)
            if (head := next(heads, None)) and word in self.shape(head).outputs:
                return self.shape(head).outputs[word]
            if (found := vocabulary.type_named(name)) and found.kind == "enum":
                return Literal(node)
        value = self.value(base)
        if isinstance(value, Split) or (name in self.scope.split and name in self.scope.parameters):
            whole = value.pin if isinstance(value, Split) else self.pin_of(value)
            return self._pin_among(self.builder.split(whole), word, str(wiring.type_of(whole)))
        if isinstance(value, Outputs):
            if value.node.class_name == "K2Node_BreakStruct":
                self.show_members(value.node, [word])
            shape = self.shape(value.node)
            has_members = shape.result and wiring.type_of(shape.result).category in ("struct", "object", "interface")
            is_output = word in shape.outputs or (len(shape.outputs) > 1 and pin_named(shape.outputs, word))
            if is_output or not has_members or value.node.class_name == "K2Node_BreakStruct":
                return self._pin_among(shape.outputs, word, vocabulary.kind(value.node).title())
        owner = self.pin_of(value)
        kind = self.class_of(owner)
        if kind.category == "struct" and not kind.container:
            return self._pin_among(self.shape(self.breaker(node, owner, word)).outputs, word, str(kind))
        return self._member_of(node, owner, word)

    def _member_of(self, node: ast.Attribute, owner: Pin | None, word: str) -> Pin:
        vocabulary, old = self.vocabulary, self.builder.proposed.get(node)
        cls = self.class_of(owner).target if owner else vocabulary.own
        is_function = cls and not vocabulary.variable(cls, word) and vocabulary.function(cls, word)
        if is_function or (old and old.class_name == "K2Node_CreateDelegate"):
            return self.create_event(node, owner, word)
        return self.get(node, owner, word, is_member=True)

    @staticmethod
    def _pin_among(pins: dict[str, Pin], word: str, title: str) -> Pin:
        if pin := pin_named(pins, word):
            return pin
        raise unknown(f"{title} has no `{word}`.", word, pins)

    # Operators.

    def _binary(self, node: ast.expr, symbol: str, operands: list[ast.expr]) -> Value:
        values: list[Value] = []
        if symbol in ("==", "!=") and literals.constant(operands[1]) == 0 and isinstance(operands[0], ast.BinOp):
            self._any_sign.update([operands[0]] * isinstance(operands[0].op, ast.Mod))

        def build(at: int) -> None:
            with self.problems.guard(operands[at]):
                known = self.type_of(values[0]) if values else None
                values.append(self.value(operands[at], known if known and known.is_enum else None))

        self.in_order(operands, build)
        if len(values) < len(operands):
            raise Reported
        given = [operators.Operand(self.type_of(each), isinstance(each, Literal)) for each in values]
        chosen = operators.choose(self.vocabulary, self.graph, symbol, given)
        if symbol in ("//", "%") and node not in self._any_sign and not all(map(self._is_never_negative, values)):
            return self._rounded_down(node, symbol, operands, given)
        return self.operator(node, chosen, operands)

    def _is_never_negative(self, value: Value) -> bool:
        if isinstance(value, Literal):
            return isinstance(number := literals.constant(value.node), int | float) and number >= 0
        return divergence.is_never_negative(self.vocabulary, self.pin_of(value))

    def _rounded_down(
        self, node: ast.expr, symbol: str, operands: list[ast.expr], given: list[operators.Operand]
    ) -> Value:
        """Python's `//` and `%`, from nodes that round towards zero."""

        def apply(left: ast.expr, operator: ast.operator, right: ast.expr) -> ast.expr:
            self._any_sign.add(made := like(node, ast.BinOp(left, operator, right)))
            return made

        left, right = operands
        if any(each.type and each.type.category == "int64" for each in given):
            hint = "To round towards zero, call the node by its name, as in `Divide_Int64Int64(a, b)`."
            raise no_meaning(f"No node rounds a negative int64 down, as `{symbol}` does.", hint)
        if symbol == "//" and self.graph.package.version.engine >= (5, 0):  # before it, a float cannot hold every int
            return self.value(call_of(node, "FFloor", apply(left, ast.Div(), right)))
        for each in operands if symbol == "//" else [right]:
            if self.is_by_chance(self.value(each)):
                self.freeze(each, "roll")
        rest = apply(apply(apply(left, ast.Mod(), right), ast.Add(), right), ast.Mod(), right)
        return self.value(rest if symbol == "%" else apply(apply(left, ast.Sub(), rest), ast.FloorDiv(), right))

    def operator(self, key: ast.expr, chosen: operators.Operator, arguments: list[ast.expr]) -> Outputs:
        def suits(old: Export) -> bool:
            reference = old.properties.get("FunctionReference")
            current = operators.function_named(self.vocabulary, reference.get("MemberName", "")) if reference else None
            return chosen.function is None or is_same(current, chosen.function)

        builder = self.builder
        node = builder.obtain(key, lambda: chosen.spec, suits)
        if node.class_name in (shapes.OPERATOR, "K2Node_CommutativeAssociativeBinaryOperator"):
            builder.resize(node, len(arguments))
        operands = [pin for pin in self.shape(node).inputs.values() if pin.name != "ErrorTolerance"]
        is_retyped = chosen.function and (node in builder.new or any(
            (kind and (kind.category == "struct") != (wiring.type_of(pin).category == "struct"))
            or (kind and kind.category == "real" != wiring.type_of(pin).category)
            for pin, kind in zip(operands, chosen.types, strict=True)
        ))  # fmt: skip
        pairs = list(zip(operands, arguments, strict=False))
        if chosen.function is None:
            self.feed_all(pairs)
        for pair in pairs if chosen.function else ():
            # Each link or value makes the wiring rules choose again, without knowing the inputs to come.
            if chosen.function and (is_retyped or not suits(node)):
                wiring.set_operator(builder.edit, builder.view(node), chosen.function, chosen.types)
            self.feed_all([pair])
        if chosen.function and not suits(node):
            wiring.set_operator(builder.edit, builder.view(node), chosen.function, chosen.types)
        named = call_of(key, "Operator")
        named.keywords = key.keywords if isinstance(key, ast.Call) else []
        return self.bind(node, named)

    def _logic(self, node: ast.expr, name: str, operands: list[ast.expr]) -> Value:
        why, tests = self.why_not_run, []
        try:
            for each in operands:
                with self.problems.guard(each):
                    tests.append(self.truth(each))
                self.why_not_run = "after `and` or `or`, outside an `if`"
        finally:
            self.why_not_run = why
        if len(tests) < len(operands):
            raise Reported
        export = self.builder.obtain(node, lambda: self._library_spec(name))
        if name != "Not_PreBool":
            self.builder.resize(export, len(tests))
        outputs = self.bind(export, call_of(node, name, *tests))
        self._warn_if_unguarded(node, export, list(self.shape(export).inputs.values()))
        return outputs

    def _check_joined(self, node: ast.BoolOp, wanted: WireType | None) -> None:
        """Python's `a or b` gives one of the two, and an OR node gives a bool."""
        is_truth = node in self._truths or node in self.scope.tests or (wanted and wanted.category == "bool")
        kinds = () if is_truth else (self.type_of(self.value(each)) for each in node.values)
        if any(each and not each.is_wildcard and (each.category != "bool" or each.container) for each in kinds):
            hint = "To choose a value, write `a if a else b`. For a bool, compare each side."
            raise no_meaning("`and` and `or` give only True or False in a Blueprint.", hint)

    def _warn_if_unguarded(self, node: ast.expr, export: Export, inputs: list[Pin]) -> None:
        if export in self.builder.new and divergence.reads_what_it_tests(self.vocabulary, inputs):
            self.builder.declarations.patch.out.warn(
                "validation.code_reads_both_sides",
                f"Line {node.lineno}: Unreal reads every side of this, and logs an error when the test fails.",
                suggestion="Put the test in an `if` of its own.",
            )

    def _library_spec(self, name: str) -> NodeSpec:
        function = operators.function_named(self.vocabulary, name)
        assert function
        return self.function_spec(function)

    def truth(self, node: ast.expr) -> ast.expr:
        """The expression that says whether a value counts as true."""
        self._truths.add(node)
        kind = self.type_of(self.value(node))
        if kind is None or kind.is_wildcard or (kind.category == "bool" and not kind.container):
            return node
        if kind.container or kind.category == "string":
            return like(node, ast.Compare(call_of(node, "len", node), [ast.Gt()], [constant_at(node, 0)]))
        if kind.category in ("object", "class"):
            return call_of(node, "is_valid" if kind.category == "object" else "IsValidClass", node)
        if kind.category in ("int", "int64", "real"):
            return like(node, ast.Compare(node, [ast.NotEq()], [constant_at(node, 0)]))
        raise SalError(literals.WRONG_TYPE, f"{literals.article(kind).capitalize()} is neither true nor false.")

    def _contains(self, node: ast.expr, item: ast.expr, items: ast.expr) -> Value:
        if isinstance(items, ast.Tuple):
            items = like(items, ast.List(items.elts, ast.Load()))
        kind = self.type_of(self.value(item)) if isinstance(items, ast.List) else None
        self.value(items, kind and kind.element._replace(container=1))
        whole = self.type_of(self.value(items))
        is_text = whole and whole.category == "string" and not whole.container
        keywords = [ast.keyword("bUseCase", ast.Constant(True))] if is_text else []
        return self.value(like(node, ast.Call(ast.Attribute(items, "Contains", ast.Load()), [item], keywords)))

    # Choices and containers.

    def _choice(self, node: ast.IfExp, wanted: WireType | None) -> Value:
        export = self.gatherer(node, "select", wanted, [node.body, node.orelse], is_bool=True)
        index = self.shape(export).inputs["Index"]
        self.feed(index, self.truth(node.test))
        otherwise, chosen = (pin for pin in self.shape(export).inputs.values() if pin is not index)
        why, self.why_not_run = self.why_not_run, "in `a if test else b`"
        try:
            self.feed_all([(chosen, node.body), (otherwise, node.orelse)])
        finally:
            self.why_not_run = why
        self._warn_if_unguarded(node, export, [index, chosen, otherwise])
        return Outputs(export)

    def _container(self, node: ast.List | ast.Set | ast.Dict, wanted: WireType | None) -> Value:
        pairs = (
            zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ([each] for each in node.elts)
        )
        items = [each for pair in pairs for each in pair if each]
        is_empty_set = not items and wanted and wanted.container == 2
        export = self.gatherer(
            node, "make_set" if is_empty_set else _MAKERS[type(node)], wanted, items[:: 1 + isinstance(node, ast.Dict)]
        )
        self.builder.resize(export, len(node.keys if isinstance(node, ast.Dict) else node.elts))
        pins = list(self.shape(export).inputs.values())
        if len(pins) != len(items):
            raise no_meaning("A map cannot be unpacked with `**`.")
        self.feed_all(list(zip(pins, items, strict=True)))
        return Outputs(export)
