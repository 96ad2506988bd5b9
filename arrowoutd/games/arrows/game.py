"""Arrows: tap each arrow when nothing lies between its head and the edge."""

from arrowoutd.games.arrows.board import Board
from arrowoutd.games.arrows.check import check
from arrowoutd.games.arrows.draw import draw
from arrowoutd.games.arrows.page import page
from arrowoutd.games.arrows.reading.read import read, warm_up
from arrowoutd.games.arrows.solve import solve
from arrowoutd.games.protocol import Game, Reader

# Only the scout can tell arrows from the rest, so games whose cheap glance is sure go first.
UNSURE = 0.65

GAME = Game(
    board_type=Board,
    solve=solve,
    check=check,
    draw=draw,
    page=page,
    reader=Reader(glance=lambda _: UNSURE, read=read),
    warm_up=warm_up,
)
