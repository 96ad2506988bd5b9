"""Tells the board from the buttons around it, and finds the sides on which it runs out of sight."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import Side
from arrowoutd.games.arrows.reading.cells import Box, Cells
from arrowoutd.games.arrows.reading.paths import Path, trace_paths
from arrowoutd.vision.picture import Array

TOOLBARS = (0.16, 0.86)
"""The shares of a screen's height above and below which games keep their buttons."""
CLEAR = 2.0
"""The margin above which a path is taken for an arrow when looking for the board."""
_SIDES: dict[Side, tuple[int, int]] = {"N": (1, -1), "E": (0, 1), "S": (1, 1), "W": (0, -1)}


@dataclass(frozen=True)
class Extent:
    cells: Cells
    paths: list[Path]
    cut: list[Side]
    hidden: Array
    """The cells at and past a cut, of which nothing is trusted."""

    @cached_property
    def taken(self) -> Array:
        return mask_of(self.paths, self.hidden.shape)

    @cached_property
    def box(self) -> Box:
        left, top, width, height = cv2.boundingRect(self.taken)
        return left, top, left + width, top + height

    @cached_property
    def clear(self) -> list[Path]:
        return [path for path in self.paths if path.headed and path.margin > CLEAR]


def mask_of(paths: list[Path], shape: tuple[int, ...]) -> Array:
    mask = np.zeros(shape, np.uint8)
    if paths:
        x, y = np.array([cell for path in paths for cell in path.cells]).T
        mask[y, x] = 1
    return mask


def grown(mask: Array, by: int) -> Array:
    return cv2.dilate(mask.astype(np.uint8), np.ones((2 * by + 1,) * 2, np.uint8)) > 0


def find_extent(cells: Cells) -> Extent:
    hidden = np.zeros(cells.arrow.shape, bool)
    whole = Extent(cells, _on_board(cells, trace_paths(cells, hidden)), [], hidden)
    if not whole.paths:
        return whole
    cut, hidden = [], hidden.copy()
    for side, (axis, outward) in _SIDES.items():
        if (first := _first_hidden(whole, axis, outward)) is not None:
            cut.append(side)
            hidden |= np.expand_dims(outward * (np.arange(hidden.shape[1 - axis]) - first) >= 0, axis)
    if not cut:
        return whole
    return Extent(
        cells, [p for p in trace_paths(cells, hidden) if whole.taken[p.cells[0][::-1]]], cut, hidden
    )


def _on_board(cells: Cells, paths: list[Path]) -> list[Path]:
    """The largest group of clear arrows, and every other path that is not plainly part of the screen's furniture."""
    shape = cells.arrow.shape
    clear = [path for path in paths if path.headed and path.margin > CLEAR]
    if not clear:
        return []
    foreign = cells.foreign > 0.5
    crowded, busy_rows = grown(foreign, 1), foreign.any(axis=1)
    _, groups = cv2.connectedComponents(grown(mask_of(clear, shape), 1).astype(np.uint8))
    sizes = np.zeros(groups.max() + 1)
    for path in clear:
        sizes[groups[path.cells[0][::-1]]] += len(path.cells) * (0.1 if _in_toolbar(cells, path) else 1)
    main = groups == sizes.argmax()
    core = [path for path in clear if main[path.cells[0][::-1]]]

    def is_button(path: Path) -> bool:
        x, y = np.array(path.cells).T
        small = len(x) == 1 or len(x) * cells.lattice.mean_pitch < 0.12 * cells.picture.width
        return bool(small and _in_toolbar(cells, path) and busy_rows[y].any())

    in_core = set(map(id, core))
    core += [p for p in clear if id(p) not in in_core and not is_button(p) and not crowded[p.cells[0][::-1]]]
    in_core, near = set(map(id, core)), grown(mask_of(core, shape), 1)
    left, top, width, height = cv2.boundingRect(mask_of(core, shape))

    def belongs(path: Path) -> bool:
        x, y = np.array(path.cells).T
        if ((x >= left) & (x < left + width) & (y >= top) & (y < top + height)).any():
            return True
        sure = cells.arrow[y, x].mean()
        if near[y, x].any():
            return bool(sure > 0.9 or path.headed or not crowded[y, x].all())
        clipped = cells.logits[y, x, ch.CLIPPED].max() > 0
        if is_button(path) or (_in_toolbar(cells, path) and not clipped and not path.headed):
            return False
        return bool(sure > 0.8 and (crowded[y, x].mean() < 0.5 or (path.headed and path.margin > CLEAR)))

    return [path for path in paths if id(path) in in_core or belongs(path)]


def _in_toolbar(cells: Cells, path: Path) -> bool:
    level = (cells.lattice.origin[1] + path.cells[0][1] * cells.lattice.pitch[1]) / cells.picture.height
    return not TOOLBARS[0] < level < TOOLBARS[1]


def _first_hidden(whole: Extent, axis: int, outward: int) -> int | None:
    """The first row or column on that side that can't be trusted, if the board may go on there."""
    cells = whole.cells
    first, last = whole.box[axis], whole.box[axis + 2] - 1
    size, origin, pitch = (
        cells.picture.pixels.shape[1 - axis],
        cells.lattice.origin[axis],
        cells.lattice.pitch[axis],
    )
    margins = ((origin + first * pitch + 0.5) / pitch, (size - 0.5 - origin - last * pitch) / pitch)
    edge, (depth, opposite) = (last, margins[::-1]) if outward > 0 else (first, margins)
    # With lines as the first axis, one piece of code serves all four sides.
    taken, logits = (whole.taken, cells.logits) if axis else (whole.taken.T, cells.logits.swapaxes(0, 1))
    clipped = np.where(taken > 0, logits[..., ch.CLIPPED], -np.inf)
    at_screen_edge = edge + outward * int(np.floor(depth - 0.6) + 1)
    marked = [line for line in (edge - outward, edge) if 0 <= line < len(taken) and clipped[line].max() > 0]
    if marked:
        return at_screen_edge if depth < 1.3 else marked[0]
    if depth > 1.05:
        return None
    # The next line would be off the screen. Had there been one, some body would likely cross to it.
    crossing = float((logits[..., ch.LINKS][..., 1 + axis][taken > 0] > 0).mean())
    unlikely = (1 - crossing) ** int(taken[edge].sum()) < 0.02
    centred = abs(depth - opposite) < 0.3
    return None if depth > 0.25 and (unlikely or centred) else at_screen_edge
