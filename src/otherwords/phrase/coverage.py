"""Which source words are translated: the first gap's position, and a bit for each word from there on.

Only the reordering window is stored, so sentences may be of any length. Bit 0 is always clear.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numpy.typing import NDArray

from otherwords.bits import count_bits
from otherwords.kernel import kernel

WINDOW_WORDS = 62


@kernel(inline=True)
def cover(gap: int, window: int, start: int, end: int) -> tuple[int, int]:
    """The coverage after translating `start:end` too."""
    window |= ((1 << (end - start)) - 1) << (start - gap)
    closed = trailing_zeros(~window)
    return gap + closed, window >> closed


@kernel(inline=True)
def is_free(gap: int, window: int, start: int, end: int) -> bool:
    return start >= gap and (window >> (start - gap)) & ((1 << (end - start)) - 1) == 0


@kernel(inline=True)
def frontier(gap: int, window: int) -> int:
    """The position after the last translated word."""
    return gap + 64 - leading_zeros(window)


@kernel(inline=True)
def gaps_from(gap: int, window: int, position: int) -> int:
    """How many gaps end after `position`, not counting the rest of the sentence."""
    return count_bits((window & ~(window << 1)) >> (position - gap))


@kernel(inline=True)
def keeps_zones(zones: NDArray[np.int64], gap: int, window: int, start: int, end: int, reach: int) -> bool:
    """Whether `start:end` may come next. A zone is entered by its first word, and left by its last when the
    rest is done. One that ends over `reach` words past the gap could not be finished, so it must wait."""
    for zone in range(len(zones)):
        first, last = zones[zone, 0], zones[zone, 1]
        if _is_covered(gap, window, last):
            continue
        if _is_covered(gap, window, first) != (first < start <= last):
            return False
        if first < start <= last < end:
            before = max(first, gap)
            if not is_free(gap, ~window, before, start):
                return False
        elif gap < start <= first < end <= last and last - gap >= reach:
            return False
    return True


@kernel(inline=True)
def _is_covered(gap: int, window: int, position: int) -> bool:
    return position < frontier(gap, window) and not is_free(gap, window, position, position + 1)
