"""The pieces that a blob could be. The tray's cell size is unknown, so its outline alone may fit several."""

from dataclasses import dataclass

import cv2
import numpy as np

from arrowoutd.games.blocks.blobs import PITCH, Blob
from arrowoutd.games.blocks.pieces import LONGEST_SIDE, SHAPE_OF, Piece, as_rows
from arrowoutd.vision.picture import Array

_CELL_SIZES = np.arange(0.24 * PITCH, 1.12 * PITCH, 0.25)
_SLACK = (-0.3, 0.55)
"""Cells by which a blob may be wider than its blocks: a gap between blocks takes away, a shadow adds."""
_MOST_UNUSUAL_BLOCKS = 7
"""The kin deal pieces that Block Blast lacks, such as a cross and a U."""


@dataclass(frozen=True)
class Fit:
    piece: Piece
    smallest: float
    largest: float
    """The cell sizes that the outline allows."""
    cell: float
    repeat: float
    """How well the blob's edges repeat at `cell`, as a correlation; 0 for a single block."""

    @property
    def length(self) -> int:
        return max(len(self.piece), len(self.piece[0]))

    @property
    def is_dot(self) -> bool:
        return self.piece == ("#",)


def fits(blob: Blob, strength: Array) -> list[Fit]:
    """Every piece that has the blob's outline, the best repeating first."""
    extent = np.array(blob.mask.shape) - 0.5
    spans = extent / _CELL_SIZES[:, None]
    counts = np.floor(spans - _SLACK[0])
    slack = spans - counts
    possible = (slack.max(axis=1) < _SLACK[1]) & (np.ptp(slack, axis=1) < 0.25)
    possible &= (counts.min(axis=1) >= 1) & (counts.max(axis=1) <= LONGEST_SIDE)
    found, echoes = [], None
    for rows, columns in set(map(tuple, counts[possible].astype(int).tolist())):
        if (piece := _outline(blob.mask, columns, rows)) is None:
            continue
        sizes = _CELL_SIZES[possible & (counts == (rows, columns)).all(axis=1)]
        if rows == columns == 1:
            found.append(Fit(piece, sizes[0], sizes[-1], extent.mean(), 0.0))
            continue
        echoes = echoes or _echoes(blob, strength, piece)
        axes = [echo for echo, count in zip(echoes, (rows, columns), strict=True) if count > 1]
        repeats = np.mean([np.interp(_CELL_SIZES, np.arange(len(echo)), echo) for echo in axes], axis=0)
        best = int(np.where(np.isin(_CELL_SIZES, sizes), repeats, -1).argmax())
        cell, repeat = _CELL_SIZES[best], repeats[best]
        # What repeats as well at half the distance is made of smaller blocks.
        if repeat < 0.3 or np.interp(cell / 2, _CELL_SIZES, repeats, left=-1) < 0.8 * repeat:
            found.append(Fit(piece, sizes[0], sizes[-1], cell, repeat))
    if any(fit.is_dot for fit in found):
        # Cells this small are believed only if they are seen to repeat.
        found = [fit for fit in found if fit.is_dot or fit.cell > 0.32 * PITCH or fit.repeat > 0.2]
    return sorted(found, key=lambda fit: -fit.repeat)


def _outline(mask: Array, columns: int, rows: int) -> Piece | None:
    fine = cv2.resize(mask.astype(np.float32), (10 * columns, 10 * rows), interpolation=cv2.INTER_LINEAR)
    cells = fine.reshape(rows, 10, columns, 10)
    middles, wholes = cells[:, 3:7, :, 3:7].mean(axis=(1, 3)), cells.mean(axis=(1, 3))
    filled = middles > 0.5
    if np.where(filled, (middles < 0.9) | (wholes < 0.45), (middles > 0.2) | (wholes > 0.55)).any():
        return None
    piece = as_rows(filled)
    spans = filled.any(axis=0).all() and filled.any(axis=1).all()
    joined = cv2.connectedComponents(filled.astype(np.uint8), connectivity=8)[0] == 2
    return piece if piece in SHAPE_OF or (spans and joined and filled.sum() <= _MOST_UNUSUAL_BLOCKS) else None


def _echoes(blob: Blob, strength: Array, piece: Piece) -> list[Array]:
    """For each shift down and each shift across, the correlation of the blob's edges with themselves."""
    edges, mask = (
        cv2.GaussianBlur(np.log(strength[blob.window] + np.float32(4)), (3, 3), 0.7),
        blob.mask.astype(np.float32),
    )
    if len(piece) > 1 and "##" not in "|".join(piece) and len(piece[0]) > 1:
        # A diagonal's blocks lie over each other only when shifted both ways; stack them into a bar instead.
        flip = slice(None, None, 1 if piece[0][0] == "#" else -1)
        return [_diagonal_echo(edges[:, flip], mask[:, flip])] * 2
    return [_echo(edges.T, mask.T), _echo(edges, mask)]


def _echo(edges: Array, mask: Array) -> Array:
    # A line that runs along the shift matches itself at any distance, so each row's mean is taken out.
    means = (edges * mask).sum(axis=1, keepdims=True) / np.maximum(mask.sum(axis=1, keepdims=True), 1)
    detail = (edges - means) * mask
    width = mask.shape[1]
    lags = np.abs(np.arange(width)[:, None] - np.arange(width)).ravel()
    products = np.bincount(lags, (detail.T @ detail).ravel())
    return np.asarray(products / (np.bincount(lags, ((detail**2).T @ mask).ravel()) + 1))


def _diagonal_echo(edges: Array, mask: Array) -> Array:
    side = min(mask.shape)
    rows = np.arange(side)
    columns = (rows + np.arange(side)[:, None]) % side
    return _echo(edges[rows, columns], mask[rows, columns])
