"""Reads the tray: the nearest row of pieces on any side of the board."""

import math
from dataclasses import dataclass, field, replace
from itertools import permutations

import cv2
import numpy as np

from arrowoutd.games.blocks.blobs import (
    PITCH,
    THINNEST,
    Blob,
    edge_strength,
    find_blobs,
    level_edges,
    patches,
    square,
)
from arrowoutd.games.blocks.board import TRAY_SLOTS, Area
from arrowoutd.games.blocks.grid import Grid, strongest
from arrowoutd.games.blocks.pieces import Piece, as_grid
from arrowoutd.games.blocks.shapes import Fit, fits
from arrowoutd.vision.picture import Array, Picture

_DEPTH, _OVERHANG = 9, 3
"""Cells of the board's size to search: away from the board, and past each of its ends."""
_CLEARANCE = PITCH // 6
_CLEAR_REPEAT, _REPEAT_MARGIN = 0.35, 0.2


@dataclass(frozen=True)
class TrayPiece:
    piece: Piece
    grid: Grid
    ground: Array
    """The colour that it stands on."""
    plain: bool
    """It is plainly made of several like blocks."""


@dataclass(frozen=True)
class Tray:
    pieces: list[TrayPiece] = field(default_factory=list)
    doubt: str | None = None
    doubted: list[Area] = field(default_factory=list)
    below: bool = False

    @property
    def evidence(self) -> int:
        return sum(found.plain for found in self.pieces)

    @property
    def shapes(self) -> tuple[Piece, ...]:
        return tuple(found.piece for found in self.pieces)

    @property
    def rank(self) -> tuple[int, bool, int]:
        return self.evidence, self.doubt is None, len(self.pieces)


def find_tray(picture: Picture, board: Grid) -> Tray:
    size, length = board.rows, board.rows + 2 * _OVERHANG
    places = (
        (board.part(-_OVERHANG, size, length, _DEPTH), False),
        (board.part(size, -_OVERHANG, _DEPTH, length), True),
        (board.part(-_DEPTH, -_OVERHANG, _DEPTH, length), True),
        (board.part(-_OVERHANG, -_DEPTH, length, _DEPTH), False),
    )
    best = Tray()
    for area, upright in places:
        tray = replace(_Strip(picture, area, board, upright).read(), below=area is places[0][0])
        if tray.evidence > 1 or (tray.evidence and tray.below):
            return tray
        best = max(best, tray, key=lambda found: found.rank)
    return best


