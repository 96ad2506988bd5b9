"""Corrects a lattice by what the cell network reads on it."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP
from arrowoutd.games.arrows.reading.cells import MOST_DRIFT, Cells, read_cells, read_window
from arrowoutd.games.arrows.reading.close import look_closely
from arrowoutd.games.arrows.reading.extent import FEW_ARROWS, LAST_ARROWS, SURE, Extent
from arrowoutd.games.arrows.reading.interface import find_extent
from arrowoutd.games.arrows.reading.likeness import spread
from arrowoutd.games.arrows.reading.recognise import is_a_board
from arrowoutd.vision.lattice import Lattice
from arrowoutd.vision.net import sigmoid

MOST_CORRECTIONS = 3
FEW_CELLS = 60
"""A board with fewer filled cells says little of its pitch, and costs little to read again."""
VAST = 2000
"""So many filled cells outweigh any toolbar, and give the lattice before the arrows are traced."""
NUDGE = 0.16
"""Pitches by which each trial of another pitch moves the board's outermost cells."""
MOST_NUDGES = 3
NEARLY_ALL = 0.85
SLIGHT_UNEASE, FIRST_GAIN = 0.15, 0.7


def on_its_own_lattice(cells: Cells) -> Extent:
    """The board, read again for as long as its arrows say that the lattice is off."""
    extent = _corrected(cells)
    # At a half or a third of the pitch the arrows are the same, but a cut or a cover seems further away.
    if lattice := _coarser_lattice(extent):
        coarser = _corrected(read_cells(cells.picture, lattice))
        heads = extent.cells.lattice.pixels(np.array([path.cells[0] for path in extent.sure]))
        x, y = coarser.cells.nearest(heads)
        # A few arrows may keep to such lines by chance, and then they read less well there.
        places = set(zip(x.tolist(), y.tolist(), strict=True))
        # A further snake that reads badly may be under a hand, and is no sign of that.
        margins = (p.margin for p in coarser.paths if len(p.cells) == 1 or not places.isdisjoint(p.cells))
        is_chance = len(heads) < FEW_ARROWS and min(margins, default=0) < min(extent.least_margin, 2 * SURE)
        if coarser.clear and coarser.taken[y, x].mean() > NEARLY_ALL and not is_chance:
            extent = coarser
    if extent.taken.sum() < FEW_CELLS and is_a_board(extent) and (lattice := _easier_pitch(extent)):
        easier = _corrected(read_cells(cells.picture, lattice))
        # A pitch may be easier only because the outer arrows have slipped off it.
        return easier if len(easier.clear) >= len(extent.clear) else extent
    return extent


def _corrected(cells: Cells) -> Extent:
    if np.count_nonzero(cells.arrow > 0.9) > VAST:
        better, drift = cells.better_lattice()
        cells = read_cells(cells.picture, better) if drift > MOST_DRIFT else cells
    for corrections in range(MOST_CORRECTIONS + 1):
        extent = find_extent(look_closely(cells))
        better, drift = cells.better_lattice(extent.taken)
        if drift <= MOST_DRIFT * (0.6 if extent.taken.sum() < FEW_CELLS else 1):
            return replace(extent, cells=replace(extent.cells, lattice=better))
        if corrections == MOST_CORRECTIONS or (corrections and not is_a_board(extent)):
            break
        cells = read_cells(cells.picture, better)
    return extent


def _coarser_lattice(extent: Extent) -> Lattice | None:
    """Every second or third line, if the sure arrows keep to those."""
    arrows = spread(extent.sure)
    lines: tuple[list[int], list[int]] = ([], [])
    for path in arrows:
        head = path.cells[0]
        # A head or a tail may reach along its line, so only the place across that tells.
        for one, other in pairwise([np.add(head, STEP[path.direction]), *path.cells]):
            for axis in (0, 1):
                if one[axis] == other[axis] or (other == head and len(path.direction) == 2):
                    lines[axis].append(other[axis])
    if len(arrows) < LAST_ARROWS or not all(lines) or sum(len(set(some)) for some in lines) < 3:
        return None
    first = [some[0] for some in lines]
    heads = np.array([path.cells[0] for path in extent.sure]) - first
    for times in (3, 2):
        # At a third of the pitch a head may lie a cell further on. Halfway, it belongs to neither cell.
        are_on_it = (heads % times == 0).sum(axis=1) >= (1 if times == 3 else 2)
        if are_on_it.all() and all(np.ptp(np.mod(some, times)) == 0 for some in lines):
            lattice = extent.cells.lattice.from_cell(*first)
            return Lattice(lattice.origin, (times * lattice.pitch[0], times * lattice.pitch[1]))
    return None


def _easier_pitch(extent: Extent) -> Lattice | None:
    """The network understates large offsets, so nearby pitches are tried for a surer reading."""
    left, top, right, bottom = extent.box
    size, lattice = np.array([right - left + 2, bottom - top + 2]), extent.cells.lattice
    middle = lattice.pixels(((left + right - 1) / 2, (top + bottom - 1) / 2))
    step = NUDGE / max(2, (size.max() - 3) / 2)

    def read_at(nudges: int) -> Cells:
        pitch = lattice.mean_pitch * (1 + nudges * step)
        x, y = (middle - pitch * (size - 1) / 2).tolist()
        return read_window(extent.cells.picture, Lattice((x, y), (pitch, pitch)), *size.tolist())

    box = extent.cells.logits[top:bottom, left:right]
    least, best = unease_of(replace(extent.cells, logits=box)), None
    for way in (-1, 1):
        for nudges in range(1, MOST_NUDGES + 1):
            if least < SLIGHT_UNEASE:
                return best
            tried = read_at(way * nudges)
            unease = unease_of(replace(tried, logits=tried.logits[1:-1, 1:-1]))
            if unease > least * (1 if best else FIRST_GAIN):
                break
            least, best = unease, tried.lattice
        if best:
            break
    return best


def unease_of(cells: Cells) -> float:
    """About how many of the network's answers are wrong, or name something foreign."""
    kinds = 1 - cells.kinds[..., [ch.EMPTY, ch.ARROW, ch.WALL]].max(axis=2)
    parts = sigmoid(-np.abs(cells.logits[..., [*range(ch.LINKS.start, ch.LINKS.stop), ch.HEAD]])).sum(axis=2)
    return float((kinds + parts * cells.arrow).sum())
