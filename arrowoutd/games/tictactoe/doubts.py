"""Reasons not to trust the reading of what is surely a board."""

import cmath
from typing import NamedTuple

import cv2
import numpy as np

from arrowoutd.games.tictactoe import views
from arrowoutd.games.tictactoe.look import Look, square_on
from arrowoutd.games.tictactoe.settings import Settings
from arrowoutd.games.tictactoe.views import DISCS, STROKES, Content
from arrowoutd.vision.picture import Array, Image, Picture

SURELY_BOARD = 0.95
_LEAST_PITCH = 10
_LEAST_MARGIN = 0.25
"""Cells between the picture's edge and each cell's centre."""
_GREY = 0.15
"""On a cell with less saturation, a white disc hardly shows."""
_MURKY, _CLIPPED, _BEYOND_DOUBT = 60, 245, 0.985
_SURE_ON_GREY = 0.95
_WHITE, _MOST_WHITE = 251, 0.8
"""Grain and compression leave a burnt-out area a little short of 255."""
_PLAIN_RIM = 225
"""Where one white disc has nothing darker than this, the next may not show at all."""
_LEVEL = 0.01
"""Radians. A screenshot's rows slope less, and its cells may well be pure white."""
_SURE_AMONG_DISCS, _SURE_AMONG_MARKS = 0.998, 0.993
_DOUBT_WITHOUT_DISCS = 0.4
"""The share of the doubt that `min_confidence` allows. Faint pens and creases mislead more than discs."""
_CONCEIVABLE = 1e-4
_LONGEST_DISC = 1.4
_MOST_BEND = 0.045
_MOST_SATURATION = 0.55
_DIM = 140
"""Below this level a tint counts for less: black is never quite neutral."""


class Doubt(NamedTuple):
    code: str
    message: str
    advice: str


def first_doubt(seen: Look, picture: Picture, settings: Settings) -> Doubt | None:
    doubt = _framing(seen, picture) or _confidence(seen, settings) or _faint_marks(seen)
    return doubt or _shifted(seen, picture) or _bend(seen) or _discs(seen, picture)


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
    least = settings.min_confidence
    if not np.isin(seen.likeliest, DISCS).any():
        least = 1 - _DOUBT_WITHOUT_DISCS * (1 - least)
    if seen.confidence.min() < least:
        return Doubt(
            "unclear_cell",
            f"Cell {seen.confidence.argmin() + 1} is read with confidence {seen.confidence.min():.3f} "
            f"(at least {round(least, 4)}).",
            "Put each piece well inside its cell, and light the board evenly.",
        )
    return None


def _faint_marks(seen: Look) -> Doubt | None:
    """One player's pen may be much fainter than the other's, so an empty cell must be sure."""
    sureness = np.where(seen.likeliest == Content.EMPTY, seen.confidence, 1)
    if np.isin(seen.likeliest, STROKES).any() and sureness.min() < _SURE_AMONG_MARKS:
        message = (
            f"Cell {sureness.argmin() + 1} may hold a faint mark: it is empty with confidence "
            f"{sureness.min():.3f} (at least {_SURE_AMONG_MARKS})."
        )
        return Doubt("unclear_cell", message, "Draw the marks more boldly, and light the board evenly.")
    return None


def _bend_of(mesh: Array) -> float:
    flat = views.project(views.homography(mesh, views.UNIT_MESH), mesh)
    return float(np.abs(flat - views.UNIT_MESH).mean())


def _shifted(seen: Look, picture: Picture) -> Doubt | None:
    """With one line of a drawn board out of the picture, the blank paper opposite can pass for the third."""
    if not seen.has_pieces or _bend_of(seen.mesh) < _MOST_BEND / 2:
        return None
    x, y = seen.mesh.real, seen.mesh.imag
    margins = np.min([x, y, picture.width - x, picture.height - y], 0) / views.pitch_of(seen.mesh)
    empty = seen.likeliest.reshape(3, 3) == Content.EMPTY
    for turns in range(4):
        if np.rot90(empty, turns)[-1].all() and np.rot90(margins, turns)[0, 1:3].mean() < _LEAST_MARGIN:
            message = "The board meets the picture's edge, and the empty cells opposite may be no cells."
            return Doubt("board_cut_off", message, "Show all nine cells, with some room around them.")
    return None


def _bend(seen: Look) -> Doubt | None:
    """A disc board is ruled straight; a mesh that has slipped onto the spare discs is not."""
    advice = "Show the whole board from above, with some room around it."
    bend = _bend_of(seen.mesh)
    if bend > _MOST_BEND and Content.CROSS not in seen.likeliest and Content.DARK_DISC in seen.likeliest:
        message = f"The disc board's grid is {bend:.3f} cells out of true (at most {_MOST_BEND})."
        return Doubt("unclear_grid", message, advice)
    return None


