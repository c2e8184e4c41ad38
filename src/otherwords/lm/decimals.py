"""Decimal numbers in byte buffers. ARPA files and score lists hold too many for Python's float and format."""

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel
from otherwords.text.hashing import is_space, words_at

MOST_BYTES = 28

_MINUS, _POINT, _ZERO = b"-.0"
_POWERS_OF_TEN = 10.0 ** np.arange(23)


@kernel(inline=True)
def put_decimal(buffer: NDArray[np.uint8], at: int, value: float, n_places: int) -> int:
    """Write a finite number under 1e11 at `at`, and give the position after it."""
    scaled = np.uint64(abs(value) * _POWERS_OF_TEN[n_places] + 0.5)
    if value < 0 and scaled:
        buffer[at] = _MINUS
        at += 1
    n_digits = n_places + 1
    while n_digits < 19 and scaled >= _POWERS_OF_TEN[n_digits]:
        n_digits += 1
    for place in range(n_digits):
        buffer[at + n_digits - place - (place >= n_places)] = np.uint64(_ZERO) + scaled % np.uint64(10)
        scaled //= np.uint64(10)
    buffer[at + n_digits - n_places] = _POINT
    return at + n_digits + 1


def parse_decimals(block: bytes, starts: NDArray[np.int32]) -> NDArray[np.float32]:
    """The numbers that start at `starts` in a block that ends in white space; NaN for what is not one.

    >>> parse_decimals(b"-1.5 2e-1 -inf 1x\\n", np.array([0, 5, 10, 15], np.int32)).tolist()
    [-1.5, 0.20000000298023224, -inf, nan]
    """
    values = np.empty(len(starts), np.float32)
    _parse_plain(np.frombuffer(block, np.uint8), starts, values)
    unusual = np.flatnonzero(np.isnan(values))
    with np.errstate(over="ignore"):  # too large for float32 is infinite
        values[unusual] = [_float_or_nan(word) for word in words_at(block, starts[unusual])]
    return values


def _float_or_nan(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


@kernel
def _parse_plain(data: NDArray[np.uint8], starts: NDArray[np.int32], values: NDArray[np.float32]) -> None:
    """NaN for anything but a sign, digits and a point."""
    for i in range(len(starts)):
        negative = data[starts[i]] == _MINUS
        at = first = starts[i] + negative
        digits, divisor, n_points = 0.0, 1.0, 0
        while _ZERO <= data[at] <= _ZERO + 9 or data[at] == _POINT:
            if data[at] == _POINT:
                n_points += 1
            else:
                digits = digits * 10 + (data[at] - _ZERO)
                divisor *= 10 if n_points else 1
            at += 1
        plain = is_space(data[at]) and n_points <= 1 and at - first > n_points
        values[i] = (-digits if negative else digits) / divisor if plain else np.nan
