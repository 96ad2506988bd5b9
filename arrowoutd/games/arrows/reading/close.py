"""A second opinion on the least certain cells, from a network that sees each one close up."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import batched

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import Cells, close_up, seen_as
from arrowoutd.vision.cores import CORES, side_by_side
from arrowoutd.vision.lattice import Lattice
from arrowoutd.vision.net import lead, sigmoid, softmax
from arrowoutd.vision.picture import Array, Picture

CERTAIN = 7.0
HINT = -7.0
WEAK_LINK = 3.0
ALWAYS = 48
"""This many ends get a close look however certain they seem; the least certain go first."""
LEAST_BATCH, BATCH = 4, 32
MANY, MOST_ENLARGED = 100, 150
"""Past these counts of cells, fewer views and no enlargements keep the time within a second."""
SURPRISE = 1.5
MOST_LINK = 6.0
"""The most evidence on a link that a close-up may give: it sees only the edge of the next cell."""
PLAIN_WAY = 6.0
MOST_GAIN = 1.2
ZOOMS = (1.4, 2)
"""A small mark on a fat body or a tile shows its direction better enlarged. The clearest size counts most."""
# The weights that best fit fresh renderings. Close up, directions show far better, but kinds need context.
FAR, NEAR = np.ones(ch.CELL_CHANNELS, np.float32), np.zeros(ch.CELL_CHANNELS, np.float32)
FAR[ch.KIND], NEAR[ch.KIND] = 0.9, 0.55
FAR[ch.LINKS], NEAR[ch.LINKS] = 0.7, 0.5
FAR[ch.HEAD], NEAR[ch.HEAD] = 0.7, 0.95
FAR[ch.DIRECTION], NEAR[ch.DIRECTION] = 0.2, 1.05


def look_closely(cells: Cells, only: Array | bool = True, views: int = 1) -> Cells:
    """Adds the close-up network's evidence, to the least certain cells first."""
    y, x = np.nonzero(possible_ends(cells) & only)
    if not len(y):
        return cells
    logits, far = cells.logits.copy(), cells.logits[y, x]
    places, certainty = cells.lattice.pixels(np.column_stack([x, y])), _certainty(far)
    first, others = np.split(np.argsort(certainty), [max(ALWAYS, int((certainty < CERTAIN).sum()))])
    both = logits[y[first], x[first]] = _combined(cells, far[first], places[first], views)
    # A skin that fools the cell network once may have fooled it where it was certain, too.
    ways = far[first, ch.DIRECTION]
    overruled = (both[:, ch.DIRECTION].argmax(axis=1) != ways.argmax(axis=1)) & (lead(ways) > SURPRISE)
    others = others[far[others, ch.HEAD] > 0]
    if (
        len(others)
        and (overruled & (both[:, ch.HEAD] > CERTAIN) & (both[:, ch.KIND].argmax(axis=1) == ch.ARROW)).any()
    ):
        logits[y[others], x[others]] = _combined(cells, far[others], places[others], views)
    return replace(cells, logits=logits)


def _combined(cells: Cells, far: Array, places: Array, views: int) -> Array:
    views = views if len(places) <= MANY else min(views, 2)

    def at(places: Array, zoom: float) -> Array:
        across, down = cells.lattice.pitch
        return _ask(cells.picture, [Lattice((x, y), (across / zoom, down / zoom)) for x, y in places], views)

    near = at(places, 1)
    near[:, ch.LINKS] = near[:, ch.LINKS].clip(-MOST_LINK, MOST_LINK)
    # Only the surroundings tell a caption's edge from a bare cell.
    near[:, [ch.EMPTY, ch.FOREIGN]] = np.logaddexp(near[:, [ch.EMPTY]], near[:, [ch.FOREIGN]])
    is_head = (FAR * far + NEAR * near)[:, ch.HEAD] > -1
    may_be_arrow = near[:, ch.ARROW] > near[:, ch.KIND].max(axis=1) - 2
    unsure = is_head & may_be_arrow & (lead(near[:, ch.DIRECTION]) < PLAIN_WAY)
    if 0 < unsure.sum() <= MOST_ENLARGED:
        sizes = np.stack([near[unsure], *(at(places[unsure], zoom) for zoom in ZOOMS)], axis=1)
        near[unsure, ch.DIRECTION] = _clearest(
            sizes[..., ch.DIRECTION], far[unsure, ch.LINKS].max(axis=1) > 0
        )
    return np.asarray(FAR * far + NEAR * near)


