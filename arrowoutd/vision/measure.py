"""Small measurements of pixels that readers repeat often, each several times as fast as the obvious call."""

import cv2
import numpy as np

from arrowoutd.vision.picture import Array


def strongest(channels: Array) -> Array:
    """The largest magnitude along a last axis of three."""
    sizes = np.abs(channels)
    return np.maximum(np.maximum(sizes[..., 0], sizes[..., 1]), sizes[..., 2])


def percentile(values: Array, percent: float) -> float:
    """As `np.percentile` of all the values."""
    ordered = np.sort(values.astype(np.float32, copy=False), axis=None)
    below, share = divmod(percent / 100 * (len(ordered) - 1), 1)
    low, high = ordered[int(below) : int(below) + 2][[0, -1]].tolist()
    return float(low + share * (high - low))


def square(side: int) -> Array:
    """A kernel for morphology."""
    return np.ones((side, side), np.uint8)


def boxes_of(mask: Array) -> list[cv2.typing.Rect]:
    """Left, top, width and height of each connected part of a mask, also of those in another's hole."""
    outlines, family = cv2.findContours(mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    return [cv2.boundingRect(outline) for index, outline in enumerate(outlines) if family[0, index, 3] < 0]
