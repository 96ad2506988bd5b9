"""The commands. Each imports what it needs when it runs, so that `--help` and `status` start fast."""

import typer

from arrowoutd.cli import solve

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _root() -> None:
    """Solve puzzle screenshots, and write each answer beside its picture."""


app.command()(solve.solve)


def main() -> None:
    app(prog_name="arrowoutd")
