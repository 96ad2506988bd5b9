"""The folders that a command works on."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arrowoutd.cli.common import bad_call

if TYPE_CHECKING:
    from arrowoutd.settings import Settings

FoldersArgument = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[DIR]...", help="Without one, watch.folders in the settings.", show_default=False
    ),
]


def folders_or_exit(named: list[Path] | None, settings: "Settings") -> list[Path]:
    folders = named or list(settings.watch.folders)
    if not folders:
        bad_call(
            "No folder is named. Give one, as in `arrowoutd watch ~/Screenshots`, "
            "or list it under watch.folders in the settings (`arrowoutd config init` writes them)."
        )
    for folder in folders:
        if folder.is_file():
            bad_call(f"{folder} is a file, not a folder. `arrowoutd solve` takes files.")
    return folders
