"""Interpreted kernels give the answers of compiled ones, and give way to them when that is quicker."""

import math
from collections import defaultdict

import numpy as np
import pytest

from arrowoutd import Settings, solve_board
from arrowoutd.games import compiled, precompile
from arrowoutd.games.blocks.pieces import PIECES
from arrowoutd.games.cells.generate import random_scenario
from arrowoutd.games.cells.parse import parse
from training.blocks.render import random_rows


def blocks_board(rng):
    size, boxes = [(8, False), (9, False), (9, True), (10, False)][rng.integers(4)]
    pieces = [list(PIECES[index]) for index in rng.integers(len(PIECES), size=rng.integers(1, 4))]
    return {"rows": random_rows(rng, size, rng.uniform(0.55, 0.7)), "pieces": pieces, "boxes": boxes}


def mines_board(rng):
    """Lone numbers, which seldom leave a safe cell: endgames on small boards, look aheads on the others."""
    side = rng.choice([4, 5, 9, 12])
    mined = rng.random((side, side)) < 0.3
    numbers = np.lib.stride_tricks.sliding_window_view(np.pad(mined, 1), (3, 3)).sum(axis=(2, 3))
    shown = ~mined & (numbers > 0) & (rng.random(mined.shape) < rng.choice([0.1, 0.3]))
    rows = ["".join(row) for row in np.where(shown, numbers.astype(str), "#")]
    return {"rows": rows, "mines_left": int(mined.sum()) if rng.random() < 0.8 else None}


def cells_board(rng):
    count, side, seed = int(rng.choice([3, 40, 400])), rng.choice([0.05, 5, 30]), rng.integers(99)
    text = random_scenario(count, width=side, height=side, reach=side / 2, seconds=40 / count, seed=seed)
    return parse(text).model_dump()


@pytest.fixture
def spent(monkeypatch):
    """The seconds interpreted for each game, in a process that is as new."""
    seconds = defaultdict(float)
    monkeypatch.setattr(compiled, "_interpreted_s", seconds)
    return seconds


@pytest.fixture
def compilers(monkeypatch, tmp_path):
    """The cache seems empty, and these are the games that a background compiler was asked for."""
    asked = set()
    monkeypatch.setattr(precompile, "is_compiled", lambda game: False)
    monkeypatch.setattr(compiled, "_compile_in_background", asked.add)
    return asked


@pytest.mark.parametrize(
    ("game", "make", "count"),
    [("blocks", blocks_board, 12), ("mines", mines_board, 24), ("cells", cells_board, 8)],
)
def test_both_ways_give_the_same_solution(game, make, count, spent, monkeypatch):
    monkeypatch.setattr(compiled, "BEFORE_LOADING_S", math.inf)
    settings = Settings(blocks={"look_ahead": 3})
    boards = [make(np.random.default_rng(seed)) for seed in range(count)]
    interpreted = [solve_board(game, board, settings) for board in boards]
    assert 0 < spent[game] < math.inf
    compiled.stop_interpreting(game)
    for board, result in zip(boards, interpreted, strict=True):
        assert result.status == "solved"
        assert result.solution == solve_board(game, board, settings).solution


def test_a_heavy_input_is_begun_again_in_compiled_code(spent, compilers, monkeypatch):
    monkeypatch.setattr(compiled, "BEFORE_COMPILING_S", 0.4)
    board = {"rows": ["." * 10] * 10, "pieces": [["#"], ["##"], ["#", "#"]]}
    assert len(solve_board("blocks", board).solution["moves"]) == 3
    assert (spent["blocks"], compilers) == (math.inf, {"blocks"})


def test_a_long_simulation_is_not_begun_interpreted(spent, compilers, monkeypatch):
    board = parse(random_scenario(100, seconds=1000)).model_dump()
    monkeypatch.setattr(compiled, "monotonic", lambda: 0.0)  # so only foresight can end the interpreting
    assert solve_board("cells", board).status == "solved"
    assert spent["cells"] == math.inf


def test_only_games_with_kernels_await_the_compiler(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert [name for name in Settings().games if not precompile.is_compiled(name)] == [
        "mines",
        "blocks",
        "cells",
    ]
