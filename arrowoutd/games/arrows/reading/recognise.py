"""Whether what was read is an arrows game at all."""

from collections import Counter

import numpy as np

from arrowoutd.games.arrows.board import STEP
from arrowoutd.games.arrows.reading.extent import CLEAR, FEW_ARROWS, LAST_ARROWS, Extent, grown
from arrowoutd.games.arrows.reading.likeness import MIDDLE, SIZE, spread, unlikeness
from arrowoutd.games.arrows.reading.paths import Path
from arrowoutd.games.arrows.reading.ruling import PLAIN
from arrowoutd.vision.lattice import MOST_STRETCH

MOST_UNLIKE = 0.15


def is_a_board(extent: Extent) -> bool:
    """Back buttons and help screens have arrows too, amid other things."""
    if not extent.clear:
        return False
    if _are_controls(extent.clear) and not _are_the_last_on_a_ruled_board(extent):
        return False
    across, down = extent.cells.lattice.pitch
    if abs(np.log(across / down)) > MOST_STRETCH * (1.1 if extent.is_ample else 0.6):
        return False
    _, top, _, bottom = extent.box
    foreign, rows = extent.foreign, len(extent.foreign)
    arrows = sum(len(path.cells) for path in extent.clear)
    # Bodies that run out of sight have no head, and are no less clear.
    understood = sum(len(path.cells) for path in extent.paths if path.margin > CLEAR)
    if arrows < 0.5 * (foreign & extent.within()).sum() or understood < 0.2 * extent.taken.sum():
        return False
    if len(extent.clear) >= FEW_ARROWS:
        return True
    in_the_middle = top < 0.8 * rows and bottom > 0.2 * rows
    # Sure arrows that point three ways, with nothing else among them, are no app's furniture.
    if (
        in_the_middle
        and len({path.direction for path in extent.sure}) >= 3
        and not (foreign & extent.within()).any()
    ):
        return True
    if in_the_middle and foreign[round(0.3 * rows) : round(0.7 * rows)].sum() <= 1.5 * arrows + 1:
        return True
    if len(extent.clear) < 3 and (foreign & grown(extent.taken, 2)).any():
        return False
    return _fits_a_ruling(extent)


def _are_the_last_on_a_ruled_board(extent: Extent) -> bool:
    """A table is ruled too, but has words in it."""
    has_others = (extent.foreign & extent.playfield).any()
    return len(extent.clear) <= LAST_ARROWS and not has_others and _fits_a_ruling(extent)


def _fits_a_ruling(extent: Extent) -> bool:
    return (
        extent.ruling.strength > PLAIN
        and abs(extent.ruling.pitch / extent.cells.lattice.mean_pitch - 1) < 0.05
    )


def is_worth_a_report(extent: Extent) -> bool:
    """For a doubtful reading. Icons, gems and digits may each pass for an arrow, but not for the same one."""
    sure = len(extent.sure)
    if len(extent.clear) < 3 or sure < max(2, 0.3 * len(extent.paths) * (sure < 2 * FEW_ARROWS)):
        return False
    if extent.taken.sum() > 1.5 * len(extent.paths):
        return True
    # A minefield's ones and flags may each pass for an arrow, but always for one that points the same way.
    if len({path.direction for path in extent.sure}) < (3 if sure >= 2 * FEW_ARROWS else 2):
        return False
    arrows = spread(extent.clear)
    heads, sorts = [path.cells[0] for path in arrows], np.array([path.sort for path in arrows])
    peers = (sorts[:, None] == sorts) & ~np.eye(len(heads), dtype=bool)
    return not peers.any() or any(
        np.median(unlikeness(extent.cells, heads, heads, 2, size).min(axis=1)[peers]) < MOST_UNLIKE
        for size in (MIDDLE, SIZE)
    )


def _are_controls(arrows: list[Path]) -> bool:
    """Whether single arrows stand down a list, as the keys of a pad, or in a dance game's lanes."""
    if len(arrows) < 2 or any(len(path.cells) > 1 for path in arrows):
        return False
    keys = {(complex(*path.cells[0]), complex(*STEP[path.direction])) for path in arrows}
    # In a list, each points across the line that they stand on.
    lines = Counter((step, (place / step).real) for place, step in keys)
    if max(lines.values()) >= max(2, 0.75 * len(keys)):
        return True
    lanes = {(place.real, step) for place, step in keys}
    if len(keys) >= FEW_ARROWS and 4 == len(lanes) == len(dict(lanes)) == len({step for _, step in lanes}):
        return True
    middle = sum(place for place, _ in keys) / len(keys)
    keys = {key for key in keys if key[0] != middle}  # the OK key
    mirrored = {(round(2 * middle.real) - place.conjugate(), -step.conjugate()) for place, step in keys}
    return (
        len(keys) <= 8
        and keys == mirrored
        and all(((place - middle) / step).real > 0 for place, step in keys)
    )
