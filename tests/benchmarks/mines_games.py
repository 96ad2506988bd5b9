"""How many games of Minesweeper `solve_board` wins, and how long it takes (CPU time).

The first click is a corner and is safe. The player opens every safe cell of an answer before asking
again, and sets no flags. Game N is always the same game.
"""

import argparse
import math
import time

import cv2
import numpy as np

import arrowoutd
from arrowoutd.games.mines.game import warm_up
from arrowoutd.games.mines.tiles import COVERED, KINDS, around

LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (30, 16, 99)}
LETTERS = np.frombuffer(KINDS.encode(), np.uint8)


def ask(tiles, total):
    rows = [row.tobytes().decode() for row in LETTERS[tiles]]
    solution = arrowoutd.solve_board("mines", {"rows": rows, "mines_left": total}).solution
    return [y * tiles.shape[1] + x for x, y in solution["safe"] or [solution["guess"]]], bool(
        solution["safe"]
    )


def is_won(level, seed):
    width, height, total = LEVELS[level]
    mines = np.zeros((height, width), np.uint8)
    mines.put(1 + np.random.default_rng(seed).choice(mines.size - 1, total, replace=False), 1)
    numbers = around(mines)
    areas = cv2.connectedComponents((numbers == 0).astype(np.uint8))[1]
    opened, moves, certain = np.zeros(mines.shape, bool), [0], True
    while not mines.take(moves).any():
        opened.put(moves, True)
        for area in set(areas.take(moves).tolist()) - {0}:
            opened |= around(areas == area) > 0
        if np.count_nonzero(opened) == mines.size - total:
            return True
        moves, certain = ask(np.where(opened, numbers, COVERED), total)
    assert not certain, f"{level} game {seed}: a cell called safe holds a mine"
    return False


def wilson(wins, games, z=1.96):
    centre, spread = wins + z * z / 2, z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return (centre - spread) / (games + z * z), (centre + spread) / (games + z * z)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", nargs="+", choices=LEVELS, default=list(LEVELS))
    parser.add_argument("--games", type=int, default=2000)
    options = parser.parse_args()
    warm_up()
    for level in options.levels:
        started, games = time.process_time(), options.games
        wins = sum(is_won(level, seed) for seed in range(games))
        low, high = wilson(wins, games)
        print(
            f"{level}: {wins} of {games} won, {wins / games:.2%} (95%: {low:.2%} to {high:.2%}); "
            f"{1000 * (time.process_time() - started) / games:.1f} ms of CPU a game",
            flush=True,
        )


if __name__ == "__main__":
    main()
