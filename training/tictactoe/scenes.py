"""Whole pictures, for the tests and the benchmark."""

import cmath
import math

import cv2

from arrowoutd.games.tictactoe import views
from arrowoutd.vision.picture import Array
from training.tictactoe import camera, scenery
from training.tictactoe.camera import Frame
from training.tictactoe.sheet import Dice, Sheet

SHEET_PITCH = 96


def photograph(
    sheet: Sheet, dice: Dice, size: tuple[int, int], *, share: float, turn: float = 0, tilt: float = 0
) -> Frame:
    """The sheet somewhere on a cluttered desk; the board's side is `share` of the picture's shorter one."""
    width, height = size
    mesh: Array = camera.posed(turn, tilt, dice.heading(), dice.uniform(7, 14)) * share * min(size) / 3
    mesh += complex(_anywhere(dice, mesh.real, width), _anywhere(dice, mesh.imag, height))
    desk = cv2.resize(scenery.clutter(dice, SHEET_PITCH).pixels, (2 * width, 2 * height))
    frame = camera.expose(sheet, 2 * mesh + (0.5 + 0.5j), (2 * width, 2 * height), desk)
    pixels = camera.develop(sheet, cv2.resize(frame.pixels, size, interpolation=cv2.INTER_AREA))
    return Frame(pixels, (frame.mesh - (0.5 + 0.5j)) / 2)


def slope(mesh: Array) -> float:
    return math.degrees(cmath.phase(views.cell_sides(mesh)[0]))


def _anywhere(dice: Dice, extent: Array, room: int) -> float:
    return dice.uniform(2 - extent.min(), room - 2 - extent.max())
