"""Which input is tried when: drops first and in order, then the backlog, newest first."""

import asyncio
import heapq
import itertools
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arrowoutd.daemon.pool import worker_limit
from arrowoutd.daemon.scan import mtime_of
from arrowoutd.settings.daemon import WatchSettings

BLOCKED_S = 0.1
"""A read that takes longer gives up its place to the next input."""
MOST_BLOCKED = 32


class Later(NamedTuple):
    """An attempt's wish to be repeated."""

    seconds: float
    reason: str | None = None


@dataclass(eq=False, slots=True)
class Pending:
    """An input that has no outcome yet."""

    path: str
    live: bool
    rank: int
    signature: str | None = None
    changed_at: float = field(default_factory=time.monotonic)
    retry: bool = False
    """Solve it even though these bytes have a result."""
    errors: int = 0
    unwritable: bool = False
    reason: str | None = None
    reading_since: float | None = None
    queued: bool = False
    stirred: bool = False
    """It changed while an attempt was under way."""
    vanished: bool = False
    """It was deleted meanwhile, which outranks what the attempt records."""
    timer: asyncio.TimerHandle | None = None

    def __lt__(self, other: Pending) -> bool:
        return self.rank < other.rank

    def blocked_for(self) -> float:
        return 0 if self.reading_since is None else time.monotonic() - self.reading_since


Attempt = Callable[[Pending, list[asyncio.Task[None]]], Awaitable[Later | None]]
"""Given an input and the attempts at earlier drops beside it that are still under way."""


class Agenda:
    def __init__(self, settings: WatchSettings, attempt: Attempt) -> None:
        self.settings = settings
        self.pending: dict[str, Pending] = {}
        self._attempt = attempt
        self._drops: list[tuple[int, Pending]] = []
        self._backlog: list[tuple[int, Pending]] = []
        self._under_way: dict[Pending, asyncio.Task[None]] = {}
        self._arrivals = itertools.count()
        self._recheck: asyncio.TimerHandle | None = None
        self._open = True

    def has(self, path: str, signature: str) -> bool:
        return path in self.pending and self.pending[path].signature in (signature, None)

    def dropped(self, path: str) -> None:
        self.found(path, None, live=True)

    def gone(self, path: str) -> None:
        if (item := self.pending.get(path)) and item in self._under_way:
            item.vanished = True

    def found(self, path: str, signature: str | None, *, live: bool, retry: bool = False) -> None:
        """Note that an input is new or has changed."""
        item = self.pending.setdefault(path, Pending(path, live=False, rank=0))
        if live and not (item.live and item.reason is None):
            item.live, item.rank = True, next(self._arrivals)
        elif signature and not item.live:
            item.rank = -mtime_of(signature)
        item.signature, item.changed_at = signature, time.monotonic()
        item.retry |= retry
        if item in self._under_way:
            item.stirred = True
        else:
            self._settle(item)

    async def close(self, patience_s: float) -> None:
        """Start nothing more, and give what is under way a moment to end."""
        self._open = False
        if tasks := list(self._under_way.values()):
            await asyncio.wait(tasks, timeout=patience_s)
            for task in tasks:
                task.cancel()

    def _settle(self, item: Pending) -> None:
        # Only a PNG shows by itself that it is whole; the attempt looks for that.
        eager = not item.live or item.path.lower().endswith(".png")
        self._schedule(
            item, 0 if eager else item.changed_at + self.settings.settle_ms / 1000 - time.monotonic()
        )

    def _schedule(self, item: Pending, delay: float) -> None:
        if item.timer:
            item.timer.cancel()
        item.timer, item.queued = None, delay <= 0
        if item.queued:
            heapq.heappush(self._drops if item.live else self._backlog, (item.rank, item))
            self._start_attempts()
        else:
            item.timer = asyncio.get_running_loop().call_later(delay, self._schedule, item, 0)

    def _start_attempts(self) -> None:
        for live, queue in ((True, self._drops), (False, self._backlog)):
            while self._open and queue and self._has_room(live):
                _, item = heapq.heappop(queue)
                if item.queued and item.live == live:  # else the entry is outdated
                    item.queued = False
                    self._under_way[item] = asyncio.create_task(self._run(item, self._drops_before(item)))
        if self._open and (self._drops or self._backlog) and not self._recheck:
            self._recheck = asyncio.get_running_loop().call_later(BLOCKED_S, self._look_for_blocked)

    def _look_for_blocked(self) -> None:
        self._recheck = None
        self._start_attempts()

    def _has_room(self, live: bool) -> bool:
        """One more than the workers, so that the next input is already read when one is free."""
        peers = [item for item in self._under_way if item.live == live]
        moving = sum(item.blocked_for() < BLOCKED_S for item in peers)
        limit = worker_limit(self.settings)
        return moving <= limit and len(peers) <= limit + MOST_BLOCKED

    def _drops_before(self, item: Pending) -> list[asyncio.Task[None]]:
        return [
            task
            for other, task in self._under_way.items()
            if item.live
            and other.live
            and other.blocked_for() < 1
            and Path(other.path).parent == Path(item.path).parent
        ]

    async def _run(self, item: Pending, earlier: list[asyncio.Task[None]]) -> None:
        item.stirred = False
        try:
            later = await self._attempt(item, earlier)
        finally:
            del self._under_way[item]
            earlier.clear()
        item.reason = later.reason if later else None
        if item.stirred:
            self._settle(item)
        elif later:
            self._schedule(item, later.seconds)
        else:
            del self.pending[item.path]
        self._start_attempts()
