"""One Patch's work on one tree."""

from collections.abc import Iterator
from typing import Any

from loomle_blueprint.api import OBJECTS
from loomle_core.api import Export, PatchRequest, Properties, SalError, Text
from loomle_widget.edits.compiled_copy import CompiledCopy, copy_animations
from loomle_widget.edits.named_slots import named_slot_state, refresh_named_slots
from loomle_widget.edits.storage import put
from loomle_widget.model import Animation, WidgetClasses, WidgetTree
from loomle_widget.values import INVALID, WidgetValues

NEEDS_TEXT_GATHERING = 0x40000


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
        self.changed_animations: set[Animation] = set()
        self.fixed_lengths: set[Animation] = set()
        """Those whose range this Patch has set, so that keys no longer change it."""
        self.classes.bound_names(tree)  # edits would spoil the evidence
        self._had_text = _has_text(tree)
        self._order = tree.reachable
        self._named_slots = named_slot_state(self.classes, tree)
        self._compiled_copy = CompiledCopy(tree)

    def values(self, export: Export) -> WidgetValues:
        return WidgetValues(self.patch, export)

    def finish(self) -> None:
        """Bring what is derived from the whole tree in line."""
        tree = self.tree
        if (order := tree.reachable) != self._order:
            put(tree.export, "AllWidgets", OBJECTS, [each.export for each in order])
        if named_slot_state(self.classes, tree) != self._named_slots:
            refresh_named_slots(self.classes, tree)
        self._compiled_copy.update()
        copy_animations(tree, self.changed_animations)
        if self._had_text and not _has_text(tree) and not _may_have_other_text(tree):
            self.package.flags &= ~NEEDS_TEXT_GATHERING


def texts_in(value: object) -> Iterator[Text]:
    """The localizable ones."""
    if isinstance(value, Text) and value.history == 0:
        yield value
    elif isinstance(value, Properties | list):
        for each in value:
            yield from texts_in(each.value if isinstance(value, Properties) else each)


def _has_text(tree: WidgetTree) -> bool:
    return any(any(texts_in(each.properties)) for each in tree.package.children(tree.export))


def _may_have_other_text(tree: WidgetTree) -> bool:
    blueprint, defaults = tree.blueprint, tree.blueprint.default_object
    if blueprint.declarations or blueprint.get("Animations") or any(texts_in(defaults and defaults.properties)):
        return True
    return any(node.is_enabled for graph in blueprint.graphs for node in graph.nodes)


def invalid(message: str, **details: Any) -> SalError:
    return SalError(INVALID, message, **details)
