"""Bytes to pixels and back."""

import cv2
import numpy as np

from arrowoutd.inputs import MARK
from arrowoutd.result import Refusal
from arrowoutd.vision.picture import Image

_COMMENT = b"\xff\xfe" + (2 + len(MARK)).to_bytes(2) + MARK
_JFIF_END = 20


def decode(data: bytes) -> Image:
    if not data:
        raise Refusal("empty_file", "The file is empty.", "Save the screenshot again.")
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    if pixels is None and data.startswith((b"\x89PNG", b"\xff\xd8", b"RIFF")):
        raise Refusal("incomplete_file", "The picture is cut short.", "Save the screenshot again.")
    if pixels is None:
        raise Refusal("not_a_picture", "The file can't be decoded.", "Save the screenshot again.")
    return pixels


def encode_jpeg(image: Image, quality: int = 88) -> bytes:
    jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
    return jpeg[:_JFIF_END] + _COMMENT + jpeg[_JFIF_END:]
