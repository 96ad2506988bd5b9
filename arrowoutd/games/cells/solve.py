"""A scenario in the pipeline: one run gives the answers, the last state and the viewer's frames."""

import time
from collections.abc import Callable

from pydantic import ConfigDict, Field, SkipValidation

from arrowoutd.games.cells.board import Board
from arrowoutd.games.cells.film import Camera, Film, require_showable
from arrowoutd.games.cells.settings import Settings
from arrowoutd.games.cells.simulation import Simulation, State, require_within, simulate
from arrowoutd.games.compiled import interpreting
from arrowoutd.games.protocol import Answer
from arrowoutd.result import Refusal
from arrowoutd.text import counted

ADVICE = "Use `arrowoutd cells run FILE`, which takes far longer runs."
# The pace of a shorter stretch says little.
PACE_SAMPLE_S = 0.5


class Solution(Answer):
    model_config = ConfigDict(arbitrary_types_allowed=True, defer_build=True)

    cells: int
    steps: int
    answers: list[tuple[float, float, str]] = Field(description="x, y and colour, in the order asked.")
    before: SkipValidation[State] = Field(exclude=True, repr=False, description="One step before `last`.")
    last: SkipValidation[State] = Field(exclude=True, repr=False)
    film: SkipValidation[Film] = Field(exclude=True, repr=False)

    def summary(self) -> str:
        counts = {"cell": self.cells, "step": self.steps, "answer": len(self.answers)}
        return ", ".join(counted(count, noun) for noun, count in counts.items())


def solve(board: Board, settings: Settings) -> Solution:
    steps = board.steps
    require_showable(board)
    require_within(board, steps, settings.watched_max_work, ADVICE)
    return simulate(board, steps, _pace_keeper(steps, settings.watched_max_s), _filmed)


def _filmed(simulation: Simulation) -> Solution:
    board, steps = simulation.board, simulation.board.steps
    camera = Camera(simulation, 0, steps)
    camera.run_to(steps - 1)
    before = simulation.state()
    film = camera.run_to(steps)
    answers, last = simulation.answers(), simulation.state()
    return Solution(cells=len(board.cells), steps=steps, answers=answers, before=before, last=last, film=film)


def _pace_keeper(steps: int, limit: float) -> Callable[[int], None]:
    """Wide views, tiny boxes and slow machines all cost time that cells x steps does not show."""
    first: list[tuple[int, float]] = []

    def report(done: int) -> None:
        if interpreting():  # that has a time limit of its own, and its pace says nothing
            return
        now = time.thread_time()
        if not first:
            first.append((done, now))  # timed from here, so that loading the compiled code doesn't count
        elif (spent := now - first[0][1]) > min(PACE_SAMPLE_S, limit):
            needed = spent * steps / (done - first[0][0])
            if needed > limit:
                message = f"{steps:,} steps would take about {needed:,.1f} s; the limit is {limit:g} s."
                raise Refusal("too_long", message, ADVICE)

    return report
