"""Training samples: a patch of a board as the cell network will see it, with the truth for each cell."""

import math
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from arrowoutd.games.arrows.channels import (
    ARROW,
    BEYOND_PICTURE,
    CELL_PIXELS,
    EMPTY,
    FOREIGN,
    WALL,
)
from arrowoutd.schema import Cell
from arrowoutd.vision.picture import Array, Image
from training.arrows import clutter
from training.arrows.close_ups import chances_of_a_fault, close_ups_of
from training.arrows.controls import paint_controls
from training.arrows.ground import backdrop, paint_ground
from training.arrows.layout import STEPS, STRAIGHT, Layout, Snake, random_area, random_layout
from training.arrows.paint import paint_arrows
from training.arrows.pen import Pen, Shape, against, any_colour, mix
from training.arrows.skin import Skin
from training.arrows.truth import TRUTH, UNKNOWN

SIDE = 12
DRAWN_PITCH = 48
MOST_OFFSET = 0.3
HARD = 0.4
"""The faults to be expected in a tile, from which it counts as misread."""
MOST_OF_A_SKIN, EASY_KEPT = 4, 0.4


class Tile(NamedTuple):
    image: Image
    truth: Array
    close_ups: Array
    """Of some cells, as the close-up network will see them."""
    close_truth: Array


def tiles_of_a_skin(seed: int) -> list[Tile]:
    """Most skins are mastered, so one gets further tiles for as long as the shipped network misreads them."""
    rng = Random(seed)
    skin = Skin(rng)
    skin.make_harder(rng)
    tiles: list[Tile] = []
    for _ in range(MOST_OF_A_SKIN):
        capture, truth = _drawn(rng, skin)
        image = _as_seen(capture)
        faults = chances_of_a_fault(image, truth)
        is_hard = faults[1:-1, 1:-1].sum() > HARD
        if is_hard or tiles or rng.random() < EASY_KEPT:
            tiles.append(Tile(image, truth, *close_ups_of(rng, capture, truth, faults)))
        if not is_hard:
            break
    return tiles


def _drawn(rng: Random, skin: Skin) -> tuple[Image, Array]:
    size, spread = SIDE * DRAWN_PITCH, rng.choices((0.015, 0.04, 0.075, 0.13), (4, 4, 3, 1))[0]
    pitch = DRAWN_PITCH * (1 + rng.gauss(0, spread / 8))
    shift = complex(rng.gauss(0, spread), rng.gauss(0, spread))
    sort = rng.choices(("board", "no board", "off the lattice"), (77, 17, 6))[0]
    if sort == "off the lattice" and rng.random() < 0.5:
        shift += rng.choice((1, 1j, 1 + 1j)) * rng.uniform(0.42, 0.58)
    elif sort == "off the lattice":
        pitch *= rng.uniform(1.13, 1.6) ** rng.choice((1, -1))
    origin = (size - 1 - pitch * (SIDE - 1)) / 2 * (1 + 1j) + shift * pitch
    pen = Pen(backdrop(rng, size, size, skin.ground), origin, pitch)
    truth = np.zeros((SIDE, SIDE), TRUTH)
    layout = Layout(set(), [], set()) if sort == "no board" else _layout(rng, skin)
    corners = paint_ground(rng, pen, layout, skin) if layout.area else (0, 0)
    bare = pen.image.copy()
    paint_arrows(rng, pen, layout.snakes, skin)
    if sort == "off the lattice":
        _label_misfit(truth, layout, pen)
    else:
        _label(truth, layout, pen)
        is_clipped = (
            sort == "board" and rng.random() < 0.27 and _clip(rng, pen, truth, bare, skin, corners[1].imag)
        )
        before = pen.image.copy()
        if sort == "board" and rng.random() < 0.75:
            for side in (-1,) if is_clipped else (-1, 1):
                paint_controls(rng, pen, corners, side, skin)
        elements = _add_clutter(rng, pen, truth, layout, skin)
        _label_clutter(truth, bare, before, pen.image)
        for x, y in elements:
            truth["kind"][y, x], truth["is_vague"][y, x] = FOREIGN, False
    return _captured(rng, pen.image, skin.least_pitch), truth


