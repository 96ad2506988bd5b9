import random

import cv2
import numpy as np
import pytest

from arrowoutd.games.arrows.board import STEP, Board, Grid
from arrowoutd.games.arrows.draw import draw
from arrowoutd.games.arrows.placement import PIN
from arrowoutd.games.arrows.scenes import Panel, scene_of
from arrowoutd.games.arrows.settings import Settings
from arrowoutd.games.arrows.solve import solve
from arrowoutd.games.arrows.stages import plan_stages
from arrowoutd.vision import draw as pen
from arrowoutd.vision.picture import Picture
from tests.games.arrows.peeled import peeled_board

TILES = {"lengths": (1, 1), "directions": tuple(STEP)}


def planned(board, picture=None):
    scene = scene_of(board, solve(board, Settings()), picture)
    return scene, plan_stages(scene.layout)


@pytest.mark.parametrize(
    ("columns", "rows", "options", "all_fit"),
    [
        (1, 1, TILES, True),
        (7, 8, {}, True),
        (16, 18, {}, True),
        (60, 5, {}, True),
        (3, 90, {}, True),
        (26, 32, {}, True),
        (45, 65, {}, True),
        (22, 27, TILES, True),
        (45, 45, TILES, False),
        (95, 110, {}, False),
        (30, 30, {"cut": "S"}, True),
    ],
)
def test_numbers_are_legible_apart_and_tied_to_their_heads(columns, rows, options, all_fit):
    scene, stages = planned(peeled_board(random.Random(columns), columns, rows, **options))
    assert [stage.first for stage in stages] == [0] + [stage.stop for stage in stages[:-1]]
    assert (stages[-1].stop == scene.layout.taps) == all_fit
    for stage in stages:
        view, radius = stage.view, stage.numbers.radius
        leads = [[(point.real, point.imag) for point in lead] for lead in stage.numbers.leads]
        heads = view.pixels(scene.layout.heads[stage.first : stage.stop])
        spots = np.array([lead[-1] for lead in leads])
        others = ~np.eye(len(spots), dtype=bool)
        assert len(spots) <= 99 and radius >= 16.9
        assert np.allclose([lead[0] for lead in leads], heads)
        assert (np.linalg.norm(spots[:, None] - spots, axis=2)[others] >= 2 * radius - 1e-6).all()
        assert (np.linalg.norm(spots[:, None] - heads, axis=2)[others] >= radius + PIN - 1e-6).all()
        assert (spots >= radius).all() and (spots <= np.array([view.width, view.height]) - radius).all()


def test_sixty_taps_take_one_stage_with_every_number_on_its_head():
    scene, (stage,) = planned(peeled_board(random.Random(1), 16, 18))
    assert 50 <= scene.layout.taps == stage.stop
    assert all(len(lead) == 1 for lead in stage.numbers.leads)


@pytest.mark.parametrize("paper", [(250, 245, 240), (40, 20, 10)])
@pytest.mark.parametrize("pitch", [(12.4, 12.9), (90.0, 90.0)])
def test_a_stage_shows_its_arrows_in_place_with_earlier_ones_gone_and_later_ones_faint(paper, pitch):
    grid, ink = Grid(origin=(101.5, 203), pitch=pitch), np.array([128, 128, 128])
    board = peeled_board(random.Random(2), 28, 30).model_copy(update={"grid": grid})
    pixels = pen.canvas(round(200 + 28 * pitch[0]), round(400 + 30 * pitch[1]), paper)
    for arrow in board.arrows:
        for centre in (np.array(arrow.cells) * pitch + grid.origin).round().astype(int).tolist():
            cv2.circle(pixels, centre, round(0.25 * pitch[0]), ink.tolist(), cv2.FILLED)
    before = pixels.copy()
    scene, stages = planned(board, Picture(pixels))
    panels = [
        Panel(pen.canvas(s.view.width, s.view.height, pen.RED), s.view, s.first, s.stop) for s in stages
    ]
    scene.paint(panels)
    stage, panel = stages[1], panels[1].image

    def strength(first, stop):
        spots = stage.view.pixels(scene.layout.span(first, stop)).round().astype(int)
        x, y = spots[((spots >= 0) & (spots < panel.shape[1::-1])).all(axis=1)].T
        return set(((panel[y, x] - np.array(paper)) / (ink - paper)).round(1).ravel())

    assert strength(0, stage.first) == {0}
    assert strength(stage.first, stage.stop) == {1}
    assert strength(stage.stop, scene.layout.taps) == {0.4}
    assert np.array_equal(pixels, before)


def share_of(image, colour):
    return cv2.inRange(image, colour, colour).mean() / 255


def test_a_partial_answer_marks_the_waiting_arrow_and_gives_advice():
    board = Board(arrows=[{"gx": 0, "gy": 0, "dir": "N"}, {"gx": 2, "gy": 0, "dir": "S"}], cut=["S"])
    scene, (stage,) = planned(board)
    image = draw(board, solve(board, Settings()), None)
    panel = image[-stage.view.height :]
    (x, y), (u, v) = stage.view.pixels(scene.layout.heads).astype(int)
    assert share_of(panel[y - 40 : y + 40, x - 40 : x + 40], pen.DEEP_RED) > 0.5
    assert tuple(panel[v, u]) == pen.ORANGE
    assert share_of(image[:100], pen.ORANGE) > 0.5


@pytest.mark.parametrize(
    "board",
    [
        {"arrows": []},
        {"arrows": [], "walls": [(3, 3)], "cut": ["N", "E"]},
        {"arrows": [{"dir": "N", "cells": [(0, 0), (0, 1), (4, 1)], "cut_off": True}], "cut": ["S"]},
        {"arrows": [{"gx": k * 10**6, "gy": -k * 10**6, "dir": "N"} for k in range(900)]},
        {"arrows": [{"dir": "W", "cells": [(x, 0) for x in range(20_000)]}]},
        {"arrows": [{"gx": k, "gy": k, "dir": "N"} for k in range(3000)], "cut": ["N"]},
        peeled_board(random.Random(3), 100, 110).model_dump(),
    ],
)
def test_any_board_gives_a_picture_that_a_gallery_can_show(board):
    board = Board.model_validate(board)
    height, width, _ = draw(board, solve(board, Settings()), None).shape
    assert width in (720, pen.PHONE_WIDTH)
    assert 400 < height <= 14_400
