"""With an empty cache nothing waits for the compiler, which these tests hold at a gate."""

import json
import os
import signal

import pytest

from arrowoutd import solve_board
from arrowoutd.games import precompile
from tests.daemon.harness import board, drop, process_table, result_of, until

BOARDS = {
    "mines": {"rows": ["1###", "####"], "mines_left": 2},
    "blocks": {"rows": ["........"] * 7 + ["######.."], "pieces": [["##"]]},
    "cells": {"width": 9, "height": 9, "cells": [[2, 2, 1, 0, "r"], [2, 6, 1, 0, "g"]], "queries": [[3, 1]]},
}


def board_file(folder, game, stem="first"):
    return drop(
        folder / f"{stem}-{game}.board.json", json.dumps({"game": game, "board": BOARDS[game]}).encode()
    )


@pytest.fixture
def cold(tmp_path):
    return {"NUMBA_CACHE_DIR": str(tmp_path / "numba"), "GATE": str(tmp_path / "gate")}


def test_first_drops_are_answered_without_numba_and_the_compiler_ends_with_the_daemon(
    start, folder, configure, cold
):
    configure(games=list(BOARDS))
    daemon = start(folder, staged="gated-compiler", env=cold | {"PYTHONPROFILEIMPORTTIME": "1"})
    results = {game: result_of(board_file(folder, game)) for game in BOARDS}
    assert "Compiling the solvers for mines, blocks, cells" in daemon.log
    assert "llvmlite" not in daemon.log
    assert not daemon.state.warm
    children = daemon.workers()
    ours = os.getpriority(os.PRIO_PROCESS, 0)
    assert max(os.getpriority(os.PRIO_PROCESS, child) for child in children) > min(ours, 18)
    daemon.stop(signal.SIGKILL)
    until(lambda: not process_table().keys() & children, step_s=0.1)
    for game, result in results.items():
        assert result.solution == solve_board(game, BOARDS[game]).solution


def test_the_daemon_goes_over_to_compiled_code_and_holds_no_time_out_against_an_input_before(
    start, folder, configure, cold, tmp_path, monkeypatch
):
    configure(games=["cells"], watch={"timeout_s": 3})
    daemon = start(folder, staged="gated-compiler", env=cold, wait="Compiling")
    before = result_of(board_file(folder, "cells"))
    slow = drop(folder / "slow.board.yaml", board(note="gate"))
    daemon.says("at the gate")
    children = daemon.workers()
    until(lambda: not process_table().keys() >= set(children), step_s=0.2)
    (tmp_path / "gate").touch()
    daemon.says("Ready for cells")
    assert result_of(slow).status == "solved"
    assert result_of(board_file(folder, "cells", "later")).solution == before.solution
    monkeypatch.setenv("NUMBA_CACHE_DIR", cold["NUMBA_CACHE_DIR"])
    assert precompile.is_compiled("cells")
    assert not precompile.is_compiled("blocks")


def test_a_first_solve_needs_no_numba(cli, folder, cold):
    for game in BOARDS:
        run = cli("solve", board_file(folder, game), env=os.environ | cold | {"PYTHONPROFILEIMPORTTIME": "1"})
        assert run.returncode == 0
        assert "llvmlite" not in run.stderr
