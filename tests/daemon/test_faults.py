"""Errors, crashes and hangs cost as little as they can."""

import fcntl
import json
import os
import random
import signal
import sys
import time

import pytest

from arrowoutd import sidecars
from tests.daemon.harness import board, drop, names_in, process_table, result_of, sample, until


def kill_after(daemon, answers=0, seconds=0):
    """Kills it outright after that many answers, or all it had to give, and sees its workers follow."""
    until(lambda: daemon.log.count(": solved") >= answers or (daemon.state.warm and not daemon.state.queued))
    workers = daemon.workers()
    time.sleep(seconds)
    daemon.stop(signal.SIGKILL)
    until(lambda: not process_table().keys() & workers, step_s=0.1)


def test_an_unreadable_file_is_shown_and_answered_once_it_can_be_read(start, folder, unprivileged, cli):
    path = drop(folder / "a.board.yaml", board())
    path.chmod(0)
    start(folder, prefix=unprivileged).waits_for(path, "can't be read: Permission denied")
    assert "Permission denied" in cli("status").stdout
    assert names_in(folder) == [path.name]
    path.chmod(0o644)
    assert result_of(path).status == "solved"


def test_a_read_only_folder_is_tried_again(start, folder, unprivileged):
    path = drop(folder / "a.board.yaml", board())
    folder.chmod(0o555)
    daemon = start(folder, prefix=unprivileged)
    daemon.waits_for(path, "can't be answered: Permission denied")
    folder.chmod(0o755)
    assert result_of(path).status == "solved"
    assert daemon.log.count("Permission denied") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="a lease is what makes the read block")
def test_reads_that_block_stall_no_other_input(start, folder):
    held = [drop(folder / f"held{number}.board.yaml", board()) for number in range(5)]
    before = signal.signal(signal.SIGIO, signal.SIG_IGN)
    leases = [os.open(path, os.O_WRONLY) for path in held]
    try:
        for lease in leases:
            fcntl.fcntl(lease, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        daemon = start(folder)
        daemon.waits_for(held[0], "blocked")
        assert result_of(drop(folder / "free.board.yaml", board())).status == "solved"
        assert "held" not in daemon.log
    finally:
        for lease in leases:
            os.close(lease)
        signal.signal(signal.SIGIO, before)
    assert all(result_of(path).status == "solved" for path in held)


def test_a_crash_a_hang_and_an_exception_each_cost_one_report(start, folder, configure):
    configure(watch={"timeout_s": 5})
    codes = {"crash": "crashed", "hang": "timed_out", "raise": "internal_error"}
    first = start(folder)
    for fault, code in codes.items():
        assert result_of(drop(folder / f"{fault}.board.yaml", board(note=fault))).failure.code == code
    first.says("ZeroDivisionError: staged").catch_up(folder)
    first.stop()
    second = start(folder)
    second.catch_up(folder)
    assert (first.log + second.log).count(": failed") == len(codes)


def test_a_drop_does_not_wait_for_a_hung_input_and_a_killed_daemon_leaves_no_worker(start, folder):
    daemon = start(folder, wait="Ready")
    drop(folder / "hang.board.yaml", board(note="hang"))
    daemon.says("hanging")
    assert result_of(drop(folder / "a.board.yaml", board())).status == "solved"
    assert "timed_out" not in daemon.log
    kill_after(daemon)


def test_an_idle_worker_that_is_killed_costs_nothing(start, folder):
    daemon = start(folder, wait="Ready")
    for worker in daemon.workers():
        os.kill(worker, signal.SIGKILL)
    assert result_of(drop(folder / "a.board.yaml", board())).status == "solved"
    daemon.says("Ready", 2)


def test_a_worker_that_cannot_start_is_shown_and_blames_no_input(start, folder):
    drop(folder / "a.board.yaml", board())
    daemon = start(folder, staged="broken-worker")
    until(lambda: any("could not start" in problem for problem in daemon.state.problems))
    assert names_in(folder) == ["a.board.yaml"]


def test_a_first_drop_is_not_stuck_behind_the_warm_up(start, folder):
    daemon = start(folder, staged="endless-warm-up")
    assert result_of(drop(folder / "a.png", sample())).status == "solved"
    assert not daemon.state.warm


def test_a_burst_of_a_thousand_survives_kill_9_at_random_moments(start, folder, configure):
    configure(watch={"workers": 2})
    rng = random.Random(4)
    daemon = start(folder)
    inputs = [
        drop(folder / f"{number}.png", sample())
        if number % 100 == 0
        else drop(folder / f"{number}.board.yaml", board(1 + number % 5))
        for number in range(1000)
    ]
    for _ in range(4):
        kill_after(daemon, answers=rng.randrange(1, 100), seconds=rng.uniform(0, 0.05))
        for path in folder.glob("[!.]*.arrowout*"):
            data = path.read_bytes()
            assert path.suffix != ".jpg" or data.endswith(b"\xff\xd9")
            assert path.suffix != ".json" or json.loads(data)
        (folder / f"{sidecars.TEMPORARY}torn.tmp").write_bytes(b"\xff\xd8")
        daemon = start(folder)
    for path in inputs:
        assert result_of(path).status == "solved"
        assert sidecars.path_of(path, sidecars.ANSWER).exists()
    assert daemon.stop() == 0
    assert not list(folder.glob(".*"))
