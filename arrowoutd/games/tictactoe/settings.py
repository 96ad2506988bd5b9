"""Settings of tic-tac-toe."""

from typing import Literal

from arrowoutd.schema import Strict, setting


class Settings(Strict):
    first_player: Literal["X", "O"] = setting(
        "X", "Who moves when both sides have as many pieces. X is the crosses or the dark discs."
    )
    side: Literal["X", "O", "either"] = setting(
        "either", "The side to answer for. With X or O, no move is given on the other side's turn."
    )
    opening_cell: int | None = setting(
        None, "The cell to play on an empty board, numbered row by row; null plays the best one.", ge=1, le=9
    )
    min_confidence: float = setting(
        0.9,
        "A picture is refused when any cell is read with less confidence. Without discs, only 40% of "
        "that doubt is allowed.",
        unit="probability",
        ge=0.5,
        le=1,
    )
