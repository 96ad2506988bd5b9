"""Seeded random scenarios."""

import math

import numpy as np

from arrowoutd.games.cells.board import LETTERS

# Of a plot's side. The gap that remains is far more than rounding takes.
WIDEST = 0.9
RANGE_IN_RADII = 4


def random_scenario(
    count: int,
    *,
    width: float = 800,
    height: float = 600,
    radius: float = 10,
    reach: float | None = None,
    seconds: float = 10,
    queries: int = 10,
    seed: int = 0,
) -> str:
    """Each cell lies somewhere in its own plot of a grid, so none overlap, however many there are."""
    rng = np.random.default_rng(seed)
    columns = min(math.ceil(math.sqrt(count * width / height)), count)
    rows = math.ceil(count / columns)
    plot = np.array([width / columns, height / rows])
    largest = min(radius, WIDEST * plot.min() / 2)
    radii = largest * rng.uniform(0.3, 1, (count, 1))
    row, column = np.divmod(rng.permutation(columns * rows)[:count], columns)
    inset = radii / WIDEST
    centres = np.column_stack([column, row]) * plot + inset + rng.random((count, 2)) * (plot - 2 * inset)
    ranges = rng.uniform(0, RANGE_IN_RADII * largest if reach is None else reach, count)
    digits = max(4 - math.floor(math.log10(largest)), 0)
    discs = np.column_stack([centres, radii, ranges]).round(digits).tolist()
    cells = zip(discs, rng.integers(4, size=count).tolist(), strict=True)
    asked = enumerate(rng.integers(count, size=queries).tolist(), 1)
    lines = [
        f"{width} {height}",
        str(count),
        *(f"{x} {y} {size} {sight} {LETTERS[colour]}" for (x, y, size, sight), colour in cells),
        str(queries),
        *(f"{round(seconds * number / queries, 6)} {cell}" for number, cell in asked),
    ]
    return "\n".join(lines) + "\n"
