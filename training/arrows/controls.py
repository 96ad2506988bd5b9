"""Paints the buttons, captions and counters that games stack right above and below a board."""

import math
from random import Random

import numpy as np

from training.arrows import clutter
from training.arrows.pen import BLACK, WHITE, Colour, Pen, against, box, mix, opposite, placed
from training.arrows.skin import Skin


def paint_controls(rng: Random, pen: Pen, corners: tuple[complex, complex], side: int, skin: Skin) -> None:
    """Above (-1) or below (1) the board that has those corners, and clear of it."""
    left, right = corners[0].real, corners[1].real
    size = math.exp(rng.uniform(-1.1, -0.1 if skin.one_cell else 0.7))
    level = corners[side > 0].imag
    for _ in range(rng.randint(1, 3)):
        height = size * rng.uniform(0.7, 1.4)
        level += side * (size * rng.uniform(0.15, rng.choice((0.6, 2))) + height / 2)
        middle = complex((left + right) / 2, level)
        x, y = np.clip(pen.pixel(middle), 0, np.array(pen.image.shape[1::-1]) - 1)
        ground = tuple(pen.image[y, x].tolist())
        width = (right - left) * rng.choice((1, rng.uniform(0.4, 1), rng.uniform(1, 1.5)))
        painter = rng.choice((_buttons, _buttons, _buttons, _caption, _caption, _counters, _panel, _progress))
        ink = rng.choice((against(rng, ground), against(rng, ground), rng.choice(skin.palette)))
        painter(rng, pen, middle, complex(width, height), ground, ink)
        level += side * height / 2


def _buttons(rng: Random, pen: Pen, middle: complex, room: complex, ground: Colour, ink: Colour) -> None:
    count, height = rng.randint(2, 5), room.imag
    step = min(room.real / count, height * rng.choice((1.3, 3, 5)))
    half = complex(max(step - height * rng.uniform(0.15, 0.5), 0.6 * step), height) / 2
    face, rounding = mix(ground, ink, rng.choice((0.08, 0.2, 1, 1))), height * rng.choice((0.1, 0.25, 0.5))
    rim, shadow, letters = rng.random() < 0.35, rng.random() < 0.25, round(2.6 * half.real / height) - 1
    for k in range(count):
        at = middle + step * (k - (count - 1) / 2)
        plate = [box(at - half, at + half, rounding)]
        if shadow:
            pen.draw(plate, mix(ground, BLACK, 0.25), shift=0.07j * height)
        if rim:
            pen.draw(plate, mix(face, opposite(face), 0.35), 0.03 * height)
        pen.draw(plate, face)
        if letters > 1:
            clutter.words(rng, pen, at, 0.42 * height, opposite(face), min(letters + 1, 9))
        else:
            pen.draw(placed(clutter.icon(rng), at, 0.27 * height), opposite(face))


def _caption(rng: Random, pen: Pen, middle: complex, room: complex, ground: Colour, ink: Colour) -> None:
    size = room.imag * rng.uniform(0.35, 0.9)
    length = max(3, min(45, round(room.real / size * rng.uniform(0.5, 1.7))))
    clutter.words(rng, pen, middle, size, mix(ground, ink, rng.uniform(0.4, 1)), length)


def _counters(rng: Random, pen: Pen, middle: complex, room: complex, ground: Colour, ink: Colour) -> None:
    for place in rng.sample((-0.36, 0, 0.36), rng.randint(1, 3)):
        painter = rng.choice((clutter.icons, clutter.label))
        painter(rng, pen, middle + place * room.real, room.imag * rng.uniform(0.4, 0.7), ground)


def _panel(rng: Random, pen: Pen, middle: complex, room: complex, ground: Colour, ink: Colour) -> None:
    plate = [box(middle - room / 2, middle + room / 2, room.imag * rng.uniform(0, 0.3))]
    face = mix(ground, rng.choice((ink, WHITE)), rng.choice((0.08, 0.2, 1)))
    if rng.random() < 0.5:
        pen.draw(plate, mix(face, opposite(face), 0.3), 0.02 * room.imag)
    pen.draw(plate, face)
    rng.choice((_counters, _caption))(rng, pen, middle, 0.7 * room, face, opposite(face))


def _progress(rng: Random, pen: Pen, middle: complex, room: complex, ground: Colour, ink: Colour) -> None:
    half = complex(room.real, room.imag * rng.uniform(0.08, 0.4)) / 2
    done = complex(half.real * rng.uniform(-0.8, 1), half.imag)
    pen.draw([box(middle - half, middle + half, half.imag)], mix(ground, ink, rng.uniform(0.1, 0.3)))
    pen.draw([box(middle - half, middle + done, half.imag)], ink)
