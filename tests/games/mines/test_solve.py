from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arrowoutd
from arrowoutd.games.mines.board import Board
from arrowoutd.games.mines.check import check
from arrowoutd.games.mines.settings import Settings
from arrowoutd.games.mines.solve import solve


def answer(rows, mines_left=None):
    return arrowoutd.solve_board("mines", {"rows": rows, "mines_left": mines_left})


def count(cell, mines):
    return sum((cell[0] + dx, cell[1] + dy) in mines for dx, dy in product((-1, 0, 1), repeat=2))


def cells_of(rows, tiles):
    return [(x, y) for y, row in enumerate(rows) for x, tile in enumerate(row) if tile in tiles]


def brute_force(rows, total):
    covered = cells_of(rows, "#F")
    numbers = {(x, y): ".12345678".index(rows[y][x]) for x, y in cells_of(rows, ".12345678")}
    sizes = range(len(covered) + 1) if total is None else [total]
    layouts = (frozenset(mines) for size in sizes for mines in combinations(covered, size))
    return [mines for mines in layouts if all(count(cell, mines) == n for cell, n in numbers.items())]


@st.composite
def positions(draw, most_covered=10):
    """Rows with at least one safe cell covered, flags right and wrong, and the total."""
    width, height = draw(st.integers(2, 6)), draw(st.integers(1, 4))
    cells = draw(st.permutations(list(product(range(width), range(height)))))
    covered = cells[: draw(st.integers(2, min(most_covered, len(cells))))]
    mines = set(covered[1 : 1 + draw(st.integers(1, len(covered) - 1))])
    flags = draw(st.sets(st.sampled_from(covered[1:])))
    rows = [
        "".join(
            "F" if (x, y) in flags else "#" if (x, y) in covered else ".12345678"[count((x, y), mines)]
            for x in range(width)
        )
        for y in range(height)
    ]
    return rows, len(mines)


def scattered(side, share, seed=0):
    """Lone numbers all over a board: far more tangled than any real game."""
    rng = np.random.default_rng(seed)
    mines = {(x, y) for x, y in np.argwhere(rng.random((side, side)) < 0.25).tolist()}
    shown = rng.random((side, side)) < share
    rows = [
        "".join(
            ".12345678"[count((x, y), mines)] if shown[y, x] and (x, y) not in mines else "#"
            for x in range(side)
        )
        for y in range(side)
    ]
    return rows, mines


@settings(max_examples=200)
@given(positions())
def test_odds_and_certain_cells_agree_with_brute_force(position):
    rows, total = position
    layouts = brute_force(rows, total)
    solution = answer(rows, total - len(cells_of(rows, "F"))).solution
    truth = {cell: sum(cell in mines for mines in layouts) / len(layouts) for cell in cells_of(rows, "#F")}
    assert {(x, y): solution["probability"][y][x] for x, y in truth} == pytest.approx(truth, abs=1e-9)
    assert solution["safe"] == [list(cell) for cell, chance in truth.items() if chance == 0]
    assert solution["mines"] == [list(cell) for cell, chance in truth.items() if chance == 1]
    assert solution["wrong_flags"] == [[x, y] for x, y in solution["safe"] if rows[y][x] == "F"]


@settings(max_examples=100)
@given(positions(most_covered=9))
def test_without_a_total_only_what_holds_for_every_total_is_certain(position):
    rows, _ = position
    layouts, solution = brute_force(rows, None), answer(rows).solution
    covered = cells_of(rows, "#F")
    assert solution["safe"] == [list(cell) for cell in covered if not any(cell in mines for mines in layouts)]
    assert solution["mines"] == [list(cell) for cell in covered if all(cell in mines for mines in layouts)]
    assert solution["total_assumed"]


@settings(max_examples=150)
@given(positions(most_covered=8))
def test_an_endgame_guess_wins_as_many_layouts_as_any_play(position):
    rows, total = position
    guess = answer(rows, total - len(cells_of(rows, "F"))).solution["guess"]
    covered = cells_of(rows, "#F")

    def after(cell, layouts, opened):
        groups = (frozenset(m for m in layouts if cell not in m and count(cell, m) == n) for n in range(9))
        return sum(wins(group, opened | {cell}) for group in groups)

    @cache
    def wins(layouts, opened):
        if len(layouts) <= 1:
            return len(layouts)
        return max(after(cell, layouts, opened) for cell in covered if cell not in opened)

    if guess:
        layouts = frozenset(brute_force(rows, total))
        assert after(tuple(guess), layouts, frozenset()) == wins(layouts, frozenset())


