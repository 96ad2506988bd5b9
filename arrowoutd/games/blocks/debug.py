"""The debug picture: the lattice, what each cell and piece was read as, and what was doubted."""

import cv2
import numpy as np

from arrowoutd.games.blocks.board import Area
from arrowoutd.games.blocks.cells import Verdicts
from arrowoutd.games.blocks.grid import Grid
from arrowoutd.games.blocks.pieces import cells_of
from arrowoutd.games.blocks.tray import Tray
from arrowoutd.vision import draw
from arrowoutd.vision.picture import Image, Picture

_KEY = "Green: block. Red: doubted. A number: the percentage of the cell that looks empty."


def paint(picture: Picture, board: Grid, verdicts: Verdicts | None, tray: Tray) -> Image:
    thumbnail, scale = picture.within(1500)
    image = thumbnail.copy()

    def frame(area: Area, colour: draw.Colour, thickness: int) -> None:
        left, top, right, bottom = (round(value / scale) for value in area)
        cv2.rectangle(image, (left, top), (right, bottom), colour, thickness)

    def mark(grid: Grid, x: int, y: int, words: str, colour: draw.Colour) -> None:
        across, down = grid.point(x + 0.5, y + 0.5)
        draw.badge(
            image, words, (across / scale, down / scale), 0.27 * grid.pitch_x / scale, colour, draw.WHITE
        )

    for index, (y, x) in enumerate(np.ndindex(board.rows, board.columns)):
        frame(board.part(x, y, 1, 1).area, draw.SKY, 1)
        if verdicts is None:
            continue
        share = f"{100 * verdicts.bare[index]:.0f}"
        if verdicts.doubtful[index]:
            mark(board, x, y, share, draw.RED)
        elif verdicts.filled[index]:
            mark(board, x, y, "", draw.GREEN)
        elif verdicts.bare[index] < 1:
            mark(board, x, y, share, draw.INK)
    for found in tray.pieces:
        frame(found.grid.area, draw.SKY, 1)
        for x, y in cells_of(found.piece):
            mark(found.grid, x, y, "", draw.GREEN)
    for area in tray.doubted:
        frame(area, draw.RED, 3)
    return np.vstack([image, draw.banner(_KEY, image.shape[1])])
