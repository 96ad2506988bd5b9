"""Paints what is no arrow: text, icons, buttons, photos, hands, and elements that the rules don't cover."""

import cmath
import math
import string
from collections.abc import Callable
from random import Random

import cv2
import numpy as np

from training.arrows import heads
from training.arrows.pen import (
    BLACK,
    WHITE,
    Colour,
    Pen,
    Shape,
    against,
    any_colour,
    arc,
    box,
    disc,
    mirrored,
    mix,
    opposite,
    placed,
    square,
)

HEART = placed(
    [Shape(mirrored([0.95, 0.0 + 0.82j, -0.3]), 0, True), disc(-0.35 + 0.45j, 0.5), disc(-0.35 - 0.45j, 0.5)],
    0,
    1j,
)
_FONTS = [cv2.FontFace(name) for name in ("sans", "sans", "italic")]
_ALPHABETS = [
    *[string.ascii_lowercase + "   ", string.ascii_uppercase + " ", string.digits] * 2,
    "".join(map(chr, range(0x410, 0x450))) + "    ",  # Cyrillic
    string.digits + string.ascii_letters + ":/+%#?!()   ",
]
_POINTED = ["1147", "1234478", "AKLTYJF", "AAKLLYY?"]
"""Characters that are nearly arrows."""
_WORDS = [
    "Level",
    "LEVEL",
    "Hard",
    "Moves: 0",
    "Score",
    "Hint",
    "Tap an arrow",
    "0:46",
    "Play",
    "TIME",
    "Exit",
    "1",
]


