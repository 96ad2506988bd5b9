"""Replays an order by the rules alone, with none of the solver's logic."""

from collections import Counter
from math import inf

from arrowoutd.games.arrows.board import STEP, Arrow, Board, Solution
from arrowoutd.games.arrows.settings import Settings


def check(board: Board, solution: Solution, settings: Settings) -> str | None:
    """The first fault, or None.

    The game is played backwards: the arrows are put back on the board, last tap first, and each must have
    a clear ray at that moment. A ray is clear when nothing in its line lies farther out than the head.
    """
    arrows = {arrow.id: arrow for arrow in board.arrows}
    if fault := _bookkeeping(board, solution):
        return fault
    farthest: dict[tuple[int, int], dict[int, int]] = {STEP[arrow.dir]: {} for arrow in board.arrows}

    def put(cells: list[tuple[int, int]]) -> None:
        for (dx, dy), lines in farthest.items():
            for x, y in cells:
                line, out = x * dy - y * dx, x * dx + y * dy
                if out > lines.get(line, -inf):
                    lines[line] = out

    def is_blocked(arrow: Arrow) -> bool:
        dx, dy = STEP[arrow.dir]
        return farthest[dx, dy].get(arrow.gx * dy - arrow.gy * dx, -inf) > arrow.gx * dx + arrow.gy * dy

    put(board.walls)
    for waiting in solution.waiting:
        put(arrows[waiting].cells)
    for step in range(len(solution.order), 0, -1):
        arrow = arrows[solution.order[step - 1]]
        if arrow.cut_off or not set(board.cut).isdisjoint(arrow.dir):
            fault = f"tap {step}, on {arrow}, depends on what is off the screen"
        blocked_by_others = is_blocked(arrow)
        put(arrow.cells)
        if blocked_by_others or (settings.own_body_blocks and is_blocked(arrow)):
            fault = f"tap {step}, on {arrow}, is blocked"
    return fault


def _bookkeeping(board: Board, solution: Solution) -> str | None:
    listed = Counter(solution.order + solution.waiting)
    for arrow in board.arrows:
        if (times := listed.pop(arrow.id, 0)) != 1:
            return f"{arrow} is listed {times} times"
    if listed:
        return f"there is no arrow {next(iter(listed))}"
    if set(solution.cut) != set(board.cut):
        return "the solution and the board differ in the sides that are cut"
    if solution.waiting and not board.cut:
        return f"{len(solution.waiting)} of {len(board.arrows)} arrows are left"
    return None
