"""Bilingual cross-entropy difference (Moore and Lewis 2010; Axelrod et al. 2011).

The general model is estimated on a random sample as large as the in-domain text, and the two models share a
vocabulary. It would overrate the pairs in its own sample, so a second sample's model scores them.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from otherwords.corpus.blocks import Block, join_blocks
from otherwords.corpus.domain import Lexicon
from otherwords.corpus.spool import Spool
from otherwords.corpus.words import words_of
from otherwords.lm.model import score_sentences
from otherwords.parallel import shard_map, thread_map
from otherwords.progress import step


class _Contrast:
    """An in-domain model and a general one, for one side."""

    def __init__(self, domain: Block, general: Block, side: int, order: int):
        texts = words_of(domain, side), words_of(general, side)
        self._side = side
        self._lexicon = Lexicon(texts, min_count=2)
        self._domain, self._general = (self._lexicon.estimate(text, order) for text in texts)

    def bits_a_word(self, block: Block) -> NDArray[np.float64]:
        sentences = self._lexicon.encode(words_of(block, self._side))
        log10_ratio = score_sentences(self._general, sentences) - score_sentences(self._domain, sentences)
        return np.where(sentences.lengths > 0, log10_ratio * math.log2(10) / (sentences.lengths + 1), np.inf)


def cross_entropy_differences(
    pool: Spool, domain: Block, sides: Sequence[int], order: int, threads: int | None = None
) -> NDArray[np.float32]:
    """For each pair, in-domain minus general cross-entropy in bits a word, summed over the sides.

    Lower is closer to the domain. A pair with an empty side gets infinity.
    """

    def contrasts(general: Block) -> list[_Contrast]:
        return list(thread_map(lambda side: _Contrast(domain, general, side, order), sides, threads))

    def score(models: list[_Contrast], block: Block) -> NDArray[np.float64]:
        return np.sum([model.bits_a_word(block) for model in models], axis=0)

    in_first, in_second = _two_samples(pool.n_pairs, domain.n_pairs)
    first, second = (join_blocks(pool.take(sample)) for sample in (in_first, in_second))
    models, scores = contrasts(first), np.empty(pool.n_pairs, np.float32)
    with step("Scoring pairs", pool.n_pairs) as advance:
        for place, found in shard_map(lambda item: (item[1], score(models, item[0])), pool.placed(), threads):
            scores[place] = found
            advance(len(found))
    scores[in_first] = score(contrasts(second), first)
    return scores


def _two_samples(n_pairs: int, size: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Disjoint, unless there is only one pair; and the same in every run."""
    size = max(1, min(size, n_pairs // 2))
    chosen = np.random.default_rng(0).choice(n_pairs, min(2 * size, n_pairs), replace=False)
    first, second = np.zeros((2, n_pairs), bool)
    first[chosen[:size]] = second[chosen[-size:]] = True
    return first, second
