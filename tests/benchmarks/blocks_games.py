"""How long the Block Blast solver survives in self-play, and how long a solve takes (CPU time).

Games last thousands of rounds, so a fixed number of rounds is played, with a new game after each loss.
The mean length is rounds over losses, with an exact Poisson interval. No seed here is used in tuning.
"""

import argparse
import statistics
import time

import numpy as np

import arrowoutd
from arrowoutd.games.blocks.pieces import CHANCES, as_rows
from arrowoutd.games.blocks.settings import Settings
from training.blocks.selfplay import mean_interval, self_play


def solve_time(rows, pieces):
    started = time.process_time()
    result = arrowoutd.solve_board("blocks", {"rows": rows, "pieces": pieces})
    assert result.answered, result.failure
    return 1000 * (time.process_time() - started)


def speed(seed, rounds):
    times = []
    for turn in self_play(Settings(), "pieces", seed=seed, rounds=rounds):
        rows = as_rows((int(turn.board) >> np.arange(64, dtype=object) & 1).reshape(8, 8))
        times.append(solve_time(list(rows), [list(piece) for piece in turn.tray]))
    del times[0]  # It loads the pipeline.
    print(
        f"solve_board: median {statistics.median(times):.2f} ms of CPU, "
        f"mean {statistics.mean(times):.2f}, worst {max(times):.1f}"
    )
    for size in (8, 10):
        rows = ["#".ljust(size, "."), *["." * size] * (size - 1)]
        trays = ([["#"]] * 3, [["#"], ["##"], ["#", "#"]])
        worst = max(statistics.median(solve_time(rows, tray) for _ in range(5)) for tray in trays)
        print(f"almost empty {size}x{size}, three small pieces: {worst:.1f} ms of CPU")


def survival(deal, seed, rounds, size):
    started = time.process_time()
    losses = sum(turn.lost for turn in self_play(Settings(), deal, seed=seed, rounds=rounds, size=size))
    low, high = mean_interval(rounds, losses)
    mean = f"{rounds / losses:.0f}" if losses else "unknown"
    print(
        f"{size}x{size}, all {deal} alike: {losses} losses in {rounds} rounds; mean {mean} rounds a game "
        f"(95%: {low:.0f} to {high:.0f}); {time.process_time() - started:.0f} s of CPU",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10_000, help="for each way of dealing")
    parser.add_argument("--timed", type=int, default=1000, help="rounds solved through solve_board")
    parser.add_argument("--deal", choices=CHANCES, nargs="+", default=list(CHANCES))
    parser.add_argument("--size", type=int, choices=(8, 9, 10), default=8)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    if options.timed:
        speed(options.seed, options.timed)
    for deal in options.deal:
        survival(deal, options.seed, options.rounds, options.size)


if __name__ == "__main__":
    main()
