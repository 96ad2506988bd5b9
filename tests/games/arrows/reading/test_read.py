"""Rendered screens go in as pixels, and the answers are played on the true boards."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest

import arrowoutd.games.arrows
from arrowoutd import Settings, solve_image
from arrowoutd.games.arrows.board import STEP
from arrowoutd.pipeline import process
from tests.games.arrows.playing import verdict
from training.arrows import clutter
from training.arrows.controls import paint_controls
from training.arrows.heads import Head
from training.arrows.layout import Rules, Snake, random_layout
from training.arrows.paint import paint_arrows
from training.arrows.pen import Pen, Shape, box, disc, mirrored, placed
from training.arrows.sample import GROUND, ORIGIN, PITCH, plain_skin, sample_layout, sample_pixels
from training.arrows.screen import Screen, random_screen
from training.arrows.skin import KINDS

SAMPLE = Path(arrowoutd.games.arrows.__file__).with_name("sample.png")


def arrows(**changes):
    return Settings.model_validate({"games": ["arrows"], "arrows": changes})


def plain(layout=None, cut=None):
    layout = layout or sample_layout()
    return Screen(sample_pixels(layout), layout, ORIGIN, PITCH, plain_skin(), cut)


def pen_on(screen):
    return Pen(screen.image, ORIGIN, PITCH, cv2.LINE_AA)


def with_a_gap():
    """The sample after some taps, and a free cell well inside it."""
    layout = sample_layout()
    del layout.snakes[:14]
    taken = {cell for snake in layout.snakes for cell in snake.cells}
    return plain(layout), min(layout.area - taken, key=lambda cell: abs(complex(*cell) - (6 + 9j)))


def shapes(cells_and_steps):
    left = min(x for cells, _ in cells_and_steps for x, _ in cells)
    top = min(y for cells, _ in cells_and_steps for _, y in cells)
    return sorted(([(x - left, y - top) for x, y in cells], step) for cells, step in cells_and_steps)


def comes_back_the_same(screen, result):
    read = [(arrow["cells"], STEP[arrow["dir"]]) for arrow in result.board["arrows"]]
    return shapes(read) == shapes([(snake.cells, snake.step) for snake in screen.layout.snakes])


def test_the_packaged_sample_is_read_cell_for_cell():
    result = solve_image(SAMPLE)
    assert verdict(plain(), result) == "right"
    assert comes_back_the_same(plain(), result)
    assert all(arrow["confidence"] >= 0.98 for arrow in result.board["arrows"])


@pytest.mark.parametrize("kind", KINDS)
def test_random_boards_in_random_skins_come_back_the_same_or_are_refused(kind):
    screens = [random_screen(seed, kind=kind) for seed in range(6)]
    results = [solve_image(screen.image, arrows()) for screen in screens]
    assert set(map(verdict, screens, results, strict=True)) <= {"right", "refused"}
    assert sum(r.answered and comes_back_the_same(s, r) for s, r in zip(screens, results, strict=True)) >= 4


@pytest.mark.parametrize("trouble", ["cut", "covered"])
def test_random_cut_or_covered_boards_get_no_wrong_tap(trouble):
    screens = [random_screen(seed, trouble) for seed in range(12)]
    verdicts = [verdict(s, solve_image(s.image, arrows()), trouble == "covered") for s in screens]
    assert set(verdicts) <= {"right", "refused"}
    assert verdicts.count("right") >= 9


@pytest.mark.parametrize("through", [0.1, 0.5, 0.8])
@pytest.mark.parametrize("side", "NESW")
@pytest.mark.parametrize("by", ["the screen's edge", "a bar"])
def test_a_board_that_runs_out_of_sight_is_partial(side, through, by):
    whole = plain(cut=side)
    line = {"N": 3, "E": 9, "S": 14, "W": 2}[side] + through
    at = round((ORIGIN.imag if side in "NS" else ORIGIN.real) + line * PITCH)
    kept, lost = (slice(at), slice(at, None)) if side in "ES" else (slice(at, None), slice(at))
    view = whole.image if side in "NS" else whole.image.swapaxes(0, 1)
    if by == "a bar":
        view[lost] = (225, 215, 210)
        screen = whole
    else:
        image = view[kept] if side in "NS" else view[kept].swapaxes(0, 1)
        shift = {"N": 1j * at, "W": at}.get(side, 0)
        screen = Screen(image, whole.layout, ORIGIN - shift, PITCH, whole.skin, side)
    result = solve_image(screen.image, arrows())
    assert (result.status, result.board["cut"]) == ("partial", [side])
    assert verdict(screen, result) == "right"


@pytest.mark.parametrize("left", [1, 2, 3])
def test_the_last_arrows_of_a_game_are_read(left):
    layout = sample_layout()
    del layout.snakes[:-left]
    screen = plain(layout)
    assert verdict(screen, solve_image(screen.image)) == "right"


def test_a_hand_on_the_board_fails_and_the_report_points_at_it():
    screen = plain()
    clutter.hand(Random(1), pen_on(screen), 6 + 8j, 1.2, GROUND)
    outcome = process("a.png", cv2.imencode(".png", screen.image)[1].tobytes(), arrows())
    assert outcome.result.failure.code == "board_covered"
    x, y = map(int, outcome.result.failure.message.rpartition("(")[2].rstrip(").").split(","))
    assert abs((complex(x, y) - ORIGIN) / PITCH - (6 + 8j)) < 3.5
    assert cv2.imdecode(np.frombuffer(outcome.debug(), np.uint8), cv2.IMREAD_COLOR).shape[1] >= 1080


def test_a_hand_and_a_back_button_beside_the_board_are_disregarded():
    screen = plain()
    clutter.hand(Random(1), pen_on(screen), 9 + 19.5j, 1.2, GROUND)
    paint_arrows(Random(1), pen_on(screen), [Snake([(0, -4)], (-1, 0))], screen.skin)
    assert verdict(screen, solve_image(screen.image)) == "right"


@pytest.mark.parametrize("seed", range(8))
def test_an_element_that_the_rules_do_not_cover_fails(seed):
    screen, gap = with_a_gap()
    clutter.element(Random(seed), pen_on(screen), complex(*gap), GROUND)
    assert solve_image(screen.image).status == "failed"


@pytest.mark.parametrize("gone", [0.35, 0.5, 0.65])
def test_an_arrow_in_flight_fails(gone):
    layout = sample_layout()
    flying = layout.snakes.pop(0)
    screen = plain(layout)
    head, step = flying.cells[0], flying.step
    pen = Pen(screen.image, ORIGIN + gone * PITCH * complex(*step), PITCH, cv2.LINE_AA)
    paint_arrows(Random(1), pen, [Snake([head, flying.cells[1]], step)], screen.skin)
    assert solve_image(screen.image).status == "failed"


@pytest.mark.parametrize("pitch", [3.5, 5, 6.5])
def test_cells_below_the_limit_get_a_report_that_says_to_zoom_in(pitch):
    small = cv2.resize(
        plain().image[500:2030], None, fx=pitch / PITCH, fy=pitch / PITCH, interpolation=cv2.INTER_AREA
    )
    image = cv2.copyMakeBorder(small, 300, 300, 120, 120, cv2.BORDER_CONSTANT, value=GROUND)
    failure = solve_image(image).failure
    assert failure.code == "cells_too_small"
    assert "Zoom in" in failure.advice


def test_a_stretched_screenshot_is_read():
    result = solve_image(cv2.resize(plain().image, None, fx=0.3, fy=0.32, interpolation=cv2.INTER_AREA))
    assert comes_back_the_same(plain(), result)
    assert result.board["grid"]["pitch"] == pytest.approx([24, 25.6], abs=0.15)


def test_a_fixed_board_area_shuts_out_a_second_board_and_keeps_the_pixels():
    screen = plain()
    both = np.hstack([screen.image[::-1], screen.image])
    result = solve_image(both, arrows(board_area={"left": 0.5}))
    moved = Screen(both, screen.layout, ORIGIN + screen.image.shape[1], PITCH, screen.skin)
    assert verdict(moved, result) == "right"


def test_the_thresholds_bind():
    screen, gap = with_a_gap()
    pen_on(screen).draw([disc(complex(*gap), 0.07)], (190, 180, 175))
    strict = {"ink_contrast": 0.18, "max_unexplained_ink": 0.02}
    assert solve_image(screen.image, arrows()).status == "solved"
    assert solve_image(screen.image, arrows(**strict)).failure.code == "unexplained_ink"
    assert solve_image(screen.image, arrows(**strict, min_saturation=60)).status == "solved"
    assert solve_image(screen.image, arrows(**strict, min_value=255)).status == "solved"
    assert solve_image(screen.image, arrows(min_pitch=100)).failure.code == "cells_too_small"
    assert solve_image(screen.image, arrows(max_pitch=20)).status == "ignored"


@pytest.mark.parametrize("seed", range(12))
def test_screens_without_a_board_are_ignored(seed):
    rng = Random(seed)
    pen = Pen(np.full((1600, 720, 3), 245, np.uint8), 0, 1, cv2.LINE_AA)
    clutter.arrow_button(rng, pen, 60 + 90j, 60, (245, 245, 245))
    for level in range(250, 1600, 330):
        painter = rng.choice([*clutter.BESIDE, clutter.keypad])
        painter(rng, pen, complex(360, level), rng.uniform(40, 90), (245, 245, 245))
    assert solve_image(pen.image, arrows()).status == "ignored"


OTHERS = [Snake([cell], (0, -1)) for cell in ((2, 2), (3, 2), (5, 3), (6, 1))]
CONTROLS = {
    "a settings list": {(7, y): (1, 0) for y in range(1, 11)},
    "a row of menus": {(x, 5): (0, 1) for x in (1, 4, 7)},
    "a direction pad": {(4, 4): (0, -1), (3, 5): (-1, 0), (5, 5): (1, 0), (4, 6): (0, 1)},
    "cursor keys": {(4, 4): (0, -1), (3, 5): (-1, 0), (5, 5): (1, 0), (4, 5): (0, 1)},
    "a pager": {(2, 5): (-1, 0), (6, 5): (1, 0)},
    "a dance game": {
        (x, y): step for x, step in enumerate(((-1, 0), (0, 1), (0, -1), (1, 0)), 2) for y in (6, x + 5, 11)
    },
}


@pytest.mark.parametrize("name", CONTROLS)
def test_an_app_s_own_arrows_are_ignored(name):
    screen = glyph_screen(9, 12, 80, size=0.28, tiles=True)
    screen.image[:] = GROUND
    keys = [Snake([cell], step) for cell, step in CONTROLS[name].items()]
    paint_arrows(Random(1), Pen(screen.image, screen.origin, 80, cv2.LINE_AA), keys, screen.skin)
    assert solve_image(screen.image).status == "ignored"
    paint_arrows(Random(1), Pen(screen.image, screen.origin, 80, cv2.LINE_AA), OTHERS, screen.skin)
    assert solve_image(screen.image).status == "solved"


def test_reading_leaves_no_trace_in_the_home_folder(private_home):
    """onnxruntime stores a device identifier there when its telemetry is on."""
    code = f"import arrowoutd; assert arrowoutd.solve_image({str(SAMPLE)!r}).answered"
    subprocess.run([sys.executable, "-c", code], check=True, env={"HOME": str(private_home)})
    assert not list(private_home.rglob("*"))


def glyph_screen(columns, rows, pitch, *, size, tiles, left=None):
    """Single cells, edge to edge but for a narrow margin."""
    rng, skin = Random(2), plain_skin()
    skin.kind, skin.one_cell, skin.tile, skin.mark = "tile" if tiles else "glyph", True, 0.46, (255, 255, 255)
    skin.glyph = placed([Shape([-1, 1], 0.22), Shape(mirrored([1, 0.25 + 0.75j]), 0.22)], 0, size)
    skin.glyph_ahead, skin.glyph_shift, skin.vivid_marks = 0, 0, False
    layout = random_layout(rng, {(x, y) for x in range(columns) for y in range(rows)}, Rules(longest=1))
    del layout.snakes[: -(left or len(layout.snakes))]
    origin = complex(0.58 * pitch, 500)
    image = np.full((1000 + rows * pitch, round((columns + 0.16) * pitch), 3), GROUND, np.uint8)
    paint_arrows(rng, Pen(image, origin, pitch, cv2.LINE_AA), layout.snakes, skin)
    return Screen(image, layout, origin, pitch, skin)


def test_tiles_that_fill_the_screen_s_width_are_all_read():
    screen = glyph_screen(12, 12, 60, size=0.28, tiles=True)
    assert comes_back_the_same(screen, solve_image(screen.image, arrows()))


def test_small_glyphs_in_large_cells_are_read():
    screen = glyph_screen(6, 6, 170, size=0.17, tiles=False, left=14)
    assert verdict(screen, solve_image(screen.image, arrows())) == "right"


@pytest.mark.parametrize("seed", range(10))
def test_the_last_glyphs_of_a_cropped_board_are_all_read_or_none(seed):
    rng = Random(seed)
    screen = glyph_screen(4, 4, 250, size=0.13, tiles=False, left=rng.randint(2, 5))
    image = cv2.copyMakeBorder(screen.image, 0, 0, 0, rng.randrange(120), cv2.BORDER_REPLICATE)
    assert verdict(screen, solve_image(image[: -rng.randrange(1, 300)])) in ("right", "refused")


def test_a_progress_bar_on_the_lattice_is_no_arrow():
    screen = plain()
    bar = [Shape([2 - 3j, 9 - 3j], 0.2), Shape(mirrored([9.4, 8.9 + 0.25j]), filled=True)]
    pen_on(screen).draw([bar[0], *placed(bar[1:], -3j)], (60, 170, 60))
    clutter.words(Random(1), pen_on(screen), 11.5 - 3j, 0.6, (40, 40, 40), 4)
    assert verdict(screen, solve_image(screen.image, arrows())) == "right"


@pytest.mark.parametrize("past", [0.5, 0.7, 0.9])
def test_tiles_that_are_cut_between_or_just_past_two_columns_are_partial(past):
    screen = glyph_screen(8, 8, 80, size=0.28, tiles=True)
    image = cv2.copyMakeBorder(
        screen.image[:, : round((5.58 + past) * 80)], 0, 0, 24, 0, cv2.BORDER_REPLICATE
    )
    assert "E" in solve_image(image, arrows()).board["cut"]


@pytest.mark.parametrize("seed", range(8))
def test_buttons_and_captions_next_to_a_card_of_tiles_are_no_bar(seed):
    screen = glyph_screen(5, 5, 150, size=0.25, tiles=True)
    screen = replace(
        screen, image=np.pad(screen.image, ((0, 0), (150, 150), (0, 0)), "edge"), origin=screen.origin + 150
    )
    pen, corners = Pen(screen.image, screen.origin, 150, cv2.LINE_AA), (-0.6 - 0.6j, 4.6 + 4.6j)
    pen.draw([Shape(box(*corners).points * 2, 0.03)], (190, 180, 175))
    for side in (-1, 1):
        paint_controls(Random(seed), pen, corners, side, screen.skin)
    assert verdict(screen, solve_image(screen.image)) == "right"


@pytest.mark.parametrize("side", "NS")
@pytest.mark.parametrize("past", [0.45, 0.55, 0.7])
def test_tiles_that_go_on_under_a_bar_are_partial_though_no_glyph_is_cut(side, past):
    screen = replace(glyph_screen(8, 8, 80, size=0.25, tiles=True), cut=side)
    at = round(screen.origin.imag + 80 * (5 + past if side == "S" else 2 - past))
    screen.image[slice(at, None) if side == "S" else slice(at)] = (120, 90, 60)
    assert verdict(screen, solve_image(screen.image, arrows())) == "right"


@pytest.mark.parametrize("rows", [1.6, 2.4])
def test_a_strip_of_a_board_is_cut_on_one_side_only(rows):
    whole = plain(cut="N")
    at = round(ORIGIN.imag + (17 - rows) * PITCH)
    result = solve_image(whole.image[at:], arrows())
    assert result.board["cut"] == ["N"]


@pytest.mark.parametrize("tip", [0, 0.15])
@pytest.mark.parametrize("length", [0.55, 0.75])
def test_heads_that_end_where_the_line_does_are_read(tip, length):
    screen, skin = plain(), plain_skin()
    skin.head = Head(tip - 0.9 * length, [Shape(mirrored([tip, complex(tip - length, 0.27)]), filled=True)])
    screen.image[500:2100] = GROUND
    paint_arrows(Random(1), pen_on(screen), screen.layout.snakes, skin)
    assert comes_back_the_same(screen, solve_image(screen.image))


@pytest.mark.parametrize("seed", range(16))
def test_grids_of_icons_and_numbers_are_ignored(seed):
    pen = Pen(np.full((1600, 720, 3), 235, np.uint8), 360 + 800j, 115, cv2.LINE_AA)
    clutter.keypad(Random(seed), pen, 0, 1, (235, 235, 235), 5)
    assert solve_image(pen.image, arrows()).status == "ignored"


def test_no_other_game_answers_for_a_refused_board():
    layout = sample_layout()
    layout.snakes = [snake for snake in layout.snakes if all(y < 6 for _, y in snake.cells)]
    screen = plain(layout)
    screen.image[1100:] = GROUND
    grid = [
        Shape([6 + 12.5j + turn * complex(side, end) for end in (-4, 4)], 0.1)
        for turn in (1, 1j)
        for side in (-1.3, 1.3)
    ]
    pen_on(screen).draw(grid, (40, 40, 40))
    clutter.hand(Random(1), pen_on(screen), 6 + 1j, 1, GROUND)
    assert solve_image(screen.image, Settings(games=("tictactoe",))).status == "solved"
    assert solve_image(screen.image).failure.code == "board_covered"


@pytest.mark.parametrize("tiles", [False, True])
@pytest.mark.parametrize("side", [4, 8])
def test_a_back_button_on_the_lattice_next_to_the_board_is_never_tapped(side, tiles):
    screen = glyph_screen(side, side, 90, size=0.28, tiles=tiles)
    pen, at = Pen(screen.image, screen.origin, 90, cv2.LINE_AA), complex(1, side)
    pen.draw([disc(at, 0.42)], (200, 120, 30))
    pen.draw(placed(screen.skin.glyph, at, -1), (255, 255, 255))
    assert verdict(screen, solve_image(screen.image)) in ("right", "refused")


@pytest.mark.parametrize("level", [-3, -2, 9])
def test_undo_and_redo_buttons_on_the_lattice_are_never_tapped(level):
    screen = glyph_screen(7, 7, 90, size=0.28, tiles=False)
    pen = Pen(screen.image, screen.origin, 90, cv2.LINE_AA)
    for column, turn in ((2, -1), (4, 1)):
        pen.draw([disc(complex(column, level), 0.42)], (200, 120, 30))
        pen.draw(placed(screen.skin.glyph, complex(column, level), turn), (255, 255, 255))
    assert verdict(screen, solve_image(screen.image)) in ("right", "refused")


@pytest.mark.parametrize("row", [3, 4.4, 5])
def test_a_wide_pop_up_in_mid_screen_is_no_toolbar(row):
    screen = glyph_screen(5, 9, 110, size=0.25, tiles=True)
    pen = Pen(screen.image, screen.origin, 110, cv2.LINE_AA)
    pen.draw([box(-0.8 + (row - 0.8) * 1j, 9 + (row + 0.8) * 1j, 0.4)], (100, 40, 215))
    clutter.words(Random(1), pen, 2.2 + row * 1j, 0.6, (255, 255, 255), 9)
    assert solve_image(screen.image, arrows()).failure.code == "board_covered"


@pytest.mark.parametrize("text", ["8x8", "100%", "Lv 12"])
def test_a_small_caption_on_a_ray_above_the_board_is_disregarded(text):
    screen = glyph_screen(5, 5, 150, size=0.25, tiles=True)
    x = next(snake.cells[0][0] for snake in screen.layout.snakes if snake.step == (0, -1))
    left, base = Pen(screen.image, screen.origin, 150).pixel(complex(x - 0.25, -0.85))
    cv2.putText(screen.image, text, (left, base), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (60, 60, 60), 2, cv2.LINE_AA)
    assert verdict(screen, solve_image(screen.image, arrows())) == "right"
