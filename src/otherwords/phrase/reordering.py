"""Lexicalised reordering: Moses's `wbe-mslr-bidirectional-fe`.

Orientations are read from word links, toward the previous and the next target word. Unlinked words are
stepped over on both sides, since a neighbouring phrase can take them in.
"""

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel
from otherwords.phrase.bitext import UNLINKED, Bitext

ORIENTATIONS = ("monotone", "swap", "left", "right")
MONOTONE, SWAP, LEFT, RIGHT = range(4)
N_ORIENTATIONS = len(ORIENTATIONS)
SMOOTHING = 0.8


@kernel(inline=True)
def orientation(start: int, end: int, next_start: int, next_end: int) -> int:
    """How the source span of a phrase lies to that of the phrase translated next."""
    if next_start == end:
        return MONOTONE
    if next_end == start:
        return SWAP
    return RIGHT if next_start > end else LEFT


@kernel(inline=True)
def observed_orientations(
    bitext: Bitext, sentence: int, start: int, end: int, target_start: int, target_end: int
) -> tuple[int, int]:
    """The orientations of a phrase pair to what comes before it and after it in the target sentence."""
    source, target = bitext
    first, last = source.offsets[sentence], source.offsets[sentence + 1]
    while start > first and source.highest[start - 1] == UNLINKED:
        start -= 1
    while end < last and source.highest[end] == UNLINKED:
        end += 1
    before = after = MONOTONE
    if start > first:
        before = RIGHT
    if end < last:
        after = RIGHT
    for position in range(target_start - 1, target.offsets[sentence] - 1, -1):
        if target.highest[position] != UNLINKED:
            before = orientation(target.lowest[position], target.highest[position] + 1, start, end)
            break
    for position in range(target_end, target.offsets[sentence + 1]):
        if target.highest[position] != UNLINKED:
            after = orientation(start, end, target.lowest[position], target.highest[position] + 1)
            break
    return before, after


def orientation_logps(counts: NDArray[np.integer], corpus_counts: NDArray[np.integer]) -> NDArray[np.float32]:
    """Smooth rows of 8 counts (4 before, 4 after) toward the corpus's own distribution."""
    prior = corpus_counts.reshape(2, N_ORIENTATIONS) + 0.5  # a tiny corpus may lack an orientation
    smoothed = counts.reshape(-1, 2, N_ORIENTATIONS) + SMOOTHING * prior / prior.sum(1, keepdims=True)
    return np.log(smoothed / smoothed.sum(2, keepdims=True)).reshape(counts.shape).astype(np.float32)
