"""A lattice's cells as the network sees them, and what it says of each."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from arrowoutd.vision.lattice import Lattice
from arrowoutd.vision.net import infer, softmax
from arrowoutd.vision.picture import Array, Image, Picture

MODEL = Path(__file__).with_name("tiles.onnx")
SIDE = 16
"""Pixels a cell, as the network takes them."""
KINDS = ".12345678#F*?09x"
"""A number is its own index. `0` is a blank drawn as a digit; `9` and `x` (any other sign) fit no board."""
BLANK, COVERED, FLAG, MINE, QUESTION, ZERO, NINE, OTHER = (KINDS.index(kind) for kind in ".#F*?09x")
LENS = 2
"""How much a closer look enlarges the middle of each cell."""
BEYOND = (96, 96, 96)
NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Window:
    """Whole cells of a lattice. Each field is an (x, y) pair; `corner` is the top left, in pixel edges."""

    corner: Array
    pitch: Array
    size: Array

    @property
    def lattice(self) -> Lattice:
        x, y = (self.corner + self.pitch / 2 - 0.5).tolist()
        return Lattice((x, y), (float(self.pitch[0]), float(self.pitch[1])))

    def part(self, first: Array, end: Array) -> Window:
        """The cells from `first` up to `end`, which may lie outside this window."""
        return Window(self.corner + first * self.pitch, self.pitch, end - first)


@dataclass(frozen=True)
class View:
    """The network's opinion of each cell of a window."""

    window: Window
    pixels: Image
    inside: Array
    """Rows x columns: the log-odds that the cell is part of a board of this pitch."""
    kinds: Array
    """Rows x columns x KINDS: probabilities."""
    shift: Array
    """Rows x columns x (x, y), complex: a whole turn means that the true cell lies one pitch further on."""


def is_number(tiles: Array) -> Array:
    return np.asarray((tiles > BLANK) & (tiles < COVERED))


def around(mask: Array) -> Array:
    """How many of each cell's neighbours, and itself, are set."""
    return cv2.boxFilter(mask.astype(np.uint8), -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)


def sample(picture: Picture, window: Window) -> Image:
    """The window at SIDE pixels a cell."""
    columns, rows = window.size.tolist()
    return window.lattice.resample(picture, columns, rows, SIDE, BEYOND)


def magnified(picture: Picture, window: Window) -> Image:
    """The same with each cell's middle enlarged. Its rim is squeezed, not cut, so that it is still a tile."""
    columns, rows = window.size.tolist()
    fine = 2 * SIDE
    pixels = cv2.GaussianBlur(window.lattice.resample(picture, columns, rows, fine, BEYOND), (3, 3), 0.5)
    places = (np.arange(SIDE) + 0.5) / SIDE * 2 - 1
    bent = (places / LENS + (1 - 1 / LENS) * places**3 + 1) * fine / 2 - 0.5
    xs, ys = (np.add.outer(np.arange(count) * fine, bent).astype(np.float32) for count in (columns, rows))
    across, down = np.meshgrid(xs, ys)
    return cv2.remap(pixels, across, down, cv2.INTER_LINEAR)


def features(pixels: Image) -> Array:
    """Colour, and detail with its contrast levelled, so that dimmed digits and faint chequers show."""
    planes = np.empty((4, *pixels.shape[:2]), np.float32)
    planes[:3] = cv2.split(pixels)
    grey = planes[0] + planes[1] + planes[2]
    detail = grey - cv2.blur(grey, (5, 5))
    planes[3] = detail / (cv2.blur(np.abs(detail), (5, 5)) + 6)
    planes[:3] *= 1 / 64
    planes[:3] -= 2
    return planes


def judge(window: Window, pixels: Image) -> View:
    outputs = infer(MODEL, features(pixels)[None])[0].transpose(1, 2, 0)
    shift = outputs[..., 1:3] + 1j * outputs[..., 3:5]
    return View(window, pixels, outputs[..., 0], softmax(outputs[..., 5:]), shift)


def look(picture: Picture, window: Window) -> View:
    return judge(window, sample(picture, window))
