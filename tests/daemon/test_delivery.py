"""Files arrive in pieces, change and come back: each ends with one outcome, from its complete bytes."""

import hashlib
import io
import os
import shutil

import pytest
from PIL import Image

from arrowoutd import sidecars
from arrowoutd.daemon.state import state_folder
from arrowoutd.inputs import MAX_BYTES
from tests.daemon.harness import board, drop, names_in, result_of, sample, until


def as_jpeg(png):
    jpeg = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(jpeg, "JPEG", quality=95)
    return jpeg.getvalue()


def test_a_file_completed_long_after_its_report_loses_the_report(start, folder):
    whole = sample()
    half = len(whole) // 2
    beginnings = {
        "empty.png": b"",
        "half.png": whole[:half],
        "stub.png": whole[:half].ljust(len(whole), b"\0"),
    }
    start(folder)
    for name, data in beginnings.items():
        drop(folder / name, data)
    for name in beginnings:
        path = folder / name
        code = result_of(path, "failed").failure.code
        assert code == ("empty_file" if name == "empty.png" else "incomplete_file")
        assert code in sidecars.path_of(path, sidecars.REPORT).read_text()
        before = path.stat()
        with path.open("r+b") as file:
            file.write(whole)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert result_of(path, "solved").input.sha256 == hashlib.sha256(whole).hexdigest()
        assert not sidecars.path_of(path, sidecars.REPORT).exists()


def test_a_writer_that_closes_and_reopens_within_the_grace_period_is_never_reported(start, folder, configure):
    configure(watch={"grace_s": 3600})
    daemon = start(folder)
    inputs = {
        "a.png": sample(),
        "b.jpg": as_jpeg(sample()),
        "c.board.json": board(3),
        "d.cells": b"20 10\n2\n2 5 1 0 y\n15 5 1 0 g\n1\n1 0\n",
    }
    for name, whole in inputs.items():
        path = folder / name
        path.write_bytes(whole[: len(whole) // 2])
        daemon.waits_for(path, "incomplete so far")
        with path.open("ab") as file:
            file.write(whole[len(whole) // 2 :])
        assert result_of(path).status == "solved"
    daemon.catch_up(folder)
    assert [daemon.log.count(name) for name in inputs] == [1] * len(inputs)
    assert result_of(drop(folder / "e.board.yaml", b"game: arows")).failure.code == "bad_board"


def test_a_whole_png_waits_for_no_settle_delay_and_other_formats_do(start, folder, configure):
    configure(watch={"settle_ms": 60_000})
    daemon = start(folder, wait="Ready")
    drop(folder / "first.jpg", as_jpeg(sample()))
    drop(folder / "second.png", sample())
    daemon.says("second.png: solved")
    assert "first.jpg" not in daemon.log


def test_changed_bytes_replace_every_output(start, folder):
    start(folder)
    path = drop(folder / "a.board.yaml", board(2))
    result_of(path, "solved")
    drop(path, b"game: arrows\nboard: 7")
    result_of(path, "failed")
    until(lambda: names_in(folder) == [path.name + end for end in ("", sidecars.REPORT, sidecars.RESULT)])
    drop(path, board(3))
    assert len(result_of(path, "solved").solution["order"]) == 3


def test_bytes_that_change_while_they_are_solved_get_no_outcome(start, folder, tmp_path):
    daemon = start(folder, env={"GATE": str(tmp_path / "gate")})
    path = drop(folder / "a.board.yaml", board(2, note="gate"))
    daemon.says("at the gate")
    drop(path, board(3))
    (tmp_path / "gate").touch()
    assert len(result_of(path).solution["order"]) == 3
    assert daemon.says("3 taps").log.count(": solved") == 1


def test_bytes_changed_while_it_was_stopped_are_seen_despite_the_same_size_and_mtime(start, folder):
    path = drop(folder / "a.board.yaml", board(note="one"))
    start(folder).says(": solved").stop()
    before = path.stat()
    path.write_bytes(board(note="two"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    start(folder).says(": solved")
    assert result_of(path).input.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_touch_a_restart_and_a_blink_solve_nothing_twice_and_bring_no_answer_back(start, folder, tmp_path):
    kept, tidied = drop(folder / "kept.board.yaml", board()), drop(folder / "tidied.board.yaml", board())
    first = start(folder).says(": solved", 2)
    for path in folder.glob("tidied.board.yaml.*"):
        path.unlink()
    listing = names_in(folder)
    kept.touch()
    drop(tidied, tidied.read_bytes())
    first.catch_up(folder)
    folder.rename(tmp_path / "away")
    folder.mkdir()
    first.says("Watching", 2).catch_up(folder)
    (tmp_path / "away").replace(folder)
    first.says("Watching", 3).catch_up(folder)
    first.stop()
    second = start(folder)
    second.catch_up(folder)
    logs = first.log + second.log
    assert logs.count(kept.name) == logs.count(tidied.name) == 1
    assert names_in(folder) == listing


def test_an_input_that_is_deleted_and_dropped_anew_is_answered_anew(start, folder):
    daemon = start(folder)
    for times in (1, 2):
        drop(folder / "a.board.yaml", board())
        daemon.says(": solved", times)
        for path in folder.iterdir():
            path.unlink()
    assert daemon.log.count(": solved") == 2


@pytest.mark.parametrize("harm", ["lost", "corrupt", "lost while running"])
def test_a_harmed_ledger_is_rebuilt_without_rewriting_a_result(start, folder, harm, cli):
    path = drop(folder / "a.board.yaml", board())
    daemon = start(folder).says(": solved")
    written = sidecars.path_of(path, sidecars.RESULT).stat()
    if harm != "lost while running":
        daemon.stop()
    if harm == "corrupt":
        (state_folder() / "ledger.sqlite").write_bytes(b"not a database" * 1000)
    else:
        shutil.rmtree(state_folder())
    if harm != "lost while running":
        daemon = start(folder)
    until(lambda: "1 solved" in cli("status").stdout, step_s=0.5)
    assert sidecars.path_of(path, sidecars.RESULT).stat().st_ino == written.st_ino
    assert (state_folder() / "ledger.corrupt").exists() == (harm == "corrupt")
    assert daemon.state.running


def test_a_file_over_the_limit_is_reported_from_its_size(start, folder):
    with (folder / "huge.png").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    start(folder)
    assert result_of(folder / "huge.png").failure.code == "too_large"
