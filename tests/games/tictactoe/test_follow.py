import pytest
from hypothesis import given
from hypothesis import strategies as st

from arrowoutd.games.tictactoe.board import Board
from arrowoutd.games.tictactoe.follow import compare

POSITIONS = st.text("XO..", min_size=9, max_size=9)


def board(cells, angle=0):
    cells = cells.replace("/", "")
    return Board(rows=(cells[:3], cells[3:6], cells[6:]), angle=angle)


@pytest.mark.parametrize(
    ("before", "after", "kind", "words"),
    [
        ("X../.O./...", "X../.O./...", "none", "no change"),
        ("X../.O./...", "X../.O./..X", "move", "played X on 9"),
        ("X../.O./...", "XO./.O./..X", "move", "played X on 9 and O on 2"),
        ("X../.O./..X", ".../.../...", "new_game", "new game"),
        ("XXX/OO./...", ".../.../X..", "new_game", "new game"),
        ("X../.O./...", "..X/.O./...", "moved", "put X from 3 to 1"),
        ("X../.O./..X", "..X/.O./O.X", "moved", "put X from 3 to 1"),
        ("X../.O./..X", "X../.../..X", "removed", "put O on 5"),
        ("X../.O./...", "O../.X./...", "swapped", "put X off 5, then O from 1 to 5, then X on 1"),
        ("X../.O./..X", "X../.X./..X", "swapped", "put X off 5, then O on 5"),
        ("X../.O./..X", "X../.O./X.X", "added", "put X off 7"),
        ("XXX/OO./...", "XXX/OO./O..", "added", "put O off 7"),
        ("X../.../...", "X../.O./..O", "added", "put O off 5, then O off 9"),
        ("O../.X./..O", "OXX/.X./..O", "added", "put X off 2, then X off 3"),
    ],
)
def test_each_kind_of_change(before, after, kind, words):
    change = compare(board(before), board(after))
    assert change.kind == kind
    assert str(change).endswith(words)


def test_a_board_that_turns_past_45_degrees_keeps_its_pieces():
    assert compare(board("XO./.../...", 43), board("..X/..O/...", -44)).kind == "none"
    assert str(compare(board("..X/..O/...", -44), board("XO./.../..X", 43))) == "played X on 9"


@given(POSITIONS, POSITIONS)
def test_putting_back_is_workable_and_leaves_only_the_fair_moves(before, after):
    change = compare(board(before), board(after))
    cells = dict(enumerate(after, 1))
    for step in change.put_back:
        if step.source:
            assert cells[step.source] == step.mark
            cells[step.source] = "."
        if step.target:
            assert cells[step.target] == "."
            cells[step.target] = step.mark
    for step in change.played:
        assert cells[step.target] == step.mark
        cells[step.target] = "."
    assert "".join(cells.values()) == ("." * 9 if change.kind == "new_game" else before)
