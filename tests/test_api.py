import cv2
import numpy as np
import PIL.Image
import pytest

import arrowoutd
from arrowoutd import Settings, solve_board, solve_image
from arrowoutd.inputs import MAX_BYTES
from arrowoutd.settings.load import default_path

BOARD = {"arrows": [{"id": 1, "gx": 0, "gy": 0, "dir": "E"}, {"id": 2, "gx": 1, "gy": 0, "dir": "S"}]}
HOOK = {"arrows": [{"id": 1, "gx": 0, "gy": 0, "dir": "E", "cells": [[0, 0], [0, 1], [1, 1], [1, 0]]}]}


def heads(result):
    assert result.status == "solved"
    return sorted((arrow["gx"], arrow["gy"], arrow["dir"]) for arrow in result.board["arrows"])


def test_a_file_its_bytes_and_its_pixels_agree_and_nothing_is_written(sample, private_home):
    from_file = solve_image(sample)
    assert isinstance(from_file, arrowoutd.Result)
    assert from_file.input.name == sample.name
    for same in (str(sample), sample.read_bytes(), cv2.imread(str(sample))):
        assert solve_image(same).solution == from_file.solution
    assert list(sample.parent.iterdir()) == [sample]
    assert list(private_home.iterdir()) == []


@pytest.mark.parametrize(
    "reshape",
    [
        pytest.param(lambda bgr: cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), id="grey"),
        pytest.param(lambda bgr: cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)[..., None], id="one channel"),
        pytest.param(lambda bgr: cv2.cvtColor(bgr, cv2.COLOR_BGR2BGRA), id="BGRA"),
        pytest.param(lambda bgr: np.dstack([bgr, np.full_like(bgr[..., 0], 250)]), id="translucent"),
        pytest.param(lambda bgr: bgr.astype(np.uint16) * 257, id="16 bits"),
        pytest.param(lambda bgr: bgr[..., ::-1], id="reversed channels"),
        pytest.param(np.asfortranarray, id="column order"),
    ],
)
def test_arrays_of_any_layout_are_read_and_left_as_they_were(sample, reshape):
    array = reshape(cv2.imread(str(sample)))
    before = array.copy()
    array.flags.writeable = False
    assert heads(solve_image(array)) == heads(solve_image(sample))
    assert np.array_equal(array, before)


@pytest.mark.parametrize(
    ("image", "error", "message"),
    [
        (np.zeros((50, 50, 3)), ValueError, "uint8 or uint16, not float64"),
        (np.zeros((3, 50, 50), np.uint8), ValueError, r"1, 3 or 4 channels, not \(3, 50, 50\)"),
        (np.zeros(50, np.uint8), ValueError, "height x width"),
        (np.zeros((0, 50, 3), np.uint8), ValueError, "height x width"),
        (None, TypeError, "not NoneType"),
        (PIL.Image.new("RGB", (50, 50)), TypeError, "a path, bytes or a numpy array, not Image"),
        ("missing.png", FileNotFoundError, "missing.png"),
    ],
)
def test_a_wrong_argument_raises(image, error, message):
    with pytest.raises(error, match=message):
        solve_image(image)


def test_what_is_too_large_fails_without_being_read(tmp_path):
    with (tmp_path / "huge.png").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    for huge in (tmp_path / "huge.png", np.broadcast_to(np.uint8(0), (60_000, 60_000, 3))):
        assert solve_image(huge).failure.code == "too_large"


def test_a_results_board_can_be_solved_again(sample):
    result = solve_image(sample)
    assert solve_board("arrows", result.board).solution == result.solution


def test_numpy_numbers_in_a_board():
    board = {"arrows": [arrow | {"gx": np.int64(arrow["gx"])} for arrow in BOARD["arrows"]]}
    assert solve_board("arrows", board).solution["order"] == [2, 1]


@pytest.mark.parametrize("board", [None, [], {"arrows": [object()]}, {"arrows": "\ud800"}, {1: b"\xff"}])
def test_a_faulty_board_is_a_failed_result(board):
    assert solve_board("arrows", board).failure.code == "bad_board"


def test_an_unknown_game_raises():
    with pytest.raises(ValueError, match=r"Did you mean arrows\?"):
        solve_board("arrow", BOARD)


def test_the_users_settings_file_counts_only_when_asked_for():
    default_path().parent.mkdir(parents=True)
    default_path().write_text("arrows: {own_body_blocks: true}")
    assert solve_board("arrows", HOOK).status == "solved"
    assert solve_board("arrows", HOOK, arrowoutd.load_settings()).status == "failed"
    assert solve_board("arrows", HOOK, Settings(arrows={"own_body_blocks": True})).status == "failed"
