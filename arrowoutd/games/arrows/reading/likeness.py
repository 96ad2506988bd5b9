"""Compares cells with others of the same picture. A game draws all its arrows alike, whatever the skin."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np

from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.paths import Path
from arrowoutd.schema import Cell, Point
from arrowoutd.vision.picture import Array, Image

SIZE, MIDDLE, CORE = 20, 12, 8
PLAY = 1
"""How many of those pixels a cell may lie off the lattice."""
MOST_KNOWN = 32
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
    shifts = np.lib.stride_tricks.sliding_window_view(
        _edges(cells, asked, size + 2 * play, slant), (size, size), (1, 2)
    )
    products = _unit(shifts) @ _unit(all_ways(_edges(cells, known, size))).T
    return np.asarray(1 - products.reshape(len(asked), -1, 8, len(known)).max(axis=1))


def unlikeness_of_heads(cells: Cells, asked: Sequence[Point], known: list[Cell], play: int = PLAY) -> Array:
    """As `unlikeness`, but the middles alone may match: a hinted arrow has a ring around it."""
    whole, middle, core = (unlikeness(cells, asked, known, play, size) for size in (SIZE, MIDDLE, CORE))
    # So few pixels match by chance, too, so they must match far better.
    return np.asarray(np.min([whole, middle, 0.02 + 3 * core], axis=0))


def least_unlikeness(cells: Cells, asked: Sequence[Point], known: list[Cell], play: int = PLAY) -> Array:
    """For each asked cell, to the likest known one, in any of the eight directions."""
    both = [unlikeness(cells, asked, known, play, slant=slant) for slant in (False, True)]
    return np.asarray(np.min(both, axis=(0, 2, 3)))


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


def _unit(patches: Array) -> Array:
    rows = patches.reshape(-1, patches.shape[-1] ** 2)
    rows = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(rows / np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1)[:, None])
