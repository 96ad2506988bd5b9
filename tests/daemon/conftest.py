import itertools
import json
import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.daemon.harness import Daemon

# One game and one worker start quickly; tests that need more ask for it.
QUICK = {"games": ["arrows"], "watch": {"workers": 1, "grace_s": 0.3}}


@pytest.fixture
def folder(tmp_path):
    path = tmp_path.resolve() / "shots"
    path.mkdir()
    return path


@pytest.fixture
def configure(tmp_path, monkeypatch):
    """Writes the settings that the daemon and every command in the test use."""
    path = tmp_path / "settings.yaml"
    monkeypatch.setenv("ARROWOUTD_CONFIG", str(path))

    def write(**sections):
        watch = QUICK["watch"] | sections.get("watch", {})
        path.write_text(json.dumps(QUICK | sections | {"watch": watch}))
        return path

    write()
    return write


@pytest.fixture
def start(tmp_path, configure):
    """Starts a daemon, waits until it watches, and kills it after the test."""
    numbers = itertools.count()

    def run(*arguments, wait="Watching", staged="", env=None, **options):
        staging = {"PYTHONPATH": str(Path(__file__).parent / "staged"), "STAGED": staged}
        log = tmp_path / f"daemon-{next(numbers)}.log"
        daemon = Daemon(arguments, log, env=staging | (env or {}), **options)
        daemons.callback(lambda: print(daemon.log[-5000:]))
        return daemons.enter_context(daemon).says(wait)

    with ExitStack() as daemons:
        yield run


@pytest.fixture
def unprivileged():
    """A command prefix under which file modes bind, even for root."""
    if os.geteuid() != 0:
        return []
    if not shutil.which("setpriv"):
        pytest.skip("root ignores file modes, and setpriv is not installed")
    dropped = "-dac_override,-dac_read_search"
    return ["setpriv", f"--bounding-set={dropped}", f"--inh-caps={dropped}"]
