"""Splits the taps into stages that each fit one phone screen."""

from dataclasses import dataclass, replace
from math import ceil, sqrt

import numpy as np

from arrowoutd.games.arrows.layout import Layout, View
from arrowoutd.games.arrows.placement import Numbers, place_numbers
from arrowoutd.vision.draw import PHONE_WIDTH
from arrowoutd.vision.picture import Array

HEADER = 96
TALLEST = 21_000
"""Of all stages together, before a long answer is scaled down: galleries blur or refuse much taller ones."""

# Each stage counts from 1, so that no number needs more than two digits.
_EASY_TAPS, _MOST_TAPS, _FEWEST_TAPS = 70, 99, 30
_LARGEST_VIEW = np.array([PHONE_WIDTH, 2000])
_LOWEST_VIEW, _MARGIN = 420, 40
_TIGHT_RADIUS, _SMALL_RADIUS, _GOOD_RADIUS = 17, 19, 25
# Pixels a cell: the most that is useful, what needs no close-up, and the same where one stage would do.
_LARGEST_CELL, _CLEAR_CELL, _FAIR_CELL = 200, 26, 15
_CLOSE_UP_CELLS = (36, 30, 26, 22, 18, 15, 12)
_FALLBACK = 3
"""The index of the size to use when none holds every tap."""
_CONTEXT = 3
"""Cells shown round the heads of a close-up."""


@dataclass(frozen=True)
class Stage:
    first: int
    stop: int
    view: View
    numbers: Numbers


@dataclass(frozen=True)
class _Style:
    """One way to split the taps."""

    cell: float | None
    """Pixels a cell in close-ups, or None for the whole board in every stage."""
    most_taps: int


def plan_stages(layout: Layout) -> list[Stage]:
    """At least one stage, all at one scale. They leave out the taps that would make too tall a picture."""
    # The side of the square of cells that an arrow fills, on average.
    room = sqrt(layout.starts[-1] / len(layout.arrows)) if layout.arrows else 1
    style = _clearest_style(layout, room)
    stages: list[Stage] = []
    first, height = 0, 0
    while first < layout.taps or not stages:
        stop, view = _next_run(layout, style, first)
        while (numbers := place_numbers(layout, first, stop, view, _radius(view.cell, room))) is None:
            stop, view = _next_run(layout, _Style(style.cell, (stop - first) * 4 // 5), first)
        height += HEADER + view.height
        if height > TALLEST:
            break
        stages.append(Stage(first, stop, view, numbers))
        first = stop
    return stages


def fits_one_stage(layout: Layout) -> bool:
    return layout.taps <= _EASY_TAPS and plan_stages(layout)[0].stop == layout.taps


def _radius(cell: float, room: float) -> float:
    """Of a number. Where a slightly smaller one fits in a cell, that is clearer than moving it."""
    radius = max(0.24 * cell, min(_GOOD_RADIUS, 0.41 * cell * min(room, 1.3)), _SMALL_RADIUS)
    return min(radius, 0.499 * cell) if cell >= 2 * _TIGHT_RADIUS else radius


def _clearest_style(layout: Layout, room: float) -> _Style:
    """The one with the largest cells that holds every tap in stages of a useful length."""
    whole = _frame(layout.low, layout.high, _LARGEST_CELL).cell
    # Only long arrows leave room for the numbers that don't fit on their heads.
    side_by_side = 2 * _TIGHT_RADIUS / max(1, room - 0.7)
    full_width = (PHONE_WIDTH - 2 * _MARGIN) / float((layout.high - layout.low)[0])
    # A close-up that would lose only a few columns keeps them all.
    cells = [
        full_width if max(side_by_side, cell / 1.3) < full_width < cell else max(cell, whole)
        for cell in _CLOSE_UP_CELLS
    ]
    styles = [_Style(cell, _MOST_TAPS) for cell in dict.fromkeys(cells) if cell >= side_by_side]
    fallback = styles[min(len(styles) - 1, _FALLBACK)]
    if not layout.taps or whole >= max(
        side_by_side, _FAIR_CELL if layout.taps <= _EASY_TAPS else _CLEAR_CELL
    ):
        styles = [_Style(None, _EASY_TAPS), _Style(None, _MOST_TAPS), *styles]
    for style in styles:
        first, height = 0, 0
        for _ in range(max(1, ceil(layout.taps / _FEWEST_TAPS))):
            first, view = _next_run(layout, style, first)
            height += HEADER + view.height
            if height > TALLEST:
                break
            if first == layout.taps:
                return style
    return fallback


def _next_run(layout: Layout, style: _Style, first: int) -> tuple[int, View]:
    """Where the stage that begins at `first` stops, and what it shows."""
    left = layout.taps - first
    count = ceil(left / ceil(left / style.most_taps)) if left else 0
    if style.cell is None:
        whole = _frame(layout.low, layout.high, _LARGEST_CELL)
        if layout.taps <= 2 * _EASY_TAPS:
            return first + count, whole
        rows = layout.heads[first : first + count, 1]
        low = np.maximum(layout.low, (-np.inf, rows.min() - _CONTEXT))
        high = np.minimum(layout.high, (np.inf, rows.max() + _CONTEXT))
        return first + count, _close_up(layout, low, high, whole.cell)
    heads = layout.heads[first : first + min(left, style.most_taps)]
    lows = np.maximum(np.minimum.accumulate(heads) - _CONTEXT, layout.low)
    highs = np.minimum(np.maximum.accumulate(heads) + _CONTEXT, layout.high)
    count = max(1, int(((highs - lows) * style.cell <= _LARGEST_VIEW - 2 * _MARGIN + 1).all(axis=1).sum()))
    return first + count, _close_up(layout, lows[count - 1], highs[count - 1], style.cell)


def _close_up(layout: Layout, low: Array, high: Array, cell: float) -> View:
    close = _around(low, high, cell)
    # Show more of the board rather than the void beside it.
    earliest = layout.low - _MARGIN / close.cell
    latest = layout.high + _MARGIN / close.cell - (close.far_corner - close.corner)
    corner = np.where(earliest < latest, np.clip(close.corner, earliest, latest), (earliest + latest) / 2)
    return replace(close, corner=corner)


def _frame(low: Array, high: Array, largest_cell: float) -> View:
    return _around(low, high, float(min(largest_cell, *((_LARGEST_VIEW - 2 * _MARGIN) / (high - low)))))


def _around(low: Array, high: Array, cell: float) -> View:
    height = max(_LOWEST_VIEW, round((high - low)[1] * cell) + 2 * _MARGIN)
    return View((low + high - np.array([PHONE_WIDTH, height]) / cell) / 2, cell, PHONE_WIDTH, height)
