"""numba for the loops that numpy can't express. Import it only where a game is being solved."""

import os
from collections.abc import Callable
from typing import TypeVar, cast

from platformdirs import user_cache_path

# The package's own folder is read-only under the service's sandbox.
os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("arrowoutd") / "numba"))

import numba

F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