def test_a_new_game_starts_in_a_corner_with_the_standard_total():
    solution = answer(["#" * 30] * 16).solution
    assert solution["guess"] in ([0, 0], [29, 0], [0, 15], [29, 15])
    assert (solution["total"], solution["total_assumed"]) == (99, True)


def test_a_forced_50_50_is_taken_before_safer_cells():
    """Only mines and the two numbers touch the pair in the corner, so nothing will ever tell them apart."""
    rows = [start.ljust(15, "#") for start in ("###", "36#", "###", "5##", *["#"] * 6)]
    solution = answer(rows, 25).solution
    assert solution["safe"] == []
    assert solution["probability"][9][14] < 0.2
    assert solution["guess"] in ([0, 0], [1, 0])


@pytest.mark.parametrize(
    ("rows", "mines_left", "state"),
    [
        (["1F", "11"], 0, "won"),
        (["1#", "11"], None, "won"),
        (["1*", "11"], 0, "won"),
        (["1*#", "11#"], None, "lost"),
        (["1*", "11"], None, "over"),
    ],
)
def test_a_finished_game_has_an_empty_solution(rows, mines_left, state):
    result = answer(rows, mines_left)
    assert (result.status, result.solution["state"]) == ("solved", state)
    assert (result.solution["safe"], result.solution["mines"], result.solution["guess"]) == ([], [], None)


def test_a_win_names_the_flags_that_nothing_proves():
    rows = ["FF2", "FF2", "221"]
    result = answer(rows)
    assert (result.solution["state"], result.solution["unproven_flags"]) == ("won", [[0, 0]])
    assert "no number proves 1 flag (see column 1, row 1)" in result.summary
    assert answer(rows, 0).summary == answer(["1F", "11"]).summary == "the game is won"


@pytest.mark.parametrize("time_limit_ms", [1, 100])
def test_a_position_too_hard_keeps_true_certainties_and_estimates_the_odds(time_limit_ms):
    rows, mines = scattered(60, 0.35)
    board, limit = Board(rows=rows, mines_left=len(mines)), Settings(time_limit_ms=time_limit_ms)
    solution = solve(board, limit)
    assert not solution.exact
    assert len(solution.safe) > 100
    assert mines.isdisjoint(solution.safe)
    assert mines.issuperset(solution.mines)
    assert check(board, solution, limit) is None


def test_the_largest_board_is_exact_although_its_layouts_overflow_a_float():
    rows = ["#1##2" * 20 if y % 4 == 1 else "#" * 100 for y in range(40)] + ["#" * 100] * 60
    solution = answer(rows, 2000).solution
    assert solution["exact"]
    assert np.nansum(np.array(solution["probability"], float)) == pytest.approx(2000)


@pytest.mark.parametrize(
    ("rows", "mines_left", "code", "words"),
    [
        (["3#", "#1"], None, "mines_impossible", "column 1, row 1"),
        (["1##", "###"], 5, "mines_impossible", "total of 5"),
        (["##", "#"], None, "bad_board", "row 2 has 1 cell,"),
        (["#9"], None, "bad_board", "'9'"),
        (["##", 11], None, "bad_board", "row 2 needs quotes"),
        (["#" * 101], None, "bad_board", "1 to 100"),
        (["#"] * 101, None, "bad_board", "100"),
        (["F#"], -2, "bad_board", "only 1 flag."),
    ],
)
def test_a_bad_board_names_its_fault(rows, mines_left, code, words):
    failure = answer(rows, mines_left).failure
    assert failure.code == code
    assert words in failure.message


def test_a_grid_whose_pixels_would_overflow_is_a_bad_board():
    board = {"rows": ["1##"], "grid": {"origin": [1e308, 0], "pitch": [1e308, 1]}}
    assert arrowoutd.solve_board("mines", board).failure.code == "bad_board"


def test_zeros_question_marks_and_spaces_are_understood():
    assert answer(["0 1 ?", "0 1 f"]).board["rows"] == [".1#", ".1F"]


@pytest.mark.parametrize(
    "change",
    [
        {"safe": [(2, 0)]},
        {"mines": [(2, 0)]},
        {"guess": None},
        {"guess": (0, 0)},
        {"probability": [[None, 0.5, 0.5], [0.5, 0.25, 0.25]]},
        {"probability": [[None, 1 / 3, 0.2], [1 / 3, 1 / 3, 0.2]]},
    ],
)
def test_the_checker_finds_a_falsified_solution(change):
    board = Board(rows=["1##", "###"], mines_left=2)
    solution = solve(board, Settings())
    assert check(board, solution, Settings()) is None
    assert check(board, solution.model_copy(update=change), Settings())
