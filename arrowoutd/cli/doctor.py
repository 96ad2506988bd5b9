"""`arrowoutd doctor`."""

import typer

from arrowoutd.cli.common import ConfigOption
from arrowoutd.cli.folders import FoldersArgument, usual_folders
from arrowoutd.text import one_line

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


def doctor(folders: FoldersArgument = None, config: ConfigOption = None) -> None:
    """Check the settings, the folders, the system's limits and the service. Exits with 1 on a problem."""
    from arrowoutd.daemon.doctor import Finding, examine
    from arrowoutd.settings import Settings
    from arrowoutd.settings.load import SettingsError, file_in_use, load_settings

    try:
        settings = load_settings(config)
        findings = [Finding("ok", f"The settings are {file_in_use(config) or 'the defaults'}.")]
    except SettingsError as error:
        settings = Settings()
        findings = [Finding("problem", line) for line in str(error).splitlines()]
    findings += examine(usual_folders(folders, settings), settings)
    for level, text in findings:
        typer.echo(typer.style(f"{level:<9}", fg=_COLOURS[level]) + one_line(text))
    raise typer.Exit(1 if any(finding.level == "problem" for finding in findings) else 0)
