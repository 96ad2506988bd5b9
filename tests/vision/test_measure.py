import cv2
import numpy as np
import pytest

from arrowoutd.vision.measure import boxes_of, percentile


@pytest.mark.parametrize("shape", [(1,), (2,), (7, 13), (4, 5, 3)])
@pytest.mark.parametrize("percent", [0, 15, 50, 97, 100])
def test_a_percentile_is_numpys(shape, percent):
    values = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    assert percentile(values, percent) == pytest.approx(np.percentile(values, percent))


@pytest.mark.parametrize("share", [0, 0.2, 0.5, 0.7, 1])
def test_boxes_are_those_of_the_connected_parts(share):
    mask = np.random.default_rng(0).random((60, 80)) < share
    parts = cv2.connectedComponentsWithStats(mask.view(np.uint8))[2][1:, :4]
    assert sorted(map(list, boxes_of(mask))) == sorted(parts.tolist())
