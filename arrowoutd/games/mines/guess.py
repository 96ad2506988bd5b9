"""The guess most likely to win the game, which is not always the safest cell."""

import math

import numpy as np

from arrowoutd.games.compiled import compiled
from arrowoutd.games.mines import endgame
from arrowoutd.games.mines.field import BORDER, MINE, SAFE, UNKNOWN
from arrowoutd.games.mines.layouts import steps_around
from arrowoutd.games.mines.odds import Impossible, Layouts, Odds, TooHard, with_certain
from arrowoutd.vision.picture import Array

ENDGAME_LAYOUTS, ENDGAME_WORK = 5000, 2_000_000
NEAR_BEST = 0.88
"""A cell is a candidate if it is this safe, relative to the safest."""
FRONTIER_CANDIDATES, SPARE_CANDIDATES = 16, 8
PROGRESS_BONUS = 0.052
RUNNER_UP = 0.2
"""The weight of the second safest cell in a position's worth."""
TOSS_WEIGHT = 0.9
COUNTS_A_GUESS = 100
"""About how many exact counts a look ahead takes."""


def safest(field: Array, risk: Array) -> int:
    """The least risky cell; among equals, the one with the fewest unknown neighbours."""
    unknown = np.flatnonzero(with_certain(field, risk) == UNKNOWN)
    crowd = _neighbours(field, unknown) == UNKNOWN
    risks = risk.take(unknown).round(9)
    return int(unknown[np.where(risks == risks.min(), crowd.sum(axis=1), 9).argmin()])


