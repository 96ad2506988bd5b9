"""The picture of the last state."""

import cv2
import numpy as np

from arrowoutd.games.cells.board import COLOUR_NAMES, RADIUS, STEP, Board
from arrowoutd.games.cells.solve import Solution
from arrowoutd.vision import draw as paint
from arrowoutd.vision.picture import Image, Picture

PALETTE = ((70, 70, 240), (120, 200, 40), (255, 140, 60), paint.YELLOW)
"""BGR, in the order of the ring."""
MARGIN = 20
TALLEST = 1920
FRACTION_BITS = 4


def draw(board: Board, solution: Solution, picture: Picture | None) -> Image:
    centres, colours = solution.last
    scale = min((paint.PHONE_WIDTH - 2 * MARGIN) / board.width, TALLEST / board.height)
    left, bottom = (paint.PHONE_WIDTH - scale * board.width) / 2, MARGIN + scale * board.height
    image = paint.canvas(paint.PHONE_WIDTH, round(bottom) + MARGIN, paint.INK)
    cv2.rectangle(image, (round(left), MARGIN), (round(paint.PHONE_WIDTH - left), round(bottom)), paint.GREY)
    discs = np.column_stack([centres * (scale, -scale) + (left, bottom), scale * board.discs[:, RADIUS]])
    fixed = np.rint(discs * (1 << FRACTION_BITS)).astype(int).tolist()
    for (x, y, radius), colour in zip(fixed, colours.tolist(), strict=True):
        cv2.circle(image, (x, y), radius, PALETTE[colour], cv2.FILLED, cv2.LINE_AA, FRACTION_BITS)
    counts = zip(np.bincount(colours, minlength=4), COLOUR_NAMES, strict=True)
    tally = ", ".join(f"{count:,} {name}" for count, name in counts)
    words = f"After {solution.steps * STEP:,.2f} s (step {solution.steps:,})\n{tally}"
    return np.vstack([paint.banner(words, paint.PHONE_WIDTH), image])
