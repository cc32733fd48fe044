"""Wires and values as expressions. A pure node is printed where it is used, since that is where it runs."""

from collections.abc import Callable, Iterator

from loomle_blueprint.api import Graph, WireType, wiring
from loomle_code import literals, shapes
from loomle_code.defaults import is_left_out
from loomle_code.reading import text
from loomle_code.reading.names import Names
from loomle_code.reading.text import Definition, Expression, Unit
from loomle_code.shapes import Shape, ends, parts_of, with_parts, word_of
from loomle_code.spelling import identifier, quote
from loomle_code.vocabulary import Vocabulary
from loomle_core.api import Export, Pin

_DEEPEST = 12
"""Pure nodes that nest deeper are given a name."""
_MOST_POSITIONAL = 3


class Expressions:
    """The part of a unit's printer that follows data wires. `Forms` says how each kind of node is spelled."""

    def __init__(
        self, vocabulary: Vocabulary, graph: Graph, unit: Unit, names: Names, shape: Callable[[Export], Shape]
    ) -> None:
        self.vocabulary, self.graph, self.unit, self.names = vocabulary, graph, unit, names
        self.shape = shape
        self.definition: Definition = unit.definitions[0]
        self.printed: list[Export] = []
        """The nodes printed since the last line."""
        self.done: set[Export] = set()
        self.node_names: dict[Export, str] = {}
        self.pin_names: dict[int, str] = {}
        """For the outputs of loops, by `id`."""
        self.variable_nodes: dict[str, list[Export]] = {}
        """The Get and Set nodes that `same` can refer to, in the order of the text."""
        self.numbers = {node: number for number, node in enumerate(unit.nodes)}
        self.heads = {each.head: each for each in reversed(unit.definitions)}

    def form(self, node: Export) -> Expression:
        raise NotImplementedError

    def same_word(self, node: Export) -> str | None:
        """What `same(...)` calls a Get or Self node. None for a node that must be named to be shared."""
        raise NotImplementedError

    def name_of(self, node: Export) -> str:
        raise NotImplementedError

    def argument(self, pin: Pin) -> Expression:
        """What an input is given."""
        if pin.sub_pins:
            parts = [
                f"{word}={self.argument(each).text}" for word, each in parts_of(pin).items() if self.is_given(each)
            ]
            return Expression(f"split({', '.join(parts)})")
        sources = ends(pin)
        if len(sources) > 1:
            return Expression(f"each({', '.join(self.output(each).text for each in sources)})")
        if sources:
            shown, given, wanted = (
                self.output(sources[0]),
                sources[0].type.subcategory_object,
                pin.type.subcategory_object,
            )
            is_derived = given is not wanted and pin.type.category in ("object", "interface", "class", "struct")
            owner = is_derived and wanted and self.assumed_class(wiring.type_of(sources[0]).target, wanted.path)
            return Expression(f"assume({owner}, {shown.text})") if owner else shown
        spelled = literals.spell(self.vocabulary, WireType.of(pin.type), literals.stored_text(pin))
        chosen, wanted = pin.default_object, pin.type.subcategory_object
        is_class = chosen and wanted and pin.type.category == "class" and wanted.name != "Interface"
        if (
            chosen
            and wanted
            and is_class
            and self.vocabulary.definition(chosen.path)
            and (owner := self.assumed_class(chosen.path, wanted.path))
        ):
            return Expression(f"assume({owner}, {spelled})")
        return Expression(spelled, text.SIGN if spelled[0] == "-" else text.ATOM)

    def is_given(self, pin: Pin) -> bool:
        return bool(pin.sub_pins or ends(pin)) or not is_left_out(self.vocabulary, pin)

    def assumed_class(self, given: str, wanted: str) -> str | None:
        """What to call the wanted class, where no source says whether the given one derives from it."""
        if not given or self.vocabulary.is_a(given, wanted) is not None or not self.vocabulary.definition(wanted):
            return None
        return self.vocabulary.type_word(wanted) or quote(wanted)

    def arguments(self, node: Export, skip: int = 0, by_name: bool = False) -> list[str]:
        """The inputs that differ from a new node's. The first few go by position, where a new node has them there."""
        declared = self.vocabulary.declared(node)
        order = [each.name for each in declared or () if _is_argument(each.name, each.is_output, each.type, each.flags)]
        order = [name for name in order if not shapes.is_world_context(node, name)]
        found: list[str] = []
        for index, (word, pin) in enumerate(self.shape(node).inputs.items()):
            if index < skip:
                continue
            is_given = self.is_given(pin)
            by_name |= not is_given or index >= skip + _MOST_POSITIONAL
            by_name |= declared is not None and order[index : index + 1] != [pin.name]
            if is_given:
                value = self.argument(pin).text
                by_name |= bool(found) and value in ("True", "False", "None")
                found.append(f"{word}={value}" if by_name else value)
        return found

    def receiver(self, pin: Pin, word: str) -> str:
        """What stands before `.word`, for the input that takes the object, struct or container."""
        sources = ends(pin)
        if len(sources) != 1:
            return self.argument(pin).within(text.ATOM)
        source = sources[0]
        shown = self.output(source, is_named=word in self.shape(source.node).outputs).within(text.ATOM)
        # `self.X` has no node for its target.
        return shown.replace("self", "Self()") if source.node.class_name == shapes.SELF and "(" not in shown else shown

    def output(self, pin: Pin, is_named: bool = False) -> Expression:
        if pin.parent and (whole := pin.parent.pin):
            return Expression(f"split({self.output(whole).text}).{word_of(parts_of(whole), pin)}")
        node, shape = pin.node, self.shape(pin.node)
        if node.class_name == shapes.TIMELINE:
            return Expression(f"{identifier(self.vocabulary.spec(node).member)}.{word_of(shape.outputs, pin)}")
        if pin.name == "OutputDelegate" and node.class_name == shapes.CUSTOM_EVENT:
            return Expression(identifier(self.vocabulary.spec(node).member))
        if node in self.heads:
            return self._parameter(pin)
        if shape.loop_outputs:
            return Expression(self.loop_name(pin))
        if recent := self._recent(node):
            return recent
        if not shape.is_pure:
            shown = self.name_of(node)
        elif node in self.node_names:
            shown = f"{self.node_names[node]}()"
        elif member := self.member_of_struct(pin):
            return member
        else:
            inline = self.inline(node)
            if pin is shape.result and not (is_named and inline.text.endswith(")\x03")) and not self._breaks(node):
                return inline
            shown = inline.within(text.ATOM)
        is_plain = pin is shape.result and not self._breaks(node) and not is_named
        return Expression(shown if is_plain else f"{shown}.{word_of(shape.outputs, pin)}")

    def member_of_struct(self, pin: Pin) -> Expression | None:
        raise NotImplementedError

    def inline(self, node: Export) -> Expression:
        self.done.add(node)
        self.printed.append(node)
        shown = self.form(node).marked(self.numbers[node])
        if word := self.same_word(node):
            self.variable_nodes.setdefault(word, []).append(node)
        return self.noted(node, shown)

    def noted(self, node: Export, shown: Expression) -> Expression:
        raise NotImplementedError

    def loop_name(self, pin: Pin) -> str:
        if id(pin) not in self.pin_names:
            self.pin_names[id(pin)] = self.names.for_pin(pin, "item")
        return self.pin_names[id(pin)]

    def to_name(self, node: Export) -> Iterator[Export]:
        """The pure nodes behind a node that need a name before it is printed, each after those that it uses."""
        heights: dict[Export, int] = {}
        pending = [(node, iter(self._feeders(node)))]
        heights[node] = 0
        while pending:
            current, feeders = pending[-1]
            if (feeder := next(feeders, None)) is not None:
                if feeder not in heights:
                    heights[feeder] = 0
                    pending.append((feeder, iter(self._feeders(feeder))))
                elif any(feeder is each for each, _ in pending):  # a cycle, which Unreal will not compile
                    self.node_names.setdefault(feeder, self.names.new("cycle"))
                continue
            pending.pop()
            height = heights[current] = 1 + max((heights.get(each, 0) for each in self._feeders(current)), default=0)
            needs_name = height >= _DEEPEST or (self.uses(current) > 1 and not self.same_word(current))
            if self.shape(current).is_pure and (current in self.node_names or (needs_name and current is not node)):
                heights[current] = 0
                yield current

    def uses(self, node: Export) -> int:
        return sum(len(ends(pin)) for pin in node.pins if pin.direction and pin.links)

    def _feeders(self, node: Export) -> list[Export]:
        sources = (each.node for pin in node.pins if not pin.direction and pin.links for each in ends(pin))
        return [
            each for each in sources if each not in self.done and each not in self.heads and self.shape(each).is_pure
        ]

    def _recent(self, node: Export) -> Expression | None:
        word = self.same_word(node) if node in self.done and node not in self.node_names else None
        nodes = self.variable_nodes.get(word or "", [])
        if node not in nodes:
            return None
        back = len(nodes) - nodes.index(node)
        return Expression(f"same({word})" if back == 1 else f"same({word}, {back})")

    def _parameter(self, pin: Pin) -> Expression:
        word, owner = word_of(self.shape(pin.node).outputs, pin), self.heads[pin.node]
        if pin.node is self.definition.head and pin.name not in ("OutputDelegate", shapes.WORLD_CONTEXT):
            return Expression(word)
        if owner.word == "_":
            owner.word = self.names.new(owner.name)
        return Expression(f"{owner.word}.{word}")

    @staticmethod
    def _breaks(node: Export) -> bool:
        """A new Break node shows members that a saved one may hide, so its output is always named."""
        return node.class_name == "K2Node_BreakStruct"

    def source_type(self, pin: Pin) -> WireType | None:
        sources = ends(pin)
        return wiring.type_of(sources[0]) if sources else None

    def is_used(self, pin: Pin) -> bool:
        return any(ends(each) for each in with_parts(pin))


def _is_argument(name: str, is_output: bool, kind: WireType, flags: int) -> bool:
    return not (is_output or flags & Pin.HIDDEN or kind.category == "exec" or name == "self")
