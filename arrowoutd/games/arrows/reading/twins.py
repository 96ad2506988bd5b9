"""What the picture's own sure arrows say of the doubtful cells."""

from dataclasses import replace
from itertools import compress

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.close import possible_ends
from arrowoutd.games.arrows.reading.extent import CLEAR, FEW_ARROWS, LAST_ARROWS, Extent
from arrowoutd.games.arrows.reading.likeness import by_sort, unlikeness, unlikeness_of_heads
from arrowoutd.vision.picture import Array

TWINS, UNRELATED = 0.03, 0.17
VOUCH = 1.6
"""The evidence for each factor of e by which a cell is less unlike an arrow than UNRELATED."""
MODEL_MARGIN = 6.0
"""The margin from which an arrow vouches for its copies, whichever way up they are."""
PLAIN_HEAD = 5.0
MOST_ASKED = 60


def with_twins_vouching(extent: Extent, cells: Cells, only: Array) -> Cells:
    """An end marked in `only` is likelier an arrow if a sure one looks the same, or one that is turned."""
    y, x = np.nonzero(possible_ends(cells) & only & (cells.arrow < 0.999))
    if not len(y):
        return cells
    models, asked = by_sort(extent.clear), list(zip(x.tolist(), y.tolist(), strict=True))
    known = [path.cells[0] for path in models]
    is_sure = np.array([path.margin >= MODEL_MARGIN for path in models])
    play = 2 if len(extent.paths) < FEW_ARROWS else 1  # a few arrows place the lattice only roughly
    each_way = unlikeness_of_heads(cells, asked, known, play)
    # Icons and digits come in copies too, but all one way up.
    is_turned = each_way[:, 0] > 2 * np.maximum(each_way.min(axis=1), TWINS)
    counts = (is_sure | is_turned) & (np.array(asked)[:, None] != known).any(axis=2)
    unlike = np.where(counts, each_way.min(axis=1), 1).min(axis=1)
    logits = cells.logits.copy()
    # A diagonal arrow may be the only one, and is easily taken for a mirror.
    is_diagonal = (logits[y, x, ch.DIRECTION].argmax(axis=1) % 2 == 1) & (logits[y, x, ch.HEAD] > PLAIN_HEAD)
    if is_diagonal.any():
        slanted = unlikeness(cells, np.array(asked)[is_diagonal].tolist(), known, 4, slant=True).min(axis=1)
        unlike[is_diagonal] = np.minimum(unlike[is_diagonal], np.where(is_sure, slanted, 1).min(axis=1))
    # Among snakes, a deflector may bear the arrows' own shape, so a twin confirms more than it overturns.
    are_copies = counts & (unlikeness(cells, asked, known, play).min(axis=1) < 2 * TWINS)
    has_a_copy = (are_copies & is_sure & [len(path.cells) == 1 for path in models]).any(axis=1)
    is_tiled = extent.is_of_single_cells and len(extent.sure) >= 2 * FEW_ARROWS
    is_likely = (cells.arrow[y, x] > 0.8) | (is_tiled & extent.within()[y, x])
    weight = VOUCH * np.where(is_likely | (has_a_copy & extent.playfield[y, 0]), 2, 1)
    logits[y, x, ch.ARROW] += weight * np.log(UNRELATED / unlike.clip(TWINS, UNRELATED))
    return replace(cells, logits=logits)


def doubt_heads_without_twins(extent: Extent, only: Array) -> None:
    """A second look may settle on a tail's end or a neighbour's tip. Neither is drawn like a head."""
    snakes = [path for path in extent.clear if len(path.cells) > 1]
    models = by_sort([path for path in snakes if not only[path.cells[0][::-1]]])
    for sort in {path.sort for path in models}:
        known = [path.cells[0] for path in models if path.sort == sort]
        asked = [path for path in snakes if path.sort == sort and only[path.cells[0][::-1]]][:MOST_ASKED]
        if asked and len(known) >= LAST_ARROWS:
            unlike = unlikeness_of_heads(extent.cells, [path.cells[0] for path in asked], known, 2)
            for path in compress(asked, unlike.min(axis=(1, 2)) > UNRELATED):
                path.lower(CLEAR + 0.1, "where its one head is")
