"""Chooses, among all the ways to play the tray, the one likeliest to survive."""

import math
from collections.abc import Sequence

import numpy as np

from arrowoutd.games.blocks.bits import Bits
from arrowoutd.games.blocks.board import Area, Board, Move, Solution, full_groups
from arrowoutd.games.blocks.danger import danger, danger_after_one
from arrowoutd.games.blocks.pieces import EXPECTED, PIECES, Piece, as_grid, as_rows
from arrowoutd.games.blocks.search import (
    board_at,
    endings,
    moves_of,
    native,
    pack,
    piece_table,
    rules_for,
    stuck_chance,
)
from arrowoutd.games.blocks.settings import Settings
from arrowoutd.schema import Cell, Point
from arrowoutd.vision.picture import Array

_CLOSE = 0.7
"""A plan more dangerous than the best by this much, twice the risk, is not looked into."""
_STUCK_WEIGHT = 2
"""A board that the next tray may end is also left tight by the trays that nearly do."""
_ORDERS = 6
"""At most this many plans for three pieces lead to one board by the same places."""


class Player:
    def __init__(self, settings: Settings, size: int = 8, boxes: bool = False) -> None:
        self.settings, self.size, self.rules = settings, size, rules_for(size, boxes)
        self.weights = tuple(float(weight) for _, weight in settings.weights)
        self.pieces = piece_table(PIECES, size)

    def play(self, board: Bits, tray: Sequence[Piece]) -> tuple[list[tuple[int, Cell]], Bits]:
        """As many moves as can be made, and the board they leave."""
        table = piece_table(tray, self.size)
        for count in range(len(tray), 0, -1):
            boards, plans = endings(board, table, count, self.rules)
            if len(plans):
                # When the game is lost anyway, only points are left to play for.
                best = (
                    self._safest(boards)
                    if count == len(tray)
                    else int(np.bitwise_count(boards).sum(0).argmin())
                )
                return moves_of(int(plans[best]), count, self.size), board_at(boards, best, self.size)
        return [], board

    def _safest(self, boards: Array) -> int:
        dangers = danger(boards, self.weights, self.rules)
        best, wanted = int(dangers.argmin()), self.settings.look_ahead
        if wanted < 2 or math.exp(min(dangers[best], 0)) < self.settings.tight_risk:
            return best
        close = np.flatnonzero(dangers < dangers[best] + _CLOSE)
        close = close[np.argsort(dangers[close], kind="stable")[: _ORDERS * wanted]]
        distinct = close[np.unique(dangers[close], return_index=True)[1][:wanted]]
        options = [board_at(boards, index, self.size) for index in distinct]
        later = [
            danger_after_one(option, self.pieces, EXPECTED, self.weights, self.rules) for option in options
        ]
        least = math.inf
        for rank in np.argsort(later, kind="stable"):
            if (risk := math.exp(min(later[rank], 0))) >= least:
                break
            risk += _STUCK_WEIGHT * stuck_chance(options[rank], self.pieces, EXPECTED, self.rules)
            if risk < least:
                least, best = risk, int(distinct[rank])
        return best


def solve(board: Board, settings: Settings) -> Solution:
    size = len(board.rows)
    player = Player(settings, size, board.boxes)
    plan, _ = player.play(native(pack(board.rows, size), size), [tuple(piece) for piece in board.pieces])
    grid, moves = as_grid(board.rows), []
    for piece, (x, y) in plan:
        shape = as_grid(board.pieces[piece])
        height, width = shape.shape
        grid[y : y + height, x : x + width] |= shape
        cleared = full_groups(as_rows(grid), board.boxes)
        for cells in cleared.values():
            grid[tuple(np.transpose(cells)[::-1])] = False
        moves.append(
            Move(
                piece=piece,
                at=(x, y),
                clears=list(cleared),
                drag_from=_within(board.piece_areas[piece], 0.5, 0.5) if board.piece_areas else None,
                drag_to=_within(board.area, (x + width / 2) / size, (y + height / 2) / size)
                if board.area
                else None,
            )
        )
    return Solution(
        moves=moves, unplaced=sorted(set(range(len(board.pieces))) - {piece for piece, _ in plan})
    )


def _within(area: Area, across: float, down: float) -> Point:
    left, top, right, bottom = area
    return round(left + across * (right - left), 1), round(top + down * (bottom - top), 1)
