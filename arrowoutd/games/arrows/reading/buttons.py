"""The check for buttons that bear an arrow, lie on the lattice and were read as part of the board."""

import numpy as np

from arrowoutd.games.arrows.reading.doubt import RETAKE, Doubt
from arrowoutd.games.arrows.reading.extent import FEW_ARROWS, LAST_ARROWS, Extent
from arrowoutd.games.arrows.reading.likeness import least_unlikeness, spread, unlikeness, unlikeness_of_heads
from arrowoutd.games.arrows.reading.recognise import MOST_UNLIKE
from arrowoutd.vision.picture import Array

MOST_BUTTONS = 4


def outsiders(extent: Extent) -> Doubt:
    """A button shares its row or column with no arrow."""
    taken = extent.taken > 0
    spots = _among_glyphs(extent) if extent.is_of_single_cells else _among_snakes(extent)
    # In a toolbar and apart from the board, even the arrows' twin may be one.
    apart = np.convolve(taken.sum(axis=1), [1, 1, 1], "same") == 1
    spots |= taken & ~extent.playfield & apart[:, None] & (len(extent.paths) > 1)
    return Doubt("arrow_unclear", "An arrow at the board's edge may be a button", RETAKE, spots)


def _among_glyphs(extent: Extent) -> Array:
    if len(extent.clear) < FEW_ARROWS:
        return np.zeros_like(extent.hidden)
    spots = _outermost(extent, 1)
    known = spread([path for path in extent.clear if not spots[path.cells[0][::-1]]])
    for path in [path for path in extent.paths if spots[path.cells[0][::-1]]]:
        peers = [other.cells[0] for other in known if other.sort == path.sort and path.headed]
        # Late in a game, many arrows are alone in their line, and so may the hinted one be.
        may_be_hinted = extent.is_sparse and extent.playfield[path.cells[0][1], 0]
        compare = unlikeness_of_heads if may_be_hinted else unlikeness
        unlike = compare(extent.cells, path.cells, peers, 2).min() if peers else 0
        spots[path.cells[0][::-1]] = unlike > MOST_UNLIKE
    return spots


def _among_snakes(extent: Extent) -> Array:
    """A one-cell arrow that stands apart needs a twin among the other one-cell arrows."""
    spots, apart = np.zeros_like(extent.hidden), _outermost(extent, 0)
    singles = [path for path in extent.clear if len(path.cells) == 1]
    for path in (path for path in singles if apart[path.cells[0][::-1]]):
        if others := [other for other in singles if other is not path]:
            unlike = least_unlikeness(extent.cells, path.cells, spread([p.cells[0] for p in others]), 2)[0]
            # Turned by 45 degrees, a twin matches less well.
            has_peers = any(other.sort == path.sort for other in others)
            spots[path.cells[0][::-1]] = unlike > MOST_UNLIKE * (1 if has_peers else 3)
        else:
            spots[path.cells[0][::-1]] = len(extent.clear) > LAST_ARROWS + 1
    return spots


def _outermost(extent: Extent, most_adjoining: int) -> Array:
    """The cells of each outer line that holds few: more if a bare line parts them from the board."""
    spots, (left, top, right, bottom) = np.zeros_like(extent.hidden), extent.box
    for turns in range(4):
        lines, marks = (np.rot90(mask[top:bottom, left:right], turns) for mask in (extent.taken > 0, spots))
        marks[0] |= lines[0] & (lines[0].sum() <= (most_adjoining if lines[1:2].any() else MOST_BUTTONS))
    return spots
