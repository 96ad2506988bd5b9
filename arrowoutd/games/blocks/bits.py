"""Bitboards for compiled code: cell (x, y) is bit y * size + x.

An 8x8 board is one uint64 and a larger one is a `Wide`. Both have the same operators here, so each
kernel is written once and compiled for either. In arrays a bitboard is always two words, low first.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from arrowoutd.games.compiled import numba  # type: ignore[attr-defined]  # It sets the cache folder first.

Bits = Any
"""A uint64 or a `Wide`."""

_ZERO, _ONE = np.uint64(0), np.uint64(1)


class Wide(NamedTuple):
    low: np.uint64
    high: np.uint64


def words(value: int) -> Wide:
    return Wide(np.uint64(value & (2**64 - 1)), np.uint64(value >> 64))


def _is_wide(kind: Any) -> bool:
    return getattr(kind, "instance_class", None) is Wide


def _either(narrow: Callable[..., Any], wide: Callable[..., Any]) -> Callable[..., Any]:
    """A function for compiled code that picks its body by the type of its first argument."""

    def function(*_arguments: Any) -> Any:
        raise TypeError("only compiled code can call this")

    numba.extending.overload(function, strict=False)(lambda *kinds: wide if _is_wide(kinds[0]) else narrow)
    return function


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

count = _either(lambda a: _popcount(a), lambda a: _popcount(a.low) + _popcount(a.high))
some = _either(lambda a: a != _ZERO, lambda a: (a.low | a.high) != _ZERO)
lowest = _either(
    lambda a: _trailing_zeros(a),
    lambda a: _trailing_zeros(a.low) if a.low else 64 + _trailing_zeros(a.high),
)
without_lowest = _either(
    lambda a: a & (a - _ONE),
    lambda a: Wide(a.low & (a.low - _ONE), a.high if a.low else a.high & (a.high - _ONE)),
)
join = _either(lambda like, low, high: low, lambda like, low, high: Wide(low, high))
split = _either(lambda a: (a, _ZERO), lambda a: (a.low, a.high))
# A size known when compiling lets the 8x8 loops be unrolled and vectorised.
side = _either(lambda like, size: 8, lambda like, size: size)
