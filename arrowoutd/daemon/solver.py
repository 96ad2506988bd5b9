"""The parts that turn pending inputs into outcomes. `retry` runs them without any watching."""

import asyncio
from collections.abc import Callable

from loguru import logger

from arrowoutd.daemon.agenda import Agenda
from arrowoutd.daemon.attempt import Attempts
from arrowoutd.daemon.hook import Hook
from arrowoutd.daemon.ledger import Entry, Ledger
from arrowoutd.daemon.pool import Pool
from arrowoutd.settings import Settings

STOP_S = 3.0


class Solver:
    def __init__(self, settings: Settings, on_done: Callable[[str, str], None]) -> None:
        self.ledger = Ledger(warn=logger.warning)
        self.pool = Pool(settings)
        self.hook = Hook(settings.hook)
        self.attempts = Attempts(settings, self.ledger, self.pool, self.hook, on_done)
        self.agenda = Agenda(settings.watch, self.attempts)

    def apply(self, settings: Settings) -> None:
        self.pool.settings = self.attempts.settings = settings
        self.hook.settings, self.agenda.settings = settings.hook, settings.watch

    async def close(self) -> None:
        await self.agenda.close(STOP_S)
        await self.pool.close()
        await self.hook.close(STOP_S)
        self.ledger.close()


async def solve_again(entries: list[Entry], settings: Settings) -> None:
    """Ends when each input has an outcome or has met an error."""
    solver = Solver(settings, on_done=lambda path, signature: None)
    try:
        for entry in entries:
            solver.agenda.found(entry.path, None, live=False, retry=True)
        while not solver.pool.problem and any(not item.errors for item in solver.agenda.pending.values()):
            await asyncio.sleep(0.1)
        await solver.hook.close(patience_s=None)
    finally:
        await solver.close()
