"""`arrowoutd solve`."""

from pathlib import Path
from typing import Annotated

import typer


def solve(
    files: list[Path],
    as_json: Annotated[bool, typer.Option("--json")] = False,
    no_write: Annotated[bool, typer.Option("--no-write")] = False,
    game: str | None = None,
) -> None:
    """Solve files once."""
    from arrowoutd import pipeline, sidecars
    from arrowoutd.settings.load import load_settings

    settings = load_settings()
    if game:
        settings = settings.model_copy(update={"games": (game,)})
    answered = True
    for path in files:
        outcome = pipeline.process(path.name, path.read_bytes(), settings)
        if not no_write:
            sidecars.write(path, outcome)
        result = outcome.result
        print(result.model_dump_json() if as_json else f"{path}: {result.status}: {result.summary}")
        answered &= result.answered
    raise typer.Exit(0 if answered else 1)
