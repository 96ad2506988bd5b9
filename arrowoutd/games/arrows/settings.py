"""The rules that clones differ in, and the reader's thresholds."""

from typing import Self

from pydantic import Field, model_validator

from arrowoutd.schema import Strict, setting


class Area(Strict):
    left: float = setting(
        0.0, "Where the search for the board starts.", unit="share of the width", ge=0, le=1
    )
    right: float = setting(1.0, "Where it ends.", unit="share of the width", ge=0, le=1)
    top: float = setting(
        0.0, "Where the search for the board starts.", unit="share of the height", ge=0, le=1
    )
    bottom: float = setting(1.0, "Where it ends.", unit="share of the height", ge=0, le=1)

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if self.left >= self.right or self.top >= self.bottom:
            raise ValueError("left must be less than right, and top less than bottom")
        return self


class Settings(Strict):
    own_body_blocks: bool = setting(False, "An arrow's own body blocks its ray, as in a few clones.")
    board_area: Area = Field(
        default_factory=Area,
        description="A fixed board area. In the whole picture, the board is found by itself.",
    )
    min_pitch: float = setting(
        7.5, "Smaller cells get a report that says to zoom in.", unit="pixels", ge=5, le=1000
    )
    max_pitch: float = setting(600.0, "Larger cells are not looked for.", unit="pixels", ge=5, le=4000)
    min_confidence: float = setting(
        0.98, "Every arrow must be read at least this surely.", unit="probability", ge=0.5, le=0.9999
    )
    ink_contrast: float = setting(
        0.6, "How strong a mark must be to count as ink.", unit="share of the arrows' contrast", ge=0.05, le=1
    )
    min_saturation: int = setting(
        0, "Greyer pixels are not ink; 0 is no floor.", unit="HSV level", ge=0, le=255
    )
    min_value: int = setting(0, "Darker pixels are not ink; 0 is no floor.", unit="HSV level", ge=0, le=255)
    max_unexplained_ink: float = setting(
        0.3, "The most ink that a cell read as empty may hold.", unit="share of a cell's middle", ge=0, le=1
    )

    @model_validator(mode="after")
    def _pitches_in_order(self) -> Self:
        if self.min_pitch >= self.max_pitch:
            raise ValueError("min_pitch must be less than max_pitch")
        return self