def _discs(seen: Look, picture: Picture) -> Doubt | None:
    """The network sees colours only against the board's own, so a disc's real colour is measured here."""
    dark, light = seen.likeliest == Content.DARK_DISC, seen.likeliest == Content.LIGHT_DISC
    if (crosses := seen.likeliest == Content.CROSS).any():
        if (dark | light).any() and (sureness := seen.confidence[crosses].min()) < _SURE_AMONG_DISCS:
            message = (
                f"A scratch may have passed for a cross among the discs: its confidence is {sureness:.3f} "
                f"(at least {_SURE_AMONG_DISCS})."
            )
            return Doubt("unclear_cell", message, "Wipe the board clean.")
        return None
    if light.sum() == 1 and (sureness := seen.confidence[light].min()) < _SURE_AMONG_DISCS:
        message = (
            f"A glint may have passed for the one white disc, in cell {light.argmax() + 1}: its confidence "
            f"is {sureness:.3f} (at least {_SURE_AMONG_DISCS})."
        )
        return Doubt("unclear_disc", message, "Keep glare off the board.")
    view, _ = square_on(picture, seen.mesh)
    colours = np.median(views.cell_middles(view, 0.4), 1)
    for index in map(int, np.flatnonzero((dark | light) & (seen.foreign > _CONCEIVABLE))):
        if (length := _length(view, index, colours[index])) > _LONGEST_DISC:
            message = f"The thing on cell {index + 1} is {length:.1f} cells long (at most {_LONGEST_DISC})."
            return Doubt("cell_covered", message, "Take hands and other things off the board.")
    saturation = (dark | light) * np.ptp(colours, axis=1) / np.maximum(colours.max(1), _DIM)
    advice = "Use black and white discs, and keep glare off the board."
    if saturation.max() > _MOST_SATURATION:
        message = (
            f"The disc in cell {saturation.argmax() + 1} is neither black nor white: its saturation is "
            f"{saturation.max():.2f} (at most {_MOST_SATURATION})."
        )
        return Doubt("unclear_disc", message, advice)
    levels = colours.mean(1)
    grey = np.ptp(colours, axis=1) < _GREY * colours.max(1)
    badly_lit = (levels < _MURKY) | (levels > _CLIPPED)
    least = np.where(badly_lit, _BEYOND_DOUBT, _SURE_ON_GREY)
    unsure = (light | (seen.likeliest == Content.EMPTY)) & grey & (seen.confidence < least)
    if unsure.any():
        message = (
            f"A white disc would hardly show on cell {unsure.argmax() + 1}: it is read with confidence "
            f"{seen.confidence[unsure.argmax()]:.3f} (at least {least[unsure.argmax()]})."
        )
        return Doubt("unclear_disc", message, "Use a coloured board, or change the exposure.")
    if doubt := _burnt_out(seen, view):
        return doubt
    if dark.any() and light.any() and (rings := seen.likeliest == Content.RING).any():
        message = f"Cell {rings.argmax() + 1} seems to hold a drawn ring, but the other pieces are discs."
        return Doubt("unclear_disc", message, "Wipe the board clean.")
    palest, dimmest = levels[dark].max(initial=0), levels[light].min(initial=256)
    if palest >= dimmest:
        message = f"A dark disc (level {palest:.0f}) is no darker than a light one ({dimmest:.0f})."
        return Doubt("unclear_disc", message, advice)
    return None


def _burnt_out(seen: Look, view: Image) -> Doubt | None:
    """A disc's shadow shows even on pure white, unless the picture is overexposed by far."""
    empty, middles = seen.likeliest == Content.EMPTY, views.cell_middles(cv2.blur(view, (5, 5)), 0.7)
    white = (middles.mean(2) >= _WHITE).mean(1)
    burnt_out = empty & (white > _MOST_WHITE)
    is_turned = abs(cmath.phase(views.cell_sides(seen.mesh)[0])) > _LEVEL
    is_of_discs = Content.DARK_DISC in seen.likeliest or (is_turned and Content.RING not in seen.likeliest)
    if not (burnt_out.any() and is_of_discs):
        return None
    # Light changes little across a board, so a cell that keeps some tone bounds the overexposure.
    keeps_a_tone = np.median(middles.min(2), 1)[empty].min() < _CLIPPED
    rims = np.percentile(views.cell_middles(cv2.blur(view, (3, 3)), 0.8).min(2), 2, axis=1)
    are_plain = (rims[seen.likeliest == Content.LIGHT_DISC] < _PLAIN_RIM).all()
    worst = np.where(burnt_out, seen.confidence, np.inf).argmin()
    if seen.confidence[worst] > _SURE_AMONG_DISCS and keeps_a_tone and are_plain:
        return None
    message = (
        f"Cell {worst + 1} is too bright for a white disc to show: "
        f"{white[worst]:.0%} of it is pure white (at most {_MOST_WHITE:.0%})."
    )
    return Doubt("unclear_disc", message, "Lower the exposure, or use a coloured board.")


def _length(view: Image, index: int, colour: Array) -> float:
    """In cells, of the patch of this colour on a cell: a fingertip is round like a disc, but goes on."""
    small = cv2.resize(view, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)
    pitch = len(small) // 5
    row, column = divmod(index, 3)
    unlike = np.abs(small - colour).max(2)
    cell = unlike[(row + 1) * pitch + 2 :, (column + 1) * pitch + 2 :][: pitch - 4, : pitch - 4]
    contrast = np.percentile(cell, 92)
    if contrast < 15:
        return 0
    # Wearing the patch down parts a disc from the lines and from its neighbours.
    worn = pitch * 7 // 16
    kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (worn, worn))
    _, patches, sizes, _ = cv2.connectedComponentsWithStats(
        cv2.erode((unlike < 0.35 * contrast).astype(np.uint8), kernel)
    )
    patch = patches[round((row + 1.5) * pitch), round((column + 1.5) * pitch)]
    return float(sizes[patch, 2:4].max() + worn) / pitch if patch else 0
