"""What daemons and commands share on disk: who watches which folder, and how it is going."""

import fcntl
import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from platformdirs import user_state_path


class AlreadyWatched(Exception):
    """Another daemon has this folder, or one above or below it."""


@dataclass
class FolderState:
    """The daemon's last word on one folder."""

    folder: str
    pid: int
    since: float
    warm: bool = False
    queued: int = 0
    problems: list[str] = field(default_factory=list)
    waiting: dict[str, str] = field(default_factory=dict)
    """Inputs that will be tried again, and why."""
    running: bool = True


def state_folder() -> Path:
    """Private, because it lists the names of the user's pictures."""
    folder = user_state_path("arrowoutd")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def real(path: Path) -> Path:
    """Without symlinks, whether or not it exists."""
    return Path(os.path.realpath(path))


def overlap(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)


def outermost(folders: list[Path]) -> list[Path]:
    """Each folder once, without those inside another."""
    by_root = {real(folder): folder.absolute() for folder in folders}
    return [named for root, named in by_root.items() if not by_root.keys() & set(root.parents)]


class Claim:
    """The sole right to watch a folder. The kernel takes it back when the process ends in any way."""

    def __init__(self, folder: Path) -> None:
        self.state = FolderState(str(folder), os.getpid(), time.time())
        self._published = ""
        self._path = state_folder() / f"folder-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}.json"
        # One claim at a time, so that two daemons starting together see each other.
        with (state_folder() / "claims.lock").open("w") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            for other in folder_states():
                if other.running and other.pid != os.getpid() and overlap(folder, Path(other.folder)):
                    raise AlreadyWatched(
                        f"{other.folder} is already watched by arrowoutd (process {other.pid}). "
                        "Stop that one first; `arrowoutd status` shows it."
                    )
            self._lock = self._path.with_suffix(".lock").open("w")
            if not _try_lock(self._lock.fileno(), fcntl.LOCK_EX, attempts=50):
                raise AlreadyWatched(f"{folder} is already watched by arrowoutd. Stop that one first.")
            self.publish()

    def holds(self, folder: Path) -> bool:
        """False once its files are deleted, or the watched symlink points elsewhere."""
        return self.state.folder == str(folder) and self._path.exists() and Path(self._lock.name).exists()

    def publish(self) -> None:
        text = json.dumps(asdict(self.state))
        if text != self._published:
            with suppress(OSError):  # a full disk must not stop the answers
                draft = self._path.with_suffix(".new")
                draft.write_text(text)
                draft.replace(self._path)
                self._published = text

    def release(self) -> None:
        self._lock.close()


def folder_states() -> list[FolderState]:
    """Every folder that is or was watched."""
    states = []
    for path in state_folder().glob("folder-*.json"):
        with suppress(OSError, ValueError, TypeError), path.with_suffix(".lock").open() as lock:
            state = FolderState(**json.loads(path.read_bytes()))
            if _try_lock(lock.fileno(), fcntl.LOCK_SH):
                state = FolderState(state.folder, state.pid, state.since, running=False)
            states.append(state)
    return sorted(states, key=lambda state: state.folder)


def _try_lock(descriptor: int, kind: int, attempts: int = 1) -> bool:
    for attempt in range(attempts):
        if attempt:
            time.sleep(0.01)  # a `status` holds the lock for an instant
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
            return True
    return False
