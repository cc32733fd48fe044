"""Building a rule's graph from one Python expression."""

import ast
import re
from functools import reduce

from loomle_blueprint.api import Graph, Node, NodeSpec, animation, specs, wiring
from loomle_core.api import Export, Pin, SalError, matching, reflected
from loomle_graph.animation import machines
from loomle_graph.animation.bindings import bind
from loomle_graph.animation.getters import GETTERS, add_getter, subject_name
from loomle_graph.animation.removing import clear
from loomle_graph.animation.rule_reading import member_name
from loomle_graph.animation.spelling import letters
from loomle_graph.edits.editing import Patch
from loomle_graph.edits.placement import store_position
from loomle_graph.model.node_graph import BlueprintGraph
from loomle_graph.palette.lookup import entry_spec, member_spec
from loomle_graph.palette.menu import Menu

Value = Pin | bool | int | float | str

_OPERATIONS: dict[type, str] = {
    ast.Lt: "Less",
    ast.LtE: "LessEqual",
    ast.Gt: "Greater",
    ast.GtE: "GreaterEqual",
    ast.Eq: "EqualEqual",
    ast.NotEq: "NotEqual",
    ast.Add: "Add",
    ast.Sub: "Subtract",
    ast.Mult: "Multiply",
    ast.Div: "Divide",
}
_MATH, _TAGS = "/Script/Engine.KismetMathLibrary", "/Script/GameplayTags.BlueprintGameplayTagLibrary"
_TYPE_WORDS = {"float": "Float", "int": "Int", "bool": "Bool", "byte": "Byte", "name": "Name", "object": "Object"}
_LONGEST_RULE, _MOST_PARTS = 2000, 200


def write_rule(patch: Patch, owner: Node, text: str) -> None:
    """Replace the rule of a transition or conduit."""
    try:
        tree = ast.parse(text.strip(), mode="eval").body if len(text) <= _LONGEST_RULE else None
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        hint = 'Write it as Python, such as "Speed > 300 and not IsFalling".'
        raise SalError(
            machines.INVALID, f"The rule cannot be read: {getattr(error, 'msg', error)}.", suggestion=hint
        ) from error
    if tree is None or sum(isinstance(each, ast.expr) for each in ast.walk(tree)) > _MOST_PARTS:
        raise _refusal(f"A rule has at most {_LONGEST_RULE} characters and {_MOST_PARTS} parts.")
    graph, kinds = machines.inner_graph(owner), patch.opened.kinds
    result, writer = machines.result_pin(graph), _Writer(patch, graph)
    clear(patch, graph)
    animation.unbind(result)
    patch.opened.named_pins.given.add(result.ref)
    wiring.reset_default(wiring.Edit(kinds), result)
    if re.fullmatch(r"\w+(\.\w+)*", path := text.strip()) and bind(patch.workspace, result, path.split(".")):
        return
    writer.give(writer.value(tree), result)
    made = [node for node in graph.nodes if node.pins and node.export is not result.node]
    for node, at in BlueprintGraph(graph, kinds).place_new(made).items() if made else ():
        store_position(kinds, node, at)


def _refusal(message: str, name: str = "", known: list[str] | None = None) -> SalError:
    return SalError(machines.INVALID, message, suggestion=matching.did_you_mean(name, known) if known else None)


