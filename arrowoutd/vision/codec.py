"""Bytes to upright pixels and back. OpenCV is the faster at JPEG and WebP, and Pillow does the rest."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

import cv2
import numpy as np
import PIL.Image
from PIL.ExifTags import Base as Tag
from PIL.ImageFile import ImageFile

from arrowoutd.inputs import MARK
from arrowoutd.result import Refusal
from arrowoutd.vision.colour import convert_to_srgb, to_bgr
from arrowoutd.vision.picture import Array, Image

MAX_PIXELS = 64_000_000
MAX_SIDE = 65_500
"""The most that a JPEG can hold."""

_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "WEBP": rb"RIFF....WEBP",
    "BMP": rb"BM.{12}[\x0c-\x7c]\0\0\0",
    "GIF": rb"GIF8[79]a",
    "TIFF": rb"II\*\0|MM\0\*",
    "AVIF": rb"....ftypavi[fs]",
    "HEIF": rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)",
}
# How to turn a picture upright, by its EXIF orientation: whether to transpose, then cv2.flip's axis.
_UPRIGHT = {
    2: (False, 1), 3: (False, -1), 4: (False, 0), 5: (True, None), 6: (True, 1), 7: (True, -1), 8: (True, 0),
}  # fmt: skip
_STANDARD_HUFFMAN_TABLE = bytes([0, 2, 1, 3, 3, 2, 4, 3, 5, 5, 4, 4, 0, 0, 1, 125])
_HOLE = bytes(1024)
_JFIF_END = 20
_COPY_AGAIN = "Wait until it has been copied or synced in full, or save the screenshot again."


def decode(data: bytes) -> Image:
    """The picture as a viewer shows it, whatever the file's name. Raises `Refusal`."""
    form = _format_of(data)
    with _faults_refused(form):
        header = PIL.Image.open(io.BytesIO(data), formats=[form])
    check_size(*header.size)
    if _has_hole(data, header):
        raise _incomplete(form)
    profile = header.info.get("icc_profile")
    with _faults_refused(form):
        if form == "PNG":
            _load_whole_png(data, header)
        stored = _by_opencv(data, header) if form in ("JPEG", "WEBP") else _by_pillow(header)
    exif = header.info.get("exif") or b""  # a PNG may keep it after the pixels
    if stored is None:
        raise _incomplete(form)
    pixels = to_bgr(stored)
    del stored, header
    if isinstance(profile, bytes):
        convert_to_srgb(pixels, profile)
    transpose, flip = _UPRIGHT.get(_orientation(exif), (False, None))
    if transpose:
        pixels = cv2.transpose(pixels)
    return pixels if flip is None else cv2.flip(pixels, flip, dst=pixels)


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise _too_large(f"{width}x{height} pixels")


def encode_jpeg(image: Image, quality: int = 88) -> bytes:
    """A JPEG that carries our mark and no other metadata."""
    height, width = image.shape[:2]
    if (scale := MAX_SIDE / max(height, width)) < 1:
        size = (max(int(width * scale), 1), max(int(height * scale), 1))
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].data
    return b"".join((jpeg[:_JFIF_END], b"\xff\xfe", (2 + len(MARK)).to_bytes(2), MARK, jpeg[_JFIF_END:]))


def _format_of(data: bytes) -> str:
    if not data:
        raise Refusal("empty_file", "The file is empty.", _COPY_AGAIN)
    form = next((name for name, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL)), None)
    # A download may begin as part of a signature, or as zeros of the final length.
    if form is None and ((len(data) < 18 and data[0] in b"\x89\xffRB\0") or not any(data[:4096])):
        raise Refusal("incomplete_file", "The file holds only a few bytes, or zeros.", _COPY_AGAIN)
    if form is None:
        raise Refusal(
            "not_a_picture",
            f"The file is not a picture in a known format; it begins with {repr(data[:16])[1:]}.",
            "Save the screenshot as PNG, JPEG or WebP.",
        )
    if form == "HEIF":
        _enable_heic()
    return form


def _enable_heic() -> None:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise Refusal(
            "heic_unsupported",
            "The picture is HEIC, and arrowoutd's heic extra is not installed.",
            "Run `pip install pillow-heif` where arrowoutd is installed, or save the picture as PNG or JPEG.",
        ) from None
    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


@contextmanager
def _faults_refused(form: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except PIL.Image.DecompressionBombError:
        raise _too_large(f"over {2 * (PIL.Image.MAX_IMAGE_PIXELS or 0):,} pixels") from None
    except MemoryError:
        raise
    except Exception as error:  # the decoders raise a dozen kinds for a damaged file
        raise _incomplete(form) from error


def _has_hole(data: bytes, header: ImageFile) -> bool:
    """Whether part of a full-length file is still zeros, which most formats decode without complaint."""
    if header.format in ("WEBP", "AVIF", "HEIF"):
        return data.endswith(_HOLE) and not (header.info.get("exif") or b"").endswith(_HOLE)
    if header.format not in ("JPEG", "MPO"):
        return False
    scan = header.fp.tell() if header.fp else 0  # Pillow stops at the start of the pixels
    if data.rfind(b"\xff\xd9", scan) < 0:
        return True
    # With an optimised table, a flat area really is stored as zeros.
    hole = data.find(_HOLE, scan) if _STANDARD_HUFFMAN_TABLE in data[max(scan - 600, 0) : scan] else -1
    return hole >= 0 and data.find(b"\xff\xd9", scan, hole) < 0


def _load_whole_png(data: bytes, picture: ImageFile) -> None:
    """Pillow's decoder looks at no checksum and is silent when the rows run out, so the last are marked."""
    PIL.Image.open(io.BytesIO(data), formats=["PNG"]).verify()
    width, height = picture.size
    mark = PIL.Image.frombytes(picture.mode, (width, 1), Random(0).randbytes(4 * width))
    canvas, last_rows = PIL.Image.new(picture.mode, picture.size, None), range(max(height - 2, 0), height)
    for y in last_rows:
        canvas.paste(mark, (0, y))
    picture.im = canvas.im
    if width > 20 and any(picture.crop((0, y, width, y + 1)).tobytes() == mark.tobytes() for y in last_rows):
        raise EOFError


def _by_opencv(data: bytes, header: PIL.Image.Image) -> Array | None:
    opaque = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    flags = cv2.IMREAD_UNCHANGED if header.has_transparency_data else opaque
    return cv2.imdecode(np.frombuffer(data, np.uint8), flags)


def _by_pillow(picture: PIL.Image.Image) -> Array:
    if picture.mode.startswith("I;16"):
        return np.asarray(picture).astype(np.uint16)
    mode, order = (
        ("RGBA", cv2.COLOR_RGBA2BGRA) if picture.has_transparency_data else ("RGB", cv2.COLOR_RGB2BGR)
    )
    return cv2.cvtColor(np.asarray(picture if picture.mode == mode else picture.convert(mode)), order)


def _orientation(exif: bytes) -> int:
    tags = PIL.Image.Exif()
    try:
        with _faults_refused("EXIF"):
            tags.load(exif)
            return int(tags.get(Tag.Orientation, 1))
    except Refusal:
        return 1  # damaged metadata spoils no pixels


def _incomplete(form: str) -> Refusal:
    return Refusal("incomplete_file", f"The {form} picture is cut short or damaged.", _COPY_AGAIN)


def _too_large(size: str) -> Refusal:
    return Refusal(
        "too_large",
        f"The picture has {size}; the limit is 64 megapixels, and {MAX_SIDE:,} pixels a side.",
        "Scale it down, or crop it to the board.",
    )
