"""Remakes the manual's pictures from the sample: `python -m training.arrows.illustrations`."""

from pathlib import Path
from random import Random

import cv2
import numpy as np

from arrowoutd.pipeline import process
from arrowoutd.result import Outcome
from arrowoutd.settings import Settings
from arrowoutd.vision.codec import decode
from arrowoutd.vision.picture import Image
from training.arrows import clutter
from training.arrows.pen import Pen
from training.arrows.sample import GROUND, ORIGIN, PITCH, sample_layout, sample_pixels

FOLDER = Path(__file__).parents[2] / "docs" / "images"


def solved(image: Image) -> Outcome:
    return process("sample.png", cv2.imencode(".png", image)[1].tobytes(), Settings())


def save(name: str, images: list[Image], height: int) -> None:
    scaled = [
        cv2.resize(image, (image.shape[1] * height // len(image), height), interpolation=cv2.INTER_AREA)
        for image in images
    ]
    framed = [
        cv2.copyMakeBorder(image, 8, 8, 8, 8, cv2.BORDER_CONSTANT, value=(32, 26, 24)) for image in scaled
    ]
    cv2.imwrite(str(FOLDER / name), np.hstack(framed), [cv2.IMWRITE_JPEG_QUALITY, 85])


def main() -> None:
    screenshot = sample_pixels(sample_layout())
    answer = solved(screenshot).answer
    assert answer
    save("before-after.jpg", [screenshot, decode(answer())], 560)
    clutter.hand(Random(1), Pen(screenshot, ORIGIN, PITCH, cv2.LINE_AA), 6 + 8j, 1.2, GROUND)
    debug = solved(screenshot).debug
    assert debug
    save("debug.jpg", [decode(debug())], 800)


if __name__ == "__main__":
    main()
