"""The checks that stand between a reading and an answer."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP
from arrowoutd.games.arrows.reading.extent import Extent, grown
from arrowoutd.games.arrows.reading.ink import Ink
from arrowoutd.games.arrows.reading.scout import WEIGHT, Survey
from arrowoutd.games.arrows.settings import Settings
from arrowoutd.vision.picture import Array

RETAKE = "Zoom in or take the screenshot again. If it is read no better, type the board into a board file."


@dataclass(frozen=True)
class Doubt:
    code: str
    what: str
    advice: str
    spots: Array
    """The cells in question, as a mask."""


def find_doubts(extent: Extent, ink: Ink, survey: Survey, settings: Settings) -> list[Doubt]:
    """Every reason not to answer, the most telling first."""
    checks = (_covered(extent), _unsure(extent, settings), _overlooked(extent, ink, survey, settings))
    return [doubt for check in checks for doubt in check if doubt.spots.any()]


def is_a_board(extent: Extent) -> bool:
    """Whether this is a game at all. Back buttons and help screens have arrows too, but amid other things."""
    if not extent.clear:
        return False
    left, top, right, bottom = extent.box
    foreign = extent.cells.foreign > 0.5
    arrows = sum(len(path.cells) for path in extent.clear)
    if arrows < 0.5 * foreign[top:bottom, left:right].sum() or arrows < 0.15 * extent.taken.sum():
        return False
    if len(extent.clear) >= 8:
        return True
    rows = len(foreign)
    in_the_middle = top < 0.75 * rows and bottom > 0.25 * rows
    return bool(in_the_middle and foreign[round(0.28 * rows) : round(0.72 * rows)].sum() <= 1.5 * arrows)


def _within_box(extent: Extent, margin: int = 0) -> Array:
    left, top, right, bottom = extent.box
    inside = np.zeros(extent.hidden.shape, bool)
    inside[max(top - margin, 0) : bottom + margin, max(left - margin, 0) : right + margin] = True
    return inside & ~extent.hidden


def _rays(extent: Extent) -> Array:
    rays = np.zeros(extent.hidden.shape, np.uint8)
    for path in extent.paths:
        if path.headed:
            (x, y), (dx, dy), far = path.cells[0], STEP[path.direction], max(rays.shape)
            cv2.line(rays, (x + dx, y + dy), (x + far * dx, y + far * dy), (1,))
    return rays > 0


def _covered(extent: Extent) -> Iterator[Doubt]:
    foreign = (extent.cells.foreign > 0.5) & (extent.taken == 0)
    hull = np.zeros_like(extent.taken)
    cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(extent.taken)), (1,))
    rays = _rays(extent)
    # A button in the corner of a shaped board's box is beside the board, unless an arrow would fly into it.
    spots = foreign & _within_box(extent) & ((hull > 0) | rays | grown(extent.taken, 1))
    crowd = cv2.boxFilter(foreign.astype(np.uint8), -1, (5, 5), normalize=False)
    spots |= foreign & (crowd == 1) & (extent.cells.foreign > 0.9) & rays & _within_box(extent, 1)
    for path in extent.paths:
        if len(path.cells) > 1:
            (x, y), (u, v) = path.cells[-1], path.cells[-2]
            behind = (min(max(2 * y - v, 0), len(spots) - 1), min(max(2 * x - u, 0), spots.shape[1] - 1))
            spots[behind] |= foreign[behind] and crowd[behind] > 3 and not extent.hidden[behind]
    yield Doubt(
        "board_covered",
        "Something that is no arrow lies on the board: a hand, a pop-up, an arrow in flight, "
        "or an element such as a portal that these rules don't cover",
        "Wait until the board is still and uncovered, and take the screenshot again.",
        spots,
    )


def _unsure(extent: Extent, settings: Settings) -> Iterator[Doubt]:
    unsure = [path for path in extent.paths if path.confidence < settings.min_confidence]
    if unsure:
        worst = min(unsure, key=lambda path: path.margin)
        spots = np.zeros(extent.hidden.shape, bool)
        for path in unsure:
            x, y = np.array(path.cells if path is worst or not path.headed else path.cells[:1]).T
            spots[y, x] = True
        yield Doubt(
            "arrow_unclear",
            f"{len(unsure)} of {len(extent.paths)} arrows are unclear. For the worst it is unclear {worst.doubt}: "
            f"confidence {worst.confidence:.2f}, and arrows.min_confidence is {settings.min_confidence}",
            RETAKE,
            spots,
        )
    chance = np.where(_within_box(extent, 1) & (extent.taken == 0), extent.cells.arrow, 0)
    chance[~_within_box(extent) & grown(extent.cells.foreign > 0.5, 1)] = 0
    yield Doubt(
        "arrow_unclear",
        f"A cell may hold an arrow that was not read: it is clear with confidence {1 - chance.max():.2f}, "
        f"and arrows.min_confidence is {settings.min_confidence}",
        RETAKE,
        chance > 1 - settings.min_confidence,
    )


def _overlooked(extent: Extent, ink: Ink, survey: Survey, settings: Settings) -> Iterator[Doubt]:
    cells, (left, top, right, bottom) = extent.cells, ink.box
    shares = np.zeros(extent.hidden.shape)
    shares[top:bottom, left:right] = ink.shares
    empty = _within_box(extent) & (extent.taken == 0) & (cells.kinds[..., ch.EMPTY] > 0.5)
    # Dots that mark every empty cell are part of the skin.
    usual = np.percentile(shares[empty], 70) if empty.sum() >= 8 else 0
    excess = np.where(empty, shares - usual, 0)
    for path in extent.paths:
        (x, y), (dx, dy) = path.cells[0], STEP[path.direction]
        if path.headed and top <= y + dy < bottom and left <= x + dx < right:
            excess[y + dy, x + dx] -= 0.3  # a long tip, or a tongue
    yield Doubt(
        "unexplained_ink",
        f"A cell that was read as empty is {excess.max():.2f} ink, "
        f"and arrows.max_unexplained_ink is {settings.max_unexplained_ink}",
        RETAKE,
        excess > settings.max_unexplained_ink,
    )
    nodes = survey.near(cells.lattice.mean_pitch)
    x, y = np.clip(
        cells.lattice.cells(nodes[:, :2]).round().astype(int), 0, np.array(shares.shape[::-1]) - 1
    ).T
    stray = np.zeros(shares.shape, np.float32)
    np.add.at(stray, (y, x), nodes[:, WEIGHT] * (nodes[:, WEIGHT] > 0.6))
    stray[grown(extent.taken, 1) | extent.hidden] = 0
    yield Doubt(
        "unexplained_ink",
        "There seem to be more arrows, which do not lie on the board's lattice",
        "Wait until the board is still, and take the screenshot again.",
        (stray > 0) & (cv2.boxFilter(stray, -1, (5, 5), normalize=False) > 1.4),
    )
