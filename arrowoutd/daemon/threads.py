"""Blocking calls, kept off the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future


async def in_thread[T](call: Callable[..., T], *arguments: object) -> T:
    """Like `asyncio.to_thread`, but a call stuck on a dead mount fills no pool and delays no exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(call(*arguments))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
