"""Looks over thumbnails for the corners, ends and glyphs of arrows."""

from dataclasses import dataclass

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.protocol import once_per_picture
from arrowoutd.vision.cores import side_by_side
from arrowoutd.vision.net import infer, sigmoid
from arrowoutd.vision.picture import Array, Image, Picture

THUMBNAIL_PIXELS = 300_000
CLOSE_UP = 224
"""The side of the window in which a board too fine for the thumbnail is looked at again."""
FRAME = 2 * ch.BLOCK
"""Put around the small thumbnails: the scout sees poorly with an edge close on both sides."""
CONTEXT = 6
"""How many blocks away the scout still looks."""
CROWD = 30.0
"""Text and icons seldom put this weight of nodes on one lattice. A clear node weighs 1."""
X, Y, WEIGHT, PITCH = range(4)


@dataclass(frozen=True)
class Survey:
    nodes: Array
    """Rows of x, y, weight and pitch, in the input's pixels."""
    too_fine: float | None
    """The pitch of a board that shows no nodes even at full size."""


@once_per_picture
def survey(picture: Picture) -> Survey:
    first = 0
    while picture.width * picture.height >> 2 * first > THUMBNAIL_PIXELS:
        first += 1
    image = picture.halved(first)
    nodes, fine, pitch = _look(image, first, (0, 0))
    # Small print hints at a fine board, and a title at a coarse one. Beside a plain one, neither counts.
    is_plain = is_crowded(nodes)
    found = [nodes] if is_plain else [nodes, *_coarser_nodes(picture, first)]
    corner = (0, 0)
    for times in reversed(range(first)):
        if fine.max() < (0.9 if is_plain else 0.08):
            break
        image = picture.halved(times)
        peak = np.array(cv2.minMaxLoc(cv2.GaussianBlur(fine, (0, 0), 2))[3])
        centre = 2 * (corner + (peak + 0.5) * ch.BLOCK)
        room = np.maximum(np.array(image.shape[1::-1]) - CLOSE_UP, 0)
        left, top = corner = tuple(np.clip(centre - CLOSE_UP / 2, 0, room).astype(int).tolist())
        image = image[top : top + CLOSE_UP, left : left + CLOSE_UP]
        nodes, fine, pitch = _look(image, times, corner)
        found.append(nodes)
    sure = fine > 0.9
    too_fine = sure.sum() >= 40 and _is_ruled(image, sure)
    return Survey(np.concatenate(found), float(np.median(pitch[sure])) if too_fine else None)


def _coarser_nodes(picture: Picture, first: int) -> list[Array]:
    views, times = [], first + 1
    while min(picture.width, picture.height) >> times >= 2 * ch.BLOCK:
        framed = cv2.copyMakeBorder(picture.halved(times), FRAME, FRAME, FRAME, FRAME, cv2.BORDER_REPLICATE)
        views.append((framed, times, (-FRAME, -FRAME)))
        times += 1
    return side_by_side(lambda view: _look(*view)[0], views)


def is_crowded(nodes: Array) -> bool:
    """With more clear nodes than anything but an arrows board has."""
    return bool(nodes[nodes[:, WEIGHT] > 0.7, WEIGHT].sum() > 3 * CROWD)


def _is_ruled(image: Image, blocks: Array) -> bool:
    """Whether lines repeat across and down those blocks. To the scout, fabric looks like a fine board."""
    left, top, width, height = (ch.BLOCK * k for k in cv2.boundingRect(blocks.astype(np.uint8)))
    grey = cv2.cvtColor(image[top : top + height, left : left + width], cv2.COLOR_BGR2GRAY)
    for axis in (0, 1):
        profile = grey.mean(axis=axis)
        power = np.abs(np.fft.rfft((profile - profile.mean()) * np.hanning(len(profile))))[
            len(profile) // 8 :
        ]
        if power.max() <= 4 * np.median(power):
            return False
    return True


def _in_halves(image: Image) -> Array:
    """The scout's answer. A long picture goes through it as two parts that overlap."""
    axis = int(image.shape[1] > image.shape[0])
    half = image.shape[axis] // ch.BLOCK // 2
    if half < 4 * CONTEXT:
        return np.asarray(infer(ch.SCOUT_MODEL, image[None])[0])
    parts = [np.split(image, [(half + way * CONTEXT) * ch.BLOCK], axis)[way < 0] for way in (1, -1)]
    one, other = side_by_side(lambda part: infer(ch.SCOUT_MODEL, part[None])[0], parts)
    kept = np.split(one, [half], axis + 1)[0], np.split(other, [CONTEXT], axis + 1)[1]
    return np.concatenate(kept, axis + 1)


def _look(image: Image, times: int, corner: tuple[int, int]) -> tuple[Array, Array, Array]:
    """The nodes, and for each block the chance of a board too fine to show any, and its pitch."""
    image = cv2.copyMakeBorder(
        image, 0, -image.shape[0] % ch.BLOCK, 0, -image.shape[1] % ch.BLOCK, cv2.BORDER_REPLICATE
    )
    out = _in_halves(image)
    on_board, pitch = sigmoid(out[ch.ON_BOARD]), np.exp(np.clip(out[ch.LOG_PITCH], 0, 4))
    each, (rows, columns) = ch.BLOCK // ch.NODE_STRIDE, on_board.shape
    heat = sigmoid(
        out[ch.NODES].reshape(each, each, rows, columns).transpose(2, 0, 3, 1).reshape(each * rows, -1)
    )
    y, x = np.nonzero((heat > 0.12) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    around = np.lib.stride_tricks.sliding_window_view(np.pad(heat, 1), (3, 3))[y, x]
    mass = around.sum(axis=(1, 2))
    nudge = np.column_stack([around.sum(axis=axis) @ [-1, 0, 1] / mass for axis in (1, 2)])
    places = ((np.column_stack([x, y]) + nudge + 0.5) * ch.NODE_STRIDE + corner) * (1 << times) - 0.5
    block = (y // each, x // each)
    nodes = np.column_stack(
        [places, np.minimum(1, mass / 1.5) * on_board[block], pitch[block] * (1 << times)]
    )
    sharp = (
        (pitch[block] > ch.SHARP_PITCHES[0])
        & (pitch[block] < ch.SHARP_PITCHES[1])
        & (nodes[:, WEIGHT] > 0.08)
    )
    return nodes[sharp], on_board * (pitch < 1.15 * ch.SHARP_PITCHES[0]), pitch * (1 << times)
