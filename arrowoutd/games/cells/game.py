"""The cell simulation, as the pipeline sees it."""

from arrowoutd.games.cells.board import Board
from arrowoutd.games.cells.check import check
from arrowoutd.games.cells.draw import draw
from arrowoutd.games.cells.film import MOST_SHOWN
from arrowoutd.games.cells.page import viewer
from arrowoutd.games.cells.parse import parse
from arrowoutd.games.cells.settings import Settings
from arrowoutd.games.cells.solve import solve
from arrowoutd.games.compiled import stop_interpreting
from arrowoutd.games.protocol import Game


def _warm_up() -> None:
    stop_interpreting("cells")
    solve(parse("2 2  1  1 1 0.5 0 r  1  1 0"), Settings())


GAME = Game(
    board_type=Board,
    parse=lambda text: parse(text, MOST_SHOWN),
    solve=solve,
    check=check,
    draw=draw,
    page=lambda board, solution, picture: viewer(board, solution.film),
    warm_up=_warm_up,
)