class _Writer:
    def __init__(self, patch: Patch, graph: Graph) -> None:
        self._graph = graph
        self._edit = wiring.Edit(patch.opened.kinds, patch.out.warn)
        self._menu = Menu(patch.workspace, graph, patch.opened.kinds)
        self._reflection = patch.workspace.reflection

    def value(self, tree: ast.expr) -> Value:
        match tree:
            case ast.Constant(value=bool() | int() | float() | str() as constant):
                return constant
            case ast.Name(id="true" | "false" as word):
                return word == "true"
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                return -number
            case ast.UnaryOp(op=ast.Not()):
                return self._library(_MATH, "Not_PreBool", [self.value(tree.operand)])
            case ast.BoolOp():
                name = "BooleanAND" if isinstance(tree.op, ast.And) else "BooleanOR"
                return reduce(lambda *pair: self._library(_MATH, name, list(pair)), map(self.value, tree.values))
            case ast.BinOp(op=op, right=right) | ast.Compare(ops=[op], comparators=[right]) if type(op) in _OPERATIONS:
                return self._operator(_OPERATIONS[type(op)], self.value(tree.left), self.value(right))
            case ast.Compare(ops=[first, second], comparators=[middle, right]):
                halves: list[ast.expr] = [
                    ast.Compare(tree.left, [first], [middle]),
                    ast.Compare(middle, [second], [right]),
                ]
                return self.value(ast.BoolOp(ast.And(), halves))
            case ast.Name():
                return self._variable(None, tree.id)
            case ast.Attribute():
                return self._member(self._pin(tree.value), tree.attr)
            case ast.Call(func=ast.Name(id=word), keywords=[]) if word in GETTERS:
                return self._getter(word, tree.args)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self._function(None, name, tree.args)
            case ast.Call(func=ast.Attribute(value=target, attr=name), keywords=[]):
                return self._function(self._pin(target), name, tree.args)
        raise _refusal(f"A rule cannot hold `{ast.unparse(tree)}`. Build that in the rule's own graph.")

    def give(self, value: Value, pin: Pin) -> None:
        if isinstance(value, Pin):
            if pin.type.category == "bool" != value.type.category:
                raise _refusal(f"{self._edit.kinds.of_pin(value).title()} is not true or false, so compare it.")
            wiring.connect(self._edit, value, pin)
        else:
            wiring.set_default(self._edit, pin, str(value))

    def _pin(self, tree: ast.expr) -> Pin:
        if isinstance(value := self.value(tree), Pin):
            return value
        raise _refusal(f"`{ast.unparse(tree)}` has no members.")

    def _node(self, spec: NodeSpec, values: list[Value], target: Pin | None = None) -> Pin:
        node = wiring.spawn(self._edit, spec, self._graph)
        names = [pin.name for pin in node.pins if not (pin.is_output or pin.flags & Pin.HIDDEN or pin.name == "self")]
        if len(values) > len(names):
            raise _refusal(f"{spec.member} takes {', '.join(names) or 'no arguments'}.")
        given: dict[str, Value] = dict(zip(names, values, strict=False)) | ({"self": target} if target else {})
        # Links first, since they give a wildcard its type. A node may get new pins with each.
        for name, value in sorted(given.items(), key=lambda pair: not isinstance(pair[1], Pin)):
            self.give(value, next(pin for pin in node.pins if pin.name == name and not pin.is_output))
        outputs = [pin for pin in node.pins if pin.is_output]
        if not outputs:
            raise _refusal(f"{spec.member} returns nothing.")
        return next((pin for pin in outputs if pin.name == "ReturnValue"), outputs[0])

    def _library(self, library: str, name: str, values: list[Value]) -> Pin:
        if function := self._reflection.function(library, name):
            return self._node(specs.call(function), values)
        raise _refusal(f"No function {name} is known for these types.")

    def _operator(self, operation: str, *values: Value) -> Pin:
        types = [each.type for each in values if isinstance(each, Pin)]
        if not types:
            raise _refusal("One side of an operator must be a variable or a call.")
        held = types[0].subcategory_object
        if operation in ("EqualEqual", "NotEqual") and held and types[0].category == "byte":
            entry = "enum_equal" if operation == "EqualEqual" else "enum_not_equal"
            return self._node(entry_spec(self._menu, entry), list(values))
        if held and held.name == "GameplayTag":
            return self._library(_TAGS, f"{operation}_GameplayTag", list(values))
        if self._graph.package.version.engine >= (5, 0):
            return self._node(specs.operator(operation), list(values))
        has_fraction = any(isinstance(each, float) for each in values) or any(
            each.category == "float" for each in types
        )
        real = "Double" if self._reflection.inputs.release >= (5, 0) else "Float"
        word = real if has_fraction else _TYPE_WORDS.get(types[0].category, "")
        return self._library(_MATH, f"{operation}_{word}{word}", list(values))

    def _class_of(self, target: Pin | None) -> str:
        held = target and target.type.subcategory_object
        return self._menu.own if target is None else held.path if held else ""

    def _variable(self, target: Pin | None, name: str) -> Pin:
        owner = self._class_of(target)
        known = [each for cls in self._reflection.ancestors(owner) for each in cls.properties] if owner else []
        alike = [each for each in known if letters(name) == letters(each.name)]
        member = (self._reflection.property(owner, name) if owner else None) or next(iter(alike), None)
        if spec := member and member_spec(self._menu, member, "get", target is None):
            return self._node(spec, [], target)
        raise _refusal(
            f"{owner.rpartition('.')[2] or 'That value'} has no readable variable `{name}`.",
            name,
            [each.name for each in known],
        )

    def _member(self, whole: Pin, name: str) -> Pin:
        if whole.type.category != "struct":
            return self._variable(whole, name)
        parts = {member_name(whole, part): part for part in wiring.split(self._edit, whole)}
        if part := next((each for key, each in parts.items() if letters(key) == letters(name)), None):
            return part
        raise _refusal(f"{whole.name} has no member `{name}`.", name, list(parts))

    def _function(self, target: Pin | None, name: str, arguments: list[ast.expr]) -> Pin:
        owners = [self._class_of(target), *(() if target else (_MATH, _TAGS, "/Script/Engine.KismetSystemLibrary"))]
        name = "Abs" if name == "abs" else name
        found = (self._reflection.function(owner, name) for owner in owners if owner)
        function: reflected.Function | None = next(filter(None, found), None)
        if spec := function and member_spec(self._menu, function, "call", target is None):
            return self._node(spec, list(map(self.value, arguments)), target)
        raise _refusal(f"No function `{name}` is known here.", name, list(GETTERS))

    def _getter(self, word: str, arguments: list[ast.expr]) -> Pin:
        name = self.value(arguments[0]) if arguments else None
        if arguments[1:] or not isinstance(name, str | None):
            raise _refusal(f"`{word}` takes one name, in quotes.")
        return add_getter(self._edit.kinds, self._graph, GETTERS[word], getter_subject(self._graph, word, name)).pins[
            -1
        ]


