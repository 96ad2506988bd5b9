"""From the network's opinions to tiles: like tiles look alike, and a blank never touches a covered cell."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arrowoutd.games.mines.tiles import BLANK, COVERED, FLAG, MINE, QUESTION, SIDE, ZERO, around, is_number
from arrowoutd.vision.net import sigmoid
from arrowoutd.vision.picture import Array, Image

SURE = 4.0
"""Log-odds from which a plain tile serves as an example of its kind."""
SAY, NEED = 7, 8
"""Log-odds: the most that the network's opinion of a plain tile counts, and what a number's need does."""
SAME_SHAPE = 0.75
SMALL_DIGIT = 5
"""Pixels tall, of SIDE."""
EXAMPLES = 160
TWINS, UNLIKE = 5, 35
"""Levels of 255: within the first, two tiles are the same picture; beyond the second, nothing alike."""


def _looks(pixels: Image) -> Array:
    """A row of numbers for each tile, blurred so that a fraction of a pixel does not matter."""
    small = cv2.resize(cv2.blur(pixels, (3, 3)), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    side = SIDE // 2
    tiles = small.reshape(len(small) // side, side, -1, side, 3).transpose(0, 2, 1, 3, 4)
    return tiles.reshape(-1, side, side, 3).astype(np.float32)


def _nearest(looks: Array, cells: Array, examples: Array) -> Array:
    """The RMS difference from each cell to the most like of the examples, itself aside."""
    examples = examples[:: len(examples) // EXAMPLES + 1]
    one, other = (looks[index].reshape(len(index), looks[0].size) - 128 for index in (cells, examples))
    squares = (one**2).sum(axis=1)[:, None] + (other**2).sum(axis=1) - 2 * one @ other.T
    squares[cells[:, None] == examples] = np.inf
    return np.asarray(np.sqrt(np.maximum(squares.min(axis=1, initial=np.inf), 0) / one.shape[1]))


def _pool_twins(kinds: Array, looks: Array, enlarged: bool) -> Array:
    """A doubtful tile takes the mean opinion of the tiles that are the same picture."""
    pooled, inner = kinds.copy(), looks[:, 1:-1, 1:-1].reshape(len(looks), -1)
    plain = kinds[:, BLANK] + kinds[:, COVERED]
    means = inner.mean(axis=1)
    confidence = np.maximum(kinds.max(axis=1), plain)
    doubtful = confidence.argsort()[: min((confidence < 0.98).sum(), EXAMPLES)]
    to_plain = _nearest(looks, doubtful, np.flatnonzero(plain > 0.98))
    for cell, distance in zip(doubtful, to_plain, strict=True):
        # Strong ink magnifies a fraction of a pixel's misalignment.
        tolerance = max(2 * TWINS, 0.16 * np.ptp(inner[cell].reshape(-1, 3), axis=0).max())
        near = np.flatnonzero(np.abs(means - means[cell]) < tolerance / 2)
        twins = near[np.abs(inner[near] - inner[cell]).max(axis=1) < tolerance]
        odds = kinds[twins].mean(axis=0)
        # Faint digits pass for twins. Where both looks have been heard, a few others must not spoil a tile.
        if enlarged and (usual := np.median(kinds[twins], axis=0))[kinds[cell].argmax()] > 0.5:
            odds = usual
        # A mark that comes several times is no pointer or smudge on a plain tile.
        if len(twins) > 2 and odds[BLANK] + odds[COVERED] < 0.4 and distance > 2 * TWINS:
            odds[[BLANK, COVERED]] *= 0.05
        if odds[COVERED] > 0.6 and distance < 2 * TWINS:
            odds[[FLAG, MINE]] *= 0.1
        pooled[cell] = odds / odds.sum()
    return pooled


def _doubt_strangers(kinds: Array, looks: Array) -> None:
    """A number or flag loses credit if it has the shape of none of its kind, in any colours."""
    shapes = looks[:, 1:-1, 1:-1].mean(axis=3).reshape(len(looks), -1)
    shapes -= shapes.mean(axis=1, keepdims=True)
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6
    tiles = kinds.argmax(axis=1)
    for kind in (*range(1, COVERED), FLAG):
        cells = np.flatnonzero(tiles == kind)
        if len(cells) >= 3:
            likeness = np.abs(shapes[cells] @ shapes[cells[:EXAMPLES]].T)
            np.fill_diagonal(likeness, 0)
            kinds[cells[likeness.max(axis=1) < SAME_SHAPE], kind] *= 0.02
    kinds /= kinds.sum(axis=1, keepdims=True)


def _follow_flags(kinds: Array, looks: Array) -> None:
    """On a red or yellow tile, a flag passes for the mine that went off. Its sure twins say what it is."""
    sure = kinds[:, FLAG] > 0.95
    others = np.flatnonzero((kinds[:, FLAG] + kinds[:, MINE] > 0.9) & ~sure)
    if not 0 < len(others) < sure.sum():
        return
    # One that is unlike them may be a true mine, and then so may the rest.
    if (_nearest(looks[:, 1:-1, 1:-1], others, np.flatnonzero(sure)) < 3 * TWINS).all():
        kinds[others, FLAG] += kinds[others, MINE]
        kinds[others, MINE] = 0


def _by_area(evidence: Array, areas: Array) -> Array:
    """One verdict for each area. Its cells' errors go together, so many count for little more than a few."""
    sizes = np.maximum(np.bincount(areas), 1)
    return np.asarray((np.bincount(areas, evidence) / sizes * np.minimum(np.sqrt(sizes), 3))[areas])


