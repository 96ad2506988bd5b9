"""The main loop. It ties the parts together and loads no native code, so no input can crash it."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from loguru import logger

from arrowoutd.daemon import log
from arrowoutd.daemon.folder import Folder
from arrowoutd.daemon.ledger import NO_HEIC
from arrowoutd.daemon.memory import give_back_memory
from arrowoutd.daemon.notify import Notifier
from arrowoutd.daemon.solver import Solver
from arrowoutd.daemon.state import AlreadyWatched, Claim, outermost, real
from arrowoutd.settings import Settings
from arrowoutd.settings.load import SettingsError

TICK_S = 1.0
MOST_SHOWN = 100


@dataclass
class Watch:
    folder: Folder
    claim: Claim
    task: asyncio.Task[None]


class Supervisor:
    def __init__(self, named: list[Path], settings: Settings, load: Callable[[], Settings]) -> None:
        """With no folders named, those in the settings are watched, and a reload may change them."""
        self._named, self._settings, self._load = named, settings, load
        self._solver = Solver(settings, self._mark_done)
        self._watched: dict[Path, Watch] = {}
        self._notifier = Notifier()
        self._stopping = asyncio.Event()
        self._rebuilds = 0
        self._was_busy = False

    async def run(self, on_start: Callable[[], object]) -> None:
        """Until SIGINT or SIGTERM. Raises `AlreadyWatched`."""
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGINT, self._stopping.set)
        loop.add_signal_handler(signal.SIGTERM, self._stopping.set)
        loop.add_signal_handler(signal.SIGHUP, self._reload)
        self._watch_folders(self._settings)
        try:
            log.configure(self._settings.log)
            self._solver.ledger.prune()
            if find_spec("pillow_heif"):
                self._solver.ledger.forget_cause(NO_HEIC)
            self._rebuilds = self._solver.ledger.rebuilds
            on_start()
            self._notifier.send("READY=1")
            while not self._stopping.is_set():
                self._tick()
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(TICK_S, self._notifier.ping_s or TICK_S)):
                        await self._stopping.wait()
        finally:
            self._notifier.send("STOPPING=1")
            for watch in self._watched.values():
                watch.task.cancel()
            await self._solver.close()
        logger.info("Stopped")

    def _tick(self) -> None:
        if self._notifier.ping_s:
            self._notifier.send("WATCHDOG=1")
        ledger = self._solver.ledger
        ledger.follow_file()
        for watch in self._watched.values():
            if watch.task.done():
                watch.task.result()  # a fault in watching ends the service, and its manager starts it afresh
            if ledger.rebuilds != self._rebuilds:
                watch.folder.start_over()
            if not watch.claim.holds(watch.folder.root):
                watch.claim.release()
                with suppress(OSError):
                    watch.claim = Claim(watch.folder.root)
            self._publish(watch.folder, watch.claim)
        self._rebuilds = ledger.rebuilds
        self._take_retries()
        self._solver.pool.tend()
        busy = bool(self._solver.agenda.pending)
        if self._was_busy and not busy:
            give_back_memory()
        self._was_busy = busy

    def _watch_folders(self, settings: Settings) -> None:
        wanted = outermost(self._named or list(settings.watch.folders))
        claims = {named: Claim(real(named)) for named in wanted if named not in self._watched}
        for named in self._watched.keys() - wanted:
            watch = self._watched.pop(named)
            watch.task.cancel()
            watch.claim.release()
            logger.info("No longer watching {}", named)
        for named, claim in claims.items():
            folder = Folder(named, self._solver.agenda, self._solver.ledger)
            self._watched[named] = Watch(folder, claim, asyncio.create_task(folder.watch()))

    def _reload(self) -> None:
        self._notifier.send("RELOADING=1")
        try:
            settings = self._load()
            self._watch_folders(settings)
        except (SettingsError, AlreadyWatched, OSError) as error:
            logger.error("Keeping the old settings: {}", " ".join(str(error).split()))
        else:
            self._solver.apply(settings)
            log.configure(settings.log)
            logger.info("Settings reloaded")
        self._notifier.send("READY=1")

    def _take_retries(self) -> None:
        agenda = self._solver.agenda
        asked = [
            entry
            for entry in self._solver.ledger.to_retry()
            if not (entry.path in agenda.pending and agenda.pending[entry.path].retry)
            and self._folder_of(entry.path)
        ]
        if asked:
            self._reload()  # a retry usually follows tuning
        for entry in asked:
            agenda.found(entry.path, entry.signature, live=False, retry=True)

    def _folder_of(self, path: str) -> Folder | None:
        return next((watch.folder for watch in self._watched.values() if watch.folder.holds(path)), None)

    def _mark_done(self, path: str, signature: str) -> None:
        if folder := self._folder_of(path):
            folder.done[path] = signature

    def _publish(self, folder: Folder, claim: Claim) -> None:
        pending = [item for item in self._solver.agenda.pending.values() if folder.holds(item.path)]
        reasons = (
            (item.path, "the read is blocked" if item.blocked_for() > 1 else item.reason) for item in pending
        )
        state, pool = claim.state, self._solver.pool
        state.queued, state.warm = len(pending), pool.warm
        state.waiting = dict([(path, reason) for path, reason in reasons if reason][:MOST_SHOWN])
        state.problems = folder.problems + ([pool.problem] if pool.problem else [])
        claim.publish()
