"""Digits and icons as masks: from font files, from pixel fonts, from strokes and as dots."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import ImageFont

from arrowoutd.vision.picture import Array

BOX = 64
Typeface = Callable[[str], Array]
"""A character's mask, cropped to its ink."""

# Each digit from 0 to 9 is a run of hexadecimal rows.
PIXEL_FONTS = (
    "7 5 5 5 7|2 6 2 2 7|7 1 7 4 7|7 1 7 1 7|5 5 7 1 1|7 4 7 1 7|7 4 7 5 7|7 1 1 1 1|7 5 7 5 7|7 5 7 1 7",
    "e 11 11 11 11 11 e|4 c 4 4 4 4 e|e 11 1 2 4 8 1f|e 11 1 6 1 11 e|2 6 a 12 1f 2 2|1f 10 1e 1 1 11 e|"
    "6 8 10 1e 11 11 e|1f 1 2 4 8 8 8|e 11 11 e 11 11 e|e 11 11 f 1 2 c",
    "1e 33 33 33 33 33 1e|c 1c c c c c 3f|1e 33 3 e 18 30 3f|1e 33 3 e 3 33 1e|7 f 1b 33 3f 3 3|"
    "3f 30 3e 3 3 33 1e|e 18 30 3e 33 33 1e|3f 3 6 c c c c|1e 33 33 1e 33 33 1e|1e 33 33 1f 3 6 1c",
    "1fe 3ff 387 387 387 387 387 387 3ff 1fe|c 1c 3c 7c 1c 1c 1c 1c 7f 7f|"
    "1fe 3ff 387 7 1e 7c 1f0 3c0 3ff 3ff|"
    "3fe 3ff 7 7 7e 7e 7 7 3ff 3fe|ee ee 1ce 1ce 3ff 3ff e e e e|3ff 3ff 380 380 3fe 3ff 7 7 3ff 3fe|"
    "1fe 3fe 380 380 3fe 3ff 387 387 3ff 1fe|3ff 3ff 7 7 e e 1c 1c 38 38|"
    "1fe 3ff 387 387 1fe 1fe 387 387 3ff 1fe|1fe 3ff 387 387 3ff 1ff 7 7 1ff 1fe",
    "f 9 9 9 9 9 f|1 1 1 1 1 1 1|f 1 1 f 8 8 f|f 1 1 f 1 1 f|9 9 9 f 1 1 1|f 8 8 f 1 1 f|f 8 8 f 9 9 f|"
    "f 1 1 1 1 1 1|f 9 9 f 9 9 f|f 9 9 f 1 1 f",
)


def _cropped(mask: Array) -> Array:
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width]


@cache
def _from_file(font: Path, character: str) -> Array:
    mask = ImageFont.truetype(font, BOX).getmask(character)
    return _cropped(np.array(mask, np.uint8).reshape(mask.size[::-1]))


