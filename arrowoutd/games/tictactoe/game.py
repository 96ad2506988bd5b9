"""Tic-tac-toe, as the pipeline sees it."""

import numpy as np

from arrowoutd.games.protocol import Game, Reader
from arrowoutd.games.tictactoe.board import Board
from arrowoutd.games.tictactoe.check import check
from arrowoutd.games.tictactoe.draw import draw
from arrowoutd.games.tictactoe.follow import follow
from arrowoutd.games.tictactoe.look import ask_closely, first_impression
from arrowoutd.games.tictactoe.read import glance, read
from arrowoutd.games.tictactoe.settings import Settings
from arrowoutd.games.tictactoe.solve import solve
from arrowoutd.games.tictactoe.views import SIDE, VIEW_MESH
from arrowoutd.vision.picture import Picture


def warm_up() -> None:
    """Loads the networks and plays out the game tree."""
    blank = Picture(np.zeros((SIDE, SIDE, 3), np.uint8))
    glance(blank)
    first_impression(blank, VIEW_MESH)
    ask_closely(blank, VIEW_MESH)
    empty = Board(rows=("...",) * 3)
    for settings in (Settings(first_player="X"), Settings(first_player="O")):
        check(empty, solve(empty, settings), settings)


GAME = Game(Board, solve, check, draw, reader=Reader(glance, read), follow=follow, warm_up=warm_up)
