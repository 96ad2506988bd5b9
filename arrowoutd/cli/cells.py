"""`arrowoutd cells`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arrowoutd.cli.common import ConfigOption, bad_call, require_page_name, settings_or_exit

if TYPE_CHECKING:
    from arrowoutd.games.cells.board import Board

app = typer.Typer(no_args_is_help=True, help="Simulate coloured cells in a box.")

FileArgument = Annotated[Path | None, typer.Argument(help="The scenario; stdin if left out.")]
ADVICE = "Ask for an earlier time, or raise the setting cells.max_work."
LONG_RUN = 3_000_000
"""Cells x steps from which a progress bar is shown."""
DEFAULT_SECONDS = 10.0


def _number(meaning: str, low: float, high: float, *names: str) -> object:
    def within(value: float | None) -> float | None:
        if value is not None and not low <= value <= high:  # typer's own bounds let nan through
            raise typer.BadParameter(f"give {low:,} to {high:,}")
        return value

    return typer.Option(*names, help=meaning, callback=within)


@app.command()
def run(file: FileArgument = None, config: ConfigOption = None) -> None:
    """Print `x y colour` for each query of a scenario."""
    from arrowoutd.games.cells.board import MOST_CELLS
    from arrowoutd.games.cells.simulation import Simulation, require_within, simulate

    limit = settings_or_exit(config).of("cells").max_work
    with _reported(file):
        board = _read(file, MOST_CELLS)
        require_within(board, board.steps, limit, ADVICE)
    with _progress(board, board.steps) as report:
        answers = simulate(board, board.steps, report, Simulation.answers)
    sys.stdout.writelines(f"{x} {y} {colour}\n" for x, y, colour in answers)


@app.command()
def random(
    count: Annotated[int, _number("How many cells.", 1, 1_000_000, "--count", "-n")] = 500,
    width: Annotated[float, _number("Of the box.", 0.01, 1_000_000)] = 800,
    height: Annotated[float, _number("Of the box.", 0.01, 1_000_000)] = 600,
    radius: Annotated[float, _number("The largest; shrunk as needed to fit.", 0.001, 1_000_000)] = 10,
    reach: Annotated[float | None, _number("The largest; else 4 radii.", 0, 1_000_000, "--range")] = None,
    seconds: Annotated[float, _number("The time of the last query.", 0, 1_000_000)] = DEFAULT_SECONDS,
    queries: Annotated[int, _number("How many, evenly spaced in time.", 0, 1_000_000)] = 10,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same scenario.")] = 0,
) -> None:
    """Print a random scenario with no overlaps."""
    from arrowoutd.games.cells.generate import random_scenario

    text = random_scenario(
        count,
        width=width,
        height=height,
        radius=radius,
        reach=reach,
        seconds=seconds,
        queries=queries,
        seed=seed,
    )
    sys.stdout.write(text)


@app.command()
def view(
    file: FileArgument = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Else FILE.arrowout.html.")] = None,
    start: Annotated[float, _number("The time of the first frame.", 0, 10**9)] = 0,
    seconds: Annotated[float | None, _number("How long; else to the last query, or 10.", 0, 10**9)] = None,
    show: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")] = True,
    config: ConfigOption = None,
) -> None:
    """Write a page that plays a scenario, and open it."""
    import webbrowser

    from arrowoutd import sidecars
    from arrowoutd.games.cells.board import step_at
    from arrowoutd.games.cells.film import MOST_SHOWN, Camera
    from arrowoutd.games.cells.page import viewer
    from arrowoutd.games.cells.simulation import require_within, simulate

    limit = settings_or_exit(config).of("cells").max_work
    output = output or sidecars.path_of(file or Path("cells"), sidecars.PAGE)
    require_page_name("--output", output)
    with _reported(file):
        board = _read(file, MOST_SHOWN)
        if file and output.exists() and output.samefile(file):
            bad_call(f"{output} is the scenario; name another file for the page.")
        first, last = int(step_at(start)), board.steps
        if seconds is not None or last <= first:
            last = int(step_at(start + (DEFAULT_SECONDS if seconds is None else seconds)))
        require_within(board, last, limit, ADVICE)
        with _progress(board, last) as report:
            film = simulate(board, last, report, lambda run: Camera(run, first, last).run_to(last))
    with _reported(output):
        sidecars.write_atomically(output, viewer(board, film).encode(), like=file.stat() if file else None)
    typer.echo(output)
    if show and not webbrowser.open(output.resolve().as_uri()):
        typer.echo("No browser was found; open the page yourself.", err=True)


def _read(file: Path | None, most_cells: int) -> Board:
    from arrowoutd.documents import to_text
    from arrowoutd.games.cells.parse import parse
    from arrowoutd.inputs import MAX_BYTES, read_input

    data = read_input(file) if file else sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        bad_call(f"stdin: the limit is {MAX_BYTES:,} bytes.")
    return parse(to_text(data), most_cells)


@contextmanager
def _reported(file: Path | None) -> Iterator[None]:
    from arrowoutd.result import Refusal

    try:
        yield
    except OSError as error:
        bad_call(f"{file or 'stdin'}: {error.strerror}")
    except Refusal as refusal:
        typer.echo(f"{file or 'stdin'}: {refusal.failure.message}\n{refusal.failure.advice}", err=True)
        raise typer.Exit(1) from None


@contextmanager
def _progress(board: Board, steps: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty() or len(board.cells) * steps < LONG_RUN:
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Simulating", total=steps)
        yield lambda done: bar.update(task, completed=done)
