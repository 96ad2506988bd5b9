"""The ground beside the board, at a fixed scale, and the checks on what was read there."""

import math

import cv2
import numpy as np

from arrowoutd.games.blocks.blobs import PITCH, THINNEST, Blob, edge_strength, rim_of
from arrowoutd.games.blocks.grid import Grid
from arrowoutd.games.blocks.pieces import Piece, as_grid
from arrowoutd.vision.measure import percentile, square, strongest
from arrowoutd.vision.picture import Array, Image, Picture

_ONE_COLOUR, _BAR_STEP = 30, 10
"""Levels of 255."""


class Strip:
    """The ground on one side of the board. A strip beside it is transposed, so a tray is always a row."""

    def __init__(self, picture: Picture, area: Grid, board: Grid, upright: bool) -> None:
        left, top = max(0, -area.left / area.pitch_x), max(0, -area.top / area.pitch_y)
        columns = max(0.1, min(area.columns, (picture.width - area.left) / area.pitch_x) - left)
        rows = max(0.1, min(area.rows, (picture.height - area.top) / area.pitch_y) - top)
        self.area = area.part(left, top, math.ceil(columns), math.ceil(rows))
        self.upright = upright
        image = self.area.sample(picture, PITCH)[: round(rows * PITCH), : round(columns * PITCH)]
        x = (board.left - self.area.left) / area.pitch_x * PITCH
        y = (board.top - self.area.top) / area.pitch_y * PITCH
        self.image: Image = cv2.transpose(image) if upright else image
        start, self.board_at = (y, x) if upright else (x, y)
        self.span = start, start + board.rows * PITCH
        self.strength, self.smooth = edge_strength(self.image), cv2.blur(self.image, (5, 5))

    def reaches_board(self, blob: Blob) -> bool:
        return self.span[0] < blob.right and blob.left < self.span[1]

    def faces_board(self, blob: Blob) -> bool:
        return self.span[0] < (blob.left + blob.right) / 2 < self.span[1]

    def is_walled_off(self, blob: Blob) -> bool:
        """Whether a line right across the strip, such as a window's edge, parts it from the board's end."""
        start, end = round(self.span[0]), round(self.span[1])
        between = slice(end, blob.left + 2) if blob.left > start else slice(blob.right - 2, max(0, start))
        return bool(((self.strength[:, between] > _BAR_STEP).mean(axis=0) > 0.9).any())

    def _cells(self, blob: Blob, piece: Piece) -> tuple[Array, Array, Array]:
        """For the piece's cells and those round them: whether each is a block, its colour and its x."""
        filled = np.pad(as_grid(piece), 1)
        rows, columns = np.indices(filled.shape, np.float32) - 0.5
        ys = blob.top + rows * blob.mask.shape[0] / len(piece)
        xs = blob.left + columns * blob.mask.shape[1] / len(piece[0])
        return filled, cv2.remap(self.smooth, xs, ys, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE), xs

    def is_mottled(self, blob: Blob, piece: Piece) -> bool:
        filled, colours, _ = self._cells(blob, piece)
        return bool(np.ptp(colours[filled], axis=0).max() > _ONE_COLOUR)

    def meets_a_bar(self, blob: Blob) -> bool:
        """Whether a line as long as the board runs along its far side, as the edge of an advert does."""
        beyond = blob.top > self.board_at
        top = blob.bottom - 3 if beyond else blob.top - THINNEST
        band = self.image[max(0, top) : top + THINNEST + 3, max(0, round(self.span[0])) : round(self.span[1])]
        steps = strongest(cv2.absdiff(band[2:], band[:-2])) > _BAR_STEP
        return bool(steps.mean(axis=1).max() > 0.9)

    def goes_on(self, blob: Blob, piece: Piece, row: list[Blob]) -> bool:
        """Whether a cell next to the piece has its colour: a block whose edges were too faint to find."""
        filled, colours, xs = self._cells(blob, piece)
        free = ~filled
        for other in row:
            if other is not blob:
                free &= (xs < other.left - 3) | (xs > other.right + 3)
        ground = np.median(colours[free], axis=0)
        beside = colours[free & (cv2.dilate(filled.astype(np.uint8), square(3)) > 0)].astype(np.float32)
        from_piece = strongest(beside[:, None] - colours[filled]).min(axis=1)
        return bool((strongest(beside - ground) > 1.5 * from_piece + 8).any())

    def trace(self, row: list[Blob]) -> Blob | None:
        """A mark between the pieces that were read, such as a piece too faint to be found would leave."""
        middle, reach = round(np.mean([blob.top + blob.bottom for blob in row]) / 2), round(0.8 * PITCH)
        top, left = max(0, middle - reach), max(0, round(self.span[0]))
        window = slice(top, middle + reach), slice(left, round(self.span[1]))
        marks: Array = _level_edges(self.image[window]) | _patches(self.smooth[window])
        for blob in row:
            # Past its shadow, a bold piece is ringed by the ripples of compression.
            halo = THINNEST * (2 if self.strength[blob.window].max() > 80 else 1)
            start, end = (
                (blob.left - left - halo, blob.top - top - halo),
                (blob.right - left + halo, blob.bottom - top + halo),
            )
            cv2.rectangle(marks, start, end, 0, cv2.FILLED)
        x, y, width, height = cv2.boundingRect(
            cv2.morphologyEx(marks, cv2.MORPH_OPEN, np.ones((1, THINNEST)))
        )
        return Blob(left + x, top + y, marks[y : y + height, x : x + width]) if width else None

    def ground(self, blob: Blob) -> Array:
        """The colour that a blob stands on."""
        around = self.smooth[max(0, blob.top - 6) : blob.bottom + 7, max(0, blob.left - 6) : blob.right + 7]
        return np.asarray(np.median(rim_of(around), axis=0))

    def clearance(self, blob: Blob) -> int:
        height, width = self.strength.shape
        return int(min(blob.left, blob.top, width - blob.right, height - blob.bottom))

    def grid(self, blob: Blob, columns: int, rows: int) -> Grid:
        corners = np.array([(blob.left, blob.top), (blob.right - 1, blob.bottom - 1)]) / PITCH
        start, end = (
            self.area.point(*corner) for corner in (corners[:, ::-1] if self.upright else corners).tolist()
        )
        return Grid(*start, (end[0] - start[0]) / columns, (end[1] - start[1]) / rows, columns, rows)


