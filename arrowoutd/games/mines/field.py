"""The solver's form of a board: an int8 array with a border, so that every cell has eight neighbours."""

import numpy as np

from arrowoutd.vision.picture import Array

# 0 to 8 are the numbers.
UNKNOWN = 9
MINE = 10
SAFE = 11
"""No mine, and no number that still says anything."""
BORDER = 12

_CODES = bytes.maketrans(b".12345678#F*", bytes([*range(9), UNKNOWN, UNKNOWN, MINE]))


def field_of(rows: list[str]) -> Array:
    """Flags count as unknown: they may be wrong."""
    codes = np.frombuffer("".join(rows).encode().translate(_CODES), np.int8)
    return bordered(codes.reshape(len(rows), -1))


def bordered(cells: Array) -> Array:
    field = np.full((cells.shape[0] + 2, cells.shape[1] + 2), BORDER, np.int8)
    field[1:-1, 1:-1] = cells
    return field
