"""An arrows board and its solution."""

from collections import Counter
from itertools import count, pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, field_validator, model_validator

from arrowoutd.games.protocol import Answer
from arrowoutd.schema import Cell, Point, Strict

MOST_CELLS = 100_000
FARTHEST = 1_000_000_000

Direction = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
Side = Literal["N", "E", "S", "W"]
STEP: dict[Direction, Cell] = {
    "N": (0, -1), "NE": (1, -1), "E": (1, 0), "SE": (1, 1),
    "S": (0, 1), "SW": (-1, 1), "W": (-1, 0), "NW": (-1, -1),
}  # fmt: skip
_EDGE: dict[Side, str] = {"N": "top", "E": "right", "S": "bottom", "W": "left"}

_ANY_CASE = BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value)
_Coordinate = Annotated[int, Field(ge=-FARTHEST, le=FARTHEST)]
_Cell = tuple[_Coordinate, _Coordinate]


class Arrow(Strict):
    id: int
    gx: _Coordinate
    gy: _Coordinate
    dir: Annotated[Direction, _ANY_CASE]
    cells: list[_Cell] = Field(description="Head first, each next to the last; the head alone if left out.")
    tap: Point | None = Field(default=None, description="The pixel centre of the head cell.")
    confidence: float | None = Field(default=None, description="How sure the reading is, from 0 to 1.")
    cut_off: bool = Field(default=False, description="It may go on off the screen, so it is never tapped.")

    def __str__(self) -> str:
        return f"arrow {self.id} at ({self.gx}, {self.gy}) pointing {self.dir}"

    @model_validator(mode="before")
    @classmethod
    def _head_or_cells(cls, data: Any) -> Any:
        """Either of the two gives the other."""
        if not isinstance(data, dict):
            return data
        match data:
            case {"gx": _, "gy": _, "cells": [_, *_]}:
                return data
            case {"cells": [[gx, gy], *_]}:
                return {"gx": gx, "gy": gy} | data
            case {"gx": gx, "gy": gy} if not data.get("cells"):
                return data | {"cells": [(gx, gy)]}
        if not data.get("cells"):
            raise ValueError("an arrow needs gx and gy, or cells")
        return data

    @model_validator(mode="after")
    def _is_a_path(self) -> Self:
        if self.cells[0] != (self.gx, self.gy):
            raise ValueError(f"the cells of {self} must start at its head, not at {self.cells[0]}")
        # An arrow that is cut off may leave the screen and come back.
        if not self.cut_off:
            for (x, y), (u, v) in pairwise(self.cells):
                if not (-1 <= x - u <= 1 and -1 <= y - v <= 1):
                    raise ValueError(f"{self} jumps from {(x, y)} to {(u, v)}; list every cell, in order")
        return self


class Grid(Strict):
    """Where the lattice lies in the picture: cell (gx, gy) is centred on origin + (gx, gy) * pitch."""

    origin: Point
    pitch: Point


class Board(Strict):
    # Printing a board that is over the limit would take far longer than refusing it.
    model_config = ConfigDict(hide_input_in_errors=True)

    arrows: list[Arrow]
    walls: list[_Cell] = Field(default=[], description="Also bodies whose head is off the screen.")
    cut: list[Annotated[Side, _ANY_CASE]] = Field(
        default=[], description="The sides on which the board runs off the screen."
    )
    grid: Grid | None = None

    @field_validator("walls", "cut", mode="before")
    @classmethod
    def _blank_is_empty(cls, value: Any) -> Any:
        return [] if value is None else value

    @field_validator("arrows", mode="before")
    @classmethod
    def _numbered(cls, arrows: Any) -> Any:
        """An arrow without an id gets the lowest free one from 1."""
        if not isinstance(arrows, list):
            return arrows
        # Counted before any cell is parsed: YAML aliases make a huge board of a small file.
        typed = [arrow for arrow in arrows if isinstance(arrow, dict)]
        listed = sum(len(cells) for arrow in typed if isinstance(cells := arrow.get("cells"), list))
        _within_limit(max(listed, len(arrows)))
        taken = {str(arrow.get("id")) for arrow in typed}
        free = (number for number in count(1) if str(number) not in taken)
        return [a | {"id": next(free)} if isinstance(a, dict) and a.get("id") is None else a for a in arrows]

    @model_validator(mode="after")
    def _nothing_twice(self) -> Self:
        cells = [cell for arrow in self.arrows for cell in arrow.cells] + list(set(self.walls))
        _within_limit(len(cells))
        if (twice := _repeated([arrow.id for arrow in self.arrows])) is not None:
            raise ValueError(f"two arrows have the id {twice}")
        if shared := _repeated(cells):
            owners = [str(arrow) for arrow in self.arrows if shared in arrow.cells][:2]
            owners += ["a wall"] * (shared in self.walls)
            raise ValueError(f"cell {shared} is taken twice, by {' and '.join(owners)}")
        if not self.cut and (arrow := next((a for a in self.arrows if a.cut_off), None)):
            raise ValueError(f"{arrow} is cut_off, so cut must name the sides that run off the screen")
        return self


def _within_limit(cells: int) -> None:
    if cells > MOST_CELLS:
        raise ValueError(f"the board fills {cells:,} cells, and the limit is {MOST_CELLS:,}")


def _repeated(values: list[Any]) -> Any:
    return Counter(values).most_common(1)[0][0] if len(set(values)) < len(values) else None


class Solution(Answer):
    order: list[int] = Field(description="The ids of the arrows, in the order to tap them.")
    waiting: list[int] = Field(default=[], description="Arrows that depend on what is off the screen.")
    cut: list[Side] = Field(default=[], description="The sides on which the board runs off the screen.")
    advice: str | None = Field(default=None, description="What to do next, when the answer is partial.")

    def summary(self) -> str:
        taps = "tap" if len(self.order) == 1 else "taps"
        if self.cut:
            return f"{len(self.order) or 'no'} certain {taps}, {len(self.waiting)} left for later"
        return f"{len(self.order)} {taps}" if self.order else "the board is clear"

    def is_partial(self) -> bool:
        return bool(self.cut)


def what_next(cut: list[Side], any_taps: bool) -> str:
    """Advice for a board that runs off the screen."""
    *others, last = (edge for side, edge in _EDGE.items() if side in cut)
    edges = f"{', '.join(others)} and {last}" if others else last
    start = "After these taps, zoom" if any_taps else "Zoom"
    return f"The board runs off the screen at the {edges}. {start} out or scroll, and take a new screenshot."
