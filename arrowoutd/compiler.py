"""Fills numba's cache: in `service install`, or as the process that `games.precompile.start` starts."""

import fcntl
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from arrowoutd.games.precompile import cache_folder, end_with_parent, is_compiled, note_compiled

NICENESS = 10


def compile_now(names: Sequence[str]) -> None:
    # Not at the top: the process first lowers its priority and waits for its turn.
    from arrowoutd.pipeline import warm_up
    from arrowoutd.settings import Settings

    for name in names:
        if not is_compiled(name):
            warm_up(Settings(games=(name,)))
            note_compiled(name)


def _main(mode: str, *names: str) -> None:
    if mode == "tied":
        end_with_parent()
    with suppress(OSError):
        os.nice(NICENESS)
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with (cache_folder() / "compiler.lock").open("w") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX if mode == "tied" else fcntl.LOCK_EX | fcntl.LOCK_NB)
            compile_now(names)
    except OSError as error:
        sys.exit(f"The compiled solvers can't be kept in {cache_folder()}: {error.strerror}.")


if __name__ == "__main__":
    _main(*sys.argv[1:])
