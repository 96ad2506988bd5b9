"""Fills numba's cache in a process of its own, and knows without importing numba whether it is full."""

import fcntl
import hashlib
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from arrowoutd import games

NICENESS = 10


def cache_folder() -> Path:
    """Not numba's default, the package's own folder, which may be read-only."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("arrowoutd") / "numba")


def is_compiled(game: str) -> bool:
    """True also for a game that has nothing to compile."""
    receipt = _receipt(game)
    return receipt is None or os.path.exists(cache_folder() / receipt)  # noqa: PTH110 - it never raises


@cache
def _receipt(game: str) -> str | None:
    """The name of the file that says that the game is compiled. It changes with what voids numba's cache."""
    sources = sorted(Path(__file__).with_name(game).rglob("*.py"))
    kernels = [path for path in sources if b"\n@compiled\n" in path.read_bytes()]
    numba = find_spec("numba")
    if not (kernels and numba and numba.origin):
        return None
    stamps = [(str(path), path.stat().st_mtime_ns) for path in (*kernels, Path(numba.origin))]
    return f"{game}-{hashlib.sha256(repr((sys.version, stamps)).encode()).hexdigest()[:16]}.done"


def compile_now(names: Sequence[str]) -> None:
    for name in names:
        if not is_compiled(name) and (warm_up := games.load(name).warm_up):
            warm_up()
            with suppress(OSError):
                (cache_folder() / str(_receipt(name))).touch()


def start(names: Sequence[str], *, detached: bool) -> subprocess.Popen[bytes]:
    """Compile at low priority, one process at a time.

    A detached process may outlive this one, and gives up if another is at work. Any other awaits its turn.
    """
    quiet = subprocess.DEVNULL if detached else None
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, "detached" if detached else "tied", *names],
        stdin=quiet or subprocess.PIPE,
        stdout=quiet,
        stderr=quiet,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,
    )


def end_with_parent() -> None:
    """For a process whose parent holds the other end of stdin and never writes to it."""

    def wait() -> None:
        os.read(0, 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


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
