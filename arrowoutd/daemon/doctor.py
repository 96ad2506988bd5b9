"""Checks of everything around the daemon that could keep an answer from arriving."""

import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

from arrowoutd import sidecars
from arrowoutd.daemon import service
from arrowoutd.daemon.scan import Scan, scan
from arrowoutd.daemon.state import folder_states, real, state_folder
from arrowoutd.settings import Settings
from arrowoutd.text import counted

_WATCH_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")


class Finding(NamedTuple):
    level: Literal["ok", "note", "problem"]
    text: str


def examine(folders: list[Path], settings: Settings) -> Iterator[Finding]:
    if not folders:
        yield Finding("note", "No folder is named: give one, or list it under watch.folders in the settings.")
    scans = [scan(real(folder)) for folder in folders]
    for folder, found in zip(folders, scans, strict=True):
        yield from _folder(folder, found)
    yield from _watch_limit(sum(len(found.folders) for found in scans))
    yield _heic(sum(path.lower().endswith((".heic", ".heif")) for found in scans for path in found.inputs))
    yield from _hook(settings)
    yield from _service(settings)
    try:
        sidecars.check_writable(state_folder())
    except OSError as error:
        yield Finding("problem", f"The ledger can't be written: {error}")
    else:
        yield from _daemons(folders)


def _folder(folder: Path, found: Scan) -> Iterator[Finding]:
    for problem in found.problems[:10]:
        yield Finding("problem", problem)
    if not folder.is_dir():
        return
    try:
        sidecars.check_writable(folder)
    except OSError as error:
        yield Finding("problem", f"No answer can be written in {folder}: {error.strerror}")
    else:
        yield Finding("ok", f"{folder} can be written, and holds {counted(len(found.inputs), 'input')}.")


def _watch_limit(needed: int) -> Iterator[Finding]:
    if _WATCH_LIMIT.exists():
        limit = int(_WATCH_LIMIT.read_text())
        text = f"{needed:,} of the system's {limit:,} inotify watches are needed."
        # Sync clients and editors draw on the same allowance.
        if needed > limit // 2:
            yield Finding("problem", f"{text} Raise fs.inotify.max_user_watches with sysctl.")
        else:
            yield Finding("ok", text)


def _heic(count: int) -> Finding:
    if find_spec("pillow_heif"):
        return Finding("ok", "HEIC pictures can be read.")
    return Finding(
        "problem" if count else "note",
        f"The heic extra is not installed, so HEIC files are skipped ({count:,} found). "
        "Run `pip install pillow-heif` where arrowoutd is installed, then restart the daemon.",
    )


def _hook(settings: Settings) -> Iterator[Finding]:
    if settings.hook.on_result:
        program = settings.hook.on_result[0]
        if shutil.which(program):
            yield Finding("ok", f"The hook runs {program}.")
        else:
            yield Finding("problem", f"The hook's program {program} is missing or not executable.")


def _service(settings: Settings) -> Iterator[Finding]:
    path = service.manager().path
    if not path.exists():
        yield Finding("note", "No service is installed; `arrowoutd service install` makes one.")
    elif settings.hook.on_result and service.NO_NETWORK in path.read_text():
        yield Finding("note", f"{path} denies the hook the network; `arrowoutd service install` renews it.")
    else:
        yield Finding("ok", f"The service is installed as {path}.")


def _daemons(folders: list[Path]) -> Iterator[Finding]:
    """A service may be denied what this command is allowed, so its own word counts too."""
    running = [state for state in folder_states() if state.running]
    for folder in folders:
        state = next((state for state in running if real(folder).is_relative_to(state.folder)), None)
        if state is None:
            yield Finding("note", f"No daemon is watching {folder}.")
            continue
        yield Finding("ok", f"Process {state.pid} is watching {folder}.")
        for problem in state.problems:
            yield Finding("problem", f"The daemon says: {problem}")
        if state.waiting:
            yield Finding("note", "Some inputs wait for another try; `arrowoutd status` says why.")
