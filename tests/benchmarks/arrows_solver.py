"""The arrows solver's growth, the thumb's travel and the cost of the answer picture, in CPU time.

python -m tests.benchmarks.arrows_solver [FOLDER OF LABELLED BOARDS]
"""

import argparse
import json
import math
import random
import statistics
import time
import timeit
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from arrowoutd.games.arrows.board import STEP, Board, Grid
from arrowoutd.games.arrows.check import check
from arrowoutd.games.arrows.draw import draw
from arrowoutd.games.arrows.settings import Settings
from arrowoutd.games.arrows.solve import solve
from arrowoutd.vision import draw as pen
from arrowoutd.vision.codec import encode_jpeg
from arrowoutd.vision.picture import Picture
from tests.games.arrows.peeled import peeled_board

RULES = Settings()


def cpu_ms(function, *arguments):
    """The best of three runs, with the garbage collector on as it is in use."""
    timer = timeit.Timer(lambda: function(*arguments), "import gc; gc.enable()", time.process_time)
    return 1000 * min(timer.repeat(3, 1))


def scattered(rng, side):
    """As many arrows as the square has cells, far apart and all free at once."""
    places = zip(*(rng.sample(range(10**9), side * side) for _ in "xy"), strict=True)
    return Board(arrows=[{"gx": x, "gy": y, "dir": rng.choice("NESW")} for x, y in places])


def growth():
    kinds = {
        "snakes": lambda rng, side: peeled_board(rng, side, side),
        "single cells, 8 directions": lambda rng, side: peeled_board(
            rng, side, side, lengths=(1, 1), directions=tuple(STEP)
        ),
        "scattered over 10^9 x 10^9": scattered,
    }
    print("CPU ms for 95x95 (a tenth of the cells) and 300x300")
    for name, make in kinds.items():
        times = []
        for side in (95, 300):
            board = make(random.Random(0), side)
            solution = solve(board, RULES)
            assert check(board, solution, RULES) is None
            times.append((cpu_ms(solve, board, RULES), cpu_ms(check, board, solution, RULES)))
        for stage, small, large in zip(("solve", "check"), *times, strict=True):
            print(f"  {name:28}{stage} {small:6.0f} {large:6.0f}  x{large / small:.1f}")


def plain_queue(board):
    """First in, first out, starting in reading order."""
    arrows = sorted(board.arrows, key=lambda arrow: (arrow.gy, arrow.gx))
    owner = {cell: arrow.id for arrow in arrows for cell in arrow.cells}
    reach = range(1, 1 + np.ptp(list(owner)))
    waits = {
        a.id: {owner.get((a.gx + k * STEP[a.dir][0], a.gy + k * STEP[a.dir][1]), a.id) for k in reach}
        - {a.id}
        for a in arrows
    }
    queue = [key for key, others in waits.items() if not others]
    for gone in queue:
        for key, others in waits.items():
            if gone in others:
                others.remove(gone)
                queue += [] if others else [key]
    return queue


def travel(name, boards):
    shares = []
    for board in boards:
        heads = {arrow.id: (arrow.gx, arrow.gy) for arrow in board.arrows}
        ours, plain = (
            sum(math.dist(heads[a], heads[b]) for a, b in pairwise(order))
            for order in (solve(board, RULES).order, plain_queue(board))
        )
        shares.append(ours / plain)
    print(f"  {name:44}median {statistics.median(shares):.0%}, worst {max(shares):.0%}")


def answer(columns, rows):
    pitch = 1100 // columns
    board = peeled_board(random.Random(0), columns, rows)
    board = board.model_copy(update={"grid": Grid(origin=(50, 400), pitch=(pitch, pitch))})
    pixels = pen.canvas(1170, 2532, pen.WHITE)
    lines = [np.array(arrow.cells, np.int32) * pitch + np.int32([50, 400]) for arrow in board.arrows]
    cv2.polylines(pixels, lines, False, pen.INK, pitch // 5, cv2.LINE_AA)
    solution = solve(board, RULES)
    height, width, _ = draw(board, solution, Picture(pixels)).shape
    drawing = cpu_ms(lambda: encode_jpeg(draw(board, solution, Picture(pixels))))
    solving = cpu_ms(solve, board, RULES)
    print(f"  {len(board.arrows):5} arrows: solve {solving:5.1f}, picture {drawing:4.0f}, {width}x{height}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="?", type=Path)
    folder = parser.parse_args().labels
    growth()
    sizes = [(7, 7), (16, 18), (26, 32), (45, 65), (90, 105)]
    print("Thumb travel as a share of a plain queue's")
    for columns, rows in sizes[:-1]:
        travel(
            f"10 random {columns}x{rows} boards",
            [peeled_board(random.Random(k), columns, rows) for k in range(10)],
        )
    if folder:
        labels = [json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))]
        boards = [
            Board(arrows=[{"dir": a["dir"], "cells": a["cells"]} for a in label["arrows"]])
            for label in labels
            if label.get("complete") and len(label["arrows"]) >= 10
        ]
        travel(f"{len(boards)} labelled boards of 10 arrows or more", boards)
    print("CPU ms for the answer to a 1170x2532 screenshot")
    for columns, rows in sizes:
        answer(columns, rows)


if __name__ == "__main__":
    main()
