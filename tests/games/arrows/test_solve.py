"""The solver and the checker, against a player who walks each ray cell by cell and tries every order."""

import math
import random
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest

from arrowoutd.games.arrows.board import STEP, Board, Solution
from arrowoutd.games.arrows.check import check
from arrowoutd.games.arrows.settings import Settings
from arrowoutd.games.arrows.solve import blocking_cycle, solve
from arrowoutd.result import Refusal
from tests.games.arrows.peeled import peeled_board, rectangle

RULES = Settings()
WALL = "wall"


def any_board(rng):
    """Small, with no care for whether it can be cleared."""
    empty = rectangle(rng.randint(1, 5), rng.randint(2, 5))
    cut = rng.sample("NESW", rng.choice([0, 0, 0, 1, 2]))
    arrows = []
    for _ in range(rng.randint(0, 7)):
        cells, choices = [], sorted(empty)
        while choices and (not cells or rng.random() < 0.6):
            cells.append(rng.choice(choices))
            empty.remove(cells[-1])
            choices = sorted(cell for cell in empty if math.dist(cell, cells[-1]) == 1)
        if cells:
            arrows.append(
                {"dir": rng.choice(list(STEP)), "cells": cells, "cut_off": bool(cut) and rng.random() < 0.1}
            )
    return Board(arrows=arrows, walls=[cell for cell in sorted(empty) if rng.random() < 0.15], cut=cut)


def in_the_way(board, rules=RULES, reach=5):
    owner = {cell: a.id for a in board.arrows for cell in a.cells} | dict.fromkeys(board.walls, WALL)
    found = {}
    for a in board.arrows:
        dx, dy = STEP[a.dir]
        ray = {owner.get((a.gx + k * dx, a.gy + k * dy)) for k in range(1, reach + 1)} - {None}
        unseen = a.cut_off or any(side in a.dir for side in board.cut)
        found[a.id] = (ray if rules.own_body_blocks else ray - {a.id}) | ({WALL} if unseen else set())
    return found


def most_that_can_go(waits):
    @cache
    def best(gone):
        return max((best(gone | {a}) for a in waits.keys() - gone if waits[a] <= gone), key=len, default=gone)

    return best(frozenset())


def holds(order, waits):
    return all(waits[arrow] <= set(order[:step]) for step, arrow in enumerate(order))


@pytest.mark.parametrize("own_body_blocks", [False, True])
def test_the_solver_agrees_with_brute_force(own_body_blocks):
    rng, rules, seen = random.Random(1), Settings(own_body_blocks=own_body_blocks), Counter()
    for _ in range(1000):
        board = any_board(rng)
        waits = in_the_way(board, rules)
        can_go = most_that_can_go(waits)
        has_ring = len(most_that_can_go({a: others - {WALL} for a, others in waits.items()})) < len(waits)
        ring = blocking_cycle(board, rules)
        assert bool(ring) == has_ring
        assert all(b.id in waits[a.id] for a, b in pairwise(ring + ring[:1]))
        if has_ring or (len(can_go) < len(waits) and not board.cut):
            with pytest.raises(Refusal) as refusal:
                solve(board, rules)
            assert refusal.value.failure.code == ("arrows_deadlock" if has_ring else "arrows_walled_in")
            seen[refusal.value.failure.code] += 1
            continue
        solution = solve(board, rules)
        assert sorted(solution.order) == sorted(can_go)
        assert holds(solution.order, waits)
        assert check(board, solution, rules) is None
        assert solution.is_partial() == bool(board.cut) == bool(solution.advice)
        seen[solution.is_partial()] += 1
    assert len(seen) == 4 and min(seen.values()) > 20


@pytest.mark.parametrize("own_body_blocks", [False, True])
def test_the_checker_accepts_exactly_the_orders_that_hold(own_body_blocks):
    rng, rules, seen = random.Random(2), Settings(own_body_blocks=own_body_blocks), Counter()
    for _ in range(1500):
        board = any_board(rng)
        ids = rng.sample([a.id for a in board.arrows], len(board.arrows))
        taps = rng.randint(0, len(ids)) if board.cut else len(ids)
        good = holds(ids[:taps], in_the_way(board, rules))
        solution = Solution(order=ids[:taps], waiting=ids[taps:], cut=board.cut)
        assert (check(board, solution, rules) is None) == good
        seen[good] += 1
    assert min(seen[True], seen[False]) > 200


def singles(*arrows, **fields):
    return Board(arrows=[{"gx": x, "gy": y, "dir": direction} for x, y, direction in arrows], **fields)


@pytest.mark.parametrize(
    ("solution", "words"),
    [
        (Solution(order=[1, 2]), "tap 1, on arrow 1 at (0, 0) pointing E, is blocked"),
        (Solution(order=[2]), "listed 0 times"),
        (Solution(order=[2, 2, 1]), "listed 2 times"),
        (Solution(order=[2, 1, 9]), "no arrow 9"),
        (Solution(order=[2], waiting=[1]), "1 of 2 arrows are left"),
        (Solution(order=[2, 1], cut=["N"]), "sides that are cut"),
    ],
)
def test_the_checker_names_the_fault(solution, words):
    assert words in check(singles((0, 0, "E"), (1, 0, "S")), solution, RULES)


def test_a_refusal_names_the_ring_and_not_the_arrows_behind_it():
    with pytest.raises(Refusal) as refusal:
        solve(singles((0, 0, "E"), (2, 0, "E"), (4, 0, "W")), RULES)
    message = refusal.value.failure.message
    assert "arrow 2 at (2, 0) pointing E" in message and "arrow 3 at (4, 0) pointing W" in message
    assert "arrow 1" not in message


def test_a_refusal_names_the_first_wall():
    with pytest.raises(Refusal, match=r"arrow 2 at \(1, 1\) pointing SE runs into the wall at \(3, 3\)"):
        solve(singles((0, 1, "E"), (1, 1, "SE"), walls=[(5, 5), (3, 3)]), RULES)


def test_rays_reach_across_huge_gaps():
    far = 10**9
    board = singles((-far, -far, "SE"), (far, far, "N"), (far, -far, "E"))
    assert solve(board, RULES).order == [3, 2, 1]
    assert check(board, Solution(order=[3, 1, 2]), RULES)


def test_each_tap_is_the_nearest_free_arrow_and_frees_most_of_those():
    board = peeled_board(random.Random(3), 24, 24, directions=tuple(STEP))
    waits, heads = in_the_way(board, reach=24), {a.id: (a.gx, a.gy) for a in board.arrows}
    gone = set()
    for last, tap in pairwise(solve(board, RULES).order):
        gone.add(last)
        merits = {
            free: (-math.dist(heads[last], heads[free]), sum(w - gone == {free} for w in waits.values()))
            for free in waits.keys() - gone
            if waits[free] <= gone
        }
        assert merits[tap] == max(merits.values())


def test_the_route_stays_short_when_hundreds_are_free():
    """Each arrow has a column of its own, so all are free, and the best route runs down the diagonal."""
    places = random.Random(4).sample(range(600), 600)
    board = singles(*((place, place, "N") for place in places))
    route = [places[key - 1] for key in solve(board, RULES).order]
    assert route == sorted(places)


def test_summaries():
    assert solve(singles(), RULES).summary() == "the board is clear"
    assert solve(singles((0, 0, "N")), RULES).summary() == "1 tap"
    partial = solve(singles((0, 0, "SE"), cut=["S", "W"]), RULES)
    assert partial.summary() == "no certain taps, 1 left for later"
    assert "at the bottom and left. Zoom out" in partial.advice
