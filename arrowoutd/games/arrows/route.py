"""An order for a thumb: always the nearest free arrow, and of equally near ones the one that frees most."""

from bisect import bisect_left, insort

import numpy as np

from arrowoutd.games.arrows.blocking import Blocking
from arrowoutd.games.arrows.board import Arrow

# Free arrows are kept in the order of a Hilbert curve, and this many on either side of the thumb are
# compared. That is all of them on most boards, and bounds the cost of a tap on the others.
_NEIGHBOURS = 24


def thumb_route(arrows: list[Arrow], blocking: Blocking, never: set[int]) -> list[int]:
    """Every arrow that can go while those in `never` stay, from the top left. Needs them `along_curve`."""
    spots = [complex(arrow.gx, arrow.gy) for arrow in arrows]
    waits = [blockers + (index in never) for index, blockers in enumerate(blocking.blockers)]
    # Negated, so that taps come off the cheap end of the list.
    free = [-index for index in reversed(range(len(arrows))) if not waits[index]]
    thumb = complex(min((s.real for s in spots), default=0), min((s.imag for s in spots), default=0))
    route: list[int] = []

    def frees(key: int) -> int:
        return sum(waits[other] == 1 for other in blocking.blocked_by(-key))

    at = 0
    while free:
        start = max(0, min(bisect_left(free, at) - _NEIGHBOURS, len(free) - 2 * _NEIGHBOURS))
        near = free[start : start + 2 * _NEIGHBOURS]
        distances = [abs(spots[-key] - thumb) for key in near]
        least = min(distances)
        if distances.count(least) == 1:
            at = near[distances.index(least)]
        else:
            at = max((k for k, distance in zip(near, distances, strict=True) if distance == least), key=frees)
        del free[bisect_left(free, at)]
        thumb = spots[-at]
        route.append(-at)
        for other in blocking.blocked_by(-at):
            waits[other] -= 1
            if not waits[other]:
                insort(free, -other)
    return route


def along_curve(arrows: list[Arrow]) -> list[Arrow]:
    """Sorted by their heads along a Hilbert curve that starts at the top left."""
    if not arrows:
        return []
    places = np.array([[arrow.gx for arrow in arrows], [arrow.gy for arrow in arrows]], np.int64).T
    places -= places.min(axis=0)
    x, y = places.T
    distance = np.zeros(len(arrows), np.int64)
    for bit in reversed(range(int(places.max()).bit_length())):
        right, low = (x >> bit) & 1, (y >> bit) & 1
        distance = 4 * distance + ((3 * right) ^ low)
        x, y = np.where(low, x, y ^ -right), np.where(low, y, x ^ -right)
    return [arrows[index] for index in np.argsort(distance).tolist()]
