"""A Block Blast position and its solution."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from arrowoutd.games.blocks.pieces import LONGEST_SIDE, cells_of
from arrowoutd.games.protocol import Answer
from arrowoutd.schema import Cell, Pixels, Point, Rows, Strict, require_rectangle
from arrowoutd.text import counted

SIZES = (8, 9, 10)
TRAY_SLOTS = 3
BOX = 3
_LEGEND = "use # for a block and . for an empty cell"


def _square(rows: list[str]) -> list[str]:
    require_rectangle(rows, "#.", _LEGEND)
    if len(rows) not in SIZES or len(rows[0]) != len(rows):
        raise ValueError(f"the board is {len(rows[0])}x{len(rows)}; it must be 8x8, 9x9 or 10x10")
    return rows


def _piece(rows: list[str]) -> list[str]:
    require_rectangle(rows, "#.", _LEGEND)
    if max(len(rows), len(rows[0])) > LONGEST_SIDE:
        raise ValueError(f"the piece is {len(rows[0])}x{len(rows)}; no side may pass {LONGEST_SIDE}")
    rims = (rows[0], rows[-1], [row[:1] for row in rows], [row[-1:] for row in rows])
    if not all("#" in rim for rim in rims):
        raise ValueError("the piece has an empty outer row or column; leave it out")
    return rows


Area = tuple[Pixels, Pixels, Pixels, Pixels]
"""Left, top, right and bottom, in pixels."""


class Board(Strict):
    rows: Annotated[Rows, AfterValidator(_square)]
    pieces: list[Annotated[Rows, AfterValidator(_piece)]] = Field(min_length=1, max_length=TRAY_SLOTS)
    boxes: bool = Field(default=False, description="3x3 boxes clear too.")
    area: Area | None = Field(default=None, description="Where the cells lie in the picture.")
    piece_areas: list[Area] | None = Field(default=None, description="Where each piece lies in the picture.")

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.boxes and len(self.rows) != BOX * BOX:
            raise ValueError("boxes clear only on a 9x9 board")
        if self.piece_areas is not None and len(self.piece_areas) != len(self.pieces):
            raise ValueError("piece_areas must have one area for each piece, or be left out")
        if full := full_groups(self.rows, self.boxes):
            raise ValueError(f"{next(iter(full))} is full, so it would have cleared")
        return self


@cache
def groups(size: int, boxes: bool) -> dict[str, list[Cell]]:
    """Each row, column and box that clears when full, by its name. Names count from 1."""
    found = {f"row {y + 1}": [(x, y) for x in range(size)] for y in range(size)}
    found |= {f"column {x + 1}": [(x, y) for y in range(size)] for x in range(size)}
    for box in range(size if boxes else 0):
        left, top = box % BOX * BOX, box // BOX * BOX
        found[f"box {box + 1}"] = [(left + x, top + y) for y in range(BOX) for x in range(BOX)]
    return found


def full_groups(rows: Sequence[str], boxes: bool) -> dict[str, list[Cell]]:
    blocks = set(cells_of(rows))
    return {name: cells for name, cells in groups(len(rows), boxes).items() if blocks.issuperset(cells)}


class Move(BaseModel):
    piece: int = Field(description="The index in the board's pieces.")
    at: Cell = Field(description="The cell under the top left of the piece's bounding box.")
    clears: list[str] = Field(default=[], description='Such as "row 3"; these names count from 1.')
    drag_from: Point | None = Field(default=None, description="The pixel centre of the piece in the tray.")
    drag_to: Point | None = Field(default=None, description="The pixel centre of the piece once placed.")


class Solution(Answer):
    moves: list[Move]
    unplaced: list[int] = Field(default=[], description="The pieces for which no order makes room.")

    def summary(self) -> str:
        placed, clears = len(self.moves), sum(len(move.clears) for move in self.moves)
        if not placed:
            return "game over: no piece fits"
        if self.unplaced:
            return f"only {placed} of {placed + len(self.unplaced)} pieces can be placed"
        return f"{counted(placed, 'move')}, {counted(clears, 'line')} cleared"
