"""Bitboards: cell (x, y) is bit y * size + x. In arrays a bitboard is always two words, low first.

An interpreted kernel holds one as an int. A compiled kernel holds an 8x8 board as a uint64 and a larger
one as a `Wide`, for which `machine_words` gives these functions and the operators. So each kernel is
written once for all three.
"""

from typing import Any, NamedTuple

import numpy as np

Bits = Any
"""An int, a uint64 or a `Wide`."""


class Wide(NamedTuple):
    low: np.uint64
    high: np.uint64


def count(cells: Bits) -> int:
    return int.bit_count(cells)


def some(cells: Bits) -> bool:
    return bool(cells)


def lowest(cells: Bits) -> int:
    return (int(cells) & -int(cells)).bit_length() - 1


def without_lowest(cells: Bits) -> Bits:
    return cells & (cells - 1)


def join(like: Bits, low: int, high: int) -> Bits:
    return int(low) | int(high) << 64


def split(cells: Bits) -> tuple[int, int]:
    return cells & (1 << 64) - 1, cells >> 64


def side(like: Bits, size: int) -> int:
    """The size, but a constant for a compiled uint64, so that the 8x8 loops are unrolled and vectorised."""
    return size
