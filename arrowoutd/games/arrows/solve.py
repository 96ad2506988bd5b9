"""The order of the taps. Removing an arrow never blocks another, so any free arrow is a right one."""

from arrowoutd.games.arrows.blocking import Blocking, find_blocking
from arrowoutd.games.arrows.board import STEP, Arrow, Board, Solution, what_next
from arrowoutd.games.arrows.route import along_curve, thumb_route
from arrowoutd.games.arrows.settings import Settings
from arrowoutd.result import Refusal

_MOST_NAMED = 8


def solve(board: Board, settings: Settings) -> Solution:
    arrows = along_curve(board.arrows)
    blocking = find_blocking(arrows, board.walls, settings.own_body_blocks)
    outwards = {direction for direction in STEP for side in board.cut if side in direction}
    unsure = {index for index, arrow in enumerate(arrows) if arrow.cut_off or arrow.dir in outwards}
    route = thumb_route(arrows, blocking, unsure | blocking.walled.keys())
    left = sorted(set(range(len(arrows))).difference(route))
    if left and (cycle := _cycle(blocking)):
        raise Refusal("arrows_deadlock", _describe([arrows[i] for i in cycle]), _advice(board))
    if left and not board.cut:
        index, wall = min(blocking.walled.items())
        message = f"The board can't be cleared: {arrows[index]} runs into the wall at {wall}."
        raise Refusal("arrows_walled_in", message, _advice(board))
    return Solution(
        order=[arrows[i].id for i in route],
        waiting=[arrows[i].id for i in left],
        cut=board.cut,
        advice=what_next(board.cut, bool(route)) if board.cut else None,
    )


def blocking_cycle(board: Board, settings: Settings) -> list[Arrow]:
    """Arrows of which each is blocked by the next, and the last by the first; empty when there are none."""
    arrows = along_curve(board.arrows)
    return [arrows[i] for i in _cycle(find_blocking(arrows, board.walls, settings.own_body_blocks))]


def _cycle(blocking: Blocking) -> list[int]:
    waits = blocking.blockers.copy()
    free = [index for index, count in enumerate(waits) if not count]
    for index in free:
        for other in blocking.blocked_by(index):
            waits[other] -= 1
            if not waits[other]:
                free.append(other)
    if len(free) == len(waits):
        return []
    # Each stuck arrow has a stuck blocker, so following them must come round.
    blocker = {other: i for i, count in enumerate(waits) if count for other in blocking.blocked_by(i)}
    index, seen = min(blocker), set()
    while index not in seen:
        seen.add(index)
        index = blocker[index]
    return _shortest_cycle(blocking, index)


def _shortest_cycle(blocking: Blocking, start: int) -> list[int]:
    """The fewer arrows are named, the sooner the misread one is found."""
    next_towards_start: dict[int, int] = {}
    queue = [start]
    for index in queue:
        for other in blocking.blocked_by(index):
            if other not in next_towards_start:
                next_towards_start[other] = index
                queue.append(other)
    cycle = [start]
    while (index := next_towards_start[cycle[-1]]) != start:
        cycle.append(index)
    return cycle


def _describe(cycle: list[Arrow]) -> str:
    if len(cycle) == 1:
        return f"The board can't be cleared: {cycle[0]} runs into its own body, and own_body_blocks is on."
    names = [_with_pixel(arrow) for arrow in cycle[:_MOST_NAMED]]
    if len(cycle) > _MOST_NAMED:
        names.append(f"and {len(cycle) - _MOST_NAMED} more")
    return f"The board can't be cleared: {len(cycle)} arrows block each other in a ring: {'; '.join(names)}."


def _with_pixel(arrow: Arrow) -> str:
    return f"{arrow} (pixel {arrow.tap[0]:.0f}, {arrow.tap[1]:.0f})" if arrow.tap else str(arrow)


def _advice(board: Board) -> str:
    if board.grid is None:
        return "Check the direction and the cells of each arrow named."
    return (
        "An arrow was probably misread: compare the debug image with the game. Take a new screenshot "
        "while nothing moves, or correct the board of the result in a board file."
    )
