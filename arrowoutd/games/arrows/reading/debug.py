"""The debug image: what was read and doubted, and beneath it the board's area and the ink mask."""

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP
from arrowoutd.games.arrows.reading.doubt import Doubt
from arrowoutd.games.arrows.reading.extent import Extent
from arrowoutd.games.arrows.reading.ink import Ink
from arrowoutd.vision import draw
from arrowoutd.vision.picture import Array, Image, Picture

LEGEND = "Blue: read. Ring: doubted. Purple cross: no arrow. Green cross: wall. Grey line: out of sight."


def paint_reading(extent: Extent, ink: Ink, doubts: list[Doubt]) -> Image:
    board = _board(extent, doubts)
    width, pitch = board.shape[1], extent.cells.lattice.pitch
    area = extent.cells.lattice.pixels(np.reshape(extent.box, (2, 2)) - 0.5)
    panels = [_located(extent.cells.picture, area), cv2.cvtColor(ink.mask, cv2.COLOR_GRAY2BGR)]
    least = min((path.confidence for path in extent.paths), default=0)
    heading = (
        f"{sum(path.headed for path in extent.paths)} arrows, pitch {pitch[0]:.1f} x {pitch[1]:.1f} px, "
        f"least confidence {least:.3f}" + (f", cut off: {' '.join(extent.cut)}" if extent.cut else "")
    )
    return np.vstack([
        draw.banner("\n".join([heading, *dict.fromkeys(doubt.code for doubt in doubts)]), width),
        board,
        draw.banner(f"{LEGEND}\nBelow: the board's area, and the ink mask.", width),
        np.hstack([_fitted(panel, width // 2) for panel in panels]),
    ])  # fmt: skip


def paint_unread(picture: Picture, message: str) -> Image:
    return np.vstack(
        [draw.banner(message, draw.PHONE_WIDTH), _fitted(picture.within(2000)[0], draw.PHONE_WIDTH)]
    )


def _board(extent: Extent, doubts: list[Doubt]) -> Image:
    cells = extent.cells
    spots = np.any([doubt.spots for doubt in doubts], axis=0) if doubts else np.zeros_like(extent.hidden)
    left, top, columns, rows = cv2.boundingRect((extent.taken | spots).astype(np.uint8))
    left, top, columns, rows = left - 2, top - 2, columns + 4, rows + 4
    size = 2 * max(7, min(draw.PHONE_WIDTH // columns, 2 * draw.PHONE_WIDTH // rows) // 2)
    image = cells.lattice.from_cell(left, top).resample(cells.picture, columns, rows, size, ch.BEYOND_PICTURE)
    image = cv2.convertScaleAbs(image, alpha=0.55, beta=100)
    line = max(1, size // 12)

    def at(places: Array | list[tuple[int, int]]) -> Array:
        return np.asarray((np.asarray(places) - (left, top) + 0.5) * size, np.int32)

    for dx, dy in np.ndindex(line + 1, line + 1):
        image[size // 2 + dy - line // 2 :: size, size // 2 + dx - line // 2 :: size] = draw.INK
    cv2.polylines(image, [at(path.cells) for path in extent.paths], False, draw.BLUE, line + 1)
    for path in extent.paths:
        if path.headed:
            head, step = (
                np.array(path.cells[0]),
                np.array(STEP[path.direction]) / np.hypot(*STEP[path.direction]),
            )
            side = 0.2 * step[::-1] * (1, -1)
            cv2.fillConvexPoly(image, at(head + np.array([0.42 * step, side, -side])), draw.BLUE)
    for kind, colour in ((ch.FOREIGN, draw.PURPLE), (ch.WALL, draw.GREEN)):
        for x, y in at(np.argwhere(cells.kinds[..., kind] > 0.5)[:, ::-1]).tolist():
            cv2.drawMarker(image, (x, y), colour, cv2.MARKER_TILTED_CROSS, size // 2, line + 1)
    if extent.cut:
        x, y, width, height = cv2.boundingRect((~extent.hidden).astype(np.uint8))
        first, last = (at([(x, y), (x + width, y + height)]) - size // 2).tolist()
        cv2.rectangle(image, first, last, draw.GREY, line + 1)
    for x, y in at(np.argwhere(spots)[:, ::-1]).tolist():
        cv2.circle(image, (x, y), max(12, size * 2 // 3), draw.RED, line + 2)
    margin = max(0, draw.PHONE_WIDTH - image.shape[1]) // 2
    return cv2.copyMakeBorder(image, 0, 0, margin, margin, cv2.BORDER_CONSTANT, value=draw.INK)


def _located(picture: Picture, area: Array) -> Image:
    thumbnail, scale = picture.within(800)
    first, last = (area / scale).astype(int).tolist()
    return np.asarray(cv2.rectangle(thumbnail.copy(), first, last, draw.GREEN, 3))


def _fitted(image: Image, side: int) -> Image:
    scale = side / max(image.shape[:2])
    height, width = (max(1, round(length * scale)) for length in image.shape[:2])
    square, left, top = draw.canvas(side, side, draw.INK), (side - width) // 2, (side - height) // 2
    square[top : top + height, left : left + width] = cv2.resize(image, (width, height))
    return square
