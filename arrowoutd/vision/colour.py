"""Whatever a picture stores, to opaque 8-bit BGR in the sRGB colour space."""

import io
from collections.abc import Callable
from functools import lru_cache, partial

import cv2
import numpy as np
import PIL.Image
from PIL import ImageCms

from arrowoutd.vision.picture import Array, Image

# Levels of 255 by which two colours may differ and still count as the same.
_TOLERANCE = 3
# Linear light as an integer, with room in 16 bits for colours outside sRGB.
_FULL_LIGHT = 16383
# Few enough rows to stay in the processor's cache, and to add nothing to a photo's memory.
_STRIP_ROWS = 64


def to_bgr(pixels: Array) -> Image:
    """From uint8 or uint16 pixels that are grey, BGR or BGRA. May return or change its argument."""
    if pixels.dtype == np.uint16:
        pixels = cv2.convertScaleAbs(pixels, alpha=1 / 257)
    if pixels.ndim == 2 or pixels.shape[2] == 1:
        return cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR)
    return _flatten(pixels) if pixels.shape[2] == 4 else pixels


def _flatten(bgra: Array) -> Image:
    alpha = cv2.extractChannel(bgra, 3)
    # Screen grabbers leave the fourth channel at 0 when they don't use it.
    if alpha.min() == 255 or alpha.max() == 0:
        return cv2.cvtColor(bgra, cv2.COLOR_BGRA2BGR)
    on_black = cv2.cvtColor(cv2.cvtColor(bgra, cv2.COLOR_RGBA2mRGBA, dst=bgra), cv2.COLOR_BGRA2BGR)
    cover = cv2.mean(alpha)[0] / 255
    is_light_ink = cover < 0.5 and sum(cv2.mean(on_black)) / 3 > 200 * cover
    if is_light_ink:
        return on_black
    return cv2.add(on_black, cv2.cvtColor(cv2.bitwise_not(alpha), cv2.COLOR_GRAY2BGR), dst=on_black)


def convert_to_srgb(pixels: Image, profile: bytes) -> None:
    """Convert in place from an ICC profile, such as an iPhone's Display P3."""
    if convert := _converter(profile):
        for top in range(0, len(pixels), _STRIP_ROWS):
            strip = pixels[top : top + _STRIP_ROWS]
            strip[:] = convert(strip)


@lru_cache(maxsize=8)
def _converter(profile: bytes) -> Callable[[Image], Image] | None:
    """The cheapest way to LittleCMS's colours: nothing, two tables and a matrix, or LittleCMS itself."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
        exact = partial(_by_littlecms, ImageCms.buildTransform(source, srgb, "RGB", "RGB"))
    except OSError, ImageCms.PyCMSError:
        return None  # broken, or for grey or CMYK; viewers disregard it too
    probe = (17 * np.indices((16, 16, 16), np.uint8)).reshape(3, 64, 64).transpose(1, 2, 0).copy()
    wanted = exact(probe)
    if cv2.absdiff(probe, wanted).max() <= _TOLERANCE:
        return None
    if source.profile.is_matrix_shaper:
        greys = exact(np.arange(256, dtype=np.uint8).repeat(3).reshape(1, 256, 3))[0, :, 1]
        light = _srgb_light()
        to_level = np.searchsorted((light[:-1] + light[1:]) / 2, np.arange(1 << 16)).astype(np.uint8)
        matrix = np.linalg.solve(_primaries(srgb), _primaries(source)).astype(np.float32)
        quick = partial(_by_matrix, light[greys].round().astype(np.uint16), matrix, to_level)
        # A channel at the edge of the gamut magnifies rounding, so a few outliers are no fault.
        if (cv2.absdiff(quick(probe), wanted) > _TOLERANCE).mean() < 0.01:
            return quick
    return exact


def _by_littlecms(transform: ImageCms.ImageCmsTransform, pixels: Image) -> Image:
    rgb = PIL.Image.fromarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))
    return cv2.cvtColor(np.asarray(transform.apply(rgb)), cv2.COLOR_RGB2BGR)


def _by_matrix(to_light: Array, matrix: Array, to_level: Array, pixels: Image) -> Image:
    return cv2.LUT(cv2.transform(cv2.LUT(pixels, to_light), matrix), to_level)


def _srgb_light() -> Array:
    level = np.arange(256) / 255
    return _FULL_LIGHT * np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)


def _primaries(space: ImageCms.ImageCmsProfile) -> Array:
    """The matrix from linear BGR to XYZ."""
    colorants = (space.profile.blue_colorant, space.profile.green_colorant, space.profile.red_colorant)
    return np.array([colorant[0] for colorant in colorants if colorant]).T
