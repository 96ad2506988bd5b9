"""A flat surface to draw on, in units of a cell, and the dice that vary every drawing."""

import cmath
import random
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from arrowoutd.games.tictactoe.views import UNIT_MESH, Content, pairs
from arrowoutd.vision.draw import canvas
from arrowoutd.vision.picture import Array, Image

Colour = tuple[float, ...]
Points = Sequence[complex] | Array

MARGIN = 2
CIRCLE: Array = np.exp(2j * np.pi * np.arange(24) / 24)
BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
_SUBPIXEL_BITS = 4


def mix(base: Colour, other: Colour, share: float) -> Colour:
    return tuple(a + share * (b - a) for a, b in zip(base, other, strict=True))


def brightness(colour: Colour) -> float:
    return sum(colour) / 3


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """Uniform in the logarithm."""
        return float(low * (high / low) ** self.random())

    def offset(self, spread: float) -> complex:
        return complex(self.gauss(0, spread), self.gauss(0, spread))

    def heading(self) -> complex:
        return cmath.rect(1, self.uniform(0, 2 * cmath.pi))

    def point(self, low: float, high: float) -> complex:
        return complex(self.uniform(low, high), self.uniform(low, high))

    def grey(self, low: float, high: float, tint: float = 6) -> Colour:
        level = self.uniform(low, high)
        return tuple(min(255, max(0, level + self.gauss(0, tint))) for _ in range(3))

    def colour(self) -> Colour:
        if self.chance(0.4):
            return self.grey(*self.choice(((0, 50), (225, 255), (30, 230))))
        return tuple(255 * self.betavariate(0.8, 0.8) for _ in range(3))

    def against(self, ground: Colour, least: float = 45) -> Colour:
        """A colour that shows on the ground."""
        while True:
            colour = self.colour()
            if abs(brightness(colour) - brightness(ground)) > least:
                return colour

    def near(self, ground: Colour, low: float, high: float) -> Colour:
        """The ground, a little lighter or darker."""
        lighter = self.uniform(high, 255 - high) > brightness(ground)
        step = self.scale(low, high) * (1 if lighter else -1)
        return tuple(min(255, max(0, channel + step)) for channel in ground)

    def cloud(self, height: int, width: int, grain: int) -> Array:
        """Smooth noise of about unit spread, with features `grain` pixels wide."""
        rows, columns = height // grain + 2, width // grain + 2
        start = self.randrange(len(_noise()) - rows * columns)
        coarse = _noise()[start : start + rows * columns].reshape(rows, columns)
        return coarse[:height, :width] if grain == 1 else cv2.resize(coarse, (width, height))


@cache
def _noise() -> Array:
    return np.random.default_rng(0).standard_normal(1 << 22, np.float32)


@cache
def _font(name: str) -> cv2.FontFace:
    return cv2.FontFace(name)


def box(corner: complex, opposite: complex, radius: float = 0) -> Array:
    """The outline of an upright rectangle with round corners."""
    radius = min(radius, (opposite - corner).real / 2, (opposite - corner).imag / 2)
    near, far = corner + radius * (1 + 1j), opposite - radius * (1 + 1j)
    hubs = np.array([far, complex(near.real, far.imag), near, complex(far.real, near.imag)])
    return (hubs[:, None] + radius * _QUARTERS).ravel() if radius else hubs


_QUARTERS = np.exp(0.5j * np.pi * (np.arange(4)[:, None] + np.linspace(0, 1, 5)))


class Sheet:
    """The board runs from 0 to 3 + 3j, with `MARGIN` cells of surroundings."""

    def __init__(self, dice: Dice, pitch: int, ground: Colour) -> None:
        self.dice, self.pitch = dice, pitch
        side = (3 + 2 * MARGIN) * pitch
        self.pixels: Image = canvas(side, side, (round(ground[0]), round(ground[1]), round(ground[2])))
        self.mesh = UNIT_MESH
        self.contents: list[Content | None] = [None] * 9
        """None where no answer would be wrong, as in a cell that is half covered."""
        self.corner, self.opposite = 0j, 3 + 3j
        """Of the whole grid, which may have more or fewer cells."""
        self.is_board = True
        self.is_screen = False

    def to_pixels(self, points: Points) -> Array:
        return np.asarray((np.asarray(points) + MARGIN * (1 + 1j)) * self.pitch)

    def _fixed(self, points: Points) -> list[Array]:
        return [pairs(self.to_pixels(points) * (1 << _SUBPIXEL_BITS)).astype(np.int32)]

    def line(self, points: Points, colour: Colour, width: float, closed: bool = False) -> None:
        thickness = max(1, round(width * self.pitch - 0.5))
        cv2.polylines(
            self.pixels, self._fixed(points), closed, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS
        )

    def fill(self, points: Points, colour: Colour) -> None:
        cv2.fillPoly(self.pixels, self._fixed(points), colour, cv2.LINE_AA, _SUBPIXEL_BITS)

    def text(self, words: str, centre: complex, size: float, colour: Colour, weight: int = 400) -> None:
        font, height = _font("sans"), max(4, round(size * self.pitch))
        width = cv2.getTextSize((0, 0), words, (0, 0), font, height, weight)[2]
        at = complex(self.to_pixels([centre])[0]) + complex(-width / 2, 0.36 * height)
        cv2.putText(self.pixels, words, (round(at.real), round(at.imag)), colour, font, height, weight)

    def roughen(self, strength: float) -> None:
        """Grain, fibres or creases."""
        side, grain = len(self.pixels), max(2, round(self.pitch * self.dice.scale(0.06, 0.8)))
        relief = self.dice.cloud(side, side, grain)
        if self.dice.chance(0.4):
            relief = 1 - 1.5 * np.abs(relief)
        shade = cv2.cvtColor(cv2.convertScaleAbs(relief, alpha=strength, beta=128), cv2.COLOR_GRAY2BGR)
        self.pixels = cv2.addWeighted(self.pixels, 1, shade, 1, -128)
