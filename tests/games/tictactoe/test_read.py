from contextlib import suppress
from functools import partial

import cv2
import numpy as np
import pytest

from arrowoutd.games.protocol import NotThisGame
from arrowoutd.games.tictactoe import views
from arrowoutd.games.tictactoe.doubts import first_doubt
from arrowoutd.games.tictactoe.look import Look
from arrowoutd.games.tictactoe.read import glance, read
from arrowoutd.games.tictactoe.settings import Settings
from arrowoutd.result import Refusal
from arrowoutd.vision.picture import Picture
from tests.benchmarks.tictactoe_reader import FAMILIES, render, truths
from tests.games.tictactoe.frames import frame_of, sheet_of
from training.tictactoe import boards, samples, scenery, scenes
from training.tictactoe.sheet import CIRCLE, Dice

ROWS = ("XO.", ".X.", "O..")


def board_in(pixels):
    return read(Picture(pixels), Settings()).board


def refusal_of(pixels):
    with pytest.raises(Refusal) as raised:
        board_in(pixels)
    assert raised.value.debug().ndim == 3
    return raised.value.failure


@pytest.mark.parametrize("turn", [-43, -20, 0, 7, 30, 43])
@pytest.mark.parametrize("size", [(320, 240), (720, 1280)])
def test_a_turned_board_gives_its_cells_angle_and_places(turn, size):
    frame = frame_of(sheet_of("/".join(ROWS)), size, turn=turn)
    board, pitch = board_in(frame.pixels), views.pitch_of(frame.mesh)
    assert board.rows == ROWS
    assert board.angle == pytest.approx(turn, abs=1)
    centres = views.pairs(views.cell_centres(frame.mesh))
    # A disc has an eighth of a cell to spare on each side.
    assert np.array(board.cell_centres) == pytest.approx(centres, abs=pitch / 10)
    assert board.centre == pytest.approx(centres[4], abs=pitch / 10)
    assert np.array(board.corners) == pytest.approx(views.pairs(views.corners_of(frame.mesh)), abs=pitch / 6)


def test_a_board_turned_past_45_degrees_is_read_the_nearer_way_up():
    board = board_in(frame_of(sheet_of("XO./.../..."), turn=60).pixels)
    assert board.rows == ("..X", "..O", "...")
    assert board.angle == pytest.approx(-30, abs=1)


@pytest.mark.parametrize(
    ("family", "least"), [(boards.disc_board, 38), (boards.drawn_board, 30), (boards.app_board, 34)]
)
def test_random_boards_are_read_or_refused_but_never_misread(family, least):
    right = 0
    for seed in range(100, 140):
        dice = Dice(seed)
        cells = samples.random_cells(dice)
        sheet = sheet_of(cells, family, seed)
        pose = {} if sheet.is_screen else {"turn": dice.uniform(-35, 35), "tilt": dice.uniform(0, 30)}
        try:
            board = board_in(frame_of(sheet, (480, 360), dice.uniform(0.25, 0.55), **pose).pixels)
        except NotThisGame, Refusal:
            continue
        assert board.position == cells, seed
        right += 1
    assert right >= least


@pytest.mark.parametrize("seed", [30048, 30093, 30247, 30370])
def test_discs_that_touch_the_lines_do_not_bend_the_angle(seed):
    frame, cells, _ = render("discs", seed)
    assert board_in(frame.pixels).angle == pytest.approx(truths(frame, cells)[0][1], abs=0.7)


def test_a_grey_disc_as_bright_as_its_cell_is_seen():
    frame, cells, _ = render("discs", 30304)
    assert board_in(frame.pixels).rows == truths(frame, cells)[0][0]


@pytest.mark.parametrize("seed", [111475, 122377, 123911], ids=["no dark discs", "grainy", "one corner"])
def test_a_burnt_out_cell_that_hides_a_white_disc_is_not_taken_for_empty(seed):
    assert refusal_of(render("discs", seed)[0].pixels).code == "unclear_disc"


