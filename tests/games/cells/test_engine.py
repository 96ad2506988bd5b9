import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arrowoutd.games.cells.board import Board
from arrowoutd.games.cells.check import check, moved, recoloured
from arrowoutd.games.cells.generate import random_scenario
from arrowoutd.games.cells.parse import parse
from arrowoutd.games.cells.settings import Settings
from arrowoutd.games.cells.simulation import Simulation
from arrowoutd.games.cells.solve import solve
from arrowoutd.result import Refusal


def mixed_board(seed, side, tries):
    rng, discs = np.random.default_rng(seed), np.empty((0, 4))
    for radius in np.sort(side * 10 ** rng.uniform(-3, -0.7, tries))[::-1]:
        x, y = rng.uniform(radius, side - radius, 2)
        if (np.hypot(discs[:, 0] - x, discs[:, 1] - y) > discs[:, 2] + radius).all():
            discs = np.vstack([discs, (x, y, radius, side * 10 ** rng.uniform(-2.5, 0.3))])
    colours = rng.choice(list("rgby"), len(discs), p=rng.dirichlet([0.7] * 4)).tolist()
    cells = [(*disc, colour) for disc, colour in zip(rng.permutation(discs).tolist(), colours, strict=True)]
    return Board(width=side, height=side, cells=cells)


@settings(max_examples=25)
@given(st.integers(0, 999), st.sampled_from([0.05, 1, 5, 30]), st.sampled_from([3, 40, 200]))
def test_the_index_changes_nothing_and_no_cell_overlaps_or_escapes(seed, side, tries):
    board = mixed_board(seed, side, tries)
    simulation, radii = Simulation(board), board.discs[:, 2:3]
    centres, colours = board.discs[:, :2].copy(), board.colours
    for step in range(1, 21):
        for cell, colour in enumerate(colours):
            centres[cell] = moved(board, centres, cell, colour)
        colours = np.array([recoloured(board, centres, colours, cell) for cell in range(len(colours))])
        simulation.run_to(step)
        assert np.array_equal(simulation.state()[0], centres)
        assert np.array_equal(simulation.state()[1], colours)
        gaps = np.linalg.norm(centres[:, None] - centres, axis=2) - radii - radii.T
        assert (gaps[~np.eye(len(gaps), dtype=bool)] > -1e-9).all()
        assert (np.minimum(centres, side - centres) > radii - 1e-9).all()


def test_views_too_wide_to_list_agree_with_all_pairs():
    board = parse(random_scenario(2000, width=9, height=9, reach=6, seconds=1).replace(" g", " r"))
    assert check(board, solve(board, Settings()), Settings()) is None


def test_cells_stop_at_contact_and_queries_keep_their_order():
    board = parse("20 20 3  2 5 1 0 y  9 5 1 0 y  15 1 1 0 r  3  60 0  0 1  8.2 2")
    assert Simulation(board).answers() == [
        (pytest.approx(17), 5, "y"),
        (9, 5, "y"),
        (15, pytest.approx(9.2), "r"),
    ]


def test_the_checker_sees_a_misplaced_cell():
    board = parse(random_scenario(30, queries=1))
    solution = solve(board, Settings())
    solution.last[0][(board.queries[0][1] + 1) % 30] += 0.01
    assert "wrong place" in check(board, solution, Settings())


@pytest.mark.parametrize(("seconds", "limits"), [(10**6, {}), (3000, {"watched_max_s": 0.1})])
def test_a_long_run_is_sent_to_cells_run(seconds, limits):
    with pytest.raises(Refusal) as refusal:
        solve(parse(random_scenario(2000, seconds=seconds)), Settings(**limits))
    assert refusal.value.failure.code == "too_long"
    assert "cells run" in refusal.value.failure.advice
