"""Finds the sides on which a board runs off the screen or under a bar."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP, Side
from arrowoutd.games.arrows.reading.extent import FEW_ARROWS, SIDES, UNLIKE, Extent, grown
from arrowoutd.games.arrows.reading.paths import trace_paths
from arrowoutd.schema import Cell
from arrowoutd.vision.net import sigmoid
from arrowoutd.vision.picture import Array

NEAR_EDGE = 1.3
"""Within this many pitches it is the screen that cuts a board, and not a bar."""
BAR_REACH = 2
HINT_OF_A_BAR, LIKELY_A_BAR, SURELY_A_BAR = 0.015, 0.6, 0.92
UNCLEAR = 4.5
FULL = 0.8
"""A board that fills more of its box has not been played far."""
OFF_CENTRE = 6.0
"""With this many pitches more room on the far side, the board was dragged or the picture cropped."""
FLAT = 12
"""Levels of 255 within which a cell counts as blank."""
TALLEST_SCREEN = 2.7
"""Heights to a width. A thinner picture was cropped."""
TRUSTED_DEPTH = 0.6
"""A cell is read in full only if its centre lies this many pitches inside the picture."""


def in_sight(whole: Extent) -> Extent:
    """The board without the cells at and past each cut."""
    if not whole.paths:
        return whole
    edges = [_Edge(whole, side) for side in SIDES]
    cut, hidden = [], whole.hidden.copy()
    firsts = [edge.first_hidden(edges) for edge in edges]
    plain_cuts = sum(first is not None for first in firsts)
    for edge, first in zip(edges, firsts, strict=True):
        if first is None and edge.meets_a_bar(edges, plain_cuts):
            first = edge.line + edge.outward
        if first is not None:
            cut.append(edge.side)
            lines = np.arange(hidden.shape[1 - edge.axis])
            hidden |= np.expand_dims(edge.outward * (lines - first) >= 0, edge.axis)
    if not cut:
        return whole
    paths = [path for path in trace_paths(whole.cells, hidden) if whole.taken[path.cells[0][::-1]]]
    at_the_cut = grown(hidden, 1)
    for path in paths:
        # What is unclear at a cut is left for the next screenshot, and until then it only blocks.
        if 0 < path.margin < UNCLEAR and any(
            at_the_cut[end[::-1]] for end in (path.cells[0], path.cells[-1])
        ):
            path.headed, path.margin = False, np.inf
    return Extent(whole.cells, paths, cut, hidden)


@dataclass(frozen=True)
class _Edge:
    whole: Extent
    side: Side

    @cached_property
    def axis(self) -> int:
        return int(self.side in "NS")

    @property
    def outward(self) -> int:
        return STEP[self.side][self.axis]

    @cached_property
    def line(self) -> int:
        """The board's outermost row or column."""
        return self.whole.box[self.axis + 2] - 1 if self.outward > 0 else self.whole.box[self.axis]

    @cached_property
    def depth(self) -> float:
        """From that line to the picture's edge, in pitches."""
        lattice, size = self.whole.cells.lattice, self.whole.cells.picture.pixels.shape[1 - self.axis]
        at = lattice.origin[self.axis] + self.line * lattice.pitch[self.axis] + 0.5
        return float((size - at if self.outward > 0 else at) / lattice.pitch[self.axis])

    @cached_property
    def clipped(self) -> set[Cell]:
        """The cells near this edge whose ink the network sees cut off."""
        cells = self.whole.cells
        likely = (cells.logits[..., ch.CLIPPED] > 0) & grown(self.whole.taken, 1)
        if self.depth >= NEAR_EDGE:  # what the screen's edge cuts on another side is no sign of a bar
            likely &= cells.depths >= NEAR_EDGE
        if not likely.any():
            return set()
        # A whole head that nearly touches a card's border looks cut off, and is not.
        for path in self.whole.clear:
            if self.side in path.direction and self.depth >= NEAR_EDGE:
                (x, y), (dx, dy) = path.cells[0], STEP[self.side]
                likely[y, x] = likely[min(y + dy, len(likely) - 1), min(x + dx, likely.shape[1] - 1)] = False
        return {(x, y) for y, x in np.argwhere(likely).tolist() if self.is_near((x, y))}

    def is_near(self, cell: Cell) -> bool:
        return abs(cell[self.axis] - self.line) <= 1

    def is_cut_apart_from(self, edges: list["_Edge"]) -> bool:
        others = [edge for edge in edges if edge.axis != self.axis]
        return any(not any(edge.is_near(cell) for edge in others) for cell in self.clipped)

    def first_hidden(self, edges: list["_Edge"]) -> int | None:
        """The first row or column that can't be trusted, if the board may go on here."""
        at_screen_edge = self.line + self.outward * int(np.floor(self.depth - TRUSTED_DEPTH) + 1)
        # What is cut off in a corner belongs to a side that is cut elsewhere too, if there is one.
        others = [edge for edge in edges if edge is not self and edge.is_cut_apart_from(edges)]
        own, loose = (
            {c for c in cells if not any(e.is_near(c) for e in others)}
            for cells in (self.clipped, self._loose_ends())
        )
        if self.is_cut_apart_from(edges):
            own = self.clipped
        if self.depth < NEAR_EDGE and (own or loose or self._ink_at_the_edge() or self._may_go_on(edges)):
            return at_screen_edge
        # A few arrows fit a lattice of half the pitch too, on which the edge seems further away.
        if self.depth < 3 * NEAR_EDGE and len(self.whole.paths) < FEW_ARROWS and self._ink_at_the_edge():
            return at_screen_edge
        logits = self.whole.cells.logits[..., ch.CLIPPED]
        signs = sum(1 + (logits[y, x] > 2.5) for x, y in own) + sum(1 + (logits[y, x] > -4) for x, y in loose)
        if signs >= 2:
            return self.outward * min(self.outward * cell[self.axis] for cell in own | loose)
        if self._has_slivers() and (self.depth < 1.5 or self._chance_of_a_bar(1) > HINT_OF_A_BAR / 4):
            return self.line + self.outward
        # A bar across snakes would also have cut some.
        least = LIKELY_A_BAR if self.whole.is_of_single_cells else SURELY_A_BAR
        near = range(min(BAR_REACH, int(self.depth)) + 1)
        lines = (self.line + k * self.outward for k in near if self._chance_of_a_bar(k) > least)
        return next(lines, None)

    def _loose_ends(self) -> set[Cell]:
        """Where a body with no head ends on the outermost line, heading out."""
        ends = set()
        for path in self.whole.paths:
            for cells in (path.cells, path.cells[::-1]) if not path.headed else ():
                if cells[0][self.axis] == self.line:
                    link = self.whole.cells.logits[cells[0][::-1]][ch.LINKS][SIDES.index(self.side)]
                    heads_out = len(cells) > 1 and cells[1][self.axis] != self.line
                    # If the other end leaves the screen, the head may be there.
                    in_sight = min(self.depth, self.whole.cells.depths[cells[-1][::-1]]) >= NEAR_EDGE
                    if link > -3 or (heads_out and in_sight):
                        ends.add(cells[0])
        return ends

    def _ink_at_the_edge(self) -> bool:
        """Whether the picture's outermost pixels, alongside the board, hold marks as strong as an arrow's."""
        cells, along = self.whole.cells, 1 - self.axis
        ends = cells.lattice.pixels(np.reshape(self.whole.box, (2, 2)) - [[0.3], [0.7]])[:, along]
        first, last = np.maximum(ends, 0).astype(int).tolist()
        rim = cells.picture.pixels.take(-(self.outward > 0), 1 - self.axis)[first : last + 1]
        contrast = cells.contrast([path.cells[-1] for path in self.whole.paths[:12]])
        return bool(len(rim) and np.ptp(rim, axis=0).max() > 0.4 * contrast)

    def _may_go_on(self, edges: list["_Edge"]) -> bool:
        """Near the screen's edge: whether nothing shows that the board ends here."""
        if self.depth > (1.1 if self.whole.is_of_single_cells else 1.05):
            return False  # the next line's centres are in sight, and an arrow would show there
        # Had there been another line, some body would likely cross to it.
        links = self.whole.cells.logits[self.whole.taken > 0, ch.LINKS.start + SIDES.index(self.side)]
        chance = (links < 0).mean() ** int(self.whole.taken.take(self.line, 1 - self.axis).sum())
        lopsided = edges[SIDES.index(self.side) - 2].depth - self.depth
        unlikely = lopsided < OFF_CENTRE and chance < (0.02 if lopsided < 0.6 else 0.0003)
        # Games centre their boards across the screen, and the far columns may have been cleared.
        cleared = (
            self.axis == 0 and self.depth > 0.6 and lopsided > 0 and abs(lopsided - round(lopsided)) < 0.15
        )
        cleared = cleared and self.whole.taken[self.whole.within()].mean() < FULL
        picture = self.whole.cells.picture
        centred = (abs(lopsided) < 0.17 or cleared) and picture.height < TALLEST_SCREEN * picture.width
        return not (self.depth > 0.25 and (unlikely or centred))

    def _chance_of_a_bar(self, beyond: int) -> float:
        """That the board goes on under a bar, so many lines past its outermost."""
        logits = self.whole.cells.logits[..., ch.UNDER_BAR].take(
            self.line + beyond * self.outward, 1 - self.axis
        )
        return float(sigmoid(logits[self.whole.box[1 - self.axis] : self.whole.box[3 - self.axis]]).mean())

    def meets_a_bar(self, edges: list["_Edge"], other_cuts: int) -> bool:
        """To the network, a bar that begins right at a line of single cells looks like a card's edge."""
        span = slice(self.whole.box[1 - self.axis], self.whole.box[3 - self.axis])
        if not self.whole.is_of_single_cells or self.depth < 1.5 or span.stop - span.start < 3:
            return False
        beyond = self.whole.cells.foreign.take(self.line + self.outward, 1 - self.axis)
        # Buttons often lie next to a whole board, but one that runs off another side is zoomed in.
        if other_cuts and (beyond[span] > 0.5).mean() > (0.3 if other_cuts == 1 else 0):
            return True
        own = self._borders[(self._borders > 0.15) & (self._borders < 0.72)]
        has_signs = beyond[max(span.start - 1, 0) : span.stop + 1].max() > 0.4
        if not len(own) or not (has_signs or self._chance_of_a_bar(1) > HINT_OF_A_BAR):
            return False
        others = [edge for edge in edges if edge is not self]
        return self._has_its_own_colour(others) or (bool(has_signs) and self._has_its_own_border(own, others))

    def _has_its_own_colour(self, others: list["_Edge"]) -> bool:
        """A card's surroundings would show on another side too, and bare ground between the cells."""
        between = np.median(self._strip[0, :: ch.CELL_PIXELS], axis=0)
        around = np.vstack([between, *(edge._colours for edge in others)])
        own = self._colours[: ch.CELL_PIXELS // 2, None]
        return bool(np.linalg.norm(around - own, axis=2).min() > UNLIKE / 2)

    def _has_its_own_border(self, own: Array, others: list["_Edge"]) -> bool:
        """A card or a ruling has such a border on another side too, whole cells further out at most."""
        nearest = [edge._borders[edge._borders > 0.25][:2] for edge in others]
        apart = own[:, None] - np.concatenate([-self._borders[self._borders < 0], *nearest])
        return not (np.abs(apart - apart.round()) < 0.1).any()

    @cached_property
    def _strip(self) -> Array:
        """The outermost line and the next two, with this side at the bottom."""
        return np.concatenate(
            [self.whole.cells.line_facing_down(self.whole.box, self.side, k) for k in range(3)]
        )

    @cached_property
    def _colours(self) -> Array:
        """Of each pixel row from a little past the outermost line."""
        return np.asarray(np.median(self._strip[ch.CELL_PIXELS * 5 // 4 :], axis=1))

    @cached_property
    def _borders(self) -> Array:
        """How many pitches beyond the outermost line's middle an edge runs along the whole side."""
        steps = cv2.absdiff(self._strip[1:], self._strip[:-1]).max(axis=2)
        on_screen = np.arange(len(steps)) + 3 < (self.depth + 0.5) * ch.CELL_PIXELS
        rows = ((steps > FLAT / 2).mean(axis=1) > 0.75) & on_screen
        return np.asarray((np.flatnonzero(rows) + 1) / ch.CELL_PIXELS - 0.5)

    def _has_slivers(self) -> bool:
        """Whether the next line's cells begin just as the board's own do, the rest being under a bar."""
        beyond = self._line_facing_down(self.line + self.outward)
        if np.ptp(beyond[:, 1:7, :, 1], axis=(1, 2)).max() < FLAT:
            return False
        span, taken = slice(self.whole.box[1 - self.axis], self.whole.box[3 - self.axis]), self.whole.taken
        lines = [
            k
            for k in range(self.line, self.line - 3 * self.outward, -self.outward)
            if 0 <= k < taken.shape[1 - self.axis]
        ]
        known = np.concatenate(
            [self._line_facing_down(k)[taken.take(k, 1 - self.axis)[span] > 0] for k in lines]
        )
        known = known[:: 1 + len(known) // 48]
        spread = float(np.square([cv2.meanStdDev(cell)[1] for cell in known]).sum()) / len(known)
        found = np.any([_alike(beyond, known, slice(k, k + 2), spread) for k in (1, 3, 5)], axis=0)
        if found.sum() >= 2:  # an empty slot ends as the board's own cells do, too
            found &= ~np.any([_alike(beyond, known, slice(k, k + 2), spread) for k in (11, 13)], axis=0)
        if not self.whole.is_of_single_cells:  # the tips of snakes reach into the next line
            for path in self.whole.paths:
                if path.headed and self.side in path.direction and path.cells[0][self.axis] == self.line:
                    found[path.cells[0][1 - self.axis] - span.start] = False
        return bool(found.sum() >= 2)

    def _line_facing_down(self, line: int) -> Array:
        """The pictures of one line's cells, mirrored so that this side is at the bottom of each."""
        image = self.whole.cells.line_facing_down(
            self.whole.box, self.side, (line - self.line) * self.outward
        )
        return image.reshape(ch.CELL_PIXELS, -1, ch.CELL_PIXELS, 3).swapaxes(0, 1).astype(np.float32)


def _alike(cells: Array, known: Array, strip: slice, spread: float) -> Array:
    """Which cells have, in those pixel rows, a pattern that one of the known cells has."""
    variety = known[:, strip].var(axis=2).sum(axis=2).mean(axis=1)
    telling = variety > 0.25 * spread
    ours, theirs = (group[:, strip].reshape(len(group), -1) for group in (cells, known))
    squares = (ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * ours @ theirs.T
    on_screen = (cells[:, strip] != ch.BEYOND_PICTURE).any(axis=3).all(axis=(1, 2))
    return np.asarray(on_screen & ((3 * squares / ours.shape[1] < 0.25 * variety) & telling).any(axis=1))
