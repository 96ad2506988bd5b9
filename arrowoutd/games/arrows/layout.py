"""A solved board as the picture and the page see it: arrows in tap order, on a plane measured in cells."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from arrowoutd.games.arrows.board import STEP, Board, Solution
from arrowoutd.vision.picture import Array

# A typed board that spans more than this has its long empty stretches closed up.
_WIDEST_TRUE_TO_SCALE = 100
_LONGEST_GAP = 3


class Layout:
    def __init__(self, board: Board, solution: Solution, *, to_scale: bool) -> None:
        by_id = {arrow.id: arrow for arrow in board.arrows}
        self.arrows = [by_id[key] for key in solution.order + solution.waiting]
        self.taps = len(solution.order)
        self.cut = board.cut
        listed = chain(*(arrow.cells for arrow in self.arrows), board.walls)
        cells = np.fromiter(chain.from_iterable(listed), np.int64).reshape(-1, 2)
        self.cells = cells if to_scale or not len(cells) else np.apply_along_axis(_close_gaps, 0, cells)
        """Arrow after arrow, then the walls."""
        self.squeezed = not np.array_equal(cells, self.cells)
        self.starts = np.cumsum([0, *(len(arrow.cells) for arrow in self.arrows)])
        """Where each arrow begins in `cells`, and last where the walls do."""
        self.heads = self.cells[self.starts[:-1]]
        self.walls = self.cells[self.starts[-1] :]
        self.steps = np.array([STEP[arrow.dir] for arrow in self.arrows]).reshape(-1, 2)
        filled = self.cells if len(cells) else np.zeros((1, 2))
        self.low, self.high = filled.min(axis=0) - 0.5, filled.max(axis=0) + 0.5
        """The corners of the box round the board."""

    def span(self, first: int, stop: int) -> Array:
        """The cells of the arrows from `first` up to `stop`."""
        return self.cells[self.starts[first] : self.starts[stop]]


def _close_gaps(values: Array) -> Array:
    if np.ptp(values) <= _WIDEST_TRUE_TO_SCALE:
        return values
    used, place = np.unique(values, return_inverse=True)
    return np.concatenate([[0], np.cumsum(np.minimum(np.diff(used), _LONGEST_GAP))])[place]


@dataclass(frozen=True)
class View:
    """A rectangle of the plane, as pixels."""

    corner: Array
    """The point of the plane at the top left."""
    cell: float
    """Pixels a cell."""
    width: int
    height: int

    def pixels(self, points: Array) -> Array:
        return np.asarray((points - self.corner) * self.cell)

    @property
    def far_corner(self) -> Array:
        return np.asarray(self.corner + np.array([self.width, self.height]) / self.cell)

    def zoomed(self, factor: float) -> View:
        return View(self.corner, self.cell * factor, round(self.width * factor), round(self.height * factor))

    def shows(self, cells: Array) -> Array:
        """Which of the cells lie in the view or touch it."""
        return np.asarray(((cells > self.corner - 1) & (cells < self.far_corner + 1)).all(axis=1))
