"""Stacking shapes from the top down."""

from collections.abc import Iterable

from loomle_graph.layout.sketch import GRID, Rect

_OPEN = -(2**40)


class Skyline:
    """How far down each column of the grid is taken."""

    def __init__(self) -> None:
        self._bottoms: dict[int, int] = {}

    def drop_needed(self, rects: Iterable[Rect], gap: int) -> int:
        """How far the rects must move down to clear everything by `gap`. Very negative if nothing is in the way."""
        taken = self._bottoms.get
        return gap + max(max(taken(column, _OPEN) for column in _columns(rect)) - rect.top for rect in rects)

    def take(self, rects: Iterable[Rect], down: int) -> None:
        bottoms = self._bottoms
        for rect in rects:
            bottom = rect.bottom + down
            for column in _columns(rect):
                if bottoms.get(column, _OPEN) < bottom:
                    bottoms[column] = bottom


def _columns(rect: Rect) -> range:
    return range(rect.left // GRID, max(rect.right, rect.left) // GRID + 1)
