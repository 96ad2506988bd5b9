import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arrowoutd.vision.lattice import Lattice, lattices_through
from arrowoutd.vision.picture import Picture


@given(st.floats(8, 200), st.floats(0.94, 1.06), st.floats(0.8, 1.25), st.integers(0, 1000))
def test_a_lattice_is_found_from_a_rough_guess_despite_noise_and_strays(pitch, stretch, error, seed):
    rng = np.random.default_rng(seed)
    truth = Lattice(tuple(rng.uniform(0, 300, 2)), (pitch, pitch * stretch))
    cells = rng.integers(0, 25, (150, 2))
    points = truth.pixels(np.vstack([cells + rng.normal(0, 0.05, cells.shape), rng.uniform(0, 25, (30, 2))]))
    found = lattices_through(points, np.ones(len(points)), pitch * error)[0][1]
    assert found.pitch == pytest.approx(truth.pitch, rel=0.005)
    placed = found.cells(truth.pixels(cells))
    assert np.abs(placed - placed.round()).max() < 0.08


@pytest.mark.parametrize("pitch", [9.3, 31, 70.7, 150])
def test_resampling_centres_each_cell_at_any_size(pitch):
    lattice = Lattice((pitch + 3.4, pitch + 7.7), (pitch, pitch))
    y, x = np.indices((int(5 * pitch),) * 2)
    cx, cy = lattice.pixels((2, 1))
    spot = (255 * np.exp(-((x - cx) ** 2 + (y - cy) ** 2) / (pitch / 5) ** 2)).astype(np.uint8)
    image = lattice.resample(Picture(np.dstack([spot] * 3)), 3, 3, 16, (0, 0, 0))[..., 0].astype(float)
    centre = [(axis * image).sum() / image.sum() for axis in np.indices(image.shape)]
    assert centre == pytest.approx([16 + 7.5, 32 + 7.5], abs=0.1)
