"""The pieces that Block Blast deals. A piece is a tuple of rows, such as ("##", "#.")."""

from collections.abc import Sequence

import numpy as np

from arrowoutd.schema import Cell
from arrowoutd.vision.picture import Array

Piece = tuple[str, ...]

LONGEST_SIDE = 5

SHAPES = {
    "dot": "#",
    "bar of two": "##",
    "bar of three": "###",
    "bar of four": "####",
    "bar of five": "#####",
    "small square": "## ##",
    "slab": "### ###",
    "big square": "### ### ###",
    "small corner": "#. ##",
    "big corner": "#.. #.. ###",
    "hook": "#.. ###",
    "tee": ".#. ###",
    "step": "##. .##",
    "diagonal of two": "#. .#",
    "diagonal of three": "#.. .#. ..#",
}


def as_grid(rows: Sequence[str]) -> Array:
    return np.array([[mark == "#" for mark in row] for row in rows])


def as_rows(grid: Array) -> Piece:
    return tuple("".join("#" if filled else "." for filled in row) for row in grid)


def cells_of(rows: Sequence[str], at: Cell = (0, 0)) -> list[Cell]:
    return [(at[0] + x, at[1] + y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"]


def turns(shape: str) -> list[Piece]:
    """A shape's distinct quarter turns and mirror images."""
    grid = as_grid(shape.split())
    return sorted({as_rows(np.rot90(side, quarters)) for side in (grid, grid.T) for quarters in range(4)})


SHAPE_OF: dict[Piece, str] = {piece: shape for shape in SHAPES.values() for piece in turns(shape)}
PIECES = list(SHAPE_OF)

_TURNS = np.array([list(SHAPE_OF.values()).count(shape) for shape in SHAPE_OF.values()])
CHANCES: dict[str, Array] = {
    "pieces": np.full(len(PIECES), 1 / len(PIECES)),
    "shapes": 1 / (len(SHAPES) * _TURNS),
}
"""Two ways to deal: every piece alike, or every shape alike, which brings more big squares and long bars."""
EXPECTED = (CHANCES["pieces"] + CHANCES["shapes"]) / 2
"""What the player prepares for, not knowing how the game deals."""
