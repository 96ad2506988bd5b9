"""A decoded picture, with the thumbnails that the games share."""

from typing import Any

import cv2
from numpy.typing import NDArray

Array = NDArray[Any]
Image = NDArray[Any]
"""Height x width x 3, uint8, BGR."""


class Picture:
    def __init__(self, pixels: Image) -> None:
        self.pixels = pixels
        self.height: int = pixels.shape[0]
        self.width: int = pixels.shape[1]
        self._halvings = {0: pixels}  # by number, as two threads may ask at once

    def halved(self, times: int) -> Image:
        """The picture at 1/2**times of its size. Each halving is made once."""
        if times not in self._halvings:
            last = self.halved(times - 1)
            height, width = max(last.shape[0] // 2, 1), max(last.shape[1] // 2, 1)
            even = last[: 2 * height, : 2 * width]
            self._halvings[times] = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
        return self._halvings[times]

    def within(self, side: int) -> tuple[Image, int]:
        """The largest halving that fits in a square, and how many input pixels each of its pixels spans."""
        times = 0
        while max(self.height, self.width) >> times > side:
            times += 1
        return self.halved(times), 1 << times
