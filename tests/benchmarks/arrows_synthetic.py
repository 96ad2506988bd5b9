"""Reads fresh rendered screens, a tenth of them cut and a tenth covered, and plays each answer."""

import argparse
from collections import Counter
from multiprocessing import Pool

import cv2

from arrowoutd import solve_image
from tests.games.arrows.playing import verdict
from training.arrows.screen import random_screen


def play(seed):
    cv2.setNumThreads(1)
    trouble = {0: "cut", 1: "covered"}.get(seed % 10)
    screen = random_screen(seed, trouble)
    result = solve_image(screen.image)
    said = result.failure.code if result.failure else result.status
    return seed, trouble or "plain", screen.skin.kind, verdict(screen, result, trouble == "covered"), said


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="of the first screen")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    counts = Counter()
    with Pool(options.jobs) as pool:
        for seed, trouble, kind, outcome, said in pool.imap(
            play, range(options.seed, options.seed + options.count)
        ):
            counts[trouble, outcome if outcome in ("right", "refused") else "WRONG"] += 1
            if outcome != "right":
                print(f"{seed} {trouble} {kind}: {outcome} ({said})", flush=True)
    for trouble in ("plain", "cut", "covered"):
        print(
            trouble,
            *(f"{counts[trouble, outcome]} {outcome}" for outcome in ("right", "refused", "WRONG")),
            sep=", ",
        )


if __name__ == "__main__":
    main()
