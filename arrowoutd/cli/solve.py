"""`arrowoutd solve`."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arrowoutd import games
from arrowoutd.cli.common import ConfigOption, bad_call, settings_or_exit
from arrowoutd.text import one_line

if TYPE_CHECKING:
    from arrowoutd.batch import Report
    from arrowoutd.result import Result


def solve(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE",
            readable=False,
            help="Pictures, board files, cell scenarios, or folders of them.",
        ),
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one result a line, and nothing else.")
    ] = False,
    no_write: Annotated[bool, typer.Option("--no-write", help="Write nothing beside the files.")] = False,
    game: Annotated[
        str | None, typer.Option(metavar="GAME", help=f"Read as this game: {', '.join(games.NAMES)}.")
    ] = None,
    previous: Annotated[
        Path | None,
        typer.Option(metavar="RESULT.json", help="The preceding frame's result, to compare with."),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Solve this many files at once. [default: the cores]"),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Solve files once, and write each answer beside its file.

    Exits with 0 if all were answered, 1 if some were not, and 2 for a bad call or bad settings.
    """
    from arrowoutd.batch import Request, solve_files

    request = Request(
        settings_or_exit(config),
        write=not no_write,
        game=None if game is None else _known_game(game),
        previous=_read_previous(previous) if previous else None,
    )
    paths, problems = _expand(files)
    for problem in problems:
        typer.echo(one_line(problem), err=True)
    if not paths:
        typer.echo("There is no picture, board file or cell scenario to solve.", err=True)
    statuses: Counter[str] = Counter()
    exit_code = 1 if problems else 0
    for report in _with_progress(solve_files(paths, request, jobs), len(paths)):
        result = report.result
        statuses[result.status] += 1
        typer.echo(result.model_dump_json().encode() if as_json else _describe(report))
        if report.write_error:
            typer.echo(one_line(f"{report.path}: can't write beside it: {report.write_error}"), err=True)
        if report.write_error or not result.answered:
            exit_code = max(exit_code, 1)
        if result.failure and result.failure.code == "unreadable" and not os.path.lexists(report.path):
            exit_code = 2
    if len(paths) > 1 and not as_json:
        typer.echo(", ".join(f"{count} {status}" for status, count in statuses.most_common()))
    raise typer.Exit(exit_code)


def _known_game(game: str) -> str:
    if game.lower() not in games.NAMES:
        from arrowoutd.explain import did_you_mean

        hint = did_you_mean(game, games.NAMES)
        bad_call(f"--game: {game!r} is not allowed.{hint} Give one of {', '.join(games.NAMES)}.")
    return game.lower()


def _read_previous(path: Path) -> Result:
    from arrowoutd import board_file
    from arrowoutd.documents import to_text
    from arrowoutd.inputs import read_input
    from arrowoutd.result import Refusal, Result

    try:
        result = Result.model_validate_json(to_text(read_input(path)))
        if result.answered and result.game in games.NAMES:
            board_file.validate(result.game, result.board)
    except OSError as error:
        bad_call(f"--previous: {path}: {error.strerror}.")
    except Refusal as refusal:
        bad_call(f"--previous: {path}: {refusal}")
    except ValueError:
        bad_call(f"--previous: {path} is not one result; give a NAME.arrowout.json file.")
    return result


def _expand(named: list[Path]) -> tuple[list[Path], list[str]]:
    """The files to solve, a folder's being those that `watch` would take, and what could not be listed."""
    from arrowoutd.daemon.scan import scan

    paths: list[Path] = []
    problems: list[str] = []
    for path in named:
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where it may not look
            found = scan(path)
            paths += [file for file in map(Path, sorted(found.inputs)) if not _is_renamed_answer(file)]
            problems += found.problems
        else:
            paths.append(path)
    return list(dict.fromkeys(paths)), problems


def _is_renamed_answer(path: Path) -> bool:
    from arrowoutd.inputs import is_our_picture

    with suppress(OSError), path.open("rb") as file:
        return is_our_picture(file.read(64))
    return False


def _with_progress(reports: Iterable[Report], count: int) -> Iterator[Report]:
    if count < 2 or not sys.stderr.isatty():
        yield from reports
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("", total=count)
    with bar:
        for report in reports:
            bar.stop()  # so that the report's line takes the bar's place
            yield report
            bar.advance(task)
            bar.start()


def _describe(report: Report) -> str:
    result = report.result
    game = f" {result.game}" if result.game else ""
    lines = [f"{report.path}: {result.status}{game}: {result.summary}"]
    if result.failure:
        lines.append(f"  {result.failure.advice} ({result.failure.code})")
    if report.written:
        lines.append(f"  see {report.written[0]}")
    return "\n".join(map(one_line, lines))
