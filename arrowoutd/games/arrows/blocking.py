"""Who waits for whom.

A lane is a row, column or diagonal, run through in one direction. An arrow waits for everything ahead of
its head in its lane, but only the stretch up to the next head that points the same way is recorded: that
arrow waits for the rest. So there are at most eight links a cell, however long the rays are.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from arrowoutd.games.arrows.board import STEP, Board
from arrowoutd.schema import Cell


@dataclass(frozen=True)
class Blocking:
    """Arrows go by their index in the board's list."""

    blockers: list[list[int]]
    """For each arrow, those that it waits for."""
    blocked: list[list[int]]
    """For each arrow, those that wait for it."""
    walled: dict[int, Cell]
    """The arrows that run into a wall, each with the first one."""


def find_blocking(board: Board, own_body_blocks: bool) -> Blocking:
    arrows, total = board.arrows, len(board.arrows)
    found = Blocking([[] for _ in arrows], [[] for _ in arrows], {})
    cells = list(chain(*(arrow.cells for arrow in arrows), board.walls))
    x, y = np.fromiter(chain.from_iterable(cells), np.int64).reshape(-1, 2).T
    lengths = np.array([len(arrow.cells) for arrow in arrows] + [len(board.walls)])
    owner = np.repeat(np.arange(total + 1), lengths)  # The walls are owner `total`.
    head = (np.cumsum(lengths) - lengths)[:-1]
    directions = np.array([arrow.dir for arrow in arrows], str)
    for direction in sorted({arrow.dir for arrow in arrows}):
        dx, dy = STEP[direction]
        lane = x * dy - y * dx
        along = np.lexsort((x * dx + y * dy, lane))
        leads = np.zeros(len(cells), bool)
        leads[head[directions == direction]] = True
        # For each cell but the first, the place in `along` of the nearest such head before it.
        behind = np.maximum.accumulate(np.where(leads[along], np.arange(len(cells)), -1))[:-1]
        on_ray = (behind >= 0) & (lane[along[behind]] == lane[along[1:]])
        ahead = along[1:][on_ray]
        waiter, blocker = owner[along[behind[on_ray]]], owner[ahead]
        at_wall = blocker == total
        for index, cell in zip(waiter[at_wall].tolist(), ahead[at_wall].tolist(), strict=True):
            found.walled.setdefault(index, cells[cell])
        counts = ~at_wall & (own_body_blocks | (waiter != blocker))
        for index, other in dict.fromkeys(
            zip(waiter[counts].tolist(), blocker[counts].tolist(), strict=True)
        ):
            found.blockers[index].append(other)
            found.blocked[other].append(index)
    return found
