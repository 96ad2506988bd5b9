"""`arrowoutd status`. It reads only the daemon's own records, so it is quick whatever the folders hold."""

import json
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arrowoutd.cli.common import ConfigOption, settings_or_exit
from arrowoutd.text import one_line

if TYPE_CHECKING:
    from arrowoutd.daemon.ledger import Ledger
    from arrowoutd.daemon.state import FolderState

_TIMED = 200


def status(
    folders: Annotated[
        list[Path] | None, typer.Argument(metavar="[DIR]...", help="Show only these.", show_default=False)
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    config: ConfigOption = None,
) -> None:
    """Show whether the daemon runs, and its folders, queue, counts and timings."""
    from arrowoutd.daemon.ledger import Ledger
    from arrowoutd.daemon.state import folder_states, overlap, real

    wanted = folders or (settings_or_exit(config).watch.folders if config else ())
    ledger = Ledger(warn=lambda text: typer.echo(text, err=True))
    reports = [
        _report(state, ledger)
        for state in folder_states()
        if not wanted or any(overlap(real(folder), Path(state.folder)) for folder in wanted)
    ]
    running = any(report["running"] for report in reports)
    if as_json:
        typer.echo(json.dumps({"running": running, "folders": reports}))
        return
    typer.echo(
        "arrowoutd is running." if running else "arrowoutd is not running; `arrowoutd watch DIR` starts it."
    )
    for report in reports:
        typer.echo("\n" + one_line(report["folder"]))
        for label, text in _lines(report):
            typer.echo(f"  {label:<9}{one_line(text)}")


def _report(state: FolderState, ledger: Ledger) -> dict[str, Any]:
    counts = ledger.counts(Path(state.folder))
    times = sorted(entry.total_ms or 0 for entry in ledger.latest_answers(Path(state.folder), _TIMED))
    ranks = {"median": len(times) // 2, "p95": len(times) * 95 // 100}
    return asdict(state) | {
        "counts": {name: counts.get(name, 0) for name in ("solved", "partial", "failed", "ignored")},
        "timings_ms": {name: times[rank] for name, rank in ranks.items()} if times else None,
    }


def _lines(report: dict[str, Any]) -> list[tuple[str, str]]:
    lines = [("daemon", "stopped")]
    if report["running"]:
        since = time.strftime("%Y-%m-%d %H:%M", time.localtime(report["since"]))
        warming = "" if report["warm"] else ", warming up"
        lines = [
            ("daemon", f"process {report['pid']} since {since}{warming}"),
            ("queue", f"{report['queued']:,}"),
        ]
    lines.append(("inputs", ", ".join(f"{count:,} {name}" for name, count in report["counts"].items())))
    if timings := report["timings_ms"]:
        lines.append(("solving", "median {median:.0f} ms, 95th percentile {p95:.0f} ms".format_map(timings)))
    lines += [("problem", problem) for problem in report["problems"]]
    return lines + [("waiting", f"{path}: {reason}") for path, reason in report["waiting"].items()]
