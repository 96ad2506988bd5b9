"""The rules, in compiled loops: cells move one at a time, then all change colour together.

Cells are slow, so the tree is asked only now and then for the neighbours that each cell could bump into
or see before the next asking. A cell with too many to list searches the tree at every step. Either way
the exact rule is applied to every candidate, so the index never changes an answer.
"""

from typing import NamedTuple

import numpy as np

from arrowoutd.games.cells.board import RADIUS, RANGE, STEP, Board, X, Y
from arrowoutd.games.cells.tree import (
    TOO_MANY,
    Tree,
    follow,
    gather,
    meets,
    plant,
    rebuild,
    refit,
    room_for_all,
)
from arrowoutd.games.compiled import compiled
from arrowoutd.vision.picture import Array

LONGEST_LIST = 320
ENTRIES_PER_CELL = 96
LONGEST_LEASE = 240
# A fraction of a leaf's side. More drift means longer lists; less means asking the tree more often.
DRIFT = 0.14
BUMPS, SEES = 0, 1


class Neighbours(NamedTuple):
    entries: Array
    """The lists, end to end, in the form that `gather` gives."""
    spans: Array
    """2 x slots x 2: where each cell's BUMPS and SEES lists start, and their lengths or TOO_MANY."""
    found: Array
    """Room for one search."""


class World(NamedTuple):
    tree: Tree
    near: Neighbours
    size: Array
    rounding: float
    """More than rounding can add to any distance within a lease."""
    tallies: Array
    """Nodes x 4: how many cells of each colour are under the node."""
    next_colours: Array
    clock: Array
    """The steps done, the step at which the lists expire, and how many BUMPS lists did not fit."""


def create(board: Board) -> World:
    tree = plant(board.discs, board.colours)
    count = len(tree.discs)
    entries = np.empty(ENTRIES_PER_CELL * count + LONGEST_LIST, np.int32)
    near = Neighbours(entries, np.zeros((2, count, 2), np.int32), room_for_all(tree))
    tallies = np.zeros((len(tree.boxes), 4), np.int32)
    size = np.array([board.width, board.height])
    return World(tree, near, size, board.rounding, tallies, tree.colours.copy(), np.zeros(3, np.int64))


@compiled
def advance(world: World, until: int, steps: Array, cells: Array, answers: Array) -> None:
    """Run up to step `until`, noting x, y and colour of each of `cells` at its one of the sorted `steps`."""
    tree, clock = world.tree, world.clock
    query = 0
    while True:
        while query < len(steps) and steps[query] == clock[0]:
            slot = tree.slots[cells[query]]
            answers[query, 0], answers[query, 1] = tree.discs[slot, X], tree.discs[slot, Y]
            answers[query, 2] = tree.colours[slot]
            query += 1
        if clock[0] >= until:
            return
        if clock[0] == clock[1]:
            rebuild(tree)
            lease = _lease(tree.boxes)
            clock[1] = clock[0] + max(lease, 1)
            clock[2] = _list_neighbours(tree, world.near, lease, world.rounding)
        _move(tree, world.near, world.size, world.rounding, clock[2] > 0)
        refit(tree.discs, tree.first, tree.boxes)
        _tally(tree.colours, tree.first, world.tallies)
        _recolour(tree, world.near, world.tallies, world.rounding, world.next_colours)
        clock[0] += 1


@compiled
def _lease(boxes: Array) -> int:
    """For how many steps to list neighbours: 0 where one step carries a cell past many others."""
    leaves = len(boxes) // 2
    logs = 0.0
    for node in range(leaves, 2 * leaves):
        logs += np.log(max(boxes[node, 2] - boxes[node, 0], boxes[node, 3] - boxes[node, 1]) + 1e-300)
    steps = int(min(DRIFT * np.exp(logs / leaves) / STEP + 0.7, LONGEST_LEASE))
    return LONGEST_LEASE if leaves <= 2 else steps


