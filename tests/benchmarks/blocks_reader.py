"""How often the Block Blast reader is right on fresh random themes, and its CPU time at phone size."""

import argparse
import statistics
import time
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import cv2

from arrowoutd.games.blocks.game import GAME
from arrowoutd.games.blocks.settings import Settings
from arrowoutd.games.protocol import NotThisGame
from arrowoutd.result import Refusal
from arrowoutd.vision.picture import Picture
from training.blocks.render import render

PHONE = (1170, 2532)


def verdict(screenshot):
    try:
        board = GAME.reader.read(Picture(screenshot.image), Settings()).board
    except NotThisGame:
        return "ignored"
    except Refusal:
        return "refused"
    return "right" if (board.rows, board.pieces) == (screenshot.rows, screenshot.pieces) else "WRONG"


def stage_times(screenshot):
    """Milliseconds to glance, read, solve and draw. The shared thumbnails are not counted."""
    scale = PHONE[0] / screenshot.image.shape[1]
    image = cv2.resize(screenshot.image, None, fx=scale, fy=scale)[: PHONE[1]]
    picture = Picture(cv2.copyMakeBorder(image, 0, PHONE[1] - len(image), 0, 0, cv2.BORDER_REPLICATE))
    picture.within(320)
    marks = [time.process_time()]

    def timed(stage, *arguments):
        outcome = stage(*arguments)
        marks.append(time.process_time())
        return outcome

    timed(GAME.reader.glance, picture)
    board = timed(GAME.reader.read, picture, Settings()).board
    timed(GAME.draw, board, timed(GAME.solve, board, Settings()), picture)
    return [1000 * (end - start) for start, end in pairwise(marks)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1_000_000)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.pictures)
    print("random themes:", dict(Counter(verdict(render(seed)) for seed in seeds)))
    print("under a dialog:", dict(Counter(verdict(render(seed, extras=["dialog"])) for seed in seeds[::5])))
    GAME.warm_up()
    times = []
    for seed in seeds[:40]:
        with suppress(NotThisGame, Refusal):
            times.append(stage_times(render(seed, extras=["advert"])))
    for name, stage in zip(("glance", "read", "solve", "draw"), zip(*times, strict=True), strict=True):
        print(f"{name}: median {statistics.median(stage):.1f} ms of CPU, worst {max(stage):.1f}")


if __name__ == "__main__":
    main()
