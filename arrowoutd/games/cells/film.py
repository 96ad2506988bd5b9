"""The frames that the viewer replays, thinned evenly when there are too many."""

from dataclasses import dataclass

import numpy as np

from arrowoutd.games.cells.board import STEP, Board
from arrowoutd.games.cells.simulation import Simulation
from arrowoutd.result import Refusal
from arrowoutd.vision.picture import Array

MOST_SHOWN = 250_000
MOST_FRAMES = 20_000
MOST_CELL_FRAMES = 6_000_000
USE_RUN = "Use `arrowoutd cells run FILE` for the answers."


@dataclass(frozen=True)
class Film:
    steps: list[int]
    origins: Array
    """Cells x 2: the centres in the first frame."""
    quantum: float
    offsets: Array
    """Frames x cells x 2: whole quanta from the origins."""
    colours: Array


def require_showable(board: Board) -> None:
    if len(board.cells) > MOST_SHOWN:
        message = f"{len(board.cells):,} cells; a picture or page shows at most {MOST_SHOWN:,}."
        raise Refusal("too_large", message, USE_RUN)


def frame_steps(board: Board, start: int, stop: int) -> list[int]:
    frames = min(MOST_FRAMES, MOST_CELL_FRAMES // len(board.cells))
    return [*range(start, stop, max(-((start - stop) // (frames - 1)), 1)), stop]


class Camera:
    """Fills a film while somebody else decides how the simulation is run."""

    def __init__(self, simulation: Simulation, start: int, stop: int) -> None:
        board = simulation.board
        steps, side = frame_steps(board, start, stop), max(board.width, board.height)
        # A full step is a whole number of quanta, so steady motion compresses to nearly nothing.
        finer = 2.0 ** max(np.ceil(np.log2(10 / side)), 0)
        quantum = max(STEP / 120 / finer, min(side, (stop - start) * STEP) / 2**30)
        simulation.run_to(start)
        shape = (len(steps), len(board.cells))
        origins, offsets = simulation.state()[0], np.zeros((*shape, 2), np.int32)
        self.film = Film(steps, origins, float(quantum), offsets, np.zeros(shape, np.uint8))
        self._simulation, self._taken = simulation, 0

    def run_to(self, step: int) -> Film:
        film = self.film
        while self._taken < len(film.steps) and film.steps[self._taken] <= step:
            self._simulation.run_to(film.steps[self._taken])
            centres, film.colours[self._taken] = self._simulation.state()
            film.offsets[self._taken] = np.rint((centres - film.origins) / film.quantum)
            self._taken += 1
        self._simulation.run_to(step)
        return film
