"""Real games of sgt-mines under Xvfb, played by the daemon and the example hook."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "mines_autoplay.py"
GAME = shutil.which("sgt-mines", path=f"{os.environ['PATH']}:/usr/games")
INSTALLED = bool(GAME and shutil.which("Xvfb") and shutil.which("xdotool"))
PATIENCE_S = 240


@contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def desktop(home):
    """A screen and a daemon of their own. Yields a function that plays one game and returns its results."""
    folder, settings = home / "shots", home / "settings.yaml"
    folder.mkdir()
    settings.write_text(json.dumps({"hook": {"on_result": [sys.executable, str(EXAMPLE)], "timeout_s": 60}}))
    screen = ["Xvfb", "-displayfd", 1, "-screen", 0, "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with running(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        env = os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "NO_AT_BRIDGE": "1"}
        env |= {"XDG_STATE_HOME": str(home / "state"), "GDK_BACKEND": "x11"}
        with running(
            [sys.executable, "-m", "arrowoutd", "watch", folder, "--config", settings],
            env=env,
            stderr=subprocess.DEVNULL,
        ):
            # What lies in the folder at the start is backlog, which the example does not act on.
            (folder / "ready.board.json").write_text('{"game": "mines", "board": {"rows": ["1#"]}}')
            _wait_for(lambda: _results(folder))
            yield lambda game: _play(game, folder, env)


def _wait_for(value):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := value()):
        if time.monotonic() > deadline:
            raise TimeoutError("the game stands still")
        time.sleep(0.1)
    return found


def _results(folder):
    return sorted(folder.glob("*.arrowout.json"))


def _play(game, folder, env):
    def xdotool(*words):
        return subprocess.check_output(["xdotool", *map(str, words)], env=env, text=True, timeout=PATIENCE_S)

    def finished():
        paths = [path for path in _results(folder) if path not in earlier]
        last = json.loads(paths[-1].read_text()) if paths else None
        over = last and (last["status"] != "solved" or last["solution"]["state"] != "playing")
        return over and [json.loads(path.read_text()) for path in paths]

    earlier = set(_results(folder))
    with running([GAME, game], env=env, stderr=subprocess.DEVNULL):
        window = xdotool("search", "--sync", "--onlyvisible", "--name", "^Mines$").split()[0]
        time.sleep(1)
        xdotool("mousemove", "--window", window, 120, 140, "click", 1)  # the player's first click
        time.sleep(1)
        subprocess.run([sys.executable, EXAMPLE, folder], env=env, check=True)
        return _wait_for(finished)


def was_won(results, mines):
    """The game flags every mine when it is won, and the example never sets a flag."""
    last = results[-1]
    return last["status"] == "solved" and "".join(last["board"]["rows"]).count("F") == mines
