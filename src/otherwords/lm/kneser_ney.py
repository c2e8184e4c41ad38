"""Interpolated modified Kneser-Ney, as lmplz estimates it (Heafield et al. 2013).

Where a text is too small or repetitive to give discounts, lmplz stops; this uses its fallback values.
Everything is held in memory, and nothing is pruned.
"""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from otherwords.errors import InputError
from otherwords.kernel import kernel
from otherwords.lm.counting import Counts, count_ngrams
from otherwords.lm.model import LanguageModel
from otherwords.lm.ngrams import MAX_ORDER, NGrams
from otherwords.lm.tables import Tables, pack
from otherwords.parallel import thread_map
from otherwords.text.vocabulary import Sentences, Vocabulary

logger = logging.getLogger(__name__)

_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


def estimate(
    sentences: Sentences, vocabulary: Vocabulary, order: int, threads: int | None = None
) -> LanguageModel:
    """A model whose word ids are those of `vocabulary`. A word that is not in the text scores as unknown.

    >>> vocabulary = Vocabulary()
    >>> model = estimate(vocabulary.encode(["a a b a".split(), "b a a b".split()]), vocabulary, order=3)
    >>> round(model.log10p("z"), 5)
    -0.90309
    """
    ngrams = estimate_ngrams(sentences, len(vocabulary), order, threads)
    return LanguageModel(pack(ngrams, threads), vocabulary.words, order)


def estimate_tables(sentences: Sentences, n_words: int, order: int, threads: int | None = None) -> Tables:
    """`estimate` for ids below `n_words` that need no spelling. Fallback discounts go unmentioned."""
    return pack(estimate_ngrams(sentences, n_words, order, threads, quiet=True), threads)


def estimate_ngrams(
    sentences: Sentences, n_words: int, order: int, threads: int | None = None, quiet: bool = False
) -> NGrams:
    if not 1 <= order <= MAX_ORDER:
        raise InputError(f"the order is {order}. Choose one from 1 to {MAX_ORDER}.")
    if not sentences.n_sentences:
        raise InputError("there is no text to estimate a language model from.")
    if len(sentences.ids) and not 0 <= sentences.ids.min() <= sentences.ids.max() < n_words:
        raise ValueError(f"word ids must be from 0 to {n_words - 1}")
    counts = count_ngrams(sentences, n_words, order, threads)
    begin_node = 1 + n_words + 1
    counts.occurrences[begin_node] = 0  # <s> is never predicted
    lengths = range(1, order + 1)
    discounts = list(thread_map(lambda length: _adjust_and_discount(counts, length), lengths, threads))
    if not quiet and None in discounts:
        logger.warning(
            "The text is too small or repetitive to estimate discounts at order %s; using 0.5, 1 and 1.5.",
            ", ".join(str(length) for length, found in enumerate(discounts, 1) if found is None),
        )
    ngrams = _interpolate(counts, [found or _FALLBACK_DISCOUNTS for found in discounts], threads)
    ngrams.log10p[begin_node] = -99
    return ngrams


def _adjust_and_discount(counts: Counts, length: int) -> tuple[float, ...] | None:
    """Turn one order's counts into adjusted counts, and give its discounts if they are defined."""
    n_with_count = np.zeros(6, np.int64)
    _adjust(counts, length, n_with_count)
    t = n_with_count.tolist()
    if 0 in t[1:4]:
        return None
    y = t[1] / (t[1] + 2 * t[2])
    discounts = tuple(k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3))
    return discounts if min(discounts) > 0 else None


@kernel
def _adjust(counts: Counts, length: int, n_with_count: NDArray[np.int64]) -> None:
    """Count distinct left extensions. The n-grams with none, the longest and those after <s>, stay raw."""
    starts, occurrences = counts.starts, counts.occurrences
    if length + 2 < len(starts):
        for longer in range(starts[length + 1], starts[length + 2]):
            suffix = counts.suffix[longer]
            occurrences[suffix] = min(occurrences[suffix], 0) - 1  # negative, to tell it from a raw count
    for node in range(starts[length], starts[length + 1]):
        occurrences[node] = abs(occurrences[node])
        n_with_count[min(occurrences[node], 5)] += 1


def _interpolate(counts: Counts, discounts: Sequence[Sequence[float]], threads: int | None) -> NGrams:
    starts = counts.starts
    p, backoff = np.empty(starts[-1], np.float32), np.ones(starts[-2], np.float32)

    def discount(length: int) -> None:
        _discount(counts, length, np.array([0.0, *discounts[length - 1]]), p, backoff)

    list(thread_map(discount, range(len(discounts), 0, -1), threads))
    # The empty n-gram stands for the uniform distribution over the words seen, </s> and <unk>.
    p[0] = 1 / (np.count_nonzero(counts.occurrences[1 : starts[2]]) + 1)
    _add_lower_orders(counts, p, backoff)
    log10p, log10_backoff = thread_map(lambda values: np.log10(values, out=values), (p, backoff), threads)
    return NGrams(starts, counts.context, counts.word, counts.suffix, log10p, log10_backoff)


@kernel
def _discount(
    counts: Counts,
    length: int,
    discounts: NDArray[np.float64],
    p: NDArray[np.float32],
    backoff: NDArray[np.float32],
) -> None:
    """Each n-gram's discounted share of its context, and the share that the context has left."""
    first, end = counts.starts[length], counts.starts[length + 1]
    while first < end:
        context, stop, total, taken = counts.context[first], first, 0, 0.0
        while stop < end and counts.context[stop] == context:
            total += counts.occurrences[stop]
            taken += discounts[min(counts.occurrences[stop], 3)]
            stop += 1
        backoff[context] = taken / total
        for node in range(first, stop):
            p[node] = (counts.occurrences[node] - discounts[min(counts.occurrences[node], 3)]) / total
        first = stop


@kernel
def _add_lower_orders(counts: Counts, p: NDArray[np.float32], backoff: NDArray[np.float32]) -> None:
    for node in range(1, len(p)):
        p[node] = min(p[node] + backoff[counts.context[node]] * p[counts.suffix[node]], np.float32(1))
