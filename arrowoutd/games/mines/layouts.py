"""Every layout of mines that fits the numbers, as the paths through a layered graph.

The cells beside numbers (the frontier) are decided one at a time. A state is how many mines each
half-finished number has so far; layouts that agree on that share their future, so the graph stays
narrow while the paths multiply. Cells are indices into the flattened field.
"""

import numpy as np

from arrowoutd.games.compiled import compiled
from arrowoutd.games.mines.field import MINE, SAFE, UNKNOWN
from arrowoutd.vision.picture import Array

SLOTS = 21
"""Half-finished numbers in one state: three bits each."""
DEAD_END = -1


@compiled
def steps_around(width: int) -> tuple[int, ...]:
    return (-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1)


@compiled
def settle(cells: Array, width: int, needs: Array, room: Array) -> int:
    """Apply the two single-cell rules, in place, until they give no more.

    Each remaining number gets the mines it still `needs` and its unknown neighbours (`room`).
    Returns a number that cannot be met, or 0.
    """
    around = steps_around(width)
    changed = True
    while changed:
        changed = False
        for at in range(len(cells)):
            if cells[at] >= UNKNOWN:
                continue
            need, unknown = int(cells[at]), 0
            for step in around:
                need -= cells[at + step] == MINE
                unknown += cells[at + step] == UNKNOWN
            if not 0 <= need <= unknown:
                return at
            needs[at], room[at] = need, unknown
            if need == 0 or need == unknown:
                cells[at] = SAFE
                for step in around:
                    if cells[at + step] == UNKNOWN:
                        cells[at + step] = MINE if need else SAFE
                        changed = True
    return 0


@compiled
def frontier_order(cells: Array, width: int, room: Array) -> Array:
    """The frontier, finishing first whichever begun number has the fewest cells to go."""
    around = steps_around(width)
    order, begun = np.empty(len(cells), np.int32), np.empty(len(cells), np.int32)
    left, taken = room.copy(), np.zeros(len(cells), np.bool_)
    ordered = 0
    for seed in range(len(cells)):
        if cells[seed] >= UNKNOWN or left[seed] == 0:
            continue
        begun[0], waiting = seed, 1
        while waiting:
            best = 0
            for index in range(1, waiting):
                if left[begun[index]] < left[begun[best]]:
                    best = index
            number = begun[best]
            waiting -= 1
            for index in range(best, waiting):
                begun[index] = begun[index + 1]
            for step in around:
                cell = number + step
                if cells[cell] != UNKNOWN or taken[cell]:
                    continue
                taken[cell], order[ordered] = True, cell
                ordered += 1
                for onward in around:
                    other = cell + onward
                    if cells[other] < UNKNOWN:
                        if left[other] == room[other] and other != seed:
                            begun[waiting] = other
                            waiting += 1
                        left[other] -= 1
    return order[:ordered]


@compiled
def _doubled(values: Array) -> Array:
    larger = np.empty(2 * len(values), np.int64)
    for index in range(len(values)):
        larger[index] = values[index]
    return larger


@compiled
def build_graph(
    cells: Array, width: int, needs: Array, room: Array, order: Array, limit: int
) -> tuple[Array, Array]:
    """`starts[i]` is the first state before cell i is decided, `links[2 * state + mine]` the next state.

    `starts` is empty if there would be more than `limit` states.
    """
    around = steps_around(width)
    starts = np.zeros(len(order) + 2, np.int64)
    starts[1] = 1
    keys, links, table = np.zeros(1024, np.int64), np.empty(2048, np.int64), np.empty(256, np.int64)
    left, slot = room.copy(), np.zeros(len(cells), np.int64)
    touched = np.empty((8, 3), np.int64)
    slots_used, states = 0, 1
    for layer in range(len(order)):
        count, one_more, finished = 0, 0, 0
        for step in around:
            number = order[layer] + step
            if cells[number] >= UNKNOWN:
                continue
            if left[number] == room[number]:
                while slots_used >> (3 * slot[number]) & 1:
                    slot[number] += 1
                    if slot[number] == SLOTS:
                        return starts[:0], links
                slots_used |= 7 << (3 * slot[number])
            left[number] -= 1
            shift = 3 * slot[number]
            touched[count, 0], touched[count, 1], touched[count, 2] = shift, needs[number], left[number]
            count += 1
            one_more += 1 << shift
            if left[number] == 0:
                finished |= 7 << shift
        slots_used &= ~finished

        first, end = starts[layer], starts[layer + 1]
        if end > limit:
            return starts[:0], links
        while len(keys) < end + 2 * (end - first):
            keys, links = _doubled(keys), _doubled(links)
        buckets = 8
        while buckets < 4 * (end - first):
            buckets *= 2
        if len(table) < buckets:
            table = np.empty(buckets, np.int64)
        for bucket in range(buckets):
            table[bucket] = DEAD_END
        for state in range(first, end):
            for mine in range(2):
                fits = True
                for index in range(count):
                    missing = touched[index, 1] - (keys[state] >> touched[index, 0] & 7) - mine
                    fits &= 0 <= missing <= touched[index, 2]
                links[2 * state + mine] = DEAD_END
                if not fits:
                    continue
                key = int((keys[state] + mine * one_more) & ~finished)
                bucket = ((key ^ key >> 29) * 0x2545F4914F6CDD1D >> 32) & (buckets - 1)
                while table[bucket] != DEAD_END and keys[table[bucket]] != key:
                    bucket = (bucket + 1) & (buckets - 1)
                if table[bucket] == DEAD_END:
                    table[bucket], keys[states] = states, key
                    states += 1
                links[2 * state + mine] = table[bucket]
        starts[layer + 2] = states
    return starts, links


@compiled
def list_layouts(starts: Array, links: Array, mines: int, count: int) -> Array:
    """The `count` paths that hold `mines` mines, with bit i set for a mine in layer i. At most 62 layers."""
    layers = len(starts) - 2
    reachable = np.zeros(starts[-1], np.int64)  # bit k: k more mines can follow
    reachable[-1] = 1
    for state in range(starts[layers] - 1, -1, -1):
        for mine in range(2):
            if links[2 * state + mine] != DEAD_END:
                reachable[state] |= reachable[links[2 * state + mine]] << mine
    found = np.zeros(count, np.int64)
    at, left = np.zeros(count, np.int64), np.zeros(count, np.int64)
    left[0], paths = mines, 1
    for layer in range(layers):
        for path in range(paths):
            state, layout, to_place, target = at[path], found[path], left[path], path
            for mine in range(min(to_place, 1) + 1):
                child = links[2 * state + mine]
                if child != DEAD_END and reachable[child] >> (to_place - mine) & 1:
                    paths += target == paths
                    at[target], found[target], left[target] = child, layout | mine << layer, to_place - mine
                    target = paths
    return found[:paths]
