"""The mine counter of the classic look: a red seven-segment display."""

import cv2
import numpy as np

from arrowoutd.games.mines.tiles import Window
from arrowoutd.vision.measure import boxes_of, square
from arrowoutd.vision.picture import Array, Image, Picture

# Top, upper right, lower right, bottom, lower left, upper left, middle: x0, x1, y0, y1 as shares of a digit.
_SEGMENTS = (
    (0.4, 0.6, 0, 0.16), (0.66, 1, 0.24, 0.34), (0.66, 1, 0.66, 0.76), (0.4, 0.6, 0.84, 1),
    (0, 0.34, 0.66, 0.76), (0, 0.34, 0.24, 0.34), (0.4, 0.6, 0.42, 0.58),
)  # fmt: skip
_DIGITS = {
    "abcdef": "0", "bc": "1", "abdeg": "2", "abcdg": "3", "bcfg": "4", "acdfg": "5", "acdefg": "6",
    "abc": "7", "abcdefg": "8", "abcdfg": "9", "g": "-",
}  # fmt: skip
LIT, CLEAR_STEP = 0.62, 0.15
"""Shares of the brightest segment: the least that is lit, and the step from there to the unlit ones."""


def read_displays(picture: Picture, board: Window) -> tuple[int | None, int | None]:
    """Two red three-digit displays above the board: as a rule the counter, then the clock."""
    first = np.maximum(board.corner - board.pitch * (1, 5), 0).astype(int)
    end = (board.corner + board.pitch * (board.size[0] + 1, 0)).astype(int)
    header = picture.pixels[first[1] : max(end[1], 0), first[0] : end[0]]
    if not header.size:
        return None, None
    displays = _displays(header, float(board.pitch[1]))
    if len(displays) != 2:
        return None, None
    counter, clock = displays
    x, y, width, height = counter
    if abs(y - clock[1]) > height / 4 or not x + width < header.shape[1] / 2 < clock[0]:
        return None, None
    return _number(header, counter), _number(header, clock)


def _number(header: Image, box: list[int]) -> int | None:
    x, y, width, height = box
    digits = _digits(header[y : y + height, x : x + width, 2])
    # Displays stop at their ends, whatever the true count.
    return int(digits) if digits.removeprefix("-").isdigit() and digits not in ("999", "-99") else None


def _displays(header: Image, pitch: float) -> list[list[int]]:
    """The boxes around the digits of black panels with red in them, from the left."""
    blue, green, red = cv2.split(header)
    lit = cv2.subtract(red, cv2.max(blue, green)) > 60
    if not lit.any():
        return []
    dark = (cv2.addWeighted(blue, 0.3, green, 0.7, 0) < 42) | lit
    panels = cv2.morphologyEx(cv2.medianBlur(dark.view(np.uint8), 3), cv2.MORPH_OPEN, square(5))
    boxes = []
    for x, y, width, height in boxes_of(panels):
        shaped = 1.35 < width / height < 2.1 and height > max(12, 0.7 * pitch)
        if shaped and panels[y : y + height, x : x + width].mean() > 0.8:
            left, top, wide, tall = cv2.boundingRect(lit[y : y + height, x : x + width].astype(np.uint8))
            inset = min(left, width - left - wide)  # a 1 lights only the right of its place
            if tall > 0.65 * height:
                boxes.append([x + inset, y + top, width - 2 * inset, tall])
    return sorted(boxes)


def _digits(red: Array) -> str:
    """Three characters, with ? for a doubtful one."""
    width, height, gap = 30, 56, 5
    strip = cv2.blur(cv2.resize(red.astype(np.float32), (3 * width + 2 * gap, height)), (5, 5))
    levels = np.zeros((3, len(_SEGMENTS)))
    for digit in range(3):
        cell = strip[:, digit * (width + gap) :]
        for segment, (x0, x1, y0, y1) in enumerate(_SEGMENTS):
            patch = cell[round(y0 * height) : round(y1 * height), round(x0 * width) : round(x1 * width)]
            levels[digit, segment] = patch.mean(axis=int(y1 - y0 > 0.12)).max()
    levels /= max(levels.max(), 1)
    if levels[levels >= LIT].min(initial=1) - levels[levels < LIT].max(initial=0) < CLEAR_STEP:
        return "???"
    return "".join(_DIGITS.get("".join(np.array(list("abcdefg"))[row >= LIT]), "?") for row in levels)
