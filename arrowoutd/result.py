"""What comes of one input: the result, why it failed, and the files that go beside it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field

Status = Literal["solved", "partial", "failed", "ignored"]
PLEASE_REPORT = "This is a fault in arrowoutd; please report it with the input."


def as_text(name: str) -> str:
    """A file name that JSON can hold: the file system allows bytes that are not UTF-8."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


class Input(BaseModel):
    """The file that was read."""

    name: str = Field(description="Without its folder. Bytes that are not UTF-8 become U+FFFD.")
    sha256: str = Field(description="Empty for a file that was not read.")
    width: int | None = Field(default=None, description="Pixels, upright; null for text.")
    height: int | None = None

    @classmethod
    def of(cls, name: str, data: bytes | memoryview) -> Input:
        return cls(name=as_text(name), sha256=hashlib.sha256(data).hexdigest())

    @classmethod
    def unread(cls, name: str) -> Input:
        return cls(name=as_text(name), sha256="")


class Failure(BaseModel):
    """Why there is no answer."""

    code: str = Field(description="Stable; for programs.")
    message: str = Field(description="What went wrong and where, with the measured value and its threshold.")
    advice: str = Field(description="What to do.")

    @classmethod
    def of_fault(cls, error: Exception) -> Failure:
        return cls(code="internal_error", message=f"Solving stopped with {error!r}.", advice=PLEASE_REPORT)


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
    timings_ms: dict[str, float] = Field(
        default_factory=dict, description="Each stage's time; `total` runs from the bytes to the solution."
    )

    @property
    def answered(self) -> bool:
        return self.status in ("solved", "partial")


class Refusal(Exception):
    """Raised by any stage that will not answer. `debug` paints the picture that shows why.

    A reader's refusal is `proven` if the picture can be of no other game.
    """

    def __init__(
        self,
        code: str,
        message: str,
        advice: str,
        debug: Callable[[], Any] | None = None,
        *,
        proven: bool = False,
    ) -> None:
        super().__init__(message)
        self.failure = Failure(code=code, message=message, advice=advice)
        self.debug, self.proven = debug, proven


@dataclass(frozen=True)
class Outcome:
    """A result with its files. They are made on demand, so the answer is written before the rest is drawn."""

    result: Result
    answer: Callable[[], bytes] | None = None
    page: Callable[[], str | None] | None = None
    debug: Callable[[], bytes] | None = None

    @classmethod
    def of_failure(cls, source: Input, failure: Failure) -> Outcome:
        """For a failure outside the pipeline, such as a file that can't be read."""
        untimed = {"total": 0.0}
        return cls(
            Result(
                input=source, status="failed", failure=failure, summary=failure.message, timings_ms=untimed
            )
        )
