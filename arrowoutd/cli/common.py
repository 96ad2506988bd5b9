"""What the commands share."""

import re
import sys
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


def printable(value: object) -> str:
    """On one line, and with nothing that a terminal would obey or could not encode."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], str(value))
    return text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)
