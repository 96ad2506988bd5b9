"""A random screenshot: a position in a random skin, on a cluttered page, through a lossy capture."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from arrowoutd.games.mines.tiles import Window, around
from arrowoutd.vision.draw import canvas, text
from arrowoutd.vision.picture import Array, Image
from training.mines.skin import SYMBOLS, Skin, apart, colour, random_skin, shade

WORDS = (
    "Mines: 10",
    "Time 0:42",
    "New game",
    "099",
    "Easy",
    "12 / 40",
    "Game  Help",
    "1",
    "23",
    "Score 315",
    "?",
)


@dataclass(frozen=True)
class Scene:
    pixels: Image
    board: Window


def position(rng: Generator, width: int, height: int, *, lost: bool = False) -> list[str]:
    """A game some way in, with some of the mines beside its open cells flagged."""
    mines = (rng.random((height, width)) < rng.uniform(0.08, 0.22)).astype(np.uint8)
    numbers = around(mines)
    clicked = np.zeros_like(mines)
    for _ in range(rng.integers(1, 4)):
        centre = (int(rng.integers(width)), int(rng.integers(height)))
        cv2.circle(clicked, centre, int(rng.uniform(0, 0.7) ** 1.3 * max(width, height)), (1,), cv2.FILLED)
    clicked &= (1 - mines) & (rng.random(mines.shape) < rng.uniform(0.6, 1.2))
    _, areas = cv2.connectedComponents((numbers == 0).astype(np.uint8))
    flooded = np.isin(areas, areas[clicked > 0]) & (areas > 0)
    opened = (clicked > 0) | (around(flooded) > 0)
    cells = np.where(opened, np.array(list(".123456789"))[numbers], "#")
    if lost:
        cells[mines > 0] = "*"
    flagged = mines & (around(opened) > 0) & (rng.random(mines.shape) < rng.uniform(-0.3, 1.2))
    cells[flagged > 0] = "F"
    return ["".join(row) for row in cells]


def _plain(size: Array | tuple[int, ...], fill: Array) -> Image:
    return canvas(size[0], size[1], tuple(fill.tolist()))


def _box(page: Image, corner: Array, size: Array, fill: Array, thickness: int = cv2.FILLED) -> None:
    cv2.rectangle(
        page, corner.astype(int).tolist(), (corner + size - 1).astype(int).tolist(), fill.tolist(), thickness
    )


def _panel(page: Image, corner: Array, size: Array, fill: Array, rim: int, light: float) -> None:
    _box(page, corner - rim, size + 2 * rim, np.clip(fill - light, 0, 255))
    _box(page, corner - rim, size + rim, np.clip(fill + light, 0, 255))
    _box(page, corner, size, fill)


def _clutter(rng: Generator, page: Image, skin: Skin, side: int, ground: Array) -> None:
    """Words, buttons, bars, icons, pictures and other grids."""
    extent = np.array(page.shape[1::-1])
    for _ in range(rng.integers(0, 2 + min(40, extent.prod() // side**2 // 12))):
        at, what = rng.uniform(-side, extent), rng.random()
        size = side * rng.uniform(0.6, (5, 2))
        fill = skin.covered if rng.random() < 0.25 else colour(rng)
        if what < 0.3:
            _panel(page, at, size, fill, int(rng.integers(0, 1 + side // 7)), rng.uniform(-70, 70))
        if what < 0.65:
            origin = (at + np.array([0.2, 0.8]) * side).astype(int).tolist()
            ink = apart(rng, fill if what < 0.3 else ground, 60).tolist()
            scale, font = side * rng.uniform(0.014, 0.035), int(rng.integers(5))
            cv2.putText(
                page, WORDS[rng.integers(len(WORDS))], origin, font, scale, ink, 1 + side // 24, cv2.LINE_AA
            )
        elif what < 0.75:
            cv2.circle(
                page, at.astype(int).tolist(), int(size[1] / 2), fill.tolist(), int(rng.choice([-1, 2]))
            )
        elif what < 0.85:
            _box(page, at * (0, 1), np.array([extent[0], size[1] * rng.choice([0.05, 1])]), fill)
        elif what < 0.92:
            step = (
                side
                * rng.choice([rng.uniform(0.4, 0.75), rng.uniform(1.4, 2.5)])
                * np.array([rng.uniform(1, 2), 1])
            )
            for cell in np.ndindex(3, 5):
                _box(page, at + step * cell, step + 1, fill, 1)
        elif (patch := page[max(int(at[1]), 0) :, max(int(at[0]), 0) :][: 4 * side, : int(size[0])]).size:
            noise = rng.integers(0, 256, (*rng.integers(2, 12, 2), 3), np.uint8)
            patch[:] = cv2.resize(noise, patch.shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _texture(rng: Generator, page: Image) -> None:
    """Blotches of every size, as in a photo or a wallpaper."""
    height, width = page.shape[:2]
    for grain in rng.choice([3, 6, 12, 30, 90], 2):
        shape = (int(height / grain / rng.uniform(1, 3)) + 2, width // grain + 2, rng.choice([1, 3]))
        noise = cv2.resize(rng.integers(0, 256, shape, np.uint8), (width, height))
        share = rng.uniform(0, 0.7) ** 2
        cv2.addWeighted(
            page,
            1 - share,
            cv2.cvtColor(noise, cv2.COLOR_GRAY2BGR) if noise.ndim == 2 else noise,
            share,
            0,
            page,
        )


def decoy(rng: Generator, cells: int, side: int) -> Image:
    """No board, but much that repeats at this pitch: text, a maze of arrows, rules, scribbles or a photo."""
    ground = colour(rng)
    page = _plain((cells * side,) * 2, ground)
    what, ink = rng.integers(5), apart(rng, ground, 60).tolist()
    width = max(1, round(side * rng.uniform(0.2, 0.65) ** 2))
    if what == 0 or rng.random() < 0.3:
        _texture(rng, page)
    if what == 1:
        scale = side * rng.uniform(0.012, 0.03)
        for line in range(cells):
            words = " ".join(rng.choice(WORDS, rng.integers(1, 8)))
            cv2.putText(page, words, (int(rng.integers(side)), line * side), 0, scale, ink, 1, cv2.LINE_AA)
    elif what == 2:
        ways, motley = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]), rng.random() < 0.5
        for _ in range(rng.integers(5, 50)):
            turns = ways[rng.integers(4, size=3)] * rng.integers(1, 5, (3, 1))
            path = ((rng.integers(cells, size=2) + turns.cumsum(axis=0) + 0.5) * side).astype(np.int32)
            ink = rng.integers(0, 256, 3).tolist() if motley else ink
            cv2.polylines(page, [path], False, ink, width)
            tip = 0.4 / np.abs(turns[-1]).sum()
            cv2.arrowedLine(page, path[-2].tolist(), path[-1].tolist(), ink, width, tipLength=tip)
    elif what == 3:
        for _ in range(rng.integers(0, 8)):
            cv2.polylines(
                page, [rng.integers(0, len(page), (3, 2), np.int32)], False, ink, width, cv2.LINE_AA
            )
    elif what == 4:
        for line in range(cells):
            page[line * side : line * side + width] = ink
        page = page if rng.random() < 0.6 else cv2.transpose(page)
    return _capture(rng, page, side)[0]


def _frame(
    rng: Generator, page: Image, skin: Skin, side: int, corner: Array, size: Array, ground: Array
) -> None:
    u = rng.uniform
    fill = (
        skin.covered
        if skin.family == "bevel" and rng.random() < 0.7
        else (ground, colour(rng))[rng.integers(2)]
    )
    border = int(side * u(0.1, 0.9))
    if rng.random() < (0.7 if skin.family == "bevel" else 0.25):
        head = np.array([0, int(side * u(1.5, 3)) + border])
        _panel(page, corner - border - head, size + 2 * border + head, fill, side // 8, u(0, 70))
        _panel(page, corner - head, np.array([size[0], head[1] - border]), fill, side // 8, -u(20, 70))
        for along in (0.2 * side, size[0] - 2.8 * side):
            at = corner - head + (along, 0.2 * side)
            _box(page, at, side * np.array([2.6, 1.3]), np.zeros(3))
            origin = (at + np.array([0.1, 1.1]) * side).astype(int).tolist()
            cv2.putText(page, f"{rng.integers(200):03}", origin, 0, side / 26, (0, 0, 255), 2)
        face = corner - head + (size[0] / 2 - 0.6 * side, 0.2 * side)
        _panel(page, face, np.full(2, 1.2 * side), fill, side // 8, 60)
        cv2.circle(page, (face + 0.6 * side).astype(int).tolist(), side // 2, (0, 230, 250), cv2.FILLED)
        _panel(page, corner, size, fill, int(side * u(0.05, 0.22)), -u(30, 70))
        return
    _box(page, corner - border // 2, size + border // 2 * 2, ground)
    if rng.random() < 0.35:
        bar = np.array([0, int(side * u(1, 3))])
        _box(page, corner - bar, np.array([size[0], bar[1]]), apart(rng, skin.covered, 30))
        origin = (corner + np.array([u(0, size[0] / 2), -0.3 * bar[1]])).astype(int).tolist()
        cv2.putText(page, WORDS[rng.integers(len(WORDS))], origin, 0, side / 36, colour(rng).tolist(), 2)
    elif rng.random() < 0.5:
        _panel(page, corner, size, skin.gap, int(side * u(0.03, 0.4)), float(rng.choice([0, -u(0, 60)])))


def _coordinates(page: Image, board: Window, ink: Array) -> None:
    for axis in (0, 1):
        for line in range(board.size[axis]):
            x, y = board.lattice.pixels(np.roll((line, -1), axis))
            text(page, str(line + 1), (x, y), int(board.pitch[0] / 2), tuple(ink.tolist()))


def _field(rng: Generator, skin: Skin, rows: list[str]) -> Image:
    index = np.array([[SYMBOLS.index(symbol) for symbol in row] for row in rows])
    side = skin.tiles.shape[2]
    parity = np.indices(index.shape).sum(axis=0) % 2
    field = skin.tiles[parity, index].transpose(0, 2, 1, 3, 4).reshape(len(rows) * side, -1, 3)
    raised: Array = np.isin(index, [SYMBOLS.index(symbol) for symbol in "#F?HX"]).astype(np.uint8)
    raised = cv2.resize(raised, None, fx=side, fy=side, interpolation=cv2.INTER_NEAREST)
    rim = max(1, round(side * rng.uniform(0.04, 0.12)))
    kernel = np.ones((2 * rim + 1, 2 * rim + 1), np.uint8)
    if skin.family == "chequer" and rng.random() < 0.7:
        cv2.copyTo(
            _plain(field.shape[1::-1], skin.covered * 0.8),
            cv2.dilate(raised, kernel) - raised,
            field,
        )
    elif skin.family == "blob":
        inner: Array = cv2.erode(raised, kernel, borderValue=(0,))
        inner = (cv2.blur(inner * 255, (2 * rim + 1, 2 * rim + 1)) > 150).astype(np.uint8)
        cv2.copyTo(_plain(field.shape[1::-1], skin.gap), raised & (1 - inner), field)
    elif skin.family == "gloss" or rng.random() < 0.06:
        cast = cv2.blur(np.roll(raised, (rim, rim), (0, 1)) * int(rng.uniform(20, 90)), (2 * rim, 2 * rim))
        field = cv2.subtract(field, cv2.cvtColor(cast * (1 - raised), cv2.COLOR_GRAY2BGR))
    if rng.random() < (0.8 if skin.family == "gloss" else 0.1):
        glow: Array = np.clip(rng.uniform(0, 70, (2, 2, 1)) + rng.normal(0, 12, (2, 2, 3)), 0, 255).astype(
            np.uint8
        )
        glow = cv2.resize(glow, field.shape[1::-1])
        change = cv2.add if rng.random() < 0.5 and skin.covered.mean() < 170 else cv2.subtract
        change(field, glow, field, raised if rng.random() < 0.5 else None)
    return np.asarray(field)


def _capture(rng: Generator, page: Image, side: int) -> tuple[Image, Array]:
    """Rescaled, blurred and compressed, each at times; with the scale."""
    extent, least = np.array(page.shape[1::-1]), rng.choice([9, 12, 14])
    if rng.random() < 0.4:
        scale = rng.uniform(max(0.4, least / side), 1.4) * np.array(
            [1, rng.choice([1, 1, 1, rng.uniform(0.88, 1.14)])]
        )
        method = int(rng.choice([cv2.INTER_LINEAR, cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_NEAREST]))
        page = cv2.resize(page, (extent * scale).astype(int).tolist(), interpolation=method)
    if rng.random() < 0.15:
        page = cv2.GaussianBlur(page, (0, 0), rng.uniform(0.02, 0.045) * side)
    if rng.random() < 0.4:
        data = cv2.imencode(".jpg", page, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 95))])[1]
        page = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return page, page.shape[1::-1] / extent


def screenshot(
    rng: Generator,
    rows: list[str],
    side: int,
    *,
    fonts: tuple[Path, ...] = (),
    family: str | None = None,
    margin: float = 5,
) -> Scene:
    """`rows` hold SYMBOLS; `side` is the cell's size before the capture, `margin` the most cells around."""
    skin = random_skin(rng, side, fonts, family)
    field = _field(rng, skin, rows)
    size, cells = np.array(field.shape[1::-1]), np.array([len(rows[0]), len(rows)])
    margins = side * rng.uniform(0.3, 1, (2, 2)) * margin
    margins *= rng.choice([1, 0.12, 0.04, 0], 2 if rng.random() < 0.6 else (2, 2), p=(0.76, 0.08, 0.08, 0.08))
    corner, after = margins.astype(int)
    ground = colour(rng)
    if skin.family == "blob" or rng.random() < 0.4:
        ground = skin.gap
    elif rng.random() < 0.2:
        ground = skin.covered if skin.family in ("bevel", "gaps") else shade(skin.opened, 12)
    page = _plain(corner + size + after, ground)
    if skin.family != "blob" and rng.random() < 0.1:
        _texture(rng, page)
    if rng.random() < 0.75:
        _clutter(rng, page, skin, side, ground)
    _frame(rng, page, skin, side, corner, size, ground)
    if rng.random() < 0.04:
        _coordinates(page, Window(corner, np.full(2, side), cells), apart(rng, ground, 60))
    page[corner[1] : corner[1] + size[1], corner[0] : corner[0] + size[0]] = field
    if rng.random() < 0.1:
        pointer = (
            np.array([(0, 0), (0, 16), (4, 13), (7, 19), (9, 18), (7, 12), (11, 12)])
            * side
            / rng.uniform(22, 45)
        )
        outline = [(pointer + corner + rng.uniform(0, size)).astype(np.int32)]
        level = 255 * int(rng.integers(2))
        cv2.fillPoly(page, outline, (level,) * 3, cv2.LINE_AA)
        cv2.polylines(page, outline, True, (255 - level,) * 3, 1, cv2.LINE_AA)
    page, scale = _capture(rng, page, side)
    if rng.random() < 0.6:  # a window on a desktop, or an app with room to spare
        pads = (margins > side) * int(margin * side)
        (left, top), (right, bottom) = pads.tolist()
        desktop = ground if rng.random() < 0.6 else colour(rng)
        page = cv2.copyMakeBorder(page, top, bottom, left, right, cv2.BORDER_CONSTANT, value=desktop.tolist())
        corner = corner + pads[0] / scale
    return Scene(page, Window(corner * scale, side * scale, cells))


def dialog(rng: Generator, scene: Scene) -> tuple[Array, Array]:
    """Paint a message box over part of the board; returns its corner and size."""
    pitch = scene.board.pitch
    corner = scene.board.corner + pitch * rng.uniform(-1, scene.board.size - 2)
    size, fill = pitch * rng.uniform((3, 2), (9, 5)), colour(rng)
    _panel(scene.pixels, corner, size, fill, 1, rng.uniform(0, 80))
    origin = (corner + pitch * (0.4, 1.2)).astype(int).tolist()
    cv2.putText(
        scene.pixels, "You win", origin, 0, pitch[0] / 55, apart(rng, fill, 70).tolist(), 1, cv2.LINE_AA
    )
    return corner, size
