"""Scoring given translations with a phrase model.

Forced decoding fails for most sentences, since some pair is missing from the table. So each direction is
scored alone: the likeliest way to cut one side into phrases that translate some phrase of the other, in any
order. A word that nothing explains costs a fixed amount.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from otherwords.lm.model import score_sentences
from otherwords.phrase.model import PhraseModel
from otherwords.phrase.table import SCORE_UNIT
from otherwords.text.hashing import SEED, extend_hash
from otherwords.text.vocabulary import Sentences, offsets_of

UNEXPLAINED = -10.0  # natural log
LONGEST = 3  # words of a phrase, on either side

Phrase = tuple[str, ...]
Span = tuple[int, int]


class SentenceTable:
    """The phrase pairs of one source sentence, by their target side."""

    def __init__(self, model: PhraseModel, sentence: str):
        self._model, lexicon = model, model.lexicon
        tokens = lexicon.source_tokenizer.tokenize(sentence)
        self._length, ids = len(tokens), lexicon.source_ids(tokens)
        self._direct: dict[Phrase, float] = {}
        self._inverse: defaultdict[Phrase, list[tuple[Span, float]]] = defaultdict(list)
        for start, token in enumerate(tokens):
            key = SEED
            for end in range(start + 1, min(start + LONGEST, len(tokens)) + 1):
                key = np.uint64(extend_hash(key, ids[end - 1]))
                pairs = self._pairs(key)
                if not pairs and end == start + 1:
                    pairs = [((lexicon.target_tokenizer.lower(token),), 0.0, 0.0)]
                for phrase, inverse, direct in pairs:
                    self._direct[phrase] = max(direct, self._direct.get(phrase, direct))
                    self._inverse[phrase].append(((start, end), inverse))

    def _pairs(self, key: np.uint64) -> list[tuple[Phrase, float, float]]:
        """Each translation, with the mean of its phrase and lexical scores in each direction."""
        arrays, words = self._model.arrays, self._model.lexicon.target_words.words
        at = arrays.table.keys.searchsorted(key)
        if at == len(arrays.table.keys) or arrays.table.keys[at] != key:
            return []
        first, size = arrays.table.spans[at].tolist()
        entries = np.asarray(arrays.table.entries[first : first + size])
        entries = entries[entries["target_length"] <= LONGEST]
        targets = arrays.tokens.target["word"]
        places = np.minimum(entries["target_start"][:, None] + np.arange(LONGEST), len(targets) - 1)
        scores = (entries["scores"].reshape(-1, 2, 2).mean(axis=2) * SCORE_UNIT).tolist()
        return [
            (tuple([words[word] for word in ids[:length]]), inverse, direct)
            for ids, length, (inverse, direct) in zip(
                targets[places].tolist(), entries["target_length"].tolist(), scores, strict=True
            )
        ]

    def direct(self, translation: str) -> float:
        """About ln p(translation | sentence)."""
        words = _target_words(self._model, translation)
        known = ((span, self._direct[phrase]) for span, phrase in _phrases(words) if phrase in self._direct)
        return best_cover(len(words), known)

    def inverse(self, translation: str) -> float:
        """About ln p(sentence | translation)."""
        phrases = _phrases(_target_words(self._model, translation))
        return best_cover(self._length, (use for _, each in phrases for use in self._inverse.get(each, ())))


def language_logps(model: PhraseModel, translations: Sequence[str]) -> NDArray[np.float64]:
    """The natural-log probability of each sentence under the model's first language model."""
    known = model.lexicon.target_words
    sentences = [[known.get(word, len(known)) for word in _target_words(model, t)] for t in translations]
    ids = np.array([word for sentence in sentences for word in sentence], np.int32)
    text = Sentences(model.arrays.word_maps[0][ids], offsets_of([*map(len, sentences)]))
    return score_sentences(model.arrays.language_models[0], text) * math.log(10)


def _target_words(model: PhraseModel, text: str) -> Phrase:
    tokenizer = model.lexicon.target_tokenizer
    return tuple(map(tokenizer.lower, tokenizer.tokenize(text)))


def _phrases(words: Phrase) -> list[tuple[Span, Phrase]]:
    return [
        ((start, end), words[start:end])
        for start in range(len(words))
        for end in range(start + 1, min(start + LONGEST, len(words)) + 1)
    ]


def best_cover(length: int, scored: Iterable[tuple[Span, float]]) -> float:
    """The highest total of spans that do not overlap, with `UNEXPLAINED` for each word outside them.

    >>> best_cover(3, [((0, 1), -1.0), ((0, 2), -4.0), ((1, 2), -2.0)])
    -13.0
    """
    gains = [0.0] * (length + 1)  # over explaining nothing, for the words before each place
    settled = 0
    for (start, end), logp in sorted(scored):
        for place in range(settled, start):
            gains[place + 1] = max(gains[place + 1], gains[place])
        settled = start
        gains[end] = max(gains[end], gains[start] + logp - UNEXPLAINED * (end - start))
    return max(gains) + UNEXPLAINED * length
