"""What users keep from release 0.1.0 opens in every later one. Add files here; never change these."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import jsonschema
import pytest

from arrowoutd import load_settings, sidecars, solve_board
from arrowoutd.daemon.ledger import Ledger
from arrowoutd.daemon.scan import mtime_of
from arrowoutd.daemon.state import state_folder
from arrowoutd.result import Input
from tests.reference import result_schema

STORED = Path(__file__).parent


@pytest.mark.parametrize("name", ["level.board.yaml", "frame.board.yaml"])
def test_a_result_still_vouches_for_its_input_and_its_board_is_solved(name):
    source = STORED / name
    result = sidecars.read_result(source)
    assert result.input == Input.of(name, source.read_bytes())
    jsonschema.validate(json.loads(sidecars.path_of(source, sidecars.RESULT).read_bytes()), result_schema())
    assert solve_board(result.game, result.board).solution.keys() >= result.solution.keys()


def test_settings():
    settings = load_settings(STORED / "arrowoutd.yaml")
    assert settings.watch.folder_games == {Path.home() / "Sync/robot": ("tictactoe",)}
    assert (settings.watch.settle_ms, settings.output.debug_image) == (200, "on_failure")
    assert settings.arrows.own_body_blocks


def test_a_ledger_is_read_and_written_without_being_set_aside():
    with closing(sqlite3.connect(state_folder() / "ledger.sqlite")) as connection:
        connection.executescript((STORED / "ledger.sql").read_text())
    with closing(Ledger(warn=pytest.fail)) as ledger:
        (entry,) = ledger.under(Path("/shots"))
        assert (entry.path, entry.code, entry.finished) == ("/shots/x.png", "not_a_picture", 1798908233.5)
        assert mtime_of(entry.signature) == 1798908217231234722
        ledger.record(entry._replace(path="/shots/y.png"))
        assert ledger.counts(Path("/shots")) == {"failed": 2}
