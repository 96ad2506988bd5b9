"""The checks for things that passed for arrows, and for arrows that were left out."""

from dataclasses import replace

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.choice import ALIKE
from arrowoutd.games.arrows.reading.close import head_chances
from arrowoutd.games.arrows.reading.doubt import RETAKE, WAIT, Doubt
from arrowoutd.games.arrows.reading.extent import (
    FEW_ARROWS,
    LAST_ARROWS,
    UNLIKE,
    Extent,
    colour_gaps,
    grown,
    in_toolbars,
)
from arrowoutd.games.arrows.reading.ink import Ink
from arrowoutd.games.arrows.reading.likeness import (
    MIDDLE,
    SIZE,
    by_sort,
    least_unlikeness,
    spread,
    unlikeness,
    unlikeness_of_heads,
)
from arrowoutd.games.arrows.reading.ruling import PLAIN
from arrowoutd.games.arrows.reading.scout import PITCH, WEIGHT, Survey, Y

MOST_STRAYS = 12
MOST_COMPARED = 40
BEYOND_DOUBT = 8.0
NO_TWIN, SURELY_NO_TWIN = 0.28, 0.4
FAINTEST = 2e-4
"""The least chance of an arrow that is worth a comparison."""
ALWAYS_COMPARED = 3
TALL_BOARD = 0.035
"""The share of the screen's height by which a board may reach into the toolbars' room."""


