"""Follows long straight bodies. The cell network sees too little of one to tell it from a border."""

from dataclasses import replace

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.extent import SIDES, playfield_of
from arrowoutd.schema import Cell, Point

SURE = 5.0
MOST_CHANGE = 0.2
"""How much a line may vary along a cell, against its contrast."""


def with_runs_followed(cells: Cells) -> Cells:
    """A plain line that a sure body runs into is that body's, for as far as it goes on unchanged."""
    logits = cells.logits.copy()
    links, is_sure = logits[..., ch.LINKS], cells.arrow > 0.99
    rows, columns = is_sure.shape
    # Progress bars are long lines too.
    is_sure &= playfield_of(cells)
    for way, side in enumerate(SIDES):
        (dx, dy), along, across = STEP[side], [way, way - 2], [way - 1, way - 3]
        weakest = links[..., along].min(axis=2)
        is_line = (
            (weakest > -SURE) & (links[..., across].max(axis=2) < -SURE) & (logits[..., ch.HEAD] < -SURE)
        )
        is_open = is_line & ~(is_sure & (weakest > SURE / 2))
        entered = np.roll(is_sure & (links[..., way] > SURE / 2), (dy, dx), (0, 1))
        for y, x in np.argwhere(is_open & entered).tolist():
            while 0 <= x < columns and 0 <= y < rows and is_open[y, x] and _is_plain(cells, (x, y), (dx, dy)):
                logits[y, x, ch.ARROW] = logits[y, x, ch.KIND].max() + SURE
                links[y, x, way - 2] = max(links[y, x, way - 2], SURE + 1)
                is_open[y, x] = False
                # A long tail fills its cell too, but stops at the next.
                if not _is_plain(cells, (x + dx / 3, y + dy / 3), (dx, dy)):
                    break
                links[y, x, way] = max(links[y, x, way], SURE + 1)
                x, y = x + dx, y + dy
    return replace(cells, logits=logits)


def _is_plain(cells: Cells, place: Point, step: Cell) -> bool:
    """Whether a line runs through the place for a cell's length, and is the same all the way."""
    image = cells.close_up(place, ch.CELL_PIXELS, ch.CELL_PIXELS).astype(np.float32)
    image = image if step[0] else image.swapaxes(0, 1)
    profile, middle = np.median(image, axis=1, keepdims=True), slice(5, -5)
    contrast = np.abs(profile[middle] - np.median(profile[[0, 1, -2, -1]], axis=0)).max()
    return bool(np.abs(image - profile)[middle].max(axis=2).mean(axis=0).max() < MOST_CHANGE * contrast)
