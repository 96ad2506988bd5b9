"""A mask of ink made without the networks, to catch what they overlook."""

from dataclasses import dataclass

import cv2
import numpy as np

from arrowoutd.games.arrows.channels import CELL_PIXELS
from arrowoutd.games.arrows.reading.extent import FEW_ARROWS, Extent
from arrowoutd.games.arrows.reading.paths import DIRECTIONS, Path
from arrowoutd.games.arrows.settings import Settings
from arrowoutd.schema import Cell
from arrowoutd.vision.picture import Array

RIM = 4
"""The pixels around a cell's middle, which the neighbours' heads and glow may reach."""


@dataclass(frozen=True)
class Ink:
    corner: Cell
    mask: Array
    """From `corner`: of the board and one cell around it, or of the whole picture if the arrows are few."""
    shares: Array
    """How much of each cell's middle is ink."""

    def along(self, path: Path) -> Array:
        """The head's cell with the ones behind and ahead, turned to point up. Not for diagonal heads."""
        x, y = (np.array(path.cells[0]) - self.corner - 1) * CELL_PIXELS
        around = self.mask[y : y + 3 * CELL_PIXELS, x : x + 3 * CELL_PIXELS]
        return np.rot90(around, DIRECTIONS.index(path.direction) // 2)[:, CELL_PIXELS + 1 : -CELL_PIXELS - 1]

    def specks(self, taken: Array) -> Array:
        """The cells that hold a compact mark with half the ink of an arrow's cell, or more."""
        _, _, stats, centres = cv2.connectedComponentsWithStats(self.mask)
        x, y = np.clip(
            (centres / CELL_PIXELS + self.corner).astype(int), 0, np.array(taken.shape[::-1]) - 1
        ).T
        least = 0.5 * self.shares[taken > 0].mean() * (CELL_PIXELS - 2 * RIM) ** 2
        marks = (stats[:, cv2.CC_STAT_AREA] > least) & (stats[:, 2:4].max(axis=1) < 1.5 * CELL_PIXELS)
        found = np.zeros(taken.shape, bool)
        found[y[marks], x[marks]] = True
        return found


def find_ink(extent: Extent, settings: Settings) -> Ink:
    """Ink is an edge nearly as strong as those of this picture's arrows, so no colour is assumed."""
    rows, columns = extent.hidden.shape
    left, top, right, bottom = (0, 0, columns, rows) if len(extent.paths) < FEW_ARROWS else extent.box
    image = extent.cells.pixels((left - 1, top - 1, right + 1, bottom + 1))
    edges = cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    blue, green, red = cv2.split(edges)
    strength = cv2.max(cv2.max(blue, green), red)
    centres = (slice(CELL_PIXELS * 3 // 2, -CELL_PIXELS, CELL_PIXELS),) * 2
    strongest = cv2.dilate(strength, np.ones((CELL_PIXELS, CELL_PIXELS), np.uint8))[centres]
    contrast = float(np.median(strongest[extent.taken[top:bottom, left:right] > 0]))
    mask = cv2.threshold(strength, settings.ink_contrast * contrast, 255, cv2.THRESH_BINARY)[1]
    if settings.min_saturation or settings.min_value:
        floors = np.array([0, settings.min_saturation, settings.min_value])
        mask = cv2.min(mask, cv2.inRange(cv2.cvtColor(image, cv2.COLOR_BGR2HSV), floors, np.full(3, 255)))
    shares = np.zeros(extent.hidden.shape)
    shares[top:bottom, left:right] = cv2.blur(mask, (CELL_PIXELS - 2 * RIM,) * 2)[centres] / 255
    return Ink((left - 1, top - 1), mask, shares)
