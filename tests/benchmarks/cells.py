"""Steps a second of CPU time. Give a folder of X.txt and X_out.txt to compare and time those too."""

import resource
import sys
import time
from pathlib import Path

from arrowoutd.games.cells.generate import random_scenario
from arrowoutd.games.cells.parse import parse
from arrowoutd.games.cells.simulation import Simulation


def measure(name, text):
    board = parse(text)
    simulation = Simulation(board)
    started = time.process_time()
    answers = simulation.answers()
    rate = board.steps / (time.process_time() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    each = 1e9 / rate / len(board.cells)
    print(f"{name:22} {rate:10,.0f} steps/CPU s {each:7,.0f} ns a cell  peak so far {peak} MiB")
    return answers


def main():
    for path in sorted(Path(sys.argv[1]).glob("*_out.txt")) if sys.argv[1:] else ():
        name = path.name.removesuffix("_out.txt")
        answers = measure(name, path.with_name(f"{name}.txt").read_text())
        pairs = list(zip(answers, map(str.split, path.read_text().splitlines()), strict=True))
        error = max(abs(ours[axis] - float(theirs[axis])) for ours, theirs in pairs for axis in (0, 1))
        print(f"  largest error {error:.1e}, wrong colours {sum(a[2] != b[2] for a, b in pairs)}")
    for count in (1_000, 10_000, 100_000):
        measure(f"{count:,} random", random_scenario(count))
    measure("10,000, ranges to 800", random_scenario(10_000, reach=800, seconds=2))
    measure("10,000 in a 1 x 1 box", random_scenario(10_000, width=1, height=1, seconds=2))


if __name__ == "__main__":
    main()
