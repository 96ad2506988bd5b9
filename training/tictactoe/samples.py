"""Labelled inputs for the three networks."""

import cmath
from typing import Any

import cv2
import numpy as np

from arrowoutd.games.tictactoe import views
from arrowoutd.games.tictactoe.views import CENTRED_MESH, CLOSE_UP, FINDER_PITCH, PITCH, SIDE, VIEW_MESH
from arrowoutd.vision.picture import Array
from training.tictactoe import boards, camera, scenery
from training.tictactoe.boards import Layout
from training.tictactoe.sheet import Dice, Sheet

WINDOW = 96
INPUT_STEP = 1 / 32
"""Inputs are kept as bytes, in steps of this size."""
UNKNOWN = -1

_PLACED = [("is_board", bool), ("mesh", np.complex64, (4, 4))]
FINDER_SAMPLE = np.dtype([("pixels", np.int8, (1, WINDOW, WINDOW)), *_PLACED])
READER_SAMPLE = np.dtype([("pixels", np.int8, (4, SIDE, SIDE)), *_PLACED, ("contents", np.int64, (3, 3))])
PIECES_SAMPLE = np.dtype([("pixels", np.uint8, (3 * CLOSE_UP, 3 * CLOSE_UP, 3)), ("contents", np.int64, 9)])


def random_cells(dice: Dice) -> str:
    """Any filling, legal or not: the networks must not learn the rules."""
    empty = dice.choice((0, 0.2, 0.4, 0.6, 0.6, 0.8, 0.9, 1))
    return "".join("." if dice.chance(empty) else dice.choice("XO") for _ in range(9))


def lookalike(dice: Dice) -> Layout:
    """A grid of another size, or with other things in it."""
    filled = dice.choice((0.4, 1, 1))
    others = "".join("?" if index in (0, 4, 7) or dice.chance(filled) else "." for index in range(9))
    if dice.chance(0.3):
        return Layout("".join(dice.sample(others, 9)))
    spans = (range(3),) * 3 + (
        range(4),
        range(-1, 3),
        range(4),
        range(-1, 3),
        range(-2, 3),
        range(5),
        range(-2, 5),
        range(-2, 5),
        range(2),
    )
    while (columns := dice.choice(spans)) == (rows := dice.choice(spans)) == range(3):
        pass
    return Layout(dice.choice((others, "." * 9, random_cells(dice))), columns, rows)


def random_sheet(dice: Dice) -> Sheet:
    pitch = 2 * PITCH
    if dice.chance(0.16):
        return scenery.gridless(dice, pitch)
    if dice.chance(0.27):
        family = dice.choices((boards.disc_board, boards.drawn_board, boards.app_board), (1, 1, 2))[0]
        return family(dice, pitch, lookalike(dice))
    cells = list(random_cells(dice))
    if dice.chance(0.08):
        cells[dice.randrange(9)] = "?"
    family = dice.choices((boards.disc_board, boards.drawn_board, boards.app_board), (6, 4, 3))[0]
    sheet = family(dice, pitch, Layout("".join(cells)))
    if not sheet.is_screen and dice.chance(0.09):
        boards.cover(sheet)
    return sheet


def sheet_samples(seed: int, count: int = 100) -> list[tuple[Any, Any]]:
    """For the finder and the reader. Sheets without a board lie behind the later ones."""
    dice, found = Dice(seed), []
    behind = scenery.gridless(dice, 2 * PITCH)
    for _ in range(count):
        sheet = random_sheet(dice)
        found.append((finder_sample(sheet, behind), reader_sample(sheet)))
        behind = behind if sheet.is_board else sheet
    return found


def _sheet_of_pieces(dice: Dice) -> Sheet:
    """For the close-up network, which sees only boards, and errs most on white ones."""
    if dice.chance(0.4):
        return boards.disc_board(dice, 2 * PITCH, Layout(random_cells(dice)), pale=0.75)
    while not ((sheet := random_sheet(dice)).is_board or dice.chance(0.4)):
        pass
    return sheet


def finder_sample(sheet: Sheet, behind: Sheet) -> tuple[Array, bool, Array]:
    dice = sheet.dice
    octaves = (
        dice.uniform(-0.62, 0.62) if dice.chance(0.88) else dice.choice((-1, 1)) * dice.uniform(1.1, 1.7)
    )
    turn = dice.uniform(-45, 45) if dice.chance(0.65) else dice.gauss(0, 5)
    mesh = camera.posed(turn, abs(dice.gauss(0, 24)) % 55, dice.heading(), dice.uniform(6, 20))
    if sheet.is_screen:
        mesh = CENTRED_MESH.real * dice.choice((1, 1, dice.scale(0.6, 1.65))) + 1j * CENTRED_MESH.imag
    mesh = mesh * FINDER_PITCH * 2**octaves / views.pitch_of(mesh) + dice.point(19, WINDOW - 19)
    double = (2 * WINDOW, 2 * WINDOW)
    backdrop = cv2.resize(behind.pixels, double) if dice.chance(0.7) else None
    frame = camera.expose(sheet, 2 * mesh + (0.5 + 0.5j), double, backdrop)
    pixels = camera.develop(sheet, cv2.resize(frame.pixels, (WINDOW, WINDOW), interpolation=cv2.INTER_AREA))
    mesh = (frame.mesh - (0.5 + 0.5j)) / 2
    shown = views.finder_input(views.grey_of(pixels)) * _seen(sheet, mesh, WINDOW)
    return _as_bytes(shown[None]), sheet.is_board and abs(octaves) < 1, mesh


