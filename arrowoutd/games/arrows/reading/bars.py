"""The signs that a board goes on under a toolbar."""

from collections.abc import Sequence

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.edge import FLAT, NEAR_EDGE, Edge
from arrowoutd.games.arrows.reading.extent import FEW_ARROWS, TOOLBARS, UNLIKE
from arrowoutd.vision.net import sigmoid
from arrowoutd.vision.picture import Array

HINT_OF_A_BAR, LIKELY_A_BAR, SURELY_A_BAR = 0.015, 0.6, 0.92
DEEPEST_BAR, LOWEST_TOP = 0.4, 0.38
"""Of the screen's height."""


def chance_of_a_bar(edge: Edge, beyond: int) -> float:
    """That the board goes on under a bar, so many lines past its outermost."""
    logits = edge.whole.cells.logits[..., ch.UNDER_BAR].take(edge.line + beyond * edge.outward, 1 - edge.axis)
    return float(sigmoid(logits[edge.span]).mean())


def meets_a_bar(edge: Edge, edges: Sequence[Edge], other_cuts: int) -> bool:
    """To the network, a bar that begins right at a line of single cells looks like a card's edge."""
    if not edge.whole.is_of_single_cells:
        return chance_of_a_bar(edge, 1) > LIKELY_A_BAR / 2 and _has_stumps(edge)
    if _is_dragged_down(edge, edges[0]) or _has_stumps(edge) or _has_halves(edge):
        return True
    span = edge.span
    if edge.depth < NEAR_EDGE or span.stop - span.start < 3:
        return False
    beyond = edge.whole.cells.foreign.take(edge.line + edge.outward, 1 - edge.axis)
    # Buttons often lie next to a whole board, but one that runs off another side is zoomed in.
    if other_cuts and (beyond[span] > 0.5).mean() > (0.3 if other_cuts == 1 else 0):
        return True
    own = edge.borders[(edge.borders > 0.15) & (edge.borders < 0.72)]
    has_signs = beyond[max(span.start - 1, 0) : span.stop + 1].max() > 0.4
    if not len(own) or not (has_signs or chance_of_a_bar(edge, 1) > HINT_OF_A_BAR):
        return False
    others = [other for other in edges if other is not edge]
    return _has_its_own_colour(edge, others) or (bool(has_signs) and _has_its_own_border(edge, own, others))


def _is_dragged_down(edge: Edge, top: Edge) -> bool:
    """Games seldom deal a board that leaves the upper screen empty and reaches down to its buttons."""
    whole, height = edge.whole, edge.whole.cells.picture.height / edge.whole.cells.lattice.pitch[1]
    if edge.side != "S" or len(whole.paths) < FEW_ARROWS or top.depth < LOWEST_TOP * height:
        return False
    is_at_the_buttons = whole.foreign[edge.line + 1 : edge.line + 3, edge.span].any()
    return bool(is_at_the_buttons and edge.depth - 1 < (1 - TOOLBARS[1]) * height)


def _has_halves(edge: Edge) -> bool:
    """Whether the network sees a bar where the next line holds something. A shaped board has few there."""
    cells, line = edge.whole.cells, edge.line + edge.outward
    things, logits = (
        plane.take(line, 1 - edge.axis)[edge.span]
        for plane in (edge.whole.unread, cells.logits[..., ch.UNDER_BAR])
    )
    return bool((sigmoid(logits[things]) > LIKELY_A_BAR).sum() >= 3)


def _has_stumps(edge: Edge) -> bool:
    """Whether strong marks in some cells of the next line end at a border that runs through it."""
    through = edge.borders[(edge.borders > 0.7) & (edge.borders < 1.35)]
    if not len(through):
        return False
    row = round((through[0] + 0.5) * ch.CELL_PIXELS)
    before, after = edge.strip[row - 2].astype(np.float32), edge.strip[row + 3].astype(np.float32)
    grounds = np.median([before, after], axis=1, keepdims=True)
    # A card's round corner shows the colour from beyond the border.
    ink = np.abs(before - grounds).max(axis=2).min(axis=0)
    goes_on = np.abs(after - grounds[1]).max(axis=1) > ink / 2
    usual = edge.whole.cells.contrast([path.cells[0] for path in edge.whole.paths[:12]])
    stumps = ((ink > 0.4 * usual) & ~goes_on).reshape(-1, ch.CELL_PIXELS)[:, 3:-3].any(axis=1)
    stumps[np.array(edge.lanes_of_tips, int) - edge.span.start] = False  # a tip may touch a card's border
    return bool(2 <= stumps.sum() < len(stumps))