def best_guess(layouts: Layouts, odds: Odds, total: int) -> int:
    """A cell of the flattened field, for a position with no safe cell."""
    field = with_certain(layouts.field, odds.risk)
    try:
        if odds.log_layouts < math.log(ENDGAME_LAYOUTS) and (field == UNKNOWN).sum() <= endgame.MAX_CELLS:
            found = endgame.best_move(Layouts(field, layouts.work, whole=True), total, ENDGAME_WORK)
            if found:
                return found[0]
        return _LookAhead(field, odds, total, layouts.work // COUNTS_A_GUESS).best()
    except TooHard:
        return safest(field, odds.risk)


def _neighbours(field: Array, cells: Array) -> Array:
    return np.asarray(field.ravel()[cells[:, None] + np.array(steps_around(field.shape[1]), int)])


class _LookAhead:
    """Scores a guess by the chance of surviving both it and the move after it."""

    def __init__(self, field: Array, odds: Odds, total: int, work: int) -> None:
        self.field, self.odds, self.total, self.work = field, odds, total, work
        self.cells, self.risk, self.width = field.ravel(), odds.risk.ravel(), field.shape[1]

    def best(self) -> int:
        tosses = self._tosses()
        forced = np.flatnonzero((tosses > 0) & (tosses > self.risk - 1e-9))
        if len(forced):
            return int(forced[0])  # the risk can't be avoided, and taking it now may show something
        bonus = 1 + TOSS_WEIGHT * tosses
        choice, best = safest(self.field, self.odds.risk), 0.0
        for cell in self._candidates((1 - self.risk) * bonus):
            score = bonus[cell] * self._score(cell, best / bonus[cell])
            if score > best + 1e-9:
                choice, best = cell, score
        return choice

    def _suppose(self, cells: list[int], codes: list[int]) -> tuple[float, Array, Array]:
        """The chance that the cells are so, with the field and the risks that would follow."""
        field = self.field.copy()
        field.put(cells, codes)
        try:
            odds = Layouts(field, self.work).odds(self.total)
        except Impossible:
            return 0.0, field, self.risk
        return math.exp(odds.log_layouts - self.odds.log_layouts), field, odds.risk

    def _tosses(self) -> Array:
        """For each cell, the chance that it is the mine of a 50/50 that no number will ever decide."""
        tosses, across, down = np.zeros(len(self.cells)), 1, self.width
        shapes = [
            ([0], [step], [end + k * side for end in (-step, 2 * step) for k in (-1, 0, 1)])
            for step, side in ((across, down), (down, across))
        ]
        shapes.append(([0, down + 1], [1, down], [-down - 1, -down + 2, 2 * down - 1, 2 * down + 2]))
        unknown = np.flatnonzero(self.cells == UNKNOWN)
        for one, other, witnesses in shapes:
            starts = unknown[(self.cells[unknown[:, None] + (one + other)] == UNKNOWN).all(axis=1)]
            codes = self.cells[starts[:, None] + witnesses]
            blind = ((codes == MINE) | (codes == BORDER) | (codes == UNKNOWN)).all(axis=1)
            for start in starts[blind & ((codes == UNKNOWN).sum(axis=1) <= 3 - len(one))][
                :COUNTS_A_GUESS
            ].tolist():
                mines = [start + at for at in one + witnesses if self.cells[start + at] == UNKNOWN]
                clear = [start + at for at in other]
                chance = self._suppose(mines + clear, [MINE] * len(mines) + [SAFE] * len(clear))[0]
                members = [start + at for at in one + other]
                tosses[members] = np.maximum(tosses[members], chance)
        return tosses

    def _candidates(self, worth: Array) -> list[int]:
        """Safest first. Off the frontier all are equally safe, so corners and cells near it are preferred."""
        unknown = np.flatnonzero(self.cells == UNKNOWN)
        around = _neighbours(self.field, unknown)
        crowd = (around == UNKNOWN).sum(axis=1)
        on_frontier = np.zeros(len(self.cells), bool)
        on_frontier[unknown] = (around < UNKNOWN).any(axis=1)
        spare_around = crowd - _neighbours(on_frontier.reshape(self.field.shape), unknown).sum(axis=1)
        ranked = np.lexsort((crowd + spare_around, -worth[unknown].round(9)))
        ranked = unknown[ranked[crowd[ranked] > 0]]
        if not len(ranked):
            return []
        near = worth[ranked] >= NEAR_BEST * worth[ranked[min(1, len(ranked) - 1)]]
        spare = ~on_frontier[ranked]
        wanted = np.where(spare, spare.cumsum() <= SPARE_CANDIDATES, (~spare).cumsum() <= FRONTIER_CANDIDATES)
        return list(ranked[near & wanted].tolist())

    def _score(self, cell: int, to_beat: float) -> float:
        """0 for a cell that can show one number only, or that can't beat the best so far."""
        around = [self.cells[cell + step] for step in steps_around(self.width)]
        fewest = around.count(MINE)
        unseen = safety = 1 - self.risk[cell]
        survival = progress = 0.0
        for number in range(fewest, fewest + around.count(UNKNOWN) + 1):
            if (survival + unseen) * (1 + PROGRESS_BONUS * (progress + unseen)) <= to_beat:
                return 0.0
            if unseen < 1e-3:
                break
            chance, field, risk = self._suppose([cell], [number])
            if chance > safety - 1e-9:
                return 0.0
            if chance:
                least, second = _two_least(field.ravel(), risk.ravel(), self.width)
                survival += chance * (1 - least - RUNNER_UP * (second - least))
                progress += chance * (least == 0)
                unseen -= chance
        return float((survival + unseen * safety) * (1 + PROGRESS_BONUS * progress))


@compiled
def _two_least(cells: Array, risk: Array, width: int) -> tuple[float, float]:
    """The two lowest risks among the cells that are safe, or whose number could tell something."""
    least = second = 1.0
    for cell in range(len(cells)):
        if cells[cell] == UNKNOWN and risk[cell] < second:
            telling = risk[cell] == 0
            for step in steps_around(width):
                telling |= 0 < risk[cell + step] < 1
            if telling:
                least, second = min(least, risk[cell]), max(least, risk[cell])
    if least == 1:
        return 0.0, 0.0
    return least, least if second == 1 else second
