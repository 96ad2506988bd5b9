"""What the picture's own sure arrows, slots and walls say of the doubtful cells."""

from dataclasses import replace

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.close import possible_ends
from arrowoutd.games.arrows.reading.extent import Extent
from arrowoutd.games.arrows.reading.likeness import TURNED, spread, unlikeness
from arrowoutd.games.arrows.reading.paths import DIRECTIONS, Path
from arrowoutd.vision.picture import Array

LIKE_AND_UNLIKE = (0.03, 0.35)
TWIN, TWIN_WAY = 1.6, 2.0
"""The evidence for each factor of e by which an end is more like one kind of end than another."""
MODEL_MARGIN = 6.0
"""The margin from which an arrow may serve as a model for the others."""
SAME = 0.15
"""The most that copies differ by, as a share of the variance within one."""
LEAST_COPIES, MOST_POOLED = 3, 100


def compare_with(cells: Cells, clear: list[Path], only: Array) -> Cells:
    """Adds what the picture's own clear heads and tails say of the ends marked in `only`."""
    y, x = np.nonzero(possible_ends(cells) & only)
    clear = [path for path in clear if not only[path.cells[0][::-1]]] or clear
    least = max(MODEL_MARGIN, float(np.median([path.margin for path in clear])))
    sure = [path for path in clear if path.margin >= least]
    if not len(y) or len(sure) < 2:
        return cells
    heads = spread(sure)
    # Among snakes, one-cell arrows are few and never the surest.
    heads += [path for path in clear if len(path.cells) == 1 and MODEL_MARGIN <= path.margin < least][:8]
    known, asked = [path.cells[0] for path in heads], list(zip(x.tolist(), y.tolist(), strict=True))
    is_itself = (np.array(asked)[:, None] == known).all(axis=2)
    unlike = np.where(is_itself, 1, unlikeness(cells, asked, known).min(axis=1))
    head, worst = np.log(unlike.min(axis=1).clip(*LIKE_AND_UNLIKE)), np.log(LIKE_AND_UNLIKE[1])
    logits = cells.logits.copy()
    # A deflector may bear the arrows' own shape, so a twin confirms far more than it overturns.
    logits[y, x, ch.ARROW] += (
        np.where(cells.arrow[y, x] > 0.8, 2, 1) * TWIN * np.maximum(worst - 0.7 - head, 0)
    )
    return replace(cells, logits=logits)


def with_furniture_pooled(extent: Extent, only: Array) -> Cells:
    """Slots and walls come in numbers, all drawn the same, so a doubtful one is what its copies are."""
    cells, free = extent.cells, extent.within() & (extent.taken == 0)
    asked = np.argwhere(free & only & (cells.kinds[..., [ch.EMPTY, ch.WALL]].max(axis=2) < 0.99))
    if not 0 < len(asked) <= MOST_POOLED:
        return cells
    left, top, right, bottom = extent.box
    tiles = cells.pixels(extent.box).reshape(bottom - top, ch.CELL_PIXELS, right - left, ch.CELL_PIXELS, 3)
    tiles = tiles[:, 1:-1, :, 1:-1].swapaxes(1, 2)
    others, kinds = tiles[free[top:bottom, left:right]].astype(np.float32), np.log(cells.kinds[free] + 1e-4)
    logits = cells.logits.copy()
    for y, x in asked.tolist():
        own = tiles[y - top, x - left]
        copies = np.square(others - own).mean(axis=(1, 2, 3)) < SAME * own.var(axis=(0, 1)).mean()
        if copies.sum() >= LEAST_COPIES:
            logits[y, x, ch.KIND] = kinds[copies].mean(axis=0)
    return replace(cells, logits=logits)
