"""Finds each number a place of its own: on its head, else back along its body, else beside it."""

from cmath import rect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import pi

from arrowoutd.games.arrows.layout import Layout, View
from arrowoutd.vision.picture import Array

PIN = 8
"""The radius of the mark on a head whose number had to move."""

# Points are complex numbers here. Distances from the head are in radii of a number.
_NEAREST_ON_BODY, _FARTHEST_ON_BODY, _STEP_ON_BODY = 1.5, 5.8, 0.25
# Round a head that points east: nearest first, and behind it before ahead of it.
_AROUND = [
    -rect(distance, turn * pi / 8)
    for distance in (1.6, 2.1, 2.7, 3.4, 4.2, 5, 6, 7)
    for turn in sorted(range(-7, 9), key=abs)
]


@dataclass(frozen=True)
class Numbers:
    radius: float
    leads: list[list[complex]]
    """For each tap, a line of pixels from its head to its number: one point if the two coincide."""


class _Room:
    """Discs that no number's centre may enter, filed under each square of a grid that they touch."""

    def __init__(self, widest: float) -> None:
        self._side = 2 * widest
        self._discs: dict[tuple[float, float], list[tuple[complex, float]]] = defaultdict(list)

    def take(self, centre: complex, reach: float) -> None:
        x, y = (centre.real - reach) // self._side, (centre.imag - reach) // self._side
        for square in ((x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)):
            self._discs[square].append((centre, reach))

    def is_free(self, spot: complex, own: complex | None = None) -> bool:
        for centre, reach in self._discs.get((spot.real // self._side, spot.imag // self._side), ()):
            if abs(spot - centre) < reach and centre != own:
                return False
        return True


def place_numbers(layout: Layout, first: int, stop: int, view: View, radius: float) -> Numbers | None:
    """No number touches another or covers another's head. None when they are too crowded for that."""
    cells = _points(view.pixels(layout.span(first, stop)))
    starts = (layout.starts[first : stop + 1] - layout.starts[first]).tolist()
    leads = [[cells[start]] for start in starts[:-1]]
    room, crowded = _Room(2 * radius), []
    for (head,) in leads:
        room.take(head, radius + PIN)
    for index, (head,) in enumerate(leads):
        if room.is_free(head, own=head):
            room.take(head, 2 * radius)
        else:
            crowded.append(index)
    steps = _points(layout.steps[first:stop])
    for index in crowded:
        for spot, way in _places(cells[starts[index] : starts[index + 1]], steps[index], radius):
            if (
                room.is_free(spot)
                and radius <= spot.real <= view.width - radius
                and radius <= spot.imag <= view.height - radius
            ):
                leads[index] = [*way, spot]
                room.take(spot, 2 * radius)
                break
        else:
            return None
    return Numbers(radius, leads)


def _places(path: list[complex], step: complex, radius: float) -> Iterator[tuple[complex, list[complex]]]:
    """Spots to try, each with the corners on the way to it."""
    wanted, travelled = _NEAREST_ON_BODY, 0.0
    for passed, (start, end) in enumerate(pairwise(path), 1):
        length = abs(end - start) / radius
        while wanted <= min(travelled + length, _FARTHEST_ON_BODY):
            yield start + (end - start) * (wanted - travelled) / length, path[:passed]
            wanted += _STEP_ON_BODY
        travelled += length
    head, ahead = path[:1], radius * step / abs(step)
    for offset in _AROUND:
        yield head[0] + ahead * offset, head


def _points(pairs: Array) -> list[complex]:
    return list((pairs[:, 0] + 1j * pairs[:, 1]).tolist())
