"""How boards are judged, and how sure the reader must be."""

from typing import Any

from pydantic import Field

from arrowoutd.schema import Strict, setting


def _weight(default: float, feature: str) -> Any:
    return setting(default, feature, unit="log of risk", ge=-20, le=20)


class Weights(Strict):
    """A board's danger is the sum of these, each times its feature. `training.blocks.tune` makes them."""

    base: float = _weight(-5.2813, "Added to every board.")
    crowding: float = _weight(0.0657, "The number of blocks, squared, over the number of cells.")
    edges: float = _weight(-0.0617, "Each side that a block shares with an empty cell.")
    rim: float = _weight(0.0332, "Each side that a block shares with the board's edge.")
    corners: float = _weight(0.2212, "Each block in a corner of the board.")
    rim_breaks: float = _weight(-0.084, "Each change between block and empty cell along the board's edge.")
    slits: float = _weight(0.052, "Each empty cell shut in on two opposite sides.")
    nooks: float = _weight(0.0672, "Each inner corner of the empty space.")
    spikes: float = _weight(0.041, "Each corner of a block that juts into empty space.")
    outside_threes: float = _weight(0.0352, "Each empty cell that no bar of three can cover, each way.")
    outside_small_squares: float = _weight(0.0364, "Each empty cell that no 2x2 square can cover.")
    outside_big_squares: float = _weight(0.0141, "Each empty cell that no 3x3 square can cover.")
    big_squares: float = _weight(0.0477, "Each place for a 3x3 square.")
    few_big_squares: float = _weight(0.9878, "One over one more than the places for a 3x3 square.")
    few_second_squares: float = _weight(
        0.5823, "The same for a second 3x3 square, with the first in its topmost place."
    )
    fives: float = _weight(-0.0534, "Each place for a bar of five.")
    no_five: float = _weight(0.2566, "Each direction in which no bar of five fits.")
    nearly_full: float = _weight(-0.0686, "Each line that lacks three blocks or fewer.")
    one_gap: float = _weight(-0.0309, "Each block in a line whose empty cells all lie together.")


class Settings(Strict):
    weights: Weights = Field(default_factory=Weights)
    look_ahead: int = setting(
        24,
        "How many of the best plans are tried against the next tray when the board is tight.",
        unit="plans",
        ge=0,
        le=200,
    )
    tight_risk: float = setting(
        0.004,
        "A board is tight when the best plan leaves this chance of losing soon.",
        unit="probability",
        ge=0,
        le=1,
    )
    boxes: bool = setting(True, "On a 9x9 board in a picture, full 3x3 boxes clear too.")
    least_contrast: float = setting(
        12.0,
        "A block's colour differs from an empty cell's by at least this.",
        unit="levels of 255",
        ge=4,
        le=80,
    )
    most_covered_cells: int = setting(
        8, "A board is refused when pop-ups lie over more empty cells than this.", unit="cells", ge=0, le=100
    )
