"""How much simulation one input may ask for."""

from arrowoutd.schema import Strict, setting


class Settings(Strict):
    max_work: int = setting(
        10_000_000_000, "The limit for `cells run` and `cells view`.", unit="cells x steps", ge=1, le=10**15
    )
    watched_max_work: int = setting(
        100_000_000, "The limit in watched folders and for `solve`.", unit="cells x steps", ge=1, le=10**15
    )
    watched_max_s: float = setting(
        30.0,
        "There, a run whose pace shows that it needs longer is refused. Keep it under watch.timeout_s.",
        unit="s",
        ge=0.1,
        le=3600,
    )
