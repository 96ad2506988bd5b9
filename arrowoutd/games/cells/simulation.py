"""One run of the engine, with the answers that it passes on the way."""

from collections.abc import Callable

import numpy as np

from arrowoutd.games.cells import engine
from arrowoutd.games.cells.board import LETTERS, Board
from arrowoutd.games.compiled import foresee, without_waiting
from arrowoutd.result import Refusal
from arrowoutd.text import counted
from arrowoutd.vision.picture import Array

LEAST_COUNTED = 100
"""Fewer cells or steps than this count as this many: starting up and stepping have their own cost."""
WORK_PER_REPORT = 100_000
INTERPRETED_S = 20e-6
"""The least that one step of one cell takes without the compiler."""


State = tuple[Array, Array]
"""Each cell's centre and colour, by cell number."""


def require_within(board: Board, steps: int, limit: int, advice: str) -> None:
    work = max(len(board.cells), LEAST_COUNTED) * max(steps, LEAST_COUNTED)
    if work > limit:
        size = f"{counted(len(board.cells), 'cell')} x {counted(steps, 'step')}"
        raise Refusal("too_long", f"{size} count as {work:,}; the limit is {limit:,}.", advice)


class Simulation:
    def __init__(self, board: Board, report: Callable[[int], None] = lambda steps: None) -> None:
        """`report` hears the number of steps done, many times a second."""
        self.board, self.step, self._report = board, 0, report
        self._world = engine.create(board)
        self._order = np.argsort(board.query_steps, kind="stable")
        self._steps = board.query_steps[self._order]
        self._cells = np.array([cell for _, cell in board.queries], np.int64)[self._order]
        self._answers = np.full((len(self._order), 3), np.nan)
        self._run(0)

    def run_to(self, step: int) -> None:
        while self.step < step:
            self._run(min(step, self.step + max(WORK_PER_REPORT // len(self.board.cells), 1)))
            self._report(self.step)

    def _run(self, until: int) -> None:
        due = slice(np.searchsorted(self._steps, self.step), None)
        engine.advance(self._world, until, self._steps[due], self._cells[due], self._answers[due])
        self.step = until

    def state(self) -> State:
        tree = self._world.tree
        return tree.discs.take(tree.slots, axis=0)[:, :2], tree.colours[tree.slots]

    def answers(self) -> list[tuple[float, float, str]]:
        """Runs to the last query, and gives x, y and colour for each in the order asked."""
        self.run_to(self.board.steps)
        rows = self._answers[np.argsort(self._order)].tolist()
        return [(x, y, LETTERS[int(colour)]) for x, y, colour in rows]


def simulate[T](board: Board, steps: int, report: Callable[[int], None], use: Callable[[Simulation], T]) -> T:
    """Hands `use` a new simulation to run for about so many steps, and again if the first is too slow."""

    def run() -> T:
        foresee(len(board.cells) * steps * INTERPRETED_S)
        return use(Simulation(board, report))

    return without_waiting("cells", run)
