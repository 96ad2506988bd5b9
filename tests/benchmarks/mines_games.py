"""How many games of Minesweeper the solver wins, and how long it takes (CPU time).

The first click is a corner and is safe. The player opens every safe cell of an answer before asking
again, and sets no flags. Game N is always the same game, so a long count can be run in parts:
`--log FILE --seconds 280` goes on where FILE ends.
"""

import argparse
import json
import math
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np

import arrowoutd
from arrowoutd.games.mines.field import UNKNOWN, bordered
from arrowoutd.games.mines.settings import Settings
from arrowoutd.games.mines.solve import advise

LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (30, 16, 99)}
LETTERS = np.frombuffer(b".12345678#", np.uint8)


def ask_api(view, total):
    rows = [row.tobytes().decode() for row in LETTERS[view]]
    solution = arrowoutd.solve_board("mines", {"rows": rows, "mines_left": total}).solution
    return [y * view.shape[1] + x for x, y in solution["safe"] or [solution["guess"]]]


def ask_solver(settings, view, total):
    """What `solve_board` calls, without the JSON and the check around it."""
    advice = advise(bordered(view), total, settings)
    if advice.guess is None:
        return np.flatnonzero((view == UNKNOWN) & (advice.risk[1:-1, 1:-1] == 0)).tolist()
    y, x = divmod(advice.guess, view.shape[1] + 2)
    return [(y - 1) * view.shape[1] + x - 1]


def play(level, seed, ask):
    """Whether the game was won, and every move."""
    width, height, total = LEVELS[level]
    mines = np.zeros((height, width), np.uint8)
    mines.put(1 + np.random.default_rng(seed).choice(mines.size - 1, total, replace=False), 1)
    numbers = cv2.boxFilter(mines, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    areas = cv2.connectedComponents((numbers == 0).astype(np.uint8))[1]
    opened, moves = np.zeros_like(mines), [[0]]
    while not mines.take(moves[-1]).any():
        opened.put(moves[-1], 1)
        for area in set(areas.take(moves[-1]).tolist()) - {0}:
            opened |= cv2.dilate((areas == area).astype(np.uint8), None)
        if np.count_nonzero(opened) == mines.size - total:
            return True, moves
        moves.append(ask(np.where(opened, numbers, UNKNOWN), total))
    return False, moves


def wilson(wins, games, z=1.96):
    centre, spread = wins + z * z / 2, z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return (centre - spread) / (games + z * z), (centre + spread) / (games + z * z)


def count(level, games, ask, log, seconds):
    done = json.loads(log.read_text()) if log and log.exists() else {}
    tally = done.setdefault(level, {"games": 0, "wins": 0, "cpu": 0})
    started, cpu = time.monotonic(), time.process_time()
    while tally["games"] < games and time.monotonic() - started < seconds:
        tally["wins"] += play(level, tally["games"], ask)[0]
        tally["games"] += 1
    tally["cpu"] += time.process_time() - cpu
    if log:
        log.write_text(json.dumps(done))
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", nargs="+", choices=LEVELS, default=list(LEVELS))
    parser.add_argument("--games", type=int, default=400, help="played below solve_board")
    parser.add_argument("--timed", type=int, default=100, help="played through solve_board too, and compared")
    parser.add_argument("--log", type=Path)
    parser.add_argument(
        "--seconds", type=float, default=math.inf, help="stop a level's count after this long"
    )
    options = parser.parse_args()
    direct = partial(ask_solver, Settings())
    for seed in range(20):  # loads or compiles every kernel
        play("expert", seed, ask_api if options.timed else direct)
    for level in options.levels:
        games, wins, cpu = count(level, options.games, direct, options.log, options.seconds).values()
        low, high = wilson(wins, games)
        print(
            f"{level}: {wins} of {games} won, {wins / games:.2%} (95%: {low:.2%} to {high:.2%}); "
            f"{1000 * cpu / games:.1f} ms of CPU a game below solve_board"
        )
        if options.timed:
            started = time.process_time()
            played = [play(level, seed, ask_api) for seed in range(options.timed)]
            mean = (time.process_time() - started) / options.timed
            same = sum(game == play(level, seed, direct) for seed, game in enumerate(played))
            print(f"  through solve_board: {mean:.3f} s of CPU a game; same moves in {same} of {len(played)}")


if __name__ == "__main__":
    main()
