"""Random screenshots of Block Blast and its kin, with their truth."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from arrowoutd.games.blocks.board import Area, full_groups
from arrowoutd.games.blocks.pieces import PIECES, as_rows, cells_of
from arrowoutd.schema import Point
from arrowoutd.vision import draw
from arrowoutd.vision.picture import Array, Image
from training.blocks.skin import Skin, any_colour, shifted

EXTRAS = (
    "advert",
    "slots",
    "greyed",
    "badges",
    "pop-up",
    "glow",
    "desktop",
    "beside",
    "jpeg",
    "wide tray",
    "buttons",
    "sparks",
)
"""What a random screenshot may have. It may also be asked to have a "dialog", a "dragged" piece,
"outlined slots", or its pieces in a row in a "side panel"."""


@dataclass(frozen=True)
class Screenshot:
    image: Image
    rows: list[str]
    pieces: list[list[str]]
    area: Area
    piece_centres: list[Point]


def random_rows(rng: Generator, size: int, fill: float) -> list[str]:
    """Blocks in clumps, with no full line or box."""
    grid = cv2.blur(rng.random((size, size)), (2, 2))
    filled = grid < np.quantile(grid, fill)
    while full := full_groups(as_rows(filled), boxes=size == 9):
        x, y = next(iter(full.values()))[rng.integers(size)]
        filled[y, x] = False
    return list(as_rows(filled))


def render(
    seed: int,
    *,
    rows: Sequence[str] | None = None,
    slots: Sequence[Sequence[str] | None] | None = None,
    extras: Sequence[str] | None = None,
    skin: Skin | None = None,
) -> Screenshot:
    """What is not given comes from the seed. `slots` has three entries, None for a piece already played."""
    rng = np.random.default_rng(seed)
    skin = skin or Skin.random(rng)
    rows = rows or random_rows(rng, int(rng.choice((8, 8, 8, 9, 10))), max(0, rng.uniform(-0.05, 0.8)))
    if slots is None:
        kept = rng.permutation(3) < rng.choice((1, 2, 3, 3, 3))
        slots = [PIECES[rng.integers(len(PIECES))] if keep else None for keep in kept]
    extras = [extra for extra in EXTRAS if rng.random() < 0.17] if extras is None else extras
    scene = _Scene(rng, skin, len(rows), extras)
    scene.board(rows)
    centres = scene.tray(slots)
    scene.clutter(rows)
    image = scene.image
    if "jpeg" in extras:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(65, 90))]
        image = np.asarray(cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_COLOR))
    area = (*scene.point(0, 0), *scene.point(len(rows), len(rows)))
    return Screenshot(image, list(rows), [list(piece) for piece in slots if piece], area, centres)


class _Scene:
    """Positions are in the board's cells, from its top left corner."""

    def __init__(self, rng: Generator, skin: Skin, size: int, extras: Sequence[str]) -> None:
        self.rng, self.skin, self.size, self.extras = rng, skin, size, extras
        self.pitch = rng.uniform(330, 620) / size
        left = right = rng.uniform(0.3, 0.9) + ("desktop" in extras) * rng.uniform(3, 6)
        self.spacing = size * rng.uniform(0.31, 0.34)
        if "wide tray" in extras:
            self.spacing, left, right = rng.uniform(3.5, 4.4), left + 2.8, right + 2.8
        top, bottom = rng.uniform(2.8, 4.5), self.spacing + 4
        if "beside" in extras:
            right, bottom = right + self.spacing + 2, 2.8
        if "side panel" in extras:
            right += 3 * self.spacing + 1
        self.origin = left * self.pitch, top * self.pitch
        width, height = (round(value) for value in self.point(size + right, size + bottom))
        corners = skin.ground + rng.uniform(-12, 12, (2, 1, 1)) * (rng.random() < 0.6)
        ground = cv2.resize(np.clip(corners, 0, 255).astype(np.uint8), (width, height))
        self.image: Image = ground
        if skin.grain:
            streaks = (
                rng.normal(128, skin.grain, (height // 3, width // 40, 1)).repeat(3, axis=2).astype(np.uint8)
            )
            self.image = cv2.addWeighted(ground, 1, cv2.resize(streaks, (width, height)), 1, -128)

    def point(self, x: float, y: float) -> Point:
        return self.origin[0] + x * self.pitch, self.origin[1] + y * self.pitch

    def stamp(self, sprite: Array, x: float, y: float, width: float, height: float | None = None) -> None:
        left, top, right, bottom = map(
            round, (*self.point(x, y), *self.point(x + width, y + (height or width)))
        )
        target = self.image[top:bottom, left:right]
        small = cv2.resize(sprite, (right - left, bottom - top), interpolation=cv2.INTER_AREA)
        small = small[: target.shape[0], : target.shape[1]]
        target[:] = target + (small[..., :3] - target) * small[..., 3:] + 0.5

    def panel(
        self, colour: Array, x: float, y: float, width: float, height: float, opacity: float = 1
    ) -> None:
        self.stamp(np.array([[[*colour, opacity]]], np.float32), x, y, width, height)

    def words(self, words: str, x: float, y: float, size: float, colour: Array) -> None:
        draw.text(self.image, words, self.point(x, y), round(size * self.pitch), tuple(colour.tolist()))

    def board(self, rows: Sequence[str]) -> None:
        skin, size, frame = self.skin, self.size, self.rng.uniform(0, 0.2)
        self.panel(skin.lines, -frame, -frame, size + 2 * frame, size + 2 * frame)
        tiles, step = [_tile(tone, skin.cover()) for tone in skin.empty], 3 if size == 9 else 1
        for y, x in np.ndindex(size, size):
            self.stamp(tiles[(x // step + y // step) % 2], x, y, 1)
        blocks = [skin.block(colour) for colour in skin.palette]
        for x, y in cells_of(rows):
            self.stamp(blocks[self.rng.integers(len(blocks))], x, y, 1)

    def tray(self, slots: Sequence[Sequence[str] | None]) -> list[Point]:
        rng, skin, size = self.rng, self.skin, self.size
        spacing = self.spacing
        cell = spacing / rng.uniform(5.9, 7.5)
        away = size + spacing / 2 + rng.uniform(0.4, 1.2)
        slot_colour = shifted(rng, skin.ground, 6, 22)
        level = rng.uniform(1.5, size - 1.5) if "side panel" in self.extras else None
        centres = []
        for slot, piece in enumerate(slots):
            along = size / 2 + (slot - 1) * spacing
            x, y = (away, along) if "beside" in self.extras else (along, away)
            if level is not None:
                x, y = away + slot * spacing, level
            if "outlined slots" in self.extras:
                for colour, half in ((skin.palette[0], 0.48 * spacing), (skin.ground, 0.48 * spacing - 0.14)):
                    self.panel(colour, x - half, y - half, 2 * half, 2 * half)
            elif "slots" in self.extras:
                self.panel(
                    slot_colour, x - 0.48 * spacing, y - 0.48 * spacing, 0.96 * spacing, 0.96 * spacing
                )
            if piece:
                block = skin.block(skin.palette[rng.integers(len(skin.palette))])
                if "greyed" in self.extras and rng.random() < 0.5:
                    block[..., :3] = block[..., :3].mean(axis=2, keepdims=True)
                    block[..., 3] *= rng.uniform(0.4, 1)
                self.piece(piece, block, x - cell * len(piece[0]) / 2, y - cell * len(piece) / 2, cell)
                centres.append(self.point(x, y))
        return centres

    def piece(self, piece: Sequence[str], block: Array, left: float, top: float, cell: float) -> None:
        shade = _tile(np.zeros(3), 0.25 * block[..., 3] * (self.skin.shadow > 0))
        for sprite, offset in ((shade, self.skin.shadow), (block, 0)):
            for x, y in cells_of(piece):
                self.stamp(sprite, left + (x + offset) * cell, top + (y + offset) * cell, cell)

    def clutter(self, rows: Sequence[str]) -> None:
        rng, size, white = self.rng, self.size, np.full(3, 255.0)
        foot = size + self.spacing + 1.3
        self.words(str(rng.integers(99999)), size / 2, -1.2, 0.9, shifted(rng, self.skin.ground, 90, 120))
        if "advert" in self.extras and "beside" not in self.extras:
            self.panel(any_colour(rng), 0.3, foot + 1.3, size - 0.6, 1.1)
            self.panel(any_colour(rng), 0.5, foot + 1.45, 0.8, 0.8)
            self.words("Install now", size / 2, foot + 1.85, 0.5, any_colour(rng))
        if "buttons" in self.extras and "beside" not in self.extras:
            colour = any_colour(rng)
            for x in (size / 2 - 2, size / 2, size / 2 + 2):
                self.panel(colour, x - 0.4, foot + 0.1, 0.8, 0.8)
                self.words("?", x, foot + 0.5, 0.5, shifted(rng, colour, 90, 120))
        if "sparks" in self.extras:
            for x, y in rng.uniform(0, size, (20, 2)):
                self.panel(white, x, y * 1.3, 0.07, 0.07, 0.8)
        if "badges" in self.extras:
            for x, y in rng.permutation(cells_of(rows))[:4]:
                draw.badge(
                    self.image, "4", self.point(x + 0.5, y + 0.5), 0.3 * self.pitch, draw.WHITE, draw.BLUE
                )
        if "pop-up" in self.extras:
            points, (x, y) = f"+{rng.integers(999)}", rng.uniform(1, size - 1, 2)
            self.words(points, x, y, rng.uniform(0.5, 0.9), white)
        if "glow" in self.extras:
            fade = np.linspace(-1, 1, 2000, dtype=np.float32)[None] ** 8 * rng.uniform(0.05, 0.2)
            self.stamp(_tile(any_colour(rng, value=(200, 255)), fade), -0.25, -1, size + 0.5, size + 6)
        if "dragged" in self.extras:
            x, y = rng.integers(size - 3, size=2) + rng.uniform(0.25, 0.75, 2)
            self.piece(["##", "##"], self.skin.block(self.skin.palette[0]), x, y, 1)
        if "dialog" in self.extras:
            self.image = cv2.convertScaleAbs(self.image, alpha=rng.uniform(0.3, 1))
            width, height, colour = rng.uniform(3, size - 1), rng.uniform(2, 5), any_colour(rng)
            self.panel(colour, (size - width) / 2, (size - height) / 2, width, height)
            self.words("New game?", size / 2, size / 2, 0.45, shifted(rng, colour, 90, 120))


def _tile(colour: Array, opacity: Array) -> Array:
    return np.dstack([np.broadcast_to(colour, (*opacity.shape, 3)), opacity]).astype(np.float32)