def _clearest(ways: Array, has_body: Array) -> Array:
    """From heads x sizes x directions. An enlargement may settle a doubt, but a contradiction is one."""
    leads = lead(ways.reshape(-1, 8)).reshape(len(ways), -1)
    mixed = (ways * softmax(leads / 2)[..., None]).sum(axis=1)
    had_a_view = np.flatnonzero(leads[:, 0] > SURPRISE)
    favourites = (had_a_view, ways[had_a_view, 0].argmax(axis=1))
    mixed[favourites] = mixed[had_a_view].max(axis=1)
    # Enlarged, a face loses the pointer ahead of it, which may be all that tells its front from its back.
    each, best = np.flatnonzero(has_body), mixed[has_body].argmax(axis=1)
    back = (best + 4) % 8
    most = ways[each, 0, best] - ways[each, 0, back] + MOST_GAIN
    mixed[each, back] = np.maximum(mixed[each, back], mixed[each, best] - most.clip(0))
    return np.asarray(mixed)


def head_chances(picture: Picture, places: Array, pitches: Array) -> Array:
    """For places on no lattice, the chance that each holds a head of about that pitch."""
    logits = _ask(picture, [Lattice((x, y), (p, p)) for (x, y), p in zip(places, pitches, strict=True)], 1)
    is_head = softmax(logits[:, ch.KIND])[:, ch.ARROW] * sigmoid(logits[:, ch.HEAD])
    return np.asarray(is_head * softmax(logits[:, ch.DIRECTION]).max(axis=1))


def possible_ends(cells: Cells) -> Array:
    filled = cells.kinds[..., ch.EMPTY] < 0.95
    # A lone tile is easily taken for a wall or a button.
    other = (filled & (cells.kinds[..., [ch.ARROW, ch.WALL]].max(axis=2) < 0.5)).astype(np.uint8)
    alone = cv2.boxFilter(other, -1, (3, 3), normalize=False) <= 2
    # A tip that touches the next arrow's tail reads as a weak link.
    ends = (_second_link(cells.logits) < WEAK_LINK) & ((cells.arrow > 0.005) | (filled & alone))
    # Two arrows that touch look like one, with a hint of a head in its middle.
    return np.asarray(ends | ((cells.arrow > 0.5) & (cells.logits[..., ch.HEAD] > HINT)))


def _second_link(logits: Array) -> Array:
    return np.sort(logits[..., ch.LINKS], axis=-1)[..., -2]


def _certainty(logits: Array) -> Array:
    kinds, head = logits[:, ch.KIND], logits[:, ch.HEAD]
    of_head = np.where(head > 0, np.minimum(head, lead(logits[:, ch.DIRECTION])), -head)
    of_kind = np.where(kinds.argmax(axis=1) == ch.ARROW, 1.5 * lead(kinds), 0)
    return np.asarray(np.min([of_head, of_kind, 2 * np.abs(_second_link(logits))], axis=0))


def _ask(picture: Picture, lattices: list[Lattice], views: int) -> Array:
    """The mean answer for the cell at each lattice's origin."""

    def answer(batch: Iterable[Lattice]) -> Array:
        images = np.stack([close_up(picture, at, ch.CLOSE_PITCH, ch.CLOSE_PIXELS) for at in batch])
        return np.asarray(np.mean([seen_as(ch.CLOSE_MODEL, images, view) for view in range(views)], axis=0))

    size = min(max(-(-len(lattices) // CORES), LEAST_BATCH // views), BATCH)
    return np.concatenate(side_by_side(answer, batched(lattices, size, strict=False)))[:, 0, 0]
