"""A close look at one candidate: one network settles its mesh, and another says what is in each cell."""

import cmath
import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from arrowoutd.games.tictactoe import views
from arrowoutd.games.tictactoe.views import DISCS, PITCH, SIDE, STROKES, VIEW_MESH, Content
from arrowoutd.vision.net import infer, sigmoid, softmax
from arrowoutd.vision.picture import Array, Image, Picture

MODEL = Path(__file__).with_name("reader.onnx")
PIECES_MODEL = Path(__file__).with_name("pieces.onnx")
_MOST_PASSES = 4
_SETTLED = 0.06
"""Cells that the mesh may still move in a pass."""
_HOPELESS, _PROMISING = 0.02, 0.5
_AMONG_DISCS, _AMONG_MARKS = (0.2, 1.2), (0.45, 0.9)
"""The weights of the two networks' evidence on a cell. The first hardly sees a faint disc."""
_RARITY = 1.5 * (np.arange(len(Content)) == Content.OTHER)
"""Foreign things are far commoner in training than on real boards."""
_PLAIN, _STRAY_STROKE = 0.995, 0.03
_BEYOND_DOUBT = 0.997
_SHARP_PITCH = 2 * PITCH


@dataclass(frozen=True)
class Look:
    mesh: Array
    is_board: float
    likeliest: Array
    """Each cell's `Content`."""
    position: str
    """With ? for what is neither X nor O."""
    confidence: Array
    foreign: Array
    """The chance that each cell holds something else."""

    @property
    def has_pieces(self) -> bool:
        return "X" in self.position or "O" in self.position

    @property
    def quality(self) -> float:
        return self.is_board * float(self.confidence.prod())


def first_impression(picture: Picture, mesh: Array) -> float:
    """How likely a board is here, from one pass."""
    return _ask(_shown(*_reader_view(picture, mesh)[:2]))[0] if _is_sound(mesh, picture) else 0


def look(picture: Picture, mesh: Array) -> Look | None:
    """None where there is plainly no board."""
    for _ in range(_MOST_PASSES):
        if not _is_sound(mesh, picture):
            return None
        view, seen, to_picture = _reader_view(picture, mesh)
        is_board, _, shifts = _ask(_shown(view, seen))
        if is_board < _HOPELESS:
            return None
        before, mesh = mesh, views.project(to_picture, VIEW_MESH + PITCH * shifts)
        if np.abs(mesh - before).mean() < _SETTLED * views.pitch_of(mesh):
            break
    if not _is_sound(mesh, picture):
        return None
    view, seen, to_picture = _reader_view(picture, upright(mesh))
    is_board, contents, shifts = _ask_all_ways(view, seen)
    mesh = views.project(to_picture, VIEW_MESH + PITCH * shifts)
    if is_board > _PROMISING:
        scores = ask_closely(picture, mesh)
        whole, close = _AMONG_DISCS if np.isin(scores.argmax(1), DISCS).any() else _AMONG_MARKS
        contents = softmax(whole * np.log(contents + 1e-6) + close * scores - _RARITY)
    return _as_marks(mesh, is_board, _of_one_kind(contents))


def _of_one_kind(contents: Array) -> Array:
    """Among plain discs, what may be a drawn mark is likelier a crease or a disc's rim."""
    discs, strokes = contents[:, DISCS].sum(1), contents[:, STROKES].sum(1)
    if discs.max() < _PLAIN or strokes.max() > _PLAIN:
        return contents
    weighed = contents * np.where(np.isin(range(len(Content)), STROKES), _STRAY_STROKE, 1)
    return np.asarray(weighed / weighed.sum(1, keepdims=True))


