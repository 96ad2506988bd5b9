"""Each cell's chance of a mine: one pass forward through the graph of layouts, and one back.

A state holds a weight for each number of mines so far. A weight above zero never underflows, so
a chance is exactly 0 or 1 only where the cell is certain.
"""

import math

import numpy as np

from arrowoutd.games.compiled import compiled
from arrowoutd.games.mines.field import MINE, UNKNOWN
from arrowoutd.games.mines.layouts import DEAD_END
from arrowoutd.vision.picture import Array

ANY_TOTAL = -1
NEARLY = 1e-12
"""How near to 0 or 1 an uncertain cell may come."""
_FLOOR = 1e-140


@compiled
def _share(mine: float, clear: float) -> float:
    if mine == 0 or clear == 0:
        return 1.0 if mine else 0.0
    return min(max(mine / (mine + clear), NEARLY), 1 - NEARLY)


@compiled
def _rescale(weights: Array, first: int, end: int) -> float:
    """Make the weights sum to 1; returns the log of their sum."""
    total = 0.0
    for index in range(first, end):
        total += weights[index]
    scale = 1 / total
    for index in range(first, end):
        if weights[index] > 0:
            weights[index] = max(weights[index] * scale, _FLOOR)
    return math.log(total)


@compiled
def _spans(starts: Array, links: Array, counted: int) -> tuple[Array, Array]:
    """Each state's fewest mines, and where its weights begin."""
    states = starts[-1]
    fewest, most = np.empty(states, np.int64), np.zeros(states, np.int64)
    for state in range(states):
        fewest[state] = state  # more than any path to it can hold
    offsets = np.zeros(states + 1, np.int64)
    for state in range(states):
        offsets[state + 1] = offsets[state] + most[state] - fewest[state] + 1
        for mine in range(2 if state < starts[-2] else 0):
            child = links[2 * state + mine]
            if child != DEAD_END:
                fewest[child] = min(fewest[child], fewest[state] + mine * counted)
                most[child] = max(most[child], most[state] + mine * counted)
    return fewest, offsets


@compiled
def weigh(
    cells: Array,
    order: Array,
    starts: Array,
    links: Array,
    total: int,
    density: float,
    limit: int,
    risk: Array,
) -> float:
    """Fill in `risk` and return the log of the number of layouts: -inf for none, NaN if out of reach.

    With ANY_TOTAL each cell is a mine with chance `density`. With a total, that only keeps weights in range.
    """
    layers, counted, ratio = len(order), int(total != ANY_TOTAL), density / (1 - density)
    if starts[layers] == starts[layers + 1]:
        return -math.inf
    spare, left = -layers, total
    for code in cells:
        spare += code == UNKNOWN
        left -= code == MINE
    fewest, offsets = _spans(starts, links, counted)
    if offsets[-1] > limit:
        return math.nan

    ahead, behind = np.zeros(offsets[-1]), np.zeros(offsets[-1])
    ahead[0], log_scale = 1.0, 0.0
    for layer in range(layers):
        for state in range(starts[layer], starts[layer + 1]):
            for mine in range(2):
                child, factor = links[2 * state + mine], ratio if mine else 1.0
                if child != DEAD_END:
                    gap = offsets[child] + fewest[state] + mine * counted - fewest[child] - offsets[state]
                    for index in range(offsets[state], offsets[state + 1]):
                        ahead[index + gap] += factor * ahead[index]
        log_scale += _rescale(ahead, offsets[starts[layer + 1]], offsets[starts[layer + 2]])

    # The mines that the frontier leaves over lie anywhere among the spare cells.
    first, end, spare_risk = offsets[-2], offsets[-1], density
    behind[first] = 1.0
    if counted:
        peak = -math.inf
        for index in range(first, end):
            placed = fewest[-1] + index - first
            behind[index] = -math.inf
            if ahead[index] > 0 and 0 <= left - placed <= spare:
                ways = math.lgamma(left - placed + 1) + math.lgamma(spare - left + placed + 1)
                behind[index] = math.lgamma(spare + 1) - ways - placed * math.log(ratio)
                peak = max(peak, behind[index])
        if peak == -math.inf:
            return peak
        whole = mined = clear = 0.0
        for index in range(first, end):
            over = left - (fewest[-1] + index - first)
            behind[index] = max(math.exp(behind[index] - peak), _FLOOR) if behind[index] > -math.inf else 0.0
            weight = ahead[index] * behind[index]
            whole, mined, clear = whole + weight, mined + weight * over, clear + weight * (spare - over)
        if whole < 1e20 * _FLOOR:
            return math.nan
        spare_risk, log_scale = _share(mined, clear), log_scale + peak + math.log(whole)
    for cell in range(len(cells)):
        risk[cell] = spare_risk if cells[cell] == UNKNOWN else 1.0 if cells[cell] == MINE else 0.0

    for layer in range(layers - 1, -1, -1):
        mined = clear = 0.0
        for state in range(starts[layer], starts[layer + 1]):
            for mine in range(2):
                child, factor = links[2 * state + mine], ratio if mine else 1.0
                if child != DEAD_END:
                    gap = offsets[child] + fewest[state] + mine * counted - fewest[child] - offsets[state]
                    weight = 0.0
                    for index in range(offsets[state], offsets[state + 1]):
                        behind[index] += factor * behind[index + gap]
                        weight += factor * behind[index + gap] * ahead[index]
                    mined, clear = mined + weight * mine, clear + weight * (1 - mine)
        risk[order[layer]] = _share(mined, clear)
        _rescale(behind, offsets[starts[layer]], offsets[starts[layer + 1]])
    return log_scale
