"""The answer picture."""

from arrowoutd.games.arrows.board import Board, Solution
from arrowoutd.vision import draw as pen
from arrowoutd.vision.picture import Image, Picture


def draw(board: Board, solution: Solution, picture: Picture | None) -> Image:
    if picture is None:
        return pen.banner("Tap " + ", ".join(map(str, solution.order[:500])), pen.PHONE_WIDTH)
    image = picture.pixels.copy()
    taps = {arrow.id: arrow.tap for arrow in board.arrows}
    for step, arrow in enumerate(solution.order, 1):
        if tap := taps[arrow]:
            pen.badge(image, str(step), tap, 20, pen.WHITE, pen.INK)
    return image
