"""What every step of the search needs to put a price on something: weights and n-gram models."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import as_int, kernel
from otherwords.lm.tables import Tables, step
from otherwords.phrase.hashing import slot_of

# The search state has a slot for each n-gram model: the operations', then the language models'.
N_SLOTS = 4
OPERATION_SLOT, FIRST_LANGUAGE_SLOT = 0, 1
MAX_LANGUAGE_MODELS = N_SLOTS - FIRST_LANGUAGE_SLOT

MEMO = np.dtype([("key", np.int64), ("logp", np.float32), ("state", np.int32)])
MEMO_SIZE = 1 << 14
_LN_10 = math.log(10)


class Scorer(NamedTuple):
    weights: NDArray[np.float64]
    models: tuple[Tables, ...]  # N_SLOTS of them, so that one compiled search serves; the unused repeat
    word_maps: NDArray[
        np.int32
    ]  # (n_language_models, n_target_words + 1); the last column is for unknown words
    reordering: NDArray[np.float32]
    has_operations: bool
    tally: NDArray[np.float64]  # feature values charged so far; meaningful only when replaying one derivation
    memo: NDArray[Any]  # of MEMO: recent n-gram steps, which a sentence repeats many times


@kernel(inline=True)
def charge(scorer: Scorer, feature: int, value: float) -> float:
    scorer.tally[feature] += value
    return scorer.weights[feature] * value


@kernel(inline=True)
def ngram_step(scorer: Scorer, slot: int, state: int, word: int) -> tuple[float, int]:
    """ln p(word | state) under the model in `slot`, and the next state."""
    key = (state << 33) | (word << 2) | slot
    seen = scorer.memo[slot_of(np.uint64(key), MEMO_SIZE)]
    if seen.key != key:
        log10p, seen.state = step(scorer.models[slot], state, word)
        seen.key, seen.logp = key, log10p * _LN_10
    return seen.logp + 0.0, as_int(seen.state)


@kernel(inline=True)
def score_words(scorer: Scorer, model: int, state: int, words: NDArray[np.int32]) -> tuple[float, int]:
    """ln p(words | state) under the `model`th language model, and the next state."""
    total = 0.0
    for word in words:
        known = scorer.word_maps[model, min(word, scorer.word_maps.shape[1] - 1)]
        logp, state = ngram_step(scorer, FIRST_LANGUAGE_SLOT + model, state, as_int(known))
        total += logp
    return total, state
