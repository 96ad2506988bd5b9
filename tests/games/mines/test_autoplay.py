import json
import os
import subprocess
import sys

import pytest

from tests.games.mines import sgt


@pytest.mark.skipif(
    not sgt.INSTALLED and not os.environ.get("CI"), reason="needs sgt-mines, Xvfb and xdotool"
)
def test_the_example_wins_a_real_game_from_screenshots_alone(tmp_path):
    with sgt.desktop(tmp_path) as play:
        results = play("9x9n10#1")
    assert sgt.was_won(results, mines=10), results[-1]
    assert len(results) > 1
    assert results[-1]["solution"]["state"] == "won"


@pytest.mark.parametrize(("name", "live"), [("IMG_1.PNG", "1"), ("autoplay-1.png", "0")])
def test_the_example_never_clicks_for_another_or_an_old_screenshot(tmp_path, name, live):
    solution = {"state": "playing", "safe": [[0, 0]], "clicks": {"safe": [[5, 5]]}}
    result = {"game": "mines", "status": "solved", "board": {"rows": ["#"]}, "solution": solution}
    # With no xdotool on the path, any click would end in an error.
    env = {"PATH": str(tmp_path), "ARROWOUTD_INPUT": str(tmp_path / name), "ARROWOUTD_LIVE": live}
    run = subprocess.run([sys.executable, sgt.EXAMPLE], input=json.dumps(result), text=True, env=env)
    assert run.returncode == 0
    assert not list(tmp_path.iterdir())
