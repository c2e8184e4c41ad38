"""BLEU's statistics for many candidates at once, on ids. sacrebleu would take most of the tuning time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from otherwords.phrase.hashing import ODD, number_keys
from otherwords.text.vocabulary import Sentences

_ORDER = 4


class References:
    def __init__(self, references: Sentences, owners: NDArray[np.int64]):
        """`owners` says which sentence each reference translates. Every sentence needs one."""
        self._lengths = np.full((owners.max() + 1, np.bincount(owners).max()), np.inf)
        order = np.lexsort((references.lengths, owners))
        places = np.arange(len(owners)) - np.searchsorted(owners[order], owners[order])
        self._lengths[owners[order], places] = references.lengths[order]
        _, key_parts, count_parts = zip(*_counted_ngrams(references, owners), strict=True)
        self._keys, numbers = np.unique(
            np.concatenate([*key_parts, np.zeros(1, np.uint64)]), return_inverse=True
        )
        self._most = np.zeros(len(self._keys), np.int64)
        np.maximum.at(self._most, numbers[:-1], np.concatenate(count_parts))

    def statistics(self, candidates: Sentences, owners: NDArray[np.int64]) -> NDArray[np.float64]:
        """A row for each candidate: its length, the closest reference's, 4 clipped matches and 4 totals."""
        rows, lengths = np.empty((len(owners), 2 + 2 * _ORDER)), candidates.lengths
        closest = np.abs(self._lengths[owners] - lengths[:, None]).argmin(1)
        rows[:, 0], rows[:, 1] = lengths, self._lengths[owners, closest]
        for n, (holders, keys, counts) in enumerate(_counted_ngrams(candidates, owners)):
            places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
            matches = np.minimum(counts, self._most[places]) * (self._keys[places] == keys)
            rows[:, 2 + n] = np.bincount(holders, matches, len(owners))
            rows[:, 2 + _ORDER + n] = (lengths - n).clip(0)
        return rows


def _counted_ngrams(
    sentences: Sentences, owners: NDArray[np.int64]
) -> Iterator[tuple[NDArray[np.int64], NDArray[np.uint64], NDArray[np.int64]]]:
    """For each order, each sentence's distinct n-grams: its index, a key of owner and words, the count."""
    holders = np.repeat(np.arange(len(owners)), sentences.lengths)
    starts, keys = np.arange(len(holders)), (owners[holders] + 1).astype(np.uint64) * ODD
    for n in range(_ORDER):
        fits = starts + n < sentences.offsets[holders + 1]
        holders, starts, keys = holders[fits], starts[fits], keys[fits]
        keys = (keys ^ (keys >> np.uint64(29)) ^ sentences.ids[starts + n].astype(np.uint64)) * ODD
        numbers, firsts = number_keys(keys + holders.astype(np.uint64))
        yield holders[firsts], keys[firsts], np.bincount(numbers)