def _needed(tiles: Array, areas: Array) -> Array:
    """For each area, how many numbers would lack room for their mines if it were blank."""
    numbers = is_number(tiles)
    ys, xs = np.nonzero(numbers)
    beside = sliding_window_view(np.pad(areas, 1), (3, 3))[ys, xs].reshape(-1, 9)
    slack = around((areas > 0) | (tiles >= COVERED))[numbers] - tiles[numbers]
    share = (beside[:, :, None] == beside[:, None]).sum(axis=2)
    needs = (share > slack[:, None]) & (slack[:, None] >= 0)
    return np.bincount(beside[needs], 1 / share[needs], areas.max() + 1)


def _covered_or_blank(kinds: Array, looks: Array, plain: Array) -> Array:
    """For each plain cell, the log-odds that it is covered; 0 where it is at odds with its area."""
    cells = np.flatnonzero(plain)
    labels: Array = cv2.connectedComponents(plain.astype(np.uint8))[1]
    areas = labels.ravel()[cells]
    needed = NEED * _needed(kinds.argmax(axis=1).reshape(plain.shape), labels)[areas]
    own = np.clip(np.log((kinds[cells, COVERED] + 1e-9) / (kinds[cells, BLANK] + 1e-9)), -SAY, SAY)
    # Numbers also lack room where a line of the board was missed, so their need never beats a plain blank.
    needed[(np.bincount(areas, own) / np.maximum(np.bincount(areas), 1))[areas] < 0.5 - SAY] = 0
    verdict = _by_area(own, areas) + needed
    covered = (verdict > SURE) & ((needed > 0) | ~needed.any())
    to_covered = _nearest(looks, cells, cells[covered])
    to_blank = _nearest(looks, cells, cells[(verdict < -SURE) & (to_covered > TWINS / 2)])
    # In a lost game, a plain tile like no other may be the mine that went off.
    odd = (np.minimum(to_covered, to_blank) > UNLIKE) & (kinds[:, MINE] > 0.5).any() & (covered.sum() > 1)
    # Without an example of one kind, only a close likeness to the other, or a great difference, counts.
    neutral = np.clip(np.minimum(to_covered, to_blank), TWINS, 3 * TWINS)
    to_covered, to_blank = (np.where(np.isinf(to), neutral, to) for to in (to_covered, to_blank))
    likeness = np.clip(4 * np.log((to_blank + 1) / (to_covered + 1)), -1.5 * SAY, 1.5 * SAY)
    verdict = _by_area(own + likeness, areas) + needed
    return np.where(odd | ((own + likeness) * np.sign(verdict) < -SURE), 0, verdict)


def repeated_marks(pixels: Image, tiles: Array) -> Array:
    """The marks that look like another of their kind. App icons pass for dots, but all differ."""
    looks, repeated = _looks(pixels), np.zeros(tiles.shape, bool)
    for kind in (*range(1, COVERED), FLAG, MINE):
        cells = np.flatnonzero(tiles == kind)
        repeated.flat[cells] = _nearest(looks, cells, cells) < 3 * TWINS
    return repeated


def too_small(pixels: Image, kinds: Array) -> bool:
    """Whether the digits are tiny and some in doubt. Then others may be misread, and surely."""
    numbers = is_number(kinds.argmax(axis=2))
    if (kinds[numbers].max(axis=1) > 0.95).all():
        return False
    ys, xs = (places[:EXAMPLES] for places in np.nonzero(numbers))
    inner = pixels.reshape(len(numbers), SIDE, -1, SIDE, 3)[ys, 2:-2, xs, 3:-3].astype(np.int16)
    ink = np.abs(inner - inner[:, :, :1]).max(axis=(2, 3))
    heights = (ink > ink.max(axis=1, keepdims=True) / 3).sum(axis=1)
    return bool((heights <= SMALL_DIGIT).sum() > len(heights) / 2)


def both_looks(first: Array, closer: Array) -> Array:
    """Which mark a tile bears, by both looks. Whether it bears one, by the first, which sees the rim."""
    marks = (first + 1e-4) ** (1 / 3) * (closer + 1e-4) ** (2 / 3)
    plain = np.isin(np.arange(first.shape[2]), (BLANK, COVERED))
    share = first[..., ~plain].sum(axis=2, keepdims=True) / marks[..., ~plain].sum(axis=2, keepdims=True)
    return np.where(plain, first, marks * share)


def tile_odds(pixels: Image, kinds: Array, *, enlarged: bool = False) -> Array:
    """The board's probabilities, sharpened, with question marks as covered and zeros as blanks."""
    shape, looks = kinds.shape, _looks(pixels)
    kinds = _pool_twins(kinds.reshape(-1, shape[2]), looks, enlarged)
    _doubt_strangers(kinds, looks)
    _follow_flags(kinds, looks)
    plain = kinds[:, BLANK] + kinds[:, COVERED]
    cells = np.flatnonzero(plain > 0.5)
    if len(cells):
        covered = sigmoid(_covered_or_blank(kinds, looks, plain.reshape(shape[:2]) > 0.5))
        kinds[cells, COVERED], kinds[cells, BLANK] = plain[cells] * covered, plain[cells] * (1 - covered)
    kinds[:, [COVERED, BLANK]] += kinds[:, [QUESTION, ZERO]]
    kinds[:, [QUESTION, ZERO]] = 0
    return kinds.reshape(shape)
