"""The base of every model that holds what a user typed: settings and boards."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

Cell = tuple[int, int]
"""Column and row, from 0 at the top left."""
Point = tuple[float, float]
"""A pixel of the upright input."""


class Strict(BaseModel):
    """A misspelt key is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def setting(default: Any, meaning: str, *, unit: str | None = None, **limits: Any) -> Any:
    """A setting with its line of help, its unit and its range (pydantic's ge, le, ...)."""
    return Field(default, description=meaning, json_schema_extra={"unit": unit} if unit else None, **limits)
