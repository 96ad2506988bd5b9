"""Remakes the demo's sample screenshot: `python -m training.arrows.sample`."""

from pathlib import Path
from random import Random

import cv2
import PIL.Image

import arrowoutd.games.arrows
from arrowoutd.vision.draw import canvas
from arrowoutd.vision.picture import Image
from training.arrows.clutter import HEART
from training.arrows.heads import Head
from training.arrows.layout import Layout, Rules, random_layout
from training.arrows.paint import paint_arrows
from training.arrows.pen import Pen, Shape, disc, mirrored, placed
from training.arrows.skin import Skin

WIDTH, HEIGHT, ZOOM = 1170, 2532, 2
COLUMNS, ROWS, PITCH = 13, 18, 80
ORIGIN = complex(WIDTH - PITCH * (COLUMNS - 1), HEIGHT - PITCH * (ROWS - 1)) / 2
GROUND, INK = (250, 247, 245), (84, 48, 36)


def plain_skin() -> Skin:
    skin = Skin(Random(4), "line")
    skin.make_plain(GROUND, INK, 0.17, Head(-0.05, [Shape(mirrored([0.36, -0.14 + 0.25j]), 0.03, True)]))
    return skin


def sample_layout() -> Layout:
    area = {(x, y) for x in range(COLUMNS) for y in range(ROWS)}
    return random_layout(Random(7), area, Rules(longest=16, singles=False))


def sample_pixels(layout: Layout) -> Image:
    pen = Pen(canvas(WIDTH * ZOOM, HEIGHT * ZOOM, GROUND), ORIGIN * ZOOM, PITCH * ZOOM)
    pen.draw([disc(complex(*cell), 0.05) for cell in sorted(layout.area)], (222, 214, 210))
    paint_arrows(Random(1), pen, layout.snakes, plain_skin())
    for place in (-1, 0, 1):
        pen.draw(placed(HEART, (COLUMNS - 1) / 2 + place - 3j, 0.38), (96, 72, 235))
    cv2.putText(pen.image, "Level 24", pen.pixel(4.4 - 4.1j), INK, cv2.FontFace("sans"), 64 * ZOOM, 600)
    return cv2.resize(pen.image, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)


if __name__ == "__main__":
    path = Path(arrowoutd.games.arrows.__file__).with_name("sample.png")
    PIL.Image.fromarray(sample_pixels(sample_layout())[..., ::-1]).save(path, optimize=True)
