"""Perfect play."""

from functools import cache

from arrowoutd.games.tictactoe.board import EMPTY, MARKS, Board, Mark, Solution
from arrowoutd.games.tictactoe.settings import Settings

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
OPPONENT: dict[Mark, Mark] = {"X": "O", "O": "X"}


def solve(board: Board, settings: Settings) -> Solution:
    position = board.position
    if ended := ending(position):
        return ended
    lead = position.count("X") - position.count("O")
    mark: Mark = settings.first_player if lead == 0 else "O" if lead > 0 else "X"
    score = _score(position, mark)
    solution = Solution(
        outcome="in_play", to_move=mark, forecast="win" if score > 0 else "loss" if score else "draw"
    )
    if settings.side == OPPONENT[mark]:
        return solution.model_copy(update={"reason": f"waiting for {mark} to move"})
    if settings.opening_cell and position == EMPTY * 9:
        index = settings.opening_cell - 1
    else:
        index = max(_free(position), key=lambda cell: _merit(_after(position, cell, mark), OPPONENT[mark]))
    return solution.model_copy(update={"move": (index % 3, index // 3), "number": index + 1})


def ending(position: str) -> Solution | None:
    """How the game ended, or why no game leads here; None while it is in play."""
    counts = {mark: position.count(mark) for mark in MARKS}
    lines = {mark: line for mark in MARKS if (line := _line(position, mark))}
    if abs(counts["X"] - counts["O"]) > 1:
        return _impossible(f"X has {counts['X']} and O has {counts['O']}, but turns alternate")
    if len(lines) == 2:
        return _impossible("both sides have three in a row")
    for mark, line in lines.items():
        if counts[mark] < counts[OPPONENT[mark]]:
            return _impossible(f"{OPPONENT[mark]} moved after {mark} had won")
        numbers = [index + 1 for index in line]
        return Solution(outcome="x_won" if mark == "X" else "o_won", line=numbers, reason=f"{mark} has won")
    return None if EMPTY in position else Solution(outcome="draw", reason="the game is drawn")


def _impossible(why: str) -> Solution:
    return Solution(outcome="impossible", reason=f"impossible position: {why}")


def _line(position: str, mark: Mark) -> tuple[int, int, int] | None:
    return next(((a, b, c) for a, b, c in LINES if position[a] == position[b] == position[c] == mark), None)


def _free(position: str) -> list[int]:
    return [index for index, cell in enumerate(position) if cell == EMPTY]


def _after(position: str, index: int, mark: Mark) -> str:
    return position[:index] + mark + position[index + 1 :]


@cache
def _score(position: str, mark: Mark) -> int:
    """For the side to move: 0 for a draw, else 1 more than the cells left empty, negative for a loss."""
    return max(
        _reply_scores(position, mark), default=-1 - position.count(EMPTY) if _lost(position, mark) else 0
    )


def _lost(position: str, mark: Mark) -> bool:
    return _line(position, OPPONENT[mark]) is not None


def _reply_scores(position: str, mark: Mark) -> list[int]:
    if _lost(position, mark):
        return []
    return [-_score(_after(position, index, mark), OPPONENT[mark]) for index in _free(position)]


def _merit(position: str, opponent: Mark) -> tuple[int, int]:
    """What the move that led here is worth, then how many replies to it throw away the opponent's result."""
    best = _score(position, opponent)
    slips = sum(_sign(score) < _sign(best) for score in _reply_scores(position, opponent))
    return -best, slips


def _sign(score: int) -> int:
    return (score > 0) - (score < 0)