@pytest.mark.parametrize("seed", [600015, 600426, 600738, 600828])
def test_a_board_that_is_burnt_out_only_in_part_is_read(seed):
    frame, cells, _ = render("discs", seed)
    assert board_in(frame.pixels).rows == truths(frame, cells)[0][0]


def test_a_faint_disc_on_a_grey_cell_is_not_taken_for_empty():
    assert refusal_of(render("discs", 402196)[0].pixels).code == "unclear_disc"


@pytest.mark.parametrize("seed", [510475, 506406], ids=["hidden in grain", "crease like a disc"])
def test_an_overexposed_white_board_is_refused(seed, monkeypatch):
    monkeypatch.setitem(FAMILIES, "discs", partial(FAMILIES["discs"], pale=1))
    assert refusal_of(render("discs", seed)[0].pixels).code == "unclear_disc"


def test_a_glint_is_not_taken_for_the_one_white_disc():
    assert refusal_of(render("discs", 300815)[0].pixels).code == "unclear_disc"


@pytest.mark.parametrize("seed", [120665, 121740, 121434], ids=["first mark", "pale pen", "crease"])
def test_a_doubtful_cell_of_a_drawn_board_is_refused(seed):
    assert refusal_of(render("drawn", seed)[0].pixels).code == "unclear_cell"


def test_the_angle_of_faint_grainy_lines_is_within_a_degree():
    frame, cells, _ = render("discs", 121813)
    assert board_in(frame.pixels).angle == pytest.approx(truths(frame, cells)[0][1], abs=1)


@pytest.mark.parametrize("seed", [110173, 110677])
def test_discs_that_hide_a_stretch_of_line_leave_it_a_board(seed):
    frame, cells, _ = render("discs", seed)
    dimmed = cv2.convertScaleAbs(frame.pixels, alpha=0.9)  # one of them is burnt out
    assert board_in(dimmed).rows in [rows for rows, _ in truths(frame, cells)]


def test_crossed_creases_among_discs_are_no_cross():
    frame, cells, _ = render("discs", 30498)
    with suppress(Refusal):
        assert board_in(frame.pixels).rows == truths(frame, cells)[0][0]


@pytest.mark.parametrize("gap", [30, 60, 75, 90])
@pytest.mark.parametrize("turned", [False, True])
def test_the_gap_between_tiles_is_no_empty_line(gap, turned):
    page, rows = np.full((600, 800, 3), 20, np.uint8), ("XOO", "OOX", "XXO")
    for row, column in np.ndindex(3, 3):
        x, y = 150 + (100 + gap) * column, 130 + 108 * row
        cv2.rectangle(page, (x, y), (x + 100, y + 100), (45, 45, 45), -1)
        cv2.putText(page, rows[row][column], (x + 35, y + 66), (230, 160, 70), cv2.FontFace("sans"), 44)
    with suppress(Refusal, NotThisGame):
        read_rows = board_in(cv2.transpose(page) if turned else page).rows
        assert read_rows == (tuple(map("".join, zip(*rows, strict=True))) if turned else rows)