def _as_seen(capture: Image) -> Image:
    if len(capture) > 2 * SIDE * CELL_PIXELS:
        capture = cv2.resize(capture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(capture, (SIDE * CELL_PIXELS,) * 2)


def _layout(rng: Random, skin: Skin) -> Layout:
    # Mostly the board runs past the tile, as all but the rim of a real one does.
    left, top, right, bottom = (rng.choice((-1, -1, -1, 1, rng.randint(1, 4))) for _ in range(4))
    if rng.random() < (0.35 if skin.one_cell else 0.12):
        left, top, right, bottom = (rng.randint(1, 4) for _ in range(4))
    area = random_area(rng, SIDE - left - right, SIDE - top - bottom)
    layout = random_layout(rng, {(x + left, y + top) for x, y in area}, skin.rules)
    kept = rng.choice((1, 1, 1, rng.uniform(0.3, 1), rng.uniform(0.02, 0.25), rng.uniform(0.01, 0.4) ** 2))
    layout.snakes = [_either_way(rng, snake) for snake in layout.snakes if rng.random() < kept]
    return layout


def _either_way(rng: Random, snake: Snake) -> Snake:
    """Peeling makes heads point outwards, which the network must not learn to count on."""
    if rng.random() < 0.6:
        return snake
    if len(snake.cells) == 1:
        return Snake(snake.cells, (-snake.step[0], -snake.step[1]))
    cells = snake.cells[::-1]
    return Snake(cells, (cells[0][0] - cells[1][0], cells[0][1] - cells[1][1]))


def _label(truth: Array, layout: Layout, pen: Pen) -> None:
    inside = range(SIDE)
    for x, y in layout.walls:
        if x in inside and y in inside:
            truth["kind"][y, x] = WALL
    for snake in layout.snakes:
        for k, (x, y) in enumerate(snake.cells):
            if x in inside and y in inside:
                joined = snake.cells[max(k - 1, 0) : k + 2]
                links = [(x + dx, y + dy) in joined for dx, dy in STRAIGHT]
                node = not ((links[0] and links[2]) or (links[1] and links[3]))
                truth[y, x] = (ARROW, links, 0 if k else 1 + STEPS.index(snake.step), 0, 0, 0, node, False, 0)
    steps = np.arange(SIDE) * (pen.pitch - DRAWN_PITCH) - (DRAWN_PITCH - 1) / 2
    truth["offset"][..., 0] = (pen.origin.real + steps) / DRAWN_PITCH
    truth["offset"][..., 1] = (pen.origin.imag + steps[:, None]) / DRAWN_PITCH
    _forget(truth, (np.abs(truth["offset"]).max(axis=2) > MOST_OFFSET) & (truth["kind"] != EMPTY))


def _label_misfit(truth: Array, layout: Layout, pen: Pen) -> None:
    """On a false lattice, an arrow's cell is foreign unless it happens to lie near a true one."""
    _forget(truth, np.ones(truth.shape, bool))
    for snake in layout.snakes:
        for cell in snake.cells:
            place = (np.array(pen.pixel(complex(*cell))) + 0.5) / DRAWN_PITCH
            if ((place >= 0) & (place < SIDE)).all() and np.abs(place % 1 - 0.5).max() > MOST_OFFSET:
                truth["kind"][int(place[1]), int(place[0])] = FOREIGN


def _clip(rng: Random, pen: Pen, truth: Array, bare: Image, skin: Skin, bottom: float) -> bool:
    """Hide the last rows behind a bar or the screen's edge. Training turns tiles, so one side will do."""
    rows = np.flatnonzero((truth["kind"] == ARROW).any(axis=1))
    line = rng.uniform(6, SIDE - 1)
    if len(rows) and rows[-1] < SIDE - 1 and rng.random() < 0.6:
        line = rows[-1] + rng.uniform(0.3, 1.3)
    elif len(rows) > 3 and rng.random() < 0.5:  # where a cut shows least
        line = rng.choice(rows[2:-1].tolist()) + rng.uniform(0.35, 0.8)
    y = pen.pixel(1j * line)[1]
    if not 3 < y < len(bare) - 1:
        return False
    changed = cv2.absdiff(pen.image[y], bare[y]).max(axis=1) > 40
    crossed = changed.reshape(SIDE, DRAWN_PITCH)[:, 8:-8].any(axis=1)
    colour = rng.choice(
        (BEYOND_PICTURE, BEYOND_PICTURE, skin.ground, mix(skin.ground, any_colour(rng), 0.1), any_colour(rng))
    )
    cv2.rectangle(pen.image, (0, y), (len(bare), len(bare)), colour, cv2.FILLED)
    if colour != BEYOND_PICTURE and rng.random() < 0.4:
        pen.draw(
            [Shape([-1 + 1j * line, SIDE + 1j * line], rng.uniform(0.03, 0.2))],
            mix(colour, against(rng, colour), 0.2),
        )
    under_bar = np.zeros(truth.shape, np.int8)
    if colour == BEYOND_PICTURE:
        under_bar[round(line) :] = UNKNOWN
    elif line < bottom:
        under_bar[round(line) :] = UNKNOWN
        first = math.floor(line + 0.8)
        under_bar[first : first + 1] = np.where(truth["kind"][first : first + 1] == ARROW, 1, UNKNOWN)
    for row in range(SIDE):
        depth = line - row
        arrows, goes_on = truth["kind"][row] == ARROW, truth["links"][row, :, 2] == 1
        if depth < -0.45:
            truth[row] = (EMPTY, 0, 0, 0, 0, 0, 0, False, 0)
        elif depth < 1.3:
            # A sliver of ink, or a tip that touches the edge, is no clear sign that the board goes on.
            clear = (goes_on & (0 < depth < 1)) | (-0.2 < depth < 0.22)
            truth["clipped"][row] = np.where(
                arrows & (crossed | goes_on), np.where(clear & crossed, 1, UNKNOWN), 0
            )
            if depth < 0.2:
                _forget(truth[row], truth["kind"][row] != EMPTY)
            elif depth < 0.55:
                truth["head"][row] = truth["links"][row] = UNKNOWN
    truth["under_bar"] = under_bar
    if colour != BEYOND_PICTURE and rng.random() < 0.5:
        before = pen.image.copy()
        paint_controls(rng, pen, (complex(1, line), complex(SIDE - 2, line)), 1, skin)
        _label_clutter(truth, before, before, pen.image)
    return True


def _forget(truth: Array, where: Array) -> None:
    for field in ("kind", "links", "head", "node"):
        truth[field][where] = UNKNOWN


def _add_clutter(rng: Random, pen: Pen, truth: Array, layout: Layout, skin: Skin) -> list[Cell]:
    """Returns the cells that got an element."""
    cells = [(x, y) for x in range(SIDE) for y in range(SIDE)]
    outside = [c for c in cells if not any((c[0] + dx, c[1] + dy) in layout.area for dx, dy in STEPS)]

    def near(cell: tuple[int, int]) -> complex:
        return complex(cell[0] + rng.uniform(-0.5, 0.5), cell[1] + rng.uniform(-0.5, 0.5))

    if not layout.area and rng.random() < 0.65:
        clutter.keypad(rng, pen, SIDE // 2 * (1 + 1j), 1, skin.ground, rng.choice((4, 6, 8, SIDE, SIDE)))
    elif not layout.area:
        for _ in range(rng.randint(1, 9)):
            painter = rng.choice([*clutter.BESIDE, *clutter.OVER, clutter.keypad, clutter.keypad])
            painter(rng, pen, near(rng.choice(cells)), math.exp(rng.uniform(-0.4, 1.6)), skin.ground)
    elif outside and rng.random() < 0.3:
        for _ in range(rng.randint(1, 3)):
            rng.choice(clutter.BESIDE[:-1])(
                rng, pen, near(rng.choice(outside)), math.exp(rng.uniform(-1.3, 0.8)), skin.ground
            )
    if rng.random() < 0.17:
        # A cover at the board's rim is the hardest to tell from a thing beside it.
        rim = [
            c
            for c in cells
            if c in layout.area and any((c[0] + x, c[1] + y) not in layout.area for x, y in STRAIGHT)
        ]
        at = near(rng.choice(rng.choice((rim, rim, cells)) or cells))
        rng.choice((*clutter.OVER, clutter.pop_up))(rng, pen, at, rng.uniform(0.6, 2.5), skin.ground)
    elements = []
    if rng.random() < 0.16:
        empty = [(x, y) for x, y in cells if truth["kind"][y, x] == EMPTY and (x, y) not in outside]
        elements = rng.sample(empty, min(len(empty), rng.randint(1, 4)))
        for cell in elements:
            among_snakes = skin.kind == "line" and truth["links"].sum() > 100
            paint = clutter.deflector if among_snakes and rng.random() < 0.3 else clutter.element
            paint(rng, pen, complex(*cell), skin.ground)
    if layout.snakes and rng.random() < 0.04:
        _tape_or_flight(rng, pen, rng.choice(layout.snakes), skin)
    return elements


def _tape_or_flight(rng: Random, pen: Pen, snake: Snake, skin: Skin) -> None:
    at, step = complex(*rng.choice(snake.cells)), rng.choice((1, 1j))
    if skin.one_cell:
        flying = Pen(pen.image, pen.origin + rng.uniform(0.35, 0.65) * step * pen.pitch, pen.pitch)
        paint_arrows(rng, flying, [snake], skin)
        return
    colour = against(rng, skin.ground, vivid=True)
    for slant in (0.25j, -0.25j):
        pen.draw([Shape([at - (0.4 + slant) * step, at + (1.4 + slant) * step], 0.3)], colour, 0.01)
        colour = mix(colour, (255, 255, 255), 0.3)


def _label_clutter(truth: Array, bare: Image, before: Image, after: Image) -> None:
    def inner(image: Array) -> Array:
        return image.reshape(SIDE, 16, SIDE, 16)[:, 2:-2, :, 2:-2]

    grey = cv2.cvtColor(np.ascontiguousarray(after[1::3, 1::3]), cv2.COLOR_BGR2GRAY)
    change = cv2.cvtColor(cv2.absdiff(before[1::3, 1::3], after[1::3, 1::3]), cv2.COLOR_BGR2GRAY)
    covered = (inner(change) > 12).mean(axis=(1, 3))
    # The flat inside of a pop-up or a large button can't be told from an empty cell.
    visible = np.ptp(inner(grey), axis=(1, 3)) > 30
    foreign = visible & (covered > np.where(truth["kind"] == EMPTY, 0.1, 0.3))
    ink = cv2.cvtColor(cv2.absdiff(before[1::3, 1::3], bare[1::3, 1::3]), cv2.COLOR_BGR2GRAY) > 30
    lost = inner(ink & (change > 12)).sum(axis=(1, 3)) / (inner(ink).sum(axis=(1, 3)) + 1)
    under = (truth["kind"] != EMPTY) & (covered > 0.04) & inner(ink).any(axis=(1, 3))
    truth["buried"][under] = np.where(
        (truth["kind"] == ARROW) & (np.maximum(covered, lost) > 0.3), 1, UNKNOWN
    )[under]
    _forget(truth, covered > 0.04)
    truth["clipped"][covered > 0.04] = 0
    truth["kind"][foreign] = FOREIGN
    truth["node"][foreign] = 0
    truth["is_vague"] |= (change > 12).reshape(SIDE, 16, SIDE, 16).any(axis=(1, 3))


def _captured(rng: Random, image: Image, least_pitch: float) -> Image:
    """As a screenshot at some pitch holds it, perhaps blurred and as a JPEG."""
    size = round(SIDE * least_pitch * (46 / least_pitch) ** rng.random() ** 0.7)
    halved = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    jagged = size > 20 * SIDE and rng.random() < 0.15  # some engines draw without smoothing
    smoothing = cv2.INTER_NEAREST_EXACT if jagged else cv2.INTER_AREA
    image = cv2.resize(halved if size < len(halved) * 0.7 else image, (size, size), interpolation=smoothing)
    if rng.random() < 0.2:
        blurred = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 0.6) * max(1, size / SIDE / 14))
        image = blurred if rng.random() < 0.6 else cv2.addWeighted(image, 1.8, blurred, -0.8, 0)
    if rng.random() < 0.45:
        data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(55, 92)])[1]
        image = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return image
