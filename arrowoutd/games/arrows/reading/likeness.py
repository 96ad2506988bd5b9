"""Compares cells with others of the same picture. A game draws all its arrows alike, whatever the skin."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.paths import Path
from arrowoutd.schema import Cell, Point
from arrowoutd.vision.cores import side_by_side
from arrowoutd.vision.picture import Array, Image

SIZE, MIDDLE, CORE = 20, 12, 8
PLAY = 1
"""How many of those pixels a cell may lie off the lattice."""
MOST_KNOWN = 32
WINDOWS_AT_ONCE = 500
"""So many stay in the processor's cache."""
TURNED = np.array([[(sign * d - 2 * turns) % 8 for d in range(8)] for sign in (1, -1) for turns in range(4)])
"""What each of the eight turns and mirrorings makes of each direction."""


def spread[T](known: list[T], most: int = MOST_KNOWN) -> list[T]:
    """No more than are worth comparing with, from all over the list."""
    return known[:: 1 + (len(known) - 1) // most or 1]


def all_ways(patches: Array) -> Array:
    """Turned and mirrored, in the order of TURNED."""
    sides = (patches, patches[:, :, ::-1])
    return np.stack([np.rot90(side, turns, (1, 2)) for side in sides for turns in range(4)])


def unlikeness(
    cells: Cells,
    asked: Sequence[Point],
    known: list[Cell],
    play: int = PLAY,
    size: int = SIZE,
    slant: bool = False,
) -> Array:
    """From 0 for twins to about 1, for each asked cell, each turn or mirroring, and each known cell.

    A `size` below SIZE compares only the cells' middles. With `slant`, the asked are turned by 45 degrees.
    """
    return _compared(_edges(cells, asked, size + 2 * play, slant), _edges(cells, known, size))


def unlikeness_of_heads(cells: Cells, asked: Sequence[Point], known: list[Cell], play: int = PLAY) -> Array:
    """As `unlikeness`, but the middles alone may match: a hinted arrow has a ring around it."""
    both = (_edges(cells, asked, SIZE + 2 * play), _edges(cells, known, SIZE))
    whole, middle, core = (
        _compared(*(_trimmed(edges, size) for edges in both)) for size in (SIZE, MIDDLE, CORE)
    )
    # So few pixels match by chance, too, so they must match far better.
    return np.asarray(np.min([whole, middle, 0.02 + 3 * core], axis=0))


def least_unlikeness(cells: Cells, asked: Sequence[Point], known: list[Cell], play: int = PLAY) -> Array:
    """For each asked cell, to the likest known one, in any of the eight directions."""
    both = np.concatenate([_edges(cells, asked, SIZE + 2 * play, slant) for slant in (False, True)])
    return np.asarray(_compared(both, _edges(cells, known, SIZE)).reshape(2, len(asked), -1).min(axis=(0, 2)))


def by_sort(paths: list[Path], most: int = MOST_KNOWN) -> list[Path]:
    """Some headed paths of every sort: the rare sorts are the ones that get misread."""
    sorts: dict[int, list[Path]] = defaultdict(list)
    for path in paths:
        if path.headed:
            sorts[path.sort].append(path)
    return [path for sort in sorts.values() for path in spread(sort, most)]


def _edges(cells: Cells, places: Sequence[Point], side: int, slant: bool = False) -> Array:
    """Outlines, as these are the same in every colour."""
    view = _slanted if slant else Cells.close_up
    strip = np.concatenate([view(cells, place, SIZE, side + 4) for place in places])
    blue, green, red = cv2.split(cv2.morphologyEx(strip, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    strength = np.sqrt(cv2.max(cv2.max(blue, green), red), dtype=np.float32)
    return np.asarray(cv2.GaussianBlur(strength, (3, 3), 0).reshape(-1, side + 4, side + 4)[:, 2:-2, 2:-2])


def _slanted(cells: Cells, place: Point, pitch: int, side: int) -> Image:
    turn = cv2.getRotationMatrix2D((side - 0.5, side - 0.5), 45, 1)
    turn = np.subtract(turn, (0, 0, side / 2))
    return np.asarray(cv2.warpAffine(cells.close_up(place, pitch, 2 * side), turn, (side, side)))


def _trimmed(edges: Array, size: int) -> Array:
    """Less the rim by which that size falls short of SIZE."""
    kept = slice((SIZE - size) // 2, (size - SIZE) // 2 or None)
    return edges[:, kept, kept]


def _compared(asked: Array, known: Array) -> Array:
    """One less the best correlation at any place in the asked, for each way of each known."""
    size = known.shape[1]
    known = known - known.mean(axis=(1, 2), keepdims=True)
    known /= np.sqrt(np.square(known).sum(axis=(1, 2), keepdims=True) + 1)
    models = all_ways(known).reshape(-1, size * size)

    def best(some: Array) -> Array:
        windows = sliding_window_view(some, (size, size), (1, 2)).reshape(-1, size * size)
        # The models' means are 0, so those of the windows matter only to their lengths.
        sums = windows @ np.ones(size * size, np.float32)
        lengths = np.sqrt(np.vecdot(windows, windows) - sums**2 / size**2 + 1)
        correlations = windows @ models.T / lengths[:, None]
        return np.asarray(correlations.reshape(len(some), -1, 8, len(known)).max(axis=1))

    step = max(1, WINDOWS_AT_ONCE // (asked.shape[1] - size + 1) ** 2)
    batches = np.split(asked, range(step, len(asked), step))
    return np.asarray(1 - np.concatenate(side_by_side(best, batches)))
