"""The log: one line for each input, to the terminal or the journal, and to a rotated file."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from loguru import logger
from platformdirs import user_log_path

from arrowoutd.result import Result
from arrowoutd.settings.daemon import LogSettings
from arrowoutd.text import one_line

if TYPE_CHECKING:
    from loguru import Record

_SYSLOG_PRIORITY = {"DEBUG": 7, "INFO": 6, "WARNING": 4}


def log_file() -> Path:
    return user_log_path("arrowoutd") / "arrowoutd.log"


def configure(settings: LogSettings) -> None:
    logger.remove()
    logger.configure(patcher=_prepare)
    line = "{extra[json]}\n" if settings.json_lines else "{message}\n{exception}"
    stamp = "" if settings.json_lines else "{time:YYYY-MM-DD HH:mm:ss.SSS} <level>{level: <7}</level> "
    # The journal adds the time itself, and reads the level from a prefix.
    prefix = "{extra[priority]}" if _stderr_is_journal() else stamp
    level = settings.level.upper()
    logger.add(sys.stderr, level=level, format=lambda _: prefix + line, diagnose=False)
    if not settings.file_mb:
        return
    try:
        log_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        logger.add(
            str(log_file()).replace("{", "{{").replace("}", "}}"),
            level=level,
            format=lambda _: stamp + line,
            rotation=int(settings.file_mb * 1e6),
            retention=settings.files_kept,
            watch=True,  # a daemon on another folder may rotate it
            diagnose=False,
        )
    except OSError as error:
        logger.warning("There is no log file: {}", error)


def outcome(path: str, result: Result, traceback: str | None) -> None:
    code = result.failure.code if result.failure else None
    total_ms = result.timings_ms.get("total")
    verdict = " ".join(filter(None, (result.status, result.game, code and f"[{code}]")))
    fields = {"input": path, "status": result.status, "game": result.game, "code": code, "total_ms": total_ms}
    timing = "" if total_ms is None else f" ({total_ms:.0f} ms)"
    level = "WARNING" if code else "INFO"
    logger.bind(**fields).log(level, "{}: {}: {}{}", path, verdict, result.summary, timing)
    for line in (traceback or "").splitlines():
        logger.error("{}", line)


def _prepare(record: Record) -> None:
    record["message"] = one_line(record["message"])
    level = record["level"].name
    fields = {"time": record["time"].isoformat(), "level": level.lower(), "message": record["message"]}
    record["extra"]["json"] = json.dumps(fields | record["extra"])
    record["extra"]["priority"] = f"<{_SYSLOG_PRIORITY.get(level, 3)}>"


def _stderr_is_journal() -> bool:
    """The variable is inherited by a desktop's terminals too, so systemd asks for this comparison."""
    status = os.fstat(2)
    return os.environ.get("JOURNAL_STREAM") == f"{status.st_dev}:{status.st_ino}"
