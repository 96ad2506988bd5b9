"""Text, badges and banners, so that every game's pictures look alike. Colours are BGR."""

from collections.abc import Callable
from functools import cache, lru_cache
from math import hypot

import cv2
import numpy as np

from arrowoutd.schema import Point
from arrowoutd.vision.picture import Image

Colour = tuple[int, int, int]

PHONE_WIDTH = 1080
WHITE: Colour = (255, 255, 255)
INK: Colour = (32, 26, 24)
GREY: Colour = (150, 145, 140)
# Okabe and Ito's palette, which colour-blind eyes tell apart.
YELLOW: Colour = (66, 228, 240)
ORANGE: Colour = (0, 159, 230)
RED: Colour = (0, 94, 213)
GREEN: Colour = (115, 158, 0)
SKY: Colour = (233, 180, 86)
BLUE: Colour = (178, 114, 0)
PURPLE: Colour = (167, 121, 204)
DEEP_RED: Colour = (28, 16, 190)
"""Dark enough to carry white text, and to stand out from the colours above by lightness alone."""

_WEIGHT = 600
_HALF_HEIGHT = 0.36
"""Of a digit, as a share of the font size."""


@cache
def _font() -> cv2.FontFace:
    return cv2.FontFace("sans")


@lru_cache(maxsize=1024)
def text_width(words: str, size: int) -> int:
    return int(cv2.getTextSize((0, 0), words, (0, 0), _font(), size, _WEIGHT)[2])


def text(image: Image, words: str, centre: Point, size: int, colour: Colour) -> None:
    origin = (round(centre[0] - text_width(words, size) / 2), round(centre[1] + _HALF_HEIGHT * size))
    cv2.putText(image, words, origin, colour, _font(), size, _WEIGHT)


def badge(image: Image, words: str, centre: Point, radius: float, fill: Colour, ink: Colour) -> None:
    """A disc with a rim in the ink's colour, so that it shows on light and dark skins alike."""
    _disc(round(radius), fill, ink).print(image, round(centre[0]), round(centre[1]))
    if words:
        text(image, words, centre, _size_to_fit(words, round(radius)), ink)


class Stamp:
    """A mark that is drawn once and printed many times, each far faster than drawing it."""

    def __init__(self, reach: int, paint: Callable[[Image, tuple[int, int]], object]) -> None:
        """`paint` draws round the given centre, no farther from it than `reach` pixels."""
        self._reach, side = reach, 2 * reach + 1
        self._ink, on_white = canvas(side, side, (0, 0, 0)), canvas(side, side, WHITE)
        for ground in (self._ink, on_white):
            paint(ground, (reach, reach))
        self._clear = cv2.subtract(on_white, self._ink)

    def print(self, image: Image, x: int, y: int) -> None:
        left, top, ink, clear = x - self._reach, y - self._reach, self._ink, self._clear
        area = image[max(top, 0) : max(top + len(ink), 0), max(left, 0) : max(left + len(ink), 0)]
        if area.shape != ink.shape:
            if not area.size:
                return
            ink, clear = (
                a[max(-top, 0) :, max(-left, 0) :][: len(area), : area.shape[1]] for a in (ink, clear)
            )
        cv2.add(cv2.multiply(area, clear, area, 1 / 255), ink, area)


@lru_cache(maxsize=32)
def _disc(radius: int, fill: Colour, rim: Colour) -> Stamp:
    def paint(image: Image, centre: tuple[int, int]) -> None:
        for colour, reach in ((rim, radius), (fill, max(0, round(radius - max(1.5, radius / 12))))):
            cv2.circle(image, centre, reach, colour, cv2.FILLED, cv2.LINE_AA)

    return Stamp(radius + 1, paint)


@lru_cache(maxsize=4096)
def _size_to_fit(words: str, radius: int) -> int:
    """The largest size at which the corners of the text stay inside a disc."""
    half_diagonal = hypot(text_width(words, 100) / 200, _HALF_HEIGHT)
    return max(1, int(radius * min(1.35, 0.9 / half_diagonal)))


def banner(words: str, width: int, fill: Colour = INK, ink: Colour = WHITE) -> Image:
    """A strip of wrapped text to stack above or below a picture."""
    size = max(12, width // 28)
    lines: list[str] = []
    for paragraph in words.splitlines():
        lines.append("")
        for word in paragraph.split():
            if lines[-1] and text_width(f"{lines[-1]} {word}", size) > width - size:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    leading = round(1.35 * size)
    strip = canvas(width, leading * len(lines) + size, fill)
    for row, line in enumerate(lines):
        text(strip, line, (width / 2, size / 2 + leading * (row + 0.5)), size, ink)
    return strip


def canvas(width: int, height: int, fill: Colour) -> Image:
    # Far faster than numpy's broadcast over a last axis of three.
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), fill, cv2.FILLED)
