"""Finding or making the node that a definition with `@on` stands for."""

import ast
from functools import cached_property

from loomle_blueprint.api import Node, NodeSpec, parent_calls, wiring
from loomle_code import literals, shapes
from loomle_code.reading.headers import (
    INPUT_WORDS,
    is_head,
    source_of,
)
from loomle_code.shapes import Shape, pin_named
from loomle_code.states import STATE_WORDS
from loomle_code.vocabulary import Property, Vocabulary, makes_the_same
from loomle_code.writing.declarations import by_word
from loomle_code.writing.heads import Heads, Written
from loomle_code.writing.problems import no_meaning, unknown
from loomle_code.writing.source import called, plain
from loomle_core.api import SalError
from loomle_graph.api import entry_spec

_MODIFIERS = ("bControl", "bAlt", "bShift", "bCommand")
_ANIMATION_EVENTS = ("Started", "Finished")


class BoundHeads(Heads):
    @cached_property
    def _sources(self) -> list[tuple[str, Node]]:
        """The other nodes where execution starts, each with what `@on` calls it."""
        others = (
            each
            for each in self._event_nodes()
            if each.class_name not in (*shapes.CALLS, shapes.GET, shapes.SET, shapes.KNOT)
        )
        heads = (each for each in others if is_head(each.export, Shape(each.export)))
        spelled = ((source_of(self.declarations.vocabulary, each.export), each) for each in heads)
        return [(ast.unparse(ast.parse(source)), each) for source, each in spelled if source]

    def declare_on(self, written: Written, may_create: bool = True) -> None:
        call = written.decorators["on"]
        if not isinstance(call, ast.Call) or len(call.args) != 1:
            raise no_meaning(
                "This is written `@on(Component.Event)`, `@on(IA_Jump.Started)` or `@on(Timeline.Update)`."
            )
        if other := written.decorators.keys() - {"on", "event", *STATE_WORDS.values()}:
            raise no_meaning(f"`@on` does not go with `@{other.pop()}`.")
        copy = next((literals.constant(each.value) for each in call.keywords if each.arg == "copy"), 1)
        whole = ast.parse(ast.unparse(call.args[0]).removeprefix("self."), mode="eval").body
        splits = [(whole, ""), *([(whole.value, whole.attr)] if isinstance(whole, ast.Attribute) else [])]
        for source, word in splits:
            alike = [node for text, node in self._sources if text == ast.unparse(source)]
            if isinstance(copy, int) and 0 < copy <= len(alike):
                return self._take_exit(written, alike[copy - 1], word)
        if not may_create:
            raise unknown(f"There is no `{written.title}`.", written.title, [text for text, _ in self._sources])
        source, word, spec, fields = self._source_spec(written, whole)
        modifiers = {name: bool(fields.get(name)) for name in _MODIFIERS}
        vocabulary = self.declarations.vocabulary
        alike = [node for _, node in self._sources if copy == 1 and makes_the_same(vocabulary.spec(node.export), spec)]
        node = next((each for each in alike if modifiers == {name: bool(each.get(name)) for name in _MODIFIERS}), None)
        if node is None:
            node = self._spawn(written, spec, f"event {written.title}")
            self._sources.append((ast.unparse(source), node))
            if "bOverrideParentBinding" not in fields and parent_calls.keep_parent_binding(self.edit, node):
                raise SalError(
                    "validation.code_overrides_parent",
                    f"The parent's `{written.title}` would no longer run.",
                    suggestion="Give the input `bOverrideParentBinding=False` to run both, or `True` to replace it.",
                )
        if not is_head(node.export, Shape(node.export)):
            raise no_meaning("Execution does not start at that node.")
        for each in vocabulary.kind(node.export).own_fields:
            if node.get(each.name, each.default) != fields.get(each.name, each.default):
                wiring.set_field(self.edit, node, each.name, fields.get(each.name, each.default))
        if wrong := next(
            (name for name in fields if by_word(vocabulary.kind(node.export).own_fields, name) is None), None
        ):
            raise unknown(
                f"That event has no setting `{wrong}`.",
                wrong,
                [each.name for each in vocabulary.kind(node.export).own_fields],
            )
        self._take_exit(written, node, word)

    def _source_spec(self, written: Written, whole: ast.expr) -> tuple[ast.expr, str, NodeSpec, dict[str, object]]:
        vocabulary = self.declarations.vocabulary
        menu = vocabulary.menu(written.page())
        source, word = (whole.value, whole.attr) if isinstance(whole, ast.Attribute) else (whole, "")
        if isinstance(source, ast.Call) and source.args and called(source) in (*INPUT_WORDS, "Node"):
            name = str(plain(source.args[0]))
            if ": " in name:
                raise SalError(
                    "resolution.palette_not_spawnable", f"Loomle can keep this node, but cannot make a new one: {name}."
                )
            entry = (
                f"{INPUT_WORDS[called(source)]}:{name.replace(' ', '%20').replace('.', '%2E')}"
                if called(source) != "Node"
                else name
            )
            return source, word, entry_spec(menu, entry), {str(each.arg): plain(each.value) for each in source.keywords}
        if not isinstance(source, ast.Name):
            raise no_meaning("`@on` takes an event of a component or widget, or an exit of an input or Timeline.")
        member = vocabulary.variable(vocabulary.own, source.id, loosely=True)
        if member and member.type.target_name == "WidgetAnimation" and word:
            if word not in _ANIMATION_EVENTS:
                raise unknown(f"`{source.id}` has no event `{word}`.", word, _ANIMATION_EVENTS)
            return whole, "", NodeSpec(shapes.ANIMATION_EVENT, member=word, scope=member.name), {}
        if member and member.type.kind == "object" and word:
            call = written.decorators["on"]
            assumed = (each.value for each in getattr(call, "keywords", ()) if each.arg == "assume")
            cls = next(map(self._class, assumed), member.type.target)
            event = _event(vocabulary, source.id, cls, word)
            if member.role in ("variable", "timeline") and not menu.bound_objects.named(member.name):
                raise no_meaning(
                    f"`{source.id}` is no component or widget, nor an editable variable that holds an actor.",
                    f"Write `{source.id}.{word}.bind(Handler)` in an event.",
                )
            return whole, "", NodeSpec("K2Node_ComponentBoundEvent", event.owner, event.name, scope=member.name), {}
        if word and not member and (actor := vocabulary.placed_actors.named(source.id)):
            event = _event(vocabulary, source.id, actor.class_path, word)
            return whole, "", NodeSpec("K2Node_ActorBoundEvent", event.owner, event.name, scope=actor.name), {}
        if choice := menu.find(f"input:{source.id}"):
            return source, word, menu.spec_of(choice), {}
        names = [each.name for each in menu.bound_objects.variables()] + [
            each.name for each in self.blueprint.timelines
        ]
        message, actors = f"`{source.id}` is no component, widget, Timeline or Input Action.", vocabulary.placed_actors
        raise unknown(message, source.id, [*names, *actors.by_word], actors.hint)

    def _take_exit(self, written: Written, node: Node, word: str) -> None:
        exits = Shape(node.export).exit_words
        pin = pin_named(exits, word) if word else next(iter(exits.values())) if len(exits) == 1 else None
        if pin is None:
            message = (
                f"That event has no exit `{word}`."
                if word
                else f"Name one of its exits, as in `@on({written.title}.{next(iter(exits))})`."
            )
            raise unknown(message, word, exits)
        self.take(written, node, pin)


def _event(vocabulary: Vocabulary, holder: str, cls: str, word: str) -> Property:
    members = vocabulary.variables(cls)
    events = {name: each for name, each in members.items() if each.type.kind.endswith("delegate")}
    event = vocabulary.variable(cls, word, loosely=True)
    if event is None or event not in events.values():
        raise unknown(f"`{holder}` has no event `{word}`.", word, events)
    return event