class Panel(Strip):
    """The ground beside the board, not transposed, for a row that runs away from it through a known piece."""

    def __init__(self, picture: Picture, area: Grid, board: Grid, piece: Grid) -> None:
        super().__init__(picture, area, board, upright=False)
        self.board_at = (piece.point(0, piece.rows / 2)[1] - self.area.top) / area.pitch_y * PITCH
        # The row may be anywhere but on the board's frame.
        self.span = PITCH / 2, self.image.shape[1] - PITCH / 2


def _level_edges(band: Image) -> Array:
    """Where the ground changes from row to row by more than its grain, joined across a piece's gaps."""
    even = cv2.blur(band, (5, 1))
    steps = np.pad(strongest(cv2.absdiff(even[2:], even[:-2])), ((1, 1), (0, 0)))
    # The streaks of wood are too sparse to raise the usual step, but nearly every column crosses one.
    streaks = min(1.5 * percentile(steps.max(axis=0), 15), _ONE_COLOUR)
    edges = (steps > max(3, 5 * percentile(steps[::2, ::4], 65), streaks)).astype(np.uint8)
    return cv2.morphologyEx(edges, cv2.MORPH_CLOSE, square(5))


def _patches(band: Image) -> Array:
    """Islands of another colour. What crosses the whole band, or lies at its ends, is part of the ground."""
    departure = strongest(band - np.median(band[::4, ::4], axis=(0, 1)).astype(np.float32))
    other = (departure > max(6, 4 * np.median(departure[::4, ::4]))).astype(np.uint8)
    _, labels = cv2.connectedComponents(cv2.morphologyEx(other, cv2.MORPH_OPEN, square(THINNEST)))
    ground = {0, *labels[:, 0], *labels[:, -1], *np.intersect1d(labels[0], labels[-1])}
    return np.isin(labels, list(ground), invert=True).astype(np.uint8)
