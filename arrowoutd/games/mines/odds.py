"""The chance of a mine in each cell: exact where the work allows, else estimated from small windows."""

import math
from dataclasses import dataclass

import numpy as np

from arrowoutd.games.mines.field import MINE, SAFE, UNKNOWN, bordered
from arrowoutd.games.mines.layouts import build_graph, frontier_order, list_layouts, settle
from arrowoutd.games.mines.weigh import ANY_TOTAL, NEARLY, weigh
from arrowoutd.vision.picture import Array

WEIGHTS_A_STATE, MOST_WEIGHTS = 16, 14_000_000
"""A weight takes far less time than a state, but 16 bytes."""
CORE, REACH = 4, 2
"""An estimate covers CORE x CORE cells at a time, from the numbers within REACH of them."""
WINDOW_WORK = 200_000


class Impossible(Exception):
    """No layout fits. `cell` is a number that cannot be met, as (x, y), where one alone is to blame."""

    def __init__(self, cell: tuple[int, int] | None = None) -> None:
        self.cell = cell


class TooHard(Exception):
    """The exact count needs more work than was allowed."""


@dataclass(frozen=True, slots=True)
class Odds:
    risk: Array
    """Shaped like the field; exactly 0 or 1 only where certain."""
    log_layouts: float


class Layouts:
    """The layouts that fit a field's numbers. Raises `Impossible` or `TooHard`."""

    def __init__(self, field: Array, work: int, *, whole: bool = False) -> None:
        """`work` limits the graph's states. With `whole`, it takes in the cells off the frontier too."""
        self.field, needs, room = _settled(field)
        self.work = work
        cells, width = self.field.ravel(), field.shape[1]
        self.order = frontier_order(cells, width, room)
        if whole:
            spare = np.setdiff1d(np.flatnonzero(cells == UNKNOWN), self.order)
            self.order = np.concatenate([self.order, spare], dtype=np.int32)
        self.starts, self.links = build_graph(cells, width, needs, room, self.order, work)
        if not len(self.starts):
            raise TooHard

    def odds(self, total: int | None, density: float = 0.2) -> Odds:
        """With no total, each cell is a mine with chance `density` before the numbers are heard."""
        risk = np.empty(self.field.shape)
        log_layouts = weigh(
            self.field.ravel(),
            self.order,
            self.starts,
            self.links,
            ANY_TOTAL if total is None else total,
            density,
            min(self.work * WEIGHTS_A_STATE, MOST_WEIGHTS),
            risk.ravel(),
        )
        if math.isnan(log_layouts):
            raise TooHard
        if log_layouts == -math.inf:
            raise Impossible
        return Odds(risk, log_layouts)

    def listed(self, total: int) -> Array:
        """One row of booleans for each layout, a column for each cell of `order`."""
        count = round(math.exp(self.odds(total).log_layouts))
        masks = list_layouts(self.starts, self.links, total - int((self.field == MINE).sum()), count)
        return np.asarray(masks[:, None] >> np.arange(len(self.order)) & 1, bool)


def _settled(field: Array) -> tuple[Array, Array, Array]:
    field = field.copy()
    needs, room = np.zeros(field.size, np.int8), np.zeros(field.size, np.int8)
    if unmet := settle(field.ravel(), field.shape[1], needs, room):
        y, x = divmod(unmet, field.shape[1])
        raise Impossible((x - 1, y - 1))
    return field, needs, room


def with_certain(field: Array, risk: Array) -> Array:
    """The field with its certain cells filled in."""
    known, unknown = field.copy(), field == UNKNOWN
    known[unknown & (risk == 0)] = SAFE
    known[unknown & (risk == 1)] = MINE
    return known


def uncertain(risk: Array) -> Array:
    return np.asarray(np.clip(risk, NEARLY, 1 - NEARLY))


def estimate(field: Array, density: float) -> Array:
    """Risks from the nearby numbers only. Leaving numbers out adds layouts, so what is certain stays true."""
    field = _settled(field)[0]
    risk = np.full(field.shape, density)
    for top in range(1, field.shape[0] - 1, CORE):
        for left in range(1, field.shape[1] - 1, CORE):
            y, x = max(top - REACH - 1, 0), max(left - REACH - 1, 0)
            part = field[y : top + CORE + REACH + 1, x : left + CORE + REACH + 1]
            window = bordered(np.where(part < UNKNOWN, SAFE, part))
            window[2:-2, 2:-2] = part[1:-1, 1:-1]  # the rim's numbers have neighbours out of sight
            try:
                local = Layouts(window, WINDOW_WORK).odds(None, density).risk[1:-1, 1:-1]
            except TooHard:
                continue
            except Impossible:
                raise Impossible from None
            risk[top : top + CORE, left : left + CORE] = local[top - y :, left - x :][:CORE, :CORE]
            part[:] = with_certain(part, local)
    field = _settled(field)[0]
    return np.where(field == UNKNOWN, uncertain(risk), field == MINE)
