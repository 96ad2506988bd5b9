"""One side of the board, and what the picture shows just beyond it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP, Side
from arrowoutd.games.arrows.reading.extent import Extent
from arrowoutd.vision.picture import Array

FLAT = 12
"""Levels of 255 within which a cell counts as blank."""
NEAR_EDGE = 1.3
"""Within this many pitches it is the screen that cuts a board, and not a bar."""
OUTLINE = 3
"""The most pixels of a window's border."""


@dataclass(frozen=True)
class Edge:
    whole: Extent
    side: Side

    @cached_property
    def axis(self) -> int:
        return int(self.side in "NS")

    @property
    def outward(self) -> int:
        return STEP[self.side][self.axis]

    @cached_property
    def line(self) -> int:
        """The board's outermost row or column."""
        return self.whole.box[self.axis + 2] - 1 if self.outward > 0 else self.whole.box[self.axis]

    @cached_property
    def depth(self) -> float:
        """From that line to the picture's edge, in pitches."""
        lattice, size = self.whole.cells.lattice, self.whole.cells.picture.pixels.shape[1 - self.axis]
        at = lattice.origin[self.axis] + self.line * lattice.pitch[self.axis] + 0.5
        return float((size - at if self.outward > 0 else at) / lattice.pitch[self.axis])

    @property
    def span(self) -> slice:
        """The board's rows or columns along this side."""
        return slice(self.whole.box[1 - self.axis], self.whole.box[3 - self.axis])

    @cached_property
    def alongside(self) -> Array:
        """The pixel rows or columns of that span."""
        cells, along = self.whole.cells, 1 - self.axis
        ends = cells.lattice.pixels(np.reshape(self.whole.box, (2, 2)) - [[0.3], [0.7]])[:, along]
        first, last = np.clip(ends, 0, cells.picture.pixels.shape[self.axis] - 1).astype(int).tolist()
        return np.arange(first, last + 1)

    @cached_property
    def rim(self) -> Array:
        """The picture's outermost pixels there, or those just inside a window's outline."""
        pixels, axis = self.whole.cells.picture.pixels, 1 - self.axis
        outer, inner = (pixels.take(~k if self.outward > 0 else k, axis) for k in (0, OUTLINE))
        is_outlined = np.ptp(outer, axis=0).max() < FLAT < np.median(cv2.absdiff(outer, inner).max(axis=1))
        return np.asarray((inner if is_outlined else outer)[self.alongside])

    @cached_property
    def tint(self) -> Array:
        """How the rim's colour differs from that of the picture's whole edge."""
        whole_edge = self.whole.cells.picture.pixels.take(-(self.outward > 0), 1 - self.axis)
        return np.asarray(np.median(self.rim, axis=0) - np.median(whole_edge, axis=0))

    @cached_property
    def strip(self) -> Array:
        """The outermost line and the next two, with this side at the bottom."""
        return np.concatenate(
            [self.whole.cells.line_facing_down(self.whole.box, self.side, k) for k in range(3)]
        )

    @cached_property
    def colours(self) -> Array:
        """Of each pixel row from a little past the outermost line."""
        return np.asarray(np.median(self.strip[ch.CELL_PIXELS * 5 // 4 :], axis=1))

    @cached_property
    def borders(self) -> Array:
        """How many pitches beyond the outermost line's middle an edge runs along the whole side."""
        steps = cv2.absdiff(self.strip[1:], self.strip[:-1]).max(axis=2)
        on_screen = np.arange(len(steps)) + 3 < (self.depth + 0.5) * ch.CELL_PIXELS
        rows = ((steps > FLAT / 2).mean(axis=1) > 0.75) & on_screen
        return np.asarray((np.flatnonzero(rows) + 1) / ch.CELL_PIXELS - 0.5)

    @cached_property
    def outer_cells(self) -> Array:
        """Pictures of some arrows' cells from the outermost three lines, as `cells_of` gives them."""
        taken = self.whole.taken
        lines = range(self.line, self.line - 3 * self.outward, -self.outward)
        known = np.concatenate(
            [
                self.cells_of(k)[taken.take(k, 1 - self.axis)[self.span] > 0]
                for k in lines
                if 0 <= k < taken.shape[1 - self.axis]
            ]
        )
        return known[:: 1 + len(known) // 48]

    @cached_property
    def lanes_of_tips(self) -> list[int]:
        """Where, along the outermost line, a head points straight out."""
        if self.whole.is_of_single_cells:  # they keep within their cells
            return []
        heads = (path.cells[0] for path in self.whole.sure if path.direction == self.side)
        return [head[1 - self.axis] for head in heads if head[self.axis] == self.line]

    def cells_of(self, line: int) -> Array:
        """The pictures of one line's cells, mirrored so that this side is at the bottom of each."""
        image = self.whole.cells.line_facing_down(
            self.whole.box, self.side, (line - self.line) * self.outward
        )
        return image.reshape(ch.CELL_PIXELS, -1, ch.CELL_PIXELS, 3).swapaxes(0, 1).astype(np.float32)
