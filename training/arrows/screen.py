"""Whole game screens with their truth, for tests, benchmarks and the demo's sample."""

import math
from dataclasses import dataclass
from random import Random
from typing import Literal

import cv2
import numpy as np

from arrowoutd.vision.picture import Image
from training.arrows import clutter
from training.arrows.ground import backdrop, paint_ground
from training.arrows.layout import Layout, random_area, random_layout
from training.arrows.paint import paint_arrows
from training.arrows.pen import Pen
from training.arrows.skin import Skin

SCREENS = [(1170, 2532), (1080, 2400), (720, 1600), (591, 1280), (1640, 2360), (1440, 900), (1920, 1080)]
Trouble = Literal["cut", "covered"]


@dataclass(frozen=True)
class Screen:
    image: Image
    layout: Layout
    origin: complex
    pitch: float
    skin: Skin
    cut: str | None = None
    """The side on which the board runs off the picture."""


def random_screen(
    seed: int,
    trouble: Trouble | None = None,
    *,
    kind: str | None = None,
    size: tuple[int, int] | None = None,
    columns: int = 0,
) -> Screen:
    """Whatever is not given is drawn from the seed."""
    rng = Random(seed)
    skin, (width, height) = Skin(rng, kind), size or rng.choice(SCREENS)
    room = complex(min(width, height) * rng.uniform(0.6, 0.94), height * rng.uniform(0.5, 0.66))
    most = min(14 if skin.one_cell else 45, room.real / (24 if skin.has_fine_detail else 11))
    columns = columns or round(4 * (most / 4) ** rng.random())
    pitch = min(room.real / columns, room.imag / 4)
    rows = min(int(room.imag / pitch), round(columns * rng.uniform(1, 1.5)))
    layout = random_layout(rng, random_area(rng, columns, rows), skin.rules)
    if rng.random() < 0.3 and not trouble:
        del layout.snakes[: rng.randrange(len(layout.snakes))]
    origin = complex(width - pitch * (columns - 1), height * rng.uniform(0.98, 1.06) - pitch * (rows - 1)) / 2
    # Drawn larger and reduced, as the shapes have no smoothing of their own.
    zoom = min(4, math.ceil(64 / pitch))
    pen = Pen(
        backdrop(rng, width * zoom, height * zoom, skin.ground), (origin + 0.5 + 0.5j) * zoom, pitch * zoom
    )
    paint_ground(rng, pen, layout, skin)
    paint_arrows(rng, pen, layout.snakes, skin)
    _toolbars(rng, Pen(pen.image, 0, zoom), width, height)
    if trouble == "covered":
        at = complex(*rng.choice(rng.choice(layout.snakes).cells))
        rng.choice(clutter.OVER)(rng, pen, at, rng.uniform(0.8, 2), skin.ground)
    image = cv2.resize(pen.image, (width, height), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.3:
        data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(75, 92)])[1]
        image = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    screen = Screen(image, layout, origin, pitch, skin)
    return _cut(rng, screen) if trouble == "cut" else screen


def _toolbars(rng: Random, pen: Pen, width: int, height: int) -> None:
    size = min(width, height) * rng.uniform(0.035, 0.06)
    for level in (0.06, 0.93)[: rng.randint(1, 2)]:
        ground = tuple(pen.image[pen.pixel(1j * level * height)[1], 0].tolist())
        left = rng.choice((clutter.arrow_button, clutter.button)) if level < 0.5 else clutter.button
        for place, painter in (
            (0.1, left),
            (0.5, clutter.label),
            (0.85, rng.choice((clutter.icons, clutter.button))),
        ):
            painter(rng, pen, complex(place * width, level * height), size, ground)


def _cut(rng: Random, screen: Screen) -> Screen:
    """Crop through the middle of some arrow's cell, or between two of its cells."""
    side = rng.choice("NESW")
    axis, cells = int(side in "NS"), [cell for snake in screen.layout.snakes for cell in snake.cells]
    lines = sorted(cell[axis] for cell in cells)
    line = lines[int(len(lines) * (rng.uniform(0.6, 0.9) if side in "ES" else rng.uniform(0.1, 0.4)))]
    start = (screen.origin.real, screen.origin.imag)[axis]
    at = round(start + (line + rng.uniform(-0.5, 0.5) * (lines[0] < line < lines[-1])) * screen.pitch)
    kept = slice(at) if side in "ES" else slice(at, None)
    image = np.ascontiguousarray(screen.image[kept] if axis else screen.image[:, kept])
    origin = screen.origin - (at * 1j**axis if side in "NW" else 0)
    return Screen(image, screen.layout, origin, screen.pitch, screen.skin, side)
