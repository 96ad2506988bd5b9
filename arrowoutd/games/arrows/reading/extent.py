"""Tells the board from the buttons around it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import Side
from arrowoutd.games.arrows.reading.cells import Box, Cells
from arrowoutd.games.arrows.reading.paths import Path, trace_paths
from arrowoutd.vision.picture import Array, Picture

TOOLBARS = (0.16, 0.86)
"""The shares of a screen's height above and below which games keep their buttons."""
UNLIKE = 50
"""The distance between two colours, in levels of 255, past which they are not one ink."""
MOST_OUTLINES = 60
FEW_ARROWS = 8
"""Fewer may fit a false lattice by chance, so the rest of the screen is searched for more."""
CLEAR = 2.0
"""The margin above which a path is taken for an arrow when looking for the board."""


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
    def foreign(self) -> Array:
        return np.asarray((self.cells.foreign > 0.5) & (self.taken == 0) & ~self.hidden)

    @cached_property
    def playfield(self) -> Array:
        """The rows between the toolbars."""
        return ~_toolbar_rows(self.cells)[:, None]

    @cached_property
    def rare_singles(self) -> list[Path]:
        """The one-cell arrows of a board of snakes that has hardly any."""
        singles = [path for path in self.paths if path.headed and len(path.cells) == 1]
        return singles if len(singles) <= 2 and len(self.clear) >= 8 else []

    def within(self, margin: int = 0) -> Array:
        """The trusted cells of the board's box."""
        left, top, right, bottom = self.box
        inside = np.zeros_like(self.hidden)
        inside[max(top - margin, 0) : bottom + margin, max(left - margin, 0) : right + margin] = True
        return np.asarray(inside & ~self.hidden)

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
    """The board as if it were all in sight."""
    hidden = np.zeros(cells.arrow.shape, bool)
    paths = trace_paths(cells, hidden)
    if others := _outlines(cells, paths) + _in_another_style(cells, paths):
        gone = {cell for path in others for cell in path.cells}
        cells, paths = cells.without(list(gone)), [path for path in paths if path.cells[0] not in gone]
    return Extent(cells, _on_board(cells, paths), [], hidden)


def _main_group(cells: Cells, clear: list[Path]) -> Array:
    """The cells in and around the largest group of clear arrows."""
    toolbars = _toolbar_rows(cells)
    _, groups = cv2.connectedComponents(grown(mask_of(clear, cells.arrow.shape), 1).astype(np.uint8))
    sizes = np.zeros(groups.max() + 1)
    for path in clear:
        sizes[groups[path.cells[0][::-1]]] += len(path.cells) * (0.1 if toolbars[path.cells[0][1]] else 1)
    return np.asarray(groups == sizes.argmax())


def _in_another_style(cells: Cells, paths: list[Path]) -> list[Path]:
    """Buttons and bars above or below a full board, which stand among other things and match no arrow."""
    clear = [path for path in paths if path.headed and path.margin > CLEAR]
    if len(clear) < FEW_ARROWS:
        return []
    main = _main_group(cells, clear)
    core = [path for path in clear if main[path.cells[0][::-1]]]
    board_rows = np.count_nonzero(mask_of(core, main.shape), axis=1)
    busy_rows = np.count_nonzero(grown(cells.foreign > 0.5, 1), axis=1)
    one_cell = sum(len(path.cells) > 1 for path in core) <= 1

    def is_other(path: Path) -> bool:
        rows = [y for _, y in path.cells]
        if board_rows[rows].any():
            return False
        unlike = busy_rows[rows].any() and colour_gap(cells, path, core) > UNLIKE
        return bool(unlike or (one_cell and len(path.cells) > 2))

    return [path for path in paths if is_other(path)] if len(core) >= FEW_ARROWS else []


