"""Kernels: the loops that numpy can't express, compiled by numba or, until that pays, run as plain Python.

Loading compiled code takes half a second and compiling it up to a minute, while most inputs need less
than either when interpreted. Both ways must give the same answer. numba widens small integers and numpy
does not, so a kernel takes `int()` of an array's item before arithmetic that could overflow its type.
"""

import math
import os
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import cache, cached_property
from time import monotonic
from typing import Any, cast

import numpy as np

from arrowoutd.games import precompile

BEFORE_LOADING_S = 0.3
"""How long a process interprets a game whose compiled code is in the cache."""
BEFORE_COMPILING_S, BEFORE_COMPILING_IN_ALL_S = 10.0, 30.0
"""How long one input, and all together, are interpreted while it is not."""

_interpreted_s: defaultdict[str, float] = defaultdict(float)


class _TooSlow(Exception):
    """The work is better begun again in compiled code."""


class _Interpretation:
    def __init__(self, game: str) -> None:
        self.game, self.started = game, monotonic()
        self.review_at = self.started + BEFORE_LOADING_S - _interpreted_s[game]

    def review(self, until: float) -> None:
        """Raises `_TooSlow` unless it is worth interpreting until then."""
        if precompile.is_compiled(self.game):
            raise _TooSlow
        _compile_in_background(self.game)
        seconds = until - self.started
        if seconds > min(BEFORE_COMPILING_S, BEFORE_COMPILING_IN_ALL_S - _interpreted_s[self.game]):
            raise _TooSlow
        self.review_at = monotonic() + BEFORE_LOADING_S


_interpretation: ContextVar[_Interpretation | None] = ContextVar("interpretation", default=None)


class _Kernel:
    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function

    def __call__(self, *arguments: object) -> object:
        if (interpretation := _interpretation.get()) is None:
            return self._dispatcher(*arguments)
        if monotonic() > interpretation.review_at:
            interpretation.review(monotonic())
        return self._function(*arguments)

    @cached_property
    def _dispatcher(self) -> Any:
        return import_numba().njit(cache=True, nogil=True, error_model="numpy")(self._function)

    @property
    def _numba_type_(self) -> Any:
        """What numba asks of a global that it does not know, as when one kernel calls another."""
        return self._dispatcher._numba_type_


def compiled[F: Callable[..., object]](function: F) -> F:
    """Makes a kernel. It is interpreted only within `without_waiting`."""
    return cast(F, _Kernel(function))


def without_waiting[T](game: str, work: Callable[[], T]) -> T:
    """Do work that calls a game's kernels, in the way that ends soonest. It may be begun twice."""
    if _interpreted_s[game] < math.inf:
        interpretation = _Interpretation(game)
        token = _interpretation.set(interpretation)
        try:
            with np.errstate(all="ignore"):  # compiled code warns of nothing either
                return work()
        except _TooSlow:
            stop_interpreting(game)
        finally:
            _interpretation.reset(token)
            _interpreted_s[game] += monotonic() - interpretation.started
    return work()


def stop_interpreting(game: str) -> None:
    _interpreted_s[game] = math.inf


def interpreting() -> bool:
    return _interpretation.get() is not None


def foresee(interpreted_s: float) -> None:
    """Work that knows its size says so, and a hopeless start is saved."""
    until = monotonic() + interpreted_s
    if (interpretation := _interpretation.get()) and until > interpretation.review_at:
        interpretation.review(until)


def import_numba() -> Any:
    os.environ["NUMBA_CACHE_DIR"] = str(precompile.cache_folder())
    import numba

    return numba


@cache
def _compile_in_background(game: str) -> None:
    with suppress(OSError):
        process = precompile.start([game], detached=True)
        threading.Thread(target=process.wait, daemon=True).start()  # so that it leaves no zombie
