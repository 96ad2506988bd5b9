"""Play is compared with a plain search, written here, in every position that a game can reach."""

from functools import cache

import pytest
from pydantic import ValidationError

from arrowoutd.games.tictactoe.board import Board, Solution
from arrowoutd.games.tictactoe.check import check
from arrowoutd.games.tictactoe.settings import Settings
from arrowoutd.games.tictactoe.solve import solve

OTHER = {"X": "O", "O": "X"}


def board(text):
    return Board(rows=text.split("/") if "/" in text else (text[:3], text[3:6], text[6:]))


@cache
def children(cells, mark):
    lines = [
        cells[0:3],
        cells[3:6],
        cells[6:],
        cells[0::3],
        cells[1::3],
        cells[2::3],
        cells[::4],
        cells[2:7:2],
    ]
    if OTHER[mark] * 3 in lines:
        return None
    return {i: cells[:i] + mark + cells[i + 1 :] for i in range(9) if cells[i] == "."}


@cache
def fate(cells, mark):
    """The result for the side to move, and how many moves away it is."""
    if children(cells, mark) is None:
        return -1, 0
    fates = [fate(child, OTHER[mark]) for child in children(cells, mark).values()]
    return max(((-result, moves + 1) for result, moves in fates), key=preference, default=(0, 0))


def preference(outcome):
    result, moves = outcome
    return result, -result * moves


def mistakes(cells, mark):
    replies = (children(cells, mark) or {}).values()
    return sum(-fate(reply, OTHER[mark])[0] < fate(cells, mark)[0] for reply in replies)


@pytest.mark.parametrize("starter", "XO")
def test_every_reachable_position_gets_the_quickest_win_the_slowest_loss_and_the_most_traps(starter):
    settings, level, mark, live = Settings(first_player=starter), {"." * 9}, starter, 0
    while level:
        for cells in level:
            solution, options = solve(board(cells), settings), children(cells, mark)
            assert check(board(cells), solution, settings) is None
            if not options:
                assert solution.move is None
                assert solution.outcome == ("draw" if options == {} else f"{OTHER[mark].lower()}_won")
                continue
            live += 1
            worth = {
                index: (
                    *(-value for value in preference(fate(child, OTHER[mark]))),
                    mistakes(child, OTHER[mark]),
                )
                for index, child in options.items()
            }
            assert solution.to_move == mark
            assert solution.number - 1 == solution.move[0] + 3 * solution.move[1]
            assert worth[solution.number - 1] == max(worth.values()), cells
            assert solution.forecast == ("draw", "win", "loss")[fate(cells, mark)[0]]
        level = {child for cells in level for child in (children(cells, mark) or {}).values()}
        mark = OTHER[mark]
    assert live == 4520


def test_opposite_corners_are_met_on_an_edge():
    assert solve(board("X../.O./..X"), Settings()).number in (2, 4, 6, 8)


def test_a_fixed_side_waits_for_its_turn():
    settings = Settings(side="O")
    waiting = solve(board("X../.O./..."), settings)
    assert (waiting.to_move, waiting.move, waiting.reason) == ("X", None, "waiting for X to move")
    assert check(board("X../.O./..."), waiting, settings) is None
    assert solve(board("X../.../..."), settings).number == 5


@pytest.mark.parametrize("cell", range(1, 10))
def test_the_opening_cell_is_played_on_an_empty_board_only(cell):
    settings = Settings(opening_cell=cell)
    opening = solve(board("." * 9), settings)
    assert opening.number == cell
    assert check(board("." * 9), opening, settings) is None
    assert solve(board("X../.../..."), settings).number == 5


def test_a_win_names_its_line():
    assert solve(board("XXO/XO./O.."), Settings()).line == [3, 5, 7]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("XX./.../...", "X has 2 and O has 0"),
        ("XXX/OOO/...", "both sides have three in a row"),
        ("XXX/OO./OO.", "O moved after X had won"),
    ],
)
def test_an_impossible_position_has_a_reason_and_no_move(rows, reason):
    solution = solve(board(rows), Settings())
    assert (solution.outcome, solution.move) == ("impossible", None)
    assert reason in solution.reason
    assert check(board(rows), solution, Settings()) is None


@pytest.mark.parametrize(
    ("rows", "mark", "move", "fault"),
    [
        ("X../.O./..X", "O", (2, 0), "better move"),
        ("X../.O./..X", "O", (1, 1), "not empty"),
        ("X../.O./..X", "X", (1, 0), "not X's turn"),
        ("X../.O./..X", "O", None, "no move"),
        ("XXX/OO./...", "O", (2, 1), "not in play"),
    ],
)
def test_the_checker_catches_a_bad_reply(rows, mark, move, fault):
    assert fault in check(board(rows), Solution(outcome="in_play", to_move=mark, move=move), Settings())


@pytest.mark.parametrize(
    ("rows", "message"),
    [("X../...", "3 rows, not 2"), ("X../..../...", "row 2 has 4 cells"), ("X../.../.0.", "row 3 holds '0'")],
)
def test_a_mistyped_board_is_told_what_is_wrong(rows, message):
    with pytest.raises(ValidationError, match=message):
        board(rows)


def test_small_letters_are_marks_too():
    assert board("x../.o./...") == board("X../.O./...")
