from collections import Counter

import cv2
import numpy as np
import pytest

import arrowoutd
from arrowoutd.games.mines.decide import tile_odds
from arrowoutd.games.mines.periods import seeds
from arrowoutd.games.mines.tiles import FLAG, KINDS, MINE, SIDE
from arrowoutd.pipeline import process
from arrowoutd.settings import Settings
from arrowoutd.vision import draw
from arrowoutd.vision.picture import Picture
from tests.benchmarks.mines_reader import case, verdict
from training.mines.scene import decoy, position

ONLY_MINES = Settings(games=("mines",))
ROWS = ["...1#####", "1111#####", "#F#1#####", "1111#####", "...1#####", "1112#####", *["#########"] * 3]
CORNER, GREY = (60, 130), (192, 192, 192)
SEGMENTS = ("abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg")


def bevelled(rows, side=32, print_size=7 / 8):
    """A grey skin that shares no code with the renderer that the network learnt from."""
    page = draw.canvas(len(rows[0]) * side + 2 * CORNER[0], len(rows) * side + 2 * CORNER[1], GREY)
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            cell = page[CORNER[1] + y * side :, CORNER[0] + x * side :][:side, :side]
            rim = side // 8
            if tile in "#F":
                cell[-rim:] = cell[:, -rim:] = 120
                cell[:rim, :-rim] = cell[:-rim, :rim] = 255
            else:
                cell[:1] = cell[:, :1] = 120
            if tile == "F":
                cv2.fillPoly(cell, [np.array([(9, 6), (24, 12), (9, 18)]) * side // 32], (0, 0, 230))
                cv2.line(
                    cell, (9 * side // 32, side // 5), (9 * side // 32, side * 4 // 5), draw.INK, side // 16
                )
            elif tile == "*":
                cv2.circle(cell, (side // 2, side // 2), side // 4, draw.INK, cv2.FILLED)
                for marker, span in (
                    (cv2.MARKER_CROSS, side * 3 // 4),
                    (cv2.MARKER_TILTED_CROSS, side * 7 // 16),
                ):
                    cv2.drawMarker(cell, (side // 2, side // 2), draw.INK, marker, span, side // 16)
            elif tile.isdigit():
                draw.text(cell, tile, (side / 2, side / 2), int(side * print_size), (160, 30 * int(tile), 0))
    return page


def with_displays(page, left, right):
    places = {"a": (3, 2, 14, 4), "b": (16, 5, 4, 13), "c": (16, 22, 4, 13), "d": (3, 34, 14, 4),
              "e": (0, 22, 4, 13), "f": (0, 5, 4, 13), "g": (3, 18, 14, 4)}  # fmt: skip
    for start, digits in ((CORNER[0], left), (page.shape[1] - CORNER[0] - 74, right)):
        cv2.rectangle(page, (start, 60, 74, 42), (0, 0, 0), cv2.FILLED)
        for index, digit in enumerate(digits):
            for name, (x, y, width, height) in places.items():
                colour = (0, 0, 255 if name in SEGMENTS[int(digit)] else 70)
                cv2.rectangle(page, (start + 3 + 24 * index + x, 61 + y, width, height), colour, cv2.FILLED)
    return page


def result_of(page):
    return arrowoutd.solve_image(page, ONLY_MINES)


def test_random_skins_are_mostly_read_and_never_misread():
    verdicts = Counter(verdict(scene.pixels, rows) for _, rows, scene in map(case, range(48)))
    assert verdicts["WRONG"] == 0
    assert verdicts["right"] >= 35


@pytest.mark.parametrize("scale", [(1, 1), (0.43, 0.43), (3.1, 3.1), (0.9, 0.78)])
def test_any_zoom_is_read_and_clicks_land_on_their_cells(scale):
    page = cv2.resize(bevelled(ROWS), None, fx=scale[0], fy=scale[1], interpolation=cv2.INTER_AREA)
    result = result_of(page)
    assert result.board["rows"] == ROWS
    clicked = (np.array(result.solution["clicks"]["safe"]) / scale - CORNER) / 32 - 0.5
    assert clicked == pytest.approx(np.array(result.solution["safe"]), abs=0.15)


@pytest.mark.parametrize("print_size", [0.25, 0.3])
def test_small_digits_in_large_cells_are_read(print_size):
    rows = position(np.random.default_rng(1), 12, 11)
    assert result_of(bevelled(rows, 56, print_size)).board["rows"] == rows


def test_a_pointer_is_not_enlarged_into_a_flag():
    _, rows, scene = case(1257)
    assert verdict(scene.pixels, rows) != "WRONG"


def opinions(drawn, *chances):
    """A row of tiles, and what the network might say of each."""
    pixels = bevelled([drawn], SIDE)[CORNER[1] : -CORNER[1], CORNER[0] : -CORNER[0]]
    return pixels, np.array([[[tile.get(kind, 0.0) for kind in KINDS] for tile in chances]])


@pytest.mark.parametrize(("drawn", "kind"), [("FFF", FLAG), ("FF*", MINE)])
def test_a_flag_or_mine_is_a_flag_if_it_looks_like_the_sure_flags(drawn, kind):
    odds = tile_odds(*opinions(drawn, {"F": 1}, {"F": 1}, {"F": 0.05, "*": 0.95}))
    assert odds[0, 2, kind] > 0.9


def test_after_a_closer_look_one_twin_neither_spoils_the_others_nor_is_outvoted():
    row = opinions("1111", *[{"1": 0.95, "2": 0.05}] * 3, {"1": 0.05, "2": 0.95})
    assert (tile_odds(*row, enlarged=True).max(axis=2) > 0.9).tolist() == [[True, True, True, False]]


def test_a_board_is_found_on_a_desktop_beside_another_grid():
    desktop = draw.canvas(1920, 1080, (140, 90, 40))
    desktop[100:900, 100:1000] = 255
    desktop[100:900:20, 100:1000] = desktop[100:900, 100:1000:75] = 150
    window = bevelled(ROWS, 20)
    desktop[500:, 1300:][: len(window), : window.shape[1]] = window
    assert result_of(desktop).board["rows"] == ROWS


def test_the_steps_of_a_smooth_wallpaper_do_not_use_up_the_search():
    steps = np.arange(900) // 8
    wallpaper = np.add.outer(steps, steps).astype(np.uint8)
    assert not list(seeds(Picture(cv2.cvtColor(wallpaper, cv2.COLOR_GRAY2BGR))))


def test_the_largest_board_is_read():
    rows = position(np.random.default_rng(3), 100, 100)
    assert result_of(bevelled(rows, 16)).board["rows"] == rows


def test_a_lost_game_is_recognised():
    rows = position(np.random.default_rng(1), 12, 10, lost=True)
    result = result_of(bevelled(rows))
    assert (result.board["rows"], result.solution["state"]) == (rows, "lost")


@pytest.mark.parametrize(("shown", "mines_left"), [("009", 9), ("012", 12), ("026", 26), ("000", None)])
def test_the_left_display_is_the_counter_unless_the_numbers_rule_it_out(shown, mines_left):
    assert result_of(with_displays(bevelled(ROWS), shown, "015")).board["mines_left"] == mines_left


@pytest.mark.parametrize(
    ("words", "clock", "mines_left"),
    [
        ("Marked: 1 / 14", "", 13),
        ("9", "85", 9),
        ("9", "", None),
        ("17", "9", None),
        ("17", "85", None),
        ("5", "9", None),
        ("Left  17", "9", None),
        ("9", "1:17", 9),
        ("Level 3 / 14", "", None),
    ],
)
def test_a_printed_number_counts_only_if_the_board_bears_it_out(words, clock, mines_left):
    page = bevelled(ROWS)
    draw.text(page, words, (150, 80), 24, draw.INK)
    draw.text(page, clock, (320, 80), 24, draw.INK)
    assert result_of(page).board["mines_left"] == mines_left


@pytest.mark.parametrize("shown", [("015", "009"), ("010", "015")], ids=["clock first", "one flag too many"])
def test_a_display_that_just_misses_the_standard_total_is_not_believed(shown):
    assert result_of(with_displays(bevelled(ROWS), *shown)).board["mines_left"] is None


def test_an_untouched_grid_is_a_game_only_with_a_counter():
    page = bevelled(["#" * 9] * 9)
    assert result_of(page).status == "ignored"
    assert result_of(with_displays(page, "010", "000")).solution["guess"] == [0, 0]


def test_numbers_that_fit_no_layout_are_refused_with_a_debug_picture():
    page = bevelled([*ROWS[:3], "4111#####", *ROWS[4:]])
    outcome = process("a.png", cv2.imencode(".png", page)[1].tobytes(), ONLY_MINES)
    assert outcome.result.failure.code == "mines_inconsistent"
    assert "column 1, row 4" in outcome.result.failure.message
    assert outcome.debug().startswith(b"\xff\xd8")


@pytest.mark.parametrize("rows_shown", [7.56, 7.8, 8, 8.2])
def test_a_board_that_runs_off_the_picture_is_refused(rows_shown):
    assert result_of(bevelled(ROWS)[: CORNER[1] + round(32 * rows_shown)]).failure.code == "mines_cut_off"


@pytest.mark.parametrize("rows_shown", [6.2, 6.65, 7.9])
def test_part_of_a_standard_board_is_refused_unless_its_frame_is_even(rows_shown):
    rows = position(np.random.default_rng(1), 9, 9)
    page = bevelled(rows)[: CORNER[1] + round(32 * rows_shown), CORNER[0] - 7 : 7 - CORNER[0]]
    assert not result_of(page).answered


@pytest.mark.parametrize("size", [(9, 9), (12, 11)])
def test_a_tight_crop_is_read(size):
    rows = position(np.random.default_rng(1), *size)
    page = bevelled(rows)[40 : -CORNER[1], CORNER[0] : -CORNER[0]]
    assert result_of(page).board["rows"] == rows


def test_one_shown_mine_is_no_lost_game_while_others_are_hidden():
    assert result_of(bevelled([*ROWS[:-1], "#######*#"])).failure.code == "mines_tile_unclear"


@pytest.mark.parametrize("box", [(220, 290, 100, 90), (0, 332, 408, 50)])
def test_a_board_under_a_dialog_is_refused(box):
    page = cv2.rectangle(bevelled(ROWS), box, draw.WHITE, cv2.FILLED)
    draw.text(page, "Paused", (box[0] + box[2] / 2, box[1] + box[3] / 2), 20, draw.INK)
    assert result_of(page).status == "failed"


def test_a_doubtful_grid_whose_equal_numbers_all_differ_is_ignored_as_icons():
    page, rng = bevelled(ROWS)[: CORNER[1] + 32 * 8], np.random.default_rng(0)
    assert result_of(page).status == "failed"
    for y, x in np.argwhere([[tile.isdigit() for tile in row] for row in ROWS]):
        cell = page[CORNER[1] + 32 * y :, CORNER[0] + 32 * x :][2:32, 2:32]
        cell[(cell == GREY).all(axis=2)] = rng.integers(150, 256, 3)
    assert result_of(page).status == "ignored"


def test_a_doubtful_grid_with_no_opening_is_ignored_as_a_keypad():
    assert result_of(bevelled(["111411", *["#" * 6, "1" * 6] * 3])).status == "ignored"


def test_many_tiles_of_one_digit_with_no_opening_are_no_game():
    rows = ["#" * 9, "##11#####", "##11##1##", "#" * 9, "###1#####", "##111####", *["#" * 9] * 3]
    assert result_of(bevelled(rows)).status == "ignored"
    rows[2] = "##12##2##"
    assert result_of(bevelled(rows)).board["rows"] == rows


@pytest.mark.parametrize("radius", [3, 4])
def test_specks_on_a_grid_are_not_enlarged_into_a_game(radius):
    page = draw.canvas(900, 900, (0, 0, 0))
    for y, x in np.ndindex(10, 10):
        cv2.rectangle(page, (100 + 70 * x, 100 + 70 * y, 68, 68), (184, 112, 30), cv2.FILLED)
        if (3 * x + y) % 7 == 0:
            cv2.circle(page, (134 + 70 * x, 134 + 70 * y), radius, draw.WHITE, cv2.FILLED, cv2.LINE_AA)
    assert result_of(page).status == "ignored"


def test_other_pictures_are_ignored():
    rng = np.random.default_rng(0)
    sudoku = ["".join(rng.choice(list("123456789......."), 9)) for _ in range(9)]
    pages = [bevelled(sudoku), np.zeros((1, 1, 3), np.uint8), np.zeros((40, 3000, 3), np.uint8)]
    pages += [decoy(rng, 20, 24) for _ in range(12)]
    assert {result_of(page).status for page in pages} == {"ignored"}
