"""A Minesweeper board and its solution."""

from typing import Literal, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from arrowoutd.games.protocol import Answer
from arrowoutd.schema import Cell, Pixels, Rows, Strict, require_rectangle
from arrowoutd.text import counted

MAX_SIDE = 100
TILES = ".12345678#F*"
_SPELLINGS = str.maketrans("0?f", ".#F", " ")
_STANDARD = {(8, 8): 10, (9, 9): 10, (16, 16): 40, (16, 30): 99, (8, 10): 10, (14, 18): 40, (20, 24): 99}


def standard_total(width: int, height: int) -> int | None:
    """The mines of Windows' and Google's levels, either way up."""
    return _STANDARD.get((min(width, height), max(width, height)))


class Grid(Strict):
    """Where the board lies in the picture: cell (gx, gy) is centred on origin + (gx, gy) * pitch."""

    origin: tuple[Pixels, Pixels]
    pitch: tuple[Pixels, Pixels]

    def pixel(self, cell: Cell) -> tuple[int, int]:
        return round(self.origin[0] + cell[0] * self.pitch[0]), round(
            self.origin[1] + cell[1] * self.pitch[1]
        )


class Board(Strict):
    rows: Rows = Field(max_length=MAX_SIDE, description="# covered, F flag, . blank, 1 to 8, * shown mine.")
    mines_left: int | None = Field(
        default=None, ge=-(MAX_SIDE**2), le=MAX_SIDE**2, description="The total less the flags."
    )
    grid: Grid | None = None

    @field_validator("rows")
    @classmethod
    def _rectangle_of_tiles(cls, rows: list[str]) -> list[str]:
        rows = [row.translate(_SPELLINGS) for row in rows]
        require_rectangle(rows, TILES, "the tiles are # F . * and 1 to 8")
        if not 1 <= len(rows[0]) <= MAX_SIDE:
            raise ValueError(f"the rows have {len(rows[0]):,} cells; a row has 1 to {MAX_SIDE}")
        return rows

    @model_validator(mode="after")
    def _total_is_not_negative(self) -> Self:
        if (self.total or 0) < 0:
            raise ValueError(
                f"mines_left is {self.mines_left}, but the board has only {counted(self.count('F'), 'flag')}"
            )
        return self

    def count(self, tile: str) -> int:
        return "".join(self.rows).count(tile)

    @property
    def total(self) -> int | None:
        """The counter falls with every flag, right or wrong, so this does not trust the flags."""
        return None if self.mines_left is None else self.mines_left + self.count("F")


class Clicks(BaseModel):
    """The pixel at the centre of each cell of the solution, in the same order."""

    safe: list[tuple[int, int]]
    mines: list[tuple[int, int]]
    guess: tuple[int, int] | None


class Solution(Answer):
    state: Literal["playing", "won", "lost", "over"] = "playing"
    safe: list[Cell] = Field(default=[], description="Certainly safe.")
    mines: list[Cell] = Field(default=[], description="Certainly mines, flagged or not.")
    guess: Cell | None = None
    probability: list[list[float | None]] = Field(default=[], description="Of a mine; null where opened.")
    wrong_flags: list[Cell] = Field(default=[], description="Flags on cells that are certainly safe.")
    unproven_flags: list[Cell] = Field(
        default=[], description="In a won game, the flags that neither a number nor the counter proves."
    )
    exact: bool = Field(default=True, description="False where the odds are estimates.")
    total: int | None = Field(default=None, description="The number of mines that the odds rest on.")
    total_assumed: bool = False
    clicks: Clicks | None = None

    def summary(self) -> str:
        if self.unproven_flags:
            x, y = self.unproven_flags[0]
            flags = counted(len(self.unproven_flags), "flag")
            return f"won if the flags are right; no number proves {flags} (see column {x + 1}, row {y + 1})"
        if self.state != "playing":
            return "the game is over" if self.state == "over" else f"the game is {self.state}"
        if self.guess:
            x, y = self.guess
            risk = min(max(self.probability[y][x] or 0, 0.01), 0.99)
            words = f"no safe cell; guess column {x + 1}, row {y + 1} ({risk:.0%} risk)"
        else:
            words = f"{counted(len(self.safe), 'safe cell')}, {counted(len(self.mines), 'mine')}"
        return words + (f", {counted(len(self.wrong_flags), 'wrong flag')}" if self.wrong_flags else "")
