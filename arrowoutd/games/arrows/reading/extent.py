"""The paths that make up the board, and where they lie."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import cv2
import numpy as np

from arrowoutd.games.arrows.board import STEP, Side
from arrowoutd.games.arrows.reading.cells import Box, Cells
from arrowoutd.games.arrows.reading.paths import Path
from arrowoutd.games.arrows.reading.ruling import Ruling, ruling_around
from arrowoutd.vision.picture import Array, Picture

SIDES: tuple[Side, ...] = ("N", "E", "S", "W")
TOOLBARS = (0.16, 0.86)
"""The shares of a screen's height above and below which games keep their buttons."""
UNLIKE = 50
"""The distance between two colours, in levels of 255, past which they are not one ink."""
FEW_ARROWS = 8
"""Fewer may fit a false lattice by chance, so the rest of the screen is searched for more."""
LAST_ARROWS = 3
"""So few may fit a lattice of any pitch."""
FULL, SPARSE = 0.8, 0.5
"""The shares of its box that a board fills early and late in a game."""
CLEAR = 2.0
"""The margin above which a path is taken for an arrow when looking for the board."""
SURE = 3.9
"""The margin of an arrow that is read with a confidence of 0.98."""


@dataclass(frozen=True)
class Extent:
    cells: Cells
    paths: list[Path]
    cut: list[Side]
    hidden: Array
    """The cells at and past a cut, of which nothing is trusted."""

    @cached_property
    def taken(self) -> Array:
        return mask_of(self.paths, self.hidden.shape)

    @cached_property
    def box(self) -> Box:
        left, top, width, height = cv2.boundingRect(self.taken)
        return left, top, left + width, top + height

    @cached_property
    def foreign(self) -> Array:
        return np.asarray((self.cells.foreign > 0.5) & (self.taken == 0) & ~self.hidden)

    @cached_property
    def unread(self) -> Array:
        """The cells in sight that hold something, but no arrow that was read."""
        return np.asarray(self.cells.unexplained & (self.taken == 0) & ~self.hidden)

    @cached_property
    def rays(self) -> Array:
        """The cells that some arrow points at."""
        rays, far = np.zeros(self.hidden.shape, np.uint8), self.hidden.size
        for path in self.paths:
            if path.headed:
                (x, y), (dx, dy) = path.cells[0], STEP[path.direction]
                cv2.line(rays, (x + dx, y + dy), (x + far * dx, y + far * dy), (1,))
        return rays > 0

    @cached_property
    def playfield(self) -> Array:
        return playfield_of(self.cells)

    @cached_property
    def rare_singles(self) -> list[Path]:
        """The one-cell arrows of a board of snakes that has hardly any."""
        whole = ~grown(self.hidden, 1)
        singles = [p for p in self.paths if p.headed and len(p.cells) == 1 and whole[p.cells[0][::-1]]]
        return singles if len(singles) <= 2 and sum(len(p.cells) > 1 for p in self.clear) >= 6 else []

    @cached_property
    def is_of_single_cells(self) -> bool:
        return bool(self.taken.sum() == len(self.paths))

    @cached_property
    def filled(self) -> float:
        return float(self.taken[self.within()].mean())

    @property
    def is_full(self) -> bool:
        return self.filled >= FULL

    @property
    def is_sparse(self) -> bool:
        return self.filled < SPARSE

    @cached_property
    def ruling(self) -> Ruling:
        head = self.clear[len(self.clear) // 2].cells[0]
        return ruling_around(self.cells.picture, tuple(self.cells.lattice.pixels(head)))

    def within(self, margin: int = 0) -> Array:
        """The trusted cells of the board's box."""
        left, top, right, bottom = self.box
        inside = np.zeros_like(self.hidden)
        inside[max(top - margin, 0) : bottom + margin, max(left - margin, 0) : right + margin] = True
        return np.asarray(inside & ~self.hidden)

    @cached_property
    def clear(self) -> list[Path]:
        return [path for path in self.paths if path.headed and path.margin > CLEAR]

    @cached_property
    def sure(self) -> list[Path]:
        return [path for path in self.clear if path.margin > SURE]

    @property
    def least_margin(self) -> float:
        return min((path.margin for path in self.paths), default=0)

    @property
    def is_ample(self) -> bool:
        """Whether the sure arrows are too many, or too long, to have fitted the lattice by chance."""
        return sum(len(path.cells) + 1 for path in self.sure) >= 2 * FEW_ARROWS


def mask_of(paths: list[Path], shape: tuple[int, ...]) -> Array:
    mask = np.zeros(shape, np.uint8)
    if paths:
        x, y = np.fromiter(chain(*(cell for path in paths for cell in path.cells)), int).reshape(-1, 2).T
        mask[y, x] = 1
    return mask


def grown(mask: Array, by: int) -> Array:
    return cv2.dilate(mask.astype(np.uint8), np.ones((2 * by + 1,) * 2, np.uint8)) > 0


def alone(mask: Array) -> Array:
    return np.asarray(mask & (cv2.boxFilter(mask.astype(np.uint8), -1, (5, 5), normalize=False) == 1))


def colour_gaps(cells: Cells, paths: list[Path], arrows: list[Path]) -> Array:
    """For each path, how far its colour is from that of the likest arrow."""
    ours, theirs = (
        cells.colours(np.array([path.cells[len(path.cells) // 2] for path in group]))
        for group in (paths, arrows[:200])
    )
    return np.asarray(np.linalg.norm(ours[:, None] - theirs, axis=2).min(axis=1))


def playfield_of(cells: Cells) -> Array:
    """The rows between the toolbars."""
    levels = cells.lattice.origin[1] + np.arange(len(cells.logits)) * cells.lattice.pitch[1]
    return ~in_toolbars(cells.picture, levels)[:, None]


def in_toolbars(picture: Picture, levels: Array, depth: float = 0) -> Array:
    """Which of those pixel rows lie where games keep their buttons, by at least that share of the height."""
    shares = levels / picture.height
    return np.asarray((shares < TOOLBARS[0] - depth) | (shares > TOOLBARS[1] + depth))
