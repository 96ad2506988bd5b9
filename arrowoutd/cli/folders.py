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


def folders_or_exit(named: list[Path] | None, settings: Settings) -> list[Path]:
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


def usual_folders(named: list[Path] | None, settings: Settings) -> list[Path]:
    """Those named, or else those in the settings, or else those that a daemon has watched and that exist."""
    from arrowoutd.daemon.state import folder_states

    if given := named or list(settings.watch.folders):
        return given
    return [Path(state.folder) for state in folder_states() if state.running or Path(state.folder).is_dir()]


def roots_or_exit(folders: list[Path]) -> list[Path]:
    """The real paths of folders that must exist, without those inside another."""
    from arrowoutd.daemon.state import outermost, real

    for folder in folders:
        if not folder.is_dir():
            bad_call(f"{folder}: no such folder.")
    return [real(folder) for folder in outermost(folders)]
