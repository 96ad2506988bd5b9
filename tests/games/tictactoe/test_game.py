"""Frames through the pipeline, the command, and the daemon with its hook on a serial line."""

import json
import os
import pty
import select
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import arrowoutd
from arrowoutd import pipeline
from arrowoutd.settings import Settings
from arrowoutd.vision.draw import YELLOW
from tests.daemon.harness import PATIENCE_S, Daemon, drop, result_of
from tests.games.tictactoe.frames import png

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "send_move.py"
SETTINGS = Settings(games=("tictactoe",))


@pytest.mark.parametrize(
    ("rows", "turn", "kind", "steps"),
    [
        ("XO./.X./..O", 44, "none", []),
        ("XO./.X./X.O", 35, "move", [("X", None, 7)]),
        (".../.../...", 40, "new_game", []),
        (".O./XX./..O", 38, "moved", [("X", 4, 1)]),
        ("XO./.../..O", 42, "removed", [("X", None, 5)]),
        ("OX./.X./..O", 36, "swapped", [("X", 2, None), ("O", 1, 2), ("X", None, 1)]),
        ("XO./.X./X.O", 50, "move", [("X", None, 1)]),
    ],
)
def test_each_change_is_seen_although_the_board_was_turned(rows, turn, kind, steps):
    before = pipeline.process("1.png", png("XO./.X./..O", 40), SETTINGS).result
    change = pipeline.process("2.png", png(rows, turn), SETTINGS, before).result.solution["change"]
    assert change["kind"] == kind
    assert [tuple(step.values()) for step in change["played"] + change["put_back"]] == steps


@pytest.mark.parametrize("name", ["frame.png", "typed.board.yaml"])
def test_the_reply_is_drawn_in_its_cell(name):
    typed = b"game: tictactoe\nboard: {rows: [XX., OO., ...]}"
    outcome = pipeline.process(name, typed if "board" in name else png("XX./OO./...", 20), SETTINGS)
    assert outcome.result.solution["number"] == 3
    drawn = cv2.imdecode(np.frombuffer(outcome.answer(), np.uint8), cv2.IMREAD_COLOR)
    height, width = drawn.shape[:2]
    rows, columns = np.nonzero(np.abs(drawn.astype(int) - YELLOW).max(2) < 25)
    # The picture lies under a banner: twice the frame's size, or a square diagram.
    centres = outcome.result.board["cell_centres"]
    x, y = 2 * np.array(centres[2]) if centres else (width * 2.8 / 3.6, width * 0.8 / 3.6)
    top = height - (480 if centres else width)
    assert (np.median(columns), np.median(rows) - top) == pytest.approx((x, y), abs=width / 30)


def test_an_impossible_position_is_solved_with_its_reason():
    result = arrowoutd.solve_board("tictactoe", {"rows": ["XXX", "X..", "..."]})
    assert (result.status, result.solution["move"], result.board["angle"]) == ("solved", None, 0)
    assert result.summary == "impossible position: X has 4 and O has 0, but turns alternate"


def test_solve_compares_with_a_previous_result(cli, tmp_path):
    first, second = (
        drop(tmp_path / "1.png", png("X../.O./...")),
        drop(tmp_path / "2.png", png("..X/.O./...", 8)),
    )
    assert cli("solve", first).returncode == 0
    run = cli("solve", second, "--json", "--previous", f"{first}.arrowout.json")
    assert json.loads(run.stdout)["summary"].startswith("a piece was moved: put X from 3 to 1")


def test_the_example_hook_sends_a_game_down_a_serial_line(tmp_path):
    robot, port = pty.openpty()
    folder, settings = tmp_path / "frames", tmp_path / "settings.yaml"
    folder.mkdir()
    hook = [sys.executable, str(EXAMPLE), os.ttyname(port), str(tmp_path / "repair")]
    sections = {"watch": {"workers": 1}, "hook": {"on_result": hook, "timeout_s": PATIENCE_S}}
    settings.write_text(json.dumps({"games": ["tictactoe"], "tictactoe": {"side": "O"}} | sections))
    game = [
        ("X../.../...", "MOVE O 5"),
        ("X../.../...", None),
        ("X../.O./...", None),
        ("..X/.O./...", "BACK X 3 1"),
        ("X../.O./...", None),
        ("XX./.O./...", "MOVE O 3"),
        ("XXO/.O./X..", "MOVE O 4"),
        ("XXO/OO./X.X", "MOVE O 6"),
        ("XXO/OOO/X.X", "END o_won"),
    ]
    with (
        Daemon([folder, "--config", settings], tmp_path / "log") as daemon,
        os.fdopen(robot, "rb", 0) as line,
        os.fdopen(port, "rb", 0),
    ):
        daemon.says("Watching")
        for index, (rows, expected) in enumerate(game):
            assert result_of(drop(folder / f"{index}.png", png(rows, 10 + index))).answered
            if expected:
                assert select.select([line], [], [], PATIENCE_S)[0], daemon.log
                words = line.readline().decode().split()
                if words[0] == "MOVE":
                    assert float(words.pop()) == pytest.approx(10 + index, abs=1)
                assert " ".join(words) == expected
