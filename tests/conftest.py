import os
import shutil
import subprocess
import sys
from importlib.resources import files

import pytest
from hypothesis import HealthCheck, settings

from arrowoutd import games
from arrowoutd.games import compiled, precompile

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Shared by every test, so that each loop is compiled once.
os.environ["NUMBA_CACHE_DIR"] = str(precompile.cache_folder())
# In this process the clock must not decide which code a test runs. games/test_compiled.py interprets.
for name in games.NAMES:
    compiled.stop_interpreting(name)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees or changes the user's settings and state."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("ARROWOUTD_CONFIG", raising=False)
    for kind in ("CONFIG", "STATE", "DATA", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    return home


@pytest.fixture
def cli():
    """Runs the real command and returns the finished process."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "arrowoutd", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)

    return run


@pytest.fixture
def sample(tmp_path):
    """A copy of the arrows screenshot that `watch --demo` drops."""
    path = tmp_path / "sample.png"
    path.write_bytes(files("arrowoutd.games.arrows").joinpath("sample.png").read_bytes())
    return path


@pytest.fixture(scope="session")
def browser():
    """A real Chromium, driven by Playwright."""
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )
        yield chromium
        chromium.close()
