"""Keeps watch on one folder, whatever happens to it, and puts what is new on the agenda."""

import asyncio
import stat
import time
from contextlib import suppress
from pathlib import Path

from loguru import logger

from arrowoutd.daemon.agenda import Agenda
from arrowoutd.daemon.events import Events
from arrowoutd.daemon.ledger import Ledger
from arrowoutd.daemon.scan import ABANDONED_S, Scan, abandoned, mtime_of, scan
from arrowoutd.daemon.state import real
from arrowoutd.daemon.threads import in_thread

POLL_S = 2.0
SHARE_AT_REST = 0.001
"""The part of a core that scans may take when nothing hints at a change."""
SHARE_WHEN_CHANGING = 0.02
MOST_LIVE = 20
"""A scan that finds more new files than this has found a backlog, not drops."""


class Folder:
    def __init__(self, named: Path, agenda: Agenda, ledger: Ledger) -> None:
        self.named = named
        self.root = real(named)
        self.problems: list[str] = []
        self.done: dict[str, str] = {}
        """The signature that each input had when it was last dealt with."""
        self._agenda, self._ledger = agenda, ledger
        self._started = time.time()
        self._identity: tuple[Path, int, int] | None = None
        self._events: Events | None = None
        self._no_events: list[str] = []
        self._last: Scan | None = None
        self._scanned_at = 0.0
        self._unsure = asyncio.Event()

    async def watch(self) -> None:
        try:
            while True:
                unsure = self._unsure.is_set()
                self._unsure.clear()
                await self._look(unsure)
                await asyncio.sleep(self._last.cpu_s * 4 if self._last and unsure else 0)
                with suppress(TimeoutError):
                    async with asyncio.timeout(POLL_S):
                        await self._unsure.wait()
        finally:
            if self._events:
                self._events.stop()

    def holds(self, path: str) -> bool:
        return path.startswith(str(self.root).rstrip("/") + "/")

    def start_over(self) -> None:
        """Take what is done from the ledger again, and treat the rest as a backlog."""
        self.done = self._ledger.signatures(self.root)
        self._last = None

    async def _look(self, unsure: bool) -> None:
        try:
            identity = await in_thread(_identify, self.named)
        except OSError as error:
            await self._detach()
            self._report([f"{self.named} can't be watched: {error.strerror}. Waiting for it."])
            return
        if identity != self._identity:
            await self._detach()
            self._identity, self.root = identity, identity[0]
            self.start_over()
            await self._listen()
            logger.info("Watching {}", self.named)
        elif self._events and not self._events.is_alive():
            await self._listen()
            unsure = True
        if unsure or await self._scan_is_due():
            await self._scan()

    async def _detach(self) -> None:
        if self._events:
            await in_thread(self._events.stop)
        self._ledger.mark_missing(self.done)
        self._identity, self._events, self.done = None, None, {}

    async def _listen(self) -> None:
        if self._events:
            await in_thread(self._events.stop)
        soon = asyncio.get_running_loop().call_soon_threadsafe
        callbacks = (
            lambda path: soon(self._agenda.dropped, path),
            lambda path: soon(self._gone, path),
            lambda: soon(self._unsure.set),
        )
        try:
            self._events, self._no_events = await in_thread(Events, self.root, *callbacks), []
        except OSError as error:
            self._events = None
            self._no_events = [f"{self.named} gives no events ({error}), so it is scanned every few seconds"]

    def _gone(self, path: str) -> None:
        self._agenda.gone(path)
        self.done.pop(path, None)
        self._ledger.mark_missing([path])

    async def _scan_is_due(self) -> bool:
        if self._last is None:
            return True
        age = time.monotonic() - self._scanned_at
        if age >= min(self._last.cpu_s / SHARE_AT_REST, self._agenda.settings.rescan_s):
            return True
        return age >= self._last.cpu_s / SHARE_WHEN_CHANGING and await in_thread(self._last.is_outdated)

    async def _scan(self) -> None:
        first, before = self._last is None, list(self.done)
        found = await in_thread(self._scan_and_sweep)
        missing = [path for path in before if path not in found.inputs]
        for path in missing:
            self.done.pop(path, None)
        self._ledger.mark_missing(missing)
        new = [
            (path, signature)
            for path, signature in found.inputs.items()
            if self.done.get(path) != signature and not self._agenda.has(path, signature)
        ]
        live = not first and len(new) <= MOST_LIVE
        for path, signature in sorted(new, key=lambda item: (mtime_of(item[1]), item[0]), reverse=not live):
            self._agenda.found(path, signature, live=live)
        self._last, self._scanned_at = Scan(folders=found.folders, cpu_s=found.cpu_s), time.monotonic()
        self._report(self._no_events + found.problems[:10])

    def _scan_and_sweep(self) -> Scan:
        found = scan(self.root)
        for path in abandoned(found.temporaries, before=max(self._started, time.time() - ABANDONED_S)):
            with suppress(OSError):
                path.unlink()
        return found

    def _report(self, problems: list[str]) -> None:
        for problem in problems:
            if problem not in self.problems:
                logger.warning("{}", problem)
        self.problems = problems


def _identify(named: Path) -> tuple[Path, int, int]:
    """A folder that is replaced or mounted over raises no event; only this changes."""
    root = real(named)
    status = root.stat()
    if not stat.S_ISDIR(status.st_mode):
        raise NotADirectoryError(0, "Not a folder")
    return root, status.st_dev, status.st_ino
