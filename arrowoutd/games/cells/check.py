"""The rules again, one cell against all others, with no index: a spot check of a run's last step."""

import numpy as np

from arrowoutd.games.cells.board import LETTERS, RADIUS, RANGE, STEP, Board
from arrowoutd.games.cells.settings import Settings
from arrowoutd.games.cells.solve import Solution
from arrowoutd.vision.picture import Array

HEADINGS = np.array([(0, 1), (0, -1), (-1, 0), (1, 0)], float)
MOST_PAIRS = 4_000_000


def moved(board: Board, centres: Array, cell: int, colour: int) -> Array:
    """Where a cell ends its move among others that stand at `centres`."""
    heading, radii = HEADINGS[colour], board.discs[:, RADIUS]
    offsets = centres - centres[cell]
    ahead, aside, contact = offsets @ heading, np.abs(offsets @ heading[::-1]), radii + radii[cell]
    blocking = (ahead > 0) & (aside < contact)
    runs = ahead[blocking] - np.sqrt(contact[blocking] ** 2 - aside[blocking] ** 2)
    wall = np.maximum(heading, 0) @ (board.width, board.height) - centres[cell] @ heading - radii[cell]
    place: Array = centres[cell] + heading * max(runs.min(initial=min(STEP, wall)), 0)
    return place


def recoloured(board: Board, centres: Array, colours: Array, cell: int) -> int:
    gaps = np.maximum(np.abs(centres - centres[cell]) - board.discs[cell, RANGE], 0)
    seen = gaps[:, 0] ** 2 + gaps[:, 1] ** 2 <= board.discs[:, RADIUS] ** 2
    seen[cell] = False
    counts, own = np.bincount(colours[seen], minlength=4), int(colours[cell])
    if counts[own] >= 3 and 10 * counts[own] > 7 * counts.sum():
        return (own + 1) % 4
    return (own - 1) % 4 if 0 < 10 * counts[own - 1] < counts.sum() else own


def check(board: Board, solution: Solution, settings: Settings) -> str | None:
    (old, old_colours), (new, new_colours) = solution.before, solution.last
    if len(solution.answers) != len(board.queries):
        return f"{len(solution.answers)} answers to {len(board.queries)} queries"
    for query in np.flatnonzero(board.query_steps == solution.steps):
        cell = board.queries[query][1]
        if solution.answers[query] != (*new[cell], LETTERS[new_colours[cell]]):
            return f"answer {query} is not the last state of cell {cell}"
    if not solution.steps:
        return None
    for cell in range(0, len(old), 1 + len(old) ** 2 // MOST_PAIRS):
        place = moved(board, np.concatenate([new[:cell], old[cell:]]), cell, old_colours[cell])
        if np.abs(place - new[cell]).max() > board.rounding:
            return f"cell {cell} ends in the wrong place"
        if recoloured(board, new, old_colours, cell) != new_colours[cell]:
            return f"cell {cell} ends with the wrong colour"
    return None
