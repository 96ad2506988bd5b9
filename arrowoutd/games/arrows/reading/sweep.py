"""The last resort for a sparse board: every pitch is tried, with one sure head kept on the lattice."""

from collections.abc import Iterator

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import Cells, read_window
from arrowoutd.games.arrows.reading.extent import Extent
from arrowoutd.games.arrows.reading.fit import unease_of
from arrowoutd.vision.cores import side_by_side
from arrowoutd.vision.lattice import Lattice
from arrowoutd.vision.net import sigmoid

FINEST, COARSEST = 0.3, 2.2
"""Of the pitch that was read."""
STRIDE = 0.3
"""Pitches by which the furthest thing moves from one trial to the next."""
MOST_THINGS, MOST_CELLS = 40, 12_000
MOST_UNEASE = 0.2
"""For each head."""


def swept_lattices(extent: Extent) -> Iterator[Lattice]:
    """The one on which the arrows and the things around them read best, if they read well."""
    cells = extent.cells
    things = np.argwhere((extent.taken > 0) | (extent.unread & extent.playfield))[:, ::-1]
    if len(things) > MOST_THINGS:
        return
    x, y = max(extent.clear, key=lambda path: path.margin).cells[0]
    anchor = cells.lattice.pixels(np.add((x, y), cells.logits[y, x, ch.OFFSET]))
    corners = cells.lattice.pixels(np.array([things.min(axis=0) - 0.5, things.max(axis=0) + 0.5]))
    pitch, budget, windows = COARSEST * cells.lattice.mean_pitch, MOST_CELLS, []
    while pitch > FINEST * cells.lattice.mean_pitch and budget > 0:
        lattice = Lattice(tuple(anchor.tolist()), (pitch, pitch))
        first, last = lattice.cells(corners).round().astype(int)
        columns, rows = (last - first + 3).tolist()
        windows.append((lattice.from_cell(*(first - 1)), columns, rows))
        budget -= columns * rows
        pitch /= 1 + min(0.08, STRIDE * pitch / np.abs(corners - anchor).max())
    read = side_by_side(lambda window: read_window(cells.picture, *window), windows)
    best = max(read, key=lambda window: _heads_in(window) - unease_of(window))
    # Of so many pitches, some false one will nearly fit.
    if unease_of(best) < MOST_UNEASE * _heads_in(best):
        yield best.better_lattice()[0]  # the head's centre shows better at the right pitch


def _heads_in(cells: Cells) -> float:
    return float((cells.arrow * sigmoid(cells.logits[..., ch.HEAD])).sum())
