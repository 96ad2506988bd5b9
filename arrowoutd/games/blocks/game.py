"""Block Blast and its kin."""

from arrowoutd.games.blocks.board import Board, Solution
from arrowoutd.games.blocks.check import check
from arrowoutd.games.blocks.draw import draw_answer
from arrowoutd.games.blocks.read import glance, read
from arrowoutd.games.blocks.settings import Settings
from arrowoutd.games.blocks.solve import solve
from arrowoutd.games.compiled import stop_interpreting, without_waiting
from arrowoutd.games.protocol import Game, Reader


def _solve(board: Board, settings: Settings) -> Solution:
    return without_waiting("blocks", lambda: solve(board, settings))


def _warm_up() -> None:
    """Loads the kernels for both widths of bitboard, on a board tight enough to need the look ahead."""
    stop_interpreting("blocks")
    for size in (8, 10):
        rows = [("#." * size)[y % 2 :][:size] for y in range(size)]
        _solve(Board(rows=rows, pieces=[["#"]]), Settings())


GAME = Game(Board, _solve, check, draw_answer, reader=Reader(glance, read), warm_up=_warm_up)
