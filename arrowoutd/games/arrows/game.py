"""Arrows: tap each arrow when nothing lies between its head and the edge."""

from arrowoutd.games.arrows.board import Board
from arrowoutd.games.arrows.check import check
from arrowoutd.games.arrows.draw import draw
from arrowoutd.games.arrows.page import page
from arrowoutd.games.arrows.reading.read import glance, read, warm_up
from arrowoutd.games.arrows.solve import solve
from arrowoutd.games.protocol import Game, Reader

GAME = Game(
    board_type=Board,
    solve=solve,
    check=check,
    draw=draw,
    page=page,
    reader=Reader(glance=glance, read=read),
    warm_up=warm_up,
)
