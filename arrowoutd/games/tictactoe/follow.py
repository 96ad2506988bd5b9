"""What happened between two frames, from their boards alone."""

from itertools import zip_longest

from arrowoutd.games.tictactoe.board import EMPTY, MARKS, Board, Change, Solution, Step
from arrowoutd.games.tictactoe.solve import ending

_CLOCKWISE = (6, 3, 0, 7, 4, 1, 8, 5, 2)
"""Which cell each one came from, after a quarter turn."""


def follow(before: Board, after: Board, solution: Solution) -> Solution:
    return solution.model_copy(update={"change": compare(before, after)})


def compare(before: Board, after: Board) -> Change:
    old, new = _as_numbered_in(before, after), after.position
    if old == new:
        return Change(kind="none")
    steps = _steps(old, new)
    arrived = [step for step in steps if step.source is None]
    if len(arrived) == len(steps):
        # Taking pieces off again can't mend a position that was impossible before.
        if _is_impossible(old) or not (ending(old) or _is_impossible(new) or _overtakes(old, new)):
            return Change(kind="move", played=arrived)
        return Change(kind="added", put_back=_undoing(arrived))
    if _starts_afresh(old, new):
        return Change(kind="new_game", played=_steps(EMPTY * 9, new))
    # A piece that is new on a cell that was empty is a move, made along with the cheating.
    played = [step for step in arrived if step.target and old[step.target - 1] == EMPTY]
    put_back = _undoing([step for step in steps if step not in played])
    if any(EMPTY != was != now != EMPTY for was, now in zip(old, new, strict=True)):
        return Change(kind="swapped", played=played, put_back=put_back)
    moved = any(step.source and step.target for step in steps)
    return Change(kind="moved" if moved else "removed", played=played, put_back=put_back)


def _as_numbered_in(before: Board, after: Board) -> str:
    """A board that turns past 45 degrees is read a quarter turn round, and its angle jumps by nearly 90."""
    position = before.position
    for _ in range(round((before.angle - after.angle) / 90) % 4):
        position = "".join(position[index] for index in _CLOCKWISE)
    return position


def _is_impossible(position: str) -> bool:
    ended = ending(position)
    return ended is not None and ended.outcome == "impossible"


def _overtakes(old: str, new: str) -> bool:
    """The side that was ahead had started, so the other gets ahead only by moving twice."""
    before, after = (position.count("X") - position.count("O") for position in (old, new))
    return before * after < 0


def _starts_afresh(old: str, new: str) -> bool:
    """The board was cleared, perhaps with the first moves made before the next frame."""
    had, has = 9 - old.count(EMPTY), 9 - new.count(EMPTY)
    return has == 0 or (has <= 2 and had - has >= 2 and not _is_impossible(new))


def _steps(old: str, new: str) -> list[Step]:
    """The fewest steps that make the new position of the old."""
    changes = [
        (number, was, now) for number, (was, now) in enumerate(zip(old, new, strict=True), 1) if was != now
    ]
    steps = []
    for mark in MARKS:
        left = [number for number, was, _ in changes if was == mark]
        # Cells taken from the other side come first: a piece there can't be a fair move.
        entered = [number for number, _, now in sorted(changes, key=lambda c: c[1] == EMPTY) if now == mark]
        steps += [
            Step(mark=mark, source=source, target=target) for source, target in zip_longest(left, entered)
        ]
    return steps


def _undoing(steps: list[Step]) -> list[Step]:
    """The steps reversed, so ordered that no piece is put on an occupied cell."""
    waiting = [Step(mark=step.mark, source=step.target, target=step.source) for step in steps]
    ordered = []
    while waiting:
        occupied = {step.source for step in waiting} - {None}
        step = next((step for step in waiting if step.target not in occupied), waiting[0])
        waiting.remove(step)
        if step.target in occupied:
            # Two pieces want each other's cell, so one waits beside the board.
            waiting.append(Step(mark=step.mark, target=step.target))
            step = Step(mark=step.mark, source=step.source)
        ordered.append(step)
    return ordered
