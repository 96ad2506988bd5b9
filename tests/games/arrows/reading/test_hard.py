"""Drawn screens that were once misread, kept as files so that the renderer is free to change."""

import json
from pathlib import Path

import cv2
import pytest

from arrowoutd import solve_image
from tests.games.arrows.playing import verdict
from training.arrows.layout import Layout, Snake
from training.arrows.screen import Screen

HARD = Path(__file__).with_name("hard")


def each_of(folder):
    return pytest.mark.parametrize("path", sorted((HARD / folder).glob("*.webp")), ids=lambda path: path.stem)


def screen_of(path):
    truth = json.loads(path.with_suffix(".json").read_text())
    snakes = [Snake(list(map(tuple, cells)), tuple(step)) for cells, step in truth["snakes"]]
    layout = Layout(set(), snakes, set(map(tuple, truth["walls"])))
    return Screen(cv2.imread(path), layout, complex(*truth["origin"]), truth["pitch"], None, truth["cut"])


@each_of("whole")
def test_hard_boards_are_read(path):
    assert verdict(screen_of(path), solve_image(path)) == "right"


@each_of("covered")
def test_boards_that_look_whole_under_a_cover_are_not_solved(path):
    result = solve_image(path)
    assert result.status in ("failed", "partial")
    assert verdict(screen_of(path), result, covered=True) in ("right", "refused")


@each_of("doubtful")
def test_what_is_hard_to_see_is_read_rightly_or_refused(path):
    assert verdict(screen_of(path), solve_image(path)) in ("right", "refused")
