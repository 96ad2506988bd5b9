"""Typed boards, the checker, the answer picture and self-play."""

import json

import cv2
import numpy as np
import pytest

import arrowoutd
from arrowoutd.games.blocks.board import Board, Move, Solution
from arrowoutd.games.blocks.check import check
from arrowoutd.games.blocks.game import GAME
from arrowoutd.games.blocks.settings import Settings, Weights
from arrowoutd.pipeline import process
from arrowoutd.settings import Settings as AllSettings
from arrowoutd.vision import draw
from training.blocks.selfplay import mean_interval, self_play
from training.blocks.tune import tune

EMPTY = ["." * 8] * 8
CHEQUERED = ["#.#.#.#.", ".#.#.#.#"] * 4
BIG_SQUARE = ["###"] * 3
NEEDS_A_CLEAR = ["#######.", *CHEQUERED[1:]]


def solved(rows, pieces, **more):
    return arrowoutd.solve_board("blocks", {"rows": rows, "pieces": pieces, **more})


def test_a_later_piece_goes_first_when_its_clear_makes_the_room():
    moves = solved(NEEDS_A_CLEAR, [["#####"], ["#"]]).solution["moves"]
    assert [(move["piece"], move["at"][1]) for move in moves] == [(1, 0), (0, 0)]
    assert moves[0]["clears"] == ["row 1"]
    assert moves[0]["drag_from"] is None


def test_a_box_clears_only_where_boxes_do():
    rows = ["###.#.#.#", "#.##.#.#.", "###.#.#.#", *[".#.#.#.#.", "#.#.#.#.#"] * 3]
    assert solved(rows, [BIG_SQUARE, ["#"]], boxes=True).solution["unplaced"] == []
    assert solved(rows, [BIG_SQUARE, ["#"]]).solution["unplaced"] == [0]


def test_a_tray_that_cannot_be_finished_says_so_and_clears_what_it_can():
    result = solved(NEEDS_A_CLEAR, [BIG_SQUARE, ["#"]])
    assert (result.status, result.summary) == ("solved", "only 1 of 2 pieces can be placed")
    assert result.solution["moves"][0]["clears"] == ["row 1"]


def test_a_finished_game_is_solved_with_no_moves():
    result = solved(CHEQUERED, [BIG_SQUARE])
    assert (result.status, result.solution["moves"]) == ("solved", [])
    assert "game over" in result.summary


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ({"rows": [*EMPTY[:7], "..."]}, "row 8 has 3 cells"),
        ({"rows": ["x.......", *EMPTY[1:]]}, "'x'"),
        ({"rows": ["." * 500] * 500}, "8x8, 9x9 or 10x10"),
        ({"rows": EMPTY[:7]}, "8x7"),
        ({"rows": ["#" * 8, *EMPTY[1:]]}, "row 1 is full"),
        ({"rows": [None, *EMPTY[1:]]}, "quotes"),
        ({"boxes": True}, "9x9"),
        ({"pieces": []}, "1 to 3"),
        ({"pieces": [["#"]] * 4}, "1 to 3"),
        ({"pieces": [["######"]]}, "no side may pass 5"),
        ({"pieces": [[".#", ".#"]]}, "empty outer row or column"),
        ({"pieces": [[""]]}, "empty outer row or column"),
        ({"piece_areas": []}, "one area for each piece"),
    ],
)
def test_a_bad_board_names_its_fault(board, cause):
    result = arrowoutd.solve_board("blocks", {"rows": EMPTY, "pieces": [["#"]]} | board)
    assert result.failure.code == "bad_board"
    assert cause in result.failure.message


@pytest.mark.parametrize(
    ("moves", "unplaced", "fault"),
    [
        ([Move(piece=0, at=(0, 0))], [], "does not fit"),
        ([Move(piece=0, at=(8, 0))], [], "does not fit"),
        ([Move(piece=0, at=(7, 0))], [], "clears"),
        ([Move(piece=0, at=(0, 1))] * 2, [], "each piece once"),
        ([], [0], "still fits"),
    ],
)
def test_the_checker_catches_a_false_solution(moves, unplaced, fault):
    board = Board(rows=NEEDS_A_CLEAR, pieces=[["#"]])
    assert fault in check(board, Solution(moves=moves, unplaced=unplaced), Settings())


def test_the_weights_steer_the_choice():
    def where(rim):
        weights = Weights(**dict.fromkeys(Weights.model_fields, 0) | {"rim": rim})
        settings = Settings(weights=weights, look_ahead=0)
        return GAME.solve(Board(rows=EMPTY, pieces=[["#"]]), settings).moves[0].at

    assert set(where(-1)) <= {0, 7}
    assert not set(where(1)) & {0, 7}


def test_each_move_has_a_panel_with_its_piece_in_place():
    document = {"game": "blocks", "board": {"rows": NEEDS_A_CLEAR, "pieces": [["#####"], ["#"]]}}
    outcome = process("a.board.json", json.dumps(document).encode(), AllSettings())
    image = cv2.imdecode(np.frombuffer(outcome.answer(), np.uint8), cv2.IMREAD_COLOR)
    assert image.shape[1] == draw.PHONE_WIDTH
    first, second = (
        cv2.inRange(image, np.subtract(c, 20), np.add(c, 20)).nonzero() for c in (draw.YELLOW, draw.SKY)
    )
    assert first[0].max() < second[0].min()
    on_board = [(columns < 640).sum() for _, columns in (first, second)]
    assert on_board[1] / on_board[0] == pytest.approx(5, rel=0.25)


def test_self_play_outlasts_the_usual_evaluation_many_times_over():
    """That one loses every 22 to 30 rounds, so about 20 times here."""
    assert sum(turn.lost for turn in self_play(Settings(), "pieces", seed=1, rounds=500)) <= 1


def test_tuning_is_repeatable_and_plays_well_after_a_short_run():
    weights = tune(seed=1, passes=2, boards=700)
    assert weights == tune(seed=1, passes=2, boards=700)
    assert sum(turn.lost for turn in self_play(Settings(weights=weights), "pieces", seed=1, rounds=300)) <= 2


def test_the_interval_is_the_exact_poisson_one():
    """Tables give 4.795 to 18.39 for a count of 10, and at most 3.689 for none."""
    assert mean_interval(1000, 10) == pytest.approx((1000 / 18.39, 1000 / 4.795), rel=1e-3)
    assert mean_interval(1000, 0) == pytest.approx((1000 / 3.689, np.inf), rel=1e-3)
