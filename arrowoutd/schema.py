"""The base of every model that holds what a user typed: settings and boards."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from arrowoutd.text import counted

Cell = tuple[int, int]
"""Column and row, from 0 at the top left."""
Point = tuple[float, float]
"""A pixel of the upright input."""
Pixels = Annotated[float, Field(ge=-1_000_000, le=1_000_000)]
"""A typed position or length that is computed with: far more than any picture has, and far from overflow."""


class Strict(BaseModel):
    """A misspelt key is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def setting(default: Any, meaning: str, *, unit: str | None = None, **limits: Any) -> Any:
    """A setting with its line of help, its unit and its range (pydantic's ge, le, ...)."""
    return Field(default, description=meaning, json_schema_extra={"unit": unit} if unit else None, **limits)


def _quoted(rows: object) -> object:
    for number, row in enumerate(rows if isinstance(rows, list) else (), 1):
        if row is None or isinstance(row, int | float):
            raise ValueError(f"row {number} needs quotes, or # starts a comment and digits make a number")
    return rows


Rows = Annotated[list[str], Field(min_length=1), BeforeValidator(_quoted)]
"""A grid as one string for each row."""


def require_rectangle(rows: Sequence[str], marks: str, legend: str) -> None:
    """Raises `ValueError` for the first row that is ragged or holds another mark. `legend` explains them."""
    for number, row in enumerate(rows, 1):
        if stray := row.lstrip(marks):
            raise ValueError(f"row {number} holds {stray[0]!r}; {legend}")
        if len(row) != len(rows[0]):
            raise ValueError(f"row {number} has {counted(len(row), 'cell')}, but row 1 has {len(rows[0])}")
