"""How folders are watched, what is logged, and the command that hears of each result."""

import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict

from arrowoutd.schema import Strict, setting
from arrowoutd.settings.games import Games


def _full_path(path: Path) -> Path:
    # A service has no working directory that the user would think of.
    expanded = Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib raises for an unknown ~user
    if not expanded.is_absolute() or "\0" in str(path):
        raise ValueError("give a full path, starting with / or ~/")
    return expanded


def _with_home(command: tuple[str, ...]) -> tuple[str, ...]:
    """There is no shell to do this."""
    return tuple(f"{Path.home()}{word[1:]}" if word.startswith("~/") else word for word in command)


FullPath = Annotated[Path, AfterValidator(_full_path)]


class WatchSettings(Strict):
    folders: tuple[FullPath, ...] = setting((), "The folders to watch when the command names none.")
    folder_games: dict[FullPath, Games] = setting(
        {}, "The games to look for in a folder and below it, such as {~/robot: [tictactoe]}."
    )
    settle_ms: int = setting(
        150,
        "How long a file must be still before it is read. A whole PNG never waits.",
        unit="ms",
        ge=0,
        le=60_000,
    )
    grace_s: float = setting(
        5.0,
        "How long an empty or cut-short file must be still before it is reported.",
        unit="s",
        ge=0,
        le=3600,
    )
    rescan_s: float = setting(
        120.0,
        "The longest time between full scans, which find what events missed.",
        unit="s",
        ge=1,
        le=86_400,
    )
    workers: int = setting(0, "The most inputs solved at once; 0 is one for each core.", ge=0, le=256)
    timeout_s: float = setting(60.0, "The time limit for one input.", unit="s", ge=1, le=3600)
    follow_s: float = setting(
        600.0,
        "A tic-tac-toe frame is compared with the one before if that is no older.",
        unit="s",
        ge=0,
        le=86_400,
    )


class LogSettings(Strict):
    level: Literal["debug", "info", "warning", "error"] = setting("info", "The least level that is logged.")
    json_lines: bool = setting(False, "Log one JSON object a line in place of text.")
    file_mb: float = setting(
        5.0, "The log file is rotated at this size; 0 writes none.", unit="MB", ge=0, le=1000
    )
    files_kept: int = setting(3, "How many rotated log files are kept.", ge=0, le=100)


class HookSettings(Strict):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # as in [send, --baud, 9600]

    on_result: Annotated[tuple[str, ...], AfterValidator(_with_home)] = setting(
        (), "A command and its arguments, run without a shell. It gets each result as JSON on stdin."
    )
    timeout_s: float = setting(10.0, "The time limit for one run of the command.", unit="s", ge=0.1, le=3600)
