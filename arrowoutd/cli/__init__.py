"""The commands. Each imports what it needs when it runs, so that `--help` and `status` start fast."""

import io
import os
import sys
from typing import Annotated

import typer

from arrowoutd import __version__
from arrowoutd.cli import cells, config, doctor, review, service, solve, status, watch
from arrowoutd.text import one_line

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # rich would double the time that --help takes
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"arrowoutd {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Solve puzzle screenshots, and write each answer beside its picture."""


app.command()(watch.watch)
app.command()(solve.solve)
app.command()(status.status)
app.command()(review.failures)
app.command()(review.retry)
app.command()(review.clean)
app.command()(doctor.doctor)
app.add_typer(config.app, name="config")
app.add_typer(service.app, name="service")
app.add_typer(cells.app, name="cells")


def main() -> None:
    # OpenCV would repeat on stderr what a result says better.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    # Our matrices are too small to repay the threads that numpy starts.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file name must never stop a command
    try:
        app(prog_name="arrowoutd")
    except OSError as error:
        # Such as a full disk. It may pass, so the status is not 2, after which systemd would not restart us.
        sys.exit(f"arrowoutd: {one_line(error)}")
