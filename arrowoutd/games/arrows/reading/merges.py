"""The checks for two arrows that touch and were read as one."""

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.doubt import RETAKE, Doubt
from arrowoutd.games.arrows.reading.extent import UNLIKE, Extent
from arrowoutd.games.arrows.reading.paths import DIRECTIONS, Path

HINT_OF_A_HEAD = -9
SAME_INK = UNLIKE / 2
NEARLY_A_HEAD, LOOSE = -2, 3.5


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


def second_heads(extent: Extent) -> Doubt:
    """Where two arrows have one colour, only a hint of a head shows where the second begins."""
    spots, heads = np.zeros_like(extent.hidden), extent.cells.logits[..., ch.HEAD]
    has_turned_heads = any(path.sort == 2 for path in extent.sure)
    for path in (path for path in extent.clear if len(path.cells) > 2):
        x, y = np.array(path.cells[1:-1]).T
        spots[y, x] = heads[y, x] > NEARLY_A_HEAD
        spots[y[0], x[0]] |= has_turned_heads and _hangs_on_a_corner(extent.cells, path)
    return Doubt("arrow_unclear", "What was read as one arrow may have a second head", RETAKE, spots)


def _hangs_on_a_corner(cells: Cells, path: Path) -> bool:
    """A turned head whose tip touches a one-cell arrow passes for a corner that is weakly joined to it."""
    head, neck, behind = path.cells[:3]
    if path.sort != 0 or head[0] == behind[0] or head[1] == behind[1]:
        return False
    link = cells.logits[head[::-1]][ch.LINKS][DIRECTIONS.index(path.direction) // 2 - 2]
    return bool(link < LOOSE and cells.logits[neck[::-1]][ch.HEAD] > HINT_OF_A_HEAD)
