"""One Patch's work on one tree."""

from typing import Any

from loomle_blueprint.edits.storage import OBJECTS
from loomle_core.api import Export, PatchRequest, SalError
from loomle_widget.edits.mirror import Mirror
from loomle_widget.edits.offers import offer_state, refresh_offers
from loomle_widget.edits.storage import put
from loomle_widget.model import WidgetClasses, WidgetTree
from loomle_widget.values import INVALID, WidgetValues


class TreeEdit:
    """`tree` belongs to one of the Patch's private copies."""

    def __init__(self, patch: PatchRequest[Any], tree: WidgetTree) -> None:
        if why := tree.blueprint.why_read_only:
            raise invalid(f"This Widget tree is read-only: {why}.")
        self.patch = patch
        self.tree = tree
        self.package = tree.package
        self.classes = WidgetClasses(patch.workspace)
        self.originals = set(tree.widgets)
        self._order = tree.reachable
        self._offers = offer_state(self.classes, tree)
        self._mirror = Mirror(tree)

    def values(self, export: Export) -> WidgetValues:
        return WidgetValues(self.patch, export)

    def finish(self) -> None:
        """Bring what is derived from the whole tree in line."""
        tree = self.tree
        if (order := tree.reachable) != self._order:
            put(tree.export, "AllWidgets", OBJECTS, [each.export for each in order])
        if offer_state(self.classes, tree) != self._offers:
            refresh_offers(self.classes, tree)
        self._mirror.update()


def invalid(message: str, **details: Any) -> SalError:
    return SalError(INVALID, message, **details)
