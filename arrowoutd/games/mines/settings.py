"""How long the solver may think, what it assumes, and the reader's thresholds."""

from arrowoutd.schema import Strict, setting


class Settings(Strict):
    time_limit_ms: int = setting(
        500,
        "About how long the exact odds may take before they are estimated instead.",
        unit="ms",
        ge=1,
        le=2000,
    )
    usual_density: float = setting(
        0.17,
        "The share of cells taken to be mines where there is no counter and no standard size.",
        ge=0.01,
        le=0.9,
    )
    min_confidence: float = setting(
        0.9, "A picture is refused if any tile is read with less confidence than this.", ge=0.5, le=1
    )
    read_counter: bool = setting(
        True, "Read the mine counter. Without it, nothing certain rests on the total."
    )
