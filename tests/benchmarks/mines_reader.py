"""The reader on random skins from the project's own renderer: right, refused, ignored or wrong (CPU time)."""

import argparse
import statistics
import time
from collections import Counter, defaultdict

import numpy as np

from arrowoutd.games.mines.read import glance, read
from arrowoutd.games.mines.settings import Settings
from arrowoutd.games.protocol import NotThisGame
from arrowoutd.result import Refusal
from arrowoutd.vision.picture import Picture
from training.mines.scene import position, screenshot
from training.mines.skin import FAMILIES

SIZES = ((9, 9), (9, 9), (10, 14), (16, 16), (30, 16))


def case(seed):
    rng = np.random.default_rng([7, seed])
    family, rows = list(FAMILIES)[seed % len(FAMILIES)], []
    while "".join(rows).count("1") < 4:
        rows = position(rng, *SIZES[rng.integers(len(SIZES))], lost=rng.random() < 0.1)
    return family, rows, screenshot(rng, rows, int(rng.integers(16, 44)), family=family)


def verdict(pixels, rows):
    picture = Picture(pixels)
    try:
        if not glance(picture):
            return "ignored"
        return "right" if read(picture, Settings()).board.rows == rows else "WRONG"
    except NotThisGame:
        return "ignored"
    except Refusal:
        return "refused"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=300)
    tallies, times = defaultdict(Counter), []
    for seed in range(parser.parse_args().pictures):
        family, rows, scene = case(seed)
        started = time.process_time()
        tallies[family][verdict(scene.pixels, rows)] += 1
        times.append(1000 * (time.process_time() - started))
    for family, tally in [*tallies.items(), ("all", sum(tallies.values(), Counter()))]:
        print(
            f"{family:8}",
            ", ".join(f"{tally[key]} {key}" for key in ("right", "refused", "ignored", "WRONG")),
        )
    print(f"CPU a picture: median {statistics.median(times):.1f} ms, 95% {np.percentile(times, 95):.1f} ms")


if __name__ == "__main__":
    main()
