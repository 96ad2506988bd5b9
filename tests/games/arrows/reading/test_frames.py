"""Screens whose surroundings or sparseness can hide that a reading is incomplete."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from arrowoutd import solve_image
from tests.games.arrows.playing import verdict
from tests.games.arrows.reading.test_read import glyph_screen
from tests.games.arrows.svg_skins import STATES, photograph, random_shot
from tests.games.mines.test_read import ROWS, bevelled
from training.arrows.layout import Rules, Snake, random_layout
from training.arrows.paint import paint_arrows
from training.arrows.pen import Pen
from training.arrows.screen import Screen, random_screen
from training.arrows.skin import Skin


@pytest.mark.parametrize("seed", [3, 8, 22, 54, 69])
def test_a_cut_board_in_an_outlined_window_is_partial(seed):
    screen = random_screen(seed, "cut", size=(591, 1280))
    outlined = cv2.copyMakeBorder(screen.image, 2, 2, 2, 2, cv2.BORDER_CONSTANT, value=(40, 40, 40))
    screen = replace(screen, image=outlined, origin=screen.origin + 2 + 2j)
    assert verdict(screen, solve_image(screen.image)) == "right"


@pytest.mark.parametrize("seed", [1872, 2140])
def test_last_glyphs_that_nearly_all_keep_to_every_second_line_are_all_read(seed):
    rng = Random(seed)
    side = rng.choice((5, 6, 7, 8))
    layout = random_layout(rng, {(x, y) for x in range(side) for y in range(side)}, Rules(longest=1))
    del layout.snakes[: -rng.randint(4, 9)]
    skin, pitch = Skin(rng, "glyph"), 640 // side
    origin = 360 + 800j - pitch * (side - 1) / 2 * (1 + 1j)
    image = np.full((1600, 720, 3), skin.ground, np.uint8)
    paint_arrows(rng, Pen(image, origin, pitch, cv2.LINE_AA), layout.snakes, skin)
    assert verdict(Screen(image, layout, origin, pitch, skin), solve_image(image)) == "right"


@pytest.mark.parametrize("level", [480, 600])
@pytest.mark.parametrize("pitch", [40, 70])
def test_arrow_buttons_do_not_answer_for_a_refused_minefield(level, pitch):
    page = cv2.copyMakeBorder(bevelled([ROWS[0], "1811#####", *ROWS[2:]]), 0, 350, 0, 0, cv2.BORDER_REPLICATE)
    keys = [Snake([(x, 0)], step) for x, step in enumerate(((-1, 0), (0, 1), (0, -1), (1, 0)))]
    skin = glyph_screen(2, 2, 60, size=0.28, tiles=False).skin
    paint_arrows(Random(1), Pen(page, complex(90, level), pitch, cv2.LINE_AA), keys, skin)
    result = solve_image(page)
    assert (result.game, result.status) == ("mines", "failed")


@pytest.mark.parametrize(
    "name", ["svg_16_0153", "svg_16_0277", "svg_17_0266"], ids=["halves", "stumps", "address bar"]
)
def test_a_board_that_goes_on_under_the_top_bar_is_cut_there(name, browser):
    rng = Random(name)
    shot = random_shot(rng, rng.choices(list(STATES), list(STATES.values()))[0])
    with browser.new_page() as tab:
        result = solve_image(cv2.imdecode(np.frombuffer(photograph(tab, shot), np.uint8), cv2.IMREAD_COLOR))
    assert result.status == "partial"
    assert set(result.board["cut"]) >= set(shot.label["cut"]) >= {"N"}
