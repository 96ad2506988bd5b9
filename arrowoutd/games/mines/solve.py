"""A board to its solution: what is certain, the odds, and a guess where nothing is safe."""

from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np

from arrowoutd.games.mines.board import Board, Clicks, Solution, standard_total
from arrowoutd.games.mines.field import MINE, UNKNOWN, field_of
from arrowoutd.games.mines.guess import best_guess, safest
from arrowoutd.games.mines.odds import Impossible, Layouts, TooHard, estimate, uncertain
from arrowoutd.games.mines.settings import Settings
from arrowoutd.result import Refusal
from arrowoutd.schema import Cell
from arrowoutd.vision.picture import Array

STATES_A_MILLISECOND = 2000
"""The limit is counted in work, not by the clock, so that a busy machine gives the same answer."""


@dataclass(frozen=True)
class Advice:
    risk: Array
    """Shaped like the field; exactly 0 or 1 only where certain."""
    guess: int | None
    """A cell of the flattened field."""
    total: int | None
    exact: bool


def advise(field: Array, total: int | None, settings: Settings) -> Advice:
    """Raises `Impossible`."""
    density = settings.usual_density
    if total is not None:
        density = min(max(total / field[1:-1, 1:-1].size, 0.01), 0.9)
    try:
        layouts = Layouts(field, settings.time_limit_ms * STATES_A_MILLISECOND)
    except TooHard:
        return _estimated(field, estimate(field, density), total)
    if total is None:
        return _with_assumed_total(field, layouts, density)
    try:
        odds = layouts.odds(total, density)
    except TooHard:
        return _estimated(field, layouts.odds(None, density).risk, total)
    guess = best_guess(layouts, odds, total) if _must_guess(field, odds.risk) else None
    return Advice(odds.risk, guess, total, exact=True)


def _must_guess(field: Array, risk: Array) -> bool:
    return bool(0 < risk[field == UNKNOWN].min(initial=1) < 1)


def _estimated(field: Array, risk: Array, total: int | None) -> Advice:
    if total is not None and not (risk == 1).sum() <= total <= (risk > 0).sum():
        raise Impossible
    return Advice(risk, safest(field, risk) if _must_guess(field, risk) else None, total, exact=False)


def _with_assumed_total(field: Array, layouts: Layouts, density: float) -> Advice:
    """The assumption shapes the odds; what is certain comes from the numbers alone."""
    free = layouts.odds(None, density).risk
    standard, expected = standard_total(field.shape[1] - 2, field.shape[0] - 2), round(free.sum())
    for total in [standard] * (standard is not None) + [expected, expected + 1, max(expected - 1, 0)]:
        assert total is not None
        with suppress(Impossible, TooHard):
            odds = layouts.odds(total, density)
            risk = np.where((free == 0) | (free == 1), free, uncertain(odds.risk))
            guess = None
            if _must_guess(field, risk):
                guess = (
                    best_guess(layouts, odds, total) if _must_guess(field, odds.risk) else safest(field, risk)
                )
            return Advice(risk, guess, total, exact=True)
    return _estimated(field, free, None)


def solve(board: Board, settings: Settings) -> Solution:
    field = field_of(board.rows)
    cleared = not board.count("#") and _numbers_are_met(field)
    if board.count("*"):
        # Some games show every mine on a win, and some open every cell on a loss.
        return Solution(state="lost" if not cleared else "won" if board.mines_left == 0 else "over")
    if cleared and not board.mines_left and (field < UNKNOWN).any():
        unseen = (field == UNKNOWN) & (_around(field < UNKNOWN) == 0)
        return Solution(state="won", unproven_flags=_cells(unseen[1:-1, 1:-1]) if board.total is None else [])
    try:
        advice = advise(field, board.total, settings)
    except Impossible as fault:
        raise _no_layout(board, fault) from None
    covered, risk = field[1:-1, 1:-1] == UNKNOWN, advice.risk[1:-1, 1:-1]
    safe, mines = _cells(covered & (risk == 0)), _cells(covered & (risk == 1))
    if not safe and advice.guess is None:
        return Solution(state="won")
    guess = clicks = None
    if advice.guess is not None:
        guess = (advice.guess % field.shape[1] - 1, advice.guess // field.shape[1] - 1)
    if grid := board.grid:
        clicks = Clicks(
            safe=list(map(grid.pixel, safe)),
            mines=list(map(grid.pixel, mines)),
            guess=guess and grid.pixel(guess),
        )
    return Solution(
        safe=safe,
        mines=mines,
        guess=guess,
        probability=np.where(covered, risk.round(12), np.array(None)).tolist(),
        wrong_flags=[(x, y) for x, y in safe if board.rows[y][x] == "F"],
        exact=advice.exact,
        total=advice.total,
        total_assumed=board.total is None,
        clicks=clicks,
    )


def _cells(mask: Array) -> list[Cell]:
    ys, xs = np.nonzero(mask)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def _numbers_are_met(field: Array) -> bool:
    """Whether the numbers hold if every unopened cell is a mine."""
    return bool((_around((field == UNKNOWN) | (field == MINE)) == field)[field < UNKNOWN].all())


def _around(mask: Array) -> Array:
    """For each cell, how many of the 3x3 cells round it are in the mask."""
    return cv2.boxFilter(mask.astype(np.uint8), -1, (3, 3), normalize=False)


def _no_layout(board: Board, fault: Impossible) -> Refusal:
    if fault.cell:
        x, y = fault.cell
        reason = f"the {board.rows[y][x].replace('.', 'blank')} in column {x + 1}, row {y + 1} cannot be met"
    elif board.total is None:
        reason = "the numbers contradict each other"
    else:
        reason = (
            f"the numbers contradict each other or the total of {board.total} (mines_left plus the flags)"
        )
    return Refusal(
        "mines_impossible",
        f"No layout of mines fits the board: {reason}.",
        "Compare the board with the game and correct it. Leave mines_left out if you are unsure of it.",
    )
