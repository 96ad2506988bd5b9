"""Reads the tray: the nearest row of pieces on any side of the board."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, permutations

import cv2
import numpy as np

from arrowoutd.games.blocks.blobs import PITCH, THINNEST, Blob, find_blobs
from arrowoutd.games.blocks.board import TRAY_SLOTS, Area
from arrowoutd.games.blocks.grid import Grid
from arrowoutd.games.blocks.pieces import LONGEST_SIDE, SHAPE_OF, Piece, as_grid, as_rows
from arrowoutd.games.blocks.shapes import Fit, fits
from arrowoutd.games.blocks.strip import Panel, Strip
from arrowoutd.vision.measure import percentile
from arrowoutd.vision.picture import Array, Picture

_DEPTH, _OVERHANG = 9, 3
"""Cells of the board's size to search: away from the board, and past each of its ends."""
_CLEARANCE = PITCH // 6
_LEFT_OUT = "a piece lies outside it"
_CLEAR_REPEAT, _REPEAT_MARGIN = 0.35, 0.2


@dataclass(frozen=True)
class TrayPiece:
    piece: Piece
    grid: Grid
    ground: Array
    """The colour that it stands on."""
    plain: bool
    """It is plainly made of several like blocks."""

    @property
    def bent(self) -> bool:
        return self.piece in SHAPE_OF and "." in "".join(self.piece)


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
    def cell(self) -> float:
        """The size of the plain pieces' blocks, in the picture's pixels."""
        return max((found.grid.pitch_x for found in self.pieces if found.plain), default=0)

    @property
    def shapes(self) -> tuple[Piece, ...]:
        return tuple(found.piece for found in self.pieces)

    @property
    def rank(self) -> tuple[int, bool, int]:
        return self.evidence, self.doubt is None, len(self.pieces)


def tray_below(picture: Picture, board: Grid) -> Tray:
    area = board.part(-_OVERHANG, board.rows, board.rows + 2 * _OVERHANG, _DEPTH)
    return replace(_read(Strip(picture, area, board, upright=False)), below=True)


def find_tray(picture: Picture, board: Grid, below: Tray) -> Tray:
    """Most trays lie below the board, so the other sides are searched only if that one proves little."""
    if below.evidence > 1 or any(found.plain and found.bent for found in below.pieces):
        return below
    size, length = board.rows, board.rows + 2 * _OVERHANG
    places = (
        (board.part(size, -_OVERHANG, _DEPTH, length), True),
        (board.part(-_DEPTH, -_OVERHANG, _DEPTH, length), True),
        (board.part(-_OVERHANG, -_DEPTH, length, _DEPTH), False),
    )
    best = below
    for area, upright in places:
        tray = _read(Strip(picture, area, board, upright))
        if upright and (tray.evidence == 1 or (len(tray.pieces) == 1 and not tray.doubt)):
            tray = _row_or_column(picture, board, tray)
        # An icon can pass for one bar or square. But smaller pieces may be a preview of the next tray.
        if tray.evidence > 1 and tray.cell > 1.2 * below.cell:
            return tray
        if not below.evidence:
            best = max(best, tray, key=lambda found: found.rank)
    return best


def _row_or_column(picture: Picture, board: Grid, column: Tray) -> Tray:
    """A lone piece beside the board may belong to a row that runs away from it."""
    piece = max(column.pieces, key=lambda found: found.plain).grid
    length = board.rows + 2 * _OVERHANG
    area = board.part(board.rows if piece.left > board.left else -length, -_OVERHANG, length, length)
    row = _read(Panel(picture, area, board, piece))
    shows_more = row.evidence > 1 or len(row.pieces) > len(column.pieces) or row.doubt == _LEFT_OUT
    return row if shows_more else column


def _read(strip: Strip) -> Tray:
    """Faint edges find faint pieces, but on a patterned ground only the bold ones stand apart."""
    grain = percentile(strip.strength[::3, ::3], 45)
    clean: list[Tray] = []
    best = Tray()
    for threshold in max(4, 3 * grain) * np.array([1, 1.7, 3, 5.5]):
        edges = cv2.threshold(strip.strength, threshold, 1, cv2.THRESH_BINARY)[1]
        tray = _nearest_row(strip, find_blobs(strip.image, edges))
        best = max(best, tray, key=lambda found: found.rank)
        # A clean reading does not count if another has plainly seen more pieces.
        clean = [
            found
            for found in (*clean, tray)
            if not found.doubt and len(found.pieces) >= max(1, best.evidence)
        ]
        if (
            tray.evidence
            and clean
            and clean[-1] is tray
            and tray.shapes in [found.shapes for found in clean[:-1]]
        ):
            return tray
    if len({found.shapes for found in clean}) > 1:
        return replace(best, doubt="its faint and its bold edges show different pieces")
    return max(clean, key=lambda found: found.rank, default=best)


