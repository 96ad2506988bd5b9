"""A second opinion on the ends of arrows, from a network that sees each one close up."""

from dataclasses import replace

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import Cells, close_up
from arrowoutd.games.arrows.reading.likeness import TURNED, spread, unlikeness
from arrowoutd.games.arrows.reading.paths import DIRECTIONS, Path
from arrowoutd.schema import Point
from arrowoutd.vision.lattice import Lattice
from arrowoutd.vision.net import infer, lead, softmax
from arrowoutd.vision.picture import Array, Picture

CERTAIN = 7.0
HINT = -4.5
WEAK_LINK = 3.0
ALWAYS = 48
"""This many ends get a close look however certain they seem; the least certain go first."""
BATCH = 64
# The two networks err differently, but not independently, so their weights sum to less than two.
FAR, NEAR = 0.55, 0.8
FAR_WAY, NEAR_WAY = 0.4, 1.0
"""The close-up tells a head's direction much better."""
ENLARGED = 1.8
LIKE_AND_UNLIKE = (0.03, 0.35)
TWIN = 1.6
"""The evidence for each factor of e by which an end is more like one kind of end than another."""


def look_closely(cells: Cells, only: Array | None = None) -> Cells:
    """Adds the head network's evidence. The cells marked in `only` get it from four views."""
    y, x = _ends(cells, only)
    if not len(y):
        return cells
    places = cells.lattice.pixels(np.column_stack([x, y]))
    views = 1 if only is None else 4
    near = _ask(cells, places, views)
    head = np.logaddexp.reduce(near[:, ch.POINTS], axis=1)
    is_end = np.logaddexp(head, near[:, ch.TAIL]) - near[:, ch.NO_END]
    logits = cells.logits.copy()
    amid = (logits[y, x, ch.LINKS] > 0).sum(axis=1) > 1
    no_head = np.where(amid, np.logaddexp(near[:, ch.TAIL], near[:, ch.NO_END]), near[:, ch.TAIL])
    logits[y, x, ch.HEAD] = FAR * logits[y, x, ch.HEAD] + NEAR * (head - no_head)
    points = _enlarged_where_small(cells, places, near, views)
    logits[y, x, ch.DIRECTION] = FAR_WAY * logits[y, x, ch.DIRECTION] + NEAR_WAY * points
    # A plain tail looks like any line's end, so only a head speaks for an arrow.
    logits[y, x, ch.ARROW] += FAR * np.minimum(is_end, np.clip(head - near[:, ch.NO_END], 0, CERTAIN))
    return replace(cells, logits=logits)


def _enlarged_where_small(cells: Cells, places: Array, near: Array, views: int) -> Array:
    """The evidence for each direction. A small mark on a fat body or a tile shows better enlarged."""
    points = near[:, ch.POINTS].copy()
    unsure = (lead(points) < CERTAIN) & (points.max(axis=1) > near[:, ch.TAIL])
    if unsure.any() and cells.lattice.mean_pitch > ch.HEAD_PITCH:
        enlarged = _ask(cells, places[unsure], views, ENLARGED)[:, ch.POINTS]
        if lead(enlarged).mean() > lead(points[unsure]).mean() + 1:
            points[unsure] = 0.7 * enlarged + 0.3 * points[unsure]
    return points


def _ask(cells: Cells, places: Array, views: int, zoom: float = 1) -> Array:
    across, down = cells.lattice.pitch
    close_ups = np.stack([_close_up(cells.picture, place, (across / zoom, down / zoom)) for place in places])
    return np.asarray(np.mean([_seen_as(close_ups, view) for view in range(views)], axis=0))


