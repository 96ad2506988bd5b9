"""Checks a reply by other means than the solver's: three in a row are three numbers of a magic square."""

from functools import cache
from itertools import combinations

from arrowoutd.games.tictactoe.board import Board, Solution
from arrowoutd.games.tictactoe.settings import Settings

_MAGIC = (2, 7, 6, 9, 5, 1, 4, 3, 8)
_ALL = frozenset(_MAGIC)
Hand = frozenset[int]


def check(board: Board, solution: Solution, settings: Settings) -> str | None:
    crosses, rings = (
        frozenset(n for n, cell in zip(_MAGIC, board.position, strict=True) if cell == mark) for mark in "XO"
    )
    over = _has_line(crosses) or _has_line(rings) or crosses | rings == _ALL
    playable = not over and abs(len(crosses) - len(rings)) <= 1
    if solution.move is None:
        waiting = settings.side not in ("either", solution.to_move)
        return "no move is given" if playable and not waiting else None
    if not playable:
        return "a move is given, but the game is not in play"
    ours, theirs = (crosses, rings) if solution.to_move == "X" else (rings, crosses)
    if len(ours) > len(theirs):
        return f"it is not {solution.to_move}'s turn"
    taken = _MAGIC[solution.move[0] + 3 * solution.move[1]]
    if taken in ours | theirs:
        return "the cell is not empty"
    return "there is a better move" if -_result(theirs, ours | {taken}) < _result(ours, theirs) else None


@cache
def _has_line(hand: Hand) -> bool:
    return any(sum(three) == 15 for three in combinations(hand, 3))


@cache
def _result(ours: Hand, theirs: Hand) -> int:
    """1, 0 or -1 for the side to move."""
    if _has_line(theirs):
        return -1
    return max((-_result(theirs, ours | {number}) for number in _ALL - ours - theirs), default=0)
