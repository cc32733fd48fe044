"""Finding room among blocks that stay where they are."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, product

from loomle_graph.layout.sketch import GRID, Block, Rect, snap_down, snap_up

_CELL = 256
_LONGEST_IN_CELLS = 64


class Obstacles:
    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], list[Block]] = defaultdict(list)
        self._huge: list[Block] = []
        self._searched: dict[object, int] = {}

    def add(self, block: Block) -> None:
        if max(block.width, block.height) > _CELL * _LONGEST_IN_CELLS:
            self._huge.append(block)
        else:
            for cell in _cells(block.rect):
                self._cells[cell].append(block)

    def meeting(self, rect: Rect) -> Iterator[Block]:
        is_huge = max(rect.right - rect.left, rect.bottom - rect.top) > _CELL * _LONGEST_IN_CELLS
        near = self._cells.values() if is_huge else (self._cells.get(cell, ()) for cell in _cells(rect))
        return (block for block in chain(self._huge, *near) if block.rect.meets(rect))

    def way_out(self, rects: Sequence[Rect], downward: bool, allowed: Sequence[Block]) -> int:
        """How far the rects must go, down or up, to stand clear of all but the `allowed` boxes."""
        # Many nodes may want one place. What was in the way of the last is still there.
        search = (*rects, downward, *allowed)
        down, clear, place = self._searched.get(search, 0), 0, 0
        while clear < len(rects):
            left, top, right, bottom = rects[place % len(rects)]
            room = Rect(left - GRID, top + down - GRID, right + GRID, bottom + down + GRID)
            if block := next((each for each in self.meeting(room) if each not in allowed), None):
                down += snap_up(block.rect.bottom - room.top) if downward else snap_down(block.rect.top - room.bottom)
                clear = 0
            else:
                clear, place = clear + 1, place + 1
        self._searched[search] = down
        return down


def _cells(rect: Rect) -> Iterator[tuple[int, int]]:
    return product(
        range(rect.left // _CELL, rect.right // _CELL + 1), range(rect.top // _CELL, rect.bottom // _CELL + 1)
    )
