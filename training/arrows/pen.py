"""Shapes in cell units. A point is a complex number, so that turning a shape is one product."""

import cmath
import colorsys
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from arrowoutd.vision.picture import Image

Colour = tuple[float, float, float]
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (15, 15, 15)
_SHIFT = 4


class Shape(NamedTuple):
    points: Sequence[complex]
    width: float = 0
    """Of the round-capped line along the points."""
    filled: bool = False
    colour: Colour | None = None
    """Where it differs from the colour that the pen is given."""


def disc(centre: complex, radius: float, colour: Colour | None = None) -> Shape:
    return Shape([centre, centre], 2 * radius, colour=colour)


def box(first: complex, last: complex, rounding: float = 0, colour: Colour | None = None) -> Shape:
    rounding = min(rounding, (last - first).real / 2, (last - first).imag / 2)
    a, b = first + rounding * (1 + 1j), last - rounding * (1 + 1j)
    return Shape([a, complex(b.real, a.imag), b, complex(a.real, b.imag)], 2 * rounding, True, colour)


def square(centre: complex, half: float, rounding: float = 0, colour: Colour | None = None) -> Shape:
    return box(centre - half * (1 + 1j), centre + half * (1 + 1j), rounding, colour)


def arc(centre: complex, radii: complex, start: float = 0, sweep: float = math.tau) -> list[complex]:
    turns = (cmath.exp(1j * (start + sweep * k / 20)) for k in range(21))
    return [centre + complex(radii.real * turn.real, radii.imag * turn.imag) for turn in turns]


def mirrored(half: Sequence[complex]) -> list[complex]:
    """A whole outline from the half that starts on its axis."""
    return [point.conjugate() for point in reversed(half[1:])] + list(half)


def placed(shapes: Iterable[Shape], at: complex, turn: complex = 1) -> list[Shape]:
    return [Shape([at + p * turn for p in s.points], s.width * abs(turn), s.filled, s.colour) for s in shapes]


@dataclass
class Pen:
    image: Image
    origin: complex
    """The pixel at the centre of cell (0, 0)."""
    pitch: float
    line_type: int = cv2.LINE_8

    def draw(self, shapes: Iterable[Shape], colour: Colour, grow: float = 0, shift: complex = 0) -> None:
        """With `grow` or `shift` this draws an outline, glow or shadow, all in the one colour."""
        origin, scale = (self.origin + shift * self.pitch) * (1 << _SHIFT), self.pitch * (1 << _SHIFT)
        for shape in shapes:
            pixels = np.array([origin + point * scale for point in shape.points], np.complex64)
            points = [pixels.view(np.float32).reshape(-1, 2).astype(np.int32)]
            ink = colour if grow or shift else shape.colour or colour
            if shape.filled:
                cv2.fillPoly(self.image, points, ink, self.line_type, _SHIFT)
            width = (shape.width + 2 * grow) * self.pitch
            if width > 0.5 or not shape.filled:
                # OpenCV's lines come out about a pixel wider than asked.
                thickness = max(1, round(width - 0.7))
                cv2.polylines(self.image, points, shape.filled, ink, thickness, self.line_type, _SHIFT)

    def pixel(self, point: complex) -> tuple[int, int]:
        at = self.origin + point * self.pitch
        return round(at.real), round(at.imag)


def mix(a: Colour, b: Colour, share: float) -> Colour:
    return (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share)


def brightness(colour: Colour) -> float:
    return 0.11 * colour[0] + 0.59 * colour[1] + 0.3 * colour[2]


def any_colour(
    rng: Random, saturation: tuple[float, float] = (0, 1), value: tuple[float, float] = (0, 1)
) -> Colour:
    r, g, b = colorsys.hsv_to_rgb(rng.random(), rng.uniform(*saturation), rng.uniform(*value))
    return (255 * b, 255 * g, 255 * r)


def against(rng: Random, ground: Colour, least: float = 60, vivid: bool = False) -> Colour:
    """A random colour that shows on the ground, also after JPEG has blurred the hues."""
    for _ in range(30):
        colour = any_colour(rng, (0.3, 1), (0.6, 1)) if vivid else any_colour(rng)
        if abs(brightness(colour) - brightness(ground)) + 0.15 * math.dist(colour, ground) > least:
            return colour
    return opposite(ground)


def opposite(colour: Colour) -> Colour:
    return WHITE if brightness(colour) < 140 else BLACK
