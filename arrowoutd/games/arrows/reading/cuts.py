"""Finds the sides on which a board runs off the screen or under a bar."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP
from arrowoutd.games.arrows.reading.bars import (
    DEEPEST_BAR,
    HINT_OF_A_BAR,
    LIKELY_A_BAR,
    SURELY_A_BAR,
    chance_of_a_bar,
    has_slivers,
    meets_a_bar,
)
from arrowoutd.games.arrows.reading.edge import NEAR_EDGE, Edge
from arrowoutd.games.arrows.reading.extent import FEW_ARROWS, SIDES, UNLIKE, Extent, grown
from arrowoutd.games.arrows.reading.paths import trace_paths
from arrowoutd.schema import Cell

BAR_REACH = 2
UNCLEAR = 4.5
CENTRED = 0.17
"""The most pitches by which the room on a centred board's two sides differs."""
OFF_CENTRE = 6.0
"""With this many pitches more room on the far side, the board was dragged or the picture cropped."""
CARD_IN_SIGHT = 3.0
"""Within this many pitches of the picture's edge, an `Edge` sees every border beyond the board."""
LEAST_MARGIN = 0.75
"""A border that is fewer pitches from the outermost line's middle may be that of its tiles."""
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
        if first is None and meets_a_bar(edge, edges, plain_cuts):
            first = edge.line + edge.outward
        first = edge.before_the_halves(first)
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
class _Edge(Edge):
    """An edge with the signs that the board is cut there."""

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

    def is_cut_apart_from(self, edges: list[_Edge]) -> bool:
        others = [edge for edge in edges if edge.axis != self.axis]
        return any(not any(edge.is_near(cell) for edge in others) for cell in self.clipped)

    def first_hidden(self, edges: list[_Edge]) -> int | None:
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
        # And past a cleared line, the halves of arrows at the edge look like no arrows.
        is_suspect = (
            len(self.whole.paths) < FEW_ARROWS or self._things_at_the_edge() >= 2 or not self.whole.is_full
        )
        if self.depth < 3 * NEAR_EDGE and is_suspect and self._ink_at_the_edge():
            return at_screen_edge
        logits = self.whole.cells.logits[..., ch.CLIPPED]
        signs = sum(1 + (logits[y, x] > 2.5) for x, y in own) + sum(1 + (logits[y, x] > -4) for x, y in loose)
        if signs >= 2:
            return self.outward * min(self.outward * cell[self.axis] for cell in own | loose)
        if has_slivers(self) and (self.depth < 1.5 or chance_of_a_bar(self, 1) > HINT_OF_A_BAR / 4):
            return self.line + self.outward
        # A bar across snakes would also have cut some.
        least = LIKELY_A_BAR if self.whole.is_of_single_cells else SURELY_A_BAR
        near = range(min(BAR_REACH, int(self.depth)) + 1)
        lines = (self.line + k * self.outward for k in near if chance_of_a_bar(self, k) > least)
        return next(lines, None)

    def before_the_halves(self, first: int | None) -> int | None:
        """The cut moved in by a line, if that holds what a bar or the edge has left of its arrows."""
        whole, line = self.whole, self.line if first is None else first - self.outward
        last, inner = (
            whole.foreign.take(k, 1 - self.axis, mode="clip")[self.span] for k in (line, line - self.outward)
        )
        under_a_hand = (
            whole.cells.logits[..., ch.BURIED].take(line, 1 - self.axis, mode="clip")[self.span] > 0
        )
        if inner.any() or under_a_hand.any():
            return first
        if first is not None:
            return line if last.any() else first
        is_at_a_bar = self.axis == 1 and self.depth < DEEPEST_BAR * 0.75 * len(whole.hidden)
        return line if is_at_a_bar and last.sum() >= max(3, len(last) / 2) else None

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

    def _things_at_the_edge(self) -> int:
        line = self.line + self.outward * round(self.depth)
        return int(self.whole.foreign.take(line, 1 - self.axis, mode="clip")[self.span].sum())

    def _ink_at_the_edge(self) -> bool:
        """Whether the picture's outermost pixels, alongside the board, hold marks as strong as an arrow's."""
        cells, along = self.whole.cells, 1 - self.axis
        lanes = np.round((self.alongside - cells.lattice.origin[along]) / cells.lattice.pitch[along])
        # The tip of a whole head may touch the edge.
        is_free = ~np.isin(lanes, self.lanes_of_tips) | (self.depth < TRUSTED_DEPTH)
        rim = self.rim[None, is_free]
        if not rim.size:
            return False
        # A backdrop may shade as much from one end to the other.
        marks = cv2.morphologyEx(rim, cv2.MORPH_GRADIENT, np.ones((1, round(cells.lattice.mean_pitch))))
        return bool(marks.max() > 0.4 * cells.contrast([path.cells[-1] for path in self.whole.paths[:12]]))

    def _share_that_would_show(self) -> float:
        """Of the board's own cells, put on the next line, in the pixel rows where that line is blank."""
        rows = slice(2, int((self.depth - 0.5) * ch.CELL_PIXELS - 0.3))
        # Once arrows are gone, a blank line may be one that was cleared.
        if rows.stop <= rows.start or not self.whole.is_full or len(self.outer_cells) < 3:
            return 0
        known, beyond = self.outer_cells, self.cells_of(self.line + self.outward)
        contrast = np.median(np.ptp(known, axis=(1, 2)).max(axis=1))
        beyond = np.delete(beyond, np.array(self.lanes_of_tips, int) - self.span.start, axis=0)
        if not len(beyond):
            return 0
        # Where a card's border runs along the next line, only what varies along that line tells.
        for axes in ((1, 2), (2,)):
            own, marks = (
                np.ptp(cells[:, rows, 1:-1], axes).max(axis=-1).reshape(len(cells), -1)
                for cells in (known, beyond)
            )
            noise = marks.max(axis=0)
            if (blank := noise < 0.15 * contrast)[-1]:
                return float((own > 2.5 * noise + 0.1 * contrast)[:, blank].any(axis=1).mean())
        return 0

    def _may_go_on(self, edges: list[_Edge]) -> bool:
        """Near the screen's edge: whether nothing shows that the board ends here."""
        if self.depth > (1.1 if self.whole.is_of_single_cells else 1.05):
            return False  # the next line's centres are in sight, and an arrow would show there
        # Had there been another line, some of it would likely show, or some body cross to it.
        links = self.whole.cells.logits[self.whole.taken > 0, ch.LINKS.start + SIDES.index(self.side)]
        owners = [path for path in self.whole.paths for cell in path.cells if cell[self.axis] == self.line]
        # The cells of one body show or hide together.
        chance = min(
            (links < 0).mean() ** len(owners), (1 - self._share_that_would_show()) ** len(set(owners))
        )
        opposite = edges[SIDES.index(self.side) - 2]
        lopsided = opposite.depth - self.depth
        # Near the middle, a card or a body at one edge alone shows that the board goes on.
        if 0.05 < abs(lopsided) < 0.6 and np.linalg.norm(self.tint - opposite.tint) > UNLIKE:
            return True
        # Games centre their boards across the screen, and the far columns may be empty.
        may_be_in_step = self.axis == 0 and self.depth > 0.6 and lopsided > 0
        out_of_step = abs(lopsided - round(lopsided)) if may_be_in_step else 1
        in_step = out_of_step < 0.15
        least = 0.02 if lopsided < 0.6 or out_of_step < 0.05 else 0.003 if in_step else 0.0003
        unlikely = lopsided < OFF_CENTRE and chance < least
        # Many columns are empty only late in a game.
        is_played = self.whole.is_sparse if lopsided > OFF_CENTRE / 2 else not self.whole.is_full
        cleared = in_step and (is_played or len(self.whole.paths) == 1)
        # A centred card would have its other border as far from this edge, which is among the arrows.
        if opposite.depth < CARD_IN_SIGHT and (margin := opposite.borders.max(initial=0)) > LEAST_MARGIN:
            cleared &= opposite.depth - margin < self.depth
        picture = self.whole.cells.picture
        centred = (abs(lopsided) < CENTRED or cleared) and picture.height < TALLEST_SCREEN * picture.width
        return not (self.depth > 0.25 and (unlikely or centred))
