"""Where a board may be: one pass of a small network over the thumbnail at four sizes."""

import cmath
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from arrowoutd.games.protocol import once_per_picture
from arrowoutd.games.tictactoe import views
from arrowoutd.games.tictactoe.views import CENTRED_MESH, FINDER_PITCH, FINDER_STRIDE
from arrowoutd.vision.net import infer, sigmoid
from arrowoutd.vision.picture import Array, Picture

MODEL = Path(__file__).with_name("finder.onnx")
# The four sizes lie side by side on one canvas, a portrait picture on its side.
_WIDTH, _HEIGHT = 352, 216
_CORNERS = ((0, 0), (0, 224), (192, 224), (296, 224))
_CANVAS = (336, _WIDTH)
_LEAST_SCORE = 0.25
_MOST_CANDIDATES = 4
_USUAL_SIZE = 0.2
"""Of the picture's shorter side; few boards are smaller."""


@dataclass(frozen=True)
class Candidate:
    score: float
    mesh: Array


@once_per_picture
def candidates(picture: Picture) -> list[Candidate]:
    """The likeliest first."""
    grey = views.grey_of(picture.within(2 * _WIDTH)[0])
    portrait = picture.height > picture.width
    grey = cv2.transpose(grey) if portrait else grey
    zoom = min(_WIDTH / grey.shape[1], _HEIGHT / grey.shape[0])
    canvas, places = np.zeros(_CANVAS, np.float32), []
    for level, (left, top) in enumerate(_CORNERS):
        factor = 0.5 if level else zoom
        width, height = (max(1, round(side * factor)) for side in grey.shape[::-1])
        grey = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
        canvas[top : top + height, left : left + width] = views.finder_input(grey)
        places.append((complex(left, top), width, height))
    output = infer(MODEL, canvas[None, None])[0]
    scores = sigmoid(output[0])
    rows, columns = np.nonzero((scores > _LEAST_SCORE) & (scores == cv2.dilate(scores, np.ones((3, 3)))))
    found: list[Candidate] = []
    long, short = max(picture.width, picture.height), min(picture.width, picture.height)
    for score, row, column in sorted(zip(scores[rows, columns], rows, columns, strict=True), reverse=True):
        mesh = _mesh(output[1:, row, column]) + FINDER_STRIDE * complex(column, row) + (0.5 + 0.5j)
        for corner, width, height in places:
            shares = (mesh - corner).real / width + 1j * (mesh - corner).imag / height
            if 0 < shares.mean().real < 1 and 0 < shares.mean().imag < 1:
                placed = shares.real * long + 1j * shares.imag * short - (0.5 + 0.5j)
                placed = 1j * placed.conj().T if portrait else placed
                if not any(_same_place(placed, other.mesh) for other in found):
                    found.append(Candidate(float(score), placed))
        if len(found) >= 3 * _MOST_CANDIDATES:
            break
    # A lone disc looks much like a tiny board, so those must not crowd out the board that they lie on.
    found.sort(key=lambda one: -one.score * min(1, 3 * views.pitch_of(one.mesh) / (_USUAL_SIZE * short)) ** 2)
    return found[:_MOST_CANDIDATES]


def _same_place(mesh: Array, other: Array) -> bool:
    pitch = views.pitch_of(mesh)
    return bool(abs(mesh.mean() - other.mean()) < pitch / 2 and 0.7 < views.pitch_of(other) / pitch < 1.4)


def _mesh(pose: Array) -> Array:
    """The finder gives the sum and product of a cell's squared sides, so they are a quadratic's roots."""
    x, y, size, *rest = map(float, pose)
    total, product = complex(*rest[:2]), cmath.rect(1, cmath.phase(complex(*rest[2:])))
    root = cmath.sqrt(total**2 - 4 * product)
    across, down = cmath.sqrt((total + root) / 2), cmath.sqrt((total - root) / 2)
    area = (across.conjugate() * down).imag
    pitch = FINDER_PITCH * 2**size / max(abs(area), 0.3) ** 0.5
    mesh: Array = pitch * (across * CENTRED_MESH.real + np.sign(area) * down * CENTRED_MESH.imag)
    return mesh + FINDER_STRIDE * complex(x, y)
