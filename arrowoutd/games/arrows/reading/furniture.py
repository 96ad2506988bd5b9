"""What the picture's own ground, slots and walls say of the doubtful cells."""

from dataclasses import replace

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.edge import FLAT
from arrowoutd.games.arrows.reading.extent import Extent, mask_of
from arrowoutd.games.arrows.reading.likeness import by_sort, least_unlikeness, spread
from arrowoutd.vision.picture import Array

SAME = 0.15
"""The most that copies differ by, as a share of the variance within one."""
LEAST_COPIES, MOST_POOLED = 3, 100
NO_ARROW = 0.5
"""The unlikeness from which a thing is none of this game's arrows."""
FAINT = 0.35
"""Of the arrows' contrast."""
PLAIN = 5.0


def with_furniture_pooled(extent: Extent, only: Array) -> Cells:
    """Slots and walls come in numbers, all drawn the same, so a doubtful one is what its copies are."""
    cells = extent.cells
    free = extent.within() & (mask_of(extent.clear, only.shape) == 0)
    asked = np.argwhere(free & only & (cells.kinds[..., [ch.EMPTY, ch.WALL]].max(axis=2) < 0.99))
    if not 0 < len(asked) <= MOST_POOLED:
        return cells
    left, top, right, bottom = extent.box
    tiles = cells.tiles(extent.box)[:, :, 1:-1, 1:-1]
    others, kinds = tiles[free[top:bottom, left:right]].astype(np.float32), np.log(cells.kinds[free] + 1e-4)
    logits, heads = cells.logits.copy(), spread([path.cells[0] for path in extent.clear])
    for y, x in asked.tolist():
        own = tiles[y - top, x - left]
        copies = np.square(others - own).mean(axis=(1, 2, 3)) < SAME * own.var(axis=(0, 1)).mean()
        if copies.sum() < LEAST_COPIES:
            continue
        pooled = kinds[copies].mean(axis=0)
        # Portals and deflectors are there to be run into. Only walls are in no arrow's way.
        may_be_a_wall = pooled[ch.WALL] > pooled.max() - 1.5 and not extent.rays[free][copies].any()
        if may_be_a_wall and least_unlikeness(cells, [(x, y)], heads)[0] > NO_ARROW:
            logits[y, x, ch.KIND] = pooled + PLAIN * (np.arange(len(pooled)) == ch.WALL)
        elif not extent.taken[y, x]:
            logits[y, x, ch.KIND] = pooled
    return replace(cells, logits=logits)


def with_strangers_ruled_out(extent: Extent, only: Array) -> Cells:
    """A brick wall or a label has a hint of a head, but is nothing like the arrows."""
    cells, logits = extent.cells, extent.cells.logits.copy()
    is_alone = (logits[..., ch.HEAD] > 0) & (logits[..., ch.LINKS].max(axis=2) < -PLAIN / 2)
    y, x = np.argwhere(only & is_alone & (cells.arrow > 0.01) & (cells.arrow < 0.5))[:MOST_POOLED].T
    if len(y) and extent.is_ample:
        heads = [path.cells[0] for path in by_sort(extent.clear)]
        unlike = least_unlikeness(cells, np.column_stack([x, y]).tolist(), heads, 2)
        logits[y, x, ch.ARROW] -= 0.8 * PLAIN * (unlike > NO_ARROW)
    return replace(cells, logits=logits)


def with_bare_ground(extent: Extent, only: Array) -> Cells:
    """A gap between arrows can pass for a piece of a body. It is far fainter, and of the ground's colour."""
    cells = extent.cells
    empty, has_no_head = cells.kinds[..., ch.EMPTY], cells.logits[..., ch.HEAD] < -PLAIN
    asked = np.argwhere(only & has_no_head & (empty > 0.1) & (empty < 0.999))[:MOST_POOLED, ::-1]
    known = np.argwhere(extent.within(2) & (empty > 0.99))[:, ::-1]
    if not len(asked) or not len(known):
        return cells
    ends = [path.cells[-1] for path in extent.clear[:20]]
    usual, own = cells.contrast(ends), cells.colours(asked)[:, None]
    to_ground, to_bodies = (
        np.abs(own - cells.colours(others)).max(axis=2).min(axis=1) for others in (known, np.array(ends))
    )
    like_the_ground = asked[(to_ground < FLAT) & (to_bodies > FLAT)].tolist()
    bare = [(x, y) for x, y in like_the_ground if cells.contrast([(x, y)]) < FAINT * usual]
    return cells.relabelled(bare, ch.EMPTY)