def _nearest_row(strip: Strip, blobs: list[Blob]) -> Tray:
    blobs = [blob for blob in blobs if min(blob.mask.shape) >= THINNEST]
    inside = [blob for blob in blobs if strip.clearance(blob) or (blob.top and strip.faces_board(blob))]
    options = {blob: found for blob in inside if (found := fits(blob, strip.strength))}
    plain = {blob: found[0] for blob, found in options.items() if _is_plain(found)}
    plain = {blob: fit for blob, fit in plain.items() if not _is_next_door(blob, plain, strip)}
    seeds = [blob for blob in plain or options if strip.faces_board(blob)] or list(plain)
    if not seeds:
        return Tray()
    seed = min(seeds, key=lambda blob: abs((blob.top + blob.bottom) / 2 - strip.board_at))
    level = _level_with(seed, blobs, plain, strip)
    row = sorted((blob for blob in level if blob in options), key=lambda blob: blob.left)
    agreed = zip(row, _agreed([options[blob] for blob in row]), strict=True)
    chosen = {blob: fit for blob, fit in agreed if fit}
    pieces = []
    for blob, fit in chosen.items():
        piece = as_rows(as_grid(fit.piece).T) if strip.upright else fit.piece
        pieces.append(
            TrayPiece(piece, strip.grid(blob, len(piece[0]), len(piece)), strip.ground(blob), blob in plain)
        )
    doubts = _doubts(strip, level, chosen, plain)
    if isinstance(strip, Panel):
        doubts = chain(doubts, _panel_doubts(chosen, plain, options))
    for reason, about in doubts:
        if about:
            return Tray(pieces, reason, [strip.grid(blob, 1, 1).area for blob in about])
    return Tray(pieces)


def _is_next_door(blob: Blob, plain: dict[Blob, Fit], strip: Strip) -> bool:
    """Lettering in the next window can repeat like a bar, though hardly at the size of our blocks."""
    ours = [b for b in plain if strip.faces_board(b) and b.top < blob.bottom and b.bottom > blob.top]
    alike = any(abs(plain[blob].cell / plain[b].cell - 1) < 0.1 for b in ours)
    return bool(ours) and not alike and strip.is_walled_off(blob)


def _level_with(seed: Blob, blobs: list[Blob], plain: dict[Blob, Fit], strip: Strip) -> list[Blob]:
    beside = [seed, *(blob for blob in plain if blob.top < seed.bottom and blob.bottom > seed.top)]
    top, bottom = min(blob.top for blob in beside), max(blob.bottom for blob in beside)
    level = [blob for blob in blobs if blob.top < bottom and blob.bottom > top]
    sure = [blob for blob in level if blob in plain]
    for pieces in (sure, [blob for blob in sure if strip.faces_board(blob)]):
        # Whatever else is level with a full tray is a button, a label or another window.
        if len(pieces) == TRAY_SLOTS:
            return pieces
    return [blob for blob in level if blob in plain or strip.reaches_board(blob)]


def _doubts(
    strip: Strip, level: list[Blob], chosen: dict[Blob, Fit], plain: dict[Blob, Fit]
) -> Iterator[tuple[str, list[Blob]]]:
    """Each reason for doubt, with the blobs it holds for."""
    row = list(chosen)
    yield f"{len(row)} pieces were found, and a tray holds at most {TRAY_SLOTS}", row[TRAY_SLOTS:]
    # A piece that ends near the picture's edge may have been cut at a gap between its blocks.
    yield "a piece may be cut off by the picture's edge", [b for b in row if strip.clearance(b) <= _CLEARANCE]
    yield "something in it fits no piece, or fits several", [b for b in level if b not in chosen]
    yield "a piece goes on beyond its outline", [b for b in row if strip.goes_on(b, chosen[b].piece, row)]
    short = [blob for blob in row if len(chosen[blob].piece) < LONGEST_SIDE]
    yield "a bar may hide the end of a piece", [b for b in short if strip.meets_a_bar(b)]
    # A narrow slot with one block in it has the outline of a bar.
    unusual = [blob for blob in row if chosen[blob].piece not in SHAPE_OF or blob not in plain]
    yield "something may lie over a piece", [b for b in unusual if strip.is_mottled(b, chosen[b].piece)]
    sure = [blob for blob in row if blob in plain]
    # Some games shrink a long piece to fit its slot, but none enlarges it.
    enlarged = [
        a
        for a, b in permutations(sure, 2)
        if plain[a].length >= plain[b].length and plain[a].cell > 1.2 * plain[b].cell
    ]
    yield "the pieces' blocks differ in size", enlarged
    if len(row) < TRAY_SLOTS:
        cell = chosen[row[0]].cell
        yield (
            _LEFT_OUT,
            [b for b in plain if b not in chosen and abs(plain[b].cell / cell - 1) < 0.1],
        )
    if len(sure) < TRAY_SLOTS and (trace := strip.trace(row)):
        yield "the ground between the pieces is not blank", [trace]


def _panel_doubts(
    chosen: dict[Blob, Fit], plain: dict[Blob, Fit], options: dict[Blob, list[Fit]]
) -> Iterator[tuple[str, list[Blob]]]:
    """A panel may also show smaller previews, or wrap a single block onto another line."""
    sure = [blob for blob in chosen if blob in plain]
    cell = max((chosen[blob].cell for blob in sure or chosen), default=0)
    yield "the pieces' blocks differ in size", [blob for blob in sure if plain[blob].cell < 0.85 * cell]
    if len(chosen) < TRAY_SLOTS:
        dots = [
            b for b in options for fit in options[b] if fit.is_dot and fit.smallest <= cell <= fit.largest
        ]
        yield _LEFT_OUT, [blob for blob in dots if blob not in chosen]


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
    if not readings:
        return [None] * len(row)
    return [found[0] if len(set(found)) == 1 else None for found in zip(*readings, strict=True)]
