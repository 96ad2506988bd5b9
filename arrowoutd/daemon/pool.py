"""The worker processes. One stays warm; the others come with a queue and go after it."""

import asyncio
import math
import os
import signal
import subprocess
import sys
import time
from collections.abc import Coroutine
from contextlib import suppress
from multiprocessing import Pipe
from typing import Any

from loguru import logger

from arrowoutd.daemon.messages import Done, Held, Task
from arrowoutd.daemon.threads import in_thread
from arrowoutd.games import precompile
from arrowoutd.settings import Settings
from arrowoutd.settings.daemon import WatchSettings

IDLE_S = 5.0
STUCK_S = 1.0
"""A drop that has waited this long for a worker gets one beyond the limit."""
START_S = 900.0
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    # glibc then reuses one picture's pages for the next, and a worker at rest gives them back itself.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}


class WorkerDied(Exception):
    """Says how."""


class WorkerTimedOut(Exception):
    pass


def worker_limit(settings: WatchSettings) -> int:
    return settings.workers or os.process_cpu_count() or 1


def games_in_use(settings: Settings) -> tuple[str, ...]:
    limited = (name for names in settings.watch.folder_games.values() for name in names)
    return tuple(dict.fromkeys([*settings.games, *limited]))


class Worker:
    """One process. Its methods block."""

    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "arrowoutd.daemon.worker", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env=_ENVIRONMENT | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,
            )
        self.idle_since = time.monotonic()

    def warm_up(self, settings: Settings, games: tuple[str, ...]) -> None:
        self.ask(START_S, settings.model_copy(update={"games": games}))

    def ask(self, timeout_s: float, message: object, data: bytes | None = None) -> Any:
        try:
            self._connection.send(message)
            if data is not None:
                self._connection.send_bytes(data)
            if not self._connection.poll(timeout_s):
                raise WorkerTimedOut
            return self._connection.recv()
        except (EOFError, OSError) as error:
            code = self.process.wait()
            raise WorkerDied(signal.strsignal(-code) if code < 0 else f"exit status {code}") from error

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()


