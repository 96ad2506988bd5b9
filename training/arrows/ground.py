"""Paints what lies under the arrows: backdrop, card, dots, lines, slots and walls."""

from itertools import pairwise
from random import Random

import cv2
import numpy as np

from arrowoutd.vision.draw import canvas
from arrowoutd.vision.picture import Image
from training.arrows.clutter import icon
from training.arrows.layout import Layout
from training.arrows.pen import (
    BLACK,
    WHITE,
    Colour,
    Pen,
    Shape,
    against,
    any_colour,
    box,
    disc,
    mix,
    opposite,
    placed,
    square,
)
from training.arrows.skin import Skin


def backdrop(rng: Random, width: int, height: int, colour: Colour) -> Image:
    """Flat, graded or mottled."""
    if rng.random() < 0.65:
        return canvas(width, height, (int(colour[0]), int(colour[1]), int(colour[2])))
    knots = rng.choice((2, 2, 3, 6, 30))
    spread = rng.uniform(2, 16 if knots < 6 else 6)
    noise = np.random.default_rng(rng.getrandbits(32)).normal(0, spread, (knots, knots, 3))
    return cv2.resize(np.clip(noise + colour, 0, 255).astype(np.uint8), (width, height))


def paint_ground(rng: Random, pen: Pen, layout: Layout, skin: Skin) -> tuple[complex, complex]:
    """Returns the corners of what a player would call the board."""
    cells = [complex(*cell) for cell in sorted(layout.area)]
    first = complex(min(c.real for c in cells), min(c.imag for c in cells))
    last = complex(max(c.real for c in cells), max(c.imag for c in cells))
    tint = mix(opposite(skin.ground), skin.palette[0], rng.random() * (skin.kind != "tile"))

    def faint(most: float) -> Colour:
        return mix(skin.ground, tint, rng.uniform(0.02, most))

    on_card, margin = rng.random() < 0.5, 0.7 + 0.7j
    if on_card:
        margin = _card(rng, pen, first, last, skin)
    elif rng.random() < 0.15:
        spots = [
            complex(rng.uniform(-3, last.real + 3), rng.uniform(-3, last.imag + 3))
            for _ in range(rng.randint(2, 25))
        ]
        size = rng.choice((0.03, 0.3, 1, 3))
        pen.draw(
            [disc(spot, size * rng.uniform(0.5, 1.5)) for spot in spots], faint(0.5 if size < 0.1 else 0.08)
        )
    if not on_card and len(cells) < (last - first + 1).real * (last - first + 1j).imag and rng.random() < 0.3:
        plate = [square(c, rng.choice((0.52, 0.6)), 0.1) for c in cells[:1]]
        plate = [shape for c in cells for shape in placed(plate, c - cells[0])]
        pen.draw(plate, faint(0.3), rng.choice((rng.uniform(0.02, 0.08), rng.uniform(0.05, 0.5))))
        pen.draw(plate, faint(0.08), 1e-3)
    pattern = rng.random()
    taken = {complex(*c) for snake in layout.snakes for c in snake.cells}
    if pattern < (0.42 if skin.one_cell else 0.17):
        slots = [square(c, skin.tile, skin.tile_rounding) for c in cells]
        if rng.random() < 0.4:
            pen.draw(slots, faint(rng.choice((0.25, 0.25, 0.9)) if skin.one_cell else 0.25), 0.02)
        pen.draw(slots, rng.choice((faint(0.13), faint(0.13), mix(skin.ground, BLACK, 0.15), skin.ground)))
        if rng.random() < 0.25:
            _cleared(rng, pen, [c for c in cells if c not in taken], skin, has_walls=bool(layout.walls))
    elif pattern > 0.9:
        step = rng.choice((1, 2))
        pen.draw([square(c, 0.5) for c in cells if (c.real + c.imag) % step == 0], faint(0.1))
    if (0.55 if skin.one_cell else 0.75) < pattern < 0.94:
        edge, width = rng.choice((0.5, 0.5, 0.5 * skin.one_cell)), rng.uniform(0.01, 0.045)
        lines = [Shape([complex(x - edge, first.imag - edge), complex(x - edge, last.imag + edge)], width)
                 for x in range(int(first.real), int(last.real + 1 + 2 * edge))]  # fmt: skip
        lines += [Shape([complex(first.real - edge, y - edge), complex(last.real + edge, y - edge)], width)
                  for y in range(int(first.imag), int(last.imag + 1 + 2 * edge))]  # fmt: skip
        pen.draw(lines, faint(rng.choice((0.35, 0.35, 0.35 + 0.5 * skin.one_cell)) if edge else 0.16))
    if rng.random() < 0.4:
        radius, shift = rng.uniform(0.025, 0.12), rng.choice((0,) * 9 + (0.5 + 0.5j,))
        dotted = cells if rng.random() < 0.5 else [c for c in cells if c not in taken]
        pen.draw([disc(c + shift, radius) for c in dotted], faint(0.6 if radius < 0.07 else 0.35))
    if skin.kind == "line" and not on_card and rng.random() < 0.08:
        rays = [(complex(*s.cells[0]), complex(*s.step)) for s in layout.snakes]
        pen.draw([Shape([at, at + 99 * step], skin.stroke * 0.6) for at, step in rays], faint(0.14))
    _walls(rng, pen, layout, skin)
    return first - margin, last + margin


