"""A scenario: the box, the cells in it and the queries."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, SerializerFunctionWrapHandler, field_serializer, model_validator

from arrowoutd.games.compiled import without_waiting
from arrowoutd.schema import Strict
from arrowoutd.vision.picture import Array

STEPS_PER_SECOND = 15
STEP = 1 / STEPS_PER_SECOND
"""The length of a step in seconds, and so the furthest that a cell goes in one."""
X, Y, RADIUS, RANGE = range(4)
"""The columns of an array of discs."""
LETTERS = "rgby"
COLOUR_NAMES = ("red", "green", "blue", "yellow")
"""The ring of colours. Arrays hold a colour as its place here."""

MOST_CELLS = 1_000_000
MOST_QUERIES = 1_000_000
MOST_LISTED = 5_000
"""A result repeats the cells and the queries only up to this many."""
SHORTEST = 1e-9
LONGEST = 1e9
"""Of a side of the box or a time. Beyond it, doubles can't place a cell to a millionth."""

_SPELLINGS = dict(zip(COLOUR_NAMES, LETTERS, strict=True))


def _letter(colour: Any) -> Any:
    return _SPELLINGS.get(colour.lower(), colour.lower()) if isinstance(colour, str) else colour


Colour = Annotated[Literal["r", "g", "b", "y"], BeforeValidator(_letter)]
Length = Annotated[float, Field(ge=SHORTEST, le=LONGEST)]
Disc = tuple[float, float, Length, Annotated[float, Field(ge=0)], Colour]
Query = tuple[Annotated[float, Field(ge=0, le=LONGEST)], Annotated[int, Field(ge=0)]]


def step_at(seconds: Any) -> Any:
    """The complete steps by a time, or by each of an array of times. In doubles 8.2 * 15 is under 123."""
    return np.floor(STEPS_PER_SECOND * seconds + 1e-9).astype(np.int64)


class Misfit(ValueError):
    """Numbers that are each in order but don't fit together. `rows` are the cells or queries at fault."""

    def __init__(self, code: str, message: str, section: Literal["cells", "queries"], *rows: int) -> None:
        super().__init__(message)
        self.code, self.section, self.rows = code, section, rows


class Board(Strict):
    width: Length
    height: Length
    cells: list[Disc] = Field(
        min_length=1, max_length=MOST_CELLS, fail_fast=True, description="x, y, radius, range, colour."
    )
    queries: list[Query] = Field(
        default=[], max_length=MOST_QUERIES, fail_fast=True, description="Seconds and cell number."
    )

    @cached_property
    def discs(self) -> Array:
        """Cells x 4, by the columns X, Y, RADIUS and RANGE."""
        return np.fromiter((cell[:4] for cell in self.cells), np.dtype((float, 4)), len(self.cells))

    @cached_property
    def colours(self) -> Array:
        return np.array([LETTERS.index(cell[4]) for cell in self.cells], np.uint8)

    @cached_property
    def query_steps(self) -> Array:
        steps: Array = step_at(np.array([seconds for seconds, _ in self.queries], float))
        return steps

    @property
    def steps(self) -> int:
        """How many steps answer every query."""
        return int(self.query_steps.max(initial=0))

    @property
    def rounding(self) -> float:
        """A distance too small to be anything but the rounding of doubles in a box of this size."""
        return 1024 * float(np.spacing(max(self.width, self.height)))

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        for query, (_, cell) in enumerate(self.queries):
            if cell >= len(self.cells):
                message = f"there is no cell {cell}; the cells are numbered 0 to {len(self.cells) - 1}"
                raise Misfit("unknown_cell", message, "queries", query)
        self._require_inside()
        without_waiting("cells", self._require_apart)
        return self

    def _require_inside(self) -> None:
        centres, radii = self.discs[:, :2], self.discs[:, RADIUS, None]
        beyond = np.maximum(radii - centres, centres + radii - (self.width, self.height)).max(axis=1)
        if len(outside := np.flatnonzero(beyond > self.rounding)):
            cell, box = int(outside[0]), f"{self.width:g} x {self.height:g}"
            message = f"cell {cell} reaches {beyond[cell]:.6g} outside the {box} box"
            raise Misfit("outside_box", message, "cells", cell)

    def _require_apart(self) -> None:
        from arrowoutd.games.cells.tree import first_overlap, plant, room_for_all

        tree = plant(self.discs, self.colours)
        one, other = first_overlap(tree, self.rounding, room_for_all(tree))
        if one >= 0:
            a, b = self.discs[one], self.discs[other]
            depth = a[RADIUS] + b[RADIUS] - np.hypot(*(a[:2] - b[:2]))
            raise Misfit("overlap", f"cells {one} and {other} overlap by {depth:.6g}", "cells", one, other)

    @field_serializer("cells", "queries", mode="wrap", when_used="json")
    def _unless_long(self, rows: list[Any], write: SerializerFunctionWrapHandler) -> Any:
        return write(rows) if len(rows) <= MOST_LISTED else None