def compare_with(cells: Cells, sure: list[Path], only: Array) -> Cells:
    """Adds what the picture's own clear heads and tails say of the ends marked in `only`."""
    y, x = _ends(cells, only)
    sure = [path for path in sure if not only[path.cells[0][::-1]]] or sure
    if not len(y) or len(sure) < 2:
        return cells
    heads, tails = spread(sure), spread([path for path in sure if len(path.cells) > 1])
    known = [path.cells[0] for path in heads] + [path.cells[-1] for path in tails]
    asked = list(zip(x.tolist(), y.tolist(), strict=True))
    unlike = unlikeness(cells, asked, known)
    is_itself = (np.array(asked)[:, None] == known).all(axis=2)
    unlike = np.log(np.where(is_itself[:, None], 1, unlike).clip(*LIKE_AND_UNLIKE))
    to_heads, to_tails = unlike[..., : len(heads)], unlike[..., len(heads) :]
    points, worst = (
        TURNED[:, [DIRECTIONS.index(path.direction) for path in heads]],
        np.log(LIKE_AND_UNLIKE[1]),
    )
    ways = np.column_stack([to_heads[:, points == way].min(axis=1, initial=worst) for way in range(8)])
    head, tail = ways.min(axis=1), to_tails.min(axis=(1, 2), initial=worst)
    logits = cells.logits.copy()
    # A head with no twin may be of a kind that the networks misread throughout.
    logits[y, x, ch.DIRECTION] *= np.where(head > worst - 0.2, 0.7, 1)[:, None]
    logits[y, x, ch.DIRECTION] -= TWIN * (ways - head[:, None])
    logits[y, x, ch.HEAD] += TWIN * (tail - head)
    logits[y, x, ch.ARROW] += TWIN * np.maximum(worst - 0.7 - head, 0)
    return replace(cells, logits=logits)


def head_chances(picture: Picture, places: Array, pitches: Array) -> Array:
    """For places on no lattice, the chance that each holds a head of about that pitch."""
    close_ups = [
        _close_up(picture, place, (pitch, pitch)) for place, pitch in zip(places, pitches, strict=True)
    ]
    return np.asarray(softmax(_seen_as(np.stack(close_ups), 0))[:, ch.POINTS].max(axis=1))


def _ends(cells: Cells, only: Array | None) -> tuple[Array, Array]:
    logits = cells.logits
    filled = cells.kinds[..., ch.EMPTY] < 0.95
    # A lone tile is easily taken for a wall or a button.
    other = (filled & (cells.arrow < 0.5)).astype(np.uint8)
    alone = cv2.boxFilter(other, -1, (3, 3), normalize=False) <= 2
    # A tip that touches the next arrow's tail reads as a weak link.
    second_link = np.sort(logits[..., ch.LINKS], axis=2)[..., -2]
    ends = (second_link < WEAK_LINK) & ((cells.arrow > 0.03) | (filled & alone))
    # Two arrows that touch look like one, with a hint of a head in its middle.
    ends |= (cells.arrow > 0.5) & (logits[..., ch.HEAD] > HINT)
    y, x = np.nonzero(ends if only is None else ends & only)
    kinds, head = logits[y, x, ch.KIND], logits[y, x, ch.HEAD]
    certainty = np.minimum(
        np.where(head > 0, np.minimum(head, lead(logits[y, x, ch.DIRECTION])), -1.5 * head),
        np.where(
            kinds.argmax(axis=1) == ch.ARROW, 1.5 * (kinds[:, ch.ARROW] - np.sort(kinds, axis=1)[:, -2]), 0
        ),
    )
    certainty = np.minimum(certainty, 2 * np.abs(second_link[y, x]))
    chosen = np.argsort(certainty)[: max(ALWAYS, np.count_nonzero(certainty < CERTAIN))]
    return y[chosen], x[chosen]


def _close_up(picture: Picture, place: Array, pitch: Point) -> Array:
    return close_up(picture, Lattice((place[0], place[1]), pitch), ch.HEAD_PITCH, ch.HEAD_PIXELS)


def _seen_as(close_ups: Array, quarter_turns: int) -> Array:
    turned = np.rot90(close_ups, quarter_turns, axes=(1, 2))
    batches = [infer(ch.HEADS_MODEL, turned[k : k + BATCH]) for k in range(0, len(turned), BATCH)]
    logits = np.concatenate(batches)[..., 0, 0]
    logits[:, ch.POINTS] = np.roll(logits[:, ch.POINTS], 2 * quarter_turns, axis=1)
    return logits
