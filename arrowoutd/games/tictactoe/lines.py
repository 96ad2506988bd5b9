"""Measures a board's lines on the pixels."""

import cv2
import numpy as np

from arrowoutd.games.tictactoe import views
from arrowoutd.games.tictactoe.look import Look, square_on
from arrowoutd.games.tictactoe.views import DISCS
from arrowoutd.vision.picture import Picture

_LEAST_LINE = 0.15
"""The faintest stretch of line, against the others, unless it stands well clear of the grain."""


def has_lines(seen: Look, picture: Picture) -> bool:
    """Whether something divides each cell from the next. The network can imagine a line where none is."""
    view, _ = square_on(picture, seen.mesh)
    pitch, strengths, grain = len(view) // 5, [], []
    for turned in (view, cv2.transpose(view)):
        edges = np.abs(cv2.Sobel(turned, cv2.CV_16S, 0, 1))[pitch : 4 * pitch, pitch : 4 * pitch].max(2)
        grain.append(np.median(edges[::3, ::3]))
        for y in (pitch, 2 * pitch):
            stretches = edges[y - pitch // 4 : y + pitch // 4].max(0).reshape(3, pitch)
            strengths += list(np.median(stretches[:, pitch // 4 : -pitch // 4], 1))
    least = min(_LEAST_LINE * float(np.percentile(strengths, 35)), 12 + 6 * float(max(grain)))
    # A drawn line may stop short of one cell, but so may the lines of a board that is partly out of frame.
    around = views.pairs(1.6 * views.corners_of(seen.mesh) - 0.6 * seen.mesh.mean())
    is_framed = ((around > 0) & (around < (picture.width, picture.height))).all()
    # A disc may lie on a line.
    hidden = seen.is_board > 0.99 and np.isin(seen.likeliest, DISCS).sum() >= 3
    return bool(sorted(strengths)[int(is_framed) + int(hidden)] > least)
