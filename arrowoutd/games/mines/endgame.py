"""Perfect play once few layouts are left: the guess that wins the most of them."""

import numpy as np

from arrowoutd.games.compiled import compiled
from arrowoutd.games.mines.odds import Layouts
from arrowoutd.vision.picture import Array

MAX_CELLS = 62
_MINED = 9
_MEMO = 1 << 16
_WORK, _CHOICE = 0, 1


def best_move(layouts: Layouts, total: int, work: int) -> tuple[int, float] | None:
    """The cell and its chance of winning the game; None if the search needs more than `work`."""
    mined = layouts.listed(total)
    y, x = np.divmod(layouts.order, layouts.field.shape[1])
    adjacent = np.maximum(abs(y - y[:, None]), abs(x - x[:, None])) == 1
    shown = np.where(mined, _MINED, mined.astype(np.float32) @ adjacent.astype(np.float32)).astype(np.int16)
    tags = np.random.default_rng(0).integers(1 << 62, size=len(mined))
    status = np.array([work, mined.sum(axis=0).argmin()])
    memo = np.zeros((_MEMO, 3), np.int64)
    wins = _wins(1 << shown, tags, np.arange(len(mined)), 0, memo, status)
    return (int(layouts.order[status[_CHOICE]]), wins / len(mined)) if status[_WORK] > 0 else None


@compiled
def _survey(shown: Array, group: Array) -> Array:
    """For each cell, the layouts in which it is safe; 0 if it could show one number only."""
    cells = shown.shape[1]
    seen, safe = np.zeros(cells, np.int16), np.zeros(cells, np.int32)
    for layout in group:
        for cell in range(cells):
            seen[cell] |= shown[layout, cell]
            safe[cell] += shown[layout, cell] != 1 << _MINED
    for cell in range(cells):
        numbers = seen[cell] & ~(1 << _MINED)
        if numbers & (numbers - 1) == 0:
            safe[cell] = 0
    return safe


@compiled
def _wins(shown: Array, tags: Array, group: Array, to_beat: int, memo: Array, status: Array) -> int:
    """How many of a group of layouts the best play wins. At or below `to_beat`, it is only an upper bound.

    `shown[layout, cell]` has one bit set: the number there. A memo row is a group's tag and its two bounds.
    """
    size, tag = len(group), 0
    if size == 1 or size <= to_beat or status[_WORK] <= 0:
        return size
    for layout in group:
        tag ^= tags[layout]
    row = tag & (_MEMO - 1)
    if memo[row, 0] == tag and (memo[row, 1] == memo[row, 2] or memo[row, 2] <= to_beat):
        return int(memo[row, 2])
    status[_WORK] -= size + 16
    safe, part = _survey(shown, group), np.empty(size, np.int64)
    best = max(to_beat, 1)
    while True:
        cell = 0
        for other in range(len(safe)):
            if safe[other] > safe[cell]:
                cell = other
        hope = unplayed = int(safe[cell])
        if hope <= best:
            break
        free, safe[cell] = hope == size, 0
        for number in range(_MINED):
            count = 0
            for layout in group:
                part[count] = layout
                count += shown[layout, cell] == 1 << number
            if count:
                hope += _wins(shown, tags, part[:count], best - (hope - count), memo, status) - count
                unplayed -= count
            if hope <= best or unplayed == 0:
                break
        if hope > best:
            best = hope
            if size == len(shown):
                status[_CHOICE] = cell
        if free:  # opening a safe cell never hurts
            break
    memo[row, 0], memo[row, 1], memo[row, 2] = tag, best if best > to_beat else 1, best
    return best
