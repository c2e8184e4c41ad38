"""Counting phrase pairs, in shards that share no source phrase.

A shard holds the pairs that begin with certain source words, so it is counted alone and in cache, and
occurrences are never all in memory at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otherwords.kernel import kernel
from otherwords.phrase.hashing import ODD, number_keys
from otherwords.phrase.reordering import N_ORIENTATIONS

_SHARD_TOKENS = 1 << 14
_LONGEST_SINGLETON = 2


@dataclass
class Shard:
    """Distinct phrase pairs. Each is its occurrence with the highest lexical weights."""

    pairs: NDArray[Any]  # of extract.OCCURRENCE
    counts: NDArray[np.int32]
    orientation_row: NDArray[np.int32]
    orientation_rows: NDArray[np.int32]  # (n_rows, 8) the distinct rows of orientation counts


def shard_starts(source_ids: NDArray[np.int32]) -> Iterator[NDArray[np.int32]]:
    """All source positions, in groups that keep the occurrences of a word together."""
    packed = (source_ids.astype(np.int64) << 32) | np.arange(len(source_ids))
    packed.sort()
    first = 0
    while first < len(packed):
        last_word = packed[min(first + _SHARD_TOKENS, len(packed)) - 1] >> 32
        end = int(np.searchsorted(packed, (last_word + 1) << 32))
        yield np.sort(packed[first:end].astype(np.int32))
        first = end


def without_long_singletons(occurrences: NDArray[Any]) -> NDArray[Any]:
    """Leave out long source phrases that were extracted at one place only (cf. Johnson et al. 2007)."""
    sources, firsts = number_keys(occurrences["source_key"])
    elsewhere = occurrences["source_start"] != occurrences["source_start"][firsts][sources]
    repeated = np.bincount(sources, elsewhere, len(firsts))[sources] > 0
    return occurrences.compress(repeated | (occurrences["source_length"] <= _LONGEST_SINGLETON))


def count_pairs(occurrences: NDArray[Any]) -> Shard:
    numbers, best = number_keys(occurrences["source_key"] * ODD + occurrences["target_key"])
    counts = np.zeros(len(best), np.int32)
    orientations = np.zeros((len(best), 2 * N_ORIENTATIONS), np.int32)
    _tally(occurrences, numbers, best, counts, orientations)
    return Shard(occurrences.take(best), counts, *distinct_rows(orientations))


def distinct_rows(rows: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each row's number among the distinct rows, and those rows."""
    keys = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        keys = (keys + column.astype(np.uint64)) * ODD
    numbers, firsts = number_keys(keys)
    return numbers, rows[firsts]


@kernel
def _tally(
    occurrences: NDArray[Any],
    numbers: NDArray[np.int32],
    best: NDArray[np.int64],
    counts: NDArray[np.int32],
    orientations: NDArray[np.int32],
) -> None:
    for i in range(len(occurrences)):
        pair, number = occurrences[i], numbers[i]
        counts[number] += 1
        orientations[number, pair.before] += 1
        orientations[number, N_ORIENTATIONS + pair.after] += 1
        rival = occurrences[best[number]]
        if pair.lexical_direct + pair.lexical_inverse > rival.lexical_direct + rival.lexical_inverse:
            best[number] = i
