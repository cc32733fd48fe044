"""What each rule of skeleton.lark builds. Lark calls these as it reduces, with every token of the rule."""

from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any

from lark import Token

from loomle_core.sal.lines import MAX_NESTING, too_deep
from loomle_core.sal.model import (
    OPERATORS,
    Binding,
    Comparison,
    Condition,
    Edge,
    Expr,
    Junction,
    Not,
    Object,
    OrderKey,
    Ref,
    Target,
)
from loomle_core.sal.scope import Scope
from loomle_core.sal.words import is_identifier

# A parser is shared by every request and thread, so the state of one parse lives here.
SCOPE: ContextVar[Scope] = ContextVar("scope")

Parts = list[Any]


def _mapping(entries: Iterable[tuple[Token, Any]], code: str) -> dict[str, Any]:
    mapping = {}
    for token, value in entries:
        key = SCOPE.get().string(token) if token[0] == '"' else token.value
        if key in mapping:
            raise SCOPE.get().error(code, f"`{token}` is given twice.", token)
        mapping[key] = value
    return mapping


class Builder:
    def first(self, parts: Parts) -> Any:
        return parts[0]

    def binding(self, parts: Parts) -> Binding:
        scope = SCOPE.get()
        return Binding(scope.declare(parts[0]), parts[2], scope.line.span())

    def edge(self, parts: Parts) -> Edge:
        return Edge(SCOPE.get().reference(parts[0]), SCOPE.get().reference(parts[2]))

    # Values

    def string(self, parts: Parts) -> str:
        return SCOPE.get().string(parts[0])

    def number(self, parts: Parts) -> int | float:
        return SCOPE.get().number(parts[0])

    def word_or_reference(self, parts: Parts) -> Expr:
        return SCOPE.get().value(parts[0])

    def array(self, parts: Parts) -> list[Expr]:
        return parts[1:-1:2]

    def TAG(self, token: Token) -> Token:
        """Called for the token itself, so that a bad tag is reported before anything inside the braces."""
        if token.value == "target":
            hint = "Bind the one Target first, and follow it with `query <alias>` or `patch <alias>`."
            raise SCOPE.get().error("target_not_object_expression", "A Target is not a value.", token, suggestion=hint)
        SCOPE.get().tag(token, token.value)
        return token

    def object(self, parts: Parts) -> Object:
        tag = None if parts[0].value == "{" else parts[0].value
        return Object(_mapping(parts[2 if tag else 1 : -1 : 2], "duplicate_object_key"), tag)

    def entry(self, parts: Parts) -> tuple[Token, Any]:
        return parts[0], parts[2]

    target_field = argument = entry

    def target(self, parts: Parts) -> tuple[Target, dict[str, Token]]:
        """A Target that no Domain has checked yet, and its tokens by field, for errors to point at."""
        scope = SCOPE.get()
        tokens = _mapping(parts[2:-1:2], "duplicate_target_field")
        domain = tokens.get("domain")
        if domain is None or not is_identifier(domain):
            message = "A Target needs `domain:` and a Domain's name, without quotes."
            raise scope.error("invalid_target_domain", message, domain or parts[0])
        fields = {key: token for key, token in tokens.items() if key != "domain"}
        for key, token in fields.items():
            if token.type != "STRING" or token == '""':
                raise scope.error("invalid_target_value", f"`{key}` takes a string in double quotes, not empty.", token)
        values = {key: scope.string(token) for key, token in fields.items()}
        return Target(domain.value, values, scope.line.span()), tokens

    # Clauses, each as its name and its value

    def where(self, parts: Parts) -> tuple[str, Condition]:
        level = [parts[1]]
        for _ in range(MAX_NESTING):
            negated = [condition.condition for condition in level if isinstance(condition, Not)]
            level = negated + [inner for outer in level if isinstance(outer, Junction) for inner in outer.conditions]
            if not level:
                return "where", parts[1]
        raise too_deep(SCOPE.get().line.span())

    def details(self, parts: Parts) -> tuple[str, tuple[str, ...]]:
        return "with", tuple(_mapping(((token, None) for token in parts[1::2]), "invalid_object_shape"))

    def order_by(self, parts: Parts) -> tuple[str, tuple[OrderKey, ...]]:
        return "order by", tuple(parts[2::2])

    def order_key(self, parts: Parts) -> OrderKey:
        return OrderKey(*(token.value for token in parts))

    def page_limit(self, parts: Parts) -> tuple[str, int]:
        return "page limit", SCOPE.get().count(parts[2], "invalid_page")

    def page_after(self, parts: Parts) -> tuple[str, str]:
        return "page after", SCOPE.get().text(parts[2])

    def disjunction(self, parts: Parts) -> Any:
        return parts[0] if len(parts) == 1 else Junction(parts[1].value, tuple(parts[::2]))

    conjunction = disjunction

    def group(self, parts: Parts) -> Any:
        return parts[1]

    def negation(self, parts: Parts) -> Not:
        return Not(parts[1])

    def comparison(self, parts: Parts) -> Comparison:
        path = tuple(parts[0].split("."))
        return Comparison(OPERATORS[parts[1].value], path, parts[2]) if len(parts) > 1 else Comparison("eq", path, True)

    # Slots

    def point(self, parts: Parts) -> list[int | float]:
        return [SCOPE.get().number(token, "invalid_point") for token in parts[1::2]]

    def refs(self, parts: Parts) -> list[Ref]:
        return [SCOPE.get().reference(token) for token in parts[1::2] or parts]

    def arguments(self, parts: Parts) -> dict[str, Expr]:
        return _mapping(parts[1:-1:2], "duplicate_argument")

    def outputs(self, parts: Parts) -> Parts:
        return parts[::2]

    def output(self, parts: Parts) -> Parts:
        return parts
