"""`arrowoutd config init`, `check` and `show`."""

from pathlib import Path
from typing import Annotated

import typer

from arrowoutd.cli.common import ConfigOption, bad_call, settings_or_exit

app = typer.Typer(no_args_is_help=True, help="Write, check or print the settings.")

FileArgument = Annotated[Path | None, typer.Argument(metavar="FILE", help="The same as --config FILE.")]


@app.command()
def init(
    file: FileArgument = None,
    config: ConfigOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is already there.")] = False,
) -> None:
    """Write a settings file with every default and its meaning."""
    from arrowoutd.settings.describe import commented_defaults
    from arrowoutd.settings.load import default_path

    path, text = file or config or default_path(), commented_defaults()
    if path.is_file() and not force:
        bad_call(f"{path} is already there; --force replaces it.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        bad_call(f"{path} can't be written: {error.strerror}.")
    typer.echo(f"Wrote {path}")


@app.command()
def check(file: FileArgument = None, config: ConfigOption = None) -> None:
    """Say what is wrong with the settings file, if anything."""
    from arrowoutd.settings.load import default_path, file_in_use

    settings_or_exit(file or config)
    path = file_in_use(file or config)
    typer.echo(f"{path} is valid." if path else f"There is no {default_path()}, so the defaults apply.")


@app.command()
def show(file: FileArgument = None, config: ConfigOption = None) -> None:
    """Print the settings in force, as YAML."""
    from arrowoutd.settings.describe import as_yaml
    from arrowoutd.settings.load import file_in_use

    settings = settings_or_exit(file or config)
    path = file_in_use(file or config)
    typer.echo(f"# From {path}, and the defaults." if path else "# The defaults.")
    typer.echo(as_yaml(settings), nl=False)
