"""`arrowoutd service`."""

import os
import shlex
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arrowoutd.cli.common import ConfigOption, bad_call, settings_or_exit
from arrowoutd.cli.folders import FoldersArgument, folders_or_exit

if TYPE_CHECKING:
    from arrowoutd.daemon.service import Manager
    from arrowoutd.settings import Settings

app = typer.Typer(no_args_is_help=True, help="Run the daemon as a systemd user unit or a launchd agent.")


class Kind(StrEnum):
    systemd = "systemd"
    launchd = "launchd"


KindOption = Annotated[Kind | None, typer.Option("--kind", help="By default, the one that this system has.")]


@app.command("print")
def show(folders: FoldersArgument = None, config: ConfigOption = None, kind: KindOption = None) -> None:
    """Print the file that `install` would write."""
    from arrowoutd.daemon.service import manager

    typer.echo(_text(manager(kind), folders, config, settings_or_exit(config)), nl=False)


@app.command()
def install(
    folders: FoldersArgument = None,
    config: ConfigOption = None,
    kind: KindOption = None,
    no_start: Annotated[bool, typer.Option("--no-start", help="Only write the file.")] = False,
) -> None:
    """Install the service, or renew it, and start it now and at each login."""
    from arrowoutd.daemon.service import manager

    service, settings = manager(kind), settings_or_exit(config)
    text, renewal = _text(service, folders, config, settings), service.path.exists()
    try:
        service.path.parent.mkdir(parents=True, exist_ok=True)
        service.path.write_text(text, encoding="utf-8")
    except OSError as error:
        bad_call(f"{service.path}: {error.strerror}.")
    typer.echo(f"Wrote {service.path}")
    if not no_start:
        _compile(settings)
        if renewal:
            _fault_of(service.stop)  # it need not be running
        fault = next(filter(None, map(_fault_of, service.start)), None)
        if fault is None:
            typer.echo(f"Started. {service.note}")
            return
        typer.echo(fault, err=True)
    typer.echo(f"To start it: {' && '.join(map(shlex.join, service.start))}")
    raise typer.Exit(0 if no_start else 1)


@app.command()
def uninstall(
    folders: Annotated[list[Path] | None, typer.Argument(hidden=True)] = None, kind: KindOption = None
) -> None:
    """Stop the service and remove it. The answers, the settings and the ledger stay."""
    from arrowoutd.daemon.service import manager

    service = manager(kind)
    if not service.path.exists():
        typer.echo("No service is installed.")
        return
    if fault := _fault_of(service.stop):
        typer.echo(fault, err=True)
    service.path.unlink()
    typer.echo(f"Removed {service.path}")


def _text(service: Manager, folders: list[Path] | None, config: Path | None, settings: Settings) -> str:
    from arrowoutd.daemon.service import Launch
    from arrowoutd.settings.load import default_path

    folders_or_exit(folders, settings)
    if config is None and os.environ.get("ARROWOUTD_CONFIG"):
        config = default_path()
    return service.render(Launch.from_here(folders or [], config, has_hook=bool(settings.hook.on_result)))


def _compile(settings: Settings) -> None:
    """Into the cache that the service reads, so that even its very first drop is answered at full speed."""
    from arrowoutd.compiler import compile_now
    from arrowoutd.daemon.pool import games_in_use

    typer.echo("Compiling the solvers, which may take a minute the first time.")
    compile_now(games_in_use(settings))


def _fault_of(command: list[str]) -> str | None:
    import subprocess

    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        return f"{command[0]}: {error.strerror}."
    return f"`{shlex.join(command)}` failed: {done.stderr.strip()}" if done.returncode else None
