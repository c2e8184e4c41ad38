"""Lexical weights (Koehn, Och and Marcu 2003).

No link leaves a phrase pair, so a token's factor is the same in every pair that holds it. It is worked out
once here, and a pair's weight is the sum over its tokens.
"""

import numpy as np
from numpy.typing import NDArray

from otherwords.phrase.bitext import UNLINKED, Bitext, Side
from otherwords.phrase.hashing import number_keys


def token_logps(bitext: Bitext) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """For each source token, then each target token: ln of the mean of p(token | a token linked to it)."""
    source, target = bitext
    word_pairs = (source.ids[source.linked].astype(np.uint64) << 32) | target.ids[target.linked].astype(
        np.uint64
    )
    numbers, _ = number_keys(word_pairs)
    together = np.bincount(numbers)[numbers]
    return _logps(source, target, together), _logps(target, source, together)


def _logps(side: Side, given: Side, together: NDArray[np.int64]) -> NDArray[np.float32]:
    given_words = given.ids[given.linked]
    given_counts = np.bincount(np.concatenate([given_words, given.ids[given.highest == UNLINKED]]))
    totals = np.bincount(side.linked, together / given_counts[given_words], len(side.ids))
    probabilities = totals / np.bincount(side.linked, minlength=len(side.ids)).clip(1)
    unlinked = side.highest == UNLINKED
    unlinked_words = side.ids[unlinked]
    probabilities[unlinked] = np.bincount(unlinked_words)[unlinked_words] / len(unlinked_words)
    return np.log(probabilities).astype(np.float32)
