"""`arrowoutd watch`."""

from pathlib import Path
from typing import Annotated

import typer

from arrowoutd.cli.common import ConfigOption, bad_call, settings_or_exit
from arrowoutd.cli.folders import FoldersArgument, folders_or_exit


def watch(
    folders: FoldersArgument = None,
    config: ConfigOption = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Drop a sample puzzle into the folder (./demo without DIR).")
    ] = False,
) -> None:
    """Watch folders, and answer each puzzle that arrives."""
    import asyncio

    from arrowoutd.daemon.state import AlreadyWatched
    from arrowoutd.daemon.supervisor import Supervisor
    from arrowoutd.settings.load import load_settings

    settings = settings_or_exit(config)
    named = folders or ([Path("demo")] if demo else [])
    first = folders_or_exit(named, settings)[0]
    supervisor = Supervisor(named, settings, load=lambda: load_settings(config))
    try:
        asyncio.run(supervisor.run(on_start=lambda: _drop_sample(first) if demo else None))
    except AlreadyWatched as error:
        bad_call(str(error))


def _drop_sample(folder: Path) -> None:
    """Under a new name each time, so that nothing is overwritten and every demo is answered."""
    from importlib.resources import files
    from itertools import count

    from arrowoutd import sidecars
    from arrowoutd.daemon.ledger import Ledger
    from arrowoutd.daemon.state import real

    sample = files("arrowoutd.games.arrows").joinpath("sample.png").read_bytes()
    folder.mkdir(parents=True, exist_ok=True)
    names = (folder / ("sample.png" if number == 1 else f"sample-{number}.png") for number in count(1))
    path = next(path for path in names if not path.exists() and not path.is_symlink())
    Ledger(warn=typer.echo).mark_missing([str(real(path))])  # an earlier demo's folder may have been deleted
    path.write_bytes(sample)
    typer.echo(f"Dropped {path}. Its answer will be {sidecars.path_of(path, sidecars.ANSWER)}. Ctrl-C stops.")
