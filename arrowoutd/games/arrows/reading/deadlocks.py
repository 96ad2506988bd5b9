"""Games deal only boards that can be cleared, which rules out some directions for a doubtful head."""

from collections.abc import Iterator
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.extent import Extent
from arrowoutd.games.arrows.reading.paths import STEPS
from arrowoutd.schema import Cell

AGAINST = 4.0
"""The evidence against a direction that would lock the board."""
RELIABLE = 4.5
"""The margin from which an arrow's direction is taken as given."""


def without_deadlocks(extent: Extent, cells: Cells) -> Cells:
    """A head's likeliest direction is never overruled: a deadlock may come of a misreading elsewhere."""
    arrows = [path for path in extent.paths if path.headed and path.margin > 0]
    doubtful = {k for k, path in enumerate(arrows) if path.margin < RELIABLE}
    if not doubtful:
        return cells
    owner = {cell: k for k, path in enumerate(arrows) for cell in path.cells}
    left, top, right, bottom = extent.box

    def ahead(k: int, step: Cell) -> Iterator[int]:
        x, y = arrows[k].cells[0]
        while left <= (x := x + step[0]) < right and top <= (y := y + step[1]) < bottom:
            if (other := owner.get((x, y), k)) != k:
                yield other

    blockers = {
        k: set() if k in doubtful else set(ahead(k, STEP[path.direction])) for k, path in enumerate(arrows)
    }
    # For each arrow, one bit for every doubtful one that must leave before it.
    awaited = [0] * len(arrows)
    try:
        for k in TopologicalSorter(blockers).static_order():
            awaited[k] = (k in doubtful) << k
            for other in blockers[k]:
                awaited[k] |= awaited[other]
    except CycleError:
        return cells
    logits = cells.logits.copy()
    for k in doubtful:
        evidence = logits[arrows[k].cells[0][::-1]][ch.DIRECTION]
        likeliest = evidence.argmax()
        for way, step in enumerate(STEPS):
            if way != likeliest and any(awaited[other] >> k & 1 for other in ahead(k, step)):
                evidence[way] -= AGAINST
    return replace(cells, logits=logits)
