"""Tells walls from what looks like them cell by cell: holes in a board of tiles, and plain slots."""

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.edge import FLAT
from arrowoutd.games.arrows.reading.extent import Extent
from arrowoutd.vision.picture import Array

MIDDLE = slice(5, -5)
SAME_COLOUR = 20
HINT_OF_A_SLOT = 0.25
LEAST_IN_THE_WAY = 3
"""One or two arrows may run into a true wall because they were misread."""


def find_walls(extent: Extent) -> Array:
    """Games deal only boards that can be cleared, so no true wall is in an arrow's way."""
    cells = extent.cells
    walls = (cells.kinds[..., ch.WALL] > 0.5) & extent.within() & (extent.taken == 0)
    if not (walls & extent.rays).any():
        return np.asarray(walls)
    y, x = np.nonzero(walls)
    rows, columns = walls.shape
    middles = cells.tiles((0, 0, columns, rows))[..., MIDDLE, MIDDLE, :]
    is_blank = np.ptp(np.percentile(middles[y, x], (10, 90), axis=(1, 2)), axis=0).max(axis=1) < 2 * FLAT
    may_be_none = is_blank | (cells.kinds[y, x, ch.EMPTY] > HINT_OF_A_SLOT)
    y, x = y[may_be_none], x[may_be_none]
    bare = extent.within(1) & ~walls & ~cells.unexplained & (cells.depths > 0)
    colours, ground = (np.median(some, axis=(1, 2)) for some in (middles[y, x], middles[bare]))
    in_the_way = extent.rays[y, x]
    for colour in np.unique(colours[in_the_way] // FLAT, axis=0) * FLAT + FLAT / 2:
        alike, grounds = (np.abs(others - colour).max(axis=1) < SAME_COLOUR for others in (colours, ground))
        are_bare = grounds.sum() > alike.sum()
        are_slots = in_the_way[alike].sum() >= max(LEAST_IN_THE_WAY, alike.sum() / 5)
        walls[y[alike], x[alike]] &= not (are_bare or are_slots)
    return np.asarray(walls)
