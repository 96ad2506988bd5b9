"""The check for two arrows that touch and were read as one."""

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.doubt import RETAKE, Doubt
from arrowoutd.games.arrows.reading.extent import UNLIKE, Extent

HINT_OF_A_HEAD = -8
SAME_INK = UNLIKE / 2


def two_in_one(extent: Extent) -> Doubt:
    """A tip that touches a one-cell arrow passes for its neck. Each still has its own colour."""
    cells, spots = extent.cells, np.zeros_like(extent.hidden)
    heads, tails = (cells.colours(np.array([path.cells[k] for path in extent.clear])) for k in (0, -1))
    changes = np.linalg.norm(heads - tails, axis=1)
    for k in np.flatnonzero(changes > 2 * UNLIKE):
        path = extent.clear[k]
        if cells.logits[path.cells[1][::-1]][ch.HEAD] <= HINT_OF_A_HEAD:
            continue
        as_varied = heads[changes > 0.8 * changes[k]]
        is_the_skins_way = (np.linalg.norm(as_varied - heads[k], axis=1) < UNLIKE).sum() > 1
        neck = cells.colours(np.array([path.cells[1]]))[0]
        # A thin line may miss the middle of its cell, so both must be colours that whole arrows have.
        gaps = np.linalg.norm(heads[changes < SAME_INK, None] - [heads[k], neck], axis=2)
        are_inks = (gaps < UNLIKE).sum(axis=0).min() >= 2
        is_one_body = np.linalg.norm(neck - tails[k]) < 0.6 * changes[k]
        spots[path.cells[0][::-1]] = are_inks and is_one_body and not is_the_skins_way
    return Doubt("arrow_unclear", "What was read as one arrow has two colours, and may be two", RETAKE, spots)