def printed_grid(columns, rows, labels, pitch=60):
    page = np.full((720, 640, 3), 250, np.uint8)
    for index in range(columns * rows):
        x, y = 40 + pitch * (index % columns), 40 + pitch * (index // columns)
        cv2.rectangle(page, (x, y), (x + pitch, y + pitch), (60, 60, 60), 2)
        at = (x + pitch // 4, y + 3 * pitch // 4)
        cv2.putText(page, labels[index % len(labels)], at, (0, 0, 0), cv2.FontFace("sans"), pitch // 2)
    return page


@pytest.mark.parametrize(
    "page",
    [
        pytest.param((3, 4, "123456789*0#", 140), id="keypad"),
        pytest.param((3, 3, "123456789", 140), id="nine keys"),
        pytest.param((7, 5, [str(day) for day in range(1, 32)], 80), id="calendar"),
        pytest.param((9, 9, "5  3 7    1 9"), id="sudoku"),
        pytest.param((9, 9, " "), id="empty sudoku"),
        pytest.param((4, 4, "XO X ", 120), id="four by four"),
        pytest.param((3, 3, " ", 25), id="grid icon"),
    ],
)
def test_other_grids_are_left_alone(page):
    with pytest.raises(NotThisGame):
        board_in(printed_grid(*page))


def test_pictures_without_a_grid_are_left_alone_and_mostly_at_a_glance():
    pictures = [Picture(scenery.gridless(Dice(seed), 64).pixels) for seed in range(60)]
    for picture in pictures:
        with pytest.raises(NotThisGame):
            read(picture, Settings())
    assert sum(glance(picture) > 0 for picture in pictures) <= 20


@pytest.mark.parametrize("shape", [(24, 24), (24, 768), (768, 24), (3000, 100)])
def test_odd_shapes_hold_no_board(shape):
    with pytest.raises(NotThisGame):
        board_in(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8))


@pytest.mark.parametrize("seed", [1, 2])
def test_a_fingertip_is_not_taken_for_a_disc(seed):
    sheet = sheet_of("/".join(ROWS), seed=seed)
    sheet.line([2.5 + 2.5j, 5 + 4j], (120, 150, 210), 0.8)
    failure = refusal_of(frame_of(sheet).pixels)
    assert failure.code == "cell_covered"
    assert "cell 9" in failure.message.lower()


def test_coloured_counters_are_not_guessed_to_be_black_or_white():
    sheet = sheet_of(".../.../...")
    sheet.fill(0.5 + 0.5j + 0.34 * CIRCLE, (20, 20, 190))
    sheet.fill(1.5 + 1.5j + 0.34 * CIRCLE, (190, 40, 10))
    assert refusal_of(frame_of(sheet).pixels).code in ("unclear_disc", "unclear_cell", "cell_covered")


def test_a_board_with_half_a_column_out_of_the_picture_is_not_answered():
    frame = frame_of(sheet_of("/".join(ROWS)))
    edge = round(views.cell_centres(frame.mesh)[1, 2].real)
    with pytest.raises((Refusal, NotThisGame)):
        board_in(frame.pixels[:, :edge].copy())


@pytest.mark.parametrize("seed", range(8))
def test_no_third_column_is_imagined_when_the_first_is_out_of_the_picture(seed):
    frame = frame_of(sheet_of("XXO/OOX/X.O", boards.drawn_board, seed), share=0.5)
    with pytest.raises((Refusal, NotThisGame)):
        board_in(frame.pixels[:, round(frame.mesh[:, 1].real.min()) - 5 :].copy())


@pytest.mark.parametrize(("left", "code"), [(0, "board_cut_off"), (100, None)])
def test_blank_paper_opposite_the_picture_s_edge_is_no_column(left, code):
    mesh = left + np.array([0, 150, 270, 360]) + 1j * np.arange(100, 600, 150)[:, None]
    seen = Look(mesh, 1, np.array([1, 1, 0, 2, 2, 0, 0, 2, 0]), "XX.OO..O.", np.ones(9), np.zeros(9))
    doubt = first_doubt(seen, Picture(np.full((700, 600, 3), 200, np.uint8)), Settings())
    assert (doubt and doubt.code) == code


def test_two_boards_alike_in_size_are_refused():
    pair = [sheet_of(rows).pixels for rows in ("X../.O./...", "XO./.X./...")]
    assert refusal_of(np.hstack(pair)).code == "several_boards"


def test_the_confidence_asked_for_is_a_setting():
    picture = Picture(frame_of(sheet_of("/".join(ROWS))).pixels)
    with pytest.raises(Refusal, match=r"at least 1\.0"):
        read(picture, Settings(min_confidence=1))


def test_the_angle_under_perspective_is_that_of_the_inner_row_lines():
    frame = frame_of(sheet_of("/".join(ROWS)), turn=15, tilt=40)
    assert board_in(frame.pixels).angle == pytest.approx(scenes.slope(frame.mesh), abs=1)
