"""Reading rendered screenshots: right or refused, and never wrong."""

import json
from dataclasses import replace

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


def test_the_command_answers_beside_the_screenshot(cli, tmp_path):
    screenshot = shot()
    cv2.imwrite(str(tmp_path / "game.png"), screenshot.image)
    assert cli("solve", tmp_path / "game.png").returncode == 0
    assert json.loads((tmp_path / "game.png.arrowout.json").read_text())["board"]["rows"] == screenshot.rows
    for suffix in ("arrowout.jpg", "arrowout-debug.jpg"):
        assert cv2.imread(str(tmp_path / f"game.png.{suffix}")) is not None