@compiled
def _list_neighbours(tree: Tree, near: Neighbours, lease: int, rounding: float) -> int:
    """Fill the lists for the next `lease` steps, and return how many BUMPS lists did not fit."""
    discs, first, boxes, entries, spans = tree.discs, tree.first, tree.boxes, near.entries, near.spans
    closing = 2 * lease * STEP + rounding
    used, unlisted = 0, 0
    for kind in range(2):
        for slot in range(len(discs)):
            count = TOO_MANY
            if lease:
                reach = discs[slot, RANGE] if kind == SEES else 0.0
                margin = closing if kind == SEES else closing + discs[slot, RADIUS]
                square = (discs[slot, X], discs[slot, Y], reach, reach)
                room = entries[used : used + LONGEST_LIST]
                count = gather(discs, first, boxes, square, margin, reach - closing, room)
            spans[kind, slot, 0], spans[kind, slot, 1] = used, count
            used += max(count, 0)
            unlisted += kind == BUMPS and count == TOO_MANY
    return unlisted


@compiled
def _move(tree: Tree, near: Neighbours, size: Array, rounding: float, searching: bool) -> None:
    discs, colours, first, boxes = tree.discs, tree.colours, tree.first, tree.boxes
    entries, spans, found = near
    for slot in tree.slots:
        # Red goes up, green down, blue left, yellow right.
        colour = colours[slot]
        axis = Y if colour < 2 else X
        sign = 1.0 if colour == 0 or colour == 3 else -1.0
        along, aside, radius = discs[slot, axis], discs[slot, 1 - axis], discs[slot, RADIUS]
        run = min(STEP, (size[axis] - along if sign > 0 else along) - radius)
        if run <= 0:
            continue
        start, count = spans[BUMPS, slot, 0], spans[BUMPS, slot, 1]
        listed = count != TOO_MANY
        if not listed:
            middle = along + sign * run / 2
            path = (middle, aside, run / 2, 0.0) if axis == X else (aside, middle, 0.0, run / 2)
            count = gather(discs, first, boxes, path, radius + rounding, 0.0, found)
        for entry in range(count):
            other = entries[start + entry] if listed else found[entry]
            ahead = sign * (discs[other, axis] - along)
            offset = abs(discs[other, 1 - axis] - aside)
            contact = radius + discs[other, RADIUS]
            # No branch: whether a neighbour is in the way is too random to predict.
            free = ahead - np.sqrt(abs(contact * contact - offset * offset))
            run = min(run, free if (ahead > 0) & (offset < contact) else STEP)
        discs[slot, axis] = along + sign * max(run, 0.0)
        if searching:
            follow(discs, boxes, slot, axis)


@compiled
def _tally(colours: Array, first: Array, tallies: Array) -> None:
    leaves = len(first) - 1
    for leaf in range(leaves):
        for colour in range(4):
            tallies[leaves + leaf, colour] = 0
        for slot in range(first[leaf], first[leaf + 1]):
            tallies[leaves + leaf, colours[slot]] += 1
    for node in range(leaves - 1, 0, -1):
        for colour in range(4):
            tallies[node, colour] = tallies[2 * node, colour] + tallies[2 * node + 1, colour]


@compiled
def _recolour(tree: Tree, near: Neighbours, tallies: Array, rounding: float, next_colours: Array) -> None:
    discs, colours, first, boxes = tree.discs, tree.colours, tree.first, tree.boxes
    entries, spans, found = near
    for slot in range(len(discs)):
        x, y, reach = discs[slot, X], discs[slot, Y], discs[slot, RANGE]
        start, count = spans[SEES, slot, 0], spans[SEES, slot, 1]
        listed = count != TOO_MANY
        if not listed:
            count = gather(discs, first, boxes, (x, y, reach, reach), rounding, reach - rounding, found)
        colour = colours[slot]
        before = (colour + 3) & 3
        # The cell is among its own candidates, and must not count.
        seen, same, previous = -1, -1, 0
        for entry in range(count):
            other = entries[start + entry] if listed else found[entry]
            if other < 0:
                seen += tallies[-other, 0] + tallies[-other, 1] + tallies[-other, 2] + tallies[-other, 3]
                same += tallies[-other, colour]
                previous += tallies[-other, before]
            else:
                visible = meets(discs[other, X] - x, discs[other, Y] - y, reach, reach, discs[other, RADIUS])
                seen += visible
                same += visible & (colours[other] == colour)
                previous += visible & (colours[other] == before)
        if same >= 3 and 10 * same > 7 * seen:
            next_colours[slot] = (colour + 1) & 3
        elif previous >= 1 and 10 * previous < seen:
            next_colours[slot] = before
        else:
            next_colours[slot] = colour
    for slot in range(len(discs)):
        colours[slot] = next_colours[slot]