@cache
def _built_in(weight: int, character: str) -> Array:
    mask = np.zeros((2 * BOX, 3 * BOX), np.uint8)
    cv2.putText(mask, character, (BOX // 2, 3 * BOX // 2), (255,), cv2.FontFace("sans"), BOX, weight)
    return _cropped(mask)


@cache
def _from_pixels(font: int, character: str) -> Array:
    if len(character) > 1 or not character.isdigit():
        return _built_in(800, character)
    rows = np.array([int(row, 16) for row in PIXEL_FONTS[font].split("|")[int(character)].split()])
    bits = _cropped((255 * (rows[:, None] >> np.arange(10)[::-1] & 1)).astype(np.uint8))
    return bits.repeat(50 // len(rows), 0).repeat(50 // len(rows), 1)


def typeface(rng: Generator, fonts: tuple[Path, ...], chunky: float = 0.2) -> Typeface:
    """`chunky` is the chance of a pixel font."""
    if rng.random() < chunky:
        index = rng.choice(len(PIXEL_FONTS), p=(0.12, 0.14, 0.2, 0.48, 0.06))
        return lambda character: _from_pixels(index, character)
    if fonts and rng.random() < 0.95:
        font = fonts[rng.integers(len(fonts))]
        return lambda character: _from_file(font, character)
    weight = 100 * int(rng.integers(4, 9))
    return lambda character: _built_in(weight, character)


def _blank() -> Array:
    return np.zeros((BOX, BOX), np.uint8)


def _fill(mask: Array, *points: tuple[float, float]) -> None:
    cv2.fillPoly(mask, [(np.array(points) * BOX).astype(np.int32)], (255,))


def _line(mask: Array, width: float, *points: tuple[float, float]) -> None:
    cv2.polylines(
        mask, [(np.array(points) * BOX).astype(np.int32)], False, (255,), max(1, round(width * BOX))
    )


def _disc(mask: Array, x: float, y: float, radius: float) -> None:
    cv2.circle(mask, (round(x * BOX), round(y * BOX)), round(radius * BOX), (255,), cv2.FILLED)


def dots(rng: Generator, count: int, radius: float) -> Array:
    """A number as the pips of a die, or as a ring of them."""
    mask = _blank()
    if rng.random() < 0.5:
        pairs = [(-1, -1), (-1, 1), (-1, 0), (0, -1)][: count // 2]
        spots = [(sign * x, sign * y) for x, y in pairs for sign in (1, -1)] + [(0, 0)] * (count % 2)
        places = np.array(spots) * min(0.5 - radius, rng.uniform(0.24, 0.36))
    else:
        turns = 2 * np.pi * (np.arange(count) / count + rng.integers(8) / 8 * (count != 4) + (count == 4) / 8)
        places = np.c_[np.cos(turns), np.sin(turns)] * (count > 1) * min(0.5 - radius, 0.2 + 0.03 * count)
    for x, y in places + 0.5:
        _disc(mask, x, y, min(radius, 0.9 / max(count, 1)))
    return mask


def flag(rng: Generator) -> tuple[Array, Array]:
    """The cloth and the pole."""
    cloth, pole = _blank(), _blank()
    u = rng.uniform
    if rng.random() < 0.06:
        _line(cloth, u(0.1, 0.22), (0.1, u(0.5, 0.62)), (u(0.33, 0.42), 0.85), (0.9, 0.12))
        return cloth, pole
    footed = rng.random() < 0.55
    x, drop, tip = u(0.35, 0.5) if footed else u(0.12, 0.28), u(0.42, 0.68), u(0.8, 1)
    shape = rng.random()
    if shape < 0.6:
        _fill(cloth, (x, 0), (tip, drop * u(0.4, 0.65) if rng.random() < 0.85 else drop), (x, drop))
    elif shape < 0.8:
        sag, half = u(0, 0.14), (x + tip) / 2
        top = [(x, 0.02), (half, 0.02), (half + 0.04, sag), (tip, sag)]
        _fill(cloth, *top, *[(across, down + drop - 0.05) for across, down in top[::-1]])
    else:
        _fill(cloth, (x, 0.05), (tip, u(0, 0.15)), (tip - u(0, 0.25), drop / 2), (tip, drop), (x, drop))
    if rng.random() < 0.12:
        cloth = cv2.morphologyEx(cloth, cv2.MORPH_GRADIENT, np.ones((6, 6), np.uint8))
    _line(pole, u(0.04, 0.13), (x, u(0, 0.1) if rng.random() < 0.6 else drop), (x, 0.95))
    if footed:
        wide, high = u(0.15, 0.5), u(0.68, 0.9)
        _fill(pole, (x - wide, 1), (x - wide, 0.9), (x, high), (x + wide, 0.9), (x + wide, 1))
    layers = np.dstack([cloth, pole])
    if rng.random() < 0.25:
        turn = cv2.getRotationMatrix2D((BOX / 2, BOX / 2), u(-25, 25), 0.9)
        layers = cv2.warpAffine(layers, turn, (BOX, BOX))
    if rng.random() < (0.6 if footed else 0.12):
        layers = layers[:, ::-1]
    return np.ascontiguousarray(layers[..., 0]), np.ascontiguousarray(layers[..., 1])


def mine(rng: Generator, plain_disc: bool) -> tuple[Array, Array]:
    """The body and its glint."""
    body, glint = _blank(), _blank()
    u = rng.uniform
    shape = rng.random()
    if shape < 0.7 or (shape < 0.85 and not plain_disc):
        spikes, width, turn = rng.choice([4, 6, 8, 8, 8, 10, 12]), u(0.05, 0.17), rng.integers(2) / 4
        _disc(body, 0.5, 0.5, u(0.26, 0.4) if spikes == 4 or rng.random() < 0.85 else 0.05)
        short = u(0.8, 1)
        for spike in range(spikes):
            angle, reach = 2 * np.pi * (spike / spikes + turn), 0.47 * (short if spike % 2 else 1)
            _line(body, width, (0.5, 0.5), (0.5 + reach * np.cos(angle), 0.5 + reach * np.sin(angle)))
    elif shape < 0.85:
        _disc(body, 0.5, 0.5, u(0.35, 0.48))
    else:
        side = rng.choice([-1, 1])
        _disc(body, 0.5 - 0.06 * side, 0.6, 0.37)
        _line(body, 0.2, (0.5, 0.5), (0.5 + 0.2 * side, 0.24))
        _line(body, 0.06, (0.5, 0.5), (0.5 + 0.25 * side, 0.08), (0.5 + 0.42 * side, 0.1))
    if rng.random() < 0.6:
        _disc(glint, u(0.36, 0.5), u(0.36, 0.48), u(0.05, 0.11))
    return body, glint


def cross(rng: Generator) -> Array:
    mask, width = _blank(), rng.uniform(0.07, 0.16)
    _line(mask, width, (0.05, 0.05), (0.95, 0.95))
    _line(mask, width, (0.95, 0.05), (0.05, 0.95))
    return mask