class Pool:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.problem: str | None = None
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []
        self._starting: set[Worker] = set()
        self._keeper: Worker | None = None
        self._keeper_games: tuple[str, ...] = ()
        self._wanted_games: tuple[str, ...] = ()
        self._compiling: asyncio.Task[None] | None = None
        self._waiters: list[tuple[bool, float, asyncio.Future[Worker]]] = []
        self._chores: set[asyncio.Task[None]] = set()
        self._failed_starts = 0
        self._no_start_before = 0.0

    @property
    def warm(self) -> bool:
        """Every game answers at full speed."""
        return self._has_keeper and self._keeper_games == self._wanted_games

    @property
    def _has_keeper(self) -> bool:
        return self._keeper is not None and self._keeper not in self._starting

    async def solve(self, task: Task, data: bytes, *, live: bool) -> Done | Held:
        """Raises `WorkerDied`, `WorkerTimedOut`, or the `OSError` that the worker met."""
        if (compiling := self._compiling) and not compiling.done():
            with suppress(WorkerTimedOut):  # the limit is meant for compiled code
                return await self._solve(task, data, live)
            await asyncio.wait([compiling])
        return await self._solve(task, data, live)

    async def _solve(self, task: Task, data: bytes, live: bool) -> Done | Held:
        turn: asyncio.Future[Worker] = asyncio.get_running_loop().create_future()
        self._waiters.append((not live, time.monotonic(), turn))
        self._hand_out()
        worker = await turn
        limit_s = task.settings.watch.timeout_s
        try:
            async with asyncio.timeout(limit_s + 1):  # a frozen worker blocks even the sending
                reply: Done | Held | OSError = await in_thread(worker.ask, limit_s, task, data)
        except TimeoutError as error:
            self._dismiss(worker)
            raise WorkerTimedOut from error
        except BaseException:
            self._dismiss(worker)
            raise
        finally:
            self._release(worker)
        if isinstance(reply, OSError):
            raise reply
        return reply

    def tend(self) -> None:
        """Called regularly: keep one worker warm and let the other idle ones go."""
        if (wanted := games_in_use(self.settings)) != self._wanted_games:
            self._change_games(wanted)
        for worker in list(self._idle):
            spare = self._has_keeper and worker is not self._keeper
            if (spare and time.monotonic() - worker.idle_since > IDLE_S) or worker.process.poll() is not None:
                self._dismiss(worker)
        if self._keeper is None:
            self._keeper = self._start(self._keeper_games)
        self._hand_out()

    async def close(self) -> None:
        self._no_start_before = math.inf
        if self._compiling:
            self._compiling.cancel()
        for worker in list(self._workers):
            self._dismiss(worker)
        if self._chores:
            await asyncio.wait(self._chores, timeout=2)

    def _change_games(self, wanted: tuple[str, ...]) -> None:
        """Games that are not compiled yet are left out of the keeper's warm-up, and interpreted meanwhile."""
        if self._compiling:
            self._compiling.cancel()
        cold = [name for name in wanted if not precompile.is_compiled(name)]
        self._keeper, self._wanted_games = None, wanted
        self._keeper_games = tuple(name for name in wanted if name not in cold)
        self._compiling = self._in_background(self._compile(cold)) if cold else None

    async def _compile(self, names: list[str]) -> None:
        logger.info("Compiling the solvers for {}, once; until then they are slower", ", ".join(names))
        with suppress(OSError), precompile.start(names, detached=False) as compiler:
            try:
                await in_thread(compiler.wait)
            finally:
                compiler.kill()
        # If that failed, the new keeper compiles for itself.
        self._keeper, self._keeper_games = None, self._wanted_games

    def _hand_out(self) -> None:
        self._waiters = sorted((w for w in self._waiters if not w[2].done()), key=lambda waiter: waiter[:2])
        while self._waiters and self._idle:
            worker = self._keeper if self._keeper in self._idle else self._idle[-1]
            self._idle.remove(worker)
            if worker.process.poll() is None:
                self._waiters.pop(0)[2].set_result(worker)
            else:
                self._dismiss(worker)
        if self._waiters:
            in_backlog, since, _ = self._waiters[0]
            stuck = not in_backlog and time.monotonic() - since > STUCK_S
            # A keeper takes longer to warm up than another worker to start, so nobody counts on it.
            coming = self._starting - {self._keeper}
            serving = len(self._workers - self._starting) + len(coming)
            if len(coming) < len(self._waiters) and serving < worker_limit(self.settings.watch) + stuck:
                self._start(self._keeper_games if self._has_keeper else ())

    def _start(self, games: tuple[str, ...]) -> Worker | None:
        if time.monotonic() < self._no_start_before:
            return None
        try:
            worker = Worker()
        except OSError as error:
            self._failed_to_start(error)
            return None
        self._workers.add(worker)
        self._starting.add(worker)
        self._in_background(self._admit(worker, games))
        return worker

    async def _admit(self, worker: Worker, games: tuple[str, ...]) -> None:
        try:
            await in_thread(worker.warm_up, self.settings, games)
        except (WorkerDied, WorkerTimedOut) as error:
            if worker in self._workers:
                self._dismiss(worker)
                self._failed_to_start(error)
            return
        self._starting.discard(worker)
        self._failed_starts, self.problem = 0, None
        if worker is self._keeper and self.warm:
            logger.info("Ready for {}", ", ".join(games))
        self._release(worker)

    def _failed_to_start(self, error: Exception) -> None:
        self._no_start_before = time.monotonic() + min(2**self._failed_starts, 60)
        self._failed_starts += 1
        self.problem = f"A worker could not start ({str(error) or 'it hung'}). The log may say why."
        logger.error("{}", self.problem)

    def _release(self, worker: Worker) -> None:
        if worker in self._workers:
            worker.idle_since = time.monotonic()
            self._idle.append(worker)
        self._hand_out()

    def _dismiss(self, worker: Worker) -> None:
        self._workers.discard(worker)
        self._starting.discard(worker)
        self._idle = [other for other in self._idle if other is not worker]
        if worker is self._keeper:
            self._keeper = None
        self._in_background(in_thread(worker.stop))

    def _in_background(self, chore: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
        return task
