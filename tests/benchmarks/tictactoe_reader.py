"""How many rendered tic-tac-toe pictures are read rightly, how exact the angle is, and the CPU time.

python -m tests.benchmarks.tictactoe_reader [discs|drawn|apps|lookalikes] [--count 500] [--seed 7000]
"""

import argparse
import time
from collections import Counter

import numpy as np

from arrowoutd.games.protocol import NotThisGame
from arrowoutd.games.tictactoe.game import GAME
from arrowoutd.games.tictactoe.settings import Settings
from arrowoutd.result import Refusal
from arrowoutd.vision.picture import Picture
from training.tictactoe import boards, samples, scenes
from training.tictactoe.sheet import Dice

FAMILIES = {"discs": boards.disc_board, "drawn": boards.drawn_board, "apps": boards.app_board}
FRAME_SIZES = ((320, 240), (320, 240), (640, 480), (640, 480), (800, 450))


def render(family, seed):
    """A frame, its cells, and its tilt."""
    dice = Dice(seed)
    if family == "lookalikes":
        layout, build = samples.lookalike(dice), dice.choice(list(FAMILIES.values()))
    else:
        layout, build = boards.Layout(samples.random_cells(dice)), FAMILIES[family]
    sheet = build(dice, scenes.SHEET_PITCH, layout)
    turn, tilt = dice.uniform(-45, 45), dice.choice((0, dice.uniform(0, 35)))
    if sheet.is_screen:
        turn = tilt = 0
    # A look-alike is kept small enough for its further rows to be in the picture.
    share = dice.uniform(0.2, 0.3 if family == "lookalikes" else 0.62)
    frame = scenes.photograph(sheet, dice, dice.choice(FRAME_SIZES), share=share, turn=turn, tilt=tilt)
    return frame, layout.cells, tilt


def truths(frame, cells):
    """Rows and angle with the board upright. Within a degree of a tie, either way up is right."""
    grid = np.array(list(cells)).reshape(3, 3)
    ways = [(tuple(map("".join, np.rot90(grid, k))), scenes.slope(np.rot90(frame.mesh, k))) for k in range(4)]
    least = min(abs(angle) for _, angle in ways)
    return [(rows, angle) for rows, angle in ways if abs(angle) < least + 2]


def answer(picture):
    """The board, or why there is none."""
    try:
        if not GAME.reader.glance(picture):
            return "ignored"
        board = GAME.reader.read(picture, Settings()).board
    except NotThisGame:
        return "ignored"
    except Refusal as refusal:
        return f"refused ({refusal.failure.code})"
    GAME.draw(board, GAME.solve(board, Settings()), picture)
    return board


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", nargs="?", default="discs", choices=[*FAMILIES, "lookalikes"])
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=7000)
    options = parser.parse_args()
    GAME.warm_up()
    verdicts, errors, times = Counter(), [], []
    for seed in range(options.seed, options.seed + options.count):
        frame, cells, tilt = render(options.family, seed)
        started = time.process_time()
        verdict = board = answer(Picture(frame.pixels))
        times.append(1000 * (time.process_time() - started))
        if not isinstance(board, str):
            rows, angle = min(truths(frame, cells), key=lambda way: abs(way[1] - board.angle))
            verdict = "right" if board.rows == rows and options.family != "lookalikes" else "WRONG"
            errors += [] if tilt else [abs(board.angle - angle)]
        verdicts[verdict] += 1
        if verdict != ("ignored" if options.family == "lookalikes" else "right"):
            print(f"seed {seed}: {verdict}")
    print(
        f"{options.family}: " + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    )
    if errors:
        print(f"{len(errors)} untilted: angle off by {np.mean(errors):.2f}°, at worst {max(errors):.2f}°")
    print(f"CPU to find, read, solve and draw: median {np.median(times):.1f} ms, worst {max(times):.1f} ms")


if __name__ == "__main__":
    main()
