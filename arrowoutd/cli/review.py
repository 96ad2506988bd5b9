"""`arrowoutd failures`, `retry` and `clean`."""

import json
import re
import time
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arrowoutd.cli.common import ConfigOption, bad_call, require_page_name, settings_or_exit
from arrowoutd.cli.folders import FoldersArgument, folders_or_exit, roots_or_exit, usual_folders
from arrowoutd.text import counted, one_line

if TYPE_CHECKING:
    from arrowoutd.daemon.ledger import Entry, Ledger
    from arrowoutd.settings import Settings

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400}
_SHOWN_PER_CAUSE = 10


def failures(
    folders: FoldersArgument = None,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="An age such as 30m, 12h or 7d, or a date: 2026-12-31.")
    ] = None,
    ignored: Annotated[bool, typer.Option("--ignored", help="List ignored pictures too.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print every one, as a line of JSON.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page with the debug images and the advice.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """List the inputs that got no answer, grouped by cause."""
    start = _moment(since) if since else 0
    if html:
        require_page_name("--html", html)
    statuses = ("failed", "ignored") if ignored else ("failed",)
    everything = _outcomes(folders, settings_or_exit(config), _ledger())
    entries = [entry for entry in everything if entry.status in statuses and entry.finished >= start]
    if as_json:
        fields = ("path", "status", "game", "code", "message", "advice", "finished")
        for entry in entries:
            typer.echo(json.dumps({name: getattr(entry, name) for name in fields}))
    else:
        _print_causes(entries)
    if html:
        _write_sheet(html, entries)


def retry(folders: FoldersArgument = None, config: ConfigOption = None) -> None:
    """Try the failed and ignored inputs again, after tuning or an upgrade."""
    import asyncio

    from arrowoutd.daemon import log
    from arrowoutd.daemon.solver import solve_again
    from arrowoutd.daemon.state import folder_states

    settings, ledger = settings_or_exit(config), _ledger()
    entries = [
        entry for entry in _outcomes(folders, settings, ledger) if entry.status in ("failed", "ignored")
    ]
    if not entries:
        typer.echo("Nothing has failed or been ignored.")
    ledger.record(*(entry._replace(retry=True) for entry in entries))
    watched = [state.folder for state in folder_states() if state.running]
    ours = [entry for entry in entries if not any(map(Path(entry.path).is_relative_to, watched))]
    if handed := len(entries) - len(ours):
        typer.echo(
            f"The daemon is trying {handed:,} again with its settings; `arrowoutd status` shows its queue."
        )
    if ours:
        log.configure(settings.log)
        asyncio.run(solve_again(ours, settings))
        latest = (ledger.get(entry.path) for entry in ours)
        tally = Counter(entry.status if entry and not entry.retry else "out of reach" for entry in latest)
        typer.echo(f"Tried {len(ours):,} again: {', '.join(f'{n:,} {name}' for name, n in tally.items())}.")


def clean(
    folders: FoldersArgument = None,
    orphans: Annotated[bool, typer.Option("--orphans", help="Only those whose input is gone.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List them and remove nothing.")] = False,
    config: ConfigOption = None,
) -> None:
    """Remove the files that arrowoutd wrote. The daemon does not write them again."""
    from arrowoutd.daemon import review

    ledger, removed, stuck = _ledger(), 0, 0
    for root in roots_or_exit(folders_or_exit(folders, settings_or_exit(config))):
        if not (dry_run or orphans):
            ledger.record(*review.outcomes(root, ledger))  # from now on only the ledger says they are done
        for path in review.own_files(root, orphans_only=orphans):
            try:
                if dry_run:
                    typer.echo(one_line(path))
                else:
                    path.unlink(missing_ok=True)
                removed += 1
            except OSError as error:
                typer.echo(f"{one_line(path)}: {error.strerror}", err=True)
                stuck += 1
    typer.echo(f"{'Would remove' if dry_run else 'Removed'} {counted(removed, 'file')}.")
    raise typer.Exit(1 if stuck else 0)


def _ledger() -> Ledger:
    from arrowoutd.daemon.ledger import Ledger

    return Ledger(warn=lambda text: typer.echo(text, err=True))


def _outcomes(named: list[Path] | None, settings: Settings, ledger: Ledger) -> list[Entry]:
    from arrowoutd.daemon import review

    roots = roots_or_exit(folders_or_exit(usual_folders(named, settings), settings))
    return [entry for root in roots for entry in review.outcomes(root, ledger)]


def _moment(text: str) -> float:
    if age := re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?([smhdw])", text.strip().lower()):
        return time.time() - float(age[1]) * _SECONDS[age[2]]
    try:
        return datetime.fromisoformat(text).timestamp()
    except ValueError, OverflowError:
        bad_call(
            f"--since {one_line(text)}: give an age such as 30m, 12h or 7d, or a date such as 2026-12-31."
        )


def _print_causes(entries: list[Entry]) -> None:
    from arrowoutd.daemon.review import by_cause

    if not entries:
        typer.echo("No failures.")
    for cause, group in by_cause(entries).items():
        typer.secho(f"{one_line(cause)} ({len(group):,})", bold=True)
        shown = [(entry, one_line(entry.path)) for entry in group[:_SHOWN_PER_CAUSE]]
        width = max(len(path) for _, path in shown)
        for entry, path in shown:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.finished))
            typer.echo(f"  {when}  {path:<{width}}  {one_line(entry.message)}")
        if len(group) > len(shown):
            typer.echo(f"  and {counted(len(group) - len(shown), 'older one')}, which --json lists")
        if group[0].advice:
            typer.echo(f"  What to do: {one_line(group[0].advice)}")
        typer.echo()


def _write_sheet(path: Path, entries: list[Entry]) -> None:
    from arrowoutd.daemon.contact_sheet import contact_sheet
    from arrowoutd.sidecars import write_atomically

    try:
        write_atomically(path, contact_sheet(entries).encode())
    except OSError as error:
        bad_call(f"{one_line(path)}: {error.strerror}.")
    typer.echo(f"Wrote {one_line(path)}", err=True)
