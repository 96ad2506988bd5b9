"""Finds the things that stand on the ground beside the board, by their edges and whatever the colours."""

from dataclasses import dataclass

import cv2
import numpy as np

from arrowoutd.games.blocks.grid import chains
from arrowoutd.vision.measure import boxes_of, percentile, square, strongest
from arrowoutd.vision.picture import Array, Image

PITCH = 40
"""Pixels to one of the board's cells in the strips that are searched."""
THINNEST = 9
"""No tray's cells are smaller, in the strip's pixels."""
_LONGEST = 6 * PITCH


@dataclass(frozen=True, eq=False)
class Blob:
    left: int
    top: int
    mask: Array

    @property
    def right(self) -> int:
        return self.left + int(self.mask.shape[1])

    @property
    def bottom(self) -> int:
        return self.top + int(self.mask.shape[0])

    @property
    def window(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)


def edge_strength(strip: Image) -> Array:
    """The range of the most changing channel around each pixel."""
    blue, green, red = cv2.split(cv2.morphologyEx(strip, cv2.MORPH_GRADIENT, square(2)))
    return cv2.max(cv2.max(blue, green), red)


def find_blobs(strip: Image, edges: Array) -> list[Blob]:
    """Whatever `edges` enclose, less thin lines and the panels that other things stand on."""
    solid = _solid(strip, edges)
    for blob in _blobs_of(solid):
        if max(blob.mask.shape) < _LONGEST:
            around = (
                slice(max(0, blob.top - 3), blob.bottom + 3),
                slice(max(0, blob.left - 3), blob.right + 3),
            )
            solid[around] &= _unlike_ground(strip[around], solid[around])
    return _blobs_of(cv2.morphologyEx(solid, cv2.MORPH_OPEN, square(THINNEST - 2)))


def _solid(strip: Image, edges: Array) -> Array:
    solid = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, square(3))
    for hole in _holes(solid):
        if max(cv2.boundingRect(hole)[2:]) <= 1.1 * PITCH or _is_plain_piece(strip, solid, hole):
            cv2.drawContours(solid, [hole], 0, 1, cv2.FILLED)
    return cv2.morphologyEx(solid, cv2.MORPH_OPEN, square(THINNEST - 2))


def _holes(mask: Array) -> list[Array]:
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    return [contour for index, contour in enumerate(contours) if hierarchy[0, index, 3] >= 0]


def _unlike_ground(patch: Image, solid: Array) -> Array:
    """Trims the halo that compression leaves round a piece, by the piece's own contrast with its ground."""
    if solid.all() or not solid.any():  # trimming a neighbour may have left nothing
        return solid
    distance = strongest(patch - np.array(cv2.mean(patch, 1 - solid)[:3], np.float32))
    least = min(0.35 * percentile(distance[solid > 0], 75), 35)
    kept = cv2.morphologyEx((distance > least).astype(np.uint8), cv2.MORPH_CLOSE, square(3), borderValue=0)
    return cv2.drawContours(kept, _holes(kept), -1, 1, cv2.FILLED)


def _blobs_of(solid: Array) -> list[Blob]:
    boxes = [box for box in boxes_of(solid) if not _is_outline(solid, box)]
    frames = [box for box in boxes if max(box[2:]) >= _LONGEST]
    bounds = _gathered([box for box in boxes if box not in frames])
    bounds += [(x, y, x + w, y + h) for x, y, w, h in frames if min(w, h) < 2.5 * PITCH]
    return [Blob(left, top, solid[top:bottom, left:right]) for left, top, right, bottom in bounds]


def _is_outline(solid: Array, box: cv2.typing.Rect) -> bool:
    """Whether the part keeps closer to its box's edge than any piece could, as a slot's outline does."""
    x, y, width, height = box
    if not 2 * PITCH < min(width, height) <= max(width, height) < _LONGEST:
        return False
    _, labels = cv2.connectedComponents(solid[y : y + height, x : x + width])
    rim = min(width, height) // 7
    return not np.isin(labels[rim:-rim, rim:-rim], labels[0][labels[0] > 0]).any()


def _is_plain_piece(strip: Image, edges: Array, hole: Array) -> bool:
    """Some skins draw a piece as one patch of colour. An empty slot is as plain, but far fainter."""
    x, y, width, height = cv2.boundingRect(hole)
    if max(width, height) > 5.2 * PITCH or min(x, y) < 4:
        return False
    window = slice(y - 4, y + height + 4), slice(x - 4, x + width + 4)
    inside = cv2.drawContours(np.zeros_like(edges[window]), [hole], 0, 1, cv2.FILLED, offset=(4 - x, 4 - y))
    if (cv2.erode(inside, square(5)) & edges[window]).sum() > PITCH:
        return False
    colour = np.array(cv2.mean(strip[window], inside)[:3])
    if strongest(colour - cv2.mean(strip[window], 1 - cv2.dilate(inside, square(5)))[:3]) <= 50:
        return False
    # An empty slot may stand out from its bold outline, but not from the ground beyond.
    reach = THINNEST + 3
    around = strip[max(0, y - reach) : y + height + reach, max(0, x - reach) : x + width + reach]
    return bool((strongest(rim_of(around) - colour) < 20).mean() < 1 / 3)


def rim_of(patch: Image) -> Array:
    return np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])


def _gathered(rectangles: list[cv2.typing.Rect]) -> list[tuple[int, int, int, int]]:
    """Boxes round the parts that lie as close as the blocks of one piece do, corner to corner included."""
    if not rectangles:
        return []
    start, extent = np.hsplit(np.array(rectangles), 2)
    end = start + extent
    gaps = np.maximum(start[:, None] - end, start - end[:, None]).max(axis=2)
    reach = np.clip(0.5 * extent.min(axis=1), 5, 0.22 * PITCH)
    labels = chains(gaps <= np.minimum(reach[:, None], reach))
    # A group's label is the index of its first part, which grows to hold the others.
    np.minimum.at(start, labels, start.copy())
    np.maximum.at(end, labels, end.copy())
    return list(map(tuple, np.hstack([start, end])[labels == np.arange(len(labels))].tolist()))
