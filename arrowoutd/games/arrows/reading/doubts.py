"""The checks that stand between a reading and an answer."""

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP
from arrowoutd.games.arrows.reading import strays
from arrowoutd.games.arrows.reading.bars import DEEPEST_BAR, meets_a_panel
from arrowoutd.games.arrows.reading.buttons import outsiders
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.doubt import RETAKE, WAIT, Doubt
from arrowoutd.games.arrows.reading.edge import FLAT, NEAR_EDGE, Edge
from arrowoutd.games.arrows.reading.extent import FEW_ARROWS, LAST_ARROWS, SIDES, SURE, Extent, alone, grown
from arrowoutd.games.arrows.reading.ink import Ink
from arrowoutd.games.arrows.reading.merges import second_heads, two_in_one
from arrowoutd.games.arrows.reading.scout import Survey
from arrowoutd.games.arrows.settings import Settings
from arrowoutd.vision.picture import Array

MOST_FAINT = 40
HARDLY_BURIED, MAYBE_BURIED, SURELY_BURIED = -3, -0.5, 2.5
MOST_SLIP = 3
"""A head that is more sixteenths of a pitch from where the others sit in their cells is on the move."""


def find_doubts(extent: Extent, ink: Ink, survey: Survey, settings: Settings) -> list[Doubt]:
    """Every reason not to answer, the most telling first."""
    doubts = (
        _covered(extent),
        _in_flight(extent, ink),
        _unclear_arrows(extent, settings),
        _unclear_cells(extent, ink, settings),
        _unexplained_ink(extent, ink, settings),
        strays.odd_ones_out(extent),
        strays.without_a_twin(extent),
        two_in_one(extent),
        second_heads(extent),
        outsiders(extent),
        strays.off_the_lattice(extent, survey),
        strays.too_small_to_read(extent, ink),
        strays.against_the_ruling(extent),
        strays.overlooked_twins(extent),
    )
    return [doubt for doubt in doubts if doubt.spots.any()]


