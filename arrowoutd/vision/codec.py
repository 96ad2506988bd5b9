"""Bytes to pixels and back."""

import cv2
import numpy as np

from arrowoutd.result import Refusal
from arrowoutd.vision.picture import Image


def decode(data: bytes) -> Image:
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) if data else None
    if pixels is None:
        raise Refusal("not_a_picture", "The file can't be decoded.", "Save the screenshot again.")
    return pixels


def encode_jpeg(image: Image, quality: int = 88) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
