"""A position, the reply to it, and what changed since the last frame.

A `position` is the nine cells as one string, row by row, such as "X...O...X". A cell's `number` runs from 1
to 9 in that order.
"""

from typing import Literal

from pydantic import BaseModel, Field, field_validator

from arrowoutd.games.protocol import Answer
from arrowoutd.schema import Cell, Point, Strict

Mark = Literal["X", "O"]
MARKS: tuple[Mark, Mark] = ("X", "O")
EMPTY = "."


class Board(Strict):
    rows: tuple[str, ...] = Field(description="X is a cross or a dark disc, O a ring or a light one.")
    angle: float = Field(default=0, ge=-90, le=90, description="Slope of the rows: degrees, clockwise.")
    corners: tuple[Point, Point, Point, Point] | None = Field(
        default=None, description="Pixels, clockwise from the top left."
    )
    centre: Point | None = None
    cell_centres: tuple[Point, ...] | None = Field(
        default=None, min_length=9, max_length=9, description="Pixels, for cells 1 to 9."
    )

    @field_validator("rows")
    @classmethod
    def _three_by_three(cls, rows: tuple[str, ...]) -> tuple[str, ...]:
        if len(rows) != 3:
            raise ValueError(f"a board has 3 rows, not {len(rows)}")
        for number, row in enumerate(rows, 1):
            if len(row) != 3:
                raise ValueError(f"row {number} has {len(row)} cells, not 3")
            if stray := [character for character in row if character not in "XOxo."]:
                raise ValueError(f"row {number} holds {stray[0]!r}; use the letters X and O, and . for empty")
        return tuple(row.upper() for row in rows)

    @property
    def position(self) -> str:
        return "".join(self.rows)


class Step(BaseModel):
    """A piece going from one numbered cell to another; null is beside the board."""

    mark: Mark
    source: int | None = None
    target: int | None = None

    def __str__(self) -> str:
        if self.source is None:
            return f"{self.mark} on {self.target}"
        return (
            f"{self.mark} off {self.source}"
            if self.target is None
            else f"{self.mark} from {self.source} to {self.target}"
        )


class Change(BaseModel):
    """What happened between two frames."""

    kind: Literal["none", "move", "new_game", "moved", "removed", "swapped", "added"]
    played: list[Step] = Field(default=[], description="The fair moves that were made.")
    put_back: list[Step] = Field(default=[], description="What undoes the cheating, in a workable order.")

    def __str__(self) -> str:
        if self.put_back:
            return f"a piece was {self.kind}: put {', then '.join(map(str, self.put_back))}"
        if self.kind == "move":
            return f"played {' and '.join(map(str, self.played))}"
        return "new game" if self.kind == "new_game" else "no change"


class Solution(Answer):
    outcome: Literal["in_play", "x_won", "o_won", "draw", "impossible"]
    to_move: Mark | None = None
    move: Cell | None = None
    number: int | None = Field(default=None, description="The move's cell, from 1 to 9.")
    forecast: Literal["win", "draw", "loss"] | None = Field(
        default=None, description="For the side to move, when both play perfectly."
    )
    line: list[int] = Field(default=[], description="The numbers of three cells in a row.")
    reason: str | None = Field(default=None, description="Why there is no move.")
    change: Change | None = None

    def summary(self) -> str:
        prospect = {"win": "and wins", "draw": "and can hold a draw", "loss": "but can be beaten", None: ""}
        reply = self.reason or f"{self.to_move} plays cell {self.number} {prospect[self.forecast]}"
        return f"{self.change}; {reply}" if self.change else reply
