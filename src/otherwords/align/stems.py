"""What the aligner sees of a word: a stem, which rare forms share, and a sketch of its spelling."""

from collections import Counter
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from otherwords.text.vocabulary import Sentences, Vocabulary

STEM_LETTERS = 4
OWN_STEM_COUNT = 100  # a word this frequent needs no help from its relatives
_SKETCH_LETTERS = 5
_PUNCTUATION = """.,;:!?¿¡…"“”„«»()[]"""  # stuck to words in untokenised text
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Side(NamedTuple):
    """One language's half of a corpus."""

    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]
    stems: NDArray[np.int32]  # by word id
    sketches: NDArray[np.uint64]  # by word id


def side_of(sentences: Sentences, vocabulary: Vocabulary) -> tuple[Side, NDArray[np.float64]]:
    """The side, and how often each stem occurs."""
    ids = np.require(sentences.ids, np.int32, ["C", "W"])  # one array type, so one compilation
    if len(ids) and not 0 <= ids.min() <= ids.max() < len(vocabulary):
        raise ValueError("the sentences have word ids that the vocabulary lacks")
    counts = np.zeros(len(vocabulary), np.int64)
    np.add.at(counts, ids, 1)
    words = [word.lower().strip(_PUNCTUATION) or word for word in vocabulary]
    stems = stem_ids(words, counts.tolist())
    stem_counts = np.bincount(stems, counts, minlength=1).astype(np.float64)
    return Side(ids, sentences.offsets, stems, sketches_of(words)), stem_counts


def stem_ids(words: list[str], counts: list[int]) -> NDArray[np.int32]:
    """
    >>> stem_ids(["falar", "falava", "fala", "falamos", "19845", "19846"], [2, 1, 1, 500, 1, 1]).tolist()
    [0, 0, 0, 1, 2, 3]
    """
    totals: Counter[str] = Counter()
    for word, count in zip(words, counts, strict=True):
        totals[word] += count
    stems = (
        f"{word[:STEM_LETTERS]} " if totals[word] < OWN_STEM_COUNT and not word[:1].isdigit() else word
        for word in words
    )
    return np.fromiter(map(Vocabulary().add, stems), np.int32, len(words))


def sketches_of(words: list[str]) -> NDArray[np.uint64]:
    """A bit for each of a word's first few letter pairs, without accents. Its two ends count as letters."""
    width = _SKETCH_LETTERS + 1
    letters = np.array([f" {word} " for word in words], f"U{width}").view(np.uint32).reshape(-1, width)
    codes = np.flatnonzero(np.bincount(letters.ravel(), minlength=1))
    plain = np.zeros(codes.max(initial=0) + 1, np.uint64)
    plain[codes] = [ord(normalize("NFD", chr(code))[0]) for code in codes.tolist()]
    first, second = plain[letters[:, :-1]], plain[letters[:, 1:]]
    mixed = (first << np.uint64(21) | second) * _MIX
    bits = (mixed ^ mixed >> np.uint64(32)) * _MIX >> np.uint64(58)
    return np.bitwise_or.reduce((second != 0).astype(np.uint64) << bits, axis=1)
