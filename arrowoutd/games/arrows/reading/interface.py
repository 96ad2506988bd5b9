"""Tells the board's arrows from the buttons, bars and borders that were read as arrows too."""

from dataclasses import replace

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.extent import (
    CLEAR,
    FEW_ARROWS,
    SIDES,
    SURE,
    UNLIKE,
    Extent,
    colour_gaps,
    grown,
    mask_of,
)
from arrowoutd.games.arrows.reading.likeness import least_unlikeness, spread
from arrowoutd.games.arrows.reading.paths import Path, trace_paths
from arrowoutd.games.arrows.reading.runs import with_runs_followed
from arrowoutd.vision.picture import Array

MOST_OUTLINES = 60
MOST_COMPARED = 120
PLAIN_HEAD = 6.0
INTERFACE = 2.0
"""The evidence, as a logit, from which a path is left out. Leaving out a true arrow is the worse error."""


def find_extent(cells: Cells) -> Extent:
    """The board as if it were all in sight."""
    cells, hidden = with_runs_followed(cells), np.zeros(cells.arrow.shape, bool)
    everything = Extent(cells, trace_paths(cells, hidden), [], hidden)
    if not everything.clear:
        return Extent(cells, [], [], hidden)
    core, outlines = _core(everything), _outlines(everything)
    outlines += _card_border(everything, Extent(cells, core, [], hidden))
    inside = Extent(cells, core, [], hidden).within()
    outside = [
        path
        for path in everything.paths
        if path not in outlines and not any(inside[y, x] for x, y in path.cells)
    ]
    signs = _signs_of_interface(everything, core, outside) if outside else []
    others = [path for path, evidence in zip(outside, signs, strict=True) if evidence >= INTERFACE]
    for paths, kind in ((outlines, ch.EMPTY), (others, ch.FOREIGN)):
        cells = cells.relabelled([cell for path in paths for cell in path.cells], kind)
    gone = {*outlines, *others}
    return Extent(cells, [path for path in everything.paths if path not in gone], [], hidden)


def _core(everything: Extent) -> list[Path]:
    """The arrows beyond doubt: those of the largest group that stand clear of anything foreign."""
    clear, playfield = everything.clear, everything.playfield[:, 0]
    _, groups = cv2.connectedComponents(grown(mask_of(clear, everything.hidden.shape), 1).astype(np.uint8))
    x, y = np.array([path.cells[0] for path in clear]).T
    lengths, margins = np.array([(len(path.cells), path.margin) for path in clear]).T
    weights = lengths * np.minimum(margins, 6) * np.where(playfield[y], 1, 0.1)
    main = groups[y, x] == np.bincount(groups[y, x].astype(int), weights).argmax()
    busy_row, board_row = everything.foreign.sum(axis=1)[y], np.bincount(y, main)[y]
    apart = np.convolve(np.bincount(y, main, len(playfield)), [1, 0, 1], "same")[y] == 0
    is_slight = (lengths < 3) | (apart & [len({row for _, row in path.cells}) == 1 for path in clear])
    suspect = (margins < 4) | (is_slight & ((busy_row >= board_row) | (~playfield[y] & (board_row == 1))))
    return [clear[k] for k in np.flatnonzero(main & ~suspect if (main & ~suspect).any() else main)]


def _outlines(everything: Extent) -> list[Path]:
    """The border of a shaped board may run along the lattice. It has no head, and is far fainter."""
    cells, arrows = everything.cells, everything.clear
    lines = [path for path in everything.paths if _has_no_sign_of_a_head(cells, path)][:MOST_OUTLINES]
    if not lines:
        return []
    usual = cells.contrast([path.cells[-1] for path in arrows[:20]])
    return [
        line
        for line, gap in zip(lines, colour_gaps(cells, lines, arrows), strict=True)
        if gap > UNLIKE / 2 and cells.contrast(line.cells[:8]) < 0.45 * usual
    ]


