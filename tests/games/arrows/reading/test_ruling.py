from random import Random

import cv2
import numpy as np
import pytest

from arrowoutd.games.arrows.reading.ruling import PLAIN, ruling_around
from arrowoutd.vision.picture import Picture
from training.arrows.pen import Pen, disc, square


@pytest.mark.parametrize("seed", range(10))
def test_the_pitch_and_the_cells_middles_or_sides_are_found(seed):
    rng = Random(seed)
    pitch, origin = rng.uniform(45, 110), complex(rng.uniform(300, 400), rng.uniform(700, 800))
    pen = Pen(np.full((1600, 720, 3), 240, np.uint8), origin, pitch, cv2.LINE_AA)
    mark = rng.choice((lambda at: disc(at, 0.08), lambda at: square(at, 0.42, 0.1)))
    pen.draw([mark(complex(x, y)) for x in range(-6, 7) for y in range(-6, 7)], (215, 215, 215))
    ruling = ruling_around(Picture(pen.image), (360, 800))
    assert ruling.strength > PLAIN
    assert ruling.pitch == pytest.approx(pitch, rel=0.01)
    half_cells = 2 * (np.array(ruling.axes) - (origin.real, origin.imag)) / pitch
    assert half_cells == pytest.approx(half_cells.round(), abs=0.15)
