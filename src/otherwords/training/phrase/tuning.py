"""Tuning the feature weights: decode, add the n-best lists to a pool, run MIRA on the pool, and repeat."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU

from otherwords import progress
from otherwords.files.staple import WeightedSet
from otherwords.metrics.staple import gold_weights, weighted_f1
from otherwords.parallel import thread_map
from otherwords.phrase.decoder import MAX_WORDS, Decoded, Decoder, SearchSettings
from otherwords.phrase.mira import Pool, mira
from otherwords.phrase.model import PhraseModel
from otherwords.phrase.ngram_matches import References
from otherwords.phrase.zones import find_zones
from otherwords.plurals import counted
from otherwords.text.vocabulary import Sentences, Vocabulary, offsets_of
from otherwords.training.phrase.settings import Objective

logger = logging.getLogger(__name__)

_N_BEST = 100
_SEARCH = SearchSettings(pop_limit=200)
_MOST_REFERENCES = 5  # the heaviest; against hundreds, nearly any n-gram matches
_SET_SIZES = 1, 2, 3, 5, 8  # weighted F1 is taken over the best translations, as many as suits them


class Tuned(NamedTuple):
    weights: NDArray[np.float64]
    scores: list[float]  # on the tuning set, from the untuned weights on


class _Sentence(NamedTuple):
    ids: NDArray[np.int32]
    copies: NDArray[np.int32]
    zones: NDArray[np.int64]


def tune(
    model: PhraseModel,
    dev: Sequence[WeightedSet],
    objective: Objective,
    rounds: int,
    threads: int | None = None,
) -> Tuned:
    """The weights, of those tried, whose translations of `dev` scored best."""
    tuning_set = _TuningSet(model, dev, objective)
    rng, tried, scores = np.random.default_rng(0), [model.weights], []
    with progress.step("Tuning", (rounds + 1) * len(tuning_set.sentences)) as advance:
        for number in range(rounds + 1):
            decoder = Decoder(model.arrays, tried[-1], _SEARCH)

            def decode(sentence: _Sentence, decoder: Decoder = decoder) -> Decoded:
                advance(1)
                return decoder.decode(sentence.ids, sentence.copies, _N_BEST, sentence.zones)

            scores.append(tuning_set.add(list(thread_map(decode, tuning_set.sentences, threads))))
            if number < rounds:
                tried.append(mira(tuning_set.pool, tried[-1], rng))
    logger.info(
        "Tuned on %s: %s went from %.1f to %.1f.",
        counted(len(tuning_set.sentences), "sentence"),
        "BLEU" if objective == "bleu" else "weighted F1",
        scores[0],
        max(scores),
    )
    return Tuned(tried[int(np.argmax(scores))], scores)


class _TuningSet:
    def __init__(self, model: PhraseModel, dev: Sequence[WeightedSet], objective: Objective):
        lexicon, lower = model.lexicon, model.lexicon.target_tokenizer.lower
        self._words, self._detokenize = Vocabulary(lexicon.target_words), lexicon.target_tokenizer.detokenize
        self.sentences: list[_Sentence] = []
        references, owners = [], []
        for number, one in enumerate(dev):
            tokens = lexicon.source_tokenizer.tokenize(one.prompt)[:MAX_WORDS]
            copies = self._words.encode([list(map(lower, tokens))]).ids
            self.sentences.append(_Sentence(lexicon.source_ids(tokens), copies, find_zones(tokens)))
            for text, _ in one.heaviest(_MOST_REFERENCES):
                references.append(list(map(lower, lexicon.target_tokenizer.tokenize(text))))
                owners.append(number)
        self._references = References(self._words.encode(references), np.array(owners))
        self._golds = [gold_weights(one.translations) for one in dev] if objective == "f1" else None
        self._owners = np.zeros(0, np.int64)
        self.pool = Pool(np.zeros((0, len(model.weights))), np.zeros((0, 10)), np.zeros(0), offsets_of([]))

    def add(self, lists: list[Decoded]) -> float:
        """Pool one n-best list for each sentence, and return their score."""
        sizes = [len(one.words) for one in lists]
        owners = np.repeat(np.arange(len(lists)), sizes)
        outputs = [words for one in lists for words in one.words]
        candidates = Sentences(np.concatenate(outputs), offsets_of([len(words) for words in outputs]))
        statistics = self._references.statistics(candidates, owners)
        if self._golds is None:
            length, reference_length, *counts = statistics[offsets_of(sizes)[:-1]].sum(0).astype(int).tolist()
            score = BLEU.compute_bleu(counts[:4], counts[4:], length, reference_length, "exp").score
            bonus = np.zeros(len(owners))
        else:
            score, gains = self._weighted_f1(lists, self._golds)
            bonus = gains * statistics[:, 1]
        self._merge(owners, np.concatenate([one.features for one in lists]), statistics, bonus)
        return score

    def _weighted_f1(
        self, lists: list[Decoded], golds: list[dict[str, float]]
    ) -> tuple[float, NDArray[np.float64]]:
        """The lists' score, and what each candidate would score alone."""
        spell = self._words.words.__getitem__
        totals, alone = np.zeros(len(_SET_SIZES)), []
        for one, gold in zip(lists, golds, strict=True):
            texts = [self._detokenize(map(spell, words.tolist())) for words in one.words]
            totals += [weighted_f1(gold, texts[:size]) for size in _SET_SIZES]
            alone += [weighted_f1(gold, [text]) for text in texts]
        return 100 * float(totals.max()) / len(lists), np.array(alone)

    def _merge(self, owners: NDArray[np.int64], *columns: NDArray[np.float64]) -> None:
        owners = np.concatenate([self._owners, owners])
        features, statistics, bonus = map(np.concatenate, zip(self.pool[:3], columns, strict=True))
        # A derivation found again has the same features, and so the same random projection of them.
        projection = (features * np.random.default_rng(0).random(features.shape[1])).sum(1)
        order = np.lexsort((projection, owners))
        new = (np.diff(owners[order], prepend=-1) != 0) | (np.diff(projection[order], prepend=0) > 1e-9)
        kept = order[new]
        self._owners = owners[kept]
        self.pool = Pool(features[kept], statistics[kept], bonus[kept], offsets_of(np.bincount(self._owners)))