def _card_border(everything: Extent, core: Extent) -> list[Path]:
    """A line next to the board that is the same all along one side is no arrow: it has no ends."""
    rim, (left, top, right, bottom) = core.within(1) & ~core.within(), core.box
    rim &= (
        core.cells.logits[..., ch.HEAD] < PLAIN_HEAD
    )  # a row of thin arrows is much the same all along, too
    unclear = [path for path in everything.paths if path.margin < 4 and all(rim[y, x] for x, y in path.cells)]
    if not unclear or min(right - left, bottom - top) < 3:
        return []
    # One that leaves the screen may have its head there.
    at_the_edge = grown((core.cells.depths <= 1) & core.cells.unexplained, 1)
    unclear = [
        path
        for path, gap in zip(unclear, colour_gaps(core.cells, unclear, core.paths), strict=True)
        if not any(at_the_edge[y, x] for x, y in path.cells)
        or (gap > UNLIKE and _runs_along_the_edge(core.cells, path))
    ]
    border = np.zeros_like(rim)
    lines = (border[:top], border[:, right:], border[bottom:], border[:, :left])
    for side, line in zip(SIDES, lines, strict=True):
        # The tips of heads reach into the nearest quarter.
        strip = core.cells.line_facing_down(core.box, side, 1)[ch.CELL_PIXELS // 4 :].astype(np.float32)
        usual = np.median(strip, axis=1, keepdims=True)
        unlike = np.abs(strip - usual).mean(axis=(0, 2)).reshape(-1, ch.CELL_PIXELS).mean(axis=1)
        line |= unlike.max() < 0.1 * np.ptp(usual, axis=0).max()
    return [path for path in unclear if all(border[y, x] for x, y in path.cells)]


def _runs_along_the_edge(cells: Cells, path: Path) -> bool:
    return len(path.cells) >= 3 and bool(np.ptp([cells.depths[y, x] for x, y in path.cells]) < 0.1)


def _leaves_the_screen(cells: Cells, path: Path) -> bool:
    """Whether an end is surely joined to a cell whose centre is out of the picture."""
    depths = np.pad(cells.depths, 1)
    return any(
        cells.logits[y, x, ch.LINKS.start + way] > 2 * SURE and depths[y + dy + 1, x + dx + 1] < 0
        for x, y in (path.cells[0], path.cells[-1])
        for way, (dx, dy) in enumerate(STEP[side] for side in SIDES)
    )


def _has_no_sign_of_a_head(cells: Cells, path: Path) -> bool:
    return not path.headed and all(cells.logits[y, x, ch.HEAD] < -3 for x, y in path.cells)


def _signs_of_interface(everything: Extent, core: list[Path], outside: list[Path]) -> list[float]:
    """For each path outside the core's box, the evidence that it is no part of the board."""
    cells, board = everything.cells, mask_of(core, everything.hidden.shape)
    distance = cv2.distanceTransform(1 - board, cv2.DIST_C, 3)
    crowded = grown(everything.foreign, 1)
    # A card's side runs down many rows, and makes none of them a toolbar.
    things = cv2.morphologyEx(
        everything.foreign.astype(np.uint8), cv2.MORPH_TOPHAT, np.ones((5, 1), np.uint8)
    )
    busy_rows = things.any(axis=1) & (board.max(axis=1) == 0)
    spread_out = [path for path in outside if path.margin > SURE and everything.playfield[path.cells[0][1]]]
    widest = replace(everything, paths=core + spread_out)
    signs = []
    for path, unlike, gap in zip(
        outside, _unlikeness(cells, core, outside), colour_gaps(cells, outside, core), strict=True
    ):
        x, y = np.array(path.cells).T
        adjoins, bare_line = distance[y, x].min() < 1.5, _has_no_sign_of_a_head(cells, path)
        in_toolbar, amid_others = not everything.playfield[y].any(), busy_rows[y].all()
        is_clipped = cells.logits[y, x, ch.CLIPPED].max() > 0
        # A few arrows are no sample of all the heads that a game draws.
        plausible = len(core) < FEW_ARROWS and path.margin > CLEAR and not (in_toolbar and amid_others)
        # A hinted arrow is unlike the others too. Where one may lie, it is doubted and not left out.
        is_an_island = widest.is_sparse and (
            widest.is_of_single_cells or (path.margin > SURE and gap < UNLIKE)
        )
        plausible |= (adjoins or is_an_island) and path.headed and not (in_toolbar or amid_others)
        # Beside a few arrows, what is likelier one than not is kept, unless it stands among the buttons.
        # So is a plain snake beside any board: the hinted one has a frame that makes it unlike the others.
        least = 0 if len(core) < FEW_ARROWS else 3 * SURE if len(x) > 1 else np.inf
        if path.headed and path.margin > least and not (in_toolbar or amid_others):
            signs.append(0.0)
            continue
        signs.append(
            np.clip(15 * (unlike - 0.2), -2.5, 0.5 if plausible else 3.5)
            + 1.5 * (in_toolbar and not plausible)
            + 1.5 * amid_others
            + 2.5 * (in_toolbar and amid_others and distance[y, x].min() >= 3)
            + 1.5 * (in_toolbar and not adjoins and len(x) == 1 and path.margin < 6)
            + 1.0 * crowded[y, x].all()
            + 1.0 * (gap > UNLIKE)
            + 1.0 * (path.margin < 2)
            # A rule, a border or a progress bar can look just like a body.
            + 2.5 * (bare_line and (gap > UNLIKE or not adjoins))
            - 2.0 * (path.headed and len(x) > 1 and path.margin > 4)
            - 2.5 * adjoins
            - 3.0 * (adjoins and _leaves_the_screen(cells, path))
            - is_clipped * (2.0 * (gap < UNLIKE) + 3.0 * (unlike < 0.05 and len(x) > 1))
        )
    return signs


def _unlikeness(cells: Cells, core: list[Path], outside: list[Path]) -> Array:
    """Of each path's head to the core's heads, or of its middle to their bodies."""
    heads = spread([path.cells[0] for path in core])
    unlike = np.full(len(outside), 0.2)
    for headed in (True, False):
        if which := [k for k, path in enumerate(outside) if path.headed == headed][:MOST_COMPARED]:
            asked = [outside[k].cells[0 if headed else len(outside[k].cells) // 2] for k in which]
            known = heads if headed else spread([cell for path in core[:40] for cell in path.cells])
            unlike[which] = least_unlikeness(cells, asked, known, 3 if len(core) < FEW_ARROWS else 1)
    return unlike