def meets_a_panel(edge: Edge, edges: Sequence[Edge]) -> bool:
    """A pop-up with words on it may hide whole rows and cut no arrow."""
    whole, rows = edge.whole, len(edge.whole.hidden)
    if edge.axis == 0 or not 0.3 < (edge.line + edge.outward) / rows < 0.7:
        return False
    beyond = (whole.foreign & whole.playfield)[edge.line :: edge.outward][1:6, edge.span]
    if beyond.sum() < 2 or not ((edge.borders > 0.15) & (edge.borders < 1.3)).any():
        return False
    others = [other for other in edges if other is not edge]
    # Games leave a gap before a caption's panel, so one that touches the cells needs less of a colour.
    touches = ((edge.borders > 0.15) & (edge.borders < 0.55)).any()
    return _has_its_own_colour(edge, others, 1.5) or bool(
        touches and _has_its_own_colour(edge, others, least=FLAT / 2)
    )


def _has_its_own_colour(
    edge: Edge, others: Sequence[Edge], beyond: float = 0.75, least: float = UNLIKE / 2
) -> bool:
    """A card's surroundings would show on another side too, and bare ground between the cells."""
    between = np.median(edge.strip[0, :: ch.CELL_PIXELS], axis=0)
    around = np.vstack([between, *(other.colours for other in others)])
    own = edge.colours[round((beyond - 0.75) * ch.CELL_PIXELS) :][: ch.CELL_PIXELS // 2, None]
    return bool(np.linalg.norm(around - own, axis=2).min() > least)


def _has_its_own_border(edge: Edge, own: Array, others: Sequence[Edge]) -> bool:
    """A card or a ruling has such a border on another side too, whole cells further out at most."""
    inner = edge.whole.cells.line_facing_down(edge.whole.box, edge.side, -1)
    steps = (cv2.absdiff(inner[1:], inner[:-1]).max(axis=2) > FLAT / 2).mean(axis=1)
    of_tiles = (np.flatnonzero(steps > 0.6) + 1) / ch.CELL_PIXELS - 0.5
    nearest = [other.borders[other.borders > 0.25][:2] for other in others]
    apart = own[:, None] - np.concatenate(
        [-edge.borders[edge.borders < 0], of_tiles[of_tiles > 0.15], *nearest]
    )
    return not (np.abs(apart - apart.round()) < 0.1).any()


def has_slivers(edge: Edge) -> bool:
    """Whether the next line's cells begin just as the board's own do, the rest being under a bar."""
    beyond = edge.cells_of(edge.line + edge.outward)
    if np.ptp(beyond[:, 1:7, :, 1], axis=(1, 2)).max() < FLAT:
        return False
    known = edge.outer_cells
    spread = float(np.square([cv2.meanStdDev(cell)[1] for cell in known]).sum()) / len(known)
    found = np.any([_alike(beyond, known, slice(k, k + 2), spread) for k in (1, 3, 5)], axis=0)
    if found.sum() >= 2:  # an empty slot ends as the board's own cells do, too
        found &= ~np.any([_alike(beyond, known, slice(k, k + 2), spread) for k in (11, 13)], axis=0)
    if not edge.whole.is_of_single_cells:  # the tips of snakes reach into the next line
        for path in edge.whole.paths:
            if path.headed and edge.side in path.direction and path.cells[0][edge.axis] == edge.line:
                found[path.cells[0][1 - edge.axis] - edge.span.start] = False
    return bool(found.sum() >= 2)


def _alike(cells: Array, known: Array, strip: slice, spread: float) -> Array:
    """Which cells have, in those pixel rows, a pattern that one of the known cells has."""
    variety = known[:, strip].var(axis=2).sum(axis=2).mean(axis=1)
    telling = variety > 0.25 * spread
    ours, theirs = (group[:, strip].reshape(len(group), -1) for group in (cells, known))
    squares = (ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * ours @ theirs.T
    on_screen = (cells[:, strip] != ch.BEYOND_PICTURE).any(axis=3).all(axis=(1, 2))
    return np.asarray(on_screen & ((3 * squares / ours.shape[1] < 0.25 * variety) & telling).any(axis=1))
