"""An arrows board and its solution."""

from typing import Any, Literal

from pydantic import Field, model_validator

from arrowoutd.games.protocol import Answer
from arrowoutd.schema import Cell, Point, Strict

Direction = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
Side = Literal["N", "E", "S", "W"]
STEP: dict[Direction, Cell] = {
    "N": (0, -1), "NE": (1, -1), "E": (1, 0), "SE": (1, 1),
    "S": (0, 1), "SW": (-1, 1), "W": (-1, 0), "NW": (-1, -1),
}  # fmt: skip


class Arrow(Strict):
    id: int
    gx: int
    gy: int
    dir: Direction
    cells: list[Cell] = Field(description="Head first; the head alone if left out.")
    tap: Point | None = Field(default=None, description="The pixel centre of the head cell.")
    confidence: float | None = None
    cut_off: bool = Field(default=False, description="It may go on off the screen, so it is never tapped.")

    @model_validator(mode="before")
    @classmethod
    def _head_alone(cls, data: Any) -> Any:
        if isinstance(data, dict) and not data.get("cells"):
            return data | {"cells": [(data.get("gx"), data.get("gy"))]}
        return data


class Grid(Strict):
    """Where the lattice lies in the picture: cell (gx, gy) is centred on origin + (gx, gy) * pitch."""

    origin: Point
    pitch: Point


class Board(Strict):
    arrows: list[Arrow]
    walls: list[Cell] = Field(default=[], description="Also bodies whose head is off the screen.")
    cut: list[Side] = Field(default=[], description="The sides on which the board runs off the screen.")
    grid: Grid | None = None


class Solution(Answer):
    order: list[int]
    waiting: list[int] = Field(default=[], description="Arrows that depend on what is off the screen.")
    cut: list[Side] = []

    def summary(self) -> str:
        return f"{len(self.order)} taps"

    def is_partial(self) -> bool:
        return bool(self.cut)
