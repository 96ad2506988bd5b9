"""Plays a result on a rendered screen's true board, as a player would find out."""

from arrowoutd.games.arrows.board import STEP


def verdict(screen, result, covered=False):
    """ "right", "refused", or what went wrong."""
    if not result.answered:
        return "right" if covered and result.status == "failed" else "refused"
    if result.game != "arrows":
        return f"taken for {result.game}"
    if screen.cut and result.status == "solved":
        return "solved, though the board is cut off"
    snakes = dict(enumerate(screen.layout.snakes))
    read = {arrow["id"]: arrow for arrow in result.board["arrows"]}
    for arrow in (read[number] for number in result.solution["order"]):
        tap = (complex(*arrow["tap"]) - screen.origin) / screen.pitch
        hit = min(snakes, key=lambda k: abs(complex(*snakes[k].cells[0]) - tap), default=None)
        if hit is None or abs(complex(*snakes[hit].cells[0]) - tap) > 0.75:
            return f"no head at {arrow['tap']}"
        snake = snakes.pop(hit)
        if STEP[arrow["dir"]] != snake.step:
            return f"wrong direction at {arrow['tap']}"
        (x, y), (dx, dy) = snake.cells[0], snake.step
        ray = {(x + k * dx, y + k * dy) for k in range(1, 80)}
        blocked = not ray.isdisjoint(screen.layout.walls) or any(
            not ray.isdisjoint(s.cells) for s in snakes.values()
        )
        if blocked or (screen.cut and screen.cut in arrow["dir"]):
            return f"blocked at {arrow['tap']}"
    if result.status == "partial":
        return "right" if screen.cut else "refused"
    return f"{len(snakes)} arrows are left" if snakes else "right"
