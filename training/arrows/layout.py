"""Random solvable boards."""

import math
from dataclasses import dataclass
from random import Random

from arrowoutd.games.arrows.board import STEP
from arrowoutd.schema import Cell

STEPS = list(STEP.values())
STRAIGHT = STEPS[::2]


@dataclass
class Snake:
    cells: list[Cell]
    """Head first."""
    step: Cell


@dataclass
class Layout:
    area: set[Cell]
    snakes: list[Snake]
    """In an order that clears the board."""
    walls: set[Cell]


@dataclass(frozen=True)
class Rules:
    longest: int = 12
    singles: bool = True
    turned: float = 0
    """The share of heads that don't follow their last segment."""
    diagonals: bool = False
    walls: float = 0


def random_area(rng: Random, columns: int, rows: int) -> set[Cell]:
    """A rectangle, or a few ellipses that may form islands."""
    cells = {(x, y) for x in range(columns) for y in range(rows)}
    if min(columns, rows) < 7 or rng.random() < 0.65:
        return cells
    blobs = [
        (rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.5), rng.uniform(0.2, 0.5))
        for _ in range(rng.randint(1, 4))
    ]
    return {
        (x, y)
        for x, y in cells
        if any(math.hypot((x / columns - cx) / rx, (y / rows - cy) / ry) < 1 for cx, cy, rx, ry in blobs)
    }


def random_layout(rng: Random, area: set[Cell], rules: Rules) -> Layout:
    """Peel arrows off the outside of the area, so that each has a free ray when its turn comes."""
    pending = sorted(area)
    rng.shuffle(pending)
    walls = {pending.pop() for _ in range(int(rules.walls * len(pending)))}
    free, snakes = set(pending), []
    reach = 1 + max(max(cell) for cell in area) - min(min(cell) for cell in area)
    straightness = rng.uniform(0.1, 0.9)
    while pending:
        x, y = pending.pop()
        for _ in range(8):
            if (x, y) not in free:
                break
            dx, dy = step = rng.choice(STEPS if rules.diagonals else STRAIGHT)
            ray = [(x + k * dx, y + k * dy) for k in range(reach)]
            head = next(cell for cell in reversed(ray) if cell in free or cell in walls)
            if head in walls:
                continue
            cells = _grow(rng, head, step, free, rules, straightness)
            if len(cells) > 1 or rules.singles:
                free.difference_update(cells)
                snakes.append(Snake(cells, step))
        free.discard((x, y))
    return Layout(area, snakes, walls)


def _grow(
    rng: Random, head: Cell, step: Cell, free: set[Cell], rules: Rules, straightness: float
) -> list[Cell]:
    cells, heading = [head], (-step[0], -step[1])
    turned = step not in STRAIGHT or rng.random() < rules.turned
    length = rng.randint(1 if rules.singles else 2, rules.longest)
    while len(cells) < length:
        x, y = cells[-1]
        ways = [(a, b) for a, b in STRAIGHT if (x + a, y + b) in free and (x + a, y + b) not in cells]
        if len(cells) == 1:
            ways = [way for way in ways if (way != heading) == turned]
        if not ways:
            break
        if heading not in ways or rng.random() > straightness:
            heading = rng.choice(ways)
        cells.append((x + heading[0], y + heading[1]))
    return cells
