"""Minesweeper: each number counts the mines around it; open every cell that holds none."""

import numpy as np

from arrowoutd.games.compiled import stop_interpreting, without_waiting
from arrowoutd.games.mines import solve as solver
from arrowoutd.games.mines.board import Board, Solution
from arrowoutd.games.mines.check import check
from arrowoutd.games.mines.draw import draw
from arrowoutd.games.mines.read import glance, read
from arrowoutd.games.mines.settings import Settings
from arrowoutd.games.mines.tiles import SIDE, Window, judge
from arrowoutd.games.protocol import Game, Reader


def solve(board: Board, settings: Settings) -> Solution:
    return without_waiting("mines", lambda: solver.solve(board, settings))


def warm_up() -> None:
    stop_interpreting("mines")
    judge(Window(np.zeros(2), np.ones(2), np.ones(2, int)), np.zeros((SIDE, SIDE, 3), np.uint8))
    solve(Board(rows=["1##", "###"], mines_left=2), Settings())  # an endgame
    solve(Board(rows=["1#######", *["########"] * 7], mines_left=10), Settings())  # a look ahead


GAME = Game(
    board_type=Board, solve=solve, check=check, draw=draw, reader=Reader(glance, read), warm_up=warm_up
)
