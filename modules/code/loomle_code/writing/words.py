"""The calls that are the notation's own words, such as `cast`, `len` and `Node`."""

import ast
from collections.abc import Callable
from typing import Any

from loomle_blueprint.api import NodeSpec, WireType, specs, wiring
from loomle_code import literals, shapes
from loomle_code.annotations import pin_type
from loomle_code.shapes import pin_named
from loomle_code.spelling import authored, identifier, loose
from loomle_code.writing.calls import Calls
from loomle_code.writing.problems import UNKNOWN_NAME, no_meaning, unknown
from loomle_code.writing.scopes import Literal, Outputs, Split, Value
from loomle_code.writing.source import call_of, called
from loomle_core.api import Export, Pin, SalError, uasset


class Words(Calls):
    def own_word(self, node: ast.Call, word: str, wanted: WireType | None) -> Value | None:
        return _OWN_CALLS[word](self, node, wanted) if word in _OWN_CALLS else None

    def _generic(self, node: ast.Call, wanted: WireType | None) -> Value:
        entry = literals.constant(node.args[0]) if node.args else None
        if not isinstance(entry, str):
            raise no_meaning('This is written `Node("palette id", ...)`.')

        def resolve() -> NodeSpec:
            if ": " in entry:
                message = f"Loomle can keep this node, but cannot make a new one: {entry}."
                raise SalError(
                    "resolution.palette_not_spawnable",
                    message,
                    suggestion="Add it in the Editor, or copy one with the graph Domain's Palette.",
                )
            return self.entry(entry)()

        export = self.builder.obtain(node, resolve)
        if export.class_name == shapes.COMMUTATIVE:
            self.builder.resize(export, max(2, len(node.args) - 1))
        return self.bind(export, node, skip=1)

    def _cast(self, node: ast.Call, wanted: WireType | None) -> Value:
        first, second = self.arguments(node, 2, "cast(Class, value)")
        is_swapped = called(node) == "isinstance" or (
            isinstance(second, ast.Name) and not self.is_value(second.id) and second not in self.builder.proposed
        )
        cls, source = (second, first) if is_swapped else (first, second)
        name = cls.id if isinstance(cls, ast.Name) else literals.constant(cls)
        if not isinstance(name, str):
            raise no_meaning("This is written `cast(Class, value)`.")
        is_test, given = node in self.scope.tests, self.object_of(source)

        def resolve() -> NodeSpec:
            path = self.vocabulary.reflection.require(name, ("class", "interface"), UNKNOWN_NAME).path
            return NodeSpec(
                shapes.CASTS[wiring.type_of(given).category == "class"], path, variant="pure" * (not is_test)
            )

        export = self.builder.obtain(node, resolve, lambda old: self.shape(old).is_pure != is_test)
        self.builder.link([given], next(iter(self.shape(export).inputs.values())))
        outputs = self.result(export)
        return self.shape(export).outputs["bSuccess"] if called(node) == "isinstance" and not is_test else outputs

    def _same(self, node: ast.Call, wanted: WireType | None) -> Value:
        if not node.args or not isinstance(node.args[0], ast.Name):
            raise no_meaning("This is written `same(Variable)`.")
        earlier = self.earlier(node)
        if isinstance(earlier, ast.expr):
            return self.pin_of(self.value(earlier))
        setter = next(
            (each for each, key in self.builder.keys.items() if key is earlier and each.class_name == shapes.SET), None
        )
        return self.pin_of(Outputs(setter)) if setter and self.shape(setter).result else self.value(node.args[0])

    def _get(self, node: ast.Call, wanted: WireType | None) -> Value:
        (name,) = self.arguments(node, 1, "get(Parameter)")
        entry = self.graph.root.entry
        given = {identifier(pin.name): pin for pin in entry.pins if pin.name == shapes.WORLD_CONTEXT} if entry else {}
        pin = pin_named(given | self.shape(entry.export).parameters, ast.unparse(name)) if entry else None

        def resolve() -> NodeSpec:
            if pin is None:
                raise no_meaning("`get` takes a parameter of the function that it is in.")
            return specs.local(self.graph.root.name, pin.name)

        return self.pin_of(Outputs(self.builder.obtain(node, resolve)))

    def _validated(self, node: ast.Call, wanted: WireType | None) -> Value:
        match self.arguments(node, 1, "Validated(Variable)"):
            case [ast.Name(word) | ast.Attribute(ast.Name("self"), word)]:
                owner = None
            case [ast.Attribute(base, word)]:
                owner = self.object_of(base)
            case _:
                raise no_meaning("This is written `Validated(Variable)`.")

        def resolve() -> NodeSpec:
            entry = self.graph.root.entry if owner is None else None
            pin = self.shape(entry.export).parameters.get(word) if entry else None
            spec = specs.local(self.graph.root.name, pin.name) if pin else self.variable_spec(owner, word, "get")
            is_bool = self.vocabulary.kinds.preview(spec, self.graph).declare()[0].type.category == "bool"
            return spec._replace(variant="branch" if is_bool else "validated")

        export = self.builder.obtain(node, resolve)
        self.aim(export, owner)
        return self.result(export)

    def _split(self, node: ast.Call, wanted: WireType | None) -> Value:
        return Split(self.object_of(*self.arguments(node, 1, "split(value).Member")))

    def _assume(self, node: ast.Call, wanted: WireType | None) -> Value:
        cls, inner = self.arguments(node, 2, "assume(Class, value)")
        path, pin = self.class_named(cls), self.object_of(inner)
        given = wiring.type_of(pin)
        if not given.target or self.vocabulary.is_a(given.target, path) is False:
            message = f"{literals.article(given).capitalize()} is known not to be a {uasset.short_name(path)}."
            raise SalError(literals.WRONG_TYPE, message, suggestion="Use `cast`.")
        self.builder.assumptions[id(pin)] = path
        return pin

    def _typed(self, node: ast.Call, wanted: WireType | None) -> Value:
        kind, inner = self.arguments(node, 2, "typed(Type, value)")
        return self.value(inner, WireType.of(pin_type(self.vocabulary, kind)))

    def _length(self, node: ast.Call, wanted: WireType | None) -> Value:
        (items,) = self.arguments(node, 1, "len(items)")
        kind = self.type_of(self.value(items))
        function = (
            self._container_function(kind, "Length") if kind and kind.container else self.vocabulary.callee("Len")
        )
        assert function
        return self._bound_call(node, lambda: self.function_spec(function))

    def breaker(self, key: ast.expr, whole: Pin, word: str = "") -> Export:
        kind = wiring.type_of(whole)
        if kind.category != "struct" or kind.container:
            raise SalError(literals.WRONG_TYPE, f"{literals.article(kind).capitalize()} has no members.")
        export = self.builder.obtain(
            key, lambda: self.vocabulary.breaker(kind.target), lambda old: not word or word in self.shape(old).outputs
        )
        self.show_members(export, [word])
        self.builder.link([whole], next(iter(self.shape(export).inputs.values())))
        return export

    def _break(self, node: ast.Call, wanted: WireType | None) -> Value:
        return Outputs(self.breaker(node, self.object_of(*self.arguments(node, 1, "Break(struct)"))))

    def _set_members(self, node: ast.Call, wanted: WireType | None) -> Value:
        if len(node.args) != 1:
            raise no_meaning("This is written `SetMembers(struct, Member=value)`.")
        kind = wiring.type_of(self.object_of(node.args[0]))
        if kind.category != "struct" or kind.container:
            raise SalError(literals.WRONG_TYPE, f"{literals.article(kind).capitalize()} has no members.")
        export = self.builder.obtain(node, lambda: NodeSpec("K2Node_SetFieldsInStruct", kind.target))
        words = [each.arg or "" for each in node.keywords]
        if set(words) != set(list(self.shape(export).inputs)[1:]):
            members = {
                loose(authored(each.name)): each.name for each in self.vocabulary.reflection.properties(kind.target)
            }
            if wrong := next((word for word in words if loose(word) not in members), None):
                raise unknown(
                    f"{kind} has no member `{wrong}`.", wrong, (identifier(authored(each)) for each in members.values())
                )
            self.builder.set_fields(export, {"ShownMembers": [members[loose(word)] for word in words]})
        return self.bind(export, node)

    def _select(self, node: ast.Call, wanted: WireType | None) -> Value:
        if not node.args:
            raise no_meaning("This is written `Select(index, first, second, ...)`.")
        export = self.gatherer(node, "select", wanted, [*node.args[1:], *(each.value for each in node.keywords)])
        self.feed(self.shape(export).inputs["Index"], node.args[0])
        if not WireType.of(self.shape(export).inputs["Index"].type).is_enum:
            self.builder.resize(export, max(2, len(node.args) - 1 + len(node.keywords)))
        why, self.why_not_run = self.why_not_run, "in an option of `Select`"
        try:
            return self.bind(export, node, skip=1)
        finally:
            self.why_not_run = why

    def gatherer(
        self, key: ast.expr, entry: str, wanted: WireType | None, items: list[ast.expr], is_bool: bool = False
    ) -> Export:
        """A Select or Make node, of the type that is wanted of it if there is one."""
        natural = next(
            filter(None, (literals.type_of(self.vocabulary, each) for each in items if isinstance(each, ast.Constant))),
            None,
        )

        def suits(old: Export) -> bool:
            result = self.shape(old).result
            kind = wiring.type_of(result) if result else None
            hint = wanted or (natural if all(isinstance(each, ast.Constant) for each in items) else None)
            index = self.shape(old).inputs.get("Index")
            if index and is_bool != (wiring.type_of(index).category == "bool"):
                return False
            return bool(kind and (hint is None or kind.is_wildcard or hint.category == kind.category))

        export = self.builder.obtain(key, self.entry(entry), suits)
        result = self.shape(export).result
        assert result
        kind = wiring.type_of(result)
        if wanted and kind.is_wildcard and (entry == "select" or wanted.container == kind.container):
            wiring.give_type(self.builder.edit, result, wanted._replace(is_reference=False, is_const=False))
        return export

    def _reference(self, node: ast.Call, wanted: WireType | None) -> Value:
        (item,) = self.arguments(node, 1, "ref(items[index])")
        if not isinstance(item, ast.Subscript):
            raise no_meaning("This is written `ref(items[index])`.")
        return self.item(node, item, "array_get_ref")

    def item(self, key: ast.expr, node: ast.Subscript, entry: str) -> Value:
        kind = wiring.type_of(self.object_of(node.value))
        if isinstance(node.slice, ast.Slice) or kind.container not in (1, 3):
            raise no_meaning("Only an array or a map has `[...]`, with one index or key.")
        self.check_index(kind.container, node.slice)
        finder = self._container_function(kind, "Find") if kind.container == 3 else None
        export = self.builder.obtain(key, (lambda: self.function_spec(finder)) if finder else self.entry(entry))
        outputs = self.bind(export, call_of(node, "[]", node.value, node.slice))
        return self.shape(export).outputs["Value"] if finder else outputs

    @staticmethod
    def check_index(container: int, index: ast.expr) -> None:
        if isinstance(number := literals.constant(index), int) and number < 0 and container == 1:
            raise no_meaning("Blueprints count only from the start of an array.", "Write `items[len(items) - 1]`.")

    def _misplaced(self, node: ast.Call, wanted: WireType | None) -> Value:
        if called(node) == "LOCTABLE" and literals.is_struct(node):
            return Literal(node)
        hint = (
            "Write `for i in range(first, stop):`, or use `while` for other steps." if called(node) == "range" else None
        )
        raise no_meaning(f"`{called(node)}` cannot be used in this way.", hint)


_OWN_CALLS: dict[str, Callable[[Any, ast.Call, WireType | None], Value]] = {
    "Node": Words._generic,
    "cast": Words._cast,
    "isinstance": Words._cast,
    "same": Words._same,
    "get": Words._get,
    "Validated": Words._validated,
    "split": Words._split,
    "typed": Words._typed,
    "assume": Words._assume,
    "len": Words._length,
    "Break": Words._break,
    "SetMembers": Words._set_members,
    "Select": Words._select,
    "ref": Words._reference,
    **dict.fromkeys(
        [
            "each",
            "note",
            "impure",
            "label",
            "goto",
            "end",
            "detached",
            "outputs",
            "super",
            "range",
            "enumerate",
            "reversed",
            "disabled",
            "enabled",
            "development",
            "Sequence",
            "Switch",
            "Comment",
            "LOCTABLE",
        ],
        Words._misplaced,
    ),
}
