"""Runs the shipped ONNX models."""

from functools import cache
from pathlib import Path

import cv2

from arrowoutd.vision.picture import Array


@cache
def _load(model: Path) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(str(model))


def infer(model: Path, batch: Array) -> Array:
    """The model's one output for a float32 batch of shape (pictures, channels, height, width)."""
    net = _load(model)
    net.setInput(batch)
    return net.forward()
