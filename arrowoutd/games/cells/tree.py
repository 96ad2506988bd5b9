"""The spatial index: a balanced k-d tree whose nodes hold the box around their discs.

Splitting at the median keeps it shallow however the cells cluster, and a giant disc swells only the boxes
on one path. The cells are stored in the tree's order; a cell's row there is its *slot*. Node 1 is the
root, node k has the children 2k and 2k + 1, and the upper half of the nodes are the leaves.
"""

from typing import NamedTuple

import numpy as np

from arrowoutd.games.cells.board import RADIUS, X, Y
from arrowoutd.games.compiled import compiled
from arrowoutd.vision.picture import Array

LEAF_SIZE = 8
TOO_MANY = -1


class Tree(NamedTuple):
    discs: Array
    """Slots x 4: x, y, radius, range."""
    colours: Array
    numbers: Array
    """The cell in each slot."""
    slots: Array
    """The slot of each cell."""
    first: Array
    """Each leaf's first slot, and then the number of slots."""
    boxes: Array
    """Nodes x 4: least x, least y, greatest x, greatest y."""


def plant(discs: Array, colours: Array) -> Tree:
    """A tree over a copy of the cells."""
    count = len(discs)
    leaves = 1 << ((count - 1) // LEAF_SIZE).bit_length()
    numbers = np.arange(count, dtype=np.int32)
    first = np.arange(leaves + 1) * count // leaves
    tree = Tree(discs.copy(), colours.copy(), numbers, numbers.copy(), first, np.zeros((2 * leaves, 4)))
    rebuild(tree)
    return tree


@compiled
def rebuild(tree: Tree) -> None:
    """Sort the cells into leaves by where they are now."""
    discs, first = tree.discs, tree.first
    leaves = len(first) - 1
    span = leaves
    while span > 1:
        for leaf in range(0, leaves, span):
            start, stop = first[leaf], first[leaf + span]
            left, bottom, right, top = _bounds(discs, start, stop, 0.0)
            axis = X if right - left > top - bottom else Y
            _partition(discs, tree.colours, tree.numbers, axis, start, first[leaf + span // 2], stop - 1)
        span //= 2
    for slot in range(len(discs)):
        tree.slots[tree.numbers[slot]] = slot
    refit(discs, first, tree.boxes)


@compiled
def _bounds(discs: Array, start: int, stop: int, radii: float) -> tuple[float, float, float, float]:
    """The box around some centres (`radii` = 0) or whole discs (1)."""
    left, bottom, right, top = np.inf, np.inf, -np.inf, -np.inf
    for slot in range(start, stop):
        x, y, reach = discs[slot, X], discs[slot, Y], radii * discs[slot, RADIUS]
        left, right = min(left, x - reach), max(right, x + reach)
        bottom, top = min(bottom, y - reach), max(top, y + reach)
    return left, bottom, right, top


@compiled
def _partition(
    discs: Array, colours: Array, numbers: Array, axis: int, low: int, middle: int, high: int
) -> None:
    """Hoare's selection: afterwards no slot before `middle` lies further along the axis than one after it."""
    while low < high:
        pivot, i, j = discs[middle, axis], low, high
        while i <= j:
            while discs[i, axis] < pivot:
                i += 1
            while discs[j, axis] > pivot:
                j -= 1
            if i <= j:
                for column in range(4):
                    discs[i, column], discs[j, column] = discs[j, column], discs[i, column]
                colours[i], colours[j] = colours[j], colours[i]
                numbers[i], numbers[j] = numbers[j], numbers[i]
                i, j = i + 1, j - 1
        if j < middle:
            low = i
        if middle < i:
            high = j


@compiled
def refit(discs: Array, first: Array, boxes: Array) -> None:
    """Draw every box tight again, leaving each cell in its leaf."""
    leaves = len(first) - 1
    for leaf in range(leaves):
        box = _bounds(discs, first[leaf], first[leaf + 1], 1.0)
        for side in range(4):
            boxes[leaves + leaf, side] = box[side]
    for node in range(leaves - 1, 0, -1):
        for axis in range(2):
            boxes[node, axis] = min(boxes[2 * node, axis], boxes[2 * node + 1, axis])
            boxes[node, axis + 2] = max(boxes[2 * node, axis + 2], boxes[2 * node + 1, axis + 2])


@compiled
def follow(discs: Array, boxes: Array, slot: int, axis: int) -> None:
    """Stretch the boxes over a cell that has moved along an axis."""
    leaves = len(boxes) // 2
    node = leaves + ((int(slot) + 1) * leaves - 1) // len(discs)
    low, high = discs[slot, axis] - discs[slot, RADIUS], discs[slot, axis] + discs[slot, RADIUS]
    while node and (low < boxes[node, axis] or high > boxes[node, axis + 2]):
        boxes[node, axis] = min(boxes[node, axis], low)
        boxes[node, axis + 2] = max(boxes[node, axis + 2], high)
        node //= 2


@compiled
def meets(dx: float, dy: float, half_width: float, half_height: float, radius: float) -> bool:
    """Whether a disc touches a rectangle whose centre is (dx, dy) away."""
    across, up = max(abs(dx) - half_width, 0.0), max(abs(dy) - half_height, 0.0)
    return across * across + up * up <= radius * radius


@compiled
def gather(
    discs: Array,
    first: Array,
    boxes: Array,
    rectangle: tuple[float, float, float, float],
    margin: float,
    core: float,
    found: Array,
) -> int:
    """List the slots whose discs come within `margin` of a rectangle (x, y, half width, half height).

    A node that lies wholly within `core` of (x, y) on both axes is listed in place of its cells, as minus
    its number, so a wide view costs its outline and not its area. Returns how many entries `found` holds,
    or TOO_MANY when they don't fit.
    """
    x, y, half_width, half_height = rectangle
    leaves = len(first) - 1
    count, node = 0, 1
    while True:
        left, bottom = boxes[node, 0] - x, boxes[node, 1] - y
        right, top = boxes[node, 2] - x, boxes[node, 3] - y
        if max(max(left, -right) - half_width, max(bottom, -top) - half_height) <= margin:
            if count + LEAF_SIZE > len(found):
                return TOO_MANY
            if max(max(-left, right), max(-bottom, top)) < core:
                found[count] = -node
                count += 1
            elif node < leaves:
                node *= 2
                continue
            else:
                for slot in range(first[node - leaves], first[node - leaves + 1]):
                    found[count] = slot
                    dx, dy = discs[slot, X] - x, discs[slot, Y] - y
                    count += meets(dx, dy, half_width, half_height, discs[slot, RADIUS] + margin)
        while node & 1:
            node >>= 1
        if node == 0:
            return count
        node += 1


@compiled
def first_overlap(tree: Tree, slack: float, found: Array) -> tuple[int, int]:
    """The lowest-numbered cell that sinks more than `slack` into another, and that other; or (-1, -1)."""
    discs = tree.discs
    for slot in tree.slots:
        x, y, radius = discs[slot, X], discs[slot, Y], discs[slot, RADIUS]
        for entry in range(gather(discs, tree.first, tree.boxes, (x, y, 0.0, 0.0), radius, 0.0, found)):
            other = found[entry]
            apart = np.hypot(discs[other, X] - x, discs[other, Y] - y)
            if other != slot and apart < radius + discs[other, RADIUS] - slack:
                return tree.numbers[slot], tree.numbers[other]
    return -1, -1


def room_for_all(tree: Tree) -> Array:
    """A `found` that no search overflows."""
    return np.empty(len(tree.discs) + LEAF_SIZE, np.int32)