def reader_sample(sheet: Sheet) -> tuple[Array, bool, Array, Array]:
    dice = sheet.dice
    error = dice.choice((0.25, 0.25, 0.5, 1.2)) * dice.uniform(0.4, 1)
    mesh = _framed(sheet) * cmath.exp(dice.offset(0.11 * error)) + dice.offset(0.2 * error)
    mesh += CENTRED_MESH.conj() * dice.offset(0.07 * error)
    mesh += CENTRED_MESH * (CENTRED_MESH * dice.offset(0.045 * error)).real
    astray = sheet.is_board and dice.chance(0.1)
    if astray:
        shift = dice.choice((1, 1j, -1, -1j, 1 + 1j, -1 - 1j))
        mesh = dice.choice(
            (mesh + shift, mesh + shift, mesh * 0.4, mesh * 2.2, mesh * (0.7 + 0.7j), mesh / 2 + shift)
        )
    elif sheet.is_board and sheet.is_screen and dice.chance(0.08):  # the gap between two columns is no column
        astray, mesh = True, dice.uniform(1.7, 2) * (mesh.real + dice.choice((-0.5, 0.5))) + 1j * mesh.imag
    # Small boards reach the reader enlarged.
    side = SIDE if dice.chance(0.65) else dice.randint(55, SIDE)
    frame = camera.expose(sheet, (mesh + 2.5 + 2.5j) * 2 * side / 5 - (0.5 + 0.5j), (2 * side, 2 * side))
    pixels = camera.develop(sheet, cv2.resize(frame.pixels, (side, side), interpolation=cv2.INTER_AREA))
    mesh = (frame.mesh + (0.5 + 0.5j)) * SIDE / (2 * side) - (0.5 + 0.5j)
    shown = views.reader_input(cv2.resize(pixels, (SIDE, SIDE)), _seen(sheet, mesh, SIDE))
    placed = np.abs(views.cell_centres(mesh - VIEW_MESH)).ravel() < 0.42 * PITCH
    contents = [
        UNKNOWN if c is None or not near else c for c, near in zip(sheet.contents, placed, strict=True)
    ]
    return _as_bytes(shown), sheet.is_board and not astray, mesh, np.reshape(contents, (3, 3))


def _framed(sheet: Sheet) -> Array:
    """Where the sheet's first nine cells lie in the view. A grid of another size may be squeezed to fit."""
    size, dice = sheet.opposite - sheet.corner, sheet.dice
    if size == 3 + 3j or max(size.real, size.imag) > 5 or dice.chance(0.4):
        return CENTRED_MESH
    shares = views.UNIT_MESH - sheet.corner
    fitted = 3 * (shares.real / size.real + 1j * shares.imag / size.imag) - (1.5 + 1.5j)
    return np.asarray(fitted + (CENTRED_MESH - fitted) * dice.choice((0, dice.uniform(0, 0.7))))


def pieces_sample(seed: int) -> tuple[Array, list[int]]:
    """From a frame of any sharpness, by a mesh that is as far out as the reader's can be."""
    dice = Dice(seed)
    sheet = _sheet_of_pieces(dice)
    side = round(4.4 * dice.choice((48, dice.uniform(24, 48), dice.scale(13, 48))))
    turn = 1 if sheet.is_screen else cmath.rect(1, dice.gauss(0, 0.12))
    mesh = (CENTRED_MESH * turn / 4.4 + 0.5 + 0.5j) * side
    frame = camera.expose(sheet, mesh, (side, side))
    error = dice.choice((0.015, 0.03, 0.07)) * views.pitch_of(mesh)
    slips = dice.offset(error) + np.reshape([dice.offset(error) for _ in range(16)], (4, 4))
    cells = views.close_ups(camera.develop(sheet, frame.pixels), frame.mesh + slips)
    return cells, [UNKNOWN if content is None else content for content in sheet.contents]


def _seen(sheet: Sheet, mesh: Array, side: int) -> Array:
    """Where the picture is: its edges often pass close to the board."""
    dice, seen = sheet.dice, np.ones((side, side), np.uint8)
    if dice.chance(0.5 if sheet.is_screen else 0.25):
        centre, steps = mesh.mean(), views.cell_sides(mesh)
        for step in dice.choice((steps[:1], steps[1:], steps)):
            for way in (step, -step) if dice.chance(0.7) else (dice.choice((step, -step)),):
                # A grid that goes on must be seen to.
                gap = (
                    dice.choice((dice.uniform(-0.08, 0.15), dice.random()))
                    if sheet.is_board or not any(content is not None for content in sheet.contents)
                    else dice.uniform(0.6, 1.1)
                )
                lean = 1 if sheet.is_screen else cmath.rect(1, dice.gauss(0, 0.05))
                beyond = centre + way * lean * (1.5 + gap + np.array([-20j, 20j, 20 + 20j, 20 - 20j]))
                cv2.fillConvexPoly(seen, views.pairs(beyond).round().astype(np.int32), 0)
    return seen


def _as_bytes(shown: Array) -> Array:
    return np.clip(np.rint(shown / INPUT_STEP), -127, 127).astype(np.int8)
