"""One `palette entries` Query: which actions match, and in what order."""

import re
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from loomle_blueprint.api import Component, NodePin, widget_ids, wiring
from loomle_core.api import Name, Pin, QueryRequest, SalError, StableRef, from_pin_type, matching, reflected, sal
from loomle_graph.palette.actions import Action, Choice
from loomle_graph.palette.bound_objects import BoundObject, actor_action
from loomle_graph.palette.menu import INHERITED, OTHER_CLASS, OWN, Menu
from loomle_graph.palette.pin_filter import PinFilter
from loomle_graph.target import OpenGraph

ROLES = ("component", "widget", "actor")
_INVALID = "validation.palette_context_invalid"
_TITLE_SCORES = {1: 18, 2: 6, 3: 0}
"""By `match_rank`."""
_WORD = re.compile(r"[^\W_]+|[^\w\s()]+")
_QUALIFIER = re.compile(r"^(Get|Set|Event|EnhancedInputAction) | \(.*\)$| Boolean$")


class Search:
    """A search text, as it is compared with actions."""

    def __init__(self, text: str) -> None:
        self.whole = matching.squeeze(text.strip())
        self.parts = [matching.squeeze(word) for word in text.split()]
        self.words = set(_WORD.findall(text.casefold()))

    def matches(self, actions: Iterable[Action]) -> Iterable[Action]:
        for part in sorted(self.parts, key=len, reverse=True):
            actions = [action for action in actions if part in action.text]
        return actions

    def score(self, action: Action) -> float:
        """How well a match fits, on the scale of `Action.weight`."""
        if not self.whole:
            return 0
        rank = matching.match_rank(action.title, self.whole)
        if rank == 0:
            return 45
        other_names = map(matching.squeeze, (_QUALIFIER.sub("", action.label), action.name))
        if self.whole in (*other_names, *action.keywords.split(",")):
            return 40
        in_title = _WORD.findall(action.label.casefold())
        score = _TITLE_SCORES[rank] + 10 * all(part in action.title for part in self.parts)
        score += 10 * self.words.issubset([*in_title, *action.keywords.split(",")])
        return score - 2 * len(set(in_title) - self.words)


class PaletteQuery:
    def __init__(self, query: QueryRequest[OpenGraph], menu: Menu) -> None:
        self._query = query
        self._menu = menu
        self.pin: Pin | None = self._pin()
        self.bound: BoundObject | None = None
        for comparison in _comparisons(query.query.where):
            if comparison.field in ROLES:
                if self.bound:
                    raise SalError(_INVALID, "Give at most one of `component`, `widget` and `actor`.")
                self.bound = self._bound(comparison.field, comparison.value)
            elif not isinstance(comparison.value, bool):
                raise SalError(_INVALID, "`contextSensitive` is true or false.")
            elif comparison.value != (comparison.op == "eq"):
                self.pin = None

    def ranked(self) -> Iterator[tuple[matching.Rank, Choice]]:
        menu, search, fit = self._menu, Search(self._query.search_text), self._fit()
        bound_objects = [self.bound] if self.bound else list(menu.bound_objects.variables()) if search.whole else []
        # A level has many actors, so only those that the search names are offered.
        actors = menu.bound_objects.actors() if search.whole and not self.bound else ()
        named = [each for each in actors if matching.squeeze(each.label) in search.whole]
        extra = [action for bound in (*bound_objects, *named) for action in menu.bound_objects.events(bound)]
        extra += map(actor_action, named)
        extra += menu.bound_objects.calls(self.bound) if self.bound else ()
        target = wiring.type_of(self.pin).target if self.pin else ""
        near = [each.path for each in menu.reflection.ancestors(target, reflected.Part.OUTLINE)] if target else []
        for batch in menu.action_batches(search.parts, near):
            yield from self._in_order(search, fit, [*extra, *batch])
            extra = []

    def _in_order(
        self, search: Search, fit: PinFilter | None, actions: list[Action]
    ) -> Iterator[tuple[matching.Rank, Choice]]:
        menu, found = self._menu, []
        for action in search.matches(actions):
            scope_weight, suits = menu.scope_weight(action), fit.of(action) if fit else 0
            if scope_weight is None or suits is None:
                continue
            on_self = True
            if self.bound and action.bound:
                scope_weight = 2 * OWN
            elif fit and fit.is_target_of(action):
                scope_weight, on_self = INHERITED, False
            # As in the Editor, a title typed in full comes first, unless it belongs to some other class.
            tier = 0 if action.title == search.whole and scope_weight != OTHER_CLASS and not self.bound else 2
            weight = search.score(action) + action.weight + scope_weight + suits
            found.append(((tier, -weight, action.title, action.owner), action, on_self))
        found.sort(key=itemgetter(0))
        for rank, action, on_self in found:
            yield matching.Rank(*rank), menu.choice(action) if on_self else Choice(action)

    def _fit(self) -> PinFilter | None:
        if self.pin is None:
            return None
        type = from_pin_type(self.pin.type)
        if type.kind == "object":
            type = reflected.Type("object", wiring.type_of(self.pin).target)
        return PinFilter(self._menu.reflection, type, self.pin.is_output)

    def _pin(self) -> Pin | None:
        given = self._query.statement.get("pinContext")
        if not given:
            return None
        subject, direction = self._query.subject(given["pin"]), given["direction"]
        if not isinstance(subject, NodePin) or subject.pin.is_output != (direction == "from"):
            side = "output" if direction == "from" else "input"
            raise SalError("resolution.pin_not_found", f"`{direction}` takes an {side} pin, as `@node/pin`.")
        return subject.pin

    def _bound(self, role: str, value: Any) -> BoundObject:
        bound_objects = self._menu.bound_objects
        if isinstance(value, StableRef):
            name = (
                widget_ids.widget_name(self._menu.graph.blueprint, value.identity_path[0])
                or self._query.subject(value, Component).name
            )
        else:
            name = value.name if isinstance(value, Name) else str(value)
        if (bound := bound_objects.named(name)) and bound.role == role:
            return bound
        candidates = bound_objects.actors() if role == "actor" else bound_objects.variables()
        names = [candidate.label for candidate in candidates if candidate.role == role]
        rule = {"widget": " that is a variable", "actor": " in its map's own file"}.get(role, "")
        raise SalError(
            "resolution.object_not_found",
            f"This Blueprint has no {role} `{name}`{rule}.",
            supported=names[:40] or None,
            suggestion=matching.did_you_mean(name, names),
        )


def _comparisons(condition: object) -> Iterator[sal.Comparison]:
    if isinstance(condition, sal.Comparison):
        yield condition
    elif isinstance(condition, sal.Junction) and condition.kind == "and":
        for operand in condition.conditions:
            yield from _comparisons(operand)
    elif condition is not None:
        raise SalError("capability.condition_unavailable", "The Palette's conditions are joined only by `and`.")
