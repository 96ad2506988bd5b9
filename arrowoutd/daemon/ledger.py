"""What became of each input. It only saves work: the results beside the inputs can rebuild it."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from arrowoutd.daemon.state import state_folder

if TYPE_CHECKING:
    from arrowoutd.result import Result

OWN = "own"
"""The status of one of our pictures under another name."""
NO_HEIC = "heic_unsupported"
_KEEP_MISSING_S = 30 * 86_400
_SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -512;
    CREATE TABLE IF NOT EXISTS inputs (
        path BLOB PRIMARY KEY, signature TEXT, sha256 TEXT, status TEXT, game TEXT, code TEXT, message TEXT,
        advice TEXT, total_ms REAL, finished REAL, missing_since REAL, retry INTEGER
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS to_retry ON inputs (retry) WHERE retry;
"""
_PRESENT_UNDER = "path >= ? AND path < ? AND missing_since IS NULL"


class Entry(NamedTuple):
    path: str
    signature: str
    sha256: str
    status: str
    game: str | None
    code: str | None
    message: str
    advice: str
    total_ms: float | None
    finished: float
    missing_since: float | None = None
    retry: bool = False

    @classmethod
    def of(cls, path: str, signature: str, result: Result, finished: float) -> Entry:
        failure = result.failure
        return cls(
            path,
            signature,
            result.input.sha256,
            result.status,
            result.game,
            code=failure.code if failure else None,
            message=failure.message if failure else result.summary,
            advice=failure.advice if failure else "",
            total_ms=result.timings_ms.get("total"),
            finished=finished,
        )


class Ledger:
    """No method raises: a corrupt file is set aside, and any other trouble costs only repeated work."""

    def __init__(self, warn: Callable[[str], object]) -> None:
        self.rebuilds = 0
        self._warn = warn
        self._path = state_folder() / "ledger.sqlite"
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._trouble = ""

    def get(self, path: str) -> Entry | None:
        return next(iter(self._entries("path = ?", os.fsencode(path))), None)

    def under(self, folder: Path) -> list[Entry]:
        return self._entries(_PRESENT_UNDER, *_span(folder))

    def signatures(self, folder: Path) -> dict[str, str]:
        rows = self._run(f"SELECT path, signature FROM inputs WHERE {_PRESENT_UNDER}", _span(folder))
        return {os.fsdecode(path): signature for path, signature in rows}

    def counts(self, folder: Path) -> dict[str, int]:
        return dict(
            self._run(f"SELECT status, count(*) FROM inputs WHERE {_PRESENT_UNDER} GROUP BY 1", _span(folder))
        )

    def latest_answers(self, folder: Path, count: int) -> list[Entry]:
        answered = f"{_PRESENT_UNDER} AND status IN ('solved', 'partial')"
        return self._entries(f"{answered} ORDER BY finished DESC LIMIT ?", *_span(folder), count)

    def to_retry(self) -> list[Entry]:
        return self._entries("retry AND missing_since IS NULL")

    def record(self, *entries: Entry) -> None:
        statement = f"INSERT OR REPLACE INTO inputs VALUES ({', '.join('?' * len(Entry._fields))})"
        self._run(statement, *((os.fsencode(entry.path), *entry[1:]) for entry in entries))

    def mark_missing(self, paths: Iterable[str]) -> None:
        """The entries stay for a while, because a share that blinks brings its files back."""
        statement = "UPDATE inputs SET missing_since = ? WHERE path = ?"
        self._run(statement, *((time.time(), os.fsencode(path)) for path in paths))

    def forget_cause(self, code: str) -> None:
        self._run("DELETE FROM inputs WHERE code = ?", (code,))

    def prune(self) -> None:
        self._run("DELETE FROM inputs WHERE missing_since < ?", (time.time() - _KEEP_MISSING_S,))

    def follow_file(self) -> None:
        """Start afresh if the file was deleted, or set aside by another process."""
        if self._connection and self._inode != self._inode_on_disk():
            self.close()
            self.rebuilds += 1

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _entries(self, condition: str, *values: object) -> list[Entry]:
        rows = self._run(f"SELECT * FROM inputs WHERE {condition}", values)
        return [Entry(os.fsdecode(row[0]), *row[1:]) for row in rows]

    def _run(self, statement: str, *uses: Sequence[object]) -> list[Any]:
        """Run a statement once for each set of values, all in one transaction."""
        for _ in range(2):
            try:
                with self._connect() as connection:
                    return [row for values in uses for row in connection.execute(statement, values)]
            except (sqlite3.Error, OSError) as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
                    self._set_aside(error)
                    continue
                if str(error) != self._trouble:
                    self._trouble = str(error)
                    self._warn(f"The ledger {self._path} can't be used just now: {error}")
                break
        return []

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            state_folder()
            connection = sqlite3.connect(self._path)
            try:
                connection.executescript(_SCHEMA)
            except sqlite3.Error:
                connection.close()
                raise
            self._connection, self._inode = connection, self._inode_on_disk()
        return self._connection

    def _inode_on_disk(self) -> int | None:
        with suppress(OSError):
            return self._path.stat().st_ino
        return None

    def _set_aside(self, error: Exception) -> None:
        self.close()
        self.rebuilds += 1
        aside = self._path.with_suffix(".corrupt")
        self._warn(f"The ledger is corrupt ({error}). It is set aside as {aside} and rebuilt.")
        with suppress(OSError):
            self._path.replace(aside)
            for ending in ("-wal", "-shm"):
                Path(f"{self._path}{ending}").unlink(missing_ok=True)


def _span(folder: Path) -> tuple[bytes, bytes]:
    """The range of keys below a folder: "0" is the byte after "/"."""
    start = bytes(folder).rstrip(b"/")
    return start + b"/", start + b"0"
