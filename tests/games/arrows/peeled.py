"""Random solvable boards, made by peeling: each arrow is cut from the outside of what is still uncut."""

from collections import defaultdict

from arrowoutd.games.arrows.board import STEP, Board

STRAIGHT = ("N", "E", "S", "W")


def rectangle(columns, rows):
    return {(x, y) for x in range(columns) for y in range(rows)}


def peel(rng, cells, lengths=(2, 9), directions=STRAIGHT, walls=frozenset(), turning=0.4, turned_heads=0.0):
    """Arrows as dicts of `dir` and `cells`, in an order that clears them. A few cells may stay empty."""
    uncut = set(cells) - walls
    lanes = defaultdict(list)
    for direction in directions:
        dx, dy = STEP[direction]
        for x, y in sorted(uncut | walls, key=lambda cell: cell[0] * dx + cell[1] * dy):
            lanes[direction, x * dy - y * dx].append((x, y))
    open_lanes, arrows = sorted(lanes), []
    while open_lanes:
        index = rng.randrange(len(open_lanes))
        direction, lane = open_lanes[index][0], lanes[open_lanes[index]]
        while lane and lane[-1] not in uncut and lane[-1] not in walls:
            lane.pop()
        if not lane or lane[-1] in walls:
            del open_lanes[index]
            continue
        back = tuple(-v for v in STEP[direction])
        if all(back) or rng.random() < turned_heads:
            # The body never leaves on the side to which the head points.
            back = rng.choice([STEP[side] for side in STRAIGHT if side not in direction])
        path = _grow(rng, uncut, lane[-1], back, rng.randint(*lengths), turning)
        if len(path) >= min(lengths[0], 2):
            arrows.append({"dir": direction, "cells": path})
        # A head without room for a body mostly waits for another direction, and at last stays empty.
        elif rng.random() < 0.85:
            uncut.update(path)
    return arrows


def _grow(rng, uncut, head, step, length, turning):
    path = [head]
    uncut.remove(head)
    steps = [step]
    while len(path) < length:
        x, y = path[-1]
        step = next(((dx, dy) for dx, dy in steps if (x + dx, y + dy) in uncut), None)
        if step is None:
            break
        path.append((x + step[0], y + step[1]))
        uncut.remove(path[-1])
        steps = rng.sample([(step[1], step[0]), (-step[1], -step[0])], 2)
        steps.insert(2 if rng.random() < turning else 0, step)
    return path


def peeled_board(rng, columns, rows, cut=(), **options):
    arrows = peel(rng, rectangle(columns, rows), **options)
    rng.shuffle(arrows)
    return Board(arrows=arrows, cut=list(cut))
