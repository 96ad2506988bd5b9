"""An order for a thumb: always the nearest free arrow, and of equally near ones the one that frees most."""

from bisect import bisect_left, insort

import numpy as np

from arrowoutd.games.arrows.blocking import Blocking
from arrowoutd.schema import Cell

# Free arrows are kept in the order of a Hilbert curve, and this many on either side of the thumb are
# compared. That is all of them on most boards, and bounds the cost of a tap on the others.
_NEIGHBOURS = 24


def thumb_route(heads: list[Cell], blocking: Blocking, never: set[int]) -> list[int]:
    """Every arrow that can go while those in `never` stay, starting at the top left."""
    if not heads:
        return []
    spots = [complex(*head) for head in heads]
    ranked = _along_curve(heads)
    rank = {index: place for place, index in enumerate(ranked)}
    waits = [len(blockers) + (index in never) for index, blockers in enumerate(blocking.blockers)]
    free = [place for place, index in enumerate(ranked) if not waits[index]]
    ranked_spots = [spots[index] for index in ranked]
    thumb, at = complex(*map(min, zip(*heads, strict=True))), 0
    route: list[int] = []

    def frees(place: int) -> int:
        return sum(waits[other] == 1 for other in blocking.blocked[ranked[place]])

    while free:
        start = max(0, min(bisect_left(free, at) - _NEIGHBOURS, len(free) - 2 * _NEIGHBOURS))
        near = free[start : start + 2 * _NEIGHBOURS]
        distances = [abs(ranked_spots[place] - thumb) for place in near]
        least = min(distances)
        if distances.count(least) == 1:
            at = near[distances.index(least)]
        else:
            at = max((p for p, distance in zip(near, distances, strict=True) if distance == least), key=frees)
        del free[bisect_left(free, at)]
        thumb = ranked_spots[at]
        route.append(ranked[at])
        for other in blocking.blocked[ranked[at]]:
            waits[other] -= 1
            if not waits[other]:
                insort(free, rank[other])
    return route


def _along_curve(heads: list[Cell]) -> list[int]:
    """The indices of the heads, sorted along a Hilbert curve that starts at the top left."""
    places = np.array(heads, np.int64)
    places -= places.min(axis=0)
    x, y = places.T
    distance = np.zeros(len(heads), np.int64)
    for bit in reversed(range(int(places.max()).bit_length())):
        right, low = (x >> bit) & 1, (y >> bit) & 1
        distance = 4 * distance + ((3 * right) ^ low)
        x, y = np.where(low, x, y ^ -right), np.where(low, y, x ^ -right)
    return list(np.argsort(distance).tolist())