def _cleared(rng: Random, pen: Pen, cells: list[complex], skin: Skin, has_walls: bool) -> None:
    """Empty cells that show a slot of their own, or take a colour. Walls are stronger, or else fewer."""
    shade = rng.choice((BLACK, BLACK, any_colour(rng, (0.5, 1), (0.5, 0.9))))
    colour = mix(skin.ground, shade, rng.uniform(0.06, 0.15 if has_walls or len(cells) < 15 else 0.4))
    half = rng.choice((skin.tile, skin.tile, rng.uniform(0.25, 0.4)))
    pen.draw([square(c, half, skin.tile_rounding) for c in cells], colour)
    if rng.random() < 0.3:
        mark = placed(icon(rng), 0, rng.uniform(0.05, 0.12))
        pen.draw([shape for c in cells for shape in placed(mark, c)], mix(colour, opposite(colour), 0.15))


def _card(rng: Random, pen: Pen, first: complex, last: complex, skin: Skin) -> complex:
    """Returns its margin."""
    margin = rng.uniform(0.55, 1.5) + 1j * rng.uniform(0.55, 1.5)
    if skin.one_cell and rng.random() < 0.4:
        margin = rng.uniform(0.5, 0.65) * (1 + 1j)
    if rng.random() < 0.6:
        margin = margin.real * (1 + 1j)
    card = [box(first - margin, last + margin, rng.uniform(0, min(0.7, 2 * margin.real - 0.9)))]
    around = mix(skin.ground, any_colour(rng), rng.choice((0.1, 0.2, 1)))
    pen.draw([box(first - 999 - 999j, last + 999 + 999j)], around)
    if rng.random() < 0.25:
        pen.draw(card, mix(around, BLACK, rng.uniform(0.05, 0.4)), 0.02, 0.12j + rng.uniform(0, 0.1))
    border = rng.choice((0, 0, rng.uniform(0.01, 0.05), rng.uniform(0.02, 0.2)))
    trim = mix(around, against(rng, skin.ground), rng.uniform(0.15, 1))
    if border and rng.random() < 0.2:
        pen.draw(
            card, mix(around, rng.choice((trim, any_colour(rng))), 0.35), border + rng.uniform(0.03, 0.1)
        )
    if border:
        pen.draw(card, trim, border)
    pen.draw(card, skin.ground)
    if rng.random() < 0.08:
        _corner_pieces(rng, pen, first - margin, last + margin, trim)
    return margin + border * (1 + 1j)


def _corner_pieces(rng: Random, pen: Pen, first: complex, last: complex, colour: Colour) -> None:
    size, inset = rng.uniform(0.12, 0.4), rng.uniform(0, 0.12) * (1 + 1j)
    piece = rng.choice(([Shape([size, 0, size * 1j], rng.uniform(0.02, 0.06))], [disc(0, size / 2)]))
    corners = (first, complex(last.real, first.imag), last, complex(first.real, last.imag))
    for k, corner in enumerate(corners):
        pen.draw(placed(piece, corner + inset * 1j**k, 1j**k), colour)


def _bricks(rng: Random, half: float) -> list[Shape]:
    courses, width = rng.randint(2, 4), rng.uniform(0.02, 0.06)
    levels = np.linspace(-half, half, courses + 1).tolist()
    mortar = [Shape([complex(-half, y), complex(half, y)], width) for y in levels[1:-1]]
    for k, (top, bottom) in enumerate(pairwise(levels)):
        joints = (0,) if k % 2 else (-half / 2, half / 2)
        mortar += [Shape([complex(x, top), complex(x, bottom)], width) for x in joints]
    return mortar


def _walls(rng: Random, pen: Pen, layout: Layout, skin: Skin) -> None:
    colour = mix(skin.ground, mix(opposite(skin.ground), any_colour(rng), 0.25), rng.uniform(0.28, 0.9))
    trim = mix(colour, rng.choice((WHITE, BLACK)), rng.uniform(0.15, 0.5))
    half, rounding = rng.uniform(0.33, 0.5), rng.uniform(0, 0.18)
    rim, inner = rng.choice((0, 0.03, 0.05)), half * rng.uniform(0.35, 0.8)
    corners = [inner * turn for turn in (1 + 1j, -1 - 1j, 1 - 1j, -1 + 1j)]
    decorations = [
        [disc(corner, 0.05) for corner in corners],
        [Shape(corners[:2], 0.07), Shape(corners[2:], 0.07)],
        [Shape([-half + y, half + y], 0.03) for y in (-0.13j, 0.13j)] + [Shape([-0.13j, 0.13j], 0.03)],
        [square(0, inner, rounding / 2)],
        [
            Shape([k * (1 + 1j) + (half - abs(k)) * (1 - 1j) * s for s in (-1, 1)], 0.05)
            for k in (-0.2, 0, 0.2)
        ],
    ]
    decoration = [shape for shapes in rng.sample(decorations, rng.choice((0, 1, 1, 2))) for shape in shapes]
    style = rng.random()
    if style < 0.15:
        decoration, trim = _bricks(rng, half), mix(colour, rng.choice((WHITE, BLACK)), rng.uniform(0.3, 0.7))
        colour = rng.choice((colour, against(rng, skin.ground)))
    elif style < 0.25:  # a dim tile that is crossed out
        decoration, colour = decorations[1], mix(skin.ground, colour, rng.uniform(0.1, 0.5))
        trim = against(rng, colour)
    for at in (complex(*cell) for cell in sorted(layout.walls)):
        pen.draw([square(at, half, rounding)], trim)
        pen.draw([square(at, half - rim, rounding)], colour)
        pen.draw(decoration, trim, shift=at + 1e-6)
