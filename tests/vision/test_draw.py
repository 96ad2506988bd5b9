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
