"""What the commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from arrowoutd.text import one_line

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


def require_page_name(option: str, path: Path) -> None:
    """A page replaces what has its name, which must never be an input or /dev/null."""
    if path.suffix.lower() not in (".html", ".htm"):
        bad_call(f"{option} {one_line(path)}: name the page to write, such as page.html.")


def settings_or_exit(path: Path | None) -> Settings:
    from arrowoutd.settings.load import SettingsError, load_settings

    try:
        return load_settings(path)
    except SettingsError as error:
        bad_call(str(error))
