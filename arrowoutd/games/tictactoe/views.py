"""What the three networks are shown and what they answer. Training uses the same functions.

Points are complex numbers, x + iy, so a turn is a product. A `mesh` is the 4x4 array of cell corners.
"""

from enum import IntEnum

import cv2
import numpy as np

from arrowoutd.vision.picture import Array, Image

FINDER_STRIDE = 8
FINDER_PITCH = 9.5
"""The middle of the octave of cell sizes, in pixels, that the finder knows."""

PITCH = 24
SIDE = 5 * PITCH
"""The reader sees the board square-on, with a margin of one cell to show whether the grid goes on."""
UNIT_MESH: Array = np.arange(4) + 1j * np.arange(4)[:, None]
CENTRED_MESH: Array = UNIT_MESH - (1.5 + 1.5j)
VIEW_MESH: Array = (UNIT_MESH + 1 + 1j) * PITCH - (0.5 + 0.5j)

CLOSE_UP = 48
"""The side of a cell's close-up, which takes in a sixth of each neighbour."""
_ALONG = (np.arange(2 * CLOSE_UP) + 0.5) / (1.5 * CLOSE_UP) - 1 / 6
_BETWEEN: Array = np.stack([1 - _ALONG, _ALONG], 1).astype(np.complex64)
_FAINT_ENLARGED: Array = np.clip(128 + 42 * np.arcsinh(np.arange(-128, 128) / 12), 0, 255).astype(np.uint8)


class Content(IntEnum):
    EMPTY = 0
    CROSS = 1
    RING = 2
    DARK_DISC = 3
    LIGHT_DISC = 4
    OTHER = 5


DISCS, STROKES = [Content.DARK_DISC, Content.LIGHT_DISC], [Content.CROSS, Content.RING]


def pairs(points: Array) -> Array:
    """Complex points as the rows of x and y that OpenCV takes."""
    return np.ascontiguousarray(points, np.complex128).reshape(-1, 1).view(np.float64)


def homography(source: Array, target: Array) -> Array:
    matrix: Array | None = cv2.findHomography(pairs(source), pairs(target))[0]
    return np.eye(3) if matrix is None else matrix


def project(matrix: Array, points: Array) -> Array:
    moved = cv2.perspectiveTransform(pairs(points)[None], matrix)
    return moved.view(np.complex128).reshape(np.shape(points))


def zoom(across: float, down: float | None = None) -> Array:
    """The matrix from a picture's pixels to those of a resized copy."""
    down = across if down is None else down
    return np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])


def corners_of(mesh: Array) -> Array:
    """Clockwise from the top left."""
    return mesh[(0, 0, 3, 3), (0, 3, 3, 0)]


def cell_centres(mesh: Array) -> Array:
    centres: Array = (mesh[:-1, :-1] + mesh[1:, :-1] + mesh[:-1, 1:] + mesh[1:, 1:]) / 4
    return centres


def cell_sides(mesh: Array) -> tuple[complex, complex]:
    """The mean step from one column to the next, and from one row to the next."""
    return complex((mesh[1:3, 3] - mesh[1:3, 0]).mean() / 3), complex(
        (mesh[3, 1:3] - mesh[0, 1:3]).mean() / 3
    )


def pitch_of(mesh: Array) -> float:
    across, down = cell_sides(mesh)
    return float(abs((across.conjugate() * down).imag) ** 0.5)


def cell_middles(view: Image, share: float) -> Array:
    """9 cells x pixels x 3, from a reader's view of any size; `share` is of a cell's side."""
    pitch = len(view) // 5
    middle = slice(round(pitch * (1 - share) / 2), round(pitch * (1 + share) / 2))
    cells = view.reshape(5, pitch, 5, pitch, 3)[1:4, middle, 1:4, middle]
    return cells.transpose(0, 2, 1, 3, 4).reshape(9, -1, 3)


def grey_of(image: Image) -> Array:
    """Channels weigh the same: black lines on a blue board all but vanish from ordinary luminance."""
    return cv2.transform(image, np.full((1, 3), 1 / 3))


def detail(grey: Array, reach: int) -> Array:
    """Contrast against the surroundings, about -3 to 3 whether the ink is faint or bold, lit or in shade."""
    level = grey.astype(np.float32)
    level -= cv2.blur(level, (reach, reach))
    scaled: Array = level / (1.5 * cv2.blur(np.abs(level), (reach + 2, reach + 2)) + 1.5)
    return scaled


def finder_input(grey: Array) -> Array:
    return detail(grey, 5)


def reader_input(view: Image, seen: Array) -> Array:
    """Three channels of colour against the board's own, and one of detail; 0 where `seen` is 0."""
    mean, spread = cv2.meanStdDev(view[PITCH:-PITCH, PITCH:-PITCH])
    planes = np.empty((4, SIDE, SIDE), np.float32)
    planes[:3] = cv2.split(view)
    planes[:3] -= mean.astype(np.float32)[:, None]
    planes[:3] /= float(spread.mean() + 0.1 * mean.mean() + 3)
    planes[3] = detail(grey_of(view), 9)
    planes *= seen
    return np.clip(planes, -3.9, 3.9, out=planes)


def close_ups(image: Image, mesh: Array) -> Image:
    """The nine cells, three by three, each squared up by its own corners: drawn cells differ in shape."""
    corners = np.lib.stride_tricks.sliding_window_view(mesh.astype(np.complex64), (2, 2))
    places = (_BETWEEN @ corners @ _BETWEEN.T).swapaxes(1, 2).reshape(6 * CLOSE_UP, -1, 1).view(np.float32)
    double = cv2.remap(image, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(double, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def pieces_input(cells: Image) -> Array:
    """The colours at full exposure, and their detail, in which a white disc shows on a white cell."""
    gain = 255 / max(int(cells.max()), 40)
    # Without the lines, which would drown a disc's rim beside them.
    ground = cv2.blur(cv2.morphologyEx(cells, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8)), (15, 15))
    detailed = cv2.addWeighted(cells, 1.5 * gain, ground, -1.5 * gain, 128)
    return cv2.merge([cv2.convertScaleAbs(cells, alpha=gain), cv2.LUT(detailed, _FAINT_ENLARGED)])


def split_reading(output: Array) -> tuple[Array, Array, Array]:
    """The reader's rows as: board or not; 6x3x3 scores of `Content`; 2x4x4 shifts of the mesh, in cells."""
    return output[:, 0], output[:, 1:55].reshape(-1, 6, 3, 3), output[:, 55:].reshape(-1, 2, 4, 4)
