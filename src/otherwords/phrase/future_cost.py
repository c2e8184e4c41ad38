"""Estimates of the score that the untranslated words will add, so that unlike hypotheses compare fairly."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from otherwords.bits import count_bits
from otherwords.kernel import kernel
from otherwords.phrase.coverage import frontier
from otherwords.phrase.options import Options


@kernel
def fill_span_estimates(found: Options, spans: NDArray[np.float64]) -> None:
    """Set `spans[start, end]` to the best sum of estimates of options that cover `start:end`."""
    n_words, max_length = found.first.shape
    for end in range(n_words + 1):
        spans[end, end] = 0.0
        for start in range(end - 1, -1, -1):
            best = -np.inf
            for length in range(1, min(max_length, end - start) + 1):
                option = found.first[start, length - 1]
                if option >= 0:
                    best = max(best, found.options[option].estimate + spans[start + length, end])
            spans[start, end] = best


@kernel(inline=True)
def future_score(
    spans: NDArray[np.float64], gap: int, window: int, end: int, distortion_weight: float
) -> float:
    """For a hypothesis whose last phrase stopped at `end`. It counts the jumps that are bound to come too
    (Moore and Quirk 2007): to the first gap, then over each translated word after it."""
    n_words = len(spans) - 1
    if gap == n_words:
        return 0.0
    jumps = abs(end - gap) + count_bits(window)
    total = spans[frontier(gap, window), n_words]
    while window:
        width = trailing_zeros(window)
        total += spans[gap, gap + width]
        covered = trailing_zeros(~(window >> width))
        gap, window = gap + width + covered, window >> (width + covered)
        if gap == n_words:  # nothing lies beyond the last run, so it is never jumped over
            jumps -= covered
    return total + min(distortion_weight, 0.0) * jumps
