"""The search on bitboards, held against brute force on sets of cells."""

from itertools import combinations_with_replacement, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arrowoutd.games.blocks.board import Board
from arrowoutd.games.blocks.check import check, place
from arrowoutd.games.blocks.danger import danger
from arrowoutd.games.blocks.pieces import CHANCES, PIECES, SHAPES, as_grid, as_rows, cells_of
from arrowoutd.games.blocks.search import endings, native, pack, piece_table, rules_for, stuck_chance
from arrowoutd.games.blocks.settings import Settings, Weights
from arrowoutd.games.blocks.solve import solve
from training.blocks.render import random_rows

KINDS = [(8, False), (9, False), (9, True), (10, False)]


@st.composite
def positions(draw):
    size, boxes = draw(st.sampled_from(KINDS))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    pieces = [list(PIECES[index]) for index in rng.integers(len(PIECES), size=rng.choice((1, 2, 3, 3, 3)))]
    return Board(rows=random_rows(rng, size, rng.uniform(0.55, 0.85)), pieces=pieces, boxes=boxes)


def brute_force(board, count):
    """Every board that placing `count` of the pieces can leave."""
    found, size = set(), len(board.rows)
    for order in permutations(range(len(board.pieces)), count):
        boards = {frozenset(cells_of(board.rows))}
        for piece in order:
            outcomes = (place(board, blocks, piece, at) for blocks in boards for at in np.ndindex(size, size))
            boards = {outcome[0] for outcome in outcomes if outcome}
        found |= boards
    return found


def start_of(rows):
    return native(pack(rows, len(rows)), len(rows))


@settings(max_examples=120)
@given(positions())
def test_the_search_reaches_exactly_the_boards_that_brute_force_does(board):
    size, count = len(board.rows), len(board.pieces)
    tray = piece_table([tuple(piece) for piece in board.pieces], size)
    boards, _ = endings(start_of(board.rows), tray, count, rules_for(size, board.boxes))
    expected = {sum(1 << (y * size + x) for x, y in blocks) for blocks in brute_force(board, count)}
    assert {low | high << 64 for low, high in boards.T.tolist()} == expected


@settings(max_examples=120)
@given(positions())
def test_as_many_pieces_are_placed_as_can_be(board):
    solution = solve(board, Settings())
    assert check(board, solution, Settings()) is None
    if solution.unplaced:
        assert not brute_force(board, len(solution.moves) + 1)


@pytest.mark.parametrize(("size", "boxes"), KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_the_chance_of_being_stuck_is_that_of_trying_every_tray(size, boxes, seed):
    start = start_of(random_rows(np.random.default_rng(seed), size, 0.7))
    pieces, chances, rules = piece_table(PIECES, size), CHANCES["shapes"], rules_for(size, boxes)
    expected = sum(
        len(set(permutations(tray))) * chances[list(tray)].prod()
        for tray in combinations_with_replacement(range(len(PIECES)), 3)
        if not len(endings(start, pieces[list(tray)], 3, rules)[1])
    )
    assert expected > 0
    assert stuck_chance(start, pieces, chances, rules) == pytest.approx(expected)


@pytest.mark.parametrize("size", [8, 9, 10])
def test_no_feature_depends_on_which_way_up_the_board_is(size):
    """A shift that wraps round an edge, or loses bits between the two words, would break this."""
    grid = as_grid(random_rows(np.random.default_rng(size), size, 0.25))
    turned = [
        pack(as_rows(np.rot90(side, quarters)), size) for side in (grid, grid.T) for quarters in range(4)
    ]
    boards = np.array([[bits % 2**64 for bits in turned], [bits >> 64 for bits in turned]], np.uint64)
    for name, weights in zip(Weights.model_fields, np.eye(len(Weights.model_fields)), strict=True):
        values = danger(boards, tuple(weights.tolist()), rules_for(size, False))
        # That one puts the first square in the topmost place.
        assert name == "few_second_squares" or values == pytest.approx(np.full(8, values[0])), name


def test_fifteen_shapes_make_forty_one_pieces():
    assert (len(SHAPES), len(PIECES)) == (15, 41)
    assert [chances.sum() for chances in CHANCES.values()] == pytest.approx([1, 1])
