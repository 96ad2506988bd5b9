"""Fits lattices through the scout's nodes, and lets the cell network choose among them."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import MOST_DRIFT, PROBE, probe
from arrowoutd.games.arrows.reading.close import head_chances, look_closely
from arrowoutd.games.arrows.reading.extent import CLEAR, FEW_ARROWS, LAST_ARROWS, grown, in_toolbars
from arrowoutd.games.arrows.reading.ruling import FAINT, PLAIN, ruling_around
from arrowoutd.games.arrows.reading.scout import CROWD, PITCH, WEIGHT, Y
from arrowoutd.schema import Point
from arrowoutd.vision.lattice import Lattice, lattices_through
from arrowoutd.vision.picture import Array, Picture

ALIKE = 0.35
"""Nodes whose pitches differ by less than this, as a logarithm, may be of one board."""
FAINTEST = 0.3
FEW_NODES = 30
MOST_CHECKED = 40
LAST_HEADS = 2
"""When all else fails, this many heads are each tried at the pitch that the scout gave them."""


class Proposal(NamedTuple):
    lattice: Lattice
    centre: Point
    """A place to try it."""
    nodes: int
    is_ruled: bool = False


def likely_lattices(picture: Picture, nodes: Array) -> Iterator[Lattice]:
    return _rated(picture, _proposals(picture, nodes))


def ruled_lattices(picture: Picture, nodes: Array, head: Array) -> Iterator[Lattice]:
    """Those that follow the dots or tiles around a head which another lattice showed."""
    return _rated(picture, _on_a_ruling(picture, nodes, head[None]))


def _rated(picture: Picture, proposals: Iterator[Proposal]) -> Iterator[Lattice]:
    """The lattices on which a small window shows arrows and little else, the cleanest first."""
    rated: list[tuple[float, Lattice]] = []
    tried: list[tuple[Lattice, Point | None]] = []
    for lattice, centre, count, is_ruled in proposals:
        if any(lattice.is_like(other, centre) and _is_near(other, place, centre) for other, place in tried):
            continue
        tried.append((lattice, centre))
        cells = probe(picture, lattice, centre)
        # Marks that sit off the middle of their tiles put every node a little to one side.
        offsets = cells.logits[cells.arrow > 0.9, ch.OFFSET]
        if len(offsets) >= 10 and np.abs(offsets.mean(axis=0)).max() > MOST_DRIFT:
            lattice = lattice.from_cell(*offsets.mean(axis=0))
            cells = probe(picture, lattice, centre)
        if 0 < np.count_nonzero(cells.arrow > 0.1) < FEW_ARROWS:
            cells = look_closely(cells, cells.arrow > 0.1)
        sure = cells.arrow > 0.9
        heads = np.count_nonzero(sure & (cells.logits[..., ch.HEAD] > CLEAR))
        if not heads and sure.sum() < 12:
            continue
        unsure = ((cells.arrow > 0.1) & ~sure) | ((cells.foreign > 0.5) & grown(sure, 1))
        quality = sure.sum() / (sure.sum() + unsure.sum())
        if quality < 0.35 or (heads < 3 and (cells.foreign > 0.5).mean() > 0.3):
            continue
        tried[-1] = (tried[-1][0], None)
        better, drift = cells.better_lattice()
        # A window knows the lattice better than the scout only if it holds the whole board.
        whole = sure.sum() == sure[1:-1, 1:-1].sum() and count < FEW_NODES
        lattice = better if whole and drift > MOST_DRIFT else lattice
        if quality > 0.9 and (heads >= 4 or sure.sum() >= 30):
            yield lattice
        else:
            # Where the scout is unsure of the pitch, the true lattice is the one that takes in most heads.
            rated.append((quality - 1.5 / (2 + heads) - 0.01 * len(rated) + 0.6 * is_ruled, lattice))
    yield from (lattice for _, lattice in sorted(rated, key=lambda pair: -pair[0]))


def _is_near(lattice: Lattice, tried: Point | None, place: Point) -> bool:
    """A lattice that failed gets another try where the window would show other cells. None is everywhere."""
    return tried is None or bool(np.abs(lattice.cells(tried) - lattice.cells(place)).max() < PROBE / 2 - 1)


def _proposals(picture: Picture, nodes: Array) -> Iterator[Proposal]:
    """Crowded boards come first."""
    for group in _by_pitch(nodes, CROWD):
        yield from _fitted(group, CROWD)
        # Between fat bodies the gaps look like arrows too, and put nodes on a lattice of half the pitch.
        for scale in (0.5, 1):
            for half, centre, count, _ in islice(_fitted(group * (1, 1, 1, scale), CROWD), 1):
                for cell in np.ndindex(2, 2):
                    pitch = (2 * half.pitch[0], 2 * half.pitch[1])
                    yield Proposal(Lattice(half.from_cell(*cell).origin, pitch), centre, count)
    if not len(nodes):
        return
    nodes, heads = _with_heads(picture, nodes)
    in_playfield = heads[~in_toolbars(picture, heads[:, Y])]
    yield from _on_a_ruling(picture, nodes, in_playfield)
    if not len(in_playfield):
        return
    alike = np.abs(np.log(nodes[:, PITCH, None] / heads[:, PITCH])) < ALIKE
    close = np.abs(nodes[:, None, :2] - heads[:, :2]).max(axis=2) < 8 * heads[:, PITCH]
    for group in _by_pitch(nodes[(alike & close).any(axis=1)], FAINTEST):
        yield from _fitted(group, FAINTEST)
    yield from _through_glyphs(in_playfield)
    # Short snakes with room around them look like the glyphs of a coarser board.
    if len(in_playfield) >= LAST_ARROWS:
        half = np.median(in_playfield[:, PITCH]) / 2
        fine = nodes[close.any(axis=1) & (nodes[:, PITCH] < 2.6 * half)]
        yield from islice(_fitted(fine * (1, 1, 1, 0) + (0, 0, 0, half), FAINTEST), 3)
    for x, y, _, pitch in in_playfield[:LAST_HEADS].tolist():
        yield Proposal(Lattice((x, y), (pitch, pitch)), (x, y), 1)


def _by_pitch(nodes: Array, least: float) -> Iterator[Array]:
    """The two heaviest groups of nodes that agree on the pitch."""
    for _ in range(2):
        if nodes[:, WEIGHT].sum() < least:
            return
        logs = np.log(nodes[:, PITCH])
        tried = np.arange(logs.min(), logs.max() + 0.05, 0.05)
        support = (np.exp(-(((tried[:, None] - logs) / 0.2) ** 2)) * nodes[:, WEIGHT]).sum(axis=1)
        members = np.abs(logs - tried[support.argmax()]) < ALIKE
        if nodes[members, WEIGHT].sum() >= least:
            yield nodes[members]
        nodes = nodes[~members]


def _fitted(nodes: Array, least: float) -> Iterator[Proposal]:
    places, weights = nodes[:, :2], nodes[:, WEIGHT]
    guess = float(np.exp(np.average(np.log(nodes[:, PITCH]), weights=weights)))
    tried = places[np.argsort(-weights)[:40]]
    close = (np.abs(tried[:, None] - places) < 4 * guess).all(axis=2) * weights
    x, y = np.average(places, axis=0, weights=close[close.sum(axis=1).argmax()]).tolist()
    found = lattices_through(places, weights, guess)
    for held, lattice in found:
        if held >= least / 2:
            yield Proposal(lattice, (x, y), len(nodes))
    # The corners of fat or outlined bodies lie between the cells.
    for _, lattice in found[:1] if weights.sum() > CROWD / 3 else ():
        for half in ((0.5, 0.5), (0.5, 0), (0, 0.5)):
            yield Proposal(lattice.from_cell(*half), (x, y), len(nodes))


def _with_heads(picture: Picture, nodes: Array) -> tuple[Array, Array]:
    """The nodes reweighted, and those that are true heads. On a sparse board, text outweighs the arrows."""
    nodes = nodes.copy()
    nodes[in_toolbars(picture, nodes[:, Y]), WEIGHT] *= 0.2
    # Large things are few and text is small, so size counts too.
    checked = np.argsort(-nodes[:, WEIGHT] * np.sqrt(nodes[:, PITCH]))[:MOST_CHECKED]
    heads = checked[head_chances(picture, nodes[checked, :2], nodes[checked, PITCH]) > 0.5]
    nodes[heads, WEIGHT] *= 2
    return nodes, nodes[heads]


def _on_a_ruling(picture: Picture, nodes: Array, heads: Array) -> Iterator[Proposal]:
    """With the pitch of the dots or tiles around the likeliest head, or else around the picture's middle."""
    middle = np.array([picture.width, picture.height]) / 2
    for place in (*heads[np.argsort(np.abs(heads[:, :2] - middle).sum(axis=1))[:1], :2], middle):
        pitch, strength, axes = ruling_around(picture, tuple(place))
        if strength < FAINT:
            continue
        away = np.abs(nodes[:, :2] - place).max(axis=1) / max(3 * pitch, middle.min() / 2)
        weights = nodes[:, WEIGHT] * np.exp(-(away**2)) * (nodes[:, PITCH] < 2 * pitch)
        centre = tuple(place)
        if weights.sum() > FAINTEST:
            x, y = np.angle(weights @ np.exp(2j * np.pi / pitch * nodes[:, :2])) * pitch / (2 * np.pi)
            centre = tuple(nodes[weights.argmax(), :2]) if place is middle else centre
            yield Proposal(Lattice((x, y), (pitch, pitch)), centre, 0, strength > PLAIN)
        if strength > PLAIN:
            for cell in np.ndindex(2, 2):
                yield Proposal(Lattice(axes, (pitch, pitch)).from_cell(*np.divide(cell, 2)), centre, 0, True)


def _through_glyphs(heads: Array) -> Iterator[Proposal]:
    """Small glyphs in large cells look like arrows of a finer board, so their spacing must give the pitch."""
    if len(heads) < 3:  # two fit any lattice
        return
    size = np.median(heads[:, PITCH])
    heads = heads[np.abs(np.log(heads[:, PITCH] / size)) < 2 * ALIKE].copy()
    apart = np.abs(heads[:, None, :2] - heads[:, :2]).max(axis=2)
    if not (apart > 1.5 * size).any():
        return
    nearest = apart[apart > 1.5 * size].min()
    for guess in (nearest, nearest / 2.4):
        if 1.4 * size < guess < 10 * size:
            heads[:, PITCH] = guess
            yield from _fitted(heads, heads[:, WEIGHT].sum() * 1.2)
