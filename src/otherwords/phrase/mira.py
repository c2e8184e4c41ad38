"""Batch MIRA (Cherry and Foster 2012): hope and fear over fixed n-best lists, with averaged weights."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel

_EPOCHS = 60
_MAX_STEP = 0.0003  # with the usual 0.01, a few hundred sentences overfit
_BACKGROUND_DECAY = 0.999


class Pool(NamedTuple):
    """Sentence `i` has the candidates `offsets[i]:offsets[i + 1]`."""

    features: NDArray[np.float64]  # (n, n_features)
    statistics: NDArray[np.float64]  # (n, 10) lengths of candidate and reference, 4 matches, 4 totals
    bonus: NDArray[np.float64]  # (n,) added to the BLEU gain, in words
    offsets: NDArray[np.int64]


def mira(pool: Pool, weights: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.float64]:
    n_sentences = len(pool.offsets) - 1
    if pool.features.shape != (pool.offsets[-1], len(weights)) or (np.diff(pool.offsets) < 1).any():
        raise ValueError("need a weight for each feature and a candidate for each sentence")
    order = np.concatenate([rng.permutation(n_sentences) for _ in range(_EPOCHS)])
    total = np.zeros(len(weights))
    _update(pool, order, weights.copy(), np.ones(pool.statistics.shape[1]), total)
    return total / len(order)


@kernel
def _update(
    pool: Pool,
    order: NDArray[np.int64],
    weights: NDArray[np.float64],
    background: NDArray[np.float64],
    total: NDArray[np.float64],
) -> None:
    for sentence in order:
        best, hope, fear, loss = _choose(pool, sentence, weights, background)
        norm = 0.0
        for f in range(len(weights)):
            norm += (pool.features[hope, f] - pool.features[fear, f]) ** 2
        step = min(_MAX_STEP, loss / norm) if loss > 0 and norm > 0 else 0.0
        for f in range(len(weights)):
            weights[f] += step * (pool.features[hope, f] - pool.features[fear, f])
            total[f] += weights[f]
        for s in range(len(background)):
            background[s] = _BACKGROUND_DECAY * background[s] + pool.statistics[best, s]


@kernel(inline=True)
def _choose(
    pool: Pool, sentence: int, weights: NDArray[np.float64], background: NDArray[np.float64]
) -> tuple[int, int, int, float]:
    """The model's best candidate, the hope, the fear, and by how much the hope misses its margin."""
    best = hope = fear = pool.offsets[sentence]
    best_score = hope_score = fear_score = -math.inf
    hope_against = 0.0
    for i in range(pool.offsets[sentence], pool.offsets[sentence + 1]):
        score, gain = 0.0, _gain(pool.statistics[i], background) + pool.bonus[i]
        for f in range(len(weights)):
            score += weights[f] * pool.features[i, f]
        if score > best_score:
            best, best_score = i, score
        if score + gain > hope_score:
            hope, hope_score, hope_against = i, score + gain, score - gain
        if score - gain > fear_score:
            fear, fear_score = i, score - gain
    return best, hope, fear, fear_score - hope_against


@kernel(inline=True)
def _gain(statistics: NDArray[np.float64], background: NDArray[np.float64]) -> float:
    """BLEU of the recent best translations with this one added, scaled to words."""
    length, reference_length = statistics[0] + background[0], statistics[1] + background[1]
    precisions = 1.0
    for n in range(2, 6):
        precisions *= (statistics[n] + background[n]) / (statistics[n + 4] + background[n + 4])
    brevity = math.exp(1 - reference_length / length) if length < reference_length else 1.0
    return math.sqrt(math.sqrt(precisions)) * brevity * reference_length
