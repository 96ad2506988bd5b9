"""Second opinions on the cells, from views that are retouched where the network is known to be weak."""

from collections.abc import Callable

import cv2
import numpy as np

from arrowoutd.games.tictactoe.views import Content, cell_middles
from arrowoutd.vision.picture import Array, Image

_SETTLED = 0.98
_CONCEIVABLE = 0.15
_STROKES = [Content.CROSS, Content.RING]
_DISCS = [Content.DARK_DISC, Content.LIGHT_DISC]
_CREASE = 23
"""Pixels, half a cell: a median so wide removes creases and streaks of glare, but no disc."""


Opinion = tuple[float, Array]
"""How likely this is a board, and 9 cells x the probability of each `Content`."""


def reconsider(first: Opinion, view: Image, ask: Callable[[Image], Opinion]) -> Opinion:
    is_board, contents = first
    if contents[:, _STROKES].sum(1).max() < 0.4 and contents.max(1).min() < _SETTLED:
        ironed_is_board, ironed = ask(cv2.min(view, cv2.medianBlur(view, _CREASE)))
        if ironed_is_board > 0.9:  # light lines are ironed out too, and light marks with them
            is_board, contents = max(is_board, ironed_is_board), _surer(contents, ironed)
    if np.isin(contents.argmax(1), _DISCS).any():
        return is_board, contents
    # A mark as bright as its ground, such as gold on violet, can pass for an empty cell with full confidence.
    hidden = _hue_only(view)
    if not hidden.any() and contents.max(1).min() > _SETTLED:
        return is_board, contents
    _, inked = ask(_as_ink(view))
    overlooked = hidden & (contents.argmax(1) == Content.EMPTY) & (inked.argmax(1) != Content.EMPTY)
    return is_board, np.where(overlooked[:, None], inked, _surer(contents, inked, marks_only=True))


def _surer(first: Array, second: Array, *, marks_only: bool = False) -> Array:
    """For each cell the more confident opinion, unless the first all but rules the second out."""
    adopted = (second.max(1) > first.max(1)) & (first[range(9), second.argmax(1)] > _CONCEIVABLE)
    if marks_only:
        adopted &= np.isin(second.argmax(1), _STROKES)
    return np.where(adopted[:, None], second, first)


def _hue_only(view: Image) -> Array:
    """The cells whose middles vary much in colour but little in brightness."""
    middles = cell_middles(view, 0.6).astype(np.float32)
    colour, brightness = middles.std(1).max(1), middles.mean(2).std(1)
    return np.asarray((colour > 8) & (colour > 2 * brightness))


def _as_ink(view: Image) -> Image:
    """Dark on white wherever the colour differs from the ground around it."""
    ground = cv2.medianBlur(cv2.resize(view, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), 15)
    blue, green, red = cv2.split(cv2.absdiff(view, cv2.resize(ground, view.shape[:2])))
    return cv2.cvtColor(255 - cv2.max(cv2.max(blue, green), red), cv2.COLOR_GRAY2BGR)
