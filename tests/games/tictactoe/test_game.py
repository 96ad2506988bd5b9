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
from arrowoutd.games.tictactoe import views
from arrowoutd.settings import Settings
from arrowoutd.vision.draw import YELLOW
from tests.daemon.harness import PATIENCE_S, Daemon, drop, result_of
from tests.games.tictactoe.frames import frame_of, png, sheet_of

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "send_move.py"
LANDMARK = (255, 0, 255)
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


def places_of(colour, outcome):
    drawn = cv2.imdecode(np.frombuffer(outcome.answer(), np.uint8), cv2.IMREAD_COLOR)
    return np.argwhere(np.abs(drawn.astype(int) - colour).max(2) < 25)[:, ::-1], drawn.shape[1::-1]


def test_the_reply_to_a_typed_board_is_drawn_in_its_cell():
    typed = b"game: tictactoe\nboard: {rows: [XX., OO., ...]}"
    reply, (width, height) = places_of(YELLOW, pipeline.process("a.board.yaml", typed, SETTINGS))
    # A square diagram lies under a banner.
    expected = (width * 2.8 / 3.6, height - width * 2.8 / 3.6)
    assert np.median(reply, 0) == pytest.approx(expected, abs=width / 30)


@pytest.mark.parametrize("size", [(320, 240), (1280, 960)])
def test_a_small_board_fills_the_answer_and_the_reply_lies_on_its_cell(size):
    frame = frame_of(sheet_of("XX./OO./..."), size, share=0.25, turn=20)
    x, y = views.pairs(frame.mesh[0, 2:].mean())[0]
    cv2.circle(frame.pixels, (round(x), round(y)), size[0] // 160, LANDMARK, -1)
    outcome = pipeline.process("a.png", cv2.imencode(".png", frame.pixels)[1].tobytes(), SETTINGS)
    assert outcome.result.solution["number"] == 3
    (reply, (width, _)), (landmark, _) = places_of(YELLOW, outcome), places_of(LANDMARK, outcome)
    assert np.ptp(reply[:, 0]) > width / 12
    # The landmark is on the middle of the cell's top edge, and the picture is about six cells wide.
    assert np.median(reply, 0) - np.median(landmark, 0) == pytest.approx(
        (-0.028 * width, 0.076 * width), abs=20
    )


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
        ("X../.../...", 30, "MOVE O 5"),
        ("X../.../...", 32, None),
        ("X../.O./...", 35, None),
        ("..X/.O./...", 40, "BACK X 3 1"),
        ("X../.O./...", 50, None),  # past 45 degrees, the cells are renumbered during the repair
        ("XX./.O./...", 38, "MOVE O 3"),
        ("XXO/.O./X..", 20, "MOVE O 4"),
        ("XXO/OO./X.X", 12, "MOVE O 6"),
        ("XXO/OOO/X.X", 10, "END o_won"),
    ]
    with (
        Daemon([folder, "--config", settings], tmp_path / "log") as daemon,
        os.fdopen(robot, "rb", 0) as line,
        os.fdopen(port, "rb", 0),
    ):
        daemon.says("Watching")
        for index, (rows, turn, expected) in enumerate(game):
            assert result_of(drop(folder / f"{index}.png", png(rows, turn))).answered
            if expected:
                assert select.select([line], [], [], PATIENCE_S)[0], daemon.log
                words = line.readline().decode().split()
                if words[0] == "MOVE":
                    assert float(words.pop()) == pytest.approx(turn, abs=1)
                assert " ".join(words) == expected
