"""Who waits for whom.

A lane is a row, column or diagonal, run through in one direction. An arrow waits for everything ahead of
its head in its lane, but only the stretch up to the next head that points the same way is recorded: that
arrow waits for the rest. So there are at most eight links a cell, however long the rays are.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from arrowoutd.games.arrows.board import STEP, Arrow
from arrowoutd.schema import Cell


@dataclass(frozen=True)
class Blocking:
    """Arrows go by their index. The lists are flat, as one for each arrow slows big boards down."""

    blockers: list[int]
    """For each arrow, how many it waits for."""
    waiters: list[int]
    starts: list[int]
    walled: dict[int, Cell]
    """The arrows that run into a wall, each with the first one."""

    def blocked_by(self, index: int) -> list[int]:
        return self.waiters[self.starts[index] : self.starts[index + 1]]


def find_blocking(arrows: list[Arrow], walls: list[Cell], own_body_blocks: bool) -> Blocking:
    total = len(arrows)
    links = [np.zeros(0, np.int64)]
    walled: dict[int, Cell] = {}
    cells = [cell for arrow in arrows for cell in arrow.cells] + walls
    x, y = np.fromiter(chain.from_iterable(cells), np.int64).reshape(-1, 2).T
    lengths = np.array([len(arrow.cells) for arrow in arrows] + [len(walls)])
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
            walled.setdefault(index, cells[cell])
        links.append((blocker * total + waiter)[~at_wall & (own_body_blocks | (waiter != blocker))])
    ordered = np.sort(np.concatenate(links))
    blocker, waiter = np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], total)
    starts = np.searchsorted(blocker, np.arange(total + 1))
    return Blocking(np.bincount(waiter, minlength=total).tolist(), waiter.tolist(), starts.tolist(), walled)
