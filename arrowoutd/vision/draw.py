"""Text, badges and banners, so that every game's pictures look alike. Colours are BGR."""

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


def text_width(words: str, size: int) -> int:
    return int(cv2.getTextSize((0, 0), words, (0, 0), _font(), size, _WEIGHT)[2])


def text(image: Image, words: str, centre: Point, size: int, colour: Colour) -> None:
    origin = (round(centre[0] - text_width(words, size) / 2), round(centre[1] + _HALF_HEIGHT * size))
    cv2.putText(image, words, origin, colour, _font(), size, _WEIGHT)


def badge(image: Image, words: str, centre: Point, radius: float, fill: Colour, ink: Colour) -> None:
    """A disc with a rim in the ink's colour, so that it shows on light and dark skins alike."""
    at = (round(centre[0]), round(centre[1]))
    cv2.circle(image, at, round(radius), ink, cv2.FILLED, cv2.LINE_AA)
    cv2.circle(image, at, round(radius - max(1.5, radius / 12)), fill, cv2.FILLED, cv2.LINE_AA)
    if words:
        text(image, words, centre, _size_to_fit(words, round(radius)), ink)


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
