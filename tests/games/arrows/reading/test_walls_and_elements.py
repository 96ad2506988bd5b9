"""What stands among the arrows: walls, holes, and elements that look like arrows."""

from dataclasses import replace
from random import Random

import cv2
import pytest

from arrowoutd import solve_image
from tests.games.arrows.playing import verdict
from tests.games.arrows.reading.test_read import arrows, glyph_screen, pen_on, with_a_gap
from training.arrows import clutter
from training.arrows.pen import Pen, Shape, placed, square
from training.arrows.sample import GROUND

PITCH = 80


def blocking_tile(screen):
    """A cell in the board's middle that the fewest arrows, but some, point at."""

    def pointers(cell):
        rays = ((complex(*cell) - complex(*s.cells[0])) / complex(*s.step) for s in screen.layout.snakes)
        return sum(ray.imag == 0 and ray.real > 0 for ray in rays)

    return min(((x, y) for x in range(2, 6) for y in range(2, 6) if pointers((x, y))), key=pointers)


def with_a_tile_painted_over(colour, half, mark=()):
    screen = glyph_screen(8, 8, PITCH, size=0.28, tiles=True)
    cell, pen = blocking_tile(screen), Pen(screen.image, screen.origin, PITCH, cv2.LINE_AA)
    pen.draw([square(complex(*cell), 0.5)], GROUND)
    pen.draw([square(complex(*cell), half)], colour)
    pen.draw(placed(mark, complex(*cell), half), GROUND)
    snakes = [snake for snake in screen.layout.snakes if snake.cells != [cell]]
    return replace(screen, layout=replace(screen.layout, snakes=snakes))


def test_a_hole_in_an_arrow_s_way_is_no_wall():
    screen = with_a_tile_painted_over(GROUND, 0.46)
    assert verdict(screen, solve_image(screen.image, arrows())) == "right"


@pytest.mark.parametrize("colour", [(90, 90, 90), (150, 140, 135)])
def test_a_marked_wall_in_an_arrow_s_way_is_still_a_wall(colour):
    screen = with_a_tile_painted_over(
        colour, 0.44, [Shape([-end, end], 0.15) for end in (0.6 + 0.6j, 0.6 - 0.6j)]
    )
    assert solve_image(screen.image, arrows()).failure.code == "arrows_walled_in"


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("seed", range(8))
def test_deflectors_among_snakes_are_never_tapped(seed, copies):
    screen, _ = with_a_gap()
    free = sorted(screen.layout.area - {cell for snake in screen.layout.snakes for cell in snake.cells})
    for cell in Random(seed).sample(free, copies):
        clutter.deflector(Random(seed), pen_on(screen), complex(*cell), GROUND)
    assert solve_image(screen.image, arrows()).status == "failed"
