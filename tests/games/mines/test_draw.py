import numpy as np
import pytest

from arrowoutd.games.mines.board import Board
from arrowoutd.games.mines.game import GAME
from arrowoutd.games.mines.settings import Settings
from arrowoutd.vision import draw

MARKS = {"safe": draw.GREEN, "mine": draw.DEEP_RED, "guess": draw.YELLOW, "wrong flag": draw.ORANGE}


@pytest.mark.parametrize(
    ("rows", "marks"),
    [
        (["1#1#"], ["mine", "safe"]),
        (["1#1F"], ["mine", "wrong flag", "safe"]),
        (["1#", "##"], ["guess"]),
        (["1*#"], []),
    ],
)
def test_the_answer_shows_each_kind_of_mark_in_its_place(rows, marks):
    board = Board(rows=rows)
    picture = GAME.draw(board, GAME.solve(board, Settings()), None)
    columns = {name: np.nonzero((picture == colour).all(axis=2))[1] for name, colour in MARKS.items()}
    shown = {name: xs.mean() for name, xs in columns.items() if len(xs) > 500}
    assert set(shown) == set(marks)
    if "mine" in marks:
        assert shown["mine"] < picture.shape[1] / 2 < shown["safe"]