def words(
    rng: Random, pen: Pen, at: complex, size: float, colour: Colour, length: int = 0, alphabet: str = ""
) -> None:
    """Text centred on a point."""
    alphabet = alphabet or rng.choice(_ALPHABETS)
    line = (
        "".join(rng.choices(alphabet, k=length)) if length else f"{rng.choice(_WORDS)} {rng.randint(1, 300)}"
    )
    if rng.random() < 0.1:
        pen.draw(placed(_ideographs(rng, len(line) // 2 + 1), at, size), colour)
        return
    x, y = pen.pixel(at + size * complex(-0.28 * len(line), 0.35))
    font, weight = rng.choice(_FONTS), rng.choice((300, 400, 600, 800))
    cv2.putText(pen.image, line, (x, y), colour, font, max(4, round(size * pen.pitch)), weight)


def _ideographs(rng: Random, count: int) -> list[Shape]:
    """Stand-ins for CJK text, whose level and upright strokes look most like a board."""
    strokes = []
    for k in [*range(count)] * 6:
        side, turn = 1j * rng.uniform(-0.4, 0.4), rng.choice((1, 1, 1j, 1j, 0.6 + 0.6j))
        stroke = Shape([side - rng.uniform(0.1, 0.42), side + rng.uniform(0.1, 0.42)], 0.08)
        strokes += placed([stroke], k - count / 2, turn)
    return strokes


def icon(rng: Random) -> list[Shape]:
    """A symbol within the unit circle."""
    width, turns = rng.uniform(0.1, 0.3), rng.choice((4, 5, 5, 6, 8))
    spikes = [
        cmath.rect(1 if k % 2 else rng.choice((0.45, 0.5)), math.pi * (k / turns + 0.5))
        for k in range(2 * turns)
    ]
    scribble = [complex(rng.uniform(-1, 1), rng.uniform(-1, 1)) for _ in range(rng.randint(3, 7))]
    return rng.choice((
        HEART,
        HEART,
        placed([Shape(mirrored([1, -0.05 + 0.55j]), 0, True), disc(-0.35, 0.62)], 0, -1j),
        [Shape(spikes, 0, True)],
        [Shape(arc(0, 0.8 + 0.8j), width)],
        [Shape(arc(0, 0.8 + 0.8j, 0, 5), width), Shape([0.4 - 0.1j, 1.2 - 0.1j, 0.8 - 0.6j], 0, True)],
        [Shape([-0.8 + y, 0.8 + y], width) for y in (-0.6j, 0, 0.6j)],
        [Shape([(-0.9 + y) * t, (0.9 + y) * t], width) for y in (-0.35j, 0.35j) for t in (1, 1j)],
        placed([Shape([-0.9, 0.9], width), Shape([-0.9j, 0.9j], width)], 0, rng.choice((1, 0.7 + 0.7j))),
        [box(-0.7 - 0.1j, 0.7 + 0.9j, 0.15), Shape(arc(-0.2j, 0.45 + 0.65j, math.pi, math.pi), width)],
        [Shape([0.8j, -0.9j], 0.15), Shape([-0.9j, -0.8 - 0.4j, 0.1j], 0, True), box(-0.7 + 0.7j, 0.7 + 1j)],
        [disc(0, rng.uniform(0.6, 1))],
        [Shape([x - 0.7j, x + 0.7j], 1.5 * width) for x in (-0.4, 0.4)],
        [Shape(arc(-0.2 - 0.2j, 0.6 + 0.6j), width), Shape([0.3 + 0.3j, 0.9 + 0.9j], width)],
        [Shape([-0.8, -0.25 + 0.6j, 0.8 - 0.6j], width)],
        [Shape([0.2 - 1j, -0.6 + 0.2j, 0.2j, -0.2 + 1j, 0.6 - 0.2j, -0.2j], 0, True)],
        [square(x + y, 0.25, 0.05) for x in (-0.6, 0, 0.6) for y in (-0.6j, 0, 0.6j)],
        [disc(-0.3j, 0.65), box(-0.3 + 0.2j, 0.3 + 0.95j)],
        [Shape(scribble, width, rng.random() < 0.5), disc(scribble[0] / 2, 0.45)],
    ))  # fmt: skip


def sticker(rng: Random) -> list[Shape]:
    """A small picture in several colours, as an emoji, a gem or a sweet is."""
    corners = [cmath.rect(rng.uniform(0.7, 1), math.tau * k / 7) for k in range(7)]
    body = rng.choice((disc(0, 0.9), square(0, 0.8, 0.3), Shape(corners, filled=True)))
    parts = [body, *placed(icon(rng), complex(rng.uniform(-0.4, 0.4), rng.uniform(-0.6, 0.4)), 0.5)]
    parts += [disc(rng.choice(corners) * 0.7, rng.uniform(0.1, 0.3)) for _ in range(rng.randint(0, 2))]
    return [part._replace(colour=any_colour(rng, (0.2, 1), (0.4, 1))) for part in parts]


def icons(rng: Random, pen: Pen, at: complex, size: float, ground: Colour) -> None:
    shapes, colour, count = icon(rng), against(rng, ground), rng.choice((1, 1, 3, 3, 5))
    for k in range(count):
        pen.draw(placed(shapes, at + 1.2 * size * (k - (count - 1) / 2), size / 2), colour)


def label(rng: Random, pen: Pen, at: complex, size: float, ground: Colour) -> None:
    words(rng, pen, at, size * 0.7, against(rng, ground), rng.choice((0, 0, 1, 2, 8)))


def paragraph(rng: Random, pen: Pen, at: complex, size: float, ground: Colour) -> None:
    colour, leading = against(rng, ground), rng.uniform(0.55, 1.1)
    for row in range(rng.randint(2, 7)):
        words(rng, pen, at + 1j * size * leading * row, size * 0.45, colour, rng.randint(8, 30))


def button(rng: Random, pen: Pen, at: complex, size: float, ground: Colour, stretch: float = 0) -> None:
    half = 0.7 * size * complex(stretch or rng.choice((1, 1, 2, 3.5)), 1)
    face = mix(ground, against(rng, ground), rng.choice((0.12, 0.25, 1)))
    plate = [box(at - half, at + half, size * rng.choice((0.1, 0.3, 1)))]
    if rng.random() < 0.4:
        pen.draw(plate, against(rng, face), 0.04 * size)
    pen.draw(plate, face)
    if half.real > half.imag or rng.random() < 0.25:
        words(rng, pen, at, 0.55 * size, against(rng, face), round(2 * half.real / half.imag) - 1)
    else:
        pen.draw(placed(icon(rng), at, 0.4 * size), against(rng, face))


def keypad(rng: Random, pen: Pen, at: complex, size: float, ground: Colour, count: int = 0) -> None:
    """Rows of like keys with digits or symbols: keypads, calendars, level menus and other games."""
    face = mix(ground, against(rng, ground), rng.choice((0, 0.1, 0.25, 1)))
    faces = [face, rng.choice((face, face, mix(face, any_colour(rng), rng.random())))]
    inks = [against(rng, face) for _ in range(rng.choice((1, 4)))]
    if rng.random() < 0.4:  # a home screen, or tiles coloured by their value
        faces = [against(rng, ground, 30, vivid=True) for _ in range(6)]
        inks = [rng.choice((WHITE, WHITE, BLACK))]
    make, share = rng.choice((icon, icon, sticker)), rng.choice((0, 0, 0, 0.2, 1, 1))
    symbols, letters = [make(rng) for _ in range(rng.choice((1, 3, 6, 20)))], rng.choice((1, 1, 1, 2, 4))
    half, rounding = size * rng.uniform(0.32, 0.5), size * rng.choice((0, 0.08, 0.15, 0.5))
    rim, bevel, filled = rng.random() < 0.4, rng.random() < 0.3, rng.choice((1, 1, 0.6, 0.3))
    alphabet, there = rng.choice((*_POINTED, *[""] * 3)), rng.choice((1, 1, 0.8, 0.3))
    count, height = (
        count or rng.randint(3, 8),
        size * rng.choice((rng.uniform(0.25, 0.9), rng.uniform(0.18, 0.5))),
    )
    for key in (
        at + size * complex(x - count // 2, y - count // 2) for x in range(count) for y in range(count)
    ):
        if rng.random() > there:
            continue
        colour = rng.choice(faces)
        if rim:
            pen.draw([square(key, half, rounding)], mix(colour, inks[0], 0.6), 0.03 * size)
        if bevel:
            pen.draw([square(key, half)], mix(colour, BLACK, 0.35))
            pen.draw(
                [Shape([key + half * c for c in (-1 - 1j, 1 - 1j, -1 + 1j)], 0, True)],
                mix(colour, WHITE, 0.6),
            )
        pen.draw([square(key, half * (1 - 0.25 * bevel), rounding * (not bevel))], colour)
        if rng.random() > filled:
            continue
        if rng.random() < share:
            pen.draw(placed(rng.choice(symbols), key, height / 2.2), rng.choice(inks))
        else:
            tallest = min(height, 1.3 * size / letters)
            words(rng, pen, key, tallest, rng.choice(inks), rng.randint(1, letters), alphabet)


def photo(rng: Random, pen: Pen, at: complex, size: float, ground: Colour) -> None:
    x, y = pen.pixel(at - 2.5 * size * (1 + 0.6j))
    area = pen.image[
        max(y, 0) : max(y + round(3 * size * pen.pitch), 0),
        max(x, 0) : max(x + round(5 * size * pen.pitch), 0),
    ]
    if area.size:
        knots = np.random.default_rng(rng.getrandbits(32)).integers(
            0, 256, (rng.randint(3, 40), rng.randint(3, 40), 3)
        )
        if rng.random() < 0.3:  # a QR code, or a board of blocks
            knots = np.where(knots[..., :1] > 128, any_colour(rng), ground)
        smoothing = rng.choice((cv2.INTER_CUBIC, cv2.INTER_NEAREST))
        area[:] = cv2.resize(knots.astype(np.uint8), area.shape[1::-1], interpolation=smoothing)


def hand(rng: Random, pen: Pen, at: complex, size: float, ground: Colour) -> None:
    """A tutorial hand whose fingertip is at the point."""
    fingers = [
        Shape([0, 1.3], 0.42),
        *(Shape([0.85 + k * (0.08 - 0.36j), 1.5 - k * 0.33j], 0.4) for k in (1, 2, 3)),
    ]
    shapes = [*fingers, Shape([1.05 + 0.6j, 1.8 + 0.15j], 0.4), box(1.2 - 1.1j, 2.3 + 0.25j, 0.45)]
    shapes = placed(shapes, at, cmath.rect(size, rng.uniform(0.5, 2.2)))
    skin = rng.choice((WHITE, (165, 200, 250), (70, 200, 250), ground))
    pen.draw(
        shapes,
        opposite(skin) if math.dist(skin, ground) < 70 else mix(skin, BLACK, rng.random()),
        0.06 * size,
    )
    pen.draw(shapes, skin)


def pop_up(rng: Random, pen: Pen, at: complex, size: float, ground: Colour) -> None:
    button(rng, pen, at, size * 1.3, ground, rng.uniform(1.5, 4))


def slider(rng: Random, pen: Pen, at: complex, size: float, ground: Colour) -> None:
    """A progress bar, a scroll bar or a rule: a line with no head, which may lie along the lattice."""
    half, width = size * rng.uniform(1, 5), size * rng.uniform(0.05, 0.4)
    colour, end = against(rng, ground), at + half * rng.uniform(-0.9, 1)
    pen.draw([Shape([at - half, at + half], width)], mix(ground, colour, rng.uniform(0.1, 0.4)))
    pen.draw([Shape([at - half, end], width), disc(end, width * rng.choice((0.4, 1.5)))], colour)


def element(rng: Random, pen: Pen, at: complex, ground: Colour) -> None:
    """A portal, pipe, counter box, lock or deflector on one cell."""
    colour, radius, kind = against(rng, ground, vivid=True), rng.uniform(0.27, 0.46), rng.randrange(6)
    turn = rng.choice((1, 1j, -1, -1j))
    if kind < 2:
        rings = [Shape(arc(at, share * radius * (1 + 1j)), rng.uniform(0.04, 0.11)) for share in (1, 0.55)]
        pen.draw([disc(at, radius)], mix(ground, colour, rng.choice((0, 0.3, 0.6))))
        pen.draw(rings[: rng.randint(1, 2)], colour)
    elif kind == 2:
        pipe = placed([Shape([-0.35, 0, rng.choice((0.35, 0.35j))], 0.42)], at, turn)
        pen.draw(pipe, colour, 0.04)
        pen.draw(pipe, mix(ground, colour, rng.uniform(0, 0.3)))
        pen.draw(placed([Shape(arc(-0.42, 0.1 + 0.3j), 0.05)], at, turn), colour)
    elif kind == 3:
        pen.draw([square(at, radius, rng.uniform(0, 0.4))], colour)
        words(rng, pen, at, 1.4 * radius, opposite(colour), 1)
    elif kind == 4:
        pen.draw(
            placed([Shape([-0.8 - 0.8j, 0.8 + 0.8j], rng.uniform(0.2, 0.45))], at, turn * radius), colour
        )
    else:
        pen.draw(placed(icon(rng), at, radius), colour)


def deflector(rng: Random, pen: Pen, at: complex, ground: Colour) -> None:
    """A disc or tile that bears an arrow. Only among snakes can it be told from one to tap."""
    colour, radius = against(rng, ground, vivid=True), rng.uniform(0.3, 0.45)
    pen.draw([square(at, radius, rng.choice((0.1, 0.5)))], colour)
    pen.draw(placed(heads.glyph(rng, 0.7 * radius), at, rng.choice((1, 1j, -1, -1j))), opposite(colour))


def arrow_button(rng: Random, pen: Pen, at: complex, size: float, ground: Colour) -> None:
    """A back button, which only its place tells from a one-cell arrow."""
    pen.draw(placed(heads.glyph(rng, 0.35 * size), at, -1), against(rng, ground))


Painter = Callable[[Random, Pen, complex, float, Colour], None]
BESIDE: list[Painter] = [icons, icons, label, label, label, button, button, button, paragraph, slider, photo]
OVER: list[Painter] = [hand, hand, pop_up]
