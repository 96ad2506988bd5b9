"""Holds a solution against the board's numbers, with none of the solver's logic."""

import numpy as np

from arrowoutd.games.mines.board import Board, Solution
from arrowoutd.games.mines.settings import Settings
from arrowoutd.vision.picture import Array

TOLERANCE = 1e-6


def check(board: Board, solution: Solution, settings: Settings) -> str | None:
    """Every layout meets every number and the total, so true odds must meet them on average."""
    if solution.state != "playing":
        return "a finished game has moves" if solution.safe or solution.guess else None
    tiles = np.frombuffer("".join(board.rows).encode(), np.uint8).reshape(len(board.rows), -1)
    covered = (tiles == ord("#")) | (tiles == ord("F"))
    risk = np.array(solution.probability, float)
    if risk.shape != tiles.shape or (np.isnan(risk) == covered).any():
        return "the odds are not those of the covered cells"
    for name, cells, chance in (("safe cells", solution.safe, 0), ("mines", solution.mines, 1)):
        if sorted((y, x) for x, y in cells) != list(map(tuple, np.argwhere(risk == chance).tolist())):
            return f"the {name} are not the cells with odds of {chance}"
    if bool(solution.safe) == bool(solution.guess):
        return "there must be either a safe cell or a guess"
    if solution.guess and not risk[solution.guess[::-1]] < 1:
        return "the guess is an open cell or a mine"

    risk[~covered] = 0
    numbers = np.where(tiles == ord("."), 0, tiles - ord("0"))
    least, most = (risk, risk) if solution.exact else (np.floor(risk), np.ceil(risk))
    unmet = ~covered & ((_around(least) > numbers + TOLERANCE) | (_around(most) < numbers - TOLERANCE))
    for y, x in np.argwhere(unmet)[:1]:
        return f"the odds around column {x + 1}, row {y + 1} do not add up to its number"
    total = solution.total if board.total is None and solution.exact else board.total
    if total is not None and not least.sum() - 100 * TOLERANCE <= total <= most.sum() + 100 * TOLERANCE:
        return f"the odds add up to {risk.sum():.4f} mines, not {total}"
    return None


def _around(values: Array) -> Array:
    padded = np.zeros((values.shape[0] + 2, values.shape[1] + 2))
    padded[1:-1, 1:-1] = values
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return np.asarray(rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:])
