"""A real daemon process for tests and benchmarks, and the inputs they drop."""

import json
import os
import signal
import subprocess
import sys
import time
from importlib.resources import files
from pathlib import Path

from arrowoutd import sidecars
from arrowoutd.daemon.state import folder_states

PATIENCE_S = 120


def until(condition, patience_s=PATIENCE_S, step_s=0.02):
    """Polls, and returns the first true value."""
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(step_s)
    return value


def sample():
    return files("arrowoutd.games.arrows").joinpath("sample.png").read_bytes()


def board(arrows=1, note=""):
    """A board file that takes that many taps. The note is a YAML comment."""
    row = [{"id": x + 1, "gx": x, "gy": 0, "dir": "N"} for x in range(arrows)]
    return (json.dumps({"game": "arrows", "board": {"arrows": row}}) + f"\n# {note}\n" * bool(note)).encode()


def drop(path, data):
    """As a sync client does: under a dot-name, then renamed."""
    staged = path.with_name(".staged")
    staged.write_bytes(data)
    staged.replace(path)
    return path


def result_of(path, status=None):
    """Waits for the result beside an input."""

    def ready():
        result = sidecars.read_result(path)
        return result if result and status in (None, result.status) else None

    return until(ready)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def process_table():
    """Each live process's parent."""
    listing = subprocess.run(["ps", "-axo", "pid=,ppid=,stat="], capture_output=True, text=True, check=True)
    rows = (line.split() for line in listing.stdout.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


class Daemon:
    def __init__(self, arguments, log, *, prefix=(), env=None, cwd=None):
        self.log_path = Path(log)
        with self.log_path.open("wb") as stream:
            self.process = subprocess.Popen(
                [*prefix, sys.executable, "-m", "arrowoutd", "watch", *map(str, arguments)],
                stdout=stream,
                stderr=stream,
                env=os.environ | (env or {}),
                cwd=cwd,
            )
        self.pid = self.process.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return self.log_path.read_text()

    def says(self, text, times=1):
        until(lambda: self.log.count(text) >= times or self.process.poll() is not None)
        assert self.log.count(text) >= times, self.log
        return self

    @property
    def state(self):
        """What `status` shows of its first folder."""
        return until(lambda: [s for s in folder_states() if s.running and s.pid == self.pid])[0]

    def waits_for(self, path, reason):
        until(lambda: reason in self.state.waiting.get(str(path), ""))

    def catch_up(self, folder):
        """Returns once all that happened in the folder before has been dealt with."""
        marker = drop(folder / f"marker-{time.monotonic_ns()}.board.yaml", board())
        self.says(f"{marker.name}: solved")
        time.sleep(1.1)  # the state is published once a second
        until(lambda: self.state.queued == 0)
        for path in folder.glob(f"{marker.name}*"):
            path.unlink()

    def workers(self):
        return [pid for pid, parent in process_table().items() if parent == self.pid]

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(PATIENCE_S)
