"""A lattice of cells in a picture: resampling it, and measuring the lines between its cells."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from arrowoutd.games.blocks.board import Area
from arrowoutd.schema import Point
from arrowoutd.vision.measure import strongest
from arrowoutd.vision.picture import Array, Image, Picture


@dataclass(frozen=True)
class Grid:
    left: float
    top: float
    pitch_x: float
    pitch_y: float
    columns: int
    rows: int

    def point(self, x: float, y: float) -> Point:
        """The pixel that lies x and y cells from the top left corner."""
        return self.left + x * self.pitch_x, self.top + y * self.pitch_y

    @property
    def area(self) -> Area:
        left, top, right, bottom = (
            round(v, 1) for v in (*self.point(0, 0), *self.point(self.columns, self.rows))
        )
        return left, top, right, bottom

    def part(self, x: float, y: float, columns: int, rows: int) -> Grid:
        left, top = self.point(x, y)
        return replace(self, left=left, top=top, columns=columns, rows=rows)

    def grown(self, cells: int) -> Grid:
        return self.part(-cells, -cells, self.columns + 2 * cells, self.rows + 2 * cells)

    def sample(self, picture: Picture, cell: int) -> Image:
        """The grid's area at `cell` pixels a cell. It is black beyond the picture."""
        times = max(0, int(math.log2(self.pitch_x / cell)))
        step_x, step_y = self.pitch_x / cell / 2**times, self.pitch_y / cell / 2**times
        left, top = self.left / 2**times + (step_x - 1) / 2, self.top / 2**times + (step_y - 1) / 2
        return cv2.warpAffine(
            picture.halved(times),
            np.array([[step_x, 0, left], [0, step_y, top]]),
            (self.columns * cell, self.rows * cell),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_CONSTANT,
        )


def chains(near: Array) -> Array:
    """One label for all the items that a symmetric matrix links, directly or through others."""
    labels = np.arange(len(near))
    while ((lowest := np.where(near, labels, labels[:, None]).min(axis=1)) != labels).any():
        labels = lowest
    return labels


_CELL = 12
_NOISE = 1.0
"""Grey levels that mean nothing: a smooth gradient moves in steps of one."""


def lines(picture: Picture, grid: Grid) -> tuple[Array, Array]:
    """How surely, from 0 to 1, each side of each cell is drawn.

    Upright sides have shape (rows, columns + 1) and level ones (rows + 1, columns). A side counts by
    how far it stands out from the middles of its cells, so a faint line counts as much as a bold one.
    """
    image = grid.grown(1).sample(picture, _CELL)
    return _upright_lines(image), _upright_lines(cv2.transpose(image)).T


def _upright_lines(image: Image) -> Array:
    rows, columns = image.shape[0] // _CELL, image.shape[1] // _CELL
    bands = image.reshape(rows, _CELL, -1, 3)[1:-1, 3:-3].sum(axis=1, dtype=np.float32) / (_CELL - 6)
    steps = bands[:, 1:] - bands[:, :-1]

    def standing_out(sizes: Array, gather: Callable[..., Array], span: int) -> Array:
        # Step k lies between pixels k and k + 1; the shift puts each side in the middle of its group.
        groups = (
            sizes[:, _CELL // 2 - 1 : -_CELL // 2].reshape(rows - 2, columns - 1, _CELL).transpose(2, 0, 1)
        )
        before, side, after = (span * gather(part, axis=0) for part in (groups[:3], groups[4:9], groups[-2:]))
        return np.asarray((side + 0.2) / np.sqrt((before + _NOISE) * (after + _NOISE)))

    # An edge is one sharp step in any colour. A faint hairline is a few small ones that count together.
    edge = standing_out(strongest(steps), np.max, 1)
    hairline = standing_out(np.abs(steps @ np.full(3, 1 / 3, np.float32)), np.mean, 5)
    return np.asarray(np.clip(np.log(np.maximum(edge, hairline)) / math.log(3), 0, 1))
