"""What comes of one input: the result, why it failed, and the files that go beside it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field

Status = Literal["solved", "partial", "failed", "ignored"]


class Input(BaseModel):
    """The file that was read."""

    name: str
    sha256: str
    width: int | None = Field(default=None, description="Pixels, upright; null for text.")
    height: int | None = None


class Failure(BaseModel):
    """Why there is no answer."""

    code: str = Field(description="Stable; for programs.")
    message: str = Field(description="What went wrong and where, with the measured value and its threshold.")
    advice: str = Field(description="What to do.")


class Result(BaseModel):
    """The outcome of one input. Each game has its own form of `board` and `solution`."""

    format: Literal[1] = 1
    input: Input
    status: Status
    game: str | None = None
    board: dict[str, Any] | None = None
    solution: dict[str, Any] | None = None
    summary: str = Field(default="", description="One line for a log or a notification.")
    failure: Failure | None = None
    timings_ms: dict[str, float] = Field(default_factory=dict)

    @property
    def answered(self) -> bool:
        return self.status in ("solved", "partial")


class Refusal(Exception):
    """Raised by any stage that will not answer. `debug` paints the picture that shows why."""

    def __init__(self, code: str, message: str, advice: str, debug: Callable[[], Any] | None = None) -> None:
        super().__init__(message)
        self.failure = Failure(code=code, message=message, advice=advice)
        self.debug = debug


@dataclass(frozen=True)
class Outcome:
    """A result with its files. They are made on demand, so the answer is written before the rest is drawn."""

    result: Result
    answer: Callable[[], bytes] | None = None
    page: Callable[[], str | None] | None = None
    debug: Callable[[], bytes] | None = None