def ask_closely(picture: Picture, mesh: Array) -> Array:
    """Each cell's scores: the mean of two views, or of all eight where those leave a doubt."""
    halvings = max(0, math.ceil(math.log2(views.pitch_of(mesh) / (2 * views.CLOSE_UP))))
    cells = views.close_ups(picture.halved(halvings), views.project(views.zoom(0.5**halvings), mesh))
    shown = views.pieces_input(cells)

    def both_ways(turns: int) -> Array:
        turned = np.rot90(shown, turns)
        plain, mirrored = infer(PIECES_MODEL, np.stack([turned, turned[::-1, ::-1].swapaxes(0, 1)]))
        both: Array = plain + mirrored[:, ::-1, ::-1].swapaxes(1, 2)
        return np.rot90(both, -turns, (1, 2)).reshape(-1, 9).T / 2

    scores = both_ways(0)
    if softmax(scores).max(1).min() > _BEYOND_DOUBT:
        return scores
    return np.asarray(np.mean([scores, *map(both_ways, (1, 2, 3))], 0))


def _as_marks(mesh: Array, is_board: float, contents: Array) -> Look:
    empty, cross, ring, dark, light, other = contents.T
    likeliest = contents.argmax(1)
    # Beside crosses every round piece is an O, whatever its shade.
    sides = (cross, ring + dark + light) if Content.CROSS in likeliest else (cross + dark, ring + light)
    chances = np.array([empty, *sides, other])
    position = "".join(".XO?"[index] for index in chances.argmax(0))
    return Look(mesh, is_board, likeliest, position, chances.max(0), other)


def upright(mesh: Array) -> Array:
    """Renumbered by the quarter turns that leave the rows most nearly level."""
    return min(
        (np.rot90(mesh, turns) for turns in range(4)), key=lambda m: abs(cmath.phase(views.cell_sides(m)[0]))
    )


def square_on(picture: Picture, mesh: Array) -> tuple[Image, Array]:
    """The reader's view at twice its size, and the matrix from the reader's view to the picture."""
    to_picture = views.homography(VIEW_MESH, mesh)
    halvings = max(0, math.ceil(math.log2(views.pitch_of(mesh) / (1.45 * _SHARP_PITCH))))
    matrix = views.zoom(0.5**halvings) @ to_picture @ views.zoom(0.5)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    size = (2 * SIDE, 2 * SIDE)
    view = cv2.warpPerspective(picture.halved(halvings), matrix, size, None, flags, cv2.BORDER_REPLICATE)
    return view, to_picture


def _is_sound(mesh: Array, picture: Picture) -> bool:
    """Convex, and of a size that can be read."""
    outline = views.pairs(views.corners_of(mesh)).astype(np.float32)
    return cv2.isContourConvex(outline) and 4 < views.pitch_of(mesh) < min(picture.width, picture.height)


def _reader_view(picture: Picture, mesh: Array) -> tuple[Image, Array, Array]:
    """As `square_on`, with a mask of where the view lies inside the picture."""
    view, to_picture = square_on(picture, mesh)
    frame = np.ones((64, 64), np.uint8)
    to_frame = views.zoom(64 / picture.width, 64 / picture.height) @ to_picture
    seen = cv2.warpPerspective(frame, to_frame, (SIDE, SIDE), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
    return view, seen, to_picture


def _shown(view: Image, seen: Array) -> Array:
    return views.reader_input(cv2.resize(view, (SIDE, SIDE), interpolation=cv2.INTER_AREA), seen)


def _ask_all_ways(view: Image, seen: Array) -> tuple[float, Array, Array]:
    """The mean answer for the view turned all four ways."""
    shown = _shown(view, seen)
    answers = [_ask(shown, turns) for turns in range(4)]
    is_board, contents, shifts = (np.mean(part, 0) for part in zip(*answers, strict=True))
    return float(is_board), contents.reshape(9, -1), shifts


def _ask(shown: Array, turns: int = 0) -> tuple[float, Array, Array]:
    """The network's answer for the view given some quarter turns, turned back again."""
    turned = np.ascontiguousarray(np.rot90(shown, turns, (1, 2)))
    is_board, scores, shifts = (part[0] for part in views.split_reading(infer(MODEL, turned[None])))
    contents = np.rot90(softmax(scores.transpose(1, 2, 0)), -turns)
    return float(sigmoid(is_board)), contents, np.rot90(shifts[0] + 1j * shifts[1], -turns) * 1j**turns