def odd_ones_out(extent: Extent) -> Doubt:
    """A word that passed for a glyph is unlike the others, and so are a few heads on a false lattice."""
    spots, arrows = np.zeros_like(extent.hidden), [path for path in extent.paths if path.headed]
    one_cell = extent.is_of_single_cells
    if 2 <= len(arrows) < (MOST_COMPARED if one_cell else FEW_ARROWS):
        heads, sorts = [path.cells[0] for path in arrows], np.array([path.sort for path in arrows])
        unlike = unlikeness_of_heads(extent.cells, heads, heads, 2).min(axis=1)
        peers = sorts[:, None] == sorts
        if one_cell and len(heads) > 3:
            # Two buttons may be like each other, so the most typical glyph judges.
            judges = np.where(peers, (unlike * peers).sum(axis=1), np.inf).argmin(axis=1)
            likest = unlike[range(len(heads)), judges]
        else:
            likest = np.where(peers.sum(axis=1) > 1, (unlike + np.eye(len(heads))).min(axis=1), 0)
        x, y = np.array(heads).T
        odd = likest > 0.25 + 2 * np.sort(likest)[(len(heads) - 2) // 2] * (len(heads) > 3)
        is_a_hint = odd.sum() == 1 and len(heads) > 2 and arrows[odd.argmax()].margin > BEYOND_DOUBT
        spots[y, x] = odd & (not is_a_hint)
    snakes = [path for path in extent.clear if len(path.cells) > 1]
    singles = extent.rare_singles
    if singles and colour_gaps(extent.cells, snakes[:6], snakes[:1]).max() < UNLIKE:
        # The colour at a single cell's middle may be that of a head drawn inside the body.
        fronts = [replace(snake, cells=snake.cells[:1]) for snake in snakes[:6]]
        for single, gap in zip(singles, colour_gaps(extent.cells, singles, fronts + snakes), strict=True):
            spots[single.cells[0][::-1]] = gap > 2 * UNLIKE
    return Doubt(
        "arrow_unclear", "Something was read as an arrow, but looks unlike the others", RETAKE, spots
    )


def without_a_twin(extent: Extent) -> Doubt:
    """A deflector may pass for a one-cell arrow, but it is not drawn as this game draws its heads."""
    spots, logits = np.zeros_like(extent.hidden), extent.cells.logits
    leads = logits[..., ch.ARROW] - logits[..., ch.FOREIGN]
    singles = sorted(
        (path for path in extent.clear if len(path.cells) == 1), key=lambda path: leads[path.cells[0][::-1]]
    )
    suspects = {path for path in singles if leads[path.cells[0][::-1]] < BEYOND_DOUBT}
    known = by_sort([path for path in extent.clear if path not in suspects])
    for path in singles[: min(len(suspects), MOST_COMPARED) + ALWAYS_COMPARED]:
        peers = [other for other in known if other is not path and len(other.direction) == 1]
        if len(path.direction) == 1 and len(peers) >= (2 if path in suspects else LAST_ARROWS):
            heads = [other.cells[0] for other in sorted(peers, key=lambda other: len(other.cells))]
            # The first few settle nearly all, at little cost.
            if unlikeness(extent.cells, path.cells, heads[:LAST_ARROWS]).min() > NO_TWIN:
                play, most = (3, NO_TWIN) if path in suspects else (SIZE // 4, SURELY_NO_TWIN)
                unlike = unlikeness_of_heads(extent.cells, path.cells, heads, play)
                spots[path.cells[0][::-1]] = unlike.min() > most
    what = "Something on the board is unlike all its arrows: an element that these rules don't cover"
    return Doubt("board_covered", what, WAIT, spots)


def too_small_to_read(extent: Extent, ink: Ink) -> Doubt:
    """One or two arrows say little of the pitch, and on too coarse a lattice the others pass for dots."""
    spots = np.zeros_like(extent.hidden)
    if len(extent.paths) <= LAST_ARROWS and not extent.is_ample:
        taken = extent.taken > 0
        others = (extent.cells.kinds[..., ch.EMPTY] < 0.5) & ~taken
        explained = grown(taken, 0 if extent.is_of_single_cells else 1) | grown(others, 1) | extent.hidden
        explained |= extent.rays & grown(taken, 1) & (extent.cells.arrow < FAINTEST)  # a face's pointer
        spots = ink.specks(extent.taken) & extent.playfield & ~explained
    return Doubt("unexplained_ink", "A mark apart from the arrows was not read", RETAKE, spots)


def overlooked_twins(extent: Extent) -> Doubt:
    """A thin glyph can pass for a dot, and a stray head for a button, but each is the twin of the others."""
    cells, spots = extent.cells, np.zeros_like(extent.hidden)
    unread, play = extent.playfield & (extent.taken == 0) & ~extent.hidden, 2
    if len(extent.paths) >= FEW_ARROWS or not extent.is_of_single_cells:
        hinted = (cells.arrow > 0.02) & (cells.logits[..., ch.HEAD] > -2)
        unread &= (
            (hinted | (extent.foreign & (cells.arrow > 1e-4))) & extent.within(4) & ~grown(extent.hidden, 1)
        )
        play = SIZE // 4
    free = np.argwhere(unread)
    y, x = free[np.argsort(-cells.arrow[*free.T])[:MOST_COMPARED]].T
    if asked := np.column_stack([x, y]).tolist():
        heads = [path.cells[0] for path in by_sort(extent.clear, FEW_ARROWS)]
        spots[y, x] = least_unlikeness(cells, asked, heads, play) < 0.12
    faint = extent.within() & (extent.taken == 0) & (cells.arrow > FAINTEST) & extent.is_of_single_cells
    if asked := np.argwhere(faint)[:MOST_COMPARED, ::-1].tolist():
        # An empty slot has the tiles' outline, so the middle must match too.
        heads = [path.cells[0] for path in by_sort(extent.clear)]
        unlike = np.mean([unlikeness(cells, asked, heads, size=size) for size in (SIZE, MIDDLE)], axis=0)
        spots[*np.array(asked).T[::-1]] |= unlike.min(axis=(1, 2)) < 0.13
    return Doubt("arrow_unclear", "A cell that was not read looks just like the arrows", RETAKE, spots)


def against_the_ruling(extent: Extent) -> Doubt:
    """A few arrows may fit a coarser lattice by chance, but the board's own dots or lines do not."""
    spots = np.zeros_like(extent.hidden)
    if len(extent.paths) < FEW_ARROWS and not (extent.is_ample and len(extent.sure) > 3):
        lattice, head, (pitch, strength, _) = extent.cells.lattice, extent.clear[0].cells[0], extent.ruling
        ratio = max(lattice.mean_pitch / pitch, pitch / lattice.mean_pitch)
        spots[head[::-1]] = strength > PLAIN and ratio < 4.5 and abs(ratio - round(ratio)) > 0.13
    return Doubt("arrow_unclear", "The arrows as read do not fit the board's dots or lines", RETAKE, spots)


def off_the_lattice(extent: Extent, survey: Survey) -> Doubt:
    """Heads that the reading lacks: where the scout saw some, and in foreign things near a small board.

    A few arrows may fit a false lattice by chance, and then the others look foreign.
    """
    cells, spots = extent.cells, np.zeros_like(extent.hidden)
    x, y = cells.nearest(survey.nodes[:, :2])
    unread = ~(extent.hidden | grown(extent.taken, 1))[y, x]
    unread &= ~in_toolbars(cells.picture, survey.nodes[:, Y], TALL_BOARD)
    few = len(extent.paths) < FEW_ARROWS
    alike = np.abs(np.log(survey.nodes[:, PITCH] / cells.lattice.mean_pitch)) < ALIKE
    stray = survey.nodes[unread & (survey.nodes[:, WEIGHT] > 0.4) & (alike | few)]
    stray = stray[np.argsort(-stray[:, WEIGHT])[:MOST_STRAYS]]
    places, pitches = stray[:, :2], stray[:, PITCH]
    if few:
        odd = np.argwhere(extent.unread & extent.playfield)[:, ::-1]
        distance = cv2.distanceTransform(1 - extent.taken, cv2.DIST_C, 3)[odd[:, 1], odd[:, 0]]
        thirds = (np.argwhere(np.ones((3, 3))) - 1) / 3
        around = cells.lattice.pixels((odd[np.argsort(distance)[:MOST_STRAYS], None] + thirds).reshape(-1, 2))
        places, pitches = (
            np.vstack([places, around]),
            np.append(pitches, [cells.lattice.mean_pitch] * len(around)),
        )
    chances = head_chances(cells.picture, places, pitches) if len(places) else np.zeros(0)
    likely = np.argsort(-chances)[: min(MOST_STRAYS, np.count_nonzero(chances > (0.2 if few else 0.97)))]
    if len(likely):  # hearts and speakers pass for heads too, but not for this game's
        heads, places = spread([path.cells[0] for path in extent.clear])[:8], places[likely]
        unlike = unlikeness(cells, cells.lattice.cells(places).tolist(), heads, SIZE // 4).min(axis=(1, 2))
        most = np.where(chances[likely] > 0.98, 0.45 if len(heads) < 3 else 0.3, 0.12)
        x, y = cells.nearest(places[unlike < most])
        spots[y, x] = True
    if not few and spots.sum() < 3:  # a button or two may bear arrows
        spots &= extent.within(1)
    return Doubt("unexplained_ink", "There seem to be more arrows, off the board's lattice", WAIT, spots)
