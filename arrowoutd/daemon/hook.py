"""Runs the user's command for each result, one at a time, so that no answer ever waits for it."""

import asyncio
import os
import signal
import sys
from collections import deque
from contextlib import suppress

from loguru import logger

from arrowoutd.result import Result
from arrowoutd.settings.daemon import HookSettings

MOST_WAITING = 2000


class Hook:
    def __init__(self, settings: HookSettings) -> None:
        self.settings = settings
        self._waiting: dict[bool, deque[tuple[str, bytes]]] = {True: deque(), False: deque()}
        self._runner: asyncio.Task[None] | None = None

    def announce(self, path: str, result: Result, *, live: bool) -> None:
        if not self.settings.on_result:
            return
        queue = self._waiting[live]
        queue.append((path, result.model_dump_json().encode() + b"\n"))
        if len(queue) > MOST_WAITING:
            logger.warning("{}: the hook is too far behind and skips this result", queue.popleft()[0])
        if self._runner is None or self._runner.done():
            self._runner = asyncio.create_task(self._run_all())

    async def close(self, patience_s: float | None) -> None:
        if self._runner:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._runner, patience_s)

    async def _run_all(self) -> None:
        while self.settings.on_result and any(self._waiting.values()):
            live = bool(self._waiting[True])
            path, payload = self._waiting[live].popleft()
            if fault := await self._run(path, payload, live):
                logger.warning("{}: the hook {}", path, fault)

    async def _run(self, path: str, payload: bytes, live: bool) -> str | None:
        try:
            process = await asyncio.create_subprocess_exec(
                *self.settings.on_result,
                stdin=asyncio.subprocess.PIPE,
                stdout=sys.stderr,
                env=os.environ | {"ARROWOUTD_INPUT": path, "ARROWOUTD_LIVE": str(int(live))},
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return f"could not start: {error}"
        try:
            await asyncio.wait_for(process.communicate(payload), self.settings.timeout_s)
        except TimeoutError:
            return f"was stopped at its limit of {self.settings.timeout_s:g} s"
        finally:
            if process.returncode is None:
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
                    await process.wait()
        return f"ended with status {process.returncode}" if process.returncode else None
