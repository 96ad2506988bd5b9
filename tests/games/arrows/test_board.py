import pytest
from pydantic import ValidationError

from arrowoutd import solve_board
from arrowoutd.games.arrows.board import MOST_CELLS, Board


def test_a_typed_arrow_may_leave_out_its_id_its_cells_or_its_head():
    board = Board(
        arrows=[{"gx": 0, "gy": 0, "dir": "n"}, {"id": 1, "dir": "SE", "cells": [[2, 2], [2, 1]]}], walls=None
    )
    assert [(a.id, a.gx, a.gy, a.dir, a.cells) for a in board.arrows] == [
        (2, 0, 0, "N", [(0, 0)]),
        (1, 2, 2, "SE", [(2, 2), (2, 1)]),
    ]


def test_the_board_of_a_result_can_be_given_back():
    first = solve_board(
        "arrows", {"arrows": [{"gx": 0, "gy": 0, "dir": "E"}, {"gx": 1, "gy": 0, "dir": "S"}]}
    )
    assert first.solution["order"] == [2, 1]
    assert solve_board("arrows", first.board).solution == first.solution


def arrow(*cells, **fields):
    return {"dir": "N", "cells": list(cells)} | fields


@pytest.mark.parametrize(
    ("board", "words"),
    [
        ({"arrows": [arrow([0, 0], id=7), arrow([1, 0], id=7)]}, "two arrows have the id 7"),
        (
            {"arrows": [arrow([0, 0], [0, 1]), arrow([0, 1])]},
            r"\(0, 1\) is taken twice, by arrow 1 .* arrow 2",
        ),
        ({"arrows": [arrow([0, 0], [0, 1], [0, 0])]}, r"\(0, 0\) is taken twice, by arrow 1"),
        ({"arrows": [arrow([0, 0])], "walls": [[0, 0]]}, "and a wall"),
        ({"arrows": [arrow([0, 1], [0, 0], gx=0, gy=0)]}, "must start at its head"),
        ({"arrows": [arrow([0, 0], [0, 5])]}, r"jumps from \(0, 0\) to \(0, 5\)"),
        ({"arrows": [{"dir": "N", "gx": 1}]}, "needs gx and gy, or cells"),
        ({"arrows": [arrow([0, 0], dir="up")]}, "'N', 'NE'"),
        ({"arrows": [arrow([10**30, 0])]}, "less than or equal to 1000000000"),
        ({"arrows": [arrow([0, 0], cut_off=True)]}, "cut must name"),
        ({"arrows": [arrow(*[[0, 0]] * 1000)] * MOST_CELLS}, "the limit is 100,000"),
        ({"arrows": [arrow(5)]}, "cells.0"),
        ({"arrows": ["N"]}, "valid dictionary"),
    ],
)
def test_a_bad_board_is_told_its_fault(board, words):
    with pytest.raises(ValidationError, match=words):
        Board.model_validate(board)
