import json
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy as np
import pytest

from arrowoutd import Settings, batch, pipeline

BOARD = "game: arrows\nboard:\n  arrows: [{id: 1, gx: 0, gy: 0, dir: E}, {id: 2, gx: 1, gy: 0, dir: S}]\n"
BLANK = cv2.imencode(".png", np.full((200, 100, 3), 255, np.uint8))[1].tobytes()


def boards(folder, *stems):
    paths = [folder / f"{stem}.board.yaml" for stem in stems]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text(BOARD)
    return paths


def results(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def outcomes(run):
    return [result["failure"]["code"] if result["failure"] else result["status"] for result in results(run)]


def test_a_picture_gets_its_answer_beside_it(cli, sample):
    before = sample.read_bytes()
    run = cli("solve", sample)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.startswith(f"{sample}: solved arrows: ")
    assert f"see {sample}.arrowout.jpg" in run.stdout
    assert json.loads(Path(f"{sample}.arrowout.json").read_text())["status"] == "solved"
    assert cv2.imread(f"{sample}.arrowout.jpg") is not None
    assert sample.read_bytes() == before


def test_json_holds_one_result_for_each_file_in_order_and_nothing_else(cli, tmp_path):
    files = {"b.PNG": BLANK, "a.board.yaml": BOARD.encode(), "empty.jpg": b"", "cut.png": BLANK[:-20]}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    run = cli("solve", "--json", "--no-write", "--jobs", 2, *files, cwd=tmp_path)
    assert run.returncode == 1
    assert [result["input"]["name"] for result in results(run)] == list(files)
    assert outcomes(run) == ["ignored", "solved", "empty_file", "incomplete_file"]
    assert {path.name for path in tmp_path.iterdir()} == set(files)


def test_a_folder_is_searched_as_watch_would_and_can_be_solved_twice(cli, tmp_path):
    boards(tmp_path, "a", "below/b", ".hidden/c", "caf\udce9 \x1b[2J\n")
    (tmp_path / "notes.txt").write_text("milk")
    first = cli("solve", tmp_path)
    assert (first.returncode, first.stdout.splitlines()[-1]) == (0, "3 solved")
    assert r"caf\udce9 \x1b[2J\n.board.yaml: solved" in first.stdout
    (tmp_path / "a.board.yaml.arrowout.jpg").rename(tmp_path / "renamed.jpg")
    again = cli("solve", "--json", tmp_path)
    assert (again.returncode, outcomes(again)) == (0, ["solved"] * 3)


def test_nothing_is_written_beside_what_a_wildcard_sweeps_up(cli, tmp_path):
    for name in ("notes.txt", "package.json", "a.png.arrowout.json"):
        (tmp_path / name).write_text('{"name": "not a puzzle"}')
    run = cli("solve", "--json", *sorted(tmp_path.iterdir()))
    assert outcomes(run) == ["ignored", "not_a_picture", "bad_board"]
    assert len(list(tmp_path.iterdir())) == 3


def test_a_missing_or_unwritable_file_costs_no_other_its_answer(cli, tmp_path):
    blocked, good = boards(tmp_path, "blocked", "good")
    Path(f"{blocked}.arrowout.jpg").mkdir()  # stops root too, which permissions don't
    run = cli("solve", "--json", blocked, good)
    assert (run.returncode, outcomes(run)) == (1, ["solved", "solved"])
    assert f"{blocked}: can't write beside it" in run.stderr
    assert Path(f"{good}.arrowout.jpg").is_file()
    run = cli("solve", "--json", tmp_path / "missing.png", good)
    assert (run.returncode, outcomes(run)) == (2, ["unreadable", "solved"])


def test_a_fault_of_ours_becomes_that_inputs_report(tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "process", lambda *_: 1 / 0)
    (report,) = batch.solve_files(boards(tmp_path, "a"), batch.Request(Settings()))
    assert report.result.failure.code == "internal_error"
    assert "ZeroDivisionError" in report.written[0].read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")
def test_a_dead_worker_costs_one_input(tmp_path):
    pipe = tmp_path / "stuck"
    os.mkfifo(pipe)
    command = [sys.executable, "-m", "arrowoutd", "solve", "--json", pipe, *boards(tmp_path, "a")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as solver, pipe.open("wb"):
        while not (readers := [pid for pid in children(solver.pid) if has_open(pid, pipe)]):
            time.sleep(0.02)
        os.kill(readers[0], signal.SIGKILL)
        run = subprocess.CompletedProcess(command, 0, solver.communicate(timeout=120)[0])
    assert (solver.returncode, outcomes(run)) == (1, ["crashed", "solved"])


def children(pid):
    return [
        int(child)
        for listing in Path(f"/proc/{pid}/task").glob("*/children")
        for child in listing.read_text().split()
    ]


def has_open(pid, path):
    return any(os.path.realpath(link) == str(path) for link in Path(f"/proc/{pid}/fd").iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--game", "arow"], "Did you mean arrows?"),
        (["--config", "missing.yaml"], "missing.yaml: no such settings file"),
        (["--config", "a.board.yaml"], "a.board.yaml: game: no such key"),
        (["--previous", "missing.json"], "--previous: missing.json: No such file"),
        (["--previous", "a.board.yaml"], "is not one result"),
        (["--nonsense"], "--nonsense"),
    ],
)
def test_a_bad_call_exits_with_2_and_solves_nothing(cli, tmp_path, arguments, message):
    run = cli("solve", "--json", *arguments, *boards(tmp_path, "a"), cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr
    assert len(list(tmp_path.iterdir())) == 1


def test_each_frame_is_compared_with_the_one_before(cli, tmp_path):
    frames = [tmp_path / f"{number}.board.json" for number in range(3)]
    for frame, top in zip(frames, ("X..", "XO.", "XOX"), strict=True):
        frame.write_text(json.dumps({"board": {"rows": [top, "...", "..."]}}))
    assert cli("solve", "--game", "tictactoe", frames[0]).returncode == 0
    run = cli(
        "solve", "--json", "--game", "tictactoe", "--previous", f"{frames[0]}.arrowout.json", *frames[1:]
    )
    assert [result["solution"]["change"]["played"][0]["target"] for result in results(run)] == [2, 3]


def test_progress_shows_on_a_terminal_and_stays_out_of_the_json(tmp_path):
    screen, terminal = pty.openpty()
    command = [
        sys.executable,
        "-m",
        "arrowoutd",
        "solve",
        "--json",
        "--no-write",
        *boards(tmp_path, "a", "b"),
    ]
    environment = os.environ | {"TERM": "xterm"}
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=environment, timeout=120)
    shown = os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)
    assert outcomes(run) == ["solved", "solved"]
    assert b"2/2" in shown