class _Strip:
    """The ground on one side of the board. A strip beside it is transposed, so a tray is always a row."""

    def __init__(self, picture: Picture, area: Grid, board: Grid, upright: bool) -> None:
        left, top = max(0, -area.left / area.pitch_x), max(0, -area.top / area.pitch_y)
        columns = max(0.1, min(area.columns, (picture.width - area.left) / area.pitch_x) - left)
        rows = max(0.1, min(area.rows, (picture.height - area.top) / area.pitch_y) - top)
        self.area, self.upright = area.part(left, top, math.ceil(columns), math.ceil(rows)), upright
        image = self.area.sample(picture, PITCH)[: round(rows * PITCH), : round(columns * PITCH)]
        x, y = (
            (board.left - self.area.left) / area.pitch_x * PITCH,
            (board.top - self.area.top) / area.pitch_y * PITCH,
        )
        self.image, (start, self.board_at) = (cv2.transpose(image), (y, x)) if upright else (image, (x, y))
        self.span = start, start + board.rows * PITCH
        self.strength, self.smooth = edge_strength(self.image), cv2.blur(self.image, (5, 5))

    def read(self) -> Tray:
        """Faint edges find faint pieces, but on a patterned ground only the bold ones stand apart."""
        grain = float(np.percentile(self.strength[::3, ::3], 45))
        trays: list[Tray] = []
        for threshold in max(4, 3 * grain) * np.array([1, 1.7, 3, 5.5]):
            edges = cv2.threshold(self.strength, threshold, 1, cv2.THRESH_BINARY)[1]
            tray = self._nearest_row(find_blobs(self.image, edges))
            if (
                tray.evidence
                and not tray.doubt
                and any(tray.shapes == t.shapes and not t.doubt for t in trays)
            ):
                trays = [t for t in trays if t.doubt]
                trays.append(tray)
                break
            trays.append(tray)
        best = max(trays, key=lambda found: found.rank)
        clean = [
            tray for tray in trays if tray.pieces and not tray.doubt and len(tray.pieces) >= best.evidence
        ]
        if len({tray.shapes for tray in clean}) > 1:
            return replace(best, doubt="its faint and its bold edges show different pieces")
        return max(clean, key=lambda found: found.rank, default=best)

    def _nearest_row(self, blobs: list[Blob]) -> Tray:
        height, width = self.strength.shape
        blobs = [blob for blob in blobs if min(blob.mask.shape) >= THINNEST]
        clearance = {b: min(b.left, b.top, width - b.right, height - b.bottom) for b in blobs}
        whole = [b for b in blobs if clearance[b] or (b.top and self._faces_board(b))]
        options = {blob: found for blob in whole if (found := fits(blob, self.strength))}
        plain = [blob for blob in options if _is_plain(options[blob])]
        seeds = [blob for blob in plain or options if self._faces_board(blob)]
        if not seeds:
            return Tray()
        seed = min(seeds, key=lambda blob: abs((blob.top + blob.bottom) / 2 - self.board_at))
        top, bottom = seed.top, seed.bottom
        for blob in plain:
            if blob.top < seed.bottom and blob.bottom > seed.top:
                top, bottom = min(top, blob.top), max(bottom, blob.bottom)
        level = [
            b for b in blobs if b.top < bottom and b.bottom > top and (b in plain or self._faces_board(b))
        ]
        # Whatever else is level with a full tray is a button, a label or another window.
        sure = [blob for blob in level if blob in plain]
        level = next(
            (some for some in (sure, [*filter(self._faces_board, sure)]) if len(some) == TRAY_SLOTS), level
        )
        row = sorted((blob for blob in level if blob in options), key=lambda blob: blob.left)
        chosen = dict(zip(row, _agreed([options[blob] for blob in row]), strict=True))
        pieces = [self._placed(blob, fit, blob in plain) for blob, fit in chosen.items() if fit]
        tray = Tray(pieces)

        def doubt(reason: str, about: list[Blob]) -> Tray:
            return Tray(pieces, reason, [self._grid(blob, 1, 1).area for blob in about])

        if len(pieces) > TRAY_SLOTS:
            return doubt(f"{len(pieces)} pieces were found, and a tray holds at most {TRAY_SLOTS}", row)
        # A piece that ends near the picture's edge may have been cut at a gap between its blocks.
        if cut := [blob for blob in row if clearance[blob] <= _CLEARANCE]:
            return doubt("a piece lies at the edge of the picture, and may be cut off", cut)
        if strange := [blob for blob in level if not chosen.get(blob)]:
            return doubt("something in the tray fits no piece, or fits several", strange)
        if torn := [blob for blob, fit in chosen.items() if fit and self._goes_on(blob, fit, row)]:
            return doubt("a piece's colour goes on beyond its outline", torn)
        sizes = [
            (max(len(fit.piece), len(fit.piece[0])), fit.cell)
            for b, fit in chosen.items()
            if b in plain and fit
        ]
        # Some games shrink a long piece to fit its slot, but none enlarges it.
        if any(a >= b and a_cell > 1.2 * b_cell for (a, a_cell), (b, b_cell) in permutations(sizes, 2)):
            return doubt("the pieces' blocks differ in size", row)
        if len(pieces) < TRAY_SLOTS:
            cell = options[seed][0].cell
            if elsewhere := [b for b in plain if b not in row and abs(options[b][0].cell / cell - 1) < 0.1]:
                return doubt("a piece lies outside the tray", elsewhere)
        if tray.evidence < TRAY_SLOTS and (trace := self._trace(row)):
            return doubt("the ground between the pieces is not blank", [trace])
        return tray

    def _faces_board(self, blob: Blob) -> bool:
        return self.span[0] < (blob.left + blob.right) / 2 < self.span[1]

    def _goes_on(self, blob: Blob, fit: Fit, row: list[Blob]) -> bool:
        """Whether a cell next to the piece has its colour: a block whose edges were too faint to find."""
        filled = np.pad(as_grid(fit.piece), 1)
        rows, columns = np.indices(filled.shape) - 0.5
        ys = blob.top + rows * blob.mask.shape[0] / len(fit.piece)
        xs = blob.left + columns * blob.mask.shape[1] / len(fit.piece[0])
        colours = cv2.remap(
            self.smooth, np.float32(xs), np.float32(ys), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )
        free = ~filled
        for other in row:
            if other is not blob:
                free &= (xs < other.left - 3) | (xs > other.right + 3)
        ground = np.median(colours[free], axis=0)
        beside = colours[free & (cv2.dilate(filled.astype(np.uint8), square(3)) > 0)].astype(np.float32)
        from_piece = strongest(beside[:, None] - colours[filled]).min(axis=1)
        return bool((strongest(beside - ground) > 1.5 * from_piece + 8).any())

    def _trace(self, row: list[Blob]) -> Blob | None:
        """A mark between the pieces that were read, such as a piece too faint to be found would leave."""
        middle, reach = round(np.mean([blob.top + blob.bottom for blob in row]) / 2), round(0.8 * PITCH)
        top, left = max(0, middle - reach), max(0, round(self.span[0]))
        window = slice(top, middle + reach), slice(left, round(self.span[1]))
        marks = level_edges(self.image[window]) | patches(self.smooth[window])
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

    def _placed(self, blob: Blob, fit: Fit, plain: bool) -> TrayPiece:
        piece = tuple(map("".join, zip(*fit.piece, strict=True))) if self.upright else fit.piece
        around = self.smooth[max(0, blob.top - 6) : blob.bottom + 7, max(0, blob.left - 6) : blob.right + 7]
        ground = np.median(np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]]), axis=0)
        return TrayPiece(piece, self._grid(blob, len(piece[0]), len(piece)), ground, plain)

    def _grid(self, blob: Blob, columns: int, rows: int) -> Grid:
        corners = np.array([(blob.left, blob.top), (blob.right - 1, blob.bottom - 1)]) / PITCH
        start, end = (
            self.area.point(*corner) for corner in (corners[:, ::-1] if self.upright else corners).tolist()
        )
        return Grid(*start, (end[0] - start[0]) / columns, (end[1] - start[1]) / rows, columns, rows)


def _is_plain(options: list[Fit]) -> bool:
    """Whether the blob is one piece beyond doubt, whatever the others are."""
    rival = options[1].repeat if len(options) > 1 else 0
    return options[0].repeat >= max(_CLEAR_REPEAT, rival + _REPEAT_MARGIN)


def _agreed(row: list[list[Fit]]) -> list[Fit | None]:
    """The fit of each blob. Those that could be several pieces take the cell size of the others."""
    known = [options[0].cell for options in row if _is_plain(options)]
    sizes = known or [fit.cell for options in row for fit in options]
    readings = set()
    for size in sizes:
        matches = [
            options[:1]
            if _is_plain(options)
            else [f for f in options if 0.97 * f.smallest <= size <= 1.03 * f.largest]
            for options in row
        ]
        if known or all(matches):
            readings.add(tuple(found[0] if len(found) == 1 else None for found in matches))
    return [fits[0] if len(set(fits)) == 1 else None for fits in zip(*readings, strict=True)] or [None] * len(
        row
    )
