"""A reason not to answer."""

from dataclasses import dataclass

from arrowoutd.vision.picture import Array

RETAKE = "Zoom in or take the screenshot again. If it is read no better, type the board into a board file."
WAIT = "Wait until the board is still and uncovered, and take the screenshot again."


@dataclass(frozen=True)
class Doubt:
    code: str
    what: str
    advice: str
    spots: Array
    """The cells in question, as a mask."""
