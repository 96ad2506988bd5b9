"""The answer over the player's own board, and the picture of what was read."""

import cv2
import numpy as np

from arrowoutd.games.mines.board import Board, Solution
from arrowoutd.games.mines.tiles import BEYOND, Window, around
from arrowoutd.schema import Cell
from arrowoutd.vision import draw as paint
from arrowoutd.vision.lattice import Lattice
from arrowoutd.vision.picture import Image, Picture

LEAST_CELL, MOST_CELL = 28, 120
"""Pixels: a large board makes a picture to zoom into, not odds too small to read."""
_OPEN, _COVERED = (244, 242, 240), (196, 186, 178)
_NUMBER_INKS = (paint.BLUE, paint.GREEN, paint.RED, paint.PURPLE)


def _cell_size(columns: int, rows: int) -> int:
    return int(
        np.clip(min(paint.PHONE_WIDTH / min(columns, rows), 1560 / max(columns, rows)), LEAST_CELL, MOST_CELL)
    )


def _centre(cell: Cell, size: int) -> tuple[int, int]:
    return cell[0] * size + size // 2, cell[1] * size + size // 2


def _square(
    image: Image, cell: Cell, size: int, inset: int, colour: paint.Colour, line: int = cv2.FILLED
) -> None:
    x, y = cell[0] * size, cell[1] * size
    cv2.rectangle(image, (x + inset, y + inset), (x + size - 1 - inset, y + size - 1 - inset), colour, line)


def _typed(rows: list[str], size: int) -> Image:
    image = paint.canvas(len(rows[0]) * size, len(rows) * size, paint.GREY)
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            _square(image, (x, y), size, 1, _COVERED if tile in "#F" else _OPEN)
            if tile not in "#.":
                ink = _NUMBER_INKS[int(tile) - 1] if tile in "1234" else paint.INK
                paint.text(image, tile, _centre((x, y), size), size * 2 // 3, ink)
    return image


def _frontier(rows: list[str]) -> list[Cell]:
    tiles = np.array([list(row) for row in rows])
    covered = (tiles == "#") | (tiles == "F")
    return [(x, y) for y, x in np.argwhere(covered & (around(~covered) > 0)).tolist()]


def _percent(chance: float) -> str:
    """Never 0 or 100, which would read as certain."""
    return str(min(max(round(100 * chance), 1), 99))


def _mark(image: Image, board: Board, solution: Solution, size: int) -> None:
    """Each kind of mark has a shape of its own as well as a colour."""
    line = max(2, size // 11)

    def stroke(cell: Cell, *points: tuple[float, float]) -> None:
        path = (np.array(points) * size + _centre(cell, size)).astype(np.int32)
        cv2.polylines(image, [path], False, paint.WHITE, line, cv2.LINE_AA)

    for x, y in _frontier(board.rows):
        chance = solution.probability[y][x]
        if chance and chance < 1:
            # On a flag the label sits low, to leave the flag in sight.
            top = 0.55 if board.rows[y][x] == "F" else 0.12
            left, upper = round((x + 0.1) * size), round((y + top) * size)
            right, lower = round((x + 0.9) * size), round((y + (1 if top > 0.5 else 0.88)) * size)
            cv2.rectangle(image, (left, upper), (right, lower), paint.INK, cv2.FILLED)
            words, scale = (_percent(chance) + "%", 0.34) if size >= 60 else (_percent(chance), 0.5)
            paint.text(
                image, words, ((left + right) / 2, (upper + lower) / 2), round(scale * size), paint.WHITE
            )
    for x, y in solution.mines:
        if board.rows[y][x] != "F":
            _square(image, (x, y), size, size // 8, paint.DEEP_RED)
            stroke((x, y), (-0.17, -0.17), (0.17, 0.17))
            stroke((x, y), (0.17, -0.17), (-0.17, 0.17))
    for cell in solution.wrong_flags:
        _square(image, cell, size, 0, paint.ORANGE)
    for cell in solution.safe:
        paint.badge(image, "", _centre(cell, size), 0.45 * size, paint.GREEN, paint.WHITE)
        stroke(cell, (-0.2, 0.02), (-0.06, 0.17), (0.2, -0.15))
    if guess := solution.guess:
        words = _percent(solution.probability[guess[1]][guess[0]] or 0) + "%"
        for colour, width in ((paint.INK, 2 * line), (paint.YELLOW, line)):
            cv2.circle(image, _centre(guess, size), round(0.62 * size), colour, width, cv2.LINE_AA)
        paint.badge(image, words, _centre(guess, size), 0.5 * size, paint.YELLOW, paint.INK)


def _legend(solution: Solution) -> str:
    first = "Yellow ring: the best guess." if solution.guess else "Green tick: safe."
    lines = [f"{first} Red cross: mine.", "On black: the chance of a mine, in per cent."]
    if solution.wrong_flags:
        lines.append("Orange square: your flag is wrong, the cell is safe.")
    if not solution.exact:
        lines.append("The odds are estimates; ticks and crosses are certain.")
    elif solution.total_assumed:
        lines.append(f"The odds assume {solution.total} mines; ticks and crosses don't.")
    return "\n".join(lines)


def _framed(image: Image, above: str, below: str) -> Image:
    spare = max(paint.PHONE_WIDTH - image.shape[1], 0)
    image = cv2.copyMakeBorder(
        image, 0, 0, spare // 2, spare - spare // 2, cv2.BORDER_CONSTANT, value=paint.INK
    )
    width = image.shape[1]
    return np.vstack([paint.banner(above, width), image, *([paint.banner(below, width)] if below else [])])


def draw(board: Board, solution: Solution, picture: Picture | None) -> Image:
    columns, rows = len(board.rows[0]), len(board.rows)
    size = _cell_size(columns, rows)
    if picture and board.grid:
        image = Lattice(board.grid.origin, board.grid.pitch).resample(picture, columns, rows, size, BEYOND)
    else:
        image = _typed(board.rows, size)
    playing = solution.state == "playing"
    if playing:
        _mark(image, board, solution, size)
    return _framed(image, solution.summary().capitalize(), _legend(solution) if playing else "")


def debug_picture(picture: Picture, board: Window, rows: list[str], doubted: list[Cell]) -> Image:
    """The board with a cell of its surroundings, each tile's reading in its corner, and the doubts boxed."""
    width, height = board.size.tolist()
    size = _cell_size(width + 2, height + 2)
    image = board.lattice.from_cell(-1, -1).resample(picture, width + 2, height + 2, size, BEYOND)
    for y, row in enumerate(rows, 1):
        for x, tile in enumerate(row, 1):
            _square(image, (x, y), size, 0, paint.SKY, 1)
            label = round(0.4 * size)
            cv2.rectangle(image, (x * size, y * size, label * 4 // 5, label), paint.INK, cv2.FILLED)
            paint.text(image, tile, (x * size + 0.4 * label, y * size + label / 2), label, paint.WHITE)
    for x, y in doubted:
        _square(image, (x + 1, y + 1), size, 0, paint.DEEP_RED, max(2, size // 10))
    return _framed(
        image, f"Read as {width} x {height}, {board.pitch[0]:.1f} x {board.pitch[1]:.1f} px a cell", ""
    )
