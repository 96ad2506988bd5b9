"""Which files are written beside an input."""

from typing import Literal

from arrowoutd.schema import Strict, setting


class OutputSettings(Strict):
    debug_image: Literal["always", "on_failure", "never"] = setting(
        "always", "When to write the debug image."
    )
    report_ignored: bool = setting(
        False, "Write a failure report for a picture that is no puzzle; for folders that hold only puzzles."
    )
