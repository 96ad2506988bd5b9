"""From a place that repeats to the board there: its exact lattice, and where it ends."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import cv2
import numpy as np

from arrowoutd.games.mines.board import MAX_SIDE
from arrowoutd.games.mines.periods import Seed, seeds
from arrowoutd.games.mines.tiles import COVERED, NEIGHBOURS, SIDE, View, Window, around, is_number, look
from arrowoutd.vision.net import sigmoid
from arrowoutd.vision.picture import Array, Image, Picture

PROBE = 7
"""Cells a side of the first look."""
MOST_SEEDS = 3
SMALLEST_PITCH = 7
LEAST_SIDE = 4
MARGIN = 2
"""Cells that must be seen around a board before its end is believed."""
MOST_UNTOUCHED = 900
"""Cells. A larger grid without a number is not worth following to its ends."""
MOST_LOOKS = 7
FLAT = 4
"""Grey levels between neighbouring pixels of a flat area."""
MISFIT = 0.07
"""Of a cell: a lattice that is further off than this anywhere is sampled again."""


@dataclass(frozen=True)
class Found:
    """A view, and the board in it: the cells from `first` up to `end`, as (x, y)."""

    view: View
    first: Array
    end: Array

    @property
    def cells(self) -> tuple[slice, slice]:
        return slice(self.first[1], self.end[1]), slice(self.first[0], self.end[0])

    @property
    def pixels(self) -> Image:
        (left, top), (right, bottom) = self.first * SIDE, self.end * SIDE
        return self.view.pixels[top:bottom, left:right]

    @property
    def board(self) -> Window:
        return self.view.window.part(self.first, self.end)


def probes(picture: Picture) -> Iterator[tuple[Seed, View]]:
    """The seeds at which the network sees tiles of that pitch."""
    for seed in islice((seed for seed in seeds(picture) if seed.pitch.min() >= SMALLEST_PITCH), MOST_SEEDS):
        view = look(picture, Window(seed.centre - seed.pitch * PROBE / 2, seed.pitch, np.full(2, PROBE)))
        if (view.inside > 1).sum() >= 10:
            yield seed, view


def second_look(picture: Picture, probe: View) -> View:
    """A probe again, now on the lattice: only there can its tiles be read."""
    return look(picture, _aligned(probe, sigmoid(probe.inside), stretch=0))


def _aligned(view: View, weights: Array, *, stretch: float) -> Window:
    """The window moved, and its pitch changed by up to `stretch`, as the cells' shifts ask."""
    corner, pitch = view.window.corner.copy(), view.window.pitch.copy()
    for axis in (0, 1):
        lines = (view.shift[..., axis] * weights).sum(axis=axis)
        slopes, places = np.linspace(-stretch, stretch, 121), np.arange(len(lines)) + 0.5
        sums = np.exp(-2j * np.pi * np.outer(slopes, places)) @ lines
        best = np.abs(sums).argmax()
        middle = np.average(places, weights=np.abs(lines) + 1e-9)
        offset = (np.angle(sums[best]) / (2 * np.pi) + slopes[best] * middle + 0.5) % 1 - 0.5
        corner[axis] += (offset - slopes[best] * middle) * pitch[axis]
        pitch[axis] *= 1 + slopes[best]
    return Window(corner, pitch, view.window.size)


def _best_rectangle(worth: Array) -> tuple[Array, Array]:
    """The rectangle with the greatest sum."""
    sums = np.pad(worth.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    strips = sums[None] - sums[:, None]
    gains = (strips - np.minimum.accumulate(strips, axis=2)) * ~np.tri(len(sums), dtype=bool)[..., None]
    top, bottom, right = np.unravel_index(gains.argmax(), gains.shape)
    return np.array([strips[top, bottom, : right + 1].argmin(), top]), np.array([right, bottom])


def _with_flat_areas(view: View) -> View:
    """Far from its edges, an empty page looks like the flat shape into which some skins merge covered cells.

    A flat area is all board if it is so wherever it meets a number, and all page if it hardly ever is.
    """
    steps = cv2.morphologyEx(cv2.cvtColor(view.pixels, cv2.COLOR_BGR2GRAY), cv2.MORPH_GRADIENT, NEIGHBOURS)
    areas: Array = cv2.connectedComponents((steps <= FLAT).astype(np.uint8), connectivity=4)[1]
    areas = areas[SIDE // 2 :: SIDE, SIDE // 2 :: SIDE]
    tiles, inside = view.kinds.argmax(axis=2), view.inside.copy()
    meets = (around(is_number(tiles) & (inside > 0)) > 0) & (areas > 0)

    def count(mask: Array) -> Array:
        return np.asarray(np.bincount(areas[mask], minlength=areas.max() + 1)[areas])

    meetings, on_board = count(meets), meets & (inside > 0)
    board = (meetings >= 3) & (count(on_board & (tiles == COVERED)) >= 0.9 * meetings)
    page = (areas > 0) & (count(on_board) <= 0.2 * meetings) & (count(inside < -2) >= 3)
    inside[board] = np.maximum(inside[board], 3)
    page &= inside < 5  # a blank may have the page's colour and no outline
    inside[page] = np.minimum(inside[page], -3)
    return replace(view, inside=inside)


def find_board(picture: Picture, seed: Seed, probe: View) -> Found | None:
    """Look again, wider or better aligned, until the board is seen whole."""
    lattice = _aligned(probe, sigmoid(probe.inside), stretch=0)
    first = np.maximum(np.floor((seed.first - lattice.corner) / lattice.pitch) - 1, -MAX_SIDE // 2)
    end = np.minimum(np.ceil((seed.end - lattice.corner) / lattice.pitch) + 1, MAX_SIDE // 2)
    for _ in range(MOST_LOOKS):
        least = np.floor(-lattice.corner / lattice.pitch - 0.75)
        most = np.ceil(((picture.width, picture.height) - lattice.corner) / lattice.pitch + 0.75)
        first, end = np.maximum(first, least).astype(int), np.minimum(end, most).astype(int)
        view = _with_flat_areas(look(picture, lattice.part(first, end)))
        found = Found(view, *_best_rectangle(np.clip(view.inside, -3, 3)))
        size = found.end - found.first
        numbers = is_number(view.kinds[found.cells].argmax(axis=2))
        if size.min() < LEAST_SIDE or (size.prod() > MOST_UNTOUCHED and not numbers.any()):
            return None
        weights = np.zeros_like(view.inside)
        weights[found.cells] = sigmoid(view.inside[found.cells])
        better = _aligned(view, weights, stretch=0.03)
        ends = np.array([found.first, found.end])
        misfit = (better.corner + ends * better.pitch - view.window.corner) / view.window.pitch - ends
        open_before = (found.first < MARGIN) & (first > least)
        open_after = (view.window.size - found.end < MARGIN) & (end < most)
        if size.max() > MAX_SIDE or not (
            open_before.any() or open_after.any() or np.abs(misfit).max() > MISFIT
        ):
            return found
        growth = np.clip(size, 8, 24)
        lattice = better
        first = found.first - np.where(open_before & (found.first == 0), growth, MARGIN + 1)
        end = found.end + np.where(open_after & (found.end == view.window.size), growth, MARGIN + 1)
    return None
