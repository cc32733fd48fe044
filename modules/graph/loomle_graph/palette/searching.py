"""One `palette entries` Query: its context, and its matches in order."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from loomle_blueprint.model import Component, NodePin
from loomle_blueprint.wiring.pin_types import type_of
from loomle_core.api import (
    Comparison,
    Junction,
    Name,
    Pin,
    QueryRequest,
    Rank,
    SalError,
    StableRef,
    Type,
    did_you_mean,
    from_pin_type,
)
from loomle_graph.opened import OpenGraph
from loomle_graph.palette.fitting import PinFit
from loomle_graph.palette.holders import Holder
from loomle_graph.palette.menu import INHERITED, OF_OTHERS, OWN, Menu
from loomle_graph.palette.offers import Choice
from loomle_graph.palette.ranking import Search

ROLES = ("component", "widget", "actor")
_INVALID = "validation.palette_context_invalid"


class Context:
    def __init__(self, query: QueryRequest[OpenGraph], menu: Menu) -> None:
        self._query = query
        self._menu = menu
        self.pin: Pin | None = self._pin()
        self.holder: Holder | None = None
        for each in _comparisons(query.query.where):
            if each.field in ROLES:
                if self.holder:
                    raise SalError(_INVALID, "Give at most one of `component`, `widget` and `actor`.")
                self.holder = self._holder(each.field, each.value)
            elif not isinstance(each.value, bool):
                raise SalError(_INVALID, "`contextSensitive` is true or false.")
            elif each.value != (each.op == "eq"):
                self.pin = None

    def ranked(self) -> Iterator[tuple[Rank, Choice]]:
        menu, search, fit = self._menu, Search(self._query.search_text), self._fit()
        holders = [self.holder] if self.holder else list(menu.holders.variables()) if search.whole else []
        bound = [offer for holder in holders for offer in menu.holders.events(holder)]
        bound += menu.holders.calls(self.holder) if self.holder else ()
        found = []
        for offer in search.matches([*bound, *menu.offers(search.parts)]):
            nearness, suits = menu.nearness(offer), fit.of(offer) if fit else 0
            if nearness is None or suits is None:
                continue
            on_self = True
            if self.holder and offer.holder:
                nearness = 2 * OWN
            elif fit and fit.is_target_of(offer):
                nearness, on_self = INHERITED, False
            # As in the Editor, a title typed in full comes first, unless it belongs to some other class.
            tier = 0 if search.is_title(offer) and nearness != OF_OTHERS and not self.holder else 2
            weight = search.score(offer) + offer.weight + nearness + suits
            found.append(((tier, -weight, offer.title, offer.owner), offer, on_self))
        found.sort(key=itemgetter(0))
        return ((Rank(*rank), menu.choice(offer) if on_self else Choice(offer)) for rank, offer, on_self in found)

    def _fit(self) -> PinFit | None:
        if self.pin is None:
            return None
        type = from_pin_type(self.pin.type)
        if type.kind == "object":
            type = Type("object", type_of(self.pin).target)
        return PinFit(self._menu.reflection, type, self.pin.is_output)

    def _pin(self) -> Pin | None:
        given = self._query.statement.get("pinContext")
        if not given:
            return None
        subject, direction = self._query.subject(given["pin"]), given["direction"]
        if not isinstance(subject, NodePin) or subject.pin.is_output != (direction == "from"):
            side = "output" if direction == "from" else "input"
            raise SalError("resolution.pin_not_found", f"`{direction}` takes an {side} pin, as `@node/pin`.")
        return subject.pin

    def _holder(self, role: str, value: Any) -> Holder:
        holders = self._menu.holders
        if isinstance(value, StableRef):
            name = holders.widget_name(value.identity_path[0]) or self._query.subject(value, Component).name
        else:
            name = value.name if isinstance(value, Name) else str(value)
        if (holder := holders.named(name)) and holder.role == role:
            return holder
        names = [
            each.label for each in (holders.actors() if role == "actor" else holders.variables()) if each.role == role
        ]
        rule = {"widget": " that is a variable", "actor": " in its map's own file"}.get(role, "")
        raise SalError(
            "resolution.object_not_found",
            f"This Blueprint has no {role} `{name}`{rule}.",
            supported=names[:40] or None,
            suggestion=did_you_mean(name, names),
        )


def _comparisons(condition: object) -> Iterator[Comparison]:
    if isinstance(condition, Comparison):
        yield condition
    elif isinstance(condition, Junction) and condition.kind == "and":
        for each in condition.conditions:
            yield from _comparisons(each)
    elif condition is not None:
        raise SalError("capability.condition_unavailable", "The Palette's conditions are joined only by `and`.")
