"""The offline page, in Chromium at the size of a phone."""

import random
import re

import cv2
import numpy as np
import pytest

from arrowoutd.games.arrows.board import Grid
from arrowoutd.games.arrows.page import page
from arrowoutd.games.arrows.settings import Settings
from arrowoutd.games.arrows.solve import solve
from arrowoutd.vision import draw as pen
from arrowoutd.vision.picture import Picture
from tests.games.arrows.peeled import peeled_board

BOARD = peeled_board(random.Random(1), 30, 40)
GREEN = (0, 160, 0)


@pytest.fixture
def phone(browser, tmp_path):
    """Opens a board's page, and fails the test on any script error or use of the network."""
    context = browser.new_context(
        viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True, reduced_motion="reduce"
    )
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request))

    def show(board, picture=None):
        path = tmp_path / "answer.html"
        path.write_text(page(board, solve(board, Settings()), picture), encoding="utf-8")
        tab.goto(path.as_uri())
        return tab

    yield show
    context.close()
    assert not faults


def shown(tab):
    """The first and the last tap that the heading names."""
    *taps, _ = map(int, re.findall(r"\d+", tab.inner_text("#status")))
    return taps[0], taps[-1]


def test_a_short_answer_has_no_page():
    board = peeled_board(random.Random(1), 12, 12)
    assert page(board, solve(board, Settings()), None) is None


def test_touch_and_keys_step_forth_and_back_and_a_reload_keeps_the_place(phone):
    tab = phone(BOARD)
    start = shown(tab)
    assert start[0] == 1 and tab.is_disabled("#back")
    tab.tap("#next")
    second = shown(tab)
    assert second[0] == start[1] + 1
    tab.touchscreen.tap(300, 400)
    assert shown(tab)[0] == second[1] + 1
    tab.touchscreen.tap(30, 400)
    assert shown(tab) == second
    tab.keyboard.press("ArrowLeft")
    assert shown(tab) == start
    tab.keyboard.press("ArrowRight")
    tab.reload()
    assert shown(tab) == second
    tab.tap("#size")
    tab.tap("#size")
    assert shown(tab) == (second[0], second[0])
    tab.tap("#back")
    assert shown(tab) == (start[1], start[1])
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    assert tab.locator("#next").bounding_box()["y"] + 48 <= 844


def test_a_swipe_to_the_left_goes_on_and_one_to_the_right_goes_back(phone):
    tab = phone(BOARD)
    start, device = shown(tab), tab.context.new_cdp_session(tab)
    for (begin, end), first in (((300, 60), start[1] + 1), ((60, 300), 1)):
        for kind, xs in (("touchStart", [begin]), ("touchMove", [end]), ("touchEnd", [])):
            points = [{"x": x, "y": 400} for x in xs]
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        assert shown(tab)[0] == first


def test_every_tap_comes_once_in_order_in_view_and_large_enough(phone):
    batches = phone(BOARD).evaluate(
        """stops.slice(1).map((_, index) => {
            show(index);
            const heads = range(...current()).map(head);
            const size = [board.clientWidth, board.clientHeight];
            const inside = (v, axis) => (Math.abs(v - view.centre[axis]) + 0.5) * view.cell < size[axis] / 2;
            const inView = heads.every((cell) => cell.every(inside));
            return { heads, inView, cell: view.cell };
        })"""
    )
    heads = {arrow.id: [arrow.gx, arrow.gy] for arrow in BOARD.arrows}
    order = solve(BOARD, Settings()).order
    assert [head for batch in batches for head in batch["heads"]] == [heads[key] for key in order]
    assert all(batch["inView"] and batch["cell"] >= 22 for batch in batches)


def test_the_screenshot_shows_and_removed_arrows_fade(phone):
    pixels = pen.canvas(800, 1000, pen.WHITE)
    for arrow in BOARD.arrows:
        cv2.polylines(pixels, [np.array(arrow.cells, np.int32) * 20 + 100], False, GREEN, 8)
    tab = phone(BOARD.model_copy(update={"grid": Grid(origin=(100, 100), pitch=(20, 20))}), Picture(pixels))

    def share(low, high):
        image = cv2.imdecode(np.frombuffer(tab.locator("#board").screenshot(), np.uint8), cv2.IMREAD_COLOR)
        return cv2.inRange(image, low, high).mean() / 255

    green, first_number = ((0, 140, 0), (140, 220, 140)), (pen.DEEP_RED, pen.DEEP_RED)
    assert shown(tab)[0] == 1
    assert share(*green) > 0.1 and share(*first_number) > 0
    tab.keyboard.press("End")
    assert share(*green) == 0 == share(*first_number)


def test_a_partial_answer_ends_with_what_to_do_next(phone):
    tab = phone(peeled_board(random.Random(1), 30, 40, cut="S", directions=("N", "E", "W", "NE", "S")))
    assert tab.is_hidden("#advice")
    tab.keyboard.press("End")
    assert tab.is_visible("#advice") and "runs off the screen at the bottom" in tab.inner_text("#advice")
    assert tab.is_disabled("#next")


def test_a_right_click_an_upright_swipe_and_a_drag_from_elsewhere_skip_no_taps(phone):
    tab = phone(BOARD)
    tab.mouse.click(300, 400)
    place = shown(tab)
    assert place[0] > 1
    tab.mouse.click(300, 400, button="right")
    for start in ((300, 600), (100, 20)):
        tab.mouse.move(*start)
        tab.mouse.down()
        tab.mouse.move(300, 400)
        tab.mouse.up()
        assert shown(tab) == place
