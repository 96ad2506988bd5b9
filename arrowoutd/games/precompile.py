"""Knows without importing numba whether a game is compiled, and starts the process that compiles it."""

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


def note_compiled(game: str) -> None:
    if receipt := _receipt(game):
        with suppress(OSError):
            (cache_folder() / receipt).touch()


def start(names: Sequence[str], *, detached: bool) -> subprocess.Popen[bytes]:
    """Compile at low priority, one process at a time.

    A detached process may outlive this one, and gives up if another is at work. Any other awaits its turn.
    """
    quiet = subprocess.DEVNULL if detached else None
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "arrowoutd.compiler", "detached" if detached else "tied", *names],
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
