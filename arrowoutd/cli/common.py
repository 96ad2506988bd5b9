"""What the commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

if TYPE_CHECKING:
    from arrowoutd.settings import Settings

ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", help="The settings file, in place of $ARROWOUTD_CONFIG or your own."
    ),
]


def bad_call(message: str) -> NoReturn:
    """Say what is wrong with the call or the settings, and exit with 2."""
    typer.echo(message, err=True)
    raise typer.Exit(2)


def settings_or_exit(path: Path | None) -> "Settings":
    from arrowoutd.settings.load import SettingsError, load_settings

    try:
        return load_settings(path)
    except SettingsError as error:
        bad_call(str(error))
