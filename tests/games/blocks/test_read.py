"""Reading rendered screenshots: right or refused, and never wrong."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

import arrowoutd
from arrowoutd.games.blocks.pieces import PIECES
from arrowoutd.settings import Settings
from arrowoutd.vision import draw
from training.blocks.render import EXTRAS, random_rows, render
from training.blocks.skin import Skin

ONLY_BLOCKS = Settings(games=("blocks",))
NAVY = np.array([70.0, 35, 30])
DARK = Skin(
    ground=np.array([140.0, 80, 55]),
    lines=NAVY - 10,
    empty=(NAVY, NAVY),
    palette=[np.array(colour, float) for colour in ((50, 50, 210), (60, 190, 70), (50, 190, 240))],
    style="bevel",
    gap=0.03,
    rounding=0,
    rim=0.14,
    shadow=0.2,
    grain=0,
)
WHITE = np.full(3, 250.0)
LIGHT = replace(DARK, ground=WHITE, lines=WHITE, empty=(WHITE - 25,) * 2, style="flat", gap=0.1, shadow=0)
SLOTS = [["#.", "##"], ["###"], ["##", "##"]]


def rows_of(size=8, fill=0.4):
    return random_rows(np.random.default_rng(size), size, fill)


def shot(**changes):
    return render(1, **{"rows": rows_of(), "slots": SLOTS, "extras": [], "skin": DARK} | changes)


def answer(image):
    return arrowoutd.solve_image(np.ascontiguousarray(image), ONLY_BLOCKS)


def assert_read(screenshot, image=None):
    result = answer(screenshot.image if image is None else image)
    assert result.status == "solved", result.failure
    assert (result.board["rows"], result.board["pieces"]) == (screenshot.rows, screenshot.pieces)
    return result


def test_random_themes_are_mostly_read_and_never_misread():
    right = 0
    for seed in range(80):
        screenshot = render(seed)
        if (result := answer(screenshot.image)).answered:
            assert (result.board["rows"], result.board["pieces"]) == (screenshot.rows, screenshot.pieces), (
                seed
            )
            right += 1
    assert right >= 64


@pytest.mark.parametrize("skin", [DARK, LIGHT], ids=["dark", "light"])
class TestEitherTheme:
    @pytest.mark.parametrize("extra", EXTRAS)
    def test_what_else_a_screen_shows_does_not_matter(self, skin, extra):
        assert_read(shot(skin=skin, extras=[extra]))

    @pytest.mark.parametrize("extra", ["side panel", "outlined slots"])
    @pytest.mark.parametrize(
        "slots", [SLOTS, [SLOTS[0], None, SLOTS[2]], [SLOTS[0], ["#"], None], [None, SLOTS[0], None]]
    )
    def test_other_trays_are_read_full_or_part_played(self, skin, extra, slots):
        assert_read(shot(skin=skin, extras=[extra], slots=slots))

    @pytest.mark.parametrize("size", [8, 9, 10])
    @pytest.mark.parametrize("fill", [0, 0.85])
    def test_empty_and_nearly_full_boards_of_each_size(self, skin, size, fill):
        assert assert_read(shot(skin=skin, rows=rows_of(size, fill))).board["boxes"] == (size == 9)

    def test_every_piece_is_read_alone_in_any_slot(self, skin):
        for index, piece in enumerate(PIECES):
            assert_read(shot(skin=skin, slots=[piece if slot == index % 3 else None for slot in range(3)]))


def test_inverted_colours_read_the_same():
    screenshot = shot()
    assert_read(screenshot, 255 - screenshot.image)


def test_shaded_boxes_are_empty():
    assert_read(shot(rows=rows_of(9), skin=replace(LIGHT, lines=WHITE - 60, empty=(WHITE, WHITE - 30))))


def test_pieces_that_only_the_kin_deal_are_read():
    assert_read(shot(slots=[[".#.", "###", ".#."], ["#.#", "###"], ["###", ".#.", ".#."]]))


def test_a_window_on_a_busy_desktop_is_found():
    screenshot = shot()
    height, width = screenshot.image.shape[:2]
    noise = np.random.default_rng(0).integers(256, size=(13, 31, 3), dtype=np.uint8)
    desktop = cv2.resize(noise, (2 * height, height + 60), interpolation=cv2.INTER_NEAREST)
    desktop[30:-30, 300 : 300 + width] = screenshot.image
    assert_read(screenshot, desktop)


def cells_at(screenshot, x, y):
    left, top, right, _ = screenshot.area
    pitch = (right - left) / len(screenshot.rows)
    return round(left + x * pitch), round(top + y * pitch)


def test_stripes_on_the_page_that_fall_in_line_are_not_more_board():
    screenshot = shot()
    for x in range(9):
        cv2.line(
            screenshot.image, cells_at(screenshot, x, -1.5), cells_at(screenshot, x, -0.2), (110, 55, 35), 3
        )
    assert_read(screenshot)


def test_the_middle_of_a_board_with_no_outline_is_not_a_smaller_board():
    rows = ["." * 10, *(f".{row}." for row in rows_of()), "." * 10]
    screenshot = shot(rows=rows, skin=replace(LIGHT, empty=(WHITE, WHITE), lines=WHITE - 40, gap=0.05))
    cv2.rectangle(
        screenshot.image, cells_at(screenshot, -0.1, -0.1), cells_at(screenshot, 10.1, 10.1), WHITE, 22
    )
    result = answer(screenshot.image)
    assert not result.answered or result.board["rows"] == rows


def test_streaks_of_wood_are_not_faint_pieces():
    screenshot = shot(skin=LIGHT, slots=[["#.", "##"], None, ["#"]])
    streaks = np.zeros_like(screenshot.image)
    for y in np.arange(8.5, 14, 0.6):
        cv2.line(
            streaks,
            cells_at(screenshot, -1, y),
            cells_at(screenshot, 9, y + 0.3),
            (8, 14, 14),
            2,
            cv2.LINE_AA,
        )
    assert_read(screenshot, cv2.subtract(screenshot.image, streaks))


def test_an_icon_below_the_board_does_not_hide_the_tray_beside_it():
    screenshot = shot(extras=["beside"])
    for x, y in np.ndindex(2, 2):
        corners = (cells_at(screenshot, 3 + 0.3 * x + far, 9.5 + 0.3 * y + far) for far in (0, 0.25))
        cv2.rectangle(screenshot.image, *corners, draw.WHITE, cv2.FILLED)
    assert_read(screenshot)


def test_a_bar_in_the_next_window_is_not_a_piece():
    screenshot = shot(slots=[*SLOTS[:2], None], extras=["desktop"])
    screenshot.image[:, cells_at(screenshot, 8.6, 0)[0] :] = 20
    for y in 9.5 + 0.3 * np.arange(4):
        cv2.rectangle(
            screenshot.image, cells_at(screenshot, 9, y), cells_at(screenshot, 9.25, y + 0.25), draw.WHITE, -1
        )
    assert_read(screenshot)


def test_a_panel_left_of_the_board_is_read_left_to_right():
    screenshot = shot(extras=["side panel"])
    mirrored = [[row[::-1] for row in piece] for piece in reversed(SLOTS)]
    assert answer(screenshot.image[:, ::-1]).board["pieces"] == mirrored


def test_two_single_blocks_in_a_side_panel_are_not_one():
    result = answer(shot(extras=["side panel"], slots=[["#"], ["#"], None]).image)
    assert not result.answered or result.board["pieces"] == [["#"], ["#"]]


@pytest.mark.parametrize("second", [SLOTS[1], None])
def test_a_block_wrapped_onto_a_panel_s_next_line_is_not_left_out(second):
    screenshot = shot(skin=LIGHT, extras=["side panel"], slots=[SLOTS[0], second, ["#"]])
    image, x = screenshot.image, round(screenshot.piece_centres[-1][0])
    image[:, x - 30 : x + 30] = np.roll(image[:, x - 30 : x + 30], 120, axis=0)
    result = answer(image)
    # One piece in doubt is too little to tell the screen from another game's.
    assert result.failure.code == "blocks_doubtful_tray" if second else not result.answered


def test_a_slot_s_thick_shadow_is_not_part_of_the_piece_in_it():
    screenshot = shot(skin=LIGHT, slots=[None, SLOTS[0], None])
    centre, pitch = np.array(screenshot.piece_centres[0]), (screenshot.area[2] - screenshot.area[0]) / 8
    start, end = (np.int32(centre + side * 1.2 * pitch) for side in (-1, 1))
    cv2.rectangle(screenshot.image, start, end, (0, 0, 0), 1)
    for corner in ((start[0], end[1]), (end[0], start[1])):
        cv2.rectangle(screenshot.image, corner, end + round(0.16 * pitch), (0, 0, 0), cv2.FILLED)
    assert_read(screenshot)


def test_a_narrow_slot_with_one_block_is_not_a_bar():
    screenshot = shot(skin=LIGHT, slots=[["#.", "#.", "##"], ["###", "#..", "#.."], None])
    _, top, _, bottom = assert_read(screenshot).board["piece_areas"][0]
    x, top, cell = cells_at(screenshot, 6.5, 0)[0], round(top), round((bottom - top) / 3)
    cv2.rectangle(screenshot.image, (x - 4, top - 4, cell + 8, 3 * cell + 10), WHITE - 20, cv2.FILLED)
    cv2.rectangle(screenshot.image, (x, top, cell, cell), LIGHT.palette[0], cv2.FILLED)
    result = answer(screenshot.image)
    assert not result.answered or result.board["pieces"] == [*screenshot.pieces, ["#"]]


@pytest.mark.parametrize(
    ("seed", "extras"),
    [(5_000_190, None), (5_000_059, ["badges", "beside"])],
    ids=["a piece merged with a slot past the board's end", "a ring round a badge"],
)
def test_what_is_hard_to_see_is_not_left_out(seed, extras):
    screenshot = render(seed, extras=extras)
    if (result := answer(screenshot.image)).answered:
        assert (result.board["rows"], result.board["pieces"]) == (screenshot.rows, screenshot.pieces)


def test_gloss_does_not_stretch_the_lattice():
    skin = replace(LIGHT, style="glossy", rounding=0.2)
    screenshot = render(
        2, rows=["#######."] * 3 + ["#....#.#", *["." * 8] * 4], slots=SLOTS, extras=[], skin=skin
    )
    left, top, right, bottom = assert_read(screenshot).board["area"]
    assert bottom - top == pytest.approx(right - left, rel=0.005)


@pytest.mark.parametrize("marks", ["none", "shades", "lines"])
def test_a_full_box_is_a_failure_only_where_boxes_are_marked(marks):
    skin = replace(LIGHT, lines=WHITE - 60, gap=0.04, empty=(WHITE, WHITE - 30 * (marks == "shades")))
    screenshot = shot(rows=["###......"] * 3 + ["....#...."] + ["." * 9] * 5, skin=skin)
    for at in (3, 6) * (marks == "lines"):
        for ends in (((at, 0), (at, 9)), ((0, at), (9, at))):
            cv2.line(screenshot.image, *(cells_at(screenshot, *end) for end in ends), (120, 120, 120), 2)
    if marks == "none":
        assert not assert_read(screenshot).board["boxes"]
    else:
        assert answer(screenshot.image).failure.code == "blocks_full_line"


def test_the_drag_runs_from_the_piece_to_its_place():
    screenshot = shot()
    left, top, right, _ = screenshot.area
    pitch = (right - left) / 8
    for move in assert_read(screenshot).solution["moves"]:
        piece, (x, y) = screenshot.pieces[move["piece"]], move["at"]
        target = (left + (x + len(piece[0]) / 2) * pitch, top + (y + len(piece) / 2) * pitch)
        assert move["drag_from"] == pytest.approx(screenshot.piece_centres[move["piece"]], abs=0.12 * pitch)
        assert move["drag_to"] == pytest.approx(target, abs=0.08 * pitch)


@pytest.mark.parametrize("seed", range(40))
def test_a_board_under_a_dialog_is_never_solved(seed):
    assert not answer(render(seed, extras=["dialog"]).image).answered


def test_a_piece_in_flight_is_a_failure_that_names_the_cell():
    failure = answer(shot(extras=["dragged"]).image).failure
    assert failure.code == "blocks_doubtful_cell"
    assert "row" in failure.message


def test_a_line_that_has_not_cleared_is_a_failure():
    assert answer(shot(rows=["#" * 8, *rows_of()[1:]]).image).status == "failed"


@pytest.mark.parametrize("skin", [DARK, LIGHT], ids=["dark", "light"])
def test_a_tray_cut_anywhere_is_never_solved(skin):
    screenshot = shot(skin=skin, slots=[["#"] * 5, ["#.", "##"], ["###", ".#."]])
    middle, pitch = screenshot.piece_centres[0][1], (screenshot.area[2] - screenshot.area[0]) / 8
    for bottom in np.linspace(middle - 0.5 * pitch, middle + 0.85 * pitch, 15):
        assert not answer(screenshot.image[: int(bottom)]).answered


@pytest.mark.parametrize("skin", [DARK, LIGHT], ids=["dark", "light"])
def test_a_tray_partly_under_an_advert_is_never_solved(skin):
    screenshot = shot(skin=skin, slots=[["#"] * 4, ["##"] * 2, ["###"] * 3])
    middle, pitch = screenshot.piece_centres[0][1], (screenshot.area[2] - screenshot.area[0]) / 8
    for top in np.linspace(middle, middle + 0.6 * pitch, 8):
        image = screenshot.image.copy()
        image[int(top) :] = (20, 120, 20)
        assert not answer(image).answered


@pytest.mark.parametrize("skin", [DARK, LIGHT], ids=["dark", "light"])
def test_a_caption_that_lines_up_with_the_cells_is_not_a_row_of_blocks(skin):
    screenshot = shot(skin=skin, rows=rows_of(fill=0))
    left, top, right, _ = screenshot.area
    x, y, pitch = left + (right - left) / 4, top + (right - left) / 2, (right - left) / 8
    cv2.rectangle(screenshot.image, np.int32([x, y, 4 * pitch, 0.92 * pitch]), draw.PURPLE, cv2.FILLED)
    draw.text(screenshot.image, "Saved", (x + 2 * pitch, y + pitch / 2), int(0.4 * pitch), draw.WHITE)
    assert answer(screenshot.image).status == "failed"


def test_a_grid_with_buttons_and_no_tray_is_another_game():
    assert answer(shot(slots=[None] * 3, extras=["buttons", "advert"]).image).status == "ignored"


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (4000, 90), (90, 4000), (80, 80), (700, 500)])
def test_noise_and_blanks_of_any_shape_are_ignored(shape):
    noise = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    assert {answer(image).status for image in (noise, noise * 0)} == {"ignored"}


def test_a_blob_that_its_neighbour_trims_away_is_no_fault():
    assert (
        arrowoutd.solve_image(Path(__file__).with_name("trimmed_blob.webp"), ONLY_BLOCKS).status == "ignored"
    )


def test_the_command_answers_beside_the_screenshot(cli, tmp_path):
    screenshot = shot()
    cv2.imwrite(str(tmp_path / "game.png"), screenshot.image)
    assert cli("solve", tmp_path / "game.png").returncode == 0
    assert json.loads((tmp_path / "game.png.arrowout.json").read_text())["board"]["rows"] == screenshot.rows
    for suffix in ("arrowout.jpg", "arrowout-debug.jpg"):
        assert cv2.imread(str(tmp_path / f"game.png.{suffix}")) is not None
