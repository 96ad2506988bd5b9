"""Turns a flat sheet into a frame: pose, light, lens, sensor and JPEG."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from arrowoutd.games.tictactoe.views import CENTRED_MESH, homography, pairs, pitch_of, project, zoom
from arrowoutd.vision.picture import Array, Image
from training.tictactoe.sheet import Dice, Sheet


@dataclass(frozen=True)
class Frame:
    pixels: Image
    mesh: Array


def posed(turn: float, tilt: float, towards: complex, distance: float = 9) -> Array:
    """The mesh about its centre, in cells, turned clockwise and seen `tilt` degrees off the vertical."""
    flat = CENTRED_MESH * cmath.rect(1, math.radians(turn)) / towards
    slope = math.radians(tilt)
    depth = 1 + flat.real * math.sin(slope) / distance
    seen: Array = towards * (flat.real * math.cos(slope) + 1j * flat.imag) / depth
    return seen


def expose(sheet: Sheet, mesh: Array, size: tuple[int, int], behind: Image | None = None) -> Frame:
    """The sheet, warped so that its board lies as near `mesh` as it can."""
    source = sheet.to_pixels(sheet.mesh)
    matrix = homography(source, mesh)
    pixels, shrink = sheet.pixels, np.eye(3)
    while pitch_of(source) / shrink[0, 0] > 1.45 * pitch_of(mesh):
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        shrink = shrink @ zoom(2)
    border = cv2.BORDER_REPLICATE if behind is None else cv2.BORDER_TRANSPARENT
    warped = cv2.warpPerspective(pixels, matrix @ shrink, size, behind, borderMode=border)
    return Frame(warped, project(matrix, source))


def light(dice: Dice, pixels: Image) -> Image:
    """Uneven, tinted light, with a shadow or a glare now and then."""
    height, width = pixels.shape[:2]
    gain = np.exp(dice.cloud(32, 32, dice.choice((12, 32))) * dice.uniform(0.02, 0.2))
    if dice.chance(0.3):
        shadow = np.ones((32, 32), np.float32)
        corners = np.array([dice.point(-16, 48) for _ in range(4)])
        cv2.fillPoly(shadow, [pairs(corners).astype(np.int32)], dice.uniform(0.5, 0.9))
        gain *= cv2.GaussianBlur(shadow, (0, 0), dice.scale(0.5, 2))
    exposure = dice.scale(0.15, 0.6) if dice.chance(0.15) else dice.uniform(0.65, 1.1)
    tinted = cv2.merge([cv2.convertScaleAbs(gain, alpha=128 * dice.scale(0.88, 1.12)) for _ in range(3)])
    lit = cv2.multiply(pixels, cv2.resize(tinted, (width, height)), scale=exposure / 128)
    if dice.chance(0.25):
        glare = np.zeros((32, 32, 3), np.uint8)
        spot, level = (dice.randrange(32), dice.randrange(32)), exposure * dice.uniform(20, 90)
        cv2.ellipse(
            glare,
            spot,
            (dice.randint(2, 10), dice.randint(2, 6)),
            dice.uniform(0, 180),
            0,
            360,
            (level,) * 3,
            -1,
        )
        lit = cv2.add(lit, cv2.resize(cv2.GaussianBlur(glare, (0, 0), 2), (width, height)))
    return lit


def record(dice: Dice, pixels: Image, noisy: bool) -> Image:
    """Blur or sharpening, sensor noise and compression."""
    if dice.chance(0.5):
        soft = cv2.GaussianBlur(pixels, (5, 5), dice.uniform(0.4, 1))
        pixels = soft if dice.chance(0.7) else cv2.addWeighted(pixels, 1.8, soft, -0.8, 0)
    if noisy:
        height, width = pixels.shape[:2]
        spread = dice.scale(0.5, 6) * (0.25 + cv2.mean(pixels)[1] / 200)
        grain = cv2.convertScaleAbs(dice.cloud(height, 3 * width, 1), alpha=spread, beta=128)
        pixels = cv2.addWeighted(pixels, 1, grain.reshape(pixels.shape), 1, -128)
    if dice.chance(0.4):
        jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(55, 95)])[1]
        pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return pixels


def develop(sheet: Sheet, pixels: Image) -> Image:
    if sheet.is_screen:
        return record(sheet.dice, pixels, noisy=False)
    return record(sheet.dice, light(sheet.dice, pixels), noisy=True)