def _covered(extent: Extent) -> Doubt:
    foreign, rays = extent.foreign | (extent.unread & extent.within()), extent.rays
    spots = foreign & extent.within()
    is_a_thing = extent.cells.foreign + extent.cells.arrow > 0.65
    # The cells at the corners are left out, as a card's own corner lies there.
    next_to = cv2.dilate(extent.within().astype(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    beside = alone(foreign) & is_a_thing & rays & (next_to > 0) & extent.playfield
    for y, x in np.argwhere(beside & ~spots).tolist():
        spots[y, x] = extent.box[1] <= y < extent.box[3] or not _is_a_caption(extent.cells, x, y)
    # A few arrows may fit a false lattice, on which their neighbours look foreign.
    spots |= foreign & rays & extent.within(1) & extent.playfield & (len(extent.clear) <= LAST_ARROWS)
    spots |= foreign & _led_into(extent, -2.5)
    # A fingertip on an arrow at the board's edge leaves a hint of it.
    touching = foreign & (next_to > 0) & grown(foreign & ~extent.within(1), 1)
    spots |= touching & rays & extent.playfield & (extent.cells.arrow > 0.15)
    may_be_a_tip = extent.cells.foreign + extent.cells.arrow > np.where(rays, 0.08, 0.25)
    spots |= may_be_a_tip & (extent.taken == 0) & extent.within() & grown(touching, 1)
    if 0 < spots.sum() <= MOST_FAINT:  # an empty slot, or the border of a shaped board
        usual = extent.cells.contrast([path.cells[0] for path in extent.clear[:20]])
        spots &= any(extent.cells.contrast([(x, y)]) > 0.3 * usual for y, x in np.argwhere(spots).tolist())
    spots |= _buried(extent) | _mid_screen_bar(extent) | _on_a_ruled_line(extent)
    what = (
        "Something that is no arrow lies on the board: a hand, a pop-up, an arrow in flight, "
        "or an element such as a portal that these rules don't cover"
    )
    return Doubt("board_covered", what, WAIT, spots)


def _is_a_caption(cells: Cells, x: int, y: int) -> bool:
    """Words are far wider than they are tall, and a portal or a mirror is not."""
    grey = cv2.cvtColor(cells.close_up((x, y), 32, 28), cv2.COLOR_BGR2GRAY)
    uprights = np.abs(cv2.Sobel(grey, cv2.CV_32F, 1, 0))
    _, _, width, height = cv2.boundingRect((uprights > 0.4 * uprights.max()).astype(np.uint8))
    return height < 10 and width > 1.5 * height


def _buried(extent: Extent) -> Array:
    """The cells beside the arrows where a hand or a pop-up may hide more."""
    cells, evidence = extent.cells, extent.cells.logits[..., ch.BURIED]
    least = np.where(grown(cells.foreign > 0.3, 2), MAYBE_BURIED, SURELY_BURIED)
    # A wide pop-up cuts the board as a bar does.
    no_bar = (evidence > SURELY_BURIED + np.maximum(cells.logits[..., ch.UNDER_BAR], 0)) & (
        cells.depths > NEAR_EDGE
    )
    no_bar &= no_bar.sum() > 1
    near = np.where(
        grown(extent.hidden, 1), no_bar & grown(extent.taken, 3), (evidence > least) & grown(extent.taken, 2)
    )
    return np.asarray(near & (extent.taken == 0))


def _on_a_ruled_line(extent: Extent) -> Array:
    """Slots or lines show where the board goes on past its arrows. A hand there may hide one."""
    cells, spots = extent.cells, np.zeros_like(extent.hidden)
    things = extent.foreign & extent.within(1) & (cells.logits[..., ch.BURIED] > HARDLY_BURIED)
    for side in SIDES if things.any() else ():
        edge = Edge(extent, side)
        line = (edge.line + edge.outward, edge.span)[:: 1 if edge.axis else -1]
        if edge.depth > NEAR_EDGE and things[line].any() and (bare := cells.foreign[line] < 0.1).sum() >= 3:
            marks = np.ptp(edge.cells_of(edge.line + edge.outward)[bare, 5:-5], axis=2).max(axis=(1, 2))
            spots[line] |= things[line] & (np.median(marks) > FLAT)
    return spots


def _mid_screen_bar(extent: Extent) -> Array:
    """Toolbars keep to the screen's ends. What cuts a board in the middle, and bears things, is a pop-up."""
    spots, rows = np.zeros_like(extent.hidden), np.asarray(extent.hidden.all(axis=1))
    left, top, right, bottom = extent.box
    for beyond, nearest in (
        (rows[:top], np.s_[max(top - 3, 0) : top]),
        (rows[bottom:], np.s_[bottom : bottom + 3]),
    ):
        things = extent.cells.foreign[nearest, left:right] > 0.5
        if beyond.sum() - 1 > DEEPEST_BAR * (len(rows) - 2) and things.mean(axis=1).max() > 0.5:
            spots[nearest, left:right] = things
    edges = [Edge(extent, side) for side in SIDES]
    for edge in edges[::2]:
        y = edge.line + edge.outward
        line = np.s_[y, left:right]
        if edge.side not in extent.cut and meets_a_panel(edge, edges):
            spots[line] = True
        if 0.3 < y / len(rows) < 0.7 and right - left >= 4 and extent.foreign[line].mean() > 0.6:
            spots[line] |= extent.foreign[line] & (extent.cells.logits[line][:, ch.BURIED] > HARDLY_BURIED)
    return spots


def _led_into(extent: Extent, least: float) -> Array:
    """The free cells that a tail may run on into."""
    tails = np.zeros_like(extent.hidden)
    for path in extent.paths:
        tails[path.cells[-1][::-1]] = True
    leads = np.pad((extent.cells.logits[..., ch.LINKS] > least) & tails[..., None], ((1, 1), (1, 1), (0, 0)))
    into = leads[2:, 1:-1, 0] | leads[1:-1, :-2, 1] | leads[:-2, 1:-1, 2] | leads[1:-1, 2:, 3]
    return np.asarray(into & (extent.taken == 0) & ~extent.hidden)


def _in_flight(extent: Extent, ink: Ink) -> Doubt:
    """A snake slides along the lattice's lines, so only the place of its head shows that it moves."""
    free, spots = np.pad((extent.taken == 0) & ~extent.hidden, 2), np.zeros_like(extent.hidden)
    straight, loose = [], [path for path in extent.rare_singles if len(path.direction) == 1]
    for path in extent.clear:
        (x, y), (dx, dy) = path.cells[0], STEP[path.direction]
        if path.sort == 0:
            straight.append(path)
            if all(free[y + 2 + k * dy, x + 2 + k * dx] for k in (1, 2)):
                loose.append(path)
    if loose and len(straight) >= 4:
        reach = ch.CELL_PIXELS * 5 // 8
        usual = np.median([ink.along(path)[reach + 2 : -reach - 2] for path in straight[:15]], axis=0)
        slips = {}
        for path in loose:
            errors = cv2.matchTemplate(ink.along(path)[2:-2], usual.astype(np.uint8), cv2.TM_SQDIFF)
            at_rest = errors[reach - MOST_SLIP + 1 : reach + MOST_SLIP].min()
            if abs(errors.argmin() - reach) > MOST_SLIP and errors.min() < 0.45 * at_rest:
                slips[path] = errors.argmin()
        # Two one-cell arrows that sit alike are drawn so.
        alike = [slip for path, slip in slips.items() if len(path.cells) == 1]
        for path in slips:
            spots[path.cells[0][::-1]] = len(path.cells) > 1 or len(alike) < 2 or np.ptp(alike) > 1
    return Doubt("board_covered", "An arrow is in flight: its head is between two cells", WAIT, spots)


def _unclear_arrows(extent: Extent, settings: Settings) -> Doubt:
    unclear = [path for path in extent.paths if path.confidence < settings.min_confidence]
    worst = min(extent.paths, key=lambda path: path.margin)
    spots = np.zeros_like(extent.hidden)
    for path in unclear:
        spots[path.cells[0][::-1]] = True
        spots[path.cells[-1][::-1]] |= not path.headed
    what = (
        f"{len(unclear)} of {len(extent.paths)} arrows can't be read surely. Of the worst it is unclear "
        f"{worst.doubt}: confidence {worst.confidence:.2f}, "
        f"and arrows.min_confidence is {settings.min_confidence}"
    )
    return Doubt("arrow_unclear", what, RETAKE, spots)


def _unclear_cells(extent: Extent, ink: Ink, settings: Settings) -> Doubt:
    quiet = extent.playfield & ~grown(extent.cells.foreign > 0.5, 1) & ~extent.hidden
    # A faint hint counts for less where there is no ink, and far from the board only a head counts.
    headed = extent.playfield & ~extent.hidden & (extent.cells.logits[..., ch.HEAD] > -2)
    watched = extent.within() | (quiet & extent.within(1)) | headed
    filled = (ink.shares > 0.15) | (extent.cells.kinds[..., ch.WALL] > 0.5)
    filled |= extent.cells.logits[..., ch.HEAD] > SURE  # a faint mark on a lit tile has little ink
    weight = np.where(filled & extent.within(), 1, np.where(headed, 0.08, 0.04)) * watched
    weight = np.where(grown(extent.cells.foreign > 0.5, 1) & ~extent.within(), weight / 2, weight)
    # Beside the last few arrows, a lone thing that may be one is likelier an arrow than a button.
    weight = np.where(alone(extent.foreign) & headed & (len(extent.paths) <= LAST_ARROWS), 1, weight)
    # With nothing else in its row, it is no part of a toolbar either.
    lone = extent.unread & (extent.unread.sum(axis=1, keepdims=True) == 1) & extent.within().any(axis=0)
    weight = np.where(lone & (len(extent.paths) < FEW_ARROWS), np.maximum(weight, 0.2), weight)
    chance = np.maximum(extent.cells.arrow * weight * (extent.taken == 0), 0.5 * _led_into(extent, 1))
    what = (
        f"A cell may hold an arrow that was not read: it is clear with confidence {1 - chance.max():.2f}, "
        f"and arrows.min_confidence is {settings.min_confidence}"
    )
    return Doubt("arrow_unclear", what, RETAKE, chance > 1 - settings.min_confidence)


def _unexplained_ink(extent: Extent, ink: Ink, settings: Settings) -> Doubt:
    empty = extent.within() & (extent.taken == 0) & (extent.cells.kinds[..., ch.EMPTY] > 0.5)
    # Dots that mark every empty cell are part of the skin.
    usual = np.percentile(ink.shares[empty], 80) if empty.sum() >= 6 else 0
    excess = np.pad(np.where(empty, ink.shares - usual, 0), 1)
    for path in extent.paths:
        (x, y), (dx, dy) = path.cells[0], STEP[path.direction]
        excess[y + dy + 1, x + dx + 1] -= 0.4 * path.headed  # a long tip, or a tongue
    what = (
        f"A cell that was read as empty is {excess.max():.2f} ink, "
        f"and arrows.max_unexplained_ink is {settings.max_unexplained_ink}"
    )
    return Doubt("unexplained_ink", what, RETAKE, excess[1:-1, 1:-1] > settings.max_unexplained_ink)
