"""What a folder really holds. Events are only hints."""

import os
import stat
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from arrowoutd import sidecars
from arrowoutd.inputs import kind_of

ABANDONED_S = 60.0


def signature_of(status: os.stat_result) -> str:
    """Changes whenever the bytes may have. Sync clients keep the size and mtime, but can't keep the ctime."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def mtime_of(signature: str) -> int:
    return int(signature.split(":")[1])


def is_hidden(name: str) -> bool:
    """Sync clients stage their downloads under dot-names, and Synology keeps thumbnails in @eaDir."""
    return name.startswith(".") or name == "@eaDir"


def is_input_name(name: str) -> bool:
    return not sidecars.is_ours(name) and kind_of(name) is not None


@dataclass
class Scan:
    inputs: dict[str, str] = field(default_factory=dict)
    """Each input's signature."""
    named_like_ours: list[str] = field(default_factory=list)
    temporaries: list[Path] = field(default_factory=list)
    folders: dict[str, int | None] = field(default_factory=dict)
    """Each folder's stamp, from before it was listed."""
    problems: list[str] = field(default_factory=list)
    cpu_s: float = 0.0

    def is_outdated(self) -> bool:
        """Whether a name came or went since, at the cost of one stat for each folder."""
        return any(_stamp(folder) != stamp for folder, stamp in self.folders.items())


def scan(root: Path) -> Scan:
    """Symlinked subfolders are not entered, so nothing is written outside the root."""
    started = time.thread_time()
    found = Scan()
    folders = [str(root)]
    while folders:
        folder = folders.pop()
        found.folders[folder] = _stamp(folder)
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    _sort(entry, found, folders)
        except OSError as error:
            found.problems.append(f"{folder} can't be read: {error.strerror}")
    found.cpu_s = time.thread_time() - started
    return found


def _sort(entry: os.DirEntry[str], found: Scan, folders: list[str]) -> None:
    name = entry.name
    if is_hidden(name):
        if name.startswith(sidecars.TEMPORARY):
            found.temporaries.append(Path(entry.path))
        return
    if entry.is_dir(follow_symlinks=False):
        folders.append(entry.path)
        return
    if ".arrowout" in name:
        found.named_like_ours.append(entry.path)
    if is_input_name(name):
        try:
            status = entry.stat()
        except OSError as error:
            if not (isinstance(error, FileNotFoundError) or entry.is_symlink()):
                found.problems.append(f"{entry.path} can't be read: {error.strerror}")
        else:
            if stat.S_ISREG(status.st_mode):
                found.inputs[entry.path] = signature_of(status)


def _stamp(folder: str) -> int | None:
    with suppress(OSError):
        status = os.stat(folder)  # noqa: PTH116 - called for every folder every few seconds
        return status.st_mtime_ns + status.st_ctime_ns
    return None


def abandoned(temporaries: list[Path], before: float) -> list[Path]:
    """The half-written files that nothing has touched since a time: their writer was killed."""
    old = []
    for path in temporaries:
        with suppress(OSError):
            if path.lstat().st_mtime < before:
                old.append(path)
    return old
