"""Reasons not to trust the reading of what is surely a board."""

from typing import NamedTuple

import numpy as np

from arrowoutd.games.tictactoe import views
from arrowoutd.games.tictactoe.look import Look, square_on
from arrowoutd.games.tictactoe.settings import Settings
from arrowoutd.games.tictactoe.views import Content
from arrowoutd.vision.picture import Picture

SURELY_BOARD = 0.9
_LEAST_PITCH = 10
_LEAST_MARGIN = 0.25
"""Cells between the picture's edge and each cell's centre."""
_MOST_SATURATION = 0.55
_DIM = 140
"""Below this level a tint counts for less: black is never quite neutral."""


class Doubt(NamedTuple):
    code: str
    message: str
    advice: str


def first_doubt(seen: Look, picture: Picture, settings: Settings) -> Doubt | None:
    return _framing(seen, picture) or _confidence(seen, settings) or _discs(seen, picture)


def _framing(seen: Look, picture: Picture) -> Doubt | None:
    pitch, centres = views.pitch_of(seen.mesh), views.cell_centres(seen.mesh).ravel()
    x, y = centres.real, centres.imag
    margins = np.min([x, y, picture.width - x, picture.height - y], 0) / pitch
    if margins.min() < _LEAST_MARGIN:
        return Doubt(
            "board_cut_off",
            f"Cell {margins.argmin() + 1} runs off the picture: its centre is {margins.min():.2f} cells "
            f"from the edge (at least {_LEAST_MARGIN}).",
            "Show all nine cells.",
        )
    if pitch < _LEAST_PITCH:
        return Doubt(
            "board_too_small",
            f"A cell is {pitch:.1f} pixels wide (at least {_LEAST_PITCH}).",
            "Move the camera closer, or send a larger picture.",
        )
    return None


def _confidence(seen: Look, settings: Settings) -> Doubt | None:
    if (index := seen.position.find("?")) >= 0:
        return Doubt(
            "cell_covered",
            f"Cell {index + 1} is covered or holds no X or O (confidence {seen.confidence[index]:.2f}).",
            "Take hands and other things off the board.",
        )
    if seen.is_board < SURELY_BOARD:
        return Doubt(
            "unclear_grid",
            f"The grid is a 3x3 board with confidence {seen.is_board:.3f} (at least {SURELY_BOARD}).",
            "Show the whole board from above, with some room around it.",
        )
    if seen.confidence.min() < settings.min_confidence:
        return Doubt(
            "unclear_cell",
            f"Cell {seen.confidence.argmin() + 1} is read with confidence {seen.confidence.min():.3f} "
            f"(at least {settings.min_confidence}).",
            "Put each piece well inside its cell, and light the board evenly.",
        )
    return None


def _discs(seen: Look, picture: Picture) -> Doubt | None:
    """The network sees colours only against the board's own, so a disc's real colour is measured here."""
    dark, light = seen.likeliest == Content.DARK_DISC, seen.likeliest == Content.LIGHT_DISC
    if Content.CROSS in seen.likeliest or not (dark | light).any():
        return None
    view, _ = square_on(picture, seen.mesh)
    pitch = len(view) // 5
    middle = slice(pitch * 3 // 10, pitch * 7 // 10)
    cells = view.reshape(5, pitch, 5, pitch, 3)[1:4, middle, 1:4, middle]
    colours = np.median(cells, (1, 3)).reshape(9, 3)
    saturation = (dark | light) * np.ptp(colours, axis=1) / np.maximum(colours.max(1), _DIM)
    advice = "Use black and white discs, and keep glare off the board."
    if saturation.max() > _MOST_SATURATION:
        message = (
            f"The disc in cell {saturation.argmax() + 1} is neither black nor white: its saturation is "
            f"{saturation.max():.2f} (at most {_MOST_SATURATION})."
        )
        return Doubt("unclear_disc", message, advice)
    levels = colours.mean(1)
    palest, dimmest = levels[dark].max(initial=0), levels[light].min(initial=256)
    if palest >= dimmest:
        message = f"A dark disc (level {palest:.0f}) is no darker than a light one ({dimmest:.0f})."
        return Doubt("unclear_disc", message, advice)
    return None
