"""What the supervisor and a worker say to each other."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from arrowoutd.result import Result
from arrowoutd.settings import Settings


@dataclass(frozen=True)
class Task:
    """The input's bytes follow in a message of their own."""

    path: Path
    signature: str
    settings: Settings
    may_grow: bool
    """The grace period is still running."""
    in_turn: bool
    """No earlier drop could yet change `previous`."""
    previous: Result | None


@dataclass(frozen=True)
class Done:
    result: Result
    is_frame: bool = False
    """The next drop may be compared with this one."""
    traceback: str | None = None


class Held(Enum):
    """Why the worker wrote nothing."""

    INCOMPLETE = auto()
    CHANGED = auto()
    OUT_OF_TURN = auto()
