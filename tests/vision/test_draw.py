import cv2
import numpy as np
import pytest

from arrowoutd.vision import draw as pen


@pytest.mark.parametrize("words", ["1", "88", "100", "888", "2000", "50%"])
@pytest.mark.parametrize("radius", [17, 30, 60])
def test_the_words_of_a_badge_fill_it_and_stay_inside(words, radius):
    plain, written = (pen.canvas(200, 200, pen.GREY) for _ in range(2))
    pen.badge(plain, "", (100, 100), radius, pen.WHITE, pen.INK)
    pen.badge(written, words, (100, 100), radius, pen.WHITE, pen.INK)
    reach = np.linalg.norm(np.argwhere((plain != written).any(axis=2)) - 100, axis=1).max()
    assert 0.45 * radius < reach < 0.95 * radius


@pytest.mark.parametrize("centre", [(30, 20), (0, 0), (59, 39), (-8, 20), (30, 48), (-40, -40), (200, 20)])
def test_a_stamp_prints_what_would_be_drawn_even_over_the_edge(centre):
    def paint(image, at):
        cv2.circle(image, at, 12, pen.ORANGE, 3, cv2.LINE_AA)

    drawn = np.random.default_rng(0).integers(256, size=(540, 560, 3), dtype=np.uint8)
    printed = drawn[250:290, 250:310].copy()
    paint(drawn, (centre[0] + 250, centre[1] + 250))
    pen.Stamp(16, paint).print(printed, *centre)
    assert cv2.absdiff(drawn[250:290, 250:310], printed).max() <= 8
