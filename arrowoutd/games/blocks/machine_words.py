"""Teaches numba the operations of `bits` on a uint64 and on a `Wide`. Importing this imports numba."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from arrowoutd.games.blocks import bits
from arrowoutd.games.blocks.bits import Bits, Wide
from arrowoutd.games.compiled import import_numba

numba = import_numba()

_ZERO, _ONE = np.uint64(0), np.uint64(1)


def in_words(board: int, size: int) -> Bits:
    low, high = map(np.uint64, bits.split(board))
    return low if size == 8 else Wide(low, high)


def _is_wide(kind: Any) -> bool:
    return getattr(kind, "instance_class", None) is Wide


def _either(function: Callable[..., Any], narrow: Callable[..., Any], wide: Callable[..., Any]) -> None:
    """Gives compiled code a body for the function, by the type of its first argument."""
    numba.extending.overload(function, strict=False)(lambda *kinds: wide if _is_wide(kinds[0]) else narrow)


def _operator(symbol: Callable[..., Any], wide: Callable[..., Any]) -> None:
    numba.extending.overload(symbol, strict=False)(lambda *kinds: wide if _is_wide(kinds[0]) else None)


def _ones(_context: Any, word: Any) -> Any:
    return numba.int64(word), lambda _target, builder, _signature, values: builder.ctpop(values[0])


def _right(a: Any, by: int) -> Wide:
    if by >= 64:
        return Wide(a.high >> (by - 64), _ZERO)
    # Two steps, because a shift by 64 is undefined.
    return Wide(a.low >> by | a.high << 1 << (63 - by), a.high >> by)


def _left(a: Any, by: int) -> Wide:
    if by >= 64:
        return Wide(_ZERO, a.low << (by - 64))
    return Wide(a.low << by, a.high << by | a.low >> 1 >> (63 - by))


_operator(operator.and_, lambda a, b: Wide(a.low & b.low, a.high & b.high))
_operator(operator.or_, lambda a, b: Wide(a.low | b.low, a.high | b.high))
_operator(operator.xor, lambda a, b: Wide(a.low ^ b.low, a.high ^ b.high))
_operator(operator.invert, lambda a: Wide(~a.low, ~a.high))
_operator(operator.rshift, _right)
_operator(operator.lshift, _left)

_popcount = numba.extending.intrinsic(_ones)
_trailing_zeros = numba.extending.register_jitable(lambda word: _popcount(~word & (word - _ONE)))

_either(bits.count, lambda a: _popcount(a), lambda a: _popcount(a.low) + _popcount(a.high))
_either(bits.some, lambda a: a != _ZERO, lambda a: (a.low | a.high) != _ZERO)
_either(
    bits.lowest,
    lambda a: _trailing_zeros(a),
    lambda a: _trailing_zeros(a.low) if a.low else 64 + _trailing_zeros(a.high),
)
_either(
    bits.without_lowest,
    lambda a: a & (a - _ONE),
    lambda a: Wide(a.low & (a.low - _ONE), a.high if a.low else a.high & (a.high - _ONE)),
)
_either(bits.join, lambda like, low, high: low, lambda like, low, high: Wide(low, high))
_either(bits.split, lambda a: (a, _ZERO), lambda a: (a.low, a.high))
_either(bits.side, lambda like, size: 8, lambda like, size: size)
