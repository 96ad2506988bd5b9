"""A random theme: the looks of blocks, empty cells and the ground. Colours are BGR floats."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from arrowoutd.vision.picture import Array

STYLES = ("bevel", "gem", "flat", "outlined", "glossy", "knit", "brick", "disc", "neon", "merged")
_SPRITE = 96


def any_colour(
    rng: Generator, saturation: tuple[int, int] = (0, 255), value: tuple[int, int] = (15, 255)
) -> Array:
    hsv = np.array([[[rng.integers(180), rng.integers(*saturation), rng.integers(*value)]]], np.uint8)
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].astype(np.float32)  # type: ignore[no-any-return]


def shifted(rng: Generator, colour: Array, least: float, most: float) -> Array:
    """A lighter or darker shade, whichever there is room for."""
    lighter = rng.random() < 0.5 if most < colour.mean() < 255 - most else colour.mean() < 128
    return np.clip(colour + rng.uniform(least, most) * (1 if lighter else -1), 0, 255)


@dataclass(frozen=True)
class Skin:
    ground: Array
    lines: Array
    empty: tuple[Array, Array]
    """Two tones, which differ on chequered boards and on those with shaded boxes."""
    palette: list[Array]
    style: str
    gap: float
    rounding: float
    rim: float
    """The last three are shares of a cell."""
    shadow: float
    grain: float

    @classmethod
    def random(cls, rng: Generator) -> Skin:
        style = str(rng.choice(STYLES, p=(0.28, 0.1, 0.18, 0.1, 0.1, 0.06, 0.06, 0.04, 0.04, 0.04)))
        ground = (
            any_colour(rng, (0, 200)) if rng.random() < 0.8 else np.full(3, rng.choice((12, 250)), np.float32)
        )
        empty = shifted(rng, ground, 14, 90)
        spaced = style in ("flat", "glossy", "disc") or rng.random() < 0.2
        palette: list[Array] = []
        colours = rng.choice((1, 2, 4, 7))
        while len(palette) < colours:
            colour = any_colour(rng, (60, 255), (90, 255))
            if np.abs(colour - empty).max() > 55 and np.abs(colour - ground).max() > 30:
                palette.append(colour)
        return cls(
            ground=ground,
            lines=ground if spaced and rng.random() < 0.6 else shifted(rng, empty, 6, 35),
            empty=(empty, shifted(rng, empty, 10, 24) if rng.random() < 0.2 else empty),
            palette=palette,
            style=style,
            gap=rng.uniform(0.04, 0.22) if spaced else rng.uniform(0.02, 0.04),
            rounding=rng.uniform(0, 0.22) if spaced else rng.uniform(0, 0.06),
            rim=rng.uniform(0.09, 0.18),
            shadow=rng.uniform(0.08, 0.25) if rng.random() < 0.5 else 0,
            grain=rng.uniform(2, 6) if rng.random() < 0.2 else 0,
        )

    def cover(self, rounding: float | None = None) -> Array:
        """The opacity of a tile over its cell."""
        x, y = np.abs(_coordinates())
        radius = self.rounding if rounding is None else rounding
        half = 0.5 - self.gap / 2 - radius
        outside = np.hypot(np.maximum(x - half, 0), np.maximum(y - half, 0)) - radius
        return (outside <= 0).astype(np.float32)  # type: ignore[no-any-return]

    def block(self, colour: Array) -> Array:
        """A block's sprite: BGR and opacity."""
        x, y = _coordinates()
        edge = 0.5 - self.gap / 2 - np.maximum(np.abs(x), np.abs(y))
        facets = np.where(np.abs(y) > np.abs(x), np.where(y < 0, 0.45, -0.4), np.where(x < 0, 0.15, -0.2))
        light = {
            "bevel": np.where(edge < self.rim, facets, -0.1 * y),
            "gem": np.where(
                (edge < 1.4 * self.rim) | (np.abs(x) + np.abs(y) > 0.45), facets, 0.15 - 0.4 * (x + y)
            ),
            "outlined": np.where(edge < self.rim / 3, -0.6, 0),
            "glossy": 0.5 * (np.hypot(x / 2 + 0.05, y + 0.25) < 0.1) - 0.5 * y,
            "knit": 0.2 * np.sin(25 * (y + np.abs(x % 0.33 - 0.16))) - 0.35 * (edge < self.rim / 2),
            "brick": np.where(np.abs(np.hypot(x, y) - 0.24) < 0.04, -1.6 * y, facets * (edge < self.rim / 2)),
        }.get(self.style, 0 * x)[..., None]
        paint = colour + light * np.where(light > 0, 255 - colour, colour)
        opacity = self.cover(0.5 - self.gap / 2 if self.style == "disc" else None)
        if self.style == "neon":
            opacity *= np.where(edge < self.rim / 2, 1, 0.05)
        if self.style == "merged":
            opacity[:] = 1
        return np.dstack([paint, opacity]).astype(np.float32)


def _coordinates() -> Array:
    steps = (np.arange(_SPRITE, dtype=np.float32) + 0.5) / _SPRITE - 0.5
    return np.array(np.meshgrid(steps, steps))
