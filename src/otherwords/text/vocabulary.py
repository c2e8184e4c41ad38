"""Words as integer ids, and a corpus as two flat arrays."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Sentences(NamedTuple):
    """Sentence `i` is `ids[offsets[i]:offsets[i + 1]]`."""

    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]  # (n_sentences + 1,)

    @property
    def n_sentences(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def sentence(self, index: int) -> NDArray[np.int32]:
        return self.ids[self.offsets[index] : self.offsets[index + 1]]

    def take(self, indices: NDArray[np.integer]) -> "Sentences":
        """The sentences at `indices`, in that order, repeats allowed."""
        lengths = self.lengths[indices]
        offsets = offsets_of(lengths)
        shifts = np.repeat(self.offsets[indices] - offsets[:-1], lengths)
        return Sentences(self.ids[shifts + np.arange(offsets[-1])], offsets)


def offsets_of(lengths: NDArray[np.integer] | Sequence[int]) -> NDArray[np.int64]:
    """
    >>> offsets_of([2, 0, 3]).tolist()
    [0, 2, 2, 5]
    """
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


class Vocabulary:
    """Numbers words from 0, in order of first sight. No word is special.

    >>> vocabulary = Vocabulary()
    >>> vocabulary.encode([["a", "b"], ["b", "c"]]).ids.tolist()
    [0, 1, 1, 2]
    >>> vocabulary.get("z")
    -1
    """

    def __init__(self, words: Iterable[str] = ()):
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self._words: list[str] = []
        for word in words:
            self.add(word)

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    @property
    def words(self) -> list[str]:
        if len(self._words) != len(self._ids):
            self._words = list(self._ids)
        return self._words

    def add(self, word: str) -> int:
        return self._ids[word]

    def get(self, word: str, default: int = -1) -> int:
        return self._ids.get(word, default)

    def encode(self, sentences: Iterable[Sequence[str]]) -> Sentences:
        """Encode tokenised sentences, adding the words that are new."""
        lengths: list[int] = []

        def measured() -> Iterator[Sequence[str]]:
            for sentence in sentences:
                lengths.append(len(sentence))
                yield sentence

        ids = np.fromiter(map(self._ids.__getitem__, chain.from_iterable(measured())), np.int32)
        return Sentences(ids, offsets_of(lengths))
