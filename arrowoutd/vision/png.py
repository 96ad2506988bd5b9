"""The usual screenshot PNG, decoded in a third of libpng's time.

ISA-L inflates it and one compiled loop undoes the rows' filters. Any other PNG, and any that is damaged,
is left to OpenCV.
"""

import struct
from collections.abc import Callable

import cv2
import numpy as np
from isal import igzip_lib

from arrowoutd.vision.picture import Array

_HEADER = struct.Struct(">16xIIBB3s")
_CHANNELS = {2: 3, 6: 4}
"""By colour type: RGB and RGBA."""
_SUB, _UP, _AVERAGE, _PAETH = 1, 2, 3, 4
_STRIP_BYTES = 1 << 18
"""Little enough to stay in the processor's cache."""


def decode(compiled_unfilter: Callable[[Array, Array, int], bool], data: bytes) -> Array | None:
    """8-bit BGR or BGRA. The caller has checked the header and the size."""
    width, height, depth, colour_type, methods = _HEADER.unpack_from(data)
    if colour_type not in _CHANNELS or depth not in (8, 16) or any(methods) or not (stream := _stream(data)):
        return None
    channels, sample = _CHANNELS[colour_type], depth // 8
    row_bytes = width * channels * sample
    pixels = np.empty((height, width, channels), np.uint8)
    rows = np.zeros((2 + _STRIP_BYTES // row_bytes, row_bytes), np.uint8)
    inflater = igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_ZLIB)
    try:
        for top in range(0, height, len(rows) - 1):
            strip = pixels[top : top + len(rows) - 1]
            filtered = np.frombuffer(inflater.decompress(stream, len(strip) * (1 + row_bytes)), np.uint8)
            if not compiled_unfilter(filtered.reshape(len(strip), 1 + row_bytes), rows, channels * sample):
                return None
            high_bytes = rows[1 : 1 + len(strip), ::sample].reshape(strip.shape)
            cv2.cvtColor(high_bytes, cv2.COLOR_RGB2BGR if channels == 3 else cv2.COLOR_RGBA2BGRA, strip)
            rows[0], stream = rows[-1], b""
        # Only the end of the stream holds its checksum.
        return pixels if inflater.eof or (not inflater.decompress(b"", 1) and inflater.eof) else None
    except (igzip_lib.IsalError, EOFError, ValueError):
        return None


def _stream(data: bytes) -> bytes | None:
    """The compressed pixels of a whole file with no animation, and no orientation after them."""
    parts: list[bytes] = []
    at = 8
    while at + 12 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"IEND":
            return b"".join(parts)
        if kind == b"acTL" or (kind == b"eXIf" and parts):
            break
        if kind == b"IDAT":
            parts.append(data[at + 8 : at + 8 + length])
        at += 12 + length
    return None


def unfilter(filtered: Array, rows: Array, step: int) -> bool:
    """Fills `rows` after the first, which is the row above. A pixel has `step` bytes. To be compiled."""
    for y in range(len(filtered)):
        kind, source, above, row = filtered[y, 0], filtered[y, 1:], rows[y], rows[y + 1]
        if kind > _PAETH:
            return False
        # Nothing lies to the left of the first pixel, and the two simplest filters never look there.
        weight = 2 if kind in (_UP, _PAETH) else 1 if kind == _AVERAGE else 0
        for x in range(len(row) if kind in (0, _UP) else step):
            row[x] = source[x] + (above[x] * weight >> 1)
        rest, changes, over = row[step:], source[step:], above[step:]
        if kind == _SUB:
            for x in range(len(rest)):
                rest[x] = changes[x] + row[x]
        elif kind == _AVERAGE:
            for x in range(len(rest)):
                rest[x] = changes[x] + ((row[x] + over[x]) >> 1)
        elif kind == _PAETH:
            for x in range(len(rest)):
                left, up, corner = np.int32(row[x]), np.int32(over[x]), np.int32(above[x])
                if up != corner:
                    to_left, to_up, to_corner = (
                        abs(up - corner),
                        abs(left - corner),
                        abs(left + up - 2 * corner),
                    )
                    other = up if to_up <= to_corner else corner
                    left = left if to_left <= min(to_up, to_corner) else other
                rest[x] = changes[x] + left
    return True
