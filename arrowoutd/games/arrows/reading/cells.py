"""Runs the cell network over a picture on a lattice."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, pairwise
from pathlib import Path

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP, Side
from arrowoutd.schema import Cell, Point
from arrowoutd.vision.cores import side_by_side
from arrowoutd.vision.lattice import Lattice
from arrowoutd.vision.net import infer, softmax
from arrowoutd.vision.picture import Array, Image, Picture

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in cells; the last two are exclusive."""
PROBE = 10
VIEWS = 4
CONTEXT = 3
"""How many cells away the network still looks."""
MOST_DRIFT = 0.09
"""A lattice that is off by more of a pitch than this, anywhere on the board, is corrected."""
STRIP_CELLS, LEAST_STRIP = 4000, 9
"""An area goes through the network in strips, to share it among cores and to bound the memory."""

_BLANK = np.full(ch.CELL_CHANNELS, -12, np.float32)
_BLANK[[ch.EMPTY, ch.OFFSET.start, ch.OFFSET.start + 1]] = 0


@dataclass(frozen=True)
class Cells:
    picture: Picture
    lattice: Lattice
    logits: Array
    """Rows x columns x the network's channels."""

    @cached_property
    def kinds(self) -> Array:
        return softmax(self.logits[..., ch.KIND])

    @property
    def arrow(self) -> Array:
        return self.kinds[..., ch.ARROW]

    @property
    def foreign(self) -> Array:
        return self.kinds[..., ch.FOREIGN]

    @cached_property
    def unexplained(self) -> Array:
        """The cells that are neither empty nor walls."""
        return np.asarray(self.kinds[..., [ch.EMPTY, ch.WALL]].sum(axis=2) < 0.5)

    @cached_property
    def depths(self) -> Array:
        """How many pitches each cell's centre lies inside the picture."""
        places = self.lattice.pixels(np.indices(self.arrow.shape)[::-1].transpose(1, 2, 0)) + 0.5
        size = np.array([self.picture.width, self.picture.height])
        return np.asarray((np.minimum(places, size - places) / self.lattice.pitch).min(axis=2))

    def pixels(self, box: Box) -> Image:
        return _resampled(self.picture, self.lattice, box)

    def tiles(self, box: Box) -> Array:
        """Rows x columns x a cell's picture."""
        rows, size = box[3] - box[1], ch.CELL_PIXELS
        return self.pixels(box).reshape(rows, size, -1, size, 3).swapaxes(1, 2)

    def line_facing_down(self, box: Box, side: Side, beyond: int) -> Image:
        """The line of cells so far beyond the box, turned so that this side is at the bottom."""
        left, top, right, bottom = box
        x, y = np.where(
            np.array(STEP[side]) > 0, (right - 1 + beyond, bottom - 1 + beyond), (left - beyond, top - beyond)
        ).tolist()
        image = (
            self.pixels((left, y, right, y + 1))
            if side in "NS"
            else self.pixels((x, top, x + 1, bottom)).swapaxes(0, 1)
        )
        return image[:: sum(STEP[side])]

    def close_up(self, cell: Point, pitch: int, side: int) -> Image:
        return close_up(self.picture, self.lattice.from_cell(*cell), pitch, side)

    def colours(self, cells: Array) -> Array:
        """The picture's colour at the centres of some cells."""
        last = (self.picture.width - 1, self.picture.height - 1)
        x, y = np.clip(self.lattice.pixels(cells).round().astype(int), 0, last).T
        return np.asarray(self.picture.pixels[y, x], np.float32)

    def contrast(self, cells: list[Cell]) -> float:
        """The median range of levels within those cells."""
        crops = np.array([self.pixels((x, y, x + 1, y + 1)) for x, y in cells])
        planes = crops.reshape(len(cells), -1, 3).swapaxes(1, 2).copy()  # numpy is slow across short rows
        return float(np.median(np.ptp(planes, axis=2).max(axis=1)))

    def relabelled(self, cells: list[Cell], kind: int) -> Cells:
        """With those cells surely of that kind."""
        if not cells:
            return self
        logits, (x, y) = self.logits.copy(), np.array(cells).T
        logits[y, x] = _BLANK
        logits[y, x, ch.EMPTY], logits[y, x, kind] = -12, 0
        return replace(self, logits=logits)

    def nearest(self, places: Array) -> tuple[Array, Array]:
        """The columns and rows of the cells nearest to some pixels."""
        last = np.array(self.logits.shape[1::-1]) - 1
        x, y = np.clip(self.lattice.cells(places).round().astype(int), 0, last).T
        return x, y

    def better_lattice(self, among: Array | int = 1) -> tuple[Lattice, float]:
        """The lattice that the network's offsets point to, and its greatest move, in pitches."""
        cells = np.argwhere(self.arrow * among > 0.9)[:, ::-1]
        if not len(cells):
            return self.lattice, 0
        offsets = self.logits[cells[:, 1], cells[:, 0], ch.OFFSET]
        places = self.lattice.pixels(cells)
        # A line shows where it lies only across itself.
        north, east, south, west = self.logits[cells[:, 1], cells[:, 0], ch.LINKS].T > 0
        upright, level = north | south, east | west
        weights = np.where(np.column_stack([level & ~upright, upright & ~level]), 0.03, 1)
        shifted = self.lattice.from_cell(*np.average(offsets, 0, weights))
        refitted = self.lattice.refitted(cells, self.lattice.pixels(cells + offsets), weights)
        # A few cells would give a worse pitch than the one at hand, unless that is plainly off.
        stretch = np.abs(shifted.pixels(cells) - refitted.pixels(cells)).max() / shifted.mean_pitch
        lattice = shifted if len(cells) < 30 and stretch < 0.06 else refitted
        return lattice, float(np.abs(lattice.cells(places) - cells).max())

    def with_second_looks(self, wanted: Array) -> Cells:
        """The marked cells read again, as the mean of four turned and mirrored views."""
        logits = self.logits.copy()
        surroundings = cv2.dilate(wanted.astype(np.uint8), np.ones((2 * CONTEXT + 1,) * 2, np.uint8))
        views = _read_boxes(self.picture, self.lattice, _boxes(surroundings), wanted.shape, VIEWS)[wanted]
        # An arrow's cell has a head or a link. What has neither is at most a neighbour's long tip.
        support = np.maximum(views[:, ch.LINKS].max(axis=1), views[:, ch.HEAD])
        views[:, ch.ARROW] += np.minimum(support + 1, 0)
        logits[wanted] = views
        return replace(self, logits=logits)


