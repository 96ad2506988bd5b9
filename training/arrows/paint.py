"""Paints a layout's arrows in a skin."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random

import cv2
import numpy as np

from training.arrows import effects
from training.arrows.layout import Snake
from training.arrows.pen import (
    BLACK,
    WHITE,
    Colour,
    Pen,
    Shape,
    against,
    brightness,
    disc,
    mirrored,
    mix,
    opposite,
    placed,
    square,
)
from training.arrows.skin import Skin


@dataclass
class Figure:
    colour: Colour
    shapes: list[Shape]
    details: list[Shape] = field(default_factory=list)
    mark: Colour = WHITE


def paint_arrows(rng: Random, pen: Pen, snakes: list[Snake], skin: Skin) -> None:
    figures = [_figure(rng, snake, skin) for snake in snakes]
    if skin.glow:
        _glow(rng, pen, figures, skin)
    for _ in range(skin.hints if figures and rng.random() < skin.hint_chance else 0):
        k = rng.randrange(len(figures))
        effects.hint(rng, pen, figures[k].shapes, complex(*snakes[k].cells[0]), skin.ground)
    if skin.halo:
        share = rng.uniform(0.08, 0.28)
        for figure in figures:
            pen.draw(figure.shapes, mix(skin.ground, figure.colour, share), skin.halo)
    if skin.shadow:
        depth, own = rng.uniform(0.15, 0.55), rng.random() < 0.5
        for figure in figures:
            pen.draw(
                figure.shapes, mix(figure.colour if own else skin.ground, BLACK, depth), shift=skin.shadow
            )
    for figure in figures:
        if skin.hollow:
            pen.draw(figure.shapes, figure.colour, 0.05)
            pen.draw(figure.shapes, mix(skin.ground, figure.colour, 0.15), 1e-3)
            continue
        if skin.outline:
            rim = (
                mix(figure.colour, figure.mark, 0.4) if skin.tint else mix(figure.colour, *skin.outline_shade)
            )
            pen.draw(figure.shapes, rim, skin.outline)
        pen.draw(figure.shapes, figure.colour)
        if skin.mark_shadow and skin.kind == "tile" and not skin.core:
            pen.draw(figure.details, mix(figure.colour, BLACK, 0.35), shift=skin.mark_shadow)
        if skin.mark_outline and not skin.core:
            pen.draw(figure.details, opposite(figure.colour), skin.mark_outline)
        hollow = skin.mark_outline > 0.027 and not skin.core
        pen.draw(figure.details, figure.colour if hollow else figure.mark)
    if skin.relief and figures:
        effects.relief(rng, pen, [shape for figure in figures for shape in figure.shapes], skin.relief)


def _glow(rng: Random, pen: Pen, figures: list[Figure], skin: Skin) -> None:
    height, width = pen.image.shape[:2]
    small = cv2.resize(pen.image, (width // 4, height // 4), interpolation=cv2.INTER_NEAREST)
    dark = rng.random() < (0.6 if skin.kind == "tile" else 0.25)
    drop = 0.07j * pen.pitch * dark * rng.random()
    lit = Pen(small.copy(), (pen.origin + drop) / 4 - 0.4 - 0.4j, pen.pitch / 4)
    for figure in figures:
        lit.draw(figure.shapes, BLACK if dark else figure.colour, skin.glow / 3)
    change = cv2.GaussianBlur(lit.image.astype(np.float32) - small, (0, 0), skin.glow * lit.pitch)
    change = cv2.resize((change * rng.uniform(0.2, 0.65)).astype(np.int16), (width, height))
    cv2.add(pen.image, change, pen.image, dtype=cv2.CV_8U)


def _figure(rng: Random, snake: Snake, skin: Skin) -> Figure:
    colour = rng.choice(skin.palette)
    if rng.random() < 0.015:  # a hint, or an arrow that was tapped in error
        colour = against(rng, skin.ground, vivid=True)
    if skin.dimmed and rng.random() < 0.6:
        colour = mix(colour, skin.ground, skin.dimmed)
    mark = against(rng, colour, 60, vivid=True) if skin.vivid_marks else skin.mark or opposite(colour)
    if skin.tint:
        colour, mark = mix(skin.ground, colour, skin.tint), colour
    if abs(brightness(mark) - brightness(colour)) < 38:
        mark = opposite(colour)
    centres = [complex(*cell) for cell in snake.cells]
    at, turn = centres[0], complex(*snake.step) / abs(complex(*snake.step))
    if skin.one_cell:
        glyph = placed(skin.glyph, at + skin.glyph_shift + skin.glyph_ahead * turn, turn)
        shine = mix(colour, WHITE, skin.core / 2)
        if skin.kind == "glyph":
            core = placed(skin.glyph, glyph[0].points[0] - skin.glyph[0].points[0] * turn, turn / 2)
            return Figure(colour, glyph, core if skin.core else [], shine)
        face = (
            [square(at + skin.core_shift, 0.82 * skin.tile, skin.tile_rounding, shine)] if skin.core else []
        )
        if skin.core and abs(brightness(mark) - brightness(shine)) < 38:
            mark = opposite(shine)
        return Figure(colour, [square(at, skin.tile, skin.tile_rounding)], face + glyph, mark)
    if len(centres) == 1 and skin.bare_singles:
        return Figure(colour, placed(skin.head.shapes, at - sum(skin.head.span) / 2 * turn, turn))
    if len(centres) == 1 and skin.kind != "sleeve":
        at += skin.lone_ahead * turn
        centres = [at]
    line = _centre_line(centres, turn, skin)
    head = placed(skin.head.shapes, at, turn)
    if skin.kind == "sleeve":
        sleeve = [square((a + b) / 2, skin.tile, skin.tile_rounding / 2) for a, b in pairwise(centres)]
        sleeve += [square(centre, skin.tile, skin.tile_rounding / 2) for centre in centres]
        return Figure(colour, sleeve, [Shape(line if skin.bend else line[:2], skin.stroke), *head], mark)
    details = _pattern(line, centres, colour, skin)
    if math.dist(shade := mix(colour, *skin.head_shade), skin.ground) > 0.7 * math.dist(colour, skin.ground):
        head = [shape._replace(colour=shade) for shape in head] if skin.kind in ("line", "fat") else head
    if skin.kind in ("face", "inset"):
        details += [shape._replace(colour=shape.colour or colour) for shape in head]
    return Figure(
        colour, _body(line, centres, colour, skin) + head, details + placed(skin.head.marks, at, turn), mark
    )


def _centre_line(centres: list[complex], turn: complex, skin: Skin) -> list[complex]:
    neck = centres[0] + skin.head.neck * turn
    if len(centres) == 1:
        return [neck, centres[0] - skin.stub * turn]
    straight = abs(centres[0] - centres[1] - turn) < 0.01
    corners = [neck] if straight or skin.head.neck < 0.01 else [neck, centres[0]]
    corners += [b for a, b, c in zip(centres, centres[1:], centres[2:], strict=False) if b - a != c - b]
    corners.append(centres[-1] + skin.tail * (centres[-1] - centres[-2]))
    if not skin.bend:
        return corners
    line = [corners[0]]
    for a, b, c in zip(corners, corners[1:], corners[2:], strict=False):
        start = b + (a - b) * min(0.5, skin.bend / abs(a - b))
        end = b + (c - b) * min(0.5, skin.bend / abs(c - b))
        line += [(1 - t) ** 2 * start + 2 * t * (1 - t) * b + t * t * end for t in (0, 0.25, 0.5, 0.75, 1)]
    return [*line, corners[-1]]


def _body(line: list[complex], centres: list[complex], colour: Colour, skin: Skin) -> list[Shape]:
    stroke = skin.stroke
    if skin.beads:
        rounding = stroke / (6 if skin.square_beads else 2)
        shapes = [Shape(line, stroke * skin.beads), *(square(at, stroke / 2, rounding) for at in centres)]
    elif (skin.taper or skin.fade) and len(centres) > 1:
        points = _resampled(line, 0.3)
        shapes = []
        for k in reversed(range(len(points) - 1)):
            share = k / len(points)
            faded = mix(colour, skin.fade_to, skin.fade * share)
            shapes.append(Shape(points[k : k + 2], stroke * (1 - skin.taper * share**2), colour=faded))
    elif skin.square:
        shapes = [square(corner, stroke / 2) for corner in line[1:-1]]
        for a, b in pairwise(line):
            side = 0.5j * stroke * (b - a) / (abs(b - a) or 1)
            shapes.append(Shape([a + side, b + side, b - side, a - side], filled=True))
    else:
        shapes = [Shape(line, stroke)]
    if skin.knots and not skin.bend:
        shapes += [disc(centre, skin.knots) for centre in centres[1:]]
    if skin.tail_dot and len(centres) > 1:
        shapes.append(disc(line[-1], skin.tail_dot))
    if skin.fletching and len(centres) > 1:
        feathers = [Shape(mirrored([x, x + 0.14 + 0.14j]), 0.06) for x in (-0.25, -0.1)]
        shapes += placed(feathers, line[-1], centres[-1] - centres[-2])
    return shapes


def _pattern(line: list[complex], centres: list[complex], colour: Colour, skin: Skin) -> list[Shape]:
    shapes = []
    if skin.core:
        core = [point + skin.core_shift for point in line]
        shapes.append(Shape(core, skin.stroke * skin.core * (1 - skin.taper), colour=mix(colour, WHITE, 0.4)))
    if skin.stripes:
        shade = mix(colour, opposite(colour), 0.3)
        for a, b in pairwise(centres):
            middle, across = (a + b) / 2, 0.35j * skin.stroke * (b - a) * (1 - skin.taper)
            band = Shape([middle + across, middle - across], 0.04 * skin.stripes, colour=shade)
            shapes.append(disc(b, skin.stroke / 6, shade) if skin.stripes == 3 else band)
    if skin.motif:
        motif = [shape._replace(colour=mix(colour, *skin.motif_shade)) for shape in skin.motif]
        points = _resampled(centres, skin.motif_spacing)
        for k, (a, b) in enumerate(pairwise(points), 1):
            if k * skin.motif_spacing > 0.6:  # clear of the head
                shapes += placed(motif, b, (a - b) / abs(a - b) * (1 - skin.taper * (k / len(points)) ** 2))
    return shapes


def _resampled(line: list[complex], spacing: float) -> list[complex]:
    points = [line[0]]
    for a, b in pairwise(line):
        count = max(1, round(abs(b - a) / spacing))
        points += [a + (b - a) * k / count for k in range(1, count + 1)]
    return points
