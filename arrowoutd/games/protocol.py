"""What a game gives the pipeline."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from weakref import WeakKeyDictionary

from pydantic import BaseModel

from arrowoutd.vision.picture import Image, Picture

SURE = 0.9
"""A glance this high is read before any other game looks, and only a proven reading overrides its refusal."""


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
class Reading[B: BaseModel]:
    board: B
    debug: Callable[[], Image]
    proven: bool = False
    """No other game's picture could have been read so."""


@dataclass(frozen=True)
class Reader[B: BaseModel, S: BaseModel]:
    glance: Callable[[Picture], float]
    """A few milliseconds on a thumbnail: 0 rules the game out, and the highest of 0..1 is read first."""
    read: Callable[[Picture, S], Reading[B]]
    """Raises `NotThisGame` or `Refusal`."""


def once_per_picture[T](search: Callable[[Picture], T]) -> Callable[[Picture], T]:
    """Keeps what a glance found for the reading. That must not hold the picture, or neither is freed."""
    found: WeakKeyDictionary[Picture, T] = WeakKeyDictionary()

    @wraps(search)
    def remembered(picture: Picture) -> T:
        if picture not in found:
            found[picture] = search(picture)
        return found[picture]

    return remembered


@dataclass(frozen=True)
class Game[B: BaseModel, A: Answer, S: BaseModel]:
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