def getter_subject(rule: Graph, word: str, name: str | None) -> Export:
    """Without a name: the rule's machine, the state that its transition leaves, or that state's only player."""
    assert isinstance(rule.export.outer, Export)
    owner, kind = Node(rule.export.outer, rule.blueprint), GETTERS[word].subject
    machine = owner.graph
    is_plain = owner.class_name == animation.TRANSITION and not owner.get("bSharedRules")
    left = [
        each for each in animation.ends(owner.export)[:1] if is_plain and each and each.class_name == animation.STATE
    ]
    if kind == "player":
        near = candidates = [each for state in left for each in machines.players_in(state)]
    else:
        near = left if kind == "state" else [machine.get("OwnerAnimGraphNode")]
        alike = rule.package.exports_of((animation.STATE if kind == "state" else animation.MACHINE).__eq__)
        candidates = sorted(alike, key=lambda each: each.outer is not machine.export)
    names = list(map(subject_name, candidates))
    if name is None and len(near) == 1:
        return near[0]
    for candidate, its_name in zip(candidates, names, strict=True):
        if name and letters(its_name) == letters(name):
            return candidate
    message = f"There is no {kind} `{name}` for this rule." if name else f"`{word}` needs the name of a {kind} here."
    raise SalError(machines.INVALID, message, supported=names)
