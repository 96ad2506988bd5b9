"""The board's turn, measured on the pixels: on ruled lines that is finer than the network's mesh."""

import cmath
import math

import cv2
import numpy as np

from arrowoutd.games.tictactoe import views
from arrowoutd.games.tictactoe.look import square_on
from arrowoutd.games.tictactoe.views import PITCH, VIEW_MESH
from arrowoutd.vision.picture import Array, Picture

_SLOPES = np.linspace(-0.06, 0.06, 41)
_ALONG = np.linspace(-1.4, 1.4, 45) * 2 * PITCH
_ACROSS = np.arange(-12, 13)
_MOST_UNEVEN = 0.7
"""A line whose strength varies by more than this share of itself is drawn by hand, and not straight."""


def row_angle(picture: Picture, mesh: Array) -> float:
    """The mean slope of the two inner row lines, in degrees."""
    view, to_picture = square_on(picture, mesh)
    # Smoothed along the rows, or grain would make a faint line look uneven.
    grey = cv2.GaussianBlur(views.grey_of(view).astype(np.float32), (0, 0), 5, sigmaY=1)
    ridges = cv2.Sobel(grey, cv2.CV_32F, 0, 2, ksize=5)
    ruled = []
    for middle in VIEW_MESH[1:3].mean(1):
        if (slope := _ruled_slope(ridges, 2 * middle + (0.5 + 0.5j))) is not None:
            left, right = views.project(to_picture, middle + PITCH * (1 + 1j * slope) * np.array([-1, 1]))
            ruled.append(cmath.phase(right - left))
    return math.degrees(sum(ruled) / 2 if len(ruled) == 2 else cmath.phase(views.cell_sides(mesh)[0]))


def _ruled_slope(ridges: Array, middle: complex) -> float | None:
    points = middle + _ALONG * (1 + 1j * _SLOPES[:, None, None]) + 1j * _ACROSS[:, None]
    places = views.pairs(points).astype(np.float32).reshape(-1, len(_ALONG), 2)
    along = cv2.remap(ridges, places, None, cv2.INTER_LINEAR).reshape(points.shape)
    strength, unevenness = np.abs(along.mean(2)), along.std(2)
    # A line is as strong all along, unlike a row of discs' edges.
    steady = np.maximum(strength - unevenness / 2, 0)
    best = (steady**2).sum(1).argmax()
    crest = (best, steady[best].argmax())
    return float(_SLOPES[best]) if unevenness[crest] < _MOST_UNEVEN * strength[crest] else None