def close_up(picture: Picture, lattice: Lattice, pitch: int, side: int) -> Image:
    """A square around the lattice's origin, scaled to that pitch."""
    window = Lattice(lattice.origin, (lattice.pitch[0] * side / pitch, lattice.pitch[1] * side / pitch))
    return window.resample(picture, 1, 1, side, ch.BEYOND_PICTURE)


def probe(picture: Picture, lattice: Lattice, centre: Point) -> Cells:
    """A small window, enough to tell a true lattice from a false one."""
    window = lattice.from_cell(*(lattice.cells(centre) - (PROBE - 1) / 2).round())
    return read_window(picture, window, PROBE, PROBE)


def read_window(picture: Picture, lattice: Lattice, columns: int, rows: int) -> Cells:
    return Cells(picture, lattice, _read_boxes(picture, lattice, [(0, 0, columns, rows)], (rows, columns)))


def read_cells(picture: Picture, lattice: Lattice) -> Cells:
    """Every cell of the picture and a rim beyond it, so that no island of the board is missed."""
    lattice = lattice.from_cell(*np.floor(lattice.cells((0, 0)) - 0.3))
    columns, rows = (np.ceil(lattice.cells((picture.width, picture.height)) + 0.3) + 1).astype(int).tolist()
    boxes = _boxes(_busy(picture, lattice, columns, rows))
    return Cells(picture, lattice, _read_boxes(picture, lattice, boxes, (rows, columns)))


