"""Lets the cell network choose among the scout's lattices."""

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import probe
from arrowoutd.games.arrows.reading.extent import CLEAR, grown
from arrowoutd.games.arrows.reading.scout import Survey
from arrowoutd.vision.lattice import Lattice
from arrowoutd.vision.picture import Picture

MOST_DRIFT = 0.09
"""A lattice that is off by more of a pitch than this, anywhere on the board, is corrected."""
FEW_NODES = 30


def likely_lattices(
    picture: Picture, survey: Survey, least: float = 0.35, only_at_nodes: bool = False
) -> list[Lattice]:
    """The proposals on which a small window shows arrows and little else, the cleanest first."""
    rated: list[tuple[float, Lattice]] = []
    for lattice, centre in survey.proposals():
        cells = probe(picture, lattice, centre)
        sure = cells.arrow > 0.9
        heads = sure & (cells.logits[..., ch.HEAD] > CLEAR)
        if only_at_nodes:
            heads &= (
                np.abs(
                    cells.lattice.cells(survey.nodes[:, :2])[:, None, None] - np.indices(heads.shape).T
                ).max(axis=3)
                < 0.5
            ).any(axis=0)
        if not heads.any() and (only_at_nodes or sure.sum() < 12):
            continue
        unsure = ((cells.arrow > 0.1) & ~sure) | ((cells.foreign > 0.5) & grown(sure, 1))
        quality = sure.sum() / (sure.sum() + unsure.sum())
        if quality < least:
            continue
        better, drift = cells.better_lattice()
        # A window knows the lattice better than the scout only if it holds the whole board.
        whole = sure.sum() == sure[1:-1, 1:-1].sum() and len(survey.near(lattice.mean_pitch)) < FEW_NODES
        rated.append((quality - 0.05 * len(rated), better if whole and drift > MOST_DRIFT else lattice))
        if len(rated) == 1 and quality > 0.95 and np.count_nonzero(sure) >= 12:
            break
    return [lattice for _, lattice in sorted(rated, key=lambda pair: -pair[0])]
