"""Which source words are translated: the first gap's position, and a bit for each word from there on.

Only the reordering window is stored, so sentences may be of any length. Bit 0 is always clear.
"""

from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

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
def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@kernel(inline=True)
def gaps_from(gap: int, window: int, position: int) -> int:
    """How many gaps end after `position`, not counting the rest of the sentence."""
    return count_bits((window & ~(window << 1)) >> (position - gap))