def _busy(picture: Picture, lattice: Lattice, columns: int, rows: int) -> Array:
    """The cells that hold any mark at all, and their neighbours."""
    times = max(0, int(np.log2(lattice.mean_pitch / 3)))
    marks = cv2.morphologyEx(picture.halved(times), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    marks = cv2.cvtColor(cv2.threshold(marks, 9, 255, cv2.THRESH_BINARY)[1], cv2.COLOR_BGR2GRAY)
    step = np.array(lattice.pitch) / (1 << times)
    first = (np.array(lattice.origin) + 0.5) / (1 << times) - 0.5
    marks = cv2.dilate(marks, np.ones((int(2.6 * step.max()) | 1,) * 2, np.uint8))
    transform = np.array([[step[0], 0, first[0]], [0, step[1], first[1]]])
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(marks, transform, (columns, rows), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _boxes(mask: Array) -> list[Box]:
    """Disjoint boxes around the marked cells: bands of rows, split where whole columns are clear."""

    def runs(marked: Array | np.bool) -> list[list[int]]:
        edges: list[list[int]] = (
            np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2).tolist()
        )
        return edges

    return [
        (left, top, right, bottom)
        for top, bottom in runs(mask.any(axis=1))
        for left, right in runs(mask[top:bottom].any(axis=0))
    ]


def _resampled(picture: Picture, lattice: Lattice, box: Box) -> Image:
    left, top, right, bottom = box
    return lattice.from_cell(left, top).resample(
        picture, right - left, bottom - top, ch.CELL_PIXELS, ch.BEYOND_PICTURE
    )


def _strips(box: Box) -> Iterator[tuple[Box, slice]]:
    """Overlapping parts of the box, each with the rows that are read in it. Any machine gets the same."""
    left, top, right, bottom = box
    count = 2 * math.ceil((right - left) * (bottom - top) / STRIP_CELLS / 2)
    count = max(1, min(count, (bottom - top) // LEAST_STRIP))
    for start, stop in pairwise(np.linspace(top, bottom, count + 1).astype(int).tolist()):
        yield (left, max(start - CONTEXT, top), right, min(stop + CONTEXT, bottom)), slice(start, stop)


def _read_boxes(
    picture: Picture, lattice: Lattice, boxes: list[Box], shape: tuple[int, ...], views: int = 1
) -> Array:
    """The mean logits of so many views. Outside the boxes they are blank."""
    logits = np.tile(_BLANK, (*shape, 1))

    def read(strip: tuple[Box, slice]) -> None:
        (left, top, right, _), rows = strip
        image = _resampled(picture, lattice, strip[0])[None]
        answers = side_by_side(partial(seen_as, ch.CELLS_MODEL, image), range(views))
        logits[rows, left:right] = np.mean(answers, axis=0)[0, rows.start - top : rows.stop - top]

    side_by_side(read, sorted(chain(*map(_strips, boxes)), key=lambda strip: -_area(strip[0])))
    return logits


def _area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])


def seen_as(model: Path, images: Array, view: int) -> Array:
    """A network's answers with the pictures turned by half (bit 0) and transposed (bit 1), turned back."""
    images = np.stack([cv2.flip(image, -1) for image in images]) if view & 1 else images
    images = np.stack([cv2.transpose(image) for image in images]) if view & 2 else images
    logits = infer(model, images).transpose(0, 2, 3, 1)
    if view & 2:
        logits = logits.swapaxes(1, 2)
        logits[..., ch.LINKS] = logits[..., ch.LINKS][..., [3, 2, 1, 0]]
        logits[..., ch.DIRECTION] = logits[..., ch.DIRECTION][..., (6 - np.arange(8)) % 8]
        logits[..., ch.OFFSET] = logits[..., ch.OFFSET][..., [1, 0]]
    if view & 1:
        logits = logits[:, ::-1, ::-1]
        logits[..., ch.LINKS] = np.roll(logits[..., ch.LINKS], 2, axis=3)
        logits[..., ch.DIRECTION] = np.roll(logits[..., ch.DIRECTION], 4, axis=3)
        logits[..., ch.OFFSET] *= -1
    return np.asarray(logits)