def _outlines(cells: Cells, paths: list[Path]) -> list[Path]:
    """The border of a shaped board may run along the lattice. It has no head, and is far fainter."""
    arrows = [path for path in paths if path.headed and path.margin > CLEAR]
    lines = [path for path in paths if not path.headed] if arrows else []
    lines = [line for line in lines[:MOST_OUTLINES] if _is_no_arrow(cells, line, arrows, UNLIKE / 2)]
    usual = cells.contrast([path.cells[-1] for path in arrows[:20]]) if lines else 0
    return [line for line in lines if cells.contrast(line.cells[:8]) < 0.45 * usual]


def _on_board(cells: Cells, paths: list[Path]) -> list[Path]:
    """The largest group of clear arrows, and every other path that is not plainly part of the interface."""
    shape = cells.arrow.shape
    clear = [path for path in paths if path.headed and path.margin > CLEAR]
    if not clear:
        return []
    foreign, toolbars = cells.foreign > 0.5, _toolbar_rows(cells)
    crowded, busy_rows = grown(foreign, 1), np.count_nonzero(foreign, axis=1)
    main = _main_group(cells, clear)
    neighbourhood = grown(main, 1)
    core = [path for path in clear if main[path.cells[0][::-1]]]

    def is_button(path: Path) -> bool:
        x, y = np.array(path.cells).T
        small = len(x) <= 2 or len(x) * cells.lattice.mean_pitch < 0.12 * cells.picture.width
        if not (small and toolbars[y].all()):
            return False
        # Hearts have a row to themselves under the title, and may look like arrows that point down.
        by_the_title = busy_rows[max(y.min() - 2, 0) : y.max() + 3].any() and not neighbourhood[y, x].any()
        return bool(busy_rows[y].any() or (by_the_title and colour_gap(cells, path, core) > UNLIKE))

    in_core = set(map(id, core))
    core += [p for p in clear if id(p) not in in_core and not is_button(p) and not crowded[p.cells[0][::-1]]]
    in_core, near = set(map(id, core)), grown(mask_of(core, shape), 1)
    left, top, width, height = cv2.boundingRect(mask_of(core, shape))

    def belongs(path: Path) -> bool:
        x, y = np.array(path.cells).T
        if ((x >= left) & (x < left + width) & (y >= top) & (y < top + height)).any():
            return True
        if 0 in (np.ptp(x), np.ptp(y)) and _is_no_arrow(cells, path, core, UNLIKE):  # a border or scroll bar
            return False
        sure = cells.arrow[y, x].mean()
        if near[y, x].any():
            return bool(sure > 0.9 or path.headed or not crowded[y, x].all())
        clipped = cells.logits[y, x, ch.CLIPPED].max() > 0
        if is_button(path) or (toolbars[y].all() and not clipped and not path.headed):
            return False
        return bool(
            sure > 0.8
            and (
                crowded[y, x].mean() < 0.5 or (path.headed and (path.margin > CLEAR or not toolbars[y].all()))
            )
        )

    return [path for path in paths if id(path) in in_core or belongs(path)]


def _is_no_arrow(cells: Cells, path: Path, arrows: list[Path], unlike: float) -> bool:
    """Whether it has no sign of a head, and no arrow's colour."""
    places = np.array(path.cells)
    if path.headed or cells.logits[places[:, 1], places[:, 0], ch.HEAD].max() > -3:
        return False
    return colour_gap(cells, path, arrows) > unlike


def colour_gap(cells: Cells, path: Path, arrows: list[Path]) -> float:
    inks = cells.colours(np.array([arrow.cells[len(arrow.cells) // 2] for arrow in arrows]))
    return float(np.linalg.norm(inks - np.median(cells.colours(np.array(path.cells)), axis=0), axis=1).min())


def in_toolbars(picture: Picture, levels: Array) -> Array:
    """Which of those pixel rows lie where games keep their buttons."""
    return np.asarray((levels < TOOLBARS[0] * picture.height) | (levels > TOOLBARS[1] * picture.height))


def _toolbar_rows(cells: Cells) -> Array:
    return in_toolbars(
        cells.picture, cells.lattice.origin[1] + np.arange(len(cells.logits)) * cells.lattice.pitch[1]
    )
