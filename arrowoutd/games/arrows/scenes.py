"""The board under the numbers: the screenshot itself, or a schematic of a typed board."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2
from typing import Protocol

import cv2
import numpy as np

from arrowoutd.games.arrows.board import Board, Grid, Solution
from arrowoutd.games.arrows.layout import Layout, View
from arrowoutd.vision import draw as pen
from arrowoutd.vision.picture import Array, Image, Picture

_LATER_OPACITY = 0.36


@dataclass(frozen=True)
class Panel:
    """Where to paint the arrows from `first` up to `stop` in full, earlier ones gone and later ones faint."""

    image: Image
    view: View
    first: int
    stop: int


class Scene(Protocol):
    layout: Layout
    paper: pen.Colour

    def paint(self, panels: Sequence[Panel]) -> None:
        """Their views have one scale."""


def scene_of(board: Board, solution: Solution, picture: Picture | None) -> Scene:
    if picture and board.grid:
        return Screenshot(Layout(board, solution, to_scale=True), picture, board.grid)
    return Schematic(Layout(board, solution, to_scale=False))


class Screenshot:
    def __init__(self, layout: Layout, picture: Picture, grid: Grid) -> None:
        self.layout, self.picture = layout, picture
        self.origin, self.pitch = np.array(grid.origin), np.array(grid.pitch)
        # Neither a snake nor a rounded tile reaches the corners of its cells.
        corners = self.origin + (np.vstack([layout.cells, [0, 0]]) + 0.5) * self.pitch
        x, y = np.clip(corners.round().astype(int), 0, [picture.width - 1, picture.height - 1]).T
        blue, green, red = np.median(picture.pixels[y, x], axis=0).astype(int).tolist()
        self.paper: pen.Colour = (blue, green, red)

    def crop(self, view: View) -> Image:
        halvings = max(0, int(log2(self.pitch.min() / view.cell) + 0.3))
        step = self.pitch / view.cell / 2**halvings
        x, y = (self.origin + view.corner * self.pitch + 0.5) / 2**halvings - 0.5
        return cv2.warpAffine(
            self.picture.halved(halvings),
            np.array([[step[0], 0, x], [0, step[1], y]]),
            (view.width, view.height),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderValue=self.paper,
        )

    def paint(self, panels: Sequence[Panel]) -> None:
        """Panels mostly overlap, so the area of them all is resampled and faded once."""
        corner, cell = np.min([panel.view.corner for panel in panels], axis=0), panels[0].view.cell
        places = np.array([(panel.view.corner - corner) * cell for panel in panels]).round().astype(int)
        sizes = np.array([(panel.view.width, panel.view.height) for panel in panels])
        width, height = (places + sizes).max(axis=0).tolist()
        if width * height > sizes.prod(axis=1).sum():
            for panel in panels:
                self.paint([panel])
            return
        whole, layout = View(corner, cell, width, height), self.layout
        full = self.crop(whole)
        if panels[0].stop - panels[0].first == len(layout.arrows):
            panels[0].image[:] = full
            return
        paper = pen.canvas(width, height, self.paper)
        faint = cv2.addWeighted(full, _LATER_OPACITY, paper, 1 - _LATER_OPACITY, 0)
        cells = _CellMap(whole, layout)
        for panel, (left, top) in zip(panels, places.tolist(), strict=True):
            area = slice(top, top + panel.view.height), slice(left, left + panel.view.width)
            gone, later = cells.gone_and_later(panel.first, panel.stop)
            panel.image[:] = faint[area]
            for source, chosen in ((full, ~gone & ~later), (paper, gone)):
                cv2.copyTo(source[area], cells.pixels(chosen, area), panel.image)


class _CellMap:
    """Which arrow lies in each cell of a view, and which cell in each pixel."""

    def __init__(self, view: View, layout: Layout) -> None:
        corner = np.floor(view.corner).astype(int) - 2
        columns, rows = np.ceil(view.far_corner).astype(int) + 2 - corner
        shown, self._walls = np.flatnonzero(view.shows(layout.cells)), len(layout.arrows)
        x, y = (layout.cells[shown] - corner).T
        self._owners = np.full((rows, columns), -1)
        self._owners[y, x] = np.searchsorted(layout.starts, shown, side="right") - 1
        self._column, self._row = (
            (view.corner[axis] - corner[axis] + 0.5 + np.arange(length) / view.cell).astype(int)
            for axis, length in enumerate((view.width, view.height))
        )

    def gone_and_later(self, first: int, stop: int) -> tuple[Array, Array]:
        """The cells of the arrows before and after a run, with those beside them, where heads reach."""
        owners, around = self._owners, np.ones((3, 3), np.uint8)
        gone, later = (
            cv2.dilate(((owners >= start) & (owners < end)).view(np.uint8), around) > 0
            for start, end in ((0, first), (stop, self._walls))
        )
        return gone & (owners < first), later & ((owners < first) | (owners >= stop))

    def pixels(self, chosen: Array, area: tuple[slice, slice]) -> Array:
        rows, columns = area
        return np.asarray(chosen.view(np.uint8).take(self._column[columns], 1).take(self._row[rows], 0))


class Schematic:
    paper: pen.Colour = (250, 252, 252)
    _FAINT: pen.Colour = (196, 190, 186)

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def paint(self, panels: Sequence[Panel]) -> None:
        for panel in panels:
            self._paint(panel.image, panel.view, panel.first, panel.stop)

    def _paint(self, image: Image, view: View, first: int, stop: int) -> None:
        layout = self.layout
        image[:] = pen.canvas(view.width, view.height, self.paper)
        self._rule(image, view)
        for centre in view.pixels(layout.walls[view.shows(layout.walls)]):
            start, end = np.round([centre - 0.46 * view.cell, centre + 0.46 * view.cell]).astype(int).tolist()
            cv2.rectangle(image, start, end, pen.GREY, cv2.FILLED)
        owners = np.searchsorted(layout.starts, np.flatnonzero(view.shows(layout.cells)), side="right") - 1
        shown = np.unique(owners[(owners >= first) & (owners < len(layout.arrows))])
        self._arrows(image, view, shown[shown >= stop], self._FAINT)
        self._arrows(image, view, shown[shown < stop], pen.INK)

    def _rule(self, image: Image, view: View) -> None:
        if view.cell < 8:
            return
        low = np.maximum(self.layout.low, np.floor(view.corner) - 0.5)
        high = np.minimum(self.layout.high, np.ceil(view.far_corner) + 0.5)
        lines = [[(x, low[1]), (x, high[1])] for x in np.arange(low[0], high[0] + 1)]
        lines += [[(low[0], y), (high[0], y)] for y in np.arange(low[1], high[1] + 1)]
        cv2.polylines(image, list(view.pixels(np.array(lines)).astype(np.int32)), False, (234, 232, 230))

    def _arrows(self, image: Image, view: View, indices: Array, colour: pen.Colour) -> None:
        layout = self.layout
        head = layout.heads[indices]
        ahead = layout.steps[indices] / np.linalg.norm(layout.steps[indices], axis=1, keepdims=True)
        aside = ahead[:, ::-1] * (0.27, -0.27)
        tips = np.stack([head + 0.45 * ahead, head + aside, head - aside], axis=1)
        lines = []
        for index, stub in zip(indices.tolist(), np.stack([head, head - 0.36 * ahead], axis=1), strict=True):
            path = layout.span(index, index + 1)
            pieces = [path] if len(path) > 1 else [stub]
            if layout.arrows[index].cut_off and len(path) > 1:
                pieces = np.split(path, 1 + np.flatnonzero(np.abs(np.diff(path, axis=0)).max(axis=1) > 1))
            lines += [view.pixels(piece).round().astype(np.int32) for piece in pieces]
        cv2.polylines(image, lines, False, colour, max(1, round(0.15 * view.cell)), cv2.LINE_AA)
        cv2.fillPoly(image, list(view.pixels(tips).round().astype(np.int32)), colour, cv2.LINE_AA)
