"""What a game gives the pipeline."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel

from arrowoutd.vision.picture import Image, Picture

B = TypeVar("B", bound=BaseModel)
A = TypeVar("A", bound="Answer")
S = TypeVar("S", bound=BaseModel)


class NotThisGame(Exception):
    """The picture holds no board of this game. A board that is there but doubtful is a `Refusal`."""


class Answer(BaseModel):
    """The base of each game's solution."""

    def summary(self) -> str:
        """One short line, such as "53 taps"."""
        raise NotImplementedError

    def is_partial(self) -> bool:
        return False


@dataclass(frozen=True)
class Reading(Generic[B]):
    board: B
    debug: Callable[[], Image]


@dataclass(frozen=True)
class Reader(Generic[B, S]):
    glance: Callable[[Picture], float]
    """A few milliseconds on a thumbnail: 0 rules the game out, and the highest of 0..1 is read first."""
    read: Callable[[Picture, S], Reading[B]]
    """Raises `NotThisGame` or `Refusal`."""


@dataclass(frozen=True)
class Game(Generic[B, A, S]):
    board_type: type[B]
    solve: Callable[[B, S], A]
    """Raises `Refusal` for a board that has no answer."""
    check: Callable[[B, A, S], str | None]
    """Replays the solution with none of the solver's logic, and names the first fault."""
    draw: Callable[[B, A, Picture | None], Image]
    """The answer for a phone screen. A typed board has no picture."""
    page: Callable[[B, A, Picture | None], str | None] | None = None
    """An offline page, for an answer that needs one."""
    reader: Reader[B, S] | None = None
    parse: Callable[[str], B] | None = None
    """For a game with a text format of its own. Raises `Refusal`."""
    follow: Callable[[B, B, A], A] | None = None
    """Given the preceding frame's board and this one's, adds what changed to the solution."""
    warm_up: Callable[[], None] | None = None
    """Loads models and compiled code, so that no input waits for them."""
