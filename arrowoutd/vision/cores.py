"""Shares one picture's heavy work among the cores. The networks and OpenCV release the GIL."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

CORES = min(os.process_cpu_count() or 1, 4)
"""A picture's work falls into too few parts for more."""


@cache
def _helpers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(CORES - 1)


os.register_at_fork(after_in_child=_helpers.cache_clear)


def side_by_side[T, R](work: Callable[[T], R], parts: Iterable[T]) -> list[R]:
    """As `map`. Unlike onnxruntime's own threads these never spin, so a backlog loses nothing to them."""
    parts = list(parts)
    if CORES == 1 or len(parts) < 2:
        return list(map(work, parts))
    # The helpers start from the end. The caller starts from the front, and takes what they have not begun.
    try:
        shared = [_helpers().submit(work, part) for part in parts[:0:-1]][::-1]
    except RuntimeError:  # a pool takes no work once the program's main thread has ended
        return list(map(work, parts))
    own = [work(parts[0])]
    for part, future in zip(parts[1:], shared, strict=True):
        own.append(work(part) if future.cancel() else future.result())
    return own
